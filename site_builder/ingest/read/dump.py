"""Turns the bytes of a dump into entries: it unpacks them, lets a reader find raw entries, and cleans those."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from site_builder.biblio import dates
from site_builder.errors import Problem, ShelfError, excerpt, refusal
from site_builder.ingest.clean import UnreadableError, own_keys
from site_builder.ingest.clean.dating import date_text
from site_builder.ingest.formats.base import RawDump, RawEntry, Reader, SlotReport, not_a_dump
from site_builder.ingest.read import formats, private, slots, unpack
from site_builder.library.match.evidence import compare
from site_builder.library.match.profile import Profile
from site_builder.model.dump import Dump, Entry, Ref, Stretch
from site_builder.model.fields import Facts
from site_builder.model.own_fields import OwnField
from site_builder.model.private_values import PUBLISHED_FORMAT
from site_builder.model.query import Query
from site_builder.runtime.decoding import UTF_8
from site_builder.runtime.runner import Runner
from site_builder.text.clean import clean

_LONGEST_NAME = 60
_MOST_NAMES = 200


class NewDump(NamedTuple):
    """This dump has been read, and is not yet stored."""

    dump: Dump
    entries: Sequence[Entry]
    skipped: int = 0  # How many entries could not be read.
    warnings: Sequence[Problem] = ()
    total: int | None = None  # How many results a service says that there are, over all its pages.
    is_cut: bool = False
    encoding: str = UTF_8
    homes: Mapping[int, str] = {}  # By position, the papers that entries are known to be: from `enrich` and --sync.
    keep: Query = Query()  # Only the new papers that match this are wanted.
    next_cursor: str = ""  # The service gives the next page for this.
    not_kept: Sequence[str] = ()  # The columns or fields whose content no entry holds.
    notices: Sequence[Facts] = ()  # The other papers that its entries say were retracted or withdrawn.
    personal: int = 0  # How many e-mails and the like were left out.
    take: Sequence[str] = ()  # Which of its private "notes" and "tags" were asked for.
    slots: Sequence[SlotReport] = ()
    outline: Sequence[Stretch] = ()
    is_catalogue: bool = False  # Its sections become topics.
    is_mapped: bool = False  # The owner has chosen fields for its shape.
    is_judged_once: bool = False  # Its rule is that of the settings, which does not judge a text a second time.

    @property
    def size(self) -> int:
        """Count its entries, readable or not."""
        return len(self.entries) + self.skipped

    @property
    def homes_by_ref(self) -> dict[Ref, str]:
        return {(self.dump.id, position): home for position, home in self.homes.items()}


class ReadOptions(NamedTuple):
    """These options are what the user has said about a dump."""

    format: str = ""
    date_order: str = ""
    encoding: str = ""
    address: str = ""  # A service's reply came from this address.
    strings: Mapping[str, str] = {}  # BibTeX's abbreviations, from all the files that are read together.
    maps: Mapping[str, Mapping[str, str]] = {}
    own_fields: Sequence[OwnField] = ()
    is_catalogue: bool = False  # Its sections are to become topics.
    catalogues: Collection[str] = ()  # The ids of the dumps whose sections did, which must read the same again.


class Explanation(NamedTuple):
    """This tells how a file would be read."""

    file: str
    format: str
    read: int
    slots: Sequence[SlotReport]  # These can be mapped.
    fixed: Sequence[SlotReport] = ()  # The grammar of its format gives these fields.
    not_kept: Sequence[str] = ()
    warnings: Sequence[Problem] = ()
    is_refused: bool = False


class _Unpacked(NamedTuple):
    reader: Reader
    content: str | bytes
    encoding: str = UTF_8


def read_dump(data: bytes, name: str, options: ReadOptions = ReadOptions(), runner: Runner | None = None) -> NewDump:
    return _read(data, _empty(name, options), options, runner or Runner())


def explain_dump(data: bytes, name: str, options: ReadOptions, runner: Runner) -> Explanation:
    """A file that would be refused is explained too, as long as it has slots."""
    raw = _empty(name, options)
    try:
        new = _read(data, raw, options, runner)
    except ShelfError as error:
        if not raw.slots:
            raise
        format = _unpacked(data, raw, options, []).reader.name
        return Explanation(name, format, 0, slots.as_shown(raw.slots, []), warnings=error.problems, is_refused=True)
    format = new.dump.format
    fixed = slots.fixed_by_grammar(new.entries, format) if all(slot.shape == format for slot in new.slots) else []
    shown = slots.as_shown(new.slots, new.entries)
    return Explanation(name, format, len(new.entries), shown, fixed, new.not_kept, new.warnings)


def _empty(name: str, options: ReadOptions) -> RawDump:
    return RawDump(
        name, strings=options.strings, address=options.address, maps=options.maps, own_fields=options.own_fields
    )


def _read(data: bytes, raw: RawDump, options: ReadOptions, runner: Runner) -> NewDump:
    name, plugin_warnings = raw.name, list[Problem]()
    try:
        reader, content, encoding = _unpacked(data, raw, options, plugin_warnings)
        id = unpack.dump_id(content)
        raw.is_catalogue = options.is_catalogue or id in options.catalogues
        reader.read(content if isinstance(content, bytes) else unpack.with_whole_letters(content), raw)
        slots.map_own_keys(raw, reader.name)
        public = [_with_privacy(one, reader, raw) for one in raw.entries if not private.is_personal(one.fields)]
        personal, raw.entries = len(raw.entries) - len(public), public
        dump = Dump(id, name, reader.name, taken=raw.taken, heading_day=raw.heading_day)
        entries, faults = _entries(raw, dump, options.date_order, runner)
        _point_out_shared_identifiers(entries, raw)
        if not entries:
            _check_empty_dump(name, reader, [*faults, *raw.warnings], personal)
    except ShelfError as error:
        error.problems += tuple(plugin_warnings)  # A plugin that failed may be the one that this file needs.
        raise
    warnings = sorted([*plugin_warnings, *faults, *raw.warnings], key=lambda problem: problem.line or 0)
    return NewDump(
        dump,
        entries,
        skipped=len(faults),
        warnings=warnings,
        total=raw.total,
        is_cut=raw.is_cut,
        encoding=encoding,
        next_cursor=raw.next_cursor,
        not_kept=_not_kept(raw, entries),
        notices=raw.notices,
        personal=personal,
        slots=() if any(entry.backup for entry in entries) else raw.slots,  # A backup is restored as it is.
        outline=raw.outline,
        is_catalogue=raw.is_catalogue,
        is_mapped=slots.is_mapped(raw),
    )


def _with_privacy(raw_entry: RawEntry, reader: Reader, raw: RawDump) -> RawEntry:
    """Add what the file as a whole says about whose its notes and keywords are."""
    if reader.name == PUBLISHED_FORMAT:
        return raw_entry._replace(fields={"is_public": True} | raw_entry.fields)
    if raw.has_tags_as_keywords:
        return raw_entry._replace(fields=raw_entry.fields | {"own_keywords": raw_entry.fields.get("keywords")})
    return raw_entry


def _not_kept(raw: RawDump, entries: Sequence[Entry]) -> list[str]:
    names = dict.fromkeys(name for raw_entry in raw.entries for name in raw_entry.fields.get("not_kept", ()))
    for entry in entries:
        names |= dict.fromkeys(own_keys.names_left_out(raw.entries[entry.position - 1].fields, entry.facts.extra))
    return [clean(name[:_LONGEST_NAME]) for name in islice(names, _MOST_NAMES)]


def _unpacked(data: bytes, raw: RawDump, options: ReadOptions, plugin_warnings: list[Problem]) -> _Unpacked:
    data = unpack.unzipped(data, raw)
    reader = formats.reader_named(options.format) if options.format else formats.reader_for_bytes(data)
    if reader and reader.takes_bytes:
        return _Unpacked(reader, data)
    text, encoding = unpack.as_text(data, raw.name, options.encoding)
    return _Unpacked(reader or formats.reader_for_text(text, raw.name, plugin_warnings), text, encoding)


def _check_empty_dump(name: str, reader: Reader, problems: list[Problem], personal: int) -> None:
    if problems:
        first = problems[0]
        raise not_a_dump(name, f"No paper could be read. {first.cause}", first.remedy, first.line or 1)
    if personal:
        raise not_a_dump(name, "This holds only e-mails, letters or the like, and no papers", "Export some papers.")
    if not reader.may_be_empty:
        raise not_a_dump(name, f"Read as {reader.name}, this holds no papers", "Check the file and --format.")


def _entries(raw: RawDump, dump: Dump, date_order: str, runner: Runner) -> tuple[list[Entry], list[Problem]]:
    """Return the cleaned entries, and a problem for each raw entry that gave none."""
    own_keys.settle_dates((raw_entry.fields for raw_entry in raw.entries), date_order)
    date_order = date_order or _proven_date_order(raw.entries)
    results = runner.each(f"Reading {raw.name}", partial(_cleaned, date_order), raw.entries)
    entries, faults = [], []
    for position, (raw_entry, result) in enumerate(zip(raw.entries, results, strict=True), 1):
        if isinstance(result, dates.AmbiguousDateError):
            raise _ambiguous_date(raw_entry, raw.name)
        if isinstance(result, ValueError):
            cause = f"Entry {position} was skipped: {result}"
            faults.append(Problem(cause, "Mend it and ingest it again.", raw.name, raw_entry.line))
        else:
            entry, complaints = result
            listed_on = raw_entry.fields.get("listed_on", "")
            entries.append(entry._replace(dump=dump.id, position=position, line=raw_entry.line, listed_on=listed_on))
            for cause in complaints:
                raw.warnings.append(Problem(cause, "Correct it and ingest it again.", raw.name, raw_entry.line))
    return entries, faults


def _point_out_shared_identifiers(entries: Sequence[Entry], raw: RawDump) -> None:
    """In a list that is kept by hand, a new item often starts as a copy of another, and keeps its link."""
    first_with: dict[str, Entry] = {}
    for entry in (entry for entry in entries if entry.facts.arxiv and not entry.is_whole_paper):
        first = first_with.setdefault(entry.facts.arxiv, entry)
        if (
            first.facts.title != entry.facts.title
            and not compare(*(Profile(one.facts, one) for one in (first, entry))).is_same
        ):
            cause = f"This entry has the arXiv identifier {entry.facts.arxiv}, and so has {excerpt(first.facts.title)}"
            raw.warn(raw.entries[entry.position - 1].line, cause, "Correct the wrong one, and ingest it again.")


def _proven_date_order(raw_entries: list[RawEntry]) -> str:
    given = (raw_entry.fields.get(key) for raw_entry in raw_entries for key in ("date", "year", "updated"))
    return dates.day_order(date for date in given if isinstance(date, str))


def _cleaned(date_order: str, raw_entry: RawEntry) -> tuple[Entry, list[str]] | ValueError:
    """Return the entry with the complaints about it, or the reason why it cannot be read."""
    if raw_entry.fault:
        return UnreadableError(raw_entry.fault)
    try:
        return private.clean_apart(raw_entry.fields, date_order)
    except (UnreadableError, dates.AmbiguousDateError) as error:
        return error


def _ambiguous_date(raw_entry: RawEntry, name: str) -> ShelfError:
    date = excerpt(date_text(raw_entry.fields.get("date") or raw_entry.fields.get("year")))
    cause = f"The date {date} is ambiguous: its day or its month may come first"
    return refusal(cause, "Add `--date-order dmy` or `--date-order mdy`.", name, raw_entry.line)
