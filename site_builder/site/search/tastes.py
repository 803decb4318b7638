"""A browser recommends papers from these files. static/search/similar.js reads them."""

import zlib

import numpy as np

from site_builder.analyse.digest import Digest
from site_builder.analyse.similarity.tastes import WEIGHT_BITS, SmallTastes
from site_builder.site.search.data_files import DataFiles

RANKED_PAPERS = 10_000  # Only the latest are ranked, so that a reader loads about a megabyte at most.
_VECTORS_A_FILE = 500
_SLUGS_A_FILE = 2000


def add_tastes(digest: Digest, files: DataFiles) -> dict[str, object]:
    """Add the files, and return their part of index.json."""
    tastes = digest.likeness.for_pages.tastes
    parts = (slice(start, start + _VECTORS_A_FILE) for start in range(0, len(digest.papers), _VECTORS_A_FILE))
    return {
        "vectors": [_add_vectors(files, tastes, papers) for papers in parts],
        "size": _VECTORS_A_FILE,
        "slugs": [files.add_binary(numbers) for numbers in _numbers_by_checksum(digest)],
        "ranked": RANKED_PAPERS,
    }


def _add_vectors(files: DataFiles, tastes: SmallTastes, papers: slice) -> str:
    """Three tables follow each other, because bytes of one kind compress best together.

    The first has the subjects. The second has the low byte of each word's distance from the code before it, and the
    third has the high byte with the word's weight below it.
    """
    subjects, codes, weights = (table[papers] for table in tastes)
    high, low = np.divmod(np.diff(codes, axis=1, prepend=0), 256)
    tables = (subjects, low.astype(np.uint8), (high << WEIGHT_BITS | weights).astype(np.uint8))
    return files.add_binary([subjects.shape[1], codes.shape[1]], *(table.tobytes() for table in tables))


def _numbers_by_checksum(digest: Digest) -> list[dict[str, int]]:
    """A checksum is far shorter than its slug. A slug whose checksum is taken stands in full."""
    parts: list[dict[str, int]] = [{} for _ in range(1 + len(digest.papers) // _SLUGS_A_FILE)]
    for slug, number in digest.number_of_slug.items():
        checksum = zlib.crc32(slug.encode())
        part = parts[checksum % len(parts)]
        part[f"={slug}" if str(checksum) in part else str(checksum)] = number
    return parts
