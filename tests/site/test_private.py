"""Whatever says "not for publishing" is not published, and is not lost either."""

import pytest

from tests.support import BASE, CORAL, PREFILL, ROUNDING, made_up, tree
from tests.support.preview import fetched, serving

ZEBRA = {
    "title": "Zebrafish Keep Time: a Study of Tanks",
    "authors": ["Quagga Example"],
    "abstract": "Zebrafish release their eggs on one night of the year, as reefs do after a few hours of darkness.",
    "slug": "zebrafish",
}
MARKS = [
    "draft: true",
    "Draft: Yes",
    'DRAFT: "TRUE"',
    "isDraft: on",
    "private: 'yes'  # For now.",
    "private:\n  - true",
    "publish: false",
    "Publish: No",
    "published: false",
    "dg-publish: false",
    "public: false",
    "share: false",
    "hidden: true",
    "do_not_publish: true",
    "visibility: Private",
    "status: draft",
    "publish: true\nprivate: true",
]
NO_MARKS = ["draft: false", "private: no", "publish: true", "status: read", "visibility: public", "draft:"]
PAGE = (
    "---\ntitle: Zebrafish Keep Time\nauthors: [Ada Example]\ndoi: 10.1234/zebrafish\n{}---\n\n## Abstract\n\nFish.\n"
)
OPEN_PAGE = "---\ntitle: Coral Spawning\nauthors: [Ada Example]\ndoi: 10.1234/coral\n---\n\n## Abstract\n\n{}\n"


def naming(folder, *words):
    files = tree(folder).items()
    return [name for name, data in files if any(word.encode() in name.encode() + data.lower() for word in words)]


def hold_back(site, slug, mark="draft: true"):
    site.edit(slug, "---\n", f"---\n{mark}\n")


@pytest.fixture
def shelf(site):
    site.ingest([CORAL | {"slug": "coral"}, PREFILL | {"slug": "prefill"}, ROUNDING | {"slug": "rounding"}])
    site.ingest([ZEBRA], name="zebrafish.jsonl")
    site.append("content/papers/zebrafish.md", "\nOkapi thoughts.\n")
    return site


@pytest.mark.parametrize("mark", MARKS)
def test_one_rule_holds_everywhere(site, mark):
    site.write("content/papers/zebrafish.md", PAGE.format(f"{mark}\n"))
    site.write("content/pages/plans.md", f"---\n{mark}\n---\n# Zebrafish\n")
    site.write("content/editions/one.md", f"---\n{mark}\n---\n# Zebrafish\n")
    assert site.build("--strict")["papers"] == 0 and not naming(site.public, "zebrafish")
    site.dump(PAGE.format(f"{mark}\n").replace("ebrafish", "okapi"), "one.md")
    site.dump(OPEN_PAGE.format("Reefs."), "two.md")
    assert "one.md:1: Left out. This page is a draft or private" in site.ok("ingest", site.inbox).err
    assert not naming(site.content, "okapi") and len(site.papers()) == 2


@pytest.mark.parametrize("mark", NO_MARKS)
def test_other_values_hold_nothing_back(site, mark):
    site.write("content/pages/plans.md", f"---\n{mark}\n---\n# Plans\n")
    site.write("content/papers/mine.md", f"---\ntitle: Mine\n{mark}\n---\n")
    site.ingest(PAGE.format(f"{mark}\n"), name="one.md")
    assert site.build("--strict")["papers"] == 2 and site.page("plans")


def test_a_slip_in_a_mark_publishes_nothing_silently(site):
    site.write("content/papers/zebrafish.md", PAGE.format("draft: ture\n"))
    site.write("content/papers/mine.md", "---\ntitle: Mine\ndraft: https://example.org/v2\npubish: false\n---\n")
    report = site.build()
    assert [(one["line"], one["remedy"]) for one in report["warnings"]] == [
        (4, "Did you mean `publish`?"),
        (5, "Write `true` or `false`."),
    ]
    assert report["papers"] == 1 and not naming(site.public, "zebrafish")
    for slip in ("draft: maybe", "privat: true", "drafts: yes"):
        site.write("content/pages/plans.md", f"---\n{slip}\n---\n")
        assert "content/pages/plans.md:2" in site.refused("build")


