"""A line as its phrases, which end at each mark of punctuation or change of style, and what each may be.

Nothing is decided here. Each phrase gets points for each role, and so does keeping or changing the role at the joint
before it. A point is a slight hint and four are strong evidence. roles.py finds the reading with the most.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from site_builder.biblio import names
from site_builder.biblio.dates import MODERN_YEAR, MONTH
from site_builder.biblio.references.abbreviations import ABBREVIATIONS
from site_builder.ingest.shapes.documents.tree import Mark
from site_builder.ingest.shapes.looks import (
    AND_OTHERS,
    COUNTRY,
    DATE,
    HAN_NAME,
    NAME_MARKS,
    SPEAKS,
    Look,
    has_shape_of_name,
    is_paper_url,
    is_person,
    is_surname,
    look_of,
    word_count,
)
from site_builder.ingest.shapes.venues import INSTITUTION, LEAD_IN, NAMES_A_SOURCE, possible_venue
from site_builder.text.patterns import any_of

GAP = "\0"  # It stands in for what has been taken out of a line, so that the positions of its styles still hold.
SET_APART = ("heading", "bold", "link", "quoted")
NEVER = -50.0


class Role(IntEnum):
    TITLE = 0
    NAMES = 1
    VENUE = 2
    NUMBERS = 3  # A date, a volume, pages.
    ASIDE = 4  # A tag, a place, an award.
    REMARK = 5  # Running text.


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
_KINDS_OF_JOINT = {"bar": "|·•/\0", "question": "?!", "semicolon": ";；", "colon": ":：", "comma": ",，、…"}
_KINDS_OF_JOINT |= {"stop": ".。", "dash": "-–—", "bracket": "()[]（）【】"}
_ABBREVIATION = any_of(*ABBREVIATIONS)
_NICKNAME = re.compile(r"(?<=[a-z])\ [('‘“\"][A-Z][a-z]+[)'’”\"](?=\ [A-Z][a-z])")
_JOINT = re.compile(
    rf"""(?P<none> {_NICKNAME.pattern}
           | (?<!\w)(?<![A-Z]\.\ ) J\.\ (?:[A-Z][a-z]{{1,9}}\.\ ){{0,3}} (?={_ABBREVIATION}\b)       # J. Mar. Sci
           | (?<![a-z]) {_ABBREVIATION} \.(?:,(?=\ {_ABBREVIATION}\.))? \ (?=[A-Z]|o[fn]\ ) )         # Proc. of
       | [,;，；、…：。|·•\0()\[\]（）【】"“”„«»<>] | [.?!:](?![\w/-]) | (?<!\S)(?:[-–—]{{1,3}}|/)(?!\S)
       | (?<=^{MODERN_YEAR})-(?=[A-Z])                                                               # 2020-ICML
       | (?<=\w\w[^\W\dA-Z])\.(?=[A-Z][a-z])                                                         # Tides.Nature
       | (?<=[A-Z]\.\ )[A-Z][a-z]+(?=\ {MODERN_YEAR})                                                # A. Example 2020
       | (?<!ed)\ (?=by\ [A-Z](?:\w+|\.)\ [A-Z])                                                     # by Ada Example
       | \ (?=\w*[A-Z]\w*[A-Z]\ ?(?:{MODERN_YEAR}|['’]\d\d)(?!\ ?\w))                                # ICML 2020
       | \ (?=\d+(?:st|nd|rd|th)\ [A-Z]\w*\ [A-Z])                                                   # 9th Shore Meeting
       | \ (?=(?:[Vv]ol|pp)\b | (?!{MODERN_YEAR})\d+(?:[-–]\d+)?\ ?(?:[,:(\0]|\.?$))                 # Reefs 12(3)""",
    re.VERBOSE,
)
_QUOTED = re.compile(
    r"""(?<!\w) (?<!\b[a-z]{2}\ )(?<!\b[a-z]{3}\ )(?<!\b[a-z]{4}\ )
        (?: ["“«] (?:[^"“”«»]|“[^"“”]{1,80}”){4,300} ["”»] | „ [^„“”]{4,300} [“”]
                  | ['‘] (?:[^'‘’]|(?<=\w)['’](?=\w)){12,300} ['’] ) (?!\w|:|\ (?!in\b|by\b|arXiv)[a-z]{2})""",
    re.VERBOSE,
)
_NUMBERS = re.compile(
    rf"""(?: [\W_] | \d++(?:[a-zA-Z]|st|nd|rd|th)?\b
           | (?:[a-z]{{1,4}}|[A-Z]{{1,2}}(?!{MODERN_YEAR}\b))\d{{3,}}+\b | [eES]\d++
           | {MONTH}\b | p(?=\.\ ?\d) | (?i:pp|vol|volume|no|nr|number|issue|pages?|article|art|suppl)(?![a-z]) )++""",
    re.VERBOSE,
)
_BEFORE_NAMES = re.compile(r"^(?:(?:[Jj]oint(?:ly)? (?:work )?)?[Ww]ith|[Bb]y)(?: |$)")
_AND = re.compile(rf"(?:^| ){names.AND}(?: |$)")
_INITIALS = re.compile(rf"(?:{names.CAPITAL}(?:\.? ?-?|\.?-[a-z]\.?)){{1,4}}(?: {names.SMALL_WORD})?")
_LAST_INITIAL = re.compile(rf"(?:^|[ .-]){names.CAPITAL}$")
_SHORTENED = re.compile(r"[A-Z][a-z]{1,7}")
_SURELY_SHORTENED = re.compile(rf"\b{_ABBREVIATION}$")
_THESIS = re.compile(r"(?:Ph\.? ?D\.?|Doctoral|Master['’]?s|MSc) (?i:thesis|dissertation)")
_LOCANT = re.compile(r"\b[A-Z],[A-Z]-")  # "N,N-Dimethyl"
_NO_STOP = re.compile(r"\W(?:et|vs|St|Dr|Prof|e\.g|i\.e|U\.S)$")
_OPEN_END = re.compile(r"(?:\b(?:of|on|the|an?|for|to|from|and|via|using|\d+(?:st|nd|rd|th))|[&-])$")
_GOES_ON = re.compile(r"(?!(?:by|with|joint|to|pp?|vol|no|et|van|von|de|accepted|published)\b)[a-z]+\b(?!\d)")
_SMALL_WORDS = {*"of on in and for the at to a an de für y la".split(), *names.PARTICLES}
STATUS = re.compile(  # What lists say of a paper in brackets beside its title.
    r"(?i:(?:short|long|full|best|invited|student|review|regular|paper|article|award|oral|poster|spotlight|demo|talk"
    r"|presentation|open access|in press|under review|forthcoming|in chinese|special issue.*)\b[ ,]*)+"
)
_CLASS_WORD = re.compile(r"title|authors?(?![a-z])|venue|journal|periodical|conference|abstract|bibtex", re.I)
_ROLE_OF_CLASS = {"title": Role.TITLE, "author": Role.NAMES, "authors": Role.NAMES}
_ROLE_OF_CLASS |= dict.fromkeys(("venue", "journal", "periodical", "conference"), Role.VENUE)
_STYLES = ("quoted", "tag", "link", "bold", "italic")  # Of several that a phrase has, the first counts.
_MOST_WORDS_THAT_COUNT = 10
_EVIDENT_VENUE = 4  # The fewest points of words that are a venue wherever they stand.
_AS_INSTITUTION, _AS_TOWN = 1.5, 1.4  # Their points as an aside.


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
    for start, end, joint, own, at_end in _spans(text, marks, long):
        between, words = text[position:start], text[start:end]
        is_within_brackets = _follow_brackets(between, brackets)
        style, url = _style(own if own & at_end else set(), base), next((mark.url for mark in own if mark.url), "")
        is_parted = own != last or joint not in _SOFT_JOINTS or ")" in between
        *keeps, change = _JOINTS[joint]
        points = list(_fits(words)), keeps, [change] * len(Role)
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


def _spans(text: str, marks: Sequence[Mark], long: set[Mark]) -> list[tuple[int, int, str, set[Mark], set[Mark]]]:
    """Return the start and end of each phrase, its joint, and the marks on its first and last word."""
    edges = {0, len(text), *(edge for found in _JOINT.finditer(text) if not found["none"] for edge in found.span())}
    for mark in marks:
        pair = (min(mark.start, len(text)), min(mark.end, len(text)))
        edges |= {edge for edge in pair if mark in long or not text[max(0, edge - 1) : edge + 1].isalnum()}
    parts = [
        (end - len(words.lstrip()), start + len(words.rstrip()))
        for start, end in pairwise(sorted(edges))
        if any(map(str.isalnum, words := text[start:end]))
    ]
    covering: list[set[Mark]] = [set() for _ in parts]
    for mark in marks:
        for at in range(bisect_left(parts, (mark.start,)), bisect_left(parts, (mark.end,))):
            covering[at].add(mark)
    spans = [(*part, "line", own, own) for part, own in zip(parts[:1], covering, strict=False)]
    for (before, (start, end)), (last, own) in zip(pairwise(parts), pairwise(covering), strict=True):
        words, between = text[start:end], text[before[1] : start]
        joint = _joint(text[slice(*before)], between, words, own != last, closes_style=bool(last & long - own))
        if joint == "shortened" and spans[-1][2] != "initial" and re.match(rf"{_ABBREVIATION}\b", words):
            joint = ""
        if joint:
            spans.append((start, end, joint, own, own))
        else:
            spans[-1] = (spans[-1][0], end, *spans[-1][2:4], own)
    return spans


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


def _joint(before: str, between: str, after: str, changes_style: bool, closes_style: bool) -> str:
    """Return the kind of joint, or "" where the words plainly run on."""
    kind = next((kind for kind, signs in _KINDS_OF_JOINT.items() if not set(signs).isdisjoint(between)), "")
    if kind == "stop" and between.startswith(".") and not closes_style:
        if _NO_STOP.search(f" {before[-6:]}") or (
            after[0].isdigit() and before[-1].isalpha() and _NUMBERS.fullmatch(f"{before}.1")
        ):
            return ""
        if _LAST_INITIAL.search(before[-2:]):
            return "initial"
        if _SHORTENED.fullmatch(before) and _SHORTENED.fullmatch(after.partition(".")[0]):
            return "shortened"
        if _SURELY_SHORTENED.fullmatch(after) and re.search(rf"\b{_ABBREVIATION}\. ", before):  # "Trans. Wet. Syst."
            return ""
    if between == " " and not changes_style and re.fullmatch(MONTH, before):
        return ""
    if _LOCANT.search(before[-2:] + between[:2] + after[:2]):
        return ""
    is_tight = " " not in between and between.isascii() and kind != "bar"
    goes_on = not kind and _GOES_ON.match(after)
    if kind in ("", "bracket") and not closes_style and (goes_on or _OPEN_END.search(before[-6:])):
        return ""
    if (
        is_tight
        and not changes_style
        and ((between == "-" and not before.isdigit()) or ((before[-1] + after[0]).isdigit() and between != "("))
    ):
        return ""
    return kind or ("style" if changes_style or between.strip() else "space")


@lru_cache(maxsize=4096)
def _fits(text: str) -> tuple[float, ...]:
    """Give the points for a phrase's own words."""
    length = min(word_count(text), _MOST_WORDS_THAT_COUNT)
    lower = sum(word.islower() and word.isalpha() and word not in _SMALL_WORDS for word in text.split())
    aside, remark = -0.3 - 0.15 * length, 0.55 * length - 1.2
    if DATE.fullmatch(text) or (_NUMBERS.fullmatch(text) and re.search(MONTH, text) and " " in text):
        return -2, NEVER, -1, 3, -1, 0
    if _NUMBERS.fullmatch(text):
        return -0.5, -0.5 if len(text) < 3 else NEVER, -1.5, 1, -1, 0
    if text.startswith(("@", "ISBN", "ISSN")) or _THESIS.fullmatch(text):
        return -8, -8, -8, NEVER, 1.5, 0
    people, venue = _fit_as_names(text), _fit_as_venue(text, length, lower)
    title = 0.6 * length + bool(lower) - 0.4 * (length == 1)
    if people >= 2 and (venue < _EVIDENT_VENUE or people >= 4):
        title = min(title, 2) - 0.9 * people + 0.3
        venue -= 3 * (people > 2.5)
    elif venue >= _EVIDENT_VENUE:
        title, people = title - 2, people - 3
    elif venue > 2 and length < 4:
        title -= 1
    if COUNTRY.fullmatch(text) or (length < 8 and INSTITUTION.search(text)):
        title, venue, aside = title - 2.5, venue - 1, _AS_INSTITUTION
    return title, people, venue, NEVER, aside, remark + 4 * bool(length > 4 and SPEAKS.match(text))


def _fit_as_names(text: str) -> float:
    listed = AND_OTHERS.sub("", _BEFORE_NAMES.sub("", NAME_MARKS.sub("", _NICKNAME.sub("", text))))
    if word_count(listed) > 12 and " and " not in listed:
        return -20
    parts = [part.strip() for part in _AND.split(listed) if part.strip()]
    if not text.isascii() and re.fullmatch(rf"{HAN_NAME}等?|等", listed):
        return 1
    points = sum(map(_fit_as_name, parts)) + (4 if AND_OTHERS.search(text) else 0)
    return points + 1.5 * (" & " in text) + (0.5 if _AND.match(text) else 1.5 if _BEFORE_NAMES.match(text) else 0)


def _fit_as_name(text: str) -> float:
    if _INITIALS.fullmatch(text) or names.SUFFIX.fullmatch(text):
        return 2 if len(text.replace("-", "")) < 3 or "." in text else -1
    if is_surname(text):
        return -1 if not is_person(f"Ada {text}") else 1.8 if " " in text else 0.5  # "Di Example" may be whole.
    if re.search(rf"\b{names.BODY}$", text) and possible_venue(text):
        return 2.6
    if is_person(text):
        return 3 if any((len(word) < 3 and word.isupper()) or "." in word for word in text.split()[1:]) else 2
    if word_count(text) == 5 and all(is_person(f"Ada {word}") for word in text.split()):
        return 0.5  # A long name, or a short title.
    if not has_shape_of_name(text):
        is_lower_name = word_count(text) < 4 and is_person(text.title())
        return -1.5 if is_lower_name else -3 if " " not in text else -5 - word_count(text)
    return -0.5


def _fit_as_venue(text: str, length: int, lower: int) -> float:
    lead = 2.5 * bool(LEAD_IN.match(f"{text} "))
    if text[:3].lower() == "in ":  # So may a title begin or go on.
        lead = 0 if lower else 2.5 if text[0] == "I" else 1
    if lower > 3 and not lead and not NAMES_A_SOURCE.search(text):
        return -lower
    venue = None if re.search(r"\w\.(?:com|org|net|io|[a-z]{2})$", text) else possible_venue(text)
    if venue and venue.is_evident:
        return _EVIDENT_VENUE + 0.5 * length + lead
    if venue:
        return (
            0.3
            + 0.3 * min(length, 8 - length)
            + 1.5 * (text == "J")
            + lead
            + 1.5 * bool(venue.date)
            + 1.5 * bool(_SURELY_SHORTENED.search(text))
        )
    if NAMES_A_SOURCE.search(text):
        return 2.5 + 0.5 * length + lead - 0.3 * lower
    return (
        lead
        + 0.3 * min(length, 7 - length)
        - 0.8 * lower
        - (0 if lead or (lower and text[0].isupper()) or names.is_east_asian(text) else 4)
    )


def _weigh_marks(phrase: Phrase, own: set[Mark], last: set[Mark], long: set[Mark], is_heading: bool) -> None:
    """A title is often set apart, and then it neither runs over the edge of its style nor stops short of it."""
    fits, keeps, ends = phrase.fits, phrase.keeps, phrase.ends
    opens = any(mark.style in SET_APART for mark in (own - last) & long) or (is_heading and phrase.joint == "line")
    if opens and fits[Role.VENUE] < _EVIDENT_VENUE:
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
            before.fits[Role.ASIDE] = max(before.fits[Role.ASIDE], _AS_TOWN)
            before.fits[Role.NAMES] -= 2 * (before.fits[Role.NAMES] < 3)
        elif before.fits[Role.ASIDE] == _AS_INSTITUTION:
            phrase.fits[Role.ASIDE] = max(phrase.fits[Role.ASIDE], _AS_TOWN)


def _weigh_opening(first: Phrase, second: Phrase) -> None:
    """Many titles open with a short name: "Wet Stones: A Survey", "SOSP - A Sieve"."""
    if first.bracket or re.search(r"\d\d$", first.text) or first.fits[Role.NAMES] > 2:
        return
    is_venue = first.fits[Role.VENUE] >= _EVIDENT_VENUE
    second.keeps[Role.VENUE] -= 4 * (is_venue and second.joint == "colon")  # "Reef Letters: Wet Stones: A Survey"
    if second.joint == "colon" and not (is_venue and word_count(first.text) > 2):
        second.ends[Role.VENUE] -= 5
        second.ends[Role.NAMES] -= 2
    elif second.joint == "comma" and re.match(r"\w+, \w+ (?:and|&) ", f"{first.text}, {second.text}"):
        second.keeps[Role.VENUE] += 4 * (second.fits[Role.VENUE] >= _EVIDENT_VENUE)  # "Sand, Salt and Sea Conference"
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
        fits, parts = phrase.fits, _AND.split(phrase.text)
        is_affiliation = phrase.bracket == "(" and (is_affiliation or (is_whole and not (before and before.bracket)))
        if is_affiliation:
            if fits[Role.VENUE] < _EVIDENT_VENUE and fits[Role.NAMES] < 3 and fits[Role.NUMBERS] < 1:
                fits[Role.ASIDE], fits[Role.NAMES] = 2, -2
            continue
        is_initials = bool(_INITIALS.fullmatch(parts[0]))
        ends_name = phrase.joint == "initial" and not has_family
        has_initials = after and after.joint == "comma" and _INITIALS.fullmatch(_AND.split(after.text)[0])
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
            is_open = bool(_LAST_INITIAL.search(parts[-1][-2:])) and not was_vancouver
            has_family = not is_open and fits[Role.NAMES] > -1
            is_alone = opens_name or is_surname(phrase.text)
            is_whole = has_family and fits[Role.NAMES] >= 2 and (ends_name or not is_alone)
        elif is_whole and phrase.joint != "initial":
            has_family = is_whole = False
        else:
            is_whole = has_family
