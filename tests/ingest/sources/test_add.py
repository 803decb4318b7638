"""`add` takes what a colleague has pasted."""

import json
import socket
import ssl
from contextlib import suppress
from html import escape
from ipaddress import ip_address
from urllib.parse import quote

import pytest
import trustme
from hypothesis import given, settings
from hypothesis import strategies as st

from site_builder.commands.add import add
from site_builder.ingest.remote.pasted import papers_in
from site_builder.ingest.sources import _public
from site_builder.library.match.keys import candidate_pairs, match_keys
from site_builder.model.fields import Facts
from site_builder.store.site import open_site
from tests.support import BASE, CORAL, PREFILL, REEF, ROUNDING, SERVING, WEIGHTS, on_two_branches, settle, tree
from tests.support.internals import ShelfError, combine, scale_down
from tests.support.stand_ins import ORIGINS, PEOPLE, Service

ARXIV, DOI, PMID = "2503.10000", "10.5555/reef.1", "31000001"
LINK = "https://papers.example/talks/prefill"
PIECES = (ARXIV, DOI, PMID, LINK, "https://", "www.", "doi.org/", "arxiv.org/abs/", "PMID", "Wet Stones", "me:pw@")
TAGS = [
    ("citation_title", ROUNDING["title"]),
    ("citation_author", "Example, Ada"),
    ("citation_author", "Bo Sample"),
    ("citation_publication_date", "2024/07/10"),
    ("citation_conference_title", "Symposium on Pebbles"),
    ("citation_firstpage", "117"),
    ("citation_lastpage", "134"),
]


@pytest.fixture(autouse=True)
def _library(service, monkeypatch, tmp_path):
    """No name can be looked up, so nothing but our own servers is ever asked."""
    service.papers = [PREFILL | PEOPLE | {"arxiv": ARXIV, "date": "2025-03-14"}]
    service.works = service.records = [CORAL | PEOPLE | {"doi": DOI, "pmid": PMID, "date": "2021-05-28"}]
    real = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *more: real(host, *more[:3], flags=socket.AI_NUMERICHOST))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    for name in ("PAPERSHELF_ALLOW_PRIVATE", "http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"):
        monkeypatch.delenv(name, raising=False)


def added(site, *arguments):
    return [(paper["state"], paper["slug"]) for paper in site.ok("add", *arguments, "--json").json["papers"]]


def page(service, tags=TAGS, path="/talk", head=""):
    head += "".join(f'<meta name="{name}" content="{escape(content)}">' for name, content in tags)
    body = f"<!doctype html><html><head><title>A page</title>{head}</head><body>Text</body></html>"
    service.pages[path] = (200, {"Content-Type": "text/html"}, body)
    return service.url + path


def named_by(*refs):
    found = (one.entry.facts for one in papers_in(refs, []))
    return [facts.arxiv or facts.doi or facts.pmid or facts.title.removeprefix("link:") for facts in found]


