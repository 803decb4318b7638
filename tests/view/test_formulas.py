"""A formula is right or shown as its source."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.notes import NOTES_LINE


@pytest.fixture(scope="module")
def page_of(lasting_site):
    site = lasting_site()
    site.write("content/topics.yml", "")

    def page_of(title="Title", abstract="Abstract.", notes=""):
        site.write(
            "content/papers/a.md", f"---\ntitle: {json.dumps(title)}\n---\n{abstract}\n{NOTES_LINE}\n\n{notes}\n"
        )
        site.build()
        return site.page("papers/a")

    return page_of


@pytest.fixture(scope="module")
def note(page_of):
    return lambda markdown: page_of(notes=markdown).select_one("[data-notes]")


@pytest.fixture(scope="module")
def plain_title(page_of):
    return lambda title: page_of(title).select_one("[name=citation_title]")["content"]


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
def test_a_formula_is_read_whole(note, written, shown):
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
def test_what_could_be_wrong_is_shown_as_its_source(note, written):
    html = note(written)
    assert html.code.text == written and not html.math


@pytest.mark.parametrize(
    "written",
    [r"From $5 to $10", r"As in \[1\] \(see above\)", "```\n$$\n```\n\n- a_1\n\n`$$`", "| a ($) | n_k ($) |\n|-|-|"],
)
def test_what_is_no_formula_stays(note, written):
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
def test_plain_text_says_the_same(plain_title, text, plain):
    assert plain_title(text) == plain


@pytest.mark.parametrize(("tex", "accent"), [(r"\vec v", "→"), (r"\widehat x", "ˆ"), (r"\widehat{xy}", "\u0302")])
def test_an_accent_is_a_combining_mark_only_where_it_stretches(note, tex, accent):
    assert note(f"${tex}$").select_one("mover > mo").text == accent


def test_a_title_or_a_cards_sentence_shows_its_formula(page_of):
    html = page_of("A <b> of $W + BA$").h1
    assert html.select_one("math") and html.text.startswith("A <b> of ")


def test_powers_are_raised_where_their_end_is_clear(page_of):
    html = page_of(abstract="n^2, 2^k, 10^2.5, n^{1/2}, but 2^nk and x^{alpha}").select_one("[data-abstract] p")
    assert [signs(power) for power in html.select("msup")] == ["k", "2.5", "1/2"]
    assert html.text.startswith("n², ") and html.text.endswith("but 2^nk and x^{alpha}")


@pytest.mark.slow
def test_no_real_abstract_shows_a_number_after_a_caret(real_site):
    with_powers = [paper for paper in real_site.papers() if "^2" in paper["abstract"] or "10^" in paper["abstract"]]
    assert with_powers
    for paper in with_powers:
        shown = real_site.page(f"papers/{paper['slug']}").select_one("[data-abstract]").text
        assert "^2" not in shown and "10^" not in shown


PIECES = r"x 2 { } ^ _ & \\ % ' < \frac \sqrt \left( \right) \not \text{ \hat \mathbf \begin{cases} \end{cases} \over"


@pytest.mark.slow
@given(st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=12))
def test_any_tex_gives_a_formula_or_its_source(note, pieces):
    formula = f"$${' '.join(pieces)}$$"
    html = note(formula)
    assert html.math["alttext"] if html.math else html.code.text == formula


@pytest.mark.parametrize("line", ["x^2% the square", "x^2%", "x_12% i", "x = 2% so it is"])
def test_a_comment_after_a_digit_is_no_percent_sign(note, line):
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
def test_what_is_unclear_stays_as_written(page_of, plain_title, text):
    assert plain_title(text) == text and not page_of(text.strip("$")).h1.math


def test_a_power_before_an_operator_is_raised(plain_title):
    assert plain_title("n^2+1, n^2/k, 10^3-fold, 10^5, R^2+ 1") == "n²+1, n²/k, 10³-fold, 10⁵, R²+ 1"


def test_brackets_on_a_line_of_their_own_are_a_formula(note):
    assert note(r"\[x\]").math and note(r"So \[x^2\] is").math and not note(r"\[1\]").math
