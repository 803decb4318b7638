"""Text as one line of sound Unicode."""

import re
import unicodedata

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff\ufffc\ufffe\uffff]"
)
_SUSPECT = re.compile("[ÃÂÎÏÅâ\ufb00-\ufb06\ufffc]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_MOJIBAKE = re.compile("[ÃÂÎÏÅ][\x80-\xbfŒ-™]|â[€ˆ‰†\x80]")


def clean(text: str) -> str:
    if not text.isprintable():
        text = " ".join(_INVISIBLE.sub("", _decoded_again(text)).split())
    if not text.isascii():
        if _SUSPECT.search(text):
            text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _decoded_again(text))
            text = " ".join(_INVISIBLE.sub("", text).split())
        text = unicodedata.normalize("NFC", text)
    return " ".join(text.split()) if "  " in text else text.strip()


def _decoded_again(text: str) -> str:
    """Mends UTF-8 that was once read as Windows-1252."""
    if text.isascii() or not _MOJIBAKE.search(text):
        return text
    from ftfy import fix_encoding

    return fix_encoding(text)
