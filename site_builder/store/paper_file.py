"""One paper's Markdown file: front matter, the abstract, a marker line, and the owner's notes."""

import difflib
import re
from functools import lru_cache
from typing import Any

from site_builder.model import limits
from site_builder.model.errors import Problem, excerpt, refusal
from site_builder.model.paper import LIST_FACTS, NO_FACTS, Facts, Paper
from site_builder.store import front_matter, yamlio
from site_builder.text import dates, ids, links, markdown, names
from site_builder.text.clean import clean
from site_builder.text.slugs import is_slug

MARKER = "<!-- Your notes go below this line. -->"
KEYS = (*(name for name in Facts._fields if name != "abstract"), "topics", "not_topics", "aliases", "added")
_NOT_A_PARAGRAPH = re.compile(r"#{1,6} |[-*+>] |\d+[.)] |```|~~~|\||<!--")


def parse(text: str, slug: str, file: str, warnings: list[Problem]) -> Paper:
    fields, source, body = front_matter.split_front_matter(text, file)
    if not fields.text("title").strip():
        remedy = "Start the file with three lines: `---`, `title: The paper's title` and `---`."
        raise refusal("The paper has no title", remedy, file, fields.lines.get("title", 1))
    if " #" in source and re.search(r"(?m)^title: +[^\"'\s].* #\S", source):
        raise fields.error("title", "YAML takes the rest of this title, from ` #`, for a comment", "Put it in quotes.")
    values: dict[str, Any] = {}
    for key in fields:
        if key in KEYS:
            values[key] = _value(fields, key)
        elif meant := _misspelling_of(key):
            warnings.append(fields.problem(key, f"The key {excerpt(key)} is ignored", f"Did you mean `{meant}`?"))
    written, notes = _split_body(body)
    if not written and fields.text("abstract"):
        written = markdown.escape(clean(fields.text("abstract")))
    if len(written) > 2 * limits.FIELD_CHARS:
        cause = f"The abstract is over the limit of {limits.FIELD_CHARS:,} characters"
        raise refusal(cause, f"Move text below a line `{MARKER}`.", file, source.count("\n") + 3)
    plain = markdown.as_plain(written)
    own = {key: values.pop(key) for key in ("topics", "not_topics", "aliases", "added") if key in values}
    facts = Facts(**values, abstract=clean(markdown.to_text(written) if plain is None else plain))
    return Paper(slug, facts, notes=notes, styled_abstract=written if plain is None else "", **own)


@lru_cache(maxsize=256)
def _misspelling_of(key: str) -> str:
    if key in ("year", "url"):
        return {"year": "date", "url": "links"}[key]
    return next(iter(difflib.get_close_matches(key.lower()[:40], KEYS, 1, 0.8)), "")


def _split_body(body: str) -> tuple[str, str]:
    """Without the marker, as in a hand-written file, the abstract is the first paragraph."""
    abstract, marker, notes = body.partition(MARKER)
    if not marker:
        body = body.strip("\n")
        abstract, _, notes = ("", "", body) if _NOT_A_PARAGRAPH.match(body) else body.partition("\n\n")
    return abstract.strip(), notes.strip("\n").rstrip()


def _value(fields: yamlio.Fields, key: str) -> object:
    if key == "authors" and isinstance(fields[key], str):
        return names.tidy_authors(names.split_authors(clean(fields[key])))
    if key in LIST_FACTS or key in ("topics", "not_topics", "aliases"):
        return _list(fields, key)
    if key in ("author_count", "upvotes"):
        return fields.number(key)
    if key == "date_inferred":
        return fields.flag(key)
    text = clean(fields.text(key))
    if len(text) > (limit := limits.TITLE_CHARS if key == "title" else limits.FIELD_CHARS):
        raise fields.error(key, f"`{key}` is over the limit of {limit:,} characters", "Shorten it.")
    if text and key in ("date", "added"):
        try:
            return dates.parse(text)
        except ValueError:
            remedy = "Write it as 2025, 2025-07 or 2025-07-18."
            raise fields.error(key, f"{excerpt(text)} is not a clear date", remedy) from None
    if text and key in ("arxiv", "doi"):
        identifier = ids.arxiv_in(text)[0] if key == "arxiv" else ids.doi_in(text)
        if not identifier:
            example = "2501.10000" if key == "arxiv" else "10.1234/example"
            raise fields.error(key, f"{excerpt(text)} is not a valid `{key}`", f"Write it like {example}.")
        return identifier
    return text


def _list(fields: yamlio.Fields, key: str) -> tuple[str, ...]:
    is_one_title = key == "former_titles" and isinstance(fields[key], str)
    items = tuple(map(clean, [fields[key]] if is_one_title else fields.texts(key)))
    if key in ("code", "links"):
        items = tuple(links.with_scheme(item) if re.match(r"[\w-]+\.[\w.-]+(?:/|$)", item) else item for item in items)
        if wrong := next((item for item in items if not links.is_web_url(item)), None):
            raise fields.error(key, f"{excerpt(wrong)} is not an http or https address", "Correct or remove it.")
    if key == "aliases" and (wrong := next((item for item in items if not is_slug(item)), None)):
        raise fields.error(key, f"{excerpt(wrong)} is not a slug", "Use lower-case letters, digits and hyphens.")
    return tuple(filter(None, items))


def _front_values(paper: Paper) -> dict[str, object]:
    values = paper.facts.known()
    values.pop("abstract", None)
    return values | {key: value for key in KEYS[len(NO_FACTS) - 1 :] if (value := getattr(paper, key))}


def render(paper: Paper, old: tuple[Paper, str] | None = None) -> str:
    """The file's text. Given the paper and text that it had before, only what changed is written anew."""
    values = _front_values(paper)
    abstract = markdown.escape(paper.facts.abstract)
    if old is None:
        source = "".join(yamlio.field(key, value) for key, value in values.items())
        return _assemble(source, paper.styled_abstract or abstract, paper.notes)
    before, text = old
    if before == paper:
        return text
    _, source, body = front_matter.split_front_matter(text, "")
    values_before = _front_values(before)
    changed = {key: values.get(key) for key in KEYS if values.get(key) != values_before.get(key)}
    source = front_matter.edit(source, changed, KEYS)
    if paper.facts.abstract == before.facts.abstract:
        if paper.notes == before.notes:
            return f"---\n{source}---\n{body}"
        abstract = before.styled_abstract or abstract
    return _assemble(source, abstract, paper.notes)


def _assemble(source: str, abstract: str, notes: str) -> str:
    return f"---\n{source}---\n\n" + "\n\n".join(filter(None, (abstract, MARKER, notes))) + "\n"


def with_own_keys_of(other: str, text: str) -> str:
    """A file's text, with those of the owner's own front matter keys that only the other file has."""
    _, source, body = front_matter.split_front_matter(text, "")
    have = front_matter.blocks(source)
    others = front_matter.blocks(front_matter.split_front_matter(other, "")[1])
    extra = "".join(block for key, block in others.items() if key not in (*have, *KEYS, "abstract"))
    return f"---\n{''.join(have.values())}{extra}---\n{body}" if extra else text
