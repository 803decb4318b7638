"""What is whose in a paper's file: taking the owner's part out, and putting it on top of what the entries give."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from site_builder.model.fields import EXTRA, FIELDS, LIST_FIELDS, NO_FACTS, Facts, Holds
from site_builder.model.paper import Paper
from site_builder.store.papers import paper_file, record
from site_builder.store.papers.record import ALSO_OWN, OWN, OWN_KEY, RESET, Record, mark
from site_builder.text import markdown

# The order of authors is their meaning, so such a list is edited as a whole.
_BY_ITEM = tuple(name for name in LIST_FIELDS if name not in ("authors", "editors"))
_OWNERS_LISTS = ("topics", "not_topics", "aliases", "comments")
_BETWEEN_WORDS = re.compile(r"[-_\s]+")
_LINE_BREAK_IN_PARAGRAPH = re.compile(r"(?<!\n)\n(?!\n)")


class Edits(NamedTuple):
    """All that the owner has written or changed in a paper's file."""

    values: Mapping[str, Any] = {}  # An empty fact is one that was deleted, and the abstract is Markdown.
    added: Mapping[str, tuple[Any, ...]] = {}  # These items were put into each list. The comments count as a list.
    removed: Mapping[str, tuple[str, ...]] = {}  # The marks of the items, and own keys, that were taken out.
    notes: str = ""

    def fields(self) -> list[str]:
        """Return the names of the facts that were edited."""
        named = (name for name in FIELDS if name in self.values or name in self.added or name in self.removed)
        return [name for name in named if not is_own_key(name, self.values.get(name))]

    def hides_any(self) -> bool:
        """Whether the paper's file may lack something that its entries give."""
        return bool(self.fields() or self.removed)

    def adding(self, name: str, items: Sequence[Any]) -> "Edits":
        together = tuple(dict.fromkeys((*self.added.get(name, ()), *items)))
        return self._replace(added={**self.added, name: together}) if together else self


NO_EDITS = Edits()


def is_own_key(key: str, value: object) -> bool:
    """A key may have been the owner's before it became a field. With a value that no field can hold, it still is."""
    return key not in FIELDS or isinstance(value, list | dict)


def edits_in(paper: Paper) -> Edits:
    found = record.parse(paper.record)
    marks = found.marks
    values: dict[str, Any] = {}
    added: dict[str, tuple[Any, ...]] = {name: getattr(paper, name) for name in _OWNERS_LISTS}
    removed: dict[str, tuple[str, ...]] = {}
    for name, value, empty in zip(FIELDS, _comparable_facts(paper), NO_FACTS, strict=False):
        own_marks = marks.get(name, ())
        if own_marks == (RESET,):
            continue
        if name in _BY_ITEM and value and own_marks != (OWN,):
            added[name], removed[name] = _edits_in_list(getattr(paper.facts, name), own_marks)
        elif not _fits(value, empty, own_marks):
            values[name] = paper_file.abstract_markdown(paper) if name == "abstract" else value
    if paper.facts.waiting:  # Its title only stands in for one.
        values.pop("title", None)
    if values.get("date_inferred") is False:  # The owner has confirmed the guess.
        values["date"] = paper.facts.date
    if paper.added:
        values["added"] = paper.added
    if paper.verdict is not None:
        values[paper_file.VERDICT] = paper.verdict
    given = own_keys_from_dumps(paper, found)
    values |= {key: value for key, value in paper.extra.items() if key not in given}
    removed[EXTRA] = _deleted_own_keys(paper, found)
    return Edits(values, without_empty(added), without_empty(removed), paper.notes)


def own_keys_from_dumps(paper: Paper, found: Record | None = None) -> dict[str, Any]:
    """Return the own keys whose values are not the owner's."""
    if not paper.extra:
        return {}
    marks = (found or record.parse(paper.record)).marks_of_own_keys()
    return {key: value for key, value in paper.extra.items() if marks.get(key) in ((mark(value),), (RESET,))}


def _deleted_own_keys(paper: Paper, found: Record) -> tuple[str, ...]:
    deleted = {mark(key) for key, marks in found.marks_of_own_keys().items() if marks != (RESET,)}
    deleted.update(found.marks.get(EXTRA, ()))
    return tuple(sorted(deleted - {RESET, *map(mark, paper.extra)}))


