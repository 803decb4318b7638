"""Zotero, CSL, the CSV files of databases, Excel, YAML and folders of pages."""

import datetime
import io
import json
import random
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import MB, shared, shared_json
from tests.support.damage import mutated_workbook
from tests.support.internals import ShelfError, read, scale_down
from tests.support.layouts import PAPERS
from tests.support.library_layouts import (
    RDF_START,
    excel,
    hugo_page,
    rdf_people,
    saved,
    workbook,
    yaml_list,
    zotero_api,
    zotero_rdf,
)

PEBBLES, SHELLS = "Sorting Pebbles by Weight", "Counting Shells at Low Tide"


@pytest.fixture
def site(site):
    """These tests are of what each format gives; test_private_values.py has what is left out by default."""
    site.append("content/site.yml", "take: [notes, tags]\n")
    return site


def has(paper, **expected):
    assert {key: paper[key] for key in expected} == expected


def causes(report):
    return " ".join(str(warning) for warning in report["warnings"])


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["zotero/library", "zotero/api", "csv/", "xlsx/", "yaml/", "front-matter/"])
def test_real_files(site, kind):
    (sample,) = [one for one in shared_json("samples/fields.json") if one["file"].startswith(kind)]
    path = shared(f"samples/{sample['file']}")
    report = site.ok("ingest", path, "--json").json
    assert (report["read"], report["skipped"]) == (sample["papers"], 0)
    # The entries, and not the papers: which of them are merged is another matter.
    entries = [] if path.is_dir() else read(path.read_bytes())
    papers = {paper["title"]: paper for paper in [facts._asdict() for facts in entries] or site.papers()}
    for expected in sample["expect"]:
        paper = papers[expected["title"]]
        doi = paper["doi"] or (expected["doi"] and f"10.48550/arxiv.{paper['arxiv']}") or None
        found = [next(iter(paper["authors"]), None), int(paper["date"][:4]), doi]
        assert found == [expected["first_author"], expected["year"], expected["doi"]]


CHAPTER = {
    "itemType": "bookSection",
    "title": PEBBLES,
    "creators": [
        {"creatorType": "editor", "firstName": "Bo", "lastName": "Sample"},
        {"creatorType": "author", "name": "World Pebble Organization"},
        {"creatorType": "translator", "firstName": "Cy", "lastName": "Test"},
    ],
    "bookTitle": "The Pebble Book",
    "publisher": "Shore Press",
    "place": "Oslo",
    "extra": "Citation Key: wpo2020\nPMID: 12345678",
    "tags": [{"tag": "wet, heavy"}, {"tag": "Geology", "type": 1}],
}
WHOLE_CHAPTER = {
    "title": PEBBLES,
    "kind": "chapter",
    "authors": ["World Pebble Organization"],
    "editors": ["Bo Sample"],
    "venue": "The Pebble Book",
    "publisher": "Shore Press",
    "address": "Oslo",
    "cite_key": "wpo2020",
    "pmid": "12345678",
    "tags": ["wet, heavy", "Shore"],
    "keywords": ["Geology"],
    "source_notes": ["Read it. Salt & sand."],
}
NOTE = "<div><p>Read <b>it</b>.</p><p>Salt &amp; sand.</p></div>"


def test_a_zotero_reply_with_its_notes_and_collections(site):
    items = [
        {"key": "N", "itemType": "note", "parentItem": "A", "note": NOTE},
        CHAPTER | {"key": "A", "collections": ["C"]},
        {"key": "C", "name": "Shore", "parentCollection": False},
    ]
    assert not site.ingest(json.dumps([{"data": item} for item in items]))["warnings"]
    has(site.paper(), **WHOLE_CHAPTER)


def test_what_a_zotero_reply_cannot_give_is_said(site):
    items = [
        CHAPTER | {"key": "A", "collections": ["C"]},
        {"itemType": "note", "note": NOTE},
        {"itemType": "book", "title": SHELLS, "deleted": 1},
    ]
    said = causes(site.ingest(json.dumps(items)))
    assert "1 note without" in said and "by key" in said and "bin" in said
    has(site.paper(), tags=["wet, heavy"])


