"""Measures time, memory and the cost of a first search, as ratios to Hugo plus Pagefind in the same run."""

import argparse
import json
import random
import shutil
import sys
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.desk import seconds_after_keys
from benchmarks.harness import BASE_URL, SHARED, json_lines, measure, papershelf, workspace, write_json_lines
from benchmarks.preview import seconds_until_notes_show
from benchmarks.search_cost import OURS, PAGEFIND, first_searches, kilobytes_of_similar
from site_builder.model.fields import Facts
from site_builder.store import sentence_vectors

_PAPERS = 10_000
_A_DAY = 15
_TARGETS = {
    "cold build": 0.25,
    "ingest": 0.2,
    "build after a day": 0.1,
    "build with no change": 0.02,
    "note shown in serve": 0.02,
}


class _Dumps(NamedTuple):
    text: Path  # The papers as a Daily Papers page, which names no authors.
    entries: Path  # The same with their authors, as the peer gets them too.
    next_day: Path


class _Round(NamedTuple):
    seconds: dict[str, float]
    written_after_a_day: int
    kilobytes_a_paper: float


def _sizes(site: Path) -> list[int]:
    return [path.stat().st_size for path in (site / "public").rglob("*") if path.is_file()]


def _corpus(work: Path, count: int, suffix: str) -> Path:
    path = work / f"papers-{count}{suffix}"
    measure(sys.executable, SHARED / "tools/make_corpus.py", count, path)
    return path


def _dumps(work: Path) -> _Dumps:
    next_day = write_json_lines(work / "day.jsonl", json_lines(_corpus(work, _PAPERS + _A_DAY, ".jsonl"))[_PAPERS:])
    return _Dumps(_corpus(work, _PAPERS, ".txt"), _corpus(work, _PAPERS, ".jsonl"), next_day)


def _our_round(work: Path, dumps: _Dumps) -> _Round:
    from_text, site = work / "from-text", work / "site"
    papershelf(from_text, "init")
    seconds = {"ingest": papershelf(from_text, "ingest", dumps.text).seconds}
    papershelf(site, "init")
    papershelf(site, "ingest", dumps.entries)
    shutil.rmtree(site / ".papershelf-cache")
    seconds["cold build"] = papershelf(site, "build", *BASE_URL).seconds
    seconds["build with no change"] = papershelf(site, "build", *BASE_URL).seconds
    papershelf(site, "ingest", dumps.next_day)
    after_a_day = papershelf(site, "build", *BASE_URL, "--json")
    seconds["build after a day"] = after_a_day.seconds
    kilobytes_a_paper = sum(_sizes(site)) / 1000 / (_PAPERS + _A_DAY)
    seconds["note shown in serve"] = median(seconds_until_notes_show(site))
    return _Round(seconds, json.loads(after_a_day.output)["written"], kilobytes_a_paper)


def _at_ten_thousand(work: Path, rounds: int) -> dict[str, float]:
    """Papershelf and its peer take turns, so that a slow spell of the machine falls on both."""
    dumps = _dumps(work)
    ours, peers = [], []
    for number in range(rounds):
        timed = measure(sys.executable, SHARED / "peers/build.py", dumps.entries, work / f"peer-{number}")
        peers.append(json.loads(timed.output))
        ours.append(_our_round(work / f"ours-{number}", dumps))
    peer = [times["hugo"] + times["pagefind"] for times in peers]
    print(f"At {_PAPERS:,} papers, medians of {rounds} rounds. Hugo plus Pagefind: {median(peer):.1f} s")
    bare = median(one["hugo_bare"] / whole for one, whole in zip(peers, peer, strict=True))
    print(f"  {'Hugo alone, no related':<24}{bare:>15.3f}")
    for step, target in _TARGETS.items():
        ratio = median(one.seconds[step] / whole for one, whole in zip(ours, peer, strict=True))
        print(f"  {step:<24}{median(one.seconds[step] for one in ours):>6.2f} s{ratio:>7.3f}  (target {target})")
    print(f"  {ours[0].written_after_a_day:,} files written after a day  (target 500)")
    print(f"  the site takes {ours[0].kilobytes_a_paper:.1f} kB a paper  (target 14)")

    site, built = work / "memory", work / "peer-0/public"
    papershelf(site, "init")
    steps = ("ingest", dumps.entries), ("build", *BASE_URL)
    peak = max(papershelf(site, *step, sample_memory=True).megabytes for step in steps)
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
    by_words = kilobytes_of_similar(site / "public")
    _add_random_vectors(site)
    papershelf(site, "build", *BASE_URL)
    print(f"  similar {by_words:.0f} kB, with vectors {kilobytes_of_similar(site / 'public'):.0f} kB  (target 1200)")
    for what, seconds in seconds_after_keys(work / "ours-0/site")._asdict().items():
        ratio = median(seconds) / median(peer)
        print(f"  the desk has {what} after {median(seconds):.2f} s (most {max(seconds):.2f}): {ratio:.3f}")
    return {step: median(one.seconds[step] for one in ours) for step in _TARGETS}


def _add_random_vectors(site: Path) -> None:
    """Random vectors spare minutes of embedding, and compress no better than a model's."""
    papers, chance = (
        map(json.loads, papershelf(site, "export", "--format", "jsonl").output.split("\n")[:-1]),
        random.Random(0),
    )
    keys = (sentence_vectors.key_of(Facts(paper["title"], abstract=paper["abstract"])) for paper in papers)
    origin = sentence_vectors.Origin("random", "", dimensions=384)
    sentence_vectors.made_folder(site)
    sentence_vectors.replace(site, origin, {key: chance.randbytes(origin.dimensions) for key in keys})


def _at_hundred_thousand(work: Path, small: dict[str, float]) -> None:
    papers = json_lines(_corpus(work, 10 * _PAPERS + 50, ".jsonl"))
    from_text, site = work / "large-from-text", work / "large"
    papershelf(from_text, "init")
    ingest = papershelf(from_text, "ingest", _corpus(work, 10 * _PAPERS, ".txt"), sample_memory=True)
    day = papershelf(from_text, "ingest", write_json_lines(work / "fifty.jsonl", papers[-50:]))
    papershelf(site, "init")
    papershelf(site, "ingest", write_json_lines(work / "all.jsonl", papers[:-50]))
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
    sizes = _sizes(site)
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
