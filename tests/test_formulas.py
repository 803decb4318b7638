"""A formula is right or shown as its source."""

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from site_builder.site.formulas.mathml import mathml
from site_builder.site.formulas.plain import readable
from site_builder.site.markup import label_html, text_html
from site_builder.site.notes.html import Writer
from site_builder.site.notes.place import Place
from tests.test_reading import faults_of


def note(markdown):
    return BeautifulSoup(Writer(Place("./", "", ())).html(markdown), "html.parser")


def signs(node):
    return "".join(sign for sign in node.text if sign not in " \n\xa0\u2061\u2063\ufe00")


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"$\mathbb R \mathcal L \mathbf{Wx} \boldsymbol{x} {\bf v}$", "ℝℒ𝐖𝐱𝒙𝐯"),
        (r"$a \not= b \not\in C$", "a≠b∉C"),
        (r"\(a_1 * b_2 * c\)", "a1∗b2∗c"),
        (r"$\left(a\right)^2 \left[b\right]_i c$", "(a)2[b]ic"),
        (r"$x = 5% + y$", "x=5%+y"),
        (r"$$\text{up 5% if $x$ is}$$", "up5%ifxis"),
        ("$$\na\n% A comment\n- b\n+ 5%\n=\n> c\n$$", "a−b+5%=>c"),
        ("So $$a\n- b$$", "a−b"),
        ("> $$\n> a\n> - b\n> $$", "a−b"),
        ("1. Item\n\n   $$\n   a\n\n   * b\n   $$", "a∗b"),
        ("\\[\na\n- b\n\\]", "a−b"),
        ("\\begin{align}\na &= b \\label{x} \\\\[2pt]\n- c &= d \\tag{7}\n\\end{align}", "a=b−c=d(7)"),
        ("$$loss = error + cost$$", "loss=error+cost"),
        ("| a | b |\n|---|---|\n| $P(a|b) \\|c\\|$ | 2 |", "P(a|b)‖c‖"),
    ],
)
def test_a_formula_is_read_whole(written, shown):
    html = note(written)
    assert [signs(formula) for formula in html.select("math")] == [shown] and not html.select("ul, em, h1, h2, code")


@pytest.mark.parametrize(
    "written",
    [
        r"$\unknown{x}_1$",
        r"$\frac{a}$",
        r"$x^a^b$",
        r"$a \\ \beta$",
        r"$$R&D_1$$",
        "$$\na % b\n+ c\n$$",
        r"$\href{javascript:alert(1)}{x}$",
        r"$\eqref{a}$",
        r"$\dddot x$",
        r"$\widetilde{xyz}$",
        r"$\hspace{900em} x$",
        r"$\def\a{\a\a}\a$",
        "$$" + "a_1 * " * 400 + "$$",
        "$$x^" + "{" * 900 + "a" + "}" * 900 + "$$",
    ],
)
def test_what_could_be_wrong_is_shown_as_its_source(written):
    html = note(written)
    assert html.code.text == written and not html.math


@pytest.mark.parametrize(
    "written",
    [r"From $5 to $10", r"As in \[1\] \(see above\)", "```\n$$\n```\n\n- a_1\n\n`$$`", "| a ($) | n_k ($) |\n|-|-|"],
)
def test_what_is_no_formula_stays(written):
    assert not note(written).select("math, .tex-source") and "\ufdd0" not in note(written).text


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        (r"$x \in \mathbb R^2$, \(a \not= b\)", "x ∈ ℝ², a ≠ b"),
        (r"$O(n \log n)$ is $\mathsf{NP}$", "O(n log n) is NP"),
        (r"$x_{i+1} + \frac{1}{2}y + \hat{a} + \sqrt{a+b}$", "x_(i+1)+(1/2)y+â+√(a+b)"),
        (r"$\binom{n}{k}$ $\overline{AB}$", r"$\binom{n}{k}$ $\overline{AB}$"),
        ("O(n^2), 10^-4, R^2. 2^16 10^(-22) 2^k ^_^", "O(n²), 10⁻⁴, R². 2¹⁶ 10⁻²² 2^k ^_^"),
    ],
)
def test_plain_text_says_the_same(text, plain):
    assert readable(text) == plain


@pytest.mark.parametrize(("tex", "accent"), [(r"\vec v", "→"), (r"\widehat x", "ˆ"), (r"\widehat{xy}", "\u0302")])
def test_an_accent_is_a_combining_mark_only_where_it_stretches(tex, accent):
    assert note(f"${tex}$").select_one("mover > mo").text == accent


def test_a_title_or_a_cards_sentence_shows_its_formula():
    html = BeautifulSoup(label_html("A <b> of $W + BA$"), "html.parser")
    assert html.select_one("math") and html.text.startswith("A <b> of ")


