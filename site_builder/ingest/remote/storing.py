"""Stores what `fetch`, `enrich` and `add` brought as dumps like any other, and remembers who was asked and when."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from site_builder.biblio import dates, links
from site_builder.ingest.read.dump import NewDump
from site_builder.ingest.remote.fetching import Download
from site_builder.ingest.remote.looking_up import Answer, Batch, Found, Plan, memory_key, tells_more
from site_builder.ingest.take.add_dumps import ADDED, add_dumps
from site_builder.ingest.take.keep import select_entries
from site_builder.ingest.take.keep_top import Top
from site_builder.ingest.take.report import Report, report_on
from site_builder.library.open_and_save import changing
from site_builder.library.shelf import OpenPaper, Shelf
from site_builder.model.dump import Dump, Entry
from site_builder.model.fields import NO_FACTS, Facts
from site_builder.store.history import visits
from site_builder.store.site import Site
from site_builder.text.slugs import short_hash

_DUMP_ID_LENGTH = 16


def store_downloads(site: Site, downloads: Sequence[Download], top: Top | None) -> Report:
    with changing(site) as shelf:
        dumps = [_dump_of_download(shelf, download) for download in downloads]
        warnings = [warning for download in downloads for warning in download.warnings]
        texts = select_entries(shelf, dumps, top)
        report = report_on(shelf, texts, add_dumps(shelf, texts), warnings)
        _mark_taken_back(shelf, [notice for download in downloads for notice in download.notices])
        _remember(shelf, visits.FETCHED, {one.name: one.reached for one in downloads if one.reached})
    return _counting_repeats(report, downloads)


def _dump_of_download(shelf: Shelf, download: Download) -> NewDump:
    """Each day's reply overlaps the last, so an entry that is on file, word for word, is not stored again."""
    alike = shelf.lookalikes([entry.facts for entry in download.entries])
    on_file = {entry.facts for paper in alike for entry in shelf.entries(paper)}
    entries = [entry for entry in download.entries if entry.facts not in on_file]
    dump = Dump(_dump_id(entries), download.name, download.format)
    return NewDump(dump, _placed_in(dump, entries), skipped=download.skipped, keep=download.keep)


def _counting_repeats(report: Report, downloads: Sequence[Download]) -> Report:
    """The entries that were not stored again still count as read and as known."""
    files = []
    for file, download in zip(report.files, downloads, strict=True):
        read = len(download.entries)
        files.append(file._replace(read=read, seen=read - file.new - file.passed_over))
    return report._replace(files=files)


class Stored(NamedTuple):
    joined: list[tuple[str, str]]  # The pairs that turned out to be one paper.
    retracted: list[str]  # The slugs of those that turned out to be retracted.
    withdrawn: list[str]


def store_answer(site: Site, plan: Plan, batch: Batch, answer: Answer) -> Stored:
    """Store what is news, tell the plan what became of the batch's papers, and remember that they were asked for."""
    news = {
        paper.slug: match
        for paper in batch.papers
        if (match := answer.matches.get(paper.slug)) and tells_more(paper.facts, match.facts)
    }
    with changing(site) as shelf:
        still_there = {paper.id: entry for slug, entry in news.items() if (paper := shelf.with_slug(slug))}
        joined = _add_to_papers(shelf, f"{batch.service} look-up", batch.lookup.format, still_there)
        by_notices = _mark_taken_back(shelf, answer.notices)
        opened = (shelf.with_slug(paper.slug) for paper in batch.papers)
        now = [shelf.says(paper)._replace(id=paper.id) for paper in opened if paper and paper.path]
        plan.note_answer(batch.ids_of(answer.matches), now, merged_away=[other for _, other in joined])
        _remember(shelf, visits.LOOKED_UP, {memory_key(paper): dates.today() for paper in now if plan.may_rest(paper)})
    before = {paper.slug: paper.facts for paper in batch.papers}
    after = [*by_notices.items(), *((paper.slug, paper.facts) for paper in now)]
    retracted = {slug for slug, facts in after if facts.retracted and not before.get(slug, NO_FACTS).retracted}
    withdrawn = {slug for slug, facts in after if facts.withdrawn and not before.get(slug, NO_FACTS).withdrawn}
    return Stored(joined, sorted(retracted), sorted(withdrawn))


