"""Match keys. Only records that share keys are compared, so the work grows with records and not with pairs."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from site_builder.ingest.match.profile import SMALL_WORDS, Profile, letters, name_words
from site_builder.model.fields import Facts

LARGEST_BLOCK = 60
SCRAPS_FOR_A_PAIR = 2
_NEIGHBOURS_IN_LARGE_BLOCK = 3
_SKETCH_SIZE = 10
_EDGE_CHARS = 22
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def is_weak(key: int) -> bool:
    """A scrap of an abstract; one alone makes no pair."""
    return bool(key & 1)


def match_keys(facts: Facts) -> bytes:
    profile = Profile(facts)
    author = (name_words(facts.authors[0]) or [""])[-1] if facts.authors else ""
    texts = [f"{name} {identifier}" for name, identifier in facts.identifiers().items()]
    for title in profile.titles:
        key = "".join(word for word in title if word not in SMALL_WORDS)
        texts += [f"title {key}", f"start {key[:_EDGE_CHARS]}", f"end {key[-_EDGE_CHARS:]}"]
        if author:
            texts += [
                f"whole {key} {author} {facts.date[:4]}",
                f"lead {author} {key[:6]}",
                f"long {author} {max(title, key=len)}",
            ]
    if profile.pages and (profile.volume or author):
        texts.append(f"place {profile.volume or author} {profile.pages[0]} {facts.date[:4]}")
    strong = (
        int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) & ~1 for text in dict.fromkeys(texts) if text
    )
    keys = b"".join(key.to_bytes(8, "little") for key in strong)
    return keys + _sketch(facts.abstract) if profile.has_abstract else keys


def _sketch(abstract: str) -> bytes:
    """The smallest hashes of all its runs of 24 letters. An edited abstract keeps most of them."""
    text = letters(abstract[:6000]).replace(b" ", b"")
    if len(text) < 24 + _SKETCH_SIZE:
        return b""
    eights = np.ndarray(len(text) - 7, "<u8", text, 0, (1,)) * _MIXER  # Each byte starts one.
    eights ^= eights >> _HALF
    runs = ((eights[:-16] * _MIXER + eights[8:-8]) * _MIXER + eights[16:]) * _MIXER
    runs.partition(_SKETCH_SIZE)
    return bytes((runs[:_SKETCH_SIZE] | np.uint64(1)).astype("<u8").tobytes())


def candidate_pairs(keys: Sequence[bytes], first_new: int = 0) -> list[list[int]]:
    """Pairs (i, j), i < j, of records that share a strong key or enough weak ones, where j is new."""
    flat = np.frombuffer(b"".join(keys), "<u8")
    owner = np.repeat(np.arange(len(keys)), [len(packed) // 8 for packed in keys])
    order = np.argsort(flat, kind="stable")
    flat, owner = flat[order], owner[order]
    block_size = np.searchsorted(flat, flat, "right") - np.searchsorted(flat, flat)
    shared = block_size > 1
    flat, owner, block_size = flat[shared], owner[shared], block_size[shared]
    strong: list[NDArray[np.int64]] = [np.empty(0, np.int64)]
    weak = strong.copy()
    at = np.arange(len(flat))
    for distance in range(1, LARGEST_BLOCK):
        at = at[at + distance < len(flat)]
        at = at[flat[at] == flat[at + distance]]
        if distance > _NEIGHBOURS_IN_LARGE_BLOCK:
            at = at[block_size[at] <= LARGEST_BLOCK]
        wanted = at[(owner[at + distance] >= first_new) & (owner[at] != owner[at + distance])]
        codes = owner[wanted] * len(keys) + owner[wanted + distance]
        is_scrap = flat[wanted] % 2 == 1
        strong.append(codes[~is_scrap])
        weak.append(codes[is_scrap])
    scraps, counts = np.unique(np.concatenate(weak), return_counts=True)
    pairs = np.unique(np.concatenate([*strong, scraps[counts >= SCRAPS_FOR_A_PAIR]]))
    return list(np.column_stack(np.divmod(pairs, max(len(keys), 1))).tolist())
