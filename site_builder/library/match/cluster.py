"""Group entries by the verdicts on pairs, without letting a chain of near matches join papers that conflict."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

from site_builder.library.match import weights
from site_builder.library.match.evidence import Verdict, compare
from site_builder.library.match.profile import Profile
from site_builder.model.dump import Entry
from site_builder.model.fields import Facts

_MOST_PROFILES = 5000  # This bounds the memory.
_IDENTIFIER_SCORE = 50  # Only a shared identifier reaches it.
_TITLES_OF_BOILERPLATE = 3

# These bound the work of looking for a conflict.
_MOST_RIVALS = 12
_MOST_WITNESSES = 12
_MEMBERS_TO_FIND_WITNESSES = 48


class Match(NamedTuple):
    first: int
    second: int
    verdict: Verdict


class Comparer:
    """A comparer takes entries by their number, and profiles only those that it is asked about."""

    def __init__(self, facts: Sequence[Facts], origins: Sequence[Entry | None] = ()) -> None:
        """`origins` has the entry that gave each of the facts, where that is known."""
        self.facts, self._origins = facts, origins
        self._profiles: dict[int, Profile] = {}

    def verdict(self, first: int, second: int) -> Verdict:
        return compare(self._profile(first), self._profile(second))

    def are_of_one_dump(self, first: int, second: int) -> bool:
        one, other = (self._origins[number] if self._origins else None for number in (first, second))
        return bool(one and other and one.dump == other.dump)

    def matches(self, pairs: Iterable[Sequence[int]], least: float) -> list[Match]:
        """Return the pairs that reach a score, best first."""
        found = []
        for first, second in pairs:
            verdict = self.verdict(first, second)
            if verdict.score >= least:
                found.append(Match(first, second, verdict))
        return sorted(found, key=self._rank)

    def _rank(self, match: Match) -> tuple[float, list[str]]:
        """Ties go by content, so the order of the entries plays no part."""
        contents = [repr(self.facts[match.first]), repr(self.facts[match.second])]
        return -match.verdict.score, sorted(contents)

    def _profile(self, number: int) -> Profile:
        if number not in self._profiles:
            if len(self._profiles) > _MOST_PROFILES:
                self._profiles.clear()
            self._profiles[number] = Profile(self.facts[number], self._origins[number] if self._origins else None)
        return self._profiles[number]


class Groups:
    """Entries are known by their numbers, and each is alone at first. All members of a group share one list."""

    def __init__(self, count: int) -> None:
        self._members = [[number] for number in range(count)]

    def of(self, number: int) -> list[int]:
        return self._members[number]

    def are_joined(self, first: int, second: int) -> bool:
        return self._members[first] is self._members[second]

    def join(self, first: int, second: int) -> None:
        smaller, larger = sorted((self.of(first), self.of(second)), key=len)
        if smaller is not larger:
            larger += smaller
            for number in smaller:
                self._members[number] = larger

    def all(self) -> list[list[int]]:
        distinct = {id(group): group for group in self._members}
        return [sorted(group) for group in distinct.values()]


def join_matches(
    comparer: Comparer,
    matches: Sequence[Match],
    groups: Groups,
    kept_apart: Callable[[list[int], list[int]], bool],
) -> list[Match]:
    """Join the groups of matching entries, best match first. Return the matches that joined two."""
    doubts = _Doubts(comparer, matches, groups)
    joined = []
    # A bare identifier comes last, when it is known how many papers have it.
    for match in sorted(matches, key=doubts.rests_on_a_bare_identifier):
        if groups.are_joined(match.first, match.second) or kept_apart(groups.of(match.first), groups.of(match.second)):
            continue
        if not doubts.hold_back(match):
            groups.join(match.first, match.second)
            joined.append(match)
    return joined


class _Doubts:
    """Some reasons not to follow a match only show when other entries are looked at too."""

    def __init__(self, comparer: Comparer, matches: Sequence[Match], groups: Groups) -> None:
        self._comparer = comparer
        self._facts = comparer.facts
        self._groups = groups
        # For each entry, the others that it matches, best first.
        self._partners: defaultdict[int, list[tuple[int, Verdict]]] = defaultdict(list)
        for match in matches:
            self._partners[match.first].append((match.second, match.verdict))
            self._partners[match.second].append((match.first, match.verdict))

    def rests_on_a_bare_identifier(self, match: Match) -> bool:
        return self._facts[match.first].waiting or self._facts[match.second].waiting

    def hold_back(self, match: Match) -> bool:
        first, second, score = match.first, match.second, match.verdict.score
        if {weights.DOI_OF_WAITING, weights.LINK_OF_WAITING}.intersection(match.verdict.evidence):
            return self._would_pick_or_join_papers(first, second)
        if score >= _IDENTIFIER_SCORE:
            return self._would_join_a_mistyped_identifier(match)
        if match.verdict.rests_on_abstract and (self._has_boilerplate(first) or self._has_boilerplate(second)):
            return True
        are_copies = self._facts[first] == self._facts[second]
        if not are_copies and (self._is_torn(first, second, score) or self._is_torn(second, first, score)):
            return True
        ours, theirs = self._witnesses(first), self._witnesses(second)
        return any(self._comparer.verdict(one, other).conflicts for one in ours for other in theirs)

    def _would_join_a_mistyped_identifier(self, match: Match) -> bool:
        """A bare identifier must not join two papers that have it, nor any entry two that one list tells apart."""
        is_bare, comparer = self.rests_on_a_bare_identifier(match), self._comparer
        ours, theirs = (self._groups.of(one)[:_MEMBERS_TO_FIND_WITNESSES] for one in (match.first, match.second))
        pairs = (pair for pair in product(ours, theirs) if is_bare or comparer.are_of_one_dump(*pair))
        return any(weights.MISTYPED_IDENTIFIER in comparer.verdict(*pair).evidence for pair in pairs)

    def _would_pick_or_join_papers(self, first: int, second: int) -> bool:
        """A bare DOI or link cannot say which of a book's chapters it means, nor that two of them are one."""
        if self._facts[first].waiting and self._facts[second].waiting:
            return all(map(self._is_with_a_full_entry, (first, second)))
        waiting, full = (first, second) if self._facts[first].waiting else (second, first)
        partners = [other for other, _ in self._partners[waiting] if not self._facts[other].waiting]
        holders = self._full_entries_by_doi[self._facts[full].doi] if self._facts[waiting].doi else partners
        return self._is_with_a_full_entry(waiting) or not all(self._groups.are_joined(full, one) for one in holders)

    def _is_with_a_full_entry(self, number: int) -> bool:
        return any(not self._facts[member].waiting for member in self._groups.of(number))

    @cached_property
    def _full_entries_by_doi(self) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for number, facts in enumerate(self._facts):
            if facts.doi and not facts.waiting:
                numbers[facts.doi].append(number)
        return numbers

    def _has_boilerplate(self, number: int) -> bool:
        """An abstract that stands under many titles says nothing about any of them."""
        others = [other for other, verdict in self._partners[number] if verdict.rests_on_abstract]
        titles = {self._facts[other].title.lower() for other in others}
        return len(titles) >= _TITLES_OF_BOILERPLATE

    def _is_torn(self, number: int, partner: int, score: float) -> bool:
        """An entry that fits two conflicting papers equally well belongs to neither."""
        for rival, verdict in self._partners[number][:_MOST_RIVALS]:
            if verdict.score != score:
                continue
            is_one_of_the_two = self._groups.are_joined(rival, partner) or self._groups.are_joined(rival, number)
            if not is_one_of_the_two and self._comparer.verdict(partner, rival).conflicts:
                return True
        return False

    def _witnesses(self, number: int) -> list[int]:
        """Return some distinct entries of this one's group, none of which an entry that joins it may conflict with."""
        members = (number, *self._groups.of(number)[:_MEMBERS_TO_FIND_WITNESSES])
        distinct = {self._facts[member]: member for member in members}
        # A conflict that a group already holds, because an identifier or the owner overruled it, bars nobody.
        return [
            member
            for member in list(distinct.values())[:_MOST_WITNESSES]
            if member == number or not self._comparer.verdict(number, member).conflicts
        ]
