"""One bullet or table cell of a Markdown paper list: finding the title among tags, badges, authors and links."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from site_builder.ingest.readers._markdown_people import INSTITUTION, are_authors
from site_builder.ingest.readers._markdown_spans import EMOJI, LINK, MOST_CHARS, Span, plain
from site_builder.ingest.readers._markdown_venues import YEAR, possible_venue
from site_builder.ingest.readers.base import any_of

_MOST_SPANS = 200

_VENUE_TAG = any_of(
    rf"[A-Z][A-Za-z/&-]*[A-Z][A-Za-z]*[ '’-]*(?:{YEAR}|\d\d)[\w ,/-]{{0,20}}",  # NeurIPS 2020 Oral, ACL'24
    r"arXiv[\w .'’]{0,12}",  # arXiv 2024.03
)
_BRACKETED_TAG = r"\[[^\[\]]{0,40}\]"  # [Survey]
_NEXT_LINK = rf" ?[\[(]*{LINK}"

_LEADING_TAG = any_of(
    r"\s",
    EMOJI,
    _BRACKETED_TAG,
    r"\[[^\[\]]{41,100}\](?= ?\w)",  # A longer one only if a title follows.
    "Title: ",
    "【[^【】]{0,40}】",
    rf"\((?:{_VENUE_TAG}|{YEAR}[\d./-]*)\)",  # (ICLR 2021), (2021.03)
    rf"{YEAR}[./-]\d\d?(?:[./-]\d\d?)?",  # 2021-03-14
    "[-–—:|,.•]",
)
_LEADING_TAGS = re.compile(f"{_LEADING_TAG}*+")
_TRAILING_TAG = re.compile(
    any_of(
        r"\s",
        EMOJI,
        r"[-–—:|,;(\[]",
        _BRACKETED_TAG,
        rf"\((?:@[^()]*|{_VENUE_TAG}|{YEAR}|)\)",  # (@someone), (ICLR 2021), (2021), ()
        rf"\([A-Z][^()]{{0,60}}[ ,]{YEAR}\)",  # (Shell Letters, 2021)
    )
    + r"\Z"
)
_TITLE_END = re.compile(
    any_of(
        rf" \((?:[^()]{{0,30}}[ ,])?{YEAR}[^()]{{0,20}}\)",  # " (Nature, 2016)"
        _NEXT_LINK,
        r", (?=(?:[A-Z]\. ?)+[A-Z]|[A-Z][\w-]+(?: [A-Z][\w-]+)? et\.? al)",  # Before "A. Example" or "Example et al".
        " [-–—|] ",
        r"(?<!\bvs)(?<!\b[A-Z])\. (?=[A-Z\d])",  # A full stop, but not that of "vs." or an initial.
        r"\n",
        rf", {_VENUE_TAG}\b(?=[.,]|$|{_NEXT_LINK})",  # ", ICLR 2021."
    )
)
_TITLE_END_IN_CELL = re.compile(any_of(_NEXT_LINK, r"\n"))
_SHORTEST_TITLE = 3
_QUOTED_TITLE = re.compile(
    r'(?:^|[.,:] )["“]([^"“”]{15,})'
    + any_of(
        '(?<=[.,])["”]',  # "A Title," in Reefs
        rf'["”](?=[.,]|$| [(\[{LINK}A-Z])',  # "A Title". Reefs
    )
)
_BEFORE_TITLE = re.compile(r"[.:] |(?<=\d\d) (?=[A-Z])")  # The end of "Ada Example. " or of "ICLR 2021 ".
_SENTENCE_END = re.compile(r"(?<=[a-z\d)]{2})\. |\n")
_NAME_AND_DASH = re.compile(r"^(\S+) [-–—] (?=[^\W\d]+ [^\W\d])")  # "TiDe - " before "Tidal Clocks"
_REPEATED_NAME = re.compile(r"^(\S+), (?=\1\b)")  # "TiDe, " before "TiDe: Tidal Clocks"

_VENUE_OR_INSTITUTION = re.compile(
    any_of(
        f"(?:In )?{_VENUE_TAG}",
        rf"(?:[A-Z]\w+ ){{0,3}}{INSTITUTION}(?: of)?(?: [A-Z]\w+){{0,3}}",  # Example Institute of Reefs
    )
)
_OPENS_WITH_CITED_NAME = re.compile(r"[\w-]+, [A-Z]\.|[^.:]{1,200} et al\b")  # "Example, A." or "Example et al"


class Citation(NamedTuple):
    title: str
    around: str  # The text before and after the title.


def split_title(spans: Sequence[Span], whole_cell: bool = False) -> Citation:
    """In a table's title column, `whole_cell` says that a full stop or a dash does not end the title."""
    spans = [span for span in spans if not span.badge]
    styled = _styled_title(spans[:_MOST_SPANS])
    return styled or _plain_title(_marked(spans)[:MOST_CHARS], whole_cell)


def bare_title(text: str) -> str:
    """Without tags, emoji and quotes around it."""
    text = text.replace(LINK, "")
    text = text[_end_of_leading_tags(text) :]
    while found := _TRAILING_TAG.search(text[-80:]):
        text = text.removesuffix(found[0])
    if quoted := re.fullmatch(r"[\"“]([^\"“”]*)[\"”]\.?", text):
        text = quoted[1]
    return text.rstrip(",")


def _end_of_leading_tags(text: str) -> int:
    found = _LEADING_TAGS.match(text)
    return found.end() if found else 0


