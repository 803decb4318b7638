"""From a document's lines to its items. What may be a paper and is not taken is reported."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from statistics import fmean

from site_builder.biblio import links
from site_builder.ingest.formats.base import RawDump
from site_builder.ingest.shapes.documents import doubts
from site_builder.ingest.shapes.documents.cuts import Cut, cuts_of
from site_builder.ingest.shapes.documents.fits import Role
from site_builder.ingest.shapes.documents.other_rows import take_other_rows
from site_builder.ingest.shapes.documents.outline import outline_of
from site_builder.ingest.shapes.documents.phrases import SET_APART
from site_builder.ingest.shapes.documents.pieces import PEOPLE, Piece
from site_builder.ingest.shapes.documents.sections import (
    Contents,
    Section,
    announces_papers,
    contents_under,
    names_contents,
    occasion_in,
    sections_of,
    slots_of,
    strictest,
)
from site_builder.ingest.shapes.documents.tree import Line
from site_builder.ingest.shapes.documents.units import CREDIBLE, Finder, Sign, Unit
from site_builder.ingest.shapes.labels import field_of
from site_builder.ingest.shapes.looks import Look, is_paper_url, is_publishers_url, word_count
from site_builder.ingest.shapes.slots import Item, Slot

_OTHER_MEDIUM = re.compile(r"\((?:Book|Blog|Video|Course)\b")
_FIELD_OF_LOOK = {Look.DATE: "date", Look.IDENTIFIER: "identifier", Look.NUMBER: "number"}
_FIELD_OF_LOOK[Look.INSTITUTION] = "institution"
_PATENT = re.compile(r"\bPatent(?: App\w*\.?)?,? (?:No\.? ?|#)?(?:[A-Z]{2} ?)?\d[\d,/]{5}|专利号")
_TALK = re.compile(r"(?:Invited [Tt]alk|Keynote(?: [Tt]alk| [Ss]peech)?|Plenary [Tt]alk)(?: \w{1,3})? ?[:–—-]")
_YEAR_OF_PREPRINT = re.compile(r"arxiv\.org/\w+/(\d\d)\d\d\.")
_FEWEST_ALIKE = 3
_USUAL_WORDS_IN_TITLE = 6


def items_of(lines: Sequence[Line], raw: RawDump, name: str = "") -> list[Item]:
    """Where no paper is plain to see, return the likeliest list without naming its titles, for the mapper to judge."""
    finder = Finder(cuts_of(lines))
    outline = sections_of(finder.cuts, finder.is_taken)
    units: list[Unit] = []
    for kind in finder.kinds_by_credit():
        papers = list(_papers_among(finder.units_of(kind), finder, outline))
        found, with_names = len(units), sum(Sign.NAMES in unit.signs for unit in units)
        is_odd_kind = with_names > max(0.8 * found, 3 * len(papers))
        for unit in papers:
            lacks_names = is_odd_kind and not unit.signs & (Sign.NAMES | Sign.LINK)
            lacks_names &= Sign.NAME not in unit.signs or bool(lines[unit.at].level)
            if not lacks_names and not _is_stray(unit, len(papers), found, finder):
                finder.take(unit)
                units.append(unit)
    units.sort(key=lambda unit: unit.at)
    kinds = [unit.kind if unit.signs & (Sign.NAMES | Sign.NAME) else "" for unit in units]
    if len(units) > _FEWEST_ALIKE and not kinds[0] and all(kinds[1:]) and units[0].kind not in kinds:
        finder.take(units.pop(0), is_taken=False)  # A banner has neither the layout nor the authors of the papers.
    sections = sections_of(finder.cuts, finder.is_taken)
    papers, passed_over = [], defaultdict(list)
    for unit in units:
        heading = strictest(sections[unit.at]).name
        contents = contents_under(heading)
        if any(_PATENT.search(line.text) for line in lines[unit.start : min(unit.end, unit.at + 3)]):
            heading, contents = "Patents", Contents.NO_PAPERS
        elif _TALK.match(lines[unit.at].text):
            heading, contents = "Talks", Contents.NO_PAPERS
        if _counts_under(heading, unit, finder.cuts):
            papers.append(unit)
        elif (
            unit.signs & (Sign.LINK | Sign.NAMES)
            or contents is Contents.EITHER
            or (unit.signs and contents is Contents.NO_PAPERS)
        ):
            passed_over[heading].append((lines[unit.at], unit.title.piece.text))
    if raw.is_catalogue:
        papers = sorted([*papers, *take_other_rows(papers, finder)], key=lambda unit: unit.at)
    raw.outline += outline_of(finder.cuts, sections, finder.is_taken)
    items = [item for unit in papers for item in _items(unit, finder.cuts, sections[unit.at])]
    for at, section in enumerate(sections):
        if not finder.is_taken[at] and (bare := _bare_identifier(at, finder, section)):
            items.append(bare)
            finder.is_taken[at] = True
    if not items and not passed_over:
        return [_item(unit, finder.cuts, sections[unit.at], is_sure=False) for unit in _likeliest_list(finder)]
    kept = {lines[at].number for unit in papers for at in range(unit.start, unit.end)} if raw.is_catalogue else set()
    for heading, titles in passed_over.items():
        if left_out := [(line, title) for line, title in titles if line.number not in kept]:
            doubts.warn_of_other_things(left_out, heading, raw)
    for unit in papers:
        doubts.warn_of_second_paper(finder.cuts[unit.start : unit.end], raw)
    doubts.warn_of_coauthors([cut for unit in papers for cut in finder.cuts[unit.start : unit.end]], raw)
    doubts.warn_of_unread(finder, sections, raw)
    if papers and 5 * sum(Sign.DATE in unit.signs for unit in papers) < len(papers):
        occasion = occasion_in(name, lines[: papers[0].start])
        years = _YEAR_OF_PREPRINT.findall(" ".join(url for cut in finder.cuts for url in cut.urls))
        if 3 * len(years) > len(papers):  # An archived page may have the banner of a later meeting.
            occasion = [slot for slot in occasion if slot.text[2:] in years]
        items = [item._replace(shared=[*item.shared, *occasion]) for item in items]
    return sorted(items, key=lambda item: item.line or 0)


def _items(unit: Unit, cuts: Sequence[Cut], section: Section) -> Iterator[Item]:
    others = _take_other_papers(cuts[unit.at], unit.title.piece)
    yield (item := _item(unit, cuts, section))
    for other in others:
        urls = [other[0].url] * links.is_web_url(other[0].url)
        title = item.slots[0]._replace(text=other[0].text, links=tuple(urls))
        yield item._replace(slots=[title, *_slots([Cut(cuts[unit.at].line, other, urls)], other[0])])


def _papers_among(units: list[Unit], finder: Finder, outline: Sequence[Section]) -> Iterator[Unit]:
    """Among many papers of its kind in a section, one that shows no sign of being a paper is outvoted."""
    groups: dict[Section, list[Unit]] = defaultdict(list)
    for unit in units:
        cut = finder.cuts[unit.at]
        if not unit.is_section and not _is_other_medium(cut, unit.title.piece):
            groups[() if cut.line.level else tuple(one for one in outline[unit.at] if one.is_marked)].append(unit)
    is_bare_list = _are_titles(units) and all(finder.entry_around(unit.at) for unit in units)
    is_bare_list &= 5 * sum(finder.cuts[unit.at].line.text.endswith((".", "。")) for unit in units) < len(units)
    has_no_signs = 5 * sum(unit.signs.is_enough for unit in units) < len(units)
    for section, alike in groups.items():
        plain = [_is_plainly_paper(unit, finder) for unit in alike]
        is_agreed = sum(plain) >= max(2, len(alike) / 2)
        is_announced = any(map(announces_papers, section[-1:])) and _are_titles(alike)
        is_announced |= is_bare_list and any(slot.field == "venue" for slot in slots_of(section))
        is_announced |= is_bare_list and has_no_signs and any(map(announces_papers, section))
        for unit, is_plain in zip(alike, plain, strict=True):
            if is_plain or ((is_agreed or is_announced) and _may_be_paper(unit, finder)):
                yield unit


def _is_other_medium(cut: Cut, title: Piece) -> bool:
    """Whether a line says that it is a book or a blog, or names a program and then describes it."""
    is_program = links.is_code(cut.pieces[0].url) and not is_paper_url(cut.pieces[0].url) and title.style == "text"
    return not cut.is_cited and (is_program or bool(_OTHER_MEDIUM.search(cut.line.text)))


def _is_plainly_paper(unit: Unit, finder: Finder) -> bool:
    cut, (title, merit) = finder.cuts[unit.at], unit.title
    if cut.calls_it_title and merit > CREDIBLE:
        urls = (url for one in finder.cuts[unit.start : unit.end] for url in one.urls)
        if unit.signs or not all(map(links.is_code, urls)):
            return True
    if not finder.entry_around(unit.at):
        return unit.signs.is_enough and merit > CREDIBLE and not _is_running_text(cut, unit)
    if not unit.signs.is_enough:
        has_year = any(piece.look is Look.DATE and piece.text.isdigit() for piece in cut.pieces)
        return has_year and bool(title.url) and word_count(title.text) > 2 and not links.is_code(title.url)
    is_cited = Sign.NAMES in unit.signs and bool(unit.signs & (Sign.DATE | Sign.VENUE))
    return merit > CREDIBLE or (merit > CREDIBLE / 3 and (is_cited or Sign.LINK in unit.signs))


def _is_running_text(cut: Cut, unit: Unit) -> bool:
    """Whether a paragraph only mentions a paper or some people."""
    first, title = cut.pieces[0], unit.title.piece
    if word_count(title.text) < 3 and not unit.signs & (Sign.LINK | Sign.DATE):
        return True
    if first.style != "text" or Sign.NAMES in unit.signs:
        return False
    if first is title:
        return cut.line.text.endswith((".", ":", "!")) and not unit.signs & (Sign.NAME | Sign.VENUE)
    return first.look in (Look.PROSE, Look.TITLE, Look.WORDS)


def _may_be_paper(unit: Unit, finder: Finder) -> bool:
    line, (title, merit) = finder.cuts[unit.at].line, unit.title
    is_empty_section = line.level and unit.end == unit.at + 1
    is_sentence = line.text.endswith(".") and not finder.entry_around(unit.at)
    if not unit.signs and (is_empty_section or is_sentence):
        return False
    if unit.signs.is_enough and (title.style in SET_APART or (title.role is Role.TITLE and merit > CREDIBLE / 2)):
        return True
    is_long = word_count(title.text) > (2 if unit.signs or title.url else 4)
    return is_long and merit > CREDIBLE and not links.is_code(title.url)


def _is_stray(unit: Unit, alike: int, found: int, finder: Finder) -> bool:
    """Beside a long list, a few lines of another kind are more often a banner, a menu or a section than papers."""
    cut, length = finder.cuts[unit.at], word_count(unit.title.piece.text)
    is_exception = alike < len(finder.kinds[unit.kind]) / 4
    if found <= 2 * alike or (alike >= _FEWEST_ALIKE and not is_exception) or cut.is_cited:
        return False
    if Sign.NAMES in unit.signs and length > (3 if unit.signs & (Sign.LINK | Sign.VENUE) else 5):
        return False
    is_plain = unit.title.piece.style == "text" and not finder.entry_around(unit.at) and not unit.signs & Sign.DATE
    return bool(cut.line.level) or Sign.LINK not in finder.signs[unit.at] or length < 3 or is_plain


def _are_titles(units: Sequence[Unit], words: float = _USUAL_WORDS_IN_TITLE) -> bool:
    if len(units) < _FEWEST_ALIKE:
        return False
    return fmean(word_count(unit.title.piece.text) for unit in units) >= words


def _counts_under(heading: str, unit: Unit, cuts: Sequence[Cut]) -> bool:
    """A whole reference is a paper under most headings. But a talk has a speaker, a meeting and a date, too."""
    contents = contents_under(heading)
    is_linked = Sign.LINK in unit.signs and bool(unit.signs & (Sign.NAMES | Sign.NAME))
    if contents is Contents.PAPERS or (is_linked and names_contents(heading)):  # Proceedings have such a table.
        return True
    within = cuts[unit.start : unit.end]
    pieces = [piece for cut in within for piece in cut.pieces]
    is_published = any(piece.look is Look.IDENTIFIER for piece in pieces)
    is_published |= any(is_publishers_url(url) for cut in within for url in cut.urls)
    has_source = (
        is_published or Sign.VENUE in unit.signs or any(piece.field in ("publisher", "school") for piece in pieces)
    )
    is_cited = Sign.NAMES | Sign.DATE in unit.signs
    if contents is Contents.EITHER:
        return has_source or is_cited
    return is_cited and (has_source if contents is Contents.OTHER_THINGS else is_published)


def _take_other_papers(cut: Cut, title: Piece) -> list[list[Piece]]:
    """Linked titles that follow one another, perhaps each with its date, are a paper each."""
    if not is_paper_url(title.url) or cut.pieces[0] is not title:
        return []
    papers = [[title]]
    for piece in takewhile(lambda piece: is_paper_url(piece.url) or piece.look is Look.DATE, cut.pieces[1:]):
        if piece.look is Look.TITLE and piece.url != papers[-1][0].url:
            papers.append([])
        papers[-1].append(piece)
    cut.pieces[: sum(map(len, papers))] = papers[0]
    taken = {paper[0].url for paper in papers[1:]}
    cut.urls = [url for url in cut.urls if url not in taken]
    return papers[1:]


def _likeliest_list(finder: Finder) -> list[Unit]:
    lists = (finder.units_of(kind) for kind in finder.kinds)
    return max((units for units in lists if _are_titles(units, words=4)), key=len, default=[])


def _bare_identifier(at: int, finder: Finder, section: Section) -> Item | None:
    """A bullet with no more than a paper's address lists it too, and `enrich` finds the rest."""
    cut, entry = finder.cuts[at], finder.entry_around(at)
    if not entry or entry.tag != "li" or at in finder.titles or contents_under(strictest(section).name):
        return None
    is_nested = any(block.tag == "li" for block in entry.lineage()[1:])
    looks = {piece.look for piece in cut.pieces}
    is_identified = Look.IDENTIFIER in looks or any(map(links.repeats_identifier, cut.urls))
    if is_nested or not is_identified or Look.PROSE in looks:
        return None
    address = Slot("address", "", tuple(cut.urls), is_labelled=False, field="identifiers")
    return Item(cut.line.number, [address, *_slots([cut], None)], slots_of(section), "addresses")


