"""Text as one line of sound Unicode."""

import re
import unicodedata

_INVISIBLE = re.compile(
    r"\x1b\[[0-9;]{0,20}m|"  # A terminal's code for a colour.
    "["
    "\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f"  # Control characters, but for those that are white space.
    "\xad\u200b\u2060\ufeff"  # The soft hyphen, and spaces of no width.
    "\u202a-\u202e\u2066-\u2069"  # Changes of the direction of writing.
    "\ud800-\udfff\ufffc\ufffe\uffff"  # Halves of characters, and what is no character.
    "]"
)
_LIGATURE = re.compile("[\ufb00-\ufb06]")  # "fi" as one character, as PDFs have it.
_MOJIBAKE = re.compile("[ÃÂÎÏÅ][\x80-\xbfŒ-™]|â[€ˆ‰†\x80]")  # "Ã©" for "é", "â€™" for an apostrophe.
_SIGN_OF_DAMAGE = re.compile("[ÃÂÎÏÅâ\ufb00-\ufb06\ufffc]")  # Of the above, what passes for printable.


def clean(text: str) -> str:
    """Remove what is invisible or damaged. Most text is sound, so each repair stands behind a quick check."""
    if not text.isprintable():
        text = _visible(_decoded_again(text))
    if not text.isascii():
        if _SIGN_OF_DAMAGE.search(text):
            text = _visible(_LIGATURE.sub(_separate_letters, _decoded_again(text)))
        text = unicodedata.normalize("NFC", text)
    return " ".join(text.split()) if "  " in text else text.strip()


def clean_lines(text: str) -> str:
    """Remove what is invisible from a text whose lines and spaces matter."""
    return "\n".join(_INVISIBLE.sub("", line) for line in text.splitlines())


def _visible(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", text).split())


def _separate_letters(ligature: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", ligature[0])


def _decoded_again(text: str) -> str:
    """Mend UTF-8 that was once read as Windows-1252."""
    if text.isascii() or not _MOJIBAKE.search(text):
        return text
    from ftfy import fix_encoding

    return fix_encoding(text)
