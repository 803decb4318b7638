"""The ids of feeds and their entries, which are made from content/feed-id.txt so that they stay when the site moves.

Format 1 made them from the site's address. So a site without this file still does, and keeps them by recording it.
"""

import re
import uuid
from collections.abc import Callable, Container
from functools import cached_property

from site_builder.biblio import dates
from site_builder.errors import refusal
from site_builder.model import urls
from site_builder.model.paper import Paper
from site_builder.store.content import Content
from site_builder.store.git import conflicts
from site_builder.store.history import feed_entries
from site_builder.store.history.decision_files import DecisionFile
from site_builder.store.history.homes import History

FILE = "content/feed-id.txt"
_EXPLANATION = "# Feed readers know this site by the line below. Leave it as it is, even if the site moves."

_AFTER_ALL_TIMES = "9999"


class FeedIds:
    """The ids of one site's feeds. Its address, `base_url`, stands in where content/feed-id.txt is missing."""

    def __init__(self, content: Content) -> None:
        self.line = _line(content)
        self._root, self._old_ids = content.root, feed_entries.read(content)

    @property
    def go_by_slug(self) -> bool:
        """Whether entries have the ids of an earlier release, because no command has written to the site since."""
        return self._old_ids is None

    def of_feed(self, path: str, base_url: str) -> str:
        return _atom_id(f"{(self.line or base_url).rstrip('/')}/{path}")

    def of_edition(self, name: str, base_url: str) -> str:
        is_old = self._old_ids is None or name in self._old_ids.editions
        return _atom_id(urls.edition(name)) if is_old else self._todays_id(urls.edition(name), base_url)

    def of_paper(self, paper: Paper, base_url: str, ids_in_use: Container[str]) -> str:
        """Return the id under which subscribers first met the paper, despite later renames and merges."""
        if self._old_ids is None:
            return _atom_id(paper.slug)
        name = self._first_name(paper, self._old_ids.papers, ids_in_use) if paper.aliases else paper.id
        if old_slug := self._old_ids.papers.get(name) or self._old_ids.parts.get(name):
            return _atom_id(old_slug)
        return self._todays_id(urls.paper(name), base_url)

    def of_meeting(self, paper: Paper, field: str, base_url: str, ids_in_use: Container[str]) -> str:
        """Return the id of a paper's event in the calendar. In a merged paper, it is that of the part with the date."""
        has_date = re.compile(rf"(?m)^{re.escape(field)}:[ \t]*\S").search
        name = paper.id
        while paper.aliases and (merge := self._merge_that_brought(name, has_date)):
            name = merge.other
        if name == paper.slug and paper.aliases and not self._history.merges_into(name):  # It was renamed by hand.
            name = self._first_name(paper, (), ids_in_use)
        return self._todays_id(f"{urls.SCHEDULE}{name}", base_url).removeprefix("urn:uuid:")

    def _merge_that_brought(self, paper_id: str, is_in: Callable[[str], object]) -> DecisionFile | None:
        """Return the first merge after which a paper's file had something that it lacked before."""
        for merge in self._history.merges_into(paper_id):
            if is_in(merge.details.get("kept_before", "")):
                break
            if is_in(merge.details.get("other_before", "")):
                return merge
        return None

    def _todays_id(self, path: str, base_url: str) -> str:
        site = self._old_ids.site if self._old_ids else ""
        return _atom_id(f"{(site or self.line or base_url).rstrip('/')} {path}")

    @cached_property
    def _history(self) -> History:
        return History(Content(self._root))

    @cached_property
    def _times_written(self) -> dict[str, str]:
        return self._history.times_written_by_hand()

    def _first_name(self, paper: Paper, listed: Container[str], ids_in_use: Container[str]) -> str:
        """Return the one of the paper's ids and former slugs that was in a feed first."""
        history = self._history
        parts = history.parts(paper.id)
        slugs_of_parts = {merge.other_slug for part in parts for merge in history.merges_into(part)}
        former = [alias for alias in paper.aliases if alias not in parts and alias not in slugs_of_parts]
        # A file that was written by hand has no record of its first name. Only its alias tells that it was renamed.
        may_be_renamed = paper.is_by_hand and paper.id == paper.slug and paper.id not in listed

        def lateness(name: str) -> tuple[bool, str]:
            time = self._time_as_news(name)
            if not time and may_be_renamed and name in former:
                time = self._time_as_news(paper.id)
            return name not in listed, time or _AFTER_ALL_TIMES

        names = (*former, *parts) if may_be_renamed else (*parts, *former)
        return min((name for name in names if name == paper.id or name not in ids_in_use), key=lateness)

    def _time_as_news(self, name: str) -> str:
        """Return when a paper first came, or "" if that is unknown or it was never news."""
        history = self._history
        as_news = (
            ref for ref in history.refs_at(name) if not (history.is_replacement(ref) or history.is_untitled(ref))
        )
        times = (history.dump(ref[0]).added for ref in as_news)
        return self._times_written.get(name) or min(times, default="")


def _atom_id(name: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, f"papershelf:{name}").urn


def _line(content: Content) -> str:
    """Return the line that identifies the site, or "" if there is no such file."""
    text = content.text(FILE)
    conflicts.refuse_markers(text, FILE)
    lines = [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]
    if len(lines) > 1:
        raise refusal("This file has more than one id", "Keep the line that was published first.", FILE, 1)
    return "".join(lines)


def text_for_new_site(title: str) -> str:
    unique = uuid.uuid5(uuid.NAMESPACE_URL, f"{title} {dates.now().isoformat()}")
    return f"{_EXPLANATION}\n{unique}\n"


def keep_published_ids(content: Content, base_url: str) -> bool:
    """Write down what fixes the ids that the site may have published. Return whether that took its address."""
    is_recorded = _record_address(content, base_url)
    feed_entries.bring_up_to_date(content, has_feed_id=bool(content.text(FILE).strip()))
    return is_recorded


def _record_address(content: Content, base_url: str) -> bool:
    """Write the site's address into the file, unless CI may publish under another. Return whether it did."""
    if not base_url or content.read(FILE) is not None:
        return False
    from site_builder.store.starter import ci_file  # It is slow to import, and a build never needs it.

    if any("--base-url" in content.text(path) for paths in ci_file.FILES.values() for path in paths):
        return False
    content.write_text(FILE, f"{_EXPLANATION}\n{base_url}\n")
    return True
