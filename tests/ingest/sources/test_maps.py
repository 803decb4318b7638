def test_a_map_holds_for_what_is_fetched(site, service):
    row = "Title,Authors,Where shown\n{},Ada Example,Pebble Days\n"
    site.ingest(row.format("Sorting Pebbles by Weight"), "--map", "Where shown=series")
    service.faults = {1: (200, {}, row.format("Counting Shells at Low Tide"))}
    site.ok("fetch", "--feed", f"{service.url}/list.csv")
    assert [paper["series"] for paper in site.papers()] == ["Pebble Days", "Pebble Days"]
