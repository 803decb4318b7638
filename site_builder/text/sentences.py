"""Choosing the sentence of an abstract that says what the paper contributes."""

import re

_BOUNDARY = re.compile(
    r"[.!?](?<!\b[A-Z]\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bal\.)(?<!\bvs\.)(?<!\bFig\.)(?<!\bcf\.) (?=[A-Z0-9“\"(])|[。！？]"
)
_WE = r"(?:we|i|(?:paper|work|study|article|report|survey|thesis|review|letter|note))(?: \w+ly| also| first| further| then| here| have| therefore| thus)?"
_CUE = re.compile(
    rf" {_WE} (?:(propose|present|introduce|develop|design|describe|build|built|release|create|devise|contribute)"
    r"|(show|prove|find|found|demonstrate|derive|establish|argue|report|provide|offer|give|study|studie|investigate"
    r"|explore|examine|analy[sz]e|evaluate|survey|review|compare|identif|conduct|extend|address|aim|implement))"
)
_SELF = ("this paper", "this work", "this study", "this article", "this survey", "here, we", "here we", "conclusion")
_SHORTEST = 45
_LONGEST = 360


def key_sentence(title: str, abstract: str) -> str:
    """Always a part of the abstract, never new words. Only an overlong sentence is cut."""
    ends = [found.start() + 1 for found in _BOUNDARY.finditer(abstract)]
    sentences = [abstract[start:end].strip() for start, end in zip([0, *ends], [*ends, len(abstract)], strict=True)]
    name, colon, _ = title.lower().partition(":")
    name = name if colon and name.count(" ") < 3 else ""
    best, best_score = sentences[0], 0.0
    for index, sentence in enumerate(sentences):
        lower = f" {sentence.lower()}"
        score = 1.5 * bool(name and name in lower)
        if " we " in lower or "this " in lower or " i " in lower or "conclusion" in lower:
            if cue := _CUE.search(lower):
                score += 3 if cue[1] else 2
            score += 1.2 * any(sign in lower for sign in _SELF) + 0.5 * (" we " in lower)
        if score and (len(sentence) < _SHORTEST or "http" in lower or "github" in lower):
            score -= 2.5
        if score and (score := score * 0.93**index) > best_score:
            best, best_score = sentence, score
    if len(best) > _LONGEST:
        best = best[:_LONGEST].rsplit(" ", 1)[0].rstrip(",;:") + "…"
    return best
