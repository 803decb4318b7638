"""`papershelf add` takes the papers behind links, identifiers or titles, with a note and a pick."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from site_builder.biblio import credentials
from site_builder.errors import Problem, excerpt, refusal
from site_builder.ingest import sources
from site_builder.ingest.remote.looking_up import Found, look_up_now
from site_builder.ingest.remote.pasted import Pasted, papers_in
from site_builder.ingest.remote.storing import store_found
from site_builder.library.combine import combine
from site_builder.library.open_and_save import changing
from site_builder.library.placing import papers_that_are
from site_builder.library.shelf import OpenPaper, Shelf
from site_builder.model import urls
from site_builder.model.dump import Entry
from site_builder.model.fields import WAITING_LINK
from site_builder.store import maps
from site_builder.store.papers.paper_file import VERDICT
from site_builder.store.site import Site, paper_files
from site_builder.store.transaction import Change
from site_builder.store.writing.signed_notes import with_note
from site_builder.text.slugs import slug_in


class Added(NamedTuple):
    ref: str
    slug: str
    file: str
    title: str
    state: Literal["new", "known", "waiting"]


class AddReport(NamedTuple):
    papers: list[Added]  # One for each paper that a text names, in their order.
    warnings: list[Problem]
    changes: list[Change]


def add(
    site: Site, refs: Sequence[str], *, note: str = "", by: str = "", pick: bool = False, allow_private: bool = False
) -> AddReport:
    """Adds all of the papers or none. One that cannot be looked up now waits for `enrich`."""
    warnings: list[Problem] = []
    pasted = papers_in(refs, warnings)
    client = sources.client_for(site.settings.sources, site.say, is_patient=False, allow_private=allow_private)
    with changing(site) as shelf:
        client.maps = maps.read(shelf.content)
        homes = {one.entry: _own_page(shelf, one) or _on_file(shelf, one, [one.entry]) for one in pasted}
        unknown = {
            entry: shelf.says(paper).facts if paper else combine([entry])
            for entry, paper in homes.items()
            if not paper or _is_waiting(shelf, paper)
        }
        answers = look_up_now(client, list(unknown.values()), warnings)
        found: dict[Entry, list[Found]] = dict(zip(unknown, answers, strict=True))
        for one in pasted:  # A look-up may have brought the identifier by which the site knows the paper.
            entries = [answer.entry for answer in found.get(one.entry, ())]
            homes[one.entry] = homes[one.entry] or _on_file(shelf, one, entries)
        papers = store_found(shelf, homes, found)
        for paper in dict.fromkeys(papers.values()):
            _note_and_pick(paper, credentials.out_of_text(note), by, pick)
        added = [_added(shelf, one, papers[one.entry]) for one in pasted]
        warnings += (problem for one in dict.fromkeys(papers.values()) for problem in _cautions(shelf, one))
    return AddReport(added, warnings, shelf.saved)


def _own_page(shelf: Shelf, pasted: Pasted) -> OpenPaper | None:
    """Find the paper whose slug was pasted, or the address of its page on this very site."""
    base, text = shelf.site.settings.base_url, pasted.entry.facts.title.removeprefix(WAITING_LINK)
    slug = slug_in(text.removesuffix("index.html"))
    return shelf.with_slug(slug) if text == slug or (base and text.startswith(base + urls.paper(slug)[:-1])) else None


def _on_file(shelf: Shelf, pasted: Pasted, entries: Sequence[Entry]) -> OpenPaper | None:
    papers = papers_that_are(shelf, entries)
    published = [paper for paper in papers if paper.is_published]
    if len(published) > 1 and entries == [pasted.entry]:
        slugs = ", ".join(paper.slug for paper in published[:5])
        raise refusal(f"{excerpt(pasted.ref)} fits several papers on file: {slugs}", "Give one of these names.")
    if papers and not published:
        cause = f"{excerpt(shelf.says(papers[0]).facts.title)} was dropped from this site, so nothing was added"
        raise refusal(cause, f"`papershelf undo {papers[0].slug}` brings it back.", papers[0].path)
    return published[0] if published else None


def _is_waiting(shelf: Shelf, paper: OpenPaper) -> bool:
    """Whether there is no more of it than an identifier, a link or a title."""
    facts = shelf.says(paper).facts
    return facts.waiting or facts.known().keys() == {"title"}


def _note_and_pick(paper: OpenPaper, note: str, by: str, pick: bool) -> None:
    edits = paper.edits._replace(notes=with_note(paper.edits.notes, note, by))
    paper.edits = edits._replace(values={**edits.values, VERDICT: True}) if pick else edits


def _cautions(shelf: Shelf, paper: OpenPaper) -> Iterator[Problem]:
    facts = shelf.says(paper).facts
    if facts.standing:
        yield Problem(f"This paper was {facts.standing}", "Its page says so.", paper.path)
    if _is_waiting(shelf, paper):  # People often call a paper by the start of its title.
        longer = (slug for slug in paper_files(shelf.content) if slug.startswith(f"{paper.slug}-"))
        if other := next(longer, ""):
            remedy = f"If so, run `papershelf merge {other} {paper.slug}`."
            yield Problem(f"This may be {other}, which is on file", remedy, paper.path)


def _added(shelf: Shelf, pasted: Pasted, paper: OpenPaper) -> Added:
    state: Literal["new", "known", "waiting"] = "known" if paper.source else "new"
    title = shelf.says(paper).facts.title
    return Added(pasted.ref, paper.slug, paper.path, title, "waiting" if _is_waiting(shelf, paper) else state)
