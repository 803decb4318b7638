"""The shipped search client, in a real browser."""

import pytest
from playwright.sync_api import expect

from site_builder.text.words import american, words
from tests.support import CORAL, PREFILL, ROUNDING, made_up, shared_json
from tests.support.internals import scale_down

SEARCH = "async ([url, query, limit]) => (await import(url + 'search/api.js')).search(query, { limit })"
PAPERS = [
    PREFILL | {"arxiv": "2503.10000", "date": "2025", "authors": ["Zoë Example"], "former_titles": ["Weaving Prompts"]},
    ROUNDING | {"doi": "10.1234/Round.7", "date": "2024", "organization": "Acme Labs"},
    CORAL,
    {"title": "Templates in C++"},
    {"title": "Pointers in C"},
    {"title": "S*: Test-Time Search"},
    {"title": "The I/O Cost of Sorting"},
    {"title": "Mélange of μ-Recursive Behaviour"},
    {"title": "ThunderPuppies-2: Tiles"},
    {
        "title": "Storm Watching",
        "abstract": "We keep a KV cache behind the memory wall, with flash storage for Llama 3.",
    },
    {"title": "Bricks", "abstract": "A wall of memory is what we build from the constructor."},
    {"title": "Memory"},
    {"title": "Memory, Memory and More Memory: A Memory Study"},
    {"title": "大规模语言模型的推理加速"},
    {"title": "ニューラルネットワークの学習"},
    {"title": "Обучение нейронных сетей"},
]
FIRST = {
    "C++": "Templates",
    "s*": "S*",
    "i/o": "The I/O",
    "melange": "Mélange",
    "mu recursive": "Mélange",
    "behavior": "Mélange",
    "quantisation": "Careful",
    "quantizing ": "Careful",
    "puppies": "Thunder",
    "thunder puppies": "Thunder",
    "thunderpuppies2": "Thunder",
    "thunderpuppies7": "Thunder",
    "thunderp": "Thunder",
    "kvcache": "Storm",
    "llama3": "Storm",
    "testtime": "S*",
    "moonlihgt": "Coral",
    "noonlight ": "Coral",
    "memory": "Memory",
    "memory flash": "Storm",
    "constructor": "Bricks",
    "推理": "大规模",
    "ネットワーク": "ニューラル",
    "нейронных": "Обучение",
    "zoe": "Chunked",
    "acme": "Careful",
    "weaving prompts": "Chunked",
    "arXiv:2503.10000v2": "Chunked",
    "https://doi.org/10.1234/round.7": "Careful",
    "aardvark": "Coral",
    "why would harbour lights change when the reefs release eggs at night": "Coral",
}
TOTALS = {
    '"memory wall"': 1,
    '"wall of memory"': 1,
    "wall -flash": 1,
    'wall -"kv cache"': 1,
    "topic:quantization": 1,
    "author:example": 1,
    "year:2024-2025 topic:quantization": 1,
    "has:code -year:2024": 0,
    "zzqqxx": 0,
    "": 0,
    '" ( * \\ : ^ ~ +': 0,
    "__proto__ toString valueOf": 0,
}


@pytest.fixture(scope="module")
def shelf(lasting_site):
    site = lasting_site()
    site.ingest([*PAPERS, *made_up(90)])
    site.append("content/papers/coral-spawning-under-moonlight.md", "\nAn *aardvark* told me.\n")
    with pytest.MonkeyPatch.context() as patch:  # As many files as a large site has.
        scale_down(patch, shard_bytes=400, open_shard_bytes=400, sealed_at_once=1, words_a_bucket=50)
        site.build()
    return site


def searcher(page, url):
    page.goto(url)
    return lambda query, limit=10: page.evaluate(SEARCH, [url, query, limit])


def test_what_comes_first(shelf, url_of, page):
    search = searcher(page, url_of(shelf))
    titles = {query: [hit["title"] for hit in search(query)["results"]] or [""] for query in FIRST}
    assert {query: found[0][: len(FIRST[query])] for query, found in titles.items()} == FIRST
    assert titles["memory"][0] == "Memory" and "Pointers in C" not in titles["C++"]


def test_operators_and_odd_input(shelf, url_of, page):
    search = searcher(page, url_of(shelf))
    assert {query: search(query)["total"] for query in TOTALS} == TOTALS


def test_the_shape_of_a_result(shelf, url_of, page):
    search = searcher(page, url_of(shelf))
    slug = "coral-spawning-under-moonlight"
    assert search("aardvark") == {
        "total": 1,
        "results": [
            {
                "slug": slug,
                "url": f"{url_of(shelf)}papers/{slug}/",
                "title": CORAL["title"],
                "snippet": "An aardvark told me.",
            }
        ],
    }
    assert [len(search("gene", limit)["results"]) for limit in (0, 3, 500)] == [0, 3, search("gene")["total"]]


