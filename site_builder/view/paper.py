"""A paper as templates know it."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote

from markupsafe import Markup, escape
from msgspec import Struct

from site_builder.analyse.groups import AUTHORS_SHOWN
from site_builder.biblio.name_matching import as_spoken
from site_builder.biblio.tex.plain import readable
from site_builder.biblio.venues import series_name
from site_builder.model import urls
from site_builder.model.fields import FIELDS, IDENTIFIERS, Facts
from site_builder.model.own_fields import OwnType
from site_builder.model.paper import Paper
from site_builder.store.papers.cited_facts import cited_facts
from site_builder.store.papers.edits import is_summary_by_machine
from site_builder.store.settings.language import Language
from site_builder.text.markdown import escape_all, without_comments
from site_builder.text.markdown.signed import notes_in
from site_builder.view import wording
from site_builder.view.citing import bibtex, reference
from site_builder.view.citing.fields import address_of, lacks_an_address
from site_builder.view.notes.html import ShortNote, Writer
from site_builder.view.notes.place import Place, place_of_note
from site_builder.view.templates import Link
from site_builder.view.text_html import label_html, text_html

_AUTHORS_ON_CARD = 3
_NAMES_MARK = "\x01"  # It stands for the links while the words around them are escaped.
_LONGEST_LINK_TEXT = 48
_LONGEST_VENUE = 60
_KINDS_ON_ARXIV = ("", "article", "conference", "preprint")
_FIRST_YEAR_OF_ARXIV = "1991"
_PDF = re.compile(r"[./]pdf(?:$|[?#])", re.IGNORECASE)  # paper.pdf, openreview.net/pdf?id=x
_NEEDS_QUOTING = re.compile(r"[^A-Za-z0-9 _.~-]+")


class TopicLink(NamedTuple):
    title: str
    path: str
    is_broader: bool  # A card then leaves it to the topic below.


class FieldView(Struct):
    """This is what a paper has in a field of the owner's own."""

    name: str
    label: str
    on_card: bool
    values: list[Link]  # They are in the site's language. Only a link has a path, which is a whole URL.

    @property
    def separator(self) -> str:
        return "; " if any("," in value.title for value in self.values) else ", "

    @property
    def text(self) -> str:
        return self.separator.join(value.path or value.title for value in self.values)


