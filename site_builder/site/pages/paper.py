"""Each paper's own page, and the redirects to it from the slugs that it had before."""

from collections.abc import Iterator

from msgspec import Struct

from site_builder.analyse.digest import Digest
from site_builder.export._cells import cite_keys
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.site.paper_view import PaperView
from site_builder.store.names_file import KINDS
from site_builder.text.maths import without_tex


class Related(Struct):
    slug: str
    title: str
    date: str  # The year alone.
    retracted: bool


class Names(Struct):
    """Where the paper's authors, venue and tags lead."""

    authors: list[str]
    venue: str
    tags: list[str]


def _names(digest: Digest, number: int) -> Names:
    slug = digest.papers[number].slug
    authors, venues, tags = (
        [
            urls.group(kind, group.slug) if group else urls.name_on_one_paper(kind, slug, place)
            for place, group in enumerate(digest.groups[kind].of_paper(number))
        ]
        for kind in KINDS
    )
    return Names(authors, "".join(venues), tags)


def pages(digest: Digest) -> Iterator[Page]:
    links = [
        Related(paper.slug, without_tex(paper.facts.title), paper.facts.year, paper.facts.retracted)
        for paper in digest.papers
    ]
    in_use = {slug for paper in digest.papers for slug in paper.slugs}
    keys = cite_keys(digest.papers, digest.settings.cite_keys)
    for number, (paper, others) in enumerate(zip(digest.papers, digest.likeness.related, strict=True)):
        view = PaperView(paper, keys.get(paper.slug, ""), digest.settings.bibtex_unicode)
        related = [links[other] for other in others if other >= 0]
        context = {"paper": view, "related": related, "names": _names(digest, number)}
        summary = without_tex(paper.key_sentence)
        page = Page(view.path, "paper.html", links[number].title, summary, context, origin=paper.file)
        yield page
        was_renamed = paper.id not in in_use
        for alias in (*paper.aliases, paper.id) if was_renamed else paper.aliases:
            yield page._replace(
                path=urls.paper(alias), template="redirect.html", context={"paper": view}, in_sitemap=False
            )
