"""Every link that the owner wrote is followed, to learn what is to be published and who mentions each paper."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from site_builder.analyse.digest import Digest, Linked
from site_builder.errors import Problem, ShelfError, excerpt, refusal
from site_builder.model import urls
from site_builder.model.links import THEMES_ANCHORS, Mention, OwnLink, wiki_name
from site_builder.store.site import DROPPED, PAGES, PAPERS, is_markdown, slug_of_paper_file
from site_builder.store.writing import attachments, editions
from site_builder.store.writing.edition_lines import slug_linked
from site_builder.store.writing.own_links import heading_anchors
from site_builder.text.slips import nearest
from site_builder.text.slugs import slug_of_file, slugify

_PARTS = re.compile(r"(?P<path>[^?#]*)(?P<query>\?[^#]*)?(?:#(?P<fragment>.*))?", re.DOTALL)
_PAPERS_PAGE = re.compile(rf"{urls.PAPERS}(?P<slug>[^/]+)(?:/|/index\.html)?")
_FILE_ENDING = re.compile(r"\.[a-zA-Z][a-zA-Z0-9]{1,3}$")
_SAFE_IN_URL = "/?=&+,:;@!$*'()"
_MOST_COMPARED = 2_000


class _Origin(NamedTuple):
    """A link is written in a file, and shown on a page."""

    file: str
    page: str
    former_page: str = ""  # The link may have been written for the page's former address.


class _Target(NamedTuple):
    address: str  # It starts from the site's root.
    title: str = ""
    paper: int | None = None
    file: str = ""  # This file is published for this link.


class _LeftOut(Exception):
    """A link leads to a paper that `max_papers` keeps off the site, which is no mistake."""


def with_links_followed(digest: Digest, root: Path) -> Digest:
    follower = _Follower(digest, root)
    editions, pages, papers = [], [], list(digest.papers)
    for edition in digest.editions:
        mention = Mention("edition", edition.title, urls.edition(edition.name))
        for number in edition.papers:
            follower.mentions[number][mention] = None
        editions.append(edition._replace(links=follower.follow(edition.links, mention, edition.file)))
    for page in digest.plain_pages:
        mention = Mention("page", page.title, urls.plain_page(page.slug))
        former = page.former_slug and urls.plain_page(page.former_slug)
        pages.append(page._replace(links=follower.follow(page.links, mention, page.file, former)))
    for number, paper in reversed(list(enumerate(papers))):
        if paper.own_links:
            mention = Mention("note", paper.facts.title, urls.paper(paper.slug))
            papers[number] = paper._replace(own_links=follower.follow(paper.own_links, mention, paper.file))
    return replace(digest, editions=editions, plain_pages=pages, papers=papers, linked=follower.result())


def broken(link: OwnLink, file: str, cause: str, remedy: str) -> Problem:
    return Problem(f"Broken link {excerpt(link.target, 120)}: {cause}", remedy, file, link.line)


class _Follower:
    def __init__(self, digest: Digest, root: Path) -> None:
        self.mentions: defaultdict[int, dict[Mention, None]] = defaultdict(dict)
        self._targets, self._root = _Targets(digest, root), root
        self._files: dict[str, Path] = {}
        self._problems: list[Problem] = []

    def follow(self, links: Sequence[OwnLink], source: Mention, file: str, former: str = "") -> tuple[OwnLink, ...]:
        origin = _Origin(file, source.path, former)
        return tuple(self._followed(OwnLink(link.target, link.line), source, origin) for link in links)

    def _followed(self, link: OwnLink, source: Mention, origin: _Origin) -> OwnLink:
        try:
            target = self._targets.find(link.target, origin)
        except _LeftOut:
            return link
        except ShelfError as error:
            self._problems += (broken(link, origin.file, one.cause, one.remedy) for one in error.problems)
            return link
        if target.file:
            self._files[urls.attachment(target.file)] = self._root / target.file
        if target.paper is not None and not target.address.startswith(source.path):
            self.mentions[target.paper][source] = None
        return link._replace(address=target.address, title=target.title)

    def result(self) -> Linked:
        mentions = {number: list(found) for number, found in self.mentions.items()}
        return Linked(self._files, mentions, self._problems, sorted(self._targets.looked_for))


class _Targets:
    """A link leads to what its path names on the disk, or else to that address of the site."""

    def __init__(self, digest: Digest, root: Path) -> None:
        self._digest, self._root = digest, root
        self.looked_for: set[str] = set()  # The results depend on these paths, whether they exist or not.

    def find(self, written: str, origin: _Origin) -> _Target:
        """Refuse a link that leads nowhere. Whether the site has an address is known only once it is planned."""
        name = wiki_name(written)
        parts = _PARTS.fullmatch(name or written)
        assert parts
        path, query, fragment = (part if name else unquote(part) for part in parts.groups(""))
        if not path:
            target = _Target(origin.page)
        elif name:
            target = self._by_name(path.strip(), origin)
        else:
            target = self._on_disk(path, origin) or self._by_address(path, origin)
        if fragment and (target.title or not path) and "=" not in fragment:  # A heading is found however it is spelt.
            fragment = slugify(fragment, "section")
            if fragment in THEMES_ANCHORS and fragment in self._headings_at(target.address):
                fragment += "-1"
        ending = quote(query, _SAFE_IN_URL) + (f"#{quote(fragment, _SAFE_IN_URL)}" if fragment else "")
        return target._replace(address=quote(target.address) + ending)

    def _headings_at(self, address: str) -> set[str]:
        """Return the anchors that the owner's headings on a page ask for."""
        digest = self._digest
        for page in digest.plain_pages:
            if urls.plain_page(page.slug) == address:
                return {page.anchor, *heading_anchors(page.markdown)}
        for edition in digest.editions:
            if urls.edition(edition.name) == address:
                return {anchor for block in edition.blocks for anchor in heading_anchors(block.text)}
        found = _PAPERS_PAGE.fullmatch(address)
        number = digest.number_of_slug.get(found["slug"]) if found else None
        return set() if number is None else heading_anchors(digest.papers[number].notes)

    def _by_name(self, name: str, origin: _Origin) -> _Target:
        slug = "/".join(map(slug_of_file, name.removesuffix(".md").split("/")))
        target = (
            self._paper(slug.removeprefix(urls.PAPERS))
            or self._pages.get(urls.plain_page(slug.removeprefix("pages/")))
            or self._pages.get(urls.edition(slug.removeprefix(urls.EDITIONS)))
            or self._on_disk(name, origin)
        )
        if not target and _FILE_ENDING.search(name) and not is_markdown(name):
            folder = posixpath.dirname(origin.file)
            raise refusal(f"there is no such file in {folder}/", "Put it there, or write its path from there.")
        if not target:
            raise self._no_paper(slug, "no paper, page or edition has this name")
        return target

    def _on_disk(self, written: str, origin: _Origin) -> _Target | None:
        if written.startswith("/"):
            return None
        path = posixpath.normpath(posixpath.join(posixpath.dirname(origin.file), written))
        if is_markdown(path) and path.startswith(f"{PAPERS}/") and (paper := self._paper(slug_of_paper_file(path))):
            return paper
        for file in (path, f"{path}.md", f"{path}/index.md"):
            if file in self._of_file:
                return self._of_file[file]
        if not os.path.isdir(self._root / path):
            self.looked_for.add(path)
        if not os.path.isfile(self._root / path):
            return None
        if is_markdown(path) and path.startswith(f"{editions.FOLDER}/"):
            raise refusal("that edition is a draft", "Publish it, or remove the link.")
        if is_markdown(path) and path.startswith(f"{PAGES}/"):
            raise refusal("that page is a draft", "Publish it, or remove the link.")
        if is_markdown(path) and path.startswith((f"{PAPERS}/", f"{DROPPED}/")):
            return None
        return _Target(attachments.address_of(self._root, path), file="" if path.startswith("static/") else path)

    def _by_address(self, written: str, origin: _Origin) -> _Target:
        address, *others = _addresses(written, origin)
        if others and (address.startswith("../") or (others[0] in self._pages and address not in self._pages)):
            address = others[0]
        page = _PAPERS_PAGE.fullmatch(address)
        slug = page["slug"] if page else ""
        if paper := self._paper(slug) or self._paper(slug_linked(quote(written))):
            return paper
        if slug and os.path.isfile(self._root / PAPERS / f"{slug}.md"):
            raise _LeftOut
        is_missing = is_markdown(address) and not os.path.isfile(self._root / "static" / address)
        if is_missing and not address.startswith("../"):
            raise self._no_paper(slug_of_paper_file(address), "there is no such file")
        return self._pages.get(address) or _Target(address)

    def _paper(self, slug: str) -> _Target | None:
        number = self._digest.number_of_slug.get(slug, self._known_by_title.get(slug)) if slug else None
        if number is None:
            return None
        paper = self._digest.papers[number]
        return _Target(urls.paper(paper.slug), paper.facts.title, number)

    def _no_paper(self, slug: str, cause: str) -> Exception:
        if os.path.isfile(self._root / DROPPED / f"{slug}.md"):
            return refusal("that paper was dropped", f"Run `papershelf undo {slug}`, or remove the link.")
        if os.path.isfile(self._root / PAPERS / f"{slug}.md"):
            return _LeftOut()
        alike = [known for known in self._digest.number_of_slug if known[:2] == slug[:2]][:_MOST_COMPARED]
        meant = nearest(slug, alike, 0.8)
        return refusal(cause, f"Did you mean `{meant}`?" if meant else "Correct or remove the link.")

    @cached_property
    def _known_by_title(self) -> dict[str, int]:
        """An edition also finds a paper whose earlier slug is forgotten."""
        blocks = (block for edition in self._digest.editions for block in edition.blocks)
        return {block.slug: block.paper for block in blocks if block.paper is not None}

    @cached_property
    def _of_file(self) -> dict[str, _Target]:
        digest = self._digest
        return {
            **{page.file: _Target(urls.plain_page(page.slug), page.title) for page in digest.plain_pages},
            **{edition.file: _Target(urls.edition(edition.name), edition.title) for edition in digest.editions},
        }

    @cached_property
    def _pages(self) -> dict[str, _Target]:
        """Return the plain pages and editions, by their addresses."""
        moved = (page for page in self._digest.plain_pages if page.former_slug)
        found = {urls.plain_page(page.former_slug): self._of_file[page.file] for page in moved}
        return found | {target.address.lower(): target for target in self._of_file.values()}


def _addresses(written: str, origin: _Origin) -> Iterator[str]:
    """Return what a browser would make of the link, on its page and on the former one."""
    for page in filter(None, (origin.page, origin.former_page)):
        address = posixpath.normpath(written.lstrip("/") if written.startswith("/") else page + written)
        yield "" if address == "." else address + ("/" if written.endswith(("/", "/..")) else "")
