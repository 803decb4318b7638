"""From the bytes of a dump to its entries: unpack it, let its format's reader find the records, and clean those."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from site_builder.ingest.dumps import formats, unpack
from site_builder.ingest.entries import UnreadableError, clean_record
from site_builder.ingest.entries.dating import date_text
from site_builder.ingest.readers.base import RawDump, Reader, Record, not_a_dump
from site_builder.model.dump import Dump, Entry, Ref
from site_builder.model.errors import Problem, ShelfError, excerpt, refusal
from site_builder.model.query import Query
from site_builder.runtime.runner import Runner
from site_builder.text import dates
from site_builder.text.clean import clean
from site_builder.text.decoding import UTF_8

_LONGEST_NAME = 60
_MOST_NAMES = 200


class NewDump(NamedTuple):
    """A dump that has been read, and is not yet stored."""

    dump: Dump
    entries: Sequence[Entry]
    skipped: int = 0  # How many entries could not be read.
    warnings: Sequence[Problem] = ()
    total: int | None = None  # How many results a service says that there are, over all its pages.
    is_cut: bool = False
    encoding: str = UTF_8
    homes: Mapping[int, str] = {}  # By position, the papers that entries are known to be: from `enrich` and --sync.
    keep: Query = Query()  # Which new papers are wanted of it.
    next_cursor: str = ""  # By which the service gives the page after this.
    not_kept: Sequence[str] = ()  # The columns or fields whose content no entry holds.
    retracts: Sequence[str] = ()  # The DOIs and PMIDs that the notices among its entries retract.

    @property
    def size(self) -> int:
        """How many records it has, readable or not."""
        return len(self.entries) + self.skipped

    @property
    def homes_by_ref(self) -> dict[Ref, str]:
        return {(self.dump.id, position): home for position, home in self.homes.items()}


class ReadOptions(NamedTuple):
    """What the user has said about a dump."""

    format: str = ""
    date_order: str = ""
    encoding: str = ""
    strings: Mapping[str, str] = {}  # BibTeX's abbreviations, from all the files that are read together.


class _Unpacked(NamedTuple):
    reader: Reader
    content: str | bytes  # As that reader takes it.
    encoding: str = UTF_8


def read_dump(data: bytes, name: str, options: ReadOptions = ReadOptions(), runner: Runner | None = None) -> NewDump:
    raw = RawDump(name, strings=options.strings)
    plugin_warnings: list[Problem] = []
    try:
        reader, content, encoding = _unpacked(data, raw, options, plugin_warnings)
        reader.read(content if isinstance(content, bytes) else unpack.with_whole_letters(content), raw)
        dump = Dump(unpack.dump_id(content), name, reader.name, taken=raw.taken, heading_day=raw.heading_day)
        entries, faults = _entries(raw, dump, options.date_order, runner or Runner())
        if not entries:
            _check_empty_dump(name, reader, [*faults, *raw.warnings])
    except ShelfError as error:
        error.problems += tuple(plugin_warnings)  # A plugin that failed may be the one that this file needs.
        raise
    warnings = sorted([*plugin_warnings, *faults, *raw.warnings], key=lambda problem: problem.line or 0)
    new = NewDump(dump, entries, len(faults), warnings, raw.total, raw.is_cut, encoding)
    return new._replace(next_cursor=raw.next_cursor, retracts=raw.retracts, not_kept=_not_kept(raw))


def _not_kept(raw: RawDump) -> list[str]:
    names = dict.fromkeys(name for record in raw.records for name in record.fields.get("not_kept", ()))
    return [clean(name[:_LONGEST_NAME]) for name in islice(names, _MOST_NAMES)]


def _unpacked(data: bytes, raw: RawDump, options: ReadOptions, plugin_warnings: list[Problem]) -> _Unpacked:
    data = unpack.unzipped(data, raw)
    reader = formats.reader_named(options.format) if options.format else formats.reader_for_bytes(data)
    if reader and reader.takes_bytes:
        return _Unpacked(reader, data)
    text, encoding = unpack.as_text(data, raw.name, options.encoding)
    return _Unpacked(reader or formats.reader_for_text(text, raw.name, plugin_warnings), text, encoding)


def _check_empty_dump(name: str, reader: Reader, problems: list[Problem]) -> None:
    if problems:
        first = problems[0]
        raise not_a_dump(name, f"No paper could be read. {first.cause}", first.remedy, first.line or 1)
    if not reader.may_be_empty:
        raise not_a_dump(name, f"Read as {reader.name}, this holds no papers", "Check the file and --format.")


def _entries(raw: RawDump, dump: Dump, date_order: str, runner: Runner) -> tuple[list[Entry], list[Problem]]:
    """The entries, and a problem for each record that gave none."""
    date_order = date_order or _proven_date_order(raw.records)
    results = runner.each(f"Reading {raw.name}", partial(_cleaned, date_order), raw.records)
    entries, faults = [], []
    for position, (record, result) in enumerate(zip(raw.records, results, strict=True), 1):
        if isinstance(result, dates.AmbiguousDateError):
            raise _ambiguous_date(record, raw.name)
        if isinstance(result, ValueError):
            cause = f"Entry {position} was skipped: {result}"
            faults.append(Problem(cause, "Mend it and ingest it again.", raw.name, record.line))
        else:
            entry, complaints = result
            entries.append(entry._replace(dump=dump.id, position=position))
            for cause in complaints:
                raw.warnings.append(Problem(cause, "Correct it and ingest it again.", raw.name, record.line))
    return entries, faults


def _proven_date_order(records: list[Record]) -> str:
    given = (record.fields.get(key) for record in records for key in ("date", "year", "updated"))
    return dates.day_order(date for date in given if isinstance(date, str))


def _cleaned(date_order: str, record: Record) -> tuple[Entry, list[str]] | ValueError:
    """The entry with the complaints about it, or why the record cannot be read."""
    if record.fault:
        return UnreadableError(record.fault)
    try:
        return clean_record(record.fields, date_order)
    except (UnreadableError, dates.AmbiguousDateError) as error:
        return error


def _ambiguous_date(record: Record, name: str) -> ShelfError:
    date = excerpt(date_text(record.fields.get("date") or record.fields.get("year")))
    cause = f"The date {date} is ambiguous: its day or its month may come first"
    return refusal(cause, "Add `--date-order dmy` or `--date-order mdy`.", name, record.line)
