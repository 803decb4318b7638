"""Time, memory and the cost of a first search, as ratios to Hugo plus Pagefind in the same run."""

import argparse
import json
import shutil
import sys
from pathlib import Path
from statistics import median

from benchmarks.harness import BASE_URL, SHARED, measure, papershelf, workspace
from benchmarks.search_cost import OURS, PAGEFIND, first_searches

_PAPERS = 10_000
_TARGETS = {"cold build": 0.25, "ingest": 0.25, "build after one paper": 0.15, "build with no change": 0.02}
_ONE_MORE = {"title": "One More Paper", "abstract": "We present a method that quantizes the cache of a language model."}


def _corpus(work: Path, count: int, suffix: str) -> Path:
    path = work / f"papers-{count}{suffix}"
    measure(sys.executable, SHARED / "tools/make_corpus.py", count, path)
    return path


def _our_round(site: Path, dump: Path) -> dict[str, float]:
    papershelf(site, "init")
    seconds = {"ingest": papershelf(site, "ingest", dump).seconds}
    shutil.rmtree(site / ".papershelf-cache")
    seconds["cold build"] = papershelf(site, "build", *BASE_URL).seconds
    seconds["build with no change"] = papershelf(site, "build", *BASE_URL).seconds
    (site / "one.jsonl").write_text(json.dumps(_ONE_MORE))
    papershelf(site, "ingest", site / "one.jsonl")
    return seconds | {"build after one paper": papershelf(site, "build", *BASE_URL).seconds}


def _at_ten_thousand(work: Path, rounds: int) -> dict[str, float]:
    """The two take turns, so that a slow spell of the machine falls on both."""
    text, records = _corpus(work, _PAPERS, ".txt"), _corpus(work, _PAPERS, ".jsonl")
    ours, peers = [], []
    for number in range(rounds):
        peers.append(
            json.loads(measure(sys.executable, SHARED / "peers/build.py", records, work / f"peer-{number}").output)
        )
        ours.append(_our_round(work / f"ours-{number}", text))
    peer = [times["hugo"] + times["pagefind"] for times in peers]
    print(f"At {_PAPERS:,} papers, medians of {rounds} rounds. Hugo plus Pagefind: {median(peer):.1f} s")
    bare = median(one["hugo_bare"] / whole for one, whole in zip(peers, peer, strict=True))
    print(f"  {'Hugo alone, no related':<24}{bare:>15.3f}")
    for step, target in _TARGETS.items():
        ratio = median(one[step] / whole for one, whole in zip(ours, peer, strict=True))
        print(f"  {step:<24}{median(one[step] for one in ours):>6.2f} s{ratio:>7.3f}  (target {target})")

    site, built = work / "memory", work / "peer-0/public"
    papershelf(site, "init")
    peak = max(
        papershelf(site, *step, sample_memory=True).megabytes for step in (("ingest", text), ("build", *BASE_URL))
    )
    theirs = measure(sys.executable, "-m", "pagefind", "--site", built, sample_memory=True).megabytes
    print(f"  peak memory {peak:.0f} MB, Pagefind {theirs:.0f} MB: {peak / theirs:.2f}  (target 0.4)")
    (size, time), (their_size, their_time) = first_searches([(site / "public", OURS), (built, PAGEFIND)])
    print(
        f"  first search {median(size):.0f} kB (most {max(size):.0f}), Pagefind"
        f" {median(their_size):.0f} kB: {median(size) / median(their_size):.2f}  (target 0.5)"
    )
    print(
        f"  first search {median(time):.0f} ms, Pagefind {median(their_time):.0f}"
        f" ms: {median(time) / median(their_time):.2f}  (target 0.5)"
    )
    return {step: median(one[step] for one in ours) for step in _TARGETS}


def _at_hundred_thousand(work: Path, small: dict[str, float]) -> None:
    entries = _corpus(work, 10 * _PAPERS + 50, ".txt").read_text("utf-8").split("\n·\n")
    day_end = entries[-51].index("\n")
    (work / "all.txt").write_text("\n·\n".join([*entries[:-51], entries[-51][:day_end]]), "utf-8")
    (work / "day.txt").write_text("\n·\n".join([entries[-51][day_end:], *entries[-50:]]), "utf-8")
    site = work / "large"
    papershelf(site, "init")
    ingest = papershelf(site, "ingest", work / "all.txt", sample_memory=True)
    day = papershelf(site, "ingest", work / "day.txt")
    shutil.rmtree(site / ".papershelf-cache")
    build = papershelf(site, "build", *BASE_URL, sample_memory=True)
    print(f"At {10 * _PAPERS:,} papers, one run")
    for step, cost in (("ingest", ingest), ("cold build", build)):
        print(
            f"  {step:<12}{cost.seconds:>6.1f} s, {cost.seconds / small[step]:.1f}"
            f" times as long (target 13), {cost.megabytes:.0f} MB (target 4000)"
        )
    print(f"  50 more papers {day.seconds:.1f} s: {day.seconds / ingest.seconds:.3f} of ingesting all  (target 0.1)")
    ((size, time),) = first_searches([(site / "public", OURS)])
    print(f"  first search {median(size):.0f} kB (most {max(size):.0f}; target 300), {median(time):.0f} ms")
    sizes = [path.stat().st_size for path in (site / "public").rglob("*") if path.is_file()]
    print(
        f"  {len(sizes):,} files, {sum(sizes) / 1e6:.0f} MB;"
        f" {len(list((site / 'public/search/data').iterdir())):,} are the index"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--large", action="store_true", help="also run at 100,000 papers")
    options = parser.parse_args()
    if not shutil.which("hugo"):
        sys.exit("The peer needs `hugo` on PATH; conda-forge has it.")
    with workspace() as work:
        small = _at_ten_thousand(work, options.rounds)
        if options.large:
            _at_hundred_thousand(work, small)


if __name__ == "__main__":
    main()
