"""Reads the owner's own pages from content/pages/."""

from collections.abc import Collection
from pathlib import Path

from site_builder.model import urls
from site_builder.model.page import PlainPage
from site_builder.runtime import files
from site_builder.store.site import PAGES, is_markdown
from site_builder.store.writing.front_matter import is_draft, split_page
from site_builder.store.writing.own_links import links_in
from site_builder.text import markdown
from site_builder.text.clean import clean
from site_builder.text.slugs import slugify

_BUILT_IN = (urls.PAPERS, urls.TOPICS, urls.ARCHIVE, urls.SEARCH, urls.READING_LIST, urls.MAP)


def read_all(root: Path, *, with_drafts: bool) -> list[PlainPage]:
    pages = [_page(root, name) for name in files.walk(root / PAGES) if is_markdown(name)]
    pages = [page for page in pages if with_drafts or not page.is_draft]
    taken = {*_BUILT_IN, *(urls.plain_page(page.slug) for page in pages)}
    return [_as_its_folder(page, taken) for page in pages]


def _as_its_folder(page: PlainPage, taken: Collection[str]) -> PlainPage:
    """group/index.md is group/, unless another page is there."""
    folder, _, name = page.slug.rpartition("/")
    if name != "index" or not folder or urls.plain_page(folder) in taken:
        return page
    return page._replace(slug=folder, former_slug=page.slug)


def _page(root: Path, name: str) -> PlainPage:
    file = f"{PAGES}/{name}"
    text = files.read_text(root / file, file)
    fields, body = split_page(text, file)
    links = links_in(body, text.count("\n", 0, len(text) - len(body)) + 1)
    title, anchor, body = _with_title(clean(fields.text("title")), markdown.without_comments(body).strip("\n"))
    stem = name.rpartition(".")[0]
    slug = "/".join(slugify(part, "page") for part in stem.split("/"))
    title = title or stem.removesuffix("/index").replace("-", " ").capitalize()
    return PlainPage(slug, title, body, file, anchor, links, is_draft(fields))


def _with_title(title: str, body: str) -> tuple[str, str, str]:
    """Return the title, by default the first heading; its anchor, if the text starts with it; and the rest of
    the text.
    """
    tokens = markdown.parser().parse(body)
    at = next((at for at, token in enumerate(tokens) if token.type == "heading_open" and token.level == 0), None)
    if at is None:
        return title, "", body
    words = tokens[at + 1]
    heading = clean(markdown.words_of([words]))
    if at > 0 or title not in ("", heading, words.content):
        return title or heading, "", body
    lines = body.split("\n")
    del lines[slice(*tokens[at].map or (0, 0))]
    return heading, slugify(words.content, "section"), "\n".join(lines)
