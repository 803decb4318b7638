"""Which file is which paper, after the owner has renamed, copied or restored some."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from site_builder.model.paper import Paper
from site_builder.store.content import Content
from site_builder.store.papers import paper_file, record
from site_builder.store.papers.edits import edits_in
from site_builder.store.site import slug_of_paper_file
from site_builder.text.slugs import unused


class Claim(NamedTuple):
    """Which paper a file says that it is."""

    slug: str
    id: str  # It comes from the file's record, and is "" if there is none.


def identify(claims: Mapping[str, Claim], read: Callable[[str], Paper]) -> dict[str, str]:
    """Return the id of each file, by its path. A copy of a file, and one without a record, go by their slugs.

    Of two files with one id, the original is the one with its first name, or else the one with fewer edits.
    """
    ids: dict[str, str] = {}
    taken: set[str] = set()
    unrenamed = [path for path, claim in claims.items() if claim.id == claim.slug]
    renamed = [path for path, claim in claims.items() if claim.id not in ("", claim.slug)]
    rivals = Counter(claims[path].id for path in renamed)
    renamed.sort(key=lambda path: len(edits_in(read(path)).fields()) if rivals[claims[path].id] > 1 else 0)
    for path in (*unrenamed, *renamed):
        if claims[path].id not in taken:
            ids[path] = claims[path].id
            taken.add(ids[path])
    for path, claim in claims.items():
        if path not in ids:
            ids[path] = unused(claim.slug, taken)
            taken.add(ids[path])
    return ids


def parse_paper(text: str, path: str) -> Paper:
    """Parse this text as the file at this path. Its warnings are left for a build to give."""
    return paper_file.parse(text, slug_of_paper_file(path), path, [])


def read_paper(content: Content, path: str) -> Paper:
    return parse_paper(content.text(path), path)


def is_same_paper(one: Paper, other: Paper) -> bool:
    """Whether two files that have had one name are two versions of one file."""
    one_id, other_id = record.id_of(one.record), record.id_of(other.record)
    if one_id and other_id:
        return one_id == other_id
    return one.facts.title == other.facts.title


def dropped_twins(
    content: Content, published: Mapping[str, str], dropped: Mapping[str, str], known_ids: Collection[str]
) -> dict[str, str]:
    """Map the slug of each published file that repeats a dropped paper, as after `git checkout`, to that one's."""
    twins = {}
    for slug in sorted(published.keys() & dropped.keys()):
        if is_same_paper(read_paper(content, published[slug]), read_paper(content, dropped[slug])):
            twins[slug] = slug

    # One git branch may have renamed what the other dropped.
    renamed = sorted(published.keys() - known_ids - twins.keys()) if dropped else []
    dropped_with_id = {record.id_in(content.text(path)): slug for slug, path in dropped.items()} if renamed else {}
    for slug in renamed:
        id = record.id_in(content.text(published[slug]))
        if id and id in dropped_with_id:
            one, other = read_paper(content, published[slug]), read_paper(content, dropped[dropped_with_id[id]])
            if one.facts.title == other.facts.title:  # Or else it is a copy that was made into another paper.
                twins[slug] = other.slug
    return twins
