"""Adding a format: from another package, or as one more file among the readers."""

import gzip
import json
import re
import shutil
import textwrap
import tomllib

import pytest

from tests.support import PREFILL, REPOSITORY, Result, tree, with_packages

pytestmark = pytest.mark.slow


NOTES = "NOTES\n"
RECOGNISES = "def recognises(text): return text.startswith('NOTES')\n"
READS = "def read(text): yield {'title': 'From the Plugin'}\n"
NAMED = "`notes` of the package shelf-notes"
BROKEN = {
    "import no_such_module": "cannot be imported (ModuleNotFoundError: No module named 'no_such_module')",
    "def (": "cannot be imported (SyntaxError",
    "raise SystemExit(0)": "cannot be imported (SystemExit: 0)",
    RECOGNISES: "has no `read(text)`",
    READS: "has no `recognises(text)`",
    READS + "def recognises(text): raise KeyError('oops')": "failed in `recognises` (KeyError: 'oops')",
    READS + "def recognises(text): raise SystemExit": "failed in `recognises` (SystemExit)",
}


@pytest.fixture
def packages(tmp_path):
    (tmp_path / "packages").mkdir()
    return tmp_path / "packages"


@pytest.fixture
def install(packages):
    def install(source, name="notes", package="shelf-notes", module=""):
        """Leaves what pip would."""
        stem = package.replace("-", "_")
        module = module or stem
        info = packages / f"{stem}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[papershelf.readers]\n{name} = {module}\n")
        (packages / f"{module}.py").write_text(source, "utf-8")

    return install


@pytest.fixture
def run(site, packages):
    def run(*arguments):
        """In a process of its own, with `packages` first on its path. What fails must change nothing."""
        before = tree(site.content)
        process = site.start(*arguments, env=with_packages(packages), cwd=packages)
        out, err = process.communicate()
        assert "Traceback" not in err
        assert process.returncode == 0 or tree(site.content) == before
        return Result(process.returncode, out, err)

    return run


def formats(result):
    assert result.status == 0, result.err
    return [file["format"] for file in result.json["files"]]


def titles(site):
    return [paper["title"] for paper in site.papers()]


def test_the_example_in_the_manual(site, install, run):
    section = (REPOSITORY / "docs/formats.md").read_text("utf-8").partition("\n## Plugins\n")[2].partition("\n## ")[0]
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", section, re.S))
    project = tomllib.loads(blocks["toml"])["project"]
    ((name, module),) = project["entry-points"]["papershelf.readers"].items()
    install(blocks["python"], name, project["name"], module)
    assert formats(run("ingest", site.dump(blocks["text"]), "--json", "--strict")) == ["lab-notes"]
    assert [(paper["title"], paper["date"], paper["authors"]) for paper in site.papers()] == [
        ("Tidal Clocks of the Deep Reef", "2025-07-18", ["Ada Example", "Bo Sample"]),
        ("Counting Shells at Low Tide", "2024-03-01", ["Cy Sample"]),
    ]


def test_a_plugin_is_asked_first_and_format_overrules_it(site, install, run):
    install(READS + "def recognises(text): return 'mine' in text")
    mine = site.dump("title,mine\nAs a Table,1\n")
    assert formats(run("ingest", mine, site.dump([PREFILL]), "--json")) == ["notes", "json"]
    assert formats(run("ingest", mine, "--format", "csv", "--json")) == ["csv"]
    assert formats(run("ingest", site.dump("anything"), "--format", "notes", "--json")) == ["notes"]
    misspelt = run("ingest", mine, "--format", "notez")
    assert misspelt.status == 2 and "titles, notes" in misspelt.err


def test_values_of_any_usual_type(site, install, run):
    source = """
        import datetime

        def read(text):
            print("Reading!")
            paper = {"title": "Dated", "date": datetime.date(2025, 7, 18), "authors": ("Ada Example", "Bo Sample")}
            paper |= {"tags": {"b", "a"}, "code": ("https://github.com/a/b",), "arxiv": 2501.1, "doi": None, 7: 8}
            yield paper
            paper.clear()
            yield {"title": 1984, "date": 2020, "author_count": 12, "venue": float("nan")}
            yield {"title": "Timed", "date": datetime.datetime(2024, 3, 1, 12, 30), "authors": iter(["Cy Sample"])}
    """
    install(RECOGNISES + textwrap.dedent(source))
    assert formats(run("ingest", site.dump(NOTES), "--json", "--strict")) == ["notes"]
    expected = [
        {"date": "2025-07-18", "authors": ["Ada Example", "Bo Sample"], "tags": ["a", "b"], "arxiv": "2501.10000"},
        {"title": "1984", "date": "2020", "author_count": 12, "venue": None},
        {"date": "2024-03-01", "authors": ["Cy Sample"]},
    ]
    assert [{key: paper[key] for key in keys} for paper, keys in zip(site.papers(), expected, strict=True)] == expected
    assert site.papers()[0]["code"] == ["https://github.com/a/b"]


def test_a_bad_item_costs_only_itself(site, install, run):
    items = "[{'title': 'First'}, 'text', None, {'abstract': 'No title.'}, loop, {'title': 'Last'}]"
    install(f"{RECOGNISES}loop = {{'title': 'Loop'}}\nloop['tags'] = loop\ndef read(text): return {items}")
    result = run("ingest", site.dump(NOTES), "--json")
    assert result.json["skipped"] == 4 and f"Entry 2 was skipped: the plugin {NAMED} gave it as str" in result.err
    assert [(paper["title"], paper["sources"][0]["entry"]) for paper in site.papers()] == [("First", 1), ("Last", 6)]


