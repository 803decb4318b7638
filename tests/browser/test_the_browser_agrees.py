"""The search's scripts know names, identifiers and venues as biblio/ does. Each table runs in both languages."""

from site_builder.analyse.query.identifiers import identifiers_in
from site_builder.biblio import name_matching, venues
from site_builder.biblio.dates import MONTH_NAMES

NAMES = ["Example AB", "Example, Ada", "EXAMPLE AB", "Ada della Example", "O'Example, A."]
NAMES += [
    "J.-P. Example III",
    "Example, Ada, Jr.",
    "Example A.M.",
    "王, 伟",
    "Wei Wong (王伟)",
    "Ada Ii",
    "A Example",
    "王*",
]
NAMES += [f"Example{others}" for others in (" et al.", ", et al", " et. al.", " et.al.", " and others", "; ET AL.")]
PASTED = [
    "arXiv:2501.10000v2",
    "https://arxiv.org/abs/hep-th/9901001",
    "10.48550/arXiv.2501.10000",
    "(doi:10.5555/Peb.1).",
    "https://example.org/doi/10.5555/peb.1/pdf?download=1",
    "https://doi.org/10.5555%2Fpeb.1",
    "PMID:12345678,23456789",
    "10.5555/a;10.5555/b",
    "pebbles",
    "<WWW.Example.org/A%20b/?z=1&utm_id=2&a#/route>.",
    "[page](https://example.org/x/index.html#top)",
    "node.js",
    "192.0.2.1/a?id=b_&c=1",
]
VENUES = ["SHORE 2023", "SHORE'23 Oral", "The Cell", "Proceedings of the 3rd Shore Workshop", "19th Century Tides"]
VENUES += [f"Shore Workshop, SHORE 2023, Kiel, {month} 5-7, 2023" for month in MONTH_NAMES]


def test_both_languages_answer_alike(site, url_of, page):
    site.ingest([{"title": "Sorting Wet Pebbles"}])
    site.build()
    page.goto(url_of(site))

    def in_browser(script, function, texts):
        call = "async ([url, name, texts]) => texts.map((await import(url))[name])"
        return page.evaluate(call, [f"{url_of(site)}search/{script}.js", function, texts])

    assert in_browser("names", "readingsOfName", NAMES) == list(map(name_matching.readings_of_name, NAMES))
    found = in_browser("identifiers", "identifiersIn", PASTED)
    assert list(map(set, found)) == [set(identifiers_in(text)) for text in PASTED]
    assert in_browser("venues", "venueKey", VENUES) == list(map(venues.venue_key, VENUES))
    meetings = in_browser("venues", "meetingAskedBy", VENUES)
    assert [meeting or "" for meeting in meetings] == list(map(venues.meeting_asked_by, VENUES))
