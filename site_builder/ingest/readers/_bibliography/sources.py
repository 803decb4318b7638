"""What follows the authors of a reference: its title, and the journal, book or publisher that it comes from."""

import re
from collections.abc import Sequence
from typing import Any

from site_builder.ingest.readers._bibliography.books import book_in, container_of, thesis_in
from site_builder.ingest.readers._bibliography.numbering import numbering, runs_in
from site_builder.ingest.readers._bibliography.sentences import sentences_of, split_off_last, trimmed

_IN = re.compile(r"(?:In:?|in:?) (?!press\b|[Vv]i(?:vo|tro)\b)")
_IN_AFTER_TITLE = re.compile(rf"(?<=[.?!]) {_IN.pattern}(?![a-z])")
_MOST_WORDS_IN_VENUE = 20

_Fields = dict[str, Any]


def title_and_source(text: str, date: str, italics: Sequence[str], titles: Sequence[str]) -> _Fields:
    """For a title without quotes. `date` is the one that stood before it, if any did."""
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
    """Of what follows a title whose end is known."""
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
    """The one that is the whole title, which the "*E. coli*" of "*E. coli* in sand" is not."""
    for part in parts:
        if text.startswith(part) and (part[-1] in ".?!," or re.match(r"[.,]|$| \(", text[len(part) :])):
            return part.rstrip(",")
    return ""


def _article(text: str, date: str, italics: Sequence[str]) -> _Fields:
    """As in "A Title. Reef Letters, 12(3), 45-67". Empty if no numbers follow a name."""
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
    """A title may end in numbers too: "Reefs in Peru, 1990-2019"."""
    return max(reversed(runs), key=lambda run: len(numbering(run[0])), default=None)


def _in_journal(name: str, run: re.Match[str], date: str) -> _Fields:
    fields: _Fields = {"venue": trimmed(name)} | numbering(run[0], date)
    remark = run.string[run.end() :].strip(" .,;-–—")
    return fields | {"kind": "article" if "volume" in fields else "", "source_notes": [remark] if remark else []}


def _without_numbers(text: str, date: str) -> _Fields:
    """A title alone, or with the name of its source; and its year, if that has not been given."""
    runs = [] if date else [run for run in runs_in(text) if numbering(run[0]).keys() == {"date"}]
    fields = numbering(runs[-1][0]) if runs else {}
    title, venue = split_off_last(text[: runs[-1].start()].rstrip(" ,") if runs else text)
    if len(venue.split()) > _MOST_WORDS_IN_VENUE:
        return fields | {"title": title, "source_notes": [venue]}
    return fields | {"title": title, "venue": trimmed(venue)}
