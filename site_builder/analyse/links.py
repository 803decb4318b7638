"""Following every link that the owner wrote, to learn what is to be published and who mentions each paper."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from site_builder.analyse.digest import Digest, Linked
from site_builder.analyse.link_targets import LeftOut, Origin, Targets
from site_builder.model import urls
from site_builder.model.errors import Problem, ShelfError, excerpt
from site_builder.model.links import Mention, OwnLink


def with_links_followed(digest: Digest, root: Path) -> Digest:
    follower = _Follower(Targets(digest, root), root)
    editions, pages, papers = [], [], list(digest.papers)
    for edition in digest.editions:
        mention = Mention("edition", edition.title, urls.edition(edition.name))
        for number in edition.papers:
            follower.mentions[number][mention] = None
        editions.append(edition._replace(links=follower.follow(edition.links, mention, edition.file)))
    for page in digest.plain_pages:
        mention = Mention("page", page.title, urls.plain_page(page.slug))
        former = page.former_slug and urls.plain_page(page.former_slug)
        pages.append(page._replace(links=follower.follow(page.links, mention, page.file, former)))
    for number, paper in reversed(list(enumerate(papers))):
        if paper.own_links:
            mention = Mention("note", paper.facts.title, urls.paper(paper.slug))
            papers[number] = paper._replace(own_links=follower.follow(paper.own_links, mention, paper.file))
    return replace(digest, editions=editions, plain_pages=pages, papers=papers, linked=follower.result())


def broken(link: OwnLink, file: str, cause: str, remedy: str) -> Problem:
    return Problem(f"Broken link {excerpt(link.target, 120)}: {cause}", remedy, file, link.line)


class _Follower:
    def __init__(self, targets: Targets, root: Path) -> None:
        self.mentions: defaultdict[int, dict[Mention, None]] = defaultdict(dict)
        self._targets, self._root = targets, root
        self._files: dict[str, Path] = {}
        self._problems: list[Problem] = []

    def follow(self, links: Sequence[OwnLink], source: Mention, file: str, former: str = "") -> tuple[OwnLink, ...]:
        origin = Origin(file, source.path, former)
        return tuple(self._followed(OwnLink(link.target, link.line), source, origin) for link in links)

    def _followed(self, link: OwnLink, source: Mention, origin: Origin) -> OwnLink:
        try:
            target = self._targets.find(link.target, origin)
        except LeftOut:
            return link
        except ShelfError as error:
            self._problems += (broken(link, origin.file, one.cause, one.remedy) for one in error.problems)
            return link
        if target.file:
            self._files[urls.attachment(target.file)] = self._root / target.file
        if target.paper is not None and not target.address.startswith(source.path):
            self.mentions[target.paper][source] = None
        return link._replace(address=target.address, title=target.title)

    def result(self) -> Linked:
        mentions = {number: list(found) for number, found in self.mentions.items()}
        return Linked(self._files, mentions, self._problems, sorted(self._targets.looked_for))
