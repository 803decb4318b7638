import re
from collections import Counter

import pytest

from tests.support import CORAL, made_up

RULES = """# My own topics
reefs:
  name: Reefs  # keep this
  phrases: [coral reef, bleach*, colour change]
  hints: [lagoon, polyp]
  exclude: [hair bleaching]
  categories: [q-bio.*]
"""


def test_rules(site):
    site.write("content/topics.yml", RULES)
    cases = [
        ({"title": "Coral-Reefs of the North"}, True),
        ({"title": "Color Changes"}, True),
        ({"title": "Twice", "abstract": "Bleached stones lie by the coral reef."}, True),
        ({"title": "Once", "abstract": "Our method also runs near a coral reef."}, False),
        ({"title": "With hints", "abstract": "A polyp in a lagoon of a coral reef is a polyp."}, True),
        ({"title": "Hair Bleaching near a Coral Reef"}, False),
        ({"title": "Masked", "abstract": "Hair bleaching is old, and hair bleaching is cheap."}, False),
        ({"title": "Of Coral", "abstract": "Reef and coral. And so on."}, False),
        ({"title": "Filed", "categories": ["q-bio.PE"]}, True),
        ({"title": "Tagged", "topics": ["Reefs", "other"]}, True),
    ]
    assert [paper["topics"] for paper in site.read([record for record, _ in cases])] == [
        ["reefs"] * is_in for _, is_in in cases
    ]
    site.build()
    assert "“bleached” and “coral reef” in the abstract" in site.page("topics/reefs").text
    assert len(site.page("topics/unsorted").select("[data-paper]")) == 4


def test_the_owner_overrules_the_rules(site):
    site.write(
        "content/papers/a.md", "---\ntitle: Quantization of Weights\ntopics: [theory]\nnot_topics: quantization\n---\n"
    )
    assert site.paper()["topics"] == ["theory"]


def test_suggest_finds_the_subjects_and_its_rules_apply_to_later_papers(site):
    site.write("content/topics.yml", RULES.replace("coral reef, bleach*, ", ""))
    assert "topics suggest" in site.ok("ingest", site.dump(made_up(60))).out
    before = (site.content / "topics.yml").read_text()
    subject = {paper["slug"]: paper["venue"] for paper in site.papers()}
    found = site.ok("topics", "suggest", "--count", "3", "--write", "--json").json
    assert sorted(tuple(Counter(map(subject.get, topic["papers"])).items()) for topic in found) == [
        (("bird", 20),),
        (("gene", 20),),
        (("reef", 20),),
    ]
    after = (site.content / "topics.yml").read_text()
    assert after.startswith(before)
    site.ok("topics", "suggest", "--count", "3", "--write")
    assert (site.content / "topics.yml").read_text() == after
    topic_of = {subject[topic["papers"][0]]: topic["slug"] for topic in found}
    later = site.read(made_up(30, seed=1))[60:]
    assert sum(topic_of[paper["venue"]] in paper["topics"] for paper in later) >= 25


def test_suggest_on_almost_nothing(site):
    assert site.ok("topics", "suggest", "--json").json == []
    slugs = [paper["slug"] for paper in site.read([CORAL, {"title": "Of"}, *made_up(6)])]
    found = site.ok("topics", "suggest", "--count", "99", "--json").json
    grouped = [slug for topic in found for slug in topic["papers"]]
    assert len(found) >= 3 and all(topic["papers"] and topic["terms"] for topic in found)
    assert len(grouped) == len(set(grouped)) and set(slugs[2:]) <= set(grouped) and "of" not in grouped


def test_a_suggested_name_is_a_whole_phrase_of_its_papers(site):
    phrases = ["bone marrow mesenchymal stem cells", "mRNA vaccines", "Markov chains"]
    frames = ["We study {} in {}.", "Little is known of {}, or of {}.", "How do {} differ from {}?"]
    papers = [
        {"title": f"On {phrase} in {word}", "abstract": frame.format(phrase, word)}
        for number, phrase in enumerate(phrases)
        for frame, word in zip(frames * 4, (paper["title"].split(":")[0] for paper in made_up(12, number)), strict=True)
    ]
    site.ingest(papers)
    names = {topic["name"] for topic in site.ok("topics", "suggest", "--count", "3", "--json").json}
    assert names == {"Bone marrow mesenchymal stem cells", "mRNA vaccines", "Markov chains"}


