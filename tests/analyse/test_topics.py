from collections import Counter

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
