"""What the front matter of HugoBlox, academicpages and Obsidian means, where the usual key names do not say."""

import html
import re
from typing import Any

from site_builder.ingest.readers import _json
from site_builder.ingest.readers._columns import listed

# They tell of the page and not of the paper.
_PAGE_KEYS = ("publishdate", "created", "updated", "slug", "id", "projects", "layout")
_READ_HERE = ("url_", "publication_types", "hugoblox", "collection", "citation")
_HUGO_KINDS = {"1": "conference", "2": "article", "3": "preprint", "4": "report", "5": "book", "6": "chapter"}
_HUGO_KINDS |= {"7": "thesis", "article": "preprint"}
_JEKYLL_KINDS = {"manuscripts": "article", "conferences": "conference", "books": "book"}
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*+\|)?(?P<text>[^\[\]|]*+)\]\]")  # [[Ada Example]], [[people/ada|Ada]]
_EMPHASIS = re.compile(r"\*+|(?<!\w)_+|(?<!_)_++(?!\w)")
_VOLUME_IN_VENUE = re.compile(r", (?P<volume>\d+)\((?P<issue>[\w-]+)\)$")  # "Pebble Letters, 7(2)"
_END_OF_AUTHORS = re.compile(r"""\(\d{4}|["“]|<[aib]\b""")


def fields_of(front: dict[str, Any]) -> dict[str, Any]:
    page = {key: _unlinked(value) for key, value in front.items() if key.lower() not in _PAGE_KEYS}
    page.setdefault("urls", {key.removeprefix("url_"): url for key, url in page.items() if key.startswith("url_")})
    if "publication_types" in page or "publication" in page:
        page = _hugo(page)
    if page.get("collection") == "publications" or "paperurl" in page:
        page = _jekyll(page)
    fields = _json.fields_of(page)
    fields["not_kept"] = [key for key in fields.get("not_kept", ()) if not key.startswith(_READ_HERE)]
    if isinstance(fields.get("authors"), list):
        fields["authors"] = [name for member in fields["authors"] for name in _flattened(member)]
    if isinstance(fields.get("venue"), str):
        fields["venue"] = _EMPHASIS.sub("", re.sub(r"^In:? (?=[*_]|Proc)", "", fields["venue"])).strip()
        if found := _VOLUME_IN_VENUE.search(fields["venue"]):
            fields = found.groupdict() | fields | {"venue": fields["venue"][: found.start()]}
    if "tags" in fields:
        fields["tags"] = [tag.removeprefix("#") if isinstance(tag, str) else tag for tag in fields["tags"]]
    return fields


def _unlinked(value: object) -> object:
    if isinstance(value, list):
        return list(map(_unlinked, value))
    return without_wiki_links(value) if isinstance(value, str) else value


def without_wiki_links(text: str) -> str:
    return _WIKI_LINK.sub(r"\g<text>", text)


def _flattened(member: object) -> list[object]:
    """To YAML, `[[Ada Example]]` without quotes is a list in a list."""
    return [name for inner in member for name in _flattened(inner)] if isinstance(member, list) else [member]


def _hugo(page: dict[str, Any]) -> dict[str, Any]:
    kind = str(next(iter(listed(page.get("publication_types"))), ""))
    ids = page["hugoblox"].get("ids") if isinstance(page.get("hugoblox"), dict) else page.get("ids")
    more = {"kind": _HUGO_KINDS.get(kind, kind), "ids": ids}
    if "publication_types" in page and str(page.get("date"))[4:10] == "-01-01":
        more["date"] = str(page["date"])[:4]  # Hugo needs a day, so its importer gives a year this one.
    return page | {key: value for key, value in more.items() if value}


def _jekyll(page: dict[str, Any]) -> dict[str, Any]:
    """academicpages names the authors only at the start of a citation."""
    more = {"type": _JEKYLL_KINDS.get(str(page.get("category"))), "category": None, "abs": page.get("excerpt")}
    citation = re.sub("</?(?:b|strong|u)>", "", html.unescape(str(page.get("citation") or "")))
    ends = [found.start() for found in _END_OF_AUTHORS.finditer(citation)] + [citation.find(str(page.get("title")))]
    authors = citation[: min((end for end in ends if end >= 0), default=0)].strip(" ,")
    more["creators"] = re.sub(r"(?<=\w\w)\.$", "", authors)
    return page | more