def test_the_shared_cases(real_site, url_of, page):
    search = searcher(page, url_of(real_site))
    for case in shared_json("cases/search.json"):
        found = search(case["q"])
        titles = [hit["title"] for hit in found["results"]]
        assert found["total"] == case.get("total", found["total"]), case
        assert "first" not in case or case["first"] in titles[0], case
        assert all(any(part in title for title in titles) for part in case.get("top", [])), case


def test_both_languages_fold_words_alike(shelf, url_of, page):
    table = {
        "Mélange's Straße, ÆON": ["melange", "strasse", "aeon"],
        "C++17 C# S* a+b I/O and/or": ["c++", "17", "c#", "s*", "a", "b", "i/o", "and", "or"],
        "μP Σ λόγος D²MoE ﬁn": ["mu", "p", "sigma", "λογοσ", "d2moe", "fin"],
        "GPU加速 ガ・한 Йод": ["gpu", "加", "速", "ガ", "한", "иод"],
        "snake_case 3.5 🙂 𝐁old": ["snake", "case", "3", "5", "bold"],
    }
    page.goto(url_of(shelf))
    in_browser = page.evaluate(
        "async ([url, texts]) => texts.map((await import(url + 'search/words.js')).words)", [url_of(shelf), list(table)]
    )
    assert in_browser == list(map(words, table)) == list(table.values())
    british = "optimised analysing colours centre modelling catalogue haematology noise"
    assert (
        " ".join(map(american, british.split()))
        == "optimized analyzing colors center modeling catalog hematology noise"
    )


def test_typing_filters_and_history(shelf, url_of, page):
    page.goto(f"{url_of(shelf)}search/")
    results, status = page.locator("[data-results] [data-paper]"), page.locator("[data-status]")
    page.locator("[name=q]").press_sequentially("chromatni")
    expect(status).to_contain_text("“chromatin” instead of “chromatni”")
    expect(results).to_have_count(10)
    expect(page.locator("[data-results] mark").first).to_have_text("chromatin", ignore_case=True)
    page.get_by_text("More results").click()
    expect(results).to_have_count(30)
    page.select_option("[name=sort]", "date")
    expect(results.first.locator("time")).to_have_text("2024")
    page.select_option("[name=year]", label="2016 (3)")
    expect(results).to_have_count(3)
    page.reload()
    expect(results).to_have_count(3)
    page.check("[name=code]")
    expect(status).to_contain_text("No results with these filters")
    page.go_back()
    expect(results).to_have_count(3)
    slug = results.nth(1).get_attribute("data-paper")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        (
            page.locator("[name=q]") if page.evaluate("!document.activeElement.closest('.card')") else page.keyboard
        ).press(key)
    page.wait_for_url(f"**/papers/{slug}/")


def test_the_box_on_every_page(shelf, url_of, page):
    page.goto(f"{url_of(shelf)}topics/")
    page.keyboard.press("/")
    page.keyboard.type("moonli")
    expect(page.locator("[data-results] [data-paper]")).to_have_text([CORAL["title"]])
    page.keyboard.press("Enter")
    page.wait_for_url("**/search/?q=moonli")


def test_a_slow_reply_never_replaces_a_later_one(shelf, url_of, page):
    held = []
    page.route("**/papers/coral-spawning-under-moonlight/", lambda route: held.append(route))
    with page.expect_request("**/papers/coral-spawning-under-moonlight/"):
        page.goto(f"{url_of(shelf)}search/?q=moonlight")
    page.fill("[name=q]", "templates")
    expect(page.locator("[data-results] h3")).to_have_text(["Templates in C++"])
    held[0].continue_()
    page.wait_for_timeout(400)
    expect(page.locator("[data-results] h3")).to_have_text(["Templates in C++"])


def test_a_failed_request_and_a_redeployed_site(site, url_of, page):
    site.ingest([CORAL])
    site.build()
    (site.public / "search/index.json").rename(site.public / "away")
    page.goto(f"{url_of(site)}search/?q=coral")
    expect(page.locator("[data-status]")).to_contain_text("could not be loaded")
    site.build()
    page.get_by_text("Try again").click()
    expect(page.locator("[data-paper]")).to_have_count(1)
    site.ingest([PREFILL])
    site.build()
    page.fill("[name=q]", '"steady pace" prefil')
    expect(page.locator("[data-results] h3")).to_have_text([PREFILL["title"]])
    page.errors.clear()  # The missing files.
