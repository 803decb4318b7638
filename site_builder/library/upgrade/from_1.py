"""From format 1 to 2: ledgers lose their papers to receipts, files gain records, and decisions name ids."""

import datetime as dt
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from site_builder.biblio import dates
from site_builder.library.decisions import Decision
from site_builder.library.decisions.distinct import Distinct
from site_builder.library.decisions.merge import Merge
from site_builder.library.decisions.split import Split
from site_builder.library.match.evidence import compare
from site_builder.library.match.profile import Profile, title_key
from site_builder.library.upgrade import rules_1
from site_builder.model.dump import Dump, Entry, Ref
from site_builder.model.fields import Facts
from site_builder.model.paper import Comment, Paper
from site_builder.runtime.runner import Runner
from site_builder.store.content import Content
from site_builder.store.history import decision_files, format_1
from site_builder.store.history.ledger import Ledger
from site_builder.store.history.receipts import Receipt
from site_builder.store.papers import paper_file, record
from site_builder.store.papers.edits import marks_of, with_marks_for
from site_builder.store.site import DROPPED, PAPERS, paper_files

_CHOSEN_BY_A_MERGE = ("title", "abstract", "arxiv", "doi")


class _OldDecision(NamedTuple):
    """A decision of any kind, with the papers' files as format 1 had them."""

    kind: str
    time: str
    papers: tuple[str, ...]
    other_before: str
    kept_before: str
    kept_after: str
    kept_entries: list[Entry]
    other_entries: list[Entry]

    @property
    def keep(self) -> str:
        return self.papers[0]

    @property
    def other(self) -> str:
        return self.papers[-1]


class _File(NamedTuple):
    slug: str
    path: str
    text: str
    entries: Sequence[Entry]
    chosen: Sequence[Facts] = ()  # This is what the paper's entries gave just before each merge into it.


def upgrade_from_1(content: Content, runner: Runner) -> None:
    dumps, lines = _take_ledgers(content)
    old_decisions = _take_decisions(content, {ref: line.entry for ref, line in lines.items()})
    paths = paper_files(content, DROPPED) | paper_files(content)
    entries_of: defaultdict[str, list[Entry]] = defaultdict(list)
    for line in lines.values():
        entries_of[line.paper].append(line.entry)
    _follow_renamed_files(content, paths, entries_of, {old.other for old in old_decisions})

    chosen: defaultdict[str, list[Facts]] = defaultdict(list)
    for old in old_decisions:
        if old.kind == Merge.KIND:
            chosen[old.keep].append(rules_1.combine(old.kept_entries))
    files = [
        _File(slug, path, content.text(path), entries_of[slug], chosen.get(slug, ()))
        for slug, path in paths.items()
        if slug in entries_of
    ]
    for file, text in zip(files, runner.each("Upgrading papers", _with_record, files), strict=True):
        content.write_text(file.path, text)

    homes = {entry.ref: slug for slug, entries in entries_of.items() for entry in entries}
    for old in reversed(old_decisions):
        decision = _upgraded(old, chosen, dumps, entries_of, homes).as_file()
        content.write(decision.new_path(), decision.render().encode())
    _write_dumps(content, dumps, [line.entry for line in lines.values()], homes)


def _take_ledgers(content: Content) -> tuple[dict[str, Dump], dict[Ref, format_1.Line]]:
    """Read and remove the old ledgers. If two git branches ingested one text under two names, the first counts."""
    dumps: dict[str, Dump] = {}
    lines: dict[Ref, format_1.Line] = {}
    for path in format_1.ledger_paths(content):
        part = format_1.Part(content, path)
        dumps.setdefault(part.dump.id, part.dump)
        lines |= {line.entry.ref: line for line in part.lines()}
        content.write(path, None)
    return dumps, lines


