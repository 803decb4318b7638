"""`papershelf topics suggest`: topics found in the papers themselves."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from site_builder.analyse.corpus import Corpus, tokenise
from site_builder.analyse.load import load
from site_builder.analyse.similarity.groups import group
from site_builder.analyse.similarity.vectors import embed
from site_builder.analyse.topics.suggest import describe
from site_builder.model.errors import refusal
from site_builder.model.paper import UNSORTED, Topic
from site_builder.runtime.batches import batches
from site_builder.store import config, transaction, yamlio
from site_builder.store.site import Site
from site_builder.text.decoding import decode
from site_builder.text.slugs import slugify

_NAMED_FROM = 6000


class Suggestion(NamedTuple):
    topic: Topic
    papers: list[str]


def suggest(site: Site, count: int | None) -> list[Suggestion]:
    """Largest first. Without a count, it grows with the cube root of the collection."""
    papers = sorted(load(site).papers, key=lambda paper: paper.slug)
    if len(papers) < 2:
        return []
    site.runner.progress("Grouping papers", 0, len(papers))
    space = embed(Corpus([tokenise(batch) for batch in batches(papers, 2000)]), [paper.slug for paper in papers])
    groups = group(space, min(count or max(2, round(len(papers) ** (1 / 3) + 0.4)), len(papers)))
    grouped = np.flatnonzero(groups >= 0)
    if not len(grouped):
        return []
    sample = grouped[:: 1 + len(grouped) // _NAMED_FROM].tolist()
    spellings = Counter(
        word for at in sample for word in re.findall(r"(?<![.?!] )(?<!^)\b\w+", papers[at].facts.abstract)
    )
    found = []
    for number, (name, phrases) in describe(tokenise([papers[at] for at in sample]), groups[sample], spellings).items():
        topic = Topic(slugify(name, "topic"), name, f"Papers on {', '.join(phrases[:4])}.", tuple(phrases))
        found.append(Suggestion(topic, [papers[at].slug for at in np.flatnonzero(groups == number)]))
    return sorted(found, key=lambda suggestion: (-len(suggestion.papers), suggestion.topic.slug))


def write(site: Site, suggestions: list[Suggestion]) -> list[str]:
    """Append the topics that are not there yet, leaving every byte of the owner's as it is. Returns their slugs."""
    before = transaction.current(site.root, config.TOPICS_FILE)
    existing = {topic.slug for topic in config.load_topics(site.root)}
    new = {found.topic.slug: found.topic for found in suggestions if found.topic.slug not in (*existing, UNSORTED)}
    if new:
        text = decode(before or b"", config.TOPICS_FILE).text
        text = (text if existing else re.sub(r"(?m)^(?:\{\}|\[\])\s*$", "", text)).rstrip("\n") + "\n"
        text += "".join(f"\n{config.topic_text(topic)}" for topic in new.values())
        if yamlio.load(text, config.TOPICS_FILE).keys() != existing | new.keys():
            raise refusal(
                "Topics cannot be appended to this file", "Start each topic at the margin.", config.TOPICS_FILE, 1
            )
        after = text.replace("\n", "\r\n" if b"\r\n" in (before or b"") else "\n").encode()
        transaction.commit(site.root, [transaction.Change(config.TOPICS_FILE, before, after)], site.runner.progress)
    return list(new)
