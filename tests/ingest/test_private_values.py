"""A library's notes, own tags and personal items stay out of content/ unless they are asked for."""

import json
import re

import pytest

from tests.support import tree
from tests.support.library_layouts import RDF_START

PEBBLES, SHELLS = "Sorting Pebbles by Weight", "Counting Shells at Low Tide"
NOTE, TAG, KEYWORD = "Bo doubts the urchins", "grantreview", "geology"
BOTH = ("--take", "notes", "--take", "tags")


def bib(fields, key="ada2020", title=PEBBLES):
    return f"@article{{{key},\n title = {{{title}}},\n author = {{Example, Ada}},\n year = 2020,\n {fields}\n}}\n"


def ris(*lines, kind="JOUR", title=PEBBLES):
    return "".join(f"{line[:2]}  - {line[3:]}\n" for line in (f"TY {kind}", f"TI {title}", *lines, "ER "))


def rdf(kind, title, more=""):
    fields = f"<z:itemType>{kind}</z:itemType><dc:title>{title}</dc:title>{more}"
    return f'<rdf:Description rdf:about="#{kind}">{fields}</rdf:Description>'


def endnote(app, fields):
    return f'<record><source-app name="{app}"/><titles><title>{PEBBLES}</title></titles>{fields}</record>'


def zotero(notes=(NOTE,), tags=(TAG,), title=PEBBLES, key="AAAA2222", **more):
    tags = [*({"tag": tag} for tag in tags), {"tag": KEYWORD, "type": 1}]
    return {"key": key, "itemType": "book", "title": title, "tags": tags, "notes": list(notes)} | more


CSV_HEADER = "Key,Item Type,Title,Notes,Manual Tags,Automatic Tags\n"
# Each has NOTE and TAG. Where it has KEYWORD, the file tells that from TAG.
LIBRARIES = {
    "Zotero's API": json.dumps([zotero()]),
    "Zotero's collections and Extra": json.dumps(
        [zotero((), (), extra=NOTE, collections=["C"]), {"key": "C", "name": TAG, "parentCollection": False}]
    ),
    "Zotero RDF": RDF_START
    + rdf("book", PEBBLES, f"<dc:subject>{TAG}</dc:subject><dc:description>{NOTE}</dc:description>")
    + "</rdf:RDF>",
    "Zotero CSV": f"{CSV_HEADER}AAAA2222,book,{PEBBLES},<p>{NOTE}</p>,{TAG},{KEYWORD}\n",
    "Zotero BibTeX": bib(f"keywords = {{{TAG}}}, annote = {{{NOTE}}}", "example_sorting_2020"),
    "Zotero BibTeX with a file": bib(f"keywords = {{{TAG}}}, note = {{{NOTE}}}, file = {{/Zotero/storage/A/a.pdf}}"),
    "Better BibTeX": bib(f"keywords = {{{TAG}}}, annotation = {{{NOTE}}}", "exampleSortingPebbles2020"),
    "Zotero RIS": ris(f"KW {TAG}", f"N1 <p>{NOTE}</p>"),
    "Zotero RIS with a catalogue": ris(f"KW {TAG}", "DP DOI.org (Crossref)", f"N1 Tags: {NOTE}"),
    "Zotero CSL": json.dumps([{"id": "7/AAAA2222", "title": PEBBLES, "author": [], "keyword": TAG, "note": NOTE}]),
    "Zotero's EndNote XML": "<xml><records>"
    + endnote("Zotero", f"<keywords><keyword>{TAG}</keyword></keywords><notes>{NOTE}</notes>")
    + "</records></xml>",
    "Mendeley": bib(f"keywords = {{{KEYWORD},{TAG}}}, mendeley-tags = {{{TAG}}}, annote = {{{NOTE}}}"),
    "JabRef": bib(f"keywords = {{{KEYWORD}}}, groups = {{{TAG}}}, comment-ada = {{{NOTE}}}"),
    "JabRef's keyword groups": bib(f"keywords = {{{KEYWORD}, {TAG}}}, review = {{{NOTE}}}")
    + f"@Comment{{jabref-meta: grouping:\n1 KeywordGroup:Grants\\;0\\;keywords\\;{TAG}\\;0\\;0\\;;\n}}\n",
    "BibDesk": bib(f"keywords = {{{TAG}}}, annote = {{{NOTE}}},\n date-added = {{2020-01-01}}"),
    "EndNote": f"%0 Book\n%T {PEBBLES}\n%K {KEYWORD}\n%F {TAG}\n%< {NOTE}\n",
    "Obsidian": f"---\ntitle: {PEBBLES}\ncitekey: ada2020\ntags: ['#{TAG}']\n---\n\n{NOTE}\n",
    "a sheet": f"Title,Notes,Groups,Keywords\n{PEBBLES},{NOTE},{TAG},{KEYWORD}\n",
}


