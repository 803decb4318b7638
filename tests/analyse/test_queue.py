"""The queue: which papers wait for a verdict, and in which order."""

import pytest

from tests.support import made_up
from tests.support.likeness import queued, stock
from tests.support.stand_ins import NOON

DAY = 86400


def subjects(site, count):
    return [site.subject[slug] for slug in queued(site, "--limit", str(count))]


def arrive(site, monkeypatch, seconds, papers):
    """Ingest the papers so long after noon, and return their slugs."""
    before = {paper["slug"] for paper in site.papers()}
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON + seconds))
    site.ingest(papers)
    return {paper["slug"] for paper in site.papers()} - before


def write_edition(site, slug, comment="", front=""):
    site.write("content/editions/one.md", f"---\ntitle: One\n{front}---\n\n### [A](../papers/{slug}.md)\n\n{comment}\n")


def test_it_holds_what_has_no_verdict_and_was_in_no_edition(site):
    assert queued(site) == []
    picked, skipped, drafted, held_back, *birds = stock(site, 30)["bird"]
    site.ok("pick", picked)
    site.ok("skip", skipped)
    write_edition(site, drafted, front="draft: true\n")
    site.edit(held_back, "title:", "draft: true\ntitle:")
    assert len(queued(site)) == 26 and set(queued(site, "venue:bird")) == set(birds)
    assert len(queued(site, "-venue:bird")) == 20
    site.ok("unmark", skipped)
    assert skipped in queued(site)


def test_it_names_only_picks_that_a_paper_resembles(site):
    of = stock(site)
    site.ok("pick", *of["reef"][:3])
    rows = site.ok("queue", "--json").json
    assert rows[0].keys() == site.ok("list", "--json").json[0].keys() | {"like"}
    assert len(rows[0]["like"]) == 2 and set(rows[0]["like"]) < set(of["reef"][:3])
    assert not any(row["like"] for row in rows if row["venue"] != "reef")
    titles = {paper["slug"]: paper["title"] for paper in site.papers()}
    shown = site.ok("queue", "--limit", "1")
    assert all(f"like: {titles[slug]}" in shown.out for slug in rows[0]["like"])
    assert "1 of 87 papers in the queue." in shown.err


def test_both_interests_surface_until_one_is_skipped(site):
    of = stock(site)
    site.ok("pick", *of["reef"][:5], of["bird"][0])
    assert set(subjects(site, 10)) == {"reef", "bird"}
    site.ok("unmark", *of["reef"][1:5])
    assert subjects(site, 10).count("bird") >= 4
    site.ok("skip", *of["bird"][1:12])
    assert subjects(site, 10).count("bird") <= 3


def test_skipping_the_rest_does_not_drown_a_pick(site):
    of = stock(site, 150)
    site.ok("pick", of["reef"][0])
    site.ok("skip", *(slug for own in of.values() for slug in own[10:]))
    assert subjects(site, 5) == ["reef"] * 5


def test_with_only_skips_what_others_noticed_leads_and_the_likes_of_the_skips_sink(site):
    of = stock(site, 30)
    site.edit(of["gene"][5], "title:", "upvotes: 40\ntitle:")
    assert queued(site)[0] == of["gene"][5]
    site.ok("skip", *of["gene"][:2], *of["reef"][:2])
    assert subjects(site, 6) == ["gene"] + ["bird"] * 5


def test_a_word_that_two_papers_share_is_enough(site):
    papers = made_up(90)
    for paper in papers[:2]:
        paper["title"] += " quokka"
    site.ingest(papers)
    first, second = (one["slug"] for one in site.ok("list", "quokka", "--json").json)
    site.ok("pick", first)
    subject = next(paper["venue"] for paper in site.papers() if paper["slug"] == first)
    assert queued(site, f"-venue:{subject}")[0] == second


@pytest.mark.parametrize("later", [60, 7 * DAY])
def test_what_came_since_the_last_edition_stands_before_the_backlog(site, monkeypatch, later):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON))
    site.ok("pick", *stock(site)["reef"][:2])
    site.ok("edition", "new", "one", "--limit", "2", "--publish")
    new = arrive(site, monkeypatch, later, made_up(6, seed=1))
    rows = site.ok("queue", "--json").json
    assert {row["slug"] for row in rows[:6]} == new
    assert [rows[at]["venue"] for at in (0, 1, 6, 7)] == ["reef"] * 4


def test_without_an_edition_papers_are_new_for_four_weeks(site, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON))
    of = stock(site, 30)
    site.ok("pick", of["reef"][0])
    new = arrive(site, monkeypatch, 7 * DAY, made_up(3, seed=1)[1:])
    assert queued(site)[0] in of["reef"]
    new |= arrive(site, monkeypatch, 30 * DAY, made_up(3, seed=2)[1:])
    assert set(queued(site)[:4]) == new


def test_a_comment_in_a_published_edition_teaches_as_a_pick_does(site):
    of = stock(site)
    untaught = [slug for slug in queued(site) if slug != of["gene"][0]]
    write_edition(site, of["gene"][0], front="date: 2020-01-01\n")
    assert set(queued(site)[:5]) == set(untaught[:5])
    write_edition(site, of["gene"][0], "Worth a read.", front="date: 2020-01-01\n")
    assert subjects(site, 10) == ["gene"] * 10


def test_papers_with_nothing_in_common_are_still_queued(site):
    site.ingest([{"title": title} for title in ("Quokka", "Zebra stripes", "On 1984")])
    site.ok("pick", "quokka")
    assert [row["like"] for row in site.ok("queue", "--json").json] == [[], []]
