"""A citation has the year of the publication that it names, and `date` stays the earliest."""

import json
import re
from email import message_from_string, policy
from itertools import permutations

import pybtex.database
import pytest
import rispy

from tests.support import BASE, CORAL, facts

PAPER = CORAL | {"authors": ["Ada Example", "Bo Sample"]}
SLUG = "coral-spawning-under-moonlight"
PREPRINT = PAPER | {"arxiv": "2305.10000", "date": "2023-05-17"}
ONLINE = PAPER | {"venue": "Reef Letters", "kind": "article", "doi": "10.5555/reef.1", "date": "2023-12-20"}
IN_PRINT = ONLINE | {"volume": "12", "pages": "1-9", "date": "2024-02"}
HISTORIES = {
    "preprint and article": ([PREPRINT, IN_PRINT], "2024"),
    "online and in print": ([ONLINE, IN_PRINT], "2024"),
    "online with its volume": ([IN_PRINT | {"date": "2023-12-20"}, IN_PRINT], "2024"),
    "all three": ([PREPRINT, ONLINE, IN_PRINT], "2024"),
    "conference": ([PREPRINT | {"venue": "ACL 2024"}], "2024"),
    "conference without a date": ([PREPRINT, PAPER | {"venue": "ACL'24"}], "2024"),
    "conference in a list": ([PREPRINT, PREPRINT | {"venue": "ACL", "date": "2024"}], "2024"),
    "journal-ref": ([PREPRINT, PREPRINT | {"venue": "Reef Lett. B22:1953-1982,2025"}], "2025"),
    "journal-ref without a year": ([PREPRINT | {"venue": "Reef Letters", "doi": ONLINE["doi"]}, IN_PRINT], "2024"),
    "posted after its publication": ([PREPRINT | {"venue": "Reef Lett. 3, 2023 (2019)"}], "2019"),
    "article with its arXiv number": ([PREPRINT, PREPRINT | {"venue": "Reef Letters", "date": "2024-06-03"}], "2024"),
    "bioRxiv": ([PAPER | {"venue": "bioRxiv", "doi": "10.1101/2022.01.02.123456", "date": "2022"}, IN_PRINT], "2024"),
    "proceedings ahead of their meeting": ([PREPRINT, ONLINE | {"venue": "Shore Workshop 2024"}], "2023"),
    "a second version": ([PREPRINT, PREPRINT | {"date": "2024-03-01"}], "2023"),
}


def exported(site, format, *options):
    return site.ok("export", "--format", format, *options).out


def years(site):
    """Of every kind of citation."""
    site.write("content/editions/one.md", f"---\ntitle: One\ndate: 2030-01-01\n---\n\n- [x](../papers/{SLUG}.md)\n")
    site.build()
    page = site.page(f"papers/{SLUG}")
    (entry,) = pybtex.database.parse_string(exported(site, "bibtex"), "bibtex").entries.values()
    (record,) = rispy.loads(exported(site, "ris"))
    mail = message_from_string(exported(site, "email", "--edition", "one", "--base-url", BASE), policy=policy.default)
    return {
        entry.fields["year"],
        entry.fields["date"][:4],
        record["year"],
        record.get("date", record["year"])[:4],
        str(json.loads(exported(site, "csl-json"))[0]["issued"]["date-parts"][0][0]),
        re.search(r"year = \{(\d+)", page.select_one("[data-bibtex]").text)[1],
        re.search(r"\((\d+)\)", page.select_one("[data-reference]").text)[1],
        page.select_one("[name=citation_publication_date]")["content"][:4],
        re.search(r" · (\d{4})", exported(site, "markdown"))[1],
        re.search(r"Bo Sample.*?(\d{4})\r\n", mail.get_body("plain").get_content(), re.DOTALL)[1],
        re.search(r"Bo Sample.*?(\d{4}) · <a", mail.get_body("html").get_content())[1],
    }


@pytest.mark.parametrize("history", HISTORIES)
def test_the_year_is_the_publications_in_any_order(new_site, history):
    records, year = HISTORIES[history]
    results = []
    for order in permutations(records):
        site = new_site()
        for record in order:
            site.ingest([record])
        results.append((site.paper()["date"], site.paper()["cited_date"]))
    assert len(set(results)) == 1 and results[0][0] == min(one["date"] for one in records if "date" in one)
    assert years(site) == {year}


