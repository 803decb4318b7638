"""Nothing of a record is lost in silence, and what is kept is cited rightly. All records are made up."""

import json

import pybtex.database
import pytest

from tests.support import facts


def bib(fields, kind="article"):
    return f"@{kind}{{k, title = {{Deep Wells}}, year = 2020, {fields}}}\n"


def ris(kind, *lines):
    return "".join(f"{line[:2]}  - {line[3:]}\n" for line in (f"TY {kind}", "TI Deep Wells", *lines, "ER "))


def csl(**fields):
    return json.dumps([{"title": "Deep Wells", "issued": {"date-parts": [[2020]]}} | fields])


def medline(*lines):
    return "\n".join(("PMID- 12345678", "TI  - Deep Wells.", *lines, ""))


def exported(site, format):
    return site.ok("export", "--format", format).out


def bibtex_entry(text):
    (entry,) = pybtex.database.parse_string(text, "bibtex").entries.values()
    return entry


def page_of(site):
    site.build()
    return site.page(f"papers/{site.paper()['slug']}")


def tags_of(page, name):
    return [tag["content"] for tag in page.select(f"meta[name=citation_{name}]")]


PLACE = {"venue": "Sea", "volume": "7", "issue": "2", "pages": "1-30", "publisher": "Shore", "address": "Kiel"}
ROW = "\nDeep Wells;Sea;7;2;1-30;Shore;Kiel\n"
PUBMED = "PMID,Title,Authors,Citation,Journal/Book\n12345678,Deep Wells,{},Sea. 2020;7:1.,Sea\n"
GROUP = "Shell Counting and Research Team"
KEPT = {
    "German": (f"Titel;Zeitschrift;Band;Heft;Seiten;Verlag;Ort{ROW}", PLACE),
    "French": (f"Titre;Revue;Tome;Numéro;Pages;Éditeur;Lieu{ROW}", PLACE),
    "Spanish": (f"Título;Revista;Volumen;Número;Páginas;Editorial;Lugar{ROW}", PLACE),
    "No. after the volume": ("Title,Vol.,No.\nDeep Wells,7,2\n", {"issue": "2"}),
    "No. of the row": ("No.,Title,Vol.\n1,Deep Wells,7\n", {"issue": None}),
    "Web of Science's sheet": (
        'Authors,Group Authors,Article Title,Source Title,Document Type,Article Number\n"Example, A",'
        f"{GROUP},Deep Wells,Sea,Article; Early Access,33\n",
        {"authors": ["A Example", GROUP], "pages": "33", "kind": "article"},
    ),
    "an open end": ("Title,Start Page,End Page\nDeep Wells,737,+\n", {"pages": "737"}),
    "an article's number": (medline("LID - 10.5555/a [doi]", "LID - e57443 [pii]"), {"pages": "e57443"}),
    "a publisher's code": (medline("LID - S0000-0000(20)30183-5 [pii]"), {"pages": None}),
    "capitals": (medline("AU  - VAN EXAMPLE AB 3rd"), {"authors": ["AB VAN EXAMPLE 3rd"]}),
    "a group in PubMed's CSV": (PUBMED.format(f'"Example A, Sample BC; {GROUP}."'), {"author_count": 3}),
    "only a group": (PUBMED.format(f"{GROUP}."), {"authors": [GROUP]}),
    "a group in any list": ([{"title": "Deep Wells", "authors": f"Ada Example; {GROUP}"}], {"author_count": 2}),
    "a mixed list": (
        ris("JOUR", "AU Example AB", "AU Bo Sample", "AU Shore AI", "AU Test, Cy"),
        {"authors": ["AB Example", "Bo Sample", "Shore AI", "Cy Test"]},
    ),
    "a book's length": (ris("BOOK", "SP 177"), {"pages": None}),
    "a report": (
        csl(type="report", number="12", genre="Working paper"),
        {"issue": "12", "work_type": "Working paper", "degree": None},
    ),
    "a database's type": (bib("journal = {Sea}, type = {Article}"), {"work_type": None}),
    "Zotero's Extra": (
        [{"itemType": "book", "title": "Deep Wells", "extra": "PMID: 12345678\nLent to Bo.\nOCLC: 1"}],
        {"pmid": "12345678", "source_notes": ["Lent to Bo."]},
    ),
    "Extra in CSV": (
        "Title,Item Type,Extra,Manual Tags\nDeep Wells,book,Lent to Bo. PMID: 12345678 Publisher: Shore,\n",
        {"pmid": "12345678", "source_notes": ["Lent to Bo."], "publisher": "Shore"},
    ),
    "Zotero's scripts": (bib(r"abstract = {Ca$^{\textrm{2+}}$, CO$_{\textrm{2}}$}"), {"abstract": "Ca²⁺, CO₂"}),
}


