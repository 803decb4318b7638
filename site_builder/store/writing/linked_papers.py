"""Tells from a link's text alone which paper it means, for when the papers themselves are not at hand."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from site_builder.errors import ShelfError
from site_builder.model import urls
from site_builder.model.links import wiki_name
from site_builder.store.content import Content
from site_builder.store.papers.identity import parse_paper
from site_builder.store.settings import names_file, topics_file
from site_builder.store.site import PAPERS, is_markdown, slug_of_paper_file
from site_builder.store.writing.front_matter import body_of
from site_builder.store.writing.own_links import links_in
from site_builder.text.slugs import slug_of_file

_PAPERS_PAGE = re.compile(rf"(?:\.\./)*{urls.PAPERS}(?P<name>[^/]+)(?:/index\.html)?")
_SIGNS_OF_LINKS = ("](", "]:", "[[")


def slug_meant(target: str, file: str) -> str:
    """Return the slug that a link in that file means, as a name, a path or an address of the site, or "" for none."""
    name = wiki_name(target)
    path = re.split("[?#]", name or target)[0].strip()
    if name and "/" not in path:
        return slug_of_file(path.removesuffix(".md")) if path else ""
    if not path:
        return ""
    path = path if name else unquote(path)
    on_disk = posixpath.normpath(posixpath.join(posixpath.dirname(file), path))
    if is_markdown(on_disk) and on_disk.startswith(f"{PAPERS}/"):
        return slug_of_paper_file(on_disk)
    addresses = [path.lstrip("/")] if name or path.startswith("/") else [f"{_page_of(file)}/{path}", path]
    for address in map(posixpath.normpath, addresses):
        if found := _PAPERS_PAGE.fullmatch(address):
            return slug_of_paper_file(address) if is_markdown(address) else slug_of_file(found["name"])
    return ""


def _page_of(file: str) -> str:
    """Return an address that is as deep as that of the file's page."""
    return f"{urls.PAPERS}{slug_of_paper_file(file)}" if file.startswith(PAPERS) else file.removeprefix("content/")


def slugs_linked_in(content: Content, folder: str) -> Iterator[str]:
    """Only a file that may hold a link is parsed."""
    for path in filter(is_markdown, content.paths(folder)):
        text = content.text(path)
        if any(sign in text for sign in _SIGNS_OF_LINKS):
            links = (link for part in _markdown_in(text, path) for link in links_in(part, 1))
            yield from (slug_meant(link.target, path) for link in links)


def _markdown_in(text: str, path: str) -> list[str]:
    if not path.startswith(PAPERS):
        return [body_of(text)]
    try:
        paper = parse_paper(text, path)
    except ShelfError:  # Its links count all the same, and a build tells of the fault.
        return [body_of(text)]
    return [paper.styled_abstract, paper.notes]


def slugs_in_settings(content: Content) -> Iterator[str]:
    """Return the examples of topics, and the papers on which a rule for names holds."""
    yield from (slug for topic in topics_file.load_topics(content.root) for slug in topic.examples)
    yield from (slug for rule in names_file.read(content) for slug in rule.papers)
