"""A catalogue moves in whole: in a table or list of papers, the rows of software and data sets are kept too."""

import re
from collections.abc import Iterator, Sequence

from site_builder.ingest.shapes.documents.cuts import Cut
from site_builder.ingest.shapes.documents.pieces import Piece
from site_builder.ingest.shapes.documents.tree import Block
from site_builder.ingest.shapes.documents.units import Finder, Sign, Title, Unit
from site_builder.ingest.shapes.labels import NOTES
from site_builder.ingest.shapes.looks import Look

_NAME_AND_DESCRIPTION = re.compile(r"(?P<name>.+?)(?::| [-–—]) (?P<description>.+)")
_NO_NAMES = (Look.DATE, Look.NUMBER, Look.LINK, Look.IDENTIFIER, Look.EMAIL)


def take_other_rows(papers: Sequence[Unit], finder: Finder) -> Iterator[Unit]:
    """Take the free rows beside papers. Each gets its neighbours' kind, so that its columns are read like theirs."""
    neighbours: dict[Block, Unit] = {}
    for paper in papers:
        if (row := finder.entry_around(paper.at)) and row.parent and row.tag != "pair":
            neighbours.setdefault(row.parent, paper)
    of_papers = {at for paper in papers for at in range(paper.start, paper.end)}
    for rows, paper in neighbours.items():
        for row in rows.children:
            is_free = row.tag in ("li", "tr") and of_papers.isdisjoint(range(row.first, row.last + 1))
            if is_free and _is_listed_thing(row, finder) and (name := _name_in(row, paper, finder)):
                at, piece = name
                title = Title(_make_title(finder.cuts[at], piece), 0)
                unit = Unit(at, row.first, row.last + 1, title, Sign.NONE, paper.kind)
                finder.take(unit)
                yield unit


def _make_title(cut: Cut, piece: Piece) -> Piece:
    """The piece loses its column's label, and "[name](…) - What it does" becomes a title and a remark."""
    title, remarks = piece._replace(label=""), []
    found = _NAME_AND_DESCRIPTION.fullmatch(piece.text)
    if found and any(cut.line.text[mark.start : mark.end].strip() == found["name"] for mark in cut.line.marks):
        title = title._replace(text=found["name"])
        remarks = [Piece(found["description"], Look.PROSE, label="description", field=NOTES)]
    at = cut.pieces.index(piece)
    cut.pieces[at : at + 1] = [title, *remarks]
    return title


def _is_listed_thing(row: Block, finder: Finder) -> bool:
    """A bullet without a link is a remark, and a row with one cell and no link is a heading."""
    cuts = finder.cuts[row.first : row.last + 1]
    cells = {cut.line.block.parent for cut in cuts if cut.pieces}
    return any(cut.urls for cut in cuts) or (row.tag == "tr" and len(cells) > 1)


def _name_in(row: Block, paper: Unit, finder: Finder) -> tuple[int, Piece] | None:
    """Return the words that stand where the paper has its title, or else the first, with the index of their line."""
    column, style = finder.cuts[paper.at].line.block.path, paper.title.piece.style
    names = [
        (at, piece)
        for at in range(row.first, row.last + 1)
        for piece in finder.cuts[at].pieces
        if piece.look not in _NO_NAMES and piece.style != "badge" and any(map(str.isalpha, piece.text))
    ]
    in_column = [(at, piece) for at, piece in names if finder.cuts[at].line.block.path == column]
    in_style = [(at, piece) for at, piece in in_column if piece.style == style != "text"]
    return next(iter(in_style or in_column or names), None)
