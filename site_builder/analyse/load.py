"""content/ becomes a digest: each paper is read, split into words and sorted into topics."""

import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from site_builder.analyse.arrival import Arrivals, unlikely_days
from site_builder.analyse.corpus import Tokens, tokenise
from site_builder.analyse.digest import Digest
from site_builder.analyse.editions import gone_papers, with_comments, with_papers
from site_builder.analyse.groups import unknown_papers
from site_builder.analyse.key_sentence import card_sentence
from site_builder.analyse.labels import labels
from site_builder.analyse.links import with_links_followed
from site_builder.analyse.query.filters import filter_labels
from site_builder.analyse.similarity.likeness import Likeness
from site_builder.analyse.tag_slips import tag_slips
from site_builder.analyse.topics.rules import assign, unknown_examples, unknown_topics, with_topics_by_example
from site_builder.analyse.venue_series import with_venues_joined
from site_builder.analyse.withheld import Withheld
from site_builder.errors import Problem, ShelfError, excerpt
from site_builder.model.drafts import marks_in
from site_builder.model.edition import Edition
from site_builder.model.own_fields import OwnField
from site_builder.model.paper import EntryRef, Paper, Topic, numbers_by_slug
from site_builder.runtime import files
from site_builder.runtime.runner import BATCH, batches
from site_builder.store import sentence_vectors
from site_builder.store.content import Content
from site_builder.store.history import feed_id, format_1
from site_builder.store.history.homes import History
from site_builder.store.papers import paper_file, record
from site_builder.store.papers.identity import Claim, dropped_twins, identify
from site_builder.store.papers.old_credentials import without_credentials
from site_builder.store.settings import config, names_file, topics_file
from site_builder.store.settings.language import Language, language_of
from site_builder.store.site import DROPPED, Site, paper_files
from site_builder.store.writing import plain_pages
from site_builder.store.writing.editions import read_all as read_editions
from site_builder.store.writing.front_matter import body_of, split_front_matter
from site_builder.store.writing.own_links import links_in
from site_builder.store.writing.stray_front_matter import refuse_strays
from site_builder.text import markdown
from site_builder.text.markdown.comments import PERCENTS
from site_builder.text.slips import nearest


class _PaperFile(NamedTuple):
    slug: str
    path: bytes  # A file's name need not be text.
    stamp: str  # It stands for its content, so that a batch with a changed file is read again.


class _Batch(NamedTuple):
    papers: list[Paper]
    tokens: Tokens
    errors: list[Problem]
    warnings: list[Problem]
    unknown_topics: list[Problem]


