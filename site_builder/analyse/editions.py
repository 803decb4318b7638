"""Finding the papers that editions name, and choosing those of the next one."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from site_builder.model.edition import Block, Edition
from site_builder.model.errors import Problem, excerpt
from site_builder.model.paper import UNSORTED, Paper, Topic
from site_builder.store.language import Language
from site_builder.text.markdown import escape_all
from site_builder.text.maths import without_tex
from site_builder.text.words import words

if TYPE_CHECKING:
    from site_builder.analyse.digest import Digest

_USUAL_SIZE = 15


def numbers_by_slug(papers: Sequence[Paper]) -> dict[str, int]:
    """Also by the slugs that a paper had before it was merged or renamed."""
    earlier = {slug: number for number, paper in enumerate(papers) for slug in (paper.id, *paper.aliases)}
    return earlier | {paper.slug: number for number, paper in enumerate(papers)}


def with_papers(
    editions: Sequence[Edition], papers: Sequence[Paper], topics: Sequence[Topic], language: Language
) -> list[Edition]:
    """The latest first. A paper whose file was renamed more than once is still known by its title."""
    by_slug = numbers_by_slug(papers) if editions else {}
    is_one_lost = any(block.slug not in by_slug for edition in editions for block in edition.blocks if block.slug)
    by_title: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for number, paper in enumerate(papers if is_one_lost else ()):
        if paper.slug != paper.id or not paper.entries:
            by_title[_title_words(paper.facts.title)].append(number)

    def number_of(slug: str, title: str) -> int | None:
        namesakes = by_title.get(_title_words(title), [])
        return by_slug.get(slug, namesakes[0] if len(namesakes) == 1 else None)

    own_headings = (*_headings(language), *_headings(Language()))  # It may have been drafted in English.
    drafted_headings = {escape_all(name) for name in (*own_headings, *(topic.name for topic in topics))}
    found = []
    for edition in editions:
        blocks = [one._replace(paper=number_of(one.slug, one.title)) if one.slug else one for one in edition.blocks]
        edition = edition._replace(blocks=_without_empty_sections(_without_repeats(blocks), drafted_headings))
        last_added = max((papers[number].day_added for number in edition.papers), default="1970-01-01")
        found.append(edition._replace(date=edition.date or last_added))
    return sorted(found, key=lambda edition: (edition.date, len(edition.name), edition.name), reverse=True)


def _headings(language: Language) -> tuple[str, str]:
    """Over a draft's picks, and over its papers without a topic."""
    return language.gettext("Picks"), language.gettext("More papers")


def _without_repeats(blocks: Sequence[Block]) -> list[Block]:
    """Two of its papers may have been merged since. Their comments come together."""
    kept: list[Block] = []
    place_of: dict[int, int] = {}
    for block in blocks:
        at = len(kept) if block.paper is None else place_of.setdefault(block.paper, len(kept))
        if at == len(kept):
            kept.append(block)
        else:
            kept[at] = kept[at]._replace(text=f"{kept[at].text}\n\n{block.text}".strip())
    return kept


def _without_empty_sections(blocks: Sequence[Block], drafted_headings: Collection[str]) -> list[Block]:
    """A heading that the draft wrote goes when the last paper under it is cut."""
    kept: list[Block] = []
    for block in reversed(blocks):
        is_empty = not kept or 0 < kept[-1].heading_level <= block.heading_level
        if not (is_empty and block.heading_level and block.text.lstrip("# ") in drafted_headings):
            kept.append(block)
    return kept[::-1]


def _title_words(title: str) -> tuple[str, ...]:
    return tuple(words(without_tex(title)))


def gone_papers(editions: Sequence[Edition], dropped: Mapping[str, str]) -> list[Problem]:
    problems = []
    for edition in editions:
        for block in edition.blocks:
            if block.slug and block.paper is None:
                remedy = f"Run `papershelf undo {block.slug}`" if block.slug in dropped else "Correct the link"
                cause = f"The paper `{block.slug[:200]}`, {excerpt(block.title)}, is gone"
                problems.append(Problem(cause, f"{remedy}, or delete this line.", edition.file, block.line))
    return problems


def candidates(digest: "Digest") -> list[Paper]:
    """The papers that were in no edition, the best first."""
    used = {number for edition in digest.editions for number in edition.papers}
    since = digest.editions[0].date if digest.editions else ""
    unused = (paper for number, paper in enumerate(digest.papers) if number not in used)
    eligible = [paper for paper in unused if paper.pick or (paper.is_news and not paper.facts.waiting)]
    places = _places_by_likeness_to_picks(digest, eligible)

    def merit(paper: Paper) -> tuple[object, ...]:
        return (
            paper.pick,  # What the owner has shown an interest in,
            bool(paper.notes),
            paper.day_added >= since,  # then what is new,
            bool(paper.facts.abstract),
            -places.get(paper.slug, 0),  # then what is like the picks,
            paper.facts.upvotes or 0,  # then what others have noticed.
            len(paper.dumps),
            bool(paper.memberships),
            bool(paper.facts.code),
            paper.time_added,
        )

    return sorted(eligible, key=merit, reverse=True)


def _places_by_likeness_to_picks(digest: "Digest", papers: Sequence[Paper]) -> dict[str, int]:
    """By slug. The picks themselves have none, and nor has any paper of a site without picks."""
    others = [digest.number_of_slug[paper.slug] for paper in reversed(papers) if not paper.pick]
    ranked = digest.likeness.most_like(digest.picks, others) if digest.picks else []
    return {digest.papers[number].slug: place for place, number in enumerate(ranked)}


def sections(best_first: Sequence[Paper], limit: int | None, language: Language) -> dict[str, list[Paper]]:
    """The picks, then the others by topic, in the order of each topic's best paper."""
    over_picks, over_others = _headings(language)
    picks = [paper for paper in best_first if paper.pick]
    chosen = best_first[: limit or max(_USUAL_SIZE, len(picks))]
    by_topic: defaultdict[str, list[Paper]] = defaultdict(list)
    for paper in chosen:
        if not paper.pick:
            by_topic[over_others if paper.main_topic == UNSORTED else paper.memberships[0].name].append(paper)
    found = {over_picks: [paper for paper in chosen if paper.pick]} if picks else {}
    for name in sorted(by_topic, key=lambda name: name == over_others):
        found.setdefault(name, []).extend(by_topic[name])
    return found
