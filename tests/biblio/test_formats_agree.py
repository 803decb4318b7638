"""A name, an identifier, a page range or a month means the same in every format."""

import json

import pytest

from site_builder.biblio import dates, pages
from site_builder.biblio.countries import countries_in
from site_builder.biblio.name_likeness import are_one_person, name_words
from site_builder.biblio.names import PARTICLES

TITLE = "Sorting Wet Pebbles by Weight"


def bibtex(**fields):
    values = ", ".join(f"{name} = {{{value}}}" for name, value in {"title": TITLE, **fields}.items())
    return f"@article{{key, {values}}}\n"


def ris(*lines):
    return "\n".join(("TY  - JOUR", f"TI  - {TITLE}", *lines, "ER  - ", ""))


def sheet(authors):
    return f'title,authors\n{TITLE},"{authors}"\n'


def markdown(byline):
    return f"# Papers\n\n- [{TITLE}](https://example.org/paper.pdf)  \n  {byline}\n"


def lists_of(given, family):
    """Return each format's list of one paper, by that person and Bo Sample."""
    name = f"{given} {family}"
    return {
        "BibTeX": bibtex(author=f"{name} and Bo Sample"),
        "RIS": ris(f"AU  - {family}, {given}", "AU  - Sample, Bo"),
        "CSV": sheet(authors=f"{name}, Bo Sample"),
        "Markdown": markdown(f"{name}, Bo Sample"),
        "reference": f"{name} and Bo Sample. 2020. {TITLE}. Pebble Letters 7(2), 10-19.\n",
        "SpringerLink": f"Item Title,Item DOI,Authors\n{TITLE},10.5555/peb.1,{name}Bo Sample\n",
    }


@pytest.mark.parametrize("format", lists_of("", ""))
def test_every_particle_belongs_to_the_family_name(site, format):
    for number, particle in enumerate(sorted(PARTICLES)):
        text = lists_of("Ada", f"{particle} Example")[format]
        site.dump(text.replace("Pebbles", f"{number + 100} Pebbles").replace("peb.1", f"peb.{number}"))
    site.ok("ingest", site.inbox)
    items = json.loads(site.ok("export", "--format", "csl-json").out)
    assert sorted(item["author"][0]["family"] for item in items) == sorted(f"{one} Example" for one in PARTICLES)


@pytest.mark.parametrize("format", lists_of("", ""))
def test_a_name_may_start_with_any_capital(site, format):
    (paper,) = site.read(lists_of("Ada", "Șample")[format])
    assert paper["authors"] == ["Ada Șample", "Bo Sample"]


@pytest.mark.parametrize("others", ["et al.", "et al", "et. al.", "et.al.", "and others", "and others."])
@pytest.mark.parametrize(
    "list_by",
    [
        lambda byline: bibtex(author=byline),
        lambda byline: sheet(authors=byline),
        markdown,
        lambda byline: f"{byline} (2020). {TITLE}. Pebble Letters, 7(2), 10-19.\n",
    ],
    ids=["BibTeX", "CSV", "Markdown", "reference"],
)
def test_a_list_of_names_may_be_cut_short(site, list_by, others):
    (paper,) = site.read(list_by(f"Ada Example {others}"))
    assert (paper["authors"], paper["more_authors"]) == (["Ada Example"], True)
    assert TITLE in site.ok("export", "--format", "jsonl", "--where", f'author:"Example {others}"').out


@pytest.mark.parametrize(
    ("one", "other", "are_one"),
    [
        ("Ada della Example", "della Example", True),
        ("Ada della Test", "Bo della Test", False),
        ("Ada Le", "A. Le", True),
    ],
)
def test_the_matcher_tells_a_particle_from_a_name(one, other, are_one):
    assert are_one_person(name_words(one), name_words(other)) == are_one


PUBMED_FORMATS = {
    "CSV": lambda line: f'PMID,Title,Citation,Journal/Book\n12345678,{TITLE},"{line}",Pebble Lett\n',
    "feed": lambda line: (
        f"<rss><channel><item><title>{TITLE}</title><description><![CDATA[<p>{line}</p>]]></description></item>"
        "</channel></rss>"
    ),
    "abstracts": lambda line: f"1. {line}\n\n{TITLE}.\n\nExample A, Sample B.\n\nWe sort them.\n\nPMID: 12345678\n",
}


@pytest.mark.parametrize("format", PUBMED_FORMATS)
@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        ("2024 Mar 4;7(2):110-9", ("2024-03-04", "7", "2", "110-119")),
        ("2024 Jan-Feb;7(2 Pt 1):S93-9", ("2024-01", "7", "2 Pt 1", "S93-S99")),
        ("1998 Dec-1999 Jan;7:e1002", ("1998-12", "7", "", "e1002")),
        ("2024 Spring;7(2):10-19; discussion 20-1", ("2024", "7", "2", "10-19")),
        ("2024 Mar 4:S0000-0000(24)00123-4", ("2024-03-04", "", "", "")),
    ],
)
def test_pubmeds_citation_line(site, format, numbers, expected):
    (paper,) = site.read(PUBMED_FORMATS[format](f"Pebble Lett. {numbers}. doi: 10.5555/peb.1."))
    assert tuple(paper.get(name) or "" for name in ("date", "volume", "issue", "pages")) == expected


@pytest.mark.parametrize(
    "doi", ["10.5555/peb.1", "doi:10.5555/peb.1", "doi.org/10.5555/peb.1", "HTTPS://DOI.ORG/10.5555/PEB.1"]
)
@pytest.mark.parametrize(
    "list_with",
    [lambda doi: f"{doi}\n", lambda doi: ris(f"M3  - {doi}"), lambda doi: bibtex(doi=doi)],
    ids=["list", "RIS", "BibTeX"],
)
def test_spellings_of_a_doi(site, list_with, doi):
    (paper,) = site.read(list_with(doi))
    assert paper["doi"] == "10.5555/peb.1"


@pytest.mark.parametrize(
    ("written", "first", "last", "numbers"),
    [("1199-203", "1199", "1203", (1199, 1203)), ("S93-9", "S93", "S99", (93, 99)), ("98-102", "98", "102", (98, 102))],
)
def test_a_page_range_is_cited_and_compared_alike(written, first, last, numbers):
    assert pages.first_and_last(written) == (first, last)
    assert pages.in_full(written) == f"{first}-{last}"
    assert pages.pages_in(written) == numbers


@pytest.mark.parametrize(
    ("name", "number"),
    [("Sept.", 9), ("März", 3), ("Mrz", 3), ("juil.", 7), ("augustus", 8), ("dic", 12), ("jui", None), ("Wed", None)],
)
def test_months_in_several_languages(name, number):
    assert dates.month_number(name) == number


def test_a_country_is_known_by_its_longest_name():
    assert countries_in("tides in south sudan myanmar and the congo".split()) == {"south sudan", "myanmar", "congo"}
