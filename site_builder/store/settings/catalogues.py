"""A catalogue is a .po file of gettext with one language's translations of the theme's messages."""

import io
import re
from collections.abc import Iterator, Mapping
from gettext import c2py
from pathlib import Path
from typing import NamedTuple

from babel import Locale
from babel.messages import Catalog, Message
from babel.messages.pofile import PoFileError, read_po, write_po

from site_builder.errors import ShelfError, excerpt, refusal
from site_builder.runtime import files
from site_builder.text.translations import checked_translation

_REMEDY = "Correct it; docs/languages.md has examples."
_LINE = re.compile(
    r"""(?: \#.*                                                  # A comment
          | (?:(?:msgctxt|msgid|msgid_plural|msgstr(?:\[\d\])?)[ ]+)?
            "(?:[^"\\]|\\.)*"                                     # msgid "Search", or a string that goes on
        )?""",
    re.VERBOSE,
)
_SAMPLE_NUMBERS = (*range(1, 200), 0, 1_000_000)  # These meet each plural category of any language.
_HEADER = r"""msgid ""
msgstr ""
"Language: {language}\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: {plural_forms}\n"

"""


class Translation(NamedTuple):
    message: str
    forms: Mapping[str, str]  # By CLDR's plural category, such as "few". It always has "other".
    line: int | None


def translations(path: Path, name: str, locale: str) -> Iterator[Translation]:
    """Yield the translations that are neither empty nor marked as fuzzy. `name` is the file's name in an error."""
    catalogue = read(path, name, locale)
    places = _places_of_categories(catalogue, name, locale)
    for message in catalogue:
        if message.id and not message.fuzzy and any(_texts(message.string)):
            english = _texts(message.id)[0]
            try:
                yield Translation(english, _forms(message, places), message.lineno)
            except ValueError as error:
                raise refusal(f"{excerpt(english)}: {error}", _REMEDY, name, message.lineno) from None


def _texts(value: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return [value] if isinstance(value, str) else list(value or ())


def _forms(message: Message, places: Mapping[str, int]) -> dict[str, str]:
    given = _texts(message.string)
    if not all(given):
        raise ValueError(f"msgstr[{given.index('')}] is missing, and this language has {len(given)} plural forms")
    texts = [checked_translation(text, _texts(message.id)[0], message.pluralizable) for text in given]
    by_category = {category: texts[at] for category, at in places.items()} if message.pluralizable else {}
    return {"other": texts[-1]} | by_category


def _places_of_categories(catalogue: Catalog, name: str, locale: str) -> dict[str, int]:
    """Map CLDR's plural categories to the n of `msgstr[n]`. Browsers know those, and not gettext's formulas."""
    category_of = Locale.parse(locale).plural_form
    places: dict[str, int] = {}
    try:
        place_of = c2py(catalogue.plural_expr)
        for number in _SAMPLE_NUMBERS:
            places.setdefault(category_of(number), place_of(number))
    except (ValueError, ZeroDivisionError):
        raise _bad_header(name) from None
    if not all(0 <= place < catalogue.num_plurals for place in places.values()):
        raise _bad_header(name)
    return places


def _bad_header(name: str) -> ShelfError:
    return refusal("The header cannot be read", "Correct its Plural-Forms and its dates, or delete them.", name, 1)


def read(path: Path, name: str, locale: str) -> Catalog:
    """Babel passes over a lost quotation mark and a repeated message, so those are looked for here."""
    lines = [line.strip() for line in files.read_text(path, name).split("\n")]
    for number, line in enumerate(lines, 1):
        if not _LINE.fullmatch(line):
            remedy = r'Write it like `msgid "Search"` or `msgstr "Find"`, with \" for a quotation mark within.'
            raise refusal(f"{excerpt(line)} is no line of a catalogue", remedy, name, number)
    try:
        catalogue = read_po(io.StringIO("\n".join(lines)), locale, abort_invalid=True)
    except PoFileError as error:
        cause = f"Broken catalogue: {str(error).rpartition(' on ')[0]}"
        raise refusal(cause, _REMEDY, name, error.lineno + 1) from None
    except (ValueError, LookupError):
        raise _bad_header(name) from None
    starts = [number for number, line in enumerate(lines, 1) if line.startswith("msgid ")]
    if repeated := set(starts[1:]) - {message.lineno for message in catalogue}:
        raise refusal("This message is in the catalogue twice", "Delete one of them.", name, min(repeated))
    return catalogue


def empty(locale: str) -> Catalog:
    return Catalog(locale, header_comment="")


def as_text(catalogue: Catalog, language: str) -> str:
    """Write a catalogue with a short header, since Babel's own has the time, and blanks for names and addresses."""
    body = io.BytesIO()
    write_po(body, catalogue, width=0, omit_header=True, include_lineno=False)
    comment = catalogue.header_comment and f"{catalogue.header_comment}\n"
    header = _HEADER.format(language=language.replace("-", "_"), plural_forms=catalogue.plural_forms)
    return f"{comment}{header}{body.getvalue().decode().strip()}\n"
