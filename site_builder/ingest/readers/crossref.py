"""Crossref's replies: a list of works, a single one, or works that were taken out of their reply."""

import re
from typing import Any

from site_builder.ingest.readers import _json, json_records
from site_builder.ingest.readers._columns import known, listed
from site_builder.ingest.readers.base import RawDump, Reader, not_a_dump, service_error, total_in
from site_builder.text import ids

_OWN_KEY = re.compile(r'"message-type"\s*:\s*"|"(?:indexed|deposited)"\s*:\s*\{\s*"date-(?:parts|time)"')
_KINDS = {
    "journal-article": "article",
    "proceedings-article": "conference",
    "posted-content": "preprint",
    "dissertation": "thesis",
    "report": "report",
    **dict.fromkeys(("book-chapter", "book-section", "book-part", "reference-entry"), "chapter"),
    **dict.fromkeys(("book", "monograph", "edited-book", "reference-book", "proceedings"), "book"),
}
# The first is the earliest of print and online. A thesis may have only the last.
_DATES = ("issued", "published", "published-print", "published-online", "posted", "approved")

_Object = dict[str, Any]


def recognises(text: str) -> bool:
    """A tool that sorts the keys of a reply puts the telling one at its end."""
    return json_records.recognises(text) and bool(_OWN_KEY.search(text[:5000]) or _OWN_KEY.search(text[-300:]))


def read(text: str, raw: RawDump) -> None:
    for line, value in json_records.values(text, raw):
        _add(value, line, raw)


def _add(value: object, line: int, raw: RawDump) -> None:
    if isinstance(value, list):
        for item in value:
            _add(item, line, raw)
    elif not isinstance(value, dict):
        raw.skip(line, "it is not a JSON object")
    elif "message-type" in value:
        _add(_message(value, line, raw), line, raw)
    elif isinstance(value.get("items"), list):
        raw.total = total_in(value.get("total-results"))
        raw.next_cursor = _text(value.get("next-cursor"))
        _add(value["items"], line, raw)
    elif "DOI" in value or isinstance(value.get("title"), list):
        raw.add(line, known(_fields(value)))
        raw.retracts += _retracted_by(value)
    else:  # A file may mix Crossref's works with other people's.
        _json.add_papers(value, line, raw)


def _message(reply: _Object, line: int, raw: RawDump) -> object:
    message = reply.get("message")
    if reply.get("status", "ok") != "ok":
        raise service_error(raw.name, _text(message, "message") or str(message), line)
    if reply["message-type"] not in ("work", "work-list"):
        raise not_a_dump(raw.name, "This reply of Crossref's lists no works", "Ask it for /works.", line)
    return message


def _fields(work: _Object) -> dict[str, Any]:
    kind = _KINDS.get(_text(work.get("type")), _text(work.get("type")))
    title, subtitle = _text(work.get("title")), _text(work.get("subtitle"))
    institution = _text(work.get("institution"), "name")
    *series, container = [_text(name) for name in listed(work.get("container-title"))] or [""]
    if kind == "book":
        series, container = [container], ""
    elif kind == "preprint":
        container = container or institution
    return {
        "title": title,
        "subtitle": "" if subtitle.casefold() in title.casefold() else subtitle,
        "authors": list(map(_name, listed(work.get("author")))),
        "editors": list(map(_name, listed(work.get("editor")))),
        "abstract": _text(work.get("abstract")),
        "date": next((work[key] for key in _DATES if _text(work.get(key), "date-parts")), ""),
        **_dois(work),
        "kind": kind,
        "venue": container or ("" if kind == "book" else _text(work.get("event"), "name")),
        "series": _text(series) if kind != "article" else "",
        "volume": _text(work.get("volume")),
        "issue": _text(work.get("issue")),
        "pages": _text(work.get("page")) or _text(work.get("article-number")),
        "edition": _text(work.get("edition-number")).lstrip("0"),
        "publisher": _text(work.get("publisher")),
        "address": _text(work.get("publisher-location")),
        "isbn": _text(work.get("ISBN")),
        "school": institution if kind == "thesis" else "",
        "organization": institution if kind == "report" else "",
        "degree": _text(work.get("degree")),
        "keywords": listed(work.get("subject")),
        "links": listed(work.get("URL")),
        "retracted": _is_retracted(work),
    }


def _text(value: object, key: str = "") -> str:
    """Crossref puts most texts into lists. Of an object it is that under the key."""
    while isinstance(value, (list, dict)):
        value = value.get(key) if isinstance(value, dict) else next(iter(value), None)
    return value if isinstance(value, str) else ""


def _name(person: object) -> object:
    return {"literal": person["name"]} if isinstance(person, dict) and "name" in person else person


def _dois(work: _Object) -> dict[str, str]:
    """A preprint and its published version may each name the other."""
    own, relations = _text(work.get("DOI")), work.get("relation")
    related = {kind: _text(works, "id") for kind, works in relations.items()} if isinstance(relations, dict) else {}
    if published := ids.doi_in(related.get("is-preprint-of", "")):
        return {"doi": published, "preprint_doi": own}
    return {"doi": own, "preprint_doi": ids.doi_in(related.get("has-preprint", ""))}


def _retracted_by(notice: _Object) -> list[str]:
    updates = listed(notice.get("update-to"))
    return [ids.doi_in(_text(update, "DOI")) for update in updates if _text(update, "type") == "retraction"]


def _is_retracted(work: _Object) -> bool:
    """A notice is not itself retracted, unless it stands under the DOI of its paper."""
    is_its_own_notice = ids.doi_in(_text(work.get("DOI"))) in filter(None, _retracted_by(work))
    return is_its_own_notice or any(_text(update, "type") == "retraction" for update in listed(work.get("updated-by")))


READER = Reader("crossref", recognises, read, order=8, may_be_empty=True)
