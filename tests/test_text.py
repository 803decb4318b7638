import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from site_builder.store import yamlio
from site_builder.text import links, markdown, name_lists, names
from site_builder.text.repair import repair
from site_builder.text.sentences import key_sentence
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


@pytest.mark.parametrize(
    "text",
    [
        "Ada Example, Bo Sample",
        "Example, Ada; Sample, Bo",
        "Example, Ada and Sample, Bo",
        "Ada Example (Lab) & Bo Sample et al.",
    ],
)
def test_author_lists(text):
    assert [name.spoken for name in names.tidy(name_lists.split_authors(text))] == ["Ada Example", "Bo Sample"]


def test_the_key_sentence_is_the_contribution():
    abstract = (
        "Models are everywhere, e.g. Phones. They are slow. We propose"
        " Weave, which makes them quick on small devices. We release code."
    )
    assert key_sentence("Weave: Quick Models", abstract) == "We propose Weave, which makes them quick on small devices."


@pytest.mark.parametrize(
    "opening",
    ["Building on this insight,", "To address these issues,", "To that end,", "However,", "Motivated by our findings,"],
)
def test_a_key_sentence_stands_on_its_own(opening):
    abstract = f"Models are slow. {opening} we propose Weave, which makes them quick on small devices."
    assert key_sentence("Quick Models", abstract) == "We propose Weave, which makes them quick on small devices."


@settings(max_examples=300)
@given(
    st.one_of(
        st.text(st.characters(exclude_categories=["Cs"]), min_size=1, max_size=12),
        st.sampled_from(["no", "1.10", "~", "a: b", "a #b"]),
    )
)
def test_any_text_survives_yaml(value):
    written = yamlio.field("one", value) + yamlio.field("many", [value])
    assert yamlio.load(written, "file") == yaml.safe_load(written) == {"one": value, "many": [value]}


def test_a_terminals_colours_are_no_part_of_a_title(site):
    assert site.read([{"title": "\x1b[1;32mDeep Wells\x1b[0m"}])[0]["title"] == "Deep Wells"
