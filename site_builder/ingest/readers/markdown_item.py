"""One bullet or table cell of a Markdown paper list: finding the title among tags, badges, authors and links."""

import html
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from site_builder.text import links

if TYPE_CHECKING:
    from markdown_it.token import Token

_LABEL = re.compile(
    r"(?:(?:pdf|paper|code|link|html?|web|website|arxiv|abs|abstract|project|page|homepage|home|github|gitlab|slides?|video"
    r"|demo|blog|bib(?:tex)?|doi|openreview|poster|talk|data(?:set)?s?|models?|docs?|repo|official|pytorch|tensorflow"
    r"|author|supp\w*|hugging ?face|hf|here|url|preprint|version|论文|代码)\b|[\d.v/]+|[\W_])++",
    re.I,
)
_EMOJI = r"[\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\ufe0f\u200d\U0001f000-\U0001faff]|:[a-z_+]{3,30}:"
_YEAR = r"(?:19|20)\d\d"
_VENUE_TAG = rf"[A-Z][A-Za-z/&-]*[A-Z][A-Za-z]*[ '’-]*(?:{_YEAR}|\d\d)[\w ,/-]{{0,20}}|arXiv[\w .'’]{{0,12}}"
_LEADING = re.compile(
    rf"(?:\s|{_EMOJI}|\[[^\[\]]{{0,40}}\]|【[^【】]{{0,40}}】|\((?:{_VENUE_TAG}|{_YEAR}[\d./-]*)\)"
    rf"|{_YEAR}[./-]\d\d?(?:[./-]\d\d?)?|[-–—:|,.•])*+"
)
_TRAILING = re.compile(rf"(?:\s|{_EMOJI}|[-–—:|,;(\[]|\[[^\[\]]{{0,40}}\]|\((?:@[^()]*|{_VENUE_TAG}|{_YEAR}|)\))$")
_TITLE_END = re.compile(
    rf" \((?:[^()]{{0,30}}[ ,])?{_YEAR}[^()]{{0,20}}\)| ?[\[(]*\0|,"
    r" (?=(?:[A-Z]\. ?)+[A-Z]|[A-Z][\w-]+(?: [A-Z][\w-]+)? et\.? al)"
    rf"| [-–—|] |(?<!\bvs)(?<!\b[A-Z])\. (?=[A-Z\d])|\n|, (?:{_VENUE_TAG})\b(?=[.,]|$| ?[\[(]*\0)"
)
_INSTITUTION = r"\b(?:University|Institute|College|Labs?|Laboratory|Inc)\b"
_ASIDE = re.compile(rf"(?:In )?(?:{_VENUE_TAG})|(?:[A-Z]\w+ ){{0,3}}{_INSTITUTION}(?: of)?(?: [A-Z]\w+){{0,3}}")
_BEFORE_TITLE = re.compile(r"[.:] |(?<=\d\d) (?=[A-Z])")
_DATE = re.compile(rf"(?<![\w./:-])({_YEAR})(?:[./-](0?[1-9]|1[0-2])(?:[./-](\d\d))?)?(?![\w/]|\.\d)")
_NAME = r"(?:[A-ZÀ-Þ][\w.'’-]*|van|von|de|der|di|da|le)"
_PERSON = re.compile(rf"{_NAME}(?: {_NAME}){{1,4}}\*?")
_PAPER_URL = re.compile(
    r"arxiv\.org|doi\.org|openreview|aclanthology|aclweb|\.pdf\b|/papers?/|papers\.|proceedings|ieee|acm\.org|springer"
    r"|nature\.com|science|biorxiv|medrxiv|pubmed|ncbi|thecvf|usenix|aaai|ijcai|jmlr|semanticscholar|citeseer|iacr",
    re.I,
)


class Span(NamedTuple):
    text: str
    strong: bool = False
    url: str = ""
    code: bool = False

    @property
    def is_label(self) -> bool:
        """A link called "pdf" or "code", or a badge."""
        return bool(self.url) and (
            not self.text.strip() or self.text.startswith("http") or bool(_LABEL.fullmatch(self.text[:200]))
        )


