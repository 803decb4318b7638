"""Correcting the years of the dumps on file, when a paper proves one. ingest/years.py has the rules."""

from collections import Counter, defaultdict

from site_builder.ingest import years
from site_builder.ingest.papers.shelf import Shelf
from site_builder.model.dump import Dump


def change_dump(shelf: Shelf, dump: Dump) -> None:
    """Its papers are opened, so that they are derived again."""
    shelf.history.put(dump)
    shelf.papers_in(dump.id)


def correct_years(shelf: Shelf) -> list[str]:
    """Settle each guessed year for which an open paper gives proof, which may prove the next. Returns those dumps."""
    corrected: list[str] = []
    while guessed := {dump.id for dump in shelf.history.dumps() if dump.year_from in years.GUESSES}:
        votes: defaultdict[str, Counter[int]] = defaultdict(Counter)
        for paper in shelf.opened():
            entries = shelf.entries(paper)
            for entry in entries:
                if entry.yearless_day and entry.dump in guessed:
                    votes[entry.dump] += years.proven_years(entry, (other.facts for other in entries))
        proven = {dump_id: max(sorted(count), key=count.__getitem__) for dump_id, count in votes.items() if count}
        if not proven:
            break
        for dump_id, year in proven.items():
            change_dump(shelf, years.in_year(shelf.history.dump(dump_id), year, "paper"))
        corrected += proven
    return corrected


def prove_years_again(shelf: Shelf) -> None:
    """For when a dump is gone that may have been the proof of others' years."""
    for dump in shelf.history.dumps():
        if dump.year_from == "paper" and not dump.replaced:
            entries = shelf.entries_as_read(dump.id)
            change_dump(shelf, years.with_own_year(dump._replace(taken=""), entries))
    correct_years(shelf)
