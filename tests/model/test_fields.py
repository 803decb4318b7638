"""Every row of the field table, through reading, merging, storing and each export. A new row is tested as it is."""

import json

import pytest
import yaml

from tests.support import PREFILL
from tests.support.internals import FIELDS, IDENTIFIERS

BY_TYPE = {
    "TEXT": "Tides & Currents, 100% of them",
    "MARK": "12",
    "NUMBER": 7,
    "FLAG": True,
    "DATE": "2025-03-14",
    "LIST": ["Kelp, giant", "Tide pools"],
    "URLS": ["https://example.org/a_b", "https://example.org/c"],
}
BY_NAME = {"authors": ["Ada Example", "Bo van Sample"], "kind": "thesis", "pages": "10-20"}
BY_NAME |= {"editors": ["Cy Test"], "cited_as": ["García Example, Ada"], "isbn": "978-3-16-148410-0"}
BY_NAME |= {"cite_key": "example20", "preprint_doi": "10.1101/2025.01.02.123456"}
BY_NAME |= {"short_title": "TiDe"}
NEEDS = {
    "summary_by_machine": {"summary": "Prompts are cut into pieces."},
    "date_inferred": {"date": "2025"},
    "cited_as": {"authors": ["Ada García Example"]},
    "degree": {"kind": "thesis"},
}


def example(name):
    if name in IDENTIFIERS:
        return IDENTIFIERS[name].example
    return PREFILL.get(name) or BY_NAME.get(name) or BY_TYPE[FIELDS[name].holds.name]


@pytest.mark.slow
@pytest.mark.parametrize("name", FIELDS)
def test_a_field_is_read_merged_stored_and_exported(site, new_site, name):
    value = example(name)
    site.ingest([PREFILL | NEEDS.get(name, {}) | {name: value}], "--take", "notes")
    assert site.paper()[name] == value

    site.ingest([PREFILL | {"updated": "2030-01-01", "is_snippet": name == "is_snippet"}])
    paper = site.paper()
    assert len(paper["sources"]) == 2 and paper[name] == value

    _, front_matter, body = site.file(paper["slug"]).read_text().split("---\n")
    stored = yaml.safe_load(front_matter) | {"abstract": body.split("\n")[1]}
    assert json.loads(json.dumps(stored[name], default=str)) == value

    for format in ("jsonl", "csv", "bibtex", "ris", "csl-json"):
        other = new_site()
        other.ingest(site.ok("export", "--format", format).out)
        back = other.paper()[name]
        if name == "tags":  # The topics come back as tags too.
            back = [tag for tag in back if tag not in paper["topics"]]
        assert back == value, format


def test_the_owners_own_keys_reach_templates_and_the_export(site):
    own = "rating: 4.5\nread: false\nshelf: 007\ncountry: no\nquoted: '5'\nwith: [<b>Bo</b>, {room: 3}]\n"
    site.write("content/papers/a.md", f"---\ntitle: One\n{own}---\n")
    site.write("content/papers/b.md", "---\ntitle: Two\n---\n")
    extra = {"rating": 4.5, "read": False, "shelf": "007", "country": "no", "quoted": "5"}
    assert [paper["extra"] for paper in site.papers()] == [extra | {"with": ["<b>Bo</b>", {"room": 3}]}, {}]
    site.write("templates/card.html", "<p data-paper>{{ paper.extra.get('with', ['alone'])[0] }}</p>")
    site.build()
    assert [card.text for card in site.page("papers").select("[data-paper]")] == ["alone", "<b>Bo</b>"]
