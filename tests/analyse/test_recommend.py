"""More like these: in the terminal, in drafts, and in what is taken in."""

import json
import re

import pytest

from tests.support import made_up, tree
from tests.support.internals import scale_down
from tests.support.likeness import like, queued, stock
from tests.support.stand_ins import NOON, listed


def test_list_ranks_all_others(mixed):
    ranked = like(mixed, mixed.of["gene"][:2])
    assert set(ranked[:28]) == set(mixed.of["gene"][2:]) and len(ranked) == 88
    assert (
        like(mixed, [f"content/papers/{mixed.of['gene'][0]}.md"], "venue:bird", "--limit", "4")[3] in mixed.of["bird"]
    )
    assert "There is no paper “nothing”" in mixed.refused("list", "--like", "nothing")


@pytest.mark.parametrize(("many", "few"), [(3, 3), (4, 2), (6, 1)])
def test_two_interests_both_get_their_turn(mixed, many, few):
    first = [mixed.subject[slug] for slug in like(mixed, mixed.of["reef"][:many] + mixed.of["bird"][:few])[:10]]
    assert set(first) == {"reef", "bird"} and first.count("reef") >= 5


def test_a_draft_follows_the_earlier_picks(site):
    of = stock(site)
    site.ok("pick", *of["gene"][:2])
    site.ok("edition", "new", "one", "--limit", "2", "--publish")
    site.ok("skip", *queued(site)[:2])
    expected = queued(site)[:15]
    site.ok("edition", "new", "two")
    drafted = re.findall(r"papers/(.*)\.md", (site.content / "editions/two.md").read_text())
    assert drafted == expected and set(drafted) < set(of["gene"])


def test_ingest_keeps_those_most_like_a_tag_and_no_more_the_next_time(site):
    site.ingest([paper | {"tags": ["zotero"]} for paper in made_up(12) if paper["venue"] == "bird"])
    dump = made_up(60, seed=1)
    assert "No paper of the site matches “has:pick”" in site.refused("ingest", site.dump(dump), "--keep-top", "5")
    report = site.ingest(dump, "--keep-top", "5", "--like", "tag:zotero")
    assert (report["new"], report["passed_over"], {one["venue"] for one in site.papers()}) == (5, 55, {"bird"})
    site.append("content/site.yml", "keep_top: 5\nkeep_like: tag:zotero\n")
    assert site.ingest(dump)["new"] == 0
    assert site.ingest(dump, "--keep-top", "7", "--keep", "venue:gene")["new"] == 2
    assert site.ingest(dump, "--keep-top", "0")["new"] == 53


def test_ingest_learns_from_skips(site):
    of = stock(site)
    site.ok("pick", of["reef"][0], of["bird"][0])
    site.ok("skip", *of["bird"][1:12])
    site.ingest(made_up(60, seed=1), "--keep-top", "3")
    assert [one["venue"] for one in site.papers() if one["slug"] not in site.subject] == ["reef"] * 3


def test_fetch_keeps_so_many_a_day_over_all_sources(site, service, monkeypatch):
    site.ok("pick", site.read(made_up(1))[0]["slug"])
    service.papers = listed(30, seed=1, day="2026-05-28")
    service.days = {"2026-05-29": listed(6, seed=2)}
    site.append("content/site.yml", "keep_top: 4\nsources:\n  arxiv_categories: [cs.LG]\n  hf_daily: true\n")
    assert site.ok("fetch", "--json").json["new"] == 4
    before = tree(site.content / "papers")
    assert site.ok("fetch", "--json").json["new"] == 0 and tree(site.content / "papers") == before
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON + 86400))
    assert site.ok("fetch", "--json").json["new"] == 0
    service.papers = listed(30, seed=3, day="2026-05-29") + service.papers
    assert site.ok("fetch", "--json").json["new"] == 4
    assert len(site.ok("list", "coral OR reef OR algae", "--json").json) == 9


def test_one_more_paper_leaves_the_others_tastes_as_they_are(site, monkeypatch):
    scale_down(monkeypatch, vectors_a_file=23)

    def files_of_tastes():
        site.build()
        return json.loads((site.root / "public/search/index.json").read_text())["tastes"]["vectors"]

    stock(site, 92)
    before = files_of_tastes()
    one_more = made_up(1, seed=1)[0]
    site.ingest([one_more | {"abstract": f"{one_more['abstract']} {made_up(92)[-1]['abstract']}"}])
    assert len(before) == 4 and files_of_tastes()[:4] == before