def members(site, slug):
    return sorted(paper["slug"] for paper in site.papers() if slug in paper["topics"])


def f1(shown, held):
    return 2 * len({*shown} & {*held}) / (len(shown) + len(held))


@pytest.mark.parametrize(("count", "fewest"), [(3, 3), (7, 2)])
def test_a_written_topic_holds_what_was_shown_and_is_named_for_most_of_it(site, count, fewest):
    """There are three subjects. Seven groups cut them at random, and a part that no rule can hold is left out."""
    site.write("content/topics.yml", RULES)
    text = {paper["slug"]: f"{paper['title']} {paper['abstract']}".lower() for paper in site.read(made_up(90))}
    found = site.ok("topics", "suggest", "--count", count, "--write", "--json").json
    assert len(found) >= fewest
    for topic in found:
        held = members(site, topic["slug"])
        assert held == topic["holds"] and f1(topic["papers"], held) >= 0.7
        parts = [part.removesuffix("s") for part in topic["name"].lower().replace(" and ", ", ").split(", ")]
        assert sum(any(part in text[slug] for part in parts) for slug in held) > len(held) / 2


def on_subjects(*subjects):
    names = (paper["title"].split(":")[0] for paper in made_up(12 * len(subjects)))
    return [{"title": f"{next(names)}: {subject}"} for subject in subjects for _ in range(12)]


def test_suggest_shows_titles_and_leaves_the_owners_topics_alone(site):
    mine = "wet:\n  name: Wet things\n  phrases: [coral reef]\nsongbirds:\n  phrases: [canary]\n"
    site.write("content/topics.yml", mine)
    site.ingest(on_subjects("coral reefs", "songbirds, nests", "gene editing"))
    result = site.ok("topics", "suggest", "--count", "3", "--write")
    assert len(re.findall(r"- \w+: gene editing\n", result.out)) == 3
    assert "Takes 12 of these and 0 others, by: gene editing\n" in result.out
    assert "Your topic `wet` already holds 12 of these and 0 others." in result.out
    assert "Added 2 topics" in result.err
    assert (site.content / "topics.yml").read_text().startswith(mine)
    assert [len(members(site, slug)) for slug in ("songbirds", "nests", "gene-editing")] == [0, 12, 12]


def test_a_word_that_parts_the_papers_by_chance_is_no_rule(site):
    papers = on_subjects("coral reefs", "gene editing")
    for paper in papers[:4]:
        paper["abstract"] = "The decline was mild, or mild at first. We name it alpha. It is alpha."
    site.ingest(papers)
    found = site.ok("topics", "suggest", "--count", "2", "--write", "--json").json
    later = site.read([{"title": "Mild Winters in Alpha"}, {"title": "Saving Coral Reefs"}])[-2:]
    assert sorted(topic["terms"] for topic in found) == [["coral reefs"], ["gene editing"]]
    assert [paper["topics"] for paper in later] == [[], ["coral-reefs"]]


def test_a_group_without_a_common_subject_is_not_suggested(site):
    subjects = ("coral reefs", "gene editing", "songbirds", "glaciers", "volcanoes", "comets", "bees", "fossils")
    site.write("content/topics.yml", "")
    site.ingest(on_subjects(*subjects))
    assert "No topics were found" in site.ok("topics", "suggest", "--count", "1", "--write").err
    assert not (site.content / "topics.yml").read_text()


def test_suggest_in_a_script_without_spaces(site):
    places = "北京 上海 南方 高原 海岛 森林 草地 沙漠 湖泊 城市 农村 山区".split()
    subjects = ["珊瑚礁", "基因编辑"]
    site.ingest([{"title": f"{place}的{subjects[number % 2]}"} for number, place in enumerate(places)])
    found = site.ok("topics", "suggest", "--count", "2", "--write", "--json").json
    assert {topic["name"]: len(members(site, topic["slug"])) for topic in found} == {"珊瑚礁": 6, "基因编辑": 6}
