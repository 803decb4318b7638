"""A batch of papers, read and analysed, as plain bytes: cheap to pass between processes, and safe to cache."""

import json
from typing import Any, NamedTuple

import numpy as np

from site_builder.analyse.corpus import Tokens
from site_builder.analyse.topics.rules import Membership
from site_builder.model.errors import Problem
from site_builder.model.paper import Facts, Paper
from site_builder.site.digest import Item


class Packed(NamedTuple):
    items: bytes
    problems: bytes
    vocabulary: bytes
    arrays: bytes

    def joined(self) -> bytes:
        return b"\n".join(self)

    @classmethod
    def split(cls, data: bytes) -> "Packed":
        return cls._make(data.split(b"\n", len(cls._fields) - 1))


def _json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), check_circular=False).encode()


def _tuples(values: list[Any]) -> list[Any]:
    return [tuple(value) if type(value) is list else value for value in values]


def pack(items: list[Item], tokens: Tokens, warnings: list[Problem], unknown_topics: list[Problem]) -> Packed:
    vocabulary = [tokens.words, tokens.stems, tokens.plain, tokens.papers]
    arrays = b"".join(array.tobytes() for array in (tokens.word, tokens.paper, tokens.place, tokens.field))
    return Packed(_json(items), _json([warnings, unknown_topics]), _json(vocabulary), arrays)


def unpack_items(data: bytes) -> list[Item]:
    return [
        Item(
            Paper._make([slug, Facts._make(_tuples(facts)), *_tuples(own)]),
            file,
            tuple(map(Membership._make, memberships)),
            sentence,
        )
        for (slug, facts, *own), file, memberships, sentence, _ in json.loads(data)
    ]


def unpack_problems(packed: Packed) -> tuple[list[Problem], list[Problem]]:
    """The warnings, and the unknown topics."""
    warnings, unknown_topics = ([Problem(*problem) for problem in group] for group in json.loads(packed.problems))
    return warnings, unknown_topics


def unpack_tokens(packed: Packed) -> Tokens:
    words, stems, plain, papers = json.loads(packed.vocabulary)
    count = len(packed.arrays) // 13
    word, paper, place = np.frombuffer(packed.arrays, np.int32, 3 * count).reshape(3, count)
    return Tokens(
        words, stems, word, paper, place, np.frombuffer(packed.arrays, np.uint8, offset=12 * count), plain, papers
    )
