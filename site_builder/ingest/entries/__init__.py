"""From a record as its dump spelt it to an entry with clean facts. Every format passes through here."""

from typing import Any

from site_builder.ingest.entries.consistency import consistent
from site_builder.ingest.entries.dating import date_or_nothing, yearless_day
from site_builder.ingest.entries.facts import facts_of
from site_builder.ingest.entries.identifiers import complaints_about_identifiers, identifiers_of
from site_builder.ingest.entries.remarks import Remarks
from site_builder.ingest.entries.values import UnreadableError, text_at
from site_builder.model.dump import Entry
from site_builder.text.clean import clean
from site_builder.text.repair import repair, repair_marked_up

__all__ = ["UnreadableError", "clean_record"]

_LONGEST_SLUG = 200


def clean_record(fields: dict[str, Any], date_order: str) -> tuple[Entry, list[str]]:
    """The entry, and complaints about what it had to leave out. Raises UnreadableError or dates.AmbiguousDateError."""
    # Our own JSON Lines are as the owner left them: an HTML tag was typed, and a link that is missing was removed.
    is_backup = "backup" in fields
    mend = repair if is_backup else repair_marked_up

    remarks = Remarks.of(fields, mend)
    identifiers = identifiers_of(fields, remarks)
    complaints = complaints_about_identifiers(fields, identifiers)
    facts = facts_of(fields, identifiers, remarks, mend, date_order, complaints)
    entry = Entry(
        consistent(facts, mentioned_urls=[] if is_backup else remarks.urls_with(facts.abstract)),
        version=identifiers.version,
        as_of=date_or_nothing(text_at(fields, "updated"), date_order),
        yearless_day=yearless_day(text_at(fields, "yearless")),
        key=_key(fields, has_arxiv=bool(facts.arxiv)),
        is_replacement=fields.get("is_replacement", False),
        backup=fields.get("backup"),
        wanted_slug=text_at(fields, "slug")[:_LONGEST_SLUG],
        is_whole_paper=is_backup or fields.get("is_whole_paper", False),
    )
    return entry, complaints


def _key(fields: dict[str, Any], has_arxiv: bool) -> str:
    """An `id` is no key of the dump's own where it may be arXiv's."""
    names = ("key", "cite_key", "slug") if has_arxiv else ("key", "cite_key", "slug", "id")
    return clean(next(filter(None, (text_at(fields, name) for name in names)), ""))[:_LONGEST_SLUG]
