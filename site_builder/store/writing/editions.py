"""An edition is plain Markdown, in which a line that is just a link to a paper's file stands for that paper."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote, unquote

from site_builder.biblio import dates
from site_builder.errors import excerpt, refusal
from site_builder.model import urls
from site_builder.model.edition import Block, Edition
from site_builder.model.paper import Paper
from site_builder.store import yamlio
from site_builder.store.content import Content
from site_builder.store.settings.language import Language
from site_builder.store.site import PAGES, PAPERS, is_markdown, slug_of_paper_file
from site_builder.store.writing import linked_papers
from site_builder.store.writing.front_matter import is_draft, split_page
from site_builder.store.writing.own_links import links_in
from site_builder.text import markdown
from site_builder.text.clean import clean
from site_builder.text.markdown.syntax import FOOTNOTE_MARK
from site_builder.text.slugs import is_slug, slugify

FOLDER = "content/editions"
_HINT = """\
<!-- Write your introduction here. Move or delete any line below, and write your comment on a paper under its line.
     A line of three hyphens ends a comment. To add a paper, link to its file in the same way.
     A link's text is for you: readers see the paper's title. -->"""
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
    return [_edition(content.text(path), path, language) for path in content.paths(FOLDER) if is_markdown(path)]


def _url_name(stem: str) -> str:
    """A name such as `2026-W04` keeps its capital, and any other becomes a slug."""
    return stem if is_slug(stem.lower()) else slugify(stem, "edition")


def _edition(text: str, file: str, language: Language) -> Edition:
    fields, body = split_page(text, file)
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
    return Edition(_url_name(stem), title or _title_of(stem, language), day, is_draft(fields), blocks, file, links)


def _with_title(title: str, blocks: list[Block]) -> tuple[str, list[Block]]:
    """Without a title in the front matter, a first heading of the highest level is the title."""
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
    """Return the text of a new edition, with the papers under each heading."""
    title = _title_of(PurePosixPath(path).stem, language)
    front_matter = yamlio.field("title", title) + yamlio.field("date", dates.today())
    parts = [f"---\n{front_matter}---" if is_published else f"---\n{front_matter}draft: true\n---", _HINT]
    for heading, papers in sections.items():
        parts.append(f"## {markdown.escape_all(heading)}")
        for paper in papers:
            target = quote(paper.file.removeprefix("content/"))
            parts.append(f"### [{markdown.escape_all(paper.facts.title)}](../{target})")
    return "\n\n".join(parts) + "\n"


if TYPE_CHECKING:
    from markdown_it.token import Token

_LINK_FIRST = re.compile(
    r"""
    (?: [^\w\[]{0,12} | \d{1,3}[.)][ ][^\w\[]{0,12} )                      # A number, a star or emphasis,
    \[ (?P<title>.{1,5000}?) \] \( (?P<target>[^()\s]+) (?:[ ]"[^"]*")? \)  # the link,
    [*_]{0,3} (?P<gap>[ ]*[—–:,.]|[ ]+--?(?=[ ])|) [ ]* (?P<comment>.*)     # and perhaps " — a comment".
    """,
    re.VERBOSE,
)
_LINK_TO_PAPER = re.compile(rf"(?:/|(?:\.\./)+){urls.PAPERS}(?:(?P<file>.+\.(?:md|markdown))|(?P<slug>[^/]+)/?)", re.I)


class _Start(NamedTuple):
    """Says where a block starts. The lines from `end` on, up to the next start, belong to it too."""

    block: Block
    end: int
    indent: int = 0  # Under a bullet, those lines are indented so far.


def slug_linked(target: str) -> str:
    """Return the slug that a link such as `../papers/weave.md` or `/papers/weave/` leads to, or ""."""
    found = _LINK_TO_PAPER.fullmatch(unquote(target).partition("#")[0])
    if not found:
        return ""
    return slug_of_paper_file(found["file"]) if found["file"] else found["slug"]


def blocks_in(body: str, first_line: int) -> list[Block]:
    """A comment runs up to the next paper, heading or rule."""
    body = markdown.without_comments(body, keep_lines=True)
    lines, env = body.split("\n"), dict[str, Any]()
    tokens = markdown.owners_parser().disable("footnote_tail").parse(body, env)
    footnotes = _take_footnotes(tokens, lines)
    starts = [_Start(Block("", 0), 0), *_starts(tokens)]
    ends = [*(start.block.line for start in starts[1:]), len(lines)]
    definitions = _definitions(env.get("references", {}), lines)
    blocks = []
    for (block, own_end, indent), end in zip(starts, ends, strict=True):
        below = [re.sub(rf"^ {{0,{indent}}}", "", line) for line in lines[own_end:end]]
        text = "\n".join((block.text, textwrap.dedent("\n".join(below)))).strip()
        if text or block.slug:
            labels = dict.fromkeys(FOOTNOTE_MARK.findall(text))
            text = "\n\n".join((text, *(footnotes[label] for label in labels if label in footnotes)))
            text = f"{text}\n\n{definitions}" if definitions and "]" in text else text
            blocks.append(block._replace(text=text, line=first_line + block.line))
    return blocks


def _take_footnotes(tokens: Sequence["Token"], lines: list[str]) -> dict[str, str]:
    """Return each footnote by its label, and blank its lines, so that it can go with the block that refers to it."""
    footnotes = {}
    for token in tokens:
        if token.type == "footnote_reference_open" and token.map:
            first, end = token.map
            footnotes[token.meta["label"]] = textwrap.dedent("\n".join(lines[first:end])).rstrip()
            lines[first:end] = [""] * (end - first)
    return footnotes


def _definitions(references: Mapping[str, Any], lines: Sequence[str]) -> str:
    """Return the lines like `[label]: address`. Each block is rendered by itself, and so needs them."""
    return "\n".join(line for found in references.values() for line in lines[slice(*found["map"])])


def _starts(tokens: Sequence["Token"]) -> Iterator[_Start]:
    for at, token in enumerate(tokens):
        first, end = token.map or (0, 0)
        if token.type == "hr" and token.level == 0:
            yield _Start(Block("---\n", first), end)
        elif token.type == "heading_open" and token.level == 0:
            words = " ".join(tokens[at + 1].content.split("\n"))
            heading = Block(f"{'#' * int(token.tag.removeprefix('h'))} {words}", first)
            yield _Start(_paper(words, first) or heading, end)
        elif token.type == "list_item_open" and token.level == 1 and not token.attrs:  # A task is no paper.
            yield from _item_start(token, tokens[at + 1 : at + 3])
        elif token.type == "paragraph_open" and token.level == 0:
            for number, line in enumerate(tokens[at + 1].content.split("\n"), first):
                if paper := _paper(line.strip(), number, is_in_prose=True):
                    yield _Start(paper, number + 1)


def _item_start(item: "Token", inside: Sequence["Token"]) -> Iterator[_Start]:
    words = inside[-1]
    if words.type == "inline" and words.map:
        line, _, _ = words.content.partition("\n")
        if paper := _paper(line, words.map[0]):
            yield _Start(paper, paper.line + 1, indent=len(item.info + item.markup) + 1)


def _paper(text: str, line: int, *, is_in_prose: bool = False) -> Block | None:
    """In prose, a sentence that merely starts with a link to a paper stays a sentence."""
    found = _LINK_FIRST.fullmatch(text)
    if not found or not (slug := slug_linked(found["target"])):
        return None
    if is_in_prose and found["comment"] and found["gap"].strip() in ("", ",", "."):
        return None
    return Block(found["comment"], line, slug, markdown.to_text(found["title"]))
