"""Mutated dumps through every reader, the paper file and the renderer: `python -m tests.fuzz [SECONDS [SEED]]`."""

import io
import random
import sys
import time
import traceback
import zipfile

from site_builder.ingest.dumps.read import read_dump
from site_builder.ingest.match.keys import match_keys
from site_builder.model.errors import ShelfError
from site_builder.model.paper import Paper
from site_builder.site.markup import text_html
from site_builder.store import paper_file
from tests.layouts import LAYOUTS, PAPERS
from tests.library_layouts import excel, hugo_page

PIECES = [
    *'{}[]<>"\\,;&$@#|*`\n\t\0',
    "\\u0000",
    "\\ud800",
    "null",
    "[]",
    "{}",
    "9" * 30,
    "²",
    "·",
    "Feb 30",
    "<!--",
    "$x^",
    "http://[",
]


def mutated(rng, texts):
    text = rng.choice(texts)
    for _ in range(rng.randint(1, 5)):
        start, other = rng.randrange(len(text) + 1), rng.choice(texts)
        piece = rng.choice(
            [rng.choice(PIECES) * rng.choice([1, 1, 2, 300]), other[rng.randrange(len(other)) :][:60], ""]
        )
        text = text[:start] + piece + text[start + rng.choice([0, 0, 1, 8, 80]) :]
    return text


def mutated_workbook(rng, data):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        damaged = rng.choice(old.namelist())
        for name in old.namelist():
            new.writestr(name, mutated(rng, [old.read(name).decode()]) if name == damaged else old.read(name))
    return file.getvalue()


def check(text):
    try:
        entries = read_dump(text if isinstance(text, bytes) else text.encode(), "dump").entries
    except ShelfError:
        return
    for entry in entries:
        paper = Paper("slug", entry.facts._replace(title=entry.facts.title or "Title"))
        assert paper_file.parse(paper_file.render(paper), "slug", "file", []) == paper, paper
        match_keys(paper.facts)
        assert "<script" not in text_html(paper.facts.abstract)


def main(seconds=60, seed=0):
    rng, texts, faults, runs = random.Random(seed), [layout(PAPERS) for layout in LAYOUTS], set(), 0
    texts += map(hugo_page, PAPERS)
    workbook = excel(PAPERS)
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        text, runs = mutated(rng, texts) if runs % 20 else mutated_workbook(rng, workbook), runs + 1
        try:
            check(text)
        except Exception as error:
            if (place := str(traceback.extract_tb(error.__traceback__)[-1])) not in faults:
                faults.add(place)
                print(traceback.format_exc(limit=-2)[-1500:])
    print(f"{runs} inputs, {len(faults)} kinds of fault")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