def load(
    site: Site,
    latest: int | None = None,
    *,
    with_drafts: bool = False,
    draft_edition: Callable[[Edition], bool] = lambda _: False,
) -> Digest:
    """Read the site. With `latest`, only that many papers are read, those that arrived last.

    Papers, pages and editions that are drafts are left out, unless the digest is for the owner's own eyes.
    `draft_edition` lets in just the editions that it chooses.
    """
    topics, content = topics_file.load_topics(site.root), Content(site.root)
    history, paths = History(content), paper_files(content)
    dropped = paper_files(content, DROPPED)
    twins = dropped_twins(content, paths, dropped, history.homes())
    by_arrival = _by_arrival(content, history, {slug: path for slug, path in paths.items() if slug not in twins})
    to_read = [_paper_file(site.root, slug, paths[slug]) for slug in by_arrival]
    too_old = _too_old(site, to_read, latest) if latest else {}
    results = _read_in_batches(site, content, topics, [file for file in to_read if file.slug not in too_old])
    papers = _with_entries([paper for result in results for paper in result.papers], history, paths)
    numbers = numbers_by_slug(papers)

    drafts = [paper for paper in papers if not with_drafts and paper.is_draft]
    papers = [paper for paper in papers if with_drafts or not paper.is_draft]
    withheld = Withheld(drafts, papers)
    language = language_of(site.root, site.settings.language)
    editions = [
        one for one in read_editions(content, language) if with_drafts or not one.is_draft or draft_edition(one)
    ]
    editions = list(map(withheld.out_of_edition, with_papers(editions, papers, topics, language, drafts)))
    papers = with_comments(list(map(withheld.out_of_paper, papers)) if drafts else papers, editions)
    tokens = _tokens_again(site, papers, () if drafts else [result.tokens for result in results])

    slugs = [paper.slug for paper in papers]
    likeness = Likeness(tokens, slugs, partial(sentence_vectors.of_papers, site.root, papers), runner=site.runner)
    if any(topic.examples for topic in topics):
        papers = with_topics_by_example(papers, likeness.space.dense, topics, numbers_by_slug(papers))

    pages = list(map(withheld.out_of_page, plain_pages.read_all(site.root, with_drafts=with_drafts)))
    name_rules = names_file.read(content)

    gone: list[Problem] = []
    if not too_old:  # Otherwise a paper that seems gone may only be too old.
        gone = gone_papers(editions, dropped) + unknown_papers(name_rules, numbers)
        gone += unknown_examples(topics, numbers, content.text(topics_file.TOPICS_FILE))
    still_dropped = [_still_dropped(paths[slug], as_dropped) for slug, as_dropped in twins.items()]
    written = [*(page.file for page in pages), *(edition.file for edition in editions)]
    draft_files = {paper.file for paper in drafts}
    unknown = (problem for result in results for problem in result.unknown_topics if problem.file not in draft_files)
    digest = Digest(
        _with_title(site.settings, language),
        language,
        topics,
        pages,
        withheld.out_of_dumps(history.dumps()),
        papers,
        likeness,
        warnings=[
            *still_dropped,
            *unlikely_days(papers, history.dumps(), site.root),
            *(warning for result in results for warning in result.warnings),
            *tag_slips(papers, name_rules, content),
            *(problem for file in written for problem in _open_comments(content.text(file), file)),
        ],
        mistakes=[*unknown, *gone],
        editions=editions,
        name_rules=with_venues_joined(list(withheld.out_of_rules(name_rules)), papers),
        feed_id=feed_id.FeedIds(content),
        days_of_unpublished=_days_added(history, list(too_old)),
    )
    return with_links_followed(digest, site.root)


def with_papers_read_again(digest: Digest, root: Path, paths: Collection[str]) -> Digest:
    """Bring a few papers and all editions up to date. Which papers are alike stays as it was."""
    papers = list(digest.papers)
    numbers = [number for number, paper in enumerate(papers) if paper.file in paths]
    to_read = [_paper_file(root, papers[at].slug, papers[at].file) for at in numbers]
    batch = _read_papers(
        root, digest.topics, digest.settings.fields, bool(format_1.ledger_paths(Content(root))), to_read
    )
    if batch.errors:
        raise ShelfError(*batch.errors)
    for number, paper in zip(numbers, batch.papers, strict=True):
        old = papers[number]
        papers[number] = paper._replace(
            id=old.id,
            entries=old.entries,
            arrived=old.arrived,
            is_replacement=old.is_replacement,
            is_by_hand=old.is_by_hand,
        )
    language = language_of(root, digest.settings.language)
    editions = with_papers(read_editions(Content(root), language), papers, digest.topics, language)
    papers = with_comments(papers, editions)
    now = with_links_followed(replace(digest, language=language, papers=papers, editions=editions), root)
    if all(_names_on(papers[number]) == _names_on(digest.papers[number]) for number in numbers):
        now.groups = digest.groups
    return now


def _names_on(paper: Paper) -> tuple[object, ...]:
    return paper.facts.authors, paper.facts.venue, paper.facts.tags, paper.filled


def with_topics(papers: Sequence[Paper], topics: Sequence[Topic]) -> Iterator[Paper]:
    """Give topics to papers that are not on file."""
    for batch in batches(papers, BATCH):
        for paper, found in zip(batch, assign(batch, tokenise(batch), topics), strict=True):
            yield paper._replace(memberships=found)


