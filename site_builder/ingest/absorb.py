"""Taking read dumps onto the shelf: the step that `ingest`, `fetch` and `enrich` share."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from site_builder.ingest import years
from site_builder.ingest.combine import combine
from site_builder.ingest.decide import apart_pairs, merge_papers
from site_builder.ingest.match.cluster import Comparer, Groups, join_matches
from site_builder.ingest.match.evidence import DOUBTFUL_FROM
from site_builder.ingest.match.keys import candidate_pairs
from site_builder.ingest.read import NewDump
from site_builder.ingest.shelf import OpenPaper, Shelf
from site_builder.model.dump import Dump, Entry
from site_builder.text import dates, slugs


@dataclass
class Outcome:
    new: list[int] = field(default_factory=list)  # For each dump, how many papers it brought.
    known: list[bool] = field(default_factory=list)  # For each dump, whether its text was ingested before.
    new_slugs: list[str] = field(default_factory=list)
    reasons: Counter[str] = field(default_factory=Counter)
    joined: list[tuple[str, str]] = field(default_factory=list)  # Papers on file that turned out to be one.
    doubtful: int = 0
    corrected_years: list[str] = field(default_factory=list)
    deleted: set[str] = field(default_factory=set)  # Papers of known dumps whose files the owner has deleted.


def absorb(shelf: Shelf, dumps: Sequence[NewDump], restore: bool = False) -> Outcome:
    outcome = Outcome()
    entries: list[Entry] = []
    targets: dict[str, str] = {}
    for new in dumps:
        known = shelf.dumps.get(new.dump.id)
        outcome.known.append(known is not None)
        if known is None:
            entries += _register(shelf, new)
            targets |= {entry.ref: new.looked_up_for[entry.position] for entry in new.entries if new.looked_up_for}
        elif new.dump.taken and known.year_from not in ("", "given"):
            _set_year(shelf, known._replace(taken=new.dump.taken), int(new.dump.taken[:4]), "given")
            outcome.corrected_years.append(known.id)
    founded = _place(shelf, entries, targets, outcome)
    outcome.corrected_years += _correct_years(shelf)
    for new, is_known in zip(dumps, outcome.known, strict=True):
        outcome.new.append(_restored(shelf, new.dump, outcome, restore) if is_known else founded[new.dump.id])
    return outcome


def _restored(shelf: Shelf, dump: Dump, outcome: Outcome, restore: bool) -> int:
    """Papers whose files were deleted stay so, unless `restore` is set. Returns how many came back."""
    without_file = [shelf.open(slug) for slug in set(shelf.papers_of(dump.id).values()) if not shelf.has_file(slug)]
    deleted = [opened for opened in without_file if opened.paper is None and opened.entries]
    if not restore:
        outcome.deleted.update(opened.slug for opened in deleted)
        return 0
    outcome.new_slugs += (opened.settled().slug for opened in deleted)
    return len(deleted)


def _next_time(shelf: Shelf) -> str:
    """Now, but always after the last dump, so that the order of arrival is on record."""
    latest = max((dump.added for dump in shelf.dumps.values()), default="1970-01-01T00:00:00Z")
    time = max(dates.now(), dt.datetime.fromisoformat(latest) + dt.timedelta(milliseconds=1))
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _register(shelf: Shelf, new: NewDump) -> list[Entry]:
    """Put a dump on the shelf. Returns its entries, each with its year and the day as of which it speaks."""
    dump = new.dump._replace(added=_next_time(shelf))
    entries = [entry._replace(as_of=entry.as_of or dump.taken or entry.facts.date) for entry in new.entries]
    days = [entry.yearless_day for entry in entries if entry.yearless_day]
    if days or dump.heading_day:
        printed = (int(entry.facts.year) for entry in entries if entry.facts.date)
        year, source = (int(dump.taken[:4]), "given") if dump.taken else years.guess([dump.heading_day, *days], printed)
        dump = years.dump_in_year(dump, year, source)
        entries = [years.entry_in_year(entry, year, dump) for entry in entries]
    if entries:
        shelf.dumps[dump.id] = dump
    return entries


def _place(shelf: Shelf, entries: list[Entry], targets: dict[str, str], outcome: Outcome) -> Counter[str]:
    """Give each entry to the paper that it is, or to a new one. Returns how many papers each dump founded."""
    incoming = [entry.facts for entry in entries]
    shelf.work_out_keys(incoming)
    nearby = dict.fromkeys([*shelf.lookalikes(map(shelf.keys, incoming)), *targets.values()])
    on_file = [(opened, facts) for opened in map(shelf.open, nearby) for facts in opened.records()]
    owners, first_new = [opened for opened, _ in on_file], len(on_file)
    records = [*(facts for _, facts in on_file), *incoming]
    shelf.work_out_keys(records)

    groups, first_record = Groups(len(records)), dict[str, int]()
    for number, opened in enumerate(owners):
        groups.join(number, first_record.setdefault(opened.slug, number))
    for number, entry in enumerate(entries if targets else (), first_new):
        groups.join(number, first_record[targets[entry.ref]])
    apart = apart_pairs(shelf.decisions.values())

    def kept_apart(ours: list[int], theirs: list[int]) -> bool:
        one, other = ({name for at in group if at < first_new for name in owners[at].names} for group in (ours, theirs))
        return any((name, other_name) in apart for name in one for other_name in other)

    comparer = Comparer(records)
    matches = comparer.matches(candidate_pairs([shelf.keys(facts) for facts in records], first_new), DOUBTFUL_FROM)
    same = [match for match in matches if match.verdict.is_same]
    joined = join_matches(comparer, same, groups, kept_apart if apart else lambda *_: False)
    outcome.reasons.update(match.verdict.reason for match in joined)
    unjoined = {frozenset((id(groups.of(one)), id(groups.of(other)))) for one, other, _ in matches}
    outcome.doubtful = sum(len(pair) == 2 for pair in unjoined)

    founders: Counter[str] = Counter()
    for group in groups.all():
        arrived = [entries[at - first_new] for at in group if at >= first_new]
        if not arrived:
            continue
        held = list({owners[at].slug: owners[at] for at in group if at < first_new}.values())
        opened = _survivor(shelf, held, outcome) if held else shelf.open(_new_slug(shelf, arrived))
        opened.entries += arrived
        if opened.paper is None:
            opened.settled()
            founders[arrived[0].dump] += 1
            outcome.new_slugs.append(opened.slug)
    return founders


def _survivor(shelf: Shelf, held: list[OpenPaper], outcome: Outcome) -> OpenPaper:
    """Of papers that turn out to be one, the oldest keeps its URL. A dropped one never takes a living one with it."""

    def seniority(opened: OpenPaper) -> tuple[object, ...]:
        added = min((shelf.dumps[entry.dump].added for entry in opened.entries), default="")
        return (
            opened.paper is None,
            opened.dropped,
            opened.paper and opened.paper.facts.waiting,
            added,
            opened.slug,
        )

    keep, *others = sorted(held, key=seniority)
    for other in others:
        if other.paper is None:  # Its file was deleted or renamed.
            keep.entries, other.entries = keep.entries + other.entries, []
        elif not other.dropped:
            merge_papers(shelf, keep, other)
            outcome.joined.append((keep.slug, other.slug))
    return keep


def _new_slug(shelf: Shelf, entries: list[Entry]) -> str:
    facts = combine(entries)
    hint = next((entry.wanted_slug for entry in entries if entry.wanted_slug), "")
    slug = hint if slugs.is_slug(hint) and hint != "index.html" else slugs.slugify(facts.title)
    return slugs.unused(slug, shelf.taken, repr(facts)) if slug in shelf.taken else slug


def _set_year(shelf: Shelf, dump: Dump, year: int, source: str) -> None:
    dump = shelf.dumps[dump.id] = years.dump_in_year(dump, year, source)
    for slug in shelf.papers_of(dump.id).values():
        shelf.open(slug)
    for opened in shelf.opened():
        opened.entries = [
            years.entry_in_year(entry, year, dump) if entry.dump == dump.id else entry for entry in opened.entries
        ]


def _correct_years(shelf: Shelf) -> list[str]:
    """Settle each guessed year for which a paper gives proof. One settled dump may prove the year of the next."""
    corrected: list[str] = []
    while True:
        votes: defaultdict[str, Counter[int]] = defaultdict(Counter)
        for opened in shelf.opened():
            for entry in opened.entries:
                if entry.yearless_day and shelf.dumps[entry.dump].year_from in years.GUESSES:
                    votes[entry.dump] += years.proven_years(entry, (other.facts for other in opened.entries))
        proven = {dump_id: count for dump_id, count in votes.items() if count}
        if not proven:
            return corrected
        for dump_id, count in proven.items():
            _set_year(shelf, shelf.dumps[dump_id], max(sorted(count), key=count.__getitem__), "paper")
        corrected += proven
