"""Labels are terms that are not in a paper's text: its identifiers, its whole title, and filters like `year:2025`."""

import zlib

from site_builder.analyse.corpus import SEARCHED_AUTHORS
from site_builder.analyse.stems import STOP_WORDS
from site_builder.model.paper import Paper
from site_builder.text.maths import without_tex
from site_builder.text.words import words


def labels(paper: Paper) -> list[str]:
    facts = paper.facts
    titles = (facts.title, *facts.former_titles)
    with_and_without_tex = dict.fromkeys((*titles, *map(without_tex, titles)))
    found = list(map(_title_label, with_and_without_tex))
    found += [f"id:{identifier}" for identifier in facts.identifiers().values()]
    found += [f"author:{word}" for word in words(" ".join(facts.authors[:SEARCHED_AUTHORS]))]
    if facts.date:
        found.append(f"year:{facts.year}")
    if facts.code:
        found.append("has:code")
    for membership in paper.memberships:
        found += [f"topic:{membership.topic}", *words(membership.name)]
    return list(dict.fromkeys(found))


def _title_label(title: str) -> str:
    """A word of the title and a hash of all of it. The word puts it in a shard that the search fetches anyway."""
    title_words = words(title)
    first_word = next((word for word in title_words if word not in STOP_WORDS), "")
    checksum = zlib.crc32("".join(title_words).encode())
    return f"{first_word}:={checksum:x}"
