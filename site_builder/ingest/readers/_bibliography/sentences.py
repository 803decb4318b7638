"""Where a reference's title ends, since neither it nor a journal's name is free of full stops."""

import re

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


def sentences_of(text: str) -> list[str]:
    """Each with its stop. "St. Paul" and "E. coli" end none."""
    sentences, start = [], 0
    for stop in _STOP.finditer(text):
        sentence = text[start : stop.end() - 1]
        is_species = re.search(r"\b[A-Z]\.$", sentence[-3:]) and text[stop.end() : stop.end() + 1].islower()
        if not is_species and not _ABBREVIATION.search(sentence[-8:]):
            sentences.append(sentence)
            start = stop.end()
    return [*sentences, text[start:]] if text[start:].strip() else sentences


def split_off_last(text: str) -> tuple[str, str]:
    """A title, and the name that follows it: one sentence, or several as in "Phys. Rev. Lett."."""
    sentences = sentences_of(text)
    start = max(len(sentences) - 1, 1)
    is_shortened = start < len(sentences) and not _NAME_IN_FULL.match(sentences[start])
    while is_shortened and start > 1 and _SHORTENED_NAME.fullmatch(sentences[start - 1]):
        start -= 1
    return " ".join(sentences[:start]), " ".join(sentences[start:])


def trimmed(name: str) -> str:
    """Without the punctuation around it. "Phys. Rev." keeps its last full stop."""
    name = name.strip(" ,;:(").lstrip(". ")
    return name if re.search(r"\w\. .*\b[A-Z]\w{0,7}\.$", name) else name.rstrip(". ,")
