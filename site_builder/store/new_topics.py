"""Adding topics to content/topics.yml, below the owner's text and without rewriting it."""

import re
from collections.abc import Sequence

from site_builder.model.errors import refusal
from site_builder.model.paper import UNSORTED, Topic
from site_builder.store import yamlio
from site_builder.store.config import TOPICS_FILE, load_topics
from site_builder.store.content import Content

_NO_TOPICS = re.compile(r"^(?:\{\}|\[\])\s*$", re.MULTILINE)  # `{}` or `[]`, after which no topic may stand.


def append_topics(content: Content, topics: Sequence[Topic]) -> list[str]:
    """Appends those that are not there yet, and returns their slugs."""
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
