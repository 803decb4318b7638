"""Queries, and what they decide: `list`, `--keep`, `drop --where` and `export --where`."""

import json

import pytest

from tests.support import CORAL, PREFILL, REEF, ROUNDING, SERVING, WEIGHTS, layouts, shared, tree
from tests.support.stand_ins import NOON


@pytest.fixture
def three(site, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON - 10 * 86400))
    site.ingest([PREFILL | {"date": "2024-05", "categories": ["cs.DC"], "authors": ["Ada Example", "Bo Sample"]}])
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON))
    rounding = ROUNDING | {"date": "2025", "categories": ["cs.LG"], "venue": "ICLR 2025", "arxiv": "2501.00001"}
    site.ingest([rounding, {"title": CORAL["title"], "tags": ["Sea life"], "authors": ["Ada Sample"]}])
    site.edit(REEF, "---\n", "---\npick: true\n")
    site.append(f"content/papers/{SERVING}.md", "\nWorth a kelp.\n")
    site.append(f"content/papers/{WEIGHTS}.md", "\n<!-- urchin -->\n")
    return site


def listed(site, *query):
    return {paper["slug"] for paper in site.ok("list", *query, "--json").json}


QUERIES = {
    "": {SERVING, WEIGHTS, REEF},
    "prompt": {SERVING},
    "kelp": {SERVING},
    "urchin": set(),
    '"weight quantization"': {WEIGHTS},
    '"quantization weight"': set(),
    "-coral": {SERVING, WEIGHTS},
    "coral OR rounding": {WEIGHTS, REEF},
    "coral prefill OR rounding": {WEIGHTS},
    "(coral OR prefill) has:pick": {REEF},
    "topic:quantization topic:llm-serving": {SERVING, WEIGHTS},
    "topic:unsorted": {REEF},
    'author:"Ada Sample"': {REEF},
    "venue:iclr": {WEIGHTS},
    'tag:"sea life"': {REEF},
    "year:<2025": {SERVING},
    "category:cs": {SERVING, WEIGHTS},
    "category:cs.LG": {WEIGHTS},
    "added:2026-05-29": {WEIGHTS, REEF},
    "added:2026-05-01..2026-05-28": {SERVING},
    "added:7d": {WEIGHTS, REEF},
    "has:abstract": {SERVING, WEIGHTS},
    "-has:code": {SERVING, REEF},
    "has:notes": {SERVING},
    "https://arxiv.org/abs/2501.00001v2": {WEIGHTS},
}


def test_queries(three):
    assert {query: listed(three, query) for query in QUERIES} == QUERIES


def test_list_shows_files_and_the_picks_first(three):
    lines = three.ok("list", "--limit", 1).out.splitlines()
    assert CORAL["title"] in lines[0] and lines[1].strip() == str(three.file(REEF)) and len(lines) == 2
    assert three.ok("list", "coral", "--json").json[0]["file"] == f"content/papers/{REEF}.md"


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("topic:quantisatoin", "quantization"),
        ("autor:ada", "author"),
        ("Authors: ada", "`author`"),
        ("journal: shores", "Unknown filter"),
        ("venue:(a OR b", "never closed"),
        ("has:pdfs", "has:pdfs"),
        ("added:2026-02-30", "no day"),
        ('"open', "never closed"),
        ("coral or kelp", "in capitals"),
        ("coral OR", "both sides"),
        ("(" * 200 + "a", "nest"),
    ],
)
def test_a_doubtful_query_decides_nothing(three, query, said):
    dump = three.dump([{"title": "Deep Wells"}])
    for command in (
        ["list"],
        ["drop", "--where"],
        ["ingest", dump, "--keep"],
        ["export", "--format", "csv", "--where"],
    ):
        assert said in three.refused(*command, query)


