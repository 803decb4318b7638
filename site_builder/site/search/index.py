"""The files of the index: small, compressed, and named by their content, so that a search fetches only a few."""

import hashlib
import json
import re
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from site_builder.analyse.corpus import STOP_WORDS, Corpus
from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.page import File
from site_builder.model.paper import Paper
from site_builder.runtime.batches import batches
from site_builder.site.search.postings import LEVELS, Longs, Postings, postings
from site_builder.text.maths import without_tex
from site_builder.text.words import SPELLINGS, american

FORMAT = 1
CHUNK = 40
_RELATED_CHUNK = 250
_SHARD_BYTES = 18_000
_SHARDS_A_PLACES_FILE = 2
_WORDS_A_BUCKET = 2500
_MOST_BUCKETS = 128
_LEXICON_WORDS = 120_000


def _json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


class _Files:
    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def add(self, header: object, body: bytes | None = None) -> str:
        """Returns its name. A file with a body is compressed here, because hosts do that only for text."""
        data, ending = _json(header), "json" if body is None else "bin"
        if body is not None:
            # Numbers have no repeats to find, and looking for them is most of the time.
            packer = zlib.compressobj(
                4, strategy=zlib.Z_HUFFMAN_ONLY if len(body) > 3 * len(data) else zlib.Z_DEFAULT_STRATEGY
            )
            data = packer.compress(data + b"\n") + packer.flush(zlib.Z_BLOCK) + packer.compress(body) + packer.flush()
        digest = hashlib.sha256(data).hexdigest()
        name = next(
            digest[:size]
            for size in (7, 64)
            if self.files.get(f"{urls.SEARCH_DATA}{digest[:size]}.{ending}", data) == data
        )
        self.files[f"{urls.SEARCH_DATA}{name}.{ending}"] = data
        return name


class TermFiles(NamedTuple):
    files: _Files
    shards: list[tuple[str, str]]
    lexicon: list[str]


def term_files(corpus: Corpus) -> TermFiles:
    """The part of the index that depends on the words alone."""
    files = _Files()
    if not corpus.papers:
        return TermFiles(files, [], [])
    found = postings(corpus)
    return TermFiles(
        files, list(_shards(corpus, found, files)), [files.add(bucket) for bucket in _lexicon(corpus, found)]
    )


def index_files(terms: TermFiles, digest: Digest) -> list[File]:
    """The whole index. The last file names all the others."""
    files, shards, lexicon = terms
    papers, topics = digest.papers, digest.topics
    topic_number = {topic.slug: number for number, topic in enumerate(topics)}
    facets = {
        "years": [int(paper.facts.date[:4] or 0) for paper in papers],
        "code": [int(bool(paper.facts.code)) for paper in papers],
        "topics": [[topic_number[slug] for slug in paper.topic_slugs] for paper in papers],
    }
    meta = {
        "format": FORMAT,
        "papers": len(papers),
        "levels": LEVELS,
        "stopWords": sorted(STOP_WORDS),
        "spellings": SPELLINGS,
        "topics": [[topic.slug, topic.name] for topic in topics],
        "firstTerms": [first for first, _ in shards],
        "shards": [name for _, name in shards],
        "lexicon": lexicon,
        "chunkSize": CHUNK,
        "chunks": [files.add([_named(paper) for paper in chunk]) for chunk in batches(papers, CHUNK)],
        "relatedSize": _RELATED_CHUNK,
        "related": [files.add(chunk) for chunk in batches(digest.likeness.related, _RELATED_CHUNK)],
        "facets": files.add(facets),
        "dates": files.add([int(paper.facts.date.replace("-", "").ljust(8, "0")) for paper in papers]),
    }
    return [*map(File._make, files.files.items()), File(urls.SEARCH_INDEX, _json(meta))]


