"""A dump that is ingested again mends what an earlier reader made of it."""

import pytest

from tests.support import CORAL, PREFILL, ROUNDING, tree


def ingest_misread(site, scratch, dump, entries, *options):
    """Leaves the site as if an earlier reader had found those entries in the dump."""
    scratch.ok("ingest", dump)
    site.ingest(entries, *options)
    (wrong,), (right,) = (one.content.glob("dumps/*") for one in (site, scratch))
    for file in site.content.glob("*/*"):
        file.write_text(file.read_text().replace(wrong.stem, right.stem))
        file.rename(file.with_name(file.name.replace(wrong.stem, right.stem).replace(wrong.stem[:8], right.stem[:8])))


@pytest.mark.parametrize("keep", ["", "-rounding"])
def test_a_known_dump_is_mended_by_a_better_reader(site, new_site, keep):
    dump = site.dump([ROUNDING, CORAL, PREFILL | {"venue": "Sea"}])
    misread = [{"title": "Full Text PDF"}, PREFILL | {"venue": r"\sea"}]
    ingest_misread(site, new_site(), dump, misread, "--keep", keep and "prefill")
    slug = site.papers()[-1]["slug"]
    site.append(f"content/papers/{slug}.md", "\nMine.\n")
    report = site.ok("ingest", dump, "--keep", keep, "--json").json
    assert report["mended"]["changed"] == [slug] and report["new"] == (1 if keep else 2)
    assert [paper["title"] for paper in site.papers()][-2:] == [CORAL["title"], PREFILL["title"]]
    assert [site.papers()[-1][key] for key in ("slug", "venue", "notes")] == [slug, "Sea", "Mine."]
    assert len(site.papers()) == (2 if keep else 3)
    before = tree(site.content)
    site.ok("ingest", dump, "--keep", keep)
    assert tree(site.content) == before


def test_a_title_that_a_better_reader_shortens_keeps_its_paper(site, new_site):
    dump = site.dump([{"title": "Tidal Clocks for Harbour Towns"}, {"title": "Counting Shells at Low Tide"}])
    ingest_misread(site, new_site(), dump, [{"title": "Tidal Clocks for Harbour Towns (PEBCON)"}])
    slug = site.paper()["slug"]
    assert site.ok("ingest", dump, "--json").json["new"] == 1
    assert {paper["slug"]: paper["title"] for paper in site.papers()}[slug] == "Tidal Clocks for Harbour Towns"