@pytest.mark.parametrize(
    "text",
    [
        ARXIV,
        f"arXiv:{ARXIV}v2",
        f"arXiv {ARXIV} [cs.DC]",
        f"arxiv.org/abs/{ARXIV}",
        f"https://arxiv.org/pdf/{ARXIV}v3.pdf",
        f"https://arxiv.org/html/{ARXIV}v1#S3",
        f"https://www.alphaxiv.org/overview/{ARXIV}",
        f"https://ar5iv.org/abs/{ARXIV}",
        f"https://huggingface.co/papers/{ARXIV}?utm_source=mail",
        f"https://doi.org/10.48550/arXiv.{ARXIV}",
        f"<https://arxiv.org/abs/{ARXIV}|Better than 2401.00001>",
        f"[arxiv.org/abs/2503.1…](https://arxiv.org/abs/{ARXIV})",
        f"Have you seen this (https://arxiv.org/abs/{ARXIV})? It's great!",
        f"请看https://arxiv.org/abs/{ARXIV}，很好",
        f"Hi all,\r\n\r\nsee {ARXIV}.\r\n\r\nAda",
        f"Paper: https://arxiv.org/abs/{ARXIV}, code: https://github.com/example/prefill",
        f"On {ARXIV}, at https://lab.zoom.us/j/1?pwd=x\n\nThread: https://x.com/ada/status/1",
        f"https://www.google.com/url?q=https://arxiv.org/abs/{ARXIV}&sa=D&usg=AOv",
        f"https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Farxiv.org%2Fabs%2F{ARXIV}&data=05",
    ],
)
def test_the_spellings_of_a_preprint(text):
    assert named_by(text) == [ARXIV]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hep-th/9901001v2", ["hep-th/9901001"]),
        ("DOI: 10.5555/Reef.1.", [DOI]),
        ("10.5555/a,10.5555/b; PMID 12", ["10.5555/a", "10.5555/b", "12"]),
        ("10.5555/(SICI)1-2(199601)1:1<1::AID-P1>3.0.CO;2-X", ["10.5555/(sici)1-2(199601)1:1<1::aid-p1>3.0.co;2-x"]),
        ("(see https://doi.org/10.5555/a(1)2).", ["10.5555/a(1)2"]),
        ("https://doi.org/10.5555%2Freef.1?via=ihub", [DOI]),
        ("https://press.example/doi/full/10.1111/reef.1?utm_medium=x#top", ["10.1111/reef.1"]),
        ("https://www.biorxiv.org/content/10.1101/2020.01.02.123456v2.full.pdf", ["10.1101/2020.01.02.123456"]),
        ("https://www.nature.com/articles/s41586-020-0001-2.pdf", ["10.1038/s41586-020-0001-2"]),
        (f"https://pubmed.ncbi.nlm.nih.gov/{PMID}/", [PMID]),
        (f"{PMID}, 27000003", [PMID, "27000003"]),
        (f"{LINK}?utm_source=a&amp;id=7&amp;fbclid=x#abstract.", [f"{LINK}?id=7"]),
        (f"**{LINK}**, _{LINK}_2_ and `{LINK}/3`", [LINK, f"{LINK}_2", f"{LINK}/3"]),
        (f"[{LINK}]({LINK}_(long))", [f"{LINK}_(long)"]),
        (f"https://www.google.de/url?sa=t&url={quote(LINK + '?id=1', safe='')}&usg=x", [f"{LINK}?id=1"]),
        (f"https://urldefense.com/v3/__{LINK}__;!!abc$", [LINK]),
        ("openreview.net/pdf?id=aB3_x", ["https://openreview.net/forum?id=aB3_x"]),
        ("https://aclanthology.org/2020.acl-1.12.pdf", ["https://aclanthology.org/2020.acl-1.12/"]),
        ("“Coral Spawning under\nMoonlight.”", [CORAL["title"]]),
        ('"Wet Stones": A Study of 100000 Pebbles', ['"Wet Stones": A Study of 100000 Pebbles']),
        ("TCP/IP for Node.js/Deno", ["TCP/IP for Node.js/Deno"]),
        ("Example et al. (2020). Wet Stones, Dry Wells.", ["Wet Stones, Dry Wells"]),
        ("A. Example et al., “Wet Stones”, Reef 2020", ["Wet Stones"]),
        ("Wet Stones (Example et al., 2020)", ["Wet Stones"]),
        ("Example et al. revisited", ["Example et al. revisited"]),
        (f"Example, A. (2020) shows this well. Worth a read: {LINK}", [LINK]),
        ("Example, A. (2020). Deep wells. Reef, 3, 1-9. doi:10.5555/a. Also 10.5555/b", ["10.5555/a", "10.5555/b"]),
        ("@article{a,\n title={Deep {W}ells},\n\n author={Ada Example}, year=2020}", ["Deep Wells"]),
        ("https://press.example/content/10.1111/reef.1/full", ["10.1111/reef.1"]),
        ("https://press.example/view?doi=10.1111%2Freef.1&lang=en", ["10.1111/reef.1"]),
        ("https://dl.acm.org/doi/abs/10.5555/1.2", ["https://dl.acm.org/doi/abs/10.5555/1.2"]),
        (f"pubmed.gov/{PMID}, from https://arxiv.org/list/cs.DC/new", [PMID]),
        ("- Deep Wells\n- Wet Stones", ["Deep Wells", "Wet Stones"]),
        (
            "Example, A. (2020). Deep wells. Reef, 3(1), 1-9.\nSample, B. (2021). Wet stones. Reef, 4, 2-3.",
            ["Deep wells", "Wet stones"],
        ),
    ],
)
def test_what_a_text_names(text, expected):
    assert named_by(text) == expected