def test_powers_are_raised_where_their_end_is_clear():
    html = BeautifulSoup(text_html("n^2, 2^k, 10^2.5, n^{1/2}, but 2^nk and x^{alpha}"), "html.parser")
    assert [signs(power) for power in html.select("msup")] == ["k", "2.5", "1/2"]
    assert html.text.startswith("n², ") and html.text.endswith("but 2^nk and x^{alpha}")


def test_no_real_abstract_shows_a_number_after_a_caret(real_site):
    with_powers = [paper for paper in real_site.papers() if "^2" in paper["abstract"] or "10^" in paper["abstract"]]
    assert with_powers
    for paper in with_powers:
        shown = real_site.page(f"papers/{paper['slug']}").select_one("[data-abstract]").text
        assert "^2" not in shown and "10^" not in shown


PIECES = r"x 2 { } ^ _ & \\ % ' < \frac \sqrt \left( \right) \not \text{ \hat \mathbf \begin{cases} \end{cases} \over"


@given(st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=12))
def test_any_tex_gives_a_formula_or_its_source(pieces):
    formula = f"$${' '.join(pieces)}$$"
    html = BeautifulSoup(mathml(formula), "html.parser")
    assert html.math["alttext"] if html.math else html.code.text == formula


def test_a_browser_lays_formulas_out(site, url_of, new_page):
    formulas = [
        r"Before $$\begin{aligned} a &= b \\ long &= c + d + e \end{aligned}$$ after.",
        r"$n \log n$ and $\overline{x+y}$ and $\color{blue} z$",
        "$$" + "a_1 + " * 60 + "b$$",
        "$$" + r"\unknown" * 60 + "$$",
    ]
    site.write("content/pages/maths.md", "\n\n".join(formulas))
    site.build()
    with new_page(viewport={"width": 360, "height": 700}, color_scheme="dark") as page:
        assert faults_of(page, url_of(site), ["maths/"]) == []
        aligned, logarithm, lined, _, long = page.locator("math").all()
        first, second = (sign.bounding_box() for sign in aligned.locator("mo", has_text="=").all())
        assert first["x"] == pytest.approx(second["x"], abs=1) and first["y"] < second["y"]
        assert page.locator(".prose p").first.bounding_box()["height"] > aligned.bounding_box()["height"] + 40
        n, log, other_n = (name.bounding_box() for name in logarithm.locator("mi").all())
        assert log["x"] - n["x"] - n["width"] > 2 and other_n["x"] - log["x"] - log["width"] > 2
        assert lined.locator(".overline").evaluate("row => getComputedStyle(row).borderTopWidth") == "1px"
        assert long.locator("mi").first.bounding_box()["x"] >= 0  # Its start is not cut off.


def test_a_long_formula_prints_whole_without_scripts(site, url_of, new_page):
    site.write("content/pages/maths.md", "$$" + "a_1 + " * 60 + "b$$")
    site.build()
    with new_page(viewport={"width": 680, "height": 700}, java_script_enabled=False) as page:
        page.emulate_media(media="print")
        page.goto(f"{url_of(site)}maths/")
        assert page.locator("mi").last.bounding_box()["x"] < 680


@pytest.mark.parametrize("line", ["x^2% the square", "x^2%", "x_12% i", "x = 2% so it is"])
def test_a_comment_after_a_digit_is_no_percent_sign(line):
    html = note(f"$$\n{line}\n+ y\n$$")
    assert html.code and not html.math


@pytest.mark.parametrize(
    "text",
    [
        "n^1/2",
        "n^1/k",
        "n^1.5/2",
        "10^5,000",
        "Ca^2+ ions",
        "Ca^2+ 5",
        "SO4^2-.",
        "$x^{2}{}^{3}$",
        r"\[1\] \(see above\)",
    ],
)
def test_what_is_unclear_stays_as_written(text):
    assert readable(text) == text and "<m" not in text_html(text.strip("$"))


def test_a_power_before_an_operator_is_raised():
    assert readable("n^2+1, n^2/k, 10^3-fold, 10^5, R^2+ 1") == "n²+1, n²/k, 10³-fold, 10⁵, R²+ 1"


def test_brackets_on_a_line_of_their_own_are_a_formula():
    assert note(r"\[x\]").math and note(r"So \[x^2\] is").math and not note(r"\[1\]").math


def test_greek_capitals_are_upright_and_black_is_the_colour_of_text(site, url_of, new_page):
    site.write("content/pages/maths.md", r"$\mathsf{\Gamma} \mathbb{\Sigma} \color{black} x$")
    site.build()
    with new_page(color_scheme="dark") as page:
        page.goto(f"{url_of(site)}maths/")
        styles = page.locator("mi").evaluate_all("all => all.map((one) => getComputedStyle(one).textTransform)")
        assert styles == ["none", "none", "math-auto"]
        colour = "node => getComputedStyle(node).color"
        assert page.locator("[mathcolor]").evaluate(colour) == page.locator("math").evaluate(colour)
