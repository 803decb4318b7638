"""content/editions/: plain Markdown, in which a line that is just a link to a paper's file stands for that paper."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from urllib.parse import quote, unquote

from site_builder.model import urls
from site_builder.model.edition import Block, Edition
from site_builder.model.errors import excerpt, refusal
from site_builder.model.paper import Paper
from site_builder.store import yamlio
from site_builder.store.content import Content
from site_builder.store.front_matter import split_front_matter
from site_builder.store.site import is_markdown, slug_of_paper_file
from site_builder.text import dates, markdown
from site_builder.text.clean import clean
from site_builder.text.slugs import is_slug, slugify

FOLDER = "content/editions"
_HINT = """\
<!-- Write your introduction here. Move or delete any line below, and write your comment on a paper under its line.
     To add a paper, link to its file in the same way. A link's text is for you: readers see the paper's title. -->"""
_NAME = re.compile(r"\w[\w .()-]{0,99}")
_PAPER_LINE = re.compile(
    r"""
    [ ]{0,3} (?: \#{1,6}[ ]+ | [-*+][ ]+ | \d{1,9}[.)][ ]+ )?      # A heading, a bullet, or neither;
    (?P<bold>\*\*|) \[ (?P<title>.{1,5000}?) \] \( (?P<target>[^()\s]+) \) (?P=bold)
    (?: [ ]* (?:[—–:]|[ ]--?[ ]) [ ]* (?P<comment>.*) | \.?\s* )   # and perhaps " — a comment".
    """,
    re.VERBOSE,
)
_LINK_TO_PAPER = re.compile(rf"(?:/|(?:\.\./)+){urls.PAPERS}(?:(?P<file>.+\.(?:md|markdown))|(?P<slug>[^/]+)/?)", re.I)
_HEADING_OR_RULE = re.compile(r"#{1,6} |(?:---+|\*\*\*+)\s*$")
_LINK_DEFINITION = re.compile(r"(?m)^ {0,3}\[[^\]\n]+\]: +\S.*$")


def slug_linked(target: str) -> str:
    """The paper that a link leads to, as in `../papers/weave.md` or `/papers/weave/`; or ""."""
    found = _LINK_TO_PAPER.fullmatch(unquote(target).partition("#")[0])
    if not found:
        return ""
    return slug_of_paper_file(found["file"]) if found["file"] else found["slug"]


def slugs_named(content: Content) -> set[str]:
    """Those of all papers that an edition has."""
    return {block.slug for edition in read_all(content) for block in edition.blocks}


def read_all(content: Content) -> list[Edition]:
    return [_edition(content.text(path), path) for path in content.paths(FOLDER) if is_markdown(path)]


def _url_name(stem: str) -> str:
    """`2026-W04` stays as it is."""
    return stem if is_slug(stem.lower()) else slugify(stem, "edition")


def _edition(text: str, file: str) -> Edition:
    fields, _, body = split_front_matter(text, file)
    if meant := next((key for key in fields if key != "draft" and yamlio.nearest(key.lower(), ["draft"], 0.8)), None):
        raise fields.error(meant, f"Unknown key {excerpt(meant)}", "Did you mean `draft`?")
    try:
        date = dates.parse(fields.text("date"))
    except ValueError:
        raise fields.error("date", "This is not a clear date", "Write it as 2025-07-18.") from None
    first_line = text.count("\n", 0, len(text) - len(body)) + 1
    blocks = list(_blocks(markdown.without_comments(body, keep_lines=True), first_line))
    stem, title = PurePosixPath(file).stem, clean(fields.text("title"))
    if blocks and not blocks[0].slug and not title and blocks[0].text.startswith("# "):
        heading, _, rest = blocks[0].text.partition("\n")
        title, blocks[0] = clean(heading.removeprefix("# ")), blocks[0]._replace(text=rest.strip())
    blocks = _without_empty_sections([block for block in blocks if block.text or block.slug])
    if definitions := "\n".join(_LINK_DEFINITION.findall(body)):  # Each block is rendered by itself.
        blocks = [block._replace(text=f"{block.text}\n\n{definitions}") if block.text else block for block in blocks]
    return Edition(
        _url_name(stem), title or _title_of(stem), date and dates.first_day(date), fields.flag("draft"), blocks, file
    )


def _blocks(body: str, first_line: int) -> Iterator[Block]:
    """A comment runs up to the next paper, heading or rule."""
    code = markdown.fenced_code_spans(body)
    block, lines, offset = Block("", first_line), list[str](), 0
    for number, line in enumerate(body.split("\n"), first_line):
        is_code = any(start <= offset < end for start, end in code)
        offset += len(line) + 1
        found = None if is_code else _PAPER_LINE.fullmatch(line)
        if found and (slug := slug_linked(found["target"])):
            yield _with_text(block, lines)
            block, lines = Block(found["comment"] or "", number, slug, markdown.to_text(found["title"])), []
        elif not is_code and _HEADING_OR_RULE.match(line):
            yield _with_text(block, lines)
            block, lines = Block("", number), [line]
        else:
            lines.append(line)
    yield _with_text(block, lines)


def _with_text(block: Block, lines: Sequence[str]) -> Block:
    """Under a bullet, a comment may be indented."""
    below = textwrap.dedent("\n".join(lines))
    return block._replace(text=f"{block.text}\n{below}".strip())


def heading_level(block: Block) -> int:
    """That of the heading with which a stretch of text starts; 0 if it has none."""
    marks, _, _ = block.text.partition(" ")
    return len(marks) if not block.slug and set(marks) == {"#"} else 0


def _without_empty_sections(blocks: list[Block]) -> list[Block]:
    """A heading goes when the last paper under it is cut."""
    kept: list[Block] = []
    for block in reversed(blocks):
        level = heading_level(block)
        is_bare_heading = level and "\n" not in block.text
        if not is_bare_heading or (kept and not 0 < heading_level(kept[-1]) <= level):
            kept.append(block)
    return kept[::-1]


def _title_of(name: str) -> str:
    if week := re.fullmatch(r"(\d{4})-[wW](\d\d)", name):
        return f"Week {int(week[2])}, {week[1]}"
    words = re.sub(r"(?<=\D)[-_]|[-_](?=\D)", " ", name)
    return words[0].upper() + words[1:]


def new_path(content: Content, name: str) -> str:
    name = name.removesuffix(".md")
    if not _NAME.fullmatch(name) or name.lower() in ("page", "feed.xml", "index.html") or name.endswith((" ", ".")):
        raise refusal(f"{excerpt(name)} cannot be an edition's name", "Use one like 2025-w29 or spring-reading.")
    for edition in read_all(content):
        if edition.name.lower() == _url_name(name).lower():
            raise refusal("This edition exists", "Edit it, or choose another name.", edition.file)
    return f"{FOLDER}/{name}.md"


def draft(path: str, sections: Mapping[str, Sequence[Paper]], is_published: bool) -> str:
    """The text of a new edition, with the papers under each heading."""
    front_matter = yamlio.field("title", _title_of(PurePosixPath(path).stem)) + yamlio.field("date", dates.today())
    parts = [f"---\n{front_matter}---" if is_published else f"---\n{front_matter}draft: true\n---", _HINT]
    for heading, papers in sections.items():
        parts.append(f"## {markdown.escape_all(heading)}")
        for paper in papers:
            target = quote(paper.file.removeprefix("content/"))
            parts.append(f"### [{markdown.escape_all(paper.facts.title)}](../{target})")
    return "\n\n".join(parts) + "\n"
