"""SpringerLink's CSV has nothing between two authors: "Ada ExampleBo McSample"."""

import re

_PREFIX = re.compile(r"\b(?:Mc|Mac|De|Del|Di|Da|Du|La|Le|Lo|Van|Von|Al|El|Fitz|St\.|de|van|von|d|l)$")
_NEVER_LAST = re.compile(r"\bMc$")
_LONGEST_PREFIX = 6


def split(text: str) -> list[str] | str:
    """A text that has separators after all is left as it is."""
    if ";" in text or ", " in re.sub(r", (?:Jr|Sr|I+|MD|Ph\.?D)", "", text):
        return text
    names: list[list[str]] = []  # Each as its pieces.
    is_open = False  # Whether the last name so far is too short to be a whole one.
    pieces = _pieces(text)
    for number, piece in enumerate(pieces, 1):
        before = names[-1][-1][-_LONGEST_PREFIX:] if names else ""
        is_one_word = " " not in piece.strip()
        ends_last_name = is_one_word and (number == len(pieces) or _PREFIX.search(before))
        if names and (is_open or ends_last_name or _NEVER_LAST.search(before)):
            names[-1].append(piece)
            is_open = is_open and is_one_word
        else:
            names.append([piece])
            is_open = is_one_word
    return ["".join(name) for name in names]


def _pieces(text: str) -> list[str]:
    """Cut before each capital that may start a name within a word."""
    starts = [0]
    for index in range(1, len(text)):
        if text[index].isupper():
            before, after = text[index - 1], text[index + 1 : index + 2]
            if before.islower() or ((before == "." or before.isupper()) and after.islower()):
                starts.append(index)
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True) if start < end]
