"""The pages of authors, venues, tags and the owner's own fields, and an index of each kind."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, islice
from typing import NamedTuple

from anyascii import anyascii

from site_builder.analyse.digest import Digest
from site_builder.analyse.groups import RESERVED_SLUGS, Group, Groups, groups_of_fields
from site_builder.biblio import names
from site_builder.biblio.name_matching import as_spoken
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.site.pages._like_names import LikeNames
from site_builder.site.pages.feeds import PAPERS_FOR_A_FEED, Feeds
from site_builder.site.paging import arrival_of, list_pages, newest_first, paged
from site_builder.store.settings.names_file import AUTHORS, TAGS, VENUES
from site_builder.text.slugs import slugify
from site_builder.view import wording
from site_builder.view.templates import Link

_NAMES_A_PAGE = 600
_NAMES_WITHOUT_LETTERS = 30
_COUNTS_SHOWN = 12
_BEFORE_THE_FIRST_LETTER = re.compile(r"^[\W_]+(?=[a-z])")  # The Arabic ع is transliterated as a sign.
_LETTERS_OF_SPELLINGS = 200  # Further ones are folded.


class Count(NamedTuple):
    title: str
    path: str
    papers: int


class Letter(NamedTuple):
    letter: str
    path: str  # The page on which it starts.


class _Kind(NamedTuple):
    folder: str
    title: str
    groups: Groups
    shown: Callable[[str], str] = str


def _kinds(digest: Digest) -> Iterator[_Kind]:
    gettext = digest.language.gettext
    yield _Kind(AUTHORS, gettext("Authors"), digest.groups[AUTHORS])
    yield _Kind(VENUES, gettext("Venues"), digest.groups[VENUES])
    yield _Kind(TAGS, gettext("Tags"), digest.groups[TAGS])
    for field, groups in groups_of_fields(digest.papers, digest.settings.fields).items():
        shown = partial(wording.own_value, field.type, language=digest.language)
        yield _Kind(field.kind, field.label, groups, shown)


def pages(digest: Digest) -> Iterator[Page]:
    """Each of these pages gives way to a page of the owner's at the same address."""
    feeds = Feeds(digest)
    like_names = LikeNames(digest)
    for kind in _kinds(digest):
        yield from _index(digest, kind)
        yield Page(
            urls.on_one_paper(kind.folder),
            "one_paper.html",
            kind.title,
            context={"kind": kind.folder},
            in_sitemap=False,
            gives_way=True,
        )
        for group in kind.groups.with_pages:
            alike = like_names.of(group) if kind.folder == AUTHORS else []
            yield from (page._replace(gives_way=True) for page in _group_pages(digest, kind, group, feeds, alike))
    yield from _former_venues(digest)


def _former_venues(digest: Digest) -> Iterator[Page]:
    """A spelling that had a page of its own before it was joined to others leads to their page."""
    venues = digest.groups[VENUES]
    former = {group.slug: venues.of_paper(group.papers[0])[0] for group in Groups(VENUES, digest.papers, ()).with_pages}
    by_name = {group.name: group for group in venues.with_pages}
    for rule in digest.name_rules:
        for name in rule.other_names if len(rule.spellings) > 1 else ():
            former.setdefault(slugify(name, "name"), by_name.get(rule.name))
    in_use = {group.slug for group in venues.with_pages}
    for slug, group in former.items():
        if group and slug not in in_use and slug not in RESERVED_SLUGS:
            target = {"slug": group.slug, "path": urls.group(VENUES, group.slug), "title": group.name}
            context = {"paper": target, "is_venue": True}  # A site's own redirect.html knows only `paper`.
            path = urls.group(VENUES, slug)
            yield Page(path, "redirect.html", group.name, context=context, in_sitemap=False, gives_way=True)


