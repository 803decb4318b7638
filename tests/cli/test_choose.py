"""`pick`, `skip`, `unmark`, `note` and `whoami`, and what else the desk writes."""

import shutil
from functools import partial

import pytest

from site_builder.commands import choose
from site_builder.errors import ShelfError
from site_builder.store.site import open_site
from tests.support import BASE, CORAL, PREFILL, REEF, REPOSITORY, ROUNDING, SERVING, V1, V2, WEIGHTS, tree

BY_HAND = """\

---
# Found at a workshop.
venue:   'Tide Letters'   # for now
title: "Kelp"
tags: [b,  a]
...
Kelp grows fast,
and tall.



* My   own list
"""


def verdicts(site):
    return {one["slug"]: "pick" if one["pick"] else "skip" for one in site.papers() if one["pick"] or one["skip"]}


def at_the_desk(site, action, *arguments):
    with open_site(site.root, print) as opened:
        return action(opened, *arguments)


def test_verdicts_are_given_changed_and_taken_back(site):
    site.ingest([PREFILL, CORAL, ROUNDING])
    before = tree(site.content)
    assert site.ok("pick", SERVING, REEF, f"{REEF}.md").out == "Picked 2 papers.\n"
    assert site.ok("skip", REEF).out == "Skipped 1 paper.\n"
    assert "1 needed no change" in site.ok("skip", REEF, WEIGHTS).out
    assert verdicts(site) == {SERVING: "pick", REEF: "skip", WEIGHTS: "skip"}
    assert site.ok("list", "has:skip").out.count("[skip") == 2
    site.ok("unmark", SERVING, REEF, WEIGHTS)
    assert tree(site.content) == before


def test_one_unknown_paper_refuses_all(site):
    site.ingest([PREFILL, CORAL])
    assert f"Did you mean {REEF}" in site.refused("pick", SERVING, "coral")
    site.ok("drop", REEF)
    assert f"undo {REEF}" in site.refused("note", REEF, "Good.")
    assert site.run("note", SERVING, " ").status == 2
    assert "limit" in site.refused("note", SERVING, "a" * 100_001)
    assert "limit" in site.refused("note", SERVING, "Good.", "--by", "a" * 101)


def test_a_paper_is_named_as_it_would_be_pasted(site):
    site.ingest([PREFILL, CORAL])
    site.ok("merge", SERVING, REEF)
    site.file(SERVING).rename(site.file("My Paper"))
    page = f"{BASE}papers/my-paper/"
    for name in (SERVING, REEF, site.file("My Paper"), " my-paper\r", page, f"{page}index.html", f"{page}?a=b/c#notes"):
        site.ok("pick", name)
        assert verdicts(site) == {"my-paper": "pick"}
        site.ok("unmark", name)


