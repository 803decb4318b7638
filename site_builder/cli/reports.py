"""Puts the reports of commands into words."""

import shutil
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from site_builder.cli.console import Console, problems_as_json
from site_builder.text.plural import count_of

if TYPE_CHECKING:
    from site_builder.ingest.take.report import FileReport, Report
    from site_builder.library.doubtful_pairs import Pair
    from site_builder.library.lost_entries import Losses
    from site_builder.model.paper import Paper

_GUESSED_FROM = {"printed": "the years that it does print", "clock": "today's date"}
_FILES_LISTED = 30
_IF_MISREAD = "If its letters look wrong, `papershelf forget` it and name its --encoding."
_FIELDS_LISTED = 20
_SLUGS_LISTED = 20
_AUTHORS_LISTED = 6
_VALUE_CHARS = 80
_MANY_UNSORTED = 0.25
_PRIVATE = {"notes": "the notes", "tags": "the own tags and collections"}


def _totals(report: "Report") -> dict[str, int]:
    return {
        key: sum(getattr(file, key) for file in report.files)
        for key in ("read", "new", "seen", "skipped", "passed_over")
    }


def show_ingest(console: Console, report: "Report", more: dict[str, object], dry_run: bool = False) -> None:
    console.problems("warning", report.warnings)
    declaring = list(_declaring_advice(report))
    if not console.wants_json:
        console.result(*_ingest_lines(report, dry_run), *_advice(report), *declaring)
        return
    for line in (*_advice(report), *declaring):
        console.say(line)
    details = {
        "papers": report.papers,
        "titles": report.titles,
        "files": [file._asdict() for file in report.files],
        "merged": dict(report.outcome.placed.reasons.most_common()),
        "mended": losses_as_json(report.outcome.mended),
        "doubtful": report.outcome.placed.doubtful,
        "guessed_years": report.guessed_years.total(),
        "warnings": problems_as_json(report.warnings),
    }
    if report.removed_private is not None:
        details["removed_private"] = report.removed_private
    if report.losses:
        details |= {
            "added": [paper.slug for paper in report.outcome.placed.new_papers],
            **losses_as_json(report.losses),
        }
    console.json(_totals(report) | details | more)


def _ingest_lines(report: "Report", dry_run: bool) -> Iterator[str]:
    if report.removed_private:
        removed = _private(report.removed_private, "paper")
        yield f"Removed from content/: {removed}. What you have committed is still in git's history."
    elif report.removed_private is not None:
        yield "Found no private notes or tags to remove."
    if report.files or report.removed_private is None:
        yield from _reading_lines(report, dry_run)
    yield total_line(report.papers, dry_run)


def _private(counts: Mapping[str, int], *noun: str) -> str:
    return ", and ".join(f"{_PRIVATE[kind]} of {count_of(count, *noun)}" for kind, count in counts.items())


def _reading_lines(report: "Report", dry_run: bool) -> Iterator[str]:
    width = min(50, max((len(file.file) for file in report.files), default=0))
    for file in report.files if 1 < len(report.files) <= _FILES_LISTED else ():
        skipped = f", {file.skipped:,} skipped" if file.skipped else ""
        known = " (ingested before)" if file.known else ""
        yield f"  {file.file:<{width}}  {file.read:>5,} read, {file.new:>5,} new{skipped}{known}"
    total = _totals(report)
    entries = count_of(total["read"], "entry", "entries")
    passed_over = f" {total['passed_over']:,} passed over," if total["passed_over"] else ""
    taken = f"{total['new']:,} new, {total['seen']:,} already known"
    yield f"Read {entries}: {taken},{passed_over} {total['skipped']:,} skipped."
    if dry_run:
        yield from (f"  + {title}" for title in report.titles)
    if len(report.files) == 1 and report.files[0].known:
        yield "This dump was ingested before."
    if reasons := [f"{count:,} by {reason}" for reason, count in report.outcome.placed.reasons.most_common()]:
        yield f"Merged: {'; '.join(reasons)}."
    yield from joined_lines(report.outcome.placed.joined)
    mended = report.outcome.mended
    if mended.changed or mended.removed or mended.kept:
        yield f"Read again, it mends {count_of(len(mended.changed), 'paper')} and removes {len(mended.removed):,}."
        yield from loss_lines(mended)
    if report.losses:
        changed, removed = len(report.losses.changed), len(report.losses.removed)
        yield f"Synced: {total['new']:,} added, {changed:,} changed, {removed:,} removed."
        yield from _slug_lines("added", [paper.slug for paper in report.outcome.placed.new_papers])
        yield from loss_lines(report.losses)