def test_words_without_quotes_are_one_text():
    assert named_by(*"Pebbles in 100000 Steps".split(), "Wet Stones", ARXIV, PMID) == [
        "Pebbles in 100000 Steps",
        "Wet Stones",
        ARXIV,
        PMID,
    ]
    assert named_by("look", "at", LINK, "please") == [LINK]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "nothing to add"),
        ("2513.1", "names no paper"),
        ("doi:10.55", "names no paper"),
        ("ftp://me:hunter2@papers.example/a", "names no paper"),
        ("https://arxiv.org/list/cs.DC/recent", "names no paper"),
        ("library.bib", "ingest"),
        ("long " * 500, "limit of 2,000"),
        ("x" * 20_001, "limit of 20,000"),
        (" ".join(f"10.5555/{number}" for number in range(101)), "limit of 100"),
    ],
    ids=lambda value: value[:20],
)
def test_what_names_no_paper_is_refused(site, service, text, cause):
    message = site.refused("add", text)
    assert cause in message and "hunter2" not in message and not service.requests


def test_only_these_papers_are_looked_up_whatever_keep_says(site, service):
    site.ingest("2401.00001\n")
    site.append("content/site.yml", "\nkeep: pebbles\n")
    text = f"Read https://arxiv.org/pdf/{ARXIV} (code: github.com/example/x) first"
    report = site.ok("add", text, DOI, "--note", "For Friday.", "--by", "Cy Test", "--pick", "--json").json
    assert report["papers"][1] == {
        "ref": DOI,
        "slug": REEF,
        "file": f"content/papers/{REEF}.md",
        "title": CORAL["title"],
        "state": "new",
    }
    assert "2401.00001" not in str(service.requests) and len(service.requests) == 2
    for slug in (SERVING, REEF):
        assert all(
            part in site.file(slug).read_text() for part in ("pick: true", "Cy Test", "For Friday.", "Bo Sample")
        )
    assert "https://github.com/example/x" in site.file(SERVING).read_text()
    site.build()
    site.ok("check", "--strict")


def test_an_old_paper_is_news_of_today(site):
    site.ok("add", f"PMID:{PMID}")
    site.build()
    assert site.page("").select(f'[data-paper="{REEF}"]')
    site.ok("edition", "new", "friday")
    assert REEF in (site.content / "editions/friday.md").read_text()


def test_words_that_may_be_a_title_are_not_left_out_in_silence(site):
    assert "by itself" in site.ok("add", ARXIV, "Wet", "Stones").err
    assert "by itself" in site.ok("add", f"- {ARXIV}\n- Wet Stones").err
    assert not site.ok("add", f"Do read {ARXIV} today.").err


def test_bibtex_is_completed_without_its_private_notes(site):
    text = f"@article{{a, title={{{CORAL['title']}}}, author={{Ada Example and Bo Sample}}, annote={{Secret}}}}"
    assert added(site, text) == [("new", REEF)]
    assert site.paper()["doi"] == DOI and "Secret" not in str(tree(site.content))


def test_a_title_is_verified(site, service):
    assert added(site, *CORAL["title"].lower().split()) == [("new", REEF)]
    assert site.paper()["title"] == CORAL["title"]
    assert added(site, "Chunked Prefill for Smooth") == [("waiting", "chunked-prefill-for-smooth")]
    assert ARXIV not in site.file("chunked-prefill-for-smooth").read_text()


def test_the_start_of_a_title_on_file_is_pointed_out(site):
    site.ingest([PREFILL])
    warnings = site.ok("add", "Chunked Prefill").err
    assert "No paper was found" in warnings and f"papershelf merge {SERVING} chunked-prefill`" in warnings
    site.ok("merge", SERVING, "chunked-prefill")
    assert added(site, "Chunked Prefill") == [("known", SERVING)]


def test_a_preprint_comes_with_its_publication_and_its_retraction(site, service):
    service.preprints = [CORAL | {"doi": "10.1101/2020.01.02.123456", "date": "2020-01-03", "published": DOI}]
    service.works = [service.works[0] | {"crossref": {"updated-by": [{"type": "retraction", "DOI": "10.5555/r"}]}}]
    link = "https://www.biorxiv.org/content/10.1101/2020.01.02.123456v1"
    assert "was retracted" in site.ok("add", link).err
    assert [site.paper()[key] for key in ("slug", "doi", "venue", "retracted")] == [REEF, DOI, "Reef", True]
    assert added(site, link, DOI) == [("known", REEF)] * 2


