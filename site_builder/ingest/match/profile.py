"""A record in the forms in which it is compared."""

import re
from functools import cached_property
from itertools import pairwise

from site_builder.model.fields import Facts
from site_builder.text.maths import without_tex
from site_builder.text.words import american, is_ideograph, words

SMALL_WORDS = frozenset(("a an and as at by de der des for from in into its of on or the to und via with").split())
_PREPRINT_DOI = re.compile(r"10\.(?:1101/\d|2139/|21203/|3123[45]/|31219/|20944/|36227/|26434/|5281/|22541/|13140/)")
_PREPRINT_VENUE = re.compile(r"rxiv|preprint|ssrn|research square|eprint|\bcorr\b|working paper", re.I)
_TRAILING_NOTE = re.compile(
    r"(?<=.{10})(?:[. ]\[(?!(?:erratum|correction|retraction|part"
    r" \w+)\]).*\]|\.\[.*|\((?:extended |panel |poster |demo )?"
    r"(?:abstract|abstract only|paper|session|version|panel|tutorial|poster|demo|demonstration|review)\))$",
    re.I,
)
_NUMBERS = (
    "one two three four five six seven eight nine ten",
    "first second third fourth fifth sixth seventh eighth ninth tenth",
)
_AS_DIGITS = {word: str(number) for row in _NUMBERS for number, word in enumerate(row.split(), 1)}
_AS_DIGITS |= {"ii": "2", "iii": "3", "iv": "4", "1st": "1", "2nd": "2", "3rd": "3"} | {
    f"{n}th": str(n) for n in range(4, 11)
}
_NAME_NOISE = frozenset(("jr sr ii iii iv van von de der la le anonymous unknown anon").split())
_ALNUM_BYTES = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_SHORTEST_ABSTRACT = 100


def title_words(title: str) -> tuple[str, ...]:
    """Without the notes that databases append, such as "[Review] [45 refs]"."""
    if title.endswith(("]", ")")) or ".[" in title:
        title = _TRAILING_NOTE.sub("", title)
    return tuple(_AS_DIGITS.get(word) or american(word) for word in words(without_tex(title).replace("&", " and ")))


def title_key(title: str) -> str:
    return "".join(title_words(title))


def letters(text: str) -> bytes:
    """Lower-case words between spaces, made at the speed of `bytes.translate`."""
    return text.lower().encode("utf-8", "replace").translate(_ALNUM_BYTES)


def name_words(name: str) -> list[str]:
    """The parts of a name that are no initials; the family name is last."""
    parts = [part for part in name.replace(".", " ").split() if not (part.isupper() and len(part) <= 2)]
    found = words(" ".join(parts).replace("'", "").replace("’", ""))
    if found and all(map(is_ideograph, found)):
        return ["".join(found)]
    return [word for word in found if len(word) > 1 and word not in _NAME_NOISE]


class Profile:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts

    @cached_property
    def titles(self) -> list[tuple[str, ...]]:
        known = () if self.facts.waiting else (self.facts.title, *self.facts.former_titles[:5])
        return list(filter(None, map(title_words, known)))

    @property
    def has_abstract(self) -> bool:
        return (
            len(self.facts.abstract) >= _SHORTEST_ABSTRACT
            or len(self.facts.abstract.encode()) >= 1.5 * _SHORTEST_ABSTRACT
        )

    @cached_property
    def abstract_pairs(self) -> frozenset[int]:
        """Hashes of its pairs of neighbouring words."""
        text = self.facts.abstract[:6000]
        tokens = (
            letters(text).split() if text.count(" ") > len(text) / 25 else [character.encode() for character in text]
        )
        return frozenset(map(hash, pairwise(tokens)))

    @cached_property
    def people(self) -> list[list[str]]:
        return list(filter(None, map(name_words, self.facts.authors[:40])))

    @property
    def year(self) -> int | None:
        return int(self.facts.date[:4]) if self.facts.date and not self.facts.date_inferred else None

    @cached_property
    def published_doi(self) -> str:
        return "" if _PREPRINT_DOI.match(self.facts.doi) else self.facts.doi

    @cached_property
    def venue_words(self) -> list[str]:
        """Empty for a preprint server."""
        if _PREPRINT_VENUE.search(self.facts.venue):
            return []
        return [word for word in words(self.facts.venue[:300]) if word not in SMALL_WORDS and not word[0].isdigit()]

    @property
    def is_published(self) -> bool:
        """Whether its year is that of a publication. A record with an arXiv identifier is dated by its preprint."""
        return (
            bool(self.venue_words or self.published_doi or self.facts.volume or self.facts.kind == "book")
            and not self.facts.arxiv
        )

    @cached_property
    def pages(self) -> tuple[int, int] | None:
        """The first and last page; "1201-9" is 1201 to 1209."""
        found = re.match(r"\D{0,4}(\d{1,9})(?:[a-zA-Z]?-\D{0,4}(\d{1,9}))?", self.facts.pages)
        if not found:
            return None
        first, last = found[1], found[2] or found[1]
        return int(first), int(first[: max(0, len(first) - len(last))] + last)

    @cached_property
    def volume(self) -> int | None:
        found = re.match(r"[^\d(]{0,10}(\d{1,9}+)(?!\))", self.facts.volume)  # "3)" is what is left of "30 (Suppl 3)".
        return int(found[1]) or None if found else None
