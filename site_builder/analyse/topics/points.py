"""This tells which topics a paper's text is about, and why.

Each mention of a topic's phrases earns points, by where it stands, and a paper gets the topics that earn enough.
docs/topics.md explains the points.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.arrays import Flags, Longs
from site_builder.analyse.corpus import Section, Tokens
from site_builder.analyse.topics.mentions import Kind, PhraseFinder, PhraseTable, is_prefix
from site_builder.model.paper import Cause, Reason, Topic

ENOUGH = 2.0
PHRASE_POINTS = {Section.TITLE: 3.0, Section.ABSTRACT: 1.0, Section.KEYWORDS: 1.5}
_HINT_POINTS = {Section.TITLE: 1.0, Section.ABSTRACT: 0.34, Section.KEYWORDS: 0.34}
_EXCLUSION_POINTS = {Section.TITLE: 1.0, Section.ABSTRACT: 0.0, Section.KEYWORDS: 0.0}  # One is enough to exclude.
_MOST_FROM_HINTS = 1.0
_CLEAR_SUBJECT = PHRASE_POINTS[Section.TITLE]
_ENOUGH_AS_SIDE_TOPIC = 2.3
_ENOUGH_AS_LAST_RESORT = 2.3
_FEWEST_HINTS_ALONE = 2

_CAUSES = {Section.TITLE: Cause.TITLE, Section.ABSTRACT: Cause.ABSTRACT, Section.KEYWORDS: Cause.KEYWORDS}
_PHRASES_IN_A_REASON = 2
_LETTERS_COMPARED = 3  # Past these letters, a paper may spell a prefix the British way.
_TOPICS_AT_ONCE = 40  # It bounds the memory of the search.

_Points = NDArray[np.float64]
"""There is a row for each paper, and a column for each topic."""

_phrase_table = lru_cache(maxsize=64)(PhraseTable)  # Every batch of papers needs the same ones.


class _Mentions(NamedTuple):
    """Each array has one item a mention. They are sorted by cell, kind, section and token."""

    cell: Longs  # The paper and topic make one position in flattened `_Points`.
    kind: Longs
    section: NDArray[np.uint8]
    token: Longs
    phrase: Longs  # It is a position in `phrases`.
    phrases: list[str]


def topics_by_text(tokens: Tokens, topics: Sequence[Topic]) -> Iterator[tuple[int, int, float, Reason]]:
    """Return the numbers of each paper and topic that belong together, with the points and the reason."""
    if not topics or not tokens.paper_count:
        return
    mentions = _find(tokens, topics)
    points, with_all_hints = _add_up(mentions, shape=(tokens.paper_count, len(topics)))
    cells = np.flatnonzero(_belongs(points, with_all_hints))
    reasons = _reasons(cells, mentions, tokens)
    for cell, earned, why in zip(cells.tolist(), points.ravel()[cells].tolist(), reasons, strict=True):
        if why:
            paper, topic = divmod(cell, len(topics))
            yield paper, topic, earned, why


def _find(tokens: Tokens, topics: Sequence[Topic]) -> _Mentions:
    first_topics = range(0, len(topics), _TOPICS_AT_ONCE)
    tables = [_phrase_table(tuple(topics[first : first + _TOPICS_AT_ONCE])) for first in first_topics]
    finder = PhraseFinder(tokens, tables)
    phrases: list[str] = []
    token_parts, topic_parts, kind_parts, phrase_parts = [], [], [], []
    for first_topic, table in zip(first_topics, tables, strict=True):
        found = finder.mentions(table)
        token_parts.append(found.token)
        topic_parts.append(first_topic + table.topic[found.row])
        kind_parts.append(table.kind[found.row])
        phrase_parts.append(len(phrases) + found.row)
        phrases += table.phrase
    token, topic, kind, phrase = map(np.concatenate, (token_parts, topic_parts, kind_parts, phrase_parts))
    cell = tokens.paper[token].astype(np.int64) * len(topics) + topic
    section = tokens.section[token]
    order = np.lexsort((token, section, kind, cell))  # The last key counts most.
    return _Mentions(cell[order], kind[order], section[order], token[order], phrase[order], phrases)


def _add_up(mentions: _Mentions, shape: tuple[int, int]) -> tuple[_Points, _Points]:
    """Return the points, and what they would be if hints counted in full."""
    paper_count, topic_count = shape

    def points_from(kind: Kind, by_section: dict[Section, float]) -> _Points:
        is_of_kind = mentions.kind == kind
        earned = np.array(list(by_section.values()))[mentions.section[is_of_kind]]
        sums = np.bincount(mentions.cell[is_of_kind], earned, minlength=paper_count * topic_count)
        return np.asarray(sums, float).reshape(shape)

    from_phrases = points_from(Kind.PHRASE, PHRASE_POINTS)
    from_hints = points_from(Kind.HINT, _HINT_POINTS)
    is_excluded = points_from(Kind.EXCLUSION, _EXCLUSION_POINTS) > 0
    from_phrases[is_excluded] = 0
    from_hints[is_excluded] = 0
    return from_phrases + np.minimum(from_hints, _MOST_FROM_HINTS), from_phrases + from_hints


def _belongs(points: _Points, with_all_hints: _Points) -> Flags:
    """Return whether each paper has enough points for each topic."""
    best = points.max(axis=1)
    # Beside a clear subject, a further topic needs more than a paper's only topic does.
    needed = np.where(best >= _CLEAR_SUBJECT, _ENOUGH_AS_SIDE_TOPIC, ENOUGH)
    belongs: Flags = points >= needed[:, None]
    # A paper that would have no topic gets the nearest.
    rescued = np.flatnonzero((best < ENOUGH) & (with_all_hints.max(axis=1) >= _ENOUGH_AS_LAST_RESORT))
    belongs[rescued, with_all_hints[rescued].argmax(axis=1)] = True
    return belongs


def _reasons(cells: Longs, mentions: _Mentions, tokens: Tokens) -> Iterator[Reason | None]:
    """Yield each cell's reason, such as “pruning” in the title, or None if the paper only repeats one hint."""
    counts = mentions.kind != Kind.EXCLUSION
    cell = mentions.cell[counts]
    kind = mentions.kind[counts].tolist()
    section = mentions.section[counts].tolist()
    token = mentions.token[counts].tolist()
    phrase = mentions.phrase[counts].tolist()
    starts = np.searchsorted(cell, cells, "left").tolist()
    ends = np.searchsorted(cell, cells, "right").tolist()
    for start, end in zip(starts, ends, strict=True):
        has_only_hints = kind[start] == Kind.HINT
        if has_only_hints and len(set(phrase[start:end])) < _FEWEST_HINTS_ALONE:
            yield None
            continue
        # The reason names the cell's first mention, and the others of that kind in that section.
        named = []
        for at in range(start, end):
            if kind[at] == kind[start] and section[at] == section[start]:
                named.append(_as_written(mentions.phrases[phrase[at]], token[at], tokens))
        distinct = tuple(dict.fromkeys(named))
        times = len(named) if len(named) > len(distinct) else 0
        yield Reason(_CAUSES[section[start]], distinct[:_PHRASES_IN_A_REASON], times, is_last_resort=has_only_hints)


def _as_written(phrase: str, token: int, tokens: Tokens) -> str:
    """Return `vector quantiz*` as the paper has it at this token, such as `vector quantisation`."""
    if not phrase.endswith("*") or not is_prefix(phrase):
        return phrase
    parts = phrase.removesuffix("*").replace("-", " ").split()
    prefix = parts[-1]
    before_prefix = phrase[: -len(f"{prefix}*")]
    first_letters = prefix[:_LETTERS_COMPARED].lower()
    for word in reversed(tokens.word[token : token + len(parts)].tolist()):
        if tokens.words[word].startswith(first_letters):
            return before_prefix + str(tokens.words[word])
    return before_prefix + prefix
