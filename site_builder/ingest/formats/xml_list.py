"""Read any XML that lists papers, such as that of dblp or the ACL Anthology."""

import re

from site_builder import limits
from site_builder.ingest.formats._shared import xml
from site_builder.ingest.formats.base import RawDump, Reader, not_a_dump
from site_builder.ingest.shapes.data import elements, read_data, trees
from site_builder.ingest.shapes.labels import field_of
from site_builder.runtime.files import too_large

_SIGNS_OF_A_PAPER = {"authors", "year", "venue", "doi", "arxiv", "pmid"}  # Any page has a title.
_HEAD_CHARS = 10_000
_END_TAG = re.compile(r"</(?:\w+:)?([\w.-]+)>")
# A document that starts with one of these is a page, a part of one, or Markdown.
_OF_PAGES = """html head body meta link title script style div span p a b i u em strong small font center img br hr
    ul ol li dl dt table tbody thead tr td h1 h2 h3 h4 h5 h6 section article main header nav details summary picture
    pre blockquote svg""".split()


def recognises(text: str) -> bool:
    root = xml.root_name(text).lower()
    is_declared = text[:100].lstrip().startswith("<?xml") and root != "html"
    has_records = text.count("</title>", 0, _HEAD_CHARS) > 1 and "</author>" in text[:_HEAD_CHARS]
    return bool(root) and (
        is_declared or has_records or (root not in _OF_PAGES and root in _END_TAG.findall(text[-200:].lower()))
    )


def read(text: str, raw: RawDump) -> None:
    if len(text) > limits.YAML_BYTES:
        raise too_large(raw.name, limits.YAML_BYTES, "This XML file")
    xml.refuse_entities(text, raw.name)
    value = elements.objects_in(text, raw)
    records = trees.papers_in(value, 1) or trees.likeliest_list([(1, value)])
    whole = [one for one in records if isinstance(one.values, dict) and not one.values.get(elements.IS_CUT)]
    if len(records) == 1 and whole and _SIGNS_OF_A_PAPER.isdisjoint(map(field_of, whole[0].values)):
        raise not_a_dump(raw.name, "This XML lists no papers", "Give one in which each paper has a title and authors.")
    read_data([one.item() for one in whole], raw)


READER = Reader("xml", recognises, read, order=28, other_names=("dblp", "acl-anthology"))
