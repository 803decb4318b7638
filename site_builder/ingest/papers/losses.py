"""What papers lose when entries go, and removing those that nothing speaks for any more."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from site_builder.ingest.papers import decide
from site_builder.ingest.papers.shelf import OpenPaper, Shelf
from site_builder.model.fields import Facts
from site_builder.store import editions
from site_builder.store.decisions import MERGE


@dataclass
class Losses:
    """What became of the papers whose entries were taken away or replaced, by their slugs."""

    removed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # They have no entry left, but the owner wrote on them.
    changed: list[str] = field(default_factory=list)


def facts_now(shelf: Shelf, papers: Iterable[OpenPaper]) -> dict[OpenPaper, Facts]:
    """Those of the papers that have a file, to compare with after a change."""
    return {paper: shelf.says(paper).facts for paper in papers if paper.path}


def changed_since(shelf: Shelf, before: Mapping[OpenPaper, Facts]) -> list[str]:
    return [paper.slug for paper, facts in before.items() if paper.path and shelf.says(paper).facts != facts]


def is_listed(shelf: Shelf, homes: Iterable[str]) -> bool:
    """Whether a dump has it. What `enrich` looked up only completes a paper."""
    dumps = (shelf.history.dump(dump_id) for home in homes for dump_id, _ in shelf.history.refs_at(home))
    return any(not dump.lookup and not dump.replaced for dump in dumps)


def remove_unlisted(shelf: Shelf, papers: Iterable[OpenPaper]) -> Losses:
    """Remove those of these papers that no dump has any more, unless the owner wrote on them."""
    losses, gone = Losses(), set[str]()
    in_editions = editions.slugs_named(shelf.content)
    for paper in dict.fromkeys(papers):
        parts = shelf.history.parts(paper.id)
        if is_listed(shelf, parts) or shelf.history.merge_of(paper.id):
            continue
        is_in_edition = not in_editions.isdisjoint((paper.slug, *parts))
        if paper.path and (is_in_edition or decide.has_writing(shelf, paper)):
            losses.kept += [paper.slug] if paper.is_published else []
            continue
        losses.removed += [paper.slug] if paper.path else []
        shelf.history.rehome(dict.fromkeys(shelf.history.refs_of(paper.id), ""))
        paper.path = ""
        gone.update(parts)
    _withdraw_decisions_about(shelf, gone)
    return losses


def _withdraw_decisions_about(shelf: Shelf, gone: set[str]) -> None:
    for decision in shelf.history.decisions():
        left = tuple(id for id in decision.papers if id not in gone)
        if left == decision.papers:
            continue
        homes = {ref: home for ref, home in decision.moved_entries() if shelf.history.has(ref)}
        if len(left) < 2 or decision.decision == MERGE:
            homes = {ref: shelf.history.home(ref) for ref in homes}
            shelf.history.withdraw(decision)
            shelf.history.rehome(homes)
        else:
            shelf.history.amend(decision, decision._replace(papers=left))
