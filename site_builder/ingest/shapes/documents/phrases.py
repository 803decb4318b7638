"""Cutting running text where it turns from one thing to another: from names to a title, to a venue, to a date."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from site_builder.biblio import names
from site_builder.biblio.dates import MODERN_YEAR
from site_builder.biblio.references.abbreviations import ABBREVIATIONS
from site_builder.biblio.references.authors import byline_of
from site_builder.ingest.shapes.looks import (
    AND_OTHERS,
    COAUTHORS,
    Look,
    has_shape_of_name,
    is_person,
    look_of,
    word_count,
)
from site_builder.ingest.shapes.venues import INSTITUTION, opens_with_journal, possible_venue

GAP = "\0"  # It stands in for what has been taken out of a line, so that the positions of its styles still hold.

_NO_STOP = "".join(rf"(?<!\b{word}\.)" for word in (r"[^\W\d_a-z]", "vs", "St", "Dr", "Prof", "Jr", *ABBREVIATIONS))
_AFTER_SERIES = "|".join(rf"(?<={word}\ [A-EX]\.)" for word in ("Review", "Letters", "Physics", "Society"))
_BREAK = re.compile(
    rf"""[\[【] (?P<square>[^\[\]【】]{{0,100}}) [\]】]
       | [(（] (?P<round>(?:[^()（）]|\([^()]{{0,80}}\)){{0,200}}+) [)）]
       | (?<!\w) ["“] (?P<quoted>(?:[^"“”]|“[^"“”]{{1,80}}”){{8,300}}) ["”] (?!\w|:|\ (?!in\b|by\b|arXiv)[a-z])
       | (?P<dash> \ [-–—]{{1,3}}\ ) | (?P<stop> (?<![.\ ])\.(?:{_NO_STOP}|{_AFTER_SERIES})\ (?![a-z](?!rXiv)) )
       | {GAP}+ | \ ?[|·•]\ | \ /\ """,
    re.VERBOSE,
)
_COMMA = re.compile(r"\((?:[^()]|\([^()]*+\))*+\)|(?P<comma>[,;，] ?(?!\d{3}\b)|(?<=et al\.) )")
_AFFILIATION = re.compile(r" ?\((?:[^()]|\([^()]*+\))*+\)")
_CITATION = re.compile(rf"(?P<names>[A-Z][^\W\dA-Z]+(?: & [A-Z][^\W\dA-Z]+)?),? (?P<year>{MODERN_YEAR})[a-z]?")
_LAST_VENUE = re.compile(rf"(?<=[a-z]) (?=[A-Z]\w*[A-Z]\w* ?(?:{MODERN_YEAR}|['’]\d\d)$)")
_STATUS = re.compile(  # What lists say of a paper in brackets beside its title.
    r"(?:(?:short|long|full|best|invited|student|review|regular|paper|article|award|oral|poster|spotlight|demo|talk"
    r"|presentation|open access|in chinese|special issue.*)\b[ ,]*)+",
    re.I,
)
_SHORTENED_JOURNAL = re.compile(
    rf"(?:[A-Z][a-z]{{0,9}}\. ){{2,4}}(?:{'|'.join(ABBREVIATIONS)})\."
)  # Photochem. Photobiol. Sci.
_EDGES = f" {GAP},;:：|/·•-–—\\"
_MOST_LAYERS = 8
_FACTS = (Look.DATE, Look.VENUE, Look.IDENTIFIER, Look.NUMBER)
PEOPLE = (Look.NAMES, Look.NAME)


class Piece(NamedTuple):
    text: str
    look: Look
    style: str = "text"
    label: str = ""
    url: str = ""
    value: object = None
    field: str = ""


def trimmed(text: str) -> str:
    """Take off the punctuation that joined a piece to its neighbours."""
    for _ in range(_MOST_LAYERS):
        shorter = text.strip(_EDGES).lstrip(".)]】*").rstrip("([【")
        if shorter.startswith(("(", "[")) and not re.search(r"[)\]]", shorter):
            shorter = shorter[1:]
        if shorter.endswith((")", "]")) and not re.search(r"[(\[]", shorter):
            shorter = shorter[:-1]
        if shorter[-2:] in (").", "].", " .") or (shorter.count('"') == 1 and shorter.endswith('"')):
            shorter = shorter[:-1]
        shorter = shorter.removesuffix("“").removeprefix("”")
        if shorter == text:
            break
        text = shorter
    return text


def piece_of(text: str, style: str) -> list[Piece]:
    text = trimmed(text)
    if not any(map(str.isalnum, text)):
        return []
    look = look_of(text)
    if look is not Look.PROSE and re.search(r"(?:\w\w|\d)(?<!\bal)\.$", text):
        text = text[:-1]
        look = look_of(text)
    return [Piece(text, look, style)]


def phrases_of(text: str, style: str, is_set_apart: bool) -> list[Piece]:
    """Cut a text of one style. One that `is_set_apart`, as a bold title is, loses only the facts at its ends."""
    if style == "link" and (cited := _short_citation(text)):
        return cited
    pieces: list[Piece] = []
    start = position = 0
    while start < len(text):
        if (
            position == start
            and not (is_set_apart and ": " in text)
            and not any(piece.look is Look.NAMES for piece in pieces)
        ):
            start = position = start + _take_byline(text[start:], style, pieces)
        found = _BREAK.search(text, position)
        if not found:
            break
        position = found.end()
        within = _within(found, style, text[start : found.start()], is_set_apart)
        if within is not None:
            pieces += [*_at_commas(text[start : found.start()], style, is_set_apart), *within]
            start = position
    return pieces + _at_commas(text[start:], style, is_set_apart)


def _take_byline(text: str, style: str, pieces: list[Piece]) -> int:
    """Add the names with which the text opens, if a style of reference has them so, and return their length."""
    words = text.lstrip(_EDGES + ".)]").replace(GAP, " ")
    byline = byline_of(words) if words[:1].isupper() or words[:3].lower() in ("van", "de ", "von") else None
    if not byline or byline.role != "authors" or byline.is_organisation or COAUTHORS.match(words):
        return 0
    written = trimmed(words[: len(words) - len(byline.rest)])
    is_sure = byline.is_unmistakable or (len(byline.names) > 1 and look_of(written.rstrip(".")) is Look.NAMES)
    goes_on = opens_with_name(byline.rest) and not words[: len(words) - len(byline.rest)].endswith((". ", ": "))
    has_affiliation = re.match(r"\(\D", byline.rest)
    if not re.search(r"\w{3}|[a-z]", written) or not is_sure or goes_on or has_affiliation:
        return 0
    if (
        look_of(written) is Look.VENUE
        or opens_with_journal(words)
        or not (byline.has_initials or words[: len(written) + 1].endswith((".", ":")))
    ):
        return 0
    pieces.append(Piece(written, Look.NAMES, style, value=byline.names))
    return len(text) - len(byline.rest)


def opens_with_name(text: str) -> bool:
    first, *others = re.split(r"[,;] | \(|(?<=\w\w)\. ", text[:200], maxsplit=2)
    return _is_name(first) or (bool(others) and " " not in first and _is_given(others[0]))


def _is_given(text: str) -> bool:
    """Whether the text is what follows the comma in "Example, Ada B."."""
    return bool(re.fullmatch(r"(?:[A-Z]\w+ )?(?:[^\W\da-z]\.[ -]?)+\.?", text))


def _within(found: re.Match[str], style: str, before: str, is_set_apart: bool) -> list[Piece] | None:
    """Return the pieces that a break holds, or None if it is no break after all."""
    after = found.string[found.end() : found.end() + 300]
    is_first, is_last = not trimmed(before), not trimmed(after.partition(GAP)[0])
    if found["quoted"]:
        is_whole = (is_first and is_last) or not (is_set_apart or re.search(r"[a-z] $|: $", before[-3:]))
        is_whole = is_whole or look_of(trimmed(before) or "-") in PEOPLE
        return phrases_of(found["quoted"], "quoted", is_set_apart=True) if is_whole else None
    if found["square"] is not None:
        if not (is_first or is_last) and (before[-1] != " " or re.match(r" ?[a-z]", after)):
            return None
        return _facts_in(found["square"]) or piece_of(found["square"], "tag")
    if found["round"] is not None:
        if found["round"].startswith("@"):
            return [Piece(found["round"][1:], Look.INSTITUTION)]
        if (is_first or is_last) and _STATUS.fullmatch(found["round"]):
            return [Piece(found["round"], Look.WORDS, "badge")]
        if not found["round"].strip(_EDGES):
            return []
        is_affiliation = _is_name(before.rpartition(", ")[2].rpartition("; ")[2]) and not re.search(r"\d\d", found[0])
        facts = (
            None
            if is_affiliation or (re.match(r" [a-z]", after) and not re.search(r"\d{4}", found[0]))
            else _facts_in(found["round"])
        )
        return facts or (piece_of(found["round"], "tag") if is_first and (is_last or after[:1] == " ") else None)
    if found["stop"] and before.lstrip().startswith("J. ") and re.match(r"[A-Z][a-z]{1,6}\.", after):
        return None
    if found["stop"] and _SHORTENED_JOURNAL.match(f"{trimmed(before[-100:])}. {after}"):
        return None
    if found["stop"] and after.partition(".")[0] in ABBREVIATIONS and look_of(trimmed(before) or "-") is Look.VENUE:
        return None
    if found[0] == " / " and style == "quoted":
        return None
    if found["dash"] or found["stop"]:
        following = trimmed(_BREAK.split(after, 1)[0])
        are_words = {look_of(trimmed(before)), look_of(following)} <= {Look.TITLE, Look.WORDS, Look.NAME, Look.PROSE}
        is_subtitle = found["dash"] and look_of(trimmed(before)) is Look.WORDS and look_of(following) is Look.TITLE
        if following and not is_first and are_words and (is_set_apart or is_subtitle):
            return None
    return []


def _short_citation(text: str) -> list[Piece]:
    cited = _CITATION.fullmatch(text)
    if not cited or look_of(text) is Look.VENUE or not is_person(f"A {cited['names'].replace('& ', '')}"):
        return []
    return [Piece(cited["names"], Look.NAMES, value=cited["names"].split(" & ")), Piece(cited["year"], Look.DATE)]


def _facts_in(text: str) -> list[Piece]:
    """Return the pieces of what stands in brackets, if it tells who wrote a paper, or where or when it came out."""
    if "&" in text and (cited := _short_citation(text)):
        return cited
    pieces = _at_commas(text, "text", is_set_apart=False)
    if text.startswith("with ") or any(
        piece.look in (Look.DATE, Look.VENUE, Look.IDENTIFIER, Look.NAMES) for piece in pieces
    ):
        return [piece._replace(style="brackets") for piece in pieces]
    venue = possible_venue(text)
    return [Piece(text, Look.VENUE, "brackets")] if venue and venue.date else []


def _at_commas(text: str, style: str, is_set_apart: bool) -> list[Piece]:
    """Take the facts off the end, and the names off either end. Other commas belong to a title."""
    text = trimmed(text)
    if not text or look_of(text.rstrip(".")) is Look.DATE:
        return piece_of(text, style)
    if is_set_apart and look_of(text) in (Look.TITLE, Look.WORDS) and not re.search(r"[A-Z]\w* ?['’]?\d\d", text[-12:]):
        return piece_of(text, style)
    if (venue := _LAST_VENUE.search(text)) and look_of(text[: venue.start()]) is Look.NAMES:
        return _as_names(text[: venue.start()], style) + piece_of(text[venue.end() :], style)
    title, _, byline = text.rpartition(" by ")
    if word_count(title) > 2 and look_of(", ".join(byline.split(", ")[:2])) is Look.NAMES:
        return piece_of(title, style) + _at_commas(byline, style, is_set_apart)
    parts = list(_parts(text))

    def joined(first: int, last: int) -> str:
        return text[parts[first][0] : parts[last - 1][1]] if first < last else ""

    first = possible_venue(joined(0, 1)) if len(parts) > 1 and not is_set_apart and style != "place" else None
    if first and first.date and first.name and first.is_evident:  # A place and days follow it.
        return [Piece(joined(0, 1), Look.VENUE, style), *_at_commas(joined(1, len(parts)), "place", is_set_apart)]
    start, end = 0, len(parts)
    while end > 1 and look_of(joined(end - 1, end).rstrip(".")) in _FACTS:
        end -= 2 if end > 2 and look_of(joined(end - 2, end).rstrip(".")) is Look.DATE else 1
    before: list[Piece] = []
    if end > 1 and look_of(joined(0, 1)) is Look.DATE:
        before, start = piece_of(joined(0, 1), style), 1
    after = _closing_facts([joined(at, at + 1) for at in range(end, len(parts))], style)
    are_names = _which_are_names([joined(at, at + 1) for at in range(start, end)])
    if not are_names:
        return before + after
    if end - start > 1 and not (is_set_apart or any(are_names)):
        title, last = joined(start, end - 1), joined(end - 1, end)
        if _is_source_after(title, last, after):
            return [*before, *piece_of(title, style), Piece(last, Look.VENUE, style), *after]
    if all(are_names) or (
        look_of(joined(start, end)) is Look.NAMES
        and all(map(_may_be_name, (joined(start, start + 1), joined(end - 1, end))))
    ):
        return before + _as_names(joined(start, end), style) + after
    if are_names[0]:
        cut = start + are_names.index(False)
        rest = joined(cut, end)
        if INSTITUTION.search(rest) and look_of(rest) is not Look.TITLE and " Press" not in rest:
            return [*before, Piece(joined(start, cut), Look.NAMES, style), Piece(rest, Look.INSTITUTION), *after]
        if look_of(joined(start, end)) is Look.NAMES and not after:
            return before + _as_names(joined(start, end), style)
        if not rest[:1].islower() and (cut - start > 1 or after or word_count(rest) > 3):
            return before + _as_names(joined(start, cut), style) + piece_of(rest, style) + after
    elif are_names[-1]:
        cut = end - are_names[::-1].index(False)
        if look_of(joined(cut, end)) is Look.NAMES or (after and word_count(joined(start, cut)) > 2):
            return before + piece_of(joined(start, cut), style) + _as_names(joined(cut, end), style) + after
    return before + piece_of(joined(start, end), style) + after


def _is_source_after(title: str, text: str, facts: list[Piece]) -> bool:
    """An unknown venue shows by its year, or by capitals that the title before it lacks."""
    venue = possible_venue(text)
    if not venue or word_count(title) < 3 or any(piece.look is Look.VENUE for piece in facts):
        return False
    if venue.date:
        return word_count(venue.name) < 3
    return (
        any(piece.look is Look.DATE for piece in facts)
        and " " in text
        and not possible_venue(title.rpartition(": ")[2])
    )


def _which_are_names(parts: list[str]) -> list[bool]:
    """Between names or before initials, a few words of any shape are a name too."""
    are_names = [False, *(_is_name(part) or _is_given(part) for part in parts), False]
    for at, part in enumerate(parts, 1):
        is_between = are_names[at - 1] and are_names[at + 1]
        is_family = at < len(parts) and _is_given(parts[at]) and not part.split()[-1].islower()
        if (is_between or is_family) and word_count(_AFFILIATION.sub("", part)) <= 3:
            are_names[at] = True
    last = max((at for at, part in enumerate(parts, 1) if INSTITUTION.search(_AFFILIATION.sub("", part))), default=0)
    if last > 1 and all(are_names[1:last]):  # After the last name and its institution comes an address.
        are_names[last:] = [False] * len(are_names[last:])
    return are_names[1:-1]


def _parts(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of what stands between commas. Brackets stay whole."""
    start = 0
    for found in _COMMA.finditer(text):
        if found["comma"] and found.end() < len(text):
            if text[start : found.start()].strip():
                yield start, found.start()
            start = found.end()
    yield start, len(text)


def _closing_facts(texts: list[str], style: str) -> list[Piece]:
    pieces: list[Piece] = []
    for text in texts:
        if pieces and look_of(date := f"{pieces[-1].text}, {text.rstrip('.')}") is Look.DATE:
            pieces[-1] = Piece(date, Look.DATE, style)
        else:
            pieces += piece_of(text, style)
    return pieces


def _is_name(text: str) -> bool:
    text = re.sub(r"^(?:and|&|with) ", "", _AFFILIATION.sub("", text).strip(_EDGES))
    is_end_of_name = (names.INITIALS.fullmatch(text) and "." in text) or names.SUFFIX.fullmatch(text)
    return bool(text) and bool(is_end_of_name or AND_OTHERS.fullmatch(text) or look_of(text.rstrip(".")) in PEOPLE)


def _may_be_name(text: str) -> bool:
    return _is_name(text) or has_shape_of_name(re.sub(r"^(?:and|&) ", "", text).rstrip("."))


def _as_names(text: str, style: str) -> list[Piece]:
    pieces = piece_of(text, style)
    return [
        piece if piece.look is Look.NAME or not re.search("[,;.(]", text) else piece._replace(look=Look.NAMES)
        for piece in pieces
    ]
