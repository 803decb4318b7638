"""A bibliography that goes in comes out whole, and can be cited."""

import json
import re

import pybtex.database
import pytest
import rispy

from tests.support import facts, tree

LIBRARY = r"""
@book{who20, title = {Tides and Health}, author = {{World Health Organization} and {Pebble and Shell, Inc.}},
  year = 2020, publisher = {Shore Press}, address = {Kiel}, edition = {2nd}, series = {Sea Books},
  isbn = {978-3-16-148410-0}, annote = {Private; do not lend.}}
@mastersthesis{garcia:19, title = {Kelp in Winter}, author = {{García Example}, Ada María}, year = 2019,
  school = {Shore University}}
@incollection{van18, title = {Sorting α and β Pebbles}, author = {van der Sample, Jr., Bo and 王, 力},
  editor = {Test, Cy}, booktitle = {The Pebble Book}, publisher = {Shore Press}, pages = {5--9}, year = 2018}
@techreport{lab17, title = {Deep Wells}, author = {Example, Ada}, institution = {Shore Lab}, number = {7}, year = 2017}
@article{sea16, title = {Urchin Grazing at Night}, author = {Example, Ada}, journal = {Sea}, year = 2016, volume = 3,
  number = 2, pages = {10--20}, pmid = {12345678}, abstract = {They graze.}}
"""


@pytest.fixture
def library(site):
    site.ingest(LIBRARY, "--take", "notes", "--take", "tags")
    return site


def exported(site, format, *options):
    return site.ok("export", "--format", format, *options).out


def test_bibtex_has_every_field_and_each_name_in_its_parts(library):
    text = exported(library, "bibtex", "--cite-keys", "source")
    entries = pybtex.database.parse_string(text, "bibtex").entries
    for key, entry in pybtex.database.parse_string(LIBRARY, "bibtex").entries.items():
        assert entries[key].type == entry.type and set(entry.fields) <= set(entries[key].fields)
    assert [str(person) for person in entries["who20"].persons["author"]] == [
        "{World Health Organization}",
        "{Pebble and Shell, Inc.}",
    ]
    bo = entries["van18"].persons["author"][0]
    assert (bo.prelast_names, bo.last_names, bo.lineage_names) == (["van", "der"], ["Sample"], ["Jr."])
    assert entries["garcia:19"].persons["author"][0].last_names == [r"{Garc{\'{i}}a Example}"]
    assert entries["van18"].fields["title"].isascii() and "{tides-and-health," in exported(library, "bibtex")


def test_ris_and_csl_have_them_too(library):
    ris = {record["id"]: record for record in rispy.loads(exported(library, "ris"))}
    assert ris["tides-and-health"]["authors"][0] == "World Health Organization,"
    assert [ris["kelp-in-winter"][key] for key in ("authors", "publisher")] == [
        ["García Example, Ada María"],
        "Shore University",
    ]
    csl = {item["id"]: item for item in json.loads(exported(library, "csl-json", "--cite-keys", "source"))}
    assert csl["who20"]["author"][0] == {"literal": "World Health Organization"}
    assert csl["van18"]["author"] == [
        {"family": "van der Sample", "given": "Bo", "suffix": "Jr."},
        {"family": "王", "given": "力"},
    ]


@pytest.mark.parametrize("format", ["jsonl", "csv", "bibtex", "ris", "csl-json"])
def test_whole_records_come_back(library, new_site, format):
    other = new_site()
    other.ingest(exported(library, format))
    assert {paper["slug"]: facts(paper) for paper in other.papers()} == {
        paper["slug"]: facts(paper) for paper in library.papers()
    }


def test_two_papers_never_get_one_key(site):
    site.ingest("@misc{k, title = {Deep Wells}}\n@misc{K, title = {Kelp in Winter}}")
    site.append("content/site.yml", "cite_keys: source\n")
    assert re.findall(r"@misc\{(.*),", exported(site, "bibtex")) == ["k", "kelp-in-winter"]
    site.build()
    assert "@misc{k," in site.page("papers/deep-wells").text


def test_what_is_guessed_or_missing_is_marked(site):
    site.ingest([{"title": "Deep Wells", "date": "2020", "date_inferred": True}])
    site.build()
    for text in (exported(site, "bibtex"), site.page("papers/deep-wells").select_one("[data-reference]").text):
        assert "Year guessed; authors not known" in text


def test_the_page_has_the_reference_and_tags_for_zotero(library):
    library.build()

    def tags(slug):
        found = library.page(f"papers/{slug}").select("meta[name^=citation_]")
        return {tag["name"].removeprefix("citation_"): tag["content"] for tag in found}

    wanted = {"journal_title": "Sea", "firstpage": "10", "lastpage": "20", "abstract": "They graze.", "issue": "2"}
    assert wanted.items() <= tags("urchin-grazing-at-night").items()
    assert tags("kelp-in-winter")["dissertation_institution"] == "Shore University"
    (chapter,) = (paper["slug"] for paper in library.papers() if paper["kind"] == "chapter")
    assert "journal_title" not in tags(chapter)
    assert library.page(f"papers/{chapter}").select_one("[data-reference]").text == (
        "Bo van der Sample Jr. and 王力 (2018). Sorting α and β Pebbles."
        " In Cy Test (ed.), The Pebble Book, pp. 5-9. Shore Press."
    )


def test_a_librarys_notes_are_published_only_if_the_owner_says_so(library):
    assert library.papers()[0]["source_notes"] == ["Private; do not lend."]
    library.build()
    assert b"lend" not in b"".join(tree(library.public).values())
    library.append("content/site.yml", "publish_source_notes: true\n")
    library.build()
    assert "do not lend" in library.page("papers/tides-and-health").text


def test_a_key_that_was_the_owners_before_it_had_a_meaning(site):
    site.write("content/papers/a.md", "---\ntitle: Tides\npmid: none yet\nseries: [a, b]\n---\n")
    assert site.paper()["extra"] == {"pmid": "none yet", "series": ["a", "b"]}
