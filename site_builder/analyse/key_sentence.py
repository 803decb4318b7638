"""Choosing the sentence of an abstract that says what the paper contributes.

A sentence earns points for cues such as "we propose", and of two that earn about as many the earlier wins.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from site_builder.model.fields import Facts

_END = re.compile(
    r"""[.!?。！？]
        (?: (?=[ ][A-Z0-9“"(])  # The start of the next sentence,
          | (?<=[。！？])       # which Chinese and Japanese do not show.
        )""",
    re.VERBOSE,
)
_ABBREVIATION = re.compile(r"(?:\b[A-Z]|\be\.g|\bi\.e|\bal|\bvs|\bFig|\bcf)$")
_ABBREVIATION_CHARS = 4  # More than any of them has.
_LONGEST_ASIDE = 80  # A bracket is sought this many characters to either side of a full stop.

# These see a sentence in lower case, with a space before it. Verbs are given by their start.
_PAPER = "paper|work|study|article|report|survey|thesis|review|letter|note"
_ADVERB = r" \w+ly| also| first| further| then| here| have| therefore| thus"
_MAKES = "propose|present|introduce|develop|design|describe|build|built|release|create|devise|contribute"
_FINDS = (
    "show|prove|find|found|demonstrate|derive|establish|argue|report|provide|offer|give|study|studie|investigate"
    "|explore|examine|analy[sz]e|evaluate|survey|review|compare|identif|conduct|extend|address|aim|implement"
)
_CLAIM = re.compile(f" (?:we|i|{_PAPER})(?:{_ADVERB})? (?:(?P<makes>{_MAKES})|{_FINDS})")  # " we further show"
_ABOUT_ITSELF = re.compile(f" (?:this (?:{_PAPER})|here,? we|conclusion)")

# These see a sentence as it is written.
_CONNECTIVE = (
    "however|therefore|thus|hence|consequently|accordingly|moreover|furthermore|further|additionally|also|then|next"
    "|finally|lastly|first(?:ly)?|second(?:ly)?|third(?:ly)?|specifically|concretely|instead|meanwhile|subsequently"
    "|overall|notably|importantly|crucially|nevertheless|yet|but|and|so|as a result|as such|by contrast|to do so"
    "|as well|besides|as an? (?:remedy|solution|by-?product|consequence)|to that (?:end|effect)|with that in mind"
    "|in (?:addition|contrast|particular|response|turn|doing so|summary)|on the other hand|for (?:example|instance)"
)
_BACK_WORD = (
    rf"(?:this(?! (?:{_PAPER}|technical|position))|these|those|such(?! as)|above|aforementioned|former|latter"
    r"|the proposed|(?:the|our) (?:issue|problem|challenge|gap|limitation|finding|observation|solution|result)s?(?=,))"
)
_POINTS_BACK = re.compile(rf"\b{_BACK_WORD}\b", re.IGNORECASE)
_SUBJECT = rf"(?:we|i|here|our|this (?:{_PAPER})|in this (?:{_PAPER}))\b"
_PHRASE_START = r"(?:to|by|with|in|for|from|on|through|given|based|built|towards?|despite|under|upon|as|\w+(?:ing|ed))"
_THEREFORE = rf"(?:{_CONNECTIVE})(?:, | (?={_SUBJECT}))"
_BUILDING_ON_THIS = rf"{_PHRASE_START}\b[^,]{{0,80}}?\b(?:{_BACK_WORD}|it|them|that(?=,))\b"
_UP_TO_THE_SUBJECT = rf"(?:.{{0,160}}?,? (?={_SUBJECT})|[^,]{{0,60}}, )"
_LEANING_OPENING = re.compile(f"{_THEREFORE}|{_BUILDING_ON_THIS}{_UP_TO_THE_SUBJECT}", re.IGNORECASE)
_LEANING_ADVERB = re.compile(
    r"^(we) (?:also|first|further|then|therefore|thus|instead|additionally|hence)\b", re.IGNORECASE
)
_LEANING_SUBJECT = re.compile(r"(?:And|But|It|Its|They|Their|That|Both|The resulting)\b")
_OPENING_CHARS = 60
_LEFT_IF_LEANING = 0.2

_POINTS_FOR_MAKING = 3.0
_POINTS_FOR_FINDING = 2.0
_POINTS_FOR_NAME = 1.5
_POINTS_FOR_ITSELF = 1.2
_POINTS_FOR_WE = 0.5
_POINTS_OFF_FOR_ASIDE = 2.5  # A short sentence, or one that says where the code is.
_MOST_POINTS_WITHOUT_NAME = _POINTS_FOR_MAKING + _POINTS_FOR_ITSELF + _POINTS_FOR_WE
_LATER = 0.93  # What is left of a sentence's points for each sentence before it.

_MOST_WORDS_IN_NAME = 3
_SHORTEST = 45
_LONGEST = 360


def card_sentence(facts: Facts) -> str:
    return facts.summary or key_sentence(facts.title, facts.abstract)


def key_sentence(title: str, abstract: str) -> str:
    """Choose a sentence of the abstract, without any opening that leans on the sentence before it."""
    name, colon, _ = title.lower().partition(":")  # "Weave: Quick Models" is about something called Weave.
    if not colon or name.count(" ") >= _MOST_WORDS_IN_NAME:
        name = ""
    best = _without_opening(_best_sentence(abstract, name))
    if len(best) > _LONGEST:
        whole_words = best[:_LONGEST].rsplit(" ", 1)[0]
        return whole_words.rstrip(",;:") + "…"
    return best


def _best_sentence(abstract: str, name: str) -> str:
    """Return the first sentence if none earns points. The patterns are slow, so each stands behind a quick check."""
    most_points = _MOST_POINTS_WITHOUT_NAME + _POINTS_FOR_NAME if name else _MOST_POINTS_WITHOUT_NAME
    best, best_points = "", 0.0
    for index, sentence in enumerate(_sentences(abstract)):
        lower = f" {sentence.lower()}"
        says_we = " we " in lower
        is_about_itself = ("this " in lower or "here" in lower or "conclusion" in lower) and _ABOUT_ITSELF.search(lower)
        claim = _CLAIM.search(lower) if says_we or is_about_itself or " i " in lower else None

        points = _POINTS_FOR_NAME if name and name in lower else 0.0
        if claim:
            points += _POINTS_FOR_MAKING if claim["makes"] else _POINTS_FOR_FINDING
        if is_about_itself:
            points += _POINTS_FOR_ITSELF
        if says_we:
            points += _POINTS_FOR_WE
        if points and (len(sentence) < _SHORTEST or "http" in lower or "github" in lower):
            points -= _POINTS_OFF_FOR_ASIDE
        points *= _LATER**index
        if points > best_points and index and _leans_back(_without_opening(sentence)):
            points *= _LEFT_IF_LEANING

        if points > best_points:
            best, best_points = sentence, points
        elif not best:
            best = sentence
        if best_points >= most_points * _LATER ** (index + 1):  # No later sentence can win.
            break
    return best


@lru_cache(maxsize=16)  # The best sentence is asked for twice.
def _without_opening(sentence: str) -> str:
    """Cut "To address this gap, we propose Weave" to "We propose Weave", which stands on its own."""
    rest = sentence
    while found := _LEANING_OPENING.match(rest):
        rest = rest[found.end() :]
    rest = _LEANING_ADVERB.sub(r"\1", rest)
    first_word = rest.partition(" ")[0]
    return rest[0].upper() + rest[1:] if rest != sentence and first_word.islower() else rest


def _leans_back(sentence: str) -> bool:
    return bool(_LEANING_SUBJECT.match(sentence) or _POINTS_BACK.search(sentence, 0, _OPENING_CHARS))


def _sentences(text: str) -> Iterator[str]:
    start = 0
    for mark in _END.finditer(text):
        at = mark.start()
        before = at - _ABBREVIATION_CHARS
        follows_a_long_word = text[before:at].isalpha()
        is_abbreviation = not follows_a_long_word and _ABBREVIATION.search(text, max(before, 0), at)
        if not is_abbreviation and not _is_in_brackets(text, at):
            yield text[start : at + 1].strip()
            start = at + 1
    yield text[start:].strip()


def _is_in_brackets(text: str, at: int) -> bool:
    """A full stop there ends no sentence, whatever it abbreviates: "(as of Aug. 2025)"."""
    start = max(at - _LONGEST_ASIDE, 0)
    is_open = text.rfind("(", start, at) > text.rfind(")", start, at)
    return is_open and ")" in text[at : at + _LONGEST_ASIDE].partition("(")[0]
