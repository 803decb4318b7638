"""Choosing the role of each phrase of a line.

A line has at most one title, one list of names and one venue, and of all such readings the one with the most points
wins. Lines that stand alike are then read again, with points for the habits that most of them showed the first time.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from site_builder.ingest.shapes.documents.fits import Role
from site_builder.ingest.shapes.documents.phrases import Phrase

_ROLES = _TITLE, _NAMES, _VENUE, _NUMBERS, _ASIDE, _REMARK = tuple(Role)  # An enum is slow to ask in the inner loop.
_HAD_TITLE, _HAD_NAMES, _HAD_VENUE, _AMONG_NAMES = 1, 2, 4, 8  # The bits of what a path has been through.
_BITS = (_HAD_TITLE, _HAD_NAMES | _AMONG_NAMES, _HAD_VENUE, 0, 0, 0)  # By role.
_ORDER = {  # The points for one role after another.
    (Role.NAMES, Role.TITLE): 0.5,
    (Role.TITLE, Role.NAMES): 0.5,
    (Role.TITLE, Role.VENUE): 0.5,
    (Role.NAMES, Role.VENUE): 0.5,
    (Role.VENUE, Role.NUMBERS): 0.5,
    (Role.VENUE, Role.NAMES): -2,
    (Role.REMARK, Role.TITLE): -4,
    (Role.REMARK, Role.NAMES): -5,
    (Role.REMARK, Role.VENUE): -2,
    (Role.REMARK, Role.NUMBERS): -3,
    (Role.REMARK, Role.ASIDE): -1,
}
_FOR_ODD_ROLE, _FOR_ODD_JOINT = -2.5, -1.5
_FEWEST_FOR_HABIT = 3
_USUAL_SHARE = 0.25
_MERE_GUESS = 2.5
_FOR_TITLE_WITH_NAMES = 1.5
_TOO_FAR_BEHIND = 9


_Path = tuple[float, Role | None, "_Path | None"]  # Its points, its last role, and the path before that.


@dataclass
class Reading:
    """A stretch of a line, and the roles of its phrases."""

    text: str
    phrases: Sequence[Phrase]
    above: Role | None = None  # The role in which the line above ended.
    has_title_above: bool = False
    roles: Sequence[Role] = ()

    def steps(self) -> Iterator[tuple[Role | None, Role | None, Phrase | None]]:
        """Yield each change of role, and last that to the end of the line."""
        for phrase, last, role in zip(self.phrases, [self.above, *self.roles], self.roles, strict=False):
            if phrase.joint == "line" or role is not last:
                yield last, role, phrase
        yield self.roles[-1], None, None


class Habits:
    """How often lines that stand alike go from one role to another, and over which joint into which style."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[object, ...]] = Counter()

    def learn(self, reading: Reading) -> None:
        """A mere guess sets no example."""
        points = sum(phrase.fits[role] for phrase, role in zip(reading.phrases, reading.roles, strict=True))
        for step in reading.steps():
            keys = self._keys(*step)
            self._counts.update(keys if points > _MERE_GUESS else keys[:1])

    @staticmethod
    def _keys(last: Role | None, role: Role | None, phrase: Phrase | None) -> list[tuple[object, ...]]:
        start = (last, bool(phrase and phrase.joint == "line"))
        return [start, (*start, role), (*start, role, phrase and (phrase.joint, phrase.style))]

    def points(self, last: Role | None, role: Role | None, phrase: Phrase | None) -> float:
        """A usual step costs nothing. One that no other line takes costs the most."""
        total, alike, same = (self._counts[key] - 1 for key in self._keys(last, role, phrase))
        if total + 1 < _FEWEST_FOR_HABIT:
            return 0
        return _FOR_ODD_ROLE * _oddness(alike, total) + _FOR_ODD_JOINT * _oddness(same, alike) * bool(phrase)

    def are_kept_by(self, reading: Reading) -> bool:
        counts = [[self._counts[key] for key in self._keys(*step)] for step in reading.steps()]
        return all(same >= max(_FEWEST_FOR_HABIT, _USUAL_SHARE * total) for total, _, same in counts)


