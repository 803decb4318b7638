"""What our JSON Lines export says besides each paper's file, so that it serves as a backup.

A line's `history` has what its facts do not tell, so that the dumps of the old site change nothing in the new one.
"""

from collections.abc import Sequence
from typing import Any

from site_builder.biblio.repair import repair
from site_builder.library.match.evidence import compare
from site_builder.library.match.keys import fingerprints
from site_builder.library.match.profile import Profile, title_key
from site_builder.library.shelf import OpenPaper, Shelf
from site_builder.model.dump import Entry
from site_builder.model.fields import FIELDS, IDENTIFIERS, Facts
from site_builder.store.site import DROPPED, paper_files

_FOR_MATCHING = (
    "title",
    "authors",
    "date",
    *IDENTIFIERS,
    "venue",
    "volume",
    "issue",
    "pages",
    "abstract",
    "is_snippet",
)


def history_of(shelf: Shelf, paper: OpenPaper) -> dict[str, Any]:
    """Return the `history` of a paper's line: the values that edits hide, the removed items, and its other entries."""
    entries = shelf.entries(paper)
    if not entries:
        return {}
    given, says = shelf.combined(paper, entries), shelf.says(paper).facts
    edited = (name for name in paper.edits.values if name in FIELDS and _words(given, name) != _words(says, name))
    history = {
        "unedited": {name: getattr(given, name) for name in sorted(edited)},
        "removed": dict(sorted(paper.edits.removed.items())),
        "records": _other_entries(shelf, paper, entries, given),
    }
    return {key: value for key, value in history.items() if value}


def _other_entries(shelf: Shelf, paper: OpenPaper, entries: Sequence[Entry], given: Facts) -> list[dict[str, Any]]:
    """Return the entries that the owner merged into the paper, and those that its facts alone would not match."""
    merges = (merge for merge in shelf.history.merges_into(paper.id) if merge.chosen_title)
    former_slugs = {part: merge.other_slug for merge in merges for part in shelf.history.parts(merge.other)}
    whole, found = Profile(given), set()
    for entry in entries:
        slug = former_slugs.get(shelf.history.home(entry.ref), "")
        if slug or (entry.facts != given and not compare(Profile(entry.facts), whole).is_same):
            found.add((slug, _for_matching(entry.facts)))
    return [{"slug": slug} | facts.known() for slug, facts in sorted(found, key=repr)]


def _words(facts: Facts, name: str) -> str:
    return title_key(repair(str(getattr(facts, name))))


def _for_matching(facts: Facts) -> Facts:
    return Facts(**{name: getattr(facts, name) for name in _FOR_MATCHING if name != "date" or not facts.date_inferred})


def fingerprints_of_dropped(shelf: Shelf) -> set[str]:
    """Return the fingerprints of this site's dropped papers, which are all that a backup has of them."""
    papers = (shelf.open(shelf.id_of(path)) for path in paper_files(shelf.content, DROPPED).values())
    found: set[str] = set()
    for paper in (paper for paper in papers if paper.is_dropped):
        found.update(*map(fingerprints, [entry.facts for entry in shelf.entries(paper)] or [shelf.says(paper).facts]))
    return found
