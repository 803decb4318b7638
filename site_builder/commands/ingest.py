"""`papershelf ingest`: files, folders or standard input into content/."""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from site_builder.analyse.topics.rules import share_unsorted
from site_builder.ingest import years
from site_builder.ingest.absorb import Arrival, Outcome, absorb
from site_builder.ingest.readers import read_dump
from site_builder.ingest.readers.base import NotADumpError
from site_builder.ingest.shelf import Shelf
from site_builder.model import limits
from site_builder.model.errors import Problem, ShelfError, refusal, refuse_warnings
from site_builder.model.paper import Paper, Progress
from site_builder.runtime import files
from site_builder.store import config
from site_builder.store.site import Site
from site_builder.text.clean import clean

_SAMPLE = 300


class Options(NamedTuple):
    date: str = ""
    format: str = ""
    date_order: str = ""
    dry_run: bool = False
    strict: bool = False
    restore: bool = False


class FileReport(NamedTuple):
    file: str
    format: str
    read: int
    new: int
    seen: int
    skipped: int
    known: bool


@dataclass
class Report:
    files: list[FileReport]
    papers: int
    outcome: Outcome
    warnings: list[Problem]
    guessed_years: Counter[tuple[str, str, str]]  # Papers, by dump name, year and what the guess rests on.
    corrected_years: list[str]
    waiting: int
    deleted: int
    unsorted_share: float


def ingest(site: Site, paths: Sequence[str], options: Options, progress: Progress) -> Report:
    warnings: list[Problem] = []
    arrivals = list(_read_all(paths, options, warnings, progress))
    if not arrivals and warnings:
        raise ShelfError(*warnings)
    if not arrivals:
        warnings.append(Problem("This folder holds no files", "Put dumps into it.", paths[0]))
    if options.strict:
        refuse_warnings(warnings)
    return store(site, Shelf(site, progress), arrivals, options, warnings, progress)


def store(
    site: Site, shelf: Shelf, arrivals: list[Arrival], options: Options, warnings: list[Problem], progress: Progress
) -> Report:
    topics = config.load_topics(site.root)
    outcome = absorb(shelf, arrivals, progress)
    deleted = _deleted_papers(shelf, arrivals, outcome, options.restore)
    added = [shelf.open(slug) for slug in outcome.new_slugs]
    papers: list[Paper] = [holding.settled() for holding in added]
    guessed = Counter(
        (shelf.dumps[entry.dump].name, paper.facts.date[:4], shelf.dumps[entry.dump].year_from)
        for holding, paper in zip(added, papers, strict=True)
        if paper.facts.date_inferred
        for entry in [entry for entry in holding.entries if entry.year_omitted][:1]
    )
    readable = [paper for paper in papers if not paper.facts.waiting]
    unsorted = share_unsorted(readable[:: 1 + len(readable) // _SAMPLE], topics)
    if not options.dry_run:
        shelf.save(progress)
    reports = [
        FileReport(
            arrival.name, harvest.format, len(harvest.entries), new, len(harvest.entries) - new, harvest.skipped, known
        )
        for arrival, new, known in zip(arrivals, outcome.new, outcome.known, strict=True)
        for harvest in [arrival.harvest]
    ]
    corrected = [shelf.dumps[dump_id].name for dump_id in outcome.corrected_years]
    return Report(
        reports,
        shelf.paper_count(),
        outcome,
        warnings,
        guessed,
        corrected,
        len(papers) - len(readable),
        deleted,
        unsorted,
    )


def _deleted_papers(shelf: Shelf, arrivals: list[Arrival], outcome: Outcome, restore: bool) -> int:
    """How many papers of known dumps the owner has deleted. They stay deleted unless `restore` is set."""
    deleted = set()
    for index, arrival in enumerate(arrivals):
        slugs = shelf.papers_of(arrival.harvest.id).values() if outcome.known[index] else ()
        for holding in [shelf.open(slug) for slug in dict.fromkeys(slugs) if not shelf.has_file(slug)]:
            if holding.paper is None and holding.entries and restore:
                outcome.new_slugs.append(holding.settled().slug)
                outcome.new[index] += 1
            elif holding.paper is None and holding.entries:
                deleted.add(holding.slug)
    return len(deleted)


def _read_all(paths: Sequence[str], options: Options, warnings: list[Problem], progress: Progress) -> Iterator[Arrival]:
    named = [(file, file != path) for path in paths for file in _files(path)]
    for file, is_from_folder in named:
        shown = "standard input" if file == "-" else file
        try:
            harvest = read_dump(_bytes(file, shown), shown, options.format, options.date_order, progress)
        except NotADumpError as error:
            if not is_from_folder:
                raise
            warnings += [problem._replace(cause=f"Left out. {problem.cause}") for problem in error.problems]
        else:
            warnings += harvest.warnings
            name = "stdin" if file == "-" else clean(os.path.basename(file))
            yield Arrival(harvest, name, options.date or years.day_in_name(name))


def _files(path: str) -> list[str]:
    if path != "-" and Path(path).is_dir():
        return [os.path.join(path, name) for name in files.walk(path) if not files.is_hidden(name)]
    if path != "-" and not Path(path).exists():
        raise refusal("There is no such file or folder", "Check the path; it is relative to where you are.", path)
    return [path]


def _bytes(file: str, shown: str) -> bytes:
    if file != "-" and Path(file).is_file():
        return files.read_bytes(file, limits.DUMP_BYTES, shown)
    chunks: list[bytes] = []
    with open(sys.stdin.fileno() if file == "-" else file, "rb", closefd=file != "-") as stream:
        while chunk := stream.read(limits.MB):
            chunks.append(chunk)
            if len(chunks) * limits.MB > limits.DUMP_BYTES:
                raise files.too_large(shown, limits.DUMP_BYTES)
    return b"".join(chunks)
