"""All that is known of how alike a site's papers are. Each step runs when its result is first needed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

from site_builder.analyse.corpus import Tokens
from site_builder.analyse.similarity.counts import Counts, counts_of
from site_builder.analyse.similarity.recommend import Learner
from site_builder.analyse.similarity.related import candidates
from site_builder.analyse.similarity.tastes import SmallTastes, small_tastes, tastes
from site_builder.analyse.similarity.vectors import Floats, Indexes, Space, embed, with_meaning
from site_builder.runtime.runner import Later, Runner


class ForPages(NamedTuple):
    """A built site needs this much. `dense` and `sample` are those of the `Space`."""

    dense: Floats
    sample: Indexes
    related: list[list[int]]  # Each paper has the numbers of those most like it, best first, filled up with -1.
    lasting_related: list[list[int]]  # These are without later papers, so a new paper changes no row.
    tastes: SmallTastes


@dataclass
class Likeness:
    tokens: Sequence[Tokens]
    slugs: Sequence[str]
    sentence_vectors: Callable[[], Sequence[bytes]] = tuple  # It gives one for each paper, or none at all.
    is_stable: bool = True  # If set, one more paper must leave the others' vectors as they are.
    runner: Runner = field(default_factory=Runner)
    _under_way: Later[ForPages] | None = None

    @cached_property
    def counts(self) -> list[Counts]:
        steps = (partial(counts_of, batch) for batch in self.tokens)
        started = [self.runner.remembered(f"counts-{at}", step, Counts) for at, step in enumerate(steps)]
        return [result() for result in started]

    @cached_property
    def space(self) -> Space:
        return _space(self.counts, self.slugs, self.is_stable, self.sentence_vectors())

    def start_for_pages(self) -> None:
        """Let a worker find `for_pages`, while the command plans the pages that do not need it."""
        papers = (self.counts, self.slugs, self.is_stable, self.sentence_vectors())
        self._under_way = self.runner.start_long(partial(_from_the_start, *papers))
        del self.counts  # This frees their memory. They would be made again if they were asked for.

    @cached_property
    def for_pages(self) -> ForPages:
        return self._under_way() if self._under_way else _for_pages(self.counts, self.space)

    @cached_property
    def learner(self) -> Learner:
        return Learner(tastes(self.counts, self.space))


def _space(counts: Sequence[Counts], slugs: Sequence[str], is_stable: bool, vectors: Sequence[bytes]) -> Space:
    space = embed(counts, slugs, is_stable)
    return with_meaning(space, vectors) if vectors else space


def _for_pages(counts: Sequence[Counts], space: Space) -> ForPages:
    near = candidates(space)
    related, lasting = near.with_newcomers().tolist(), near.lasting().tolist()
    return ForPages(space.dense, space.sample, related, lasting, small_tastes(counts, space))


def _from_the_start(
    counts: Sequence[Counts], slugs: Sequence[str], is_stable: bool, vectors: Sequence[bytes]
) -> ForPages:
    return _for_pages(counts, _space(counts, slugs, is_stable, vectors))
