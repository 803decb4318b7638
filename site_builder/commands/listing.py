"""`papershelf list`, and the selection that `export` and `drop` share with it."""

from collections.abc import Sequence

from site_builder.analyse import query
from site_builder.analyse.load import load
from site_builder.ingest.upgrade import with_records
from site_builder.model.paper import Paper
from site_builder.model.query import Query
from site_builder.store.site import Site


def list_papers(site: Site, text: str, limit: int | None = None, *, with_edits: bool = False) -> Sequence[Paper]:
    """Those that were added last come first, and within a day the picks."""
    digest = load(site)
    papers = query.select(digest.papers, query.compiled(Query(text), digest.topics, digest.name_rules), site.runner)
    papers.sort(key=lambda paper: (paper.day_added, paper.pick), reverse=True)
    return with_records(site, papers[:limit]) if with_edits else papers[:limit]
