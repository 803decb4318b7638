"""Read what follows the authors of a reference: its title, and the journal, book, proceedings or thesis it is from."""

import re
from collections.abc import Sequence
from typing import Any

from site_builder.biblio import names, venues
from site_builder.biblio.dates import YEAR
from site_builder.biblio.placeholders import known
from site_builder.biblio.references.authors import byline_of
from site_builder.biblio.references.numbering import numbering, runs_in
from site_builder.text.patterns import any_of

_IN = re.compile(r"(?:In:?|in:?) (?!press\b|[Vv]i(?:vo|tro)\b)")
_IN_AFTER_TITLE = re.compile(rf"(?<=[.?!]) {_IN.pattern}(?![a-z])")
_MOST_WORDS_IN_VENUE = 20

_Fields = dict[str, Any]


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


_STOP = re.compile(r"[.?!][\"”’)]? ")
_ABBREVIATION = re.compile(r"(?:\b(?:St|Mt|Dr|Mrs?|Ms|Prof|vs|cf|ca?|spp?|[Vv]ol|[Nn]o|pp?|e\.g|i\.e)|\bU\.[SK])\.$")
_SHORTENED_NAME = re.compile(
    r"""(?!(?:An?|The|Part|[IVX]{2,4}|I)\b)
        (?: [A-ZÀ-Þ][\w.-]{0,12}                      # Phys.
          | [A-ZÀ-Þ]\w*[ ][A-ZÀ-Þ]\w{0,5}             # Nature Rev.
          | [A-Z]{3,5}(?:[ /][A-Z][\w.-]*){1,2} ) \.  # IEEE Trans.""",
    re.VERBOSE,
)
_NAME_IN_FULL = re.compile(r"[A-Z].* (?:of|and|in) ")


def title_and_source(text: str, date: str, italics: Sequence[str], titles: Sequence[str]) -> _Fields:
    """Read a title without quotes and what follows it. `date` is the one that stood before the title, if any did."""
    if thesis := thesis_in(text):
        return thesis
    if title := _opening_part(text, [*italics, *titles]):
        source = source_of(text[len(title) :].lstrip(".,: "), date)
        is_book = title in " ".join(italics) and not source.keys() & {"volume", "pages", "editors"}
        return (is_book and _book(text, title, source)) or {"title": title} | source
    if found := _IN_AFTER_TITLE.search(text):
        container = container_of(text[found.end() :], date)
        if container.keys() & {"editors", "pages"} or not _article(text, date, italics).get("volume"):
            return {"title": text[: found.start()]} | container
    article = _article(text, date, italics)
    if article.keys() & {"volume", "pages"}:
        return article
    return book_in(text) or article or _without_numbers(text, date)


def source_of(text: str, date: str) -> _Fields:
    """Read what follows a title whose end is known."""
    if found := _IN.match(text):
        return container_of(text[found.end() :], date)
    if thesis := thesis_in(text):
        return thesis
    if re.search(r"[.,] [Ee]dited by ", text):  # MLA
        return container_of(text, date)
    text = f" {text}"
    if run := _fullest(runs_in(text)):
        return _in_journal(text[: run.start()], run, date)
    return {"venue": trimmed(text)}


def _book(text: str, title: str, source: _Fields) -> _Fields | None:
    """What follows a title in italics is a publisher, but not an acronym or a year alone, as in "PEBCON 2020"."""
    venue = source.get("venue", "")
    return book_in(text, title) if venue and not re.fullmatch(r"\w*[A-Z]\w*[A-Z]\w*", venue) else None


def _opening_part(text: str, parts: Sequence[str]) -> str:
    """Return the part that is the whole title. The italics of "*E. coli* in sand" are not."""
    for part in parts:
        if text.startswith(part) and (part[-1] in ".?!," or re.match(r"[.,]|$| \(", text[len(part) :])):
            return part.rstrip(",")
    return ""


def _article(text: str, date: str, italics: Sequence[str]) -> _Fields:
    """Read "A Title. Reef Letters, 12(3), 45-67". Return nothing if no numbers follow a name."""
    run = _fullest([run for run in runs_in(text) if len(sentences_of(text[: run.start()])) > 1])
    if not run:
        return {}
    before = text[: run.start()].rstrip(" ,")
    in_italics = next((part for part in italics if before.rstrip(".").endswith(f" {part.rstrip('.,')}")), "")
    title, journal = split_off_last(before)
    if in_italics and (start := before.rindex(in_italics.rstrip(".,"))) and before[start - 2] in ".?!,":
        title, journal = before[:start].rstrip(" ,"), before[start:]
    return {"title": title} | _in_journal(journal, run, date)


def _fullest(runs: list[re.Match[str]]) -> re.Match[str] | None:
    """Return the run that says most, since a title may end in numbers too: "Reefs in Peru, 1990-2019"."""
    return max(reversed(runs), key=lambda run: len(numbering(run[0])), default=None)