def _item(unit: Unit, cuts: Sequence[Cut], section: Section, is_sure: bool = True) -> Item:
    title, below = unit.title.piece, cuts[unit.at + 1 : unit.end]
    within = [*(cut for cut in cuts[unit.start : unit.at] if not _is_repeated(cut, below)), cuts[unit.at], *below]
    label = cuts[unit.at].label if field_of(cuts[unit.at].label) == "title" else title.label
    pieces = (piece for cut in within for piece in cut.pieces)
    own = (title.url,) if links.is_web_url(title.url) else ()
    slot = Slot(label or title.style, title.text, own, is_labelled=bool(label), field="title" * is_sure)
    is_first = not any(piece.look in PEOPLE for piece in takewhile(lambda piece: piece is not title, pieces))
    layout = f"{unit.kind} {'cited' if title.style == 'reference' else 'title first' if is_first else 'names first'}"
    return Item(cuts[unit.at].line.number, [slot, *_slots(within, title)], slots_of(section), layout)


def _is_repeated(badge: Cut, below: Sequence[Cut]) -> bool:
    """A badge before the title says nothing new if a line below opens with the same words, usually the venue's."""
    text = badge.line.text
    return bool(text) and not badge.urls and any(cut.line.text.startswith(f"{text},") for cut in below)