def stored(site):
    return b"".join(tree(site.content).values()).decode()


def holds(site):
    return NOTE in stored(site), TAG in stored(site)


def as_released(site):
    """An earlier release took everything, and did not record what was private."""
    for path in (site.content / "dumps").iterdir():
        path.write_text(re.sub(r' "own_values": \[.*?\],', "", path.read_text()))


@pytest.mark.parametrize("name", LIBRARIES)
def test_they_come_only_when_asked_for_and_go_again(site, name):
    path = site.dump(LIBRARIES[name], "library.txt")
    said = site.ok("ingest", path, "--strict").out
    assert holds(site) == (False, False) and "--take notes --take tags" in said and NOTE not in said
    assert site.paper()["keywords"] == [KEYWORD] * (KEYWORD in LIBRARIES[name])
    without = tree(site.content)

    report = site.ok("ingest", path, "--take", "tags", "--json").json
    assert holds(site) == (False, True) and report["files"][0]["not_taken"] == {"notes": 1}
    site.ok("ingest", path, "--take", "notes")
    assert holds(site) == (True, True)

    before = tree(site.content)
    assert "--take none" in site.ok("ingest", path).out and tree(site.content) == before
    assert site.ok("ingest", "--take", "none", "--json").json["removed_private"] == {"notes": 1, "tags": 1}
    assert tree(site.content) == without

    site.ok("ingest", path, *BOTH)
    as_released(site)
    assert site.ok("ingest", path, "--json").json["files"][0]["held"] == {"notes": 1, "tags": 1}
    site.ok("ingest", path, "--take", "none")
    assert holds(site) == (False, False) and site.paper()["keywords"] == [KEYWORD] * (KEYWORD in LIBRARIES[name])


@pytest.mark.parametrize("name", ["Zotero's API", "Zotero RDF", "Zotero CSV", "Zotero BibTeX", "Mendeley", "EndNote"])
def test_an_earlier_release_is_cleaned_without_the_file(site, name):
    site.ingest(LIBRARIES[name], *BOTH)
    site.ingest(f"## Sea life\n\n- [{SHELLS}](https://arxiv.org/abs/2501.00001)\n")
    site.ingest([{"title": "Deep Wells of the Dry Plain", "tags": ["water"]}])
    as_released(site)
    site.ok("ingest", "--take", "none", "--dry-run")
    assert holds(site) == (True, True)
    site.ok("ingest", "--take", "none")
    assert holds(site) == (False, False) and [one["tags"] for one in site.papers()] == [[], ["Sea life"], ["water"]]


def test_they_are_removed_from_merges_drops_and_papers_that_outlived_their_library(site):
    titles = [PEBBLES, SHELLS, "Deep Wells of the Dry Plain", "Moths around Harbour Lights"]
    items = [zotero(title=title, key=f"AAAA222{number}") for number, title in enumerate(titles)]
    site.ingest(json.dumps(items), "--sync", *BOTH, name="library.json")
    pebbles, shells, wells, moths = (paper["slug"] for paper in site.papers())
    site.edit(shells, TAG, f"{TAG}\n  - mine")
    site.append(f"content/papers/{moths}.md", "\nMy own words.\n")
    site.ok("merge", pebbles, shells)
    site.ok("drop", wells)
    site.ingest(json.dumps(items[:3]), "--sync", name="library.json")
    site.ok("ingest", "--take", "none", "--take", "tags")
    assert holds(site) == (False, True)
    site.ok("ingest", "--take", "none")
    assert holds(site) == (False, False) and "My own words." in stored(site)
    site.ok("undo", shells)
    site.ok("undo", wells)
    assert holds(site) == (False, False)
    assert {paper["slug"]: paper["tags"] for paper in site.papers()} == {
        pebbles: [],
        shells: ["mine"],
        wells: [],
        moths: [],
    }