def test_attachments_alone_are_no_dump(site):
    assert "only attachments" in site.refused("ingest", site.dump([{"itemType": "attachment", "title": "PDF"}]))


def test_better_bibtex_json(site):
    collections = {"C": {"key": "C", "name": "Shore", "items": [7]}}
    item = CHAPTER | {"itemID": 7, "notes": [{"note": NOTE}], "attachments": [{"title": "PDF"}]}
    site.ingest(json.dumps({"config": {"label": "BetterBibTeX JSON"}, "collections": collections, "items": [item]}))
    has(site.paper(), **WHOLE_CHAPTER)


def test_zotero_rdf_follows_addresses(site):
    text = f"""{RDF_START}<bib:BookSection rdf:about="#1"><z:itemType>bookSection</z:itemType>
<dcterms:isPartOf rdf:resource="urn:isbn:1"/><dc:title>{PEBBLES}</dc:title>
{rdf_people("authors", [("", "World Pebble Organization")])}{rdf_people("editors", [("Bo", "Sample")])}
<dc:publisher><foaf:Organization><vcard:adr><vcard:Address><vcard:locality>Oslo</vcard:locality></vcard:Address>
</vcard:adr><foaf:name>Shore Press</foaf:name></foaf:Organization></dc:publisher>
<dcterms:isReferencedBy rdf:resource="#2"/><dc:subject>wet, heavy</dc:subject>
<dc:subject><z:AutomaticTag><rdf:value>Geology</rdf:value></z:AutomaticTag></dc:subject>
<dc:description>Citation Key: wpo2020\nPMID: 12345678</dc:description></bib:BookSection>
<bib:Book rdf:about="urn:isbn:1"><dc:title>The Pebble Book</dc:title><dc:identifier>DOI 10.5555/p.1</dc:identifier>
<dcterms:isPartOf><bib:Series><dc:title>Shores</dc:title></bib:Series></dcterms:isPartOf></bib:Book>
<bib:Memo rdf:about="#2"><rdf:value><![CDATA[{NOTE}]]></rdf:value></bib:Memo>
<z:Collection rdf:about="#3"><dc:title>Shore</dc:title><dcterms:hasPart rdf:resource="#1"/></z:Collection></rdf:RDF>"""
    assert not site.ingest(text)["warnings"]
    has(site.paper(), **WHOLE_CHAPTER, series="Shores", doi="10.5555/p.1")


