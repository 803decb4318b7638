"""Each paper's own page, and the redirects to it from the slugs that it had before."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from markupsafe import Markup, escape
from msgspec import Struct

from site_builder.analyse.digest import Digest
from site_builder.analyse.groups import Groups, groups_of_fields
from site_builder.biblio.tex.plain import readable
from site_builder.model import urls
from site_builder.model.edition import Edition
from site_builder.model.links import Mention
from site_builder.model.own_fields import OwnField
from site_builder.model.page import Page
from site_builder.model.paper import Paper
from site_builder.store.settings.names_file import KINDS
from site_builder.view import wording
from site_builder.view.citing.fields import cite_keys
from site_builder.view.notes.html import Writer
from site_builder.view.notes.place import Place
from site_builder.view.paper import PaperView
from site_builder.view.templates import Link

_LONGEST_MENTION = 150
_MARKUP_OF_A_MENTION = 60
_BYTES_OF_MENTIONS = 8_000


class Related(Struct):
    slug: str
    title: str
    date: str  # The year alone, and whether it is a guess.
    standing: str


class Names(Struct):
    """Where the paper's authors, venue, tags and the values of own fields lead."""

    authors: list[str]
    venue: str
    tags: list[str]
    fields: dict[str, list[str]]


class Comment(Struct):
    """An edition says this of the paper."""

    edition: Link
    date: str
    html: Markup


def _comments(paper: Paper, said: Sequence[tuple[Edition, str]]) -> Iterator[Comment]:
    path = urls.paper(paper.slug)
    writer = Writer(Place(urls.root_from(path), path, paper.own_links))
    writer.notes(paper.notes, top_heading=3)  # The comments' anchors and footnotes go on from those of the notes.
    for edition, text in said:
        writer.place = Place(urls.root_from(path), path, edition.links, is_own_page=True)
        yield Comment(Link(edition.title, urls.edition(edition.name)), edition.date, writer.html(text, top_heading=3))


def _names(digest: Digest, number: int, of_fields: Mapping[OwnField, Groups]) -> Names:
    slug = digest.papers[number].slug

    def paths(kind: str, groups: Groups) -> list[str]:
        return [
            urls.group(kind, group.slug) if group else urls.name_on_one_paper(kind, slug, place)
            for place, group in enumerate(groups.of_paper(number))
        ]

    authors, venues, tags = (paths(kind, digest.groups[kind]) for kind in KINDS)
    fields = {field.name: paths(field.kind, groups) for field, groups in of_fields.items()}
    return Names(authors, "".join(venues), tags, fields)


def _mentioned(mentions: Sequence[Mention]) -> dict[str, object]:
    """Choose as many mentions as leave the page small, and count the rest."""
    shown, size = [], 0
    for mention in mentions:
        title = readable(mention.title)
        title = title if len(title) <= _LONGEST_MENTION else f"{title[:_LONGEST_MENTION]}…"
        size += len(escape(title).encode()) + len(mention.path) + _MARKUP_OF_A_MENTION
        if size > _BYTES_OF_MENTIONS:
            break
        shown.append(mention._replace(title=title))
    return {"mentions": shown, "more_mentions": len(mentions) - len(shown)}


def pages(digest: Digest) -> Iterator[Page]:
    return pages_of(digest, range(len(digest.papers)))


def pages_of(digest: Digest, numbers: Iterable[int]) -> Iterator[Page]:
    @cache
    def link(number: int) -> Related:
        paper = digest.papers[number]
        facts, language = paper.facts, digest.language
        year = wording.hedged(facts.year, facts, language)
        return Related(paper.slug, readable(facts.title), year, wording.standing(facts, language))

    in_use = {slug for paper in digest.papers for slug in paper.slugs}
    keys = cite_keys(digest.papers, digest.settings.cite_keys)
    of_fields = groups_of_fields(digest.papers, digest.settings.fields)
    week_of = cache(urls.week)
    weeks_with_news = {week_of(paper.day_added) for paper in digest.papers if paper.is_news}
    said: defaultdict[int | None, list[tuple[Edition, str]]] = defaultdict(list)
    for edition in (edition for edition in digest.editions if not edition.is_draft):
        for block in (block for block in edition.blocks if block.text):
            said[block.paper].append((edition, block.text))
    for number in numbers:
        paper = digest.papers[number]
        weeks = tuple(week for dump in paper.dumps if (week := week_of(dump.day_added)) in weeks_with_news)
        key, settings = keys.get(paper.slug, ""), digest.settings
        view = PaperView(paper, digest.language, key, settings.bibtex_unicode, weeks, settings.base_url)
        related = [link(other) for other in digest.likeness.for_pages.related[number] if other >= 0]
        context: dict[str, object] = {"paper": view, "related": related, "names": _names(digest, number, of_fields)}
        if mentions := digest.linked.mentions.get(number):
            context |= _mentioned(mentions)
        if number in said:
            context["edition_comments"] = list(_comments(paper, said[number]))
        page = Page(view.path, "paper.html", link(number).title, view.plain_sentence, context, origin=paper.file)
        yield page
        was_renamed = paper.id not in in_use
        for alias in (*paper.aliases, paper.id) if was_renamed else paper.aliases:
            yield page._replace(
                path=urls.paper(alias), template="redirect.html", context={"paper": view}, in_sitemap=False
            )
