"""This table has every piece of evidence for or against two entries being one paper. See docs/merging.md."""

from typing import NamedTuple

from site_builder.model.fields import IDENTIFIERS


class Evidence(NamedTuple):
    name: str  # As the owner is shown it.
    weight: float


_PROOFS = {name: f"{one.label} identifier" for name, one in IDENTIFIERS.items() if one.is_proof}
SAME_IDENTIFIER = {name: Evidence(f"same {words}", 100) for name, words in _PROOFS.items()}
SAME_IDENTIFIER_RETITLED = {name: Evidence(f"same {words} under another title", 100) for name, words in _PROOFS.items()}
MISTYPED_IDENTIFIER = Evidence("same identifier, but another title, and no sign of renaming", 0)
SAME_DOI = Evidence("same DOI", 3.5)
DOI_OF_WAITING = SAME_DOI._replace(weight=4)  # One of the two has nothing else. See cluster.py for the limit.
LINK_OF_WAITING = Evidence("same link", 4)  # The same holds here.
PREPRINT_OF_IT = Evidence("a source names one as the preprint of the other", 100)
SAME_ENTRY = Evidence("same record", 3)

SAME_TITLE = Evidence("same title", 4)
SAME_TITLE_MISSPELT = Evidence("same title but for spelling", 3.5)
SAME_RECURRING_TITLE = Evidence("same title, but a recurring one", 0)
LONG_TITLE_EXTENDED = Evidence("one title extends the other", 1.5)
SHORT_TITLE_EXTENDED = LONG_TITLE_EXTENDED._replace(weight=1)
SIMILAR_TITLE = Evidence("similar title", 0)
DIFFERENT_TITLE = Evidence("different title", -1.5)
TITLES_DIFFER_IN_A_WORD = Evidence("titles differ in a word", 0)
TITLES_NUMBERED_APART = Evidence("titles are numbered differently", -3.5)
TITLES_DIFFER_IN_MARKER = Evidence("titles differ in a number, symbol or negation", -3.5)
TITLE_OF_A_NOTE = Evidence("one title is a note on the other", -3.5)
TITLES_NAME_OTHER_COUNTRIES = Evidence("titles name different countries", -3.5)

SAME_ABSTRACT = Evidence("same abstract", 6)
SIMILAR_ABSTRACT = Evidence("similar abstract", 3)
ABSTRACTS_SHARE_A_SENTENCE = Evidence("abstracts alike in one sentence", 2.5)  # A team reuses its opening.
DIFFERENT_ABSTRACT = Evidence("different abstract", -3)

SAME_AUTHORS = Evidence("same authors", 2.5)
SAME_AUTHORS_AS_LISTED = Evidence("authors agree, as far as listed", 2)
SOME_AUTHORS_SHARED = Evidence("some authors in common", 0.5)
FEW_AUTHORS_SHARED = Evidence("different authors", -2)
NO_AUTHOR_SHARED = FEW_AUTHORS_SHARED._replace(weight=-4)

SAME_VOLUME_AND_PAGE_RUN = Evidence("same volume and pages", 3)
SAME_VOLUME_AND_FIRST_PAGE = SAME_VOLUME_AND_PAGE_RUN._replace(weight=2)
SAME_PAGES = Evidence("same pages", 1.5)
SAME_VENUE = Evidence("same venue", 0.5)
# A venue has too many names for a mismatch to say much: "NIPS", "NeurIPS", "Adv. Neural Inf. Process. Syst."
DIFFERENT_VENUE = Evidence("different venue", -1)
DIFFERENT_VOLUME = Evidence("different volume", -3.5)
DIFFERENT_PAGES = Evidence("different pages", -4)
DIFFERENT_PAGES_OF_LONG_TITLE = DIFFERENT_PAGES._replace(weight=-2)

SAME_YEAR = Evidence("same year", 0.5)
DIFFERENT_YEARS = Evidence("published in different years", -3.5)
NEXT_YEAR_OF_SAME_ISSUE = DIFFERENT_YEARS._replace(weight=-0.5)
YEARS_FAR_APART = Evidence("years far apart", -3)

# No amount of likeness outweighs these barriers.
DIFFERENT_IDENTIFIERS = {name: Evidence(f"different {words}s", -5) for name, words in _PROOFS.items()}
DIFFERENT_DOIS = Evidence("different DOIs", -5)
DIFFERENT_PLACES = Evidence("published in different places", -5)
DIFFERENT_EDITIONS = Evidence("different editions or years", -5)
DIFFERENT_VOLUMES = Evidence("volumes of one work or journal", -5)
DIFFERENT_DATES = Evidence("of different dates", -5)
DIFFERENT_BOOKS = Evidence("in different books", -5)
DIFFERENT_ISBNS = Evidence("different ISBNs and titles", -5)
DIFFERENT_ISSUES = Evidence("different issues", -5)
DIFFERENT_PARTS = Evidence("different parts or chapters", -5)
DIFFERENT_PEOPLE = Evidence("by different people", -5)
BOOK_AND_PAPER = Evidence("a book and a paper", -5)
THESIS_AND_PAPER = Evidence("a thesis and a paper", -5)
PAPER_AND_NOTICE = Evidence("one is a notice, reply or review", -5)
ANOTHER_OF_A_SERIES = Evidence("another of a series", 0)  # The titles have been counted already.
# Too light to be a conflict: a third entry, with the title of one and the abstract of the other, may still join them.
NOTHING_BRIDGES_TITLES = Evidence("nothing shows that it was renamed", -1.5)
