"""Where one of the owner's links leads: to what its path names on the disk, or else to that address of the site."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.errors import refusal
from site_builder.model.links import THEMES_ANCHORS, wiki_name
from site_builder.store import attachments, editions, yamlio
from site_builder.store.edition_blocks import slug_linked
from site_builder.store.site import DROPPED, PAGES, PAPERS, is_markdown, slug_of_paper_file
from site_builder.text.own_links import heading_anchors
from site_builder.text.slugs import slug_of_file, slugify

_PARTS = re.compile(r"(?P<path>[^?#]*)(?P<query>\?[^#]*)?(?:#(?P<fragment>.*))?", re.DOTALL)
_PAPERS_PAGE = re.compile(rf"{urls.PAPERS}(?P<slug>[^/]+)(?:/|/index\.html)?")
_FILE_ENDING = re.compile(r"\.[a-zA-Z][a-zA-Z0-9]{1,3}$")
_SAFE_IN_URL = "/?=&+,:;@!$*'()"
_MOST_COMPARED = 2_000


class Origin(NamedTuple):
    """Where a link is written, and the page that shows it."""

    file: str
    page: str
    former_page: str = ""  # Its links may have been written for that.


class Target(NamedTuple):
    address: str  # From the site's root.
    title: str = ""
    paper: int | None = None
    file: str = ""  # One that is published for this link.


class Targets:
    def __init__(self, digest: Digest, root: Path) -> None:
        self._digest, self._root = digest, root
        self.looked_for: set[str] = set()  # The paths on which the results depend, whether they exist or not.

    def find(self, written: str, origin: Origin) -> Target:
        """Refuses a link that leads nowhere. Whether the site has an address is known only once it is planned."""
        name = wiki_name(written)
        parts = _PARTS.fullmatch(name or written)
        assert parts
        path, query, fragment = (part if name else unquote(part) for part in parts.groups(""))
        if not path:
            target = Target(origin.page)
        elif name:
            target = self._by_name(path.strip(), origin)
        else:
            target = self._on_disk(path, origin) or self._by_address(path, origin)
        if fragment and (target.title or not path) and "=" not in fragment:  # A heading, however it is spelt.
            fragment = slugify(fragment, "section")
            if fragment in THEMES_ANCHORS and fragment in self._headings_at(target.address):
                fragment += "-1"
        ending = quote(query, _SAFE_IN_URL) + (f"#{quote(fragment, _SAFE_IN_URL)}" if fragment else "")
        return target._replace(address=quote(target.address) + ending)

    def _headings_at(self, address: str) -> set[str]:
        """The anchors that the owner's headings on a page ask for."""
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

    def _by_name(self, name: str, origin: Origin) -> Target:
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

    def _on_disk(self, written: str, origin: Origin) -> Target | None:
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
        return Target(attachments.address_of(self._root, path), file="" if path.startswith("static/") else path)

    def _by_address(self, written: str, origin: Origin) -> Target:
        address, *others = _addresses(written, origin)
        if others and (address.startswith("../") or (others[0] in self._pages and address not in self._pages)):
            address = others[0]
        page = _PAPERS_PAGE.fullmatch(address)
        slug = page["slug"] if page else ""
        if paper := self._paper(slug) or self._paper(slug_linked(quote(written))):
            return paper
        if slug and os.path.isfile(self._root / PAPERS / f"{slug}.md"):
            raise LeftOut
        is_missing = is_markdown(address) and not os.path.isfile(self._root / "static" / address)
        if is_missing and not address.startswith("../"):
            raise self._no_paper(slug_of_paper_file(address), "there is no such file")
        return self._pages.get(address) or Target(address)

    def _paper(self, slug: str) -> Target | None:
        number = self._digest.number_of_slug.get(slug, self._known_by_title.get(slug)) if slug else None
        if number is None:
            return None
        paper = self._digest.papers[number]
        return Target(urls.paper(paper.slug), paper.facts.title, number)

    def _no_paper(self, slug: str, cause: str) -> Exception:
        if os.path.isfile(self._root / DROPPED / f"{slug}.md"):
            return refusal("that paper was dropped", f"Run `papershelf undo {slug}`, or remove the link.")
        if os.path.isfile(self._root / PAPERS / f"{slug}.md"):
            return LeftOut()
        alike = [known for known in self._digest.number_of_slug if known[:2] == slug[:2]][:_MOST_COMPARED]
        meant = yamlio.nearest(slug, alike, 0.8)
        return refusal(cause, f"Did you mean `{meant}`?" if meant else "Correct or remove the link.")

    @cached_property
    def _known_by_title(self) -> dict[str, int]:
        """An edition also finds a paper whose earlier slug is forgotten."""
        blocks = (block for edition in self._digest.editions for block in edition.blocks)
        return {block.slug: block.paper for block in blocks if block.paper is not None}

    @cached_property
    def _of_file(self) -> dict[str, Target]:
        digest = self._digest
        return {
            **{page.file: Target(urls.plain_page(page.slug), page.title) for page in digest.plain_pages},
            **{edition.file: Target(urls.edition(edition.name), edition.title) for edition in digest.editions},
        }

    @cached_property
    def _pages(self) -> dict[str, Target]:
        """The plain pages and editions, by their addresses."""
        moved = (page for page in self._digest.plain_pages if page.former_slug)
        found = {urls.plain_page(page.former_slug): self._of_file[page.file] for page in moved}
        return found | {target.address.lower(): target for target in self._of_file.values()}


class LeftOut(Exception):
    """Raised for a link to a paper that `max_papers` keeps off the site, which is no mistake."""


def _addresses(written: str, origin: Origin) -> Iterator[str]:
    """What a browser would make of the link, on its page and on the former one."""
    for page in filter(None, (origin.page, origin.former_page)):
        address = posixpath.normpath(written.lstrip("/") if written.startswith("/") else page + written)
        yield "" if address == "." else address + ("/" if written.endswith(("/", "/..")) else "")
