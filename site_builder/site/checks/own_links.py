"""Holding the owner's links against the site as it is planned, so that a broken one is reported at its line."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from site_builder.analyse.digest import Digest
from site_builder.analyse.links import broken
from site_builder.errors import Problem
from site_builder.model import urls
from site_builder.model.links import OwnLink
from site_builder.model.page import Page
from site_builder.site.checks.broken_links import anchors_in, is_anchor
from site_builder.site.render import render
from site_builder.view.templates import Templates

_DATA_FILES = (urls.MAP_DATA, urls.SEARCH_INDEX)


class DeadEnd(NamedTuple):
    address: str
    problem: Problem


def broken_own_links(
    digest: Digest, pages: Sequence[Page], static_files: Collection[str], templates: Templates
) -> list[Problem]:
    problems = [*digest.linked.problems, *(end.problem for end in dead_ends(digest, pages, static_files, templates))]
    return sorted(problems, key=lambda problem: (problem.file, problem.line))


def dead_ends(
    digest: Digest, pages: Sequence[Page], static_files: Collection[str], templates: Templates
) -> Iterator[DeadEnd]:
    """Yield the links to an address or an anchor that the site will not have."""
    links = list(_own_links(digest))
    page_at = {page.file: page for page in pages} if links else {}

    @cache
    def anchors(file: str) -> frozenset[str]:
        page = page_at[file]
        return anchors_in(render(templates, page, dict.fromkeys(page.cards, "")).content.decode())

    def fault(address: str) -> str:
        path, _, fragment = address.partition("#")
        path = unquote(path.partition("?")[0])
        names = (urls.file_of(path), urls.file_of(f"{path}/"))
        if path.startswith("../") or path in _DATA_FILES or any(name in static_files for name in names):
            return ""  # With ../ it leads to the site around the digest.
        file = next((name for name in names if name in page_at), "")
        if not file:
            return "there is no such page or file"
        return "the page has no such anchor" if is_anchor(fragment) and unquote(fragment) not in anchors(file) else ""

    for file, link in links:
        if link.address is not None and (cause := fault(link.address)):
            yield DeadEnd(link.address, broken(link, file, cause, "Correct or remove the link."))


def _own_links(digest: Digest) -> Iterator[tuple[str, OwnLink]]:
    yield from ((paper.file, link) for paper in digest.papers for link in paper.own_links)
    yield from ((page.file, link) for page in digest.plain_pages for link in page.links)
    yield from ((edition.file, link) for edition in digest.editions for link in edition.links)
