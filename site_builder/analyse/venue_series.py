"""Join the spellings of a venue by what they say of themselves. The result is rules like those of content/names.yml.

An acronym may stand for several venues, and a name may give none, so this looks at all of a site's venues together.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from site_builder.analyse.naming import as_typed
from site_builder.biblio.venue_parts import VenueParts, parts_of, without_counting
from site_builder.biblio.venues import series_name, venue_key
from site_builder.model.paper import Paper
from site_builder.store.settings.names_file import VENUES, NameRule
from site_builder.text.words import words

_LETTERS_COMPARED = 4  # "Mach. Learn." then agrees with "Machine Learning".
_MOST_NAMESAKES = 50  # No spelling is compared with more venues than this.
_SHORTENED_WORD = re.compile(r"\b[^\W\d]+\.")
_LEFT_OUT_OF_ABBREVIATIONS = frozenset("and for in of on the".split())


class _Spelling(NamedTuple):
    arrival: int
    text: str
    parts: VenueParts
    is_journal: bool


_Series = list[_Spelling]


def with_venues_joined(rules: Sequence[NameRule], papers: Sequence[Paper]) -> list[NameRule]:
    """Return the owner's rules and ours. The owner's go first, and one that names an acronym takes its spellings."""
    found = list(rules)
    ruled = {
        venue_key(spelling): at
        for at, rule in enumerate(rules)
        if rule.kind == VENUES and not rule.papers
        for spelling in rule.spellings
    }
    spellings = _spellings(paper for paper in papers if paper.facts.venue and venue_key(paper.facts.venue) not in ruled)
    by_acronym = _by_acronym([one for one in spellings if one.parts.acronym])
    with_acronyms = [series for namesakes in by_acronym.values() for series in namesakes]
    others = _joined_by_subject(with_acronyms, [one for one in spellings if not one.parts.acronym])
    others += _joined_by_abbreviation([one for one in spellings if not one.parts.acronym and not one.parts.forms])
    for key, namesakes in by_acronym.items():
        for series in namesakes:
            is_only_one = len(namesakes) == 1
            rule = _rule(series, is_called_by_acronym=is_only_one and len(series) > 1)
            if is_only_one and key in ruled:
                own = found[ruled[key]]
                found[ruled[key]] = own._replace(spellings=own.spellings + rule.spellings)
            else:
                found.append(rule)
    return found + [_rule(series, is_called_by_acronym=False) for series in others if len(series) > 1]


def _spellings(papers: Iterable[Paper]) -> list[_Spelling]:
    """Return one spelling for each `venue_key`: the first that gives an acronym, or else the first."""
    found: dict[str, _Spelling] = {}
    for arrival, facts in enumerate(paper.facts for paper in papers):
        known = found.get(key := venue_key(facts.venue))
        if not known or (not known.parts.acronym and parts_of(facts.venue).acronym):
            is_journal = facts.kind == "article" and bool(facts.volume and facts.issue)
            found[key] = _Spelling(known.arrival if known else arrival, facts.venue, parts_of(facts.venue), is_journal)
    return list(found.values())


def _by_acronym(spellings: Sequence[_Spelling]) -> dict[str, list[_Series]]:
    """Spellings with one acronym are one venue if their subjects agree. A bare one must leave no doubt."""
    found: defaultdict[str, list[_Series]] = defaultdict(list)
    for spelling in sorted(spellings, key=lambda one: not one.parts.subject):
        namesakes = found[as_typed(spelling.parts.acronym)]
        if spelling.parts.subject:
            fitting = [series for series in namesakes[:_MOST_NAMESAKES] if _agree(series[0], spelling)][:1]
        else:
            bare = [series for series in namesakes[-1:] if not series[0].parts.subject]
            fitting = bare or [series for series in namesakes if not (spelling.is_journal and series[0].parts.forms)]
        if len(fitting) == 1:
            fitting[0].append(spelling)
        else:
            namesakes.append([spelling])
    return found


def _agree(a: _Spelling, b: _Spelling) -> bool:
    ours, theirs = ({word[:_LETTERS_COMPARED] for word in one.parts.subject} for one in (a, b))
    return 2 * len(ours & theirs) > min(len(ours), len(theirs))


def _joined_by_subject(known: Sequence[_Series], spellings: Sequence[_Spelling]) -> list[_Series]:
    """Add each meeting without an acronym to the one series of its very name. Return the series that this starts."""
    named: defaultdict[tuple[object, ...], list[tuple[frozenset[str], _Series]]] = defaultdict(list)
    for series in known:
        for one in series:
            named[one.parts.subject, one.parts.forms].append((one.parts.hosts, series))
    started = []
    meetings = [one for one in spellings if one.parts.forms and one.parts.subject]
    for spelling in sorted(meetings, key=lambda one: -len(one.parts.hosts)):
        alike, own = named[spelling.parts.subject, spelling.parts.forms], spelling.parts.hosts
        same = {id(series): series for hosts, series in alike[:_MOST_NAMESAKES] if hosts == own}
        near = {id(series): series for hosts, series in alike[:_MOST_NAMESAKES] if hosts < own or hosts > own}
        fitting = list((same or near).values())
        if len(fitting) == 1:
            fitting[0].append(spelling)
        else:
            started.append([spelling])
            alike.append((own, started[-1]))
    return started


def _joined_by_abbreviation(journals: Sequence[_Spelling]) -> list[_Series]:
    """Return each name in full with its abbreviations. One that fits two names, as "J. Comput." may, joins neither."""
    by_initials: defaultdict[str, list[_Series]] = defaultdict(list)
    abbreviated = [one for one in journals if _SHORTENED_WORD.search(one.text)]
    for spelling in journals:
        if not _SHORTENED_WORD.search(spelling.text):
            by_initials[_initials(spelling)].append([spelling])
    for short in abbreviated:
        alike = by_initials.get(_initials(short), [])
        fitting = [series for series in alike[:_MOST_NAMESAKES] if _abbreviates(short, series[0])]
        if len(fitting) == 1 and len(alike) <= _MOST_NAMESAKES:
            full = fitting[0][0]  # It names the page, even if it came later.
            fitting[0].append(short._replace(arrival=max(short.arrival, full.arrival)))
    return [series for alike in by_initials.values() for series in alike]


def _main_words(spelling: _Spelling) -> list[str]:
    return [word for word in words(spelling.text) if word not in _LEFT_OUT_OF_ABBREVIATIONS]


def _initials(spelling: _Spelling) -> str:
    return "".join(word[0] for word in _main_words(spelling))


def _abbreviates(short: _Spelling, full: _Spelling) -> bool:
    """Only a word with a full stop is shortened, so "Sand Rev. A" is not "Sand Review Applied"."""
    shortened = set(words(" ".join(_SHORTENED_WORD.findall(short.text))))
    pairs = list(zip(_main_words(short), _main_words(full), strict=True))
    return len(pairs) > 1 and all(
        whole.startswith(word) if word in shortened else whole == word for word, whole in pairs
    )


def _rule(series: _Series, *, is_called_by_acronym: bool) -> NameRule:
    """The name goes by the first spelling that came, so that a new paper seldom moves the page."""
    in_order = sorted(series, key=lambda one: one.arrival)
    acronym = next((one.parts.acronym for one in in_order if one.parts.acronym), "")
    in_full = series_name(in_order[0].text)
    if len(series) > 1:
        in_full = without_counting(in_full)
    spellings, other_names = tuple(one.text for one in in_order), tuple(filter(None, (in_full, acronym)))
    return NameRule(VENUES, acronym if is_called_by_acronym else in_full, spellings, (), 0, other_names)
