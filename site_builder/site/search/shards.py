"""The postings are cut into shards. A shard is a file with the terms of one stretch of the alphabet.

Places are in files of their own, because only a search for a phrase needs them.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from site_builder.analyse.arrays import Longs
from site_builder.analyse.corpus import Corpus
from site_builder.runtime.runner import batches
from site_builder.site.search.data_files import DataFiles
from site_builder.site.search.occurrences import Forms
from site_builder.site.search.postings import Postings

_SHARDS_A_PLACES_FILE = 2
_HEADER_BYTES_A_TERM = 14  # This is an estimate.
_NEAR_THE_MIDDLE = np.array([0.35, 0.65])


class Shard(NamedTuple):
    first_term: str
    name: str  # This names its file.


def add_shards(
    corpus: Corpus, postings: Postings, forms: Forms, hashes: Longs, files: DataFiles, shard_bytes: int
) -> list[Shard]:
    stretches = _stretches(hashes, postings, shard_bytes)
    first_terms = [corpus.terms[terms.start] for terms in stretches]
    first_terms[0] = ""  # A word may sort before all terms.
    shards = []
    for numbers in batches(range(len(stretches)), _SHARDS_A_PLACES_FILE):
        shared = range(stretches[numbers[0]].start, stretches[numbers[-1]].stop)
        places_file = files.add_binary(postings.places.sizes(shared).tolist(), postings.places.bytes_of(shared))
        for number in numbers:
            terms = stretches[number]
            texts = corpus.terms[terms.start : terms.stop]
            streams = (postings.gaps, postings.weights, postings.forms, postings.hints)
            bodies = [stream.bytes_of(terms) for stream in streams]
            header = {
                "terms": texts,
                "counts": postings.paper_counts(terms).tolist(),
                "forms": [" ".join(forms.of_term[text]) if text in forms.of_term else "" for text in texts],
                "streams": list(map(len, bodies)),
                "places": [places_file, terms.start - shared.start],
            }
            shards.append(Shard(first_terms[number], files.add_binary(header, *bodies)))
    return shards


def _stretches(hashes: Longs, postings: Postings, shard_bytes: int) -> list[range]:
    """Return the numbers of each shard's terms.

    A stretch that is too large is cut in two near its middle, at the term with the lowest hash. A new paper seldom
    moves that cut, so most shards stay as they were.
    """
    bytes_before = postings.gaps.starts + postings.weights.starts + _HEADER_BYTES_A_TERM * np.arange(len(hashes) + 1)
    starts = []
    to_cut = [(0, len(hashes))]
    while to_cut:
        start, end = to_cut.pop()
        size = bytes_before[end] - bytes_before[start]
        if size <= shard_bytes or end - start == 1:
            starts.append(start)
            continue
        middle = np.searchsorted(bytes_before, bytes_before[start] + size * _NEAR_THE_MIDDLE)
        earliest, latest = np.clip(middle, start + 1, end - 1)
        cut = int(earliest + hashes[earliest : latest + 1].argmin())
        to_cut += [(cut, end), (start, cut)]  # The earlier half is taken first.
    return [range(start, end) for start, end in pairwise([*starts, len(hashes)])]