@pytest.mark.parametrize(("start", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
def test_only_their_own_lines_change(site, start, ending):
    def saved(text):
        return (start + text.replace("\n", ending)).encode()

    site.write("content/papers/kelp.md", "")
    site.file("kelp").write_bytes(saved(BY_HAND))
    site.ok("skip", "kelp")
    assert site.file("kelp").read_bytes() == saved(BY_HAND.replace("a]\n", "a]\npick: false\n"))
    site.ok("unmark", "kelp")
    site.ok("note", "kelp", "- Tall.\r\n\r\n- Green.", "--by", "Ada")
    assert site.file("kelp").read_bytes() == saved(f"{BY_HAND}\n> [!by] Ada\n> - Tall.\n>\n> - Green.\n")


@pytest.mark.parametrize("rest", ["---", "---\n", "abstract: It grows.\n---\n", "---\nIt grows."])
def test_a_first_note_does_not_become_the_abstract(site, rest):
    site.write("content/papers/kelp.md", f"---\ntitle: Kelp\n{rest}")
    abstract = site.paper()["abstract"]
    site.ok("note", "kelp", "Good.")
    assert (site.paper()["abstract"], site.paper()["notes"]) == (abstract, "Good.")
    assert site.file("kelp").read_text().startswith(f"---\ntitle: Kelp\n{rest}")


def test_a_verdict_replaces_an_unclear_one(site):
    site.write("content/papers/kelp.md", "---\ntitle: Kelp\npick: maybe\n---\n")
    site.ok("pick", "kelp")
    assert verdicts(site) == {"kelp": "pick"}


def test_the_editors_name_signs_unless_another_is_given(site):
    site.ingest([CORAL])
    assert site.ok("whoami").out == ""
    site.ok("note", REEF, "One.")
    before = tree(site.content)
    site.ok("whoami", "Ada Example")
    assert site.ok("whoami").out == "Ada Example\n" and tree(site.content) == before
    site.ok("pick", REEF, "--note", "Two.")
    site.ok("note", REEF, "Two.", "--by", "Bo")
    assert "already" in site.ok("note", REEF, "Two.\r\n").out
    site.ok("whoami", "")
    assert "already" in site.ok("note", REEF, "One.").out
    assert site.paper()["notes"] == "One.\n\n> [!by] Ada Example\n> Two.\n\n> [!by] Bo\n> Two."


@pytest.mark.parametrize("release", ["released-1", "released-2"])
def test_an_older_site_takes_them_and_keeps_them_when_it_is_upgraded(site, release):
    shutil.rmtree(site.content)
    shutil.copytree(REPOSITORY / "tests/fixtures" / release / "content", site.content)
    before = {paper["slug"]: paper for paper in site.papers()}
    site.ok("skip", *before)
    for slug, paper in before.items():
        site.ok("note", slug, "Good.", "--by", "Ada")
        at_the_desk(site, choose.set_summary, slug, "In short.", paper["summary"] or "")
    assert "Upgraded" in site.ok("ingest", site.dump([CORAL])).err
    after = {paper["slug"]: paper for paper in site.papers()}
    for slug, paper in before.items():
        assert after[slug]["notes"] == f"{paper['notes']}\n\n> [!by] Ada\n> Good.".strip()
        assert (after[slug]["skip"], after[slug]["summary"]) == (True, "In short.")


def test_a_skip_outlasts_dumps_and_decisions(site):
    site.sync([V1])
    site.ok("skip", SERVING)
    for step in (
        lambda: site.sync([V2]),
        lambda: site.sync([ROUNDING]),
        lambda: site.ingest([V1]),
        lambda: site.ingest([V2]),
        lambda: site.ok("split", SERVING),
        lambda: site.ok("undo", SERVING),
        lambda: (site.ok("drop", SERVING), site.ok("undo", SERVING)),
    ):
        step()
        assert verdicts(site) == {SERVING: "skip"}


@pytest.mark.parametrize("parting", [("undo", REEF), ("split", SERVING)])
@pytest.mark.parametrize(
    ("kept", "other", "merged"),
    [("skip", "pick", "pick"), ("pick", "skip", "pick"), ("skip", "unmark", "skip"), ("unmark", "skip", "skip")],
)
def test_in_a_merge_a_pick_outweighs_a_skip(site, kept, other, merged, parting):
    site.ingest([PREFILL, CORAL])
    site.ok(kept, SERVING)
    site.ok(other, REEF)
    before = tree(site.content / "papers")
    site.ok("merge", SERVING, REEF)
    assert verdicts(site) == {SERVING: merged}
    site.ok(*parting)
    assert tree(site.content / "papers") == before


def test_a_backup_restores_verdicts_but_overrules_none(site, new_site):
    site.ingest([PREFILL, CORAL, ROUNDING])
    site.ok("pick", SERVING, "--note", "Good.", "--by", "Ada")
    site.ok("skip", REEF)
    backup, restored = site.ok("export", "--format", "jsonl").out, new_site()
    restored.ingest(backup)
    assert verdicts(restored) == verdicts(site) and "> [!by] Ada\n> Good." in restored.file(SERVING).read_text()
    site.ok("skip", SERVING)
    site.ingest(backup)
    assert verdicts(site) == {SERVING: "skip", REEF: "skip"}


def test_readers_see_no_sign_of_a_skip(site):
    site.ingest([PREFILL, CORAL])
    site.build()
    before = {path: data for path, data in tree(site.public).items() if path.startswith(("papers/", "feed"))}
    site.ok("skip", REEF)
    site.build()
    assert before.items() <= tree(site.public).items()


def test_the_desk_overwrites_no_verdict_that_it_has_not_seen(site):
    site.ingest([PREFILL, CORAL])
    site.ok("pick", REEF)
    with pytest.raises(ShelfError, match="meanwhile"):
        at_the_desk(site, partial(choose.judge, only_from=[None]), [SERVING, REEF], False)
    assert verdicts(site) == {REEF: "pick"}


def test_a_summary_is_set_and_removed_but_never_over_anothers(site):
    site.ingest([V1 | {"tldr": {"model": "m", "text": "By a machine."}}])
    at_the_desk(site, choose.set_summary, SERVING, " Mine:\n# in short ", "By a machine.")
    with pytest.raises(ShelfError, match="meanwhile"):
        at_the_desk(site, choose.set_summary, SERVING, "Another's.", "By a machine.")
    site.ingest([V2])
    assert (site.paper()["summary"], site.paper()["summary_by_machine"]) == ("Mine: # in short", False)
    at_the_desk(site, choose.set_summary, SERVING, "", "Mine: # in short")
    assert site.paper()["summary"] is None


def test_a_paper_is_put_into_a_topic_and_out_of_it(site):
    site.write("content/topics.yml", "sea:\n  name: Open Sea\n  phrases: [coral]\n")
    site.write("content/papers/kelp.md", "---\ntitle: Coral\ntopics: [Open Sea]\n---\n")
    assert at_the_desk(site, choose.set_topic, "kelp", "sea", True) == []
    for belongs in (False, True):
        at_the_desk(site, choose.set_topic, "kelp", "sea", belongs)
        assert ("sea" in site.paper()["topics"], site.paper()["not_topics"]) == (belongs, [] if belongs else ["sea"])
    with pytest.raises(ShelfError, match="Unknown topic"):
        at_the_desk(site, choose.set_topic, "kelp", "land", True)
