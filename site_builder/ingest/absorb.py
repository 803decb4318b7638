"""Taking read dumps onto the shelf: the step that `ingest`, `fetch` and `enrich` share."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from site_builder.ingest import years
from site_builder.ingest.combine import combine
from site_builder.ingest.decide import apart_pairs, merge_holdings
from site_builder.ingest.match.cluster import Comparer, Groups, join_matches
from site_builder.ingest.match.evidence import DOUBTFUL_FROM
from site_builder.ingest.match.keys import candidate_pairs, match_keys_of_all
from site_builder.ingest.readers import Harvest
from site_builder.ingest.shelf import Holding, Shelf
from site_builder.model.paper import Dump, Entry, Facts, Progress
from site_builder.runtime.parallel import Workers, batches
from site_builder.text import dates, slugs


class Arrival(NamedTuple):
    harvest: Harvest
    name: str
    taken: str = ""
    targets: Mapping[int, str] | None = None  # From `enrich`: the paper that each entry was looked up for.


@dataclass
class Outcome:
    new: list[int] = field(default_factory=list)  # For each arrival, how many papers it brought.
    known: list[bool] = field(default_factory=list)  # For each arrival, whether its text was ingested before.
    new_slugs: list[str] = field(default_factory=list)
    reasons: Counter[str] = field(default_factory=Counter)
    joined: list[tuple[str, str]] = field(default_factory=list)  # Papers on file that turned out to be one.
    doubtful: int = 0
    corrected_years: list[str] = field(default_factory=list)


def absorb(shelf: Shelf, arrivals: Sequence[Arrival], progress: Progress) -> Outcome:
    outcome = Outcome()
    entries: list[Entry] = []
    hints: dict[str, str] = {}
    targets: dict[str, str] = {}
    for arrival in arrivals:
        harvest = arrival.harvest
        outcome.known.append(harvest.id in shelf.dumps)
        if harvest.id not in shelf.dumps:
            entries += _register(shelf, arrival)
            hints |= {f"{harvest.id}:{at}": cleaned.slug for at, cleaned in harvest.entries if cleaned.slug}
            targets |= {f"{harvest.id}:{at}": slug for at, slug in (arrival.targets or {}).items()}
        elif arrival.taken and shelf.dumps[harvest.id].year_from not in ("", "given"):
            _set_year(shelf, shelf.dumps[harvest.id]._replace(taken=arrival.taken), int(arrival.taken[:4]), "given")
            outcome.corrected_years.append(harvest.id)
    founders = _place(shelf, entries, hints, targets, outcome, progress)
    outcome.new = [
        0 if known else founders[arrival.harvest.id] for arrival, known in zip(arrivals, outcome.known, strict=True)
    ]
    outcome.corrected_years += _correct_years(shelf)
    return outcome


def _next_time(shelf: Shelf) -> str:
    """Now, but always after the last dump, so that the order of arrival is on record."""
    latest = max((dump.added for dump in shelf.dumps.values()), default="1970-01-01T00:00:00Z")
    time = max(dates.now(), dt.datetime.fromisoformat(latest) + dt.timedelta(milliseconds=1))
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _register(shelf: Shelf, arrival: Arrival) -> list[Entry]:
    harvest = arrival.harvest
    taken = arrival.taken or harvest.taken
    dump = Dump(harvest.id, arrival.name, harvest.format, _next_time(shelf), taken, harvest.heading_day)
    dump = dump._replace(lookup=arrival.targets is not None)
    days = [cleaned.day for _, cleaned in harvest.entries if cleaned.day]
    year = 0
    if days or harvest.heading_day:
        printed = (int(cleaned.facts.date[:4]) for _, cleaned in harvest.entries if cleaned.facts.date)
        year, source = (int(taken[:4]), "given") if taken else years.guess([harvest.heading_day, *days], printed)
        dump = years.dump_in_year(dump, year, source)
    entries = []
    for position, cleaned in harvest.entries:
        entry = Entry(cleaned.facts, dump.id, position, cleaned.version, cleaned.updated or taken or cleaned.facts.date)
        entries.append(years.entry_in_year(entry, cleaned.day, year, dump) if year else entry)
    if entries:
        shelf.dumps[dump.id] = dump
    return entries


def _compute_keys(shelf: Shelf, records: list[Facts], progress: Progress) -> None:
    work = batches([facts for facts in dict.fromkeys(records) if facts not in shelf.known_keys], 500)
    with Workers(len(records)) as workers:
        for done, (batch, keys) in enumerate(zip(work, workers.map(match_keys_of_all, work), strict=True), 1):
            shelf.known_keys.update(zip(batch, keys, strict=True))
            progress("Matching papers", min(500 * done, len(records)), len(records))


def _place(
    shelf: Shelf,
    entries: list[Entry],
    hints: dict[str, str],
    targets: dict[str, str],
    outcome: Outcome,
    progress: Progress,
) -> Counter[str]:
    """Give each entry to the paper that it is, or to a new one. Returns how many papers each dump founded."""
    incoming = [entry.facts for entry in entries]
    _compute_keys(shelf, incoming, progress)
    nearby = dict.fromkeys([*shelf.lookalikes(map(shelf.keys, incoming)), *targets.values()])
    on_file = [(holding, facts) for holding in map(shelf.open, nearby) for facts in holding.records()]
    owners, first_new = [holding for holding, _ in on_file], len(on_file)
    records = [*(facts for _, facts in on_file), *incoming]
    _compute_keys(shelf, records, progress)

    groups, first_record = Groups(len(records)), dict[str, int]()
    for number, holding in enumerate(owners):
        groups.join(number, first_record.setdefault(holding.slug, number))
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
        holding = _survivor(shelf, held, outcome) if held else shelf.open(_new_slug(shelf, arrived, hints))
        holding.entries += arrived
        if holding.paper is None:
            holding.settled()
            founders[arrived[0].dump] += 1
            outcome.new_slugs.append(holding.slug)
    return founders


def _survivor(shelf: Shelf, held: list[Holding], outcome: Outcome) -> Holding:
    """Of papers that turn out to be one, the oldest keeps its URL. A dropped one never takes a living one with it."""

    def seniority(holding: Holding) -> tuple[object, ...]:
        added = min((shelf.dumps[entry.dump].added for entry in holding.entries), default="")
        return (
            holding.paper is None,
            holding.dropped,
            holding.paper and holding.paper.facts.waiting,
            added,
            holding.slug,
        )

    keep, *others = sorted(held, key=seniority)
    for other in others:
        if other.paper is None:  # Its file was deleted or renamed.
            keep.entries, other.entries = keep.entries + other.entries, []
        elif not other.dropped:
            merge_holdings(shelf, keep, other)
            outcome.joined.append((keep.slug, other.slug))
    return keep


def _new_slug(shelf: Shelf, entries: list[Entry], hints: dict[str, str]) -> str:
    facts = combine(entries)
    hint = next((hints[entry.ref] for entry in entries if entry.ref in hints), "")
    slug = hint if slugs.is_slug(hint) and hint != "index.html" else slugs.slugify(facts.title)
    return slugs.unused(slug, shelf.taken, repr(facts)) if slug in shelf.taken else slug


def _set_year(shelf: Shelf, dump: Dump, year: int, source: str) -> None:
    dump = shelf.dumps[dump.id] = years.dump_in_year(dump, year, source)
    for slug in shelf.papers_of(dump.id).values():
        shelf.open(slug)
    for holding in shelf.opened():
        holding.entries = [
            years.entry_in_year(entry, entry.facts.date[5:] * entry.year_omitted, year, dump)
            if entry.dump == dump.id
            else entry
            for entry in holding.entries
        ]


def _correct_years(shelf: Shelf) -> list[str]:
    """Settle each guessed year for which a paper gives proof. One settled dump may prove the year of the next."""
    corrected: list[str] = []
    while True:
        votes: defaultdict[str, Counter[int]] = defaultdict(Counter)
        for holding in shelf.opened():
            for entry in holding.entries:
                if entry.year_omitted and shelf.dumps[entry.dump].year_from in years.GUESSES:
                    votes[entry.dump] += years.proven_years(entry, (other.facts for other in holding.entries))
        proven = {dump_id: count for dump_id, count in votes.items() if count}
        if not proven:
            return corrected
        for dump_id, count in proven.items():
            _set_year(shelf, shelf.dumps[dump_id], max(sorted(count), key=count.__getitem__), "paper")
        corrected += proven
