"""Which file is which paper, after the owner has renamed, copied or restored some."""

from collections.abc import Mapping
from typing import NamedTuple

from site_builder.store import paper_file, record
from site_builder.store.content import Content
from site_builder.text.slugs import unused


class Claim(NamedTuple):
    slug: str
    id: str  # From the file's record; "" if it has none.


def identify(claims: Mapping[str, Claim]) -> dict[str, str]:
    """The id of each file, by its path. A copy of a file, and one without a record, go by their slugs."""
    ids: dict[str, str] = {}
    taken: set[str] = set()
    unrenamed = [path for path, claim in claims.items() if claim.id == claim.slug]
    renamed = [path for path, claim in claims.items() if claim.id not in ("", claim.slug)]
    for path in (*unrenamed, *renamed):
        if claims[path].id not in taken:
            ids[path] = claims[path].id
            taken.add(ids[path])
    for path, claim in claims.items():
        if path not in ids:
            ids[path] = unused(claim.slug, taken)
            taken.add(ids[path])
    return ids


def dropped_twins(content: Content, published: Mapping[str, str], dropped: Mapping[str, str]) -> dict[str, str]:
    """The published files, by slug, that are a dropped paper over again, as after `git checkout`."""
    twins = {}
    for slug in sorted(published.keys() & dropped.keys()):
        one, other = (paper_file.parse(content.text(path), slug, path, []) for path in (published[slug], dropped[slug]))
        one_id, other_id = record.parse(one.record).id, record.parse(other.record).id
        if one_id == other_id if one_id and other_id else one.facts.title == other.facts.title:
            twins[slug] = published[slug]
    return twins