@pytest.mark.parametrize("format", ["bibtex", "ris", "csl-json", "csv", "jsonl", "markdown"])
def test_both_dates_come_back_from_an_export(site, new_site, format):
    dates = [
        {"date": "2023", "cited_date": "2024-06-03", "venue": "Reef Letters"},
        {"date": "2023-05-17", "venue": "ACL 2024"},
        {"date": "2023-05-17", "venue": "Reef Lett. 3 (2019)"},
        {"date": "2023-05-17", "date_inferred": True, "venue": "ACL 2024"},
        {"venue": "ACL 2024"},
    ]
    site.ingest([{"title": f"Part {at}", "arxiv": f"2305.1000{at}"} | one for at, one in enumerate(dates)])
    other = new_site()
    other.ingest(exported(site, format))
    assert re.findall("PY  - .*", exported(other, "ris")) == [
        f"PY  - {year}" for year in (2024, 2024, 2019, 2024, 2024)
    ]
    names = ("date", "date_inferred", "source_notes") + (() if format == "markdown" else ("cited_date",))
    before, after = (
        {paper["arxiv"]: [paper[name] for name in names] for paper in one.papers()} for one in (site, other)
    )
    assert after == before


@pytest.mark.parametrize("history", ["preprint and article", "conference"])
@pytest.mark.parametrize("year", ["2022", "2025"])
def test_the_owners_date_wins(site, new_site, history, year):
    site.ingest(HISTORIES[history][0])
    site.edit(SLUG, "\ndate: 2023-05-17", f"\ndate: {year}")
    assert years(site) == {year}
    site.ingest([PREPRINT | {"keywords": ["reefs"]}])
    assert years(site) == {year}
    for format in ("bibtex", "jsonl", "csv"):
        other = new_site()
        other.ingest(exported(site, format))
        assert f"PY  - {year}" in exported(other, "ris")


def test_the_owner_may_set_the_venue_or_the_cited_date(site):
    site.ingest([PREPRINT, IN_PRINT])
    site.edit(SLUG, "venue: Reef Letters", "venue: Shore Workshop 2025")
    assert years(site) == {"2025"}
    site.edit(SLUG, 'cited_date: "2024-02"', "cited_date: 2026")
    assert years(site) == {"2026"} and site.paper()["date"] == PREPRINT["date"]


def test_a_preprint_that_was_written_by_hand_follows_its_publication(site):
    front = f"title: {PAPER['title']}\nauthors: [Ada Example, Bo Sample]\narxiv: '2305.10000'\ndate: 2023-05"
    site.write(f"content/papers/{SLUG}.md", f"---\n{front}\n---\n\n{PAPER['abstract']}\n")
    site.ingest([PREPRINT, IN_PRINT])
    assert years(site) == {"2024"} and site.paper()["date"] == "2023-05"


def test_a_merged_paper_has_the_year_of_the_venue_that_it_names(site):
    meeting = PAPER | {"venue": "Shore Workshop", "kind": "conference", "volume": "3", "pages": "5-9", "date": "2021"}
    site.ingest([meeting, PREPRINT | {"title": "Other", "abstract": "", "date": "2020"}])
    site.ingest([ONLINE | {"title": "Longer", "abstract": "", "volume": "7"}])
    site.ok("merge", SLUG, "other")
    site.ok("merge", SLUG, "longer")
    assert site.paper()["venue"] == "Shore Workshop" and years(site) == {"2021"}


def test_a_file_of_an_earlier_release_follows_at_the_next_command(site):
    site.ingest([PREPRINT, IN_PRINT])
    now = facts(site.paper())
    site.file(SLUG).write_text(re.sub(r"cited_date: .*\n| cited_date=\w+", "", site.file(SLUG).read_text()))
    assert site.paper()["cited_date"] is None
    site.ok("reconcile")
    assert facts(site.paper()) == now and years(site) == {"2024"}


def test_a_card_and_a_query_know_the_year_of_the_venue(site):
    site.ingest([PREPRINT, IN_PRINT])
    site.build()
    for path in ("papers", f"papers/{SLUG}"):
        meta = site.page(path).select_one(".meta")
        assert (meta.time.text, meta.select_one(".venue").text) == ("17 May 2023", "Reef Letters (2024)")
    found = [SLUG in site.ok("list", f'venue:"Reef Letters {year}"').out for year in (2023, 2024)]
    assert found == [False, True]