def _take_decisions(content: Content, entries: Mapping[Ref, Entry]) -> list[_OldDecision]:
    """Read and remove the old decisions, in the order of their times: `2025-07-18T09:30:00Z #000002`."""
    by_name = {f"{dump}:{position}": entry for (dump, position), entry in entries.items()}
    all_fields = [format_1.decision_fields(content, path) for path in format_1.decision_paths(content)]
    found = []
    for number, fields in enumerate(sorted(all_fields, key=lambda fields: fields.text("time"))):
        try:
            time = dt.datetime.fromisoformat(fields.text("time").partition(" ")[0])
        except ValueError:
            raise fields.error("time", "This is no time", "Restore the file from git.") from None
        stamp = dates.timestamp(time + dt.timedelta(milliseconds=number))
        texts = map(fields.text, ("other_before", "kept_before", "kept_after"))
        kept, other = (
            [by_name[name] for name in fields.texts(key) if name in by_name]
            for key in ("kept_entries", "other_entries")
        )
        found.append(_OldDecision._make((fields.text("decision"), stamp, fields.texts("papers"), *texts, kept, other)))
        content.write(fields.file, None)
    return found


def _follow_renamed_files(
    content: Content, paths: Mapping[str, str], entries_of: dict[str, list[Entry]], merged_away: set[str]
) -> None:
    """Give a renamed file its entries back, since format 1 left them with the old slug."""
    lost = {slug: Profile(rules_1.combine(entries_of[slug])) for slug in entries_of.keys() - paths.keys() - merged_away}
    by_sign = {sign: slug for slug in sorted(lost) for sign in _signs(lost[slug].facts)}
    for slug in sorted(paths.keys() - entries_of.keys()) if lost else ():
        paper = paper_file.parse(content.text(paths[slug]), slug, paths[slug], [])
        for old_slug in filter(None, map(by_sign.get, _signs(paper.facts))):
            is_free = old_slug in entries_of and not paper.record and slug not in entries_of
            if is_free and compare(lost[old_slug], Profile(paper.facts)).is_same:
                entries_of[slug] = entries_of.pop(old_slug)


def _signs(facts: Facts) -> list[str]:
    return list(filter(None, (*facts.identifiers().values(), title_key(facts.title), facts.abstract)))


def _with_record(file: _File) -> str:
    paper = paper_file.parse(file.text, file.slug, file.path, [])
    if not file.entries:
        return file.text
    if record.id_of(paper.record):  # One git branch was upgraded, while another ingested these in format 1.
        line = str(with_marks_for(paper, [entry.facts for entry in file.entries]))
        return paper_file.render(paper._replace(record=line), (paper, file.text))
    comments = paper.comments
    if paper.record:  # A key of the owner's had that name.
        comments += (Comment(record.KEY, f"# {record.KEY}: {' '.join(paper.record.split())}"),)
    line = str(record.Record(file.slug, marks_of(_as_papershelf_wrote_it(paper, file))))
    return paper_file.render(paper._replace(record=line, comments=comments), (paper, file.text))


def _as_papershelf_wrote_it(paper: Paper, file: _File) -> Facts:
    """Return the facts that are no edits. What a merge chose looked like an edit in format 1, and is none."""
    derived = rules_1.combine(file.entries)
    if not file.chosen:
        return derived
    values: dict[str, Any] = {}
    for name in _CHOSEN_BY_A_MERGE:
        value = getattr(paper.facts, name)
        if value and any(getattr(facts, name) == value for facts in file.chosen):
            values[name] = value
    titles = {title for entry in file.entries for title in (entry.facts.title, *entry.facts.former_titles)}
    former = [title for title in paper.facts.former_titles if title in titles]
    removed = (title for title in derived.former_titles if title not in (*former, paper.facts.title))
    return derived._replace(former_titles=(*former, *removed), **values)


