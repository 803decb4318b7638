"""A line of Markdown as spans: runs of text that are plain, bold, italic, linked or code, and its badges."""

import html
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import parse_qs, unquote

from site_builder.ingest.readers.base import any_of
from site_builder.text import ids, links

if TYPE_CHECKING:
    from markdown_it.token import Token

MOST_CHARS = 5000  # Of an item, that are searched for its title and details.
EMOJI = any_of(
    r"[\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\ufe0f\u200d\U0001f000-\U0001faff]",
    ":[a-z_+]{3,30}:",  # :fire:
)

_LABEL_WORD = any_of(
    "pdf|paper|code|link|html?|web|website|arxiv|abs|abstract|project|page|homepage|home|github|gitlab|slides?|video",
    "demo|blog|bib(?:tex)?|doi|openreview|poster|talk|data(?:set)?s?|models?|docs?|repo|official|pytorch|tensorflow",
    r"author|supp\w*|hugging ?face|hf|here|url|preprint|version|jstor|pubmed|pmc|ssrn|biorxiv|full ?text|论文|代码",
)
_LABEL = re.compile(
    rf"(?:{_LABEL_WORD}\b|10\.\d{{4,9}}/\S+|[\W_]|[\d.v/]+)++", re.I
)  # "[Project Page]", "arXiv 2501.10000v2"
_PAPER_URL = re.compile(
    any_of(
        r"\.pdf\b|/papers?/|papers\.|proceedings",
        r"arxiv\.org|doi\.org|openreview|aclanthology|aclweb|ieee|acm\.org|springer|nature\.com|science",
        "biorxiv|medrxiv|pubmed|ncbi|thecvf|usenix|aaai|ijcai|jmlr|semanticscholar|citeseer|iacr",
        r"/doi/|/articles?/|/fulltext/|researchgate\.net/publication|mlr\.press|ssrn\.com|jstor\.org|chemrxiv",
        r"journals\.|academic\.oup|mdpi\.com|pubs\.(?:acs|rsc)|adsabs|inspirehep|repec\.org|hal\.archives",
    ),
    re.I,
)
_HOME_PAGE = re.compile(r"https?://[^/]*/?")
_BADGE = re.compile(r"shields\.io/(?:badge/(?P<path>[^?\s\"'>]+)|static/v1\?(?P<query>[^\s\"'>]+))")
_HTML_TAG = re.compile(r"<(?P<closes>/?)(?P<name>\w+)")
_LAYOUT_TAGS = "a b i u p br em strong sub sup img div span font small center details summary code kbd".split()
_LAYOUT_TAGS += "table thead tbody tr th td ul ol li".split()
_TOKEN_OF_TAG = {"i": "em", "em": "em", "b": "strong", "strong": "strong", "a": "link", "summary": "summary"}
_TEXT_TOKENS = ("text", "text_special", "code_inline", "maths")


class Span(NamedTuple):
    text: str
    strong: bool = False
    url: str = ""
    code: bool = False
    italic: bool = False
    badge: str = ""  # What a badge says. Such a span has no text.

    @property
    def is_label(self) -> bool:
        """A link called "pdf" or "code", or a badge."""
        if not self.url:
            return False
        return not self.text.strip() or self.text.startswith("http") or bool(_LABEL.fullmatch(self.text[:200]))


def spans_of(inline: "Token") -> list[Span]:
    """Pictures, HTML tags and the word that unfolds a `<details>` leave nothing. Badges come last."""
    spans: list[Span] = []
    strong, italic, url, in_summary = False, False, "", False
    for token in inline.children or []:
        kind = _kind_of(token)
        if kind in ("strong_open", "strong_close"):
            strong = kind == "strong_open"
        elif kind in ("em_open", "em_close"):
            italic = kind == "em_open"
        elif kind in ("summary_open", "summary_close"):
            in_summary = kind == "summary_open"
        elif kind == "link_open":
            url = _href(token)
            spans.append(Span("", strong, url))  # So that a link around a picture is kept.
        elif kind == "link_close":
            url = ""
        elif in_summary:
            continue
        elif kind in ("softbreak", "hardbreak"):
            _append(spans, Span("\n", strong, url))
        elif kind in _TEXT_TOKENS and token.content:
            _append(spans, Span(token.content, strong, url, code=kind == "code_inline", italic=italic))
    return spans + [Span("", badge=text) for text in map(_badge_text, inline.children or []) if text]


