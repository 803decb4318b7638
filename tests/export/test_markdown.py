import json
import re

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from tests.support import REPOSITORY
from tests.support.catalogue import LIST

TEXT = "a | b <i>c</i> [d](https://e.example) *f* `g` \\| $|x|$ &amp; ![h](i) \\"


def exported(site, *options):
    return site.ok("export", "--format", "markdown", *options).out


def as_shown(markdown):
    return BeautifulSoup(MarkdownIt("commonmark").enable("table").render(markdown), "html.parser")


def test_the_contents_lead_to_githubs_anchors(site):
    site.ingest(LIST.replace("### Sorting", "### C++ & Sörting"), "--sections", "topics")
    site.write("README.md", "# Gravel\n\n```\n# Pebbles\n```\n")
    site.ok("export", "--format", "markdown", "--out", site.root / "README.md")
    contents = re.findall(r"(?m)^( *)- \[.*\]\(#(.*?)\)", (site.root / "README.md").read_text("utf-8"))
    assert contents == [("", "pebbles"), ("  ", "surveys"), ("  ", "c--sörting"), ("", "gravel-1"), ("  ", "surveys-1")]


def test_the_built_in_line_has_all_and_is_read_back(site, new_site):
    links = ["https://example.org/a", "https://demo.example/b"]
    paper = {"title": "Sorting Pebbles", "short_title": "PebSort", "venue": "Stones", "organization": "Shore Lab"}
    site.ingest([paper | {"links": links, "code": ["https://github.com/example/c"], "rating": 4, "secret": "canary"}])
    site.append("content/site.yml", "fields:\n  rating: {label: Rating, type: number}\n")
    readme = exported(site)
    assert "canary" not in readme
    (again,) = new_site().read(readme)
    assert {key: again[key] for key in paper} == paper
    assert (again["links"], again["code"]) == (links, ["https://github.com/example/c"])
    assert str(again["extra"]["rating"]) == "4"


@pytest.mark.parametrize(
    "cell",
    [
        "{{ paper.extra.verdict }}",
        "{{ [paper.extra.verdict]|join('<br>') }}",
        "{{ [paper.extra.verdict] }}",
        "{% set kept %}{{ paper.extra.verdict }}{% endset %}{{ kept }}",
        "{% set nothing %}{% endset %}{{ nothing ~ paper.extra.verdict }}",
    ],
)
def test_text_stays_text_in_a_table(site, cell):
    verdict = json.dumps(f"one\n# {TEXT}")
    site.write("content/papers/a.md", f"---\ntitle: Pebbles\nverdict: {verdict}\n---\n")
    row = "{% for paper in papers %}\n| " + cell + " | end |\n{% endfor %}\n"
    site.write("templates/list.md", f"| A | B |\n|---|---|\n{row}")
    first, last = as_shown(exported(site)).select("td")
    assert (first.text, first.find(), last.text) == (f"one # {TEXT}", None, "end")


def test_notes_links_and_html_stay_in_their_cells(site):
    front = "title: A | B *c*\nlinks: ['https://example.org/a_(b)|c']"
    site.write("content/papers/a.md", f"---\n{front}\n---\n\nAbstract.\n\nA *good* one | or\nnot.\n")
    cells = "{{ paper.title_html }} | [x]({{ paper.all_links[0].path }}) | {{ paper.remarks }}"
    site.write("templates/list.md", "|A|B|C|\n|-|-|-|\n{% for paper in papers %}\n" + cells + "\n{% endfor %}\n")
    title, link, note = as_shown(exported(site)).select("td")
    assert (title.text, link.a["href"]) == ("A | B *c*", "https://example.org/a_%28b%29%7Cc")
    assert (note.em.text, note.get_text(" ").split()) == ("good", ["A", "good", "one", "|", "or", "not."])


def test_the_manuals_table_works_and_is_read_back(site, new_site):
    manual = (REPOSITORY / "docs/catalogues.md").read_text("utf-8")
    site.write("templates/list.md", re.search(r"(?s)```jinja\n(.*?)```", manual)[1])
    site.ingest(LIST, "--sections", "topics")
    site.append("content/site.yml", "fields:\n  rating: {label: Rating, type: number}\n")
    site.edit("mapping-gravel-pits-from-orbit", "\ntitle:", "\nrating: 5\ntitle:")
    rows = [[cell.text for cell in row.select("td")] for row in as_shown(exported(site)).select("tbody tr")]
    assert len(rows) == 6
    assert rows[2][1:3] == ["Stone Conference 2025", "It shows that a plain bucket is all that one needs."]
    assert [row[0] for row in rows if "5" in row] == ["Mapping Gravel Pits from Orbit"]
    assert len(new_site().read(exported(site))) == 5


def test_a_paper_has_the_year_of_its_publication_or_else_of_its_identifier(site):
    site.write("templates/list.md", "{{ papers|map(attribute='year')|sort|join(' ') }}")
    site.write("content/papers/a.md", "---\ntitle: Flint at Scale\narxiv: 2402.20000\n---\n")
    site.write("content/papers/b.md", "---\ntitle: Chalk in Water\ndate: 2024-11\ncited_date: 2025\n---\n")
    assert "\n2024 2025\n" in exported(site)


def test_a_broken_template_is_named_with_its_line(site):
    site.write("templates/list.md", "Papers\n{{ papres }}\n")
    assert "templates/list.md:2" in site.refused("export", "--format", "markdown")
    assert "templates/list.md:2" in site.refused("check")
