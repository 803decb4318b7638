"""Reading a dump: a reader is one module and one line of READERS."""

import gzip
import hashlib
import io
import re
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from site_builder.ingest.readers import (
    arxiv_mail,
    bibtex,
    feed,
    hf_text,
    json_records,
    markdown_list,
    plain_lists,
    ris,
    saved_page,
    table,
)
from site_builder.ingest.readers.base import Reading, Record, not_a_dump
from site_builder.ingest.readers.entries import Cleaned, UnreadableError, clean_record, date_text
from site_builder.model import limits
from site_builder.model.errors import Problem, excerpt, refusal
from site_builder.model.paper import Progress, silent
from site_builder.runtime import files
from site_builder.runtime.parallel import Workers, batches
from site_builder.text import dates


class Reader(NamedTuple):
    recognises: Callable[[str], bool]
    read: Callable[[str, Reading], None]
    other_names: tuple[str, ...] = ()


# In the order in which they are tried: the more distinctive a format, the earlier.
READERS = {
    "json": Reader(json_records.recognises, json_records.read, ("jsonl", "csl-json", "hf-api-json")),
    "feed": Reader(feed.recognises, feed.read, ("arxiv-api", "arxiv-rss", "atom", "rss")),
    "html": Reader(saved_page.recognises, saved_page.read, ("hf-html", "arxiv-list-html")),
    "arxiv-mail": Reader(arxiv_mail.recognises, arxiv_mail.read),
    "ris": Reader(ris.recognises, ris.read),
    "bibtex": Reader(bibtex.recognises, bibtex.read, ("biblatex",)),
    "ids": Reader(plain_lists.recognises_identifiers, plain_lists.read_identifiers),
    "csv": Reader(table.recognises, table.read, ("tsv",)),
    "hf-text": Reader(hf_text.recognises, hf_text.read),
    "markdown": Reader(markdown_list.recognises, markdown_list.read),
    "titles": Reader(lambda _: False, plain_lists.read_titles),
}
FORMAT_NAMES = {name: format for format, reader in READERS.items() for name in (format, *reader.other_names)}
_NOT_TEXT = {b"%PDF": "a PDF", b"PK\x03\x04": "a zip archive or an Office file", b"\xd0\xcf\x11\xe0": "an Office file"}


class Harvest(NamedTuple):
    """All that one file gave."""

    id: str
    name: str
    format: str
    entries: list[tuple[int, Cleaned]]  # With their positions, which count unreadable entries too.
    skipped: int
    warnings: list[Problem]
    heading_day: str = ""
    taken: str = ""
    total: int | None = None
    is_cut: bool = False


def read_dump(data: bytes, name: str, format: str = "", date_order: str = "", progress: Progress = silent) -> Harvest:
    reading = Reading(name)
    text = _text_of(data, reading)
    format = FORMAT_NAMES.get(format) or next((key for key, reader in READERS.items() if reader.recognises(text)), "")
    if not format:
        remedy = f"Name its format with --format ({', '.join(READERS)}); a list of titles needs `--format titles`."
        raise not_a_dump(name, "This is not a dump of papers in any format that Papershelf recognises", remedy)
    READERS[format].read(text, reading)
    entries, faults = _clean(reading, date_order, progress)
    if not entries and (faults or reading.warnings):
        first = (faults or reading.warnings)[0]
        raise not_a_dump(name, f"No paper could be read. {first.cause}", first.remedy, first.line or 1)
    if not entries and format not in ("json", "feed", "html", "csv", "hf-text"):
        raise not_a_dump(name, f"Read as {format}, this holds no papers", "Check the file and --format.")
    identity = hashlib.sha256()
    for line in filter(None, map(str.strip, text.split("\n"))):
        identity.update(f"{line}\n".encode("utf-8", "replace"))
    warnings = sorted([*faults, *reading.warnings], key=lambda problem: problem.line or 0)
    about = (reading.heading_day, reading.taken, reading.total, reading.is_cut)
    return Harvest(identity.hexdigest()[:16], name, format, entries, len(faults), warnings, *about)


def _text_of(data: bytes, reading: Reading) -> str:
    if data.startswith(b"\x1f\x8b"):
        data = _unzipped(data, reading)
    for magic, kind in _NOT_TEXT.items():
        if data.startswith(magic):
            raise not_a_dump(reading.name, f"This is {kind}", "Save or export the list of papers as text or CSV.")
    text = files.decode(data, reading.name) if data[:2000].count(0) < 1800 else "\0"
    if not text or text.isspace():
        raise not_a_dump(reading.name, "The file is empty", "Paste the dump into it and save it.")
    if len(re.findall("[\x00-\x08\x0e-\x19]", text[:2000])) > 0.02 * len(text[:2000]):
        raise not_a_dump(reading.name, "This is not a text file", "Give a dump of papers, as text.")
    text = text.rstrip("\x1a\0").replace("\xa0", " ")
    if "\x1b" in text:  # Colours, in what was copied from a terminal.
        text = re.sub(r"\x1b\[[\d;]{0,20}m", "", text)
    if text[:20].lstrip().startswith("```") and text.count("```") == 2 and text.rstrip().endswith("```"):
        text = re.sub(r"```[\w-]*", "", text)  # Copied from a chat, with its fence.
    return text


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


def _clean_batch(date_order: str, records: Sequence[Record]) -> list[Cleaned | str | None]:
    """For each record its facts, or why it cannot be read, or None if its date is ambiguous."""
    results: list[Cleaned | str | None] = []
    for record in records:
        try:
            results.append(record.fault or clean_record(record.fields, date_order))
        except UnreadableError as error:
            results.append(str(error))
        except dates.AmbiguousDateError:
            results.append(None)
    return results


def _clean(reading: Reading, date_order: str, progress: Progress) -> tuple[list[tuple[int, Cleaned]], list[Problem]]:
    records, name = reading.records, reading.name
    given_dates = (record.fields.get(key) for record in records for key in ("date", "year", "updated"))
    date_order = date_order or dates.day_order(date for date in given_dates if isinstance(date, str))
    results: list[Cleaned | str | None] = []
    with Workers(len(records)) as workers:
        for batch in workers.map(partial(_clean_batch, date_order), batches(records, 500)):
            results += batch
            progress(f"Reading {name}", len(results), len(records))
    entries, faults = [], []
    for position, ((line, fields, _), result) in enumerate(zip(records, results, strict=True), 1):
        if result is None:
            date = excerpt(date_text(fields.get("date") or fields.get("year")))
            cause = f"The date {date} is ambiguous: its day or its month may come first"
            raise refusal(cause, "Add `--date-order dmy` or `--date-order mdy`.", name, line)
        if isinstance(result, str):
            faults.append(
                Problem(f"Entry {position} was skipped: {result}", "Mend it and ingest it again.", name, line)
            )
        else:
            entries.append((position, result))
            reading.warnings += [
                Problem(cause, "Correct it and ingest it again.", name, line) for cause in result.complaints
            ]
    return entries, faults
