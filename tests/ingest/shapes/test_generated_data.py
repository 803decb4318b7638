"""The generated layouts and the real samples that are data: JSON, XML, sheets and labelled text."""

import json
import subprocess
import sys

import pytest

from tests.support import SHARED
from tests.support.internals import read

FAMILIES = ("nested_json", "xml", "sheet", "text_blocks")

pytestmark = pytest.mark.skipif(not (SHARED / "tools/make_layouts.py").exists(), reason="../shared is missing")


def test_generated_layouts(tmp_path):
    subprocess.run([sys.executable, SHARED / "tools/make_layouts.py", "160", tmp_path, "11"], check=True)
    wrong = {}
    for name, answer in json.loads((tmp_path / "answers.json").read_text(encoding="utf-8")).items():
        if answer["family"] in FAMILIES:
            found = read((tmp_path / name).read_bytes())
            assert len(found) == len(answer["papers"]), name
            for facts, paper in zip(found, answer["papers"], strict=True):
                if faults := [slot for slot, value in paper.items() if not has(facts, slot, value)]:
                    wrong[name] = (faults, paper["title"])
    assert not wrong


def has(facts, slot, value):
    if slot == "authors":
        return [name[:1] for name in facts.authors] == [name[:1] for name in value]
    if slot in ("title", "abstract"):
        return getattr(facts, slot).split()[1:2] == value.split()[1:2]
    kept = {"venue": [facts.venue], "year": [facts.date], "url": facts.links}
    return value in kept.get(slot, [facts.organization, *dict(facts.extra).values()])


@pytest.mark.parametrize("kind", [".json", ".xml", ".csv", "labelled.txt"])
def test_real_samples(kind):
    samples = [one for one in json.loads((SHARED / "samples/shapes.json").read_bytes()) if one["file"].endswith(kind)]
    assert samples
    for sample in samples:
        found = read((SHARED / "samples" / sample["file"]).read_bytes())
        assert len(found) == sample["papers"]
        given = {(one.title, next(iter(one.authors), None), one.date[:4], one.doi or None) for one in found}
        assert given >= {(one["title"], one["first_author"], str(one["year"]), one["doi"]) for one in sample["expect"]}
