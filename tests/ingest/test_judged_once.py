"""`keep` and `keep_top` judge a text once, and a day of a source once, and never a bare identifier."""

import json
import shutil

import pytest

from tests.support import CORAL, PREFILL, ROUNDING, layouts, made_up, on_two_branches, tree
from tests.support.stand_ins import NOON, listed


def set_rule(site, settings):
    site.write("content/site.yml", f"format: {site.format}\ntitle: Lab\n{settings}\n")


@pytest.fixture
def site(site):
    site.format = (site.content / "site.yml").read_text().split("format: ")[1].split()[0]
    return site


@pytest.fixture
def picky(site):
    """It has one pick, and takes four of a day."""
    site.edit(site.read(made_up(1))[0]["slug"], "title:", "pick: true\ntitle:")
    set_rule(site, "keep_top: 4")
    return site


def inbox(site, *options):
    return site.ok("ingest", site.inbox, "--json", *options).json


def daily_page(papers, day, votes=3):
    entries = (f"\n{votes}\n{one['title']}\n{one['abstract']}\n2 authors\n·\nMay 20\n" for one in papers)
    return f"Daily Papers\nbyAK and the research community\nDaily\nWeekly\n{day}\n{''.join(entries)}"


@pytest.mark.parametrize("settings", ["keep: coral", "keep_top: 1"])
def test_a_link_comes_in_whatever_the_rule(site, settings):
    set_rule(site, settings)
    site.dump("https://arxiv.org/abs/2501.00001\ndoi:10.5555/pebbles.1\nPMID: 31000001\n")
    assert inbox(site)["new"] == 3


def test_a_link_brings_in_the_paper_that_a_dump_beside_it_describes(site):
    set_rule(site, "keep: coral")
    site.dump("arXiv:2501.00001\n")
    site.dump([PREFILL | {"arxiv": "2501.00001"}, ROUNDING])
    inbox(site)
    assert site.paper()["title"] == PREFILL["title"]


@pytest.mark.parametrize("later", ["keep: rounding OR prefill", ""])
def test_a_changed_rule_leaves_judged_dumps_alone(site, later):
    set_rule(site, "keep: coral")
    site.dump([CORAL, PREFILL])
    site.dump([ROUNDING])
    assert inbox(site)["new"] == 1 and b"Rounding" not in b"".join(tree(site.content).values())
    set_rule(site, later)
    before = tree(site.content)
    report = inbox(site)
    assert (report["new"], report["passed_over"], tree(site.content)) == (0, 2, before)
    assert all(file["judged_before"] for file in report["files"]) and "--keep" in site.ok("ingest", site.inbox).out
    assert inbox(site, "--keep", "rounding")["new"] == 1
    site.dump([{"title": PREFILL["title"]}])
    assert inbox(site)["new"] == 1 and len(site.ok("list", "has:abstract", "--json").json) == 3


def test_a_dry_run_judges_nothing_and_a_forgotten_dump_is_judged_anew(site):
    set_rule(site, "keep: urchin")
    site.dump([CORAL, PREFILL], "mail.txt")
    inbox(site, "--dry-run")
    set_rule(site, "keep: coral")
    assert inbox(site)["new"] == 1
    site.ok("forget", "mail.txt")
    set_rule(site, "")
    assert inbox(site)["new"] == 2


@pytest.mark.parametrize("first", [5, 24, 30])
def test_a_day_that_is_copied_again_has_had_its_share(picky, first):
    papers = listed(30, seed=1)
    assert picky.ingest(daily_page(papers[:first], "May 28"))["new"] == 4
    assert picky.ingest(daily_page(papers[::-1], "May 28", votes=9))["new"] == 0
    assert picky.ingest(daily_page(listed(9, seed=2) + papers[:2], "May 29"))["new"] == 4


