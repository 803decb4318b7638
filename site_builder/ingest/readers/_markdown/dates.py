"""The date of an item in a Markdown list: "2021", "2021.03", "Mar 5, 2021"."""

import re

from site_builder.ingest.readers._bibliography.numbering import MONTH
from site_builder.ingest.readers._markdown.venues import MODERN_YEAR
from site_builder.text import dates

_DATE = re.compile(
    rf"""(?:\b(?:(?P<day_before>\d\d?)\ )? (?P<month_name>{MONTH})\.? (?:\ (?P<day_after>\d\d?))? ,?\ )?
    (?<![\w./:-])                          # Not within an identifier or a path.
    (?P<year>{MODERN_YEAR})
    (?: [./-] (?P<month>1[0-2]|0?[1-9])
        (?: [./-] (?P<day>\d\d) )? )?
    (?![\w/]|\.\d|[-–]\d{{3}})             # Nor the first of some pages.""",
    re.VERBOSE,
)


def date_in(text: str) -> str:
    """The most exact."""
    return max(map(_in_numbers, _DATE.finditer(text)), key=len, default="")


def whole_date(text: str) -> str:
    """If the text is nothing else, as a badge such as "arXiv 2024.03" is."""
    found = _DATE.fullmatch(re.sub(r"(?i)^(?:arxiv|year|date)[ :]*", "", text))
    return _in_numbers(found) if found else ""


def _in_numbers(found: re.Match[str]) -> str:
    month = str(dates.month_number(found["month_name"][:3])) if found["month_name"] else found["month"]
    day = found["day_before"] or found["day_after"] or found["day"]
    return "-".join(filter(None, (found["year"], month, day)))