def _marked(spans: Sequence[Span]) -> str:
    """The text, with LINK for each link that is only a label, and without tags set as code."""
    texts = []
    for index, span in enumerate(spans):
        if span.is_label:
            texts.append(LINK)
        elif _is_italic_venue(spans, index):
            texts[-1] = re.sub(r"\(?$", r"\n\g<0>", texts[-1], count=1)  # The title ends before it.
            texts.append(span.text)
        elif not span.code or _is_within_sentence(spans, index):
            texts.append(span.text)
    return "".join(texts)


def _is_italic_venue(spans: Sequence[Span], index: int) -> bool:
    """As in "A Title (*Reefs*) [pdf]" and "A Title, *Reef Letters*", but not in "Mice (*Mus musculus*)"."""
    if (
        index == 0
        or not spans[index].italic
        or spans[index - 1].code
        or not (venue := possible_venue(spans[index].text))
    ):
        return False
    before, after = spans[index - 1].text, "".join(span.text for span in spans[index + 1 : index + 2])
    if before.endswith("("):
        return after.startswith(")") and not after[1:].lstrip(" ")[:1].isalnum()
    return before.endswith(", ") and (venue.is_evident or venue.is_journal)


def _is_within_sentence(spans: Sequence[Span], index: int) -> bool:
    if index in (0, len(spans) - 1):
        return False
    return spans[index - 1].text.strip()[-1:].isalnum()


def _styled_title(spans: Sequence[Span]) -> Citation | None:
    """The first link or bold text that is neither a tag nor a mere short name before the title."""
    for start, span in enumerate(spans):
        if not (span.strong or span.url) or span.is_label:
            continue
        end = _end_of_style(spans, start)
        before, after = _marked(spans[:start]), _marked(spans[end:])
        if _holds_title(before):
            return None
        styled = plain(spans[start:end])
        if _OPENS_WITH_CITED_NAME.match(styled) and _gap_before_title(styled):  # A whole reference as one link.
            return None
        title = bare_title(styled)
        if title and not _is_before_title(title, after) and not _is_bracketed_tag(before, after):
            return _citation(before, styled, after)
    return None


def _is_bracketed_tag(before: str, after: str) -> bool:
    """As in "[**Wet Stones**] Sorting Pebbles"."""
    is_bracketed = before.rfind("[") > before.rfind("]") and "]" in after
    return is_bracketed and _may_be_title(bare_title(_up_to_title_end(after.partition("]")[2].lstrip(" :-"))))


def _citation(before: str, tagged_title: str, after: str) -> Citation:
    """The tags that are taken off a title may hold its venue and year."""
    title = bare_title(tagged_title)
    leading, _, trailing = tagged_title.partition(title) if title and title in tagged_title else ("", "", "")
    return Citation(title, f"{before}{leading}\n{trailing}{after}")


def _end_of_style(spans: Sequence[Span], start: int) -> int:
    """Bold text may run over several spans."""
    end = start + 1
    while spans[start].strong and end < len(spans) and spans[end].strong and not spans[end].is_label:
        end += 1
    return end


def _holds_title(text: str) -> bool:
    sentences = _SENTENCE_END.split(bare_title(text))
    return any(len(sentence.split()) > 3 and not _is_aside(sentence) for sentence in sentences)


def _is_before_title(styled: str, after: str) -> bool:
    """Whether a styled text is a venue, or authors or a short name that the title follows."""
    if _VENUE_OR_INSTITUTION.fullmatch(styled):
        return True
    if after.lstrip(" ").startswith("\n"):
        return False
    following = _up_to_title_end(re.sub(r"^\s*[-–—:,.] ?", "", after))
    if not _may_be_title(following) or following.lstrip().startswith(("(", "[")):
        return False
    most_words_in_name = 2 if after.startswith(":") else 1
    return len(styled.split()) <= most_words_in_name or are_authors(styled)


def _plain_title(text: str, whole_cell: bool) -> Citation:
    start = _end_of_leading_tags(text.replace(LINK, " "))
    before, text = text[:start], text[start:]
    if quoted := _QUOTED_TITLE.search(text):
        return Citation(bare_title(quoted[1]), f"{before}{text[: quoted.start()]}\n{text[quoted.end() :]}")
    if gap := _gap_before_title(text):
        before, text = f"{before}\n{text[: gap.start()]}", text[gap.end() :]
    text = _NAME_AND_DASH.sub(r"\1: ", text)
    text = _REPEATED_NAME.sub("", text)
    title_end = _TITLE_END_IN_CELL if whole_cell else _TITLE_END
    found = title_end.search(text, _SHORTEST_TITLE)
    end = found.start() if found else len(text)
    return _citation(before, text[:end], text[end:])


def _gap_before_title(text: str) -> re.Match[str] | None:
    """Where the authors, year, venue or institution end, if they come before the title."""
    for gap in reversed(list(_BEFORE_TITLE.finditer(text, 0, 600))):
        before = text[: gap.start()]
        without_year = re.sub(rf"[. ]*\(?{YEAR}\)?$", "", before)
        if (_is_aside(without_year) or _is_aside(before)) and _may_be_title(_up_to_title_end(text[gap.end() :])):
            return gap
    return None


def _up_to_title_end(text: str) -> str:
    return _TITLE_END.split(text, maxsplit=1)[0]


def _may_be_title(text: str) -> bool:
    return len(text.split()) > 1 and not _is_aside(text)


def _is_aside(text: str) -> bool:
    """Whether a piece of a citation is something other than a title."""
    text = text.strip(" .,:;")
    has_letters = re.search(r"[^\W\d]", text)
    return not has_letters or bool(_VENUE_OR_INSTITUTION.fullmatch(text)) or are_authors(text)