LINKS = (
    "See [[zebrafish]], [[zebrafish|that one]], [Zebrafish Keep Time]({0}zebrafish.md#x), [*their* study][z],\n"
    "[ZEBRAFISH], [old](/papers/zebra-old/) and [[prefill]].\n\n[z]: {0}zebrafish.md\n[zebrafish]: /papers/zebrafish/\n"
)


def test_a_paper_that_is_held_back_is_nowhere(shelf):
    site = shelf
    site.write("content/papers/okapi.svg", "<svg/>")
    site.append("content/papers/zebrafish.md", "\n![](okapi.svg) [[coral]] [[nothing]]\n")
    site.append("content/papers/coral.md", f"\n{LINKS.format('')}")
    site.edit("rounding", "Large models", "Unlike [[zebrafish]], large models")
    site.write("content/pages/about.md", LINKS.format("../papers/"))
    site.write(
        "content/editions/one.md",
        f"{LINKS.format('../papers/')}\n## Picks\n\n### [Zebrafish](../papers/zebrafish.md)\n\n"
        "Okapi.[^1] ![](../papers/okapi.svg)\n\n[^1]: Okapi.\n\n## Reefs\n\n- [Coral](../papers/coral.md) — Good.\n",
    )
    site.write("content/names.yml", "authors:\n  Quagga Example:\n    names: [Q. Example]\n    papers: [zebrafish]\n")
    site.append("content/topics.yml", "\nfish:\n  name: Fish\n  examples: [zebrafish]\n")
    hold_back(site, "zebrafish", "aliases: [zebra-old]\npick: true\ntopics: [unknown]")
    site.build()
    assert naming(site.public, "okapi")
    hold_back(site, "zebrafish")

    assert site.build("--strict")["papers"] == 3
    site.ok("check", "--strict")
    assert not naming(site.public, "zebra", "okapi", "quagga")
    for path in ("about", "papers/coral", "editions/one"):
        assert f"See …, that one, …, their study,\n…, old and {PREFILL['title']}." in site.page(path).text
    assert "Good." in site.page("editions/one").text and "Picks" not in site.page("editions/one").main.text
    for options in (
        *([format] for format in ("markdown", "lunr", "bibtex", "ris", "csl-json", "csv")),
        *([format, "--edition", "one"] for format in ("markdown", "email", "bibtex")),
    ):
        out = site.ok("export", "--format", *options, "--base-url", BASE).out.lower().replace("=\n", "")
        assert "coral" in out and not any(word in out for word in ("zebra", "okapi", "quagga")), options
    site.ok("edition", "new", "two", "--publish")
    assert "zebra" not in (site.content / "editions/two.md").read_text()


def test_the_search_data_is_as_if_it_had_never_come(shelf):
    shelf.append("content/papers/coral.md", "\nSee [[zebrafish]].\n")
    hold_back(shelf, "zebrafish")
    shelf.build()
    held = tree(shelf.public / "search")
    shelf.file("zebrafish").unlink()
    shelf.edit("coral", "[[zebrafish]]", "…")
    shelf.build()
    assert tree(shelf.public / "search") == held


@pytest.mark.slow
def test_the_owner_still_has_it(shelf, new_site):
    hold_back(shelf, "zebrafish", "Publish: No")
    assert "[draft" in shelf.ok("list", "zebrafish").out
    with serving(shelf) as url:
        page = fetched(url, "papers/zebrafish/")
    assert b"Okapi" in page and b"Draft, not published" in page

    restored = new_site()
    restored.ingest(shelf.ok("export", "--format", "jsonl").out)
    shelf.ingest([ZEBRA | {"venue": "Pebble Letters", "slug": ""}])
    for site in (shelf, restored):
        (paper,) = site.ok("list", "zebrafish", "--json").json
        assert (paper["notes"], paper["extra"]) == ("Okapi thoughts.", {"Publish": "No"})
        assert site.build()["papers"] == 3 and not naming(site.public, "zebra", "okapi")
    shelf.edit("zebrafish", "Publish: No\n", "")
    assert shelf.build()["papers"] == 4


