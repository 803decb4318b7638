"""One paper's Markdown file: front matter, the abstract, a marker line, and the owner's notes."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from site_builder import limits
from site_builder.biblio import dates, links, name_lists, names
from site_builder.errors import Problem, ShelfError, excerpt, refusal
from site_builder.model import drafts
from site_builder.model.fields import FIELDS, IDENTIFIERS, Facts, Holds
from site_builder.model.own_fields import OwnField
from site_builder.model.paper import Paper
from site_builder.store import yamlio
from site_builder.store.papers import own_values, record
from site_builder.store.writing import front_matter
from site_builder.store.writing.stray_front_matter import refuse_strays
from site_builder.text import markdown
from site_builder.text.clean import clean
from site_builder.text.markdown import comments
from site_builder.text.slips import nearest
from site_builder.text.slugs import is_slug

MARKER = "<!-- Your notes go below this line. -->"
_OWNERS_KEYS = ("topics", "not_topics", "aliases", "added")
VERDICT = "pick"
KEYS = (*(name for name in FIELDS if name != "abstract"), *_OWNERS_KEYS, VERDICT, record.KEY)
"""The keys of the front matter that Papershelf knows, in the order in which it writes them."""

_HOLDS = {name: field.holds for name, field in FIELDS.items() if name in KEYS} | {
    "topics": Holds.LIST,
    "not_topics": Holds.LIST,
    "aliases": Holds.LIST,
    "added": Holds.DATE,
    VERDICT: Holds.FLAG,
}
_KEYS_OF_FORMAT_1 = (
    "title former_titles authors author_count organization date date_inferred arxiv doi venue kind volume issue pages"
    " categories keywords tags code links upvotes topics not_topics aliases added"
).split()
_NOT_A_PARAGRAPH = re.compile(r"#{1,6} |[-*+>] |\d+[.)] |```|~~~|\||<!--|%%")
_TITLE_WITH_HASH = re.compile(r"""(?m)^title: +[^"'\s].* #\S""")  # title: We are #1
# Git's union merge, which format 1 asked for, could leave a second front matter in the body.
_FRONT_MATTER_IN_BODY = re.compile(r"(?m)^[a-z_]+:.*\n(?:  - .*\n)*---$")
_URL_WITHOUT_SCHEME = re.compile(r"[\w-]+\.[\w.-]+(?:/|$)")  # github.com/example


def parse(text: str, slug: str, file: str, warnings: list[Problem], declared: Sequence[OwnField] = ()) -> Paper:
    fields, source, body = front_matter.split_front_matter(text, file)
    if not fields.text("title").strip():
        refuse_strays(text, body, file)
        remedy = "Start the file with three lines: `---`, `title: The paper's title` and `---`."
        raise refusal("The paper has no title", remedy, file, fields.lines.get("title", 1))
    if " #" in source and _TITLE_WITH_HASH.search(source):
        raise fields.error("title", "YAML takes the rest of this title, from ` #`, for a comment", "Put it in quotes.")
    known = [key for key in fields if key in _HOLDS]
    values = _values(fields, known, warnings)
    owners = {key: values.pop(key) for key in _OWNERS_KEYS if key in values}
    read_keys = [*values, *owners]
    verdict = values.pop(VERDICT, None)
    written, notes = _split_body(body)
    if not written and fields.text("abstract"):
        written = markdown.escape(clean(markdown.without_comments(fields.text("abstract"), only_closed=True)))
    if len(written) > 2 * limits.FIELD_CHARS:
        cause = f"The abstract is over the limit of {limits.FIELD_CHARS:,} characters"
        raise refusal(cause, f"Move text below a line `{MARKER}`.", file, source.count("\n") + 3)
    if "\n---" in written and (second := _FRONT_MATTER_IN_BODY.search(written)):
        cause = "The abstract holds a second front matter, as after a merge of git branches"
        number = text.count("\n", 0, text.find(second[0], len(source))) + 1
        warnings.append(Problem(cause, "Keep one front matter and one abstract.", file, number))
    abstract, styled = read_abstract(_with_plain_percents(written, fields))
    extra = _extra(fields, read_keys, source, declared, warnings)
    return Paper(
        slug,
        Facts(**values, abstract=abstract),
        verdict=None if verdict is None or not fields.text(VERDICT) else verdict,
        notes=notes,
        styled_abstract=styled,
        extra=extra,
        filled=own_values.filled_in(extra, declared, fields) if extra else (),
        comments=front_matter.comments_in(source),
        record=fields.text(record.KEY),
        **owners,
    )


