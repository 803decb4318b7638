"""What an ingest says about a dump's columns and the owner's own fields."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence

from site_builder.biblio import dates
from site_builder.errors import Problem, ShelfError, excerpt
from site_builder.ingest.clean import own_keys
from site_builder.ingest.read.dump import NewDump
from site_builder.ingest.take.keep import Taken
from site_builder.library.shelf import OpenPaper, Shelf
from site_builder.model.dump import Entry
from site_builder.model.fields import FIELDS
from site_builder.model.own_fields import OwnField
from site_builder.model.paper import Paper
from site_builder.store.papers import own_values
from site_builder.store.papers.record import OWN_KEY
from site_builder.store.settings import own_fields


def undeclared(texts: Sequence[Taken], declared: Sequence[OwnField]) -> dict[str, str]:
    """Return the own keys that could be fields, with the type that their values suggest."""
    columns: defaultdict[str, list[object]] = defaultdict(list)
    for entry in (entry for text in texts for entry in text.whole.entries):
        for key, value in entry.facts.extra:
            columns[key].append(value)
    names = {field.name for field in declared}
    free = (key for key in columns if key not in names and own_fields.is_free(key))
    return {key: own_values.guessed_type(list(dict.fromkeys(columns[key]))) for key in free}


def warnings(shelf: Shelf, texts: Sequence[Taken], declared: Sequence[OwnField]) -> Iterator[Problem]:
    names = {field.name for field in declared}
    for text in texts if declared else ():
        if not text.whole.is_mapped:
            yield from _missed_columns(text.whole, declared)
        papers: dict[str, OpenPaper] = {}
        for part in text.dumps:
            for entry in part.entries:
                id = shelf.id_of((part.dump.id, entry.position)) if names & dict(entry.facts.extra).keys() else ""
                if id and (paper := shelf.open(id)).is_published:
                    papers[paper.path] = paper
                    yield from _outvoted(shelf, paper, entry, declared, text.whole.dump.name)
        for path, paper in papers.items():
            yield from _wrong_values(shelf.says(paper), declared, path)


def _missed_columns(new: NewDump, declared: Sequence[OwnField]) -> Iterator[Problem]:
    names = {field.name for field in declared}
    filled = {slot.field.removeprefix(OWN_KEY) for slot in new.slots} & names
    # A sheet that has the club's other columns, but no meetings, more likely dates those than the papers.
    schedule = next((field.name for field in declared if field.schedule and filled and field.name not in filled), "")
    for slot in new.slots:
        key = own_keys.key_for(slot.name)
        meant = key if key in names else schedule if slot.field == "date" and _has_days(new) else ""
        if meant and slot.field in FIELDS:
            cause = f"{excerpt(slot.name)} was read as the paper's `{slot.field}`, and not as your field `{meant}`"
            remedy = f"To change that, ingest it with --map {shlex.quote(f'{slot.name}={OWN_KEY}{meant}')}."
            yield Problem(cause, remedy, new.dump.name)


def _has_days(new: NewDump) -> bool:
    return all(dates.is_day(entry.facts.date) for entry in new.entries if entry.facts.date)


def _outvoted(
    shelf: Shelf, paper: OpenPaper, entry: Entry, declared: Sequence[OwnField], file: str
) -> Iterator[Problem]:
    """Warn where two rows give one paper different values, since it keeps only one of them."""
    given, kept = dict(entry.facts.extra), dict(shelf.combined(paper, shelf.entries(paper)).extra)
    lost = [
        f"`{field.name}` {excerpt(str(given[field.name]))}"
        for field in declared
        if field.name in given and given[field.name] != kept.get(field.name)
    ]
    if lost:
        cause = f"Another entry for the same paper goes before this one's {', '.join(lost)}"
        yield Problem(cause, f"Write what is right into {paper.path}.", file, entry.line)


def _wrong_values(paper: Paper, declared: Sequence[OwnField], path: str) -> Iterator[Problem]:
    """Warn of values that do not fit their field's type, at which the next build would stop."""
    for field in declared:
        try:
            own_values.read(field, own_values.written_on(paper, field))
        except ShelfError as error:
            yield from (problem._replace(file=path) for problem in error.problems)
