"""BibTeX and RIS as reference managers write them, and the markup and dates of every format."""

import pytest

from tests.support import shared

TITLE = "Sorting Pebbles by Weight"


def bib(fields, kind="article"):
    return f"@{kind}{{k,\n  title = {{{TITLE}}},\n  {fields}\n}}\n"


def ris(kind, lines):
    tagged = "".join(f"{line[:2]}  - {line[3:]}\n" for line in lines.split("|"))
    return f"TY  - {kind}\nTI  - {TITLE}\n{tagged}ER  - \n"


def check(site, dump, expected):
    assert site.ingest(dump)["warnings"] == []
    paper = site.papers()[0]
    assert {name: paper[name] or None for name in expected} == expected


@pytest.mark.parametrize(
    ("tex", "plain"),
    [
        (r"p{\textless}0.05, {\textgreater}9 g, 5{\%} {\&} a{\_}b", "p<0.05, >9 g, 5% & a_b"),
        (r"{\textless}i{\textgreater}Wet{\textless}/i{\textgreater} {$<$}5", "Wet <5"),
        (r"\ifmmode \check{S}\else \v{S}\fi{}ta \ifmmode\pm\else\textpm\fi{}1", "Šta ±1"),
        (r"\(x_{ij}\) and \(\mu\)m\({}^{\mbox{2}}\) {\unicode{8594}}", "$x_{ij}$ and μm² →"),
        (r"$\alpha$$\beta$ T{\ensuremath{\gamma}}x {\ensuremath{\mathbb{R}}} $\leq$5", "αβ Tγx ℝ ≤5"),
        (r"$\ensuremath{\alpha}_{ij}$ \ensuremath{x_{i}} CO$_2$", r"$\alpha_{ij}$ $x_{i}$ CO₂"),
        (r"Nguy{\~{\^e}}n \'{\o} \emph{\'e} \emph{a {B} c} {\noopsort{z}}d", "Nguyễn ǿ é a B c d"),
        (r"1\textendash 2 Ada\textquoteright s Ca\textsuperscript{2+} V\textsubscript{max}", "1–2 Ada’s Ca²⁺ Vmax"),
        (r"n^{1/2}, e^{x+y}, x_{t+1}, but 10^{-3} CO_{2} a\_{B-C}", "n^{1/2}, e^{x+y}, x_{t+1}, but 10^-3 CO_2 a_B-C"),
        (r"N{\textperiodcentered}m \nicefrac{1}{3} a\nobreakdash-b", "N·m 1/3 a-b"),
        (r"{\cyrchar\CYRM}{\cyrchar\cyri}{\cyrchar\cyrr} {[}1] ``a{''}", "Мир [1] “a”"),
        (r"\$\{{\textbackslash}frac\{a\}\{b\}\}\$ a \{\vphantom{\}} {\ours}x", r"${\frac{a}{b}}$ a { \ours x"),
    ],
)
def test_tex(site, tex, plain):
    check(site, bib(f"abstract = {{{tex}}}"), {"abstract": plain})


@pytest.mark.parametrize(
    ("written", "spoken", "unusual"),
    [
        ("{García Example}, Ada María", ["Ada María García Example"], ["García Example, Ada María"]),
        ("García Example, Ada M.", ["Ada M. García Example"], ["García Example, Ada M."]),
        ("Ada Example, Bo Sample", ["Ada Example", "Bo Sample"], None),
        ("Ada Example, Bo Sample, and Cy Test", ["Ada Example", "Bo Sample", "Cy Test"], None),
        ("Ada da Silva Example and Bo {Sample Test}", None, ["da Silva Example, Ada", "Sample Test, Bo"]),
        ("van Example, Jr., Ada and others", ["Ada van Example Jr."], None),
        ("{Salt and Sand} and {Open Reef}", ["Salt and Sand", "Open Reef"], ["Open Reef,"]),
        (r"{\"O}zge {\v{S}}ample and Example, A.~B.", ["Özge Šample", "A. B. Example"], None),
        ("family=Example, given=Ada, prefix=van", ["Ada van Example"], None),
    ],
)
def test_names(site, written, spoken, unusual):
    check(site, bib(f"author = {{{written}}}"), {"cited_as": unusual} | ({"authors": spoken} if spoken else {}))


BOOK = """@book{b, title={The Pebble Book}, editor={Test, Cy}, publisher={Shore}, series={Stones}, volume=3,
  location={Bergen}, year=2019, doi={10.5555/b}}"""