def _values(fields: yamlio.Fields, keys: list[str], warnings: list[Problem]) -> dict[str, Any]:
    values = {}
    for key in keys:
        try:
            values[key] = _value(fields, key)
        except ShelfError as error:
            if key in _KEYS_OF_FORMAT_1:
                raise
            warnings += error.problems  # It may have been a key of the owner's before it meant anything, and stays one.
    return values


def read_abstract(written: str) -> tuple[str, str]:
    """Return an abstract's plain text, and its Markdown if that says more."""
    plain = markdown.as_plain(written)
    return (clean(markdown.to_text(written)), written) if plain is None else (clean(plain), "")


def _with_plain_percents(written: str, fields: yamlio.Fields) -> str:
    """A dump's abstract has no comments, but format 2 stored its `%%` without a backslash."""
    if comments.PERCENTS not in written:
        return written
    plain = markdown.unescape(written)
    is_from_dump = record.parse(fields.text(record.KEY)).marks.get("abstract") == (record.mark(plain),)
    return markdown.escape(plain) if is_from_dump else written


def abstract_markdown(paper: Paper) -> str:
    return paper.styled_abstract or markdown.escape(paper.facts.abstract)


def _extra(
    fields: yamlio.Fields, known: list[str], source: str, declared: Sequence[OwnField], warnings: list[Problem]
) -> dict[str, Any]:
    """Return the owner's own keys. One that looks like a slip for a known key gets a warning."""
    own = [key for key in fields if key not in known and key not in ("abstract", record.KEY)]
    if not own:
        return {}
    from_dumps = record.parse(fields.text(record.KEY)).marks_of_own_keys()
    by_owner = [key for key in own if key not in from_dumps]
    slips = list(front_matter.slips_in(fields, by_owner))
    warnings += slips
    names = {field.name for field in declared}
    for key in by_owner:
        is_told = key in names or drafts.is_key(key) or any(slip.line == fields.lines[key] for slip in slips)
        meant = "" if is_told else own_values.field_meant_by(key, declared, fields) or _misspelling_of(key)
        if meant not in ("", key):
            cause = f"The key {excerpt(key)} means nothing to Papershelf"
            warnings.append(fields.problem(key, cause, f"Did you mean `{meant}`?"))
    typed = yamlio.load(source, fields.file, typed=True)
    return {key: typed[key] for key in own}


@lru_cache(maxsize=256)
def _misspelling_of(key: str) -> str:
    if key in ("year", "url"):
        return {"year": "date", "url": "links"}[key]
    meant = nearest(key.lower()[:40], KEYS, 0.8)
    return "" if meant in ("summary", "short_title") and meant in key else meant  # `my_summary` is no slip.


def _split_body(body: str) -> tuple[str, str]:
    """Without the marker, as in a hand-written file, the abstract is the first paragraph."""
    abstract, marker, notes = body.partition(MARKER)
    if not marker:
        body = body.strip("\n")
        abstract, _, notes = ("", "", body) if _NOT_A_PARAGRAPH.match(body) else body.partition("\n\n")
    if notes.strip() and (start := markdown.unclosed_comment(abstract)) is not None:
        is_closed_below = abstract.startswith(comments.PERCENTS, start) and markdown.unclosed_comment(notes) is not None
        if is_closed_below or not marker:  # Cut in two, the comment's second half would be published.
            abstract, notes = abstract[:start], abstract[start:].rstrip() + "\n\n" + notes.strip("\n")
    return abstract.strip(), notes.strip("\n").rstrip()


def _value(fields: yamlio.Fields, key: str) -> object:
    match _HOLDS[key]:
        case Holds.NUMBER:
            return fields.number(key)
        case Holds.FLAG:
            return fields.flag(key)
        case Holds.LIST:
            return _list(fields, key)
        case Holds.URLS:
            return _urls(fields, key)
        case Holds.DATE:
            return _date(fields, key)
        case Holds.IDENTIFIER:
            return _identifier(fields, key)
        case Holds.TEXT | Holds.MARK:
            return _text(fields, key)


def _text(fields: yamlio.Fields, key: str) -> str:
    text = clean(fields.text(key))
    limit = limits.TITLE_CHARS if key == "title" else limits.FIELD_CHARS
    if len(text) > limit:
        raise fields.error(key, f"`{key}` is over the limit of {limit:,} characters", "Shorten it.")
    return text


