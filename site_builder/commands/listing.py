"""`papershelf list`, and the selection that `drop --where` shares with it."""

from collections.abc import Sequence

from site_builder.analyse import query
from site_builder.analyse.digest import NOTHING_IN_COMMON, Digest
from site_builder.analyse.load import load
from site_builder.ingest.upgrade import with_records
from site_builder.model.errors import excerpt, refusal
from site_builder.model.paper import Paper
from site_builder.model.query import Query
from site_builder.store.site import Site
from site_builder.text.slugs import slug_in


def list_papers(
    site: Site, text: str, limit: int | None = None, *, like: Sequence[str] = (), with_edits: bool = False
) -> Sequence[Paper]:
    """Those most like `like` come first; or else those that were added last, and within a day the picks."""
    digest = load(site)
    papers = query.select(digest.papers, query.compiled(Query(text), digest.topics, digest.name_rules), site.runner)
    if like:
        papers = _most_like(site, digest, like, papers)
    else:
        papers.sort(key=lambda paper: (paper.day_added, paper.pick), reverse=True)
    return with_records(site, papers[:limit]) if with_edits else papers[:limit]


def _most_like(site: Site, digest: Digest, names: Sequence[str], papers: Sequence[Paper]) -> list[Paper]:
    number_of = digest.number_of_slug
    for name in names:
        if slug_in(name) not in number_of:
            remedy = "Give the name of a file in content/papers/, without .md."
            raise refusal(f"There is no paper {excerpt(name)}", remedy)
    liked = {number_of[slug_in(name)] for name in names}
    if not digest.likeness.tastes[sorted(liked)].any():
        site.say(NOTHING_IN_COMMON)
    latest_first = sorted({number_of[paper.slug] for paper in papers} - liked, reverse=True)
    return [digest.papers[number] for number in digest.likeness.most_like(sorted(liked), latest_first)]
