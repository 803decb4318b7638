"""Measures the nDCG@10 of `similar` in the shipped client on the labelled interests."""

from pathlib import Path
from statistics import mean

from benchmarks.harness import SHARED, Host, chromium, json_lines, papershelf, site_with, workspace, write_json_lines
from benchmarks.search_quality import dcg

_SETS = ("ijcai-2020", "kitchenham")
_TARGETS = {"words only": 0.46, "with embeddings": 0.50}
_SIMILAR = """async (draws) => {
  const { similar } = await import("/search/api.js");
  const found = [];
  for (const liked of draws) found.push((await similar(liked, { limit: 10 })).results.map((result) => result.slug));
  return found;
}"""


def _ndcg(folder: Path, site: Path, slug_of: dict[str, str]) -> float:
    draws = json_lines(folder / "interests.jsonl")
    papershelf(site, "build")
    with chromium() as browser:
        page = browser.new_page()
        page.goto(f"{Host(site / 'public').url}blank.html")
        rankings = page.evaluate(_SIMILAR, [[slug_of[id] for id in draw["liked"]] for draw in draws])
    wanted = ({slug_of[id] for id in draw["wanted"]} for draw in draws)
    return mean(
        dcg([slug in own for slug in slugs]) / dcg([1] * len(own)) for own, slugs in zip(wanted, rankings, strict=True)
    )


def _scores(folder: Path, site: Path) -> tuple[float, float]:
    papers = json_lines(folder / "papers.jsonl")
    entries = [{key: paper[key] for key in ("title", "abstract")} for paper in papers]
    slug_at = site_with(site, write_json_lines(site.with_suffix(".jsonl"), entries))
    slug_of = {papers[position - 1]["id"]: slug for position, slug in slug_at.items()}
    by_words = _ndcg(folder, site, slug_of)
    papershelf(site, "embed")
    return by_words, _ndcg(folder, site, slug_of)


def main() -> None:
    with workspace() as work:
        by_set = [_scores(SHARED / "benchmarks/interests" / name, work / name) for name in _SETS]
    for (way, target), scores in zip(_TARGETS.items(), zip(*by_set, strict=True), strict=True):
        each = ", ".join(f"{name} {score:.3f}" for name, score in zip(_SETS, scores, strict=True))
        print(f"five liked papers, {way:<16} nDCG@10 {mean(scores):.3f}  (target {target}; {each})")


if __name__ == "__main__":
    main()
