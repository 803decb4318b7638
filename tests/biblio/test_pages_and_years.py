"""Page ranges, and years of three digits."""

import pytest

from site_builder.biblio import dates, pages


@pytest.mark.parametrize(
    ("written", "ends"),
    [
        ("123-9; discussion 130-1", ("123", "129")),
        ("S12-9", ("S12", "S19")),
        ("98-102", ("98", "102")),
        ("e5", ("e5", "")),
    ],
)
def test_the_ends_of_pages(written, ends):
    assert pages.first_and_last(written) == ends


def test_early_years():
    assert list(map(dates.parse, ("987", "c. 150", "987-3-5", "0987"))) == ["0987", "0150", "0987-03-05", "0987"]
    with pytest.raises(ValueError, match="202"):
        dates.parse("202")
