"""Read the list that `export --format markdown` writes. Its form is known, so nothing in it has to be guessed."""

import re
from collections.abc import Iterator
from typing import Any

from site_builder.ingest.formats.base import RawEntry
from site_builder.text import markdown
from site_builder.text.markdown import own_list

_ITEM = re.compile(rf"- (?:{own_list.PICK})?\*\*(?P<title>(?:[^\\*]|\\.)+)\*\*(?P<rest>(?:{own_list.BETWEEN}.*)?)")
_LINK = re.compile(r"\[(?P<label>paper|code|digest)\]\((?P<url>\S+)\)")
_ISO_DATE = r"\d{4}(?:-\d\d){0,2}"
_DATE = re.compile(
    rf"(?:(?P<cited>{_ISO_DATE}){own_list.DATE_OPENING})?"
    rf"(?P<date>{_ISO_DATE}|n\.d\.)(?P<guessed>{re.escape(own_list.GUESSED)})?(?:{own_list.DATE_CLOSING})?"
)
_STANDINGS = {sign: name for name, sign in own_list.STANDINGS.items()}
_MORE_AUTHORS = re.compile(r"and (\d{1,6}) more")


def take_papers(lines: list[str], first: int, last: int) -> Iterator[RawEntry]:
    """Yield the papers from line `first` to `last`.

    All lines but other bullets are emptied, so that none is read again.
    """
    heading, is_edition = "", False
    for index in range(first, last + 1):
        line = lines[index].rstrip()
        is_edition = is_edition or line.startswith("# ")
        if line.startswith("## "):
            heading = markdown.unescape_all(line.removeprefix("## "))
        item, _, slug = line.partition(own_list.SLUG_OPENING)
        if found := _ITEM.fullmatch(item):
            tags = [] if is_edition or heading in ("", own_list.OTHERS) else [heading]
            fields = {"slug": slug.removesuffix(own_list.SLUG_CLOSING)} | _fields(found["title"], found["rest"])
            yield RawEntry(index + 1, fields | {"tags": tags, "is_whole_paper": bool(fields["slug"])})
        if found or is_edition or heading == own_list.CONTENTS or not line.startswith(("- ", "* ")):
            lines[index] = ""


def _fields(title: str, rest: str) -> dict[str, Any]:
    fields: dict[str, Any] = {"title": markdown.unescape_all(title), "links": [], "code": []}
    for piece in rest.split(own_list.BETWEEN)[1:]:
        if link := _LINK.fullmatch(piece):
            if link["label"] == "digest":
                fields["slug"] = link["url"].rstrip("/").rpartition("/")[2]
            else:
                fields["links" if link["label"] == "paper" else "code"].append(link["url"])
        elif date := _DATE.fullmatch(piece):
            fields |= {"date": date["date"], "date_inferred": bool(date["guessed"]), "cited_date": date["cited"]}
        elif piece in _STANDINGS:
            fields[_STANDINGS[piece]] = True
        elif piece.startswith("*"):
            fields["venue"] = markdown.unescape_all(piece.removeprefix("*").removesuffix("*"))
        else:
            names = markdown.unescape_all(piece).split("; " if "; " in piece else ", ")
            if more := _MORE_AUTHORS.fullmatch(names[-1]):
                names.pop()
                fields["author_count"] = len(names) + int(more[1])
            fields["authors"] = names
    return fields
