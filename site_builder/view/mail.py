"""An edition as a mail: its HTML, its plain text, and the message that holds both."""

import re
from collections.abc import Callable, Sequence
from email import policy
from email.charset import QP, Charset
from email.header import Header
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.utils import format_datetime, formataddr
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from markupsafe import Markup

from site_builder.analyse.digest import Digest
from site_builder.biblio import dates
from site_builder.errors import Problem, refusal
from site_builder.model.edition import Edition
from site_builder.store.settings import config
from site_builder.text.slugs import short_hash
from site_builder.view.colours import accents
from site_builder.view.edition import for_mail
from site_builder.view.edition_lines import pieces, subject
from site_builder.view.notes.plain import plain_text
from site_builder.view.templates import templates_for

_NAME_A_SENDER = "Name one like `Lab <lab@example.org>`: in PAPERSHELF_MAIL_FROM for `send`, with --from for `export`."
_GMAIL_CLIPS_AT = 102_000
_LIST_ITEM = re.compile(r'(?:"[^"\n]*"|[^,;\n])+')  # A name in quotes may hold a comma.
_NAMED = re.compile(r"(?P<name>[^<>]*)<(?P<address>[^<>]*)>")
_ADDRESS = re.compile(r"""(?P<local>[^\s@<>()\[\],;:"\\]{1,64})@(?P<domain>[\w-]+(?:\.[\w-]+)*)""")

# Many mail programs drop the style sheet, so each element that the owner's Markdown makes carries its own style.
_CELL = "padding:4px 8px;border:1px solid #8a857a;vertical-align:top"
_STYLES = {
    "pre": "margin:8px 0;padding:8px;background:#8a857a22;font-size:14px;white-space:pre-wrap;overflow-wrap:anywhere",
    "code": "font-family:Menlo,Consolas,monospace;font-size:0.875em",
    "table": "border-collapse:collapse;font-size:14px;word-break:normal;overflow-wrap:normal",
    "th": f"{_CELL};text-align:start",
    "td": _CELL,
    "img": "max-width:100%;height:auto",
    "blockquote": "margin:8px 0;padding:0 10px;font-style:italic",
    "ul": "margin:8px 0;padding:0 24px",
    'ol class="footnotes"': "margin:8px 0;padding:4px 24px 0;border-top:1px dotted #8a857a;font-size:13px",
    "ol": "margin:8px 0;padding:0 24px",
}
_TO_STYLE = re.compile(rf'<(?P<tag>{"|".join(_STYLES)})(?!\w)(?: class="align-(?P<side>\w+)")?')


class Mailbox(NamedTuple):
    name: str
    address: str

    @property
    def is_valid(self) -> bool:
        return bool(_ADDRESS.fullmatch(self.address)) and self.address.isprintable()


def mailboxes(text: str) -> list[Mailbox]:
    """Read a list of `lab@example.org` or `Lab <lab@example.org>`, as people type it. Some may not be valid."""
    found = []
    for item in map(str.strip, _LIST_ITEM.findall(text)):
        if named := _NAMED.fullmatch(item):
            found.append(Mailbox(named["name"].strip().strip('"'), _with_ascii_domain(named["address"].strip())))
        else:
            found += (Mailbox("", _with_ascii_domain(word)) for word in item.split())
    return found


def _with_ascii_domain(address: str) -> str:
    local, at, domain = address.rpartition("@")
    try:
        return local + at + domain.encode("idna").decode() if at else address
    except UnicodeError:
        return address


def sender(given: str, settings: config.Settings, warn: Callable[[Problem], None]) -> Mailbox:
    """Read the sender. Without a name it goes by the site's title."""
    if not given:
        warn(Problem("The mail has no sender, so nobody can reply or unsubscribe", _NAME_A_SENDER))
        return Mailbox(settings.title, _with_ascii_domain(f"noreply@{urlsplit(settings.base_url).hostname}"))
    found = mailboxes(given)
    if len(found) != 1 or not found[0].is_valid or not found[0].address.isascii():
        raise refusal("The sender is no mail address", _NAME_A_SENDER)
    return Mailbox(found[0].name or settings.title, found[0].address)


