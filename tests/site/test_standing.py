"""Wherever a paper goes, it says if it was retracted or withdrawn, and if its year is a guess."""

import json
from email import message_from_string, policy

import pytest

from tests.support import BASE, CORAL, made_up

SLUG = "coral-spawning-under-moonlight"
PAPER = CORAL | {"authors": ["Ada Example"], "date": "2025-03-14"}


def exported(site, format, *options):
    return site.ok("export", "--format", format, "--base-url", BASE, *options).out


def publish(site, paper, language="en"):
    site.write("content/site.yml", f"title: Reefs\nlanguage: {language}\npage_size: 5\n")
    site.ingest([paper, *made_up(6)])
    site.write("content/editions/one.md", f"---\ntitle: One\ndate: 2030-01-01\n---\n\n- [x](../papers/{SLUG}.md)\n")
    site.build()


def places_with_a_date(site):
    mail = message_from_string(exported(site, "email", "--edition", "one"), policy=policy.default)
    related = (site.page(path.relative_to(site.public)) for path in site.public.glob("papers/*-*"))
    row = f'[data-paper="{SLUG}"]'
    return {
        "card": site.page("papers").select_one(row).text,
        "page": site.page(f"papers/{SLUG}").select_one("[data-meta]").text,
        "related": next(filter(None, (page.select_one(f"[data-related] {row}") for page in related))).text,
        "plain mail": " ".join(mail.get_body("plain").get_content().split()),
        "HTML mail": mail.get_body("html").get_content(),
        "edition's feed": (site.public / "editions/feed.xml").read_text().partition("<content")[2],
    }


@pytest.mark.parametrize(
    ("field", "language", "word"),
    [
        ("retracted", "en", "Retracted"),
        ("withdrawn", "en", "Withdrawn"),
        ("withdrawn", "de", "Zurückgenommen"),
        ("withdrawn", "zh", "已撤回"),
    ],
)
def test_the_site_and_its_mail_mark_the_paper(site, field, language, word):
    publish(site, PAPER | {field: True}, language)
    page = site.page(f"papers/{SLUG}")
    places = places_with_a_date(site) | {
        "reference": page.select_one("[data-reference]").text,
        "shared link": page.select_one('[property="og:title"]')["content"],
        "teaser": site.page("").select_one(".lead").text,
        "summary": site.page("editions").select_one(".rows").text,
    }
    assert [name for name, text in places.items() if word not in text] == []
    assert (site.public / "feed.xml").read_text().count(f">[{word}] ") == 1


@pytest.mark.parametrize("field", ["retracted", "withdrawn"])
def test_exports_mark_the_paper_and_read_back(site, new_site, field):
    site.ingest([PAPER | {field: True}])
    word = field.capitalize()
    assert f"note = {{{word}}}" in exported(site, "bibtex") and f"N1  - {word}: true" in exported(site, "ris")
    assert json.loads(exported(site, "csl-json"))[0]["note"] == word and f"**{word}**" in exported(site, "markdown")
    assert SLUG in site.ok("list", f"has:{field}").out and SLUG not in site.ok("list", "--", f"-has:{field}").out
    for format in ("csl-json", "markdown"):
        (back,) = new_site().read(exported(site, format))
        assert (back[field], back["source_notes"], back["authors"], back["venue"]) == (True, [], ["Ada Example"], None)


def test_a_guessed_year_is_never_stated_as_a_fact(site):
    publish(site, PAPER | {"date_inferred": True})
    places = places_with_a_date(site) | {format: exported(site, format) for format in ("markdown", "bibtex")}
    assert [name for name, text in places.items() if "year guessed" not in text.lower()] == []
    assert not site.page(f"papers/{SLUG}").select("[name=citation_publication_date]")
    assert "2025-03" not in (site.public / "feed.xml").read_text()
