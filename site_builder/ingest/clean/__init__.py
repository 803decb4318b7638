"""Turn a raw entry, as its dump spelt it, into one with clean facts. Every format passes through here."""

from typing import Any

from site_builder.biblio import credentials
from site_builder.biblio.identifiers import arxiv_month
from site_builder.biblio.repair import repair, repair_marked_up
from site_builder.ingest.clean.consistency import consistent, says_withdrawn
from site_builder.ingest.clean.dating import date_or_nothing, yearless_day
from site_builder.ingest.clean.facts import facts_of
from site_builder.ingest.clean.identifiers import Remarks, complaints_about_identifiers, identifiers_of
from site_builder.ingest.clean.values import UnreadableError, text_at
from site_builder.ingest.formats._shared.columns import Joined
from site_builder.model.dump import Entry
from site_builder.model.fields import with_texts_changed
from site_builder.text.clean import clean

__all__ = ["UnreadableError", "clean_entry"]

_LONGEST_SLUG = 200

_OWNERS_WORDS = ("notes", "extra", "comments")


def clean_entry(fields: dict[str, Any], date_order: str) -> tuple[Entry, list[str]]:
    """Return the entry, and complaints about what was left out.

    This may raise UnreadableError or AmbiguousDateError.
    """
    # Our own JSON Lines are as the owner left them: an HTML tag was typed, and a link that is missing was removed.
    is_backup = "backup" in fields
    mend = repair if is_backup else repair_marked_up

    fields = with_safe_links(fields)  # First, since an identifier may stand in a link behind a proxy.
    remarks = Remarks.of(fields, mend)
    identifiers = identifiers_of(fields, remarks)
    complaints = complaints_about_identifiers(fields, identifiers)
    facts = facts_of(fields, identifiers, remarks, mend, date_order, complaints)
    facts = consistent(facts, mentioned_urls=[] if is_backup else remarks.urls_with(facts.abstract))
    if not is_backup and says_withdrawn(facts, remarks.of_source):
        facts = facts._replace(withdrawn=True)
    entry = Entry(
        with_texts_changed(facts, credentials.out_of_text),  # Repairing a text may have brought a link to light.
        version=identifiers.version,
        as_of=date_or_nothing(text_at(fields, "updated"), date_order),
        yearless_day=yearless_day(text_at(fields, "yearless")),
        implied_date=arxiv_month(facts.arxiv) if facts.arxiv and not (facts.date or facts.waiting or is_backup) else "",
        key=_key(fields, has_arxiv=bool(facts.arxiv)),
        is_replacement=fields.get("is_replacement", False),
        backup=fields.get("backup"),
        listed_in=_listed_in(fields.get("backup") or {}),
        wanted_slug=text_at(fields, "slug")[:_LONGEST_SLUG],
        is_whole_paper=is_backup or fields.get("is_whole_paper", False),
    )
    return entry, complaints


def _listed_in(line: dict[str, Any]) -> tuple[tuple[str, int], ...]:
    """Return the dumps that a backup's line names. What `enrich` looked up lists no paper."""
    sources = line["sources"] if isinstance(line.get("sources"), list) else []
    named = ((one.get("dump"), one.get("entry")) for one in sources if isinstance(one, dict) and not one.get("lookup"))
    return tuple((clean(name), at) for name, at in named if isinstance(name, str) and type(at) is int and 0 < at < 1e9)


def _key(fields: dict[str, Any], has_arxiv: bool) -> str:
    """An `id` is no key of the dump's own where it may be arXiv's."""
    names = ("key", "cite_key", "slug") if has_arxiv else ("key", "cite_key", "slug", "id")
    return clean(next(filter(None, (text_at(fields, name) for name in names)), ""))[:_LONGEST_SLUG]


def with_safe_links(fields: dict[str, Any]) -> dict[str, Any]:
    """Take the credentials out of all links. In a backup, what only the owner can have written stays as it is."""
    safe: dict[str, Any] = _safe(fields)
    if backup := fields.get("backup"):
        safe["backup"] |= {key: backup[key] for key in _OWNERS_WORDS if key in backup}
    return safe


def _safe(value: Any) -> Any:
    if isinstance(value, str):
        return credentials.out_of_text(value)
    if isinstance(value, list):
        return list(map(_safe, value))
    if isinstance(value, dict):
        return {key: _safe(item) for key, item in value.items()}
    return Joined(_safe(value.value)) if isinstance(value, Joined) else value
