"""content/editions/: plain Markdown, in which a line that is just a link to a paper's file stands for that paper."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from urllib.parse import quote

from site_builder.model.edition import Block, Edition
from site_builder.model.errors import excerpt, refusal
from site_builder.model.paper import Paper
from site_builder.store import yamlio
from site_builder.store.content import Content
from site_builder.store.edition_blocks import blocks_in, slug_linked
from site_builder.store.front_matter import split_front_matter
from site_builder.store.language import Language
from site_builder.store.site import is_markdown
from site_builder.text import dates, markdown
from site_builder.text.clean import clean
from site_builder.text.own_links import links_in
from site_builder.text.slugs import is_slug, slugify

FOLDER = "content/editions"
_HINT = """\
<!-- Write your introduction here. Move or delete any line below, and write your comment on a paper under its line.
     A line of three hyphens ends a comment. To add a paper, link to its file in the same way.
     A link's text is for you: readers see the paper's title. -->"""
_NAME = re.compile(r"\w[\w .()-]{0,99}")


def slugs_named(content: Content) -> set[str]:
    """Those of all papers that an edition has."""
    return {block.slug for edition in read_all(content, Language()) for block in edition.blocks}


def read_all(content: Content, language: Language) -> list[Edition]:
    return [_edition(content.text(path), path, language) for path in content.paths(FOLDER) if is_markdown(path)]


def _url_name(stem: str) -> str:
    """`2026-W04` stays as it is."""
    return stem if is_slug(stem.lower()) else slugify(stem, "edition")


def _edition(text: str, file: str, language: Language) -> Edition:
    fields, _, body = split_front_matter(text, file)
    if meant := next((key for key in fields if key != "draft" and yamlio.nearest(key.lower(), ["draft"], 0.8)), None):
        raise fields.error(meant, f"Unknown key {excerpt(meant)}", "Did you mean `draft`?")
    try:
        date = dates.parse(fields.text("date"))
    except ValueError:
        raise fields.error("date", "This is not a clear date", "Write it as 2025-07-18.") from None
    first_line = text.count("\n", 0, len(text) - len(body)) + 1
    stem = PurePosixPath(file).stem
    title, blocks = _with_title(clean(fields.text("title")), blocks_in(body, first_line))
    papers = {(block.line, block.slug) for block in blocks if block.slug}
    links = [link for link in links_in(body, first_line) if (link.line, slug_linked(link.target)) not in papers]
    day = date and dates.first_day(date)
    return Edition(_url_name(stem), title or _title_of(stem, language), day, fields.flag("draft"), blocks, file, links)


def _with_title(title: str, blocks: list[Block]) -> tuple[str, list[Block]]:
    """Without a title in the front matter, a first heading of the highest level is that."""
    if title or not blocks or blocks[0].heading_level != 1:
        return title, blocks
    heading, _, rest = blocks[0].text.partition("\n")
    introduction = [blocks[0]._replace(text=rest.strip())] if rest.strip() else []
    return clean(heading.removeprefix("# ")), [*introduction, *blocks[1:]]


def _title_of(name: str, language: Language) -> str:
    if week := re.fullmatch(r"(\d{4})-[wW](\d\d)", name):
        return language.gettext("Week %(week)s, %(year)s", week=int(week[2]), year=week[1])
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


def draft(path: str, sections: Mapping[str, Sequence[Paper]], is_published: bool, language: Language) -> str:
    """The text of a new edition, with the papers under each heading."""
    title = _title_of(PurePosixPath(path).stem, language)
    front_matter = yamlio.field("title", title) + yamlio.field("date", dates.today())
    parts = [f"---\n{front_matter}---" if is_published else f"---\n{front_matter}draft: true\n---", _HINT]
    for heading, papers in sections.items():
        parts.append(f"## {markdown.escape_all(heading)}")
        for paper in papers:
            target = quote(paper.file.removeprefix("content/"))
            parts.append(f"### [{markdown.escape_all(paper.facts.title)}](../{target})")
    return "\n\n".join(parts) + "\n"