def spans_of(tokens: Sequence["Token"]) -> list[Span]:
    """Runs of text in one style. Pictures and HTML tags leave nothing."""
    spans: list[Span] = []
    strong, url, hidden = False, "", False
    for token in tokens:
        kind, text = token.type, ""
        tag = re.match(r"<(/?)(\w+)", token.content) if kind == "html_inline" else None
        if tag:
            kind = {"b": "strong", "strong": "strong", "a": "link", "summary": "summary", "br": "break"}.get(
                tag[2].lower(), ""
            )
            kind += "_close" if tag[1] else "_open"
            text = "" if _is_layout_tag(tag[2]) else token.content
        if kind.startswith("strong"):
            strong = kind == "strong_open"
        elif kind.startswith("summary"):
            hidden = kind == "summary_open"
        elif kind == "link_open":
            href = re.search(r"href=[\"']([^\"']*)", token.content)
            url = html.unescape(href[1]) if href else str(token.attrGet("href") or "")
            spans.append(Span("", strong, url))
        elif kind == "link_close":
            url = ""
        elif "break" in kind:
            text = "\n"
        elif kind in ("text", "text_special", "code_inline", "maths"):
            text = token.content
        if text and not hidden:
            _append(spans, Span(text, strong, url, kind == "code_inline"))
    return spans


def _is_layout_tag(name: str) -> bool:
    return (
        name.lower()
        in ("a b i u p br em strong sub sup img div span font small center details summary code kbd").split()
    )


def _append(spans: list[Span], span: Span) -> None:
    if spans and (spans[-1][1:] == span[1:] or (span.url and spans[-1].url == span.url)):
        spans[-1] = spans[-1]._replace(text=spans[-1].text + span.text, strong=spans[-1].strong or span.strong)
    else:
        spans.append(span)


def plain(spans: Sequence[Span]) -> str:
    return "".join(span.text for span in spans).strip()


def urls_of(spans: Sequence[Span]) -> list[str]:
    found = [url for span in spans for url in ([span.url] if span.url else links.find_urls(span.text))]
    return [url for url in found if links.is_web_url(url) and "shields.io" not in url]


def is_paper_url(url: str) -> bool:
    return bool(_PAPER_URL.search(url)) and (not links.is_code(url) or url.endswith(".pdf"))


def bare_title(text: str) -> str:
    text = text.replace("\0", "")
    leading = _LEADING.match(text)
    text = text[leading.end() if leading else 0 :]
    while found := _TRAILING.search(text[-80:]):
        text = text.removesuffix(found[0])
    quoted = re.fullmatch(r"[\"“]([^\"“”]*)[\"”]\.?", text)
    return (quoted[1] if quoted else text).rstrip(",")


def _marked(spans: Sequence[Span]) -> str:
    """The text, with a NUL for each link that is only a label, and without tags set as code."""
    inside = range(1, len(spans) - 1)
    return "".join(
        "\0"
        if span.is_label
        else ""
        if span.code and not (index in inside and spans[index - 1].text.strip()[-1:].isalnum())
        else span.text
        for index, span in enumerate(spans)
    )


def split_title(spans: Sequence[Span], whole_cell: bool = False) -> tuple[str, str]:
    """The title, and the text around it."""
    return _styled_title(spans[:200]) or _plain_title(_marked(spans)[:5000], whole_cell)


def _is_aside(text: str) -> bool:
    """Whether a piece of a citation is something other than a title."""
    text = text.strip(" .,:;")
    return not re.search(r"[^\W\d]", text) or bool(_ASIDE.fullmatch(text)) or _are_authors(text)