class PaperView(Struct):
    """docs/theming.md lists what templates may rely on. All is worked out when it is asked for."""

    _paper: Paper
    _language: Language
    _cite_key: str = ""  # It is empty where the slug is the key.
    _is_unicode: bool = False
    _weeks_of_dumps: tuple[str, ...] = ()  # The paths of those that are known to have a page.
    _base_url: str = ""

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
    def is_draft(self) -> bool:
        return self._paper.is_draft

    @property
    def extra(self) -> Mapping[str, Any]:
        return self._paper.extra

    @property
    def fields(self) -> list[FieldView]:
        """Those of the owner's own that have a value, in the order of site.yml."""
        return [
            FieldView(field.name, field.label, field.card, [self._shown(field.type, value) for value in values])
            for field, values in self._paper.filled
        ]

    def field(self, name: str) -> str:
        """Return one of them as text, which is empty if the paper has no value."""
        return next((field.text for field in self.fields if field.name == name), "")

    def _shown(self, type: OwnType, value: str) -> Link:
        if type is OwnType.LINK:
            return Link(_link_text(value), value)
        return Link(wording.own_value(type, value, self._language), "")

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
    def other_name(self) -> str:
        name = self._paper.facts.other_name
        return name and readable(name)

    @property
    def former_titles(self) -> list[str]:
        return [readable(title) for title in self._paper.facts.former_titles]

    @property
    def date_text(self) -> str:
        return self._language.date(self._paper.facts.date)

    @property
    def hedged_date(self) -> str:
        return wording.hedged(self.date_text, self._paper.facts, self._language)

    @property
    def cited_date(self) -> str:
        return cited_facts(self._paper).date

    @property
    def year_of_venue(self) -> str:
        """The year of publication, or "" where the date beside the venue, or the venue itself, tells it."""
        year = cited_facts(self._paper).year
        return "" if year == self._paper.facts.year or year in self.short_venue else year

    @property
    def standing(self) -> str:
        return wording.standing(self._paper.facts, self._language)

    @property
    def marked_title(self) -> str:
        return wording.marked_title(self._paper.facts, self._language)

    @property
    def details(self) -> list[str]:
        """The line under its title in a mail or a feed."""
        cited, language = cited_facts(self._paper), self._language
        pick = language.gettext("Pick") if self.pick else ""
        date = wording.hedged(language.date(cited.date), cited, language)
        people = self.short_byline or cited.organization
        return list(filter(None, (self.standing, pick, self.other_name, people, cited.venue, date)))

    @property
    def authors(self) -> tuple[str, ...]:
        return tuple(map(as_spoken, self._paper.facts.authors[:AUTHORS_SHOWN]))

    @property
    def author_count(self) -> int | None:
        return self._paper.facts.head_count

    @property
    def byline(self) -> str:
        return _byline(self._paper.facts, AUTHORS_SHOWN, self._language)

    def byline_html(self, paths: Sequence[str]) -> Markup:
        """Render the byline for the paper's own page, with each name as a link to its path."""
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
        return f"{self._paper.key_sentence} {self._machine_mark}".rstrip()

    @property
    def key_sentence_html(self) -> Markup:
        sentence, mark = label_html(self._paper.key_sentence), self._machine_mark
        return Markup('{} <small class="machine">{}</small>').format(sentence, mark) if mark else sentence

    @property
    def summary_by_machine(self) -> bool:
        return is_summary_by_machine(self._paper)

    @property
    def _machine_mark(self) -> str:
        return self._language.gettext("(machine-written)") if self.summary_by_machine else ""

    @property
    def abstract_html(self) -> Markup:
        if styled := self._paper.styled_abstract:
            return Writer(self._own_page, is_abstract=True).html(without_comments(styled))
        abstract = self._paper.facts.abstract
        return Markup(f"<p>{text_html(abstract)}</p>") if abstract else Markup()

    @property
    def notes_html(self) -> Markup:
        return Writer(self._own_page).notes(self._paper.notes, top_heading=3) if self._paper.notes else Markup()

    @property
    def _own_page(self) -> Place:
        return Place(urls.root_from(self.path), self.path, self._paper.own_links, is_own_page=True)

    @property
    def notes(self) -> str:
        """The Markdown that is published, with each name in bold above its note."""
        notes = ((escape_all(note.by), note.text.strip("\n")) for note in notes_in(self._paper.notes))
        return "\n\n".join(f"**{by}**\n\n{text}" if by else text for by, text in notes)

    def short_notes(self, root: str) -> list[ShortNote]:
        """With the site's whole address as `root`, they suit a mail or a feed."""
        notes = self._paper.notes
        return Writer(place_of_note(self._paper, root)).short_notes(notes) if notes else []

    def note_html(self, root: str) -> Markup:
        """Render the short notes as lines of one paragraph."""
        lines = (Markup("<b>{}:</b> {}").format(by, html) if by else html for by, html in self.short_notes(root))
        return Markup("<br>\n").join(lines)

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
        return readable(self.key_sentence)

    @property
    def direct_links(self) -> list[Link]:
        """The few links that a mail has room for."""
        found = [Link("PDF", self.pdf_url)] if self.pdf_url else []
        found += (link for link in self.links if link.title == "DOI")
        return [*found, Link(self._language.gettext("Code"), code[0])] if (code := self._paper.facts.code) else found

    @property
    def topics(self) -> list[TopicLink]:
        return [TopicLink(one.name, urls.topic(one.topic), one.is_broader) for one in self._paper.memberships]

    @property
    def dumps(self) -> list[Link]:
        """Each dump leads to its week. A week without new papers has no page, so there it leads to the archive."""
        weeks = {*self._weeks_of_dumps, self.week.path if self.is_news else ""}
        links = (Link(dump.name, urls.week(dump.day_added)) for dump in self._paper.dumps if not dump.replaced)
        return [link if link.path in weeks else link._replace(path=urls.ARCHIVE) for link in links]

    @property
    def identifiers(self) -> list[tuple[str, str]]:
        """Pairs of a label, such as "DOI", and an identifier."""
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
            found.append(Link(IDENTIFIERS[name].label, address_of(name, value)))
            if name == "arxiv":
                found.append(Link("PDF", self.pdf_url))
        if facts.preprint_doi:
            found.append(Link(gettext("Preprint"), address_of("doi", facts.preprint_doi)))
        if not found and _may_be_on_arxiv(facts):
            search = f"https://arxiv.org/search/?searchtype=title&query={_as_query(self.title)}"
            found.append(Link(gettext("Find on arXiv"), search))
        found += [Link(gettext("Code") if len(facts.code) == 1 else _link_text(url), url) for url in facts.code]
        return found + [Link(_link_text(url), url) for url in facts.links]

    @property
    def _cited(self) -> Facts:
        """A paper to which nothing else leads is cited with its own page."""
        facts = cited_facts(self._paper)
        if self._base_url and lacks_an_address(facts):
            return facts._replace(links=(self._base_url + self.path,))
        return facts

    @property
    def lacks_address(self) -> bool:
        return not self._base_url and lacks_an_address(self._paper.facts)

    @property
    def bibtex(self) -> str:
        return bibtex.citation(self._cited, self._cite_key or self.slug, AUTHORS_SHOWN, self._is_unicode)

    @property
    def reference(self) -> str:
        return reference.as_text(self._cited, self._language)

    @property
    def citation_tags(self) -> list[tuple[str, str]]:
        return reference.citation_tags(cited_facts(self._paper), AUTHORS_SHOWN, self.pdf_url)


