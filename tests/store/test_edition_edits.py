"""Edits of an edition's text change what they should, and nothing else."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from site_builder.errors import ShelfError
from site_builder.store.settings.language import Language
from site_builder.store.writing import edition_edits as edits
from site_builder.store.writing import editions
from site_builder.store.writing.edition_pieces import HINT, Part

FILE = "content/editions/one.md"
A, B, C, D = (f"[{slug.upper()}](../papers/{slug}.md)" for slug in "abcd")
DRAFTED = f"""\
---
title: One  # mine
draft: true
papershelf: 2026-01-05
---

{HINT}

## Picks

### {A}

On a.[^1] <!-- private -->

### {B}

## Others

Under it, see [this].

### {C}

On c.

[^1]: A footnote.

[this]: https://example.org/
"""
BULLETS = f"# Mine\n\nHello.\n\n- {A}: on a\n- {B}\n  On b.\n* **{C}**\n\n---\n\nBye.\n"
NUMBERED = f"1. {A}\n2. {B} — on b\n3. {C}\n"
BARE = f"{A}\nOn a.\n{B} — on b\n\n{C}"
MIXED = f"### {A}\n\nOn a.\n\n- {B} — on b\n\n## More\n\n{C}\n---\n"
LAYOUTS = [DRAFTED, BULLETS, NUMBERED, BARE, MIXED]

LINES = [
    *(
        "",
        "",
        "Words.",
        "More words:",
        "# Top",
        "## Picks",
        "---",
        "===",
        "***",
        "> quote",
        "    code",
        "  two",
        "\ttab",
    ),
    *(B, D, f"- {A}", f"- {D} — so", f"### {C}", f"### {D}", f"1. {D} is", "- item", "| a | b |", "|---|---|"),
    *("```\n### x\n```", "<!-- hush -->", "%% hush %%", "-->", "--\\>", "`", "$$", "[^1]", "[^1]: Mine.", "[x]: /y"),
]
OPEN_ENDS = ["```", "~~~", "<!--", "%%"]
quickly = settings(max_examples=80, deadline=None, derandomize=True, database=None)


def typed(lines):
    return st.lists(st.sampled_from(lines), max_size=6).map(lambda some: "\n".join(some).strip("\n"))


def outline(text):
    return edits.outline(text, FILE)


def read(text):
    return [(block.slug, block.text) for block in editions.parse(text, FILE, Language()).blocks]


def parts_of(text):
    """A definition shows in a comment only while it stands right there."""
    return [
        part._replace(comment=re.sub(r"(?m)^\[\S+\]: .*", "", part.comment).split()) for part in outline(text).parts
    ]


def order(text):
    return [part.slug or part.title for part in outline(text).parts]


def test_the_outline_has_what_belongs_in_each_box():
    assert outline(DRAFTED) == (
        "One",
        "",
        [
            Part("", "Picks", ""),
            Part("a", "A", "On a.[^1] <!-- private -->"),
            Part("b", "B", ""),
            Part("", "Others", "Under it, see [this]."),
            Part("c", "C", "On c."),
        ],
    )
    parts = [Part("a", "A", "on a"), Part("b", "B", "On b."), Part("c", "C", ""), Part("", "", "Bye.")]
    assert outline(BULLETS) == ("Mine", "Hello.", parts)


def test_only_the_lines_concerned_change():
    assert edits.with_title(DRAFTED, "A: b") == DRAFTED.replace("One  # mine", '"A: b" # mine')
    assert edits.with_title(BULLETS, "Ours") == BULLETS.replace("# Mine", "# Ours")
    assert edits.with_title(BARE, "Ours") == f"---\ntitle: Ours\n---\n{BARE}"
    assert edits.with_introduction(DRAFTED, "Hi.\r\n") == DRAFTED.replace("## Picks", "Hi.\n\n## Picks")
    assert edits.with_introduction(BULLETS, "Hi.") == BULLETS.replace("Hello.", "Hi.")
    assert edits.with_comment(DRAFTED, "b", "New.") == DRAFTED.replace("## Others", "New.\n\n## Others")
    assert edits.with_comment(DRAFTED, "c", "") == DRAFTED.replace("On c.\n\n", "")
    assert edits.with_comment(BULLETS, "a", "new") == BULLETS.replace("on a", "new")
    assert edits.without(DRAFTED, "b") == DRAFTED.replace(f"### {B}\n\n", "")
    assert edits.without(NUMBERED, "c") == NUMBERED.replace(f"3. {C}\n", "")


def test_a_paper_moves_over_a_heading_and_stops_at_the_ends():
    down = edits.moved(DRAFTED, "b", 1)
    assert order(down) == ["Picks", "a", "Others", "b", "c"] and edits.moved(down, "b", -1) == DRAFTED
    assert edits.moved(DRAFTED, "c", 1) == DRAFTED and edits.moved(BULLETS, "a", -1) == BULLETS


@quickly
@given(st.sampled_from(LAYOUTS), st.sampled_from(["", *"abc"]), typed(LINES + OPEN_ENDS))
def test_what_is_typed_comes_back_and_touches_no_other_paper(text, slug, new):
    before = outline(text)
    try:
        edited = edits.with_comment(text, slug, new) if slug else edits.with_introduction(text, new)
    except ShelfError:
        assert set(new.split("\n")) & set(OPEN_ENDS)
        return
    parts = [part._replace(comment=new) if slug and part.slug == slug else part for part in before.parts]
    assert outline(edited) == (before.title, before.introduction if slug else new, parts)
    others = [
        [(one, said.partition("\n\n[")[0]) for one, said in read(it) if one not in ("", slug)] for it in (text, edited)
    ]
    assert others[0] == others[1]


@quickly
@given(
    st.sampled_from(LAYOUTS),
    typed(LINES),
    st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([-1, 1])), max_size=4),
)
def test_comments_follow_their_papers_through_moves_and_a_cut(text, comment, moves):
    text = edits.with_comment(text, "b", comment)
    parts = parts_of(text)
    for slug, step in moves:
        text, at = edits.moved(text, slug, step), [part.slug for part in parts].index(slug)
        parts.insert(max(at + step, 0), parts.pop(at))
    assert parts_of(text) == parts
    cut = edits.without(text, "b")
    assert parts_of(cut) == [part for part in parts if part.slug != "b"]
    assert not any(word in said for _, said in read(cut) for word in ("ords", "hush"))
    back = edits.with_links(cut, [B], "Picks")
    back = edits.with_comment_back(back, "b", "b") if comment else back
    assert sorted(parts_of(back)) == sorted(parts) and not edits.comments_set_aside(back)


@pytest.mark.parametrize(("new", "remedy"), [("```py\nx", "```"), ("So <!-- hush", "-->"), ("So %% hush", "%%")])
def test_an_open_end_is_refused(new, remedy):
    with pytest.raises(ShelfError) as error:
        edits.with_comment(DRAFTED, "a", new)
    assert "never ends" in error.value.problems[0].cause and remedy in error.value.problems[0].remedy


def test_what_no_file_can_hold_is_replaced():
    assert outline(edits.with_introduction(DRAFTED, "a\0b\ud800")).introduction == "a\ufffdb\ufffd"


def test_each_comment_keeps_its_own_footnote():
    text = edits.with_comment(DRAFTED, "b", "On b.[^1]\n\n[^1]: Another.")
    said = dict(read(text))
    assert "A footnote." in said["a"] and "Another." in said["b"] and "Another." not in said["a"]
