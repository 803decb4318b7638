"""Prints what `ingest --explain` has found."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from site_builder.cli.console import Console, problems_as_json
from site_builder.text.plural import count_of

if TYPE_CHECKING:
    from site_builder.ingest.read.dump import Explanation

_WIDEST_COLUMN = 32


def show_explanations(console: Console, files: Sequence["Explanation"]) -> None:
    warnings = [problem for file in files for problem in file.warnings]
    console.problems("warning", warnings)
    if console.wants_json:
        console.json({"files": list(map(_as_json, files)), "warnings": problems_as_json(warnings)})
        return
    for file in files:
        console.result(*_lines(file))
    advice = " --map SLOT=FIELD sends a slot to a field, an own key or `none`."
    console.result("Nothing was written." + (advice if any(file.slots for file in files) else ""))


def _as_json(file: "Explanation") -> dict[str, object]:
    slots = [
        {"slot": slot.name, "example": slot.example, "field": slot.field, "shape": slot.shape, "fixed": is_fixed}
        for is_fixed, some in ((True, file.fixed), (False, file.slots))
        for slot in some
    ]
    about = {"file": file.file, "format": file.format, "read": file.read, "refused": file.is_refused}
    return about | {"slots": slots, "not_kept": file.not_kept}


def _lines(file: "Explanation") -> Iterator[str]:
    outcome = "it would be refused" if file.is_refused else count_of(file.read, "entry", "entries")
    yield f"{file.file}, read as {file.format}: {outcome}." if file.format else f"{file.file}: {outcome}."
    if file.fixed:
        yield "Its format fixes these fields:"
        yield from _table([("field", "example"), *((slot.field, slot.example) for slot in file.fixed)])
    for shape in dict.fromkeys(slot.shape for slot in file.slots):
        yield f"Slots of the shape {shape}:"
        rows = ((slot.name, slot.field, slot.example) for slot in file.slots if slot.shape == shape)
        yield from _table([("slot", "field", "example"), *rows])
    if any(slot.field == "source_notes" for slot in file.slots):
        yield "What goes to source_notes is private, and comes in only with --take notes."
        if file.format == "markdown":
            yield "With --sections topics, remarks become public summaries instead."
    if file.not_kept:
        yield f"Not kept: {', '.join(file.not_kept)}."


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [min(_WIDEST_COLUMN, max(map(len, column))) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
