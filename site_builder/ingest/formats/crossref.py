"""Read Crossref's replies: a list of works, a single one, or works that were taken out of their reply."""

import re
from collections.abc import Iterator
from typing import Any

from site_builder.biblio import identifiers
from site_builder.biblio.placeholders import known
from site_builder.ingest.formats import json_list
from site_builder.ingest.formats._shared import json_papers
from site_builder.ingest.formats._shared.columns import listed
from site_builder.ingest.formats.base import RawDump, Reader, not_a_dump, service_error, total_in
from site_builder.model.fields import Facts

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
_FLAG_OF_UPDATE = {"retraction": "retracted", "withdrawal": "withdrawn", "removal": "withdrawn"}

_Object = dict[str, Any]


def recognises(text: str) -> bool:
    """A tool that sorts the keys of a reply puts the telling one at its end."""
    return json_list.recognises(text) and bool(_OWN_KEY.search(text[:5000]) or _OWN_KEY.search(text[-300:]))


def read(text: str, raw: RawDump) -> None:
    works, others = [], []  # A file may mix Crossref's works with other people's.
    for line, reply in json_list.values(text, raw):
        for value in _unwrapped(reply, line, raw):
            if isinstance(value, dict) and ("DOI" in value or isinstance(value.get("title"), list)):
                works.append(json_papers.item_of(known(_fields(value)), value, line))
                raw.notices += _notices_in(value)
            else:
                others.append((line, value))
    json_papers.add_papers(others, raw, works)


def _unwrapped(value: object, line: int, raw: RawDump) -> Iterator[object]:
    if isinstance(value, list):
        for item in value:
            yield from _unwrapped(item, line, raw)
    elif isinstance(value, dict) and "message-type" in value:
        yield from _unwrapped(_message(value, line, raw), line, raw)
    elif isinstance(value, dict) and isinstance(value.get("items"), list):
        raw.total = total_in(value.get("total-results"))
        raw.next_cursor = _text(value.get("next-cursor"))
        yield from _unwrapped(value["items"], line, raw)
    else:
        yield value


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
        "cited_date": _later_year_of_print(work),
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
        **dict.fromkeys(_flags_of(work), True),
    }


def _text(value: object, key: str = "") -> str:
    """Crossref puts most texts into lists. Of an object it is that under the key."""
    while isinstance(value, (list, dict)):
        value = value.get(key) if isinstance(value, dict) else next(iter(value), None)
    return value if isinstance(value, str) else ""


def _later_year_of_print(work: _Object) -> object:
    """An article is cited by its issue, which may appear in a year after it went online."""
    printed, issued = (_text(work.get(key), "date-parts") for key in ("published-print", "issued"))
    return work["published-print"] if issued and printed > issued else ""


def _name(person: object) -> object:
    return {"literal": person["name"]} if isinstance(person, dict) and "name" in person else person


def _dois(work: _Object) -> dict[str, str]:
    """A preprint and its published version may each name the other."""
    own, relations = _text(work.get("DOI")), work.get("relation")
    related = {kind: _text(works, "id") for kind, works in relations.items()} if isinstance(relations, dict) else {}
    if published := identifiers.doi_in(related.get("is-preprint-of", "")):
        return {"doi": published, "preprint_doi": own}
    return {"doi": own, "preprint_doi": identifiers.doi_in(related.get("has-preprint", ""))}


def _updates(work: _Object, key: str) -> list[tuple[str, str]]:
    """Return the DOI and the flag of each update that takes a paper back."""
    typed = ((update, _text(update, "type").lower()) for update in listed(work.get(key)))
    return [
        (identifiers.doi_in(_text(one, "DOI")), _FLAG_OF_UPDATE[kind]) for one, kind in typed if kind in _FLAG_OF_UPDATE
    ]


def _notices_in(work: _Object) -> list[Facts]:
    updates = _updates(work, "update-to")
    return [
        Facts(doi=doi, retracted=flag == "retracted", withdrawn=flag == "withdrawn") for doi, flag in updates if doi
    ]


def _flags_of(work: _Object) -> list[str]:
    """A notice is not itself taken back, unless it stands under the DOI of its paper."""
    own_doi = identifiers.doi_in(_text(work.get("DOI")))
    as_its_own_notice = [flag for doi, flag in _updates(work, "update-to") if doi and doi == own_doi]
    return as_its_own_notice + [flag for _, flag in _updates(work, "updated-by")]


READER = Reader("crossref", recognises, read, order=8, may_be_empty=True)
