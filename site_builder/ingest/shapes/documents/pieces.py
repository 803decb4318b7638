"""One line of a document as its pieces: a title, names, a venue, labelled values, and links."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from site_builder.biblio import identifiers, links
from site_builder.biblio.references import LONGEST_REFERENCE
from site_builder.ingest.shapes.documents.phrases import (
    GAP,
    PEOPLE,
    Piece,
    piece_of,
    trimmed,
)
from site_builder.ingest.shapes.documents.styles import (
    LINK_TEXT,
    SET_APART,
    as_reference,
    blanked,
    borne_out,
    in_styles,
    label_in_classes,
)
from site_builder.ingest.shapes.documents.tree import Block, Line, Mark
from site_builder.ingest.shapes.labels import REFERENCE, field_of, label_of
from site_builder.ingest.shapes.looks import EMOJI, Look, is_paper_url, is_person, look_of, word_count

_NUMBERING = re.compile(r"[\0 ]*(?:\[[A-Z]{0,2}\d{1,4}\]|\(\d{1,3}\)|#?\d{1,3}[.):、](?!\d)|#\d+|[-•*+] )")
_LABEL = re.compile(r"[\0 ]*(?P<label>[^\W\d](?:[\w ;/&()'-]{0,28}[\w)])?) ?(?::(?!//|\d{4}\.\d)|：)")
_CALLED_PAPER = re.compile(r"pdf|paper\b|arxiv|doi|论文", re.I)
_TEMPLATE = re.compile(
    r"\{%[^{}]*\}|\{\{(?:-? [^{}]*|[a-z]\w*[. |][^{}]*|[a-z_]{3,})\}\}|\{: ?[^{}]*\}"
)  # Jekyll's tags and attributes.
_LABELS_OF_NEXT_LINE = ("abstract", "summary", "authors", "keywords")
_TRANSLATED = re.compile(r"\(\w+\)|translat|chinese|中文", re.I)
_FOLD = 7
_ROWS_TO_JUDGE_BY = 30
_MOST_WORDS_IN_LABEL = 4


@dataclass
class Cut:
    line: Line
    pieces: list[Piece] = field(default_factory=list)
    urls: list[str] = field(default_factory=list)
    names_paper: bool = False  # It has a link that is called "paper" or "PDF".
    is_cited: bool = False  # It is a whole reference.
    label: str = ""

    @property
    def calls_it_title(self) -> bool:
        """Whether a header or a label says so. A class "title" and a column "Name" say too little."""
        return field_of(self.label) == "title" and self.label not in ("title", "name", "Name")


def cuts_of(lines: Sequence[Line]) -> list[Cut]:
    texts = [_without_ornaments(line.text) for line in lines]
    plain = [text for line, text in zip(lines, texts, strict=True) if not line.level]
    openings = Counter(found["label"] for text in plain if (found := _LABEL.match(text)))
    usual_labels = {label for label, count in openings.items() if count > max(2, len(lines) / 200)}
    headers = _Headers(lines)
    cuts: list[Cut] = []
    waiting = ""
    for line, text in zip(lines, texts, strict=True):
        cut = Cut(line)
        cuts.append(cut)
        column = headers.above(line)
        if column is None or _class_word(line.block) == "bibtex" or re.match(r"@\w+ ?\{", text):
            continue
        if label := _label_alone(line, text):
            waiting = cut.label = label
            continue
        if line.level == _FOLD and column and word_count(text) < 3:  # "Show" only unfolds the cell's value.
            continue
        cut.label, waiting = waiting or column or borne_out(_class_word(line.block), text), ""
        _cut(cut, text, usual_labels, may_be_reference=not _goes_on(cuts))
        _mark_translation(cuts)
    return cuts


def _goes_on(cuts: Sequence[Cut]) -> bool:
    """Whether the last line goes on from a title or from names, so that it is no reference of its own."""
    above, line = cuts[max(0, len(cuts) - 2)], cuts[-1].line
    if not above.pieces or above.is_cited or above.line.block is not line.block or not line.block.parent:
        return False
    first = above.pieces[0]
    if any(piece.look in PEOPLE for piece in above.pieces):
        return [piece.look for piece in above.pieces] == [Look.NAMES]
    is_title = first.style in SET_APART and first.look is Look.TITLE and word_count(first.text) > 3
    return is_title and line.block.parent.tag == "li" and first.text[:20].lower() not in line.text.lower()


def _mark_translation(cuts: Sequence[Cut]) -> None:
    """Right under a heading, "Title (ZH)" is that heading in another language."""
    cut = cuts[-1]
    if len(cuts) > 1 and cuts[-2].line.level and field_of(cut.label) == "title" and _TRANSLATED.search(cut.label):
        text = " ".join(piece.text for piece in cut.pieces)
        cut.label, cut.pieces = "translation", [Piece(text, Look.WORDS, label="translation")]


def _without_ornaments(text: str) -> str:
    text = blanked(_TEMPLATE, blanked(EMOJI, text))
    number = _NUMBERING.match(text)
    return GAP * number.end() + text[number.end() :] if number else text


class _Headers:
    """The first row of each table, if it names the columns."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self._of_table: dict[Block, tuple[Block, list[str]]] = {}

    def above(self, line: Line) -> str | None:
        """Return the name of the line's column, or "", or None if the line is itself in the header."""
        cell = next((block for block in line.block.lineage(3) if block.tag in ("td", "th")), None)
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
        """Where no column is called the title, one of linked titles is it, even under "Topic"."""
        if "title" in map(field_of, names):
            return names
        rows = table.children[1:_ROWS_TO_JUDGE_BY]
        cells = (cell for row in rows for cell in row.children if cell.first <= cell.last)
        linked = Counter(cell.place for cell in cells if _opens_with_linked_title(self._lines[cell.first]))
        return ["" if 2 * linked[place] >= max(1, len(rows)) else name for place, name in enumerate(names)]

    def _names(self, row: Block) -> list[str]:
        if row.last - row.first > 2 * len(row.children):
            return []
        cells = [self._lines[cell.first : cell.last + 1] for cell in row.children]
        names = [" ".join(EMOJI.sub("", line.text) for line in cell).strip() for cell in cells]
        if any(word_count(name) > 2 * _MOST_WORDS_IN_LABEL for name in names):
            return []
        has_links = any(is_paper_url(mark.url) for cell in cells for line in cell for mark in line.marks)
        is_header = all(cell.tag == "th" for cell in row.children) or 2 * sum(map(bool, map(label_of, names))) > len(
            names
        )
        return names if is_header and not has_links else []


