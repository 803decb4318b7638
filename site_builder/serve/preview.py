"""`papershelf serve` shows the site as content/ now stands, and makes each file when it is asked for."""

import threading
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from site_builder.analyse.digest import Digest
from site_builder.analyse.load import load, with_papers_read_again
from site_builder.errors import Problem, ShelfError
from site_builder.ingest import sources
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.runtime import files
from site_builder.runtime.runner import Runner
from site_builder.site.checks.own_links import broken_own_links
from site_builder.site.map_data import start_map_data
from site_builder.site.pages.paper import pages_of
from site_builder.site.plan import plan
from site_builder.site.render import render, render_card
from site_builder.site.search.index import index_files
from site_builder.site.search.segments import start_segments
from site_builder.site.static import static_file, static_files_of
from site_builder.store.site import PAPERS, is_markdown, open_site
from site_builder.store.writing import editions
from site_builder.view.templates import templates_for
from site_builder.view.translating.messages import unused_translations

_MOST_EDITS = 100


class Snapshot:
    """A snapshot is the site at one moment. It has the pages of `edited` papers without planning all others."""

    def __init__(self, root: Path, digest: Digest, edited: Collection[str] = ()) -> None:
        self.digest, self._root, self._edited = digest, root, edited
        self._templates, self._static_files = templates_for(root, digest), static_files_of(root, digest)

    @cached_property
    def _edited_pages(self) -> dict[str, Page]:
        numbers = [number for number, paper in enumerate(self.digest.papers) if paper.file in self._edited]
        return {page.file: page for page in pages_of(self.digest, numbers)}

    @cached_property
    def _pages(self) -> dict[str, Page]:
        return {page.file: page for page in plan(self.digest, self._static_files)}

    @cached_property
    def warnings(self) -> list[Problem]:
        links = broken_own_links(self.digest, list(self._pages.values()), self._static_files, self._templates)
        unused = unused_translations(self._root, self.digest.language)
        return [*self.digest.warnings, *self.digest.mistakes, *links, *unused]

    @cached_property
    def linked_elsewhere(self) -> list[str]:
        return [path for path in self.digest.linked.looked_for if not path.startswith("content/")]

    def try_templates(self) -> None:
        """Render one page of each template, so that a broken one is reported before anyone asks for its page."""
        for page in {page.template: page for page in self._pages.values()}.values():
            self.file(page.file)

    def file(self, path: str) -> bytes | None:
        if path in self._static_files:
            index = self._search_index[urls.SEARCH_INDEX] if path == urls.SEARCH_API else None
            return static_file(path, self._static_files, self.digest.language, index).content
        if page := self._edited_pages.get(path) or self._pages.get(path):
            papers = self.digest.papers
            cards = {number: render_card(self._templates, papers[number]).on(page) for number in page.cards}
            return render(self._templates, page, cards).content
        if path == urls.MAP_DATA:
            return self._map_data
        return self._search_index.get(path) if _needs_all_papers(path) else None

    @cached_property
    def _search_index(self) -> Mapping[str, bytes]:
        index = index_files(start_segments(self.digest, Runner())(), self.digest)
        return dict([index.contents, index.version, *index.parts])

    @cached_property
    def _map_data(self) -> bytes:
        return start_map_data(self.digest, Runner())().content


