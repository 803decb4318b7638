"""Each paper's own page, and the redirects to it from the slugs that it had before."""

from collections.abc import Iterator

from msgspec import Struct

from site_builder.analyse.digest import Digest
from site_builder.export._cells import cite_keys
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.site.paper_view import PaperView
from site_builder.text.maths import without_tex


class Related(Struct):
    slug: str
    title: str
    date: str  # The year alone.


def pages(digest: Digest) -> Iterator[Page]:
    links = [Related(paper.slug, without_tex(paper.facts.title), paper.facts.year) for paper in digest.papers]
    in_use = {slug for paper in digest.papers for slug in paper.slugs}
    keys = cite_keys(digest.papers, digest.settings.cite_keys)
    for paper, own_link, others in zip(digest.papers, links, digest.likeness.related, strict=True):
        view = PaperView(paper, keys.get(paper.slug, ""), digest.settings.bibtex_unicode)
        context = {"paper": view, "related": [links[number] for number in others if number >= 0]}
        page = Page(
            view.path, "paper.html", own_link.title, without_tex(paper.key_sentence), context, origin=paper.file
        )
        yield page
        was_renamed = paper.id not in in_use
        for alias in (*paper.aliases, paper.id) if was_renamed else paper.aliases:
            yield page._replace(
                path=urls.paper(alias), template="redirect.html", context={"paper": view}, in_sitemap=False
            )
