"""`papershelf ci edition` makes the edition that a schedule asks for today."""

import datetime as dt
from typing import NamedTuple

from site_builder.analyse.drafting import candidates
from site_builder.analyse.load import load
from site_builder.biblio import dates
from site_builder.commands import editions as editing
from site_builder.errors import Problem, excerpt, refusal
from site_builder.store.content import Content
from site_builder.store.settings.language import Language
from site_builder.store.site import Site
from site_builder.store.writing import editions
from site_builder.store.writing.edition_edits import with_fields
from site_builder.store.writing.front_matter import REMOVE, split_page
from site_builder.text.slugs import short_hash

_MARK = "scheduled"  # This key holds a hash of the draft as it was made, which shows whether somebody has worked on it.
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_USUAL_DAYS = {"weekly": "monday", "monthly": "1"}


class Report(NamedTuple):
    outcome: str
    notices: list[Problem]


def scheduled_edition(site: Site, schedule: str, publish: bool) -> Report:
    """Make today's edition. It replaces an earlier scheduled draft, unless the owner has begun to edit that."""
    name, content = _name_today(schedule), Content(site.root)
    if not name:
        return Report("No edition is due today.", [])
    existing = editions.read_all(content, Language())
    if name in {edition.name.lower() for edition in existing}:
        return Report(f"The edition {name} exists.", [])
    drafts = {edition.file: content.text(edition.file) for edition in existing if edition.is_draft}
    marks = {file: mark for file, text in drafts.items() if (mark := split_page(text, file)[0].text(_MARK))}
    unread = [file for file, mark in marks.items() if mark == _hash(drafts[file])]
    if not publish and (begun := [file for file in marks if file not in unread]):
        waits = Problem("This draft was edited and still waits", "Publish or delete it, and the schedule goes on.")
        return Report("No edition was made.", [waits._replace(file=file) for file in begun])

    for file in unread:
        content.write(file, None)
    content.save(site.runner.progress)
    digest = load(site, with_drafts=True)
    if not candidates(digest):
        return Report("No paper is left for an edition, so none was made.", [])
    file = editing.new_edition(site, name, publish=publish, digest=digest).file
    if "w" not in name:  # A week has its title already, and a day or a month is written out.
        editing.edit(site, name, lambda text: with_fields(text, {"title": digest.language.date(name)}))
    outcome = f"Wrote {file}{''.join(f', in place of the unread {one}' for one in unread)}."
    if publish:
        return Report(outcome, [])
    editing.edit(site, name, lambda text: with_fields(text, {_MARK: _hash(text)}))
    remedy = f"Pull, run `papershelf edition publish {name}`, and push."
    return Report(outcome, [Problem("This draft waits for your review", remedy, file)])


def _hash(text: str) -> str:
    return short_hash(with_fields(text, {_MARK: REMOVE}))


def _name_today(schedule: str) -> str:
    """Return "" if the schedule has no edition today."""
    today, when = dates.today(), schedule.strip().lower()
    day, when = dt.date.fromisoformat(today), _USUAL_DAYS.get(when, when)
    if when in ("", "never"):
        return ""
    if when == "daily":
        return today
    if len(when) >= 3 and any(weekday.startswith(when) for weekday in _WEEKDAYS):
        return dates.week_of(today) if _WEEKDAYS[day.weekday()].startswith(when) else ""
    if when.isdecimal() and len(when) <= 2 and 1 <= int(when) <= 31:
        is_last = (day + dt.timedelta(1)).day == 1
        return today[:7] if day.day == int(when) or (is_last and day.day < int(when)) else ""
    remedy = "Set EDITION_DAY to `daily`, a weekday such as `Fri`, or a day of the month such as `1`."
    raise refusal(f"{excerpt(schedule)} is no schedule", remedy)