def _upgraded(
    old: _OldDecision,
    chosen: Mapping[str, Sequence[Facts]],
    dumps: Mapping[str, Dump],
    entries_of: defaultdict[str, list[Entry]],
    homes: dict[Ref, str],
) -> Decision:
    """Return the decision in today's form. The entries that an old merge had moved get their own home back."""
    read = partial(paper_file.parse, slug=old.keep, file=decision_files.FOLDER, warnings=[])
    if old.kind == Distinct.KIND:
        return Distinct(papers=old.papers, time=old.time)
    if old.kind == Split.KIND:
        before = read(old.kept_before)
        were_merged = old.other in before.aliases
        title = before.facts.title if were_merged else ""
        return Split(papers=old.papers, time=old.time, title=title, were_merged=were_merged)

    kept, other = read(old.kept_before).facts, read(old.other_before).facts
    at_the_time = [*old.kept_entries, *old.other_entries]
    later = [entry for entry in entries_of[old.keep] if entry not in at_the_time]
    leaving = [*old.other_entries, *(entry for entry in later if _fits_better(entry, other, kept))]
    homes |= {entry.ref: old.other for entry in leaving}
    entries_of[old.other] += leaving
    entries_of[old.keep] = [entry for entry in entries_of[old.keep] if entry not in leaving]

    def with_record(slug: str, text: str, entries: Sequence[Entry]) -> str:
        return _with_record(_File(slug, decision_files.FOLDER, text, entries, chosen.get(slug, ())))

    because = _dump_behind(old, read(old.kept_after).facts, at_the_time, [dumps[one.dump] for one in later])
    return Merge(
        papers=old.papers,
        time=old.time,
        title="" if because or kept.waiting else kept.title,
        because=because,
        other_file=f"{PAPERS}/{old.other}.md",
        other_before=with_record(old.other, old.other_before, old.other_entries),
        kept_before=with_record(old.keep, old.kept_before, old.kept_entries),
        kept_after=with_record(old.keep, old.kept_after, at_the_time),
    )


def _fits_better(entry: Entry, one: Facts, other: Facts) -> bool:
    with_one, with_other = (compare(Profile(entry.facts), Profile(facts)).score for facts in (one, other))
    return with_one > with_other


def _dump_behind(old: _OldDecision, merged: Facts, entries: Sequence[Entry], later_dumps: Sequence[Dump]) -> str:
    """Return the dump that caused a merge, or "". It was an ingest if nothing was chosen and a dump had just come."""
    derived = rules_1.combine(entries)
    if any(getattr(merged, name) != getattr(derived, name) for name in _CHOSEN_BY_A_MERGE):
        return ""
    second, _, _ = old.time.partition(".")
    return next((dump.id for dump in later_dumps if dump.added.partition(".")[0] <= second), "")


def _write_dumps(
    content: Content, dumps: Mapping[str, Dump], entries: Sequence[Entry], homes: Mapping[Ref, str]
) -> None:
    by_dump: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.ref):
        by_dump[entry.dump].append(entry)
    ledger, after = Ledger(content), ""
    for dump in sorted(dumps.values(), key=lambda dump: (dump.added, dump.id)):
        own = by_dump[dump.id]
        receipt = Receipt(
            dump._replace(year=_year(dump, own), after=after), {one.position: homes[one.ref] for one in own}
        )
        content.write(receipt.new_path(), receipt.render().encode())
        ledger.add(dump.id, [_as_read(entry, dump) for entry in own])
        after = dump.added


def _year(dump: Dump, entries: Sequence[Entry]) -> int:
    if not dump.year_from:
        return 0
    given = (entry.facts.year for entry in entries if entry.yearless_day)
    return int(dump.taken[:4] or max(given, default=dump.added[:4]))


def _as_read(entry: Entry, dump: Dump) -> Entry:
    """Return the entry without the dates that were worked out from its dump."""
    if entry.as_of == (dump.taken or entry.facts.date):
        entry = entry._replace(as_of="")
    return entry._replace(facts=entry.facts._replace(date="", date_inferred=False)) if entry.yearless_day else entry
