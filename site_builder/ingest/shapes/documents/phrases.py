"""A line as its phrases, and what each may be, given its style, its joint and its neighbours.

Nothing is decided here. To the points of fits.py come those for keeping or changing the role at each joint.
roles.py finds the reading with the most.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from site_builder.biblio import names
from site_builder.ingest.shapes.documents.fits import (
    AND,
    AS_INSTITUTION,
    AS_TOWN,
    EVIDENT_VENUE,
    INITIALS,
    Role,
    fits_of,
)
from site_builder.ingest.shapes.documents.joints import LAST_INITIAL, spans_of
from site_builder.ingest.shapes.documents.tree import Mark
from site_builder.ingest.shapes.looks import (
    AND_OTHERS,
    COUNTRY,
    Look,
    is_paper_url,
    is_surname,
    look_of,
    word_count,
)

GAP = "\0"  # It stands in for what has been taken out of a line, so that the positions of its styles still hold.
SET_APART = ("heading", "bold", "link", "quoted")


class Phrase(NamedTuple):
    text: str
    start: int
    end: int
    style: str
    url: str
    is_parted: bool  # By more than a comma or the like.
    bracket: str  # The one that it stands in, if any.
    joint: str  # The kind of joint before it.
    fits: list[float]  # By role.
    keeps: list[float]  # For each role to go on across the joint.
    ends: list[float]  # For each role to end at the joint.


# The points for going on across a joint in each role, and last those for a change of role.
_JOINTS = {
    #            title names venue numbers aside remark change
    "line":      (0,    0,    0,    0,      0,    0,     0),
    "bar":       (-7,  -2,   -7,    0,      0,    0,     0),
    "stop":      (-3.5, -5,  -4.5,  0,      0,    0.5,   0),
    "question":  (-1.5, -9,  -9,   -9,      0,    0.5,   0),
    "shortened": (-1.5, -5,   1,    0,      0,    0.5,  -1),
    "initial":   (-1,   0,   -0.5,  0,      0,    0.5,  -1.5),
    "semicolon": (-2,   1,   -4,    0,      0,    0.5,   0),
    "dash":      (-2.5, -4,  -2.5,  0,      0,    0.5,   0),
    "colon":     (1,   -7,   -1.5,  0,      0,    0.5,  -0.5),
    "comma":     (-0.5, 0.7, -2,    0,      0,    0.5,   0),
    "bracket":   (-0.3, -1,  -1,    0,      0,    0.5,   0),
    "style":     (-0.7, -1,  -1,    0,      0,    0.5,  -0.5),
    "space":     (0,   -3,    0,    0,      0,    0.5,  -1.5),
}  # fmt: skip
_SOFT_JOINTS = ("comma", "colon", "space", "question")
_QUOTED = re.compile(
    r"""(?<!\w) (?<!\b[a-z]{2}\ )(?<!\b[a-z]{3}\ )(?<!\b[a-z]{4}\ )
        (?: ["“«] (?:[^"“”«»]|“[^"“”]{1,80}”){4,300} ["”»] | „ [^„“”]{4,300} [“”]
                  | ['‘] (?:[^'‘’]|(?<=\w)['’](?=\w)){12,300} ['’] ) (?!\w|:|\ (?!in\b|by\b|arXiv)[a-z]{2})""",
    re.VERBOSE,
)
STATUS = re.compile(  # What lists say of a paper in brackets beside its title.
    r"(?i:(?:short|long|full|best|invited|student|review|regular|paper|article|award|oral|poster|spotlight|demo|talk"
    r"|presentation|open access|in press|under review|forthcoming|in chinese|special issue.*)\b[ ,]*)+"
)
_CLASS_WORD = re.compile(r"title|authors?(?![a-z])|venue|journal|periodical|conference|abstract|bibtex", re.I)
_ROLE_OF_CLASS = {"title": Role.TITLE, "author": Role.NAMES, "authors": Role.NAMES}
_ROLE_OF_CLASS |= dict.fromkeys(("venue", "journal", "periodical", "conference"), Role.VENUE)
_STYLES = ("quoted", "tag", "link", "bold", "italic")  # Of several that a phrase has, the first counts.


def label_in_classes(classes: str) -> str:
    words = _CLASS_WORD.findall(classes)
    return words[-1].lower() if words and "subtitle" not in classes else ""


def phrases_of(text: str, marks: Sequence[Mark], base: str) -> list[Phrase]:
    """The `base` is the style of what no mark covers."""
    marks = _with_implied_marks(text, marks)
    long = {mark for mark in marks if word_count(text[mark.start : mark.end].strip(f"{GAP} ")) > 2}
    phrases: list[Phrase] = []
    brackets: list[str] = []
    last, position = set[Mark](), 0
    for start, end, joint, own, at_end in spans_of(text, marks, long):
        between, words = text[position:start], text[start:end]
        is_within_brackets = _follow_brackets(between, brackets)
        style, url = _style(own if own & at_end else set(), base), next((mark.url for mark in own if mark.url), "")
        is_parted = own != last or joint not in _SOFT_JOINTS or ")" in between
        *keeps, change = _JOINTS[joint]
        points = list(fits_of(words)), keeps, [change] * len(Role)
        phrases.append(
            phrase := Phrase(words, start, end, style, url, is_parted, "".join(brackets[:1]), joint, *points)
        )
        _weigh_marks(phrase, own, last, long, is_heading=base == "heading")
        if len(phrases) == 2 or (2 < len(phrases) < 5 and phrases[-3].bracket):
            _weigh_opening(phrases[-2], phrase)
        if phrase.bracket:
            _weigh_brackets(phrase, text[start - 1 : start] + text[end : end + 1], opens_line=bool(phrases[0].bracket))
        phrase.keeps[Role.VENUE] -= 8 * ("]" in between) + 2 * (")" in between)
        phrase.ends[Role.TITLE] -= 3 * is_within_brackets
        phrase.ends[Role.ASIDE] -= 3 * (joint == "colon")
        _follow_brackets(words, brackets)
        last, position = at_end, end
    source = next((at for at, phrase in enumerate(phrases) if at and phrase.text in ("In", "En", "Dans")), len(phrases))
    for phrase in phrases[source:]:  # A title there is that of the book.
        phrase.fits[Role.TITLE] -= 5
    _weigh_lists(text, phrases)
    _weigh_towns(phrases)
    _weigh_names(phrases)
    return phrases


def _with_implied_marks(text: str, marks: Sequence[Mark]) -> list[Mark]:
    """Quotes and the class "title" set words apart too, but not a quotation that only opens a bold title."""
    reach = {mark.start: mark.end for mark in reversed(marks) if mark.style in SET_APART}
    quotes = [
        Mark(found.start() + 1, found.end() - 1, "quoted")
        for found in _QUOTED.finditer(text)
        if not re.match(r"[?!] \w", text[found.end() : reach.get(found.start(), 0)])
    ]
    titles = {mark for mark in marks if mark.style == "span" and label_in_classes(mark.classes) == "title"}
    return [mark._replace(style="bold") if mark in titles else mark for mark in marks] + quotes


def _follow_brackets(between: str, brackets: list[str]) -> bool:
    """Keep the list of open brackets up to date, and tell whether one stays open across the joint."""
    fewest = len(brackets)
    for sign in between:
        if sign in "([（【":
            brackets.append("(" if sign in "(（" else "[")
        elif sign in ")]）】" and brackets:
            brackets.pop()
            fewest = min(fewest, len(brackets))
    return fewest > 0


def _style(marks: set[Mark], base: str) -> str:
    styles = {mark.style for mark in marks}
    return next((style for style in _STYLES if style in styles), base)


def _weigh_marks(phrase: Phrase, own: set[Mark], last: set[Mark], long: set[Mark], is_heading: bool) -> None:
    """A title is often set apart, and then it neither runs over the edge of its style nor stops short of it."""
    fits, keeps, ends = phrase.fits, phrase.keeps, phrase.ends
    opens = any(mark.style in SET_APART for mark in (own - last) & long) or (is_heading and phrase.joint == "line")
    if opens and fits[Role.VENUE] < EVIDENT_VENUE:
        points = 4 if phrase.style == "quoted" or is_paper_url(phrase.url) else 2
        fits[Role.TITLE] += points
        keeps[Role.TITLE] -= points
        fits[Role.NAMES] += 1.5 * (fits[Role.NAMES] >= 2) if points == 2 else -1.5
    elif phrase.style == "italic" and own != last:
        fits[Role.VENUE] += 1 if fits[Role.NAMES] < 2 else 0.3
        fits[Role.TITLE] += 0.5
    if any(mark.style != "span" for mark in (own ^ last) & long):
        is_over = (
            phrase.joint != "colon"
            and phrase.text[0].isupper()
            and any(mark.style in SET_APART for mark in last & long - own)
        )
        keeps[Role.TITLE] -= 7 if is_over else 4
        keeps[Role.TITLE] -= 6 * bool(phrase.url and any(mark.url for mark in last))
        if not phrase.url:
            keeps[Role.VENUE] -= 1
    elif is_heading or any(mark.style != "span" for mark in own & last & long):
        keeps[Role.TITLE] = max(keeps[Role.TITLE], -0.5)
        keeps[Role.VENUE] += 1.5
        for role in (Role.TITLE, Role.NAMES, Role.ASIDE):
            ends[role] -= 2.5
        ends[Role.VENUE] -= phrase.joint == "colon"
    elif phrase.joint not in ("colon", "dash") and any(mark.url for mark in last - own):
        keeps[Role.TITLE] -= 3
    for mark in own - last:
        if mark.classes and (told := _ROLE_OF_CLASS.get(label_in_classes(mark.classes))) is not None:
            fits[told] += 3 if told is Role.TITLE else 2


def _weigh_brackets(phrase: Phrase, around: str, opens_line: bool) -> None:
    """Brackets hold a tag or a status, unless their words are plainly a venue or a date."""
    fits = phrase.fits
    is_tag = around == "[]" or (around == "()" and phrase.joint == "line")
    is_tag = is_tag and max(fits[Role.VENUE], fits[Role.NUMBERS]) < 2 and word_count(phrase.text) < 5
    if is_tag or STATUS.fullmatch(phrase.text):
        fits[Role.ASIDE], fits[Role.VENUE] = 3.5, min(fits[Role.VENUE], 2)
    if phrase.bracket == "[" and opens_line:
        fits[Role.TITLE] -= 2.5
        fits[Role.ASIDE] += 1.5 * (max(fits[Role.NAMES : Role.ASIDE]) < 2)


def _weigh_towns(phrases: Sequence[Phrase]) -> None:
    """What stands before a country or after an institution is a town."""
    for before, phrase in pairwise(phrases):
        if phrase.joint != "comma" or phrase.fits[Role.NUMBERS] > 0:
            continue
        if COUNTRY.fullmatch(phrase.text):
            before.fits[Role.ASIDE] = max(before.fits[Role.ASIDE], AS_TOWN)
            before.fits[Role.NAMES] -= 2 * (before.fits[Role.NAMES] < 3)
        elif before.fits[Role.ASIDE] == AS_INSTITUTION:
            phrase.fits[Role.ASIDE] = max(phrase.fits[Role.ASIDE], AS_TOWN)


def _weigh_opening(first: Phrase, second: Phrase) -> None:
    """Many titles open with a short name: "Wet Stones: A Survey", "SOSP - A Sieve"."""
    if first.bracket or re.search(r"\d\d$", first.text) or first.fits[Role.NAMES] > 2:
        return
    is_venue = first.fits[Role.VENUE] >= EVIDENT_VENUE
    second.keeps[Role.VENUE] -= 4 * (is_venue and second.joint == "colon")  # "Reef Letters: Wet Stones: A Survey"
    if second.joint == "colon" and not (is_venue and word_count(first.text) > 2):
        second.ends[Role.VENUE] -= 5
        second.ends[Role.NAMES] -= 2
    elif second.joint == "comma" and re.match(r"\w+, \w+ (?:and|&) ", f"{first.text}, {second.text}"):
        second.keeps[Role.VENUE] += 4 * (second.fits[Role.VENUE] >= EVIDENT_VENUE)  # "Sand, Salt and Sea Conference"
    elif second.joint == "dash" and word_count(first.text) < 3:
        second.keeps[Role.TITLE] += 2.5


def _weigh_lists(text: str, phrases: Sequence[Phrase]) -> None:
    """Words that are no name by themselves may be one in a list: "Example, Ada and Sample, Bo"."""
    starts = [at for at, phrase in enumerate(phrases) if phrase.joint not in ("comma", "semicolon", "initial")]
    for start, end in pairwise([*starts, len(phrases)]):
        weak = [phrase for phrase in phrases[start:end] if -4 < phrase.fits[Role.NAMES] < 2]
        if weak and end - start > 2 and look_of(text[phrases[start].start : phrases[end - 1].end]) is Look.NAMES:
            for phrase in weak:
                phrase.fits[Role.NAMES] = max(0, phrase.fits[Role.NAMES]) + 0.9


def _weigh_names(phrases: Sequence[Phrase]) -> None:
    """Follow a list of names. Initials need a family name on one side, and a whole name needs no further word."""
    has_family = is_whole = is_affiliation = False  # Of the name that the phrase before belongs to.
    for before, phrase, after in zip([None, *phrases], phrases, [*phrases[1:], None], strict=False):
        fits, parts = phrase.fits, AND.split(phrase.text)
        is_affiliation = phrase.bracket == "(" and (is_affiliation or (is_whole and not (before and before.bracket)))
        if is_affiliation:
            if fits[Role.VENUE] < EVIDENT_VENUE and fits[Role.NAMES] < 3 and fits[Role.NUMBERS] < 1:
                fits[Role.ASIDE], fits[Role.NAMES] = 2, -2
            continue
        is_initials = bool(INITIALS.fullmatch(parts[0]))
        ends_name = phrase.joint == "initial" and not has_family
        has_initials = after and after.joint == "comma" and INITIALS.fullmatch(AND.split(after.text)[0])
        opens_name = bool(has_initials) and fits[Role.NAMES] < 2
        if (ends_name or opens_name) and -4 < fits[Role.NAMES] < 2 and word_count(phrase.text) < 5:
            fits[Role.NAMES], fits[Role.TITLE] = 2, fits[Role.TITLE] - 1
            phrase.ends[Role.NAMES] -= 4 * (ends_name and " " not in phrase.text)
        elif phrase.joint == "initial" and has_family and parts[0] and not is_initials:
            phrase.keeps[Role.NAMES], phrase.ends[Role.NAMES] = -4 * (not AND_OTHERS.match(phrase.text)), 0.5
        elif is_whole and is_surname(phrase.text) and " " not in phrase.text:
            phrase.keeps[Role.NAMES] -= 2.5
        if len(parts) > 1 or not is_initials:
            was_vancouver = bool(before and phrase.joint == "comma" and names.INITIALS_LAST.fullmatch(before.text))
            is_open = bool(LAST_INITIAL.search(parts[-1][-2:])) and not was_vancouver
            has_family = not is_open and fits[Role.NAMES] > -1
            is_alone = opens_name or is_surname(phrase.text)
            is_whole = has_family and fits[Role.NAMES] >= 2 and (ends_name or not is_alone)
        elif is_whole and phrase.joint != "initial":
            has_family = is_whole = False
        else:
            is_whole = has_family
