"""What scrolls sideways on a screen must fit on paper."""

import pytest

from tests.support import CORAL
from tests.support.browsing import visit

PAPER_WIDTH = 680  # Pixels: A4, less its margins.
# How far the furthest text reaches beyond the paper or a box that would cut it, and the smallest letter.
MEASURE = """() => [...document.querySelectorAll("main :is(td, th, mi, mn, mo)")].reduce((worst, part) => {
  let edge = document.documentElement.clientWidth;
  for (let box = part; box; box = box.parentElement) {
    if (getComputedStyle(box).overflowX !== "visible") edge = Math.min(edge, box.getBoundingClientRect().right);
  }
  const cut = part.getBoundingClientRect().right - edge;
  return { cut: Math.max(worst.cut, cut), size: Math.min(worst.size, parseFloat(getComputedStyle(part).fontSize)) };
}, { cut: 0, size: Infinity })"""


def table(columns):
    return "\n".join("|" + f"{cell}|" * columns for cell in ("Heading", "---", "0.123456"))


def terms(count):
    return " + ".join(["a b c"] * count)


@pytest.mark.parametrize(
    "note",
    [
        table(12),
        table(30),
        f"$${terms(16)}$$",
        f"In a line, ${terms(70)}$ too.",
        rf"$$\frac{{{terms(70)}}}{{2}} = z$$",
        rf"$$z = \left( {terms(70)} \right)$$",
        rf"$${terms(70)} \tag{{1}}$$",
        rf"$$\begin{{aligned}} z &= {terms(70)} \\ {terms(40)} &= y \end{{aligned}}$$",
    ],
    ids=["wide table", "very wide table", "formula", "inline formula", "fraction", "brackets", "tag", "aligned"],
)
def test_it_prints_whole_and_large_enough_to_read(site, url_of, page, note):
    site.ingest([CORAL | {"slug": "coral"}])
    site.append("content/papers/coral.md", f"\n# Notes\n\n{note}\n")
    site.build()
    page.set_viewport_size({"width": PAPER_WIDTH, "height": 900})
    visit(page, f"{url_of(site)}papers/coral/")
    on_screen = page.evaluate(MEASURE)
    assert on_screen["cut"] > 0

    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    on_paper = page.evaluate(MEASURE)
    assert on_paper["cut"] == 0 and on_paper["size"] >= 7

    page.emulate_media(media="screen")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.evaluate(MEASURE) == on_screen