@pytest.mark.parametrize(
    ("dump", "expected"),
    [
        (bib("year = 2020, % a {note\n % doi = {10.5555/x},\n pages = {1--2}"), {"pages": "1-2", "doi": None}),
        ("@comment{\n@misc{x, title={Old}}\n}\n% @misc{y, title={Older}}\n" + bib(""), {"title": TITLE}),
        (f'@article(k, title = "{TITLE}", year = 2020)', {"title": TITLE, "date": "2020"}),
        (bib(r"file = {C:\papers\}, year = 2020"), {"date": "2020"}),
        (bib(r"doi = {10.5555/a{\_}b{\textless}1{\textgreater}c--d}"), {"doi": "10.5555/a_b<1>c--d"}),
        (bib(r"url = {https://example.org/{\textasciitilde}a\%20b}"), {"links": ["https://example.org/~a%20b"]}),
        (
            bib(r"journal = {\apj}, eprint = {123}, eprinttype = {pubmed}"),
            {"venue": "The Astrophysical Journal", "pmid": "123"},
        ),
        (bib('year = 2020, month = "12--14 " # jun'), {"date": "2020-06"}),
        (bib("year = {in press}, Early Access Date = {JAN 2021}"), {"date": "2021-01"}),
        (bib("type = {MSc thesis}, institution = {Reef U}", "thesis"), {"degree": "MSc thesis", "school": "Reef U"}),
        (bib("howpublished = {Shore Blog}", "misc"), {"venue": "Shore Blog"}),
        (
            bib(r"howpublished = {\url{https://example.org/a}}", "misc"),
            {"venue": None, "links": ["https://example.org/a"]},
        ),
        (
            bib("note = {Publisher: Shore\nPMID: 123\nGood}, annote = {One}, annote = {Two}, groups = {A, B}"),
            {"source_notes": ["Good", "One", "Two"], "pmid": "123", "tags": ["A", "B"], "cite_key": "k"},
        ),
        (
            bib(r'annote = {["a, \textbackslash{}"b\textbackslash{}"", "Place: $\alpha$"]}'),
            {"source_notes": ['a, "b"', "Place: α"]},
        ),
        (
            bib("crossref = {B}", "incollection") + BOOK,
            {"venue": "The Pebble Book", "editors": ["Cy Test"], "publisher": "Shore", "series": "Stones"}
            | {"volume": "3", "address": "Bergen", "date": "2019", "doi": None},
        ),
        (
            bib("xdata = {a}") + "@xdata{a, xdata={b}, year=2018}@xdata{b, xdata={a}, journal={J}}",
            {"venue": "J", "date": "2018"},
        ),
        (f"DB  - Mine\nTI  - {TITLE}\nTY  - JOUR\nPY  - 2020\nER  - \n", {"title": TITLE, "date": "2020"}),
        (ris("JOUR", "AB Of\nUK - based reefs"), {"abstract": "Of UK - based reefs"}),
        (
            ris("JOUR", "AU Open Reef,|AU Example, A.,"),
            {"authors": ["Open Reef", "A. Example"], "cited_as": ["Open Reef,"]},
        ),
        (
            ris("JOUR", "T2 Special Issue|JO Reef Letters|SN 1234-5678 8765-4321"),
            {"venue": "Reef Letters", "isbn": None},
        ),
        (
            ris("JOUR", "T2 Reef Letters|JO Reef Lett.|M3 doi:10.5555/a|ET 2020/01/02"),
            {"venue": "Reef Letters", "doi": "10.5555/a", "edition": None},
        ),
        (
            ris("JOUR", "DB Ovid MEDLINE(R)|ID 123|RN 0 (Salts)"),
            {"pmid": "123", "cite_key": None, "source_notes": None},
        ),
        (
            ris("JOUR", "ID ex20|N1 Cited By :3|N1 <p>Good</p>|RN Mine"),
            {"cite_key": "ex20", "source_notes": ["Good", "Mine"]},
        ),
        (
            ris("BOOK", "T2 Stones|A2 Sample, Bo|A3 Test, Cy|ET 2"),
            {"series": "Stones", "venue": None, "editors": ["Cy Test"], "edition": "2"},
        ),
        (
            ris("EDBOOK", "AU Test, Cy|SN 12345678 (ISSN); 978-0-00-000000-2 (ISBN)"),
            {"editors": ["Cy Test"], "isbn": "978-0-00-000000-2"},
        ),
        (
            ris("CHAP", "A2 Test, Cy|BT The Book|T2 Stones|CY Bergen"),
            {"editors": ["Cy Test"], "venue": "The Book", "series": "Stones", "address": "Bergen"},
        ),
        (ris("THES", "M3 Ph.D.|PB Reef U|A2 Test, Cy"), {"degree": "Ph.D.", "school": "Reef U", "editors": None}),
        (ris("JOUR", "N1 Issue: 3|N1 Issue: they weigh no sand"), {"source_notes": ["Issue: they weigh no sand"]}),
        (ris("RPRT", "SN TR-7|PB Reef Lab"), {"issue": "TR-7", "organization": "Reef Lab"}),
    ],
)
def test_records(site, dump, expected):
    site.append("content/site.yml", "take: [notes, tags]\n")
    check(site, dump, expected)


