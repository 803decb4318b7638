"""Bytes that lie end to end, and whole numbers written as such bytes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.arrays import Longs

# A varint is a number in seven bits a byte, lowest first. A byte's top bit says that another follows.
_VARINT_BITS = 7
_VARINT_VALUE = 0b0111_1111
_VARINT_CONTINUES = 0b1000_0000
_LONGEST_VARINT = 4


class Stream(NamedTuple):
    """Pieces of bytes, such as one for each term."""

    data: bytes
    starts: Longs  # Where each piece starts, and then where the last one ends.

    def sizes(self, pieces: range) -> Longs:
        return np.diff(self.starts[pieces.start : pieces.stop + 1])

    def bytes_of(self, pieces: range) -> bytes:
        return self.data[self.starts[pieces.start] : self.starts[pieces.stop]]

    def grouped(self, bounds: Longs) -> "Stream":
        """The same bytes in larger pieces. `bounds` has the first piece of each, and then the count of pieces."""
        return Stream(self.data, self.starts[bounds])


def joined(streams: Sequence[Stream]) -> Stream:
    sizes = [np.diff(stream.starts) for stream in streams]
    return Stream(b"".join(stream.data for stream in streams), np.cumsum(np.concatenate([[0], *sizes])))


def varints(values: NDArray[np.integer]) -> Stream:
    """A piece for each value."""
    # For each byte after the first, the values that are large enough to need it.
    needing = {byte: np.flatnonzero(values >= 2 ** (_VARINT_BITS * byte)) for byte in range(1, _LONGEST_VARINT)}
    sizes = np.ones(len(values), np.uint8)
    for byte, large in needing.items():
        sizes[large] = byte + 1
    starts = np.zeros(len(values) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])

    data = np.empty(starts[-1], np.uint8)
    data[starts[:-1]] = (values & _VARINT_VALUE).astype(np.uint8)
    for byte, large in needing.items():
        position = starts[large] + byte
        data[position - 1] |= _VARINT_CONTINUES
        data[position] = (values[large] >> (_VARINT_BITS * byte)) & _VARINT_VALUE
    return Stream(data.tobytes(), starts)
