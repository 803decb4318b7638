"""Find the countries that a title names. One team's studies of two countries may differ in nothing but a letter."""

import re
from collections.abc import Sequence
from functools import cache

from site_builder.text.patterns import any_of
from site_builder.text.words import words

# Babel lists no regions, and these would pass for a spelling of a country.
_LOOKALIKES = ("Indiana", "Korea", "New Guinea", "New Mexico", "Northern Ireland", "Prussia", "Siberia", "Somaliland")
_QUALIFIER = re.compile(r" (?:\(|- |SAR ).*")  # "Myanmar (Burma)", "Congo - Kinshasa", "Macao SAR China"


def countries_in(title_words: Sequence[str]) -> set[str]:
    return set(_any_country().findall(" ".join(title_words)))


@cache
def _any_country() -> re.Pattern[str]:
    """The longest name is tried first, so that South Sudan is not taken for Sudan."""
    from babel import Locale

    countries = [name for code, name in Locale("en").territories.items() if code.isalpha()]
    spellings = {" ".join(words(_QUALIFIER.sub("", name).replace("&", "and"))) for name in (*countries, *_LOOKALIKES)}
    return re.compile(rf"\b{any_of(*sorted(spellings, key=len, reverse=True))}\b")
