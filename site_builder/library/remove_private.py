"""`--take none`: removing a library's private notes and tags from the ledgers, the papers and the decisions.

The library's file is not needed, since a ledger marks its private values. In an older ledger, the format has to tell.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from site_builder.library.decisions.merge import FILE_COPIES, Merge
from site_builder.library.shelf import OpenPaper, Shelf
from site_builder.model.dump import Dump, Entry
from site_builder.model.fields import Facts
from site_builder.model.private_values import (
    KINDS,
    PRIVATE_FIELDS,
    PUBLISHED_FORMAT,
    ValuesByField,
    is_zoteros_key,
    not_taken,
    taken,
)
from site_builder.store.papers import paper_file, record
from site_builder.store.papers.identity import parse_paper
from site_builder.store.site import DROPPED, paper_files

_FORMATS_OF_LIBRARIES = ("bibtex", "zotero-rdf", "endnote-xml", "enw", "front-matter")
_ZOTERO_ITEM_KEY = re.compile(r"(?!\d+$)[A-Z0-9]{8}")


def remove_private_values(
    shelf: Shelf, files: Mapping[Dump, Sequence[Entry]] | None, but: Collection[str]
) -> dict[str, int]:
    """Remove what came from these files and from earlier ones of their names, or with None from any dump.

    The kinds in `but` stay. Return for each other kind how many papers had some.
    """
    names = [name for kind in KINDS if kind not in but for name in KINDS[kind]]
    dumps = [dump for dump in shelf.history.dumps() if dump.format != PUBLISHED_FORMAT and _is_of(dump, files)]
    read = [entry for entries in (files or {}).values() for entry in entries]
    known = {name: {value.casefold() for entry in read for value in not_taken(entry, name)} for name in names}
    ledgers = {dump: shelf.entries_as_read(dump.id) for dump in dumps if shelf.has_dump(dump.id)}
    orphans = _without_entries(shelf, None if files is None else dumps)
    unwanted = _private_by_paper(shelf, ledgers, orphans, known)

    for paper in map(shelf.open, unwanted):
        if paper.path:
            paper.read(_text_without(shelf.text(paper), paper.path, unwanted[paper.id]), paper.path)
    for dump, entries in ledgers.items():
        cleaned = [_entry_without(shelf, entry, unwanted.get(shelf.id_of(entry.ref), {}), known) for entry in entries]
        if any(old.facts != new.facts for old, new in zip(entries, cleaned, strict=True)):
            shelf.add_dump(dump, cleaned)
    paper_ids = None if files is None else {paper.id for dump in dumps for paper in shelf.papers_in(dump.id)}
    _clean_merges(shelf, names, paper_ids)
    return dict(Counter(kind for kind in KINDS for own in unwanted.values() if own.keys() & KINDS[kind]))


def _private_by_paper(
    shelf: Shelf, ledgers: Mapping[Dump, Sequence[Entry]], orphans: Sequence[OpenPaper], known: ValuesByField
) -> Mapping[str, ValuesByField]:
    found: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for dump, entries in ledgers.items():
        for entry in entries:
            for name, values in _private_in(entry, dump.format, known).items():
                found[shelf.id_of(entry.ref)][name].update(values)
    for paper in orphans:
        facts = shelf.says(paper).facts
        is_from_library = facts.cite_key or facts.source_notes or _was_synced(shelf, paper)
        entry = Entry(facts, key=facts.cite_key)
        for name, values in _private_in(entry, "bibtex" if is_from_library else "", known).items():
            found[paper.id][name].update(values)
    return found


def holds_private_values(shelf: Shelf) -> bool:
    nothing_known = dict.fromkeys(PRIVATE_FIELDS, ())
    dumps = (dump for dump in shelf.history.dumps() if dump.format != PUBLISHED_FORMAT)
    return any(_private_in(one, dump.format, nothing_known) for dump in dumps for one in shelf.entries_as_read(dump.id))


def _is_of(dump: Dump, files: Collection[Dump] | None) -> bool:
    return files is None or any(dump.name == file.name or file.id in (dump.id, dump.part_of) for file in files)


def _private_in(entry: Entry, format: str, known: ValuesByField) -> dict[str, list[str]]:
    """Return the entry's private values in the fields of `known`, which has those that are known to be private."""
    facts = entry.facts
    is_our_export = format == "bibtex" and entry.key and not facts.cite_key
    is_library = (format in _FORMATS_OF_LIBRARIES and not is_our_export) or _ZOTERO_ITEM_KEY.fullmatch(entry.key)
    tags = {tag.casefold() for tag in facts.tags} if is_library else set()
    is_private: dict[str, Callable[[str], object]] = {
        "tags": lambda _: is_library,
        "keywords": lambda word: format == "bibtex" and (is_zoteros_key(entry.key) or word.casefold() in tags),
        "code": lambda url: url not in facts.abstract and any(note.endswith(url) for note in facts.source_notes),
    }
    found = {}
    for name in known:
        marked, seems_private = set(taken(entry, name)), is_private.get(name, lambda _: False)
        values = getattr(facts, name)
        found[name] = [one for one in values if one in marked or one.casefold() in known[name] or seems_private(one)]
    return {name: values for name, values in found.items() if values}


