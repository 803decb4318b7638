"""Making each file whole again that two git branches both changed."""

from collections.abc import Mapping
from typing import NamedTuple

from site_builder.errors import Problem, ShelfError
from site_builder.library.match.evidence import compare
from site_builder.library.match.profile import Profile
from site_builder.model.fields import Facts
from site_builder.model.paper import Paper
from site_builder.runtime.decoding import decode
from site_builder.store.content import Content
from site_builder.store.git import conflicts
from site_builder.store.git.conflicts import Versions
from site_builder.store.history import decision_files, ledger, receipts
from site_builder.store.papers import paper_file, record
from site_builder.store.papers.edits import NO_EDITS, edits_in, own_keys_from_dumps, replace_edits
from site_builder.store.papers.identity import parse_paper
from site_builder.store.papers.join_edits import NOTES, join
from site_builder.store.site import DROPPED, PAPERS, is_markdown
from site_builder.store.writing import edition_joins, editions
from site_builder.text.slugs import short_hash

_BY_HAND = "Keep what you want between git's markers, delete those, and run `papershelf reconcile` again."


class Namesake(NamedTuple):
    """Two branches gave one slug to two papers. The second has moved to a file of its own."""

    old_id: str
    new_id: str
    first: Facts
    second: Facts


def find_conflicts(content: Content, unmerged: Mapping[str, Versions]) -> dict[str, Versions]:
    """Return the conflicts that git waits for, and those that papers' files show by markers or a repeated key."""
    found = {}
    for path in filter(is_markdown, (*content.paths(PAPERS), *content.paths(DROPPED))):
        text = content.text(path)
        if sides := conflicts.sides_of(text) if conflicts.marker_line(text) else conflicts.sides_of_repeated_keys(text):
            found[path] = sides
    return found | dict(unmerged)


def settle_files(content: Content, found: Mapping[str, Versions]) -> list[Namesake]:
    """Make each file whole again, or refuse and name all that only the owner can settle."""
    problems: list[Problem] = []
    namesakes: list[Namesake] = []
    for path, versions in found.items():
        try:
            if path.startswith((PAPERS, DROPPED)) and is_markdown(path):
                namesakes += _settle_paper(content, path, versions)
            elif path.startswith((ledger.FOLDER, receipts.FOLDER, decision_files.FOLDER)):
                _settle_history(content, path, versions)
            elif versions.ours is None or versions.theirs is None:
                remedy = "Keep it with `git add`, or delete it with `git rm`."
                problems.append(Problem("One branch changed this file and the other deleted it", remedy, path, 1))
            elif (line := conflicts.marker_line(content.text(path))) and not _settle_edition(content, path, versions):
                problems.append(Problem("Both branches changed this", _BY_HAND, path, line))
        except ShelfError as error:
            problems += error.problems
    if problems:
        raise ShelfError(*problems)
    return namesakes


def _settle_edition(content: Content, path: str, versions: Versions) -> bool:
    """Return whether the file is an edition, and is whole again."""
    if not path.startswith(f"{editions.FOLDER}/") or not is_markdown(path) or not versions.base:
        return False
    if _has_new_lines(content.text(path), path, versions):
        return False
    base, ours, theirs = (decode(data or b"", path).text for data in versions)
    if text := edition_joins.joined(base, ours, theirs, path):
        content.write_text(path, text)
    return bool(text)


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
    if not line and (sides := conflicts.sides_of_repeated_keys(text)):
        _settle_repeated_keys(content, path, sides)
        text = content.text(path)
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


def _settle_repeated_keys(content: Content, path: str, sides: Versions) -> None:
    our_text, their_text = ((data or b"").decode() for data in (sides.ours, sides.theirs))
    ours, theirs = parse_paper(our_text, path), parse_paper(their_text, path)
    edits, clashes = join(NO_EDITS, edits_in(ours), edits_in(theirs))
    if clashes:
        remedy = "Keep one of its two lines, and run `papershelf reconcile` again."
        line = content.text(path).partition(f"\n{clashes[0]}:")[0].count("\n") + 2
        raise ShelfError(Problem(f"Both branches edited `{clashes[0]}`", remedy, path, line))
    content.write_text(path, paper_file.render(replace_edits(ours, edits), (ours, our_text)))


def _differ(ours: Paper, theirs: Paper) -> bool:
    """Whether two files came from different entries. An owner's edit alone may make one paper look like two."""
    marks = record.parse(ours.record).marks
    return not marks or marks != record.parse(theirs.record).marks


def _has_new_lines(text: str, path: str, versions: Versions) -> bool:
    """Whether the owner has already typed something into the file, which git's versions lack."""
    known = {line for data in versions for line in decode(data or b"", path).text.split("\n")}
    sides = conflicts.sides_of(text)
    return not known.issuperset(line for data in sides for line in (data or b"").decode().split("\n"))


def _with_marks_of_both(text: str, path: str, versions: Versions) -> str:
    """Mend the record of a file that the owner settled by hand, mixing the two sides' values and records."""
    paper = parse_paper(text, path)
    sides = [parse_paper(decode(data, path).text, path) for data in (versions.ours, versions.theirs) if data]
    found = next((record.parse(one.record) for one in (paper, *sides) if one.record), record.Record())
    marks = dict(found.marks)
    for name in edits_in(paper).fields():
        for side in sides:
            if getattr(side.facts, name) == getattr(paper.facts, name) and name not in edits_in(side).fields():
                marks[name] = record.parse(side.record).marks.get(name, ())
    for side in sides:
        as_given = (key for key, value in own_keys_from_dumps(side).items() if paper.extra.get(key) == value)
        marks |= {record.OWN_KEY + key: (record.mark(paper.extra[key]),) for key in as_given}
    line = str(found._replace(marks={name: own for name, own in marks.items() if own}))
    return paper_file.render(paper._replace(record=line), (paper, text))


def _move_aside(content: Content, path: str, first: Paper, second: Paper, text: str) -> Namesake:
    """Give the second of two papers with one slug a file of its own."""
    slug = f"{second.slug[:64]}-{short_hash(repr(second.facts), 6)}"
    found = record.parse(second.record)
    moved = second._replace(record=str(found._replace(id=slug)) if found.id else "")
    folder, _, _ = path.rpartition("/")
    content.create(f"{folder}/{slug}.md", paper_file.render(moved, (second, text)))
    return Namesake(found.id or second.slug, slug, first.facts, second.facts)