@pytest.mark.parametrize("source", BROKEN)
def test_a_broken_plugin_is_a_warning_until_it_is_named(site, install, run, source):
    install(source)
    result = run("ingest", site.dump([PREFILL]), "--json")
    (warning,) = result.json["warnings"]
    assert formats(result) == ["json"] and f"{NAMED} {BROKEN[source]}" in warning["cause"]
    assert "uninstall shelf-notes" in warning["remedy"]
    named = run("ingest", site.dump(NOTES), "--format", "notes")
    assert named.status == 1 and named.err.startswith("error: ") and f"{NAMED} {BROKEN[source]}" in named.err


@pytest.mark.parametrize("source", ["import no_such_module", READS + "def recognises(text): 1 / 0"])
def test_a_broken_plugin_is_named_when_its_file_is_refused_but_spoils_no_empty_feed(site, install, run, source):
    install(source)
    refused = run("ingest", site.dump(NOTES))
    assert refused.status == 1 and NAMED in refused.err
    assert formats(run("ingest", site.dump("[]"), "--json")) == ["json"]
    assert run("ingest", site.dump([PREFILL]), "--strict").status == 1


def test_one_broken_plugin_is_told_once_and_stops_no_other(site, install, run):
    install("import no_such_module", "broken", "a-broken-one")
    install(RECOGNISES + READS)
    result = run("ingest", site.dump(NOTES), site.dump([PREFILL]), "--json")
    assert formats(result) == ["notes", "json"] and result.err.count("`broken`") == 1


@pytest.mark.parametrize("failure", ["raise ValueError('line 9')", "raise SystemExit('line 9')"])
def test_a_failure_midway_refuses_the_file(site, install, run, failure):
    install(f"{RECOGNISES}def read(text):\n    yield {{'title': 'First'}}\n    {failure}")
    site.dump([PREFILL])
    site.dump(NOTES, "mine.txt")
    result = run("ingest", site.inbox)
    assert result.status == 1 and f"mine.txt: The plugin {NAMED} failed in `read`" in result.err
    assert "line 9" in result.err


@pytest.mark.parametrize("name", ["csv", "tsv"])
def test_a_built_in_format_keeps_its_name(site, install, run, name):
    install(READS + "def recognises(text): return True", name)
    for options in ([], ["--format", name]):
        result = run("ingest", site.dump("title,year\nAs a Table,2020\n"), *options)
        assert f"`{name}` of the package shelf-notes is not used, since a built-in format has that name" in result.err
    assert titles(site) == ["As a Table"]


def test_two_plugins_of_one_name(site, install, run):
    install(RECOGNISES + "def read(text): yield {'title': 'From the Rival'}", package="the-rival")
    install(RECOGNISES + READS)
    assert "the-rival is not used" in run("ingest", site.dump(NOTES)).err
    assert titles(site) == ["From the Plugin"]


def test_a_damaged_list_of_entry_points_stops_no_built_in_format(site, install, run, packages):
    install(RECOGNISES + READS)
    (packages / "shelf_notes-1.0.dist-info/entry_points.txt").write_text("[papershelf.readers]\nnotes\n")
    result = run("ingest", site.dump([PREFILL]), "--json")
    assert formats(result) == ["json"] and "entry_points.txt" in result.err


def test_a_plugin_is_imported_only_to_recognise_a_dump(site, install, run):
    install(f"print('Imported!')\n{RECOGNISES}{READS}")
    dump = site.dump([PREFILL])
    for arguments in (["ingest", "--help"], ["ingest", dump, "--format", "json"], ["build"]):
        result = run(*arguments)
        assert result.status == 0 and "Imported!" not in result.out + result.err
    assert "Imported!" in run("ingest", dump).err


BINARY_READER = r"""
from site_builder.ingest.formats.base import Reader

START = b"PK\x03\x04SHELF"

def read(data, raw):
    for title in data.removeprefix(START).split(b"\xff")[1:]:
        raw.add(None, {"title": title.decode()})

READER = Reader(
    "packed", lambda data: data.startswith(START), read, 10, other_names=("pk",), may_be_empty=True, takes_bytes=True
)
"""
PACKED = b"PK\x03\x04SHELF\xffFirst Paper\xffLast Paper"


@pytest.fixture
def own_copy(packages):
    """The code that `run` then runs, with one more file among its readers."""
    copy = shutil.copytree(REPOSITORY / "site_builder", packages / "site_builder")
    (copy / "ingest/formats/packed.py").write_text(BINARY_READER)
    return copy


def test_a_binary_format_is_one_file(site, run, own_copy):
    assert "zip archive" in site.refused("ingest", site.dump(PACKED))
    assert formats(run("ingest", site.dump(PACKED), site.dump([PREFILL]), "--json")) == ["packed", "json"]
    assert titles(site) == ["First Paper", "Last Paper", PREFILL["title"]]
    zipped, longer, empty = gzip.compress(PACKED), PACKED + b"\xffOne More", b"PK\x03\x04SHELF"
    again = run("ingest", *map(site.dump, (zipped, longer, empty)), "--format", "pk", "--json").json
    assert [(file["known"], file["read"]) for file in again["files"]] == [(True, 2), (False, 3), (False, 0)]
    assert "zip archive" in run("ingest", site.dump(b"PK\x03\x04other")).err


def test_a_binary_format_is_held_to_the_size_limit(site, run, own_copy):
    with (own_copy / "limits.py").open("a") as limits:
        limits.write("DUMP_BYTES = MB\n")
    large = PACKED + b"x" * 2_000_000
    for data in (large, gzip.compress(large)):
        (error,) = json.loads(run("ingest", site.dump(data), "--json").out)["errors"]
        assert "over the size limit of 1 MB" in error["cause"]
