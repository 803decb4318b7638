"""Scores the starter topics, related papers (P@5), and the groups (NMI) and rules (F1) of `topics suggest`."""

import json
import re
import shutil
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.harness import SHARED, json_lines, papershelf, site_with, workspace, write_json_lines
from site_builder.analyse.load import load
from site_builder.analyse.similarity.related import related
from site_builder.analyse.similarity.vectors import unit_rows
from site_builder.analyse.topics.mentions import form
from site_builder.store import sentence_vectors
from site_builder.store.site import open_site
from site_builder.text.slugs import slugify
from site_builder.text.words import words

_HELD_OUT = 70
_EXAMPLES = 5
_ONE_IN_SO_MANY_COMES_LATER = 4
_LIBRARIES = (
    "dumps",
    "benchmarks/dedup/diabetes/records.csv",
    "samples/csv/zotero.csv",
    "samples/endnote/blue-light.xml",
)
_TEXTS: tuple[str, ...] = ("title", "abstract", "keywords")
_TARGETS = {"words only": (0.61, 0.50), "with embeddings": (0.65, 0.56)}


def starter_topics() -> None:
    """An assigned topic is right if it is central or fits; recall counts the central ones."""
    with workspace() as work:
        papershelf(work, "init")
        papershelf(work, "ingest", SHARED / "dumps")
        papers = _exported(work)
    topics = {
        f"{source['dump'][:3]}:{source['entry']}": set(paper["topics"])
        for paper in papers
        for source in paper["sources"]
    }
    lines = Path(__file__).with_name("topic_labels.tsv").read_text().splitlines()
    rows = [
        (topics[key], set(central.split()), set(fitting.split()))
        for key, central, fitting in (line.split("\t") for line in lines if line[0] != "#")
    ]
    print(f"starter topics  {mean(bool(paper['topics']) for paper in papers):.1%} of the real papers have one")
    for name, part in (("all", rows), ("held out", rows[-_HELD_OUT:])):
        right = sum(len(found & (central | fitting)) for found, central, fitting in part)
        recalled = sum(len(found & central) for found, central, _ in part)
        given, wanted = (sum(len(row[column]) for row in part) for column in (0, 1))
        print(f"  {name}, {len(part)} papers: precision {right / given:.2f}, recall {recalled / wanted:.2f}")


def _exported(site: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in papershelf(site, "export", "--format", "jsonl").output.split("\n")[:-1]]


def related_papers(site: Path, label: dict[str, str], target: float) -> None:
    papershelf(site, "build")
    pages = {slug: (site / "public/papers" / slug / "index.html").read_text("utf-8") for slug in label}
    hits = [label[other] == label[slug] for slug in label for other in re.findall(r'data-paper="([^"]+)"', pages[slug])]
    print(f"  related papers  P@5 {sum(hits) / (5 * len(label)):.3f}  (target {target})")
    with open_site(site, print) as opened:
        digest = load(opened)
    labels = [label[paper.slug] for paper in digest.papers]
    near = related(digest.likeness.space, exact_up_to=0).tolist()
    hits = [other >= 0 and labels[other] == own for own, row in zip(labels, near, strict=True) for other in row]
    print(f"  the same by the approximate path of large sites  P@5 {mean(hits):.3f}")


def suggested_topics(site: Path, label: dict[str, str], target: float) -> None:
    (site / "content/topics.yml").write_text("")
    found = json.loads(papershelf(site, "topics", "suggest", "--json").output)
    group = {slug: topic["slug"] for topic in found for slug in topic["papers"]}
    score = normalized_mutual_info_score(list(label.values()), [group.get(slug, "") for slug in label])
    print(f"  topics suggest  NMI {score:.3f} with its default of {len(found)} topics  (target {target})")
    written_topics(site)


