"""The examples of docs/architecture.md, added to a copy of the package, do what that page says."""

import re
import shutil

import pytest

from tests.support import BASE, REPOSITORY, ROUNDING, WEIGHTS, Result, with_packages
from tests.support.receivers import Slack

pytestmark = pytest.mark.slow
FIELD_TABLE, END_OF_TABLE = "model/fields.py", "    # fmt: on"
FILTER_TABLE, A_FILTER = "analyse/query/filters.py", '    "pick": '
REEF_ID = """    reef_id: Annotated[str, Field(Holds.IDENTIFIER, Rule.NEWEST, identifier=Identifier(
        "Reef", lambda text: text.strip("/").rpartition("/")[2], "123", "https://reef.example/"))] = ""
"""


def examples():
    """By the file that their first line names."""
    page = (REPOSITORY / "docs/architecture.md").read_text("utf-8")
    return dict(re.findall(r"```python\n# (\S+)\n(.*?)```", page, re.S))


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    copy = tmp_path_factory.mktemp("extended")
    for folder in ("site_builder", "templates", "static"):
        shutil.copytree(REPOSITORY / folder, copy / folder)
    files = examples()
    rows, table = files.pop(FIELD_TABLE) + REEF_ID, copy / "site_builder" / FIELD_TABLE
    table.write_text(table.read_text("utf-8").replace(END_OF_TABLE, rows + END_OF_TABLE), "utf-8")
    filters = copy / "site_builder" / FILTER_TABLE
    filters.write_text(filters.read_text("utf-8").replace(A_FILTER, files.pop(FILTER_TABLE) + A_FILTER), "utf-8")
    assert len(files) == 6  # A further example needs a test below.
    for path, code in files.items():
        with open(copy / "site_builder" / path, "x", encoding="utf-8") as file:
            file.write(code)
    return copy


@pytest.fixture
def extended(copy):
    """Makes a site run its commands with the copy."""

    def extend(site):
        def run(*arguments):
            process = site.start(*arguments, env=with_packages(copy), cwd=copy)
            out, err = process.communicate()
            return Result(process.returncode, out, err)

        site.run = run
        return site

    return extend


def test_a_field(site, new_site, extended):
    first, second = ROUNDING | {"Funded by": "Shore Trust"}, ROUNDING | {"updated": "2030-01-01"}
    assert "Shore Trust" not in new_site().read([first])[0].values(), "The example must add a field that is new."

    extended(site).ingest([first])
    site.ingest([second])
    assert "\nfunder: Shore Trust\n" in site.file(WEIGHTS).read_text()
    paper = site.paper()
    assert (paper["funder"], paper["extra"], len(paper["sources"])) == ("Shore Trust", {}, 2)

    site.edit(WEIGHTS, "Shore Trust", "Kelp Fund")
    assert site.paper()["edited"] == ["funder"]
    site.write("templates/card.html", "<p data-paper>{{ paper.funder }}</p>")
    site.build()
    assert site.page("papers").select_one("[data-paper]").text == "Kelp Fund"

    exports = {name: site.ok("export", "--format", name).out for name in ("jsonl", "csv", "bibtex", "ris", "csl-json")}
    assert re.search(r"\n +funding += \{Kelp Fund\}", exports["bibtex"])
    for name, text in exports.items():
        assert extended(new_site()).read(text)[0]["funder"] == "Kelp Fund", name


def test_an_identifier(site, extended):
    same = [{"title": "Tides", "reef_id": "1"}, {"title": "Kelp", "url": "https://reef.example/1/"}]
    report = extended(site).ingest([*same, {"title": "Tides", "reef_id": "2"}])
    assert (report["new"], report["merged"]) == (2, {"same Reef identifier under another title": 1})


def test_an_input_format(site, extended):
    (paper,) = extended(site).read("SHELF MARKS\nDeep Wells / Second\n")
    assert (paper["title"], paper["edition"]) == ("Deep Wells", "Second")


def test_a_kind_of_page(site, extended):
    extended(site).ingest([ROUNDING, {"title": "Deep Wells"}])
    site.build()
    assert [card["data-paper"] for card in site.page("code").select("[data-paper]")] == [WEIGHTS]


def test_a_source(site, extended):
    assert "--reef SHELF" in extended(site).ok("fetch", "--help").out
    site.append("content/site.yml", "sources:\n  reef_shelves: [north]\n")
    site.build()


def test_an_export_format(site, extended):
    extended(site).ingest([ROUNDING])
    assert site.ok("export", "--format", "titles").out == f"{ROUNDING['title']}\n"


def test_a_channel(site, extended, monkeypatch):
    chat = Slack()
    monkeypatch.setenv("PAPERSHELF_REEF_CHAT_URL", chat.url)
    extended(site).ingest([ROUNDING])
    site.ok("edition", "new", "spring", "--publish")
    assert "Sent spring to reef" in site.ok("send", "spring", "--base-url", BASE).out
    chat.shutdown()


def test_a_query_filter(site, extended):
    extended(site).ingest([ROUNDING | {"venue": "Sea"}, {"title": "Deep Wells"}])
    assert [paper["slug"] for paper in site.ok("list", "has:venue", "--json").json] == [WEIGHTS]


def test_a_kind_of_decision(site, extended):
    extended(site).ingest([ROUNDING, {"title": "Deep Wells"}])
    decision = f"decision: rivals\ntime: 2026-01-01T00:00:00.000Z\npapers: [{WEIGHTS}, deep-wells]\nabout: tides\n"
    site.write("content/decisions/rivals.yml", decision)
    assert "They agree about tides." in site.ok("undo", "deep-wells").out
