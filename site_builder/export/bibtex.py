"""BibTeX. The cite key is the slug, which is unique and never changes, unless the sources' keys are asked for."""

from collections.abc import Iterator

from site_builder.biblio.repair import repair
from site_builder.biblio.tex import writing
from site_builder.biblio.tex.bibtex_values import plain_text
from site_builder.export._request import Request
from site_builder.model.fields import FIELDS, Facts
from site_builder.model.paper import Paper
from site_builder.store.papers.cited_facts import cited_facts, exported_facts
from site_builder.view.citing.bibtex import Fields, as_text, cited_fields, entry_type, field_value, printed_fields
from site_builder.view.citing.fields import cite_keys, list_cell, uncited_date

_SAID_OTHERWISE = ("kind", "cited_as", "degree", "work_type", "source_notes")


def write(request: Request) -> Iterator[str]:
    """An entry has what styles print, and then what only Papershelf reads back."""
    settings = request.digest.settings
    keys = cite_keys(request.digest.papers, settings.cite_keys)
    for paper in request.papers:
        cited = cited_facts(paper)
        printed = printed_fields(cited, settings.bibtex_unicode)
        fields = printed | _exact_fields(cited, printed) | _other_fields(paper)
        yield as_text(entry_type(paper.facts), keys.get(paper.slug, paper.slug), fields) + "\n"


def _exact_fields(facts: Facts, printed: Fields) -> Fields:
    """Where a printed field has lost something, as a transliterated title has, `exacttitle` or the like keeps it."""
    exact = cited_fields(facts, writing.escape, spelt=lambda name: name)
    del exact["note"], exact["key"]  # They only repeat other fields.
    return {f"exact{name}": value for name, value in exact.items() if not _read_alike(value, printed[name])}


def _read_alike(one: str, other: str) -> bool:
    return one == other or repair(plain_text(one)) == repair(plain_text(other))


def _other_fields(paper: Paper) -> Fields:
    """Collect the fields that have no name in BibTeX."""
    facts = exported_facts(paper)
    fields = {"slug": paper.slug, "topics": writing.escape(list_cell(paper.topic_slugs))}
    for name, value in facts.known().items():
        if not FIELDS[name].bibtex and name not in _SAID_OTHERWISE:
            fields[name.replace("_", "")] = field_value(name, value, writing.escape)
    if date := uncited_date(facts):  # biblatex prints `date` in the place of `year`.
        fields |= {"date": facts.as_cited().date, "exactdate": date}
    if facts.kind == "newspaper":  # To BibTeX it is an article like any other.
        fields["kind"] = facts.kind
    return fields | {"annote": "\n\n".join(map(writing.escape, facts.source_notes))}
