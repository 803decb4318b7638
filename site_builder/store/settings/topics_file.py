"""Reads the owner's topics (content/topics.yml), and adds to them without rewriting the owner's text."""

import re
import textwrap
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from site_builder import limits
from site_builder.errors import excerpt, refusal
from site_builder.model.paper import UNSORTED, Topic
from site_builder.store import yamlio
from site_builder.store.content import Content
from site_builder.store.settings import theme
from site_builder.store.settings.config import load_file
from site_builder.store.writing import front_matter
from site_builder.text.clean import clean
from site_builder.text.slugs import is_slug, slug_in
from site_builder.text.words import words

TOPICS_FILE = "content/topics.yml"
_BLOCK = re.compile(r"(?P<head>(?:#.*\n|\n)*+[^:\n]+:[ \t]*(?:#.*)?\n)(?P<body>(?s:.*))")
_NO_TOPICS = re.compile(r"^(?:\{\}|\[\])\s*$", re.MULTILINE)  # `{}` or `[]`, after which no topic may stand.


def load_topics(root: Path) -> tuple[Topic, ...]:
    return topics_in(load_file(root, TOPICS_FILE))


def read(content: Content) -> tuple[Topic, ...]:
    return topics_in(yamlio.load(content.text(TOPICS_FILE), TOPICS_FILE))


def starter_topics() -> tuple[Topic, ...]:
    return topics_in(yamlio.load(theme.starter_text("topics.yml"), TOPICS_FILE))


def topics_in(fields: yamlio.Fields) -> tuple[Topic, ...]:
    return tuple(_topic(slug, fields) for slug in fields)


def has_rules(topic: Topic) -> bool:
    return any((topic.phrases, topic.hints, topic.categories, topic.examples))


def _topic(slug: str, topics: yamlio.Fields) -> Topic:
    if not is_slug(slug) or slug in (UNSORTED, "index.html"):
        remedy = f"Use lower-case letters, digits and hyphens, and not `{UNSORTED}`; the title goes under `name:`."
        raise topics.error(slug, f"{excerpt(slug)} cannot be a topic's slug", remedy)
    fields = topics.section(slug)
    fields.allow_only([key for key in Topic._fields if key != "slug"], "key")
    return Topic(
        slug,
        clean(fields.text("name")) or slug.replace("-", " ").capitalize(),
        clean(fields.text("description")),
        phrases=_phrases(fields, "phrases"),
        hints=_phrases(fields, "hints"),
        exclude=_phrases(fields, "exclude"),
        categories=fields.texts("categories"),
        examples=tuple(map(slug_in, fields.texts("examples"))),
        parent=_parent(slug, topics),
        papers=tuple(map(slug_in, fields.texts("papers"))) if "papers" in fields else None,
    )


def _parent(slug: str, topics: yamlio.Fields) -> str:
    line = [slug]
    while parent := topics.section(line[-1]).text("parent"):
        fields = topics.section(line[-1])
        if parent not in topics:
            raise fields.error("parent", f"Unknown topic {excerpt(parent)}", yamlio.suggestion(parent, topics))
        if parent in line or len(line) > limits.NESTING:
            cause = f"The parents of `{slug}` go round in a circle, or over {limits.NESTING} levels"
            raise fields.error("parent", cause, "Remove one `parent`.")
        line.append(parent)
    return topics.section(slug).text("parent")


def _phrases(fields: yamlio.Fields, key: str) -> tuple[str, ...]:
    phrases = fields.texts(key)
    for phrase in phrases:
        if not 0 < len(words(phrase)) <= limits.PHRASE_WORDS:
            remedy = f"A phrase has from one word to the limit of {limits.PHRASE_WORDS}."
            raise fields.error(key, f"{excerpt(phrase)} cannot be matched", remedy)
    return phrases


def append_topics(content: Content, topics: Sequence[Topic]) -> list[str]:
    """Append the topics that are new, and return their slugs."""
    existing = read(content)
    taken = {UNSORTED, *(topic.slug for topic in existing)}
    new = {topic.slug: topic for topic in topics if topic.slug not in taken}
    write(content, [*existing, *new.values()])
    return list(new)


def write(content: Content, topics: Sequence[Topic]) -> None:
    """Have these topics in this order. Only the keys that change are written anew, and comments stay."""
    before = {topic.slug: topic for topic in read(content)}
    if list(before.values()) == list(topics):
        return
    text, blocks = _blocks(content.text(TOPICS_FILE))
    parts = [text]
    for topic in topics:
        if topic.slug in before:
            parts.append(_edited(blocks[topic.slug], before[topic.slug], topic))
        else:
            parts.append("\n" * (bool(parts[-1]) and not parts[-1].endswith("\n\n")) + topic_text(topic))
    text = "".join(parts)
    try:
        is_sound = list(yamlio.load(text, TOPICS_FILE)) == [topic.slug for topic in topics]
    except yamlio.BrokenError:
        is_sound = False
    if not is_sound:
        raise refusal("Topics cannot be appended to this file", "Start each topic at the margin.", TOPICS_FILE, 1)
    content.write_text(TOPICS_FILE, text)
    read(content)  # It refuses parents that now go round in a circle.


def _blocks(text: str) -> tuple[str, dict[str, str]]:
    """Return what stands above all topics, and the text of each, with the comments above it."""
    lines = [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else []
    starts = yamlio.load(text, TOPICS_FILE).lines
    if not starts:
        return _NO_TOPICS.sub("", "".join(lines)), {}
    cuts = [number - 1 for number in starts.values()]
    for at in range(1, len(cuts)):
        while cuts[at] - 1 > cuts[at - 1] and lines[cuts[at] - 1][0] in "#\n":
            cuts[at] -= 1
    blocks = ("".join(lines[start:end]) for start, end in pairwise([*cuts, len(lines)]))
    return "".join(lines[: cuts[0]]), dict(zip(starts, blocks, strict=True))


def _edited(block: str, old: Topic, new: Topic) -> str:
    changed = {key: value for key, value in new._asdict().items() if value != getattr(old, key)}
    if not changed:
        return block
    parts = _BLOCK.fullmatch(block)
    if not parts:  # It stands on one line, in braces.
        comments = [f"{comment.text}\n" for comment in front_matter.comments_in(block)]
        return "\n" + "".join(comments) + topic_text(new)
    indent = next(iter(re.findall(r"(?m)^ +(?=[^\s#])", parts["body"])), "  ")
    body = re.sub(f"(?m)^{indent}", "", parts["body"]).rstrip("\n") + "\n"
    values = {key: front_matter.REMOVE if value in ("", None) else value for key, value in changed.items()}
    edited = front_matter.edit(body, values, Topic._fields, front_matter.comments_in(body))
    return parts["head"] + textwrap.indent(edited, indent)


def topic_text(topic: Topic, indent: str = "") -> str:
    values = {key: value for key, value in topic._asdict().items() if value or (key == "papers" and topic.is_section)}
    slug = yamlio.scalar(values.pop("slug"))
    return f"{indent}{slug}:\n" + "".join(yamlio.field(key, value, f"{indent}  ") for key, value in values.items())
