"""Finds and reads the files of editions."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import PurePosixPath

from site_builder.biblio import dates
from site_builder.errors import excerpt, refusal
from site_builder.model.edition import Block, Edition
from site_builder.model.links import OwnLink
from site_builder.store import yamlio
from site_builder.store.content import Content
from site_builder.store.settings.language import Language
from site_builder.store.site import PAGES, PAPERS, is_markdown
from site_builder.store.writing import linked_papers
from site_builder.store.writing.edition_lines import TEXT_STARTS, blocks_in, slug_linked
from site_builder.store.writing.front_matter import is_draft, split_page
from site_builder.store.writing.own_links import links_in
from site_builder.text.clean import clean
from site_builder.text.slugs import is_slug, slugify

FOLDER = "content/editions"
RECORD = "papershelf"
"""Under this key a draft has the day on which it was made, and the picks that it has seen."""
_NAME = re.compile(r"\w[\w .()-]{0,99}")


def slugs_named(content: Content) -> set[str]:
    """Return the slugs that an edition, a page, a note or the settings name, so that `check` would miss their
    papers.
    """
    slugs = {block.slug for edition in read_all(content, Language()) for block in edition.blocks}
    slugs.update(linked_papers.slugs_in_settings(content))
    slugs.update(*(linked_papers.slugs_linked_in(content, folder) for folder in (FOLDER, PAGES, PAPERS)))
    return slugs - {""}


def read_all(content: Content, language: Language) -> list[Edition]:
    return [parse(content.text(path), path, language) for path in content.paths(FOLDER) if is_markdown(path)]


def _url_name(stem: str) -> str:
    """A name such as `2026-W04` keeps its capital, and any other becomes a slug."""
    return stem if is_slug(stem.lower()) else slugify(stem, "edition")


def parse(text: str, file: str, language: Language) -> Edition:
    fields, body = split_page(text, file)
    try:
        date = dates.parse(fields.text("date"))
    except ValueError:
        raise fields.error("date", "This is not a clear date", "Write it as 2025-07-18.") from None
    first_line = text.count("\n", 0, len(text) - len(body)) + 1
    stem = PurePosixPath(file).stem
    title = clean(fields.text("title"))
    blocks, links = _blocks_and_links(body, first_line, bool(day_drafted(fields)))
    if TEXT_STARTS not in body.partition("#")[0]:  # Otherwise a first heading is part of the introduction.
        title, blocks = _with_title(title, blocks)
    day = date and dates.first_day(date)
    return Edition(_url_name(stem), title or title_of(stem, language), day, is_draft(fields), blocks, file, links)


@lru_cache(maxsize=2048)  # The preview reads all editions after every change.
def _blocks_and_links(body: str, first_line: int, has_one_layout: bool) -> tuple[Sequence[Block], Sequence[OwnLink]]:
    blocks = blocks_in(body, first_line, has_one_layout)
    papers = {(block.line, block.slug) for block in blocks if block.slug}
    return blocks, [link for link in links_in(body, first_line) if (link.line, slug_linked(link.target)) not in papers]


def day_drafted(fields: yamlio.Fields) -> str:
    """An edition that was written by hand, or drafted by an earlier release, has no such day."""
    found = re.match(r"\d{4}-\d\d-\d\d", fields.text(RECORD))
    return found[0] if found else ""


def _with_title(title: str, blocks: Sequence[Block]) -> tuple[str, Sequence[Block]]:
    """Without a title in the front matter, a first heading of the highest level is the title."""
    if title or not blocks or blocks[0].heading_level != 1:
        return title, blocks
    heading, _, rest = blocks[0].text.partition("\n")
    introduction = [blocks[0]._replace(text=rest.strip())] if rest.strip() else []
    return clean(heading.removeprefix("# ")), [*introduction, *blocks[1:]]


def title_of(name: str, language: Language) -> str:
    if week := re.fullmatch(r"(\d{4})-[wW](\d\d)(?:-(\d))?", name):
        title = language.gettext("Week %(week)s, %(year)s", week=int(week[2]), year=week[1])
        return f"{title} ({week[3]})" if week[3] else title
    words = re.sub(r"(?<=\D)[-_]|[-_](?=\D)", " ", name)
    return words[0].upper() + words[1:]


def new_path(content: Content, name: str) -> str:
    name = name.removesuffix(".md")
    if not _NAME.fullmatch(name) or name.lower() in ("page", "feed.xml", "index.html") or name.endswith((" ", ".")):
        raise refusal(f"{excerpt(name)} cannot be an edition's name", "Use one like 2025-w29 or spring-reading.")
    for edition in read_all(content, Language()):
        if edition.name.lower() == _url_name(name).lower():
            raise refusal("This edition exists", "Edit it, or choose another name.", edition.file)
    return f"{FOLDER}/{name}.md"


def path_of(content: Content, name: str) -> str:
    """An edition is known by its name in the site's addresses, or by that of its file."""
    paths = {PurePosixPath(path).stem: path for path in content.paths(FOLDER) if is_markdown(path)}
    stem = name.rpartition("/")[2].removesuffix(".md")
    by_address = {_url_name(stem).lower(): path for stem, path in paths.items()}
    if path := paths.get(stem) or by_address.get(stem.lower()):
        return path
    remedy = yamlio.suggestion(stem, list(paths)[-20:]) if paths else "Draft one with `papershelf edition new`."
    raise refusal(f"There is no edition {excerpt(name)}", remedy, FOLDER)