def _badge_text(token: "Token") -> str:
    """From its address at shields.io: "ACL2024--findings-orange" says "ACL2024-findings", in orange."""
    address = html.unescape(token.content) if token.type == "html_inline" else str(token.attrGet("src") or "")
    found = _BADGE.search(address)
    if not found:
        return ""
    if found["query"]:
        query = parse_qs(found["query"])
        return " ".join(query.get("label", []) + query.get("message", []))
    *words, _colour = re.split(r"(?<!-)-(?!-)", unquote(found["path"]))
    return " ".join(words).replace("--", "-").replace("_", " ").strip()


def _kind_of(token: "Token") -> str:
    """The token's type. An HTML tag counts as the Markdown that does the same."""
    tag = _HTML_TAG.match(token.content) if token.type == "html_inline" else None
    if not tag:
        return token.type
    name = tag["name"].lower()
    if name in _TOKEN_OF_TAG:
        return _TOKEN_OF_TAG[name] + ("_close" if tag["closes"] else "_open")
    if name == "br":
        return "hardbreak"
    return token.type if name in _LAYOUT_TAGS else "text"  # The `<think>` in a title is no tag.


def _href(link: "Token") -> str:
    in_html = re.search(r"href=[\"']([^\"']*)", link.content)
    return html.unescape(in_html[1]) if in_html else str(link.attrGet("href") or "")


def _append(spans: list[Span], span: Span) -> None:
    if spans and _continues(spans[-1], span):
        last = spans[-1]
        spans[-1] = last._replace(text=last.text + span.text, strong=last.strong or span.strong)
    else:
        spans.append(span)


def _continues(last: Span, span: Span) -> bool:
    """A link is one span, whatever the styles within it."""
    if last.url or span.url:
        return last.url == span.url
    return (last.strong, last.code, last.italic) == (span.strong, span.code, span.italic)


def lines_of(spans: Sequence[Span]) -> list[list[Span]]:
    lines: list[list[Span]] = [[]]
    for span in spans:
        first, *others = span.text.split("\n")
        lines[-1].append(span._replace(text=first))
        lines += [[span._replace(text=text)] for text in others]
    return lines


def plain(spans: Sequence[Span]) -> str:
    return "".join(span.text for span in spans).strip()


def urls_of(spans: Sequence[Span]) -> list[str]:
    """Linked or only written out, but not those of badges."""
    found = []
    for span in spans:
        found += [span.url] if span.url else links.find_urls(span.text)
    return [url for url in found if links.is_web_url(url) and "shields.io" not in url]


def is_paper_url(url: str) -> bool:
    if _HOME_PAGE.fullmatch(url):
        return False
    return bool(_PAPER_URL.search(url)) and (not links.is_code(url) or url.endswith(".pdf"))


def is_publishers_url(url: str) -> bool:
    """Or a preprint server's. Any other PDF is as likely a course's slides."""
    return has_identifier(url) or is_paper_url(url.removesuffix(".pdf"))


def has_identifier(url: str) -> bool:
    arxiv, _ = ids.arxiv_in(url)
    return bool(arxiv) or "doi.org/" in url


def links_to_paper(spans: Sequence[Span]) -> bool:
    return any(map(is_paper_url, urls_of(spans)))


def line_of(token: "Token") -> int:
    return token.map[0] + 1 if token.map else 1
