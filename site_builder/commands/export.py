"""`papershelf export`: the papers in another tool's format."""

from collections.abc import Iterator

from site_builder import export as formats
from site_builder.analyse.load import load
from site_builder.ingest.upgrade import with_records
from site_builder.model.errors import excerpt, refusal
from site_builder.store import config, yamlio
from site_builder.store.site import Site


def export(site: Site, format: str, topic: str | None) -> Iterator[str]:
    digest = load(site)
    papers = digest.papers
    if topic is not None:
        if topic not in digest.topic_of_slug:
            remedy = yamlio.suggestion(topic, digest.topic_of_slug)
            raise refusal(f"Unknown topic {excerpt(topic)}", remedy, config.TOPICS_FILE)
        papers = [papers[number] for number in digest.members.get(topic, ())]
    if format == "jsonl":  # It tells which values are the owner's, which an older format's files do not.
        papers = with_records(site, papers)
    return formats.write(format, sorted(papers, key=lambda paper: paper.slug))
