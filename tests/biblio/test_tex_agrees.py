"""Reading, searching, showing and writing give one answer about the same piece of TeX."""

import pytest

from site_builder.biblio.repair import repair, repair_marked_up
from site_builder.biblio.tex import safe_formulas, writing
from site_builder.biblio.tex.bibtex_values import plain_text
from site_builder.biblio.tex.plain import readable, without_tex
from site_builder.text.words import words


@pytest.mark.parametrize(
    "text",
    [
        r"$O(n\log n)$ steps",
        r"$\tilde{O}(\varepsilon^{-2})$",
        r"$f\colon\mathbb R^n\to\mathbb R$",
        r"$\max_{\bm{w}} \hat\sigma$",
        r"$\mathit{probably\ correct}$",
    ],
)
def test_a_formula_is_indexed_by_the_words_that_it_shows(text):
    assert words(without_tex(text)) == words(readable(text))
    assert "\\" not in without_tex(text)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        (r"$\mathbb{R}^3$ and $\mathcal{L}_2$", "R³ and L₂"),
        (r"the $\overline{\mathrm{MS}}$ scheme", "the MS scheme"),
        (r"$10^{15}\msun$", "10¹⁵ msun"),
        (r"$\begin{pmatrix}a&\beta\\c&d\end{pmatrix}$", "a β c d"),
        ("from $5 to $10", "from $5 to $10"),
    ],
)
def test_any_formula_leaves_its_letters_for_a_search(text, plain):
    assert without_tex(text) == plain


def test_a_charge_is_raised_however_it_is_written():
    mathml = "<math><msup><mi>Ca</mi><mrow><mn>2</mn><mo>+</mo></mrow></msup></math>"
    formula = r"$\mathrm{Ca}^{2+}$"
    shown = {readable(formula), without_tex(formula), *map(repair_marked_up, (mathml, "Ca<sup>2+</sup>", "Ca$^{2+}$"))}
    assert shown == {"Ca²⁺"}


@pytest.mark.parametrize("command", sorted(set(safe_formulas.SYMBOLS) - {"backslash"}))
def test_each_sign_that_may_be_written_is_also_read(command):
    assert len(repair(f"\\{command}")) == 1


@pytest.mark.parametrize("text", ["¬p ∧ q", "a ⊨ b", "Straße § 2", "CO₂ and X₊"])
def test_signs_come_back_from_bibtex(text):
    assert repair(plain_text(writing.portable(text))) == text


@pytest.mark.parametrize("read", [repair, plain_text])
def test_a_row_end_opens_no_formula(read):
    assert read(r"One\\[2pt] two \[x^n\]").endswith("two $$x^n$$")
    assert read(r"Escaped twice: \\(x^n\\)") == "Escaped twice: $x^n$"


@pytest.mark.parametrize(("rare", "common"), [("mathds", "mathbb"), ("pmb", "boldsymbol"), ("hbox", "text")])
def test_a_synonym_is_shown_and_written_as_the_commoner_command(rare, common):
    for convert in (readable, writing.portable):
        assert convert(rf"$\{rare}{{N}}^k$") == convert(rf"$\{common}{{N}}^k$")
