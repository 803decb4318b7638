"""The postings are cut into shards. A shard is a file with the terms of one stretch of the alphabet.

Places are in files of their own, because only a search for a phrase needs them.
"""

from typing import NamedTuple

import numpy as np

from site_builder.analyse.arrays import Longs
from site_builder.analyse.corpus import Corpus
from site_builder.site.search.data_files import DataFiles
from site_builder.site.search.occurrences import Forms
from site_builder.site.search.postings import Postings

_SHARDS_A_PLACES_FILE = 4  # At most so many full ones.
_HEADER_BYTES_A_TERM = 14  # This is an estimate.
_NEAR_THE_MIDDLE = np.array([0.35, 0.65])


class Shard(NamedTuple):
    start: str  # No term of it sorts before this text, and all of the shard before do.
    name: str  # This names its file.
    places: tuple[str, int]  # These are the name of its places file, and the number there of its first term.


def add_shards(
    corpus: Corpus, postings: Postings, forms: Forms, hashes: Longs, files: DataFiles, shard_bytes: int
) -> list[Shard]:
    bytes_before = postings.gaps.starts + postings.weights.starts + _HEADER_BYTES_A_TERM * np.arange(len(hashes) + 1)
    shards = []
    for shared in _stretches(range(len(hashes)), hashes, bytes_before, shard_bytes * _SHARDS_A_PLACES_FILE):
        places_file = files.add_binary(postings.places.sizes(shared).tolist(), postings.places.bytes_of(shared))
        for terms in _stretches(shared, hashes, bytes_before, shard_bytes):
            texts = corpus.terms[terms.start : terms.stop]
            streams = (postings.gaps, postings.weights, postings.forms, postings.hints)
            bodies = [stream.bytes_of(terms) for stream in streams]
            header = {
                "terms": texts,
                "counts": postings.paper_counts(terms).tolist(),
                "forms": [" ".join(forms.of_term[text]) if text in forms.of_term else "" for text in texts],
                "streams": list(map(len, bodies)),
            }
            start = _shortest_between(corpus.terms[terms.start - 1], texts[0]) if terms.start else ""
            shards.append(Shard(start, files.add_binary(header, *bodies), (places_file, terms.start - shared.start)))
    return shards


def _shortest_between(before: str, term: str) -> str:
    return next(term[:end] for end in range(1, len(term) + 1) if not before.startswith(term[:end]))


def _stretches(terms: range, hashes: Longs, bytes_before: Longs, most_bytes: int) -> list[range]:
    """Cut some terms into stretches that are small enough.

    One that is too large is cut in two near its middle, at the term with the lowest hash. An edited paper seldom moves
    that cut, so most files stay as they were.
    """
    size = bytes_before[terms.stop] - bytes_before[terms.start]
    if size <= most_bytes or len(terms) == 1:
        return [terms]
    middle = np.searchsorted(bytes_before, bytes_before[terms.start] + size * _NEAR_THE_MIDDLE)
    earliest, latest = np.clip(middle, terms.start + 1, terms.stop - 1)
    cut = int(earliest + hashes[earliest : latest + 1].argmin())
    halves = range(terms.start, cut), range(cut, terms.stop)
    return [stretch for half in halves for stretch in _stretches(half, hashes, bytes_before, most_bytes)]
