"""Finding the unit that repeats in a document: which lines open a paper, and how far each paper reaches.

Any line with words that might be a title is a candidate, and candidates that stand alike in the tree are of one kind.
A kind is believed as far as its titles look like titles and each is followed by the signs of just one paper: names, a
link to a paper, a venue. The most credible kind takes its lines first, and the others can only have what is left.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import Flag, auto
from statistics import fmean
from typing import NamedTuple

from site_builder.ingest.shapes.documents.cuts import Cut
from site_builder.ingest.shapes.documents.phrases import SET_APART
from site_builder.ingest.shapes.documents.pieces import Piece
from site_builder.ingest.shapes.documents.tree import Block
from site_builder.ingest.shapes.labels import field_of
from site_builder.ingest.shapes.looks import Look, is_paper_url, word_count
from site_builder.ingest.shapes.venues import possible_venue, stated_venue

_OF_STYLE = {"reference": 1.0, "quoted": 1.0, "heading": 0.9, "bold": 0.9, "link": 0.9, "italic": 0.6, "text": 0.55}
_OF_LENGTH = (0.0, 0.3, 0.5, 0.8, 1.0)  # By the number of words.
_OF_LOOK = {Look.TITLE: 1.0, Look.WORDS: 1.0, Look.NAME: 0.7}
_OF_LOOK_IF_SET_APART = {Look.PROSE: 0.5, Look.INSTITUTION: 0.5, Look.VENUE: 0.4}
_NAMES_A_LIST = re.compile(
    r"(?:\S+ |(?:\S+ ){2,3}(?=\w+$))?(?:[Pp]apers|[Pp]ublications)\b|(?:\w+ )?Session \w{1,4}\b|Click "
)
CREDIBLE = 0.4  # A title of less merit is taken only in a list or a table, with plain signs of a paper.
ENTRIES = ("li", "tr", "pair")
_MOST_LINES_BEFORE_TITLE = 8
_MOST_LINES_TO_SIGNS = 4
_MOST_LINES = 400
_MOST_LINES_OF_RARE_KIND = 40


class Sign(Flag):
    NONE = 0
    NAMES = auto()
    LINK = auto()  # To a paper, or its identifier.
    VENUE = auto()
    DATE = auto()
    NAME = auto()

    @property
    def is_enough(self) -> bool:
        is_placed = bool(self & Sign.VENUE and self & (Sign.DATE | Sign.NAME)) or Sign.NAME | Sign.DATE in self
        return is_placed or bool(self & (Sign.NAMES | Sign.LINK))


class Title(NamedTuple):
    piece: Piece
    merit: float


class Unit(NamedTuple):
    at: int  # The index of the line with its title.
    start: int
    end: int
    title: Title
    signs: Sign
    kind: str
    is_section: bool = False  # What follows it are other papers.


class _Span(NamedTuple):
    at: int
    start: int
    limit: int  # Where the next candidate of its kind starts.
    wrapper: Block


_SIGN_OF_LOOK = {Look.NAMES: Sign.NAMES, Look.IDENTIFIER: Sign.LINK, Look.DATE: Sign.DATE, Look.NAME: Sign.NAME}
_SIGN_OF_FIELD = {"authors": Sign.NAMES, "venue": Sign.VENUE, "date": Sign.DATE, "year": Sign.DATE}
_SIGN_OF_FIELD |= dict.fromkeys(("abstract", "doi", "arxiv", "pmid"), Sign.LINK)


def signs_of(cut: Cut, title: Piece | None = None) -> Sign:
    signs = Sign.LINK if cut.names_paper or any(map(is_paper_url, cut.urls)) else Sign.NONE
    for piece in cut.pieces:
        if piece is title or piece.url.startswith("#") or (piece.style == "heading" and piece.look is Look.NAME):
            continue
        field = field_of(piece.label)
        signs |= _SIGN_OF_FIELD.get(field, Sign.NONE) if field else _SIGN_OF_LOOK.get(piece.look, Sign.NONE)
        if piece.look is Look.VENUE:
            signs |= Sign.VENUE | (Sign.DATE if stated_venue(piece.text).date else Sign.NONE)
    return signs


def _titles_in(cut: Cut) -> list[Title]:
    titles: list[Title] = []
    for index, piece in enumerate(cut.pieces):
        is_apart = piece.style in SET_APART
        is_told = field_of(cut.label) == "title" and not piece.label and not titles and piece.look is not Look.PROSE
        merit = _OF_LOOK.get(piece.look) or _OF_LOOK_IF_SET_APART.get(piece.look, 0) * (is_apart or is_told)
        if piece.look is Look.INSTITUTION and not index and any(other.look is Look.NAMES for other in cut.pieces):
            merit = 0.7  # Where names follow it, the title only mentions an institution.
        if is_told and cut.calls_it_title and piece.look is Look.NAMES and len(cut.pieces) == 1:
            merit = 0.5
        merit *= _OF_STYLE.get(piece.style, 0) * 0.85 ** sum(title.piece.look is not Look.NAME for title in titles)
        if piece.style != "reference":
            merit *= _OF_LENGTH[min(word_count(piece.text), len(_OF_LENGTH) - 1)]
        if field_of(piece.label) not in ("", "short_title") or piece.url.startswith("#") or not merit:
            continue
        if piece.look is Look.VENUE and word_count(piece.text) < 5 and not is_told:
            continue
        if piece.look is Look.NAME and piece.style == "text" and len(cut.pieces) == 1 and not (cut.urls or is_told):
            continue
        is_dated = any(other.look in (Look.DATE, Look.NUMBER) for other in cut.pieces[index + 1 : index + 2])
        venue = possible_venue(piece.text)
        if venue and ((venue.date and not is_apart) or (is_dated and any(title.merit > CREDIBLE for title in titles))):
            merit *= 0.4
        is_address = not is_apart and piece.text.count(",") > 1 and piece.text.istitle()
        if piece.text.split()[0].islower() or piece.label or is_address:
            merit *= 0.6
        if (cut.line.level and cut.line.text.endswith(":")) or (not titles and _NAMES_A_LIST.match(cut.line.text)):
            merit *= 0.4
        if (
            titles
            and word_count(titles[0].piece.text) > 5
            and [one.look for one in cut.pieces[:2]] == [Look.NAMES, Look.DATE]
        ):
            merit = min(merit, titles[0].merit / 2)  # The title comes right after the authors and the year.
        titles.append(Title(piece, merit * (1.8 if is_told else 1.1 if is_paper_url(piece.url) else 1)))
    return titles


def _candidates_by_path(cuts: Sequence[Cut]) -> dict[str, dict[int, list[Title]]]:
    """Return the possible titles of each line, the best first."""
    by_path: dict[str, dict[int, list[Title]]] = defaultdict(dict)
    top_headings = [cut.line for cut in cuts if cut.line.level == 1]
    first = next((cut.line for cut in cuts if cut.line.level), None)
    is_banner = first and any("centred" in block.classes for block in first.block.lineage())
    name = first if is_banner else top_headings[0] if len(top_headings) == 1 else None  # It names the document.
    if any(field_of(cut.label) == "authors" for cut in cuts[:5]) and sum(bool(cut.line.level) for cut in cuts[:5]) < 2:
        name = None  # The document is about one paper.
    opened = None  # The last paragraph that a title's label stood on. Its further lines hold other things.
    for at, cut in enumerate(cuts):
        if cut.pieces and cut.line.block is not opened and cut.line is not name:
            titles = by_path[cut.line.block.path][at] = sorted(_titles_in(cut), key=lambda title: -title.merit)
            is_opening = titles or cut.pieces[0].look is Look.PROSE
            opened = cut.line.block if cut.calls_it_title and is_opening and cut.line.block.is_cell else None
    return by_path


def _voted(lines: dict[int, list[Title]], cuts: Sequence[Cut]) -> Iterator[tuple[int, Title]]:
    """Choose the titles of lines that stand alike. Where most have theirs in one style, all do."""
    best = [titles[0].piece for titles in lines.values() if titles]
    if not best:
        return
    styles = Counter(piece.style for piece in best)
    usual, count = styles.most_common(1)[0]
    is_agreed = usual != "text" and count > max(2, 0.6 * len(best))
    repeats = Counter(piece.text for piece in best)
    odd = {at: first for at, titles in lines.items() if not titles and _may_be_outvoted(first := cuts[at].pieces[0])}
    odd_styles = Counter(piece.style for piece in odd.values())
    for at, titles in lines.items():
        if titles:
            title = next((one for one in titles if is_agreed and one.piece.style == usual), titles[0])
            is_repeated = repeats[title.piece.text] > max(2, len(best) / 30)
            yield at, title._replace(merit=title.merit / 3) if is_repeated else title
        elif at in odd and 4 * odd_styles[odd[at].style] < styles[odd[at].style]:
            yield at, Title(odd[at], CREDIBLE + 0.1)
        elif _is_between_bylines(at, cuts):
            yield at, Title(cuts[at].pieces[0], CREDIBLE + 0.1)


def _may_be_outvoted(piece: Piece) -> bool:
    """Where titles stand, "Wet Stones and Dry Shells" is a title, and not two people."""
    is_long_venue = piece.look is Look.VENUE and word_count(piece.text) > 2 and not stated_venue(piece.text).date
    return piece.style != "text" and not piece.label and (piece.look is Look.NAMES or is_long_venue)


def _is_between_bylines(at: int, cuts: Sequence[Cut]) -> bool:
    """Between two lists of names, "Wet Stones" is the title of the second."""
    looks = [[piece.look for piece in cut.pieces] for cut in cuts[max(0, at - 1) : at + 2]]
    return looks == [[Look.NAMES], [Look.NAME], [Look.NAMES]] and cuts[at - 1].line.block is not cuts[at].line.block


def _manner(title: Title, at: int, cut: Cut) -> str:
    if title.piece.style not in ("text", "italic") or field_of(cut.label) == "title":
        return "set apart"
    return title.piece.style if title.piece.style == "italic" or at == cut.line.block.first else "later text"


def _outranks(rival: Title, title: Title, is_trusted: bool) -> bool:
    """The name of a section is short, so a short title yields sooner."""
    margin = 1.2 if is_trusted else 0.6 if word_count(title.piece.text) < 5 else 0.99
    return rival.merit >= margin * title.merit


class Finder:
    """It knows each line's title and signs, and which lines a paper has taken."""

    def __init__(self, cuts: Sequence[Cut]) -> None:
        self.cuts = cuts
        self.titles: dict[int, Title] = {}
        self.kinds: dict[str, list[int]] = defaultdict(list)
        for path, lines in _candidates_by_path(cuts).items():
            for at, title in _voted(lines, cuts):
                self.titles[at] = title
                self.kinds[f"{path} {_manner(title, at, cuts[at])}"].append(at)
        self.signs = [
            signs_of(cut, self.titles[at].piece if at in self.titles else None) for at, cut in enumerate(cuts)
        ]
        self.is_taken = [False] * len(cuts)

    def kinds_by_credit(self) -> list[str]:
        def credit(kind: str) -> float:
            units = self.units_of(kind)
            merits = [unit.title.merit for unit in units if unit.signs.is_enough and not unit.is_section]
            return fmean(merits) * (len(merits) / (len(units) + 0.5)) ** 0.5 if merits else 0

        return sorted(self.kinds, key=credit, reverse=True)

    def take(self, unit: Unit, is_taken: bool = True) -> None:
        self.is_taken[unit.start : unit.end] = [is_taken] * (unit.end - unit.start)

    def units_of(self, kind: str) -> list[Unit]:
        """Return what each free candidate of a kind would hold, if it opened a paper."""
        places = self._without_second_lines([at for at in self.kinds[kind] if not self.is_taken[at]])
        bounds = [-1, *places, len(self.cuts)]
        entries = [self.entry_around(at) for at in places]
        are_lone = (
            2 * sum(bool(one and one.parent and len(one.parent.children) == 1) for one in entries) > len(places) > 2
        )
        wrappers = [self._wrapper(bounds[index], at, bounds[index + 2], are_lone) for index, at in enumerate(places)]
        starts = [max(wrapper.first, before + 1) for wrapper, before in zip(wrappers, bounds, strict=False)]
        names_lead = self._do_names_lead(places)
        for index, at in enumerate(places):
            is_shared = wrappers[index].first <= bounds[index] or any(self.is_taken[starts[index] : at])
            if is_shared or starts[index] == at:
                starts[index] = at - 1 if names_lead and self._has_only_names(at - 1) else at
        ends = [*starts[1:], len(self.cuts)]
        spans = list(map(_Span, places, starts, ends, wrappers))
        units = [self._unit(kind, span) for span in spans]
        if 0 < sum(unit.is_section for unit in units) < sum(unit.signs.is_enough for unit in units) / 5:
            return [self._unit(kind, span, is_trusted=True) for span in spans]
        return units

    def _do_names_lead(self, places: list[int]) -> bool:
        """Whether names stand above each title. Between two titles they may be either's, so the two ends tell."""
        if not places or not self._has_only_names(places[0] - 1) or self.entry_around(places[0] - 1):
            return False
        is_followed = any(signs & (Sign.NAMES | Sign.NAME) for signs in self.signs[places[-1] : places[-1] + 3])
        return not is_followed and 2 * sum(self._has_only_names(at - 1) for at in places) > len(places)

    def _without_second_lines(self, places: list[int]) -> list[int]:
        """Where most bullets or paragraphs hold one paper, a second candidate in one of them is its remark."""
        holders = [self.entry_around(at) or self.cuts[at].line.block for at in places]
        if len(set(holders)) < 0.4 * len(places):
            return places
        is_cited = [self.cuts[at].is_cited for at in places]
        return [
            at
            for index, at in enumerate(places)
            if not index or is_cited[index] or holders[index - 1] is not holders[index]
        ]

    def entry_around(self, at: int) -> Block | None:
        """Return the bullet or the row that a line stands in."""
        return next((block for block in self.cuts[at].line.block.lineage(3) if block.tag in ENTRIES), None)

    def _has_only_names(self, at: int) -> bool:
        is_free = 0 <= at < len(self.cuts) and not self.is_taken[at]
        return is_free and bool(self.signs[at] & (Sign.NAMES | Sign.NAME)) and at not in self.titles

    def _wrapper(self, before: int, at: int, after: int, are_lone: bool) -> Block:
        """Return the largest block around a candidate that holds no other of its kind, and no heading above it.

        That is at most its bullet or row, unless these `are_lone` in their lists, and the details stand beside them.
        """
        wrapper, *around = self.cuts[at].line.block.lineage()
        for block in around:
            is_far = at - block.first > _MOST_LINES_BEFORE_TITLE * (4 if block.tag == "tr" else 1)
            is_entry = wrapper.tag in ENTRIES and not are_lone
            if is_entry or not block.parent or block.first <= before or block.last >= after or is_far:
                break
            if block.tag not in ENTRIES and any(cut.line.level for cut in self.cuts[block.first : at]):
                break
            wrapper = block
        return wrapper

    def _unit(self, kind: str, span: _Span, is_trusted: bool = False) -> Unit:
        """Gather the signs that follow a candidate. It is a section if they belong to rivals, the candidates after it.

        Where nearly all of its kind are papers it `is_trusted`, and only a better title than its own makes it one.
        """
        at, start, limit, wrapper = span
        title = self.titles[at]
        signs = Sign.NONE
        for index in range(start, at + 1):
            signs |= self.signs[index]
        limit = min(
            limit,
            (wrapper.parent or wrapper).last + 1,
            at + (_MOST_LINES if len(self.kinds[kind]) > 2 else _MOST_LINES_OF_RARE_KIND),
        )
        rival: Title | None = None  # The last candidate since, to which the signs that follow may belong.
        of_rivals = Sign.NONE
        is_sure = (signs.is_enough and not self.cuts[at].line.level) or bool(signs & Sign.LINK)
        rival_at, end = at, at + 1
        while end < limit and not self._ends_unit(end, at, wrapper, signs if is_sure else Sign.NONE):
            other = self.titles.get(end)
            rival = rival if end - rival_at <= _MOST_LINES_TO_SIGNS else None
            if other and other.merit > CREDIBLE and (not rival or other.merit > rival.merit):
                rival, rival_at = other, end
            is_near = end - at <= _MOST_LINES_TO_SIGNS or self.cuts[end].label
            own = self.signs[end] if is_near else self.signs[end] & Sign.LINK
            if found := own & (Sign.NAMES | Sign.LINK | (Sign.VENUE if other and own.is_enough else Sign.NONE)):
                is_second = bool(found & of_rivals) and not is_trusted
                if rival and not is_sure and (is_second or (is_near and _outranks(rival, title, is_trusted))):
                    return Unit(at, start, at + 1, title, Sign.NONE, kind, is_section=True)
                is_sure = is_sure or not (rival or of_rivals)
                of_rivals |= found if rival else Sign.NONE
                rival = None
            signs |= own
            end += 1
        return Unit(at, start, end, title, signs, kind)

    def _ends_unit(self, index: int, at: int, wrapper: Block, signs: Sign) -> bool:
        cut, level = self.cuts[index], self.cuts[at].line.level
        is_within = index <= wrapper.last
        if self.is_taken[index] or (not is_within and cut.calls_it_title and cut.line.block.is_cell):
            return True
        if not is_within and self._opens_like_row(index, at):
            return True
        if not is_within and cut.line.level and not cut.label and cut.line.level < 7:
            return not level or cut.line.level <= level or bool(signs and self._opens_paper(index, signs))
        if not signs or (cut.label and field_of(cut.label) != "title"):
            return False
        if self._opens_paper(index, signs):
            return True
        is_closed = wrapper.tag in ENTRIES and (wrapper.parent is None or len(wrapper.parent.children) > 1)
        is_heading = not level and not cut.urls and [piece.style for piece in cut.pieces] == ["bold"]
        is_heading = is_heading and not self.signs[index] & (Sign.NAMES | Sign.NAME)
        return not is_within and (
            cut.line.follows_rule
            or is_heading
            or (is_closed and (Sign.NAMES in signs or not self._has_only_names(index)))
        )

    def _opens_like_row(self, index: int, at: int) -> bool:
        """Whether a line fills the first cell of a row like the paper's. That is another item, even if untitled."""
        row, own = self.entry_around(index), self.entry_around(at)
        if not row or not own or row.tag != "tr" or len(row.children) != len(own.children):
            return False
        return index == row.first and bool(self.cuts[index].pieces) and at > own.children[0].last

    def _opens_paper(self, index: int, signs: Sign) -> bool:
        """Whether a line is plainly another paper, since it has a good title and a sign that we have already had."""
        title = self.titles.get(index)
        if not title or title.merit < CREDIBLE:
            return False
        entry, block = self.entry_around(index), self.cuts[index].line.block
        is_first = index == block.first and (not entry or entry.tag == "tr" or entry.first == index)
        is_repeated = self.signs[index] & signs & (Sign.NAMES | Sign.LINK | Sign.VENUE)
        return self.cuts[index].is_cited or (is_first and bool(is_repeated) and title.piece.look is Look.TITLE)
