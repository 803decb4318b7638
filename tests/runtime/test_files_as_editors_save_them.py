import pytest

PAPER = "---\ntitle: A plain study\nauthors:\n  - {}\n---\n\nWe measure the tides of a small bay.\n"
WESTERN = ["José Muñoz", "Zoë Example", "Niccolò Esempio", "Þóra Guðný", "Åsa Öberg", "Anaïs Noël"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_papers_file_opens_however_it_was_saved(site, encoding):
    for number, author in enumerate(WESTERN):
        saved = PAPER.format(author).replace("\n", "\r\n").encode(encoding)
        (site.root / f"content/papers/{number}.md").write_bytes(saved)
    assert [paper["authors"] for paper in site.papers()] == [[author] for author in WESTERN]


@pytest.mark.parametrize(
    ("author", "encoding", "declared"),
    [("Ada Ońa", "iso-8859-2", "ISO-8859-2"), ("Ada Ońa", "utf-8", "ISO-8859-1"), ("Jo Müller", "cp1252", "UTF-8")],
)
def test_a_declaration_counts_unless_the_bytes_prove_it_wrong(site, author, encoding, declared):
    item = f"<item><title>A plain study</title><author>{author}</author></item>"
    feed = f'<?xml version="1.0" encoding="{declared}"?><rss><channel>{item}</channel></rss>'
    assert site.read(feed.encode(encoding))[0]["authors"] == [author]


def test_the_first_accent_may_come_late(site):
    padding = " " * 300_000
    library = "@article{tides, title={A plain study}, year=2020,\n" + padding + "author={Jo Müller}}\n"
    assert site.read(library.encode("cp1252"))[0]["authors"] == ["Jo Müller"]


def test_naming_utf_8_finds_a_line_in_another_encoding(site):
    mixed = "title,authors\nUčení sítí,Jiří Vzorný\n".encode() + "Tides,Jo Müller\n".encode("cp1252")
    dump = site.dump(mixed, "mixed.csv")
    assert "name its --encoding" in site.ok("ingest", dump, "--dry-run").out
    assert "mixed.csv:3: This is not text in utf-8" in site.refused("ingest", dump, "--encoding", "utf-8")
