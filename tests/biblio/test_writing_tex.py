"""Text and formulas as TeX that needs no package."""

import pytest

from site_builder.biblio.tex import safe_formulas, writing


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        ("Émile Šťastný", r"{\'{E}}mile {\v{S}}{\v{t}}astn{\'{y}}"),
        ("TNF-α ≥ 5 µg", r"TNF-{\ensuremath{\alpha}} {\ensuremath{\geq}} 5 {\ensuremath{\mu}}g"),
        ("CO₂ at 10⁻³", r"CO\textsubscript{2} at 10\textsuperscript{-3}"),
        ("Жук 李明", "Zhuk Li Ming"),
        (r"In $\mathbb{R}^n$", r"In $\mathbf{R}^n$"),
    ],
)
def test_text_for_pdflatex(text, tex):
    assert writing.portable(text) == tex


@pytest.mark.parametrize(
    "formula",
    [r"\input{x}", r"\mine x", "x^a^b", r"\frac{a}", "a & b", r"a \\ b", "x^^5c", "{x", r"\mbox{a_b}", "x_", r"x^\log"],
)
def test_only_a_sound_formula_of_known_commands_passes(formula):
    assert safe_formulas.without_packages(f"${formula}$") == ""


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        ("∆F508", r"{\ensuremath{\Delta}}F508"),
        ("♀ mice", "[female] mice"),
        ("25‰ at 5 ℃", r"25{\textperthousand} at 5 °C"),
        ("On ὁ λόγος and α", r"On ho logos and {\ensuremath{\alpha}}"),
    ],
)
def test_signs_for_pdflatex(text, tex):
    assert writing.portable(text) == tex
