"""Read one paper as Markdown with front matter: HugoBlox, academicpages, an Obsidian note, or another site of ours."""

import html
import re
import tomllib
from typing import Any

from site_builder import limits
from site_builder.errors import Problem, ShelfError
from site_builder.ingest.formats import labelled_text, yaml_list
from site_builder.ingest.formats._shared import columns, json_papers, withheld
from site_builder.ingest.formats._shared.columns import listed, with_tags_as_own
from site_builder.ingest.formats.base import NotADumpError, RawDump, Reader, check_markup_size, not_a_dump
from site_builder.ingest.shapes.data.misplaced import put_in_place
from site_builder.model import drafts
from site_builder.store import yamlio
from site_builder.store.papers import paper_file, record
from site_builder.store.writing.stray_front_matter import pairs_in, strays_in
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
_ANY_INLINE_FLAG = re.compile(r"(?<![\w-])([\w-]{1,30}+)\**:: *+(\w++)[ %\])>-]*+$", re.MULTILINE)  # Also in a comment.
_ABSTRACT = re.compile(
    r"""^ (?: \#{1,6}\ Abstract:? | >\ ?\[!abstract\].* ) [ ]*+ \n  # A heading or a callout,
        (?P<text> (?: (?! \#{1,6}\  | >\ ?\[! ) .*+ \n )*+ )        # and the lines up to the next.""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_SHORTCODE = re.compile(r"\{\{[<%][^{}]*+\}\}|\{%[^{}]*+\}")
_HEAD_CHARS = 100_000

# They tell of the page and not of the paper.
_PAGE_KEYS = ("publishdate", "created", "updated", "slug", "id", "projects", "layout")
_READ_HERE = ("url_", "publication_types", "hugoblox", "collection", "citation")
_HUGO_KINDS = {"1": "conference", "2": "article", "3": "preprint", "4": "report", "5": "book", "6": "chapter"}
_HUGO_KINDS |= {"7": "thesis", "article": "preprint"}
_JEKYLL_KINDS = {"manuscripts": "article", "conferences": "conference", "books": "book"}
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*+\|)?(?P<text>[^\[\]|]*+)\]\]")  # [[Ada Example]], [[people/ada|Ada]]
_EMPHASIS = re.compile(r"\*+|(?<!\w)_+|(?<!_)_++(?!\w)")
_END_OF_AUTHORS = re.compile(r"""\(\d{4}|["“]|<[aib]\b""")


class BrokenPageError(NotADumpError):
    """This is a paper's page that cannot be read. In a folder it costs only itself."""


def recognises(text: str) -> bool:
    """A page that must be refused counts too, since a looser format would take it for a list."""
    return _is_papers_page(*_parts(text)[1:]) or _must_be_refused(text[:_HEAD_CHARS])


def _must_be_refused(text: str) -> bool:
    _, source, body = _parts(text)
    strays = strays_in(text, body)
    pairs = [*pairs_in(source), *(pair for stray in strays for pair in stray.pairs)]
    is_marked = any(drafts.marks_in({key: value}) for key, value in pairs)
    is_misplaced = bool(strays) and _is_papers_page("".join(f"{key}: {value}\n" for key, value in pairs), "")
    if is_misplaced and not source and [key.lower() for key in _KEY.findall(text)].count("title") > 1:
        is_misplaced = not labelled_text.recognises(text)  # Its papers stand between rules.
    return (is_marked or is_misplaced) and not yaml_list.is_nothing_else(text)


def _is_papers_page(source: str, body: str) -> bool:
    """Only the keys decide, so that a paper's page with a fault in it is reported as that."""
    if not source:
        return False
    keys = {key.lower() for key in _KEY.findall(source)}
    fields = {columns.field_under(key) for key in (*keys, *_inline_fields(body))}
    if not fields & {"title", "arxiv", "doi"} or _OTHER_PAGE.search(source):
        return False
    if body.lstrip().lower().startswith("title: "):  # Another YAML document follows.
        return False
    if keys & _SURE_KEYS or paper_file.MARKER in body:
        return True
    rows = len(_ROW_WITH_LINK.findall(body))
    if fields & {"doi", "arxiv", "pmid", "venue"} or ("title" in fields and "arxiv.org/abs/" in source):
        return rows < _ROWS_OF_SURE_LIST
    has_signs = "abstract" in keys or "authors" in keys or {"authors", "year"} <= fields
    return has_signs and rows < _ROWS_OF_LIST and not _BLOG_POST.search(source)


def _parts(text: str) -> tuple[str, str, str]:
    """Return the fence, the front matter with as many lines before it as the file has, and the body."""
    opening = _OPENING.match(text)
    closing = _CLOSING.search(text, opening.end()) if opening else None
    if not opening or not closing:
        return "", "", text
    return (
        opening["fence"],
        "\n" * opening[0].count("\n") + text[opening.end() : closing.start()],
        text[closing.end() :],
    )


def _inline_fields(body: str) -> dict[str, str]:
    return dict(_INLINE_FIELD.findall(body)) if "::" in body else {}


def checked_body(text: str, name: str) -> str:
    """Return what follows the front matter of any Markdown. Refuse a page that is held back, or that might be."""
    _, source, body = _parts(text)
    strays = strays_in(text, body)
    withheld.refuse_if_marked([*pairs_in(source), *(pair for one in strays for pair in one.pairs)], "page", name)
    if strays:
        raise BrokenPageError(strays[0].problem(name))
    is_list_between_rules = not pairs_in(source) or _ROW_WITH_LINK.search(source)
    return text if is_list_between_rules else body


def read(text: str, raw: RawDump) -> None:
    check_markup_size(text, raw.name)
    checked_body(text, raw.name)
    fence, source, body = _parts(text)
    if not fence:
        raise not_a_dump(raw.name, "The file has no front matter", "Put it between two lines of `---`.")
    try:
        front = tomllib.loads(source, parse_float=str) if fence == "+++" else yamlio.load(source, raw.name)
        withheld.refuse_if_marked([*front.items(), *_ANY_INLINE_FLAG.findall(body)], "page", raw.name)
        if record.KEY in front or paper_file.MARKER in body:
            raw.add(1, _own_fields(text, raw))
            return
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BrokenPageError(Problem(f"Broken TOML ({error})", "Mend the front matter.", raw.name, 1)) from None
    except withheld.WithheldError:
        raise
    except ShelfError as error:
        raise BrokenPageError(*error.problems) from None
    body = markdown.without_comments(body)
    yaml_list.warn_of_comments_in_titles(source, raw)
    fields = _fields_in_front_matter(_inline_fields(body) | {key: value for key, value in front.items() if value})
    _add_body(fields, body, raw)
    raw.add(1, fields)
    put_in_place(raw.entries, raw)


def _own_fields(text: str, raw: RawDump) -> dict[str, Any]:
    """The other site's notes and chosen topics are a library's notes and tags here."""
    paper = paper_file.parse(text, "", raw.name, raw.warnings)
    fields = {name: list(value) if isinstance(value, tuple) else value for name, value in paper.facts.known().items()}
    fields["tags"] = [*paper.facts.tags, *paper.topics]
    if paper.facts.waiting and paper.facts.identifiers():
        del fields["title"]
    _add_note(fields, paper.notes, raw)
    return fields


def _add_body(fields: dict[str, Any], body: str, raw: RawDump) -> None:
    """Only a part that is headed as the abstract is published as one. The rest may be private, and becomes a note."""
    body = _without_wiki_links(_SHORTCODE.sub("", _INLINE_FIELD.sub("", body))) + "\n"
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


def _fields_in_front_matter(front: dict[str, Any]) -> dict[str, Any]:
    page = {key: _unlinked(value) for key, value in front.items() if key.lower() not in _PAGE_KEYS}
    page.setdefault("urls", {key.removeprefix("url_"): url for key, url in page.items() if key.startswith("url_")})
    if "publication_types" in page or "publication" in page:
        page = _hugo(page)
    if page.get("collection") == "publications" or "paperurl" in page:
        page = _jekyll(page)
    fields = json_papers.fields_of(page)
    fields["not_kept"] = [key for key in fields.get("not_kept", ()) if not key.startswith(_READ_HERE)]
    if isinstance(fields.get("authors"), list):
        fields["authors"] = [name for member in fields["authors"] for name in _flattened(member)]
    if isinstance(fields.get("venue"), str):
        fields["venue"] = _EMPHASIS.sub("", re.sub(r"^In:? (?=[*_]|Proc)", "", fields["venue"])).strip()
    if "tags" in fields:
        fields["tags"] = [tag.removeprefix("#") if isinstance(tag, str) else tag for tag in fields["tags"]]
    is_published = "publication_types" in page or "paperurl" in page or page.get("collection") == "publications"
    return fields if is_published else with_tags_as_own(fields)


def _unlinked(value: object) -> object:
    if isinstance(value, list):
        return list(map(_unlinked, value))
    return _without_wiki_links(markdown.without_comments(value, only_closed=True)) if isinstance(value, str) else value


def _without_wiki_links(text: str) -> str:
    return _WIKI_LINK.sub(r"\g<text>", text)


def _flattened(member: object) -> list[object]:
    """To YAML, `[[Ada Example]]` without quotes is a list in a list."""
    return [name for inner in member for name in _flattened(inner)] if isinstance(member, list) else [member]


def _hugo(page: dict[str, Any]) -> dict[str, Any]:
    kind = str(next(iter(listed(page.get("publication_types"))), ""))
    ids = page["hugoblox"].get("ids") if isinstance(page.get("hugoblox"), dict) else page.get("ids")
    more = {"kind": _HUGO_KINDS.get(kind, kind), "ids": ids}
    if "publication_types" in page and str(page.get("date"))[4:10] == "-01-01":
        more["date"] = str(page["date"])[:4]  # Hugo needs a day, so its importer gives a year this one.
    return page | {key: value for key, value in more.items() if value}


def _jekyll(page: dict[str, Any]) -> dict[str, Any]:
    """academicpages names the authors only at the start of a citation."""
    more = {"type": _JEKYLL_KINDS.get(str(page.get("category"))), "category": None, "abs": page.get("excerpt")}
    citation = re.sub("</?(?:b|strong|u)>", "", html.unescape(str(page.get("citation") or "")))
    ends = [found.start() for found in _END_OF_AUTHORS.finditer(citation)] + [citation.find(str(page.get("title")))]
    authors = citation[: min((end for end in ends if end >= 0), default=0)].strip(" ,")
    more["creators"] = re.sub(r"(?<=\w\w)\.$", "", authors)
    return page | more


READER = Reader("front-matter", recognises, read, order=45)