def test_csl_gives_a_whole_record(site):
    thesis = {"id": "ada2020", "type": "thesis", "genre": "PhD thesis", "publisher": "Shore University"}
    thesis |= {"title": PEBBLES, "publisher-place": "Oslo", "note": "PMID: 12345678\nRead it."}
    book = {"id": "http://zotero.org/users/1/items/A", "type": "book", "title": SHELLS, "edition": 2}
    book |= {"editor": [{"family": "Sample", "given": "Bo"}], "collection-title": "Shores", "ISBN": "9780000000002"}
    one, two = site.read(json.dumps([thesis, book]))
    has(one, cite_key="ada2020", degree="PhD thesis", school="Shore University", address="Oslo", pmid="12345678")
    has(one, source_notes=["Read it."])
    has(two, cite_key=None, edition="2", editors=["Bo Sample"], series="Shores", isbn="9780000000002")


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        (
            "Item Title,Publication Title,Journal Volume,Journal Issue,Item DOI,Authors,Content Type",
            "Letters,7,2,10.5555/a,Ada Example,Conference paper",
            {"volume": "7", "issue": "2", "kind": "conference"},
        ),
        (
            "Item Title,Item DOI,Authors",
            "10.5555/a,Ada McExampleBo DeSampleCy LeDi J. TestÉva Próba",
            {"authors": ["Ada McExample", "Bo DeSample", "Cy Le", "Di J. Test", "Éva Próba"]},
        ),
        (
            "Document Title,Publication Title,Date Added To Xplore,Publication Year,IEEE Terms,Document Identifier",
            "Pebbles,3 Jan 2021,2020,Sand;Salt,IEEE Conferences",
            {"date": "2020", "keywords": ["Sand", "Salt"], "kind": "conference"},
        ),
        (
            "Title,PMID,Citation,Journal/Book,Publication Year,Create Date",
            "12345678,Peb Lett. 2020 Mar 5;12(3):45-67. doi: 10.5555/a.,Peb Lett,2020,2019/12/01",
            {"date": "2020-03-05", "volume": "12", "issue": "3", "pages": "45-67", "kind": "article"},
        ),
        (
            "Title,Source title,Correspondence Address,Editors,Publisher,PubMed ID,Document Type,EID",
            "Letters,1 Shore Road,Sample B.,Shore Press,12345678,Review,2-s2.0-1",
            {"address": None, "editors": ["B. Sample"], "publisher": "Shore Press", "kind": "article"},
        ),
        (
            "Title,Publication ID,Source title/Anthology title,PubYear,Pagination,Publication Type,Document Type",
            "pub.1,Letters,2020,1-8,Proceeding,Research Article",
            {"venue": "Letters", "pages": "1-8", "kind": "conference"},
        ),
        (
            "Title,Lens ID,Date Published,Publication Type,Issue Number,Author/s,External URL",
            "1-2,2020-03-05,dissertation,2,Ada Example; Bo Sample,https://example.org/a",
            {"kind": "thesis", "issue": "2", "authors": ["Ada Example", "Bo Sample"]},
        ),
        (
            "Title,Item Type,Publisher,Type,Extra,Notes,Manual Tags",
            'thesis,Shore University,PhD thesis,Citation Key: ada PMID: 12345678,<p>One</p>; <p>Two</p>,"wet, heavy"',
            {"degree": "PhD thesis", "cite_key": "ada", "source_notes": ["One", "Two"], "tags": ["wet, heavy"]},
        ),
        (
            "Title,Address,University",
            "1 Shore Road,Shore University",
            {"address": None, "school": None, "organization": "Shore University"},
        ),
    ],
)
def test_the_columns_of_databases(site, header, row, expected):
    site.ingest(f"{header}\n{PEBBLES},{row}\n")
    has(site.paper(), title=PEBBLES, **expected)


def test_a_workbook_as_people_keep_it(site):
    book = workbook(
        About=[["Ask Ada about this file"]],
        Old=[["Papers"], [], ["Title", "Date", "arXiv", "Pages"], [PEBBLES, datetime.date(2025, 1, 2), 2501.1, "3-5"]],
        New=[["Title", "Date", "Volume", "Pages"], [SHELLS, datetime.date(2024, 3, 1), 7.0, datetime.date(2025, 3, 5)]],
        Rejected=[["Title", "Year"], ["Frogs in Mountain Ponds", 2020]],
    )
    book["Rejected"].sheet_state = "hidden"
    book["New"]["B2"].number_format = "mmm-yy"
    book["New"]["A2"].hyperlink = "https://doi.org/10.5555/shells"
    said = causes(site.ingest(saved(book)))
    assert "About" in said and "hidden" in said and "made a date" in said
    one, two = site.papers()
    has(one, title=PEBBLES, date="2025-01-02", arxiv="2501.10000", pages="3-5")
    has(two, title=SHELLS, date="2024-03", volume="7", pages=None, doi="10.5555/shells")


def with_sheet(change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(excel(PAPERS))) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name.endswith("sheet1.xml") else old.read(name))
    return file.getvalue()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda xml: xml + b" " * MB, "Unzipped"),
        (lambda xml: xml.replace(b'<row r="5"', b'<row r="999999999"'), "rows"),
        (lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml, "entities"),
        (lambda xml: b"<a>" * 200, "Nesting"),
        (lambda xml: xml[:-200], "cut off"),
    ],
)
def test_limits_of_a_workbook(site, monkeypatch, change, message):
    scale_down(monkeypatch, workbook_bytes=MB, workbook_rows=1000)
    assert message in site.refused("ingest", site.dump(with_sheet(change)))


