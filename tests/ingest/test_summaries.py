"""Short titles, summaries and a search engine's excerpts."""

import email
import json
import shutil

import pytest

from tests.support import BASE, CORAL, PREFILL, REPOSITORY, SERVING

MACHINE, HUMAN = "A machine finds that prompts are cut.", "Cut your prompts."
NAMED = PREFILL | {"short_title": "Weavelet", "tldr": HUMAN}


def hugging_face(**more):
    paper = {"id": "2503.10000", "title": PREFILL["title"], "summary": PREFILL["abstract"], "ai_summary": MACHINE}
    return json.dumps([{"paper": paper | more}])


def shown(site):
    """Returns the card, the page, the feed and both parts of a mail."""
    site.write(
        "content/editions/one.md", f"---\ntitle: One\ndate: 2025-01-01\n---\n\n- [Paper](../papers/{SERVING}.md)\n"
    )
    site.build()
    mail = site.ok("export", "--format", "email", "--edition", "one", "--base-url", BASE).out
    message = email.message_from_string(mail)
    parts = [part.get_payload(decode=True).decode() for part in message.walk() if not part.is_multipart()]
    card, page = site.page("").select_one(".card"), site.page(f"papers/{SERVING}").select_one(".paper")
    texts = [card.get_text(), page.get_text(), (site.public / "feed.xml").read_text("utf-8"), *parts]
    return [" ".join(text.split()) for text in texts]


@pytest.mark.parametrize(
    ("language", "mark"), [("en", "(machine-written)"), ("de", "(maschinell verfasst)"), ("zh", "（机器生成）")]
)
def test_a_machines_summary_is_marked_until_the_owner_rewrites_it(site, language, mark):
    site.append("content/site.yml", f"\nlanguage: {language}\n")
    site.ingest(hugging_face())
    assert site.paper()["abstract"] == PREFILL["abstract"]
    assert all(f"{MACHINE} {mark}" in text for text in shown(site))
    site.edit(SERVING, MACHINE, HUMAN)
    assert all(HUMAN in text and mark not in text for text in shown(site))
    site.ingest(hugging_face(ai_summary="Another."))
    assert (site.paper()["summary"], site.paper()["summary_by_machine"]) == (HUMAN, False)


@pytest.mark.parametrize("dumps", [(hugging_face(), [NAMED]), ([NAMED], hugging_face())])
def test_a_persons_summary_wins(site, dumps):
    for dump in dumps:
        site.ingest(dump)
    assert (site.paper()["summary"], site.paper()["summary_by_machine"]) == (HUMAN, False)


def test_a_short_title_is_shown_and_found(site):
    site.ingest([NAMED])
    card, page, _, *mail = shown(site)
    assert all("Weavelet" in text for text in (card, page, *mail))
    site.ingest([CORAL])
    assert "Weavelet" in site.ok("list", "weavelet").out


@pytest.mark.parametrize("abstract", [PREFILL["abstract"], ""])
@pytest.mark.parametrize("format", ["jsonl", "csv", "bibtex", "ris", "csl-json"])
def test_both_come_back_from_each_export(site, new_site, format, abstract):
    site.ingest([NAMED | {"abstract": abstract}])
    (paper,) = new_site().read(site.ok("export", "--format", format).out)
    assert (paper["short_title"], paper["summary"], paper["abstract"]) == ("Weavelet", HUMAN, abstract)


@pytest.mark.parametrize("release", ["released-1", "released-2"])
@pytest.mark.parametrize(
    "typed", ["summary: |\n  Mine,\n  in full.\nshort_title: 2048\n", "summary: [a, b]\nshort_title: {a: b}\n"]
)
def test_the_owners_keys_of_these_names_outlast_an_upgrade(site, release, typed):
    shutil.rmtree(site.content)
    shutil.copytree(REPOSITORY / "tests/fixtures" / release / "content", site.content)
    for file in (site.content / "papers").glob("*.md"):
        file.write_text(file.read_text("utf-8").replace("---\n", f"---\n{typed}", 1), "utf-8")
    papers = site.papers()
    site.build()
    site.ingest([{"title": paper["title"], "arxiv": paper["arxiv"], "tldr": HUMAN} for paper in papers])
    site.build()
    assert sum(typed in file.read_text("utf-8") for file in (site.content / "papers").iterdir()) == len(papers)
    after = {paper["slug"]: (paper["summary"], paper["extra"]) for paper in site.papers()}
    assert all(after[paper["slug"]] == (paper["summary"], paper["extra"]) for paper in papers)


EXCERPT = f"… {CORAL['abstract']} {CORAL['abstract']} …"


@pytest.mark.parametrize("order", [1, -1])
def test_an_abstract_replaces_a_longer_excerpt(site, order):
    for paper in [PREFILL, PREFILL | {"abstract": EXCERPT}][::order]:
        site.ingest([paper])
    assert (site.paper()["abstract"], site.paper()["is_snippet"]) == (PREFILL["abstract"], False)


def test_an_excerpt_joins_no_papers(site):
    shared = {"authors": ["Ada Example"], "abstract": CORAL["abstract"], "is_snippet": True}
    assert (
        site.ingest([shared | {"title": title} for title in (CORAL["title"], "Harbour Lights and Reefs")])["new"] == 2
    )
