"""What a reference says of a book, a thesis, or the book or proceedings that a paper stands in."""

import re
from typing import Any

from site_builder.ingest.readers._bibliography.authors import byline_of
from site_builder.ingest.readers._bibliography.numbering import YEAR, numbering, runs_in
from site_builder.ingest.readers._bibliography.sentences import sentences_of, split_off_last, trimmed
from site_builder.ingest.readers._columns import known
from site_builder.ingest.readers.base import any_of

PUBLISHING_WORD = r"\b(?:Press|Books|Publish(?:ers?|ing)|Publications|Verlag|[ÉE]ditions|Sons|UP)\b"
_PUBLISHER = re.compile(
    any_of(
        PUBLISHING_WORD,
        r"^(?:Springer|Wiley|Elsevier|Routledge|Sage|SAGE|Penguin|Palgrave|Macmillan|Blackwell|Norton|Verso|Brill)\b",
        r"^(?:Pearson|McGraw|Addison|Prentice|O'Reilly|Harper|Random House|Vintage|Knopf|Gallimard|Suhrkamp)",
    )
)
_PLACE = re.compile(r"(?P<address>[A-ZÀ-Þ][\w.'-]*(?:,? \(?(?:[A-Z][\w.'-]*|and|am|de)\)?){0,4}): (?P<publisher>.+)")
_EDITION = re.compile(r"[.,]? \(?(\d+(?:st|nd|rd|th)|Rev\.|Revised|Second|Third) (?:edn?\b\.?|edition)\)?", re.I)
_THESIS = re.compile(
    r"""[ ][(\[]? (?:Unpublished[ ])?
        (?P<degree> (?:Ph\.?[ ]?D\.?|[Dd]octoral|[Mm]aster['’]?s|M\.?Sc?\.?|M\.?A\.?)
                    [ ](?:[Tt]hesis|[Dd]iss(?:ertation|\.))
                  | (?<=\[)(?:dissertation|thesis) )
        [)\]]? [.,] [ ](?P<school>[^()\[\]]+)""",
    re.VERBOSE,
)
_CLOSING_YEAR = re.compile(rf"[,;.]? \(?({YEAR})\)?\.?(?: \d+ p\.)?$")
_PAGES = re.compile(
    r"[.,]? \(?(?:pp?\.|pages) ?(?:Article |Paper )?(\w+(?: ?[-–—]+ ?\w+)?)\)?|,? (\d+[-–]\d+)(?=\. | \()"
)
_EDITED_BY = re.compile(r"[.,] (?:[Ee]dited by|eds?\.) | \(eds?\.? ")
_CREDIT = re.compile(r"(?:Translated|Edited|With|Introduction|Foreword|Vol)\b")
_MEETING = re.compile(r"\b(?:Proc\b|Proceedings|Conf\b|Conference|Symposium|Workshop|Meeting|Congress)")


def thesis_in(text: str) -> dict[str, str] | None:
    """As in "A Title. PhD diss., Example University, 2010"."""
    date, text = _take_year(text)
    found = _THESIS.search(f" {text}")
    if not found:
        return None
    title = text[: found.start()].rstrip(" ,")
    return known({"title": title, "kind": "thesis", "date": date, "degree": found["degree"]}) | _school(found["school"])


def _school(text: str) -> dict[str, str]:
    place = _PLACE.fullmatch(text)
    return known({"school": trimmed(place["publisher"] if place else text), "address": place and place["address"]})


def book_in(text: str, title: str = "") -> dict[str, Any] | None:
    """As in "A Title. 2nd ed. London: Reef Press, 1963". A `title` that is known already needs no known publisher."""
    text, remark = _split_off_remark(text)
    is_vancouver = re.search(rf"; {YEAR}\.?$", text)  # After a journal, it has a full stop.
    date, text = _take_year(text)
    edition = _EDITION.search(text)
    text = _EDITION.sub(".", text).replace("..", ".")
    if title:
        after_title = sentences_of(text.removeprefix(title).lstrip("., "))
        imprint = " ".join(sentence for sentence in after_title if not _CREDIT.match(sentence))
    elif text.count("(") > text.count(")"):  # "A Title (Reef Press, 1963)" has lost its bracket with its year.
        title, _, imprint = text.rpartition("(")
    else:
        name, imprint = split_off_last(text)
        if not (is_vancouver or edition or _PLACE.fullmatch(imprint) or _PUBLISHER.search(imprint)):
            return None
        title = name
    fields: dict[str, Any] = {"title": title.strip(), "kind": "book", "date": date, "edition": edition and edition[1]}
    fields["source_notes"] = [remark] if remark else []
    return known(fields) | imprint_of(imprint) if imprint else None


def _split_off_remark(text: str) -> tuple[str, str]:
    """What follows the sentence with the publisher, as in "Reef Press, 1963. A classic"."""
    sentences = sentences_of(text)
    for count, sentence in enumerate(sentences[1:-1], 2):
        is_imprint = re.search(PUBLISHING_WORD, sentence) or (_PLACE.match(sentence) and _CLOSING_YEAR.search(sentence))
        remark = " ".join(sentences[count:])
        if is_imprint and not _CLOSING_YEAR.fullmatch(f" {remark}") and not _PLACE.match(remark):
            return " ".join(sentences[:count]), remark
    return text, ""


def imprint_of(text: str) -> dict[str, str]:
    """Of "London: Reef Press" or "Reef Press, London"."""
    text = trimmed(text)
    if place := _PLACE.fullmatch(text):
        return place.groupdict()
    publisher, _, address = text.partition(", ")
    if _PUBLISHER.search(publisher) and address and not re.match("Inc|Ltd", address):
        return {"publisher": publisher, "address": address}
    return {"publisher": text}


def container_of(text: str, known_date: str) -> dict[str, Any]:
    """What follows "In": "B. Sample (Ed.), A Book (pp. 1-9). Reef Press" or "Proc. PEBCON, 2017, pp. 1-9"."""
    pages = _PAGES.search(text)
    fields: dict[str, Any] = numbering(f"pp. {pages[1] or pages[2]}") if pages else {}
    editors, text = _take_editors(_PAGES.sub("", text, count=1))
    if book := book_in(text):
        fields |= {"venue": trimmed(book.pop("title", ""))} | book
    elif runs := runs_in(text):
        fields |= {"venue": trimmed(text[: runs[-1].start()])} | numbering(runs[-1][0], known_date)
    else:
        fields["venue"] = trimmed(text[: pages.start()] if pages and not editors else text)
    is_chapter = (editors or book) and not _MEETING.search(fields["venue"])
    return known(fields | {"editors": editors, "kind": "chapter" if is_chapter else "conference"})


def _take_editors(text: str) -> tuple[list[Any], str]:
    """They stand before the book's title or after it."""
    if (before := byline_of(text)) and before.role == "editors":
        return before.names, before.rest
    if label := _EDITED_BY.search(text):
        after = text[label.end() :]
        if editors := byline_of(after.replace(")", ",", 1) if "(" in label[0] else after):
            return editors.names, f"{text[: label.start()]}. {editors.rest}"
    return [], text


def _take_year(text: str) -> tuple[str, str]:
    found = _CLOSING_YEAR.search(text)
    return (found[1], text[: found.start()]) if found else ("", text)
