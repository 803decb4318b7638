"""`papershelf edition` drafts and publishes editions. A `digest` that is given must have the drafts."""

from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import NamedTuple

from site_builder.analyse import query
from site_builder.analyse.digest import Digest
from site_builder.analyse.drafting import candidates, sections
from site_builder.analyse.editions import gone_papers, own_headings, with_papers
from site_builder.analyse.load import load
from site_builder.biblio import dates
from site_builder.errors import ShelfError, refusal
from site_builder.model.edition import Edition
from site_builder.model.paper import Paper
from site_builder.model.query import Query
from site_builder.store.content import Content
from site_builder.store.settings.language import Language
from site_builder.store.site import DROPPED, Site, paper_files
from site_builder.store.transaction import Change
from site_builder.store.writing import edition_drafts, edition_edits, editions
from site_builder.store.writing.edition_drafts import Recipe
from site_builder.text.markdown import escape_all


class NewEdition(NamedTuple):
    file: str
    papers: int
    picks: int
    left: int
    changes: list[Change]


class Refreshed(NamedTuple):
    file: str
    added: list[Paper]
    removed: list[Paper]
    set_aside: list[Paper]  # The comments on these have become private.
    brought_back: list[Paper]  # The comments on these are under their papers again.
    left_out: list[Paper]  # These picks were cut, or were beyond the limit.
    changes: list[Change]


class Published(NamedTuple):
    file: str
    edition: Edition
    skipped: list[Paper]  # These papers are in it although the owner skipped them.
    changes: list[Change]  # There are none if it was published before.


def suggested_name(existing: Iterable[Edition]) -> str:
    week, taken = dates.week_of(dates.today()), {edition.name.lower() for edition in existing}
    return next(name for number in count(1) if (name := week if number == 1 else f"{week}-{number}") not in taken)


def new_edition(
    site: Site,
    name: str,
    limit: int | None = None,
    publish: bool = False,
    *,
    where: str = "",
    picks: bool = False,
    digest: Digest | None = None,
) -> NewEdition:
    content = Content(site.root)
    path = editions.new_path(content, name)
    digest = digest or load(site, with_drafts=True)
    recipe = Recipe(Query(where.strip()), picks, dates.today())
    unused = _unused(site, digest, recipe)
    chosen = sections(unused, limit, digest)
    if publish and not chosen:
        if where or picks:
            raise refusal("No such paper is left for an edition, so none was made", "See `papershelf queue`.")
        raise refusal("Every paper has been in an edition, so none was made", "Ingest or fetch new ones first.")
    text = edition_drafts.new_draft(path, chosen or {own_headings(digest.language)[0]: []}, recipe, digest.language)
    text = edition_drafts.with_picks_seen(text, recipe.day, (paper for paper in unused if paper.pick))
    content.create(path, edition_drafts.published(text, path) if publish else text)
    papers = [paper for section in chosen.values() for paper in section]
    changes = content.save(site.runner.progress)
    return NewEdition(path, len(papers), sum(paper.pick for paper in papers), len(unused) - len(papers), changes)


