"""Only entries that share keys are compared, so the work grows with entries and not with pairs.

A strong key stands for an identifier, a title or the like, and one that is shared makes a pair. A weak key stands for a
scrap of an abstract, and it takes several. A link's key makes a pair only with an entry that has nothing but links,
since many papers may share one. The entries that share one key are a block.
"""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from site_builder.biblio.name_likeness import name_words
from site_builder.library.match.profile import ABSTRACT_CHARS, SMALL_WORDS, Profile, letters, title_key
from site_builder.model.fields import Facts
from site_builder.text.slugs import short_hash

LARGEST_BLOCK = 60
SCRAPS_FOR_A_PAIR = 2
_NEIGHBOURS_IN_LARGE_BLOCK = 3  # In a larger block, an entry is paired with only the next few.

_EDGE_CHARS = 22
_LEAD_CHARS = 6

_SCRAPS = 10
_LETTERS_A_PIECE = 8  # One 64-bit number holds so many.
_LETTERS_A_SCRAP = 3 * _LETTERS_A_PIECE
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Multiplying by it spreads all bits over the highest ones.
_HALF_THE_BITS = np.uint64(32)

_Hashes = NDArray[np.uint64]
_Numbers = NDArray[np.int64]


class _Key:
    """A key is a 64-bit hash whose two lowest bits tell its kind. An entry's keys lie end to end, as bytes."""

    TYPE = np.dtype("<u8")
    BYTES = TYPE.itemsize
    WEAK, LINK, KIND = 0b01, 0b10, 0b11

    @classmethod
    def strong(cls, texts: Iterable[str], kind: int = 0) -> bytes:
        keys = b""
        for text in texts:
            hashed = int.from_bytes(blake2b(text.encode(), digest_size=cls.BYTES).digest())
            keys += (hashed & ~cls.KIND | kind).to_bytes(cls.BYTES, "little")
        return keys

    @classmethod
    def weak(cls, hashes: _Hashes) -> bytes:
        return (hashes | np.uint64(cls.WEAK)).astype(cls.TYPE).tobytes()

    @classmethod
    def are_weak(cls, keys: _Hashes) -> NDArray[np.bool_]:
        return (keys & np.uint64(cls.WEAK)).astype(bool)

    @classmethod
    def are_links(cls, keys: _Hashes) -> NDArray[np.bool_]:
        return np.asarray(keys & np.uint64(cls.KIND) == cls.LINK)

    @classmethod
    def starts_with_a_link(cls, keys: bytes) -> bool:
        return bool(keys) and keys[0] & cls.KIND == cls.LINK


def is_weak(key: int) -> bool:
    return bool(key & _Key.WEAK)


def match_keys(facts: Facts) -> bytes:
    profile = Profile(facts)
    keys = _Key.strong(dict.fromkeys(_key_texts(profile)))
    if profile.has_abstract:
        keys += _Key.weak(_scraps(facts.abstract))
    return keys + _Key.strong(dict.fromkeys(profile.pages_linked), _Key.LINK)  # These come last.


def fingerprints(facts: Facts) -> set[str]:
    """Return hashes that give nothing away and that only the same entry has. Each covers its title and another fact."""
    abstract = Profile(facts).facts.abstract
    more = [*facts.identifiers().values(), *([title_key(abstract[: _EDGE_CHARS * 4])] if abstract else [])]
    texts = more or [repr((facts.year, facts.authors[:1], facts.volume, facts.pages))]
    return {short_hash(f"{title_key(facts.title)} {text}", 16) for text in texts}