def _date(fields: yamlio.Fields, key: str) -> str:
    text = _text(fields, key)
    try:
        return dates.parse(text)
    except ValueError:
        remedy = "Write it as 2025, 2025-07 or 2025-07-18."
        raise fields.error(key, f"{excerpt(text)} is not a clear date", remedy) from None


def _identifier(fields: yamlio.Fields, key: str) -> str:
    text, identifier = _text(fields, key), IDENTIFIERS[key]
    found = identifier.find(text)
    if text and not found:
        raise fields.error(key, f"{excerpt(text)} is not a valid `{key}`", f"Write it like {identifier.example}.")
    return found


def _list(fields: yamlio.Fields, key: str) -> tuple[str, ...]:
    is_one_line = isinstance(fields[key], str)
    if key in ("authors", "editors") and is_one_line:
        return tuple(name.spoken for name in names.tidy(name_lists.split_authors(clean(fields[key]))))
    typed = [fields[key]] if key in ("former_titles", "cited_as", "source_notes") and is_one_line else fields.texts(key)
    items = tuple(filter(None, map(clean, typed)))
    if key == "aliases" and (wrong := next((item for item in items if not is_slug(item)), None)):
        raise fields.error(key, f"{excerpt(wrong)} is not a slug", "Use lower-case letters, digits and hyphens.")
    return items


def _urls(fields: yamlio.Fields, key: str) -> tuple[str, ...]:
    urls = tuple(links.with_scheme(item) if _URL_WITHOUT_SCHEME.match(item) else item for item in _list(fields, key))
    if wrong := next((url for url in urls if not links.is_web_url(url)), None):
        raise fields.error(key, f"{excerpt(wrong)} is not an http or https address", "Correct or remove it.")
    return urls


def _front_values(paper: Paper) -> dict[str, object]:
    values = paper.facts.known()
    values.pop("abstract", None)
    values |= {key: value for key in _OWNERS_KEYS if (value := getattr(paper, key))}
    if paper.verdict is not None:
        values[VERDICT] = paper.verdict
    values |= paper.extra
    return values | {record.KEY: paper.record} if paper.record else values


def render(paper: Paper, old: tuple[Paper, str] | None = None) -> str:
    """Return the file's text. Given the paper and text that it had before, only what changed is written anew."""
    values, abstract = _front_values(paper), abstract_markdown(paper)
    if old is None:
        source = "".join(yamlio.field(key, value) for key, value in values.items())
        if paper.comments:
            source = front_matter.edit(source, {}, KEYS, paper.comments)
        return assemble(source, abstract, paper.notes)
    before, text = old
    if before == paper:
        return text
    _, source, body = front_matter.split_front_matter(text, "")
    values_before = _front_values(before)
    changed = {key: value for key, value in values.items() if value != values_before.get(key, front_matter.REMOVE)}
    changed |= dict.fromkeys(values_before.keys() - values.keys(), front_matter.REMOVE)
    edited = source
    if changed or paper.comments != before.comments:
        edited = front_matter.edit(source, changed, KEYS, paper.comments)
    above, as_read, closing = text.removesuffix(body).partition(f"---\n{source}")
    head = f"{above}---\n{edited}{closing}" if as_read and closing.startswith(("---", "...")) else f"---\n{edited}---\n"
    if abstract == abstract_markdown(before):
        if paper.notes == before.notes:
            return head + body
        if longer := _with_more_notes(body, before.notes, paper.notes):
            return head.removesuffix("\n") + "\n" + longer
    return assemble(edited, abstract, paper.notes)


def _with_more_notes(body: str, before: str, notes: str) -> str:
    """Add to the end of a body, and leave its lines as they are. Return "" if these notes need more than that."""
    if not notes.startswith(before):
        return ""
    more = notes.removeprefix(before) if before else f"\n\n{notes}"
    marker = "" if before or MARKER in body else f"\n\n{MARKER}"
    longer = f"{body.rstrip()}{marker}{more}\n"
    return longer if _split_body(longer) == (_split_body(body)[0], notes) else ""


def assemble(source: str, abstract: str, notes: str) -> str:
    return f"---\n{source}---\n\n" + "\n\n".join(filter(None, (abstract, MARKER, notes))) + "\n"
