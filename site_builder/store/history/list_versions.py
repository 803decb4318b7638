"""content/sections/ has each list's sections as its last version had them, which tells what the owner changed since."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from site_builder.model.paper import Topic
from site_builder.store import yamlio
from site_builder.store.content import Content
from site_builder.store.settings.topics_file import topic_text, topics_in
from site_builder.text.slugs import slugify

FOLDER = "content/sections"
_HEADING = "# What `ingest --sections topics` read last. To change the site, edit content/topics.yml instead.\n"


class ListVersion(NamedTuple):
    dumps: tuple[str, ...] = ()  # The ids of all versions, the first of which names the file.
    topics: Sequence[Topic] = ()


def read(content: Content) -> Iterator[ListVersion]:
    for path in content.paths(FOLDER):
        if path.endswith(".yml"):
            fields = yamlio.load(content.text(path), path)
            yield ListVersion(fields.texts("dumps"), topics_in(fields.section("topics")))


def write(content: Content, version: ListVersion) -> None:
    topics = "".join(topic_text(topic, "  ") for topic in version.topics)
    content.write_text(_path(version), f"{_HEADING}{yamlio.field('dumps', version.dumps)}topics:\n{topics}")


def remove(content: Content, version: ListVersion) -> None:
    content.write(_path(version), None)


def _path(version: ListVersion) -> str:
    return f"{FOLDER}/{slugify(version.dumps[0])}.yml"
