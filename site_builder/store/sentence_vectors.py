"""The vectors of `papershelf embed` are in one file: a line that names the model, then a key and a vector for
each text.

They are no part of content/, since they can be made again. Nor are they in the cache, which an upgrade empties.
"""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from site_builder.biblio.tex.plain import without_tex
from site_builder.model.fields import Facts
from site_builder.model.paper import Paper
from site_builder.runtime import files

FOLDER = ".papershelf-vectors"
FILE = f"{FOLDER}/vectors.bin"
_KEY_BYTES = 12


class Origin(msgspec.Struct, frozen=True):
    """Says what made the vectors. Those of two models cannot be compared."""

    model: str  # A name on Hugging Face, or a folder.
    checksum: str  # This is the checksum of the model's weights.
    dimensions: int
    format: int = 1


class Stored(NamedTuple):
    origin: Origin | None
    vectors: dict[bytes, bytes]  # A text's key gives a signed byte for each dimension.
    is_whole: bool = True  # False if a write was cut off, after which nothing can be appended.


def text_of(facts: Facts) -> str:
    return without_tex(f"{facts.title}. {facts.abstract}")


def key_of(facts: Facts) -> bytes:
    """The key names the text and not the paper, so a renamed paper keeps its vector and a changed one loses it."""
    return hashlib.sha256(f"{facts.title}\n{facts.abstract}".encode(errors="replace")).digest()[:_KEY_BYTES]


def read(root: Path) -> Stored:
    """A missing or damaged file has no vectors."""
    with suppress(OSError, msgspec.DecodeError, UnicodeDecodeError), open(root / FILE, "rb") as file:
        origin, data = msgspec.json.decode(file.readline(), type=Origin), file.read()
        if origin.format == 1 and origin.dimensions > 0:
            size = _KEY_BYTES + origin.dimensions
            items = (data[start : start + size] for start in range(0, len(data) - size + 1, size))
            return Stored(origin, {one[:_KEY_BYTES]: one[_KEY_BYTES:] for one in items}, len(data) % size == 0)
    return Stored(None, {})


def of_papers(root: Path, papers: Sequence[Paper]) -> list[bytes]:
    """Return each paper's vector, which is empty if it has none. A site without vectors gives an empty list."""
    vectors = read(root).vectors
    return [vectors.get(key_of(paper.facts), b"") for paper in papers] if vectors else []


def made_folder(root: Path) -> Path:
    files.refuse_links(root, FILE)
    (root / FOLDER).mkdir(exist_ok=True)
    with suppress(FileExistsError):
        files.write_bytes(root / FOLDER / ".gitignore", b"*\n")
    return root / FOLDER


def replace(root: Path, origin: Origin, vectors: Mapping[bytes, bytes]) -> None:
    files.replace_file(root / FILE, msgspec.json.encode(origin) + b"\n" + _items(vectors))


def append(root: Path, vectors: Mapping[bytes, bytes]) -> None:
    with open(root / FILE, "ab") as file:
        file.write(_items(vectors))


def _items(vectors: Mapping[bytes, bytes]) -> bytes:
    return b"".join(key + vector for key, vector in vectors.items())
