"""Markdown for a README: a list by topic or by tag, or an edition. An ingest reads it back."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from urllib.parse import quote

from site_builder.export._request import Request
from site_builder.model import urls
from site_builder.model.edition import Edition
from site_builder.model.fields import Facts
from site_builder.model.paper import Paper
from site_builder.store.papers.cited_facts import cited_facts, exported_facts
from site_builder.store.writing.own_links import is_elsewhere
from site_builder.text.markdown import escape_all, own_list, parser
from site_builder.text.markdown.code import replaced_outside_code
from site_builder.text.markdown.signed import notes_in
from site_builder.text.words import words
from site_builder.view.citing.fields import address_of, uncited_date
from site_builder.view.edition import place_in_mail
from site_builder.view.notes.place import place_of_note
from site_builder.view.notes.portable import portable_first_paragraph, with_whole_links

_AUTHORS_NAMED = 20
_TAG_OR_IMAGE = re.compile(
    r"""
    (?P<escaped> \\. )
    | < (?=[a-zA-Z/!?]) (?! https?://[^\s<>]*+> )
    | ! (?= \[ (?: [^\[\]\\`<]*+ \]\( (?P<address> [\w./:%-]++ ) [ )] )? )
    """,
    re.VERBOSE,
)


def write(request: Request) -> Iterator[str]:
    blocks = _edition(request, request.edition) if request.edition else _list(request)
    yield "\n\n".join((own_list.START, *filter(None, blocks), own_list.END)) + "\n"


def _list(request: Request) -> Iterator[str]:
    sections, twins = _sections(request.papers, request.by), _twins(request.papers, request.digest.settings.base_url)
    anchors = _anchors([own_list.CONTENTS, *sections])[1:]
    if len(sections) > 1:
        yield f"## {own_list.CONTENTS}"
        rows = zip(sections.items(), anchors, strict=True)
        yield "\n".join(f"- [{escape_all(name)}](#{anchor}) ({len(papers):,})" for (name, papers), anchor in rows)
    for name, papers in sections.items():
        yield f"## {escape_all(name)}"
        best_first = sorted(papers, key=lambda paper: (paper.pick, cited_facts(paper).date), reverse=True)
        yield "\n".join(_item(paper, request.digest.settings.base_url, twins) for paper in best_first)


def _sections(papers: Sequence[Paper], by: str) -> dict[str, list[Paper]]:
    """A paper stands under its strongest topic, or under each of its tags."""
    spellings: dict[str, str] = {}
    found: defaultdict[str, list[Paper]] = defaultdict(list)
    for paper in papers:
        names = paper.facts.tags if by == "tag" else [membership.name for membership in paper.memberships[:1]]
        for name in names or [own_list.OTHERS]:
            found[spellings.setdefault(name.casefold(), name)].append(paper)
    return {name: found[name] for name in sorted(found, key=lambda name: (name == own_list.OTHERS, name.casefold()))}


def _anchors(headings: Sequence[str]) -> list[str]:
    """Make the anchors of headings as GitHub and GitLab do."""
    anchors, seen = [], Counter[str]()
    for heading in headings:
        anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        anchors.append(f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
        seen[anchor] += 1
    return anchors


def _edition(request: Request, edition: Edition) -> Iterator[str]:
    digest = request.digest
    place = place_in_mail(digest, edition)
    twins = _twins([digest.papers[number] for number in edition.papers], digest.settings.base_url)
    yield f"# {escape_all(edition.title)}"
    for block in edition.blocks:
        text = with_whole_links(block.text, place)
        if block.paper is not None:
            yield _item(digest.papers[block.paper], digest.settings.base_url, twins, text)
        else:
            yield f"- {escape_all(block.title)}\n{_quoted(text)}".strip() if block.slug else text


def _quoted(text: str) -> str:
    return "\n".join(f"  > {line}".rstrip() for line in text.split("\n")) if text else ""


def _link(label: str, url: str) -> str:
    return f"[{label}]({quote(url, safe='/:?#[]@!$&*+,;=%~')})"


def _twins(papers: Sequence[Paper], base_url: str) -> set[str]:
    """Find the slugs of the papers whose items would look alike, such as the volumes of one title."""
    if base_url:  # Each has a link to its own page.
        return set()
    titles = {paper.slug: tuple(words(paper.facts.title)) for paper in papers}
    counts = Counter(titles.values())
    return {slug for slug, title in titles.items() if counts[title] > 1}


def _date(facts: Facts) -> str:
    guessed = own_list.GUESSED if facts.date_inferred else ""
    if date := uncited_date(facts):
        return f"{facts.as_cited().date}{own_list.DATE_OPENING}{date}{guessed}{own_list.DATE_CLOSING}"
    return facts.date + guessed


def _item(paper: Paper, base_url: str, twins: Collection[str], comment: str = "") -> str:
    facts = exported_facts(paper)
    authors = list(map(escape_all, facts.authors[:_AUTHORS_NAMED]))
    if authors and facts.has_authors_beyond(len(authors)):
        authors.append(f"and {facts.head_count - len(authors)} more" if facts.head_count else "et al.")
    papers = [address_of(name, value) for name, value in facts.identifiers().items()]
    pieces = [
        f"{own_list.PICK if paper.pick else ''}**{escape_all(facts.title)}**",
        own_list.STANDINGS.get(facts.standing, ""),
        ("; " if any("," in name for name in authors) else ", ").join(authors),
        facts.venue and f"*{escape_all(facts.venue)}*",
        _date(facts),
        *(_link("paper", url) for url in papers or facts.links[:1]),
        *(_link("code", url) for url in facts.code),
        base_url and _link("digest", base_url + urls.paper(paper.slug)),
    ]
    below = _quoted("\n\n".join(filter(None, (*_short_notes(paper, base_url), comment))))
    slug = own_list.SLUG_OPENING + paper.slug + own_list.SLUG_CLOSING if paper.slug in twins else ""
    return f"- {own_list.BETWEEN.join(filter(None, pieces))}{slug}\n{below}".rstrip()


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
