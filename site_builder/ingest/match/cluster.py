"""From verdicts on pairs to groups of records, without letting a chain of near matches join papers that conflict."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from site_builder.ingest.match.evidence import Verdict, compare
from site_builder.ingest.match.profile import Profile
from site_builder.model.fields import Facts

_WITNESSES = 12  # How many distinct records of a group are checked for a conflict.
_TITLES_OF_BOILERPLATE = 3
_IDENTIFIER_SCORE = 50


class Match(NamedTuple):
    first: int
    second: int
    verdict: Verdict


class Comparer:
    """Compares records by their number, and profiles only those that it is asked about."""

    def __init__(self, records: Sequence[Facts]) -> None:
        self.records = records
        self._profiles: dict[int, Profile] = {}

    def profile(self, number: int) -> Profile:
        if number not in self._profiles:
            if len(self._profiles) > 5000:
                self._profiles.clear()
            self._profiles[number] = Profile(self.records[number])
        return self._profiles[number]

    def __call__(self, first: int, second: int) -> Verdict:
        return compare(self.profile(first), self.profile(second))

    def matches(self, pairs: Iterable[Sequence[int]], least: float) -> list[Match]:
        """The pairs that reach a score, best first. Ties go by content, so the order of the records plays no part."""
        found = [
            Match(first, second, verdict) for first, second in pairs if (verdict := self(first, second)).score >= least
        ]
        return sorted(
            found, key=lambda match: (-match.verdict.score, sorted(repr(self.records[at]) for at in match[:2]))
        )


class Groups:
    def __init__(self, count: int) -> None:
        self._members = [[number] for number in range(count)]

    def of(self, number: int) -> list[int]:
        return self._members[number]

    def join(self, first: int, second: int) -> None:
        smaller, larger = sorted((self.of(first), self.of(second)), key=len)
        if smaller is not larger:
            larger += smaller
            for number in smaller:
                self._members[number] = larger

    def all(self) -> list[list[int]]:
        return [sorted(group) for group in {id(group): group for group in self._members}.values()]


def join_matches(
    comparer: Comparer,
    matches: Sequence[Match],
    groups: Groups,
    kept_apart: Callable[[list[int], list[int]], bool],
) -> list[Match]:
    """Join the groups of matching records, best match first. Returns the matches that joined two."""
    around: defaultdict[int, list[tuple[int, Verdict]]] = defaultdict(list)
    for first, second, verdict in matches:
        around[first].append((second, verdict))
        around[second].append((first, verdict))

    def witnesses(number: int) -> list[int]:
        group = groups.of(number)
        return list({comparer.records[at]: at for at in (number, *group[: 4 * _WITNESSES])}.values())[:_WITNESSES]

    def is_torn(number: int, partner: int, score: float) -> bool:
        """A record that fits two conflicting papers equally well belongs to neither."""
        rivals = [
            other for other, verdict in around[number][:_WITNESSES] if other != partner and verdict.score == score
        ]
        apart = (other for other in rivals if groups.of(other) not in (groups.of(partner), groups.of(number)))
        return any(comparer(partner, other).conflicts for other in apart)

    def has_boilerplate(number: int) -> bool:
        """An abstract that stands under many titles says nothing about any of them."""
        titles = {
            comparer.records[other].title.lower() for other, verdict in around[number] if verdict.rests_on_abstract
        }
        return len(titles) >= _TITLES_OF_BOILERPLATE

    def is_unsafe(first: int, second: int, verdict: Verdict) -> bool:
        if verdict.rests_on_abstract and (has_boilerplate(first) or has_boilerplate(second)):
            return True
        if comparer.records[first] != comparer.records[second] and (
            is_torn(first, second, verdict.score) or is_torn(second, first, verdict.score)
        ):
            return True
        # A conflict that a group already holds, because an identifier or the owner overruled it, bars nobody.
        ours, theirs = (
            [at for at in witnesses(end) if at == end or not comparer(end, at).conflicts] for end in (first, second)
        )
        return any(comparer(one, other).conflicts for one in ours for other in theirs)

    joined = []
    for match in matches:
        first, second, verdict = match
        if groups.of(first) is groups.of(second) or kept_apart(groups.of(first), groups.of(second)):
            continue
        if verdict.score >= _IDENTIFIER_SCORE or not is_unsafe(*match):
            groups.join(first, second)
            joined.append(match)
    return joined
