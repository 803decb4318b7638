"""Read the numbers after a journal's name: "2006;444(7122):1027-31", "12, no. 3 (1982): 65–83", "vol. 9, pp. 1-9,
2017".
"""

import re

from site_builder.biblio import pages
from site_builder.biblio.dates import MONTH, YEAR
from site_builder.biblio.placeholders import known
from site_builder.text.patterns import any_of

_TIME_OF_YEAR = any_of(rf"{MONTH}\b\.?", "Spring|Summer|Autumn|Fall|Winter")
_NUMBER = any_of(
    r"\d+ [A-Z]{4,5}(?=[,:]| ?\()",  # A volume with its series: 523 LNCS
    r"[A-Ze]?\d+(?:\.e?\d+)?[A-Za-z]?\b",  # 12, S14, e1002, 280.e8
    r"(?:[a-z]{2,4}|[A-Z]{2}(?=\d{4}))\d{3,}\b",  # eaaz1234, CD001234
    r"(?:(?<=\()|(?<=no\. ))[A-Z]{2,5}\d?\b",  # An issue such as PEB2
)
_RANGE = rf"{_NUMBER}(?: ?[-–—/]+ ?{_NUMBER})?"
_LABEL = r"(?i:vol(?:ume)?|nos?|issue|pp?|pages|article|art|paper|suppl|pt)\b\.?"
_PART = rf"(?:{_LABEL} ?){{0,2}}(?:{_TIME_OF_YEAR}[ /-]?){{0,2}}{_RANGE}|(?:{_TIME_OF_YEAR}[/-]?){{1,2}}(?=[;:)])"
_RUN = re.compile(rf"(?<=[ (])\(?(?:{_PART})(?:(?:[ ,;:()]{{1,4}}|\)?\. (?=pp?\.))(?:{_PART})){{0,9}}\)?")
_END_OF_RUN = re.compile(r"[.,;]?$|\. |,? [-–—(\[]")
_MOST_RUNS = 10

_DATE = re.compile(
    rf"""(?: (?:(?<![\d–-])(?P<day_before>\d\d?)[ ])? (?P<month_before>{_TIME_OF_YEAR})
             (?:[/-]{_TIME_OF_YEAR})? (?:[ ](?P<day_between>\d\d?),)? [ ] )?
        (?<![\w–-]) (?<!p\.[ ]) (?P<year>{YEAR}) (?![\w–-])
        (?: [ ](?P<month_after>{_TIME_OF_YEAR}) (?:[ ](?P<day_after>\d\d?)\b)? (?:[/-]{_TIME_OF_YEAR})? )?""",
    re.VERBOSE,
)
_LABELLED = {
    "volume": re.compile(rf"\bvol(?:ume)?\.? ?({_RANGE})", re.I),
    "pages": re.compile(rf"\b(?:pp?\.|pages|Article|Paper|Art\. no\.) ?({_RANGE})", re.I),
    "issue": re.compile(rf"\b(?:nos?\.|issue) ?({_RANGE})", re.I),
}
_SUPPLEMENT = re.compile(r"\b(suppl\.? ?\d+)", re.I)  # "42 Suppl 2:S93-9"
_ISSUE_IN_BRACKETS = re.compile(r"\(([^()]*\d[^()]*)\)")


def runs_in(text: str) -> list[re.Match[str]]:
    """Return the runs of numbers that close the text or one of its sentences."""
    return [run for run in _RUN.finditer(text) if _END_OF_RUN.match(text, run.end())][-_MOST_RUNS:]


def numbering(run: str, known_date: str = "") -> dict[str, str]:
    """Read a run of numbers. Those without a label are the volume, the issue and the pages, in that order."""
    date, run = _take_date(run, known_date)
    fields = {"date": date}
    for name, pattern in _LABELLED.items():
        fields[name], run = _take(pattern, run)
    for pattern in (_ISSUE_IN_BRACKETS, _SUPPLEMENT):
        if not fields["issue"]:
            fields["issue"], run = _take(pattern, run)
    numbers = re.findall(_RANGE, run)
    is_only_pages = len(numbers) == 1 and not fields["pages"] and (re.search(r"\d[-–—]", run) or run.strip()[0] == ":")
    if numbers and not fields["volume"] and not is_only_pages:
        fields["volume"] = numbers.pop(0)
    if numbers and not fields["pages"]:
        fields["pages"] = numbers.pop()
    if numbers and not fields["issue"]:
        fields["issue"] = numbers[0]
    return known(fields | {"pages": pages.in_full(fields["pages"])})


def _take(pattern: re.Pattern[str], text: str) -> tuple[str, str]:
    found = pattern.search(text)
    return (found[1], f"{text[: found.start()]} {text[found.end() :]}") if found else ("", text)


def _take_date(run: str, known_date: str) -> tuple[str, str]:
    """A volume or a page may look like a year. The year is the one in brackets, or else the first."""
    dates = [found for found in _DATE.finditer(run) if known_date[:4] in ("", found["year"])]
    if known_date:  # Some journals number their volumes by the year: "2019(3)".
        dates = [date for date in dates if not run.startswith("(", date.end())]
    found = next((date for date in reversed(dates) if run.startswith(")", date.end())), dates[0] if dates else None)
    if not found:
        return "", run
    month = found["month_before"] or found["month_after"]
    day = found["day_before"] or found["day_between"] or found["day_after"]
    date = " ".join(filter(None, (found["year"], month and month.rstrip("."), day)))
    return max(date, known_date, key=len), f"{run[: found.start()]} {run[found.end() :]}"
