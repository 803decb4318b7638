"""From a document's lines to its items. What may be a paper and is not taken is reported."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from statistics import fmean

from site_builder.biblio import links
from site_builder.biblio.references import LONGEST_REFERENCE
from site_builder.biblio.references.authors import byline_of
from site_builder.errors import excerpt
from site_builder.ingest.formats.base import RawDump
from site_builder.ingest.shapes.documents.outline import outline_of
from site_builder.ingest.shapes.documents.phrases import PEOPLE, Piece
from site_builder.ingest.shapes.documents.pieces import Cut, cuts_of
from site_builder.ingest.shapes.documents.sections import (
    Contents,
    Section,
    announces_papers,
    contents_under,
    sections_of,
    slots_of,
    strictest,
)
from site_builder.ingest.shapes.documents.styles import SET_APART
from site_builder.ingest.shapes.documents.tree import Block, Line
from site_builder.ingest.shapes.documents.units import CREDIBLE, Finder, Sign, Unit
from site_builder.ingest.shapes.labels import field_of
from site_builder.ingest.shapes.looks import COAUTHORS, Look, is_paper_url, is_publishers_url, word_count
from site_builder.ingest.shapes.slots import Item, Slot

_OTHER_MEDIUM = re.compile(r"\((?:Book|Blog|Video|Course)\b")
_FIELD_OF_LOOK = {Look.DATE: "date", Look.IDENTIFIER: "identifier", Look.NUMBER: "number"}
_LINES_OF_MENU, _MOST_WORDS_IN_MENU = 10, 4
_FEWEST_ALIKE = 3
_USUAL_WORDS_IN_TITLE = 6


def items_of(lines: Sequence[Line], raw: RawDump) -> list[Item]:
    """Where no paper is plain to see, return the likeliest list without naming its titles, for the mapper to judge."""
    finder = Finder(cuts_of(lines))
    outline = sections_of(finder.cuts, finder.is_taken)
    units: list[Unit] = []
    for kind in finder.kinds_by_credit():
        papers = list(_papers_among(finder.units_of(kind), finder, outline))
        found = len(units)
        for unit in papers:
            if not _is_stray(unit, len(papers), found, finder):
                finder.take(unit)
                units.append(unit)
    sections = sections_of(finder.cuts, finder.is_taken)
    raw.outline += outline_of(finder.cuts, sections, finder.is_taken)
    items = []
    for unit in sorted(units, key=lambda unit: unit.at):
        heading = strictest(sections[unit.at]).name
        if _counts_under(heading, unit, finder.cuts):
            cut = finder.cuts[unit.at]
            others = _take_other_papers(cut, unit.title.piece)
            items.append(item := _item(unit, finder.cuts, sections[unit.at]))
            for other in others:
                urls = [other[0].url] * links.is_web_url(other[0].url)
                title = item.slots[0]._replace(text=other[0].text, links=tuple(urls))
                items.append(item._replace(slots=[title, *_slots([Cut(cut.line, other, urls)], other[0])]))
            _warn_of_second_paper(finder.cuts[unit.start : unit.end], raw)
        elif unit.signs & (Sign.LINK | Sign.NAMES) or contents_under(heading) is Contents.EITHER:
            remedy = "If it is a paper, give its authors, year and venue, or move it under another heading."
            _pass_over(lines[unit.at], unit.title.piece.text, f"it stands under {excerpt(heading)}", remedy, raw)
    rest = [at for at, is_taken in enumerate(finder.is_taken) if not is_taken]
    for at in rest:
        if bare := _bare_identifier(at, finder, sections[at]):
            items.append(bare)
            finder.is_taken[at] = True
    if not items and not units:
        return [_item(unit, finder.cuts, sections[unit.at], is_sure=False) for unit in _likeliest_list(finder)]
    _warn_of_coauthors(units, finder.cuts, raw)
    _report([at for at in rest if not finder.is_taken[at]], finder, sections, raw)
    return sorted(items, key=lambda item: item.line or 0)


def _papers_among(units: list[Unit], finder: Finder, outline: Sequence[Section]) -> Iterator[Unit]:
    """Among many papers of its kind in a section, one that shows no sign of being a paper is outvoted."""
    groups: dict[Section, list[Unit]] = defaultdict(list)
    for unit in units:
        cut = finder.cuts[unit.at]
        if not unit.is_section and not _is_other_medium(cut, unit.title.piece):
            groups[() if cut.line.level else tuple(one for one in outline[unit.at] if one.is_marked)].append(unit)
    is_bare_list = _are_titles(units) and all(finder.entry_around(unit.at) for unit in units)
    for section, alike in groups.items():
        plain = [_is_plainly_paper(unit, finder) for unit in alike]
        is_agreed = sum(plain) >= max(2, len(alike) / 2)
        is_announced = any(map(announces_papers, section[-1:])) and _are_titles(alike)
        is_announced |= is_bare_list and any(slot.field == "venue" for slot in slots_of(section))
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
    if unit.signs.is_enough and (title.style in SET_APART or (title.text == line.text and merit > CREDIBLE / 2)):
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
    return bool(cut.line.level) or Sign.LINK not in finder.signs[unit.at] or length < 3


def _are_titles(units: Sequence[Unit]) -> bool:
    if len(units) < _FEWEST_ALIKE:
        return False
    return fmean(word_count(unit.title.piece.text) for unit in units) >= _USUAL_WORDS_IN_TITLE


def _counts_under(heading: str, unit: Unit, cuts: Sequence[Cut]) -> bool:
    """A whole reference is a paper under any heading. A talk or a blog post may look like a paper, too."""
    contents = contents_under(heading)
    is_linked = Sign.LINK in unit.signs and bool(unit.signs & (Sign.NAMES | Sign.NAME))
    if contents is Contents.PAPERS or (is_linked and "contents" in heading.lower()):  # Proceedings have such a table.
        return True
    within = cuts[unit.start : unit.end]
    pieces = [piece for cut in within for piece in cut.pieces]
    has_source = (
        Sign.VENUE in unit.signs
        or any(piece.field in ("publisher", "school") or piece.look is Look.IDENTIFIER for piece in pieces)
        or any(is_publishers_url(url) for cut in within for url in cut.urls)
    )
    is_cited = Sign.NAMES | Sign.DATE in unit.signs
    return has_source or is_cited if contents is Contents.EITHER else has_source and is_cited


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
    return max(filter(_are_titles, lists), key=len, default=[])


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
    title, within = unit.title.piece, cuts[unit.start : unit.end]
    label = cuts[unit.at].label if field_of(cuts[unit.at].label) == "title" else title.label
    pieces = (piece for cut in within for piece in cut.pieces)
    own = (title.url,) if links.is_web_url(title.url) else ()
    slot = Slot(label or title.style, title.text, own, is_labelled=bool(label), field="title" * is_sure)
    is_first = not any(piece.look in PEOPLE for piece in takewhile(lambda piece: piece is not title, pieces))
    layout = f"{unit.kind} {'cited' if title.style == 'reference' else 'title first' if is_first else 'names first'}"
    return Item(cuts[unit.at].line.number, [slot, *_slots(within, title)], slots_of(section), layout)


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
                of_names = name if piece.look in PEOPLE else ""
            yield Slot(name, piece.text, value=piece.value, is_labelled=False, look=piece.look)
    # A link within a remark leads to another paper as often as not.
    is_remark = [title not in cut.pieces and any(one.look is Look.PROSE for one in cut.pieces) for cut in cuts]
    urls = [url for cut, remark in zip(cuts, is_remark, strict=True) if not remark for url in cut.urls]
    if not any(map(is_paper_url, urls)):
        urls = [url for cut in cuts for url in cut.urls]
    yield Slot("links", "", tuple(urls), is_labelled=False, field="links")


def _warn_of_second_paper(cuts: Sequence[Cut], raw: RawDump) -> None:
    """A second "Authors:" further down shows that the title of the next paper was missed."""
    places = [at for at, cut in enumerate(cuts) if cut.pieces and field_of(cut.label) == "authors"]
    if late := [after for before, after in pairwise(places) if after - before > 2]:
        cause = "These authors seem to belong to another paper, whose title was not found"
        raw.warn(cuts[late[0]].line.number, cause, "Write its title as the others are written, or after `Title:`.")


def _warn_of_coauthors(units: Sequence[Unit], cuts: Sequence[Cut], raw: RawDump) -> None:
    for cut in (cut for unit in units for cut in cuts[unit.start : unit.end]):
        if any(piece.look in PEOPLE and COAUTHORS.match(piece.text) for piece in cut.pieces):
            cause = "This list names only the co-authors of its owner, so its papers lack one author"
            raw.warn(cut.line.number, cause, "Write all authors in their order, in place of “with”.")
            return


def _report(rest: Sequence[int], finder: Finder, sections: Sequence[Section], raw: RawDump) -> None:
    reported = None
    for at in rest:
        line = finder.cuts[at].line
        block = finder.entry_around(at) or line.block
        if block is not reported and _is_doubtful(at, finder, contents_under(strictest(sections[at]).name)):
            reported = block
            remedy = "If it is one, write it as a bullet with its title and a [paper](…) link, or its authors and year."
            _pass_over(line, line.text, "it could not be read as a paper", remedy, raw)


def _is_doubtful(at: int, finder: Finder, contents: Contents) -> bool:
    """Whether a line that was left out may be a paper. Prose, menus and a course under "Courses" are none."""
    cut, title, entry, signs = finder.cuts[at], finder.titles.get(at), finder.entry_around(at), finder.signs[at]
    if not cut.pieces or cut.pieces[0].look is Look.PROSE:
        return bool(cut.pieces) and cut.calls_it_title
    if (Sign.NAMES in signs and (title or Sign.DATE in signs)) or (Sign.LINK in signs and (entry or title)):
        return True
    byline = byline_of(cut.line.text[:LONGEST_REFERENCE]) if entry else None
    if byline and byline.rest and (byline.has_initials or re.match(r"\(\d{4}", byline.rest)):
        return True
    if not (entry and title) or contents is Contents.OTHER_THINGS:
        return False
    url = title.piece.url
    is_menu = links.is_code(url) or (url and not links.is_web_url(url) and _is_among_short_lines(entry, finder))
    is_heading = entry.tag == "li" and entry.children and finder.is_taken[entry.last]
    return (
        word_count(title.piece.text) > (1 if url or signs or re.search(r"\d{4}", cut.line.text) else 3)
        and not is_menu
        and not is_heading
    )


def _is_among_short_lines(entry: Block, finder: Finder) -> bool:
    around = entry.parent or entry
    cuts = finder.cuts[around.first : min(around.last + 1, around.first + _LINES_OF_MENU)]
    return fmean(word_count(cut.line.text) for cut in cuts) < _MOST_WORDS_IN_MENU


def _pass_over(line: Line, words: str, reason: str, remedy: str, raw: RawDump) -> None:
    raw.warn(line.number, f"{excerpt(words.strip('| '))} was passed over, since {reason}", remedy)
