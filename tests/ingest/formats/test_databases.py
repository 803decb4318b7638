"""The exports of PubMed, Web of Science, EndNote and Crossref."""

import json

import pytest

from tests.support import layouts, shared, shared_json
from tests.support.internals import dump_of
from tests.support.layouts import PAPERS

TITLE = "Sorting Pebbles by Weight"


@pytest.fixture
def site(site):
    site.append("content/site.yml", "take: [notes, tags]\n")
    return site


def assert_has(paper, **expected):
    assert {key: paper[key] for key in expected} == expected


MEDLINE = """PMID- 31000001
OWN - NLM
IS  - 1234-5678 (Print)
VI  - 7
IP  - 2
DP  - 2019 Nov-Dec
TI  - Sorting Pebbles
      by Weight.
PG  - 10-19
LID - S0000 [pii]
LID - 10.5555/peb.1 [doi]
AB  - AIM: To weigh
      DNA - and pebbles.
FAU - Old Example, Ada B Jr
AU  - Old Example AB Jr
CN  - Salt, Sand and Sea
AU  - van Sample BC
FIR - Helper, Cy
PT  - Retracted Publication
PL  - England
JT  - Pebble letters
MH  - *Stones, Small/classification/*standards
OT  - shingle
SO  - Pebble Lett. 2019.

PMID- 31000002
PB  - Shore Press
DP  - 2021
TI  - Counting Shells.
BTI - The Beach Book
CTI - Coasts
FED - Editor, Di
ED  - Editor D
FAU - Sample, Ben
AU  - Sample B
PL  - Dover (UK)
EN  - 2nd
ISBN- 9780000000002
"""
PUBMED_XML = """<?xml version="1.0"?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">
<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>31000001</PMID><Article>
<Journal><JournalIssue><Volume>7</Volume><Issue>2</Issue><PubDate><MedlineDate>2019 Nov-2020 Jan</MedlineDate></PubDate>
</JournalIssue><Title>Pebble letters</Title></Journal><ArticleTitle>Sorting <i>Pebbles</i> by Weight.</ArticleTitle>
<Pagination><MedlinePgn>10-19</MedlinePgn></Pagination>
<ELocationID EIdType="doi" ValidYN="N">10.5555/typo</ELocationID><ELocationID EIdType="doi">10.5555/peb.1</ELocationID>
<Abstract><AbstractText Label="AIM">To weigh DNA</AbstractText><AbstractText Label="UNLABELLED">- and pebbles.
</AbstractText><CopyrightInformation>Ours.</CopyrightInformation></Abstract>
<AuthorList><Author><LastName>Old Example</LastName><ForeName>Ada B</ForeName><Suffix>Jr</Suffix></Author>
<Author ValidYN="N"><LastName>Typo</LastName></Author><Author><CollectiveName>Salt, Sand and Sea</CollectiveName>
</Author><Author><LastName>van Sample</LastName><Initials>BC</Initials></Author></AuthorList></Article>
<CommentsCorrectionsList><CommentsCorrections RefType="RetractionIn"><PMID>5</PMID></CommentsCorrections>
</CommentsCorrectionsList><MeshHeadingList><MeshHeading><DescriptorName>Stones, Small</DescriptorName>
<QualifierName>standards</QualifierName></MeshHeading></MeshHeadingList><KeywordList><Keyword>shingle</Keyword>
</KeywordList></MedlineCitation><PubmedData><ReferenceList><Reference><ArticleIdList>
<ArticleId IdType="doi">10.5555/cited</ArticleId></ArticleIdList></Reference></ReferenceList>
</PubmedData></PubmedArticle>
<PubmedBookArticle><BookDocument><PMID>31000002</PMID><Book><Publisher><PublisherName>Shore Press</PublisherName>
<PublisherLocation>Dover (UK)</PublisherLocation></Publisher><BookTitle>The Beach Book</BookTitle>
<PubDate><Year>2021</Year></PubDate>
<AuthorList Type="editors"><Author><LastName>Editor</LastName><ForeName>Di</ForeName>
</Author></AuthorList><Edition>2nd</Edition><CollectionTitle>Coasts</CollectionTitle><Isbn>9780000000002</Isbn></Book>
<ArticleTitle>Counting Shells</ArticleTitle><AuthorList Type="authors"><Author><LastName>Sample</LastName>
<ForeName>Ben</ForeName></Author></AuthorList></BookDocument></PubmedBookArticle></PubmedArticleSet>
"""
CHAPTER = {
    "title": "Counting Shells",
    "kind": "chapter",
    "authors": ["Ben Sample"],
    "editors": ["Di Editor"],
    "venue": "The Beach Book",
    "series": "Coasts",
    "publisher": "Shore Press",
    "address": "Dover (UK)",
    "isbn": "9780000000002",
    "date": "2021",
    "doi": None,
    "retracted": False,
}


