"""`papershelf edition` drafts and publishes editions."""

from typing import NamedTuple

from site_builder.analyse.drafting import candidates, sections
from site_builder.analyse.load import load
from site_builder.errors import refusal
from site_builder.store.site import Site
from site_builder.store.writing import editions


class NewEdition(NamedTuple):
    file: str
    papers: int
    picks: int
    left: int


def new_edition(site: Site, name: str, limit: int | None, publish: bool) -> NewEdition:
    from site_builder.library.open_and_save import changing

    digest = load(site, with_drafts=True)
    unused = candidates(digest)
    chosen = sections(unused, limit, digest.language)
    with changing(site) as shelf:
        path = editions.new_path(shelf.content, name)
        if publish and not chosen:
            raise refusal("Every paper has been in an edition, so none was made", "Ingest or fetch new ones first.")
        shelf.content.create(path, editions.draft(path, chosen, publish, digest.language))
    papers = [paper for section in chosen.values() for paper in section]
    return NewEdition(path, len(papers), sum(paper.pick for paper in papers), len(unused) - len(papers))
