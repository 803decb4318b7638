"""Cutting the postings into shards. A shard is a file with the terms of one stretch of the alphabet.

It also has the stem of each word in that stretch, so the browser needs no stemmer. Places are in files of their own,
because only a search for a phrase needs them.
"""

import zlib
from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from site_builder.analyse.corpus import Corpus
from site_builder.runtime.batches import batches
from site_builder.site.search.data_files import DataFiles
from site_builder.site.search.postings import Postings
from site_builder.text.words import american

_SHARDS_A_PLACES_FILE = 2
_HEADER_BYTES_A_TERM = 14  # An estimate.
_NEAR_THE_MIDDLE = np.array([0.35, 0.65])


class Shard(NamedTuple):
    first_term: str
    name: str  # Of its file.


def add_shards(corpus: Corpus, postings: Postings, files: DataFiles, shard_bytes: int) -> list[Shard]:
    stretches = _stretches(corpus.terms, postings, shard_bytes)
    first_terms = [corpus.terms[terms.start] for terms in stretches]
    first_terms[0] = ""  # A word may sort before all terms.
    stems = _stems_by_shard(corpus, first_terms)
    shards = []
    for numbers in batches(range(len(stretches)), _SHARDS_A_PLACES_FILE):
        shared = range(stretches[numbers[0]].start, stretches[numbers[-1]].stop)
        places_file = files.add_binary(postings.places.sizes(shared).tolist(), postings.places.bytes_of(shared))
        for number in numbers:
            terms = stretches[number]
            header = {
                "terms": corpus.terms[terms.start : terms.stop],
                "counts": postings.paper_counts(terms).tolist(),
                "sizes": postings.gaps.sizes(terms).tolist(),
                "stems": stems[number],
                "places": [places_file, terms.start - shared.start],
            }
            body = postings.gaps.bytes_of(terms) + postings.weights.bytes_of(terms)
            shards.append(Shard(first_terms[number], files.add_binary(header, body)))
    return shards


def _stretches(terms: list[str], postings: Postings, shard_bytes: int) -> list[range]:
    """The numbers of each shard's terms.

    A stretch that is too large is cut in two near its middle, at the term with the lowest hash. A new paper seldom
    moves that cut, so most shards stay as they were.
    """
    hashes = np.fromiter(map(zlib.crc32, map(str.encode, terms)), np.int64, len(terms))
    bytes_before = postings.gaps.starts + postings.weights.starts + _HEADER_BYTES_A_TERM * np.arange(len(terms) + 1)
    starts = []
    to_cut = [(0, len(terms))]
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
    return [range(start, end) for start, end in pairwise([*starts, len(terms)])]


def _stems_by_shard(corpus: Corpus, first_terms: list[str]) -> list[dict[str, str]]:
    """The stem of each word that is not its own stem, and of its American spelling."""
    as_written = {word: stem for word, stem in corpus.stem_of.items() if word != stem}
    stem_of = {american(word): stem for word, stem in as_written.items()} | as_written
    by_shard: list[dict[str, str]] = [{} for _ in first_terms]
    for word in sorted(stem_of):
        shard = bisect_right(first_terms, word) - 1
        by_shard[shard][word] = stem_of[word]
    return by_shard
