"""The search index keeps what is old and adds what is new."""

import json
import shutil

import pytest

from tests.support import CORAL, made_up, tree
from tests.support.internals import scale_down

PAPERS = made_up(80)


@pytest.fixture(autouse=True)
def _as_many_files_as_a_large_site(monkeypatch):
    scale_down(monkeypatch, sealed_at_once=64, shard_bytes=300)


def sealed_segment(site):
    site.build()
    return json.loads((site.public / "search/index.json").read_bytes())["segments"][0]


def test_new_papers_leave_the_sealed_segment_alone(site):
    site.ingest([CORAL | {"authors": ["Ada Example"]}, *PAPERS[:66]])
    before = sealed_segment(site)
    long_paper = {"title": "Moonlit CoralSpawning", "abstract": "Spawned corals. " * 900, "authors": ["Ada Example"]}
    site.ingest([long_paper, *PAPERS[66:]])
    assert sealed_segment(site) == before

    grown = tree(site.public / "search")
    shutil.rmtree(site.public)
    shutil.rmtree(site.root / ".papershelf-cache")
    site.build()
    assert tree(site.public / "search") == grown


def test_a_note_and_a_verdict_change_only_the_shards_of_their_words(site):
    site.ingest([CORAL, *PAPERS])
    before = sealed_segment(site)["shards"]
    site.append("content/papers/coral-spawning-under-moonlight.md", f"\n{'Aardvarks! ' * 50}\n")
    site.ok("pick", "coral-spawning-under-moonlight")
    changed = set(sealed_segment(site)["shards"]) - set(before)
    assert len(before) > 40 and 0 < len(changed) <= 8
