"""Guessing the title of a bullet or table cell that follows no style of reference.

It is the first bold or linked text that is no mere tag. Failing that, it is in quotes, or else it runs from the end of
any authors, year or venue to the next sign of them.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from site_builder.ingest.readers._markdown.decoration import bare_title, start_of_words
from site_builder.ingest.readers._markdown.people import INSTITUTION, are_authors, author_and_year
from site_builder.ingest.readers._markdown.spans import MOST_CHARS, Span, plain
from site_builder.ingest.readers._markdown.venues import MODERN_YEAR, VENUE_TAG, possible_venue
from site_builder.ingest.readers.base import any_of

_MOST_SPANS = 200
_SHORTEST_TITLE = 3
_LONGEST_BYLINE = 600

_QUOTED_TITLE = re.compile(
    r"""(?:^|[.,:][ ]) ["“] (?P<title>[^"“”]{15,})
        (?: (?<=[.,])["”]                     # "A Title," in Reefs
          | ["”](?=[.,]|$|[ ][(\[\nA-Z]) )    # "A Title". Reefs""",
    re.VERBOSE,
)
_END_OF_BYLINE = re.compile(r"[.:] |(?<=\d\d) (?=[A-Z])")  # Of "Ada Example. " or "ICLR 2021 "
_END_OF_LINE = re.compile(r" ?[\[(]*\n")
_END_OF_TITLE = re.compile(
    any_of(
        _END_OF_LINE.pattern,
        " [-–—|] ",
        r"(?<!\bvs)(?<!\b[A-Z])(?<!\bSt)\. (?=[A-Z\d])",  # A full stop, but not that of "vs." or an initial
        rf" \((?:[^()]{{0,30}}[ ,])?{MODERN_YEAR}[^()]{{0,20}}\)",  # (Nature, 2016)
        r", (?=(?:[A-Z]\. ?)+[A-Z])",  # , A. Example
        r", (?=[A-Z][\w-]+(?: [A-Z][\w-]+)? et\.? al)",  # , Example et al
        rf", {VENUE_TAG}\b(?=[.,]|$|{_END_OF_LINE.pattern})",  # , ICLR 2021.
    )
)
_VENUE_OR_INSTITUTION = re.compile(
    any_of(
        f"(?:In )?{VENUE_TAG}",
        rf"(?:[A-Z]\w+ ){{0,3}}{INSTITUTION}(?: of)?(?: [A-Z]\w+){{0,3}}",  # Example Institute of Reefs
    )
)


class TitledText(NamedTuple):
    before: str
    title: str
    after: str

    @property
    def around(self) -> str:
        return f"{self.before}\n{self.after}"


def find_title(spans: Sequence[Span], whole_cell: bool = False) -> TitledText:
    """In a table's title column, `whole_cell` says that a full stop or a dash does not end the title."""
    spans = [span for span in spans if not span.badge]
    return _styled_title(spans[:_MOST_SPANS]) or _plain_title(_as_lines(spans)[:MOST_CHARS], whole_cell)


def _undecorated(before: str, decorated: str, after: str) -> TitledText:
    """The decoration is kept beside the title, since it may hold the venue and year."""
    title = bare_title(decorated)
    leading, _, trailing = decorated.partition(title) if title else ("", "", "")
    return TitledText(before + leading, title, trailing + after)


def _styled_title(spans: Sequence[Span]) -> TitledText | None:
    for start, span in enumerate(spans):
        if not (span.strong or span.url) or span.is_label:
            continue
        end = _end_of_style(spans, start)
        found = _undecorated(_as_lines(spans[:start]), plain(spans[start:end]), _as_lines(spans[end:]))
        if _holds_title(found.before):
            return None
        if author_and_year(plain(spans[start:end])):  # "[Example 2019](…) - A Title"
            rest = _plain_title(_as_lines(spans[end:])[:MOST_CHARS], whole_cell=False)
            return rest._replace(before=f"{plain(spans[start:end])}\n{rest.before}")
        if found.title and not _is_tag(found.title, _as_lines(spans[:start]), _as_lines(spans[end:])):
            return found
    return None


def _end_of_style(spans: Sequence[Span], start: int) -> int:
    """Bold text may run over several spans."""
    end = start + 1
    while spans[start].strong and end < len(spans) and spans[end].strong and not spans[end].is_label:
        end += 1
    return end


def _is_tag(styled: str, before: str, after: str) -> bool:
    """Whether a bold or linked text is a venue, or is authors or a short name that the title follows."""
    if _VENUE_OR_INSTITUTION.fullmatch(styled):
        return True
    is_in_brackets = before.rfind("[") > before.rfind("]") and "]" in after  # "[**Wet Stones**] A Title"
    if is_in_brackets and _opens_with_title(after.partition("]")[2].lstrip(" :-")):
        return True
    following = after.lstrip(" -–—:,.")
    if following.startswith(("(", "[")) or not _opens_with_title(following):
        return False
    most_words_in_name = 2 if after.startswith(":") else 1
    return len(styled.split()) <= most_words_in_name or are_authors(styled)


def _plain_title(text: str, whole_cell: bool) -> TitledText:
    start = start_of_words(text)
    before, text = text[:start], text[start:]
    if quoted := _QUOTED_TITLE.search(text):
        return TitledText(before + text[: quoted.start()], bare_title(quoted["title"]), text[quoted.end() :])
    if byline_end := _end_of_byline(text):
        before, text = f"{before}\n{text[: byline_end.start()]}", text[byline_end.end() :]
    text = _with_short_name_joined(text)
    title_end = (_END_OF_LINE if whole_cell else _END_OF_TITLE).search(text, _SHORTEST_TITLE)
    end = title_end.start() if title_end else len(text)
    return _undecorated(before, text[:end], text[end:])


def _end_of_byline(text: str) -> re.Match[str] | None:
    """Where the authors, year, venue or institution end, if they come before the title."""
    for end in reversed(list(_END_OF_BYLINE.finditer(text, 0, _LONGEST_BYLINE))):
        byline = text[: end.start()]
        without_year = re.sub(rf"[. ]*\(?{MODERN_YEAR}\)?$", "", byline)
        if (_is_detail(without_year) or _is_detail(byline)) and _opens_with_title(text[end.end() :]):
            return end
    return None


def _with_short_name_joined(text: str) -> str:
    """Both "TiDe - Tidal Clocks" and "TiDe, TiDe: Tidal Clocks" are "TiDe: Tidal Clocks"."""
    text = re.sub(r"^(\S+) [-–—] (?=[^\W\d]+ [^\W\d])", r"\1: ", text)
    return re.sub(r"^(\S+), (?=\1\b)", "", text)


def _opens_with_title(text: str) -> bool:
    opening = _END_OF_TITLE.split(text, maxsplit=1)[0]
    return len(opening.split()) > 1 and not _is_detail(opening) and not opening.startswith("by ")


def _holds_title(text: str) -> bool:
    sentences = re.split(r"(?<=[a-z\d)]{2})\. |\n", bare_title(text))
    return any(len(sentence.split()) > 3 and not _is_detail(sentence) for sentence in sentences)


def _is_detail(text: str) -> bool:
    """Whether a piece of text is numbers, a venue, an institution or authors."""
    text = text.strip(" .,:;")
    return not any(map(str.isalpha, text)) or bool(_VENUE_OR_INSTITUTION.fullmatch(text)) or are_authors(text)


def _as_lines(spans: Sequence[Span]) -> str:
    """Without tags set as code. No title runs over a [pdf] link or into an italic venue, so a line ends there."""
    texts = []
    for index, span in enumerate(spans):
        if span.is_label:
            texts.append("\n")
        elif _is_italic_venue(spans, index):
            bracket = "(" if texts[-1].endswith("(") else ""
            texts[-1] = texts[-1].removesuffix(bracket)
            texts.append(f"\n{bracket}{span.text}")
        elif not span.code or _is_within_sentence(spans, index):
            texts.append(span.text)
    return "".join(texts)


def _is_italic_venue(spans: Sequence[Span], index: int) -> bool:
    """As in "A Title (*Reefs*) [pdf]" and "A Title, *Reef Letters*", but not in "Mice (*Mus musculus*)"."""
    if index == 0 or not spans[index].italic or spans[index - 1].code:
        return False
    venue = possible_venue(spans[index].text)
    if not venue:
        return False
    before, after = spans[index - 1].text, "".join(span.text for span in spans[index + 1 : index + 2])
    if before.endswith("("):
        return after.startswith(")") and not after[1:].lstrip(" ")[:1].isalnum()
    return before.endswith(", ") and (venue.is_evident or venue.is_journal)


def _is_within_sentence(spans: Sequence[Span], index: int) -> bool:
    return 0 < index < len(spans) - 1 and spans[index - 1].text.strip()[-1:].isalnum()