def test_a_file_is_cleaned_with_its_earlier_versions_but_no_other(site):
    site.ingest(bib(f"annote = {{{NOTE}}}"), *BOTH, name="library.bib")
    site.ingest(bib("annote = {Lent to Cy}", title=SHELLS), *BOTH, name="other.bib")
    site.ingest(bib("annote = {Since rewritten}"), "--take", "none", name="library.bib")
    assert NOTE not in stored(site) and "rewritten" not in stored(site) and "Lent to Cy" in stored(site)


def test_a_sync_keeps_what_the_site_holds_and_takes_no_more(site):
    def synced(*items):
        site.ingest(json.dumps(items), "--sync", name="library.json")
        return [(paper["source_notes"], paper["tags"]) for paper in site.papers()]

    site.ingest(json.dumps([zotero(tags=[TAG, "old"])]), *BOTH, name="library.json")
    as_released(site)
    assert synced(zotero(tags=[TAG, "old"])) == [([NOTE], [TAG, "old"])]
    other = zotero(title=SHELLS, key="BBBB3333")
    assert synced(zotero([NOTE, "Newer"], [TAG, "new"], date="2021"), other) == [([NOTE], [TAG]), ([], [])]
    assert synced(zotero(["All rewritten"]), other) == [([NOTE], [TAG]), ([], [])]
    assert synced(zotero([]), other) == [([], [TAG]), ([], [])]


def test_keep_sees_them_and_a_part_can_take_them_later(site):
    path = site.dump(json.dumps([zotero((), (), SHELLS, "BBBB3333"), zotero()]))
    site.ok("ingest", path, "--keep", f"tag:{TAG}")
    assert site.paper()["title"] == PEBBLES and holds(site) == (False, False)
    site.append("content/site.yml", "take: notes, tags\n")
    site.ok("ingest", path)
    assert holds(site) == (True, True) and len(site.paper()["sources"]) == 1


@pytest.mark.parametrize("options", [BOTH, ()])
def test_the_upgrade_says_how_to_remove_them(site, options):
    site.ingest(LIBRARIES["JabRef"], *options)
    site.write("content/site.yml", "format: 1\ntitle: Lab\n")
    assert ("--take none" in site.ok("drop", site.paper()["slug"]).err) == bool(options)


def test_wrong_usage_is_named(site):
    assert site.run("ingest").status == site.run("ingest", "--take", "notes").status == 2
    site.write("content/site.yml", "title: Lab\ntake: [everything]\n")
    assert "site.yml:2" in site.refused("ingest", site.dump(bib("")))


@pytest.mark.parametrize(
    "dump",
    [
        bib("note = {arXiv:2501.00001}, annote = {https://github.com/example/unreleased}"),
        f"Title,arXiv,Comments\n{PEBBLES},2501.00001,I broke https://github.com/example/unreleased\n",
        ris("N1 arXiv:2501.00001", "N1 Code: https://github.com/example/unreleased"),
    ],
)
def test_a_note_gives_its_identifier_but_not_its_links(site, dump):
    assert site.read(dump)[0]["arxiv"] == "2501.00001" and "unreleased" not in stored(site)
    assert site.read(dump, "--take", "notes")[0]["code"] == ["https://github.com/example/unreleased"]
    site.ok("ingest", "--take", "none")
    assert "unreleased" not in stored(site)


