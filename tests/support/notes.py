"""What an owner writes: notes, an edition, a page, and comments in them."""

from tests.support import tree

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
IN_PERCENTS = [
    "Text %% zebra %% and%%zebra%%.",
    "%%\nzebra\n\n- zebra\n%%",
    "%% zebra %%%% zebra %%",
    "In 50%% of cases %% zebra %% and 30%% of others.",
    "In 50%% of cases %% zebra\n\nzebra %%.",
    "In 50%% of cases %% zebra 5%%.",
    "Table 3%% zebra %% and %% zebra %%.",
    "%% zebra in 50%% of zebra %%",
    "In 50%% of cases %% zebra %%.\n\n%% zebra 5%%",
    "`%%` opens one. %% zebra %%",
    "%% zebra `%%` zebra %%",
    "A stray ` here. %% zebra ` zebra %%",
    "It costs $5 %% zebra %% or $6.",
    "%%\n```mermaid\n%% zebra\n```\nzebra\n%%",
    "<!-- %% zebra --> Text %% zebra <!-- %%",
]


NOTES_LINE = "<!-- Your notes go below this line. -->"
NOTE = """\
See [the loom](loom.md#Early-Results), [[loom]], [us][us] and ![a plot](<figures/a plot.svg>).[^why]

- [x] Read it
- [ ] Try [[about|our way]]

[^why]: Because of $x^2$.

[us]: ../pages/about.md
"""
EDITION = """\
Start with [[weave]].[^a] ![Cover](cover.svg)

### [Weave](../papers/weave.md)

Better than [that](../papers/loom.md).[^b]

- [ ] Discuss

[^a]: The first.
[^b]: The second, see [[about]].
"""


def picture(width):
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="40"><circle cx="20" cy="20" r="20"/></svg>'


def paper(site, slug, notes=""):
    """Its notes start in line 7."""
    site.write(
        f"content/papers/{slug}.md", f"---\ntitle: The {slug.title()}\n---\nOn {slug}.\n{NOTES_LINE}\n\n{notes}\n"
    )


def write_notes(site):
    paper(site, "weave", NOTE)
    paper(site, "loom", "## Early results\n\nNone.")
    site.write("content/pages/about.md", "## About us\n\nWe like [Weave](../papers/weave.md).\n")
    site.write("content/editions/spring.md", EDITION)
    for name in ("papers/figures/a plot.svg", "papers/unused.svg", "editions/cover.svg"):
        site.write(f"content/{name}", picture(50))
    return site


def links(node):
    return [(link.text, link["href"]) for link in node.select("a")]


def attachments(site):
    return sorted(path for path in tree(site.public) if path.startswith("files/"))


def edition(site, name, slugs=(), text="", *, date="2026-05-29", is_draft=False):
    """Writes an edition that has the text and then these papers, each with a comment."""
    for slug in slugs:
        if not site.file(slug).exists():
            paper(site, slug)
    papers = "".join(
        f"### [A paper](../papers/{slug}.md)\n\nAbout {slug}, at length: {'so ' * 60}\n\n" for slug in slugs
    )
    site.write(f"content/editions/{name}.md", f"---\ndate: {date}\ndraft: {is_draft}\n---\n{text}\n\n{papers}")


WIDE_EDITION = f"""\
Hello, with $\\sum_{{i=1}}^n x_i^2$ and https://example.org/{"a-long-address/" * 3}{"x" * 80}.[^a]

## Cloth

### [Weave](../papers/weave.md)

It is ~~slow~~ *fast*.[^b] Run `{"weave_" * 20}`, or:

```
python weave.py {"--threads=warp,weft " * 6}
    indented
```

| Model | Threads | Throughput | Latency | Memory | Accuracy | Remark |
|---|--:|--:|--:|--:|--:|---|
| Weave-70B | 1,024 | 12,345.67 | 0.25 | 140.5 | 98.76 | Needs a second loom |

1. One
1. Two
   - Within

> Quoted.

### [Loom](../papers/loom.md)

{"这台织布机的速度很快，而且十分可靠。" * 4}

[^a]: The first.
[^b]: The second.
"""


def write_wide_edition(site):
    """It has all that may not fit a phone, or not survive as plain text."""
    site.write(
        "content/papers/weave.md",
        "---\ntitle: Weaving in $O(n^2)$\nauthors: [Ada Example]\narxiv: '2501.00001'\npick: true\nretracted: true\n"
        f"---\nOn weaving.\n{NOTES_LINE}\n\nMine.[^n]\n\n[^n]: On the page.\n",
    )
    paper(site, "loom")
    site.ok("note", "weave", "Read it **twice**.", "--by", "Bo Sample")
    site.write("content/editions/wide.md", WIDE_EDITION)
