"""`papershelf export`: the papers in another tool's format."""

from collections.abc import Callable, Iterator, Sequence

from site_builder.export import bibtex, citation, lunr_index, tabular
from site_builder.export.record import Exported, Source
from site_builder.model.errors import excerpt, refusal
from site_builder.model.paper import Progress
from site_builder.site.load import load_all
from site_builder.store import config, yamlio
from site_builder.store.site import Site

EXPORTERS: dict[str, Callable[[Sequence[Exported]], Iterator[str]]] = {
    "jsonl": tabular.json_lines,
    "csv": tabular.comma_separated,
    "bibtex": bibtex.bibtex,
    "ris": citation.ris,
    "csl-json": citation.csl_json,
    "lunr": lunr_index.lunr_index,
}


def export(site: Site, format: str, topic: str | None, progress: Progress) -> Iterator[str]:
    digest = load_all(site, progress).digest
    known = [*(found.slug for found in digest.topics), config.UNSORTED]
    if topic is not None and topic not in known:
        raise refusal(f"Unknown topic {excerpt(topic)}", yamlio.suggestion(topic, known), config.TOPICS_FILE)
    papers = [
        Exported(
            item.paper.slug,
            item.paper.facts,
            item.topics,
            [Source(dump.name, at) for dump, at in item.sightings],
            item.paper.notes,
        )
        for item in sorted(digest.items, key=lambda item: item.paper.slug)
        if topic is None or topic in (item.topics or [config.UNSORTED])
    ]
    return EXPORTERS[format](papers)