def _styled_title(spans: Sequence[Span]) -> tuple[str, str] | None:
    """The first link or bold text that is neither a tag nor a mere short name before the title."""
    for index, span in enumerate(spans):
        if not (span.strong or span.url) or span.is_label:
            continue
        end = index + 1
        while span.strong and end < len(spans) and spans[end].strong and not spans[end].is_label:
            end += 1
        title, before, rest = bare_title(plain(spans[index:end])), _marked(spans[:index]), _marked(spans[end:])
        pieces = [piece for piece in re.split(r"(?<=[a-z\d)]{2})\. |\n", bare_title(before)) if len(piece.split()) > 3]
        if not all(map(_is_aside, pieces)):
            return None  # The title came before, in plain text.
        then = _TITLE_END.split(re.sub(r"^\s*[-–—:,.] ?", "", rest))[0] if not rest.lstrip(" ").startswith("\n") else ""
        has_more = len(then.split()) > 1 and not _is_aside(then) and not then.lstrip().startswith(("(", "["))
        is_short_name = has_more and len(title.split()) < (3 if rest.startswith(":") else 2)
        is_tag = bool(_ASIDE.fullmatch(title)) or (has_more and _are_authors(title))
        if title and not is_tag and not is_short_name:
            return title, f"{before}\n{rest}"
    return None


def _plain_title(text: str, whole_cell: bool) -> tuple[str, str]:
    leading = _LEADING.match(text.replace("\0", " "))
    lead, text = text[: leading.end() if leading else 0], text[leading.end() if leading else 0 :]
    if quoted := re.search(r"(?:^|[.,:] )[\"“]([^\"“”]{15,})(?:(?<=[.,])[\"”]|[\"”](?=[.,]|$| [(\[\0A-Z]))", text):
        return bare_title(quoted[1]), f"{lead}{text[: quoted.start()]}\n{text[quoted.end() :]}"
    # Authors, a year, a venue or an institution may come first.
    for gap in list(_BEFORE_TITLE.finditer(text, 0, 600))[::-1]:
        start, then = re.sub(rf"[. ]*\(?{_YEAR}\)?$", "", text[: gap.start()]), _TITLE_END.split(text[gap.end() :])[0]
        if (_is_aside(start) or _is_aside(text[: gap.start()])) and len(then.split()) > 1 and not _is_aside(then):
            lead, text = f"{lead}\n{text[: gap.start()]}", text[gap.end() :]
            break
    text = re.sub(r"^(\S+), (?=\1\b)", "", re.sub(r"^(\S+) [-–—] (?=[^\W\d]+ [^\W\d])", r"\1: ", text))
    end_found = (re.compile(r" ?[\[(]*\0|\n") if whole_cell else _TITLE_END).search(text, 3)
    cut = end_found.start() if end_found else len(text)
    return bare_title(text[:cut]), f"{lead}\n{text[cut:]}"


def _are_authors(text: str) -> bool:
    text = re.sub(r"([\w-]+), ((?:[A-Z]\.? ?){1,3})(?=,|$| &| and)", r"\2 \1", text).replace("  ", " ")
    names = [name for name in re.split(r",? (?:and|&) |[,;] ", re.sub(r",? et\.? al\.?$", "", text)) if name]
    listed = len(names) > 1 or " et al" in text or bool(re.match(r"[A-Z]\. ?[A-Z]", text))
    are_people = all(_PERSON.fullmatch(name.strip(" .")) or (len(names) == 1 and name.istitle()) for name in names)
    return listed and are_people and not re.search(_INSTITUTION, text)


def details(around: str) -> dict[str, Any]:
    """The date, authors and venue in the text around a title."""
    fields: dict[str, Any] = {}
    around = links.URL.sub("\0", around[:5000])
    if found := max(_DATE.finditer(around), key=lambda date: len(date[0]), default=None):
        fields["date"] = "-".join(filter(None, found.groups()))
    for part in re.split(rf"[\0\n\[\]()|]|(?<=[a-z]{{2}})(?<! al)(?<! et)\.(?: |$)|\b{_YEAR}\b", around):
        part = part.strip(" ,;:–—-").lstrip(". ")
        part = re.sub(r"^(?:by|Authors?:) ", "", part)
        if _are_authors(part):
            fields.setdefault("authors", part.rstrip(".") if re.search(r"[a-z]\.$", part) else part)
    if venue := re.search(rf"\b([A-Z][A-Za-z]*[A-Z]{{2}}[A-Za-z]*)[ '’]*{_YEAR}\b", around):
        fields["venue"] = venue[1]
    return fields
