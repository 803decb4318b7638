import pytest

from tests.support import Site

LIBRARY = r"""
@article{a, author={van der Berg, Jan and Example, Jr., Ada B.}, title={Do pebbles sort?}, journal={Stones},
  year=2020, month=mar, volume=3, number=2, pages={1--10}, doi={10.1234/a}}
@article{b, author={{World Pebble Organization}}, title={Zeta report on pebbles}, journal={Stones}, year=2020,
  volume=3, pages={1234--1239}}
@article{c, author={{World Pebble Organization}}, title={Alpha account of gravel}, journal={Stones}, year=2020}
@article{d, title={An unsigned editorial about sand}, journal={Stones}, year=2019, volume=2}
@book{e, author={Émile, Jean-Paul}, title={Timeless boulders}, publisher={Rock Press}, edition={2}}
@article{f, author={Sample, Bo and Other, Olga and others}, title={Many hands sort $\alpha$ cobbles}, journal={Stones},
  year=2021}
@book{g, editor={Editor, Ed}, title={Edited volumes of marble}, publisher={Rock Press}, year=2017}
@misc{h, author={Example, Ada}, title={A preprint on flint}, eprint={2501.10000}, archiveprefix={arXiv}, year=2025}
"""
STYLE = """<?xml version="1.0"?>{doctype}
<style xmlns="http://purl.org/net/xbiblio/csl" class="in-text" version="1.0">
{macros}<bibliography><layout>{layout}</layout></bibliography></style>"""


def style(layout="", macros="", doctype=""):
    return STYLE.format(layout=layout, macros=macros, doctype=doctype)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("site") / "digest", "--topics", "none")
    site.ingest(LIBRARY)
    return site


def references(site, style, *options):
    return site.ok("export", "--format", "text", "--style", style, *options).out.splitlines()


def test_apa(library):
    assert references(library, "apa") == [
        "An unsigned editorial about sand. (2019). Stones, 2.",
        "Editor, E. (Ed.). (2017). Edited volumes of marble. Rock Press.",
        "Émile, J.-P. (n.d.). Timeless boulders (2nd ed.). Rock Press.",
        "Example, A. (2025). A preprint on flint (arXiv:2501.10000). arXiv. https://arxiv.org/abs/2501.10000",
        "Sample, B., Other, O., et al. (2021). Many hands sort α cobbles. Stones.",
        "van der Berg, J., & Example, A. B., Jr. (2020). Do pebbles sort? Stones, 3(2), 1–10. https://doi.org/10.1234/a",
        "World Pebble Organization. (2020a). Alpha account of gravel. Stones.",
        "World Pebble Organization. (2020b). Zeta report on pebbles. Stones, 3, 1234–1239.",
    ]


def test_vancouver_with_a_query(library):
    assert references(library, "vancouver", "--where", "sort OR zeta") == [
        "1. van der Berg J, Example AB Jr. Do pebbles sort? Stones. 2020 Mar;3(2):1–10. doi:10.1234/a",
        "2. Sample B, Other O, et al. Many hands sort α cobbles. Stones. 2021.",
        "3. World Pebble Organization. Zeta report on pebbles. Stones. 2020;3:1234–9.",
    ]


def test_an_edition_is_numbered_in_its_order_and_a_retraction_is_marked(site):
    site.write("content/papers/a.md", "---\ntitle: Agates\nretracted: true\n---\n")
    site.write("content/papers/z.md", "---\ntitle: Zircons\n---\n")
    site.write("content/papers/m.md", "---\ntitle: Marble\n---\n")
    site.write(
        "content/editions/one.md",
        "---\ntitle: One\ndate: 2025-01-01\n---\n\n### [Z](../papers/z.md)\n\n### [A](../papers/a.md)\n",
    )
    assert references(site, "vancouver", "--edition", "one") == ["1. Zircons.", "2. Agates. [Retracted]"]


def test_a_style_of_ones_own_and_a_journals_style_that_names_its_parent(library):
    own = library.dump(style('<number variable="volume" suffix=": "/><text variable="title"/>'), "own.csl")
    assert references(library, own, "--where", "sand") == ["2: An unsigned editorial about sand"]
    parent = '<info><link rel="independent-parent" href="http://www.zotero.org/styles/apa"/></info>'
    assert references(library, library.dump(style(macros=parent), "journal.csl")) == references(library, "apa")


DOUBLING = "".join(f'<macro name="m{n}">' + 2 * f'<text macro="m{n + 1}"/>' + "</macro>" for n in range(40))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (style("<text>"), "bad.csl:3: This is no sound XML"),
        ("<html/>", "no CSL style"),
        (style("&own;", doctype='<!DOCTYPE style [<!ENTITY own SYSTEM "own.csl">]>'), "DOCTYPE"),
        (style('<text macro="gone"/>'), "bad.csl:3: The macro “gone” is not defined"),
        (style('<text macro="m"/>', '<macro name="m"><text macro="m"/></macro>'), "call themselves"),
        (style('<text macro="m0"/>', f'{DOUBLING}<macro name="m40"/>'), "over the limit"),
        (style("<sparkle/>"), "could not be applied"),
        (style(macros='<info><link rel="independent-parent" href="../own"/></info>'), "Unknown style “own”"),
    ],
)
def test_a_broken_style_is_refused(library, text, message):
    assert message in library.refused("export", "--format", "text", "--style", library.dump(text, "bad.csl"))


@pytest.mark.parametrize("name", ["harvard", "chicago", "mla", "ama", "nature"])
def test_other_published_styles_go_by_their_names(library, name):
    (reference,) = references(library, name, "--where", "zeta")
    assert "World Pebble Organization" in reference


def test_slips_in_the_option(library):
    assert "Did you mean `vancouver`?" in library.refused("export", "--format", "text", "--style", "vancover")
    assert "gone.csl" in library.refused("export", "--format", "text", "--style", "gone.csl")
    assert library.run("export", "--format", "ris", "--style", "apa").status == 2