def test_a_reference_is_completed_and_keeps_its_venue(site):
    reference = f"Example, A., & Sample, B. (2025). {PREFILL['title']}. Pebble Letters, 3(1), 1-9."
    assert added(site, reference) == [("new", SERVING)]
    assert [site.paper()[key] for key in ("arxiv", "venue", "abstract")] == [
        ARXIV,
        "Pebble Letters",
        PREFILL["abstract"],
    ]


def test_two_names_of_one_paper_give_one_file_and_one_note(site):
    assert added(site, DOI, PMID, DOI, "--note", "Once.") == [("new", REEF)] * 3
    assert site.paper()["pmid"] == PMID and site.file(REEF).read_text().count("Once.") == 1


@pytest.mark.parametrize(
    "ref",
    [
        ARXIV,
        PREFILL["title"].upper(),
        "http://www.papers.example/talks/prefill/?utm_id=1",
        SERVING,
        f"{BASE}papers/{SERVING}/",
    ],
)
def test_a_paper_on_file_needs_no_network(site, service, ref):
    site.append("content/site.yml", f"\nbase_url: {BASE}\n")
    site.ingest([PREFILL | {"arxiv": ARXIV, "url": LINK}])
    site.ok("skip", SERVING)
    site.ok("note", SERVING, "Mine.")
    out = site.ok("add", ref, "--note", "Yours.", "--pick").out
    assert "Already on file" in out and "picked" in out and not service.requests
    assert site.paper()["notes"] == "Mine.\n\nYours." and "pick: true" in site.file(SERVING).read_text()
    before = tree(site.content)
    assert added(site, ref, "--note", "Yours.", "--pick") == [("known", SERVING)] and tree(site.content) == before


def test_a_look_up_may_show_that_the_paper_is_on_file(site):
    site.ingest([CORAL | PEOPLE])
    assert added(site, DOI) == [("known", REEF)] and site.paper()["doi"] == DOI


def test_a_title_of_two_papers_is_refused(site):
    site.ingest([CORAL | {"doi": "10.5555/a"}, CORAL | {"doi": "10.5555/b", "abstract": ""}])
    assert "several papers" in site.refused("add", CORAL["title"])
    assert added(site, REEF) == [("known", REEF)]


@pytest.mark.parametrize("ref", [CORAL["title"], DOI])
def test_a_dropped_paper_stays_so_and_nothing_is_added(site, ref):
    site.ingest([CORAL | PEOPLE])
    site.ok("drop", REEF)
    assert f"papershelf undo {REEF}" in site.refused("add", ARXIV, ref, "--note", "Lost?")


def test_a_deleted_paper_comes_back(site):
    site.ok("add", ARXIV)
    site.file(SERVING).unlink()
    assert added(site, ARXIV) == [("new", SERVING)] and site.paper()["arxiv"] == ARXIV


def test_the_changes_undo_it(site):
    site.ingest([ROUNDING])
    before = tree(site.content)
    with open_site(site.root, print) as opened:
        report = add(opened, [ARXIV, ROUNDING["title"]], note="Good.", pick=True)
    for path, old, _ in report.changes:
        (site.root / path).unlink() if old is None else (site.root / path).write_bytes(old)
    assert tree(site.content) == before and added(site, ARXIV) == [("new", SERVING)]


def test_offline_all_waits_for_enrich(site, service, monkeypatch):
    link = page(service)
    with monkeypatch.context() as offline:
        for name in ORIGINS:
            offline.setenv(name, "http://nowhere.example")
        papers = added(site, ARXIV, CORAL["title"].lower(), link, "--note", "Keep me.", "--pick")
    assert [state for state, _ in papers] == ["waiting"] * 3 and max(service.waits, default=0) < 1
    site.build()
    site.ok("enrich", "--allow-private")
    assert {paper["title"]: paper["notes"] for paper in site.papers()} == {
        paper["title"]: "Keep me." for paper in (PREFILL, CORAL, ROUNDING)
    }
    assert all("pick: true" in path.read_text() for path in site.content.glob("papers/*.md"))
    assert {path.stem for path in site.content.glob("papers/*.md")} == {SERVING, REEF, WEIGHTS}


