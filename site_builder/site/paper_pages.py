"""Writing the papers' pages, a batch at a time, and skipping those that the last build left as they should be."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from site_builder.runtime import cache
from site_builder.site.batch import unpack_items
from site_builder.site.digest import Digest, Item, Sighting
from site_builder.site.load import BATCH
from site_builder.site.papers import Related, render_paper
from site_builder.site.templates import Renderer
from site_builder.store.output import File, Writer
from site_builder.text.maths import without_tex


class Run(NamedTuple):
    """What all batches of one build share."""

    renderer: Renderer
    topic_names: Mapping[str, str]
    writer: Writer
    theme: str  # Changes with any template.
    last_build: str  # The build whose output is in the folder, untouched; or "".


class Batch(NamedTuple):
    number: int
    packed_items: bytes
    sightings: list[tuple[Sighting, ...]]
    related: list[list[tuple[str, str, str]]]


def paper_batches(digest: Digest, packed_items: Sequence[bytes], near: NDArray[np.int64]) -> Iterator[Batch]:
    brief = [(item.paper.slug, without_tex(item.paper.facts.title), item.paper.facts.date[:4]) for item in digest.items]
    for number, packed in enumerate(packed_items):
        part = slice(number * BATCH, (number + 1) * BATCH)
        related = [[brief[other] for other in row if other >= 0] for row in near[part].tolist()]
        yield Batch(number, packed, [item.sightings for item in digest.items[part]], related)


def write_papers(run: Run, batch: Batch) -> tuple[int, list[str]]:
    """Returns how many files changed, and the papers' cards."""
    renderer, name = run.renderer, f"pages-{batch.number}"
    shared = hashlib.sha256(batch.packed_items + ascii((renderer.site, run.topic_names, run.theme)).encode()).digest()
    keys = [
        hashlib.blake2b(
            ascii((at, [dump[:4] for dump, _ in seen], related)).encode(), key=shared, digest_size=12
        ).hexdigest()
        for at, (seen, related) in enumerate(zip(batch.sightings, batch.related, strict=True))
    ]
    cards: dict[str, str] = json.loads(cache.read(renderer.root, name, run.last_build.encode() or b"none") or b"{}")
    files: list[File] = []
    items = unpack_items(batch.packed_items) if any(key not in cards for key in keys) else []
    for key, item, sightings, related in zip(keys, items, batch.sightings, batch.related, strict=False):
        if key not in cards:
            pages, cards[key] = render_paper(
                renderer, run.topic_names, Item(*item[:-1], sightings), list(map(Related._make, related))
            )
            files += pages
    written = run.writer.write(files)
    cache.write(renderer.root, name, json.dumps({key: cards[key] for key in keys}).encode(), renderer.build.encode())
    return written, [cards[key] for key in keys]
