"""Sets apart what in a dump is its owner's: notes, own tags and collections, and personal items such as e-mails.

A reader gives `source_notes`, `own_remarks`, `own_tags` and `own_keywords`. An entry's facts have none of those,
unless the raw entry `is_public`, so whatever stores an entry without asking stores nothing private.
"""

import re
from typing import Any

from site_builder.biblio.repair import repair_marked_up
from site_builder.ingest.clean import clean_entry
from site_builder.ingest.clean.values import labels_of, texts_of
from site_builder.ingest.formats._shared import columns
from site_builder.model.dump import Entry

_PUBLIC_NAME = {"own_tags": "tags", "own_keywords": "keywords", "own_remarks": "remarks"}
_NOTES = ("source_notes", "own_remarks")
_SIGNS_OF_A_SOURCE = ("venue", "doi", "pmid", "arxiv", "isbn", "publisher", "archive")
_PUBLIC_IF_ONLINE = ("letter", "pcomm", "interview", "note")  # The link of any other may lead to a mailbox.
_ARCHIVE = re.compile("archive|call.?number", re.IGNORECASE)
_FILE_NAME = re.compile(r"\.(?:pdf|docx?|html?|epub|png|jpe?g)$|^(?:Full Text(?: PDF)?|Snapshot)$", re.IGNORECASE)


def is_personal(fields: dict[str, Any]) -> bool:
    """Tell whether an entry is a message, a note or a file. A letter that is published or in an archive is a source."""
    kind = columns.bare(str(fields.get("kind", ""))[:100])
    if fields.get("is_public") or not kind:
        return False
    is_generic = kind in ("misc", "document", "article", "gen")
    if is_generic or kind == "letter":  # biblatex has a `type` that says more.
        work_type = columns.bare(str(fields.get("work_type", ""))[:100])
        kind = work_type if work_type in columns.PERSONAL_KINDS else kind
    if kind in columns.MESSAGE_KINDS:
        return True
    is_file = is_generic and not fields.get("authors") and bool(_FILE_NAME.search(str(fields.get("title"))))
    if not is_file and kind not in columns.PERSONAL_KINDS:
        return False
    is_source = any(map(fields.get, _SIGNS_OF_A_SOURCE)) or any(map(_ARCHIVE.search, fields.get("not_kept", ())))
    return not is_source and not (kind in _PUBLIC_IF_ONLINE and fields.get("links"))


def clean_apart(fields: dict[str, Any], date_order: str) -> tuple[Entry, list[str]]:
    """Clean an entry, and keep what is private out of its facts. That is only in its `with_private`."""
    if not any(map(fields.get, ("source_notes", *_PUBLIC_NAME))):
        return clean_entry(fields, date_order)
    together = {
        name: _items(fields, name) + _items(fields, own) for own, name in _PUBLIC_NAME.items() if fields.get(own)
    }
    entry, complaints = clean_entry(fields | together, date_order)
    if fields.get("is_public"):
        return entry, complaints
    whole = entry.facts
    facts = whole._replace(
        source_notes=(),
        tags=_without(whole.tags, fields, "own_tags"),
        keywords=_without(whole.keywords, fields, "own_keywords"),
    )
    if "http" in " ".join((*whole.source_notes, *texts_of(_items(fields, "own_remarks"), "remarks"))):
        without_notes = {name: value for name, value in fields.items() if name not in _NOTES}
        public = clean_entry(without_notes | whole.identifiers(), date_order)[0].facts
        facts = facts._replace(code=public.code, links=public.links)
    return entry._replace(facts=facts, with_private=None if facts == whole else whole), complaints


def _items(fields: dict[str, Any], name: str) -> list[Any]:
    return list(columns.merged({name: fields.get(name)}).get(name, ()))


def _without(labels: tuple[str, ...], fields: dict[str, Any], name: str) -> tuple[str, ...]:
    own = {label.casefold() for label in labels_of(fields.get(name), name, mend=repair_marked_up)}
    return tuple(label for label in labels if label.casefold() not in own)