@pytest.mark.parametrize("layout", [zotero_api, zotero_rdf, yaml_list])
def test_a_cut_library_keeps_its_whole_entries(site, layout):
    text = layout(PAPERS)
    assert "cut off" in causes(site.ingest(text[: text.index("rounds each weight")]))
    has(site.paper(), **PAPERS[0])


def test_a_cut_workbook_is_refused(site):
    assert "cut off" in site.refused("ingest", site.dump(excel(PAPERS)[:-100]))


@settings(max_examples=15, deadline=None)
@given(words=st.lists(st.text("abcdeéßñжд中", min_size=4, max_size=9), min_size=3, max_size=7))
def test_any_title_comes_through_a_sheet_or_a_page(words):
    paper = PAPERS[0] | {"title": " ".join(words).title()}
    for data in (excel([paper]), hugo_page(paper).encode()):
        (facts,) = read(data)
        assert {key: getattr(facts, key) for key in paper} == paper | {"authors": tuple(paper["authors"])}


def test_a_damaged_workbook_is_read_or_refused():
    rng, data = random.Random(0), excel(PAPERS)
    for _ in range(40):
        try:
            assert read(mutated_workbook(rng, data))
        except ShelfError as error:
            assert error.problems[0].file == "dump" and error.problems[0].remedy


def test_yaml_in_sections_with_links_and_names_in_parts(site):
    site.ingest(f"""title: Our reading list
sections:
- title: On the shore
  papers:
  - title: {PEBBLES}
    year: 2020
    authors: [[Ada, Example]]
    urls: {{paper: "https://arxiv.org/abs/2001.00001", code: "https://example.org/code"}}
""")
    has(site.paper(), title=PEBBLES, authors=["Ada Example"], arxiv="2001.00001", code=["https://example.org/code"])


def test_csl_yaml_with_named_links(site):
    link = '{name: PDF, url: "https://example.org/a.pdf"}'
    site.ingest(f"references:\n- id: ada\n  title: {PEBBLES}\n  issued:\n  - year: 2020\n  links: [{link}]\n")
    has(site.paper(), date="2020", cite_key="ada", links=["https://example.org/a.pdf"])


def test_a_broken_yaml_item_costs_only_itself(site):
    report = site.ingest("".join(f"- title: {title}\n  year: 2020\n" for title in (PEBBLES, "Sand: A Study", SHELLS)))
    assert [warning["line"] for warning in report["warnings"]] == [3]
    assert [paper["title"] for paper in site.papers()] == [PEBBLES, SHELLS]


def test_yaml_indented_with_tabs_is_told_so(site):
    assert "Indent with spaces" in site.refused("ingest", site.dump(f"- year: 2020\n\ttitle: {PEBBLES}\n"))


def test_a_date_whose_parts_were_saved_as_decimals(site):
    site.ingest(json.dumps([{"id": "a", "type": "book", "title": PEBBLES, "issued": {"date-parts": [[2020.0, 4.0]]}}]))
    has(site.paper(), date="2020-04")


def test_settings_topics_and_menus_are_no_dumps(lasting_site):
    site = lasting_site()  # It has the usual topics.
    menu = "main:\n  - title: Talks\n    url: /talks/\n  - title: CV\n    url: /cv/\n"
    jekyll = "title: My site\nplugins:\n  - jekyll-feed\nurl: https://arxiv.org\n"
    for text in (menu, jekyll, *((site.content / name).read_text() for name in ("site.yml", "topics.yml"))):
        assert "not a dump" in site.refused("ingest", site.dump(text))


