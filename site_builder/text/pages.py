"""A paper's pages, as in "1199-203"."""

import re

_RUN = re.compile(r"(?P<first>[^\s,;-]+)(?:-(?P<last>[^\s,;-]+))?(?:[,;].*)?")  # "123-9; discussion 130-1"
_PAGE = re.compile(r"(?P<letters>[A-Za-z]*)(?P<number>\d+)")  # "S12"


def tidy(pages: str) -> str:
    """With one hyphen, and without Web of Science's "+" or "&" for an end that it does not know."""
    pages = re.sub(r" ?[-–—]+ ?", "-", pages)
    return re.sub(r"-[+&]$", "", pages)


def first_and_last(pages: str) -> tuple[str, str]:
    """Of the first run, each in full: "1199" and "1203"."""
    run = _RUN.fullmatch(pages)
    if not run:
        return pages, ""
    first, last = _PAGE.fullmatch(run["first"]), _PAGE.fullmatch(run["last"] or "")
    if not first or not last:
        return run["first"], run["last"] or ""
    left_out = first["number"][: -len(last["number"])]
    return run["first"], f"{last['letters'] or first['letters']}{left_out}{last['number']}"
