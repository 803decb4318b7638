"""Read the list that `export --format markdown` writes. Its form is known, so nothing in it has to be guessed."""

import re
from typing import Any

from site_builder.ingest.formats.base import RawDump
from site_builder.ingest.shapes.labels import own_key
from site_builder.model.dump import Stretch
from site_builder.text import markdown
from site_builder.text.markdown import own_list

_ITEM = re.compile(
    rf"- (?:{own_list.PICK})?\*\*(?P<title>(?:[^\\*]|\\.)+)\*\*(?: \((?P<short>(?:(?!{own_list.BETWEEN}).)+)\))?"
    rf"(?P<rest>(?:{own_list.BETWEEN}.*)?)"
)
_ROW_WITH_LINK = re.compile(r"(?:\||[-*+] |\d+\. ).*https?://")
_HEADING = re.compile(r"(#{2,6}) (.+)")
_LINK = re.compile(r"\[(?P<label>[^\]\s]+)\]\((?P<url>\S+)\)")
_OWN_FIELD = re.compile(r"\*\*(?P<label>(?:[^\\*]|\\.)+)\*\*: (?P<value>.+)")
_ISO_DATE = r"\d{4}(?:-\d\d){0,2}"
_DATE = re.compile(
    rf"(?:(?P<cited>{_ISO_DATE}){own_list.DATE_OPENING})?"
    rf"(?P<date>{_ISO_DATE}|n\.d\.)(?P<guessed>{re.escape(own_list.GUESSED)})?(?:{own_list.DATE_CLOSING})?"
)
_STANDINGS = {sign: name for name, sign in own_list.STANDINGS.items()}
_MORE_AUTHORS = re.compile(r"and (\d{1,6}) more")


def take_papers(lines: list[str], first: int, last: int, raw: RawDump) -> None:
    """Take the papers from line `first` to `last`, unless a template of the owner's has laid them out.

    All lines but other bullets are emptied, so that none is read again.
    """
    is_edition = any(line.startswith("# ") for line in lines[first:last])
    if not _is_built_in_layout(lines[first:last], is_edition):
        return
    path: tuple[str, ...] = ()
    for index in range(first, last + 1):
        line = lines[index].rstrip()
        if (heading := _HEADING.fullmatch(line)) and not is_edition:
            name = markdown.unescape_all(heading[2])
            path = () if name == own_list.OTHERS else (*path[: len(heading[1]) - 2], name)
            below = lines[index + 2].strip() if index + 2 < last else ""
            description = "" if below.startswith(("- ", "#")) else markdown.to_text(below)
            raw.outline.append(Stretch(index + 1, path, description))
        if found := _item_in(line):
            slug = line.partition(own_list.SLUG_OPENING)[2].removesuffix(own_list.SLUG_CLOSING)
            fields = {"slug": slug, "short_title": markdown.unescape_all(found["short"] or "")}
            fields |= _fields(found["title"], found["rest"])
            raw.add(index + 1, fields | {"tags": list(path), "is_whole_paper": bool(fields["slug"])})
        if found or is_edition or path == (own_list.CONTENTS,) or not line.startswith(("- ", "* ")):
            lines[index] = ""


def _is_built_in_layout(lines: list[str], is_edition: bool) -> bool:
    """The markers may also stand around the owner's old list, with its title or a few bullets in bold."""
    items = list(filter(None, map(_item_in, lines)))
    if is_edition and any(item["rest"] for item in items):  # Its own text may have any tables and lists.
        return True
    others = sum(1 for line in lines if _ROW_WITH_LINK.match(line) and not _item_in(line))
    return bool(items or is_edition) and len(items) >= others


def _item_in(line: str) -> re.Match[str] | None:
    return _ITEM.fullmatch(line.rstrip().partition(own_list.SLUG_OPENING)[0])


def _fields(title: str, rest: str) -> dict[str, Any]:
    fields: dict[str, Any] = {"title": markdown.unescape_all(title), "links": [], "code": []}
    for piece in rest.split(own_list.BETWEEN)[1:]:
        if link := _LINK.fullmatch(piece):
            if link["label"] == "digest":
                fields["slug"] = link["url"].rstrip("/").rpartition("/")[2]
            else:
                fields["code" if link["label"] == "code" else "links"].append(link["url"])
        elif date := _DATE.fullmatch(piece):
            fields |= {"date": date["date"], "date_inferred": bool(date["guessed"]), "cited_date": date["cited"]}
        elif piece in _STANDINGS:
            fields[_STANDINGS[piece]] = True
        elif own := _OWN_FIELD.fullmatch(piece):
            label, value = map(markdown.unescape_all, own.groups())
            fields.setdefault("extra", {})[own_key(label)] = value
        elif piece.startswith("(") and piece.endswith(")"):
            fields["organization"] = markdown.unescape_all(piece[1:-1])
        elif piece.startswith("*"):
            fields["venue"] = markdown.unescape_all(piece.removeprefix("*").removesuffix("*"))
        else:
            names = markdown.unescape_all(piece).split("; " if "; " in piece else ", ")
            if more := _MORE_AUTHORS.fullmatch(names[-1]):
                names.pop()
                fields["author_count"] = len(names) + int(more[1])
            fields["authors"] = names
    return fields
