"""An edition as a MIME message, which `sendmail -t` or a mail program can send."""

import textwrap
from collections.abc import Iterator
from email.charset import QP, Charset
from email.header import Header
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.utils import format_datetime, formataddr, getaddresses

from site_builder.biblio import dates
from site_builder.errors import Problem, excerpt, refusal
from site_builder.export._request import Request
from site_builder.model import urls
from site_builder.model.edition import Edition
from site_builder.store.settings import config
from site_builder.text.slugs import short_hash
from site_builder.view.colours import accents
from site_builder.view.edition import EditionView, for_mail, place_in_mail
from site_builder.view.notes.place import Place, place_of_note
from site_builder.view.notes.plain import plain_first_paragraph, plain_text
from site_builder.view.templates import templates_for

_WIDTH = 72


def write(request: Request) -> Iterator[str]:
    digest, settings = request.digest, request.digest.settings
    edition = _edition(request)
    view = for_mail(digest, edition)
    html = templates_for(request.root, digest).render(
        "mail.html", {"edition": view, "accents": accents(settings.accent)}
    )
    text = "\n\n".join(filter(None, _paragraphs(request, view, place_in_mail(digest, edition)))) + "\n"

    message = MIMEMultipart("alternative", boundary=f"=_{short_hash(html, 24)}")
    message["Subject"] = _header(f"{settings.title}: {edition.title}")  # type: ignore[assignment]
    message["Date"] = format_datetime(dates.now())
    for name, addresses in (("From", settings.mail_from), ("To", settings.mail_to)):
        if addresses:
            message[name] = _addresses(addresses)
    if not settings.mail_to:
        request.warn(Problem("The mail is to nobody", "Give --to, or set `mail_to`.", config.SETTINGS_FILE))
    charset = Charset("utf-8")
    charset.body_encoding = QP
    for body, kind in ((text, "plain"), (html, "html")):
        message.attach(MIMEText(body, kind, charset))  # type: ignore[arg-type]
    # sendmail takes a line with a lone full stop for the end of its input.
    yield "\n".join("=2E" if line == "." else line for line in message.as_string(maxheaderlen=76).split("\n"))


def _edition(request: Request) -> Edition:
    if request.edition is None:
        raise refusal("A mail is made of an edition", "Name one with --edition; `papershelf edition new` drafts one.")
    if not request.digest.settings.base_url:
        cause = "A mail's links need the site's address, and `base_url` is not set"
        raise refusal(cause, "Set it, or give --base-url.", config.SETTINGS_FILE)
    return request.edition


def _header(text: str) -> Header:
    """What merely looks encoded is encoded, so that it shows as it is."""
    return Header(text, "us-ascii" if text.isascii() and "=?" not in text else "utf-8", header_name="Subject")


def _addresses(text: str) -> str:
    found = getaddresses([text])
    if not text.isprintable() or not all("@" in address and address.isascii() for _, address in found):
        raise refusal(
            f"{excerpt(text)} is no mail address", "Write it as `lab@example.org` or `Lab <lab@example.org>`."
        )
    return ", ".join(map(formataddr, found))


def _wrapped(text: str, indent: str = "", bullet: str = "") -> str:
    """Wrap the lines of a text, but never within an address."""
    wrapper = textwrap.TextWrapper(_WIDTH, bullet or indent, indent, break_long_words=False, break_on_hyphens=False)
    return "\n".join(wrapper.fill(line) if line else indent.rstrip() for line in text.split("\n")) if text else ""


def _paragraphs(request: Request, edition: EditionView, place: Place) -> Iterator[str]:
    base_url, language = request.digest.settings.base_url, request.digest.language
    yield _wrapped(f"{request.digest.settings.title}: {edition.title}\n{language.date(edition.date)}")
    for part in edition.parts:
        if part.number is not None and (paper := part.paper):
            about = " · ".join(paper.details)
            title = _wrapped(paper.title, "  ", bullet="* ")
            yield "\n".join(filter(None, (title, _wrapped(about, "  "), _wrapped(paper.plain_sentence, "  "))))
            note = plain_first_paragraph(paper.notes, place_of_note(request.digest.papers[part.number], base_url))
            yield _wrapped("\n\n".join(filter(None, (note, plain_text(part.text, place)))), "  > ")
            yield "\n".join(
                [f"  {base_url}{paper.path}", *(f"  {link.title}: {link.path}" for link in paper.direct_links)]
            )
        else:
            yield _wrapped(f"* {part.title}") if part.title else ""
            yield _wrapped(plain_text(part.text, place))
    on_the_web, all_editions = language.gettext("Read it on the web"), language.gettext("All editions")
    yield f"{on_the_web}: {base_url}{edition.path}\n{all_editions}: {base_url}{urls.EDITIONS}"
