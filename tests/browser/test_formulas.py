"""How formulas are laid out and printed."""

import pytest

from tests.support.browsing import faults_of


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


def test_greek_capitals_are_upright_and_black_is_the_colour_of_text(site, url_of, new_page):
    site.write("content/pages/maths.md", r"$\mathsf{\Gamma} \mathbb{\Sigma} \color{black} x$")
    site.build()
    with new_page(color_scheme="dark") as page:
        page.goto(f"{url_of(site)}maths/")
        styles = page.locator("mi").evaluate_all("all => all.map((one) => getComputedStyle(one).textTransform)")
        assert styles == ["none", "none", "math-auto"]
        colour = "node => getComputedStyle(node).color"
        assert page.locator("[mathcolor]").evaluate(colour) == page.locator("math").evaluate(colour)