@pytest.mark.parametrize(
    "text",
    [MEDLINE, f"\ufeff\n\n{MEDLINE}", MEDLINE.replace("\n\n", "\n"), MEDLINE.replace("FAU - ", "FAU – "), PUBMED_XML],
)
def test_pubmed_gives_whole_references(site, text):
    assert not site.ingest(text)["warnings"]
    article, chapter = site.papers()
    assert_has(article, title=TITLE, abstract="AIM: To weigh DNA - and pebbles.", date="2019-11", retracted=True)
    assert_has(article, doi="10.5555/peb.1", pmid="31000001", keywords=["Stones, Small", "shingle"], address=None)
    assert_has(article, venue="Pebble letters", volume="7", issue="2", pages="10-19", kind="article")
    assert_has(chapter, **CHAPTER, edition="2nd")
    assert article["authors"] == ["Ada B Old Example Jr", "Salt, Sand and Sea", "BC van Sample"]
    assert "Old Example, Ada B, Jr" in article["cited_as"]


@pytest.mark.parametrize(
    "power", ["10<sup>6</sup>", "<m:math><m:msup> <m:mn>10</m:mn> <m:mn>6</m:mn></m:msup></m:math>"]
)
def test_a_power_does_not_become_a_longer_number(site, power):
    abstract = site.read(PUBMED_XML.replace("DNA", power))[0]["abstract"]
    assert "10⁶" in abstract or "10<sup>6</sup>" in abstract


WOS = [
    {"PT": "J", "AU": "Example, A", "AF": "Example, Ada; Sample, Ben, Jr.", "CA": "Pebble Grp"}
    | {"TI": '"Wet" Pebbles by Weight', "SO": "PEBBLE LETTERS", "DT": "Article; Early Access; Retracted Publication"}
    | {"DE": "stones, small; shingle", "AR": "e12", "DI": "10.5555/peb.1", "EA": "DEC 2023", "PM": "31000001"},
    {"PT": "B", "AF": "Sample, Ben", "BE": "Editor, Di", "TI": "Counting Shells", "SO": "The Beach Book"}
    | {"SE": "Coasts", "DT": "Article; Book Chapter", "PU": "Shore Press", "PI": "Dover (UK)", "BN": "9780000000002"}
    | {"PY": "2021", "BP": "5", "EP": "9", "D2": "10.5555/book"},
]


def wos_plain():
    def line(tag, text):
        return f"{tag} {text.replace('; ', chr(10) + '   ') if tag == 'AF' else text}\n"

    records = ["".join(line(*pair) for pair in record.items()) + "ER\n" for record in WOS]
    return "".join(f"\ufeffFN Web of Science\nVR 1.0\n{record}\nEF\n" for record in records)  # Two exports, joined.


def wos_tabbed():
    tags = list(WOS[0] | WOS[1])
    rows = [tags, *([record.get(tag, "") for tag in tags] for record in WOS)]
    return "".join("\t".join(row) + "\t\r\n" for row in rows).encode("utf-16")


@pytest.mark.parametrize("written", [wos_plain, wos_tabbed])
def test_web_of_science(site, written):
    assert not site.ingest(written())["warnings"]
    early, chapter = site.papers()
    assert_has(early, title='"Wet" Pebbles by Weight', authors=["Ada Example", "Ben Sample Jr.", "Pebble Grp"])
    assert_has(
        early, date="2023-12", pages="e12", pmid="31000001", retracted=True, keywords=["stones, small", "shingle"]
    )
    assert_has(chapter, **CHAPTER, pages="5-9")


