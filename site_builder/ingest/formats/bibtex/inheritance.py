"""A BibTeX entry takes values from `@string` abbreviations, and from the entries that it names."""

from collections.abc import Iterable, Mapping

from site_builder import limits
from site_builder.biblio import dates
from site_builder.errors import refusal
from site_builder.ingest.formats.bibtex.syntax import Block, Field

Values = dict[str, str]

_SHARED_WITH_PARTS = set(
    """booktitle booksubtitle eventtitle journal journaltitle editor publisher organization institution series volume
    number edition address location isbn year month date""".split()
)
_TAKES_THE_BOOKS_AUTHOR = ("inbook", "bookinbook", "book")
_DATE_FIELDS = ("year", "month", "day", "date")
_MOST_ANCESTORS = 20


class Strings:
    """This holds the abbreviations that are defined so far."""

    def __init__(self, file: str, known: Mapping[str, str]) -> None:
        self.known = dict(known)
        self._file = file
        self._characters = 0

    def define(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            if block.kind == "string":
                self.known.update((field.name, self.expand(field)[0]) for field in block.fields)

    def expand(self, field: Field) -> tuple[str, list[str]]:
        """Return the text of `"a" # name # {b}`, cut just past the limit, and the names in it that are not defined."""
        texts, undefined, length = [], [], 0
        for piece in field.pieces:
            if piece[0] in '{"':
                texts.append(piece[1:-1])
            elif piece.lower() in self.known:
                texts.append(self.known[piece.lower()])
            elif piece[0].isdigit() or " " in piece or "/" in piece or dates.month_number(piece):
                texts.append(piece)
            else:
                undefined.append(piece)
                continue
            length += len(texts[-1])
            if length > limits.AUTHORS_CHARS:
                break
        self._characters += length
        if self._characters > limits.DUMP_BYTES:
            cause = f"With its @string names spelt out, this is over the limit of {limits.DUMP_BYTES // limits.MB} MB"
            raise refusal(cause, "Split it into smaller files.", self._file)
        return "".join(texts)[: limits.AUTHORS_CHARS + 1], undefined


def with_inherited(kind: str, values: Values, by_key: Mapping[str, Values]) -> tuple[Values, list[str]]:
    """Return an entry's values with those of its `xdata`, `crossref` and `xref`, and the keys among these that are
    unknown.
    """
    waiting, missing = _parents(values, is_whole=True), []
    for _ in range(_MOST_ANCESTORS):  # The limit also ends a circle.
        if not waiting:
            break
        key, is_whole = waiting.pop(0)
        if (parent := by_key.get(key.lower())) is None:
            missing.append(key)
        else:
            values = _without_other_date(parent if is_whole else _for_a_part(kind, parent, values), values) | values
            waiting = _parents(parent, is_whole) + waiting
    return values, missing


def _parents(values: Values, is_whole: bool) -> list[tuple[str, bool]]:
    """Return each key, and whether all of that entry's fields are taken."""
    data = [(key.strip(), is_whole) for key in values.get("xdata", "").split(",", _MOST_ANCESTORS) if key.strip()]
    return data + [(values[name].strip(), False) for name in ("crossref", "xref") if name in values]


def _for_a_part(kind: str, parent: Values, own: Values) -> Values:
    """Return what a part inherits. The book's DOI, link or abstract would make all its chapters one paper."""
    values = {name: value for name, value in parent.items() if name in _SHARED_WITH_PARTS}
    if "author" in parent and (kind in _TAKES_THE_BOOKS_AUTHOR or "editor" not in parent):
        values["author"] = parent["author"]
    if "title" in parent and "title" not in own:
        values["title"] = parent["title"]
    elif "title" in parent and "booktitle" not in parent:
        values["journal" if kind == "article" else "booktitle"] = parent["title"]
        values["booksubtitle"] = parent.get("subtitle", "")
    if "booktitle" in own:
        values.pop("booksubtitle", None)
    return values


def _without_other_date(inherited: Values, own: Values) -> Values:
    own_year, inherited_year = ((values.get("date") or values.get("year", ""))[:4] for values in (own, inherited))
    if own_year and inherited_year and (own_year != inherited_year or "month" in own or "date" in own):
        return {name: value for name, value in inherited.items() if name not in _DATE_FIELDS}
    return inherited
