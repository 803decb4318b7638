"""Formulas as plain text."""

from site_builder.biblio.tex.plain import without_tex


def test_scripts_in_a_formula_as_plain_text():
    assert without_tex(r"$Ca^{\textrm{2+}}$ and $CO_{\mathrm{2}}$") == "Ca²⁺ and CO₂"
