"""The date with which a paper is cited, where its owner may have had a say."""

from site_builder.biblio.venues import year_named
from site_builder.model.fields import Facts
from site_builder.model.paper import Paper
from site_builder.store.papers import record
from site_builder.store.papers.edits import edits_in, is_summary_by_machine


def cited_facts(paper: Paper) -> Facts:
    """Return the paper's facts, in which `date` is that of the publication that a citation names."""
    return exported_facts(paper).as_cited()


def exported_facts(paper: Paper) -> Facts:
    """Return the facts with a `cited_date` that gives the same citation in a site which lacks the edits."""
    facts = paper.facts
    if facts.summary_by_machine and not is_summary_by_machine(paper):
        facts = facts._replace(summary_by_machine=False)
    if not facts.cited_date and facts.as_cited() is facts:
        return facts
    edited = edits_in(paper).values
    if edited.get("cited_date"):
        return facts
    if "venue" in edited and year_named(facts.venue, near=facts.date):
        facts = facts._replace(cited_date="")
    if "cited_date" in edited or ("date" in edited and not _may_be_the_preprints(paper, facts.as_cited())):
        plain = facts._replace(cited_date="")
        return plain if plain.as_cited() is plain else facts._replace(cited_date=facts.date)
    return facts


def _may_be_the_preprints(paper: Paper, cited: Facts) -> bool:
    """In a file that was written by hand every value is the owner's, so an earlier date there corrects nothing."""
    is_by_hand = not paper.record or record.parse(paper.record).by_hand
    return is_by_hand and paper.facts.date[:4] < cited.date[:4]
