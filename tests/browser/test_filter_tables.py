"""A filter is one row in Python and one in JavaScript, and a value of `has:` is one row in Python alone."""

from site_builder.analyse.query.filters import FILTERS, HAS, Filter
from site_builder.analyse.query.syntax import Takes
from tests.support import REPOSITORY

ROWS = """async (url) => {
  const { FILTERS } = await import(url + "search/filters.js");
  return Object.entries(FILTERS).map(([name, row]) => [name, row.takes, Boolean(row.isEitherIfRepeated)]);
}"""
TITLES = """async ([url, query]) => {
  const { total, results } = await (await import(url + "search/api.js")).search(query);
  return results.slice(0, total).map((result) => result.title);
}"""
PAPERS = [
    {"title": "Kelp", "organization": "Shore Lab"},
    {"title": "Moss", "organization": "Hill Lab"},
    {"title": "Fern"},
]


def assert_both_find(site, page, url, table):
    site.ingest(PAPERS)
    site.build()
    page.goto(url)
    for text, titles in table.items():
        assert {paper["title"] for paper in site.ok("list", "--json", "--", text).json} == titles, text
        assert set(page.evaluate(TITLES, [url, text])) == titles, text


def test_both_tables_name_the_same_filters(site, url_of, page):
    site.build()
    page.goto(url_of(site))
    in_python = [[name, row.takes, row.is_either_if_repeated] for name, row in FILTERS.items()]
    assert page.evaluate(ROWS, url_of(site)) == in_python


def test_both_find_skips_and_what_published_editions_say(site, url_of, page):
    site.write("content/papers/reed.md", "---\ntitle: Reed\npick: false\n---\n")
    said = "- [K](../papers/kelp.md): An okapi grazes. <!-- zebra -->\n- [M](../papers/moss.md)\n"
    site.write("content/editions/one.md", said)
    site.write("content/editions/two.md", "---\ndraft: true\n---\n- [F](../papers/fern.md): A zebra.\n")
    table = {"has:edition": {"Kelp", "Moss"}, "has:skip": {"Reed"}, '"okapi grazes"': {"Kelp"}, "zebra": set()}
    assert_both_find(site, page, url_of(site), table)
    snippet = "async (url) => (await (await import(url + 'search/api.js')).search('okapi')).results[0].snippet"
    assert page.evaluate(snippet, url_of(site)) == "An okapi grazes."


def test_a_new_value_of_has_is_one_row(site, url_of, page, monkeypatch):
    monkeypatch.setitem(HAS, "lab", lambda paper: paper.facts.organization)
    assert_both_find(site, page, url_of(site), {"has:lab": {"Kelp", "Moss"}, "-has:lab": {"Fern"}})


def test_a_new_filter_is_one_row_in_each_language(site, url_of, page, monkeypatch):
    row = Filter(
        lambda value, _: lambda paper: paper.facts.organization.lower() == value.lower(),
        Takes.NAME,
        is_either_if_repeated=True,
        labels=lambda paper: [f":lab:{paper.facts.organization.lower()}"],
    )
    monkeypatch.setitem(FILTERS, "lab", row)
    script_row = """FILTERS.lab = {
      select: (index, part) => index.papersWithAny([`:lab:${part.text.toLowerCase()}`]),
      takes: "name",
      isEitherIfRepeated: true,
    };"""
    site.write("static/search/filters.js", (REPOSITORY / "static/search/filters.js").read_text("utf-8") + script_row)
    table = {
        "lab:Shore Lab kelp": {"Kelp"},
        "LAB: hill lab": {"Moss"},
        '-lab:"Hill Lab"': {"Kelp", "Fern"},
        "lab:Shore Lab lab:Hill Lab": {"Kelp", "Moss"},
        "lab:(Shore Lab OR Hill Lab)": {"Kelp", "Moss"},
    }
    assert_both_find(site, page, url_of(site), table)
    assert "Did you mean `lab`" in site.refused("list", "labs:shore")


def test_a_name_that_only_looks_like_a_filter_is_refused(site):
    assert "Did you mean `has`" in site.refused("list", "ha\N{LATIN SMALL LETTER LONG S}:code")