def refresh(site: Site, name: str, *, digest: Digest | None = None) -> Refreshed:
    """New picks come in, and skipped papers go. A draft of picks also loses those that are picks no more."""
    content = Content(site.root)
    path = editions.path_of(content, name)
    text = content.text(path)
    if not editions.parse(text, path, Language()).is_draft:
        raise refusal("This edition is published, so it stays as it is", "Edit its file, or draft a new one.", path)
    digest = digest or load(site, with_drafts=True)
    recipe, before = edition_drafts.recipe_in(text, path), _papers_linked(text, path, digest)
    going = {
        slug: paper
        for slug, paper in before.items()
        if paper.skip or (recipe.only_picks and not paper.pick and recipe.has_seen(paper))
    }
    present = {paper.slug for paper in before.values()}
    picks = [paper for paper in _unused(site, digest, recipe._replace(only_picks=True)) if paper.slug not in present]
    added = [paper for paper in picks if not recipe.has_seen(paper)]

    if added:
        links = list(map(edition_drafts.link_to, added))
        text = edition_edits.with_links(text, links, escape_all(own_headings(digest.language)[0]))
    if going:
        text = edition_edits.without(text, *going)
    set_aside = [going[slug] for slug in dict.fromkeys(edition_edits.comments_set_aside(text)) if slug in going]
    text, brought_back = _with_comments_back(text, path, digest)
    known = [*picks, *before.values(), *(paper for paper in _picks(digest) if recipe.has_seen(paper))]
    content.write_text(path, edition_drafts.with_picks_seen(text, recipe.day, (one for one in known if one.pick)))
    left_out = [paper for paper in picks if recipe.has_seen(paper)]
    changes = content.save(site.runner.progress)
    return Refreshed(path, added, list(going.values()), set_aside, brought_back, left_out, changes)


def publish(site: Site, name: str, *, digest: Digest | None = None) -> Published:
    content = Content(site.root)
    path = editions.path_of(content, name)
    digest = digest or load(site, with_drafts=True)
    edition = _read(content.text(path), path, digest)
    papers = [digest.papers[number] for number in edition.papers]
    if edition.is_draft:
        if problems := gone_papers([edition], paper_files(content, DROPPED)):
            raise ShelfError(*problems)
        if all(paper.is_draft for paper in papers):
            remedy = f"Pick some, and run `papershelf edition refresh {edition.name}`."
            raise refusal("This edition has no paper to publish", remedy, path)
        content.write_text(path, edition_drafts.published(content.text(path), path))
    skipped = [paper for paper in papers if paper.skip]
    return Published(path, _read(content.text(path), path, digest), skipped, content.save(site.runner.progress))


def edit(site: Site, name: str, change: Callable[[str], str]) -> list[Change]:
    """`change` gets the file's text, and is usually one of store/writing/edition_edits.py."""
    content = Content(site.root)
    path = editions.path_of(content, name)
    editions.parse(content.text(path), path, Language())  # A fault that it has already is reported with its file.
    content.write_text(path, change(content.text(path)))
    editions.parse(content.text(path), path, Language())  # What could not be read again is not written.
    return content.save(site.runner.progress)


def _unused(site: Site, digest: Digest, recipe: Recipe) -> Sequence[Paper]:
    test = query.compiled_for(digest, recipe.where)
    papers = [paper for paper in candidates(digest) if paper.pick or not recipe.only_picks]
    return query.select(papers, test, site.runner) if recipe.where.text else papers


def _picks(digest: Digest) -> list[Paper]:
    return [digest.papers[number] for number in digest.picks]


def _read(text: str, path: str, digest: Digest) -> Edition:
    """Read an edition from its text, since its file may have changed after the digest was made."""
    return with_papers([editions.parse(text, path, digest.language)], digest.papers, digest.topics, digest.language)[0]


def _papers_linked(text: str, path: str, digest: Digest) -> dict[str, Paper]:
    """Return the papers by their slugs as the edition spells them, which may be former ones."""
    by_title = {block.slug: block.paper for block in _read(text, path, digest).blocks}
    slugs = (block.slug for block in editions.parse(text, path, digest.language).blocks if block.slug)
    numbers = {slug: digest.number_of_slug.get(slug, by_title.get(slug)) for slug in slugs}
    return {slug: digest.papers[number] for slug, number in numbers.items() if number is not None}


def _with_comments_back(text: str, path: str, digest: Digest) -> tuple[str, list[Paper]]:
    linked, papers = _papers_linked(text, path, digest), []
    for former in edition_edits.comments_set_aside(text):
        if slug := next((slug for slug, paper in linked.items() if former in (slug, paper.id, *paper.slugs)), None):
            text = edition_edits.with_comment_back(text, former, slug)
            papers.append(linked[slug])
    return text, papers
