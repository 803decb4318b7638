"""Each edition is given the papers that it names."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from site_builder.biblio.tex.plain import without_tex
from site_builder.errors import Problem, excerpt
from site_builder.model.edition import Block, Edition
from site_builder.model.paper import Paper, Topic, numbers_by_slug
from site_builder.store.settings.language import Language
from site_builder.text.markdown import escape_all
from site_builder.text.words import words


def with_papers(
    editions: Sequence[Edition],
    published: Sequence[Paper],
    topics: Sequence[Topic],
    language: Language,
    withheld: Sequence[Paper] = (),
) -> list[Edition]:
    """Return the editions, the latest first. A paper that was renamed more than once is still known by its title.

    One that is withheld is left out, with the comment on it.
    """
    papers = [*published, *withheld]
    by_slug = numbers_by_slug(papers) if editions else {}
    is_one_lost = any(block.slug not in by_slug for edition in editions for block in edition.blocks if block.slug)
    by_title: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for number, paper in enumerate(papers if is_one_lost else ()):
        if paper.slug != paper.id or not paper.entries:
            by_title[_title_words(paper.facts.title)].append(number)

    def number_of(slug: str, title: str) -> int | None:
        namesakes = by_title.get(_title_words(title), [])
        return by_slug.get(slug, namesakes[0] if len(namesakes) == 1 else None)

    headings = (*own_headings(language), *own_headings(Language()))  # It may have been drafted in English.
    drafted_headings = {escape_all(name) for name in (*headings, *(topic.name for topic in topics))}
    found = []
    for edition in editions:
        blocks = [one._replace(paper=number_of(one.slug, one.title)) if one.slug else one for one in edition.blocks]
        blocks = [one for one in blocks if one.paper is None or one.paper < len(published)]
        edition = edition._replace(blocks=_without_empty_sections(_without_repeats(blocks), drafted_headings))
        days_added = (papers[number].day_added for number in edition.papers)
        found.append(edition._replace(date=edition.date or max(days_added, default="1970-01-01")))
    return sorted(found, key=lambda edition: (edition.date, len(edition.name), edition.name), reverse=True)


def with_comments(papers: Sequence[Paper], editions: Sequence[Edition]) -> list[Paper]:
    """Give each paper what the published editions say of it."""
    comments: defaultdict[int, tuple[str, ...]] = defaultdict(tuple)
    for block in (block for edition in editions if not edition.is_draft for block in edition.blocks):
        if block.paper is not None:
            comments[block.paper] += (block.text,)
    found = list(papers)
    for number, paper in enumerate(papers):
        if (own := comments.get(number, ())) != paper.edition_comments:
            found[number] = paper._replace(edition_comments=own)
    return found


def own_headings(language: Language) -> tuple[str, str]:
    """Return the headings over a draft's picks, and over its papers without a topic."""
    return language.gettext("Picks"), language.gettext("More papers")


def _without_repeats(blocks: Sequence[Block]) -> list[Block]:
    """Two papers of an edition may have been merged since. Their comments come together."""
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
