"""The desk's page and its three parts: the queue, the draft and the doubtful pairs. Its script puts them in place."""

import threading
from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

from markupsafe import Markup
from msgspec import Struct

from site_builder.analyse import query
from site_builder.analyse.digest import Digest
from site_builder.analyse.queue import Queued, queue
from site_builder.commands import editions
from site_builder.errors import excerpt, refusal
from site_builder.library.doubtful_pairs import doubtful_pairs
from site_builder.model import urls
from site_builder.model.paper import Paper
from site_builder.model.query import Query
from site_builder.serve import additions
from site_builder.serve.preview import Preview
from site_builder.store.content import Content
from site_builder.store.papers.own_values import as_line
from site_builder.store.settings import editor
from site_builder.store.site import open_site
from site_builder.store.writing.edition_drafts import recipe_in
from site_builder.store.writing.edition_edits import outline
from site_builder.view.mail import mail_html
from site_builder.view.notes.html import Writer
from site_builder.view.notes.place import place_of_note
from site_builder.view.paper import PaperView

_CARDS = 20
_PAIRS = 20


class _View(Struct, tag_field="show", tag=True, forbid_unknown_fields=True):
    pass


class Queue(_View):
    query: str = ""
    placed: list[str] = []  # These papers keep their places on the page, and so are not among the next ones.
    again: list[str] = []  # Their cards are wanted all the same.
    limit: int = _CARDS


class Draft(_View):
    name: str = ""


class Pairs(_View):
    pass


AnyView = Queue | Draft | Pairs


class _Found(NamedTuple):
    waiting: list[Queued]
    others: list[Queued]  # A query also finds the papers that have left the queue. The latest comes first.


class _Selection:
    """Each key gives a new digest in which one paper differs, so only that one is tested against the query again."""

    def __init__(self, text: str, digest: Digest) -> None:
        self.text, self.likeness = text, digest.likeness
        self._test = query.compiled_for(digest, Query(text))
        self._tested: dict[int, tuple[Paper, bool]] = {}
        self._last: tuple[Digest, _Found] | None = None

    def found(self, digest: Digest) -> _Found:
        if not self._last or self._last[0] is not digest:
            among = [number for number, paper in enumerate(digest.papers) if self._passes(number, paper)]
            waiting = queue(digest, among)
            others = set(among).difference(one.number for one in waiting) if self.text else ()
            self._last = digest, _Found(waiting, [Queued(number, ()) for number in sorted(others, reverse=True)])
        return self._last[1]

    def _passes(self, number: int, paper: Paper) -> bool:
        if not self.text:
            return True
        if number not in self._tested or self._tested[number][0] is not paper:
            self._tested[number] = paper, self._test(paper)
        return self._tested[number][1]


