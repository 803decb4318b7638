"""A record in the forms in which it is compared. Each is worked out when it is first needed."""

import re
from functools import cached_property, lru_cache
from itertools import pairwise

from site_builder.ingest.match import genres, numbering
from site_builder.model.fields import Facts
from site_builder.text.maths import without_tex
from site_builder.text.placeholders import is_placeholder
from site_builder.text.words import american, is_ideograph, words

SMALL_WORDS = frozenset(("a an and as at by de der des for from in into its of on or the to und via with").split())

# How much of a record is compared.
_MOST_FORMER_TITLES = 5
_MOST_AUTHORS = 40
_VENUE_CHARS = 300
ABSTRACT_CHARS = 6000

_SHORTEST_ABSTRACT = 100
_SHORTEST_ABSTRACT_BYTES = 150  # Chinese says as much in fewer characters, of three bytes each.
_MOST_CHARS_A_SPACE = 25  # Text with fewer spaces is in a script that has none between words.
_MOST_INITIALS = 2
_LONG_TITLE = 5  # Words, without the small ones.

_PREPRINT_DOI = re.compile(
    r"""10\.(?: 1101/\d    # bioRxiv and medRxiv; their publisher's journals have letters here
              | 64898/     # The same two, since December 2025
              | 2139/      # SSRN
              | 21203/     # Research Square
              | 3123[45]/  # PsyArXiv, SocArXiv
              | 31219/     # OSF
              | 20944/     # Preprints.org
              | 36227/     # TechRxiv
              | 26434/     # ChemRxiv
              | 5281/      # Zenodo
              | 22541/     # Authorea
              | 13140/     # ResearchGate
    )""",
    re.VERBOSE,
)
_PREPRINT_VENUE = re.compile(r"rxiv|preprint|ssrn|research square|eprint|\bcorr\b|working paper", re.IGNORECASE)
_TRAILING_NOTE = re.compile(
    r"""(?<=.{10})  # Something must be left.
    (?: [. ]\[ (?!(?:erratum|correction|retraction|part[ ]\w+)\]) .*\]  # [Review] [45 refs], but not [Erratum]
      | \.\[.*                                                          # .[see comment, which may be cut off
      | \( (?:extended[ ]|panel[ ]|poster[ ]|demo[ ])?                  # (Extended Abstract)
           (?:abstract|abstract[ ]only|paper|session|version|panel|tutorial|poster|demo|demonstration|review) \)
    )$""",
    re.VERBOSE | re.IGNORECASE,
)

_WORDS_FOR_NUMBERS = {
    "1": "one first 1st",
    "2": "two second 2nd ii",
    "3": "three third 3rd iii",
    "4": "four fourth 4th iv",
    "5": "five fifth 5th",
    "6": "six sixth 6th",
    "7": "seven seventh 7th",
    "8": "eight eighth 8th",
    "9": "nine ninth 9th",
    "10": "ten tenth 10th",
}
_AS_DIGITS = {word: digits for digits, row in _WORDS_FOR_NUMBERS.items() for word in row.split()}
_NAME_NOISE = frozenset(("jr sr ii iii iv van von de der la le anonymous unknown anon").split())
_PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_PUNCTUATION_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))


@lru_cache(maxsize=8192)  # Matching and combining each ask several times.
def title_words(title: str) -> tuple[str, ...]:
    """Without the notes that databases append, such as "[Review] [45 refs]", and with numbers in digits."""
    if title.endswith(("]", ")")) or ".[" in title:
        title = _TRAILING_NOTE.sub("", title)
    found = words(without_tex(title).replace("&", " and "))
    return tuple(_AS_DIGITS.get(word) or american(word) for word in found)


def title_key(title: str) -> str:
    """Equal for two spellings of one title."""
    return "".join(title_words(title))


def letters(text: str) -> bytes:
    """Lower-case words between spaces, made at the speed of `bytes.translate`."""
    return text.lower().encode("utf-8", "replace").translate(_PUNCTUATION_TO_SPACES)


def name_words(name: str) -> list[str]:
    """The parts of a name that are no initials; the family name is last."""
    parts = [part for part in name.replace(".", " ").split() if not (part.isupper() and len(part) <= _MOST_INITIALS)]
    found = words(" ".join(parts).replace("'", "").replace("’", ""))
    if found and all(map(is_ideograph, found)):
        return ["".join(found)]
    return [word for word in found if len(word) > 1 and word not in _NAME_NOISE]


