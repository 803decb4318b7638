"""A standard serialized lunr index, for sites that already run lunr.js. Its refs are the slugs."""

import json
from collections.abc import Iterator

from lunr import get_default_builder

from site_builder.biblio.tex.plain import without_tex
from site_builder.export._request import Request

_FIELDS = {"title": 5, "abstract": 1, "authors": 1, "topics": 1}


def write(request: Request) -> Iterator[str]:
    builder = get_default_builder()
    builder.ref("slug")
    if request.papers:  # Without any, lunr would divide by zero.
        for name, boost in _FIELDS.items():
            builder.field(name, boost=boost)
    for paper in request.papers:
        facts = paper.facts
        texts = (
            " ".join((facts.title, facts.other_name, *facts.former_titles)),
            facts.abstract,
            " ".join(facts.authors),
            " ".join(paper.topic_slugs),
        )
        builder.add({"slug": paper.slug} | dict(zip(_FIELDS, map(without_tex, texts), strict=True)))
    index = builder.build().serialize() | {"fields": list(_FIELDS)}
    # lunr.js refuses terms that are not in the order of their UTF-16 code units.
    index["invertedIndex"].sort(key=lambda item: item[0].encode("utf-16-be"))
    yield json.dumps(index, ensure_ascii=False, separators=(",", ":")) + "\n"
