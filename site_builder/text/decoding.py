"""Bytes as text."""

import codecs
import re
from typing import NamedTuple

from site_builder.model.errors import refusal

UTF_8 = "utf-8"
_MIXED = "utf-8 mixed with cp1252"
# A name or two with an accent fit many code pages equally well, and are most often in one of these.
_HEAD_START = {"cp1252": 1.5, "mac-roman": 1.15}


class Decoded(NamedTuple):
    text: str  # With "\n" for every kind of line ending.
    encoding: str


def decode(data: bytes, name: object, encoding: str = "") -> Decoded:
    """In the encoding that the user names, and otherwise in the one that the bytes look like."""
    errors = "strict" if encoding else "pasted-from-windows"
    encoding = encoding or _encoding_of(data)
    try:
        text = data.decode(UTF_8 if encoding == _MIXED else encoding, errors)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise refusal(f"This is not text in {encoding}", "Name another --encoding, or none.", name, line) from None
    if "\r" in text:
        text = re.sub(r"\r\r?\n|\r", "\n", text)
    return Decoded(text.replace("\ufeff", ""), encoding)


def _encoding_of(data: bytes) -> str:
    """chardet is too slow for each file of a site, and gives up on UTF-8 for one stray byte, so it gets the rest."""
    sound = data.decode(UTF_8, "ignore")
    stray_bytes, accents = len(data) - len(sound.encode()), len(sound) - len(sound.encode("ascii", "ignore"))
    if stray_bytes <= accents and "\0" not in sound[:8]:
        return _MIXED if stray_bytes else UTF_8
    import chardet

    in_use = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO | chardet.EncodingEra.LEGACY_MAC
    guesses = chardet.detect_all(
        data, encoding_era=in_use, ignore_threshold=True, max_bytes=len(data), compat_names=False
    )
    best = max(guesses, key=lambda guess: guess["confidence"] * _HEAD_START.get(guess["encoding"] or "", 1))
    return best["encoding"] or "cp1252"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("pasted-from-windows", _as_windows_1252)
