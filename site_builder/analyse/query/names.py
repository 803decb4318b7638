"""Answer the filters `author:`, `venue:` and `tag:`. static/search/names.js does the same."""

from collections.abc import Sequence

from site_builder.analyse.naming import (
    Naming,
    as_typed,
    key_of_rule,
    name_in_key,
    spellings_that_ask_for,
)
from site_builder.biblio.name_matching import Fit, fit_of_name, readings_of_name
from site_builder.biblio.venue_parts import parts_of
from site_builder.biblio.venues import meeting_asked_by, meetings_of
from site_builder.model.paper import Paper
from site_builder.store.papers.cited_facts import cited_facts
from site_builder.store.settings.names_file import AUTHORS, NameRule


class NameTest:
    """Whether a paper has the name that was typed."""

    def __init__(self, kind: str, typed: str, rules: Sequence[NameRule]) -> None:
        self._naming, self._text = Naming(kind, rules), as_typed(typed)
        self._readings = readings_of_name(typed)
        self._key, self._meeting = self._naming.key(typed), meeting_asked_by(typed)
        rules = self._naming.rules
        asked = [rule for rule in rules if self._text in map(as_typed, spellings_that_ask_for(rule))]
        if not asked and kind != AUTHORS:
            asked = [rule for rule in rules if not rule.papers and self._key in self._naming.keys_of_rule(rule)]
        self._ruled = set(map(key_of_rule, asked))
        self._keys = {self._key, *(key for rule in asked if not rule.papers for key in map(as_typed, rule.spellings))}

    def has_author(self, least: Fit, paper: Paper) -> bool:
        if self._ruled and not self._ruled.isdisjoint(self._naming.keys(paper)):
            return True
        names = (name for author in paper.facts.authors for name in readings_of_name(author))
        return any(fit_of_name(wanted, name) >= least for name in names for wanted in self._readings)

    def has_venue(self, paper: Paper) -> bool:
        """A year or an ordinal asks for only that meeting of the series."""
        is_meeting = not self._meeting or self._meeting in meetings_of(paper.facts.venue, cited_facts(paper).year)
        return is_meeting and (self.has_whole_name(paper) or self._gives_the_acronym(paper))

    def _gives_the_acronym(self, paper: Paper) -> bool:
        """While a dump is judged, its papers are in none of the site's series yet."""
        acronym = parts_of(paper.facts.venue).acronym
        return bool(acronym) and as_typed(acronym) in self._keys and not name_in_key(self._naming.keys(paper)[0])

    def has_whole_name(self, paper: Paper) -> bool:
        return any(
            key in self._ruled or key == self._key or (not name_in_key(key) and as_typed(spelling) == self._text)
            for key, spelling in zip(self._naming.keys(paper), self._naming.spellings(paper), strict=True)
        )
