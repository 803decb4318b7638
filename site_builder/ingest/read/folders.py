"""Reads the dumps in a folder. Pages of one paper each become one dump, so that `forget` and --sync see one thing."""

import os
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from site_builder.errors import Problem
from site_builder.ingest.formats._shared.withheld import WithheldError
from site_builder.ingest.formats.base import NotADumpError
from site_builder.ingest.formats.paper_page import READER as PAGE
from site_builder.ingest.formats.paper_page import BrokenPageError
from site_builder.ingest.read import unpack
from site_builder.ingest.read.dump import NewDump
from site_builder.text.clean import clean
from site_builder.text.plural import count_of

_BUNDLE_PAGE = "index.md"  # Hugo keeps a page in a folder of its own, with its images and its cite.bib.
_BUNDLE_CITATION = "cite.bib"
_LISTING_PAGE = "_index.md"
_FROM_CITATION = "doi pmid isbn venue kind volume issue pages edition series publisher address school degree cite_key"
_MOST_ALIKE_WARNINGS = 3


def read_folder(
    folder: str, files: Sequence[str], read: Callable[[str], NewDump]
) -> tuple[list[NewDump], list[Problem]]:
    """Return the dumps, and warnings about the files that are no dumps."""
    found: dict[str, NewDump] = {}
    left_out: dict[str, list[Problem]] = {}
    bundles: dict[str, str] = {}  # The file of each bundle's page, by its folder.
    closed_bundles: set[str] = set()  # The folders whose page is held back, or cannot be read.
    broken_pages = 0
    for file in sorted(files, key=lambda file: os.path.basename(file) != _BUNDLE_PAGE):
        page = bundles.get(os.path.dirname(file))
        if page and not file.endswith((".bib", ".md")):
            continue
        if _is_in_bundle(file, closed_bundles, folder):
            continue
        try:
            new = read(file)
        except NotADumpError as error:
            broken_pages += isinstance(error, BrokenPageError)
            if isinstance(error, (WithheldError, BrokenPageError)) and os.path.basename(file) == _BUNDLE_PAGE:
                closed_bundles.add(os.path.dirname(file))
            left_out[file] = [problem._replace(cause=f"Left out. {problem.cause}") for problem in error.problems]
            continue
        if page and file.endswith(".bib"):
            if _is_citation_of(found[page], new):
                found[page] = _completed(found[page], new)
            else:
                cause = "Left out. It does not cite just the paper of the page beside it"
                left_out[file] = [Problem(cause, "Ingest it by name if you want it.", file)]
            continue
        found[file] = new
        if new.dump.format == PAGE.name and os.path.basename(file) == _BUNDLE_PAGE:
            bundles[os.path.dirname(file)] = file
    pages = {file: found.pop(file) for file in files if file in found and found[file].dump.format == PAGE.name}
    dumps = [found[file] for file in files if file in found]
    if not pages:
        return dumps, [problem for problems in left_out.values() for problem in problems]
    problems = [problem for file in left_out if os.path.basename(file) != _LISTING_PAGE for problem in left_out[file]]
    return [_as_one(folder, pages)._replace(skipped=broken_pages), *dumps], _without_repeats(problems)


def _is_in_bundle(file: str, bundles: Collection[str], folder: str) -> bool:
    """Beside the index of the whole folder lie other dumps, of which only Hugo's citation is the page's own."""
    parent, name = os.path.split(file)
    is_at_top = Path(parent) == Path(folder)
    return parent in bundles and (name == _BUNDLE_CITATION if is_at_top else not name.endswith(".md"))


def _is_citation_of(page: NewDump, citation: NewDump) -> bool:
    """A bundle that was copied from another may still hold that one's citation."""
    titles = [
        "".join(filter(str.isalnum, entry.facts.title.casefold())) for entry in (*page.entries, *citation.entries)
    ]
    return len(titles) == 2 and titles[0] == titles[1]


def _completed(page: NewDump, citation: NewDump) -> NewDump:
    entry, cited = page.entries[0], citation.entries[0].facts
    missing = {name: getattr(cited, name) for name in _FROM_CITATION.split() if not getattr(entry.facts, name)}
    dump = page.dump._replace(id=unpack.dump_id(f"{page.dump.id} {citation.dump.id}"))
    return page._replace(dump=dump, entries=[entry._replace(facts=entry.facts._replace(**missing))])


def _as_one(folder: str, pages: dict[str, NewDump]) -> NewDump:
    """Make one dump of the pages, named after their folder.

    --sync follows a page by its cite key, or else by its path.
    """
    id = unpack.dump_id("\n".join(new.dump.id for new in pages.values()))
    entries = []
    for position, (file, new) in enumerate(pages.items(), 1):
        entry = new.entries[0]
        key = entry.key or clean(Path(file).relative_to(folder).as_posix())
        entries.append(entry._replace(dump=id, position=position, key=key))
    dump = next(iter(pages.values())).dump._replace(id=id, name=clean(Path(folder).resolve().name))
    warnings = [problem for new in pages.values() for problem in new.warnings]
    not_kept = dict.fromkeys(name for new in pages.values() for name in new.not_kept)
    return NewDump(
        dump,
        entries,
        warnings=_without_repeats(warnings),
        not_kept=list(not_kept),
        slots=list({(slot.shape, slot.name): slot for new in pages.values() for slot in new.slots}.values()),
        is_mapped=any(new.is_mapped for new in pages.values()),
    )


def _without_repeats(problems: Sequence[Problem]) -> list[Problem]:
    """What many files have in common is said once."""
    by_cause: dict[str, list[Problem]] = {}
    for problem in problems:
        by_cause.setdefault(problem.cause, []).append(problem)
    kept = []
    for cause, alike in by_cause.items():
        if len(alike) > _MOST_ALIKE_WARNINGS:
            kept.append(alike[0]._replace(cause=f"{cause} (likewise in {count_of(len(alike) - 1, 'other file')})"))
        else:
            kept += alike
    return kept
