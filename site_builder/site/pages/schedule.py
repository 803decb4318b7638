"""The meetings that a date field with `schedule` gives, as a page and as a calendar.

A build never reads the clock, so static/js/schedule.js tells the coming meetings from the past ones.
"""

import datetime as dt
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.own_fields import OwnField, day_in, time_in
from site_builder.model.page import Page
from site_builder.model.paper import Paper
from site_builder.store.papers import own_values
from site_builder.view import wording
from site_builder.view.paper import PaperView

_REFRESH = dt.timedelta(hours=6)


class Meeting(NamedTuple):
    start: str  # A day, or a day and a time.
    text: str
    papers: list[PaperView]


def pages(digest: Digest) -> Iterator[Page]:
    field = next((field for field in digest.settings.fields if field.schedule), None)
    if not field:
        return
    dated = [(_start(field, value), paper) for paper in digest.papers for value in paper.values_in(field.name)]
    dated.sort(key=lambda pair: pair[0])
    meetings = [
        Meeting(
            start.replace(" ", "T"),
            wording.own_value(field.type, start, digest.language),
            [PaperView(paper, digest.language) for _, paper in together],
        )
        for start, together in groupby(dated, key=lambda pair: pair[0])
    ]
    address = digest.settings.base_url.partition("://")[2]
    context = {"meetings": meetings, "field": field, "subscription": address and f"webcal://{address}{urls.CALENDAR}"}
    yield Page(urls.SCHEDULE, "schedule.html", digest.language.gettext("Schedule"), context=context)
    calendar = _calendar(digest, field, dated)
    yield Page(urls.CALENDAR, "schedule.ics", context={"calendar": calendar}, in_sitemap=False)


def _start(field: OwnField, value: str) -> str:
    return value if time_in(value) or not field.time else f"{value} {field.time}"


def _calendar(digest: Digest, field: OwnField, dated: Sequence[tuple[str, Paper]]) -> str:
    """Each paper is an event of its own, which can thus move to another meeting and stay the same event."""
    from icalendar import Calendar, Event, Timezone, vDuration

    settings, calendar = digest.settings, Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Papershelf//Schedule//EN")
    calendar.add("name", settings.title)
    calendar.add("x-wr-calname", settings.title)
    calendar.add("refresh-interval", vDuration(_REFRESH), {"value": "DURATION"})
    ids_in_use = {paper.id for paper in digest.papers}
    for start, paper in dated:
        view, event = PaperView(paper, digest.language), Event()
        page = settings.base_url and settings.base_url + view.path
        event.add("uid", digest.feed_id.of_meeting(paper, field.name, settings.base_url, ids_in_use))
        event.add("sequence", own_values.times_moved(paper))
        event.add("dtstamp", dt.datetime.fromisoformat(paper.time_added))
        for name, moment in zip(("dtstart", "dtend"), _start_and_end(field, start), strict=True):
            event.add(name, moment)
        event.add("summary", view.marked_title)
        details = [f"{other.label}: {other.text}" for other in view.fields if other.name != field.name]
        event.add("description", "\n".join(filter(None, (*details, view.reference, page))))
        if page:
            event.add("url", page)
        calendar.add_component(event)
    if not dated:  # A calendar must hold something.
        calendar.add_component(Timezone.from_tzid("UTC"))
    return str(calendar.to_ical().decode())


def _start_and_end(field: OwnField, start: str) -> tuple[dt.date, dt.date]:
    """A time without a zone is that of each subscriber's own clock."""
    from zoneinfo import ZoneInfo

    if not time_in(start):
        day = dt.date.fromisoformat(day_in(start))
        return day, day + dt.timedelta(days=1)
    time = dt.datetime.fromisoformat(start)
    if field.time_zone and not time.tzinfo:
        time = time.replace(tzinfo=ZoneInfo(field.time_zone))
    if time.tzinfo:
        time = time.astimezone(dt.UTC)
    return time, time + dt.timedelta(minutes=field.minutes)
