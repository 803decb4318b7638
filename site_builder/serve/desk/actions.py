"""Each action calls the function of a command, and knows how to take that back.

One that replaces something also says what the desk showed in its place (`was`), and is refused if the file differs.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import Literal, NamedTuple

from msgspec import Struct

from site_builder.analyse import query
from site_builder.analyse.digest import Digest
from site_builder.analyse.queue import queue
from site_builder.commands import add, choose, decide, editions
from site_builder.errors import refusal
from site_builder.model.query import Query
from site_builder.serve.preview import Preview
from site_builder.store import transaction
from site_builder.store.content import Content
from site_builder.store.settings import editor
from site_builder.store.site import Site, open_site
from site_builder.store.transaction import Change
from site_builder.store.writing import edition_edits
from site_builder.store.writing.editions import path_of

_MOST_TO_UNDO = 1000
_ALL_OF_CONTENT = ("content/",)


class Done(NamedTuple):
    paths: Sequence[str] = ()
    reverse: Callable[[Site], "Done"] | None = None
    reply: dict[str, object] = {}  # noqa: RUF012 (it is never changed)


def _undoable(changes: Sequence[Change], **reply: object) -> Done:
    return Done([change.path for change in changes], partial(_put_back, changes) if changes else None, reply)


def _put_back(changes: Sequence[Change], site: Site) -> Done:
    for change in changes:
        if transaction.current(site.root, change.path) != change.new:
            raise refusal("This file was changed since, so nothing was undone", "Mend it by hand.", change.path)
    transaction.commit(site.root, [Change(path, new, old) for path, old, new in changes], site.runner.progress)
    return Done([change.path for change in changes])


def _undo_decision(slug: str, site: Site) -> Done:
    decide.undo(site, slug, only=False)
    return Done(_ALL_OF_CONTENT)


class _Action(Struct, tag_field="do", tag=True, forbid_unknown_fields=True):
    def run(self, site: Site, digest: Digest) -> Done:
        raise NotImplementedError


class Judge(_Action):
    slug: str
    verdict: bool | None
    was: bool | None

    def run(self, site: Site, digest: Digest) -> Done:
        return _undoable(choose.judge(site, [self.slug], self.verdict, only_from=(self.was, self.verdict)))


class SkipRest(_Action):
    query: str
    left: int  # The desk showed this count. Papers that have come since were not seen, and must not be skipped.

    def run(self, site: Site, digest: Digest) -> Done:
        passes = query.compiled_for(digest, Query(self.query))
        slugs = [paper.slug for one in queue(digest) if passes(paper := digest.papers[one.number])]
        if len(slugs) > self.left:
            raise refusal(digest.language.gettext("The queue has changed, so nothing was skipped. Look again."), "")
        return _undoable(choose.judge(site, slugs, False, only_from=(None,)), skipped=len(slugs))


class Note(_Action):
    slug: str
    text: str

    def run(self, site: Site, digest: Digest) -> Done:
        return _undoable(choose.add_note(site, self.slug, self.text, editor.signature()))


class Summary(_Action):
    slug: str
    text: str
    was: str

    def run(self, site: Site, digest: Digest) -> Done:
        return _undoable(choose.set_summary(site, self.slug, self.text, self.was))


class Field(_Action):
    slug: str
    field: str
    text: str
    was: str

    def run(self, site: Site, digest: Digest) -> Done:
        return _undoable(choose.set_field(site, self.slug, self.field, self.text, self.was), saved=self.text)


class Topic(_Action):
    slug: str
    topic: str
    belongs: bool

    def run(self, site: Site, digest: Digest) -> Done:
        return _undoable(choose.set_topic(site, self.slug, self.topic, self.belongs))


class Add(_Action):
    text: str

    def run(self, site: Site, digest: Digest) -> Done:
        report = add.add(site, [self.text], by=editor.signature())
        papers = [{"slug": paper.slug, "title": paper.title, "state": paper.state} for paper in report.papers]
        return _undoable(report.changes, papers=papers, warnings=list(map(str, report.warnings)))


class Sign(_Action):
    text: str

    def run(self, site: Site, digest: Digest) -> Done:
        editor.set_name(self.text)
        return Done()


class Merge(_Action):
    keep: str
    other: str

    def run(self, site: Site, digest: Digest) -> Done:
        _, other = decide.merge(site, self.keep, self.other)
        return Done(_ALL_OF_CONTENT, partial(_undo_decision, other))


class KeepApart(_Action):
    first: str
    second: str

    def run(self, site: Site, digest: Digest) -> Done:
        decide.keep_apart(site, self.first, self.second)
        return Done(_ALL_OF_CONTENT, partial(_undo_decision, self.first))


class StartDraft(_Action):
    name: str
    picks_only: bool

    def run(self, site: Site, digest: Digest) -> Done:
        return _undoable(editions.new_edition(site, self.name, picks=self.picks_only, digest=digest).changes)


class Refresh(_Action):
    name: str

    def run(self, site: Site, digest: Digest) -> Done:
        return _undoable(editions.refresh(site, self.name, digest=digest).changes)


class Publish(_Action):
    name: str

    def run(self, site: Site, digest: Digest) -> Done:
        return _undoable(editions.publish(site, self.name, digest=digest).changes)


class Move(_Action):
    name: str
    slug: str
    step: Literal[-1, 1]

    def run(self, site: Site, digest: Digest) -> Done:
        return _undoable(editions.edit(site, self.name, lambda text: edition_edits.moved(text, self.slug, self.step)))


class Cut(_Action):
    name: str
    slug: str

    def run(self, site: Site, digest: Digest) -> Done:
        return _undoable(editions.edit(site, self.name, lambda text: edition_edits.without(text, self.slug)))


class Write(_Action):
    """Replace a draft's title, its introduction or the comment on one paper."""

    name: str
    part: Literal["title", "introduction", "comment"]
    text: str
    was: str
    slug: str = ""

    def run(self, site: Site, digest: Digest) -> Done:
        path = path_of(Content(site.root), self.name)

        def rewritten(edition: str) -> str:
            if self._words_in(edition, path) != self.was:
                cause = digest.language.gettext("This text was changed in the file meanwhile, so yours is not saved.")
                raise refusal(cause, "", path)
            if self.part == "comment":
                return edition_edits.with_comment(edition, self.slug, self.text)
            edit = edition_edits.with_title if self.part == "title" else edition_edits.with_introduction
            return edit(edition, self.text)

        changes = editions.edit(site, self.name, rewritten)
        return _undoable(changes, saved=self._words_in(Content(site.root).text(path), path))

    def _words_in(self, edition: str, path: str) -> str | None:
        outline = edition_edits.outline(edition, path)
        if self.part == "comment":
            return next((part.comment for part in outline.parts if part.slug == self.slug), None)
        return outline.title if self.part == "title" else outline.introduction