def _opens_with_linked_title(line: Line) -> bool:
    return any(mark.url and not mark.start and look_of(line.text[: mark.end]) is Look.TITLE for mark in line.marks)


def _class_word(block: Block) -> str:
    """Return the label that the class of a paragraph, or of the small block around it, gives it."""
    around = block.parent if block.parent and block.parent.last - block.parent.first < 3 else block
    return label_in_classes(block.classes) or label_in_classes(around.classes)


def _label_alone(line: Line, text: str) -> str:
    """Return the line's text if it only says what the next line holds, as the heading "Abstract" does."""
    label = text.strip(f"{GAP} :：")
    if (
        len(label) > 30
        or ":" in label
        or any(mark.url for mark in line.marks)
        or not (found := label_of(label))
        or found.is_loose
    ):
        return ""
    around = line.block.parent
    is_term = around and (around.tag == "dt" or (around.tag in ("td", "th") and around.place == 0))
    return label if is_term or found.field in _LABELS_OF_NEXT_LINE else ""


def _cut(cut: Cut, text: str, usual_labels: set[str], may_be_reference: bool) -> None:
    if len(text) > LONGEST_REFERENCE:
        cut.pieces.append(Piece(cut.line.text, look_of(cut.line.text), label=cut.label))
        return
    text, marks = _take_links(cut, text)
    for label, start, end in _labelled_parts(text, marks, cut.label, usual_labels):
        part = GAP * start + text[start:end]
        field = field_of(label)
        cut.label = cut.label or label
        if label and field not in ("title", "authors", "links", REFERENCE):
            written = cut.line.text[start:end] if field in ("abstract", "summary") else part.replace(GAP, " ")
            value = " ".join(written.split()).strip(" |·") if re.search(r"\w", part) else ""
            cut.pieces += [Piece(value, look_of(value), _style_at(marks, start, end), label)] if value else []
            continue
        within = [mark for mark in marks if start < mark.end and mark.start < end]
        pieces = as_reference(part, within) if may_be_reference and field != "authors" else []
        cut.is_cited |= bool(pieces)
        pieces = pieces or in_styles(part, within, "heading" if cut.line.level else "text", field == "title")
        cut.pieces += _with_label(pieces, label, part)
    for badge in filter(None, cut.line.badges):
        named = re.fullmatch(r"(?i)(?:venue|conference|journal|publication|published|accepted)[ :]+(.+)", badge)
        cut.pieces += [Piece(named[1], Look.VENUE, "badge")] if named else piece_of(badge, "badge")


def _style_at(marks: Sequence[Mark], start: int, end: int) -> str:
    covering = (mark.style for mark in marks if mark.start <= start + 2 and end - 2 <= mark.end)
    return next((style for style in covering if style in SET_APART), "text")


