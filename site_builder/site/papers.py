"""A paper's page and its card."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from site_builder.export import bibtex
from site_builder.model.paper import Dump, Facts
from site_builder.site.digest import Item
from site_builder.site.markup import label_html, markdown_html, text_html
from site_builder.site.templates import Link, PageView, Renderer
from site_builder.store import ledger
from site_builder.store.output import File
from site_builder.text import dates
from site_builder.text.maths import without_tex
from site_builder.text.plural import count_of

ROOT_MARK = "\x01"  # Stands for the way to the site's root in a card, which is rendered once for pages at any depth.
_NEEDS_QUOTING = re.compile(r"[^A-Za-z0-9 _.~-]+")
_AUTHORS_SHOWN = 100
_AUTHORS_ON_CARD = 3


class Related(NamedTuple):
    slug: str
    title: str
    date: str


@lru_cache(maxsize=4096)
def dump_link(dump: Dump) -> Link:
    return Link(dump.name, f"archive/{ledger.page_slug(dump)}/")


def _query(text: str) -> str:
    return _NEEDS_QUOTING.sub(lambda found: quote(found[0], safe=""), text).replace(" ", "+")


def _short(url: str) -> str:
    text = url.partition("://")[2].removeprefix("www.").rstrip("/")
    return text if len(text) <= 48 else re.split("[/?#]", text)[0]


class PaperView:
    """What templates know as `paper`. docs/theming.md lists it."""

    def __init__(self, item: Item, topic_names: Mapping[str, str]) -> None:
        self._item = item
        self._facts = facts = item.paper.facts
        self.slug = item.paper.slug
        self.path = f"papers/{self.slug}/"
        self.aliases = item.paper.aliases
        self.title = without_tex(facts.title)
        self.title_html = label_html(facts.title)
        self.abstract = facts.abstract
        self.key_sentence = item.sentence
        self.date = facts.date
        self.date_text = dates.spoken(facts.date)
        self.date_inferred = facts.date_inferred
        self.added = item.added
        self.authors = facts.authors[:_AUTHORS_SHOWN]
        self.author_count = facts.head_count
        self.organization = facts.organization
        self.venue = facts.venue
        self.arxiv = facts.arxiv
        self.doi = facts.doi
        self.code = facts.code
        self.upvotes = facts.upvotes
        self.keywords = (*facts.categories, *facts.keywords)
        self.former_titles = [without_tex(title) for title in facts.former_titles]
        self.waiting = facts.waiting
        self.topics = [Link(topic_names[slug], f"topics/{slug}/") for slug in item.topics]

    @property
    def key_sentence_html(self) -> Markup:
        return label_html(self.key_sentence)

    @property
    def abstract_html(self) -> Markup:
        if styled := self._item.paper.styled_abstract:
            return markdown_html(styled, "../../")
        return Markup(f"<p>{text_html(self.abstract)}</p>") if self.abstract else Markup()

    @property
    def notes_html(self) -> Markup:
        return markdown_html(self._item.paper.notes, "../../", 3) if self._item.paper.notes else Markup()

    @property
    def byline(self) -> str:
        return _byline(self._facts, _AUTHORS_SHOWN)

    @property
    def short_byline(self) -> str:
        return _byline(self._facts, _AUTHORS_ON_CARD)

    @property
    def links(self) -> list[Link]:
        """Where to read it, and what goes with it. Here `path` is a whole URL."""
        facts, found = self._facts, []
        if facts.arxiv:
            found += [
                Link("arXiv", f"https://arxiv.org/abs/{facts.arxiv}"),
                Link("PDF", f"https://arxiv.org/pdf/{facts.arxiv}"),
            ]
        if facts.doi:
            found.append(Link("DOI", f"https://doi.org/{quote(facts.doi)}"))
        if not found:
            found.append(
                Link("Find on arXiv", f"https://arxiv.org/search/?searchtype=title&query={_query(self.title)}")
            )
        found += [Link("Code" if len(facts.code) == 1 else _short(url), url) for url in facts.code]
        return found + [Link(_short(url), url) for url in facts.links]

    @property
    def dumps(self) -> list[Link]:
        return [dump_link(dump) for dump in dict.fromkeys(dump for dump, _ in self._item.sightings if not dump.lookup)]

    @property
    def bibtex(self) -> str:
        return bibtex.entry(self.slug, self._facts, most_authors=_AUTHORS_SHOWN)


def _byline(facts: Facts, most: int) -> str:
    count = facts.head_count or 0
    if not facts.authors:
        return count_of(count, "author") if count else ""
    names = facts.authors[: most + 1 if count == most + 1 else most]
    return ", ".join(names) + (f" and {count - len(names):,} more" if count > len(names) else "")


def render_paper(
    renderer: Renderer, topic_names: Mapping[str, str], item: Item, related: Sequence[Related]
) -> tuple[list[File], str]:
    """Its page, the redirects to it, and its card."""
    paper = PaperView(item, topic_names)
    page = PageView(paper.path, paper.title, without_tex(item.sentence))
    files = [renderer.page("paper.html", page, {"paper": paper, "related": related})]
    for alias in paper.aliases:
        files.append(renderer.page("redirect.html", page._replace(path=f"papers/{alias}/"), {"paper": paper}))
    return files, renderer.text("card.html", {"paper": paper, "root": ROOT_MARK})
