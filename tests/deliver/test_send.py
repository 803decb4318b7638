"""Each edition goes once to each channel."""

import threading

import pytest

from tests.support import BASE, commit, git, on_two_branches, settle, tree
from tests.support.notes import edition
from tests.support.receivers import LOGIN, PASSWORD, TOKEN, Discord, Slack

GONE = (404, {}, "no_service")


def states(result):
    return {(one["edition"], one["channel"]): one["state"] for one in result.json["deliveries"]}


def test_every_channel_gets_it_once_and_no_secret_is_kept(site, smtp, slack, discord):
    result = site.ok("send", "one")
    assert "Sent one to mail: 1 message to 2 recipients." in result.out and result.err == ""
    assert set(states(site.ok("send", "one", "--json")).values()) == {"sent before"}
    assert [len(smtp.mails), len(slack.payloads), len(discord.payloads)] == [1, 1, 1]
    site.ok("send", "one", "--again")
    assert [len({mail["Message-ID"] for mail in smtp.mails}), len(slack.payloads), len(discord.payloads)] == [2, 2, 2]

    site.build("--strict")
    site.ok("check", "--strict")
    assert "nothing" in site.ok("reconcile").out and len(site.papers()) == 2
    kept = b"".join(tree(site.root).values())
    assert not [word for word in (LOGIN, PASSWORD, TOKEN, "bo@example", "127.0.0.1") if word.encode() in kept]


@pytest.mark.parametrize("options", [(), ("--again",)])
def test_a_channel_that_fails_is_alone_tried_the_next_time(site, slack, discord, options):
    if options:
        site.ok("send", "one")
    discord.faults[len(options)] = GONE
    result = site.run("send", "one", "--json", *options)
    assert result.status == 1 and states(result) == {("one", "discord"): "failed", ("one", "slack"): "sent"}
    assert "404 (no_service)" in result.err and "PAPERSHELF_DISCORD_URL" in result.json["errors"][0]["remedy"]
    assert ("`papershelf send one` without --again" in result.err) == bool(options)
    site.ok("send", "one")
    assert len(slack.payloads) == len(discord.payloads) == 1 + len(options)


def test_notes_arrive_whole(site, smtp, slack, discord):
    site.ok(
        "note",
        "weave",
        "Two things:\n\n- warp\n- weft\n\n```\nshuttle()\n```\n\nVerdict. <!-- Secret -->",
        "--by",
        "Bo",
    )
    site.ok("send", "one")
    for text in (slack.text, discord.text, *(part.get_content() for part in smtp.mails[0].iter_parts())):
        assert all(word in text for word in ("warp", "weft", "shuttle()", "Verdict.")) and "Secret" not in text


def test_what_cannot_be_sent_is_refused(site, set_up):
    assert "PAPERSHELF_SLACK_URL" in site.refused("send", "one")
    slack = set_up(Slack())
    edition(site, "two", ["weave"], is_draft=True)
    assert "edition publish two" in site.refused("send", "two")
    assert "no edition" in site.refused("send", "three")
    assert [site.run("send", *given).status for given in ([], ["one", "--new"], ["--new", "--again"])] == [2, 2, 2]
    site.write("content/site.yml", "title: Digest\n")
    assert "base_url" in site.refused("send", "one")
    site.write("content/sent.tsv", "one\tslack\tyesterday\n")
    assert "content/sent.tsv:1" in site.refused("send", "one", "--default-base-url", BASE)
    assert slack.targets == []


def test_a_run_that_is_killed_goes_on(site, discord):
    edition(site, "one", slugs := [f"paper{number:02}" for number in range(20)])
    process = site.start("send", "one")
    discord.faults[2] = (429, {"Retry-After": 200}, "")
    assert any("pause" in line for line in process.stderr)
    process.kill()
    process.communicate()
    site.ok("send", "one")
    assert [discord.text.count(f"About {slug}") for slug in slugs] == [1] * 20


