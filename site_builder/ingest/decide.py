"""The owner's decisions: merge, split, drop, keep apart, and undoing each."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import permutations

from site_builder.ingest.combine import combine, edited_list, former_titles, with_edits
from site_builder.ingest.match.evidence import compare
from site_builder.ingest.match.profile import Profile, title_key
from site_builder.ingest.shelf import OpenPaper, Shelf
from site_builder.model.dump import Entry
from site_builder.model.errors import refusal
from site_builder.model.fields import NO_FACTS, Facts
from site_builder.store import paper_file
from site_builder.store.decisions import DISTINCT, FOLDER, MERGE, SPLIT, Decision
from site_builder.text import dates, slugs

_CHOSEN = ("title", "abstract", "arxiv", "doi")
_OWN_LISTS = ("topics", "not_topics", "aliases")


def _now(shelf: Shelf) -> str:
    """The time, with a count that orders decisions made within one second."""
    return f"{dates.now():%Y-%m-%dT%H:%M:%SZ} #{len(shelf.decisions) + 1:06}"


def apart_pairs(decisions: Iterable[Decision]) -> set[tuple[str, str]]:
    return {(a, b) for decision in decisions if decision.decision != MERGE for a, b in permutations(decision.papers, 2)}


def merge(shelf: Shelf, keep_name: str, other_name: str) -> tuple[str, str]:
    keep, other = shelf.existing(keep_name), shelf.existing(other_name)
    if keep is other:
        raise refusal("A paper cannot be merged with itself", "Name two different papers.")
    merge_papers(shelf, keep, other, keep.settled().facts)
    return keep.slug, other.slug


def merge_papers(shelf: Shelf, keep: OpenPaper, other: OpenPaper, stands: Facts = NO_FACTS) -> None:
    """`stands` has the title, abstract and identifiers that the owner has chosen, if any."""
    kept, lost = keep.settled(), other.settled()
    refs = (tuple(entry.ref for entry in opened.entries) for opened in (keep, other))
    texts = keep.text(), other.text()
    decision = Decision(MERGE, _now(shelf), (keep.slug, other.slug), next(refs), next(refs), *texts)
    keep.entries += other.entries
    derived = combine(keep.entries)
    facts = with_edits(kept.facts, keep.derived, with_edits(lost.facts, other.derived, derived))
    if not stands.waiting:
        facts = facts._replace(**{name: value for name in _CHOSEN if (value := getattr(stands, name))})
    titles = (*facts.former_titles, kept.facts.title, lost.facts.title)
    keep.paper = kept._replace(
        facts=facts._replace(former_titles=former_titles(facts.title, titles)),
        topics=tuple(dict.fromkeys((*kept.topics, *lost.topics))),
        not_topics=tuple(dict.fromkeys((*kept.not_topics, *lost.not_topics))),
        aliases=tuple(dict.fromkeys((*kept.aliases, lost.slug, *lost.aliases))),
        notes="\n\n".join(dict.fromkeys(filter(None, (kept.notes, _displaced_abstract(other, facts), lost.notes)))),
    )
    keep.derived = derived
    keep.restore(paper_file.with_own_keys_of(texts[1], keep.text()), keep.slug)
    shelf.record(decision._replace(kept_after=keep.text()))
    other.entries, other.paper = [], None


def _displaced_abstract(other: OpenPaper, merged: Facts) -> str:
    """An abstract that the owner wrote, and that the merged paper has no place for, becomes a note."""
    paper = other.settled()
    is_lost = paper.facts.abstract not in (other.derived.abstract, merged.abstract)
    return paper.styled_abstract or paper.facts.abstract if is_lost else ""


def _unmerge(shelf: Shelf, decision: Decision) -> OpenPaper:
    keep, other = map(shelf.open, decision.papers[:2])
    if keep.paper is None or other.paper is not None:
        remedy = f"Undo the later decision about `{keep.slug}` first, or restore its file."
        raise refusal(f"`{keep.slug}` and `{other.slug}` are no longer as the merge left them", remedy, decision.path)
    current, text, entries = keep.settled(), keep.text(), keep.entries
    merged = paper_file.parse(decision.kept_after, keep.slug, decision.path, [])
    at_merge = combine([entry for entry in entries if entry.ref in (*decision.kept_entries, *decision.other_entries)])
    unedited = with_edits(merged.facts, at_merge, keep.derived)
    source = keep.source
    for opened, before, refs in (
        (keep, decision.kept_before, decision.kept_entries),
        (other, decision.other_before, decision.other_entries),
    ):
        opened.restore(before, decision.path)
        opened.entries = [entry for entry in entries if entry.ref in refs]
        opened.derived = combine(opened.entries)
    original, lost = keep.settled(), other.settled()
    if text != decision.kept_after:  # Edited since: those edits stay with the paper that was kept.
        lists = {
            name: edited_list(*(getattr(paper, name) for paper in (current, merged, original))) for name in _OWN_LISTS
        }
        notes = current.notes.replace(merged.notes, original.notes, 1) if merged.notes else current.notes
        keep.paper = current._replace(
            facts=with_edits(current.facts, unedited, original.facts), notes=notes.strip("\n")
        )
        keep.paper, keep.source = keep.paper._replace(**lists), source  # type: ignore[arg-type]
    for entry in entries:
        if entry.ref not in (*decision.kept_entries, *decision.other_entries):
            scores = [compare(Profile(entry.facts), Profile(paper.facts)).score for paper in (original, lost)]
            (other if scores[1] > scores[0] else keep).entries.append(entry)
    shelf.forget(decision)
    return other


def _latest(decisions: Iterable[Decision]) -> list[Decision]:
    return sorted(decisions, key=lambda decision: decision.time, reverse=True)


def split(shelf: Shelf, name: str) -> list[str]:
    """Back into the papers that were merged into it, or else into its records."""
    opened = shelf.existing(name)
    before = opened.text()
    merges = [
        found
        for found in _latest(shelf.decisions.values())
        if found.decision == MERGE and found.papers[0] == opened.slug
    ]
    pieces = [_unmerge(shelf, decision) for decision in merges] or _split_records(shelf, opened)
    papers = (opened.slug, *(piece.slug for piece in pieces))
    shelf.record(Decision(SPLIT, _now(shelf), papers, kept_before=before))
    return list(papers)


def _split_records(shelf: Shelf, opened: OpenPaper) -> list[OpenPaper]:
    if len(opened.entries) < 2:
        raise refusal(f"`{opened.slug}` comes from one record, so there is nothing to split", "Name a merged paper.")
    by_record: defaultdict[tuple[object, ...], list[Entry]] = defaultdict(list)
    for entry in opened.entries:
        facts = entry.facts
        by_record[facts.title, facts.abstract, facts.authors, facts.arxiv, facts.doi, facts.venue].append(entry)
    groups = list(by_record.values()) if len(by_record) > 1 else [[entry] for entry in opened.entries]
    title = title_key(opened.settled().facts.title)
    # The record that gave the paper its URL keeps it.
    groups.sort(
        key=lambda group: (
            slugs.slugify(group[0].facts.title) != opened.slug,
            title_key(group[0].facts.title) != title,
        )
    )
    opened.entries = groups[0]
    pieces = []
    for group in groups[1:]:
        piece = shelf.open(slugs.unused(slugs.slugify(combine(group).title), shelf.taken, group[0].ref))
        piece.entries = group
        piece.settled()
        pieces.append(piece)
    return pieces


def keep_apart(shelf: Shelf, first: str, second: str) -> None:
    papers = shelf.existing(first).slug, shelf.existing(second).slug
    if papers[0] == papers[1]:
        raise refusal("That is one paper", "Name two different papers.")
    shelf.record(Decision(DISTINCT, _now(shelf), papers))


def drop(shelf: Shelf, name: str) -> str:
    opened = shelf.existing(name)
    opened.dropped = True
    return opened.slug


def undo(shelf: Shelf, slug: str) -> str:
    """Reverse the latest decision about a paper. Returns what was done, in words."""
    if shelf.has_file(slug) and (opened := shelf.open(slug)).dropped:
        opened.dropped = False
        return f"Brought back {slug}."
    decision = next((found for found in _latest(shelf.decisions.values()) if slug in found.papers), None)
    if decision is None:
        raise refusal(
            f"No decision about `{slug[:200]}` is on record",
            "Give the slug of a merged, split or dropped paper.",
            FOLDER,
        )
    if decision.decision == MERGE:
        _unmerge(shelf, decision)
        return f"Parted {decision.papers[1]} from {decision.papers[0]} again."
    shelf.forget(decision)
    if decision.decision == DISTINCT:
        return f"{' and '.join(decision.papers)} may be matched again."
    keep, *pieces = map(shelf.existing, decision.papers)
    for piece in pieces:
        merge_papers(shelf, keep, piece, paper_file.parse(decision.kept_before, slug, decision.path, []).facts)
    return f"Joined {len(decision.papers)} papers into {keep.slug} again."
