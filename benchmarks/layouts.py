"""Counts the generated lists that are read rightly: every paper, with every value that its file shows.

The one argument is the generator's seed.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.harness import SHARED, measure, papershelf, workspace

_LISTS = 80


def _letters(text: str) -> str:
    """Cleaning may change a value's punctuation, and nothing else."""
    return "".join(filter(str.isalnum, text.casefold()))


def _has_all(paper: dict[str, Any], right: dict[str, Any]) -> bool:
    found = {
        "title": paper["title"],
        "venue": paper["venue"] or "",
        "year": (paper["date"] or "")[:4],
        "abstract": paper["abstract"],
    }
    return (
        all(_letters(value) == _letters(right.get(name, "")) for name, value in found.items())
        and list(map(_letters, paper["authors"])) == list(map(_letters, right.get("authors", ())))
        and right["url"] in paper["links"]
        and ("own" not in right or right["own"] in json.dumps(paper))
    )


def is_read_rightly(file: Path, right: list[dict[str, Any]]) -> bool:
    site = file.with_suffix("")
    papershelf(site, "init", "--topics", "none")
    try:
        papershelf(site, "ingest", file)
    except SystemExit:  # The file was refused.
        return False
    papers = map(json.loads, papershelf(site, "export", "--format", "jsonl").output.split("\n")[:-1])
    in_order = sorted(papers, key=lambda paper: paper["sources"][0]["entry"])
    return len(in_order) == len(right) and all(map(_has_all, in_order, right))


def main(seed: str = "0") -> None:
    with workspace() as folder:
        measure(sys.executable, SHARED / "tools/make_layouts.py", _LISTS, folder, seed)
        answers = json.loads((folder / "answers.json").read_text("utf-8"))
        wrong = [name for name, answer in answers.items() if not is_read_rightly(folder / name, answer["papers"])]
    families = Counter(answers[name]["family"] for name in wrong)
    print(f"layouts  {_LISTS - len(wrong)} of {_LISTS} right with seed {seed}", dict(families) or "", *wrong)


if __name__ == "__main__":
    main(*sys.argv[1:])
