"""A paper as templates know it."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from markupsafe import Markup, escape
from msgspec import Struct

from site_builder.analyse.groups import AUTHORS_SHOWN
from site_builder.export import bibtex
from site_builder.model import urls
from site_builder.model.fields import FIELDS, IDENTIFIERS, Facts
from site_builder.model.paper import Paper
from site_builder.site import reference
from site_builder.site.formulas.plain import readable
from site_builder.site.markup import label_html, text_html
from site_builder.site.notes.html import Writer
from site_builder.site.notes.place import Place, place_of_note
from site_builder.site.templates import Link
from site_builder.store.language import Language
from site_builder.text.markdown import without_comments
from site_builder.text.venues import series_name

_AUTHORS_ON_CARD = 3
_NAMES_MARK = "\x01"  # Stands for the links while the words around them are escaped.
_LONGEST_LINK_TEXT = 48
_LONGEST_VENUE = 60
_KINDS_ON_ARXIV = ("", "article", "conference", "preprint")
_FIRST_YEAR_OF_ARXIV = "1991"
_PDF = re.compile(r"[./]pdf(?:$|[?#])", re.IGNORECASE)  # paper.pdf, openreview.net/pdf?id=x
_NEEDS_QUOTING = re.compile(r"[^A-Za-z0-9 _.~-]+")


class PaperView(Struct):
    """docs/theming.md lists what templates may rely on. All is worked out when it is asked for."""

    _paper: Paper
    _language: Language
    _cite_key: str = ""  # If it is not the slug.
    _is_unicode: bool = False

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    @property
    def slug(self) -> str:
        return self._paper.slug

    @property
    def path(self) -> str:
        return urls.paper(self._paper.slug)

    @property
    def aliases(self) -> tuple[str, ...]:
        return self._paper.aliases

    @property
    def extra(self) -> Mapping[str, Any]:
        return self._paper.extra

    @property
    def added(self) -> str:
        return self._paper.time_added

    @property
    def waiting(self) -> bool:
        return self._paper.facts.waiting

    @property
    def title(self) -> str:
        return readable(self._paper.facts.title)

    @property
    def title_html(self) -> Markup:
        return label_html(self._paper.facts.title)

    @property
    def former_titles(self) -> list[str]:
        return [readable(title) for title in self._paper.facts.former_titles]

    @property
    def date_text(self) -> str:
        return self._language.date(self._paper.facts.date)

    @property
    def authors(self) -> tuple[str, ...]:
        return self._paper.facts.authors[:AUTHORS_SHOWN]

    @property
    def author_count(self) -> int | None:
        return self._paper.facts.head_count

    @property
    def byline(self) -> str:
        return _byline(self._paper.facts, AUTHORS_SHOWN, self._language)

    def byline_html(self, paths: Sequence[str]) -> Markup:
        """For its own page, with each name as a link to its path."""
        root = urls.root_from(self.path)
        links = (
            f'<a href="{root}{escape(path)}">{escape(name)}</a>' for name, path in zip(self.authors, paths, strict=True)
        )
        if not paths:
            return escape(self.byline)
        around = _with_the_others(_NAMES_MARK, self._paper.facts, len(paths), self._language)
        return Markup(str(escape(around)).replace(_NAMES_MARK, ", ".join(links)))

    @property
    def short_byline(self) -> str:
        return _byline(self._paper.facts, _AUTHORS_ON_CARD, self._language)

    @property
    def short_venue(self) -> str:
        venue = self._paper.facts.venue
        if len(venue) <= _LONGEST_VENUE:
            return venue
        return textwrap.shorten(series_name(venue), _LONGEST_VENUE, placeholder="…")

    @property
    def keywords(self) -> tuple[str, ...]:
        return self._paper.facts.categories + self._paper.facts.keywords

    @property
    def key_sentence(self) -> str:
        return self._paper.key_sentence

    @property
    def key_sentence_html(self) -> Markup:
        return label_html(self._paper.key_sentence)

    @property
    def abstract_html(self) -> Markup:
        if styled := self._paper.styled_abstract:
            return Writer(self._own_page, is_abstract=True).html(without_comments(styled))
        abstract = self._paper.facts.abstract
        return Markup(f"<p>{text_html(abstract)}</p>") if abstract else Markup()

    @property
    def notes_html(self) -> Markup:
        notes = without_comments(self._paper.notes).strip("\n")
        return Writer(self._own_page).html(notes, top_heading=3) if notes.strip() else Markup()

    @property
    def _own_page(self) -> Place:
        return Place(urls.root_from(self.path), self.path, self._paper.own_links, is_own_page=True)

    @property
    def notes(self) -> str:
        return without_comments(self._paper.notes)

    def note_html(self, root: str) -> Markup:
        """The first paragraph of the notes. With the site's whole address as `root`, it suits a mail or a feed."""
        notes = self._paper.notes
        return Writer(place_of_note(self._paper, root)).first_paragraph(notes) if notes else Markup()

    @property
    def has_notes(self) -> bool:
        return bool(self._paper.notes)

    @property
    def pick(self) -> bool:
        return self._paper.pick

    @property
    def is_news(self) -> bool:
        return self._paper.is_news

    @property
    def week(self) -> Link:
        """The day on which it was added, and the page of the archive that has it."""
        day = self._paper.day_added
        return Link(self._language.date(day), urls.week(day))

    @property
    def plain_sentence(self) -> str:
        return readable(self._paper.key_sentence)

    @property
    def direct_links(self) -> list[Link]:
        """The few that a mail has room for."""
        found = [Link("PDF", self.pdf_url)] if self.pdf_url else []
        found += (link for link in self.links if link.title == "DOI")
        return [*found, Link(self._language.gettext("Code"), code[0])] if (code := self._paper.facts.code) else found

    @property
    def topics(self) -> list[Link]:
        return [Link(membership.name, urls.topic(membership.topic)) for membership in self._paper.memberships]

    @property
    def dumps(self) -> list[Link]:
        return [Link(dump.name, urls.dump(dump)) for dump in self._paper.dumps if not dump.replaced]

    @property
    def identifiers(self) -> list[tuple[str, str]]:
        """Each with its label, such as "DOI"."""
        return [(IDENTIFIERS[name].label, value) for name, value in self._paper.facts.identifiers().items()]

    @property
    def pdf_url(self) -> str:
        facts = self._paper.facts
        if facts.arxiv:
            return f"https://arxiv.org/pdf/{facts.arxiv}"
        return next((url for url in facts.links if _PDF.search(url)), "")

    @property
    def links(self) -> list[Link]:
        """Where to read it, and what goes with it. Here `path` is a whole URL."""
        facts, gettext, found = self._paper.facts, self._language.gettext, []
        for name, value in facts.identifiers().items():
            found.append(Link(IDENTIFIERS[name].label, IDENTIFIERS[name].url_start + quote(value)))
            if name == "arxiv":
                found.append(Link("PDF", self.pdf_url))
        if facts.preprint_doi:
            found.append(Link(gettext("Preprint"), IDENTIFIERS["doi"].url_start + quote(facts.preprint_doi)))
        if not found and _may_be_on_arxiv(facts):
            search = f"https://arxiv.org/search/?searchtype=title&query={_as_query(self.title)}"
            found.append(Link(gettext("Find on arXiv"), search))
        found += [Link(gettext("Code") if len(facts.code) == 1 else _link_text(url), url) for url in facts.code]
        return found + [Link(_link_text(url), url) for url in facts.links]

    @property
    def bibtex(self) -> str:
        return bibtex.citation(self._paper, self._cite_key or self.slug, AUTHORS_SHOWN, self._is_unicode)

    @property
    def reference(self) -> str:
        return reference.as_text(self._paper.facts, self._language)

    @property
    def citation_tags(self) -> list[tuple[str, str]]:
        return reference.citation_tags(self._paper.facts, AUTHORS_SHOWN, self.pdf_url)


