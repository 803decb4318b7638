"""Restoring a backup: each line of our JSON Lines export brings its entry, and what the owner had written and decided.

Where the old site had dumps that the line only reports on, a stand-in dump takes their place.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from site_builder.errors import ShelfError, refusal
from site_builder.ingest.clean import clean_entry
from site_builder.library.backup import fingerprints_of_dropped
from site_builder.library.decisions.merge import Merge
from site_builder.library.match.evidence import compare
from site_builder.library.match.profile import Profile
from site_builder.library.shelf import OpenPaper, Shelf
from site_builder.library.synced import live_versions
from site_builder.model.dump import Dump, Entry, Ref
from site_builder.model.fields import EXTRA, FIELDS, NO_FACTS
from site_builder.model.paper import Comment, Paper
from site_builder.store import yamlio
from site_builder.store.history import dropped_in_backup
from site_builder.store.papers import paper_file
from site_builder.store.papers.edit_pieces import pieces_of, without
from site_builder.store.papers.edits import Edits, edits_in, is_own_key
from site_builder.store.papers.join_edits import keep_both
from site_builder.store.site import PAPERS
from site_builder.store.writing import front_matter
from site_builder.text.slugs import is_slug, short_hash


class _Line(NamedTuple):
    """One line of a backup, and the paper that its entry has become."""

    entry: Entry
    backup: Dump
    paper: OpenPaper
    is_new_paper: bool
    edits: Edits
    other_entries: list[Entry]  # The old site knew the paper by these too. One that was merged has its former slug.
    dropped: set[str]  # These are the fingerprints of the papers that the old site had dropped.


def homes_in_own_site(shelf: Shelf, entries: Sequence[Entry]) -> dict[Ref, str]:
    """Find the lines that are back in the site that they came from, where each is the paper of its slug."""
    found = {}
    for entry in entries:
        if entry.is_whole_paper and (paper := shelf.with_slug(entry.wanted_slug)):
            facts = shelf.says(paper).facts
            if facts == entry.facts._replace(extra=()) or compare(Profile(facts), Profile(entry.facts)).is_same:
                found[entry.ref] = paper.id
    return found


def restore_backups(shelf: Shelf, entries: Sequence[Entry], new_papers: Collection[OpenPaper]) -> None:
    """Restore what the lines say besides their entries, which are placed already. A paper on file keeps what it has."""
    new = set(new_papers)
    lines = [_read_line(shelf, entry, new) for entry in entries if entry.backup]
    foreign = []
    for line in lines:
        if not line.is_new_paper and _only_repeats_dumps(shelf, line):
            shelf.history.rehome({line.entry.ref: ""})  # Or else it would keep the paper when those dumps let it go.
        else:
            foreign.append(line)
    _restore_other_entries(shelf, foreign)
    for line in lines:
        _restore_edits(shelf, line)
    if dropped := {fingerprint for line in lines for fingerprint in line.dropped}:
        unknown = dropped - fingerprints_of_dropped(shelf)
        dropped_in_backup.write(shelf.content, unknown | dropped_in_backup.read(shelf.content))


def _only_repeats_dumps(shelf: Shelf, line: _Line) -> bool:
    """Whether the paper still has the dumps from which the line was made."""
    own = [entry for entry in shelf.entries(line.paper) if entry.ref != line.entry.ref]
    dumps = [shelf.history.dump(entry.dump) for entry in own]
    names = {name for name, _ in line.entry.listed_in}
    if any(dump.synced and dump.name in names for dump in dumps):
        return True
    says = shelf.derive(line.paper, own)
    has = {*says.facts.known(), *line.edits.fields(), "author_count"}
    if says.extra.keys() >= dict(line.entry.facts.extra).keys():
        has.add(EXTRA)
    return names <= {dump.name for dump in dumps} and has.issuperset(line.entry.facts.known())


def _restore_other_entries(shelf: Shelf, lines: Sequence[_Line]) -> None:
    """Store the papers' other entries, and merge again what the owner had merged, so that it can be undone."""
    homed: defaultdict[Dump, list[tuple[Entry, str]]] = defaultdict(list)
    merged_into: dict[str, _Line] = {}
    for line in lines:
        for entry in line.other_entries:
            slug = entry.wanted_slug
            if line.is_new_paper and is_slug(slug) and shelf.claim_alias(slug):
                merged_into[slug] = line
            homed[line.backup].append((entry, slug if slug in merged_into else line.paper.id))
    for backup, own in homed.items():
        stand_in = Dump("", f"Records in {backup.name}", backup.format, lookup=True, restored_from=backup.id)
        _add_stand_in(shelf, stand_in, own)
    for slug, line in merged_into.items():
        other = shelf.open(slug)
        other.path = f"{PAPERS}/{slug}.md"
        Merge.apply(shelf, line.paper, other, line.entry.facts.title)