def _key_texts(profile: Profile) -> list[str]:
    """A title gives several keys, so that one still agrees where it has a slip or a subtitle."""
    facts = profile.facts
    first_author = name_words(facts.authors[0]) if facts.authors else []
    family_name = first_author[-1] if first_author else ""
    year = facts.year
    texts = [f"{name} {identifier}" for name, identifier in facts.identifiers().items()]
    texts += [f"doi {facts.preprint_doi}"] if facts.preprint_doi else []
    for title in profile.titles:
        joined = "".join([word for word in title if word not in SMALL_WORDS])
        texts += [f"title {joined}", f"start {joined[:_EDGE_CHARS]}", f"end {joined[-_EDGE_CHARS:]}"]
        if family_name:
            texts += [
                f"whole {joined} {family_name} {year}",
                f"lead {family_name} {joined[:_LEAD_CHARS]}",
                f"long {family_name} {max(title, key=len)}",
            ]
    if profile.pages and (profile.volume or family_name):
        texts.append(f"place {profile.volume or family_name} {profile.pages.first} {year}")
    return texts


def _scraps(abstract: str) -> _Hashes:
    """Return the smallest hashes of all its runs of 24 letters. An edited abstract keeps most of them."""
    text = letters(abstract[:ABSTRACT_CHARS]).replace(b" ", b"")
    if len(text) < _LETTERS_A_SCRAP + _SCRAPS:
        return np.empty(0, np.uint64)
    # A piece starts at each letter: those bytes are read as one number, and mixed into a hash.
    pieces = np.ndarray(shape=len(text) - _LETTERS_A_PIECE + 1, dtype="<u8", buffer=text, strides=(1,)) * _MIXER
    pieces ^= pieces >> _HALF_THE_BITS
    # A run is three pieces on end.
    first = pieces[: -2 * _LETTERS_A_PIECE]
    second = pieces[_LETTERS_A_PIECE:-_LETTERS_A_PIECE]
    third = pieces[2 * _LETTERS_A_PIECE :]
    runs: _Hashes = ((first * _MIXER + second) * _MIXER + third) * _MIXER
    runs.partition(_SCRAPS)
    return runs[:_SCRAPS]


def candidate_pairs(keys: Sequence[bytes], first_new: int = 0) -> list[list[int]]:
    """Return pairs (i, j), i < j, of entries that share a strong key or enough weak ones, where j is new."""
    if not keys:
        return []
    entry_count = len(keys)
    strong, weak = [], []
    has_only_links = np.array(list(map(_Key.starts_with_a_link, keys)))
    for key, first, second in _sharing_a_key(keys):
        is_wanted = (second >= first_new) & (first != second)
        is_wanted &= ~_Key.are_links(key) | has_only_links[first] | has_only_links[second]
        pair = first[is_wanted] * entry_count + second[is_wanted]  # As one number, so that pairs can be counted.
        is_scrap = _Key.are_weak(key[is_wanted])
        strong.append(pair[~is_scrap])
        weak.append(pair[is_scrap])
    weak_pairs, scrap_counts = np.unique(np.concatenate(weak), return_counts=True)
    pairs = np.unique(np.concatenate([*strong, weak_pairs[scrap_counts >= SCRAPS_FOR_A_PAIR]]))
    return list(np.column_stack(np.divmod(pairs, entry_count)).tolist())


def _sharing_a_key(keys: Sequence[bytes]) -> Iterator[tuple[_Hashes, _Numbers, _Numbers]]:
    """Yield arrays of a key and two entries that have it: neighbours in a block first, then those further apart."""
    key = np.frombuffer(b"".join(keys), _Key.TYPE)
    entry = np.repeat(np.arange(len(keys)), [len(own) // _Key.BYTES for own in keys])
    order = np.argsort(key, kind="stable")
    key, entry = key[order], entry[order]
    block_size = np.searchsorted(key, key, "right") - np.searchsorted(key, key, "left")
    is_shared = block_size > 1
    key, entry, block_size = key[is_shared], entry[is_shared], block_size[is_shared]

    at = np.arange(len(key))
    for distance in range(1, LARGEST_BLOCK):
        at = at[at + distance < len(key)]
        at = at[key[at] == key[at + distance]]
        if distance > _NEIGHBOURS_IN_LARGE_BLOCK:
            at = at[block_size[at] <= LARGEST_BLOCK]
        yield key[at], entry[at], entry[at + distance]
        if not len(at):
            break
