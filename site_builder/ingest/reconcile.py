"""Settling what two git branches did to content/: the owner's edits are joined, and all else is derived again."""

from collections.abc import Mapping
from typing import NamedTuple

from site_builder.ingest.intake import sync
from site_builder.ingest.match.evidence import compare
from site_builder.ingest.match.profile import Profile
from site_builder.ingest.papers import dating
from site_builder.ingest.papers.placing import place
from site_builder.ingest.papers.shelf import Shelf
from site_builder.model.errors import Problem, ShelfError
from site_builder.model.fields import Facts
from site_builder.model.paper import Paper
from site_builder.store import conflicts, decisions, ledger, paper_file, receipts, record
from site_builder.store.conflicts import Versions
from site_builder.store.content import Content
from site_builder.store.edits import NO_EDITS, edits_in, replace_edits
from site_builder.store.identity import parse_paper
from site_builder.store.site import DROPPED, PAPERS, is_markdown
from site_builder.store.three_way import NOTES, join
from site_builder.text.decoding import decode
from site_builder.text.slugs import short_hash

_BY_HAND = "Keep what you want between git's markers, delete those, and run `papershelf reconcile` again."


class Namesake(NamedTuple):
    """Two branches gave one slug to two papers. The second has moved to a file of its own."""

    old_id: str
    new_id: str
    first: Facts
    second: Facts


def find_conflicts(content: Content, unmerged: Mapping[str, Versions]) -> dict[str, Versions]:
    """Those that git waits for, and those of papers that were committed with their markers."""
    papers = filter(is_markdown, (*content.paths(PAPERS), *content.paths(DROPPED)))
    marked = (path for path in papers if b"<<<<<<< " in (content.read(path) or b""))
    committed = {path: content.text(path) for path in marked if conflicts.marker_line(content.text(path))}
    return {path: conflicts.sides_of(text) for path, text in committed.items()} | dict(unmerged)


def settle_files(content: Content, found: Mapping[str, Versions]) -> list[Namesake]:
    """Make each file whole again. Refuses, naming all that only the owner can settle."""
    problems: list[Problem] = []
    namesakes: list[Namesake] = []
    for path, versions in found.items():
        try:
            if path.startswith((PAPERS, DROPPED)) and is_markdown(path):
                namesakes += _settle_paper(content, path, versions)
            elif path.startswith((ledger.FOLDER, receipts.FOLDER, decisions.FOLDER)):
                _settle_history(content, path, versions)
            elif versions.ours is None or versions.theirs is None:
                remedy = "Keep it with `git add`, or delete it with `git rm`."
                problems.append(Problem("One branch changed this file and the other deleted it", remedy, path, 1))
            elif line := conflicts.marker_line(content.text(path)):
                problems.append(Problem("Both branches changed this", _BY_HAND, path, line))
        except ShelfError as error:
            problems += error.problems
    if problems:
        raise ShelfError(*problems)
    return namesakes


def _settle_history(content: Content, path: str, versions: Versions) -> None:
    """A file that one branch deleted was forgotten, replaced or undone there, and stays so."""
    if versions.ours is None or versions.theirs is None:
        is_new = versions.base is None
        new = conflicts.as_committed(content.root, path) or content.read(path)
        content.write(path, new if is_new else None)
    elif path.startswith(receipts.FOLDER):
        base, ours, theirs = (receipts.parse((data or versions.ours).decode(), path) for data in versions)
        content.write(path, receipts.joined(base, ours, theirs).render().encode())
    else:
        content.write(path, versions.ours)


