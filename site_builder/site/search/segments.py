"""The words are indexed in two segments: a sealed one for the earlier papers, and an open one for the latest.

A day's papers change only the few files of the open segment. Once that is full, its papers join the sealed one. There
are no more than two, because a search fetches a shard of each for every word. Where they part depends on the count of
papers alone, so every build of the same papers gives the same bytes.
"""

from collections.abc import Sequence, Set
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from site_builder.analyse.corpus import Corpus, Tokens
from site_builder.analyse.digest import Digest
from site_builder.runtime.runner import Later, Runner
from site_builder.site.search.authors import author_files
from site_builder.site.search.compounds import compounds
from site_builder.site.search.data_files import DataFiles
from site_builder.site.search.hints import hashes_of
from site_builder.site.search.lexicon import lexicon
from site_builder.site.search.occurrences import forms
from site_builder.site.search.postings import Damping, damping_of, postings
from site_builder.site.search.shards import Shard, add_shards

_FEWEST_SEALED_AT_ONCE = 256
_SHARD_BYTES = 14_000
_OPEN_SHARD_BYTES = 10_000
_WORDS_A_BUCKET = 2500
_LARGE_FROM_PAPERS = 2**15
_MOST_PAPERS_FOR_A_WORKER = 30_000  # It needs a copy of all words. Beyond this, the memory outweighs the time saved.


class Segment(NamedTuple):
    """This part of the index depends on the words and the authors alone."""

    first_paper: int
    end: int  # This is the number of the first paper after it.
    files: dict[str, bytes]
    shards: list[Shard]
    lexicon: list[str]  # These are file names.
    authors: str  # This names the file that names the authors' files.


class _Papers(NamedTuple):
    """A segment is made from these alone."""

    batches: Sequence[Tokens]  # The first has the compounds, and as its `paper_count` the papers before the segment.
    bylines: Sequence[Sequence[str]]
    damping: Damping


def start_segments(digest: Digest, runner: Runner, root: Path | None = None) -> Later[list[Segment]]:
    """Given a site's `root`, the sealed segment is kept in its cache."""
    work = partial(_segments, digest.likeness.tokens, [paper.facts.authors for paper in digest.papers], root)
    return runner.start_long(work) if len(digest.papers) <= _MOST_PAPERS_FOR_A_WORKER else work


def _segments(tokens: Sequence[Tokens], bylines: Sequence[Sequence[str]], root: Path | None) -> list[Segment]:
    """Return those that have papers, the sealed one first."""
    if not bylines:
        return []
    sealed_count = _sealed_count(len(bylines))
    sealed, recent = _batches_of(tokens, 0, sealed_count), _batches_of(tokens, sealed_count, len(bylines))
    damping = damping_of(tokens, sealed_count)
    sealed_terms = set[str]().union(*(batch.stems for batch in sealed))
    joined = compounds(tokens, sealed_terms.union(*(batch.stems for batch in recent)))
    # If only a recent paper writes a compound as one word, it is in the open segment, for sealed papers too.
    is_sealed = np.array([term in sealed_terms for term in joined.stems], bool)[joined.word]
    is_sealed &= joined.paper < sealed_count
    found = []
    if sealed:
        papers = _Papers([joined.where(is_sealed), *sealed], bylines[:sealed_count], damping.of_first(sealed_count))
        work = partial(_segment, papers, _SHARD_BYTES * growth_of_files(sealed_count))
        found.append(Runner(root).remembered("sealed-segment", work, Segment)())
    if recent:
        first = joined.where(~is_sealed)._replace(paper_count=sealed_count)
        sealed_words = set[str]().union(*(batch.words for batch in sealed))
        papers = _Papers([first, *recent], bylines[sealed_count:], damping)
        found.append(_segment(papers, _OPEN_SHARD_BYTES, sealed_words))
    return found


def growth_of_files(papers: int) -> int:
    """A large site has files of twice the size, since every first search fetches the list of them all."""
    return 2 if papers >= _LARGE_FROM_PAPERS else 1


def _sealed_count(papers: int) -> int:
    """Sealing rewrites all files, and a large open segment rewrites many each day. A square root balances the two."""
    at_once = _FEWEST_SEALED_AT_ONCE
    while at_once <= 2 * papers**0.5:
        at_once *= 2
    return papers - papers % at_once


def _batches_of(tokens: Sequence[Tokens], start: int, stop: int) -> list[Tokens]:
    firsts = accumulate((batch.paper_count for batch in tokens), initial=0)
    return [
        batch.of_papers(start - first, stop - first)
        for batch, first in zip(tokens, firsts, strict=False)
        if max(start, first) < min(stop, first + batch.paper_count)
    ]


def _segment(papers: _Papers, shard_bytes: int, listed: Set[str] = frozenset()) -> Segment:
    """The lexicon leaves out the words that are `listed` in another."""
    corpus, files = Corpus(papers.batches), DataFiles()
    written, hashes = forms(corpus), hashes_of(corpus.terms)
    found = postings(corpus, written, hashes, papers.damping)
    shards = add_shards(corpus, found, written, hashes, files, shard_bytes)
    buckets = list(map(files.add_binary, lexicon(corpus, found, _WORDS_A_BUCKET, listed)))
    authors = files.add_json([list(map(files.add_binary, row)) for row in author_files(papers.bylines)])
    return Segment(papers.batches[0].paper_count, corpus.paper_count, files.by_path, shards, buckets, authors)
