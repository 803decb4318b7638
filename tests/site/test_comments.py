"""A comment is published nowhere, and code that looks like one stays."""

import pytest

from tests.support import CORAL, tree
from tests.support.notes import IN_PERCENTS, PRIVATE


@pytest.mark.parametrize("texts", [PRIVATE, IN_PERCENTS])
def test_nothing_published_has_one(site, texts):
    site.ingest([CORAL | {"slug": "coral"}])
    site.edit("coral", "Reefs release", f"{texts[0]} Reefs release")
    text = "\n\n".join([*texts, "A kernel."])
    site.append("content/papers/coral.md", f"\n{text}\n")
    site.write("content/pages/about.md", text)
    site.write("content/editions/first.md", f"{texts[1]}\n\n### [Coral](../papers/coral.md)\n\n{text}")
    site.build()
    assert "kernel" in site.page("papers/coral").text
    assert [name for name, content in tree(site.public).items() if b"zebra" in content] == []
    for options in (["markdown"], ["markdown", "--edition", "first"], ["email", "--edition", "first"]):
        assert "zebra" not in site.ok("export", "--format", *options, "--base-url", "https://example.org/").out


@pytest.mark.parametrize(
    "body",
    [
        "Fish. %% zebra\n\nzebra %% The end.",
        "Fish. <!-- zebra\n\nzebra --> The end.",
        "%% zebra\n\nzebra %% Fish. The end.",
        "Fish. %% zebra\n\n<!-- Your notes go below this line. -->\n\nzebra %% The end.",
    ],
)
def test_a_comment_may_run_from_the_abstract_into_the_notes(site, body):
    site.write("content/papers/mine.md", f"---\ntitle: Mine\n---\n\n{body}\n")
    site.build("--strict")
    text = site.page("papers/mine").text
    assert "Fish." in text and "The end." in text and "zebra" not in text


def test_percents_that_are_never_closed_are_reported(site):
    for folder in ("papers", "pages", "editions"):
        site.write(f"content/{folder}/mine.md", "---\ntitle: Mine\n---\n\nFish.\n\nText %% zebra\n")
    assert [(one["line"], "never ends" in one["cause"]) for one in site.build()["warnings"]] == [(7, True)] * 3
    assert not any(b"zebra" in content for content in tree(site.public).values())
