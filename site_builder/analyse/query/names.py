"""Answer the filters `author:`, `venue:` and `tag:`. static/search/names.js does the same."""

from collections.abc import Sequence

from site_builder.analyse.naming import (
    Naming,
    as_typed,
    key_of_rule,
    name_in_key,
    spellings_that_ask_for,
)
from site_builder.biblio.name_matching import is_name, readings_of_name, spellings_of_author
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
        asking = [(spelling, rule) for rule in self._naming.rules for spelling in spellings_that_ask_for(rule)]
        asked = [rule for spelling, rule in asking if as_typed(spelling) == self._text]
        if not asked and kind != AUTHORS:
            asked = [rule for spelling, rule in asking if not rule.papers and self._naming.key(spelling) == self._key]
        self._ruled = set(map(key_of_rule, asked))

    def has_author(self, paper: Paper) -> bool:
        if self._ruled and not self._ruled.isdisjoint(self._naming.keys(paper)):
            return True
        names = (name for author in paper.facts.authors for name in spellings_of_author(author))
        return any(is_name(wanted, name) for name in names for wanted in self._readings)

    def has_venue(self, paper: Paper) -> bool:
        """A year or an ordinal asks for only that meeting of the series."""
        is_meeting = not self._meeting or self._meeting in meetings_of(paper.facts.venue, cited_facts(paper).year)
        return is_meeting and self.has_whole_name(paper)

    def has_whole_name(self, paper: Paper) -> bool:
        keys = self._naming.keys(paper)
        if self._ruled:
            return not self._ruled.isdisjoint(keys)
        return any(
            key == self._key or (not name_in_key(key) and as_typed(spelling) == self._text)
            for key, spelling in zip(keys, self._naming.spellings(paper), strict=True)
        )