def test_a_file_that_grows_by_a_day_gets_a_share_for_that_day(picky):
    page = daily_page(listed(30, seed=1), "May 28")
    assert picky.ingest(page)["new"] == 4
    later = listed(9, seed=2)
    report = picky.ingest(page + "\n" + daily_page(later, "May 29"))
    assert report["new"] == 4 and set(report["titles"]) <= {paper["title"] for paper in later}


def test_lists_without_a_heading_are_known_by_their_papers(picky):
    papers, later = listed(30, seed=1), listed(10, seed=2, day="2025-03-15")
    copies = [picky.dump(layouts.hf_api(some)) for some in (papers[:25], papers)]
    assert picky.ok("ingest", *copies, "--json").json["new"] == 4
    report = picky.ingest(layouts.arxiv_rss(later + papers))
    assert report["new"] == 4 and set(report["titles"]) <= {paper["title"] for paper in later}


def test_what_an_earlier_release_took_of_a_day_counts(picky):
    papers = listed(30, seed=1)
    page = daily_page(papers, "May 28")
    picky.ingest(page)
    shutil.rmtree(picky.content / "judged")
    assert picky.ingest(page, "--keep-top", "5")["new"] == 1
    assert picky.ingest(daily_page(papers, "May 28", votes=9))["new"] == 0


def test_a_forgotten_day_has_its_share_again(picky):
    page = daily_page(listed(30, seed=1), "May 28")
    picky.ingest(page, name="day.txt")
    picky.ok("forget", "day.txt")
    assert picky.ingest(page)["new"] == 4


def test_a_day_that_is_fetched_again_tomorrow_has_had_its_share(picky, service, monkeypatch):
    set_rule(picky, "keep_top: 4\nsources:\n  hf_daily: true")
    service.days = {"2026-05-29": listed(12, seed=1)}
    assert picky.ok("fetch", "--json").json["new"] == 4
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON + 86400))
    service.days["2026-05-29"] += listed(5, seed=3)
    assert picky.ok("fetch", "--json").json["new"] == 0
    service.days["2026-05-30"] = later = listed(6, seed=2)
    report = picky.ok("fetch", "--json").json
    assert report["new"] == 4 and set(report["titles"]) <= {paper["title"] for paper in later}


def test_the_api_says_to_which_day_a_late_paper_belongs(picky):
    items = json.loads(layouts.hf_api(listed(30, seed=1)))
    for item in items:
        item["paper"]["submittedOnDailyAt"] = "2026-05-28T09:00:00.000Z"
    assert [picky.ingest(json.dumps(some))["new"] for some in (items[:3], items)] == [3, 1]


def test_two_branches_that_judge_one_text_merge(picky):
    page = daily_page(listed(30, seed=1), "May 28")
    assert on_two_branches(picky, lambda: picky.ingest(page), lambda: picky.ingest(page, "--keep", "urchin"))
    picky.ok("reconcile")
    assert picky.ingest(page)["new"] == 0 and picky.ingest(page, "--keep-top", "5")["new"] == 1


def test_a_damaged_line_is_named(picky):
    picky.write("content/judged/0123456789abcdef.tsv", "passed over\nnonsense\n")
    assert "0123456789abcdef.tsv:2" in picky.refused("ingest", picky.dump(listed(9, seed=1)))


def test_an_edited_file_is_judged_only_for_its_new_entries(site):
    set_rule(site, "keep: coral")
    assert site.ingest([CORAL, PREFILL], name="inbox.jsonl")["new"] == 1
    set_rule(site, "")
    for _ in range(2):
        site.ingest([CORAL, PREFILL, ROUNDING], name="inbox.jsonl")
        assert {paper["title"] for paper in site.papers()} == {CORAL["title"], ROUNDING["title"]}
    assert site.ingest([CORAL, PREFILL, ROUNDING], "--keep", "", name="inbox.jsonl")["new"] == 1


def test_a_link_without_an_identifier_waits_as_an_identifier_does(site):
    report = site.ingest("https://arxiv.org/abs/2501.10000\nhttps://reviews.example.org/forum?id=abcdefghij\n")
    assert (report["new"], report["skipped"]) == (2, 0)