@pytest.mark.parametrize("order", [("coral", "zebrafish"), ("zebrafish", "coral")])
@pytest.mark.parametrize("own", ["", "draft: false"])
def test_a_merge_does_not_publish_its_notes(shelf, order, own):
    hold_back(shelf, "zebrafish")
    hold_back(shelf, "coral", own)
    result = shelf.ok("merge", *order)
    assert "was a draft" in result.out + result.err
    assert shelf.build()["papers"] == 2 and not naming(shelf.public, "zebra", "okapi")
    shelf.ok("undo", order[1])
    assert shelf.build()["papers"] == 3 and not naming(shelf.public, "zebra", "okapi")


def test_its_parts_are_held_back_too(shelf):
    shelf.ingest([ZEBRA | {"venue": "Pebble Letters", "slug": ""}])
    hold_back(shelf, "zebrafish")
    shelf.ok("split", "zebrafish")
    assert (len(shelf.papers()), shelf.build()["papers"]) == (5, 3)


@pytest.mark.parametrize("newer", [0, 4])
def test_it_takes_no_place_among_the_latest(shelf, newer):
    hold_back(shelf, "zebrafish")
    if newer:
        shelf.ingest(made_up(newer))
    shelf.write("content/editions/one.md", "### [Zebrafish](../papers/zebrafish.md)\n\nOkapi.\n")
    shelf.append("content/site.yml", "max_papers: 2\n")
    assert shelf.build()["papers"] == 2 and not naming(shelf.public, "zebra", "okapi")


def test_a_mail_does_not_name_another_draft(shelf):
    shelf.write("content/pages/plans.md", "---\ndraft: true\n---\n# Okapi\n")
    shelf.write("content/editions/one.md", "---\ndraft: true\n---\nSee [[plans]].\n")
    out = shelf.ok("export", "--format", "email", "--edition", "one", "--base-url", BASE).out
    assert "See plans." in out and "Okapi" not in out


HELD_DUMPS = {
    "toml": '+++\ntitle = "Zebrafish Keep Time"\ndoi = "10.1234/z"\nDraft = true\n+++\n',
    "dataview": PAGE.format("") + "\n%% publish:: false %%\n",
    "another site": PAGE.format("private: true\n") + "\n<!-- Your notes go below this line. -->\n",
    "broken": PAGE.format("private: true\ntags: [open\n"),
    "second block": PAGE.format("") + "\n---\nprivate: true\n---\n",
    "below a heading": "# Notes\n\n" + PAGE.format("publish: false\n"),
    "list": "---\npublish: false\n---\n\n- [Zebrafish Keep Time in Tanks](https://arxiv.org/abs/2501.10000)\n",
    "identifiers": "---\nprivate: yes\n---\n2501.10000\n2501.10001\n2501.10002\n2501.10003\n",
    "yaml": "private: true\npapers:\n  - title: Zebrafish Keep Time\n    year: 2020\n",
}


@pytest.mark.parametrize("text", HELD_DUMPS.values(), ids=HELD_DUMPS)
def test_a_dump_that_is_held_back_does_not_enter(site, text):
    held = site.dump(text.replace("\n", "\r\n"), "held.md")
    assert "is a draft or private" in site.refused("ingest", held)
    assert "is a draft or private" in site.ok("ingest", held, site.dump([CORAL])).err
    assert site.paper()["title"] == CORAL["title"]


def test_an_item_of_a_yaml_list_is_held_back_by_itself(site):
    items = "- title: Zebrafish Keep Time\n  year: 2020\n  draft: true\n- title: Coral Spawning\n  year: 2021\n"
    assert "list.yml:1: This entry is a draft" in site.ok("ingest", site.dump(items, "list.yml")).err
    assert site.paper()["title"] == "Coral Spawning"