class Preview:
    """After a change, all of content/ is read again in the background. Meanwhile an edited paper already shows."""

    def __init__(self, root: Path, say: Callable[[str], None]) -> None:
        self.root, self.say = root, say
        self.when_read: Callable[[Future[Snapshot]], None] = lambda _: None
        self.lock = threading.RLock()  # The desk holds it from before a write until the preview shows that.
        self._background = ThreadPoolExecutor(1)
        self._full_read: Future[Snapshot] = Future()
        self._is_put_off = False
        self._quick: Snapshot | None = None
        self._base_url = ""
        self._stamps_of_shown: dict[str, str] = {}
        self._warnings: list[Problem] = []

    def refresh(self, base_url: str, changed: Collection[str]) -> None:
        """Read the site again after changes to these paths in its folder."""
        with self.lock:
            self._base_url = base_url
            if news := [path for path in changed if self._stamps_of_shown.get(path) != self._stamp(path)]:
                self._read_again(self._with_edits(news))

    def show_writes(self, paths: Collection[str]) -> None:
        """Take in what the desk has just written.

        Reading all would hold the site's lock against the next key, so that is put off until a page is asked for.
        """
        stamps = {path: self._stamp(path) for path in paths}
        quick = self._with_edits(paths)
        if quick:
            self._stamps_of_shown |= stamps
        self._read_again(quick, put_off=bool(quick))

    def wait_until_read(self) -> None:
        wait([self._full_read])

    def digest(self) -> Digest:
        """Raises whatever keeps the site from being read."""
        return self._current(may_start_reading=False).digest

    def file(self, path: str) -> bytes | None:
        """Raises whatever keeps the site from being built."""
        return self._current(must_be_whole=_needs_all_papers(path)).file(path)

    def warnings(self) -> list[Problem]:
        """Return the warnings of the last whole reading.

        When the one under way has others, the page is loaded again.
        """
        full_read = self._full_read
        if full_read.done() and not full_read.cancelled():
            self._warnings = full_read.result().warnings
        return self._warnings

    def linked_files(self) -> list[str]:
        """Return the paths that links lead to, where those are outside content/."""
        last = self._last_good()
        return last.linked_elsewhere if last else []

    def _current(self, *, must_be_whole: bool = False, may_start_reading: bool = True) -> Snapshot:
        while True:
            with self.lock:
                if self._is_put_off and may_start_reading:
                    self._read_again(self._quick)
                full_read, quick = self._full_read, self._quick
            if quick and not full_read.done() and not must_be_whole:
                return quick
            with suppress(CancelledError):  # A later change has overtaken it.
                return full_read.result()

    def _read_again(self, quick: Snapshot | None, *, put_off: bool = False) -> None:
        outdated, self._quick, self._is_put_off = self._full_read, quick, put_off
        self._full_read = Future() if put_off else self._background.submit(self._read_all, self._base_url)
        self._full_read.add_done_callback(self.when_read)
        outdated.cancel()  # One that is under way runs to its end.

    def _stamp(self, path: str) -> str:
        return files.stamp(f"{self.root}/{path}")

    def close(self) -> None:
        self._background.shutdown(wait=False, cancel_futures=True)

    def _read_all(self, base_url: str) -> Snapshot:
        with open_site(self.root, self.say) as site:
            sources.check_settings(site.settings.sources)
            site = site._replace(settings=site.settings._replace(base_url=base_url))
            snapshot = Snapshot(site.root, load(site, site.settings.max_papers, with_drafts=True))
        snapshot.try_templates()
        return snapshot

    def _with_edits(self, changed: Collection[str]) -> Snapshot | None:
        """Bring the last snapshot up to date, if only the theme, editions and some papers' text have changed."""
        last = self._last_good()
        if last is None:
            return None
        edited = {path for path in changed if path.startswith("content/") and not _is_editors_scrap(path)}
        papers = {path for path in edited if not path.startswith(editions.FOLDER)}
        if len(papers) > _MOST_EDITS or not papers <= {paper.file for paper in last.digest.papers}:
            return None
        try:
            return Snapshot(self.root, with_papers_read_again(last.digest, self.root, papers), papers)
        except (ShelfError, OSError):  # Reading all finds the same fault, or that the paper is gone.
            return None

    def _last_good(self) -> Snapshot | None:
        with self.lock:
            if not self._full_read.done():
                return self._quick
            return None if self._full_read.exception() else self._full_read.result()


def _is_editors_scrap(path: str) -> bool:
    """While it saves, an editor may put a file of its own among the papers."""
    return path.startswith(PAPERS) and not is_markdown(path)


def _needs_all_papers(path: str) -> bool:
    whole_files = (urls.SEARCH_API, urls.SEARCH_INDEX, urls.SEARCH_VERSION, urls.MAP_DATA, urls.LATEST_ADDITION)
    return path in whole_files or path.startswith(urls.SEARCH_DATA)
