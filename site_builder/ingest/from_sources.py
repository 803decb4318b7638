"""Storing what `fetch` and `enrich` brought, as dumps like any other."""

from collections.abc import Mapping, Sequence

from site_builder.ingest.absorb import absorb
from site_builder.ingest.changing import changing
from site_builder.ingest.download import Download
from site_builder.ingest.keeping import take
from site_builder.ingest.lookup import Batch, Plan, is_incomplete
from site_builder.ingest.read import NewDump
from site_builder.ingest.report import Report, report_on
from site_builder.ingest.shelf import Shelf
from site_builder.model.dump import Dump, Entry
from site_builder.store import memory
from site_builder.store.site import Site
from site_builder.text.slugs import short_hash

_DUMP_ID_LENGTH = 16


def store_downloads(site: Site, downloads: Sequence[Download]) -> Report:
    with changing(site) as shelf:
        dumps = [_dump_of_download(shelf, download) for download in downloads]
        warnings = [warning for download in downloads for warning in download.warnings]
        texts = take(shelf, dumps)
        report = report_on(shelf, texts, absorb(shelf, texts), warnings)
        if caught_up := [download.name for download in downloads if download.has_caught_up]:
            shelf.content.write(memory.FETCHED, memory.with_visits(site.root, memory.FETCHED, caught_up))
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


def store_matches(site: Site, plan: Plan, batch: Batch, matches: Mapping[str, Entry]) -> list[tuple[str, str]]:
    """Also remembers the papers that no source could complete. Returns the pairs that turned out to be one paper."""
    with changing(site) as shelf:
        still_there = {paper.id: entry for slug, entry in matches.items() if (paper := shelf.with_slug(slug))}
        outcome = absorb(shelf, take(shelf, [_dump_of_matches(batch, still_there)]))
        asked = (shelf.with_slug(paper.slug) for paper in batch.papers if plan.is_done_with(paper))
        papers = [shelf.says(paper) for paper in asked if paper and paper.path]
        if keys := [plan.memory_key(paper) for paper in papers if is_incomplete(paper.facts)]:
            shelf.content.write(memory.LOOKED_UP, memory.with_visits(site.root, memory.LOOKED_UP, keys))
    return outcome.placed.joined


def _dump_of_matches(batch: Batch, matches: Mapping[str, Entry]) -> NewDump:
    ids, entries = list(matches), list(matches.values())
    dump = Dump(_dump_id(entries, ids), f"{batch.service} look-up", batch.lookup.format, lookup=True)
    return NewDump(dump, _placed_in(dump, entries), homes=dict(enumerate(ids, 1)))


def _dump_id(entries: Sequence[Entry], looked_up_for: Sequence[str] = ()) -> str:
    return short_hash(repr([entry.facts for entry in entries]) + " ".join(looked_up_for), _DUMP_ID_LENGTH)


def _placed_in(dump: Dump, entries: Sequence[Entry]) -> list[Entry]:
    return [entry._replace(dump=dump.id, position=position) for position, entry in enumerate(entries, 1)]