def test_a_bundle_is_held_back_with_its_citation_and_sync_follows(site):
    (site.inbox / "fish").mkdir()
    site.dump(OPEN_PAGE.format("Reefs."), "coral.md")
    site.dump("@article{z, title={Zebrafish Keep Time}, author={Example, Ada}, year=2020}", "fish/cite.bib")
    for mark, papers in (("", 2), ("draft: true\n", 1)):
        site.dump(PAGE.format(mark), "fish/index.md")
        site.ok("ingest", site.inbox, "--sync")
        assert len(site.papers()) == papers
    assert not naming(site.content, "keep time")


MISPLACED = [
    ("# Plans\n\n---\ndraft: true\n---\n", 3, "not at the top"),
    ("Hello.\n---\ntitle: Plans\ntags:\n  - one\n---\n", 2, "not at the top"),
    ("<!-- Mine. -->\n---\nDraft: Yes\n---\n", 2, "not at the top"),
    ("%% Mine. %%\n\n---\n\nprivate: true\n\n---\n", 3, "not at the top"),
    ("  ---\n  draft: true\n  ---\n", 1, "indented"),
    ("# Plans\n\n    ---\n    draft: true\n    ---\n", 3, "indented"),
    ("---\ntitle: Plans\n---\n---\nreviewer: Ada\nrating: 2\n---\n", 4, "second"),
    ("---\ntitle: Plans\n---\n\nText.\n\n---\npublish: false\n---\n", 7, "second"),
    ("---\ntitle: Plans\n---\ndraft: true\n", 4, "second"),
    ("--\ndraft: true\n--\n", 1, "not with `--`"),
    ("----\ntitle: Plans\n----\n", 1, "not with `----`"),
    ("—\ndraft: true\n—\n", 1, "not with `—`"),
    ("title: Plans\ndraft: true\n---\n", 1, "lacks"),
    ("--- draft: true\n---\n", 1, "lacks"),
    ('+++\ntitle = "Plans"\ndraft = true\n+++\n', 1, "`+++`"),
]


@pytest.mark.parametrize(("text", "line", "cause"), MISPLACED)
def test_misplaced_front_matter_is_an_error(site, text, line, cause):
    for file in (f"content/{folder}/plans.md" for folder in ("papers", "pages", "editions")):
        site.write(file, f"{text}\nZebrafish.\n")
        result = site.run("build", "--json")
        (error,) = result.json["errors"]
        assert (result.status, error["file"], error["line"]) == (1, file, line)
        assert cause in error["cause"] and error["remedy"] and not naming(site.public, "zebrafish")
        (site.root / file).unlink()


@pytest.mark.parametrize(
    "text",
    [
        "---\nNote: this is prose.\n\nMore.",
        "---\n\nVerdict: good\nStatus: draft\n\n---",
        "---\nDate: Friday\nPlace: room 4\n---",
        "---\nDraft: we are writing one.\n---",
        "---\ndate: to be found, as are the rest.",
        "Published: no",
        "```yaml\n---\ndraft: true\n---\n```",
        "Write:\n\n    ---\n    draft: true\n    ---",
        "Write `draft: true`.\n\n***\n\nhttps://example.org/\n\n***",
    ],
)
def test_a_rule_and_prose_with_a_colon_are_text(site, text):
    for folder in ("papers", "pages", "editions"):
        site.write(f"content/{folder}/plans.md", f"---\ntitle: Plans\n---\n\nHello.\n\n{text}\n\nThe end.\n")
    site.build("--strict")
    assert all("The end." in site.page(path).text for path in ("papers/plans", "plans", "editions/plans"))


@pytest.mark.parametrize(
    "text", ["# Notes\n\n" + PAGE.format(""), PAGE.format("") + "\n---\ntags: [okapi]\n---\n", "-" + PAGE.format("")]
)
def test_misplaced_front_matter_in_a_dump_is_no_text(site, text):
    assert "at the very top" in site.refused("ingest", site.dump(text, "one.md"))


@pytest.mark.parametrize("note", ["Since 2020%% zebra, see table 2%% indeed.", "Costs $5 %% zebra %% or 10$."])
def test_a_comment_beside_numbers_is_hidden(site, note):
    site.write("content/papers/one.md", f"---\ntitle: One\n---\n\nAbstract.\n\n{note}\n")
    site.build()
    assert not naming(site.public, "zebra")


