"""A paper reaches a subscriber once, and no two sites give their entries the same ids."""

import re
import shutil
import uuid
from xml.etree import ElementTree

import pytest

from tests.support import BASE, CORAL, PREFILL, REPOSITORY, ROUNDING, on_two_branches, tree

RELEASED = REPOSITORY / "tests/fixtures/released-1"
RECORD = "content/feed-entries.tsv"
ELSEWHERE = "https://elsewhere.example/"
CORAL_SLUG, PREFILL_SLUG = "coral-spawning-under-moonlight", "chunked-prefill-for-smooth-serving"
ROUNDING_SLUG = "careful-rounding-for-weight-quantization"


def entries(site, base_url=BASE):
    """Each entry's id, by the last part of its address."""
    before = tree(site.content)
    site.ok("build", "--base-url", base_url)
    assert tree(site.content) == before
    feeds = (ElementTree.parse(site.public / path) for path in ("feed.xml", "editions/feed.xml"))
    found = (entry for feed in feeds for entry in feed.findall("{*}entry"))
    return {entry.find("{*}link").get("href").split("/")[-2]: entry.findtext("{*}id") for entry in found}


def earlier_id(name):
    return uuid.uuid5(uuid.NAMESPACE_URL, f"papershelf:{name}").urn


def rename(site, slug, new):
    site.file(slug).rename(site.file(new))


def edition(site, name, text="Text."):
    site.write(f"content/editions/{name}.md", f"---\ntitle: Edition\ndate: 2026-06-01\n---\n\n{text}\n")


@pytest.fixture
def old_site(site):
    """As format 2 left it: it has a renamed paper, a merged one, one by hand and an edition, and no record."""
    site.ingest([CORAL, PREFILL])
    site.ingest([ROUNDING])
    rename(site, CORAL_SLUG, "coral")
    site.ok("merge", ROUNDING_SLUG, PREFILL_SLUG)
    site.write("content/papers/mine.md", "---\ntitle: Mine\naliases: [my-first]\n---\n")
    edition(site, "first")
    (site.root / RECORD).unlink()
    return site


def test_two_new_sites_share_no_id_and_keep_theirs(site, new_site):
    found = []
    for one in (site, new_site()):
        one.write("content/papers/mine.md", "---\ntitle: Mine\n---\n")
        edition(one, "first")
        by_hand = entries(one)
        one.ingest([CORAL])
        found.append(entries(one))
        assert found[-1].items() > by_hand.items()
    assert not set(found[0].values()) & set(found[1].values())
    site.write("content/site.yml", "title: Renamed\n")
    site.edit(CORAL_SLUG, "title: Coral", "title: Sponge")
    assert entries(site, ELSEWHERE) == found[0]


def test_a_renamed_paper_keeps_its_id(site):
    site.write("content/papers/mine.md", "---\ntitle: Mine\n---\n")
    site.ingest([CORAL])
    site.write("content/papers/later.md", f"---\ntitle: {ROUNDING['title']}\n---\n\n{ROUNDING['abstract']}\n")
    before = set(entries(site).values())
    rename(site, CORAL_SLUG, "coral")
    for slug in ("mine", "later"):
        site.edit(slug, "title:", f"aliases: [{slug}]\ntitle:")
        rename(site, slug, f"{slug}-renamed")
    assert set(entries(site).values()) == before
    site.ingest([PREFILL, ROUNDING])
    rename(site, "coral", "coral-again")
    assert set(entries(site).values()) - before == {entries(site)[PREFILL_SLUG]}


@pytest.mark.parametrize("keep", [0, 1])
def test_a_merged_paper_has_the_id_of_the_part_that_came_first(site, keep):
    site.ingest([CORAL])
    published, slugs = entries(site), [CORAL_SLUG, "prefill"]
    site.ingest([PREFILL])
    rename(site, PREFILL_SLUG, "prefill")
    apart = entries(site)
    site.ok("merge", slugs[keep], slugs[1 - keep])
    assert entries(site) == {slugs[keep]: published[CORAL_SLUG]}
    site.ok("undo", slugs[1 - keep])
    assert entries(site) == apart


def test_an_old_site_keeps_what_it_has_published(old_site):
    published = {slug: earlier_id(slug) for slug in ("coral", ROUNDING_SLUG, "mine")}
    published["first"] = earlier_id("editions/first/")
    assert entries(old_site) == published and "reconcile" in old_site.build()["notices"][0]["remedy"]
    old_site.ok("reconcile")
    assert entries(old_site) == published and old_site.build()["notices"] == []
    old_site.ingest([{"title": "New"}])
    edition(old_site, "second")
    now = entries(old_site)
    assert now.items() > published.items()
    assert now["new"] != earlier_id("new") and now["second"] != earlier_id("editions/second/")
    old_site.ok("undo", PREFILL_SLUG)
    old_site.ok("merge", "new", "coral")
    rename(old_site, "new", "newer")
    now = entries(old_site)
    assert (now["newer"], now[PREFILL_SLUG]) == (published["coral"], earlier_id(PREFILL_SLUG))


def test_a_site_of_format_1_keeps_its_ids_and_gets_its_own_without_an_address(site):
    shutil.rmtree(site.content)
    shutil.copytree(RELEASED / "content", site.content)
    published = {entry.findtext("{*}id") for entry in ElementTree.parse(RELEASED / "feed.xml").findall("{*}entry")}
    assert set(entries(site).values()) == published
    site.ingest([CORAL])
    now = entries(site)
    assert set(now.values()) - published == {now[CORAL_SLUG]} != {earlier_id(CORAL_SLUG)}
    assert entries(site, ELSEWHERE) == now
    site.write("content/feed-id.txt", BASE)
    assert entries(site) == now


def test_two_branches_may_each_record_what_they_have(old_site):
    published = entries(old_site)

    def theirs():
        old_site.write("content/papers/theirs.md", "---\ntitle: Theirs\n---\n")
        old_site.ingest([{"title": "Their New One"}])

    assert on_two_branches(old_site, lambda: old_site.ingest([{"title": "Our New One"}]), theirs)
    merged = entries(old_site)
    old_site.ok("reconcile")
    assert entries(old_site) == merged and merged.items() > (published | {"theirs": earlier_id("theirs")}).items()


def test_what_an_earlier_release_added_on_another_branch_keeps_its_id(old_site):
    def nightly():
        before = set(old_site.content.glob("dumps/*"))
        old_site.ingest([{"title": "Nightly"}])
        edition(old_site, "weekly", "- [Nightly](../papers/nightly.md)")
        (old_site.root / RECORD).unlink()
        (ledger,) = set(old_site.content.glob("dumps/*")) - before
        ledger.write_text(re.sub(r'"papershelf": \d+', '"papershelf": 2', ledger.read_text(), count=1))

    assert on_two_branches(old_site, lambda: old_site.ingest([{"title": "Ours"}]), nightly)
    old_site.ok("reconcile")
    now = entries(old_site)
    assert (now["nightly"], now["weekly"]) == (earlier_id("nightly"), earlier_id("editions/weekly/"))
    assert now["ours"] != earlier_id("ours") and old_site.ok("reconcile", "--json").json["changed"] == []


def test_a_damaged_record_is_refused(site):
    site.write(RECORD, "paper\tone\nnonsense\n")
    assert f"{RECORD}:2: This row is damaged" in site.refused("build")