@pytest.mark.parametrize(
    ("dump", "field"),
    [
        (bib(f"keywords = {{{KEYWORD}}}"), "keywords"),
        (ris(f"KW {KEYWORD}", "DP EBSCOhost", "DA 2020/03/01/"), "keywords"),
        (f"---\ntitle: {PEBBLES}\npublication_types: [article]\ntags: [{KEYWORD}]\n---\n", "tags"),
        (f"Title,Tags\n{PEBBLES},{KEYWORD}\n", "tags"),
        (f"| Title | Groups |\n|---|---|\n| [{PEBBLES}](https://arxiv.org/abs/2501.00001) | {KEYWORD} |\n", "tags"),
    ],
)
def test_what_is_public_anyway_stays(site, dump, field):
    assert site.ingest(dump)["files"][0]["not_taken"] == {} and site.paper()[field] == [KEYWORD]


@pytest.mark.parametrize("format", ["jsonl", "csv", "bibtex", "ris", "csl-json"])
def test_our_exports_come_back_whole(site, new_site, format):
    site.ingest(
        bib(f"keywords = {{{KEYWORD}}}, groups = {{{TAG}}}, annote = {{{NOTE}}}", "example_sorting_2020"), *BOTH
    )
    (paper,) = new_site().read(site.ok("export", "--format", format, "--cite-keys", "source").out)
    assert (paper["source_notes"], paper["tags"], paper["keywords"]) == ([NOTE], [TAG], [KEYWORD])


def test_what_a_manager_added_to_our_export_is_private(site, new_site):
    site.ingest([{"title": PEBBLES, "tags": [KEYWORD]}])
    text = site.ok("export", "--format", "bibtex").out.replace(
        ",\n", f",\n groups = {{{TAG}}}, comment = {{{NOTE}}},\n", 1
    )
    other = new_site()
    assert other.read(text)[0]["tags"] == [KEYWORD] and holds(other) == (False, False)


PERSONAL = {
    "json": json.dumps(
        [zotero(), {"itemType": "email", "subject": NOTE}, {"itemType": "instantMessage", "title": NOTE}]
    ),
    "rdf": RDF_START + rdf("book", PEBBLES) + rdf("email", NOTE) + rdf("letter", NOTE) + "</rdf:RDF>",
    "csv": f"{CSV_HEADER}A,book,{PEBBLES},,,\nB,email,{NOTE},,,\nC,interview,{NOTE},,,\n",
    "ris": ris() + ris("UR https://mail.example.org/7", kind="ICOMM", title=NOTE) + ris(kind="PCOMM", title=NOTE),
    "biblatex": bib("") + f"@letter{{b, title = {{{NOTE}}}}}\n@misc{{c, title = {{{NOTE}}}, type = {{E-mail}}}}\n",
    "csl": json.dumps(
        [
            {"type": "book", "title": PEBBLES},
            {"type": "personal_communication", "title": NOTE, "author": [{"family": "Sample"}]},
            {"type": "document", "title": f"{NOTE}.pdf"},
        ]
    ),
    "endnote": f"%0 Book\n%T {PEBBLES}\n" + 2 * f"\n%0 Personal Communication\n%T {NOTE}\n",
}


@pytest.mark.parametrize("format", PERSONAL)
def test_mails_and_the_like_are_no_papers(site, format):
    report = site.ingest(PERSONAL[format], "--strict", "--take", "tags")
    assert (report["read"], report["files"][0]["personal"]) == (1, 2) and NOTE not in stored(site)


@pytest.mark.parametrize(
    "dump",
    [
        json.dumps([{"itemType": "letter", "title": PEBBLES, "archive": "Shore Library"}]),
        ris("DB Shore Library", kind="PCOMM"),
        ris("T2 Pebble Forum", kind="ICOMM"),
        f"Title,Journal,Type\n{PEBBLES},Pebble Letters,Letter\n",
    ],
)
def test_a_letter_that_is_published_or_archived_is_a_paper(site, dump):
    assert site.read(dump)[0]["title"] == PEBBLES


def test_a_file_of_only_mails_is_refused_without_quoting_them(site):
    said = site.refused("ingest", site.dump(ris(kind="ICOMM", title=NOTE)))
    assert "only e-mails" in said and NOTE not in said
