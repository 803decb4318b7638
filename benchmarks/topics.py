"""Scores the starter topics on the real dumps, and related papers (P@5) and `topics suggest` (NMI) on the topic set."""

import json
import re
from pathlib import Path
from statistics import mean
from typing import Any

from sklearn.metrics import normalized_mutual_info_score

from benchmarks.harness import SHARED, json_lines, papershelf, site_with, workspace, write_json_lines
from site_builder.analyse.load import load
from site_builder.analyse.similarity.related import related
from site_builder.store.site import open_site
from site_builder.text.slugs import slugify

_HELD_OUT = 70
_EXAMPLES = 5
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
    found = json.loads(papershelf(site, "topics", "suggest", "--write", "--json").output)
    group = {slug: topic["slug"] for topic in found for slug in topic["papers"]}
    score = normalized_mutual_info_score(list(label.values()), [group.get(slug, "") for slug in label])
    print(f"  topics suggest  NMI {score:.3f} with its default of {len(found)} topics  (target {target})")
    print(f"  the rules that it writes, against its groups: {_precision_and_recall(site, group)}")
    print("  " + "; ".join(topic["name"] for topic in found))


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
