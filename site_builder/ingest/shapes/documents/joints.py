"""Cuts a line at each mark of punctuation or change of style, unless its words plainly run on there."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from site_builder.biblio import names
from site_builder.biblio.dates import MODERN_YEAR, MONTH
from site_builder.ingest.shapes.documents.fits import ABBREVIATION, NICKNAME, NUMBERS, SURELY_SHORTENED
from site_builder.ingest.shapes.documents.tree import Mark

_KINDS_OF_JOINT = {"bar": "|·•/\0", "question": "?!", "semicolon": ";；", "colon": ":：", "comma": ",，、…"}
_KINDS_OF_JOINT |= {"stop": ".。", "dash": "-–—", "bracket": "()[]（）【】"}
_JOINT = re.compile(
    rf"""(?P<none> {NICKNAME.pattern}
           | (?<!\w)(?<![A-Z]\.\ ) J\.\ (?:[A-Z][a-z]{{1,9}}\.\ ){{0,3}} (?={ABBREVIATION}\b)       # J. Mar. Sci
           | (?<![a-z]) {ABBREVIATION} \.(?:,(?=\ {ABBREVIATION}\.))? \ (?=[A-Z]|o[fn]\ ) )         # Proc. of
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
LAST_INITIAL = re.compile(rf"(?:^|[ .-]){names.CAPITAL}$")
_SHORTENED = re.compile(r"[A-Z][a-z]{1,7}")
_LOCANT = re.compile(r"\b[A-Z],[A-Z]-")  # "N,N-Dimethyl"
_NO_STOP = re.compile(r"\W(?:et|vs|St|Dr|Prof|e\.g|i\.e|U\.S)$")
_OPEN_END = re.compile(r"(?:\b(?:of|on|the|an?|for|to|from|and|via|using|\d+(?:st|nd|rd|th))|[&-])$")
_GOES_ON = re.compile(r"(?!(?:by|with|joint|to|pp?|vol|no|et|van|von|de|accepted|published)\b)[a-z]+\b(?!\d)")


def spans_of(text: str, marks: Sequence[Mark], long: set[Mark]) -> list[tuple[int, int, str, set[Mark], set[Mark]]]:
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
        if joint == "shortened" and spans[-1][2] != "initial" and re.match(rf"{ABBREVIATION}\b", words):
            joint = ""
        if joint:
            spans.append((start, end, joint, own, own))
        else:
            spans[-1] = (spans[-1][0], end, *spans[-1][2:4], own)
    return spans


def _joint(before: str, between: str, after: str, changes_style: bool, closes_style: bool) -> str:
    """Return the kind of joint, or "" where the words plainly run on."""
    kind = next((kind for kind, signs in _KINDS_OF_JOINT.items() if not set(signs).isdisjoint(between)), "")
    if kind == "stop" and between.startswith(".") and not closes_style:
        if _NO_STOP.search(f" {before[-6:]}") or (
            after[0].isdigit() and before[-1].isalpha() and NUMBERS.fullmatch(f"{before}.1")
        ):
            return ""
        if LAST_INITIAL.search(before[-2:]):
            return "initial"
        if _SHORTENED.fullmatch(before) and _SHORTENED.fullmatch(after.partition(".")[0]):
            return "shortened"
        if SURELY_SHORTENED.fullmatch(after) and re.search(rf"\b{ABBREVIATION}\. ", before):  # "Trans. Wet. Syst."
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
