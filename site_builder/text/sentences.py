"""Choosing the sentence of an abstract that says what the paper contributes."""

import re
from collections.abc import Iterator

_ABBREVIATION = re.compile(r"(?:\b[A-Z]|\be\.g|\bi\.e|\bal|\bvs|\bFig|\bcf)$")
_END = re.compile(r"[.!?。！？](?:(?= [A-Z0-9“\"(])|(?<=[。！？]))")
_WE = (
    r"(?:we|i|(?:paper|work|study|article|report|survey|thesis|review|letter"
    r"|note))(?: \w+ly| also| first| further| then| here| have| therefore| thus)?"
)
_CUE = re.compile(
    rf" {_WE} (?:(propose|present|introduce|develop|design|describe|build|built|release|create|devise|contribute)"
    r"|(show|prove|find|found|demonstrate|derive|establish|argue|report|provide|offer|give|study|studie|investigate"
    r"|explore|examine|analy[sz]e|evaluate|survey|review|compare|identif|conduct|extend|address|aim|implement))"
)
_SELF = re.compile(
    r" (?:this (?:paper|work|study|article|survey|report|review|letter|note|thesis)|here,? we|conclusion)"
)
_BEST_CUES = 4.7
_LATER = 0.93  # What is left of a sentence's score for each sentence before it.
_SHORTEST = 45
_LONGEST = 360


def _sentences(text: str) -> Iterator[str]:
    start = 0
    for end in _END.finditer(text):
        at = end.start()
        if not text[at - 4 : at].isalpha() and _ABBREVIATION.search(text, max(at - 4, 0), at):
            continue
        yield text[start : at + 1].strip()
        start = at + 1
    yield text[start:].strip()


def key_sentence(title: str, abstract: str) -> str:
    """Always a part of the abstract, never new words. Only an overlong sentence is cut."""
    name, colon, _ = title.lower().partition(":")
    name = name if colon and name.count(" ") < 3 else ""
    best, best_score = "", 0.0
    for index, sentence in enumerate(_sentences(abstract)):
        lower, best = f" {sentence.lower()}", best or sentence
        score = 1.5 * bool(name and name in lower)
        is_about_itself = ("this " in lower or "here" in lower or "conclusion" in lower) and _SELF.search(lower)
        if is_about_itself or " we " in lower or " i " in lower:
            if cue := _CUE.search(lower):
                score += 3 if cue[1] else 2
            score += 1.2 * bool(is_about_itself) + 0.5 * (" we " in lower)
        if score and (len(sentence) < _SHORTEST or "http" in lower or "github" in lower):
            score -= 2.5
        if (score := score * _LATER**index) > best_score:
            best, best_score = sentence, score
        if best_score >= (_BEST_CUES + 1.5 * bool(name)) * _LATER ** (index + 1):
            break
    if len(best) > _LONGEST:
        best = best[:_LONGEST].rsplit(" ", 1)[0].rstrip(",;:") + "…"
    return best