@pytest.mark.parametrize("case", KEPT)
def test_what_is_kept(site, case):
    dump, expected = KEPT[case]
    (paper,) = site.read(dump, "--take", "notes")
    assert {key: paper[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("dump", "own_keys", "not_kept"),
    [
        ("Title,Species,Empty,Date Added\nDeep Wells,Crab,,2020\nKelp,Eel,,\n", ["species"], []),
        (bib("translator = {Test, Cy}, timestamp = {2020}, file = {a.pdf}"), ["translator"], []),
        (ris("BOOK", "A4 Test, Cy", "DB Mine", "U1 Shelf 3"), ["translators"], ["U1"]),
        (csl(type="book", archive="Shore Library", language="en"), [], ["archive (private)"]),
        ([{"title": "Deep Wells", "rating": 4, "ids": {"doi": "10.5555/a"}}], ["rating"], []),
        (medline("GR  - 12/Shore Fund", "OWN - NLM"), ["grants"], []),
        ("%0 Book\n%T Deep Wells\n%? Test, Cy\n", ["translators"], []),
    ],
)
def test_what_has_no_field_is_named_once_and_fails_nothing(site, dump, own_keys, not_kept):
    path = site.dump(dump, "mine.txt")
    (report,) = site.ok("ingest", path, "--strict", "--dry-run", "--json").json["files"]
    assert (report["own_keys"], report["not_kept"]) == (own_keys, not_kept)
    said = site.ok("ingest", path, "--strict").out
    assert said.count(f"own keys from mine.txt: {', '.join(own_keys)}.") == bool(own_keys)
    assert said.count(f"Not kept from mine.txt: {', '.join(not_kept)}.\n") == bool(not_kept)


@pytest.mark.parametrize(
    "dump",
    [
        bib("author = {Example, Ada and others}"),
        bib("author = {Example, Ada et al.}"),
        ris("JOUR", "AU Example, Ada", "AU et al."),
        csl(author=[{"family": "Example", "given": "Ada"}, {"literal": "others"}]),
        "Title,Authors\nDeep Wells,Ada Example et al.\n",
    ],
)
def test_a_cut_list_of_authors_says_so(site, dump):
    (paper,) = site.read(dump)
    assert (paper["authors"], paper["author_count"], paper["more_authors"]) == (["Ada Example"], None, True)
    assert "Example, Ada and others}" in exported(site, "bibtex")
    page = page_of(site)
    assert page.select_one("[data-byline]").text == "Ada Example et al."
    assert page.select_one("[data-reference]").text.startswith("Ada Example et al. (")


def test_a_fuller_list_of_authors_ends_that(site):
    site.ingest(bib("author = {Example, Ada and others}, doi = {10.5555/a}"))
    (paper,) = site.read(bib("author = {Example, Ada and Sample, Bo}, doi = {10.5555/a}"))
    assert (paper["author_count"], paper["more_authors"]) == (2, False)


LIBRARY = r"""
@unpublished{a, title = {Letter to Bo}, author = {Example, PJ and others}, note = {Shore Library}, annote = {Dull.},
  year = 987}
@manual{b, title = {The Bucket}, author = {Sample, B.C.}, organization = {Shore Fund}, address = {Kiel}, year = 2020}
@techreport{c, title = {Deep Wells}, author = {Test, Cy}, institution = {Shore Lab}, type = {Working paper}, number = 7,
  year = 2020, keywords = {Kelp, giant; Tide pools}}
"""


@pytest.mark.parametrize("format", ["jsonl", "csv", "bibtex", "ris", "csl-json"])
def test_every_export_gives_these_back_and_loses_nothing(site, new_site, format):
    site.ingest(LIBRARY, "--take", "notes")
    site.ingest(ris("NEWS", "T2 Shore Times", "DA 1941/03/02").replace("Deep Wells", "Storm"))
    other = new_site()
    assert other.ingest(exported(site, format))["files"][0]["not_kept"] == []
    ours, theirs = ({paper["slug"]: facts(paper, "cite_key") for paper in one.papers()} for one in (site, other))
    assert ours == theirs


def test_bibtex_has_the_types_and_what_they_require(site):
    site.ingest(LIBRARY, "--take", "notes")
    letter, manual, report = map(
        pybtex.database.parse_string(exported(site, "bibtex"), "bibtex").entries.get,
        ("letter-to-bo", "the-bucket", "deep-wells"),
    )
    assert (letter.type, letter.fields["note"], letter.fields["year"]) == ("unpublished", "Shore Library", "987")
    assert letter.fields["annote"] == "Shore Library Dull."
    assert (manual.type, manual.fields["organization"], manual.fields["address"]) == ("manual", "Shore Fund", "Kiel")
    assert (report.fields["type"], report.fields["keywords"]) == ("Working paper", "Kelp, giant; Tide pools")
    site.build()
    page = site.page("papers/letter-to-bo").text
    assert "note = {Unpublished}" in page and "Shore Library" not in page and "(987)" in page and "0987" not in page
    assert "Working paper 7. Shore Lab." in site.page("papers/deep-wells").text


def test_each_initial_is_cited(site):
    site.ingest(medline("AU  - Example PJ", "PG  - 1199-203"))
    (person,) = bibtex_entry(exported(site, "bibtex")).persons["author"]
    assert person.bibtex_first_names == ["P.", "J."]
    assert json.loads(exported(site, "csl-json"))[0]["author"] == [{"family": "Example", "given": "P. J."}]
    page = page_of(site)
    assert (tags_of(page, "author"), tags_of(page, "lastpage")) == (["P. J. Example"], ["1203"])


@pytest.mark.parametrize(("kind", "year", "is_offered"), [("book", 2020, False), ("", 1950, False), ("", 2020, True)])
def test_only_what_may_be_on_arxiv_is_sought_there(site, kind, year, is_offered):
    site.ingest([{"title": "Deep Wells", "kind": kind, "year": year}])
    assert ("Find on arXiv" in page_of(site).text) == is_offered