@pytest.mark.parametrize(
    ("dump", "named"),
    [
        (bib("year = 2020, checked twice\n pages = {1--2}"), "checked twice"),
        (bib("journal = peblet, year = 2020"), "peblet"),
        (bib("year = 2020, year = 2021"), "more than one year"),
        (bib("year = 2020, crossref = {gone}"), "gone"),
        (bib("year = {2020}},\n pages = {1}"), "pages"),
        (bib("year = 2020, doi = {soon}"), "soon"),
        (ris("JOUR", "PY 2020|TI Another"), "Another"),
    ],
)
def test_what_is_passed_over_is_named(site, dump, named):
    (warning,) = site.ingest(dump)["warnings"]
    assert named in str(warning) and site.paper()["date"] == "2020"


@pytest.mark.parametrize("step", [1, -1])
def test_strings_come_from_the_other_files(site, step):
    texts = ['@string{pl = peb # " Letters"}', '@string{peb = "Pebble"}', bib("journal = PL")]
    files = [site.dump(text) for text in texts]
    assert "@string" in site.refused("ingest", files[0])
    assert "warning" not in site.ok("ingest", *files[::step]).err
    assert site.paper()["venue"] == "Pebble Letters"


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        (
            "<jats:title>Abstract</jats:title><jats:sec><jats:title>Aim</jats:title><jats:p>Go.</jats:p></jats:sec>",
            "Aim: Go.",
        ),
        ("<h4>Results:</h4><p>A<br>b &lt;i&gt;c&lt;/i&gt;</p>", "Results: A b c"),
        ("H<sub>2</sub>O, 10<sup>−3</sup>, 2<sup>n</sup>, 9<SUP>th</SUP>", "H₂O, 10⁻³, 2^n, 9th"),
        ("<math><msup> <mi>n</mi> <mn>2</mn> </msup></math>", "n²"),
        ("<mml:math><mml:mfrac><mml:mi>a</mml:mi><mml:mn>2</mml:mn></mml:mfrac></mml:math>", r"$\frac{a}{2}$"),
        ("<alternatives><tex-math>$$x_i$$</tex-math><mml:math><mml:mi>x</mml:mi></mml:math></alternatives>", "$x_i$"),
        ('<a href="https://example.org/a">Data</a>', "Data (https://example.org/a)"),
        ("If a<b and c>d, <b> or <think>x</think> <script>y</script>", None),
    ],
)
def test_markup_becomes_text_that_reads_back(site, new_site, marked, plain):
    check(site, [{"title": TITLE, "abstract": marked}], {"abstract": plain or marked})
    for format in ("bibtex", "ris", "csv"):
        check(new_site(), site.ok("export", "--format", format).out, {"abstract": plain or marked})


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("2015-22", "2015"),
        ("2015-16", "2015"),
        ("2015///Spring", "2015"),
        ("2014/november", "2014-11"),
        ("2015-03/2015-04", "2015-03"),
        ("2015-03-01 to 2015-03-05", "2015-03-01"),
        ("2015/..", "2015"),
        ("2015?", "2015"),
        ("2015 Nov-Dec", "2015-11"),
        ("30 Dec.-2 Jan. 2016", "2015-12-30"),
        ("2015 (in press)", "2015"),
        ("In Press, Corrected Proof", None),
    ],
)
def test_dates(site, written, date):
    check(site, [{"title": TITLE, "date": written}], {"date": date})


def test_a_journal_is_not_its_special_issue(site):
    site.ok("ingest", shared("samples/ris/sciencedirect.ris"))
    venues = {paper["venue"] for paper in site.papers()}
    assert "Transportation Research Procedia" in venues and not any(venue.startswith("VSI") for venue in venues)


def test_a_person_is_not_taken_for_an_organisation(site):
    site.ingest("@misc{a, title = {Deep Wells}, author = {{V. Example} and Center, Ada and {Well Center}}}")
    assert site.ok("export", "--format", "csl-json").json[0]["author"] == [
        {"family": "Example", "given": "V."},
        {"family": "Center", "given": "Ada"},
        {"literal": "Well Center"},
    ]


def test_a_sponsor_is_kept_beside_the_publisher(site):
    fields = "publisher = {Reef Press}, organization = {Pebble Society}, year = 2020"
    check(site, bib(fields, "proceedings"), {"publisher": "Reef Press", "organization": "Pebble Society"})