def _in_journal(name: str, run: re.Match[str], date: str) -> _Fields:
    fields: _Fields = {"venue": trimmed(name)} | numbering(run[0], date)
    remark = run.string[run.end() :].strip(" .,;-–—")
    return fields | {"kind": "article" if "volume" in fields else "", "source_notes": [remark] if remark else []}


def _without_numbers(text: str, date: str) -> _Fields:
    """Read a title, perhaps with the name of its source, and its year if that has not been given."""
    runs = [] if date else [run for run in runs_in(text) if numbering(run[0]).keys() == {"date"}]
    fields = numbering(runs[-1][0]) if runs else {}
    title, venue = split_off_last(text[: runs[-1].start()].rstrip(" ,") if runs else text)
    if len(venue.split()) > _MOST_WORDS_IN_VENUE:
        return fields | {"title": title, "source_notes": [venue]}
    return fields | {"title": title, "venue": trimmed(venue)}


def thesis_in(text: str) -> dict[str, str] | None:
    """Read "A Title. PhD diss., Example University, 2010"."""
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
    """Read "A Title. 2nd ed. London: Reef Press, 1963". A `title` that is known already needs no known publisher."""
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
    """Split off what follows the sentence with the publisher, as in "Reef Press, 1963. A classic"."""
    sentences = sentences_of(text)
    for count, sentence in enumerate(sentences[1:-1], 2):
        is_imprint = re.search(PUBLISHING_WORD, sentence) or (_PLACE.match(sentence) and _CLOSING_YEAR.search(sentence))
        remark = " ".join(sentences[count:])
        if is_imprint and not _CLOSING_YEAR.fullmatch(f" {remark}") and not _PLACE.match(remark):
            return " ".join(sentences[:count]), remark
    return text, ""


def imprint_of(text: str) -> dict[str, str]:
    """Read "London: Reef Press" or "Reef Press, London"."""
    text = trimmed(text)
    if place := _PLACE.fullmatch(text):
        return place.groupdict()
    publisher, _, address = text.partition(", ")
    if _PUBLISHER.search(publisher) and address and not re.match(names.LEGAL_FORM, address):
        return {"publisher": publisher, "address": address}
    return {"publisher": text}


def container_of(text: str, known_date: str) -> dict[str, Any]:
    """Read what follows "In": "B. Sample (Ed.), A Book (pp. 1-9). Reef Press" or "Proc. PEBCON, 2017, pp. 1-9"."""
    pages = _PAGES.search(text)
    fields: dict[str, Any] = numbering(f"pp. {pages[1] or pages[2]}") if pages else {}
    editors, text = _take_editors(_PAGES.sub("", text, count=1))
    if book := book_in(text):
        fields |= {"venue": trimmed(book.pop("title", ""))} | book
    elif runs := runs_in(text):
        fields |= {"venue": trimmed(text[: runs[-1].start()])} | numbering(runs[-1][0], known_date)
    else:
        fields["venue"] = trimmed(text[: pages.start()] if pages and not editors else text)
    is_meeting = venues.is_meeting(fields["venue"]) or re.search(r"\bProc\b", fields["venue"])
    is_chapter = (editors or book) and not is_meeting
    return known(fields | {"editors": editors, "kind": "chapter" if is_chapter else "conference"})


def _take_editors(text: str) -> tuple[list[Any], str]:
    """Editors stand before the book's title or after it."""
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


def sentences_of(text: str) -> list[str]:
    """Split the text into sentences, each with its stop. "St. Paul" and "E. coli" end none."""
    sentences, start = [], 0
    for stop in _STOP.finditer(text):
        sentence = text[start : stop.end() - 1]
        is_species = re.search(r"\b[A-Z]\.$", sentence[-3:]) and text[stop.end() : stop.end() + 1].islower()
        if not is_species and not _ABBREVIATION.search(sentence[-8:]):
            sentences.append(sentence)
            start = stop.end()
    return [*sentences, text[start:]] if text[start:].strip() else sentences


def split_off_last(text: str) -> tuple[str, str]:
    """Return a title, and the name that follows it: one sentence, or several as in "Phys. Rev. Lett."."""
    sentences = sentences_of(text)
    start = max(len(sentences) - 1, 1)
    is_shortened = start < len(sentences) and not _NAME_IN_FULL.match(sentences[start])
    while is_shortened and start > 1 and _SHORTENED_NAME.fullmatch(sentences[start - 1]):
        start -= 1
    return " ".join(sentences[:start]), " ".join(sentences[start:])


def trimmed(name: str) -> str:
    """Return the text without the punctuation around it. "Phys. Rev." keeps its last full stop."""
    name = name.strip(" ,;:(–—").lstrip(". ")
    return name if re.search(r"\w\. .*\b[A-Z]\w{0,7}\.$", name) else name.rstrip(". ,")