def added_too_early(site, service):
    known, service.papers = service.papers, []
    ((_, slug),) = added(site, ARXIV, "--pick")
    service.papers = known
    return slug


@pytest.mark.parametrize("way", ["enrich", "add", "ingest"])
def test_a_completed_paper_is_named_after_its_title_and_found_by_its_first_name(site, service, way):
    first = added_too_early(site, service)
    site.ok("edition", "new", "spring")
    site.append("content/editions/spring.md", "\nOur comment.\n")
    service.requests.clear()
    if way == "enrich":
        assert site.ok("enrich", "--json").json["asked"] == 1
        assert sum(ARXIV in request.get("id_list", "") for request in service.requests) == 1
    elif way == "add":
        assert added(site, ARXIV) == [("known", SERVING)]
    else:
        site.ingest(service.papers)
    assert site.paper()["slug"] == SERVING and "up to date" in site.ok("edition", "refresh", "spring").out
    site.ok("note", first, "By its first name.")
    site.ok("edition", "publish", "spring")
    site.build()
    site.ok("check", "--strict")
    assert f"{SERVING}/" in str(site.page(f"papers/{first}"))
    assert all(text in site.page(f"papers/{SERVING}").text for text in ("Our comment.", "By its first name."))


def test_the_name_after_the_title_takes_no_other_papers_and_not_the_owners_choice(site, service):
    first = added_too_early(site, service)
    site.write(f"content/papers/{SERVING}.md", "---\ntitle: Deep Wells\n---\n")
    ((_, link),) = added(site, page(service))
    site.file(link).rename(site.file("my-name"))
    site.ok("enrich", "--allow-private")
    slugs = {paper["title"]: paper["slug"] for paper in site.papers()}
    assert (slugs["Deep Wells"], slugs[ROUNDING["title"]]) == (SERVING, "my-name")
    assert slugs[PREFILL["title"]].startswith(f"{SERVING}-") and not site.file(first).exists()


@pytest.mark.slow
@pytest.mark.parametrize("both_enrich", [False, True])
def test_a_note_on_another_branch_follows_the_paper_to_its_new_name(site, service, both_enrich):
    first = added_too_early(site, service)

    def theirs():
        site.ok("note", first, "From Bo.", "--by", "Bo")
        if both_enrich:
            site.ok("enrich")

    on_two_branches(site, lambda: site.ok("enrich"), theirs)
    settle(site)
    assert site.paper()["slug"] == SERVING and "From Bo." in site.paper()["notes"]


def test_adding_a_waiting_paper_again_completes_it(site, service):
    link = page(service)
    (first,) = added(site, link)
    assert added(site, link) == [first] and first[0] == "waiting"
    assert added(site, link, "--allow-private")[0][0] == "known" and site.paper()["title"] == ROUNDING["title"]


@pytest.mark.parametrize(("headers", "state", "asked"), [({}, "new", 2), ({"Retry-After": "120"}, "waiting", 1)])
def test_a_busy_service_is_waited_for_only_briefly(site, service, headers, state, asked):
    service.faults = {1: (429, headers, "")}
    assert added(site, ARXIV)[0][0] == state and len(service.requests) == asked and sum(service.waits) < 10


def test_a_silent_network_is_given_up(site, service, monkeypatch):
    scale_down(monkeypatch, silence_seconds=0.1, slow_failure_seconds=0.05)
    service.faults = dict.fromkeys(range(1, 9))
    papers = added(site, ARXIV, DOI, PMID, page(service), "--allow-private")
    assert [state for state, _ in papers] == ["waiting"] * 4 and len(service.requests) == 2


def test_a_page_gives_its_citation_tags(site, service):
    link = page(service, head='<!-- <meta name="citation_title" content="Old"> -->')
    assert added(site, link, "--allow-private") == [("new", WEIGHTS)]
    assert [site.paper()[key] for key in ("authors", "date", "venue", "pages", "links")] == [
        PEOPLE["authors"],
        "2024-07-10",
        "Symposium on Pebbles",
        "117-134",
        [link],
    ]
    service.requests.clear()
    assert added(site, link) == [("known", WEIGHTS)] and not service.requests