class Undo(Struct, tag_field="do", tag=True):
    number: int


AnyAction = (
    (Judge | SkipRest | Note | Summary | Field | Topic | Add | Sign)
    | (Merge | KeepApart)
    | (StartDraft | Refresh | Publish | Move | Cut | Write)
    | Undo
)


class Clerk:
    """The clerk does one action at a time, under the site's lock, and numbers those that can be undone."""

    def __init__(self, preview: Preview) -> None:
        self._preview = preview
        self._reversals: dict[int, Callable[[Site], Done]] = {}
        self._numbers = count(1)

    def do(self, action: AnyAction) -> dict[str, object]:
        with self._preview.lock:
            digest = self._preview.digest()  # This may wait for a reading, which needs the site's lock.
            with open_site(self._preview.root, self._preview.say) as site:
                done = self._undo(action, site) if isinstance(action, Undo) else action.run(site, digest)
            if done.paths:
                self._preview.show_writes(done.paths)
            if not done.reverse:
                return done.reply
            number = next(self._numbers)
            self._reversals[number] = done.reverse
            self._reversals.pop(number - _MOST_TO_UNDO, None)
            return done.reply | {"undo": number}

    def _undo(self, undo: Undo, site: Site) -> Done:
        if undo.number not in self._reversals:
            raise refusal("This can no longer be undone here", "`git diff` shows what has changed.")
        return self._reversals.pop(undo.number)(site)
