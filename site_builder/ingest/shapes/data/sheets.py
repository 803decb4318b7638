"""Split the rows of a CSV file or a sheet into slots, by the header above them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from site_builder.ingest.formats._shared import columns
from site_builder.ingest.formats.base import RawDump
from site_builder.ingest.shapes.data import read_data
from site_builder.ingest.shapes.data.dialects import usual_field
from site_builder.ingest.shapes.data.values import slot_of
from site_builder.ingest.shapes.labels import NONE, NOTES, REFERENCE, field_of
from site_builder.ingest.shapes.looks import Look, look_of
from site_builder.ingest.shapes.slots import Item, Slot
from site_builder.model.kinds import kind_named

_NUMBER_HEADERS = ("no", "nr", "n", "nº", "num", "núm", "numéro", "número", "numero", "nummer")
_AUTHORS_ADDRESS = re.compile(r"@|\b(?:Dep(?:artmen)?t|Faculty|School of|Institute|Laborator|Hospital|Universit)", re.I)


def fields_under(headers: Sequence[str]) -> list[str]:
    """A column "No." is the issue if it follows the volume, and otherwise counts the rows."""
    fields = [""]
    for header in headers:
        label = columns.bare(header)
        is_issue = fields[-1] == "volume" and label in _NUMBER_HEADERS
        fields.append("issue" if is_issue else usual_field(label) or columns.field_under(header))
    return fields[1:]


def known_columns(headers: Sequence[str]) -> int:
    """Count the fields that these headers name, or return 0 if they are not those of a list of papers."""
    fields = set(filter(None, fields_under(headers)))
    loosely = {field_of(header) for header in headers if header.count(" ") < 4}  # "Lead Authors", "Title of talk"
    if "title" in loosely and (fields or "authors" in loosely):
        fields |= loosely & {"title", "authors"}
    if REFERENCE in loosely and fields:
        fields.add(REFERENCE)
    facts = fields & {"authors", "doi", "abstract", "venue", "year"}
    is_of_papers = fields & {"title", "arxiv", REFERENCE} or len(facts) > 1
    return len(fields) if is_of_papers else 0


def are_papers(rows: Sequence[Sequence[str]]) -> bool:
    """Whether rows without a header have a column of titles and one of people, from the first row on."""
    looks = [[look_of(cell.strip()) for cell in row] for row in rows]
    has_both = [Look.TITLE in row and (Look.NAMES in row or Look.NAME in row) for row in looks]
    return Look.TITLE in looks[0] and 2 * sum(has_both) > len(rows)


def is_remark(row: Sequence[str]) -> bool:
    """Whether it is a comment or a sum under the data."""
    is_comment = row[0].startswith("# ") and not any(map(str.strip, row[1:]))
    return is_comment or row[0].strip().lower() in ("total", "totals", "sum")


class Sheet:
    """A sheet gathers the rows under one header, and then reads them together."""

    def __init__(self, headers: Sequence[str], raw: RawDump) -> None:
        self.whole = raw
        self.raw = replace(raw, entries=[])  # Each sheet of a workbook counts its rows anew.
        self.names: dict[str, str] = {}  # Each with its field, if its place tells that.
        for number, (header, field) in enumerate(zip(headers, fields_under(headers), strict=True), 1):
            name = header.strip() or f"column {number}"
            told = (
                field
                if field == "issue" and not field_of(name)
                else ""
                if header.strip()
                else NONE
                if number == 1
                else NOTES
            )
            self.names[f"{name} ({number})" if name in self.names else name] = told
        keys = set(map(columns.bare, headers))
        notes = [key for key in keys if columns.field_under(key) in ("source_notes", "own_tags")]
        self.is_ours = {"slug", "topics"} <= keys and notes == ["sourcenotes"]
        if {"summary", "summary_by_machine"} <= self.names.keys():  # Elsewhere, "summary" is often the abstract.
            self.names["summary"] = "summary"
        self.has_header = any(headers)
        self.items: list[Item] = []

    def add(self, line: int, cells: Sequence[str], links: Mapping[int, str] = {}) -> None:
        """`links` are the addresses behind cells, by their columns."""
        cells = [*cells, *[""] * (len(self.names) - len(cells))]
        is_first = not self.items  # It has all slots, by which a dialect is known.
        slots: list[Slot] = [
            slot_of(name, cell, field)._replace(links=(links[column],))
            if column in links
            else slot_of(name, cell, field)
            for column, ((name, field), cell) in enumerate(zip(self.names.items(), cells, strict=False))
            if cell or is_first or column in links
        ]
        if not self.has_header:
            slots = [Slot(slot.name, slot.text, slot.links, is_labelled=False) for slot in slots]
        self.items.append(Item(line, slots))

    def read(self) -> None:
        read_data(self.items, self.raw, has_private_comments=True)
        for entry in self.raw.entries:
            entry.fields["is_public"] = self.is_ours
            if "slug" not in entry.fields:  # Our own export means what it says.
                _set_lookalikes_apart(entry.fields)
        self.whole.entries += self.raw.entries
        self.whole.is_cut |= self.raw.is_cut


def _set_lookalikes_apart(fields: dict[str, Any]) -> None:
    """In a sheet, `address` and `university` are often an author's, and not a publisher's or a thesis's."""
    if "thes" in f"{fields.get('kind')} {fields.get('degree')}".lower():
        fields.setdefault("kind", "thesis")
        return
    if "school" in fields:
        fields.setdefault("organization", fields.pop("school"))
    is_issued = "publisher" in fields or re.search("book|report|proceedings", str(fields.get("kind")), re.I)
    if "address" in fields and (not is_issued or _AUTHORS_ADDRESS.search(str(fields["address"]))):
        del fields["address"]
        fields["not_kept"] = ["address"]
    kind = str(fields.get("kind", ""))
    if kind and not kind_named(kind) and columns.bare(kind) not in columns.PERSONAL_KINDS:
        fields.setdefault("extra", {}).setdefault("type", fields.pop("kind"))
