"""Read a paper's pages, such as "1199-203"."""

import re
from typing import NamedTuple

_RUN = re.compile(r"(?P<first>[^\s,;-]+)(?:-(?P<last>[^\s,;-]+))?(?:[,;].*)?")  # "123-9; discussion 130-1"
_PAGE = re.compile(r"(?P<letters>[A-Za-z]*)(?P<number>\d+)")  # "S12"
_NUMBERS = re.compile(r"\D{0,4}(?P<first>\d{1,9})(?:[a-zA-Z]?-\D{0,4}(?P<last>\d{1,9}))?")  # "pp. 12-19", "S12-S19"


class Pages(NamedTuple):
    first: int
    last: int

    @property
    def is_run(self) -> bool:
        """Whether there are three or more."""
        return self.last > self.first + 1

    def are_apart_from(self, other: "Pages") -> bool:
        """Whether the runs do not overlap, although one may start on the page on which the other ends."""
        earlier, later = sorted((self, other))
        return earlier.first < later.first and earlier.last <= later.first


def tidy(pages: str) -> str:
    """Return the pages with one hyphen, and without Web of Science's "+" or "&" for an end that it does not know."""
    pages = re.sub(r" ?[-–—]+ ?", "-", pages)
    return re.sub(r"-[+&]$", "", pages)


def first_and_last(pages: str) -> tuple[str, str]:
    """Return both ends of the first run in full: "1199-203" gives "1199" and "1203"."""
    run = _RUN.fullmatch(pages)
    if not run:
        return pages, ""
    first, last = _PAGE.fullmatch(run["first"]), _PAGE.fullmatch(run["last"] or "")
    if not first or not last:
        return run["first"], run["last"] or ""
    return run["first"], (last["letters"] or first["letters"]) + _with_all_digits(first["number"], last["number"])


def in_full(pages: str) -> str:
    """Write out a run whose end is shortened: "1027-31" becomes "1027-1031", and "S93-9" becomes "S93-S99"."""
    run = tidy(pages)
    first, last = first_and_last(run)
    is_one_run = last and not re.search("[,;]", run)
    return f"{first}-{last}" if is_one_run and run != f"{first}-{last}" else pages


def pages_in(text: str) -> Pages | None:
    """Return the numbers of the first run, by which two entries can be compared."""
    found = _NUMBERS.match(text)
    if not found:
        return None
    first = found["first"]
    return Pages(int(first), int(_with_all_digits(first, found["last"] or first)))


def _with_all_digits(first: str, last: str) -> str:
    return first[: -len(last)] + last
