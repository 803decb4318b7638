"""Labels are terms that are not in a paper's text: its whole title, and what filters ask for, such as `:has:code`."""

import re
import zlib
from functools import lru_cache

from site_builder.analyse.stems import STOP_WORDS, stem
from site_builder.model.fields import IDENTIFIERS
from site_builder.model.paper import Paper
from site_builder.text import markdown
from site_builder.text.maths import without_tex
from site_builder.text.venues import venue_key
from site_builder.text.words import words

HAS = ("abstract", "code", "notes", "pick", *IDENTIFIERS)

_VENUE_YEAR = re.compile(r"(?<!\d)(?:19|20)(\d\d)(?!\d)|['’](\d\d)\b")  # ICLR 2023, SOSP'23
_VENUE_ORDINAL = re.compile(r"\b\d{1,3}(?:st|nd|rd|th)\b")


def labels(paper: Paper) -> list[str]:
    facts = paper.facts
    titles = (facts.title, *facts.former_titles)
    with_and_without_tex = dict.fromkeys((*titles, *map(without_tex, titles)))
    found = list(map(_title_label, with_and_without_tex))
    found += [f":id:{identifier}" for identifier in all_identifiers(paper)]
    found += [f":has:{what}" for what in HAS if has(what, paper)]
    found += map(_tag_label, facts.tags)
    found += [f":category:{category.lower()}" for category in facts.categories]
    found += _venue_labels(facts.venue, facts.year)
    return found + words_beside_the_text(paper)


def all_identifiers(paper: Paper) -> list[str]:
    return list(filter(None, (*paper.facts.identifiers().values(), paper.facts.preprint_doi)))


def words_beside_the_text(paper: Paper) -> list[str]:
    """Plain words find a paper by these too, but quotes and `-` do not."""
    found = [word for membership in paper.memberships for word in words(membership.name)]
    return list(dict.fromkeys([*found, paper.facts.pmid] if paper.facts.pmid else found))


def has(what: str, paper: Paper) -> bool:
    if what == "notes":
        return bool(paper.notes and markdown.without_comments(paper.notes).strip())
    return paper.pick if what == "pick" else bool(getattr(paper.facts, what))


@lru_cache(maxsize=4096)
def _tag_label(tag: str) -> str:
    return f":tag:{' '.join(words(tag))}"


@lru_cache(maxsize=4096)
def _venue_labels(venue: str, year: str) -> tuple[str, ...]:
    """As it is written, as a series, and as one meeting of that."""
    meetings = (f":meeting:{meeting}" for meeting in meetings_of(venue, year))
    return (f":venue:{' '.join(words(venue))}", f":venue:{venue_key(venue)}", *meetings) if venue else ()


def meetings_of(venue: str, year: str) -> list[str]:
    """What tells one meeting of a series from the others. A venue that names no year has the paper's."""
    return list(filter(None, (_year_in(venue) or year[2:], _ordinal_in(venue))))


def meeting_asked_by(venue: str) -> str:
    """static/search/venues.js does the same."""
    return _year_in(venue) or _ordinal_in(venue)


def _year_in(venue: str) -> str:
    """Its last two digits."""
    found = _VENUE_YEAR.search(venue)
    return found[1] or found[2] if found else ""


def _ordinal_in(venue: str) -> str:
    found = _VENUE_ORDINAL.search(venue)
    return found[0] if found else ""


def _title_label(title: str) -> str:
    """A word of the title and a hash of all of it. The word puts it in a shard that the search fetches anyway."""
    title_words = words(title)
    first_word = next((word for word in title_words if word not in STOP_WORDS), "")
    checksum = zlib.crc32("".join(title_words).encode())
    return f"{stem(first_word)}:={checksum:x}"
