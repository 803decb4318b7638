"""Our JSON Lines export is a backup: besides its entry, each line brings what the owner had written."""

from collections.abc import Collection, Sequence
from typing import Any

from site_builder.ingest.match.evidence import compare
from site_builder.ingest.match.profile import Profile
from site_builder.ingest.papers.shelf import OpenPaper, Shelf
from site_builder.model.dump import Entry, Ref
from site_builder.model.errors import ShelfError, refusal
from site_builder.model.fields import FIELDS, NO_FACTS
from site_builder.model.paper import Comment, Paper
from site_builder.store import front_matter, paper_file, yamlio
from site_builder.store.edits import Edits, edits_in
from site_builder.store.record import mark
from site_builder.store.three_way import keep_both


def homes(shelf: Shelf, entries: Sequence[Entry]) -> dict[Ref, str]:
    """In the site that it was made from, each line is the paper of its slug."""
    found = {}
    for entry in entries:
        if entry.is_whole_paper and (paper := shelf.with_slug(entry.wanted_slug)):
            facts = shelf.says(paper).facts
            if facts == entry.facts or compare(Profile(facts), Profile(entry.facts)).is_same:
                found[entry.ref] = paper.id
    return found


def restore(shelf: Shelf, entries: Sequence[Entry], new_papers: Collection[OpenPaper]) -> None:
    """What a paper on file has already, it keeps."""
    new = set(new_papers)
    for entry in entries:
        if entry.backup:
            paper, dump = shelf.open(shelf.id_of(entry.ref)), shelf.history.dump(entry.dump)
            try:
                edits = _edits_in(entry, entry.backup)
            except (ShelfError, TypeError, ValueError, AttributeError) as error:
                cause = error.problems[0].cause if isinstance(error, ShelfError) else "A value has the wrong type"
                remedy = "Correct it, or export the papers again."
                raise refusal(f"Entry {entry.position} is no sound backup: {cause}", remedy, dump.name) from None
            values = dict(edits.values)
            if paper not in new or values.get("added") == dump.day_added:
                values.pop("added", None)
            aliases = [alias for alias in edits.added.get("aliases", ()) if shelf.claim_alias(alias)]
            on_file = set(paper.edits.notes.split("\n\n")) - {""}
            notes = "\n\n".join(part for part in edits.notes.split("\n\n") if part not in on_file)
            edits = Edits(values, {**edits.added, "aliases": tuple(aliases)}, edits.removed, notes)
            paper.edits = keep_both(paper.edits, edits, "The backup")


def _edits_in(entry: Entry, line: dict[str, Any]) -> Edits:
    edited = [name for name in line.get("edited") or () if name in FIELDS]
    paper = _as_if_typed(line, edited)
    edits = edits_in(paper)
    values = {key: value for key, value in edits.values.items() if key not in FIELDS or key in edited}
    removed = {}
    for name in edited:
        value = getattr(paper.facts, name)
        if value == getattr(NO_FACTS, name):
            values[name] = value
        elif name in edits.added:
            removed[name] = tuple(mark(item) for item in getattr(entry.facts, name) if item not in value)
    return edits._replace(values=values, removed=removed)


def _as_if_typed(line: dict[str, Any], edited: Sequence[str]) -> Paper:
    """Through the text of a file, so that it is checked as any file is."""
    values = {key: value for key, value in (line.get("extra") or {}).items() if key not in paper_file.KEYS}
    values |= {name: line.get(name) for name in (*edited, "not_topics", "aliases", "added") if name != "abstract"}
    values |= {"title": line.get("title") or "?", "topics": line.get("chosen_topics"), "pick": line.get("pick") or None}
    comments = [Comment(key, " ".join(text.split("\n"))) for key, text in line.get("comments") or ()]
    if not all(comment.text.startswith("#") for comment in comments):
        raise ValueError(comments)
    source = "".join(yamlio.field(key, value) for key, value in values.items())
    source = front_matter.edit(source, {}, paper_file.KEYS, comments) if comments else source
    abstract = (line.get("abstract_markdown") or "") if "abstract" in edited else ""
    return paper_file.parse(paper_file.assemble(source, abstract, line.get("notes") or ""), "", "", [])
