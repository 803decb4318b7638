"""A chat gets an edition as several messages. They are parted between papers, and within one only if it is too long."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from site_builder.deliver._channel import Message, Parcel
from site_builder.deliver._webhook import Webhook
from site_builder.text.slugs import short_hash, variants
from site_builder.view.edition_lines import pieces
from site_builder.view.notes.plain import Line, Span, plain_text, without_blank_ends

_PLACES_TO_PART = (re.compile(r"[.!?] |[。！？]"), re.compile(r"\s"))  # The better one comes first.


class _Part(NamedTuple):
    """A part goes whole into one message."""

    mark: str
    lines: Sequence[Line]
    starts_piece: bool


class Chat(NamedTuple):
    webhook: Webhook
    payload: Callable[[Sequence[Line]], object]
    fits: Callable[[Sequence[Line]], bool]

    @property
    def variables(self) -> Sequence[str]:
        return [self.webhook.variable]

    def plan(self, parcel: Parcel) -> list[Message]:
        self.webhook.address()
        return list(map(_message, self._packed(parcel)))

    def send(self, parcel: Parcel) -> Iterator[Message]:
        for parts in self._packed(parcel):
            self.webhook.post(self.payload(_lines(parts)), parcel.say)
            yield _message(parts)

    def _packed(self, parcel: Parcel) -> Iterator[list[_Part]]:
        parts: list[_Part] = []
        for part in self._unsent(parcel):
            if parts and not self.fits(_lines([*parts, part])):
                end = len(parts)
                while end > 1 and _is_heading(parts[end - 1]) and self.fits(_lines([*parts[end - 1 :], part])):
                    end -= 1  # A heading goes with what follows it.
                yield parts[:end]
                parts = parts[end:]
            parts.append(part)
        if parts:
            yield parts

    def _unsent(self, parcel: Parcel) -> Iterator[_Part]:
        """A piece is known by its name, and a part of a long one by its text, so edits between two runs do no harm."""
        done, taken = parcel.so_far.marks, set[str]()

        def new_mark(name: str) -> str:
            taken.add(mark := next(mark for mark in variants(short_hash(name), name) if mark not in taken))
            return mark

        for piece in pieces(parcel.digest, parcel.edition):
            if (whole := new_mark(piece.name)) not in done:
                shares = list(self._shares(piece.lines))
                marks = [*(new_mark(f"{piece.name} {share}") for share in shares[:-1]), whole]
                parts = (_Part(mark, share, mark == marks[0]) for mark, share in zip(marks, shares, strict=True))
                yield from (part for part in parts if part.mark not in done)

    def _shares(self, lines: Sequence[Line]) -> Iterator[list[Line]]:
        if self.fits(lines):
            yield list(lines)
            return
        share: list[Line] = []
        for line in chain.from_iterable(map(self._short_enough, lines)):
            if line.spans and not self.fits([*share, line]):
                yield without_blank_ends(share)
                share = []
            if share or line.spans:
                share.append(line)
        yield share

    def _short_enough(self, line: Line) -> Iterator[Line]:
        """A line takes at most half a message, so that there is room for the title above it."""
        if self.fits([line, line]):
            yield line
        else:
            for half in _halves(line.spans):
                yield from self._short_enough(line._replace(spans=half))


def _halves(spans: Sequence[Span]) -> list[Sequence[Span]]:
    """Part a line between its spans, after a sentence, or between words. A link that is too long becomes text."""
    if len(spans) > 1:
        return [spans[: len(spans) // 2], spans[len(spans) // 2 :]]
    text, style, url = spans[0]
    if url:
        return [[Span(f"{text} {url}", style)]]
    middle, quarter = len(text) // 2, len(text) // 4
    found = (place.search(text, middle, middle + quarter) or place.search(text, quarter) for place in _PLACES_TO_PART)
    at = next((one.end() for one in found if one and one.end() < len(text)), middle)
    return [[Span(text[:at], style)], [Span(text[at:], style)]]


def _is_heading(part: _Part) -> bool:
    return all(line.kind == "heading" for line in part.lines)


def _lines(parts: Sequence[_Part]) -> list[Line]:
    gap = Line()
    return without_blank_ends([line for part in parts for line in ([gap] * part.starts_piece + list(part.lines))])


def _message(parts: Sequence[_Part]) -> Message:
    return Message(plain_text(_lines(parts)), [part.mark for part in parts])
