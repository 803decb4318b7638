"""Text that a dump has damaged is made plain again."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from site_builder.biblio import links
from site_builder.biblio.repair import repair
from site_builder.text import markdown
from tests.support import shared_json

PIECES = [*"ab1 $\\{}%~`'&;_^*<>#[]-.é\n", "times", "sim", r"\textbf", r"\alpha", "&amp;", "https://x.org/", "<!--"]
damaged_text = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@pytest.mark.parametrize(
    ("damaged", "plain"),
    [
        ("runs 3times faster, five times a day", "runs 3× faster, five times a day"),
        (r"\emph{\textbf{very}} na\"{\i}ve, Stra\ss e", "very naïve, Straße"),
        (r"$\sim$10\% of $k$ runs", "∼10% of k runs"),
        (r"costs $5 or $10, in $O(n^2)$ or \(x_i\)", "costs $5 or $10, in $O(n^2)$ or $x_i$"),
        (r"sim2real in C:\temp\new with \ours", r"sim2real in C:\temp\new with \ours"),
        ("R&amp;D at Ã©cole, eﬃcient", "R&D at école, efficient"),
        (r"see \href{https://example.org/a\_b}{our page}", "see our page (https://example.org/a_b)"),
    ],
)
def test_repair(damaged, plain):
    assert repair(damaged) == plain


def test_repair_of_the_shared_cases():
    cases = shared_json("cases/text.json")
    assert [repair(case["dump"]) for case in cases] == [case["plain"] for case in cases]


@settings(max_examples=600)
@given(damaged_text)
def test_repaired_text_is_settled_and_survives_storage(text):
    repaired = repair(text)
    assert repair(repaired) == repaired
    assert markdown.as_plain(markdown.escape(repaired)) == repaired


@pytest.mark.parametrize(
    "text",
    [
        "at https: //github.com/a/b-c.",
        "(github.com/a/b-c)",
        "https://github.com/ a/b-c .",
        "https://github.com/a/b-c{this url}",
        r"\url{https://github.com/a/b-c}",
    ],
)
def test_mangled_links(text):
    assert links.find_urls(repair(text)) == ["https://github.com/a/b-c"]
