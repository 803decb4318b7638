"""The table of contents has the topics in their nesting, each with the papers that stand right under it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from site_builder.analyse.digest import Digest
from site_builder.model.paper import UNSORTED, Cause, Paper, Topic


class Contents:
    def __init__(self, digest: Digest) -> None:
        self._digest = digest
        order = digest.settings.topic_order
        self.is_in_owners_order = order == "file" or (order == "auto" and any(one.is_section for one in digest.topics))
        self.children: defaultdict[str, list[Topic]] = defaultdict(list)  # Those of the top level are under "".
        for topic in digest.topics:
            self.children[topic.parent].append(topic)
        self._places = {topic.slug: place for place, topic in enumerate(self.below(""))}
        self._uses_of_name = Counter(topic.name for topic in digest.topics)

    def below(self, slug: str) -> Iterator[Topic]:
        """Yield a topic's subtopics of any depth, in the order of the owner's file."""
        for child in self.children[slug]:
            yield child
            yield from self.below(child.slug)

    def rank(self, slug: str, size: int) -> tuple[bool, int]:
        """Topics are sorted by this key: in the owner's order or else the largest first, and `unsorted` last."""
        return slug == UNSORTED, self._places.get(slug, 0) if self.is_in_owners_order else -size

    def distinct_name(self, slug: str) -> str:
        """A name that several topics have is told apart by its parent's."""
        topic = self._digest.topic_of_slug[slug]
        is_shared = topic.parent and self._uses_of_name[topic.name] > 1
        return f"{self.distinct_name(topic.parent)} › {topic.name}" if is_shared else topic.name

    def homes_of(self, paper: Paper) -> list[str]:
        """A paper stands in each of its sections, or else under its strongest topic."""
        own = [one for one in paper.memberships if one.why.cause is not Cause.SUBTOPIC]
        in_sections = [one.topic for one in own if self._digest.topic_of_slug[one.topic].is_section]
        return in_sections or [paper.main_topic]

    @cached_property
    def own_papers(self) -> dict[str, list[int]]:
        """A section's papers come as it lists them, and then the others by arrival."""
        digest = self._digest
        found: dict[str, list[int]] = {slug: [] for slug in digest.topic_of_slug}
        for number, paper in enumerate(digest.papers):
            for slug in self.homes_of(paper):
                found[slug].append(number)
        for topic in digest.topics:
            own = set(found[topic.slug])
            listed = (digest.number_of_slug.get(slug, -1) for slug in topic.papers or ())
            found[topic.slug] = [number for number in dict.fromkeys((*listed, *found[topic.slug])) if number in own]
        return found

    def all_papers(self, slug: str) -> list[int]:
        """Those of a section are in the order of the list, and those of any other topic newest first."""
        members = self._digest.members[slug]
        if not self._digest.topic_of_slug[slug].is_section:
            return members
        within = (number for one in (slug, *(one.slug for one in self.below(slug))) for number in self.own_papers[one])
        is_member = set(members).__contains__
        return list(dict.fromkeys((*filter(is_member, within), *members)))
