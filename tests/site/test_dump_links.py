"""Where `paper.dumps` leads an owner's template."""

from tests.support import CORAL, PREFILL

FRIDAY, WEEK = 1_780_056_000, 7 * 86400  # 29 May 2026, in week 22.
LINKS = '{% for dump in paper.dumps %}<a class="dump" href="{{ root }}{{ dump.path }}">{{ dump.title }}</a>{% endfor %}'


def test_a_dump_leads_to_its_week_or_else_to_the_archive(site, monkeypatch):
    dumps = {"first.txt": [PREFILL], "second.txt": [CORAL, PREFILL], "nothing-new.txt": [PREFILL, CORAL]}
    for weeks, (name, papers) in enumerate(dumps.items()):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(FRIDAY + weeks * WEEK))
        site.ingest(papers, name=name)
    site.write("templates/paper.html", '{% extends "base.html" %}{% block main %}' + LINKS + "{% endblock %}")
    site.write("templates/card.html", LINKS)
    site.build()

    slug = next(paper["slug"] for paper in site.ok("list", "--json").json if paper["title"] == PREFILL["title"])
    assert {link.text: link["href"] for link in site.page(f"papers/{slug}").select(".dump")} == {
        "first.txt": "../../archive/2026-w22/",
        "second.txt": "../../archive/2026-w23/",
        "nothing-new.txt": "../../archive/",
    }
    on_cards = site.page("papers").select(".dump")
    assert on_cards[0].text in dumps and all((site.public / "papers" / link["href"]).is_dir() for link in on_cards)
    folders = {path.name for path in (site.public / "archive").iterdir() if path.is_dir()}
    assert folders == {"2026-05", "2026-06", "2026-w22", "2026-w23"}