class Views:
    def __init__(self, preview: Preview) -> None:
        self._preview = preview
        self._selection: _Selection | None = None
        self._ranking = threading.Lock()

    def page(self, base: str, token: str) -> str:
        digest = self._preview.digest()
        queued = self._found(digest, "").waiting
        # The first pick needs the learner, which takes seconds to make on a large site.
        threading.Thread(target=lambda: digest.papers and digest.likeness.learner, daemon=True).start()
        return additions.render(
            "desk/page.html",
            digest.language,
            title=digest.settings.title,
            topics=digest.topics,
            root=base,
            token=token,
            name=editor.signature(),
            cards=[_card(digest, base, one.number, one.like) for one in queued[:_CARDS]],
        )

    def show(self, view: AnyView, base: str) -> dict[str, object]:
        digest = self._preview.digest()
        match view:
            case Queue():
                shown = self._queue(view, digest, base)
            case Draft(name):
                shown = self._draft(name, digest, base)
            case Pairs():
                shown = self._pairs(digest, base)
        return shown | {"picks": len(_unpublished_picks(digest))}

    def mail(self, name: str) -> str:
        digest = self._preview.digest()
        edition = next((one for one in digest.editions if one.name == name), None)
        if not edition:
            raise refusal(f"There is no edition {excerpt(name)}", "Go back to the desk.")
        return mail_html(self._preview.root, digest, edition)

    def _found(self, digest: Digest, text: str) -> _Found:
        with self._ranking:
            known = self._selection
            if not known or known.text != text or known.likeness is not digest.likeness:
                known = self._selection = _Selection(text, digest)
            return known.found(digest)

    def _queue(self, view: Queue, digest: Digest, base: str) -> dict[str, object]:
        (queued, others), number_of = self._found(digest, view.query), digest.number_of_slug
        placed, likes = {number_of.get(slug) for slug in view.placed}, dict(queued)
        unplaced = (one for one in chain(queued, others) if one.number not in placed)
        coming = list(islice(unplaced, max(view.limit, 0)))
        again = (number_of[slug] for slug in view.again if slug in number_of)
        return {
            "left": len(queued),
            "has_more": next(unplaced, None) is not None,
            "next": [_card(digest, base, one.number, one.like) for one in coming],
            "again": [_card(digest, base, number, likes.get(number, ())) for number in again],
        }

    def _draft(self, name: str, digest: Digest, base: str) -> dict[str, object]:
        drafts = [edition for edition in digest.editions if edition.is_draft]
        draft = next((one for one in drafts if one.name == name), drafts[0] if drafts else None)
        if not draft:
            picks = [PaperView(digest.papers[number], digest.language) for number in _unpublished_picks(digest)]
            suggested = editions.suggested_name(digest.editions)
            html = additions.render("desk/no_draft.html", digest.language, picks=picks, name=suggested, root=base)
            return {"name": "", "html": html}
        text = Content(self._preview.root).text(draft.file)
        written = outline(text, draft.file)
        numbers = {part.slug: digest.number_of_slug.get(part.slug) for part in written.parts}
        papers = {slug: digest.papers[number] for slug, number in numbers.items() if number is not None}
        html = additions.render(
            "desk/draft.html",
            digest.language,
            draft=draft,
            others=[one for one in drafts if one is not draft],
            written=written,
            papers={slug: PaperView(paper, digest.language) for slug, paper in papers.items()},
            notes={slug: _notes(paper, base) for slug, paper in papers.items()},
            page=base + urls.edition(draft.name),
            root=base,
        )
        return {"name": draft.name, "html": html, "is_handwritten": not recipe_in(text, draft.file).day}

    def _pairs(self, digest: Digest, base: str) -> dict[str, object]:
        with open_site(self._preview.root, self._preview.say) as site:
            pairs = doubtful_pairs(site, digest.papers)
        shown = [
            (PaperView(first, digest.language), PaperView(second, digest.language), verdict.evidence)
            for first, second, verdict in pairs[:_PAIRS]
        ]
        return {"html": additions.render("desk/pairs.html", digest.language, pairs=shown, total=len(pairs), root=base)}


def _unpublished_picks(digest: Digest) -> list[int]:
    published = {number for edition in digest.editions if not edition.is_draft for number in edition.papers}
    return [number for number in digest.picks if number not in published]


def _card(digest: Digest, base: str, number: int, like: Sequence[int]) -> Markup:
    paper, language = digest.papers[number], digest.language
    return Markup(
        additions.render(
            "desk/card.html",
            language,
            paper=PaperView(paper, language),
            verdict={True: "pick", False: "skip", None: ""}[paper.verdict],
            place=_place_outside_the_queue(digest, number),
            fields=[(field, as_line(field, paper.values_in(field.name))) for field in digest.settings.fields],
            memberships=paper.memberships,
            has_topics=bool(digest.topics),
            notes=_notes(paper, base),
            like=[PaperView(digest.papers[pick], language) for pick in like],
            root=base,
        )
    )


def _place_outside_the_queue(digest: Digest, number: int) -> str:
    """Say why a paper does not wait, whatever its verdict."""
    if digest.papers[number].is_draft:
        return digest.language.gettext("Draft, not published")
    edition = next((edition for edition in digest.editions if number in edition.papers), None)
    return digest.language.gettext("In “%(edition)s”", edition=edition.title) if edition else ""


def _notes(paper: Paper, base: str) -> Markup:
    return Writer(place_of_note(paper, base)).notes(paper.notes, top_heading=3)