def total_line(papers: int, dry_run: bool) -> str:
    if dry_run:
        return f"The site would have {count_of(papers, 'paper')}. This was a dry run; nothing was written."
    return f"The site has {count_of(papers, 'paper')}."


def _slug_lines(label: str, slugs: Sequence[str]) -> Iterator[str]:
    yield from (f"  {label:<8} {slug}" for slug in slugs[:_SLUGS_LISTED])
    if len(slugs) > _SLUGS_LISTED:
        yield f"  …and {len(slugs) - _SLUGS_LISTED:,} more {label}; --json lists them all."


def loss_lines(losses: "Losses") -> Iterator[str]:
    yield from _slug_lines("changed", losses.changed)
    yield from _slug_lines("removed", losses.removed)
    if losses.kept:
        papers = count_of(len(losses.kept), "paper")
        yield f"Kept {papers} that no dump lists now, but that you wrote on or linked to; `drop` takes one off:"
        yield from (f"  kept     {slug}" for slug in losses.kept)


def losses_as_json(losses: "Losses") -> dict[str, object]:
    return {"changed": losses.changed, "removed": losses.removed, "kept": losses.kept}


def joined_lines(joined: Sequence[tuple[str, str]]) -> Iterator[str]:
    return (f"{other} turned out to be {keep}; its URL now leads there." for keep, other in joined)


def _privacy_advice(file: "FileReport") -> Iterator[str]:
    if file.not_taken:
        options = " ".join(f"--take {kind}" for kind in file.not_taken)
        yield (
            f"Left in {file.file}, as private: {_private(file.not_taken, 'entry', 'entries')}."
            f" To take them, ingest it with {options}, or set `take:` in site.yml."
        )
    if file.held:
        yield (
            f"content/ still holds from {file.file}: {_private(file.held, 'entry', 'entries')}."
            " To remove them, ingest it with --take none; `papershelf ingest --take none` does so for all files."
        )
    if file.personal:
        items = count_of(file.personal, "personal item")
        yield f"Left out of {file.file}: {items}. E-mails, messages, files and unpublished letters are no papers."


def _some_of(names: Sequence[str]) -> str:
    return ", ".join(names[:_FIELDS_LISTED]) + (", …" if len(names) > _FIELDS_LISTED else "")


