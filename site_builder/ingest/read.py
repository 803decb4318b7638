"""From the bytes of a dump to its entries."""

import gzip
import hashlib
import io
import re
import zlib
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from site_builder.ingest.entries import UnreadableError, clean_record, date_text
from site_builder.ingest.readers import FORMAT_NAMES, READERS
from site_builder.ingest.readers.base import Reading, Record, not_a_dump
from site_builder.model import limits
from site_builder.model.dump import Dump, Entry
from site_builder.model.errors import Problem, excerpt, refusal
from site_builder.runtime import files
from site_builder.runtime.runner import Runner
from site_builder.text import dates
from site_builder.text.decoding import UTF_8, Decoded, decode

_NOT_TEXT = {b"%PDF": "a PDF", b"PK\x03\x04": "a zip archive or an Office file", b"\xd0\xcf\x11\xe0": "an Office file"}


class NewDump(NamedTuple):
    """A dump that has been read, and is not yet stored."""

    dump: Dump
    entries: Sequence[Entry]
    skipped: int = 0  # How many entries could not be read.
    warnings: Sequence[Problem] = ()
    total: int | None = None  # How many results a service says that there are, over all its pages.
    is_cut: bool = False
    encoding: str = UTF_8
    looked_up_for: Mapping[int, str] = {}  # From `enrich`: the paper that each entry completes, by its position.


class ReadOptions(NamedTuple):
    """What the user has said about a dump."""

    format: str = ""
    date_order: str = ""
    encoding: str = ""


def read_dump(data: bytes, name: str, options: ReadOptions = ReadOptions(), runner: Runner | None = None) -> NewDump:
    reading = Reading(name)
    text, encoding = _text_of(data, reading, options.encoding)
    format = FORMAT_NAMES.get(options.format) or next(
        (key for key, reader in READERS.items() if reader.recognises(text)), ""
    )
    if not format:
        remedy = f"Name its format with --format ({', '.join(READERS)}); a list of titles needs `--format titles`."
        raise not_a_dump(name, "This is not a dump of papers in any format that Papershelf recognises", remedy)
    READERS[format].read(text, reading)
    dump = Dump(_id_of(text), name, format, taken=reading.taken, heading_day=reading.heading_day)
    entries, faults = _entries(reading, dump, options.date_order, runner or Runner())
    if not entries and (faults or reading.warnings):
        first = (faults or reading.warnings)[0]
        raise not_a_dump(name, f"No paper could be read. {first.cause}", first.remedy, first.line or 1)
    if not entries and format not in ("json", "feed", "html", "csv", "hf-text"):
        raise not_a_dump(name, f"Read as {format}, this holds no papers", "Check the file and --format.")
    warnings = sorted([*faults, *reading.warnings], key=lambda problem: problem.line or 0)
    return NewDump(dump, entries, len(faults), warnings, reading.total, reading.is_cut, encoding)


def _id_of(text: str) -> str:
    """The same however the file was saved, indented or spaced."""
    checksum = hashlib.sha256()
    for line in filter(None, map(str.strip, text.split("\n"))):
        checksum.update(f"{line}\n".encode("utf-8", "replace"))
    return checksum.hexdigest()[:16]


def _text_of(data: bytes, reading: Reading, encoding: str) -> Decoded:
    if data.startswith(b"\x1f\x8b"):
        data = _unzipped(data, reading)
    for magic, kind in _NOT_TEXT.items():
        if data.startswith(magic):
            raise not_a_dump(reading.name, f"This is {kind}", "Save or export the list of papers as text or CSV.")
    text, encoding = decode(data, reading.name, encoding)
    if not text or text.isspace():
        raise not_a_dump(reading.name, "The file is empty", "Paste the dump into it and save it.")
    if len(re.findall("[\x00-\x08\x0e-\x19]", text[:2000])) > 0.02 * len(text[:2000]):
        raise not_a_dump(reading.name, "This is not a text file", "Give a dump of papers, as text.")
    text = text.rstrip("\x1a\0").replace("\xa0", " ")
    if "\x1b" in text:  # Colours, in what was copied from a terminal.
        text = re.sub(r"\x1b\[[\d;]{0,20}m", "", text)
    if text[:20].lstrip().startswith("```") and text.count("```") == 2 and text.rstrip().endswith("```"):
        text = re.sub(r"```[\w-]*", "", text)  # Copied from a chat, with its fence.
    return Decoded(text, encoding)


def _unzipped(data: bytes, reading: Reading) -> bytes:
    """Measured before it is kept, so that a small file cannot fill the memory."""
    size = 0
    with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
        try:
            while chunk := file.read1(limits.MB):
                if (size := size + len(chunk)) > limits.DUMP_BYTES:
                    raise files.too_large(reading.name, limits.DUMP_BYTES, "Unzipped, the file")
        except EOFError:
            reading.warnings.append(Problem("The gzip file is cut off", "Download it again.", reading.name))
        except (OSError, zlib.error) as error:
            raise refusal(f"The gzip file is damaged ({error})", "Download it again.", reading.name) from None
    with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
        return file.read(size)


def _cleaned(date_order: str, record: Record) -> tuple[Entry, list[str]] | ValueError:
    """The entry with the complaints about it, or why the record cannot be read."""
    try:
        return UnreadableError(record.fault) if record.fault else clean_record(record.fields, date_order)
    except (UnreadableError, dates.AmbiguousDateError) as error:
        return error


def _entries(reading: Reading, dump: Dump, date_order: str, runner: Runner) -> tuple[list[Entry], list[Problem]]:
    """The entries, and a problem for each record that gave none."""
    records, name = reading.records, reading.name
    given_dates = (record.fields.get(key) for record in records for key in ("date", "year", "updated"))
    date_order = date_order or dates.day_order(date for date in given_dates if isinstance(date, str))
    results = runner.each(f"Reading {name}", partial(_cleaned, date_order), records)
    entries, faults = [], []
    for position, (record, result) in enumerate(zip(records, results, strict=True), 1):
        if isinstance(result, dates.AmbiguousDateError):
            date = excerpt(date_text(record.fields.get("date") or record.fields.get("year")))
            cause = f"The date {date} is ambiguous: its day or its month may come first"
            raise refusal(cause, "Add `--date-order dmy` or `--date-order mdy`.", name, record.line)
        if isinstance(result, ValueError):
            cause = f"Entry {position} was skipped: {result}"
            faults.append(Problem(cause, "Mend it and ingest it again.", name, record.line))
        else:
            entry, complaints = result
            entries.append(entry._replace(dump=dump.id, position=position))
            for cause in complaints:
                reading.warnings.append(Problem(cause, "Correct it and ingest it again.", name, record.line))
    return entries, faults
