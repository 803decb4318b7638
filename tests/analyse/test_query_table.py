"""The table of queries through `list`. The browser is held to the same table."""

from tests.support.queries import TABLE, named


def test_the_table_through_list(grove):
    assert {query: named(grove.ok("list", "--json", "--", query).json) for query in TABLE} == TABLE
