"""Each file of search/data/ is named by its content, so a browser may keep it for good."""

import hashlib
import zlib

import msgspec

from site_builder.model import urls

_SHORT_NAME = 7
_COMPRESSION_LEVEL = 4
_MOSTLY_BODY = 3  # A file is mostly body if that is so many times the size of its header.


def as_json(value: object) -> bytes:
    return msgspec.json.encode(value)


class DataFiles:
    """Adding a file returns its name, without the folder and the ending."""

    def __init__(self) -> None:
        self.by_path: dict[str, bytes] = {}

    def add_json(self, value: object) -> str:
        return self._add(as_json(value), "json")

    def add_binary(self, header: object, *bodies: bytes) -> str:
        """Add a line of JSON and then bytes. They are compressed here, because hosts do that only for text."""
        line = as_json(header)
        # Numbers have no repeats to find, and looking for them is most of the time.
        strategy = zlib.Z_HUFFMAN_ONLY if sum(map(len, bodies)) > _MOSTLY_BODY * len(line) else zlib.Z_DEFAULT_STRATEGY
        packer = zlib.compressobj(_COMPRESSION_LEVEL, strategy=strategy)
        # Each piece gets codes of its own.
        pieces = [packer.compress(piece) + packer.flush(zlib.Z_BLOCK) for piece in (line + b"\n", *bodies)]
        return self._add(b"".join(pieces) + packer.flush(), "bin")

    def _add(self, data: bytes, ending: str) -> str:
        whole_hash = hashlib.sha256(data).hexdigest()
        name = whole_hash[:_SHORT_NAME]
        if self.by_path.get(_path(name, ending), data) != data:  # Another file has that name.
            name = whole_hash
        self.by_path[_path(name, ending)] = data
        return name


def _path(name: str, ending: str) -> str:
    return f"{urls.SEARCH_DATA}{name}.{ending}"
