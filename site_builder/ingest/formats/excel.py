"""Read Excel workbooks. Each visible sheet with a header is read as a CSV file is, and a row's number is its line."""

import datetime
import io
import posixpath
import re
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from site_builder import limits
from site_builder.errors import ShelfError, excerpt, refusal
from site_builder.ingest.formats.base import NotADumpError, RawDump, Reader, not_a_dump, too_deep
from site_builder.ingest.shapes.data import sheets
from site_builder.runtime.files import too_large

_ROWS_ABOVE_HEADER = 30
_MOST_COLUMNS = 500
_NO_PART_OF_DATE = re.compile(r'\[[^\[\]]*\]|"[^"]*"')  # The locale and fixed words in a cell's format.
_NEVER_DATES = ("pages", "volume", "issue", "first_page", "last_page")
_FIELDS_WITH_OWN_LINKS = ("title", "links", "code", "doi", "arxiv", "pmid")  # An author's link is not the paper's.
_LINK_HEADER = re.compile("link|url|pdf|source|download", re.I)

_LINK_FORMULA = re.compile(r'HYPERLINK\(\s*"(?P<url>[^"]+)"\s*[,;)]', re.I)


class _Header(NamedTuple):
    row: int
    names: list[str]


def recognises(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04") and (b"xl/workbook.xml" in data or b"xl/worksheets/sheet1.xml" in data)


def read(data: bytes, raw: RawDump) -> None:
    import openpyxl

    try:
        with ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            _check_archive(archive, raw.name)
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            _Book(archive, raw).read(book.worksheets)
    except ShelfError:
        raise
    except Exception as error:  # openpyxl has no error of its own: a damaged part raises whatever it runs into.
        cause = f"The Excel file is damaged or cut off ({excerpt(str(error))})"
        raise refusal(cause, "Download or save it again.", raw.name) from None


class _Book:
    def __init__(self, archive: ZipFile, raw: RawDump) -> None:
        self.archive = archive
        self.raw = raw
        self.rows = 0
        self.characters = 0

    def read(self, worksheets: list[Any]) -> None:
        has_header = False
        for sheet in worksheets:
            sheet.reset_dimensions()  # Some programs declare a wrong size.
            top = [list(map(_text, row)) for row in sheet.iter_rows(max_row=_ROWS_ABOVE_HEADER, max_col=_MOST_COLUMNS)]
            header = _header_among(top)
            left_out = f"The sheet {excerpt(sheet.title)} was left out"
            if header and sheet.sheet_state == "visible":
                try:
                    self._read_sheet(sheet, header)
                    has_header = True
                except NotADumpError as error:
                    if len(worksheets) == 1:
                        raise
                    self.raw.warn(None, f"{left_out}: no column holds titles", error.problems[0].remedy)
            elif header:
                self.raw.warn(None, f"{left_out}: it is hidden", "Unhide it if you want its papers.")
            elif any(map(any, top)):
                self.raw.warn(None, f"{left_out}: no header names a title column", "Add one if it lists papers.")
        if not has_header:
            cause = "No visible sheet has a header row that names a title column"
            raise not_a_dump(self.raw.name, cause, "Add one that has `title` in it.")

    def _read_sheet(self, sheet: Any, header: _Header) -> None:
        table = sheets.Sheet(header.names, self.raw)
        fields = sheets.fields_under(header.names)
        links = _links_in(self.archive, sheet._worksheet_path)
        for number, cells in self._filled_rows(sheet, header):
            texts = list(map(_text, cells))
            self._count(characters=sum(map(len, texts)))
            if not any(texts) or texts == header.names or sheets.is_remark(texts):
                continue
            behind = {}
            for column, (cell, field, name) in enumerate(zip(cells, fields, header.names, strict=True)):
                if field in _NEVER_DATES and isinstance(cell.value, datetime.date):
                    cause = f"Excel has made a date of {excerpt(name)} in {excerpt(sheet.title)}, so it was left out"
                    self.raw.warn(number, cause, "Format the column as text and type it again.")
                    texts[column] = ""
                url = links.get(getattr(cell, "coordinate", ""))
                if url and (field in _FIELDS_WITH_OWN_LINKS or (not field and _LINK_HEADER.search(name))):
                    behind[column] = url
            table.add(number, texts, behind)
        table.read()

    def _filled_rows(self, sheet: Any, header: _Header) -> Iterator[tuple[int, Any]]:
        first = header.row + 1
        for number, cells in enumerate(sheet.iter_rows(min_row=first, max_col=len(header.names)), first):
            self._count(rows=1)
            if any(cell.value is not None for cell in cells):
                yield number, cells

    def _count(self, rows: int = 0, characters: int = 0) -> None:
        """A small file can name a far row, or use one long text in every cell."""
        self.rows += rows
        self.characters += characters
        if self.rows > limits.WORKBOOK_ROWS:
            cause = f"The workbook is over the limit of {limits.WORKBOOK_ROWS:,} rows"
            raise refusal(cause, "Delete its empty rows, or split it.", self.raw.name)
        if self.characters > limits.WORKBOOK_BYTES:
            raise too_large(self.raw.name, limits.WORKBOOK_BYTES, "The text of the workbook")


def _header_among(rows: list[list[str]]) -> _Header | None:
    """Return the row that names most fields. One name alone counts only at the top, or beside other headers."""
    best, most = None, 0
    is_top = True
    for number, names in enumerate(rows, 1):
        filled = [column for column, name in enumerate(names) if name]
        known = sheets.known_columns([names[column] for column in filled])
        if known > most and (known > 1 or is_top or len(filled) > 2):
            best, most = _Header(number, names[: filled[-1] + 1]), known
        is_top = is_top and not filled
    return best


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":  # An error, such as #REF!
        return ""
    if isinstance(value, datetime.date):
        shown = _NO_PART_OF_DATE.sub("", cell.number_format).lower()  # "Mar-25" is stored as the first of March.
        return value.strftime("%Y-%m-%d" if "d" in shown or "y" not in shown else "%Y-%m" if "m" in shown else "%Y")
    if isinstance(value, float):
        return f"{value:.15g}"
    return str(value).strip()


def _check_archive(archive: ZipFile, name: str) -> None:
    """zipfile never unpacks more of a part than the archive declares, so those sizes can be trusted."""
    parts = [part for part in archive.infolist() if not part.filename.startswith("xl/media/")]
    is_huge_picture = any(part.file_size > limits.WORKBOOK_BYTES for part in archive.infolist())
    if is_huge_picture or sum(part.file_size for part in parts) > limits.WORKBOOK_BYTES:
        raise too_large(name, limits.WORKBOOK_BYTES, "Unzipped, the workbook")
    for part in parts:
        if part.filename.endswith((".xml", ".rels")) and part.file_size:
            _check_xml(archive.read(part), name)


def _check_xml(data: bytes, name: str) -> None:
    depth = 0

    def enter(*_: object) -> None:
        nonlocal depth
        depth += 1
        if depth > limits.NESTING:
            raise too_deep(name, None)

    def leave(_: str) -> None:
        nonlocal depth
        depth -= 1

    def refuse_entity(*_: object) -> None:
        raise refusal("XML that declares entities is not read", "Save the workbook again.", name)

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = enter, leave, refuse_entity
    parser.Parse(data, True)


def _links_in(archive: ZipFile, sheet_path: str) -> dict[str, str]:
    """Return the addresses behind a sheet's cells, by names like "B2"."""
    data = archive.read(sheet_path)
    if b"hyperlink" not in data and b"HYPERLINK" not in data:
        return {}
    targets = _targets(archive, sheet_path)
    links = {}
    for _, element in ElementTree.iterparse(archive.open(sheet_path)):
        tag = element.tag.rpartition("}")[2]
        if tag == "c" and (formula := _LINK_FORMULA.match(element.findtext("{*}f", ""))):
            links[element.get("r", "")] = formula["url"]
        elif tag == "hyperlink":
            id = next((value for key, value in element.items() if key.endswith("}id")), "")
            if id in targets:
                links[element.get("ref", "").partition(":")[0]] = targets[id]
        elif tag == "row":
            element.clear()
    return links


def _targets(archive: ZipFile, sheet_path: str) -> dict[str, str]:
    folder, file = posixpath.split(sheet_path)
    try:
        relations = ElementTree.fromstring(archive.read(f"{folder}/_rels/{file}.rels"))
    except KeyError:
        return {}
    return {relation.get("Id", ""): relation.get("Target", "") for relation in relations}


READER = Reader("xlsx", recognises, read, order=5, other_names=("excel",), takes_bytes=True)
