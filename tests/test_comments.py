"""A comment is published nowhere, and code that looks like one stays."""

import pytest

from site_builder.text.markdown import without_comments
from tests.support import CORAL, tree

PRIVATE = [
    "Run `pip install\nfoo` first. <!-- zebra: their `bar` is broken -->",
    "The ``fast'' kernel. <!-- zebra not ``fast'' zebra -->",
    "The ``fast'' kernel <!-- zebra --> and the ``slow'' one.",
    "The `fast' kernel <!-- zebra --> and the `slow' one.",
    "A stray ` here. <!-- zebra ` zebra -->",
    "One <!-- ` --> two <!-- zebra --> and ` three.",
    "<!--\n```\n-->\nText <!-- zebra -->\n\n```\ncode\n```",
    "`<!--` opens one. <!-- zebra -->",
    "- Item\n\n    <!-- zebra -->",
    "| a | b |\n|-|-|\n| ` | <!-- zebra --> ` |",
    "```\nnever closed\n\n<!-- zebra -->",
]


@pytest.mark.parametrize("text", PRIVATE)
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
    ],
)
def test_code_stays(code):
    assert without_comments(f"{code}\n\nThe <!-- zebra -->end.") == f"{code}\n\nThe end."


def test_nothing_published_has_one(site):
    site.ingest([CORAL | {"slug": "coral"}])
    text = "\n\n".join(PRIVATE)
    site.append("content/papers/coral.md", f"\n{text}\n")
    site.write("content/pages/about.md", text)
    site.write("content/editions/first.md", f"{PRIVATE[1]}\n\n### [Coral](../papers/coral.md)\n\n{text}")
    site.build()
    assert "kernel" in site.page("papers/coral").text
    assert [name for name, content in tree(site.public).items() if b"zebra" in content] == []
    for options in (["markdown"], ["markdown", "--edition", "first"], ["email", "--edition", "first"]):
        assert "zebra" not in site.ok("export", "--format", *options, "--base-url", "https://example.org/").out