def test_export_takes_a_query_and_either_of_two_topics(three):
    def exported(*options):
        return {json.loads(line)["slug"] for line in three.ok("export", "--format", "jsonl", *options).out.splitlines()}

    assert exported("--topic", "quantization", "--topic", "llm-serving") == {SERVING, WEIGHTS}
    assert exported("--topic", "quantization", "--where", "has:notes") == set()


def test_many_are_dropped_and_brought_back_in_one_step(three):
    before = tree(three.content)
    assert SERVING in three.ok("drop", "--where", "-has:pick", "--dry-run").out and tree(three.content) == before
    three.ok("drop", "--where", "-has:pick")
    assert listed(three) == {REEF}
    three.ok("undo", WEIGHTS)
    assert tree(three.content) == before
    three.ok("drop", SERVING, WEIGHTS)
    three.ok("undo", WEIGHTS, "--only")
    assert listed(three) == {WEIGHTS, REEF}
    assert three.run("drop", "--where", " ").status != 0 and listed(three) == {WEIGHTS, REEF}


def test_what_is_passed_over_is_not_stored_and_can_be_taken_later(site, new_site):
    site.ingest([{"title": CORAL["title"]}])
    dump = site.dump([PREFILL, ROUNDING, CORAL], "mail.txt")
    dry = site.ok("ingest", dump, "--keep", "topic:quantization", "--dry-run").out
    assert ROUNDING["title"] in dry and PREFILL["title"] not in dry
    report = site.ok("ingest", dump, "--keep", "topic:quantization", "--json").json
    assert [report[key] for key in ("read", "new", "seen", "passed_over")] == [3, 1, 1, 1]
    assert b"Prefill" not in b"".join(tree(site.content).values())
    assert listed(site, "has:abstract") == {WEIGHTS, REEF}

    before = tree(site.content)
    assert site.ok("ingest", dump, "--keep", "topic:quantization", "--json").json["passed_over"] == 1
    assert tree(site.content) == before
    report = site.ok("ingest", dump, "--keep", "", "--json").json
    assert [report[key] for key in ("read", "new", "seen", "passed_over")] == [3, 1, 2, 0]
    assert site.ok("list", "prefill", "--json").json[0]["sources"] == [{"dump": "mail.txt", "entry": 1}]
    site.ok("forget", "mail.txt")
    assert listed(site) == {REEF}


def test_the_setting_is_the_default_and_names_its_line(site):
    site.write("content/site.yml", "title: Lab\nkeep: coral\n")
    assert site.ingest([PREFILL, CORAL])["passed_over"] == 1
    assert site.ingest([PREFILL, CORAL], "--keep", "")["new"] == 1
    site.write("content/site.yml", "title: Lab\nkeep: topic:corals\n")
    assert "site.yml:2" in site.refused("ingest", site.dump([ROUNDING]))


def test_one_text_given_twice_is_taken_once(site):
    dumps = [site.dump([PREFILL, CORAL]) for _ in range(2)]
    assert site.ok("ingest", *dumps, "--keep", "coral", "--json").json["new"] == 1
    assert len(site.paper()["sources"]) == 1


def test_a_replacement_is_no_news_until_it_is_picked(site):
    old, new = layouts.PAPERS[:2]
    site.ingest(layouts.arxiv_rss([old, new]).replace("Type: new", "Type: replace", 1))
    replaced, fresh = (paper["slug"] for paper in site.papers())
    site.build()
    assert "1 paper added" in site.page("").text and replaced not in (site.public / "feed.xml").read_text()
    assert [card["data-paper"] for card in site.page("").select("[data-paper]")] == [fresh]
    site.edit(replaced, "---\n", "---\npick: true\n")
    site.build()
    assert replaced in (site.public / "feed.xml").read_text()


@pytest.mark.slow
def test_a_real_mail(site):
    report = site.ok("ingest", shared("samples/arxiv-mail/cs-2026-01-23.txt"), "--json").json
    site.build()
    assert report["papers"] == 382 and "225 papers added" in site.page("").text