def test_a_table_that_a_spreadsheet_saved(site):
    text = layouts.wos_table(PAPERS).replace("\t2025\t", "\t2,025\t")
    report = site.ingest(text.replace("Ada; ", "Ada;\n"))
    assert [warning["line"] for warning in report["warnings"]] == [2, 3]
    assert_has(site.paper(), title=PAPERS[1]["title"], date=PAPERS[1]["date"])


ENW = """%0 Journal Article
%T Sorting Pebbles
by Weight
%A Salt,, Sand and Sea
%A Example, Ada
Simon
%J Pebble Letters
%D 2020
%8 May 15-18
%7 2019/12/01
%@ 1234-5678 1234-5679
%M 31000001
%W NLM
%K Stones, Small/*standards
input/output
%F to read; rocks
%< Ask Ben.

%0 Book Section
%T Counting Shells
%A Ben Sample
%E Editor, Di
%B The Beach Book
%S Coasts
%I Shore Press
%C Dover (UK)
%@ 9780000000002
%7 2nd
%M 31000002
%F sample2021counting
%D 2021

%0 Thesis
%T Frogs in Mountain Ponds
%B Department of Frogs
%I Hill University
%9 PhD thesis
"""
ENDNOTE_XML = """<xml><records><record><ref-type name="Journal Article">17</ref-type><contributors><authors>
<author>Salt,, Sand and Sea</author><author>Example, Ada</author><author>Simon</author></authors></contributors>
<titles><title><style>Sorting </style><style face="italic">Pebbles</style><style> by Weight</style></title>
</titles><periodical><full-title>Pebble Letters</full-title></periodical><edition>2019/12/01</edition>
<dates><year>2020</year><pub-dates><date>May 15-18</date></pub-dates></dates><isbn>1234-5678&#xD;1234-5679</isbn>
<accession-num>31000001</accession-num><remote-database-provider>NLM</remote-database-provider><keywords>
<keyword>Stones, Small/*standards</keyword><keyword>input/output</keyword></keywords><label>to read; rocks</label>
<research-notes>Ask&#x2;Ben.</research-notes></record>
<record><ref-type>5</ref-type><contributors><authors><author>Ben Sample</author></authors><secondary-authors>
<author>Editor, Di</author></secondary-authors></contributors><titles><title>Counting Shells</title>
<secondary-title>The Beach Book</secondary-title><tertiary-title>Coasts</tertiary-title></titles><edition>2nd</edition>
<publisher>Shore Press</publisher><pub-location>Dover (UK)</pub-location><isbn>9780000000002</isbn>
<accession-num>31000002</accession-num><label>sample2021counting</label><dates><year>2021</year></dates></record>
<record><ref-type name="Thesis">32</ref-type><titles><title>Frogs in Mountain Ponds</title>
<secondary-title>Department of Frogs</secondary-title></titles><publisher>Hill University</publisher>
<work-type>PhD thesis</work-type></record></records></xml>"""


@pytest.mark.parametrize("text", [ENW, ENW.rstrip(), ENDNOTE_XML])
def test_endnote_fields_depend_on_the_type(site, text):
    article, chapter, thesis = site.read(text)
    assert_has(article, title=TITLE, authors=["Salt, Sand and Sea", "Ada Example", "Simon"], venue="Pebble Letters")
    assert_has(article, date="2020-05-15", edition=None, isbn=None, pmid="31000001", tags=["to read", "rocks"])
    assert_has(article, keywords=["Stones, Small", "input/output"], source_notes=["Ask Ben."])
    assert_has(chapter, **CHAPTER, edition="2nd", pmid=None, cite_key="sample2021counting", tags=[])
    assert_has(thesis, kind="thesis", school="Hill University", degree="PhD thesis", venue=None)


def test_a_lone_mesh_heading_keeps_its_comma(site):
    text = ENDNOTE_XML.replace("<keyword>input/output</keyword>", "")
    assert site.read(text)[0]["keywords"] == ["Stones, Small"]