def _advice(report: "Report") -> Iterator[str]:
    for file in report.files:
        if file.encoding != "utf-8":
            yield f"Read {file.file} as {file.encoding}. {_IF_MISREAD}"
        if file.own_keys:
            yield f"Kept as own keys from {file.file}: {_some_of(file.own_keys)}. --explain shows them."
        if file.not_kept:
            yield f"Not kept from {file.file}: {_some_of(file.not_kept)}."
        yield from _privacy_advice(file)
    for (name, year, source), count in sorted(report.guessed_years.items()):
        basis = _GUESSED_FROM.get(source, "the day on which it was taken")
        yield (
            f"Guessed the year {year} for {count_of(count, 'paper')} of"
            f" {name}, from {basis}. Ingest it with --date to settle it."
        )
    if report.corrected_years:
        yield f"The year is now certain for {', '.join(report.corrected_years)}."
    if report.outcome.placed.doubtful:
        yield f"Kept {count_of(report.outcome.placed.doubtful, 'doubtful pair')} apart; `papershelf review` shows them."
    if any(file.passed_over and file.judged_before for file in report.files):
        yield 'The settings judge a dump only once. To take more of it, give --keep; --keep "" --keep-top 0 takes all.'
    if any(file.passed_over and not file.new and not file.judged_before for file in report.files):
        yield 'What was passed over is outside --keep, --keep-top or their settings; --keep "" --keep-top 0 takes all.'
    if report.replacements:
        yield f"Not shown as news: {count_of(report.replacements, 'older paper')} listed only for a new version."
    if report.waiting:
        yield f"Waiting for `papershelf enrich`: {count_of(report.waiting, 'paper')} with only an identifier."
    if deleted := len(report.outcome.deleted):
        yield f"Left out {count_of(deleted, 'paper')} whose file was deleted; --restore brings them back."
    if report.unsorted_share >= _MANY_UNSORTED and len(report.outcome.placed.new_papers) >= 5:
        yield (
            f"About {report.unsorted_share:.0%} of the new papers are"
            " unsorted; `papershelf topics suggest` finds topics for them."
        )


def _declaring_advice(report: "Report") -> Iterator[str]:
    from site_builder.store.settings.own_fields import declarations

    if report.undeclared:
        yield "Own keys stay off the site. To show, search and sort by one, put its line into content/site.yml:"
        yield "fields:"
        yield from declarations(report.undeclared)


def paper_lines(papers: Sequence["Paper"], root: Path) -> Iterator[str]:
    """Yield each paper's title, own fields and file. That is given from where the user is, for an editor to open."""
    for paper in papers:
        states = {"draft": paper.is_draft, "pick": paper.pick, "skip": paper.skip, "replaced": paper.is_replacement}
        marks = [*(state for state, holds in states.items() if holds), *paper.topic_slugs]
        marks += filter(None, (paper.facts.standing, "year guessed" if paper.facts.date_inferred else ""))
        title = paper.facts.title + (f" ({paper.facts.other_name})" if paper.facts.other_name else "")
        yield f"{paper.facts.date:<10}  {title}" + (f"  [{', '.join(marks)}]" if marks else "")
        if paper.filled:
            values = (
                f"{field.label}: {textwrap.shorten('; '.join(own), _VALUE_CHARS, placeholder='…')}"
                for field, own in paper.filled
            )
            yield f"{'':<10}  {' · '.join(values)}"
        yield f"{'':<10}  {root / paper.file}"


def _rows(paper: "Paper") -> dict[str, str]:
    facts = paper.facts
    return {
        "slug": paper.slug,
        "title": facts.title,
        "authors": ", ".join(facts.authors[:_AUTHORS_LISTED]) + (", …" if len(facts.authors) > _AUTHORS_LISTED else ""),
        "date": facts.date,
        **{name: getattr(facts, name) for name in ("kind", "venue", "volume", "issue", "pages", "edition")},
        "ids": " ".join(facts.identifiers().values()),
        "abstract": textwrap.shorten(facts.abstract, 160, placeholder="…"),
    }


def pair_lines(pair: "Pair") -> Iterator[str]:
    """Show the two papers side by side, with the evidence and the commands that settle it."""
    width = max(28, (shutil.get_terminal_size((110, 24)).columns - 14) // 2)
    left, right = _rows(pair.first), _rows(pair.second)
    for label in left:
        lines = zip_longest(textwrap.wrap(left[label], width), textwrap.wrap(right[label], width), fillvalue="")
        for at, (one, other) in enumerate(lines):
            yield f"{'' if at else label:<9} {one:<{width}} | {other}".rstrip()
    yield "evidence  " + ", ".join(f"{name} ({weight:+g})" for name, weight in pair.verdict.evidence)
    yield f"if one    papershelf merge {pair.first.slug} {pair.second.slug}"
    yield f"if two    papershelf review --distinct {pair.first.slug} {pair.second.slug}"
    yield ""