def test_the_identifier_on_a_page_is_looked_up(site, service, monkeypatch):
    monkeypatch.setenv("PAPERSHELF_ALLOW_PRIVATE", "1")
    service.pages["/short"] = (302, {"Location": f"/doi/pdf/{DOI}"}, "")
    service.pages[f"/doi/pdf/{DOI}"] = (200, {"Content-Type": "application/pdf"}, "%PDF")
    links = [page(service, [("citation_arxiv_id", ARXIV)]), f"{service.url}/short"]
    assert added(site, *links) == [("new", SERVING), ("new", REEF)]
    assert [(paper["abstract"], paper["links"]) for paper in site.papers()] == [
        (PREFILL["abstract"], links[:1]),
        (CORAL["abstract"], links[1:]),
    ]


def test_a_doi_that_crossref_lacks_is_read_from_its_page(site, service):
    assert added(site, page(service, path="/doi/10.4230/peb.1"), "--allow-private") == [("new", WEIGHTS)]
    assert site.paper()["doi"] == "10.4230/peb.1"


def linked_data(kind):
    work = {"@type": kind, "headline": ROUNDING["title"], "author": [{"@type": "Person", "name": "Ada Example"}]}
    return f'<script type="application/ld+json">{json.dumps({"@graph": [work]})}</script>'


@pytest.mark.parametrize(
    ("tags", "head", "state"),
    [
        ([("DC.Title", ROUNDING["title"]), ("DCTERMS.creator", "Ada Example")], "", "new"),
        ([], f"<META content='{ROUNDING['title']}'\nname=bepress_citation_title />", "new"),
        ([], linked_data("ScholarlyArticle"), "new"),
        ([], linked_data("WebSite"), "waiting"),
        ([("DC.Title", "Sign in"), ("og:title", "Sign in")], "", "waiting"),
        ([("citation_title", "long " * 500)], "", "waiting"),
    ],
)
def test_other_tags_count_where_they_surely_name_a_paper(site, service, tags, head, state):
    link = page(service, tags, head=head)
    assert added(site, link, "--allow-private")[0][0] == state
    assert site.paper()["title"] == (ROUNDING["title"] if state == "new" else f"link:{link}")


def test_a_bad_page_spares_the_others_and_never_fails_enrich(site, service, monkeypatch):
    scale_down(monkeypatch, reply_bytes=5000)
    service.pages = {"/gone": (404, {}, ""), "/down": (500, {}, ""), "/loop": (302, {"Location": "/loop"}, "")}
    links = [*(service.url + path for path in service.pages), page(service, path="/huge", head=" " * 5000)]
    report = site.ok("add", *links, page(service), "--allow-private", "--json").json
    assert [paper["state"] for paper in report["papers"]] == ["waiting"] * 4 + ["new"]
    assert [warning["file"] for warning in report["warnings"]] == links
    assert len(site.ok("enrich", "--allow-private", "--json").json["warnings"]) == 4
    service.targets.clear()
    site.ok("enrich", "--allow-private")
    assert "down" in service.asked() and "gone" not in service.asked()


def test_links_in_a_file_wait_too(site, service):
    site.ingest([PREFILL | {"url": LINK}])
    link = page(service, path="/talk,1")
    report = site.ingest(f"{link}?utm_source=x&token=hunter2\r\n- <{LINK}>\nhttps://github.com/example/x\n")
    assert (report["new"], [warning["line"] for warning in report["warnings"]]) == (1, [3])
    assert not service.requests and "hunter2" not in str(tree(site.content))
    site.ok("enrich", "--allow-private")
    assert site.ingest(f"{link}\n")["new"] == 0
    assert {paper["title"] for paper in site.papers()} == {PREFILL["title"], ROUNDING["title"]}


def test_papers_are_not_compared_for_a_link_alone():
    wanted = [Facts(title=title, links=(LINK,)) for title in ("Deep Wells", "Wet Stones", f"link:{LINK}")]
    assert candidate_pairs(list(map(match_keys, wanted))) == [[0, 2], [1, 2]]


def test_a_link_that_two_papers_share_joins_neither(site):
    site.ingest([PREFILL | {"url": LINK}, CORAL | {"url": LINK}])
    assert "several papers" in site.refused("add", LINK)
    site.ingest(f"{LINK}\n")
    assert len(site.papers()) == 3


def test_a_waiting_link_gives_way_to_a_dump_that_lists_its_paper(site):
    site.ok("add", LINK, "--note", "Mine.")
    site.ingest([PREFILL | {"url": LINK}])
    assert (site.paper()["title"], site.paper()["notes"]) == (PREFILL["title"], "Mine.")