def _slots(cuts: Sequence[Cut], title: Piece | None) -> Iterator[Slot]:
    """Name each piece by its label, or else by its style and its place among those of that style."""
    places: Counter[str] = Counter()
    of_names = ""  # The slot of the last names, to which those on the following lines are added.
    for cut in cuts:
        is_listed = len(cut.pieces) > 1 and cut.pieces[1].look in (Look.INSTITUTION, Look.TITLE)  # With an address.
        for index, piece in enumerate(cut.pieces):
            if piece is title:
                continue
            if piece.label:
                yield Slot(piece.label, piece.text, value=piece.value, field=piece.field)
                continue
            if piece.look in _FIELD_OF_LOOK:
                name = _FIELD_OF_LOOK[piece.look]
            elif of_names and not index and (piece.look is Look.NAMES or (piece.look is Look.NAME and is_listed)):
                name = of_names
            else:
                are_names = piece.look is Look.NAMES or (piece.look is Look.NAME and len(cut.pieces) == 1)
                style = "text" if are_names and piece.style == "bold" else piece.style
                places[style] += 1
                name = f"{style} {places[style]}"
            if not (is_listed and index) and piece.look is not Look.INSTITUTION:
                of_names = name if piece.look in PEOPLE and cut.pieces[0].look is not Look.DATE else ""
            yield Slot(name, piece.text, value=piece.value, is_labelled=False, look=piece.look)
    # A link within a remark leads to another paper as often as not.
    is_remark = [title not in cut.pieces and any(one.look is Look.PROSE for one in cut.pieces) for cut in cuts]
    urls = [url for cut, remark in zip(cuts, is_remark, strict=True) if not remark for url in cut.urls]
    if not any(map(is_paper_url, urls)):
        urls = [url for cut in cuts for url in cut.urls]
    yield Slot("links", "", tuple(urls), is_labelled=False, field="links")
