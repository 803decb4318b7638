"""One paper as Markdown with front matter: HugoBlox, academicpages, an Obsidian note, or another site of ours."""

import re
import tomllib
from typing import Any

from site_builder.ingest.readers import _columns, _page_keys
from site_builder.ingest.readers.base import NotADumpError, RawDump, Reader, check_markup_size, not_a_dump
from site_builder.ingest.readers.yaml_list import warn_of_comments_in_titles
from site_builder.model import limits
from site_builder.model.errors import Problem, ShelfError
from site_builder.store import paper_file, record, yamlio
from site_builder.text import markdown

_OPENING = re.compile(r"\s*+(?P<fence>---|\+\+\+)[ \t]*\n")
_CLOSING = re.compile(r"(?m)^(?:---|\.\.\.|\+\+\+)[ \t]*$")
_KEY = re.compile(r"(?m)^(?P<key>\w[\w -]{0,40}?) *[:=]")
_SURE_KEYS = {record.KEY, "publication_types", "paperurl", "citekey", "citationkey", "citation-key"}
_OTHER_PAGE = re.compile(r"""(?m)^(?:event *[:=]|collection: *["']?(?:talks|teaching|portfolio))""")
_BLOG_POST = re.compile(r"""(?m)^(?:layout: *["']?post|authors: *\[?\s*(?:- )?["']?admin["']?\]?\n(?! *-))""")
_ROW_WITH_LINK = re.compile(r"(?m)^[ \t]*+(?:[-*+|]|\d++\.).*?https?://")
_ROWS_OF_LIST, _ROWS_OF_SURE_LIST = 2, 10
_INLINE_FIELD = re.compile(r"(?m)^[> *-]*+(?P<key>\w[\w ]{0,30})\**:: *(?P<value>.*)$")  # Dataview's "Year:: 2025".
_ABSTRACT = re.compile(
    r"""^ (?: \#{1,6}\ Abstract:? | >\ ?\[!abstract\].* ) [ ]*+ \n  # A heading or a callout,
        (?P<text> (?: (?! \#{1,6}\  | >\ ?\[! ) .*+ \n )*+ )        # and the lines up to the next.""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_SHORTCODE = re.compile(r"\{\{[<%][^{}]*+\}\}|\{%[^{}]*+\}")
_OWNER = "admin"


class BrokenPageError(NotADumpError):
    """A paper's page that cannot be read. In a folder it costs only itself."""


def recognises(text: str) -> bool:
    """By its keys alone, so that a paper's page with a fault in it is reported as that."""
    _, source, body = _parts(text)
    keys = {key.lower() for key in _KEY.findall(source)}
    fields = {_columns.field_under(key) for key in (*keys, *_inline_fields(body))}
    if not fields & {"title", "arxiv", "doi"} or _OTHER_PAGE.search(source):
        return False
    if body.lstrip().lower().startswith("title: "):  # The next of several YAML documents.
        return False
    if keys & _SURE_KEYS or paper_file.MARKER in body:
        return True
    rows = len(_ROW_WITH_LINK.findall(body))
    if fields & {"doi", "arxiv", "pmid", "venue"} or ("title" in fields and "arxiv.org/abs/" in source):
        return rows < _ROWS_OF_SURE_LIST
    has_signs = "abstract" in keys or "authors" in keys or {"authors", "year"} <= fields
    return has_signs and rows < _ROWS_OF_LIST and not _BLOG_POST.search(source)


def _parts(text: str) -> tuple[str, str, str]:
    """The fence, the front matter with as many lines before it as the file has, and the body."""
    opening = _OPENING.match(text)
    closing = _CLOSING.search(text, opening.end()) if opening else None
    if not opening or not closing:
        return "", "", ""
    return (
        opening["fence"],
        "\n" * opening[0].count("\n") + text[opening.end() : closing.start()],
        text[closing.end() :],
    )


def _inline_fields(body: str) -> dict[str, str]:
    return dict(_INLINE_FIELD.findall(body)) if "::" in body else {}


def read(text: str, raw: RawDump) -> None:
    check_markup_size(text, raw.name)
    fence, source, body = _parts(text)
    if not fence:
        raise not_a_dump(raw.name, "The file has no front matter", "Put it between two lines of `---`.")
    try:
        front = tomllib.loads(source, parse_float=str) if fence == "+++" else yamlio.load(source, raw.name)
        if record.KEY in front or paper_file.MARKER in body:
            raw.add(1, _own_fields(text, raw))
            return
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BrokenPageError(Problem(f"Broken TOML ({error})", "Mend the front matter.", raw.name, 1)) from None
    except ShelfError as error:
        raise BrokenPageError(*error.problems) from None
    if str(front.get("draft")).lower() == "true":
        raise not_a_dump(raw.name, "This page is a draft", "Remove `draft` from it if you want its paper.")
    warn_of_comments_in_titles(source, raw)
    fields = _page_keys.fields_of(_inline_fields(body) | {key: value for key, value in front.items() if value})
    _leave_out_owner(fields, raw)
    _add_body(fields, body, raw)
    raw.add(1, fields)


def _own_fields(text: str, raw: RawDump) -> dict[str, Any]:
    """The other site's notes and chosen topics are a library's notes and tags here."""
    paper = paper_file.parse(text, "", raw.name, raw.warnings)
    fields = {name: list(value) if isinstance(value, tuple) else value for name, value in paper.facts.known().items()}
    fields["tags"] = [*paper.facts.tags, *paper.topics]
    if paper.facts.waiting:
        del fields["title"]
    _add_note(fields, paper.notes, raw)
    return fields


def _leave_out_owner(fields: dict[str, Any], raw: RawDump) -> None:
    authors = fields.get("authors")
    if isinstance(authors, list) and _OWNER in authors:
        fields |= {"authors": [name for name in authors if name != _OWNER], "author_count": len(authors)}
        cause = f"The author `{_OWNER}` stands for the owner of that site, and was left out"
        raw.warn(1, cause, "Write the name in its place and ingest it again.")


def _add_body(fields: dict[str, Any], body: str, raw: RawDump) -> None:
    """Only a part that is headed as the abstract is published as one. The rest may be private, and becomes a note."""
    body = _page_keys.without_wiki_links(_SHORTCODE.sub("", _INLINE_FIELD.sub("", body))) + "\n"
    if found := _ABSTRACT.search(body):
        paragraphs = found["text"].strip()
        abstract = paragraphs.partition("\n\n")[0] if found[0].startswith(">") else paragraphs
        fields.setdefault("abstract", markdown.to_text(abstract[: 2 * limits.FIELD_CHARS]))
        body = body[: found.start()] + paragraphs.removeprefix(abstract) + "\n" + body[found.end() :]
    _add_note(fields, body, raw)


def _add_note(fields: dict[str, Any], text: str, raw: RawDump) -> None:
    if len(text) > limits.FIELD_CHARS:
        cause = f"The text of the page is over the limit of {limits.FIELD_CHARS:,} characters, and was left out"
        raw.warn(1, cause, "Shorten it if you want it as a note.")
    elif text.strip():
        fields.setdefault("source_notes", []).append(markdown.to_text(text))


READER = Reader("front-matter", recognises, read, order=45)
