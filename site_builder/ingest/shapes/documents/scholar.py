"""Google Scholar's alerts and pages of results. Each has a title, a line "names - venue, year - site" and a snippet."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from urllib.parse import parse_qs

from site_builder.biblio import links
from site_builder.biblio.dates import YEAR
from site_builder.ingest.shapes.documents.tree import Line
from site_builder.ingest.shapes.slots import Item, Slot

_OWN_PAGE = re.compile(r"https?://scholar\.google\.[^/]*/", re.I)
_KIND = re.compile(r"(?:\[[A-Z\w]{1,12}\] ?)*")  # "[PDF]", "[BOOK][B]"
_BYLINE = re.compile(
    rf"(?P<authors>.*?)(?: - (?P<venue>.*?)(?:(?:, |(?<= - ))(?P<year>{YEAR}))?)??(?: - (?:\S+\.\S+|(?<=\d - ).*))?"
)
_LONGEST_BYLINE = 500


def unwrapped(url: str) -> str:
    """Return where a link leads by way of a redirect, or "" for one of Scholar's own pages, which name the reader."""
    query = parse_qs(url.partition("?")[2]) if "url" in url.lower() else {}
    target = next((value for key in ("url", "q") for value in query.get(key, ()) if links.is_web_url(value)), url)
    return "" if _OWN_PAGE.match(target) else target


def results_in(lines: Sequence[Line]) -> Iterator[Item]:
    for index, line in enumerate(lines):
        if not _is_title(line):
            continue
        below = list(takewhile(lambda other: not _is_title(other), lines[index + 1 : index + 12]))
        urls = tuple(filter(links.is_web_url, (unwrapped(mark.url) for mark in line.marks)))
        kind = _KIND.match(line.text)
        slots = [Slot("title", line.text[kind.end() if kind else 0 :], urls)]
        if below and (byline := _BYLINE.fullmatch(below[0].text[:_LONGEST_BYLINE].replace(" – ", " - "))):
            slots.append(Slot("authors", re.sub(r",? ?…$", " et al.", byline["authors"]).strip("…, "), field="authors"))
            slots.append(Slot("year", byline["year"] or ""))
            if "…" not in (byline["venue"] or "…"):  # A venue that is cut short would be a wrong one.
                slots.append(Slot("venue", byline["venue"], field="venue"))
        if snippet := " ".join(other.text for other in below[1:] if _has_class(other, "gs_rs", "gse_alrt_sni")):
            slots.append(Slot("snippet", re.sub(r"^\d+ days? ago - ", "", snippet), field="snippet"))
        yield Item(line.number, slots, layout="Google Scholar")


def _is_title(line: Line) -> bool:
    is_alert = any("gse_alrt_title" in mark.classes or "/scholar_url?" in mark.url for mark in line.marks)
    return _has_class(line, "gs_rt") or (is_alert and bool(line.level))


def _has_class(line: Line, *names: str) -> bool:
    return any(name in block.classes.split() for block in line.block.lineage(2) for name in names)
