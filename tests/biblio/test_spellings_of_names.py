"""How lists of people are split, and names taken apart."""

import pytest

from site_builder.biblio import name_lists, names


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("Ada Example1,2*, Bo Sample†, PhD", ["Example, Ada", "Sample, Bo"]),
        ("Dr. Ada van der Example and Bo Sample, Jr.", ["van der Example, Ada", "Sample, Bo, Jr."]),
        ("Example AB, Sample C Jr; Shore Study Group", ["Example, AB", "Sample, C, Jr", "Shore Study Group,"]),
        ("Example A., Sample B.", ["Example, A.", "Sample, B."]),
        ("A., Example, Ada; B.C., Sample, Ben Carl", ["Example, Ada", "Sample, Ben Carl"]),
        ("Ada Example 0001, Cy Test III", ["Example, Ada", "Test, Cy, III"]),
        ("王, 力", ["王, 力"]),
        ("王力, 李明", ["王力", "李明"]),
    ],
)
def test_the_spellings_of_names(text, people):
    assert [name.family_first for name in names.tidy(name_lists.split_authors(text))] == people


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


@pytest.mark.parametrize(
    ("written", "given"),
    [("EXAMPLE, JD", "J. D."), ("EXAMPLE, ADA", "ADA"), ("Example, Ada B.C.", "Ada B. C."), ("Test, J.-P.", "J.-P.")],
)
def test_initials(written, given):
    assert names.with_initials_apart(names.parse(written)).given == given
