"""The theme speaks a language through its catalogues, and CLDR's dates, numbers and plural rules.

English needs neither, so Babel is imported only for another language or for a site's own catalogue.
"""

import datetime
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from site_builder.biblio import dates
from site_builder.runtime import files
from site_builder.store.settings import theme
from site_builder.text.translations import COUNT

if TYPE_CHECKING:
    from babel import Locale

FOLDER = "templates/languages"
_ENGLISH = "en"
_TAG = re.compile(r"[a-z]{2,8}(?:-[a-z\d]{1,8})*", re.IGNORECASE | re.ASCII)  # de, de-AT, zh-Hans-CN
_SKELETONS = {"in words": ("yMMM", "yMMMd"), "in digits": ("yM", "yMd")}  # CLDR names a month and a day so.


class Language(NamedTuple):
    """A language stays small, since it travels with each page. Each process reads the catalogues once."""

    tag: str = _ENGLISH  # The pages' `lang`.
    locale: str = _ENGLISH  # The dates, numbers and plural rules are this locale's.
    is_right_to_left: bool = False
    catalogues: tuple[str, ...] = ()  # Of these paths, a later one overrides those before it.
    version: str = ""  # This changes with any of the catalogues.
    falls_back: bool = False  # It speaks English, for want of a catalogue.

    def gettext(self, message: str, /, **values: object) -> str:
        return self.translation(message) % values

    def ngettext(self, singular: str, plural: str, count: int, /, **values: object) -> str:
        return self.plural_form(singular, plural, count) % {**values, COUNT: self.number(count)}

    def translation(self, message: str) -> str:
        """Return the message's translation, with its placeholders still to be filled."""
        forms = self.forms(message)
        return forms["other"] if forms else message

    def plural_form(self, singular: str, plural: str, count: int) -> str:
        if forms := self.forms(singular):
            return forms.get(_cldr(self.locale).plural_form(count), forms["other"])
        return singular if count == 1 else plural

    def forms(self, message: str) -> Mapping[str, str] | None:
        """Return the message's translations by plural category, or None if it has none."""
        return _translations(self).get(message) if self.catalogues else None

    def number(self, value: float) -> str:
        return f"{value:,}" if self.locale == _ENGLISH else _number(self.locale, value)

    def decimal(self, digits: str) -> str:
        """Give a number such as "4.5" the language's decimal sign. It may be a year, so its digits are not grouped."""
        return digits.replace(".", self.number(0.5).strip("05"))

    def date(self, date: str) -> str:
        """Write a year, a month or a day in words, as in "18 Jul 2025" and "18. Juli 2025"."""
        return dates.spoken(date) if self.locale == _ENGLISH else _date(self.locale, date, "in words")

    def short_date(self, date: str) -> str:
        """Write a date in digits, as in "2025-07-18" and "18.7.2025"."""
        return date.lstrip("0") if self.locale == _ENGLISH else _date(self.locale, date, "in digits")

    def check(self) -> None:
        """Refuses a broken catalogue now, and not when a message is first needed."""
        self.forms("")


def language_of(root: Path, setting: str) -> Language:
    """Without a catalogue the theme speaks English, although the pages still have the owner's language as
    their `lang`.
    """
    tag = tag_in(setting) or _ENGLISH
    catalogues, locale = _catalogues(root, tag), locale_of(tag)
    is_right_to_left = locale != _ENGLISH and _cldr(locale).text_direction == "rtl"
    falls_back = not tag_in(setting) or not (catalogues or _subtags(tag)[0] == _ENGLISH)
    if falls_back:
        catalogues, locale = _catalogues(root, _ENGLISH), _ENGLISH
    version = files.fingerprint(catalogues) if catalogues else ""
    return Language(tag, locale, is_right_to_left, tuple(catalogues), version, falls_back)


def tag_in(setting: str) -> str:
    """Return the tag as HTML has it, such as `de-AT` for `de_AT.UTF-8`, or "" if the setting is no tag."""
    tag = setting.partition(".")[0].replace("_", "-")
    return tag if _TAG.fullmatch(tag) else ""


def locale_of(tag: str) -> str:
    """Return the nearest locale that CLDR has. All English is written alike, and so is a language that CLDR lacks."""
    subtags = _subtags(tag)
    if subtags[0] != _ENGLISH:
        from babel import Locale, UnknownLocaleError

        for length in range(len(subtags), 0, -1):
            with suppress(UnknownLocaleError, ValueError):
                found = Locale.parse("_".join(subtags[:length]))
                return "_".join(filter(None, (found.language, found.script, found.territory)))
    return _ENGLISH


def shown(path: str) -> str:
    """Return a catalogue's name in an error."""
    return f"{FOLDER}/{Path(path).name}"


def own_catalogue(root: Path, tag: str) -> Path:
    """Return the site's file for just this language, whether it is there or not."""
    namesakes = (path for path in _files_in(root) if _subtags(path.stem) == _subtags(tag))
    return next(namesakes, root / FOLDER / f"{tag.replace('-', '_')}.po")


def _subtags(tag: str) -> list[str]:
    return tag.lower().replace("_", "-").split("-")


def _files_in(base: Path) -> list[Path]:
    return sorted(path for path in (base / FOLDER).glob("*.po") if path.is_file())


def _catalogues(root: Path, tag: str) -> list[str]:
    """List the built-in catalogues and then the site's, and of each `de.po` before `de_AT.po`."""
    language, *details = _subtags(tag)
    if language != _ENGLISH:
        details += _likely_details(language, details)
    found = []
    for base in dict.fromkeys((theme.BUILT_IN, root)):
        for path in sorted(_files_in(base), key=lambda path: len(_subtags(path.stem))):
            its_language, *its_details = _subtags(path.stem)
            if its_language == language and set(its_details) <= set(details):
                found.append(str(path))
    return found


def _likely_details(language: str, details: list[str]) -> list[str]:
    """Return the implied subtags: `zh` is `zh-Hans-CN`, and `zh-TW` is `zh-Hant-TW`, but `de-AT` is not `de-DE`."""
    from babel.core import get_global

    likely = {name.lower(): whole for name, whole in get_global("likely_subtags").items() if name.startswith(language)}
    whole = likely.get("_".join([language, *details[:1]])) or likely.get(language, language)
    said = {len(detail) for detail in details}  # A script has four letters, and a country two.
    return [detail for detail in _subtags(whole)[1:] if len(detail) not in said]


@lru_cache(maxsize=4)
def _translations(language: Language) -> dict[str, Mapping[str, str]]:
    from site_builder.store.settings.catalogues import translations

    found = (one for path in language.catalogues for one in translations(Path(path), shown(path), language.locale))
    return {one.message: one.forms for one in found}


@cache
def _cldr(locale: str) -> "Locale":
    from babel import Locale

    return Locale.parse(locale)


@lru_cache(maxsize=4096)
def _number(locale: str, value: float) -> str:
    from babel.numbers import format_decimal

    return format_decimal(value, locale=_cldr(locale))


@lru_cache(maxsize=2**15)
def _date(locale: str, date: str, style: str) -> str:
    from babel.dates import format_skeleton

    if len(date) < len("YYYY-MM"):
        return date.lstrip("0")
    of_month, of_day = _SKELETONS[style]
    day = datetime.datetime.fromisoformat(dates.first_day(date[: len("YYYY-MM-DD")]))
    return format_skeleton(of_month if len(date) == len("YYYY-MM") else of_day, day, locale=_cldr(locale))
