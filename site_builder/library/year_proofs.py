"""Correcting the guessed years of the dumps on file, when a paper proves one. The rules are in years.py."""

from collections import Counter, defaultdict

from site_builder.library import years
from site_builder.library.shelf import Shelf
from site_builder.model.dump import Dump


def change_dump(shelf: Shelf, dump: Dump) -> None:
    """Store the changed dump, and open its papers so that they are derived again."""
    shelf.history.put(dump)
    shelf.papers_in(dump.id)


def correct_years(shelf: Shelf) -> list[str]:
    """Settle each guessed year that an open paper proves, which may prove the next. Return those dumps' ids."""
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
    """Work out all proven years anew, since the dump that proved them may be gone."""
    for dump in shelf.history.dumps():
        if dump.year_from == "paper" and not dump.replaced:
            entries = shelf.entries_as_read(dump.id)
            change_dump(shelf, years.with_own_year(dump._replace(taken=""), entries))
    correct_years(shelf)
