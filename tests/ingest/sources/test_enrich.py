"""`enrich` through Crossref and PubMed."""

import pytest

from tests.support import tree
from tests.support.internals import move_the_real_crossref
from tests.support.stand_ins import NOON, articles, listed

pytestmark = pytest.mark.usefixtures("service")
POSTED = {"type": "posted-content", "container-title": [], "institution": [{"name": "bioRxiv"}]}


def test_a_list_of_dois_becomes_a_bibliography_in_few_requests(site, service):
    service.works = articles(90)
    service.works[5]["doi"] = "10.5555/(a),b#c"
    service.works[6]["crossref"] = {"abstract": None, "volume": "7", "page": "1-9"}
    site.ingest([{"doi": doi} for doi in (*(one["doi"] for one in service.works), "10.5555/unknown")])
    report = site.ok("enrich", "--json").json
    assert (report["asked"], report["found"], len(service.requests)) == (91, 90, 4)
    assert {one["doi"]: (one["title"], one["venue"], one["authors"]) for one in site.papers() if one["authors"]} == {
        one["doi"]: (one["title"], "Reef", one["authors"]) for one in service.works
    }
    assert site.ok("export", "--format", "bibtex").out.count("@article{") == 90
    before = tree(site.content)
    assert site.ok("enrich", "--json").json["resting"] == 2 and len(service.requests) == 4
    site.ok("enrich", "--retry")
    assert tree(site.content) == before


def test_a_list_of_pmids_does_too(site, service):
    service.records = articles(150)
    site.ingest("".join(f"PMID: {one['pmid']}\n" for one in service.records))
    assert site.ok("enrich", "--json").json["found"] == 150 and service.asked() == {"efetch.fcgi": 3}
    assert {(one["pmid"], one["doi"], one["title"]) for one in site.papers()} == {
        (one["pmid"], one["doi"], one["title"]) for one in service.records
    }


def test_a_doi_and_a_pmid_of_one_paper_become_one(site, service):
    service.records = service.works = articles(1)
    site.ingest([{"doi": service.works[0]["doi"]}, {"pmid": service.works[0]["pmid"]}])
    site.ok("enrich")
    assert site.paper()["title"] == service.works[0]["title"]


def test_a_title_goes_to_crossref_only_if_arxiv_lacks_it_and_is_verified(site, service):
    service.papers = listed(1, seed=5)
    right, sequel, by_others, twice = articles(4)
    service.works = [
        right,
        right | {"doi": "10.1101/1", "crossref": POSTED},
        sequel | {"doi": "10.5555/report", "crossref": {"type": "peer-review"}},
        sequel | {"title": f"{sequel['title']} 2"},
        by_others | {"authors": ["Cy Test"], "abstract": "Other."},
        twice,
        twice | {"doi": "10.5555/again"},
    ]
    asked = [service.papers[0], right, sequel, by_others, twice]
    site.ingest([{"title": one["title"], "authors": one["authors"]} for one in asked])
    site.ok("enrich")
    assert [one["arxiv"] or one["doi"] for one in site.papers()] == [asked[0]["arxiv"], right["doi"], None, None, None]
    assert service.asked() == {"query": 1, "works": 4}


@pytest.mark.parametrize("told_by", ["biorxiv", "crossref"])
@pytest.mark.parametrize("has_both", [False, True])
def test_a_published_preprint_gains_its_venue_and_stays_one_paper(site, service, told_by, has_both):
    published = articles(1)[0]
    preprint = published | {"doi": "10.1101/2026.05.28.1", "title": "An Early Title", "abstract": "First thoughts."}
    relation = {"relation": {"is-preprint-of": [{"id-type": "doi", "id": published["doi"]}]}}
    service.preprints = [preprint | ({"published": published["doi"]} if told_by == "biorxiv" else {})]
    service.works = [published, preprint | {"crossref": POSTED | (relation if told_by == "crossref" else {})}]
    site.ok("fetch", "--biorxiv", "all")
    slug = site.paper()["slug"]
    site.append(f"content/papers/{slug}.md", "\nMine.\n")
    if has_both:
        site.ingest([{"doi": published["doi"]}])
    site.ok("enrich")
    site.ok("fetch", "--biorxiv", "all")
    wanted = {"slug": slug, "venue": "Reef", "kind": "article", "doi": published["doi"], "notes": "Mine."}
    assert site.paper().items() >= (wanted | {"preprint_doi": preprint["doi"], "title": published["title"]}).items()


def test_an_arxiv_paper_is_asked_for_again_after_a_month(site, service, monkeypatch):
    service.papers = listed(1)
    site.ok("fetch", "--arxiv", "x")
    service.papers[0]["doi"] = "10.5555/later"
    service.works = service.papers
    assert site.ok("enrich", "--json").json["asked"] == 0
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON + 31 * 86400))
    site.ok("enrich")
    assert [site.paper()[key] for key in ("arxiv", "doi", "venue")] == ["2503.00000", "10.5555/later", "Reef"]


@pytest.mark.parametrize(
    "change",
    [
        {"crossref": {"updated-by": [{"type": "retraction", "DOI": "10.5555/notice"}]}},
        {"crossref": {"update-to": [{"type": "retraction", "DOI": "10.5555/0.0"}]}},
        {"type": "Retracted Publication"},
    ],
)
def test_a_later_retraction_shows_on_the_card_and_the_page(site, service, monkeypatch, change):
    service.records = service.works = articles(2)
    site.ok("fetch", "--pubmed", "reefs")
    assert site.ok("enrich", "--json").json["retracted"] == []
    service.works[0] |= change
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON + 31 * 86400))
    (slug,) = site.ok("enrich", "--json").json["retracted"]
    site.build()
    cards = site.page("papers").select("[data-paper]")
    assert [card["data-paper"] for card in cards if "Retracted" in card.text] == [slug] and len(cards) == 2
    assert site.page(f"papers/{slug}").select_one("[data-meta] .retracted").text == "Retracted"
    assert (site.public / "feed.xml").read_text().count(">[Retracted] ") == 1


def test_no_real_service_is_asked_beside_a_replaced_one(site, service, monkeypatch):
    move_the_real_crossref(monkeypatch, service.url)  # Should the guard fail.
    monkeypatch.delenv("PAPERSHELF_CROSSREF_URL")
    site.ingest([{"doi": "10.5555/a"}])
    assert "Not asking Crossref" in site.ok("enrich").err and not service.requests


@pytest.mark.parametrize(("server", "doi"), [("biorxiv", "10.1101/2026.05.28.1"), ("medrxiv", "10.64898/2026.05.28.2")])
@pytest.mark.parametrize("is_fetched", [False, True])
def test_biorxiv_is_asked_whether_a_preprint_was_published(site, service, monkeypatch, server, doi, is_fetched):
    published = articles(1)[0]
    service.preprints = [published | {"doi": doi, "title": "An Early Title", "server": server}]
    site.ok("fetch", f"--{server}", "all") if is_fetched else site.ingest([{"doi": doi}])
    site.ok("enrich")
    assert (site.paper()["title"], site.paper()["doi"]) == ("An Early Title", doi)
    service.preprints[0]["published"], service.works = published["doi"], [published]
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON + 31 * 86400))
    site.ok("enrich")
    wanted = {"venue": "Reef", "doi": published["doi"], "preprint_doi": doi, "title": published["title"]}
    assert site.paper().items() >= wanted.items()