@given(st.lists(st.sampled_from([*PIECES, *"<>|[]()*_.,;:/?#@%&=\\\"' \n\0\ud800é"]), max_size=14).map("".join))
@settings(max_examples=500)
def test_any_text_gives_papers_or_a_refusal(text):
    with suppress(ShelfError):
        for one in papers_in([text], []):
            assert combine([one.entry]).title and one.entry.facts.waiting == combine([one.entry]).waiting


def test_a_waiting_link_survives_a_backup(site, new_site):
    site.ok("add", f"{LINK}_1?a=b&c=%20d", "--note", "Mine.")
    other = new_site()
    other.ingest(site.ok("export", "--format", "jsonl").out)
    assert added(other, f"{LINK}_1?a=b&c=%20d") == [("waiting", site.paper()["slug"])]


def test_no_credential_is_kept_or_sent(site, service, monkeypatch):
    monkeypatch.setenv("PAPERSHELF_SMTP_URL", "hunter2-of-mail")
    link = page(service).replace("//", "//ada:hunter2@") + "?token=hunter2&id=${PAPERSHELF_SMTP_URL}"
    result = site.ok("add", link, f"{LINK}?api_key=hunter2", "--note", f"From\n{link}", "--allow-private", "--json")
    assert result.json["papers"][0]["slug"] == WEIGHTS and "Authorization" not in service.headers[0]
    assert "hunter2" not in f"{tree(site.content)} {result} {service.targets}"


@pytest.mark.parametrize("host", ["127.0.0.1", "127.1", "2130706433", "0x7f.0.0.1"])
def test_a_private_address_is_not_asked(site, service, host):
    result = site.ok("add", page(service).replace("127.0.0.1", host))
    assert "--allow-private" in result.err and "Waiting" in result.out
    assert "--allow-private" in site.ok("enrich").err and not service.requests


def test_a_guarded_page_is_read_over_tls_by_its_name(site, monkeypatch, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("papers.example").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    monkeypatch.setattr(_public, "_public_addresses", lambda _host: ["127.0.0.1"])
    server = Service(context)
    assert "certificate" in site.ok("add", page(server).replace("127.0.0.1", "other.example")).err
    assert added(site, page(server).replace("127.0.0.1", "papers.example")) == [("new", WEIGHTS)]
    server.shutdown()


@pytest.fixture
def inner(monkeypatch):
    """A second server, beside which the first counts as public."""
    monkeypatch.setattr(_public, "is_public", lambda address: ip_address(address) == ip_address("127.0.0.1"))
    server = Service(host="127.0.0.2")
    yield server
    server.shutdown()


def test_nor_is_it_after_a_redirect(site, service, inner):
    service.pages["/short"] = (302, {"Location": page(inner)}, "")
    assert "private address" in site.ok("add", f"{service.url}/short").err
    assert service.asked() == {"short": 1} and not inner.requests


def test_the_address_that_was_checked_is_the_one_connected_to(site, service, inner, monkeypatch):
    answers, numeric = iter(["127.0.0.1", "127.0.0.2"]), socket.getaddrinfo
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *more: numeric(next(answers) if host == "papers.example" else host, *more)
    )
    assert added(site, page(service).replace("127.0.0.1", "papers.example")) == [("new", WEIGHTS)]
    assert service.headers[0]["Host"].startswith("papers.example:")


def test_a_proxy_is_not_asked_for_a_private_page(site, service, inner, monkeypatch):
    monkeypatch.setenv("http_proxy", service.url)
    monkeypatch.setenv("no_proxy", "")
    page(service)
    links = [f"{inner.url}/talk", "http://wiki/talk", "http://wiki.internal/talk", "http://papers.example/talk"]
    assert [state for state, _ in added(site, *links)] == ["waiting"] * 3 + ["new"]
    assert [target for target in service.targets if "/talk" in target] == links[-1:]


def test_which_addresses_are_public():
    private = """0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.1.1 172.16.0.1 192.0.0.100 192.168.1.1 198.18.0.1
        224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1::
        2001::1 fc00::1 fe80::1%1 fec0::1 ff0e::1"""
    assert not any(map(_public.is_public, private.split()))
    assert all(map(_public.is_public, ["11.0.0.1", "172.32.0.1", "2a00::1", "::ffff:11.0.0.1", "64:ff9b::b00:1"]))
