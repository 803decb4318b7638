"""One bullet or table cell of a Markdown paper list: finding the title among tags, badges, authors and links."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from site_builder.ingest.readers._markdown_spans import Span, plain
from site_builder.ingest.readers.base import any_of
from site_builder.text import links

YEAR = r"(?:19|20)\d\d"
_LINK = "\0"  # Stands in a text where a link such as [pdf] was.
_MOST_SPANS = 200
_MOST_CHARS = 5000

_EMOJI = any_of(
    r"[\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\ufe0f\u200d\U0001f000-\U0001faff]",
    ":[a-z_+]{3,30}:",  # :fire:
)
_VENUE_TAG = any_of(
    rf"[A-Z][A-Za-z/&-]*[A-Z][A-Za-z]*[ '’-]*(?:{YEAR}|\d\d)[\w ,/-]{{0,20}}",  # NeurIPS 2020 Oral, ACL'24
    r"arXiv[\w .'’]{0,12}",  # arXiv 2024.03
)
_BRACKETED_TAG = r"\[[^\[\]]{0,40}\]"  # [Survey]
_NEXT_LINK = rf" ?[\[(]*{_LINK}"

_LEADING_TAG = any_of(
    r"\s",
    _EMOJI,
    _BRACKETED_TAG,
    "【[^【】]{0,40}】",
    rf"\((?:{_VENUE_TAG}|{YEAR}[\d./-]*)\)",  # (ICLR 2021), (2021.03)
    rf"{YEAR}[./-]\d\d?(?:[./-]\d\d?)?",  # 2021-03-14
    "[-–—:|,.•]",
)
_LEADING_TAGS = re.compile(f"{_LEADING_TAG}*+")
_TRAILING_TAG = re.compile(
    any_of(
        r"\s",
        _EMOJI,
        r"[-–—:|,;(\[]",
        _BRACKETED_TAG,
        rf"\((?:@[^()]*|{_VENUE_TAG}|{YEAR}|)\)",  # (@someone), (ICLR 2021), (2021), ()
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
        rf'["”](?=[.,]|$| [(\[{_LINK}A-Z])',  # "A Title". Reefs
    )
)
_BEFORE_TITLE = re.compile(r"[.:] |(?<=\d\d) (?=[A-Z])")  # The end of "Ada Example. " or of "ICLR 2021 ".
_SENTENCE_END = re.compile(r"(?<=[a-z\d)]{2})\. |\n")
_NAME_AND_DASH = re.compile(r"^(\S+) [-–—] (?=[^\W\d]+ [^\W\d])")  # "TiDe - " before "Tidal Clocks"
_REPEATED_NAME = re.compile(r"^(\S+), (?=\1\b)")  # "TiDe, " before "TiDe: Tidal Clocks"

_INSTITUTION = r"\b(?:University|Institute|College|Labs?|Laboratory|Inc)\b"
_VENUE_OR_INSTITUTION = re.compile(
    any_of(
        f"(?:In )?{_VENUE_TAG}",
        rf"(?:[A-Z]\w+ ){{0,3}}{_INSTITUTION}(?: of)?(?: [A-Z]\w+){{0,3}}",  # Example Institute of Reefs
    )
)
_NAME = r"(?:[A-ZÀ-Þ][\w.'’-]*|van|von|de|der|di|da|le)"
_PERSON = re.compile(rf"{_NAME}(?: {_NAME}){{1,4}}\*?")  # Di van Test*
_FAMILY_THEN_INITIALS = re.compile(r"([\w-]+), ((?:[A-Z]\.? ?){1,3})(?=,|$| &| and)")  # Example, A. B.
_BETWEEN_NAMES = re.compile(r",? (?:and|&) |[,;] ")
_DATE = re.compile(
    rf"""(?<![\w./:-])                 # Not within an identifier or a path.
    ({YEAR})
    (?: [./-] (0?[1-9]|1[0-2])         # The month.
        (?: [./-] (\d\d) )? )?         # The day.
    (?![\w/]|\.\d)""",
    re.VERBOSE,
)
_BETWEEN_DETAILS = re.compile(
    any_of(
        rf"[{_LINK}\n\[\]()|]",
        r"(?<=[a-z]{2})(?<! al)(?<! et)\.(?: |$)",  # A full stop, but not that of an initial or "et al."
        rf"\b{YEAR}\b",
    )
)
_VENUE_WITH_YEAR = re.compile(rf"\b([A-Z][A-Za-z]*[A-Z]{{2}}[A-Za-z]*)[ '’]*{YEAR}\b")  # NeurIPS 2020


class Citation(NamedTuple):
    title: str
    around: str  # The text before and after the title.


def split_title(spans: Sequence[Span], whole_cell: bool = False) -> Citation:
    """In a table's title column, `whole_cell` says that a full stop or a dash does not end the title."""
    styled = _styled_title(spans[:_MOST_SPANS])
    return styled or _plain_title(_marked(spans)[:_MOST_CHARS], whole_cell)


def bare_title(text: str) -> str:
    """Without tags, emoji and quotes around it."""
    text = text.replace(_LINK, "")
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
    """The text, with _LINK for each link that is only a label, and without tags set as code."""
    texts = []
    for index, span in enumerate(spans):
        if span.is_label:
            texts.append(_LINK)
        elif not span.code or _is_within_sentence(spans, index):
            texts.append(span.text)
    return "".join(texts)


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
        title = bare_title(plain(spans[start:end]))
        if title and not _is_before_title(title, after):
            return Citation(title, f"{before}\n{after}")
    return None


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
    return len(styled.split()) <= most_words_in_name or _are_authors(styled)


def _plain_title(text: str, whole_cell: bool) -> Citation:
    start = _end_of_leading_tags(text.replace(_LINK, " "))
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
    return Citation(bare_title(text[:end]), f"{before}\n{text[end:]}")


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
    return not has_letters or bool(_VENUE_OR_INSTITUTION.fullmatch(text)) or _are_authors(text)


def _are_authors(text: str) -> bool:
    text = _FAMILY_THEN_INITIALS.sub(r"\2 \1", text).replace("  ", " ")
    if re.search(_INSTITUTION, text):
        return False
    without_et_al = re.sub(r",? et\.? al\.?$", "", text)
    names = [name for name in _BETWEEN_NAMES.split(without_et_al) if name]
    if len(names) > 1:
        return all(map(_is_person, names))
    # One name alone looks like a title, unless it has "et al" or an initial.
    is_cited = " et al" in text or bool(re.match(r"[A-Z]\. ?[A-Z]", text))
    return is_cited and all(_is_person(name) or name.istitle() for name in names)


def _is_person(name: str) -> bool:
    return bool(_PERSON.fullmatch(name.strip(" .")))


def details(around: str) -> dict[str, Any]:
    """The date, authors and venue in the text around a title."""
    fields: dict[str, Any] = {}
    around = links.URL.sub(_LINK, around[:_MOST_CHARS])
    if fullest_date := max(_DATE.finditer(around), key=lambda date: len(date[0]), default=None):
        fields["date"] = "-".join(filter(None, fullest_date.groups()))
    if authors := _authors_in(around):
        fields["authors"] = authors
    if venue := _VENUE_WITH_YEAR.search(around):
        fields["venue"] = venue[1]
    return fields


def _authors_in(around: str) -> str:
    for part in _BETWEEN_DETAILS.split(around):
        part = part.strip(" ,;:–—-").lstrip(". ")
        part = re.sub(r"^(?:by|Authors?:) ", "", part)
        if _are_authors(part):
            return re.sub(r"(?<=[a-z])\.$", "", part)  # An initial keeps its full stop.
    return ""
