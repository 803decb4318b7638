"""A profile has an entry's facts in the forms in which they are compared. Each is worked out when first needed."""

import re
from functools import cached_property, lru_cache
from itertools import pairwise

from site_builder.biblio import identifiers, venues, volumes
from site_builder.biblio.name_likeness import name_words
from site_builder.biblio.pages import Pages, pages_in
from site_builder.biblio.pasted_links import page_key
from site_builder.biblio.placeholders import is_placeholder
from site_builder.biblio.tex.plain import without_tex
from site_builder.library.match import genres
from site_builder.model.dump import Entry
from site_builder.model.fields import Facts
from site_builder.text.words import american, words

SMALL_WORDS = frozenset(("a an and as at by de der des for from in into its of on or the to und via with").split())

# How much of an entry is compared.
_MOST_FORMER_TITLES = 5
_MOST_AUTHORS = 40
_MOST_LINKS = 10
_VENUE_CHARS = 300
ABSTRACT_CHARS = 6000

_SHORTEST_ABSTRACT = 100
_SHORTEST_ABSTRACT_BYTES = 150  # Chinese says as much in fewer characters, of three bytes each.
_MOST_CHARS_A_SPACE = 25  # Text with fewer spaces is in a script that has none between words.
_LONG_TITLE = 5  # This counts words, without the small ones.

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
_PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_PUNCTUATION_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))


@lru_cache(maxsize=8192)  # Matching and combining each ask several times.
def title_words(title: str) -> tuple[str, ...]:
    """Return the title's words without the notes that databases append, such as "[Review] [45 refs]", and with numbers
    in digits.
    """
    if title.endswith(("]", ")")) or ".[" in title:
        title = _TRAILING_NOTE.sub("", title)
    found = words(without_tex(title).replace("&", " and "))
    return tuple(_AS_DIGITS.get(word) or american(word) for word in found)


def title_key(title: str) -> str:
    """Return a key that is equal for two spellings of one title."""
    return "".join(title_words(title))


def letters(text: str) -> bytes:
    """Return lower-case words between spaces, made at the speed of `bytes.translate`."""
    return text.lower().encode("utf-8", "replace").translate(_PUNCTUATION_TO_SPACES)


class Profile:
    def __init__(self, facts: Facts, origin: Entry | None = None) -> None:
        """`origin` is the entry that gave these facts, where that is known."""
        self.facts = facts._replace(abstract="") if facts.is_snippet else facts  # Papers may share such a passage.
        self.version, self.dump = (origin.version, origin.dump) if origin else (0, "")

    @cached_property
    def titles(self) -> list[tuple[str, ...]]:
        """These are the words of its title, and of each former one."""
        if self.facts.waiting:
            return []
        own = genres.corrected_title(self.facts.title) if self.notice == "erratum" else self.facts.title
        known = (own, *self.facts.former_titles[:_MOST_FORMER_TITLES])
        return [title for title in map(title_words, map(genres.without_stamp, known)) if title]

    @cached_property
    def pages_linked(self) -> list[str]:
        """A repository is a paper's page only as long as nothing else is known of it."""
        own = self.facts.links or (self.facts.code if self.facts.waiting else ())
        return list(map(page_key, own[:_MOST_LINKS]))

    @cached_property
    def has_short_title(self) -> bool:
        """Such a title may be that of a column, and recur in a journal."""
        return bool(self.titles) and sum(word not in SMALL_WORDS for word in self.titles[0]) < _LONG_TITLE

    @cached_property
    def notice(self) -> str:
        return genres.notice_in(self.facts.title)

    @cached_property
    def has_abstract(self) -> bool:
        """Whether its abstract is long enough to tell papers apart."""
        abstract = self.facts.abstract
        is_long = len(abstract) >= _SHORTEST_ABSTRACT or len(abstract.encode()) >= _SHORTEST_ABSTRACT_BYTES
        return is_long and not is_placeholder(abstract)  # Entries on file may still have one.

    @cached_property
    def abstract_pairs(self) -> frozenset[int]:
        """These are hashes of its pairs of neighbouring words, or of characters where the script has no spaces."""
        text = self.facts.abstract[:ABSTRACT_CHARS]
        has_spaces = text.count(" ") > len(text) / _MOST_CHARS_A_SPACE
        units = letters(text).split() if has_spaces else [character.encode() for character in text]
        return frozenset(map(hash, pairwise(units)))

    @cached_property
    def people(self) -> list[list[str]]:
        return [name for name in map(name_words, self.facts.authors[:_MOST_AUTHORS]) if name]

    @property
    def date(self) -> str:
        """It is empty if it is only a guess."""
        return "" if self.facts.date_inferred else self.facts.date

    @property
    def year(self) -> int | None:
        """It is None if it is unknown, or only a guess."""
        return int(self.facts.year) if self.date else None

    @cached_property
    def published_doi(self) -> str:
        """It is empty for a preprint's DOI."""
        return "" if identifiers.is_preprint_doi(self.facts.doi) else self.facts.doi

    @cached_property
    def venue_words(self) -> list[str]:
        """It is empty for a preprint server."""
        if venues.is_preprint_server(self.facts.venue):
            return []
        found = words(self.facts.venue[:_VENUE_CHARS])
        return [word for word in found if word not in SMALL_WORDS and not word[0].isdigit()]

    @cached_property
    def is_preprint(self) -> bool:
        """The venue decides where there is one, since small journals get their DOIs from Zenodo too."""
        if self.facts.venue:
            return self.facts.kind == "preprint" or venues.is_preprint_server(self.facts.venue)
        return bool(self.facts.doi) and not self.published_doi

    @property
    def is_published(self) -> bool:
        """Whether its year is that of a publication. An entry with an arXiv identifier is dated by its preprint."""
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
    def pages(self) -> Pages | None:
        """It is None for a preprint, whose number is often written here."""
        return None if self.is_preprint else pages_in(self.facts.pages)

    @cached_property
    def volume(self) -> int | None:
        return None if self.is_preprint else volumes.volume_in(self.facts.volume)

    @cached_property
    def issues(self) -> volumes.Issues:
        return volumes.issues_in("" if self.is_preprint else self.facts.issue)

    @cached_property
    def chapter(self) -> int | None:
        return volumes.volume_in(self.facts.chapter)

    @cached_property
    def edition(self) -> int | None:
        title = self.titles[0] if self.titles else ()
        return volumes.edition_in(" ".join(title_words(self.facts.edition)), " ".join(title))

    @cached_property
    def isbns(self) -> frozenset[str]:
        return identifiers.isbn_cores(self.facts.isbn)