def _settle_paper(content: Content, path: str, versions: Versions) -> list[Namesake]:
    """A file that only one branch has stays as it is: whether it belongs is seen from the history."""
    text = content.text(path)
    line = conflicts.marker_line(text)
    if not line:
        if text and versions.ours and versions.theirs:
            content.write_text(path, _with_marks_of_both(text, path, versions))
        return []
    if not versions.ours or not versions.theirs or _has_new_lines(text, path, versions):
        versions = conflicts.sides_of(text)._replace(base=versions.base)
    base_text, our_text, their_text = (decode(data or b"", path).text for data in versions)
    ours, theirs = parse_paper(our_text, path), parse_paper(their_text, path)
    if not base_text and not compare(Profile(ours.facts), Profile(theirs.facts)).is_same and _differ(ours, theirs):
        content.write_text(path, our_text)
        return [_move_aside(content, path, ours, theirs, their_text)]
    if not ours.record:
        ours, our_text, theirs = theirs, their_text, ours
    base = edits_in(parse_paper(base_text, path)) if base_text else NO_EDITS
    edits, clashes = join(base, edits_in(ours), edits_in(theirs))
    if clashes:
        what = ", ".join("the same paragraph of the notes" if key == NOTES else f"`{key}`" for key in clashes)
        raise ShelfError(Problem(f"Both branches edited {what}", _BY_HAND, path, line))
    content.write_text(path, paper_file.render(replace_edits(ours, edits), (ours, our_text)))
    return []


def _differ(ours: Paper, theirs: Paper) -> bool:
    """Whether they came from different entries. An owner's edit may make one paper look like two."""
    marks = record.parse(ours.record).marks
    return not marks or marks != record.parse(theirs.record).marks


def _has_new_lines(text: str, path: str, versions: Versions) -> bool:
    """Whether the owner has already typed something into the file, which git's versions lack."""
    known = {line for data in versions for line in decode(data or b"", path).text.split("\n")}
    sides = conflicts.sides_of(text)
    return not known.issuperset(line for data in sides for line in (data or b"").decode().split("\n"))


def _with_marks_of_both(text: str, path: str, versions: Versions) -> str:
    """The owner has settled it by hand, and may have kept one side's value with the other side's record."""
    paper = parse_paper(text, path)
    sides = [parse_paper(decode(data, path).text, path) for data in (versions.ours, versions.theirs) if data]
    found = next((record.parse(one.record) for one in (paper, *sides) if one.record), record.Record())
    marks = dict(found.marks)
    for name in edits_in(paper).fields():
        for side in sides:
            if getattr(side.facts, name) == getattr(paper.facts, name) and name not in edits_in(side).fields():
                marks[name] = record.parse(side.record).marks.get(name, ())
    line = str(found._replace(marks={name: own for name, own in marks.items() if own}))
    return paper_file.render(paper._replace(record=line), (paper, text))


def _move_aside(content: Content, path: str, first: Paper, second: Paper, text: str) -> Namesake:
    slug = f"{second.slug[:64]}-{short_hash(repr(second.facts), 6)}"
    found = record.parse(second.record)
    moved = second._replace(record=str(found._replace(id=slug)) if found.id else "")
    folder, _, _ = path.rpartition("/")
    content.create(f"{folder}/{slug}.md", paper_file.render(moved, (second, text)))
    return Namesake(found.id or second.slug, slug, first.facts, second.facts)


def part_namesakes(shelf: Shelf, namesakes: list[Namesake]) -> None:
    for namesake in namesakes:
        first, second = Profile(namesake.first), Profile(namesake.second)
        for entry in shelf.entries(shelf.open(namesake.old_id)):
            ours = Profile(entry.facts)
            if entry.facts == namesake.second or compare(ours, second).score > compare(ours, first).score:
                shelf.history.rehome({entry.ref: shelf.open(namesake.new_id).id})


def match_across_branches(shelf: Shelf) -> list[tuple[str, str]]:
    """Each branch's dumps were matched without the other's. Returns the papers that turn out to be one."""
    sync.keep_latest_versions(shelf)
    unaware = shelf.history.ingested_twice()
    latest = ""
    for dump in shelf.history.dumps():
        if dump.after < latest:
            unaware.append(dump)
            shelf.history.put(dump._replace(after=latest))
        latest = dump.added
    if not unaware:
        return []
    for dump in shelf.history.ingested_twice():
        shelf.history.put(shelf.history.dump(dump.id))  # Writing it leaves one receipt.
    parted_at = min(dump.after for dump in unaware)
    dumps = (dump for dump in shelf.history.dumps() if dump.added > parted_at and shelf.has_dump(dump.id))
    entries = shelf.entries_at([ref for dump in dumps for ref in shelf.history.refs_in(dump.id)])
    placed = place(shelf, entries, {entry.ref: shelf.history.home(entry.ref) for entry in entries})
    dating.correct_years(shelf)
    return placed.joined
