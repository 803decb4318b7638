"""The starter topics on the real dumps; related papers (P@5) and `topics suggest` (NMI) on the labelled topic set."""

import json
import re
from pathlib import Path
from statistics import mean

from sklearn.metrics import normalized_mutual_info_score

from benchmarks.harness import SHARED, json_lines, papershelf, site_with, workspace, write_json_lines
from site_builder.analyse.corpus import Corpus, tokenise
from site_builder.analyse.similarity.related import related
from site_builder.analyse.similarity.vectors import embed
from site_builder.model.fields import Facts
from site_builder.model.paper import Paper

_HELD_OUT = 70


def starter_topics() -> None:
    """An assigned topic is right if it is central or fits; recall counts the central ones."""
    with workspace() as work:
        papershelf(work, "init")
        papershelf(work, "ingest", SHARED / "dumps")
        papers = [json.loads(line) for line in papershelf(work, "export", "--format", "jsonl").output.split("\n")[:-1]]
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


def labelled_set() -> None:
    papers = json_lines(SHARED / "benchmarks/topics/arxiv-cs/papers.jsonl")
    with workspace() as work:
        site, records = work / "site", [{key: paper[key] for key in ("title", "abstract")} for paper in papers]
        slug_at = site_with(site, write_json_lines(work / "papers.jsonl", records))
        label = {slug: papers[position - 1]["label"] for position, slug in slug_at.items()}
        papershelf(site, "build")
        pages = {slug: (site / "public/papers" / slug / "index.html").read_text("utf-8") for slug in label}
        hits = [
            label[other] == label[slug] for slug in label for other in re.findall(r'data-paper="([^"]+)"', pages[slug])
        ]
        print(f"related papers  P@5 {sum(hits) / (5 * len(label)):.3f}  (target 0.60)")

        own = [Paper(slug, Facts(**records[position - 1])) for position, slug in sorted(slug_at.items())]
        near = related(embed(Corpus([tokenise(own)]), [paper.slug for paper in own]), exact_up_to=0).tolist()
        hits = [
            other >= 0 and label[own[other].slug] == label[paper.slug]
            for paper, row in zip(own, near, strict=True)
            for other in row
        ]
        print(f"the same by the approximate path of large sites  P@5 {mean(hits):.3f}")

        (site / "content/topics.yml").write_text("")
        found = json.loads(papershelf(site, "topics", "suggest", "--write", "--json").output)
        group = {slug: topic["slug"] for topic in found for slug in topic["papers"]}
        score = normalized_mutual_info_score(list(label.values()), [group.get(slug, "") for slug in label])
        print(f"topics suggest  NMI {score:.3f} with its default of {len(found)} topics  (target 0.49)")
        exported = [
            json.loads(line) for line in papershelf(site, "export", "--format", "jsonl").output.split("\n")[:-1]
        ]
        recovered = sum(group.get(paper["slug"]) in paper["topics"] for paper in exported)
        assigned = sum(len(paper["topics"]) for paper in exported)
        print(
            f"the written rules recover {recovered / len(group):.0%} of the"
            f" groups' papers, at a precision of {recovered / assigned:.2f}"
        )
        print("  " + "; ".join(topic["name"] for topic in found))


if __name__ == "__main__":
    starter_topics()
    labelled_set()