def written_topics(library: Path) -> None:
    """Topics are written, beside the starter topics, for three quarters of a site's papers. Then the rest come."""
    entries = [{key: paper[key] for key in _TEXTS if key in paper} for paper in _exported(library)]
    later = entries[::_ONE_IN_SO_MANY_COMES_LATER]
    del entries[::_ONE_IN_SO_MANY_COMES_LATER]
    with workspace() as work:
        site = work / "site"
        site_with(site, write_json_lines(work / "first.jsonl", entries))
        if (library / sentence_vectors.FOLDER).is_dir():
            shutil.copytree(library / sentence_vectors.FOLDER, site / sentence_vectors.FOLDER)
        found = json.loads(papershelf(site, "topics", "suggest", "--write", "--json").output)
        first = _exported(site)
        papershelf(site, "ingest", write_json_lines(work / "later.jsonl", later))
        known = {paper["slug"] for paper in first}
        new = [paper for paper in _exported(site) if paper["slug"] not in known]
        nearest = _nearest_groups(site, found, [paper["slug"] for paper in new])
    scores = {
        "F1 against what was shown": [_f1(first, topic["slug"], topic["papers"]) for topic in found],
        "F1 on later papers, against the nearest group": [_f1(new, slug, own) for slug, own in nearest.items()],
        "share of its papers that have its name": [_share_named(first, one) for one in found if one["new"]],
    }
    print(f"  {len(found)} written topics: " + "; ".join(topic["name"] for topic in found))
    for name, own in scores.items():
        print(f"    {name}: mean {mean(own):.2f}, least {min(own):.2f}")


def _nearest_groups(site: Path, found: list[dict[str, Any]], slugs: list[str]) -> dict[str, list[str]]:
    """Return the papers that are nearest to the middle of each topic's group."""
    with open_site(site, print) as opened:
        digest = load(opened)

    def vectors(slugs: list[str]) -> Any:
        return digest.likeness.space.dense[[digest.number_of_slug[slug] for slug in slugs]]

    middles = unit_rows(np.array([vectors(topic["papers"]).sum(axis=0) for topic in found]))
    nearest: dict[str, list[str]] = {}
    for slug, number in zip(slugs, (vectors(slugs) @ middles.T).argmax(axis=1), strict=True):
        nearest.setdefault(found[number]["slug"], []).append(slug)
    return nearest


def _f1(papers: list[dict[str, Any]], topic: str, wanted: list[str]) -> float:
    held = {paper["slug"] for paper in papers if topic in paper["topics"]}
    return 2 * len(held.intersection(wanted)) / (len(held) + len(wanted))


def _share_named(papers: list[dict[str, Any]], topic: dict[str, Any]) -> float:
    def plain(text: str) -> str:
        return f" {' '.join(map(form, words(text)))} "

    parts = [plain(part) for part in re.split(", | and ", topic["name"])]
    held = (paper for paper in papers if topic["slug"] in paper["topics"])
    texts = [plain(" ".join((one["title"], one.get("abstract", ""), *one.get("keywords", ())))) for one in held]
    return sum(any(part in text for part in parts) for text in texts) / max(len(texts), 1)


def unlabelled_libraries() -> None:
    for library in _LIBRARIES:
        with workspace() as site:
            site_with(site, SHARED / library)
            print(library)
            written_topics(site)


def topics_by_example(site: Path, label: dict[str, str]) -> None:
    """Each class is defined by its first papers."""
    topic_of = {slug: slugify(name) for slug, name in label.items()}
    members = {topic: [slug for slug in label if topic_of[slug] == topic] for topic in sorted(set(topic_of.values()))}
    topics = {topic: {"examples": slugs[:_EXAMPLES]} for topic, slugs in members.items()}
    (site / "content/topics.yml").write_text(json.dumps(topics))
    print(f"  topics of {_EXAMPLES} examples, against the labels: {_precision_and_recall(site, topic_of)}")


def _precision_and_recall(site: Path, right_topic: dict[str, str]) -> str:
    papers = _exported(site)
    right = sum(right_topic.get(paper["slug"]) in paper["topics"] for paper in papers)
    return (
        f"precision {right / sum(len(paper['topics']) for paper in papers):.2f}, recall {right / len(right_topic):.2f}"
    )


def labelled_set() -> None:
    papers = json_lines(SHARED / "benchmarks/topics/arxiv-cs/papers.jsonl")
    with workspace() as work:
        site, entries = work / "site", [{key: paper[key] for key in ("title", "abstract")} for paper in papers]
        slug_at = site_with(site, write_json_lines(work / "papers.jsonl", entries))
        label = {slug: papers[position - 1]["label"] for position, slug in sorted(slug_at.items())}
        for way, (related_target, topics_target) in _TARGETS.items():
            print(f"arxiv-cs, {way}")
            if way == "with embeddings":
                papershelf(site, "embed")
            related_papers(site, label, related_target)
            suggested_topics(site, label, topics_target)
            topics_by_example(site, label)


if __name__ == "__main__":
    starter_topics()
    labelled_set()
    unlabelled_libraries()