# Any other field of the table is there as it is. With `__getattr__`, each look-up would first raise an exception.
for _name in FIELDS.keys() - vars(PaperView).keys():
    setattr(PaperView, _name, property(attrgetter(f"_paper.facts.{_name}")))


def _as_query(text: str) -> str:
    """The same as `quote_plus`, which is slow enough to show in a large build."""
    return _NEEDS_QUOTING.sub(lambda found: quote(found[0], safe=""), text).replace(" ", "+")


def _link_text(url: str) -> str:
    """The address without its scheme, or only the host if it is long."""
    text = url.partition("://")[2].removeprefix("www.").rstrip("/")
    return text if len(text) <= _LONGEST_LINK_TEXT else re.split("[/?#]", text)[0]


def _byline(facts: Facts, most: int, language: Language) -> str:
    count = facts.head_count or 0
    if not facts.authors:
        return language.ngettext("%(num)s author", "%(num)s authors", count) if count else ""
    if count == most + 1:  # One more name is no longer than "and 1 more".
        most += 1
    names = facts.authors[:most]
    return _with_the_others(", ".join(names), facts, len(names), language)


def _with_the_others(names: str, facts: Facts, named: int, language: Language) -> str:
    if not facts.has_authors_beyond(named):
        return names
    if not facts.head_count:
        return language.gettext("%(names)s et al.", names=names)
    others = facts.head_count - named
    return language.ngettext("%(names)s and %(num)s more", "%(names)s and %(num)s more", others, names=names)


def _may_be_on_arxiv(facts: Facts) -> bool:
    return facts.kind in _KINDS_ON_ARXIV and (not facts.date or facts.date >= _FIRST_YEAR_OF_ARXIV)