def _group_pages(digest: Digest, kind: _Kind, group: Group, feeds: Feeds, like_names: list[Link]) -> Iterator[Page]:
    path, name = urls.group(kind.folder, group.slug), kind.shown(group.name)
    papers = newest_first(digest, group.papers)
    has_feed = kind.folder == AUTHORS and bool(digest.settings.base_url) and len(papers) >= PAPERS_FOR_A_FEED
    spellings = [one for one in group.spellings if one != group.name]
    shown = max(1, sum(letters <= _LETTERS_OF_SPELLINGS for letters in accumulate(map(len, spellings))))
    summary = {
        "size": len(papers),
        "spellings": spellings[:shown],
        "more_spellings": spellings[shown:],
        "like_names": like_names,
        "has_feed": has_feed,
        "topics": _topics(digest, papers),
        "authors": _authors(digest, papers, but=group),
    }
    context = {"kind": kind.folder, "kind_title": kind.title, "name": name}
    yield from list_pages(digest, Page(path, "group.html", name, context=context, cards=papers), summary)
    if has_feed:
        yield feeds.page(path, group.name, papers)


def _topics(digest: Digest, papers: Sequence[int]) -> list[Count]:
    counts = Counter(slug for number in papers for slug in digest.papers[number].topic_slugs)
    return [
        Count(digest.topic_of_slug[slug].name, urls.topic(slug), count)
        for slug, count in counts.most_common(_COUNTS_SHOWN)
    ]


def _authors(digest: Digest, papers: Sequence[int], but: Group) -> list[Count]:
    """List the commonest authors of these papers, and fill up with those who have no page of their own."""
    authors = digest.groups[AUTHORS]
    with_pages = [group for number in papers for group in authors.of_paper(number) if group and group is not but]
    names = {group.slug: group.name for group in with_pages}
    commonest = Counter(group.slug for group in with_pages).most_common(_COUNTS_SHOWN)
    others = (
        Count(
            as_spoken(digest.papers[number].facts.authors[at]),
            urls.name_on_one_paper(AUTHORS, digest.papers[number].slug, at),
            1,
        )
        for number in papers
        for at, group in enumerate(authors.of_paper(number))
        if group is None
    )
    counts = [Count(names[slug], urls.group(AUTHORS, slug), count) for slug, count in commonest]
    return [*counts, *islice(others, _COUNTS_SHOWN - len(counts))]


def _index(digest: Digest, kind: _Kind) -> Iterator[Page]:
    folder, title, groups = kind.folder, kind.title, kind.groups
    filed = (
        (
            _filed_under(folder, group.name),
            Count(kind.shown(group.name), urls.group(folder, group.slug), len(group.papers)),
        )
        for group in groups.with_pages
    )
    in_order = sorted(filed, key=_letters_first)
    second_papers = {urls.group(folder, one.slug): one.papers[:2][-1] for one in groups.with_pages}
    arrivals = [arrival_of(digest.papers[second_papers[count.path]]) for _, count in in_order]
    parts = paged(urls.groups(folder), in_order, _NAMES_A_PAGE, arrivals)
    first_pages = {_letter(key): pager.own_path for pager, on_page in reversed(parts) for key, _ in on_page}
    is_long = len(in_order) > _NAMES_WITHOUT_LETTERS
    letters = [Letter(*pair) for pair in sorted(first_pages.items(), key=_letters_first) if is_long]
    for pager, on_page in parts:
        sections: dict[str, list[Count]] = {}
        for key, count in on_page:
            sections.setdefault(_letter(key), []).append(count)
        context: dict[str, object] = {"kind": folder, "sections": sections, "letters": letters, "pager": pager}
        context |= {"name": title, "others": groups.without_pages if pager.number == 1 else 0}
        yield Page(pager.own_path, "groups.html", pager.title(title, digest.language), context=context, gives_way=True)


def _filed_under(kind: str, name: str) -> str:
    """People go by their family names. What tells two namesakes apart, in brackets, does not count."""
    if kind == AUTHORS:
        name = names.parse(name.partition(" (")[0]).family_first
    return _BEFORE_THE_FIRST_LETTER.sub("", anyascii(name).lower())


def _letters_first(filed: tuple[str, object]) -> tuple[bool, str]:
    key, _ = filed
    return not key[:1].isalpha(), key


def _letter(key: str) -> str:
    return key[0].upper() if key[:1].isalpha() else "0"
