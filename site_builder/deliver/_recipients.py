"""Who has had a mail, told in words that name nobody.

The recipients are put in the order of their addresses' hashes, and the record holds only the stretches of that order
that are done, such as `0-8` for its first half. Every address in the world lies in some stretch, so none can be guessed
from it. Nobody is missed or served twice if the list is edited, but a newcomer may fall into a stretch that is done.
"""

import re
from collections.abc import Collection, Iterable
from itertools import groupby, pairwise

from site_builder.text.slugs import short_hash

_DIGITS = 32
_START, _END = "0", "z"
_STRETCH = re.compile(r"([0-9a-f]+)-([0-9a-fz]+)")


class Recipients:
    def __init__(self, addresses: Iterable[str], edition: str) -> None:
        by_place = {short_hash(f"{edition} {address.lower()}", _DIGITS): address for address in addresses}
        self._places = sorted(by_place)
        self._addresses = [by_place[place] for place in self._places]
        self._borders = [_START, *(_between(*pair) for pair in pairwise(self._places)), _END]

    def waiting(self, marks: Collection[str]) -> list[str]:
        done = [found.groups() for found in map(_STRETCH.fullmatch, marks) if found]
        pairs = zip(self._addresses, self._places, strict=True)
        return [address for address, place in pairs if not any(start <= place < end for start, end in done)]

    def marks(self, served: Collection[str]) -> list[str]:
        runs = groupby(range(len(self._addresses)), key=lambda at: self._addresses[at] in served)
        stretches = (list(run) for is_served, run in runs if is_served)
        return [f"{self._borders[run[0]]}-{self._borders[run[-1] + 1]}" for run in stretches]


def _between(lower: str, higher: str) -> str:
    """Return the roundest border between two places, which tells the least about them."""
    bits = (int(lower, 16) ^ int(higher, 16)).bit_length() - 1
    return f"{int(higher, 16) >> bits << bits:0{_DIGITS}x}".rstrip("0")
