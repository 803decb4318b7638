"""No link that comes from a dump keeps its credentials, and nothing but the credentials is lost."""

import json
import shutil
from xml.sax.saxutils import escape

import pytest

from tests.support import CORAL, PREFILL, REEF, REPOSITORY, ROUNDING, SERVING, WEIGHTS, tree
from tests.support.links import KEPT, H


def leaks(folder):
    return [path for path, data in tree(folder).items() if b"s3cret" in data or "s3cret" in path]


LINK = "https://me:s3cret@files.example.org/a.pdf?id=7&casa_token=s3cret%3Ds3cret"
SAFE = f"{H}/a.pdf?id=7"
IN_TEX = LINK.replace("_", r"{\_}").replace("&", r"{\&}").replace("%", r"{\%}")
TITLE = CORAL["title"]
FORMATS = {
    "a.bib": f"@article{{a, title={{{TITLE}}}, url={{{LINK}}}, abstract={{At \\url{{{LINK}}}.}}, note={{{LINK}}}}}",
    "b.bib": f"@article{{a, title={{{TITLE}}}, url={{{LINK}}}, abstract={{At {IN_TEX}.}}}}",
    "a.ris": f"TY  - JOUR\nID  - {LINK}\nTI  - {TITLE}\nUR  - {LINK}\nN1  - From {LINK}\nKW  - {LINK}\nER  - \n",
    "a.csv": f"title,url,venue,publisher\n{TITLE},{LINK},{LINK},{LINK}\n",
    "a.json": json.dumps([{"id": LINK, "title": TITLE, "links": [{"url": LINK}], "abstract": escape(f"At {LINK}")}]),
    "a.md": f"# Papers\n\n- [{TITLE}]({LINK})\n",
    "a.yml": f"- title: {TITLE}\n  pdf: {LINK}\n",
    "rss?token=s3cret": f"<rss><channel><item><title>{TITLE}</title><link>{escape(LINK)}</link>"
    f"<guid>{escape(LINK)}</guid></item></channel></rss>",
}


@pytest.mark.parametrize("name", FORMATS)
def test_no_format_lets_a_credential_in(site, name):
    site.ingest(FORMATS[name], name=name)
    site.build()
    assert site.paper()["links"] == [SAFE] and not leaks(site.root)


def test_an_identifier_is_found_behind_a_proxy_and_before_a_token(site):
    proxied = CORAL | {"url": "https://doi-org.ezproxy.s3cret.example/10.5555/a"}
    papers = site.read([proxied, PREFILL | {"doi": "10.5555/b?casa_token=s3cret"}])
    assert [paper["doi"] for paper in papers] == ["10.5555/a", "10.5555/b"] and not leaks(site.content)


def test_a_backup_keeps_the_links_in_the_owners_notes(site, new_site):
    slug = site.read([CORAL])[0]["slug"]
    site.append(f"content/papers/{slug}.md", f"\nMine: {H}/a?token=shared\n")
    assert new_site().read(site.ok("export", "--format", "jsonl").out)[0]["notes"] == f"Mine: {H}/a?token=shared"


MINE = f"{H}/mine?token=shared"


@pytest.fixture
def old_site(site):
    """As it was written before links were cleaned: with edits, a merge and a dropped paper."""
    shutil.rmtree(site.content)
    shutil.copytree(REPOSITORY / "tests/fixtures/credentials-2/content", site.content)
    site.slugs = [REEF, SERVING, WEIGHTS, "other-words", "gone"]
    assert len(leaks(site.content)) > 6
    return site


def upgrade(site):
    """Upgrades the content from format 2, whichever it has. Returns whether a paper, dump or decision changed."""

    def stored():
        return {path: data for path, data in tree(site.content).items() if "/" in path}

    site.write("content/site.yml", "format: 2\n")
    before = stored()
    site.ok("reconcile")
    return stored() != before


def test_old_content_is_built_and_exported_without_its_credentials(old_site):
    before = tree(old_site.content)
    old_site.build()
    assert not leaks(old_site.public) and "s3cret" not in json.dumps(old_site.papers())
    assert MINE in str(old_site.page(f"papers/{old_site.slugs[0]}")) and tree(old_site.content) == before


def test_the_upgrade_cleans_what_came_from_dumps_and_makes_no_edit_of_it(old_site):
    site, as_built = old_site, old_site.papers()
    assert upgrade(site) and not leaks(site.content) and not upgrade(site)
    assert site.papers() == as_built
    coral, prefill, rounding = (next(one for one in site.papers() if one["slug"] == slug) for slug in site.slugs[:3])
    assert (sorted(coral["links"]), coral["edited"]) == ([SAFE, MINE], ["links"])
    assert prefill["abstract"].startswith(f"At {SAFE} I say more, as {MINE} does") and prefill["edited"] == ["abstract"]
    assert (rounding["venue"], rounding["edited"]) == (SAFE, [])
    for slug in site.slugs[3:]:
        site.ok("undo", slug)
    assert (
        not leaks(site.content)
        and [one["edited"] for one in site.papers() if one["slug"] in site.slugs[2:]] == [[]] * 3
    )


def test_the_upgrade_leaves_clean_content_as_it_is(site):
    site.ingest([CORAL | {"links": KEPT}, ROUNDING])
    assert not upgrade(site)


def test_content_of_format_1_is_built_without_its_credentials(site):
    paper = {"title": TITLE, "links": [LINK]}
    header = {"papershelf": 1, "id": "0" * 16, "name": "a.bib", "format": "bibtex", "added": "2025-07-18T09:30:00Z"}
    site.write("content/site.yml", "format: 1\n")
    site.write(
        "content/dumps/2025-a.jsonl", f"{json.dumps(header)}\n{json.dumps({'entry': 1, 'paper': 'a'} | paper)}\n"
    )
    site.write("content/papers/a.md", f"---\ntitle: {TITLE}\nlinks:\n  - {LINK}\n---\n")
    site.build()
    assert site.paper()["links"] == [SAFE] and not leaks(site.public)
    site.ok("reconcile")
    assert not leaks(site.content) and site.paper()["edited"] == []