def _without_entries(shelf: Shelf, dumps: Sequence[Dump] | None) -> list[OpenPaper]:
    """Return the papers that have outlived their entries, and so still say all that those said."""
    papers: Iterable[OpenPaper]
    if dumps is None:
        paths = (*paper_files(shelf.content).values(), *paper_files(shelf.content, DROPPED).values())
        papers = (shelf.open(shelf.id_of(path)) for path in paths)
    else:
        papers = (paper for dump in dumps for paper in shelf.papers_in(dump.id))
    return [paper for paper in papers if paper.path and not paper.by_hand and not shelf.entries(paper)]


def _was_synced(shelf: Shelf, paper: OpenPaper) -> bool:
    """Whether a replaced version of a library had the paper."""
    dumps = (shelf.history.dump(dump_id) for dump_id, _ in shelf.history.refs_of(paper.id))
    return any(dump.format != PUBLISHED_FORMAT for dump in dumps)


def _entry_without(shelf: Shelf, entry: Entry, of_paper: ValuesByField, known: ValuesByField) -> Entry:
    """A tag goes from all of the paper's entries, since an export of the site may have brought it back."""
    own = _private_in(entry, shelf.history.dump(entry.dump).format, known)
    facts = _facts_without(entry.facts, own | {"tags": of_paper.get("tags", ())})
    left = {value for name in PRIVATE_FIELDS for value in getattr(facts, name)}
    own_values = tuple(value for value in entry.own_values if value in left)
    return entry._replace(facts=facts, own_values=own_values, is_replacement=shelf.history.is_replacement(entry.ref))


def _facts_without(facts: Facts, values: ValuesByField) -> Facts:
    unwanted = {name: set(own) for name, own in values.items()}
    lists: dict[str, Any] = {
        name: tuple(value for value in getattr(facts, name) if value not in own) for name, own in unwanted.items()
    }
    return facts._replace(**lists)


def _text_without(text: str, path: str, values: ValuesByField) -> str:
    """Return a paper's file without those of the values that came from dumps. What the owner typed stays."""
    paper = parse_paper(text, path)
    found = record.parse(paper.record)
    marks, gone = dict(found.marks), {}
    for name, own in values.items():
        gone[name] = [
            one for one in getattr(paper.facts, name) if one in own and record.mark(one) in marks.get(name, ())
        ]
        gone_marks = set(map(record.mark, gone[name]))
        marks[name] = tuple(mark for mark in marks.get(name, ()) if mark not in gone_marks)
    if not any(gone.values()):
        return text
    line = str(found._replace(marks={name: own for name, own in marks.items() if own}))
    return paper_file.render(paper._replace(facts=_facts_without(paper.facts, gone), record=line), (paper, text))


def _clean_merges(shelf: Shelf, names: Sequence[str], paper_ids: Collection[str] | None) -> None:
    """Take out of each merge's copies of files whatever the merged paper no longer says."""
    for merge in Merge.latest_first(shelf):
        id = shelf.history.whole(merge.keep)
        if paper_ids is not None and id not in paper_ids:
            continue
        now, texts = shelf.says(shelf.open(id)).facts, dict[str, Any]()
        for key in FILE_COPIES:
            if text := getattr(merge, key):
                then = parse_paper(text, merge.other_file).facts
                outdated = {name: set(getattr(then, name)) - set(getattr(now, name)) for name in names}
                texts[key] = _text_without(text, merge.other_file, outdated)
        if (cleaned := replace(merge, **texts)) != merge:
            cleaned.amend(shelf)
