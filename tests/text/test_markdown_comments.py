"""Comments go from Markdown, and code that looks like one stays."""

from itertools import product

import pytest

from site_builder.text.markdown import without_comments
from tests.support.notes import IN_PERCENTS, PRIVATE


@pytest.mark.parametrize("text", PRIVATE + IN_PERCENTS)
def test_a_comment_goes_and_the_rest_stays(text):
    shown = without_comments(f"{text}\n\nThe end.")
    assert "zebra" not in shown and shown.endswith("The end.")
    assert without_comments(text, keep_lines=True).count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "code",
    [
        "Text.\n\n    <!-- open",
        "- ```html\n  <!-- open\n  ```",
        "> 1. ~~~\n>    <!-- whole -->\n>    ~~~",
        "`<!--` and `-->`, `a\n<!-- b -->`",
        r"\<!-- escaped",
        "```\n<!-- open\n```\n\nA --> B",
        "In 50%% of cases and 30%% of others, or 5%%.",
        "`a %% b` and `c %% d`",
        "```\n%%time\n```\n\n    %% one\n\nText.",
        "$a %% b$ and $c %% d$",
        "$$\n%% The first row\nx = 1\n$$",
        "<https://example.org/a%%20b>",
        r"\%\% escaped \%% twice",
    ],
)
@pytest.mark.parametrize("comment", ["<!-- zebra -->", "%% zebra %%"])
def test_code_stays(code, comment):
    assert without_comments(f"{code}\n\nThe {comment}end.") == f"{code}\n\nThe end."


def test_no_comment_turns_the_next_inside_out():
    for pair in product(IN_PERCENTS, repeat=2):
        shown = without_comments("\n\n".join([*pair, "The end."]))
        assert "zebra" not in shown and shown.endswith("The end."), pair
