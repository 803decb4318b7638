"""`papershelf list` and `queue` select the papers of a digest."""

from collections.abc import Sequence
from typing import NamedTuple

from site_builder.analyse import query
from site_builder.analyse.digest import NOTHING_IN_COMMON, Digest
from site_builder.analyse.field_order import by_field
from site_builder.analyse.load import load
from site_builder.analyse.queue import queue
from site_builder.errors import excerpt, refusal
from site_builder.library.upgrade import with_records
from site_builder.model.own_fields import OwnField
from site_builder.model.paper import Paper
from site_builder.model.query import Query
from site_builder.store import yamlio
from site_builder.store.site import Site
from site_builder.text.slugs import slug_in


def list_papers(
    site: Site,
    text: str,
    limit: int | None = None,
    *,
    like: Sequence[str] = (),
    sort: str = "",
    with_edits: bool = False,
) -> Sequence[Paper]:
    """Return the papers that match: those most like `like` first, or else the latest added, and within a day
    the picks. `sort` names a field of the owner's, whose order then comes before those.
    """
    digest = load(site, with_drafts=True)
    papers = _matching(site, digest, text)
    if like:
        papers = _most_like(site, digest, like, papers)
    else:
        papers.sort(key=lambda paper: (paper.day_added, paper.pick), reverse=True)
        papers = query.exact_names_first(digest, Query(text), papers)
    if sort:
        papers = [papers[at] for at in by_field(papers, range(len(papers)), _field_named(site, sort))]
    return with_records(site, papers[:limit]) if with_edits else papers[:limit]


def _field_named(site: Site, name: str) -> OwnField:
    fields = {field.name: field for field in site.settings.fields}
    if name.lower() not in fields:
        remedy = yamlio.suggestion(name, fields) if fields else "Declare it under `fields:` in content/site.yml."
        raise refusal(f"There is no field {excerpt(name)} to sort by", remedy)
    return fields[name.lower()]


class Queue(NamedTuple):
    first: list[tuple[Paper, list[Paper]]]  # Each paper comes with the picks that it is most like.
    total: int


def queued_papers(site: Site, text: str, limit: int | None = None, *, with_edits: bool = False) -> Queue:
    digest = load(site, with_drafts=True)
    queued = queue(digest, (digest.number_of_slug[paper.slug] for paper in _matching(site, digest, text)))
    papers = [digest.papers[one.number] for one in queued[:limit]]
    likes = ([digest.papers[pick] for pick in one.like] for one in queued[:limit])
    return Queue(list(zip(with_records(site, papers) if with_edits else papers, likes, strict=True)), len(queued))


def _matching(site: Site, digest: Digest, text: str) -> list[Paper]:
    return query.select(digest.papers, query.compiled_for(digest, Query(text)), site.runner)


def _most_like(site: Site, digest: Digest, names: Sequence[str], papers: Sequence[Paper]) -> list[Paper]:
    """Rank as `for-you/` does for a reader who has starred these papers. The owner's verdicts play no part."""
    from site_builder.analyse.similarity.recommend import Learner

    number_of = digest.number_of_slug
    for name in names:
        if slug_in(name) not in number_of:
            remedy = "Give the name of a file in content/papers/, without .md."
            raise refusal(f"There is no paper {excerpt(name)}", remedy)
    liked = list(dict.fromkeys(number_of[slug_in(name)] for name in names))
    learner = Learner(digest.likeness.for_pages.tastes.unpacked())
    if not learner.usable(liked):
        site.say(NOTHING_IN_COMMON)
    latest_first = sorted({number_of[paper.slug] for paper in papers}.difference(liked), reverse=True)
    return [digest.papers[number] for number in learner.ranked(liked, (), latest_first)]