class Profile:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts

    @cached_property
    def titles(self) -> list[tuple[str, ...]]:
        """The words of its title, and of each former one."""
        if self.facts.waiting:
            return []
        own = genres.corrected_title(self.facts.title) if self.notice == "erratum" else self.facts.title
        known = (own, *self.facts.former_titles[:_MOST_FORMER_TITLES])
        return [title for title in map(title_words, map(genres.without_stamp, known)) if title]

    @cached_property
    def has_short_title(self) -> bool:
        """Such a title may be that of a column, and recur in a journal."""
        return bool(self.titles) and sum(word not in SMALL_WORDS for word in self.titles[0]) < _LONG_TITLE

    @cached_property
    def notice(self) -> str:
        return genres.notice_in(self.facts.title)

    @cached_property
    def has_abstract(self) -> bool:
        """One that is long enough to tell papers apart."""
        abstract = self.facts.abstract
        is_long = len(abstract) >= _SHORTEST_ABSTRACT or len(abstract.encode()) >= _SHORTEST_ABSTRACT_BYTES
        return is_long and not is_placeholder(abstract)  # Entries on file may still have one.

    @cached_property
    def abstract_pairs(self) -> frozenset[int]:
        """Hashes of its pairs of neighbouring words, or of characters where the script has no spaces."""
        text = self.facts.abstract[:ABSTRACT_CHARS]
        has_spaces = text.count(" ") > len(text) / _MOST_CHARS_A_SPACE
        units = letters(text).split() if has_spaces else [character.encode() for character in text]
        return frozenset(map(hash, pairwise(units)))

    @cached_property
    def people(self) -> list[list[str]]:
        """The words of each author's name."""
        return [name for name in map(name_words, self.facts.authors[:_MOST_AUTHORS]) if name]

    @property
    def date(self) -> str:
        """Empty if it is only a guess."""
        return "" if self.facts.date_inferred else self.facts.date

    @property
    def year(self) -> int | None:
        """None if it is unknown, or only a guess."""
        return int(self.facts.year) if self.date else None

    @cached_property
    def published_doi(self) -> str:
        """Empty for a preprint's DOI."""
        return "" if _PREPRINT_DOI.match(self.facts.doi) else self.facts.doi

    @cached_property
    def venue_words(self) -> list[str]:
        """Empty for a preprint server."""
        if _PREPRINT_VENUE.search(self.facts.venue):
            return []
        found = words(self.facts.venue[:_VENUE_CHARS])
        return [word for word in found if word not in SMALL_WORDS and not word[0].isdigit()]

    @cached_property
    def is_preprint(self) -> bool:
        """The venue decides where there is one, since small journals get their DOIs from Zenodo too."""
        if self.facts.venue:
            return self.facts.kind == "preprint" or bool(_PREPRINT_VENUE.search(self.facts.venue))
        return bool(self.facts.doi) and not self.published_doi

    @property
    def is_published(self) -> bool:
        """Whether its year is that of a publication. A record with an arXiv identifier is dated by its preprint."""
        if self.facts.arxiv or self.is_preprint:
            return False
        return bool(self.venue_words or self.published_doi or self.facts.volume or self.facts.kind == "book")

    @property
    def is_thesis(self) -> bool:
        return self.facts.kind == "thesis" or bool(self.facts.school and not self.facts.kind and not self.facts.venue)

    @property
    def has_a_publisher(self) -> bool:
        """Whether it is a book, or stands in a book or journal. The venue of a thesis may be just its university."""
        if self.is_thesis or self.is_preprint:
            return False
        return self.facts.kind in ("article", "conference", "chapter", "book") or bool(self.volume or self.pages)

    @property
    def is_in_a_book(self) -> bool:
        return self.facts.kind == "chapter" or bool(self.chapter or (self.isbns and self.facts.kind != "book"))

    @cached_property
    def pages(self) -> numbering.Pages | None:
        """None for a preprint, whose number is often written here."""
        return None if self.is_preprint else numbering.pages_in(self.facts.pages)

    @cached_property
    def volume(self) -> int | None:
        return None if self.is_preprint else numbering.volume_in(self.facts.volume)

    @cached_property
    def issues(self) -> numbering.Issues:
        return numbering.issues_in("" if self.is_preprint else self.facts.issue)

    @cached_property
    def chapter(self) -> int | None:
        return numbering.volume_in(self.facts.chapter)

    @cached_property
    def edition(self) -> int | None:
        title = self.titles[0] if self.titles else ()
        return numbering.edition_in(" ".join(title_words(self.facts.edition)), " ".join(title))

    @cached_property
    def isbns(self) -> frozenset[str]:
        return numbering.isbns_in(self.facts.isbn)
