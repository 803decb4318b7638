"""Read replies of the API of bioRxiv and medRxiv, which have a row for each version of a preprint."""

import re
from typing import Any

from site_builder.biblio import identifiers
from site_builder.biblio.placeholders import known
from site_builder.ingest.formats import json_list
from site_builder.ingest.formats.base import RawDump, Reader, not_a_dump, total_in

_OWN_KEYS = (re.compile(r'"messages"\s*:\s*\['), re.compile(r'"collection"\s*:\s*\['))
_SERVERS = {"biorxiv": "bioRxiv", "medrxiv": "medRxiv"}
_NOTHING_FOUND = re.compile(r"no \w+ found|DOI not recogni[sz]", re.IGNORECASE)


def recognises(text: str) -> bool:
    ends = text[:2000] + text[-2000:]
    return json_list.recognises(text) and all(key.search(ends) for key in _OWN_KEYS)


def read(text: str, raw: RawDump) -> None:
    for line, reply in json_list.values(text, raw):
        match reply:
            case {"messages": [{"status": "ok"} as message, *_], "collection": [*rows]}:
                raw.total = total_in(message.get("total"))
                for row in rows:
                    _add(row, line, raw)
            case {"messages": [{"status": str(status)}, *_]}:
                if not _NOTHING_FOUND.search(status):
                    raise not_a_dump(raw.name, f"bioRxiv says: {status[:200]}", "Ask it again.", line)
            case {"doi": _}:  # A row of a reply that is damaged elsewhere.
                _add(reply, line, raw)
            case _:
                raise not_a_dump(raw.name, "This is no reply of bioRxiv's", "Check the file and --format.", line)


def _add(row: object, line: int, raw: RawDump) -> None:
    if not isinstance(row, dict):
        raw.skip(line, "it is not a JSON object")
        return
    texts = {key: str(value) for key, value in row.items() if isinstance(value, (str, int)) and value != "NA"}
    raw.add(line, known(_fields(texts)))


def _fields(row: dict[str, str]) -> dict[str, Any]:
    own_doi, published = row.get("doi", ""), identifiers.doi_in(row.get("published", ""))
    return {
        "title": row.get("title"),
        "authors": [name.strip() for name in row.get("authors", "").split(";") if name.strip()],
        "abstract": row.get("abstract"),
        "date": row.get("date"),
        "updated": row.get("date"),
        "doi": published or own_doi,
        "preprint_doi": own_doi if published else "",
        "kind": "preprint",
        "venue": _SERVERS.get(row.get("server", "").lower(), "bioRxiv"),
        "categories": [row["category"]] if "category" in row else "",
        "withdrawn": row.get("type", "").strip().lower() == "withdrawn" and not published,
        "is_replacement": row.get("version", "1") != "1",
    }


READER = Reader("biorxiv", recognises, read, order=7, other_names=("medrxiv",), may_be_empty=True)
