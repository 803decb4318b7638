"""Taking credentials out of the links that came from dumps, which formats 1 and 2 stored as they were."""

from collections.abc import Mapping, Sequence
from typing import Any

from site_builder.biblio import credentials
from site_builder.model.fields import Facts, with_texts_changed
from site_builder.model.paper import Paper
from site_builder.store.papers import paper_file, record
from site_builder.store.papers.edits import marks_of
from site_builder.store.papers.record import ALSO_OWN, RESET, mark

_Marks = tuple[str, ...]


def without_credentials(paper: Paper, new_marks: Mapping[str, str] = {}, *, is_format_1: bool = False) -> Paper:
    """What came from dumps is cleaned, and gets the mark that now fits it. What the owner typed stays.

    `new_marks` follows items that the owner has removed from a list, which would otherwise return once they are clean.
    Format 1 has no marks to tell whose a value is, so there all facts are cleaned.
    """
    safe = with_texts_changed(paper.facts, credentials.out_of_text)
    if safe == paper.facts and not new_marks and not paper.styled_abstract:
        return paper
    found = record.parse(paper.record)
    if is_format_1 and not found.id:
        return paper._replace(facts=safe, styled_abstract=credentials.out_of_text(paper.styled_abstract))

    values: dict[str, Any] = {}
    marks = dict(found.marks)
    for name in marks.keys() & Facts._fields:
        value = getattr(paper.facts, name)
        if marks[name] == (RESET,):
            values[name] = getattr(safe, name)
        elif isinstance(value, tuple) and name not in ("authors", "editors"):
            values[name], marks[name] = _clean_list(value, marks[name], new_marks)
        elif marks[name] == (mark(value),):
            values[name], marks[name] = getattr(safe, name), marks_of(safe).get(name, marks[name])
    styled = paper.styled_abstract
    if "abstract" in values:
        styled = credentials.out_of_text(styled)
    elif "abstract" in marks:
        values["abstract"], styled = _edited_abstract(paper, found.marks)
    line = paper.record if marks == found.marks else str(found._replace(marks=marks))
    return paper._replace(facts=paper.facts._replace(**values), styled_abstract=styled, record=line)


def _clean_list(items: Sequence[str], marks: _Marks, new_marks: Mapping[str, str]) -> tuple[tuple[str, ...], _Marks]:
    from_dumps = set(marks)
    safe = {item: credentials.out_of_text(item) if mark(item) in from_dumps else item for item in items}
    present = {mark(item): mark(now) for item, now in safe.items()}
    typed = present.keys() - from_dumps
    followed = (present.get(old) or new_marks.get(old, old) for old in marks)
    now_marks = (ALSO_OWN + new if new in typed else new for new in followed)
    return tuple(dict.fromkeys(safe.values())), tuple(dict.fromkeys(now_marks))


def _edited_abstract(paper: Paper, marks: Mapping[str, _Marks]) -> tuple[str, str]:
    """Clean an edited abstract's links from dumps. They are among the paper's links, unlike the owner's."""
    facts = paper.facts
    came = {link for name in ("links", "code") for link in getattr(facts, name) if mark(link) in marks.get(name, ())}
    written = paper_file.abstract_markdown(paper)
    safe = credentials.with_links_changed(
        written, lambda link: credentials.out_of_link(link) if link.replace("\\", "") in came else link
    )
    return (facts.abstract, paper.styled_abstract) if safe == written else paper_file.read_abstract(safe)
