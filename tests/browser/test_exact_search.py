"""The browser finds the same papers as `list`, and reads words as the index does."""

import json
import zlib

from site_builder.biblio.venues import venue_key
from site_builder.text.words import words
from tests.support import made_up, tree
from tests.support.internals import IRREGULAR_PLURALS, exact_form, scale_down, stem
from tests.support.queries import PAPERS, TABLE, named

SEARCH = """async ([url, queries]) => {
  const { search } = await import(url + "search/api.js");
  const found = [];
  for (const query of queries) found.push(await search(query, { limit: 200 }));
  return found;
}"""


def answers(page, url, queries):
    page.goto(url)
    return dict(zip(queries, page.evaluate(SEARCH, [url, list(queries)]), strict=True))


def test_the_table_through_the_browser(grove, url_of, page):
    found = answers(page, url_of(grove), TABLE)
    assert {query: named(one["results"][: one["total"]]) for query, one in found.items()} == TABLE


def test_private_words_are_not_in_the_index(grove, url_of, page):
    assert grove.ok("list", "ivy", "--json").json[0]["source_notes"] == ["A private limpet."]
    assert [one["results"] for one in answers(page, url_of(grove), ["limpet", "urchin"]).values()] == [[], []]
    files = tree(grove.public / "search")
    lexicon_and_all = b"".join(zlib.decompress(data) if path.endswith(".bin") else data for path, data in files.items())
    assert b"kelp" in lexicon_and_all and b"limpet" not in lexicon_and_all and b"urchin" not in lexicon_and_all


def test_exact_words_and_neighbours_lead_and_a_shared_typo_is_corrected(site, url_of, page):
    papers = {
        "Stems: Generic Modelling, Generated Models": "Generators generate models, and modelling is generic.",
        "Apart: Shells": "One model is small and another is general, as we show on sand and on stones.",
        "Together: Pebbles": "One general model is small and another is not, as we show on mud and on rocks.",
        "Lacking: General General General": "",
        "Typo: Specualtive Dreams": "",
        "Right: Speculative Fiction": "",
        "Sound: Speculative Markets": "",
    }
    site.ingest([{"title": title, "abstract": abstract} for title, abstract in papers.items()])
    site.build()
    ranked, corrected = answers(page, url_of(site), ["general model", "specualtive"]).values()
    assert [named([hit]) for hit in ranked["results"]] == ["together", "apart", "stems", "lacking"]
    assert ranked["total"] == 3
    assert named(corrected["results"]) == "right sound typo"


def test_sealed_and_recent_papers_are_searched_as_one(site, url_of, page, monkeypatch):
    scale_down(monkeypatch, sealed_at_once=32)
    sealed = [
        {"title": "Alder: A KV Cache of Universal Tides", "authors": ["Ada Example"], "date": "1990"},
        {"title": "Birch: Rockpools", "abstract": "The university library has barnacles."},
    ]
    recent = [
        {"title": "Cedar: KVCache in a Rock Pool", "authors": ["Ada Example"], "date": "1990"},
        {"title": "Elder: Limpets", "abstract": "A universe of tides, a university library and universal tides."},
    ]
    site.ingest([*sealed, *made_up(30), *recent])
    site.build()
    table = {
        "kvcache": "alder cedar",
        "rockpool": "birch cedar",
        '"universal tides"': "alder elder",
        '"university library"': "birch elder",
        '"universe"': "elder",
        '"universe library"': "",
        "univers*": "alder birch elder",
        "author:example": "alder cedar",
        "year:1990": "alder cedar",
        "barnacels": "birch",
        "lipmets": "elder",
    }
    found = answers(page, url_of(site), table)
    assert {query: " ".join(sorted(named(one["results"]).split())) for query, one in found.items()} == table
    assert len(json.loads((site.public / "search/index.json").read_bytes())["segments"]) == 2


def test_a_snippet_does_not_end_inside_the_last_word(site, url_of, page):
    abstract = f"Kelp {'and sand ' * 24}in lagoons."
    site.ingest([{"title": "Shores", "abstract": abstract}])
    site.build()
    assert answers(page, url_of(site), ["kelp"])["kelp"]["results"][0]["snippet"] == abstract


def in_both_languages(page, url, vocabulary):
    script = """async ([url, words]) => {
      const index = await (await import(url + "search/index.js")).Index.open();
      const { exactForm, stem } = await import(url + "search/stems.js");
      return words.map((word) => [exactForm(index, word), stem(index, word)]);
    }"""
    page.goto(url)
    in_browser = dict(zip(vocabulary, page.evaluate(script, [url, vocabulary]), strict=True))
    return in_browser, {word: [exact_form(word), stem(word)] for word in vocabulary}


def test_both_languages_stem_alike(grove, url_of, page):
    roots = ["hop", "relate", "colour", "analys", "sky", "agree", "general", "control", "be", "it", "fizz", "y"]
    endings = "s es ies ed ing ly ation ational ization iveness fulness alism ement ion ability ical ous e ll y"
    vocabulary = [root + ending for root in roots for ending in ("", *endings.split())]
    vocabulary += [word for pair in IRREGULAR_PLURALS for word in pair]
    in_browser, in_python = in_both_languages(page, url_of(grove), vocabulary)
    assert in_browser == in_python


def test_both_languages_stem_real_abstracts_alike(real_site, url_of, page):
    vocabulary = sorted({word for paper in real_site.papers() for word in words(paper["abstract"])})
    in_browser, in_python = in_both_languages(page, url_of(real_site), vocabulary)
    assert in_browser == in_python


def test_both_languages_know_a_series_alike(grove, url_of, page):
    venues = [paper["venue"] for paper in PAPERS] + ["The Cell", "Sand & Stone", "19th Century Tides", "2020", "X, May"]
    page.goto(url_of(grove))
    script = "async ([url, venues]) => venues.map((await import(url + 'search/venues.js')).venueKey)"
    assert page.evaluate(script, [url_of(grove), venues]) == list(map(venue_key, venues))
