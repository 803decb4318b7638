"""Storing what `fetch` and `enrich` brought, as dumps like any other."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from site_builder.ingest.dumps.read import NewDump
from site_builder.ingest.intake.absorb import absorb
from site_builder.ingest.intake.keeping import take
from site_builder.ingest.intake.most_alike import Top
from site_builder.ingest.intake.report import Report, report_on
from site_builder.ingest.papers.changing import changing
from site_builder.ingest.papers.shelf import Shelf
from site_builder.ingest.remote.download import Download
from site_builder.ingest.remote.lookup import Answer, tells_more
from site_builder.ingest.remote.lookup_plan import Batch, Plan, memory_key
from site_builder.model.dump import Dump, Entry
from site_builder.model.fields import Facts
from site_builder.store import memory
from site_builder.store.site import Site
from site_builder.text import dates
from site_builder.text.slugs import short_hash

_DUMP_ID_LENGTH = 16


def store_downloads(site: Site, downloads: Sequence[Download], top: Top | None) -> Report:
    with changing(site) as shelf:
        dumps = [_dump_of_download(shelf, download) for download in downloads]
        warnings = [warning for download in downloads for warning in download.warnings]
        texts = take(shelf, dumps, top)
        report = report_on(shelf, texts, absorb(shelf, texts), warnings)
        _mark_retracted(shelf, [doi for download in downloads for doi in download.retracts])
        _remember(shelf, memory.FETCHED, {one.name: one.reached for one in downloads if one.reached})
    return _counting_repeats(report, downloads)


def _dump_of_download(shelf: Shelf, download: Download) -> NewDump:
    """Each day's reply overlaps the last. An entry that is on record, word for word, is not recorded again."""
    alike = shelf.lookalikes([entry.facts for entry in download.entries])
    on_record = {entry.facts for paper in alike for entry in shelf.entries(paper)}
    entries = [entry for entry in download.entries if entry.facts not in on_record]
    dump = Dump(_dump_id(entries), download.name, download.format)
    return NewDump(dump, _placed_in(dump, entries), skipped=download.skipped, keep=download.keep)


def _counting_repeats(report: Report, downloads: Sequence[Download]) -> Report:
    """The entries that were not recorded again still count as read and as known."""
    files = []
    for file, download in zip(report.files, downloads, strict=True):
        read = len(download.entries)
        files.append(file._replace(read=read, seen=read - file.new - file.passed_over))
    return report._replace(files=files)


class Stored(NamedTuple):
    joined: list[tuple[str, str]]  # The pairs that turned out to be one paper.
    retracted: list[str]  # The slugs of those that turned out to be retracted.


def store_answer(site: Site, plan: Plan, batch: Batch, answer: Answer) -> Stored:
    """Also tells the plan what became of the batch's papers, and remembers those that have been asked for."""
    news = {
        paper.slug: match
        for paper in batch.papers
        if (match := answer.matches.get(paper.slug)) and tells_more(paper.facts, match.facts)
    }
    with changing(site) as shelf:
        still_there = {paper.id: entry for slug, entry in news.items() if (paper := shelf.with_slug(slug))}
        joined = _add_to_papers(shelf, f"{batch.service} look-up", batch.lookup.format, still_there)
        by_notices = _mark_retracted(shelf, answer.retracts)
        opened = (shelf.with_slug(paper.slug) for paper in batch.papers)
        now = [shelf.says(paper) for paper in opened if paper and paper.path]
        plan.note_answer(answer.matches, now, merged_away=[other for _, other in joined])
        _remember(shelf, memory.LOOKED_UP, {memory_key(paper): dates.today() for paper in now if plan.may_rest(paper)})
    were_retracted = {paper.slug for paper in batch.papers if paper.facts.retracted}
    are_retracted = {*by_notices, *(paper.slug for paper in now if paper.facts.retracted)}
    return Stored(joined, sorted(are_retracted - were_retracted))


def _mark_retracted(shelf: Shelf, identifiers: Sequence[str]) -> list[str]:
    """Of the papers that notices retract, marks those that the site has. Returns their slugs."""
    marks, slugs = {}, []
    retracted = [Facts(pmid=one) if one.isdecimal() else Facts(doi=one) for one in identifiers if one]
    for paper in shelf.lookalikes(retracted) if retracted else ():
        facts = shelf.says(paper).facts
        if paper.path and not facts.retracted and any(one and one in identifiers for one in (facts.doi, facts.pmid)):
            marks[paper.id] = Entry(Facts(doi=facts.doi, pmid=facts.pmid, retracted=True))
            slugs.append(paper.slug)
    _add_to_papers(shelf, "Retraction notices", "crossref", marks)
    return slugs


def _add_to_papers(shelf: Shelf, name: str, format: str, by_id: Mapping[str, Entry]) -> list[tuple[str, str]]:
    """Gives each paper its entry, in a dump that is no news. Returns the pairs that turn out to be one paper."""
    if not by_id:
        return []
    ids, entries = list(by_id), list(by_id.values())
    dump = Dump(_dump_id(entries, ids), name, format, lookup=True)
    new = NewDump(dump, _placed_in(dump, entries), homes=dict(enumerate(ids, 1)))
    return absorb(shelf, take(shelf, [new])).placed.joined


def _remember(shelf: Shelf, path: str, days: Mapping[str, str]) -> None:
    if days:
        memory.write(shelf.content, path, memory.with_visits(memory.read(shelf.content.root, path), days))


def _dump_id(entries: Sequence[Entry], looked_up_for: Sequence[str] = ()) -> str:
    return short_hash(repr([entry.facts for entry in entries]) + " ".join(looked_up_for), _DUMP_ID_LENGTH)


def _placed_in(dump: Dump, entries: Sequence[Entry]) -> list[Entry]:
    return [entry._replace(dump=dump.id, position=position) for position, entry in enumerate(entries, 1)]