def _fits(value: object, empty: object, marks: tuple[str, ...]) -> bool:
    return not marks if value == empty else marks == (mark(value),)


def without_empty(lists: Mapping[str, tuple[Any, ...]]) -> dict[str, tuple[Any, ...]]:
    return {name: items for name, items in lists.items() if items}


def _comparable_facts(paper: Paper) -> Facts:
    """A link in the abstract is an edit, even if no word differs. An editor's wrapping of its lines is none."""
    if not paper.styled_abstract:
        return paper.facts
    unwrapped = _LINE_BREAK_IN_PARAGRAPH.sub(" ", paper.styled_abstract)
    unlike_any_entrys = f"\n{paper.styled_abstract}"  # Those never start with a line break.
    return paper.facts._replace(abstract=markdown.as_plain(unwrapped) or unlike_any_entrys)


def _edits_in_list(items: Sequence[str], marks: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the added items, and the marks of the removed ones. Sorting a list makes all its items the owner's."""
    present, ours = {mark(item): item for item in items}, set(marks)
    is_in_order = [found for found in present if found in ours] == [found for found in marks if found in present]
    added = tuple(item for found, item in present.items() if found not in ours or not is_in_order)
    bare_marks = (found.removeprefix(ALSO_OWN) for found in marks)
    return added, tuple(found for found in bare_marks if found not in present)


def replace_edits(paper: Paper, edits: Edits) -> Paper:
    """Return the paper with these edits in place of its own, for when its entries are not at hand."""
    if edits == edits_in(paper):
        return paper
    facts = _unedited_facts(paper)
    if "title" not in edits.values:  # A file needs a title, so the old one stands in until the entries give theirs.
        facts = facts._replace(title=paper.facts.title)
    return derive_paper(paper, facts, edits, record.parse(paper.record))


def _unedited_facts(paper: Paper) -> Facts:
    edits = edits_in(paper)
    emptied = {name: getattr(NO_FACTS, name) for name in edits.values if name in FIELDS}
    shortened: dict[str, Any] = {
        name: tuple(item for item in getattr(paper.facts, name) if item not in added)
        for name, added in edits.added.items()
        if name in FIELDS
    }
    return paper.facts._replace(**shortened, **emptied, extra=tuple(own_keys_from_dumps(paper).items()))


def marks_of(derived: Facts) -> dict[str, tuple[str, ...]]:
    """Return the marks of a paper that has no edits."""
    return {
        name: tuple(dict.fromkeys(map(mark, value))) if name in _BY_ITEM else (mark(value),)
        for name, value in derived.known().items()
        if name != EXTRA
    } | {OWN_KEY + key: (mark(value),) for key, value in sorted(derived.extra)}


def with_marks_for(paper: Paper, given: Sequence[Facts]) -> Record:
    """Return the paper's record, changed so that a value which one of these entries gives is no edit."""
    found, edits = record.parse(paper.record), edits_in(paper)
    marks = dict(found.marks)
    for name in edits.fields():
        value, old = getattr(paper.facts, name), marks.get(name, ())
        if name not in edits.values:
            ours = {mark(item) for facts in given for item in getattr(facts, name)}
            ours.update(old, found.marks.get("title", ()) if name == "former_titles" else ())
            marks[name] = (*(one for one in map(mark, value) if one in ours), *edits.removed.get(name, ()))
        elif old != (OWN,) and any(getattr(facts, name) == value for facts in given):
            marks[name] = marks_of(paper.facts).get(name, old)
    return found._replace(marks=_in_order(marks))


def _in_order(marks: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    of_own_keys = sorted(name for name in marks if name.startswith(EXTRA))
    return {name: marks[name] for name in (*FIELDS, *of_own_keys) if marks.get(name)}


def derive_paper(before: Paper, derived: Facts, edits: Edits, identity: Record) -> Paper:
    """Return the paper that these facts and edits make. `before` gives its slug and the order of edited lists."""
    derived = _fitting(derived, edits.values)
    marks, own = marks_of(derived), dict[str, Any]()
    styled = before.styled_abstract if _comparable_facts(before).abstract == derived.abstract else ""
    for name in edits.fields():
        if name not in edits.values:
            own[name], marks[name] = _edited_list(name, before.facts, derived, edits)
        else:
            own[name] = edits.values[name]
            if name == "abstract":
                own[name], styled = paper_file.read_abstract(own[name])
            if name in _BY_ITEM or own[name] == getattr(derived, name):
                marks[name] = (OWN,)
    verdict = edits.values.get(paper_file.VERDICT)
    has_verdict = isinstance(verdict, bool)  # Any other value is from when the key was the owner's own.
    not_extra = ("added", paper_file.VERDICT) if has_verdict else ("added",)
    owners_keys = {key: value for key, value in edits.values.items() if is_own_key(key, value) and key not in not_extra}
    deleted = marks[EXTRA] = tuple(sorted(set(edits.removed.get(EXTRA, ())) - set(map(mark, owners_keys))))
    given = {}
    for key, value in derived.extra:
        if mark(key) in deleted:
            del marks[OWN_KEY + key]
        elif key not in owners_keys:
            given[key] = value
        elif mark(owners_keys[key]) == mark(value):
            marks[OWN_KEY + key] = (OWN,)
    return Paper(
        before.slug,
        derived._replace(**own, extra=()) if own or derived.extra else derived,
        topics=edits.added.get("topics", ()),
        not_topics=edits.added.get("not_topics", ()),
        aliases=tuple(alias for alias in edits.added.get("aliases", ()) if alias != before.slug),
        added=edits.values.get("added", ""),
        verdict=verdict if has_verdict else None,
        notes=edits.notes,
        styled_abstract=styled,
        extra=given | owners_keys,
        comments=edits.added.get("comments", ()),
        record=str(identity._replace(marks=_in_order(marks))),
    )


def is_summary_by_machine(paper: Paper) -> bool:
    """A summary that the owner has rewritten is no longer a machine's, even before the file is derived again."""
    if not paper.facts.summary_by_machine or not paper.facts.summary:
        return False
    marks = record.parse(paper.record).marks
    is_said_by_owner = marks.get("summary_by_machine") != (mark(True),)
    return is_said_by_owner or marks.get("summary") in ((mark(paper.facts.summary),), (RESET,))


def _fitting(derived: Facts, values: Mapping[str, Any]) -> Facts:
    """Return the facts without those that a value of the owner's has made untrue."""
    if "date" in values and values["date"][:4] != derived.date[:4]:
        derived = derived._replace(date_inferred=False)
    if "authors" in values and (derived.author_count or 0) <= len(values["authors"]):
        derived = derived._replace(author_count=None)
    if len(values.get("authors", ())) > len(derived.authors):
        derived = derived._replace(more_authors=False)
    if "summary" in values:
        derived = derived._replace(summary_by_machine=False)
    if "abstract" in values:
        derived = derived._replace(is_snippet=False)
    if taken := [name for name, value in values.items() if name in FIELDS and is_own_key(name, value)]:
        derived = derived._replace(**{name: getattr(NO_FACTS, name) for name in taken})
    return derived


def _loose_mark(name: str, item: str) -> str:
    """Return a mark that is the same for "Deep Sea" and "deep-sea". Only a link has to be spelt exactly."""
    return mark(item if FIELDS[name].holds is Holds.URLS else _BETWEEN_WORDS.sub(" ", item.casefold()))


def removed_in_any_spelling(edits: Edits, given: Sequence[Facts]) -> Edits:
    """A file's record knows a removed item by the mark of one spelling. The entries tell which item that was."""
    removed = dict(edits.removed)
    for name in removed.keys() - {EXTRA}:
        marks = removed[name]
        loose = {mark(item): _loose_mark(name, item) for facts in given for item in getattr(facts, name)}
        removed[name] = tuple(dict.fromkeys(loose.get(one, one) for one in marks))
    return edits._replace(removed=removed)


def _edited_list(name: str, before: Facts, derived: Facts, edits: Edits) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return a list's items and their marks. The items that the file has keep their places."""
    added, given = dict.fromkeys(edits.added.get(name, ())), dict.fromkeys(getattr(derived, name))
    removed = set(edits.removed.get(name, ())) - set(map(mark, added))
    unwanted = removed | {_loose_mark(name, item) for item in added}
    wanted = added | {item: None for item in given if unwanted.isdisjoint((mark(item), _loose_mark(name, item)))}
    items = tuple(dict.fromkeys(item for item in (*getattr(before, name), *wanted) if item in wanted))
    marks = [ALSO_OWN + mark(item) if item in added else mark(item) for item in items if item in given]
    return items, (*marks, *sorted(removed))
