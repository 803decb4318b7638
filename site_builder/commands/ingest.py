"""`papershelf ingest`: files, folders or standard input into content/."""

from collections.abc import Sequence
from typing import NamedTuple

from site_builder.ingest.absorb import absorb
from site_builder.ingest.dump_files import read_dump_files
from site_builder.ingest.read import ReadOptions
from site_builder.ingest.report import Report, report_on
from site_builder.ingest.shelf import Shelf
from site_builder.model.errors import refuse_warnings
from site_builder.store.site import Site


class Options(NamedTuple):
    reading: ReadOptions = ReadOptions()
    date: str = ""
    dry_run: bool = False
    strict: bool = False
    restore: bool = False


def ingest(site: Site, paths: Sequence[str], options: Options) -> Report:
    dumps, warnings = read_dump_files(site, paths, options.reading, options.date)
    if options.strict:
        refuse_warnings(warnings)
    shelf = Shelf(site)
    outcome = absorb(shelf, dumps, options.restore)
    report = report_on(shelf, dumps, outcome, warnings)
    if not options.dry_run:
        shelf.save()
    return report