WORK = {
    "indexed": {"date-parts": [[2026, 1, 1]]},
    "created": {"date-parts": [[2024, 1, 1]]},
    "DOI": "10.5555/peb.2",
    "type": "book-chapter",
    "title": ["Counting Shells"],
    "subtitle": ["A Guide"],
    "author": [{"given": "Ben", "family": "Sample"}, {"name": "Salt, Sand and Sea"}],
    "container-title": ["Coasts", "The Beach Book"],
    "issued": {"date-parts": [[None]]},
    "published-print": {"date-parts": [[2021, 3]]},
    "updated-by": [{"type": "retraction", "DOI": "10.5555/notice"}],
    "reference": [{"DOI": "10.5555/cited", "article-title": "A Cited Paper"}],
}
NOTICE = {"DOI": "10.5555/notice", "title": ["A Notice"], "update-to": [{"type": "retraction", "DOI": WORK["DOI"]}]}


def reply(kind, message, status="ok"):
    return json.dumps({"status": status, "message-type": kind, "message": message})


@pytest.mark.parametrize("text", [reply("work", WORK), reply("work-list", {"items": [WORK]}), json.dumps(WORK)])
def test_a_crossref_work(site, text):
    (paper,) = site.read(text)
    assert_has(paper, title="Counting Shells: A Guide", authors=["Ben Sample", "Salt, Sand and Sea"], date="2021-03")
    assert_has(paper, venue="The Beach Book", series="Coasts", kind="chapter", doi="10.5555/peb.2", retracted=True)


def test_crossrefs_total_is_read():
    text = reply("work-list", {"total-results": 7, "items": [WORK]})
    assert dump_of(text).total == 7


def test_a_retraction_notice_is_not_retracted(site):
    assert site.read(reply("work", NOTICE))[0]["retracted"] is False


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (reply("validation-failure", [{"message": "No such filter"}], "failed"), "No such filter"),
        (reply("journal", {"title": "Pebble Letters"}), "lists no works"),
        ("<eFetchResult><ERROR>Empty id list</ERROR></eFetchResult>", "Empty id list"),
        ("FN Web of Science\nVR 1.0\nEF", "holds no papers"),
        ('<!DOCTYPE PubmedArticleSet [<!ENTITY a "b">]><PubmedArticleSet/>', "declares entities"),
        ("<PubmedArticleSet><PubmedArticle>" + "<i>" * 200, "Nesting"),
        (f"%0 Book\n%T {'long ' * 500}\n", "over the limit"),
    ],
    ids=lambda text: text[:20],
)
def test_what_holds_no_paper_is_refused(site, text, cause):
    assert cause in site.refused("ingest", site.dump(text))


@pytest.mark.parametrize("name", "medline pubmed_xml wos_text wos_table endnote_xml enw crossref journal_feed".split())
def test_a_cut_export_keeps_its_whole_entries(site, name):
    text = getattr(layouts, name)(PAPERS)
    assert site.ingest(text[: text.index("rounds each weight")])["warnings"]
    assert site.paper()["title"] == PAPERS[0]["title"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (MEDLINE.replace("PG  - 10-19", "TI  - Another Title"), 9),
        (f"Sent from my phone\n\n{MEDLINE}", 1),
        (PUBMED_XML.replace("<PubmedArticleSet>", "<PubmedArticleSet><DeleteCitation/>"), 3),
        (ENDNOTE_XML.replace("Coasts", "a < b"), 9),
    ],
    ids=["second title", "stray text", "deletions", "broken record"],
)
def test_what_is_passed_over_is_reported(site, text, line):
    report = site.ingest(text)
    assert (report["new"], [warning["line"] for warning in report["warnings"]]) == (2, [line])


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["medline", "pubmed-xml", "web-of-science", "endnote", "crossref"])
def test_real_exports(new_site, folder):
    for sample in shared_json("samples/fields.json"):
        if sample["file"].startswith(f"{folder}/"):
            site = new_site()
            (path,) = shared("samples").rglob(sample["file"])
            report = site.ingest(path.read_bytes())
            assert (report["read"], report["warnings"]) == (sample["papers"], [])
            found = [(one["title"], *one["authors"][:1], int(one["date"][:4]), one["doi"]) for one in site.papers()]
            assert {tuple(expected.values()) for expected in sample["expect"]} <= set(found)