def _with_title(settings: config.Settings, language: Language) -> config.Settings:
    """A site that has no title of its own gets one in its language."""
    has_own = settings.title != config.Settings().title
    return settings if has_own else settings._replace(title=language.gettext("Paper digest"))


def _paper_file(root: Path, slug: str, path: str) -> _PaperFile:
    return _PaperFile(slug, os.fsencode(path), files.stamp(f"{root}/{path}"))


def _too_old(site: Site, by_arrival: Sequence[_PaperFile], latest: int) -> dict[str, None]:
    """Return the slugs of the published papers before the latest. Drafts are not counted."""
    if len(by_arrival) <= latest:
        return {}
    found = site.runner.cached("Looking for drafts", partial(_published_slugs, site.root), by_arrival, list[str])
    return dict.fromkeys([slug for slugs in found for slug in slugs][:-latest])


def _published_slugs(root: Path, to_read: Sequence[_PaperFile]) -> list[str]:
    return [file.slug for file in to_read if not _is_draft(f"{root}/{os.fsdecode(file.path)}")]


def _is_draft(path: str) -> bool:
    try:
        return bool(marks_in(split_front_matter(files.read_text(path, ""), "")[0]))
    except ShelfError:  # It is reported if the paper is among the latest.
        return False


def _open_comments(text: str, file: str, parts: Sequence[str] = ()) -> Iterator[Problem]:
    """Unlike `<!--`, a lone `%%` may be no comment at all, so the owner is told that it hides the rest."""
    for part in (parts or [body_of(text)]) if PERCENTS in text else ():
        start = markdown.unclosed_comment(part)
        if start is not None and part.startswith(PERCENTS, start):
            line = text.count("\n", 0, max(text.rfind(part), 0) + start) + 1
            cause = "This `%%` starts a comment that never ends, so the rest is not published"
            yield Problem(cause, "Close it with `%%`, or write `\\%\\%` to show the signs.", file, line)


def _still_dropped(path: str, slug: str) -> Problem:
    remedy = f"Run `papershelf undo {slug}` to publish it, or `papershelf reconcile` to put this file away too."
    return Problem("This paper was dropped, and stays off the site", remedy, path, 1)


def _by_arrival(content: Content, history: History, paths: Mapping[str, str]) -> list[str]:
    """Return the slugs, in the order in which the papers got their first entry. Those without any come last."""
    homes = dict.fromkeys(map(history.whole, history.homes()))
    renamed = {}
    if not homes.keys() <= paths.keys():
        renamed = {record.id_in(content.text(path)): slug for slug, path in paths.items() if slug not in homes}
    arrived = (home if home in paths else renamed.get(home) for home in homes)
    return list(dict.fromkeys((*filter(None, arrived), *paths)))


def _days_added(history: History, slugs: Sequence[str]) -> list[str]:
    """Return the days on which these papers came in a dump as news, without reading their files."""
    firsts = (refs[0] for slug in slugs if (refs := history.refs_of(slug, [])))
    return [history.dump(ref[0]).day_added for ref in firsts if not history.is_replacement(ref)]


def _with_entries(papers: Sequence[Paper], history: History, slugs: Collection[str]) -> list[Paper]:
    by_slug = {paper.slug: paper for paper in papers}
    ids = identify({slug: Claim(slug, record.id_of(one.record)) for slug, one in by_slug.items()}, by_slug.__getitem__)
    taken = {*slugs, *ids.values()}
    dumps = {dump.id: dump for dump in history.dumps()}
    arrivals = Arrivals(history)
    found = []
    for paper in papers:
        id = ids[paper.slug]
        refs = history.refs_of(id, [alias for alias in paper.aliases if alias not in taken])
        arrival = arrivals.of(id, refs, is_waiting=paper.facts.waiting)
        found.append(
            paper._replace(
                id=id,
                entries=tuple(EntryRef(dumps[dump_id], position) for dump_id, position in refs),
                arrived=arrival.time,
                is_replacement=arrival.is_replacement,
                is_by_hand=arrival.is_by_hand,
            )
        )
    return found