def require_base_url(settings: config.Settings) -> None:
    if not settings.base_url:
        cause = "The links in a mail or a chat need the site's address, and `base_url` is not set"
        raise refusal(cause, "Set it, or give --base-url.", config.SETTINGS_FILE)


def mail_html(root: Path, digest: Digest, edition: Edition) -> str:
    view = for_mail(digest, edition)
    parts = [
        part._replace(html=_styled(part.html), notes=[note._replace(html=_styled(note.html)) for note in part.notes])
        for part in view.parts
    ]
    variables = {"edition": view._replace(parts=parts), "accents": accents(digest.settings.accent)}
    return templates_for(root, digest).render("mail.html", variables)


def _styled(html: str) -> Markup:
    """A table that is wider than the screen scrolls by itself."""

    def with_style(found: re.Match[str]) -> str:
        side = f";text-align:{found['side']}" if found["side"] else ""
        frame = '<div style="margin:8px 0;overflow-x:auto">' if found["tag"] == "table" else ""
        return f'{frame}<{found["tag"]} style="{_STYLES[found["tag"]]}{side}"'

    return Markup(_TO_STYLE.sub(with_style, str(html)).replace("</table>", "</table></div>"))


def _mail_text(digest: Digest, edition: Edition) -> str:
    return "\n\n".join(plain_text(piece.lines) for piece in pieces(digest, edition)) + "\n"


def message(
    root: Path,
    digest: Digest,
    edition: Edition,
    sender: Mailbox,
    to: Sequence[Mailbox],
    *,
    sending: str,
    warn: Callable[[Problem], None],
) -> str:
    """Return the mail as it travels, in ASCII with CRLF.

    Mail programs show one Message-ID once, so it is the same for all copies of one `sending`, and for no others.
    """
    html, text = mail_html(root, digest, edition), _mail_text(digest, edition)
    unique = short_hash(f"{sending} {html}", 24)
    mail = MIMEMultipart("alternative", boundary=f"=_{unique}")
    mail["Subject"] = _header("Subject", subject(digest, edition))
    mail["From"] = _addresses("From", [sender])
    mail["To"] = _addresses("To", to) or "undisclosed-recipients:;"
    mail["Date"] = format_datetime(dates.now())
    mail["Message-ID"] = f"<{unique}@{sender.address.rpartition('@')[2]}>"
    mail["List-Unsubscribe"] = f"<mailto:{quote(sender.address, safe='@')}?subject=unsubscribe>"
    mail["Precedence"] = "bulk"  # It keeps out-of-office replies away.
    charset = Charset("utf-8")
    charset.body_encoding = QP
    for body, kind in ((text, "plain"), (html, "html")):
        mail.attach(MIMEText(body, kind, charset))  # type: ignore[arg-type]
    # sendmail takes a line with a lone full stop for the end of its input.
    whole = "\r\n".join("=2E" if line == "." else line for line in mail.as_string(policy=policy.compat32).split("\n"))
    if len(whole) > _GMAIL_CLIPS_AT:
        cause = f"The mail has {len(whole) // 1000} kB, and Gmail clips mail beyond {_GMAIL_CLIPS_AT // 1000} kB"
        warn(Problem(cause, "Its readers may have to click to see the rest; a shorter edition fits.", edition.file))
    return whole


def _header(field: str, text: str) -> str:
    """What merely looks encoded is encoded, so that it shows as it is. So is a word that cannot be folded."""
    is_plain = text.isascii() and text.isprintable() and "=?" not in text and not re.search(r"\S{60}", text)
    return Header(text, "us-ascii" if is_plain else "utf-8", 76, field).encode()


def _addresses(field: str, boxes: Sequence[Mailbox]) -> str:
    def written(box: Mailbox) -> str:
        name = _header(field, box.name)
        return f"{name}\n <{box.address}>" if name.startswith("=?") else formataddr(box)

    return ",\n ".join(map(written, boxes))
