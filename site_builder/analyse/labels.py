"""Terms that are not in a paper's text: its identifiers, filters and whole title."""

import zlib

from site_builder.analyse.corpus import STOP_WORDS
from site_builder.model.paper import Paper
from site_builder.text.maths import without_tex
from site_builder.text.words import words


def title_term(title: str) -> str:
    """Starts with a word of the title, so that it lies in a shard which a search for the title fetches anyway."""
    found = words(title)
    anchor = next((word for word in found if word not in STOP_WORDS), "")
    return f"{anchor}:={zlib.crc32(''.join(found).encode()):x}"


def labels(paper: Paper) -> list[str]:
    facts = paper.facts
    titles = (facts.title, *facts.former_titles)
    found = [title_term(title) for title in dict.fromkeys((*titles, *map(without_tex, titles)))]
    found += [f"id:{identifier}" for identifier in facts.identifiers().values()]
    found += [f"author:{word}" for word in words(" ".join(facts.authors[:200]))]
    if facts.date:
        found.append(f"year:{facts.year}")
    if facts.code:
        found.append("has:code")
    for membership in paper.memberships:
        found += [f"topic:{membership.topic}", *words(membership.name)]
    return list(dict.fromkeys(found))