def _named(paper: Paper) -> tuple[str, str | int]:
    """Its title and slug. A slug that is the start of the title's plain letters is given by its length."""
    title = without_tex(paper.facts.title)
    plain = re.sub("[^A-Za-z0-9]+", "-", title).lower()
    return title, len(paper.slug) if plain.startswith(paper.slug) else paper.slug


def _cuts(terms: list[str], ends: Longs) -> list[int]:
    """Where shards start. A range is cut near its middle at the lowest hash, which a new paper seldom moves."""
    hashes = np.fromiter((zlib.crc32(term.encode()) for term in terms), np.int64, len(terms))
    starts = np.concatenate([[0], ends])
    cuts, ranges = [], [(0, len(terms))]
    while ranges:
        low, high = ranges.pop()
        size = starts[high] - starts[low]
        if size <= _SHARD_BYTES or high - low == 1:
            cuts.append(low)
            continue
        first, last = np.clip(np.searchsorted(starts, starts[low] + size * np.array([0.35, 0.65])), low + 1, high - 1)
        middle = int(first + hashes[first : last + 1].argmin())
        ranges += [(middle, high), (low, middle)]
    return cuts


def _shards(corpus: Corpus, found: Postings, files: _Files) -> Iterator[tuple[str, str]]:
    """Each shard's first term and file. A shard also maps each word of its range to its stem."""
    terms = corpus.terms
    cuts = _cuts(terms, found.gap_ends + found.weight_ends + 14 * np.arange(1, len(terms) + 1))
    firsts = ["", *(terms[cut] for cut in cuts[1:])]
    stems: list[dict[str, str]] = [{} for _ in cuts]
    stemmed = {word: stem for word, stem in corpus.stem_of.items() if word != stem}
    for word, stem in sorted(({american(word): stem for word, stem in stemmed.items()} | stemmed).items()):
        stems[bisect_right(firsts, word) - 1][word] = stem
    gap_starts, weight_starts, place_starts = (
        np.concatenate([[0], ends]) for ends in (found.gap_ends, found.weight_ends, found.place_ends)
    )
    ranges = list(pairwise([*cuts, len(terms)]))
    for group in batches(range(len(cuts)), _SHARDS_A_PLACES_FILE):
        start, end = ranges[group[0]][0], ranges[group[-1]][1]
        places = files.add(
            np.diff(place_starts[start : end + 1]).tolist(), found.places[place_starts[start] : place_starts[end]]
        )
        for number in group:
            low, high = ranges[number]
            header = {
                "terms": terms[low:high],
                "counts": np.diff(weight_starts[low : high + 1]).tolist(),
                "sizes": np.diff(gap_starts[low : high + 1]).tolist(),
                "stems": stems[number],
                "places": [places, low - start],
            }
            body = (
                found.gaps[gap_starts[low] : gap_starts[high]] + found.weights[weight_starts[low] : weight_starts[high]]
            )
            yield firsts[number], files.add(header, body)


def _lexicon(corpus: Corpus, found: Postings) -> list[dict[str, int]]:
    """The words that a misspelling may have meant, with how common each is: by first two letters, then by last two."""
    commonness = np.log2(np.diff(found.weight_ends, prepend=0)).astype(int).tolist()
    known = {
        word: commonness[corpus.number[stem]]
        for word, stem in corpus.stem_of.items()
        if len(word) > 1 and word[0].isalpha() and word.isalnum()
    }
    words = sorted(known)
    if len(words) > _LEXICON_WORDS:
        words = sorted(sorted(words, key=lambda word: -known[word])[:_LEXICON_WORDS])
    count = min(1 << (len(words) // _WORDS_A_BUCKET).bit_length(), _MOST_BUCKETS)
    buckets: list[dict[str, int]] = [{} for _ in range(2 * count)]
    for word in words:
        buckets[(31 * ord(word[0]) + ord(word[1])) % count][word] = known[word]
        buckets[count + (31 * ord(word[-2]) + ord(word[-1])) % count][word] = known[word]
    return buckets
