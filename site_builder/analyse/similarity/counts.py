"""How often each paper has each word, and each stem.

A batch of papers is counted alone, so its counts can be cached. A word goes by its checksum, which spares the batches
a common list of words.
"""

import zlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.arrays import Flags, Ints, Longs, starts_of
from site_builder.analyse.corpus import Section, Tokens
from site_builder.analyse.terms.stems import STOP_WORDS

if TYPE_CHECKING:  # It is imported where it is used, or each worker process would carry it.
    from scipy.sparse import csr_array

Sparse: TypeAlias = "csr_array[np.float32]"

# A word of the title counts so many times.
_TITLE_COUNT_OF_STEMS = 2
_TITLE_COUNT_OF_WORDS = 4


class Table(NamedTuple):
    """A sparse table has a row for each paper of a batch. The rows lie end to end in `columns` and `counts`."""

    checksums: Longs  # Each column has one, and they rise.
    row_sizes: Longs
    columns: Ints
    counts: NDArray[np.uint8]


class Counts(NamedTuple):
    stems: Table
    words: Table  # These are as they are written.


def counts_of(batch: Tokens) -> Counts:
    is_stop = np.fromiter(map(STOP_WORDS.__contains__, batch.stems), bool)
    return Counts(
        _table(batch, batch.stems, is_stop, _TITLE_COUNT_OF_STEMS),
        _table(batch, batch.words, is_stop, _TITLE_COUNT_OF_WORDS),
    )


def _table(batch: Tokens, texts: list[str], is_stop: Flags, title_count: int) -> Table:
    """`texts` and `is_stop` have an item for each of the batch's words."""
    is_telling = np.array([len(text) > 1 and not text.isdigit() for text in texts], bool) & ~is_stop
    hashes = np.array([zlib.crc32(text.encode(errors="replace")) for text in texts], np.int64)
    checksums, column_of_word = np.unique(hashes, return_inverse=True)
    kept = np.flatnonzero(is_telling[batch.word] & (batch.section <= Section.KEYWORDS))
    width = max(1, len(checksums))
    # A cell is a position in the flattened table. Short numbers are sorted twice as fast.
    number: type[np.signedinteger] = np.int32 if batch.paper_count * width < 2**31 else np.int64
    cell = batch.paper[kept].astype(number) * width + column_of_word.astype(number)[batch.word[kept]]
    title_cell = cell[batch.section[kept] == Section.TITLE]
    cells, counts = np.unique(np.concatenate([cell, title_cell.repeat(title_count - 1)]), return_counts=True)
    rows, columns = np.divmod(cells, width)
    row_sizes = np.bincount(rows, minlength=batch.paper_count)
    return Table(checksums, row_sizes, columns.astype(np.int32), counts.clip(max=255).astype(np.uint8))


def joined(tables: Sequence[Table]) -> tuple[Sparse, Longs]:
    """Return one table with a row for each paper, and the checksum of each of its columns."""
    from scipy.sparse import csr_array

    if not tables:
        return csr_array(np.empty((0, 0), np.float32)), np.empty(0, np.int64)
    checksums, column_of = np.unique(np.concatenate([table.checksums for table in tables]), return_inverse=True)
    of_tables = np.split(
        column_of.astype(np.int32), np.cumsum([len(table.checksums) for table in tables[:-1]], dtype=int)
    )
    columns = np.concatenate([own[table.columns] for own, table in zip(of_tables, tables, strict=True)])
    counts = np.concatenate([table.counts for table in tables], dtype=np.float32)
    row_starts = starts_of(np.concatenate([*(table.row_sizes for table in tables), [0]])).astype(np.int32)
    return csr_array((counts, columns, row_starts), shape=(len(row_starts) - 1, len(checksums))), checksums
