"""What is whose in a paper's file: taking the owner's part out, and putting it on top of what the entries give."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from site_builder.model.fields import FIELDS, LIST_FIELDS, NO_FACTS, Facts
from site_builder.model.paper import Paper
from site_builder.store import paper_file, record
from site_builder.store.record import ALSO_OWN, OWN, RESET, Record, mark
from site_builder.text import markdown

# The order of authors is their meaning, so such a list is edited as a whole.
_BY_ITEM = tuple(name for name in LIST_FIELDS if name not in ("authors", "editors"))
_OWNERS_LISTS = ("topics", "not_topics", "aliases", "comments")
_LINE_BREAK_IN_PARAGRAPH = re.compile(r"(?<!\n)\n(?!\n)")


class Edits(NamedTuple):
    """All that is the owner's."""

    values: Mapping[str, Any] = {}  # By key. An empty fact is one that was deleted, and the abstract is Markdown.
    added: Mapping[str, tuple[Any, ...]] = {}  # The items that were put into each list; comments are one.
    removed: Mapping[str, tuple[str, ...]] = {}  # The marks of those that were taken out.
    notes: str = ""

    def fields(self) -> list[str]:
        """The facts that were edited."""
        return [name for name in FIELDS if name in self.values or name in self.added or name in self.removed]

    def adding(self, name: str, items: Sequence[Any]) -> "Edits":
        together = tuple(dict.fromkeys((*self.added.get(name, ()), *items)))
        return self._replace(added={**self.added, name: together}) if together else self


NO_EDITS = Edits()


def edits_in(paper: Paper) -> Edits:
    marks = record.parse(paper.record).marks
    values: dict[str, Any] = {}
    added: dict[str, tuple[Any, ...]] = {name: getattr(paper, name) for name in _OWNERS_LISTS}
    removed: dict[str, tuple[str, ...]] = {}
    for name, value, empty in zip(FIELDS, _comparable_facts(paper), NO_FACTS, strict=True):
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
    if paper.pick:
        values["pick"] = True
    return Edits(values | dict(paper.extra), without_empty(added), without_empty(removed), paper.notes)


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
    """The items that were added, and the marks of those that were removed. Sorting a list makes all its items own."""
    present, ours = {mark(item): item for item in items}, set(marks)
    is_in_order = [found for found in present if found in ours] == [found for found in marks if found in present]
    added = tuple(item for found, item in present.items() if found not in ours or not is_in_order)
    bare_marks = (found.removeprefix(ALSO_OWN) for found in marks)
    return added, tuple(found for found in bare_marks if found not in present)


def replace_edits(paper: Paper, edits: Edits) -> Paper:
    """The paper with these edits in place of its own, for when its entries are not at hand."""
    if edits == edits_in(paper):
        return paper
    return derive_paper(paper, _unedited_facts(paper), edits, record.parse(paper.record))


def _unedited_facts(paper: Paper) -> Facts:
    edits = edits_in(paper)
    emptied = {name: getattr(NO_FACTS, name) for name in edits.values if name in FIELDS}
    shortened: dict[str, Any] = {
        name: tuple(item for item in getattr(paper.facts, name) if item not in added)
        for name, added in edits.added.items()
        if name in FIELDS
    }
    return paper.facts._replace(**shortened, **emptied)


def marks_of(derived: Facts) -> dict[str, tuple[str, ...]]:
    """The marks of a paper that has no edits."""
    return {
        name: tuple(dict.fromkeys(map(mark, value))) if name in _BY_ITEM else (mark(value),)
        for name, value in derived.known().items()
    }


def with_marks_for(paper: Paper, given: Sequence[Facts]) -> Record:
    """Its record, in which what looks like an edit is none if one of these entries says it."""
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
    return found._replace(marks={name: marks[name] for name in FIELDS if marks.get(name)})


def derive_paper(before: Paper, derived: Facts, edits: Edits, identity: Record) -> Paper:
    """The paper that these facts and edits make. `before` gives its slug, and the order of edited lists."""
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
    is_pick = edits.values.get("pick") is True
    not_extra = ("added", "pick") if is_pick else ("added",)
    return Paper(
        before.slug,
        derived._replace(**own) if own else derived,
        topics=edits.added.get("topics", ()),
        not_topics=edits.added.get("not_topics", ()),
        aliases=tuple(alias for alias in edits.added.get("aliases", ()) if alias != before.slug),
        added=edits.values.get("added", ""),
        pick=is_pick,
        notes=edits.notes,
        styled_abstract=styled,
        extra={key: value for key, value in edits.values.items() if key not in FIELDS and key not in not_extra},
        comments=edits.added.get("comments", ()),
        record=str(identity._replace(marks={name: marks[name] for name in FIELDS if marks.get(name)})),
    )


def _fitting(derived: Facts, values: Mapping[str, Any]) -> Facts:
    """Without what an owner's value has made untrue."""
    if "date" in values and values["date"][:4] != derived.date[:4]:
        derived = derived._replace(date_inferred=False)
    if "authors" in values and (derived.author_count or 0) <= len(values["authors"]):
        derived = derived._replace(author_count=None)
    if len(values.get("authors", ())) > len(derived.authors):
        derived = derived._replace(more_authors=False)
    return derived


def _edited_list(name: str, before: Facts, derived: Facts, edits: Edits) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Its items, with their marks. Those that the file has keep their places."""
    added, given = dict.fromkeys(edits.added.get(name, ())), dict.fromkeys(getattr(derived, name))
    removed = set(edits.removed.get(name, ())) - set(map(mark, added))
    wanted = added | {item: None for item in given if mark(item) not in removed}
    items = tuple(dict.fromkeys(item for item in (*getattr(before, name), *wanted) if item in wanted))
    marks = [ALSO_OWN + mark(item) if item in added else mark(item) for item in items if item in given]
    return items, (*marks, *sorted(removed))
