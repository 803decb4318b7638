"""What the owner is told: lines that may be papers and were not taken, and papers that may have been read wrongly."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any

from site_builder.biblio import links
from site_builder.biblio.dates import MODERN_YEAR
from site_builder.biblio.references import LONGEST_REFERENCE
from site_builder.biblio.references.authors import byline_of
from site_builder.errors import excerpt
from site_builder.ingest.formats._shared.columns import Joined, listed
from site_builder.ingest.formats.base import RawDump, RawEntry
from site_builder.ingest.shapes.documents.cuts import Cut
from site_builder.ingest.shapes.documents.pieces import PEOPLE
from site_builder.ingest.shapes.documents.sections import Contents, Section, contents_under, strictest
from site_builder.ingest.shapes.documents.tree import Block, Line
from site_builder.ingest.shapes.documents.units import Finder, Sign
from site_builder.ingest.shapes.labels import NOTES, field_of
from site_builder.ingest.shapes.looks import COAUTHORS, Look, look_of, word_count
from site_builder.ingest.shapes.venues import NAMES_A_SOURCE, possible_venue

_MORE_THAN_TITLE = re.compile(
    rf"""\b[A-Z]\.\ [A-Z]\w+,\ (?:and\ )?[A-Z]\. | \w,\ [A-Z]\.[,;] | \bet\ al\b | https?:/ | \b(?:pp|vol)\.\ ?\d | \]\(
       | [,.]\ (?:In\ )?(?:Proc\b|Proceedings|Journal\ of) | \d(?:st|nd|rd|th)\ .{{0,40}}(?:Meeting|Conference)
       | (?:[,.]\ |[(\[])(?:\S+\ ?){{0,2}}(?<![\d–-]){MODERN_YEAR}[)\]]?$
       | ^[^\w"“‘'$#(\[¿¡-] | <\w+[ :>] | \*\* | ^[^(]*\) | \([^)]*$""",
    re.VERBOSE,
)
_NO_NAME = re.compile(rf"\d\d|[:()\[\]<>\"]|^\W*\w\W*$|{NAMES_A_SOURCE.pattern}")
_NO_VENUE = re.compile(r"^\W*\w?\W*$|\b(?:of|the|in|on|and)$|^[\"“→>]|\w, [A-Z]\.(?:,| &)")
_LINES_OF_MENU, _MOST_WORDS_IN_MENU = 10, 4
_LONGEST_FACT = 150
_FEWEST_TO_COMPARE = 5
_OTHER_LINES_NAMED = 8


def warn_of_misreadings(entries: Sequence[RawEntry], raw: RawDump) -> None:
    """Judge the papers as a reader would, by their fields and beside one another. Each kind of doubt is told once."""
    papers = [entry for entry in entries if entry.fields.get("title")]
    shares = {field: fmean(_has(one.fields, field) for one in papers) for field in ("authors", "venue") if papers}
    doubted = defaultdict(list)
    for entry in papers:
        if doubt := next(_doubts(entry.fields, shares if len(papers) >= _FEWEST_TO_COMPARE else {}), ""):
            doubted[doubt].append(entry)
    for doubt, (first, *others) in doubted.items():
        lines = ", ".join(str(one.line) for one in others[:_OTHER_LINES_NAMED]) + ", …" * (
            len(others) > _OTHER_LINES_NAMED
        )
        more = f", as with {len(others)} more (line {lines})" if others else ""
        cause = f"{excerpt(first.fields['title'])} may have been read wrongly, since {doubt}{more}"
        raw.warn(first.line, cause, "If so, correct the paper's file, or see --explain for a slot to --map.")


def _has(fields: Mapping[str, Any], field: str) -> bool:
    return any(
        map(fields.get, {"venue": ("venue", "publisher", "school"), "date": ("date", "year")}.get(field, [field]))
    )


def _doubts(fields: Mapping[str, Any], shares: Mapping[str, float]) -> Iterator[str]:
    title = str(fields["title"])
    if _MORE_THAN_TITLE.search(title[:400]) or (look_of(title) is Look.PROSE and not fields.get("authors")):
        yield "its title seems to hold something else"
    if any(isinstance(name, str) and _NO_NAME.search(name[:400]) for name in _names(fields)):
        yield "one of its authors is no name"
    if _NO_VENUE.search(str(fields.get("venue") or "None")):
        yield "its venue is no name of one"
    rest = [str(note.value if isinstance(note, Joined) else note) for note in fields.get(NOTES, ())]
    rest = [text for text in rest if len(text) < _LONGEST_FACT]
    looks = set(map(look_of, rest))
    if not fields.get("authors") and (Look.NAMES in looks or shares.get("authors", 0) > (0.5 if rest else 0.9)):
        yield "no authors were found for it"
    is_usual = shares.get("venue", 0) > 0.7
    if not _has(fields, "venue") and any(
        NAMES_A_SOURCE.search(text) or (is_usual and possible_venue(text)) for text in rest
    ):
        yield "what may be its venue was kept as a note"
    if not _has(fields, "date") and any(re.search(rf"(?<![\w./-]){MODERN_YEAR}(?![\w-])", text) for text in rest):
        yield "what may be its year was kept as a note"


def _names(fields: Mapping[str, Any]) -> list[object]:
    """A text under a label is not yet split, and may have affiliations."""
    return listed(fields["authors"]) if isinstance(fields.get("authors"), list) else []


def warn_of_second_paper(cuts: Sequence[Cut], raw: RawDump) -> None:
    """A second "Authors:" further down shows that the title of the next paper was missed."""
    places = [at for at, cut in enumerate(cuts) if cut.pieces and field_of(cut.label) == "authors"]
    if late := [after for before, after in pairwise(places) if after - before > 2]:
        cause = "These authors seem to belong to another paper, whose title was not found"
        raw.warn(cuts[late[0]].line.number, cause, "Write its title as the others are written, or after `Title:`.")


def warn_of_coauthors(cuts: Sequence[Cut], raw: RawDump) -> None:
    for cut in cuts:
        if any(piece.look in PEOPLE and COAUTHORS.match(piece.text) for piece in cut.pieces):
            cause = "This list names only the co-authors of its owner, so its papers lack one author"
            raw.warn(cut.line.number, cause, "Write all authors in their order, in place of “with”.")
            return


def warn_of_other_things(titles: Sequence[tuple[Line, str]], heading: str, raw: RawDump) -> None:
    (line, title), more = titles[0], f", with {len(titles) - 1} more" * (len(titles) > 1)
    cause = f"{excerpt(title)} was passed over{more}, since it belongs under {excerpt(heading)}"
    raw.warn(line.number, cause, "If it is a paper, give its DOI or its venue, or move it under another heading.")


def warn_of_unread(finder: Finder, sections: Sequence[Section], raw: RawDump) -> None:
    reported = None
    for at in (at for at, is_taken in enumerate(finder.is_taken) if not is_taken):
        line = finder.cuts[at].line
        block = finder.entry_around(at) or line.block
        if block is not reported and _may_be_paper(at, finder, contents_under(strictest(sections[at]).name)):
            reported = block
            remedy = "If it is one, write it as a bullet with its title and a [paper](…) link, or its authors and year."
            cause = f"{excerpt(line.text.strip('| '))} was passed over, since it could not be read as a paper"
            raw.warn(line.number, cause, remedy)


def _may_be_paper(at: int, finder: Finder, contents: Contents) -> bool:
    """Prose, menus and a course under "Courses" are none."""
    cut, title, entry, signs = finder.cuts[at], finder.titles.get(at), finder.entry_around(at), finder.signs[at]
    if cut.pieces and entry and (entry.first == at or cut.calls_it_title) and _stands_among_papers(at, entry, finder):
        return True
    if not cut.pieces or cut.pieces[0].look is Look.PROSE:
        return bool(cut.pieces) and cut.calls_it_title
    if (Sign.NAMES in signs and (title or Sign.DATE in signs)) or (Sign.LINK in signs and (entry or title)):
        return True
    byline = byline_of(cut.line.text[:LONGEST_REFERENCE]) if entry else None
    if byline and byline.rest and (byline.has_initials or re.match(r"\(\d{4}", byline.rest)):
        return True
    if not title or contents >= Contents.OTHER_THINGS:
        return False
    if not entry:
        return signs.is_enough and not cut.line.level and word_count(title.piece.text) > 3
    url = title.piece.url
    is_menu = links.is_code(url) or (url and not links.is_web_url(url) and _is_among_short_lines(entry, finder))
    is_heading = entry.tag == "li" and entry.children and finder.is_taken[entry.last]
    fewest_words = 2 if url or signs or re.search(r"\d{4}", cut.line.text) else 4
    return word_count(title.piece.text) >= fewest_words and not is_menu and not is_heading


def _stands_among_papers(at: int, entry: Block, finder: Finder) -> bool:
    """However it looks, a bullet that is long or has names, or a title's cell, may be a paper like those beside it."""
    if not entry.parent or finder.is_taken[entry.last]:
        return False
    beside = entry.parent.children[max(0, entry.place - 2) : entry.place + 3]
    has_papers = any(one.first <= one.last and finder.is_taken[one.first] for one in beside)
    has_names = any(Sign.NAMES in signs for signs in finder.signs[at : entry.last + 1])
    return has_papers and (has_names or finder.cuts[at].calls_it_title or word_count(finder.cuts[at].line.text) > 5)


def _is_among_short_lines(entry: Block, finder: Finder) -> bool:
    around = entry.parent or entry
    cuts = finder.cuts[around.first : min(around.last + 1, around.first + _LINES_OF_MENU)]
    return fmean(word_count(cut.line.text) for cut in cuts) < _MOST_WORDS_IN_MENU
