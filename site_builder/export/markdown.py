"""Markdown for a README, as templates/list.md lays it out. An ingest reads the built-in layout back."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from markupsafe import Markup

from site_builder.analyse.contents import Contents
from site_builder.biblio.identifiers import arxiv_month
from site_builder.export._request import Request
from site_builder.model.edition import Edition
from site_builder.model.paper import UNSORTED, Paper, Topic
from site_builder.store.papers.cited_facts import cited_facts, exported_facts
from site_builder.store.writing.own_links import is_elsewhere
from site_builder.text.markdown import escape_all, own_list, parser, words_of
from site_builder.text.markdown.code import replaced_outside_code
from site_builder.text.markdown.signed import notes_in
from site_builder.text.words import words
from site_builder.view.citing.fields import address_of, uncited_date
from site_builder.view.edition import place_in_mail
from site_builder.view.markdown_templates import as_markdown, as_text, finished
from site_builder.view.notes.place import place_of_note
from site_builder.view.notes.portable import portable_first_paragraph, with_whole_links
from site_builder.view.paper import PaperView
from site_builder.view.templates import Link, templates_for

_DEEPEST_HEADING = 6
_IN_ANCHORS = ("Ll", "Lu", "Lt", "Lm", "Lo", "Mn", "Mc", "Me", "Nd", "Nl")  # Letters, their marks, and digits.
_AUTHORS_NAMED = 20
_TAG_OR_IMAGE = re.compile(
    r"""
    (?P<escaped> \\. )
    | < (?=[a-zA-Z/!?]) (?! https?://[^\s<>]*+> )
    | ! (?= \[ (?: [^\[\]\\`<]*+ \]\( (?P<address> [\w./:%-]++ ) [ )] )? )
    """,
    re.VERBOSE,
)


class ListedPaper(PaperView):
    """This is a paper as on a card, with the pieces of a line that an ingest can read back."""

    _base_url: str = ""
    _is_twin: bool = False

    @property
    def year(self) -> str:
        """Return the year of publication, or else the one in the arXiv identifier."""
        return (self.cited_date or (arxiv_month(self.arxiv) if self.arxiv else ""))[:4]

    # The built-in layout has the `exact_` values, which do not depend on the site's language.
    @property
    def exact_title(self) -> str:
        """Return the title with its formulas in TeX."""
        return self._paper.facts.title

    @property
    def exact_standing(self) -> Markup:
        return Markup(own_list.STANDINGS.get(self._paper.facts.standing, ""))

    @property
    def exact_byline(self) -> str:
        facts = self._paper.facts
        authors = list(facts.authors[:_AUTHORS_NAMED])
        if authors and facts.has_authors_beyond(len(authors)):
            authors.append(f"and {facts.head_count - len(authors)} more" if facts.head_count else "et al.")
        return ("; " if any("," in name for name in authors) else ", ").join(authors)

    @property
    def exact_date(self) -> Markup:
        facts = exported_facts(self._paper)
        guessed = own_list.GUESSED if facts.date_inferred else ""
        if date := uncited_date(facts):
            return Markup(f"{facts.as_cited().date}{own_list.DATE_OPENING}{date}{guessed}{own_list.DATE_CLOSING}")
        return Markup(facts.date + guessed)

    @property
    def all_links(self) -> list[Link]:
        """Here `path` is a whole URL. A link that leads neither to the paper nor to its code is named by its host."""
        facts = self._paper.facts
        papers = [address_of(name, value) for name, value in facts.identifiers().items()] or facts.links[:1]
        return [
            *(Link("paper", url) for url in papers),
            *(Link("code", url) for url in facts.code),
            *(Link(_host_of(url), url) for url in facts.links if url not in papers),
            *([Link("digest", self._base_url + self.path)] if self._base_url else []),
        ]

    @property
    def twin_mark(self) -> Markup:
        """A hidden comment keeps an ingest from merging two papers of one title."""
        return Markup(own_list.SLUG_OPENING + self.slug + own_list.SLUG_CLOSING if self._is_twin else "")

    @property
    def remarks(self) -> list[Markup]:
        """Return the summary, unless a machine wrote that, and the first paragraph of each note."""
        summary = [as_text(self.summary)] if self.summary and not self.summary_by_machine else []
        return [*summary, *map(as_markdown, _short_notes(self._paper, self._base_url))]


class Section(NamedTuple):
    slug: str
    name: str
    description: str
    depth: int  # It is 0 at the top.
    papers: Sequence[ListedPaper]  # These stand right under its heading.
    size: int  # It counts those of its subsections too.
    anchor: Markup = Markup()

    @property
    def heading(self) -> Markup:
        return Markup(f"{'#' * min(self.depth + 2, _DEEPEST_HEADING)} {as_text(self.name)}")


class EditionBlock(NamedTuple):
    paper: ListedPaper | None
    title: str  # It is all that is left of a paper that is gone.
    text: Markup


def write(request: Request) -> Iterator[str]:
    digest, base_url = request.digest, request.digest.settings.base_url
    twins = set() if base_url else _twins(request.papers)  # A link to its own page tells a paper apart too.
    views = {
        paper.slug: ListedPaper(paper, digest.language, _base_url=base_url, _is_twin=paper.slug in twins)
        for paper in request.papers
    }
    sections = _by_tag(request.papers, views) if request.by == "tag" else _by_topic(request, views)
    headings = [*_headings_in(request.text_above), *[own_list.CONTENTS] * (len(sections) > 1)]
    anchors = _anchors([*headings, *(section.name for section in sections)])[len(headings) :]
    sections = [section._replace(anchor=Markup(anchor)) for section, anchor in zip(sections, anchors, strict=True)]
    in_order: Iterable[Paper | ListedPaper] = (paper for section in sections for paper in section.papers)
    edition = None
    if request.edition:
        in_order = (digest.papers[number] for number in request.edition.papers)
        edition = {"title": request.edition.title, "blocks": list(_blocks(request, request.edition, views))}
    papers = [views[slug] for slug in dict.fromkeys(paper.slug for paper in in_order)]
    variables = {"papers": papers, "sections": sections, "edition": edition, "root": base_url}
    text = finished(templates_for(request.root, digest).render("list.md", variables))
    text = text.strip("\n").removeprefix(own_list.START).removesuffix(own_list.END).strip("\n")
    yield "\n\n".join(filter(None, (own_list.START, text, own_list.END))) + "\n"


def _best_first(papers: Iterable[Paper]) -> list[Paper]:
    by_slug = sorted(papers, key=lambda paper: paper.slug)
    return sorted(by_slug, key=lambda paper: (paper.pick, cited_facts(paper).date), reverse=True)


def _by_topic(request: Request, views: dict[str, ListedPaper]) -> list[Section]:
    """Topics that have none of the papers are left out."""
    contents = Contents(request.digest)

    def sections_of(topic: Topic, depth: int) -> list[Section]:
        own = [request.digest.papers[number] for number in contents.own_papers[topic.slug]]
        papers = [views[one.slug] for one in (own if topic.is_section else _best_first(own)) if one.slug in views]
        inner = below(topic.slug, depth + 1)
        size = len({paper.slug for some in (papers, *(section.papers for section in inner)) for paper in some})
        description = topic.description if contents.is_in_owners_order else ""
        return [Section(topic.slug, topic.name, description, depth, papers, size), *inner] if size else []

    def below(slug: str, depth: int) -> list[Section]:
        topics = contents.children[slug]
        topics = topics if contents.is_in_owners_order else sorted(topics, key=lambda topic: topic.name.casefold())
        return [section for topic in topics for section in sections_of(topic, depth)]

    return [*below("", 0), *sections_of(Topic(UNSORTED, own_list.OTHERS), 0)]


def _by_tag(papers: Sequence[Paper], views: dict[str, ListedPaper]) -> list[Section]:
    spellings: dict[str, str] = {}
    found: defaultdict[str, list[Paper]] = defaultdict(list)
    for paper in papers:
        for name in paper.facts.tags or [own_list.OTHERS]:
            found[spellings.setdefault(name.casefold(), name)].append(paper)
    return [
        Section("", name, "", 0, [views[paper.slug] for paper in _best_first(found[name])], len(found[name]))
        for name in sorted(found, key=lambda name: (name == own_list.OTHERS, name.casefold()))
    ]


def _headings_in(markdown: str) -> list[str]:
    tokens = parser().parse(markdown) if markdown else []
    return [words_of([tokens[at + 1]]) for at, token in enumerate(tokens) if token.type == "heading_open"]


def _anchors(headings: Sequence[str]) -> list[str]:
    """Make the anchors of headings as GitHub does, which numbers those that are taken."""
    anchors: dict[str, None] = {}
    repeats = Counter[str]()
    for heading in headings:
        kept = (sign for sign in heading.lower() if sign in " -_" or unicodedata.category(sign) in _IN_ANCHORS)
        anchor = plain = "".join(kept).replace(" ", "-")
        while anchor in anchors:
            repeats[plain] += 1
            anchor = f"{plain}-{repeats[plain]}"
        anchors[anchor] = None
    return list(anchors)


def _blocks(request: Request, edition: Edition, views: dict[str, ListedPaper]) -> Iterator[EditionBlock]:
    place = place_in_mail(request.digest, edition)
    for block in edition.blocks:
        paper = None if block.paper is None else views[request.digest.papers[block.paper].slug]
        text = as_markdown(with_whole_links(block.text, place))
        if paper or block.slug or text:
            yield EditionBlock(paper, block.title if block.slug else "", text)


def _twins(papers: Sequence[Paper]) -> set[str]:
    """Find the slugs of the papers whose items would look alike, such as the volumes of one title."""
    titles = {paper.slug: tuple(words(paper.facts.title)) for paper in papers}
    counts = Counter(titles.values())
    return {slug for slug, title in titles.items() if counts[title] > 1}


def _host_of(url: str) -> str:
    return re.split("[/?#]", url.partition("://")[2])[0].removeprefix("www.")


def _short_notes(paper: Paper, base_url: str) -> Iterator[str]:
    for note in notes_in(paper.notes) if paper.notes else ():
        if text := portable_first_paragraph(note.text, place_of_note(paper, base_url)):
            text = replaced_outside_code(_TAG_OR_IMAGE, partial(_as_on_the_site, base_url), text, parser)
            yield f"**{escape_all(note.by)}:** {text}" if note.by else text


def _as_on_the_site(base_url: str, found: re.Match[str]) -> str:
    """HTML is text, and an image from another site is a link, wherever the list is shown."""
    if found["escaped"]:
        return found[0]
    if found[0] == "<":
        return "\\<"
    address = found["address"] or ""
    is_own = address and (not is_elsewhere(address) or (base_url and address.startswith(base_url)))
    return "!" if is_own else "\\!"