def test_comments_in_dumps_do_not_enter(site):
    abstract = "Reefs %% zebra %% spawn in 50%% of years.\n\n%%\n## Zebra\n\nVenue:: Zebra\n%%\n\n## Notes\n\n%% zebra"
    site.dump(OPEN_PAGE.format(abstract).replace("Spawning", "Spawning %% zebra %%"), "page.md")
    link = "- [{} in Shallow Water](https://arxiv.org/abs/2501.1000{})".format
    items = f"{link('Eels', 0)} %% zebra %%\n%%\n{link('Zebra', 1)}\n%%\n{link('Crabs', 2)}\n"
    site.dump(f"---\ntitle: Zebra\n---\n{items}", "list.md")
    site.dump("2501.10003\n%%\n2501.10004\n%%\n2501.10005\n2501.10006\n", "ids.md")
    site.ok("ingest", site.inbox, "--strict")
    papers = {paper["title"]: paper["abstract"] for paper in site.papers()}
    assert len(papers) == 6 and papers["Coral Spawning"] == "Reefs spawn in 50%% of years."
    assert not naming(site.content, "zebra", "2501.10004")
    assert "never ends" in site.ok("ingest", site.dump(f"{link('Eels', 0)}\n%%\n{link('Zebra', 1)}\n")).err


def test_percent_signs_from_a_dump_are_text(site, new_site):
    paper = {"title": "On a %% b and c %% d", "abstract": "We take x %% y of $a %% b$, and more.", "slug": "modulo"}
    site.ingest([paper])
    copy = new_site()
    copy.ingest(site.ok("export", "--format", "markdown").out)
    assert copy.paper()["title"] == paper["title"]
    for _ in range(2):
        assert (site.paper()["abstract"], site.paper()["edited"]) == (paper["abstract"], [])
        site.build("--strict")
        assert "x %% y" in site.page("papers/modulo").text
        site.file("modulo").write_text(site.file("modulo").read_text().replace("\\%", "%"))  # As format 2 stored it.


MENTIONS = [
    ("content/editions/one.md", "As [they](../papers/coral.md#main) say."),
    ("content/editions/one.md", "---\ndraft: true\n---\nAs [[Coral|they]] say."),
    ("content/editions/one.md", "As [they][1] say.\n\n[1]: /papers/coral/"),
    ("content/editions/one.md", "Text.[^1]\n\n[^1]: [They](../../papers/coral/index.html)"),
    ("content/pages/group/about.md", "[They](../../papers/coral.md) say."),
    ("content/pages/about.md", "| a |\n|-|\n| ![[papers/coral.md]] |"),
    ("content/papers/mine.md", "---\ntitle: Mine\n---\nUnlike [them](coral.md)."),
    ("content/papers/mine.md", "---\ntitle: Mine\n---\nText.\n\nUnlike [them](../coral/?from=me)."),
    ("content/topics.yml", "reefs:\n  name: Reefs\n  examples: [coral]"),
    ("content/names.yml", "authors:\n  Ada Example:\n    papers: [coral]"),
]


@pytest.mark.parametrize("command", ["forget", "sync"])
@pytest.mark.parametrize(("file", "text"), MENTIONS)
def test_a_paper_that_is_mentioned_is_not_removed(site, command, file, text):
    site.ingest([CORAL | {"slug": "coral"}, PREFILL | {"slug": "prefill"}], "--sync", name="library.jsonl")
    site.write(file, f"{text}\n")
    site.write("content/pages/other.md", "`[[prefill]]` %% [[prefill]] %% [x](https://example.org/papers/prefill/)")
    if command == "forget":
        site.ok("forget", "library.jsonl")
    else:
        site.ingest([ROUNDING], "--sync", name="library.jsonl")
    assert site.file("coral").exists() and not site.file("prefill").exists()
    site.build("--strict")
    assert not site.ok("check", "--json").json["errors"]
