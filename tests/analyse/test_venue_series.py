"""Which spellings of a venue share a page, and what `keep` and `list` make of names."""

import pytest

from tests.support import made_up

DAYS = "Kiel, Germany, June 5-7"
ONE_VENUE = {
    "SWS": [
        f"Proceedings of the 31st ACM SIGPLAN-SIGACT Symposium on Wet Sand, SWS 2004, {DAYS}, 2004",
        f"Conference Record of SWS'96: The 23rd ACM Symposium on Wet Sand, Papers Presented, {DAYS}, 1996",
        f"Proceedings of the Ninth Annual Symposium on Wet Sand (SWS '94), {DAYS}, 1994",
        "Conference Record of the Twenty-First Annual ACM Symposium on Wet Sand, Oslo, Norway, January 1993",
        "Wet Sand - 8th International Symposium, SWS 2019, Held as Part of the Joint Conferences on Shores, JCS 2019",
        "2021 IEEE INTERNATIONAL SYMPOSIUM ON WET SAND (SWS)",
        "SWS 2016, Nara, Japan",
        "SWS 2024 Poster",
        "Proc. SWS",
    ],
    "DUNE": ["Workshop on Dunes and Nests, DUNE@SWS 2018", f"3rd Workshop on Dunes and Nests, DUNE 2011, {DAYS}"],
    "JWS": ["Journal of Wet Sand (JWS)", "JWS"],
    "ACM Conference on Kelp": [f"Proceedings of the {nth} ACM Conference on Kelp" for nth in ("Ninth", "Twelfth")],
    "Transactions on Salt and Spray": ["Trans. Salt Spray", "Transactions on Salt and Spray", "Trans. on Salt & Spr."],
}
APART = [
    "SWS 2019 Workshop",
    "Workshop on Gulls, SWS 2019",
    "Symposium on Wet Sand (SWS) Workshops",
    "Symposium on Wet Sand (SWS) Workshop",
    "Companion of the Symposium on Wet Sand, SWS 2020",
    "Findings of SWS 2020",
    "Journal of Dry Sand",
    "Conference on Dry Sand",
    "Conference on Tide Engineering (CTE)",
    "Conference on Timber Engineering (CTE)",
    "IEEE International Conference on Mud",
    "SIAM International Conference on Mud",
    "Conference on Gravel (IEEE)",
    "Conference on Gravel and Stones (IEEE)",
    "Symposium on Microalgae, MICRO 2020",
    "IEEE MICRO",
    "Micro",
    "Shell Rev. A",
    "Shell Review Applied",
    "J. Geol.",
    "Journal of Geology",
    "Journal of Geolocation",
]


@pytest.fixture(scope="module")
def shelf(lasting_site):
    site, venues = lasting_site(), [*(venue for spellings in ONE_VENUE.values() for venue in spellings), *APART]
    site.ingest([paper | {"venue": venue} for paper, venue in zip(made_up(len(venues)), venues, strict=True)])
    site.build()
    return site


def test_spellings_share_a_page_only_if_they_are_one_venue(shelf):
    listed = [link.text.rpartition(" ")[::2] for link in shelf.page("venues").select(".name-index a")]
    assert {name: int(size) for name, size in listed if size != "1"} == {
        name: len(all) for name, all in ONE_VENUE.items()
    }
    assert len(listed) == len(ONE_VENUE) + len(APART)
    shelf.ok("check", "--strict")


def test_the_name_of_a_page_finds_its_papers(shelf):
    for name, spellings in ONE_VENUE.items():
        assert {paper["venue"] for paper in shelf.ok("list", f'venue:"{name}"', "--json").json} == set(spellings)


def test_the_owners_name_for_an_acronym_takes_its_spellings(site):
    site.write("content/names.yml", "venues:\n  Sands: [SWS]\n  Proc. SWS: []\n")
    site.ingest([paper | {"venue": venue} for paper, venue in zip(made_up(9), ONE_VENUE["SWS"], strict=True)])
    site.build()
    assert [link.text for link in site.page("venues").select(".name-index a")] == ["Proc. SWS 1", "Sands 8"]


def test_keep_knows_an_acronym_and_a_person(site):
    facts = [{"venue": ONE_VENUE["SWS"][0]}, {"venue": APART[1]}, {"authors": ["Lu Yang"]}, {"authors": ["Yang Li"]}]
    papers = [paper | more for paper, more in zip(made_up(4), facts, strict=True)]
    kept = site.read(papers, "--keep", 'venue:SWS OR author:"L. Yang"')
    assert [paper["title"] for paper in kept] == [papers[0]["title"], papers[2]["title"]]


def test_list_gives_the_exact_name_first(grove):
    def first(query):
        return grove.ok("list", query, "--limit", "1", "--json").json[0]["slug"].partition("-")[0]

    assert [first(f'author:"{name}"') for name in ("Jun Hao", "J. Hao", "Hao Jun")] == ["larch", "oak", "pine"]
