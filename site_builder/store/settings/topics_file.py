"""Reads the owner's topics (content/topics.yml), and adds to them without rewriting the owner's text."""

import re
from collections.abc import Sequence
from pathlib import Path

from site_builder import limits
from site_builder.errors import excerpt, refusal
from site_builder.model.paper import UNSORTED, Topic
from site_builder.store import yamlio
from site_builder.store.content import Content
from site_builder.store.settings.config import load_file
from site_builder.text.clean import clean
from site_builder.text.slugs import is_slug, slug_in
from site_builder.text.words import words

TOPICS_FILE = "content/topics.yml"
_NO_TOPICS = re.compile(r"^(?:\{\}|\[\])\s*$", re.MULTILINE)  # `{}` or `[]`, after which no topic may stand.


def load_topics(root: Path) -> tuple[Topic, ...]:
    fields = load_file(root, TOPICS_FILE)
    return tuple(_topic(slug, fields) for slug in fields)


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
    """Append the topics that are new below the owner's text, without rewriting that, and return their slugs."""
    text = content.text(TOPICS_FILE)
    existing = {topic.slug for topic in load_topics(content.root)}
    new = {topic.slug: topic for topic in topics if topic.slug not in existing and topic.slug != UNSORTED}
    if not new:
        return []

    if not existing:
        text = _NO_TOPICS.sub("", text)
    text = text.rstrip("\n") + "\n" + "".join(f"\n{_topic_text(topic)}" for topic in new.values())
    if yamlio.load(text, TOPICS_FILE).keys() != existing | new.keys():
        raise refusal("Topics cannot be appended to this file", "Start each topic at the margin.", TOPICS_FILE, 1)

    content.write_text(TOPICS_FILE, text)
    return list(new)


def _topic_text(topic: Topic) -> str:
    text = f"{yamlio.scalar(topic.slug)}:\n"
    for key, value in topic._asdict().items():
        if value and key != "slug":
            text += yamlio.field(key, value, "  ")
    return text