def _read_in_batches(
    site: Site, content: Content, topics: Sequence[Topic], to_read: Sequence[_PaperFile]
) -> list[_Batch]:
    read = partial(_read_papers, site.root, topics, site.settings.fields, bool(format_1.ledger_paths(content)))
    found = site.runner.cached("Reading papers", read, to_read, _Batch)
    results = [result._replace(tokens=result.tokens.with_shared_words()) for result in found]
    if errors := [error for result in results for error in result.errors]:
        raise ShelfError(*errors)
    return results


def _read_papers(
    root: Path, topics: Sequence[Topic], declared: Sequence[OwnField], is_format_1: bool, to_read: Sequence[_PaperFile]
) -> _Batch:
    papers, errors, warnings, unknown = list[Paper](), list[Problem](), list[Problem](), list[Problem]()
    paths = []
    for file in to_read:
        path = file.path.decode("utf-8", "replace")
        try:
            text = files.read_text(f"{root}/{os.fsdecode(file.path)}", path)
            paper = paper_file.parse(text, file.slug, path, warnings, declared)
            refuse_strays(text, body_of(text), path)
        except ShelfError as error:
            errors += error.problems
        else:
            papers.append(_with_links(without_credentials(paper, is_format_1=is_format_1), text))
            paths.append(path)
            warnings += _open_comments(text, path, (paper.styled_abstract, paper.notes))
            unknown += (_unknown_topic(name, topics, path, text) for name in unknown_topics(paper, topics))
    tokens = tokenise(papers)
    papers = [
        paper._replace(file=path, memberships=found, key_sentence=card_sentence(paper.facts))
        for paper, path, found in zip(papers, paths, assign(papers, tokens, topics), strict=True)
    ]
    return _Batch(papers, tokens.with_labels(_labels(papers)), errors, warnings, unknown)


def _tokens_again(site: Site, papers: Sequence[Paper], as_read: Sequence[Tokens]) -> list[Tokens]:
    """The tokens of a batch's files lack what editions say. There are none if drafts were taken out."""
    parts = batches(papers, BATCH)
    kept = {at: own for at, own in enumerate(as_read) if not any(paper.edition_comments for paper in parts[at])}
    others = [paper for at, part in enumerate(parts) if at not in kept for paper in part]
    again = iter(list(site.runner.cached("Reading words", partial(_labelled_tokens), others, Tokens)))
    return [kept[at] if at in kept else next(again) for at in range(len(parts))]


def _labelled_tokens(papers: Sequence[Paper]) -> Tokens:
    return tokenise(papers).with_labels(_labels(papers))


def _labels(papers: Sequence[Paper]) -> list[list[str]]:
    return [labels(paper) + filter_labels(paper) for paper in papers]


def _with_links(paper: Paper, text: str) -> Paper:
    """Note the owner's links, each with its line in `text`, which is the paper's whole file."""
    parts = [part for part in (paper.styled_abstract, paper.notes) if "[" in part]
    if not parts:
        return paper
    links = (link for part in parts for link in links_in(part, text.count("\n", 0, text.rfind(part)) + 1))
    return paper._replace(own_links=tuple(links))


def _unknown_topic(name: str, topics: Sequence[Topic], path: str, text: str) -> Problem:
    place = re.search(rf"(?ms)^(?:not_)?topics:.*?{re.escape(name)}", text)
    line = text.count("\n", 0, place.end() if place else 0) + 1
    remedy = f"Define it in {topics_file.TOPICS_FILE}."
    if meant := nearest(name, [topic.slug for topic in topics]):
        remedy += f" Did you mean `{meant}`?"
    return Problem(f"Unknown topic {excerpt(name)}", remedy, path, line)
