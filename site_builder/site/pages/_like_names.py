"""The names that may be an author's too, such as "Ada M. Example" and "A. Example" beside "Ada Example"."""

from collections import defaultdict
from typing import NamedTuple

from site_builder.analyse.digest import Digest
from site_builder.analyse.groups import Group
from site_builder.analyse.naming import name_in_key
from site_builder.biblio.name_matching import Spelling, as_spoken, author_key, is_like, readings_of_name
from site_builder.model import urls
from site_builder.store.settings.names_file import AUTHORS
from site_builder.view.templates import Link

_SHOWN = 8
_MOST_COMPARED = 200


class _Name(NamedTuple):
    spelling: Spelling
    paper: int  # It is first named on this paper, in this place.
    place: int


class LikeNames:
    """The earliest names are shown, without counts, so that a new paper seldom changes another's page."""

    def __init__(self, digest: Digest) -> None:
        self._papers, self._groups = digest.papers, digest.groups[AUTHORS]
        families = {_family(author_key(group.spellings[0])) for group in self._groups.with_pages}
        self._by_start: defaultdict[tuple[str, str], list[_Name]] = defaultdict(list)
        for key, number, place in self._groups.first_places():
            written = self._papers[number].facts.authors[place]
            is_from_a_rule = bool(name_in_key(key))  # Such a key does not end in the family name.
            if _family(author_key(written) if is_from_a_rule else key) in families and (spelling := _spelling(written)):
                name = _Name(spelling, number, place)
                self._by_start[spelling[-1], _first_name(spelling)].append(name)
                self._by_start[spelling[-1], f"{spelling[0][0]}*"].append(name)

    def of(self, group: Group) -> list[Link]:
        if not (own := _spelling(group.spellings[0])):
            return []
        first = _first_name(own)
        starts = (first, first[0]) if len(first) > 1 else (first, f"{first}*")
        names = (name for start in starts for name in self._by_start.get((own[-1], start), [])[:_MOST_COMPARED])
        own_path, links = urls.group(AUTHORS, group.slug), list[Link]()
        for name in names:
            if name.spelling == own or is_like(own, name.spelling) or is_like(name.spelling, own):
                if (link := self._link(name)).path != own_path and link not in links:
                    links.append(link)
                if len(links) == _SHOWN:
                    break
        return links

    def _link(self, name: _Name) -> Link:
        if group := self._groups.of_paper(name.paper)[name.place]:
            return Link(group.name, urls.group(AUTHORS, group.slug))
        paper = self._papers[name.paper]
        return Link(as_spoken(paper.facts.authors[name.place]), urls.name_on_one_paper(AUTHORS, paper.slug, name.place))


def _family(key: str) -> str:
    return key.rpartition(" ")[2]


def _spelling(name: str) -> Spelling:
    """Return the reading with the most initials, or none for a name of one word."""
    longest = max(readings_of_name(name), key=len, default=[])
    return longest if len(longest) > 1 else []


def _first_name(spelling: Spelling) -> str:
    """Of initials, such as "J.-P.", only the first counts."""
    first = spelling[0]
    return first[0] if first[1:2] == "-" and len(first) <= len("j-p") else first.replace("-", "")
