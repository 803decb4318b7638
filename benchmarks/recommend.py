"""Measures the owner's queue beside ASReview's method, and `similar` in the shipped client, on labelled interests."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from benchmarks.harness import SHARED, Host, chromium, json_lines, papershelf, site_with, workspace, write_json_lines
from benchmarks.search_quality import dcg
from site_builder.analyse.digest import Digest
from site_builder.analyse.load import load
from site_builder.analyse.queue import queue
from site_builder.store.site import open_site

_SETS = ("ijcai-2020", "kitchenham")
_TARGETS = {
    "triage, words only": 0.59,
    "triage, with embeddings": 0.59,
    "five liked papers, nDCG@10, words only": 0.46,
    "five liked papers, nDCG@10, with embeddings": 0.50,
}
_TRIAGE_DRAWS, _ROUNDS, _PAPERS_A_ROUND = 14, 6, 10
_ASREVIEW_C, _ASREVIEW_BALANCE = 0.11, 9.8
_SIMILAR = """async (draws) => {
  const { similar } = await import("/search/api.js");
  const found = [];
  for (const liked of draws) found.push((await similar(liked, { limit: 10 })).results.map((result) => result.slug));
  return found;
}"""

Ranking = Callable[[dict[str, bool]], list[str]]
"""Given the verdicts by slug, it returns the other slugs, the best first."""


class Draw(NamedTuple):
    liked: list[str]
    wanted: set[str]


def _triage(draws: list[Draw], ranking: Ranking) -> float:
    """Return the share of the wanted papers that is found by judging the top of the ranking again and again."""
    shares = []
    for liked, wanted in draws[:: len(draws) // _TRIAGE_DRAWS][:_TRIAGE_DRAWS]:
        verdicts = dict.fromkeys(liked, True)
        for _ in range(_ROUNDS):
            verdicts |= {slug: slug in wanted for slug in ranking(verdicts)[:_PAPERS_A_ROUND]}
        found = wanted.intersection(verdicts).difference(liked)
        shares.append(len(found) / min(_ROUNDS * _PAPERS_A_ROUND, len(wanted)))
    return mean(shares)


def _digest_of(site: Path) -> Digest:
    with open_site(site, print, lambda *_: None) as opened:
        return load(opened)


def _queue_of(digest: Digest) -> Ranking:
    def ranking(verdicts: dict[str, bool]) -> list[str]:
        papers = [paper._replace(verdict=verdicts.get(paper.slug)) for paper in digest.papers]
        return [papers[one.number].slug for one in queue(replace(digest, papers=papers))]

    return ranking


def _asreview_on(digest: Digest) -> Ranking:
    """This is the default of ASReview 3.0.8, rewritten: TF-IDF of words and pairs, and a balanced linear SVM."""
    slugs = [paper.slug for paper in digest.papers]
    texts = [f"{paper.facts.title} {paper.facts.abstract}" for paper in digest.papers]
    features = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, max_df=0.95).fit_transform(texts)

    def ranking(verdicts: dict[str, bool]) -> list[str]:
        judged, labels = features[[digest.number_of_slug[slug] for slug in verdicts]], np.array([*verdicts.values()])
        if labels.all():  # An SVM needs both kinds, so until the first skip the picks' mean stands in.
            direction = np.asarray(judged.mean(axis=0))[0]
        else:
            weights = np.where(labels, 1, labels.sum() / (_ASREVIEW_BALANCE * (~labels).sum()))
            model = LinearSVC(C=_ASREVIEW_C, random_state=0).fit(judged, labels, weights / weights.mean())
            direction = model.coef_[0]
        return [slugs[at] for at in np.argsort(-(features @ direction)) if slugs[at] not in verdicts]

    return ranking


def _ndcg(draws: list[Draw], site: Path) -> float:
    papershelf(site, "build")
    with chromium() as browser:
        page = browser.new_page()
        page.goto(f"{Host(site / 'public').url}blank.html")
        rankings = page.evaluate(_SIMILAR, [draw.liked for draw in draws])
    return mean(
        dcg([slug in wanted for slug in slugs]) / dcg([1] * len(wanted))
        for (_, wanted), slugs in zip(draws, rankings, strict=True)
    )


def _bytes_of_tastes(site: Path) -> int:
    search = site / "public/search"
    names = json.loads((search / "index.json").read_text())["tastes"]["vectors"]
    return sum((search / f"data/{name}.bin").stat().st_size for name in names)


def _figures(folder: Path, site: Path) -> dict[str, float]:
    papers = json_lines(folder / "papers.jsonl")
    entries = [{key: paper[key] for key in ("title", "abstract")} for paper in papers]
    slug_at = site_with(site, write_json_lines(site.with_suffix(".jsonl"), entries))
    slug_of = {papers[position - 1]["id"]: slug for position, slug in slug_at.items()}
    draws = [
        Draw([slug_of[id] for id in draw["liked"]], {slug_of[id] for id in draw["wanted"]})
        for draw in json_lines(folder / "interests.jsonl")
    ]
    figures = {"triage, ASReview's method": _triage(draws, _asreview_on(_digest_of(site)))}
    for way in ("words only", "with embeddings"):
        if way == "with embeddings":
            papershelf(site, "embed")
        digest = _digest_of(site)
        figures[f"triage, {way}"] = _triage(draws, _queue_of(digest))
        figures[f"five liked papers, nDCG@10, {way}"] = _ndcg(draws, site)
        figures[f"reader's bytes a paper, {way}"] = _bytes_of_tastes(site) / len(digest.papers)
    return figures


def main() -> None:
    with workspace() as work:
        by_set = {name: _figures(SHARED / "benchmarks/interests" / name, work / name) for name in _SETS}
    for what in sorted(by_set[_SETS[0]]):
        target = f"target {_TARGETS[what]}; " if what in _TARGETS else ""
        each = ", ".join(f"{name} {figures[what]:.3f}" for name, figures in by_set.items())
        print(f"{what:<44} {mean(figures[what] for figures in by_set.values()):6.3f}  ({target}{each})")


if __name__ == "__main__":
    main()