def _with_label(pieces: list[Piece], label: str, text: str) -> list[Piece]:
    """Give the label to the piece that it means. A cell under "Title" may hold the authors too."""
    if field_of(label) != "authors" or not pieces:
        return pieces
    is_more = any(piece.look in (Look.DATE, Look.VENUE, Look.INSTITUTION) for piece in pieces[1:2])
    if pieces[0].look in PEOPLE and (is_more or len(pieces) == 1):
        return [pieces[0]._replace(label=label), *pieces[1:]]
    whole = " ".join(text.replace(GAP, " ").split())
    return [piece._replace(label=label) for piece in piece_of(whole, "text")]


def _take_links(cut: Cut, text: str) -> tuple[str, list[Mark]]:
    """Move the addresses to the cut, and blank the links that say no more than "PDF" or "code"."""
    marks = []
    for mark in cut.line.marks:
        words = text[mark.start : mark.end].strip()
        if mark.style != "link":
            if words and (mark.style != "span" or mark.classes or look_of(words) in (*PEOPLE, Look.VENUE)):
                marks.append(mark)
            continue
        is_web = links.is_web_url(mark.url) and "shields.io" not in mark.url
        if _is_mere_link(words, text[max(0, mark.start - 1) : mark.end + 1]):
            if identifiers.starts_with_doi(words) and not identifiers.is_doi_link(mark.url):
                cut.urls.append(f"https://doi.org/{identifiers.doi_in(words)}")
            cut.names_paper |= bool(_CALLED_PAPER.search(words)) and not mark.url.startswith("#")
            text = text[: mark.start] + GAP * len(text[mark.start : mark.end]) + text[mark.end :]
        elif mark.url:
            cut.names_paper |= mark.url.lower().endswith(".pdf")  # The address may be relative.
            is_web &= is_paper_url(mark.url) or not is_person(words.strip(","))  # An author's home page is left out.
            marks.append(mark)
        cut.urls += [mark.url] * is_web
    for found in links.url_matches(text.replace(GAP, " ")):
        url = links.trim(found[0])
        cut.urls.append(links.with_scheme(url))
        text = text[: found.start()] + GAP * len(url) + text[found.start() + len(url) :]
    return text, marks


def _is_mere_link(words: str, with_neighbours: str) -> bool:
    if not words or words.startswith(("http", "www.")) or LINK_TEXT.fullmatch(words[:200]):
        return True
    is_in_brackets = "[" in with_neighbours[:2] and "]" in with_neighbours[-2:]
    return is_in_brackets and look_of(words.strip("[]")) in (Look.WORDS, Look.NAME)


def _labelled_parts(text: str, marks: Sequence[Mark], label: str, usual: set[str]) -> Iterator[tuple[str, int, int]]:
    """Yield each label with the start and end of its value. What comes before the first has the line's own."""
    start = 0
    bold = (mark.start for mark in marks if mark.style == "bold")
    places = {0, *bold, *(bar.end() for bar in re.finditer(r"\| ", text))}
    for place in sorted(places) if field_of(label) not in ("abstract", "summary") else [0]:
        found = _LABEL.match(text, place) if place >= start else None
        if not found or word_count(found["label"]) > _MOST_WORDS_IN_LABEL:
            continue
        if _is_label(found, marks, usual) and (place or not label or field_of(found["label"])):
            yield label, start, place
            label, start = found["label"], found.end()
            if field_of(label) in ("abstract", "summary"):
                break
    yield label, start, len(text)


def _is_label(found: re.Match[str], marks: Sequence[Mark], usual: set[str]) -> bool:
    """Many titles have a colon too, but then a link or the bold type goes on after it."""
    known = label_of(found["label"]) if len(found["label"]) > 2 or not found["label"].isascii() else None  # Not "A1".
    if known and known.field in ("title", "authors") and not known.is_loose:
        return True
    if any(mark.style in SET_APART and mark.start < found.end() < mark.end - 10 for mark in marks):
        return False
    if is_person(found["label"]) and any(mark.style != "bold" and mark.start == found.end() + 1 for mark in marks):
        return bool(known) or found["label"] in usual  # Otherwise it is the author of the title that follows.
    names_link = LINK_TEXT.fullmatch(found["label"]) and not trimmed(found.string[found.end() :][:300])
    is_bold = any(mark.style == "bold" and mark.end == found.end() and not mark.start for mark in marks)
    is_phrase = is_bold and " " in found["label"]  # One bold word before a colon is more often a method's name.
    return bool((known and not known.is_loose) or found["label"] in usual or names_link or is_phrase)
