"""A table's first row may name its columns, which then label the lines in their cells."""

from collections import Counter
from collections.abc import Sequence

from site_builder.biblio.references import LONGEST_REFERENCE
from site_builder.biblio.references.authors import byline_of
from site_builder.ingest.shapes.documents.tree import Block, Line
from site_builder.ingest.shapes.labels import field_of, label_of
from site_builder.ingest.shapes.looks import EMOJI, Look, is_paper_url, look_of, word_count

_ROWS_TO_JUDGE_BY = 30
MOST_WORDS_IN_LABEL = 4


def cell_around(line: Line) -> Block | None:
    return next((block for block in line.block.lineage(3) if block.tag in ("td", "th")), None)


class Headers:
    """The first row of each table, if it names the columns."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self._of_table: dict[Block, tuple[Block, list[str]]] = {}

    def above(self, line: Line) -> str | None:
        """Return the name of the line's column, or "", or None if the line is itself in the header."""
        cell = cell_around(line)
        if not cell or not cell.parent or not cell.parent.parent:
            return ""
        row, table = cell.parent, cell.parent.parent
        if table not in self._of_table:
            self._of_table[table] = row, self._borne_out(self._names(row), table)
        header, names = self._of_table[table]
        if row is header and names:
            return None
        return names[cell.place] if len(row.children) == len(names) else ""

    def _borne_out(self, names: list[str], table: Block) -> list[str]:
        """Where no column is called the title, one of linked titles or of references is it, even under "Topic"."""
        fields = list(map(field_of, names))
        if "title" in fields:  # Beside "Paper", "Name" is that of its method.
            return ["Short name" if name.lower() == "name" and fields.count("title") > 1 else name for name in names]
        rows = table.children[1:_ROWS_TO_JUDGE_BY]
        cells = (cell for row in rows for cell in row.children if cell.first <= cell.last)
        linked = Counter(cell.place for cell in cells if _opens_with_title(self._lines[cell.first]))
        return ["" if 2 * linked[place] >= max(1, len(rows)) else name for place, name in enumerate(names)]

    def _names(self, row: Block) -> list[str]:
        if row.last - row.first > 2 * len(row.children):
            return []
        cells = [self._lines[cell.first : cell.last + 1] for cell in row.children]
        names = [" ".join(EMOJI.sub("", line.text) for line in cell).strip() for cell in cells]
        if any(word_count(name) > 2 * MOST_WORDS_IN_LABEL for name in names):
            return []
        has_links = any(is_paper_url(mark.url) for cell in cells for line in cell for mark in line.marks)
        is_header = all(cell.tag == "th" for cell in row.children) or 2 * sum(map(bool, map(label_of, names))) > len(
            names
        )
        return names if is_header and not has_links else []


def _opens_with_title(line: Line) -> bool:
    if (byline := byline_of(line.text[:LONGEST_REFERENCE])) and byline.is_unmistakable and word_count(byline.rest) > 5:
        return True
    return any(mark.url and not mark.start and look_of(line.text[: mark.end]) is Look.TITLE for mark in line.marks)
