"""`papershelf ingest`: files, folders or standard input into content/."""

from collections.abc import Sequence
from typing import NamedTuple

from site_builder.ingest.dumps.dump_files import read_dump_files
from site_builder.ingest.dumps.read import ReadOptions
from site_builder.ingest.intake.absorb import absorb
from site_builder.ingest.intake.keeping import take
from site_builder.ingest.intake.most_alike import wanted_top
from site_builder.ingest.intake.report import Report, report_on
from site_builder.ingest.intake.sync import sync
from site_builder.ingest.papers.changing import changing
from site_builder.model.errors import refuse_warnings
from site_builder.model.query import Query
from site_builder.store.site import Site


class Options(NamedTuple):
    reading: ReadOptions = ReadOptions()
    date: str = ""
    dry_run: bool = False
    strict: bool = False
    restore: bool = False
    sync: bool = False
    force: bool = False
    keep: str | None = None
    keep_top: int | None = None
    like: str | None = None


def ingest(site: Site, paths: Sequence[str], options: Options) -> Report:
    dumps, warnings = read_dump_files(site, paths, options.reading, options.date)
    if options.strict:
        refuse_warnings(warnings)
    keep = site.settings.keep if options.keep is None else Query(options.keep)
    dumps = [new._replace(keep=keep) for new in dumps]
    with changing(site, dry_run=options.dry_run) as shelf:
        if options.sync:
            texts, outcome, losses = sync(shelf, dumps, options.force, options.restore)
        else:
            texts = take(shelf, dumps, wanted_top(site, options.keep_top, options.like))
            outcome, losses = absorb(shelf, texts, options.restore), None
        return report_on(shelf, texts, outcome, warnings, losses)