def _oddness(count: int, total: int) -> float:
    return 1 - min(1, count / (_USUAL_SHARE * total)) if count > 0 else 1


def choose_roles(reading: Reading, habits: Habits | None = None) -> None:
    """Keep the best path for each state: the last role, and the bits of those that may not come again."""
    paths: dict[tuple[Role | None, int], _Path] = {(reading.above, 0): (0, None, None)}
    for before, phrase in zip([None, *reading.phrases], reading.phrases, strict=False):
        following: dict[tuple[Role | None, int], _Path] = {}
        hopeless = max(phrase.fits) - _TOO_FAR_BEHIND
        for role, fit, keep, bits in zip(_ROLES, phrase.fits, phrase.keeps, _BITS, strict=True):
            if fit < hopeless:
                continue
            is_pointless = role >= _ASIDE and fit < 0.6 and phrase.joint == "comma" and phrase.fits[_NAMES] >= 2
            for (last, had), path in paths.items():
                if before and role is last:
                    points = keep
                elif before and bits & had & _AMONG_NAMES:  # Names go on after an affiliation.
                    points = 0.7 if before.bracket or phrase.joint == "semicolon" else -1.2
                elif had & bits or (is_pointless and last is _NAMES):
                    continue
                else:
                    points = _for_opening(role, phrase, had) + (habits.points(last, role, phrase) if habits else 0)
                    points += _for_change(last, role, phrase, reading) if before and last is not None else 0
                points += path[0] + fit
                state = role, had if role is _ASIDE else had & ~_AMONG_NAMES | bits
                if state not in following or points > following[state][0]:
                    following[state] = points, role, path
        least = max(path[0] for path in following.values()) - _TOO_FAR_BEHIND
        paths = {state: path for state, path in following.items() if path[0] > least}
    best: _Path | None = max(
        paths.values(), key=lambda path: path[0] + (habits.points(path[1], None, None) if habits else 0)
    )
    roles = []
    while best and best[1] is not None:
        roles.append(best[1])
        best = best[2]
    reading.roles = roles[::-1]


def _for_opening(role: Role, phrase: Phrase, had: int) -> float:
    if role > _VENUE:
        return (-2.5 if phrase.joint == "line" else -1) * (role is _REMARK)
    has_title, has_names, has_venue = had & _HAD_TITLE, had & _HAD_NAMES, had & _HAD_VENUE
    for_both = _FOR_TITLE_WITH_NAMES * phrase.is_parted
    if role is _NAMES:  # A few capitalised words are not enough.
        return for_both * bool(has_title) - (2.5 if phrase.bracket else 2)
    if phrase.text.startswith(("and ", "& ")):
        return -4
    if role is _VENUE:
        return 0 if phrase.fits[role] >= 2 else -0.3 if has_title or has_names else -1
    if phrase.bracket == "(" or (phrase.fits[Role.NUMBERS] > 0 and phrase.joint != "line"):
        return -6
    if has_names and has_venue and not had & _AMONG_NAMES:
        return -2
    return for_both * bool(has_names) - 1.5 * (phrase.text[0].islower() and phrase.joint in ("comma", "colon", "space"))


def _for_change(last: Role, role: Role, phrase: Phrase, reading: Reading) -> float:
    points = phrase.ends[last] + _ORDER.get((last, role), 0)
    if role is _TITLE and reading.above is role:  # The title is more likely the line above.
        points -= 8 if reading.has_title_above else 2 * (phrase.fits[role] < 2)
    elif last is _VENUE and 0 < phrase.fits[role] < 3 and role is _NUMBERS:  # Not a date but a volume.
        points += 1.7
    return points
