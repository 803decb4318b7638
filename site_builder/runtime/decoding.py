"""Turns the bytes of a file into text."""

import codecs
import re
from collections.abc import Sequence
from typing import NamedTuple

from site_builder.errors import refusal

UTF_8 = "utf-8"
# Each encoding that chardet may choose is one more way to misread a name with one accent, so rare ones are left out.
# --encoding cannot correct a guess about a site's own file, so those leave out what looks like Windows-1252.
_OF_OWN_FILES = (
    "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be"
    " cp1252 cp1251 cp1255 cp1256 cp874 cp932 cp949 gb18030 big5 euc-jp koi8-r"
).split()
OF_DUMPS = [*_OF_OWN_FILES, "cp1250", "cp1253", "cp1254", "mac-roman"]
# Whoever states one of these encodings usually means the larger one that browsers take for it.
_AS_BROWSERS_READ = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_DECLARATION = re.compile(rb"""<(?:\?xml|meta)\s[^>]{0,99}?(?:encoding|charset)=["']?([\w.:-]{1,40})""", re.IGNORECASE)
_DECLARED_WITHIN_BYTES = 4096


class Decoded(NamedTuple):
    text: str  # Every kind of line ending has become "\n".
    encoding: str


def decode(data: bytes, name: object, encoding: str = "", candidates: Sequence[str] = _OF_OWN_FILES) -> Decoded:
    """Without an encoding, valid UTF-8 is read as that, and other bytes as they declare or as chardet guesses."""
    if encoding:
        text = _strictly(data, encoding, name)
    elif (valid := _as_utf_8(data)) is not None:
        text, encoding = valid, UTF_8
    elif not _declared_encoding(data) and _is_mostly_utf_8(data):
        text, encoding = data.decode(UTF_8, "pasted-from-windows"), "utf-8 mixed with cp1252"
    else:
        encoding = _declared_encoding(data) or _guessed_encoding(data, candidates)
        text = data.decode(encoding, "replace")
    if "\r" in text:
        text = re.sub(r"\r\r?\n|\r", "\n", text)
    return Decoded(text.replace("\ufeff", ""), encoding)


def stated_encoding(data: bytes, charset: str) -> str:
    """Return the encoding that a server or a declaration means by this name, or "" if the bytes prove it wrong."""
    if data.startswith(_BYTE_ORDER_MARKS) or _is_wide(data) or (not data.isascii() and _as_utf_8(data)):
        return ""
    try:
        name = codecs.lookup(charset).name
        encoding = _AS_BROWSERS_READ.get(name, name)
        data.decode(encoding)
    except (LookupError, ValueError):
        return ""
    return "" if encoding.startswith(("utf-16", "utf-32")) else encoding


def _strictly(data: bytes, encoding: str, name: object) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise refusal(f"This is not text in {encoding}", "Name another --encoding, or none.", name, line) from None


def _as_utf_8(data: bytes) -> str | None:
    """Valid UTF-8 needs no guess, which would take far longer than reading the file."""
    try:
        return None if _is_wide(data) else data.decode(UTF_8)
    except UnicodeDecodeError:
        return None


def _is_wide(data: bytes) -> bool:
    """UTF-16 and UTF-32 pad a Latin letter with zero bytes, which are valid UTF-8 too."""
    return b"\0" in data[:8]


def _declared_encoding(data: bytes) -> str:
    declared = _DECLARATION.search(data, 0, _DECLARED_WITHIN_BYTES)
    return stated_encoding(data, declared[1].decode()) if declared else ""


def _guessed_encoding(data: bytes, candidates: Sequence[str]) -> str:
    import chardet

    guess = chardet.detect(data, include_encodings=candidates, max_bytes=len(data), compat_names=False)
    return guess["encoding"] or "cp1252"  # chardet names none for a binary file, which the caller then refuses.


def _is_mostly_utf_8(data: bytes) -> bool:
    """chardet gives up on UTF-8 for one stray byte, and would garble all the other accents."""
    sound = data.decode(UTF_8, "ignore")
    stray_bytes, accents = len(data) - len(sound.encode()), len(sound) - len(sound.encode("ascii", "ignore"))
    return stray_bytes <= accents and not _is_wide(data)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("pasted-from-windows", _as_windows_1252)
