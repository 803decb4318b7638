"""Each kind of work has one row, with its names in the exports and in dumps."""

import re
from typing import NamedTuple


class Kind(NamedTuple):
    bibtex: str
    ris: str
    csl: str
    also_called: str = ""  # These names are in lower case and without punctuation.


KINDS = {
    "article": Kind(
        "article", "JOUR", "article-journal",
        "ejour inpr mgzn journalarticle electronicarticle magazinearticle articlemagazine review editorial erratum"
        " editorialmaterial shortsurvey datapaper note journals magazines earlyaccessarticles",
    ),
    "conference": Kind(
        "inproceedings", "CONF", "paper-conference",
        "cpaper conferencepaper conferenceproceedings conferences proceeding proceedingspaper"
        " conferenceproceedingsarticle",
    ),
    "chapter": Kind(
        "incollection", "CHAP", "chapter",
        "inbook inreference echap encyc booksection electronicbooksection bookchapter ebookchapters"
        " encyclopediaarticle entryencyclopedia dictionaryentry entrydictionary referenceworkentry"
        " livingreferenceworkentry",
    ),
    "book": Kind(
        "book", "BOOK", "book",
        "proceedings collection mvbook mvcollection edbook ebook editedbook electronicbook monograph books textbook",
    ),
    "thesis": Kind("phdthesis", "THES", "thesis", "mastersthesis mathesis dissertation dissertationthesis"),
    "report": Kind("techreport", "RPRT", "report", "governmentdocument"),
    "manual": Kind("manual", "GEN", "document"),
    "newspaper": Kind("article", "NEWS", "article-newspaper", "newspaperarticle"),
    "unpublished": Kind("unpublished", "MANSCPT", "manuscript", "letter pcomm personalcommunication"),
    "preprint": Kind("misc", "GEN", "document", "unpb unpublishedwork"),
}  # fmt: skip
NO_KIND = Kind("misc", "GEN", "document")


def _bare(text: str) -> str:
    return re.sub("[^a-z]", "", text.lower())


def _kinds_by_spelling() -> dict[str, str]:
    spellings: dict[str, str] = {}
    for name, kind in KINDS.items():
        for spelling in (name, kind.bibtex, kind.ris, kind.csl, *kind.also_called.split()):
            if spelling not in NO_KIND:
                spellings.setdefault(_bare(spelling), name)
    return spellings


_KIND_OF = _kinds_by_spelling()


def kind_named(text: str) -> str:
    """Return the kind that a dump means, or "". Web of Science calls a chapter "Article; Book Chapter"."""
    named = [_KIND_OF.get(_bare(part), "") for part in text.split(";")]
    return next((kind for kind in ("chapter", "book") if kind in named), named[0])
