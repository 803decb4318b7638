"""Unzips and decodes a file's bytes for its reader, and removes what copying leaves behind."""

import gzip
import hashlib
import io
import re
import unicodedata
import zlib

from site_builder import limits
from site_builder.errors import Problem, refusal
from site_builder.ingest.formats.base import RawDump, not_a_dump
from site_builder.runtime import files
from site_builder.runtime.decoding import OF_DUMPS, Decoded, decode

_GZIP_START = b"\x1f\x8b"
_NOT_TEXT = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a zip archive or an Office file",
    b"\xd0\xcf\x11\xe0": "an Office file of the old kind, or one with a password",
}
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0e-\x19]")
_MOST_CONTROL_SHARE = 0.02
_END_OF_FILE_MARKS = "\x1a\0"
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_ACCENT = re.compile("[\u0300-\u036f]")
_LETTER_AND_ACCENTS = re.compile(rf"\w{_ACCENT.pattern}{{1,4}}")
_ID_LENGTH = 16


def unzipped(data: bytes, raw: RawDump) -> bytes:
    """Return the bytes within a gzip file. Those of any other file stay as they are."""
    if not data.startswith(_GZIP_START):
        return data
    size = _unzipped_size(data, raw)
    with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
        return file.read(size)


def _unzipped_size(data: bytes, raw: RawDump) -> int:
    """The size is measured before anything is kept, so that a small file cannot fill the memory."""
    size = 0
    with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
        try:
            while chunk := file.read1(limits.MB):
                size += len(chunk)
                if size > limits.DUMP_BYTES:
                    raise files.too_large(raw.name, limits.DUMP_BYTES, "Unzipped, the file")
        except EOFError:
            raw.warnings.append(Problem("The gzip file is cut off", "Download it again.", raw.name))
        except (OSError, zlib.error) as error:
            raise refusal(f"The gzip file is damaged ({error})", "Download it again.", raw.name) from None
    return size


def as_text(data: bytes, name: str, encoding: str) -> Decoded:
    """Raises NotADumpError for a file that is empty or is not text."""
    for start, kind in _NOT_TEXT.items():
        if data.startswith(start):
            raise not_a_dump(name, f"This is {kind}", "Save or export the list of papers as text, CSV or .xlsx.")
    text, encoding = decode(data, name, encoding, OF_DUMPS)
    if not text or text.isspace():
        raise not_a_dump(name, "The file is empty", "Paste the dump into it and save it.")
    head = text[:2000]
    if len(_CONTROL_CHARACTER.findall(head)) > _MOST_CONTROL_SHARE * len(head):
        raise not_a_dump(name, "This is not a text file", "Give a dump of papers, as text.")
    return Decoded(_without_traces_of_copying(text), encoding)


def _without_traces_of_copying(text: str) -> str:
    text = text.rstrip(_END_OF_FILE_MARKS).replace("\xa0", " ")
    if "\x1b" in text:
        text = _TERMINAL_COLOUR.sub("", text)
    if text[:20].lstrip().startswith("```") and text.count("```") == 2 and text.rstrip().endswith("```"):
        text = re.sub(r"```[\w-]*", "", text)  # It was copied from a chat, with its fence.
    return text


def with_whole_letters(text: str) -> str:
    """macOS and PDFs write é as e and an accent, which no reader's pattern would take for a letter."""
    if text.isascii() or not _ACCENT.search(text):
        return text
    return "\n".join(
        _LETTER_AND_ACCENTS.sub(lambda found: unicodedata.normalize("NFC", found[0]), line)
        if not line.isascii() and _ACCENT.search(line)
        else line
        for line in text.split("\n")
    )


def dump_id(content: str | bytes) -> str:
    """Return the hash by which a dump is known.

    For a text it is the same however the file was saved, indented or spaced.
    """
    checksum = hashlib.sha256()
    if isinstance(content, bytes):
        checksum.update(content)
    else:
        for line in map(str.strip, content.split("\n")):
            if line:
                checksum.update(f"{line}\n".encode("utf-8", "replace"))
    return checksum.hexdigest()[:_ID_LENGTH]
