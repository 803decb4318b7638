"""A browser recommends papers from these files. static/search/similar.js reads them."""

import zlib

from site_builder.analyse.digest import Digest
from site_builder.site.search.data_files import DataFiles

RANKED_PAPERS = 10_000  # Only the latest are ranked, so that a reader loads about a megabyte at most.
_VECTORS_A_FILE = 500
_SLUGS_A_FILE = 2000


def add_tastes(digest: Digest, files: DataFiles) -> dict[str, object]:
    """Add the files, and return their part of index.json."""
    tastes = digest.likeness.tastes
    parts = (tastes[start : start + _VECTORS_A_FILE] for start in range(0, len(tastes), _VECTORS_A_FILE))
    return {
        "vectors": [files.add_binary(part.shape[1], part.tobytes()) for part in parts],
        "size": _VECTORS_A_FILE,
        "slugs": [files.add_binary(numbers) for numbers in _numbers_by_checksum(digest)],
        "ranked": RANKED_PAPERS,
    }


def _numbers_by_checksum(digest: Digest) -> list[dict[str, int]]:
    """A checksum is far shorter than its slug. A slug whose checksum is taken stands in full."""
    parts: list[dict[str, int]] = [{} for _ in range(1 + len(digest.papers) // _SLUGS_A_FILE)]
    for slug, number in digest.number_of_slug.items():
        checksum = zlib.crc32(slug.encode())
        part = parts[checksum % len(parts)]
        part[f"={slug}" if str(checksum) in part else str(checksum)] = number
    return parts
