import pytest

ROWS = {
    "cp1250": ("Učení neuronových sítí", "Jiří Vzorný"),
    "cp1252": ("A “plain” study of tides", "José Muñoz"),
    "cp1251": ("Обучение нейронных сетей", "Иван Примеров"),
    "mac-roman": ("Une étude des marées à l’été", "Zoé Modèle"),
    "gbk": ("图神经网络的研究与应用", "李明"),
    "shift_jis": ("深層学習による画像認識の研究", "山田太郎"),
    "utf-16-be": ("A study of 潮", "Ada Example"),
    "utf-32": ("A study of 潮", "Ada Example"),
}


def table(title, author):
    return f"title,authors,year\n{title},{author},2020\n"


@pytest.mark.parametrize("encoding", ROWS)
def test_an_encoding_is_found_and_named(site, encoding):
    title, author = ROWS[encoding]
    result = site.ok("ingest", site.dump(table(title, author).encode(encoding), "old.csv"), "--json", "--strict")
    assert (site.paper()["title"], site.paper()["authors"]) == (title, [author])
    assert f"old.csv as {result.json['files'][0]['encoding']}" in result.err


@pytest.mark.parametrize("author", ["Nathanaël Sample", "Søren Åberg", "Jürgen Müller"])
def test_one_western_accent_is_enough(site, author):
    assert site.read(table("A plain study", author).encode("cp1252"))[0]["authors"] == [author]


@pytest.mark.parametrize("title", ["Učení sítí", "On ~{abcd~} and C++ +AGE- terms"])
def test_utf_8_is_never_taken_for_anything_else(site, title):
    assert "--encoding" not in site.ok("ingest", site.dump(table(title, "Ada Example"))).out
    assert site.paper()["title"].split()[0] == title.split()[0] and site.paper()["title"].isascii() == title.isascii()


def test_accents_that_stand_apart_are_part_of_their_letters(site):
    line = "- [A study of reefs](https://arxiv.org/abs/2401.00001) — Zoe\u0308 Mu\u0308ller, Ada Example. ICLR 2024\n"
    assert site.read(f"# Reefs\n\n{line}")[0]["authors"] == ["Zoë Müller", "Ada Example"]


def test_a_backup_keeps_the_very_characters_of_a_note(site, new_site):
    note = "Tre\u0300s bien\xa0!"
    site.write("content/papers/tides.md", f"---\ntitle: Tides\n---\n\nThey rise.\n\n{note}\n")
    other = new_site()
    other.ok("ingest", other.dump(site.ok("export", "--format", "jsonl").out, "backup.jsonl"))
    assert other.paper()["notes"] == note


def test_a_line_pasted_from_a_windows_file(site):
    mixed = table("Učení sítí", "Jiří Vzorný").encode() + "Tides,Jo Müller,2021\n".encode("cp1252")
    assert "utf-8 mixed with cp1252" in site.ok("ingest", site.dump(mixed)).out
    assert [paper["authors"] for paper in site.papers()] == [["Jiří Vzorný"], ["Jo Müller"]]


def test_the_user_names_the_encoding(site):
    dump = site.dump(table("Tides", "Ada Ońa").encode("cp1250"), "old.csv")
    assert "old.csv:2: This is not text in utf-8" in site.refused("ingest", dump, "--encoding", "utf8")
    assert [site.run("ingest", dump, "--encoding", name).status for name in ("klingon", "hex")] == [2, 2]
    site.ok("ingest", dump, "--encoding", "windows-1250")
    assert site.paper()["authors"] == ["Ada Ońa"]


def test_a_terminals_colours_are_no_part_of_a_title(site):
    assert site.read([{"title": "\x1b[1;32mDeep Wells\x1b[0m"}])[0]["title"] == "Deep Wells"