# Any other field of the table is there as it is. With `__getattr__`, each look-up would first raise an exception.
for _name in FIELDS.keys() - vars(PaperView).keys():
    setattr(PaperView, _name, property(attrgetter(f"_paper.facts.{_name}")))


def _as_query(text: str) -> str:
    """Do what `quote_plus` does, which is slow enough to show in a large build."""
    return _NEEDS_QUOTING.sub(lambda found: quote(found[0], safe=""), text).replace(" ", "+")


def _link_text(url: str) -> str:
    """Shorten an address by its scheme, or to its host if it is long."""
    text = url.partition("://")[2].removeprefix("www.").rstrip("/")
    return text if len(text) <= _LONGEST_LINK_TEXT else re.split("[/?#]", text)[0]


def _byline(facts: Facts, most: int, language: Language) -> str:
    count = facts.head_count or 0
    if not facts.authors:
        return language.ngettext("%(num)s author", "%(num)s authors", count) if count else ""
    if count == most + 1:  # One more name is no longer than "and 1 more".
        most += 1
    names = list(map(as_spoken, facts.authors[:most]))
    return _with_the_others(", ".join(names), facts, len(names), language)


def _with_the_others(names: str, facts: Facts, named: int, language: Language) -> str:
    if not facts.has_authors_beyond(named):
        return names
    if not facts.head_count:
        return language.gettext("%(names)s et al.", names=names)
    others = facts.head_count - named
    return language.ngettext("%(names)s and %(num)s more", "%(names)s and %(num)s more", others, names=names)


def _may_be_on_arxiv(facts: Facts) -> bool:
    is_late_enough = not facts.date or facts.date >= _FIRST_YEAR_OF_ARXIV
    return facts.kind in _KINDS_ON_ARXIV and is_late_enough and not facts.waiting
