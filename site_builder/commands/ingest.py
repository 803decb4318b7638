"""`papershelf ingest`: taking files, folders or standard input into content/."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from site_builder.commands.explain import as_remembered, explain
from site_builder.errors import refuse_warnings
from site_builder.ingest.formats.base import NotADumpError
from site_builder.ingest.read.dump import ReadOptions
from site_builder.ingest.read.dump_files import read_dump_files
from site_builder.ingest.read.slots import choices_by_shape, names_in
from site_builder.ingest.take import private_values
from site_builder.ingest.take.add_dumps import add_dumps
from site_builder.ingest.take.keep import remember_passed_over, select_entries
from site_builder.ingest.take.keep_top import wanted_top
from site_builder.ingest.take.report import Report, report_on
from site_builder.ingest.take.section_topics import take_sections
from site_builder.ingest.take.sections import missing_sections, with_sections
from site_builder.ingest.take.sync import sync
from site_builder.library.open_and_save import changing
from site_builder.library.remove_private import remove_private_values
from site_builder.model.query import Query
from site_builder.store import maps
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
    take: Sequence[str] = ()


def ingest(site: Site, paths: Sequence[str], options: Options) -> Report:
    """Without paths there is only `--take none` to do, for the whole site."""
    wishes = options.reading.maps.get(maps.NOW, {})
    try:
        dumps, warnings = (
            read_dump_files(site, paths, as_remembered(site, options.reading), options.date) if paths else ([], [])
        )
    except NotADumpError:
        if wishes and all(map(os.path.isfile, paths)):  # A slip in a slot's name may be the cause.
            explain(site, paths, options.reading)
        raise
    choices = choices_by_shape(wishes, [slot for new in dumps for slot in new.slots], paths[0]) if wishes else {}
    dumps = [with_sections(new, options.take) if new.is_catalogue else new for new in dumps]
    warnings += missing_sections(new for new in dumps if new.is_catalogue)
    if options.strict:
        refuse_warnings(warnings)
    keep = site.settings.keep if options.keep is None else Query(options.keep)
    private_kinds = options.take or site.settings.take
    is_judged_once = not options.sync and (options.keep, options.keep_top, options.like) == (None, None, None)
    dumps = [
        private_values.taking(new, private_kinds)._replace(keep=keep, is_judged_once=is_judged_once) for new in dumps
    ]
    with changing(site, dry_run=options.dry_run) as shelf:
        for shape, chosen in choices.items():
            example = next(new for new in dumps if any(slot.shape == shape for slot in new.slots))
            path = maps.add(shelf.content, shape, chosen, names_in(shape, example.slots), example.dump.name)
            if not options.dry_run:
                shelf.notices.append(f"--map is kept in {path}, for later files of this shape.")
        files = {new.dump: new.entries for new in dumps} if paths else None
        removed = remove_private_values(shelf, files, but=private_kinds) if "none" in private_kinds else None
        if options.sync:
            selections, outcome, losses = sync(shelf, dumps, options.force, options.restore)
        else:
            selections = select_entries(shelf, dumps, wanted_top(site, options.keep_top, options.like))
            outcome, losses = add_dumps(shelf, selections, options.restore), None
            remember_passed_over(shelf, selections)
        told = take_sections(shelf, [text for text in selections if text.whole.is_catalogue])
        shelf.notices += told
        report = report_on(shelf, selections, outcome, warnings, losses)._replace(removed_private=removed)
        return report._replace(unsorted_share=0) if told else report