def _restore_edits(shelf: Shelf, line: _Line) -> None:
    paper, values, added = line.paper, dict(line.edits.values), dict(line.edits.added)
    if not line.is_new_paper or values.get("added") == line.backup.day_added:
        values.pop("added", None)
    added["aliases"] = tuple(filter(shelf.claim_alias, added.get("aliases", ())))
    if not line.is_new_paper:  # The items that its dumps give must not become the owner's.
        from_dumps = [entry for entry in shelf.entries(paper) if entry.dump != line.backup.id]
        has = shelf.derive(paper, from_dumps).facts.known()
        added = {name: tuple(one for one in items if one not in has.get(name, ())) for name, items in added.items()}
    lacking = without(line.edits._replace(values=values, added=added), pieces_of(paper.edits))
    judged = paper.edits.values.keys() & {paper_file.VERDICT}  # An old pick does not outweigh a skip on file.
    paper.edits = keep_both(paper.edits, lacking, "The backup", judged.__contains__)
    if not line.is_new_paper and pieces_of(lacking):
        shelf.notices.append(f"{paper.path} has regained notes or edits from {line.backup.name}.")


def stand_in_for_library(shelf: Shelf, name: str) -> None:
    """Before a file's first sync, make the lines of a backup that came from a file of its name its last version."""
    if any(dump.name == name for dump in live_versions(shelf)):
        return
    for backup in [dump for dump in shelf.history.dumps() if dump.is_backup]:
        lines = [entry for entry in shelf.entries_as_read(backup.id) if name in dict(entry.listed_in)]
        places = [place for entry in lines for place in entry.listed_in if place[0] == name]
        if not lines or len(set(places)) < len(places):  # Several files had this name, and cannot be told apart.
            continue
        version = Dump("", name, backup.format, synced=True, restored_from=backup.id)
        _add_stand_in(shelf, version, [(entry, shelf.history.home(entry.ref)) for entry in lines])
        followed = {dump.name for dump in live_versions(shelf)}
        shelf.history.rehome({entry.ref: "" for entry in lines if dict(entry.listed_in).keys() <= followed})


def _add_stand_in(shelf: Shelf, dump: Dump, homed: Sequence[tuple[Entry, str]]) -> None:
    """Store these entries, each with its home, as a dump that stands in for one of the old site."""
    backup = shelf.history.dump(dump.restored_from)
    id = short_hash(f"{backup.id} {dump.name} {dump.library}", len(backup.id))
    entries = [entry._replace(dump=id, position=position) for position, (entry, _) in enumerate(homed, 1)]
    latest = max(other.added for other in shelf.history.dumps())
    shelf.add_dump(dump._replace(id=id, added=shelf.history.next_time(), after=latest), entries)
    shelf.history.rehome({entry.ref: home for entry, (_, home) in zip(entries, homed, strict=True)})


def _read_line(shelf: Shelf, entry: Entry, new_papers: Collection[OpenPaper]) -> _Line:
    backup, values = shelf.history.dump(entry.dump), entry.backup or {}
    try:
        history = values.get("history") or {}
        removed = {name: tuple(map(_hex, marks)) for name, marks in history.get("removed", {}).items()}
        edits = _edits_in(values, removed, dict(entry.facts.extra))
        other_entries = [clean_entry(other | {"backup": None}, "")[0] for other in history.get("records", ())]
        dropped = set(map(_hex, history.get("dropped", ())))
    except (ShelfError, TypeError, ValueError, AttributeError, KeyError) as error:
        cause = error.problems[0].cause if isinstance(error, ShelfError) else "A value has the wrong type"
        remedy = "Correct it, or export the papers again."
        raise refusal(f"Entry {entry.position} is no sound backup: {cause}", remedy, backup.name) from None
    paper = shelf.open(shelf.id_of(entry.ref))
    return _Line(entry, backup, paper, paper in new_papers, edits, other_entries, dropped)


def _hex(text: str) -> str:
    """Raise ValueError or TypeError for anything but a hash."""
    return bytes.fromhex(text).hex()


def _edits_in(line: dict[str, Any], removed: dict[str, tuple[str, ...]], from_dumps: Collection[str]) -> Edits:
    edited = [name for name in line.get("edited") or () if name in FIELDS]
    paper = _as_if_typed(line, edited)
    edits = edits_in(paper)
    values = {
        key: value
        for key, value in edits.values.items()
        if key in edited or (is_own_key(key, value) and key not in from_dumps)
    }
    values |= {
        name: getattr(NO_FACTS, name) for name in edited if getattr(paper.facts, name) == getattr(NO_FACTS, name)
    }
    return edits._replace(
        values=values, removed={name: removed[name] for name in (*edits.added, EXTRA) if name in removed}
    )


def _as_if_typed(line: dict[str, Any], edited: Sequence[str]) -> Paper:
    """Read the line through the text of a paper's file, so that it is checked as any file is."""
    extra = (line.get("extra") or {}).items()
    values = {
        key: value for key, value in extra if key not in paper_file.KEYS or (key in FIELDS and is_own_key(key, value))
    }
    values |= {name: line.get(name) for name in (*edited, "not_topics", "aliases", "added") if name != "abstract"}
    values |= {"title": line.get("title") or "?", "topics": line.get("chosen_topics")}
    if line.get("pick") or line.get("skip") is True:
        values[paper_file.VERDICT] = line.get("pick") or False
    comments = [Comment(key, " ".join(text.split("\n"))) for key, text in line.get("comments") or ()]
    if not all(comment.text.startswith("#") for comment in comments):
        raise ValueError(comments)
    source = "".join(yamlio.field(key, value) for key, value in values.items())
    source = front_matter.edit(source, {}, paper_file.KEYS, comments) if comments else source
    abstract = (line.get("abstract_markdown") or "") if "abstract" in edited else ""
    return paper_file.parse(paper_file.assemble(source, abstract, line.get("notes") or ""), "", "", [])
