"""What `ingest` and `fetch` tell their user."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from site_builder.analyse.topics.rules import share_unsorted
from site_builder.errors import Problem
from site_builder.ingest.clean import own_keys
from site_builder.ingest.take import own_columns, private_values
from site_builder.ingest.take.add_dumps import Outcome
from site_builder.ingest.take.keep import Taken
from site_builder.library.lost_entries import Losses
from site_builder.library.shelf import OpenPaper, Shelf
from site_builder.store.settings import config, topics_file

_SAMPLE_FOR_TOPICS = 300


class FileReport(NamedTuple):
    file: str
    format: str
    read: int
    new: int
    seen: int
    skipped: int
    passed_over: int
    known: bool
    encoding: str
    own_keys: Sequence[str]
    not_kept: Sequence[str]
    not_taken: Mapping[str, int]  # This counts the entries that came in without their private "notes" or "tags".
    held: Mapping[str, int]  # This counts those that have some on the site, although none were asked for.
    personal: int  # So many e-mails and the like were left out.
    judged_before: bool


class GuessedYear(NamedTuple):
    dump: str
    year: str
    year_from: str


class Report(NamedTuple):
    files: list[FileReport]
    papers: int
    outcome: Outcome
    warnings: list[Problem]
    guessed_years: Counter[GuessedYear]  # This counts the new papers that each guess dates.
    corrected_years: list[str]  # These are the names of dumps.
    titles: list[str]  # These are the titles of the new papers.
    replacements: int
    waiting: int
    unsorted_share: float
    losses: Losses | None  # Only --sync has any.
    undeclared: Mapping[str, str]  # These own keys could be fields, of the type that their values suggest.
    removed_private: Mapping[str, int] | None = None  # This counts the papers that `--take none` has changed, by kind.


def report_on(
    shelf: Shelf, texts: Sequence[Taken], outcome: Outcome, warnings: list[Problem], losses: Losses | None = None
) -> Report:
    files = list(map(_file_report, texts, outcome.new, outcome.known))
    added = outcome.placed.new_papers
    said = list(map(shelf.says, added))
    guessed = (paper for paper, says in zip(added, said, strict=True) if says.facts.date_inferred)
    readable = [paper for paper in said if not paper.facts.waiting]
    sample = readable[:: 1 + len(readable) // _SAMPLE_FOR_TOPICS]
    declared = config.load_settings(shelf.content.root).fields
    return Report(
        files,
        shelf.paper_count(),
        outcome,
        [*warnings, *own_columns.warnings(shelf, texts, declared)],
        guessed_years=Counter(filter(None, (_guessed_year(shelf, paper) for paper in guessed))),
        corrected_years=[shelf.history.dump(dump_id).name for dump_id in outcome.corrected_years],
        titles=[paper.facts.title for paper in said],
        replacements=sum(all(map(shelf.history.is_replacement, shelf.refs(paper))) for paper in added),
        waiting=len(added) - len(readable),
        unsorted_share=share_unsorted(sample, topics_file.load_topics(shelf.content.root)),
        losses=losses,
        undeclared=own_columns.undeclared(texts, declared),
    )


def _file_report(text: Taken, new: int, known: bool) -> FileReport:
    whole, read = text.whole, len(text.whole.entries)
    entries = [entry for part in text.dumps for entry in part.entries]
    seen = read - new - text.passed_over
    return FileReport(
        whole.dump.name,
        whole.dump.format,
        read,
        new,
        seen,
        whole.skipped,
        text.passed_over,
        known,
        whole.encoding,
        own_keys.keys_in(whole.entries),
        whole.not_kept,
        private_values.count_not_taken(entries),
        private_values.count_held(entries, whole.take),
        whole.personal,
        text.was_judged,
    )


def _guessed_year(shelf: Shelf, paper: OpenPaper) -> GuessedYear | None:
    for entry in shelf.entries(paper):
        if entry.yearless_day:
            dump = shelf.history.dump(entry.dump)
            return GuessedYear(dump.name, shelf.says(paper).facts.year, dump.year_from)
    return None


def summed(reports: Sequence[Report]) -> Report | None:
    """Return one report on what was stored in several steps."""
    if not reports:
        return None
    outcome = Outcome()
    for report in reports:
        outcome.placed.add(report.outcome.placed)
    return reports[-1]._replace(
        files=[file for report in reports for file in report.files],
        outcome=outcome,
        warnings=[warning for report in reports for warning in report.warnings],
        guessed_years=sum((report.guessed_years for report in reports), Counter()),
        corrected_years=[name for report in reports for name in report.corrected_years],
        titles=[title for report in reports for title in report.titles],
        replacements=sum(report.replacements for report in reports),
        waiting=sum(report.waiting for report in reports),
        undeclared={},  # A source brings the same keys every day, and its owner need not hear of them each time.
    )
