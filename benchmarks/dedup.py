"""Measures how well `ingest` merges the labelled sets, by pairs, beside bib-dedupe where that is installed."""

import csv
import time
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

from benchmarks.harness import SHARED, papershelf, site_with, workspace

_TARGETS = {"dblp-acm": 0.96, "diabetes": 0.99, "haematology": 0.91}


def _pairs(labels: Iterable[Hashable]) -> int:
    return sum(count * (count - 1) // 2 for count in Counter(labels).values())


def _scores(truth: Sequence[str], found: Sequence[Hashable]) -> str:
    right, said, wanted = _pairs(zip(truth, found, strict=True)), _pairs(found), _pairs(truth)
    return f"P {right / said:.3f}  R {right / wanted:.3f}  F1 {2 * right / (said + wanted):.3f}"


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _ours(rows: list[dict[str, str]], work: Path) -> tuple[list[Hashable], float]:
    work.mkdir()
    with (dump := work / "records.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, [key for key in rows[0] if key != "id"], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    slug_at = site_with(work / "scored", dump)
    papershelf(work / "timed", "init")
    seconds = papershelf(work / "timed", "ingest", dump).seconds
    return [slug_at.get(position, position) for position in range(1, len(rows) + 1)], seconds


def _bib_dedupe(rows: list[dict[str, str]]) -> tuple[list[Hashable], float]:
    import pandas
    from bib_dedupe.bib_dedupe import block, cluster, match, prep

    table = pandas.DataFrame(rows).rename(columns={"id": "ID", "authors": "author", "venue": "journal"})
    table = table.assign(ENTRYTYPE="article", author=table["author"].str.replace("; ", " and "))
    start = time.perf_counter()
    groups = cluster(
        match(block(prep(table, verbosity_level=0), verbosity_level=0), verbosity_level=0), verbosity_level=0
    )
    seconds = time.perf_counter() - start
    group_of = {member: number for number, group in enumerate(groups) for member in group}
    return [group_of.get(row["id"], row["id"]) for row in rows], seconds


def main() -> None:
    with workspace() as work:
        for name, target in _TARGETS.items():
            folder = SHARED / "benchmarks/dedup" / name
            rows = _rows(folder / "records.csv")
            cluster_of = {row["id"]: row["cluster"] for row in _rows(folder / "clusters.csv")}
            truth = [cluster_of[row["id"]] for row in rows]
            found, seconds = _ours(rows, work / name)
            print(f"{name:<12} Papershelf  {_scores(truth, found)}  {seconds:5.1f} s  (target {target})")
            if find_spec("bib_dedupe"):
                found, seconds = _bib_dedupe(rows)
                print(f"{name:<12} bib-dedupe  {_scores(truth, found)}  {seconds:5.1f} s")


if __name__ == "__main__":
    main()
