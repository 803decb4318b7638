"""Page ranges in the RIS export."""

import json

import pytest
import rispy

from tests.support import Site


@pytest.mark.parametrize(
    ("pages", "first", "last"),
    [
        ("12-19", "12", "19"),
        ("1199-203", "1199", "1203"),
        ("123-9; discussion 130-1", "123", "129"),
        ("e7", "e7", None),
    ],
)
def test_the_last_page_is_written_in_full_and_the_range_comes_back(site, tmp_path, pages, first, last):
    site.ingest(json.dumps([{"title": "Reefs in Warm Water", "year": 2020, "pages": pages}]), name="papers.json")
    exported = site.ok("export", "--format", "ris").out
    (entry,) = rispy.loads(exported)
    assert (entry["start_page"], entry.get("end_page")) == (first, last)

    other = Site(tmp_path / "other")
    other.ingest(exported, name="papers.ris")
    assert other.paper()["pages"] == site.paper()["pages"]
