"""Measures the nDCG@10 of the shipped client, in Chromium, on the labelled search sets.

Only titles and abstracts are ingested, since the baselines index no more.
"""

import math
from collections import defaultdict
from pathlib import Path
from statistics import mean

from benchmarks.harness import SHARED, Host, chromium, json_lines, papershelf, site_with, workspace, write_json_lines

_BETTER_BASELINE = {"cranfield": 0.386, "cacm": 0.494}
_SEARCH = """async (queries) => {
  const { search } = await import("/search/api.js");
  const found = [];
  for (const query of queries) found.push((await search(query, { limit: 10 })).results.map((result) => result.slug));
  return found;
}"""


def dcg(gains: list[float]) -> float:
    return sum(gain / math.log2(rank + 2) for rank, gain in enumerate(gains[:10]))


def ndcg(folder: Path, site: Path) -> float:
    documents, queries = json_lines(folder / "docs.jsonl"), json_lines(folder / "queries.jsonl")
    entries = [{key: document[key] for key in ("title", "abstract")} for document in documents]
    slug_at = site_with(site, write_json_lines(site.with_suffix(".jsonl"), entries))
    # Documents that ingest merged are one result, which counts as the first of them.
    document_of = {slug: documents[position - 1]["id"] for position, slug in sorted(slug_at.items(), reverse=True)}
    gains: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for line in (folder / "qrels.tsv").read_text().splitlines():
        query_id, document_id, gain = line.split("\t")
        gains[query_id][document_id] = float(gain)
    papershelf(site, "build")
    with chromium() as browser:
        page = browser.new_page()
        page.goto(f"{Host(site / 'public').url}blank.html")
        rankings = page.evaluate(_SEARCH, [query["text"] for query in queries])
    judged = (gains[query["id"]] for query in queries)
    return mean(
        dcg([own.get(document_of[slug], 0) for slug in slugs]) / dcg(sorted(own.values(), reverse=True))
        for own, slugs in zip(judged, rankings, strict=True)
    )


def main() -> None:
    with workspace() as work:
        for name, baseline in _BETTER_BASELINE.items():
            score = ndcg(SHARED / "benchmarks/search" / name, work / name)
            print(
                f"{name:<12} nDCG@10 {score:.3f}  (the better of lunr and bm25s, as published with the set: {baseline})"
            )


if __name__ == "__main__":
    main()