def test_a_dry_run_shows_what_would_go_where(site, smtp, slack, monkeypatch):
    before = tree(site.content)
    out = site.ok("send", "one", "--dry-run", "--base-url", "https://example.net/").out
    assert all(part in out for part in ("Would send one to slack", "About loom", "cy@example.org", "net/papers/loom/"))
    monkeypatch.setenv("CI", "true")
    result = site.ok("send", "one", "--dry-run", "--json")
    assert result.json["deliveries"][0]["recipients"] == 2 and "@" not in result.out + result.err
    site.ok("send", "--new", "--dry-run")
    assert (tree(site.content), smtp.mails, slack.targets) == (before, [], [])


def test_a_second_send_waits_and_other_commands_do_not(site, discord):
    arrived, may_answer = threading.Event(), threading.Event()
    discord.before_reply = lambda: (arrived.set(), may_answer.wait(60))
    first = site.start("send", "one")
    assert arrived.wait(60)
    second = site.start("send", "one")
    assert "Waiting" in second.stderr.readline()
    assert "Waiting" not in site.ok("list").err
    may_answer.set()
    assert "Sent one" in first.communicate()[0] and "Already sent" in second.communicate()[0]
    assert len(discord.payloads) == 1


def test_the_records_of_two_branches_add_up(site, set_up, monkeypatch):
    slack, discord = set_up(Slack()), set_up(Discord())

    def send_without(name):
        with monkeypatch.context() as patch:
            patch.setenv(f"PAPERSHELF_{name}_URL", "")
            site.ok("send", "one")

    assert on_two_branches(site, lambda: send_without("SLACK"), lambda: send_without("DISCORD"))
    settle(site)
    assert git(site, "ls-files", "content/sent.tsv").stdout
    site.ok("send", "one")
    assert len(slack.payloads) == len(discord.payloads) == 1


def sent_by_ci(site, *options):
    return list(states(site.ok("send", "--new", "--json", *options)))


def test_ci_without_a_channel_does_nothing(site):
    before = tree(site.content)
    assert "No channel" in site.ok("send", "--new").out and tree(site.content) == before


def test_a_new_channel_gets_no_old_edition(site, set_up, monkeypatch):
    set_up(Slack())
    assert sent_by_ci(site, "--since", "0" * 40) == []
    edition(site, "two", ["loom"], date="2020-01-01")
    edition(site, "three", ["weave"], is_draft=True)
    assert sent_by_ci(site) == [("two", "slack")]
    discord = set_up(Discord())
    assert sent_by_ci(site) == []
    edition(site, "three", ["weave"])
    discord.faults[0] = GONE
    assert site.run("send", "--new").status == 1
    assert sent_by_ci(site) == [("three", "discord")]

    edition(site, "four", ["shuttle"])
    discord.faults[1] = GONE
    assert site.run("send", "--new").status == 1
    with monkeypatch.context() as patch:
        patch.delenv("PAPERSHELF_DISCORD_URL")
        edition(site, "five", ["reed"])
        assert sent_by_ci(site) == [("five", "slack")]
    before = tree(site.content)
    assert sent_by_ci(site) == [] and tree(site.content) == before


@pytest.mark.parametrize("was_a_draft", [False, True])
def test_the_push_that_brings_the_channel_may_bring_an_edition(site, slack, was_a_draft):
    if was_a_draft:
        edition(site, "two", ["loom"], is_draft=True)
    commit(site)
    before = git(site, "rev-parse", "HEAD").stdout.strip()
    edition(site, "two", ["loom"])
    site.append("content/editions/one.md", "A correction.\n")
    commit(site)
    assert sent_by_ci(site, "--since", before) == [("two", "slack")]


def test_ci_sends_neither_an_archive_nor_a_renamed_edition_nor_one_sent_by_hand(site, slack):
    site.ok("send", "--new")
    (site.content / "editions/one.md").rename(site.content / "editions/first.md")
    for number in range(1, 13):
        edition(site, f"old-{number}", ["loom"], date=f"2025-{number:02}-01")
    edition(site, "by-hand", ["weave"])
    edition(site, "new", ["loom"])
    site.ok("send", "by-hand")
    assert sent_by_ci(site) == [("new", "slack")]
