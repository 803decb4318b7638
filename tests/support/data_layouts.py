"""Papers laid out as scripts and people lay out data. Each paper has a `title` and `authors`."""

import json
from xml.sax.saxutils import escape


def boxed_json(papers):
    notes = [{"content": {key: {"value": paper[key]} for key in ("title", "authors")}} for paper in papers]
    return json.dumps({"year": 2021, "result": {"hits": notes}}, indent=1)


def plain_xml(papers):
    def element(paper):
        authors = "".join(f"<author>{escape(name)}</author>" for name in paper["authors"])
        return f"<paper><title>{escape(paper['title'])}</title>{authors}</paper>\n"

    return f'<?xml version="1.0"?>\n<volume><meta><year>2021</year></meta>\n{"".join(map(element, papers))}</volume>\n'


def labelled_text(papers):
    return "\n-----\n".join(f"[Title] {paper['title']}\n[Written by] {'; '.join(paper['authors'])}" for paper in papers)


def refworks(papers):
    return "\n".join(
        "RT Journal Article\n" + "".join(f"A1 {name}\n" for name in paper["authors"]) + f"T1 {paper['title']}\n"
        for paper in papers
    )


DATA_LAYOUTS = (boxed_json, plain_xml, labelled_text, refworks)