def test_a_folder_of_bundles_is_one_dump(site):
    folder = site.inbox / "publication"
    for number, paper in enumerate(PAPERS):
        (folder / str(number)).mkdir(parents=True)
        (folder / f"{number}/index.md").write_text(hugo_page(paper), "utf-8")
        (folder / f"{number}/cite.bib").write_text(f"@misc{{key{number}, title={{{paper['title']}}}, pages={{1--8}}}}")
        (folder / f"{number}/featured.png").write_bytes(bytes(range(256)))
    (folder / "_index.md").write_text("---\ntitle: Publications\n---\n")
    report = site.ok("ingest", folder, "--json").json
    assert (report["read"], report["warnings"]) == (2, [])
    has(site.papers()[1], **PAPERS[1], pages="1-8", cite_key="key1")
    site.ok("forget", "publication")
    assert site.papers() == []


def test_a_synced_folder_follows_its_pages_but_not_a_broken_one(site):
    for number, paper in enumerate(PAPERS):
        site.dump(hugo_page(paper), f"{number}.md")
    site.ok("ingest", site.inbox, "--sync")
    site.dump(hugo_page(PAPERS[0] | {"title": PEBBLES}), "0.md")
    site.ok("ingest", site.inbox, "--sync")
    assert [paper["title"] for paper in site.papers()] == [PEBBLES, PAPERS[1]["title"]]
    site.dump(hugo_page(PAPERS[1]).replace("authors: [", "authors: [["), "1.md")
    assert "--force" in site.refused("ingest", site.inbox, "--sync")


def test_other_pages_of_a_folder_get_one_warning(site):
    site.dump(hugo_page(PAPERS[0]), "paper.md")
    for number in range(9):
        site.dump(f"---\ntitle: News {number}\nauthor: Ada\ndate: 2020-01-02\n---\nWe moved.\n", f"{number}.md")
    report = site.ok("ingest", site.inbox, "--json").json
    assert len(report["warnings"]) == 1 and "8 other files" in causes(report)


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (
            f"---\ntitle: {PEBBLES}\ncollection: publications\nvenue: Letters\ncategory: manuscripts\n"
            f"citation: 'Example, A., & Sample, B. (2020). &quot;{PEBBLES}.&quot;'\n---\n",
            {"authors": ["A. Example", "B. Sample"], "kind": "article", "categories": []},
        ),
        (
            f'---\ntitle: {PEBBLES}\ncitekey: ada\nauthors: ["[[Ada Example]]"]\ntags: ["#wet"]\n---\n'
            "**Year**:: 2020\n## Abstract\nThey sink.\n## Mine\nSee [[Shells]].\n",
            {"authors": ["Ada Example"], "date": "2020", "abstract": "They sink.", "tags": ["wet"]},
        ),
        (
            f'+++\ntitle = "{PEBBLES}"\ndate = 2020-01-01\npublication_types = ["1"]\npublication = "In *Shore*"\n'
            'authors = ["admin", "Bo Sample"]\n+++\n',
            {"venue": "Shore", "kind": "conference", "date": "2020", "authors": ["Bo Sample"], "author_count": 2},
        ),
    ],
)
def test_kinds_of_page(site, page, expected):
    site.ingest(page)
    has(site.paper(), title=PEBBLES, **expected)


def test_the_papers_of_another_site(site, new_site):
    site.ingest(PAPERS)
    site.append(f"content/papers/{site.papers()[0]['slug']}.md", "\nA *private* note.\n")
    other = new_site()
    other.ok("ingest", site.content / "papers", "--take", "notes")
    papers = {paper["title"]: paper for paper in other.papers()}
    has(papers[PAPERS[0]["title"]], **PAPERS[0], source_notes=["A private note."])
    has(papers[PAPERS[1]["title"]], **PAPERS[1])


def test_a_readme_with_front_matter_stays_a_list(site):
    bullets = "".join(f"- [{paper['title']}](https://arxiv.org/abs/{paper['arxiv']})\n" for paper in PAPERS)
    found = site.read(f"---\ntitle: Our reading list\nauthors: [Ada Example]\nyear: 2025\n---\n{bullets}")
    assert [paper["title"] for paper in found] == [paper["title"] for paper in PAPERS]