def store_found(
    shelf: Shelf, homes: Mapping[Entry, OpenPaper | None], found: Mapping[Entry, Sequence[Found]]
) -> dict[Entry, OpenPaper]:
    """Store the pasted entries that have no paper yet as a dump of today, and all else that was found as look-ups.

    Return the paper of each pasted entry.
    """
    new = {pasted: _first_entry(pasted, found[pasted]) for pasted, paper in homes.items() if not paper}
    dump = Dump(_dump_id(list(new.values()), [dates.today()]), ADDED, "ids")
    entries = _placed_in(dump, list(new.values()))
    if entries:
        add_dumps(shelf, select_entries(shelf, [NewDump(dump, entries)]), restore=True)
    ids = {pasted: shelf.id_of(entry.ref) for pasted, entry in zip(new, entries, strict=True)}
    ids |= {pasted: paper.id for pasted, paper in homes.items() if paper}
    for pasted, answers in found.items():
        for batch, entry in answers:
            paper = shelf.open(shelf.history.whole(ids[pasted]))
            facts = shelf.says(paper).facts
            is_stored = any(_with_pasted(entry, pasted).facts == one.facts for one in shelf.entries(paper))
            if not is_stored and (tells_more(facts, entry.facts) or not set(entry.facts.links) <= set(facts.links)):
                _add_to_papers(shelf, f"{batch.service} look-up", batch.lookup.format, {paper.id: entry})
    return {pasted: shelf.open(shelf.history.whole(id)) for pasted, id in ids.items()}


def _first_entry(pasted: Entry, found: Sequence[Found]) -> Entry:
    """This entry names the file. A whole reference may tell more than a service, and a typed title never does."""
    whole = next((entry for _, entry in found if not entry.facts.waiting), None)
    return _with_pasted(whole, pasted) if whole and not pasted.facts.authors else pasted


def _with_pasted(entry: Entry, pasted: Entry) -> Entry:
    """The paper must be found again by what was pasted."""
    ours, theirs = pasted.facts, entry.facts
    values: dict[str, Any] = ours.identifiers() | theirs.identifiers()
    values |= {"links": links.distinct(theirs.links + ours.links), "code": links.distinct(theirs.code + ours.code)}
    return entry._replace(facts=theirs._replace(**values))


def _mark_taken_back(shelf: Shelf, notices: Sequence[Facts]) -> dict[str, Facts]:
    """Of the papers that notices retract or withdraw, marks those that the site has. Returns the marks, by slug."""
    retracted = {one for notice in notices if notice.retracted for one in (notice.doi, notice.pmid) if one}
    withdrawn = {one for notice in notices if notice.withdrawn for one in (notice.doi, notice.pmid) if one}
    marks = {}
    for paper in shelf.lookalikes(notices) if notices else ():
        facts = shelf.says(paper).facts
        is_retracted = not facts.retracted and not retracted.isdisjoint((facts.doi, facts.pmid))
        is_withdrawn = not facts.withdrawn and not withdrawn.isdisjoint((facts.doi, facts.pmid))
        if paper.path and (is_retracted or is_withdrawn):
            marks[paper] = Facts(doi=facts.doi, pmid=facts.pmid, retracted=is_retracted, withdrawn=is_withdrawn)
    name = "Retraction notices" if any(mark.retracted for mark in marks.values()) else "Withdrawal notices"
    _add_to_papers(shelf, name, "crossref", {paper.id: Entry(mark) for paper, mark in marks.items()})
    return {paper.slug: mark for paper, mark in marks.items()}


def _add_to_papers(shelf: Shelf, name: str, format: str, by_id: Mapping[str, Entry]) -> list[tuple[str, str]]:
    """Gives each paper its entry, in a dump that is no news. Returns the pairs that turn out to be one paper."""
    if not by_id:
        return []
    ids, entries = list(by_id), list(by_id.values())
    dump = Dump(_dump_id(entries, ids), name, format, lookup=True)
    new = NewDump(dump, _placed_in(dump, entries), homes=dict(enumerate(ids, 1)))
    return add_dumps(shelf, select_entries(shelf, [new])).placed.joined


def _remember(shelf: Shelf, path: str, days: Mapping[str, str]) -> None:
    if days:
        visits.write(shelf.content, path, visits.with_visits(visits.read(shelf.content.root, path), days))


def _dump_id(entries: Sequence[Entry], looked_up_for: Sequence[str] = ()) -> str:
    return short_hash(repr([entry.facts for entry in entries]) + " ".join(looked_up_for), _DUMP_ID_LENGTH)


def _placed_in(dump: Dump, entries: Sequence[Entry]) -> list[Entry]:
    return [entry._replace(dump=dump.id, position=position) for position, entry in enumerate(entries, 1)]


def note_outcomes(site: Site, downloads: Sequence[Download], remember_failures: bool) -> None:
    """A success always clears a source's failures. A failure is only written down on request."""
    before = visits.read(site.root, visits.FAILING)
    answered = {download.name for download in downloads if not download.failures}
    failing = {name: visit for name, visit in before.items() if name not in answered}
    if remember_failures:
        failing = visits.with_visits(failing, {one.name: dates.today() for one in downloads if one.failures})
    if failing != before:
        with changing(site) as shelf:
            visits.write(shelf.content, visits.FAILING, failing)
