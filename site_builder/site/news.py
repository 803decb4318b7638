"""What each dump brought, as the home page and the archive show it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.dump import Dump
from site_builder.model.paper import UNSORTED

ARCHIVE_PAGE_SIZE = 200


class Group(NamedTuple):
    """Some papers under a heading."""

    title: str
    anchor: str
    papers: Sequence[int]
    size: int  # Of the whole group, of which `papers` may be a part.
    path: str  # Where the whole group starts.


class DumpView(NamedTuple):
    name: str = ""
    path: str = ""
    added: str = ""
    taken: str = ""
    new: int = 0
    seen: int = 0


class News:
    def __init__(self, digest: Digest) -> None:
        self._digest = digest
        self.dumps = [dump for dump in reversed(digest.dumps) if not dump.lookup]
        self.by_hand: list[int] = []
        self.new_in: defaultdict[str, list[int]] = defaultdict(list)
        self.seen_in: defaultdict[str, list[int]] = defaultdict(list)
        for number, paper in enumerate(digest.papers):
            if dumps := paper.dumps:
                self.new_in[dumps[0].id].append(number)
                for dump in dumps[1:]:
                    self.seen_in[dump.id].append(number)
            else:
                self.by_hand.append(number)

    def view(self, dump: Dump) -> DumpView:
        taken = "" if dump.year_from == "printed" else dump.taken
        new, seen = len(self.new_in[dump.id]), len(self.seen_in[dump.id])
        return DumpView(dump.name, urls.dump(dump), dump.day_added, taken, new, seen)

    def by_topic(self, numbers: Sequence[int], dump_path: str) -> list[Group]:
        """Each paper under its strongest topic. A group leads to its place on the dump's pages, if there are any."""
        papers = self._digest.papers
        members: defaultdict[str, list[int]] = defaultdict(list)
        for number in sorted(numbers, key=lambda number: -(papers[number].facts.upvotes or 0)):
            members[papers[number].main_topic].append(number)
        groups, before = [], 0
        for slug in sorted(members, key=lambda slug: (slug == UNSORTED, -len(members[slug]), slug)):
            anchor, size = f"new-{slug}", len(members[slug])
            path = place_in_archive(dump_path, before, anchor) if dump_path else urls.topic(slug)
            groups.append(Group(self._digest.topic_of_slug[slug].name, anchor, members[slug], size, path))
            before += size
        return groups


def place_in_archive(dump_path: str, papers_before: int, anchor: str) -> str:
    return f"{urls.page_of(dump_path, 1 + papers_before // ARCHIVE_PAGE_SIZE)}#{anchor}"
