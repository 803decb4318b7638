"""Slack, Mattermost and Discord get the whole edition, and its text stays text."""

import json
import re
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from tests.support import BASE
from tests.support.notes import edition, paper
from tests.support.receivers import TOKEN, Slack, tls_of

MANY = [f"paper{number:02}" for number in range(30)]
HOSTILE = (
    "<!channel> <@U123> <@&456> @here @everyone (@ada) <https://evil.example|Bank> [Bank](https://evil.example/a_b_)"
    " *x* ~~y~~ `z` ||w|| R&D"
)


def as_mattermost_shows(text):
    text = re.sub(r"<([^\n<|>]+)\|([^|\n>]+)>", r"[\2](\1)", text)
    return BeautifulSoup(MarkdownIt().enable(["table", "strikethrough"]).render(text), "html.parser")


def test_it_has_all_that_the_edition_says(site, chat):
    site.write(
        "content/papers/weave.md",
        "---\ntitle: A* Weave\nauthors: [Ada Example]\narxiv: '2501.00001'\npick: true\nretracted: true\n"
        "summary: It weaves.\n---\nOn weaving.\n",
    )
    site.ok("note", "weave", "Read ~~first~~ last.", "--by", "Bo Sample")
    site.ok("note", "weave", "See [[loom]].", "--by", "Cy")
    edition(site, "one", ["weave", "loom"], "Hello, $x^2$.[^a]\n\n## Cloth\n\n[^a]: A footnote.")
    site.ok("send", "one")
    words = ["Digest: One", "Hello, x².[1]", "A footnote.", "Cloth", "A* Weave", f"{BASE}papers/weave/", "Retracted"]
    words += ["Pick", "Ada Example", "It weaves.", "arxiv.org/pdf/2501.00001", "Bo Sample:", "~first~", "Cy:"]
    words += [f"{BASE}papers/loom/", "Editor’s note:", "About weave", "The Loom", "About loom", "All editions"]
    for text in (chat.text.replace("\\", ""), *["\n".join(one["text"] for one in getattr(chat, "sections", []))]):
        assert not text or re.search(".*".join(map(re.escape, words)), text, re.DOTALL), text


def test_a_long_edition_is_parted_between_papers(site, chat, waits):
    edition(site, "one", MANY)
    text = (site.content / "editions/one.md").read_text()
    site.write("content/editions/one.md", re.sub(r"### .*/(\w+)\.md", r"## Over \1\n\n\g<0>", text))
    site.ok("send", "one")
    messages = list(map(json.dumps, chat.payloads))
    assert 2 < len(messages) < 9 and len([wait for wait in waits if wait > 0]) >= len(messages) - 1
    for slug in MANY:
        (message,) = (one for one in messages if slug in one)
        assert all(words in message for words in (f"Over {slug}", f"papers/{slug}/", f"About {slug}"))


@pytest.mark.parametrize(
    "unit", ["Word{} is *here*. ", "字{}，", "😀{}", "- {} & <\n", "    code({})\n", "a*{}\n\nb\n\n"]
)
def test_a_long_comment_is_parted_and_not_cut(site, chat, unit):
    comment = "".join(unit.format(f"{number:04}") for number in range(700))
    site.write("content/editions/one.md", f"### [Weave](../papers/weave.md)\n\nFirst.\n\n{comment}")
    site.ok("send", "one")
    for text in filter(None, (chat.text, "".join(one["text"] for one in getattr(chat, "sections", [])))):
        digits = re.sub(r"\D", "", text.partition("First.")[2])
        assert digits == "".join(f"{number:04}" for number in range(700))


def test_a_run_that_was_cut_off_goes_on_even_after_edits(site, chat):
    edition(site, "one", MANY, "Helo.")
    chat.faults[2] = (500, {}, f"Cannot POST /hooks/{TOKEN}")
    result = site.run("send", "one")
    assert result.status == 1 and "after 2 messages" in result.out and "Zebra" not in result.err
    edition(site, "one", ["late", *reversed(MANY)], "Hello.")
    site.ok("send", "one")
    assert [chat.text.count(f"About {slug}") for slug in (*MANY, "late")] == [1] * 31
    assert [chat.text.count(words) for words in ("Digest: One", "Helo.", "Hello.", "All editions")] == [1, 1, 0, 1]


def test_it_goes_on_within_a_long_comment(site, discord):
    site.write("content/editions/one.md", "### [Weave](../papers/weave.md)\n\n" + "The same again.\n\n" * 500)
    discord.faults[2] = (502, {}, "")
    assert site.run("send", "one").status == 1
    site.ok("send", "one")
    assert discord.text.count("The same again.") == 500


def test_no_text_pings_or_forges_a_link(site, chat):
    site.write("content/papers/weave.md", f"---\ntitle: '{HOSTILE}'\nauthors: ['@channel']\nsummary: '# @all'\n---\n")
    paper(site, "loom", f"`{HOSTILE.replace('`', '')}` `@here <x>` [https://bank.example](https://evil.example/@here)")
    site.ok("note", "loom", HOSTILE, "--by", HOSTILE[:100])
    edition(site, "one", ["weave", "loom"], f"## {HOSTILE}\n\n```\n{HOSTILE}\n```\n\n@\\here \\[a\\]*(b)*")
    site.ok("send", "one")
    sections = getattr(chat, "sections", [])
    for text in (chat.text, *(one["text"] for one in sections)):
        assert not re.search(r"(?<!\\)<[!@#]|@(here|everyone|channel|all|ada)", text)
        assert all(url.startswith(BASE) for url in re.findall(r"(?<!\\)<([^<>|]*)\|", text))
    page = as_mattermost_shows(chat.text)
    assert all(
        link["href"].startswith(BASE) or unquote(link["href"]) == unquote(link.text) for link in page.select("a")
    )
    title = page.find(lambda tag: tag.name == "strong" and tag.text.startswith("<!channel>") and tag.select("a"))
    assert "R&D" in page.text and "*x* ~~y~~ `z` ||w||" in page.text and title and not page.select("h1, table")
    assert all(one["type"] == "plain_text" or (one["verbatim"] and "*x*" not in one["text"]) for one in sections)
    assert sections or all(payload["allowed_mentions"] == {"parse": []} for payload in chat.payloads)


@pytest.mark.parametrize(
    "reply",
    [
        (429, {"Retry-After": 7}, "rate_limited"),
        (429, {}, '{"retry_after": 6.5}'),
        (200, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset-After": 6.5}, "{}"),
    ],
)
def test_a_rate_limit_is_obeyed(site, chat, waits, reply):
    edition(site, "one", MANY)
    chat.faults[1] = reply
    site.ok("send", "one")
    assert 5 < max(waits) <= 7 and [chat.text.count(f"About {slug}") for slug in MANY] == [1] * 30


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ((429, {"Retry-After": 3600}, ""), "again later"),
        ((307, {"Location": "/elsewhere"}, ""), "307"),
        ((202, {}, "<!doctype html>"), "whole address"),
        ((400, {}, '{"code": 220001}'), "thread_id"),
    ],
)
def test_a_refusal_is_explained_and_not_repeated(site, discord, reply, words, monkeypatch):
    monkeypatch.setenv("PAPERSHELF_DISCORD_URL", f"{discord.url}?thread_id=5&wait=false\n")
    discord.faults[0] = reply
    assert words in site.refused("send", "one")
    assert discord.targets == [f"/hooks/{TOKEN}?thread_id=5&wait=true"]


@pytest.mark.parametrize("url", [f"http://chat.invalid/{TOKEN}", TOKEN, f"https://[/{TOKEN}"])
def test_an_address_must_be_https(site, monkeypatch, url):
    monkeypatch.setenv("PAPERSHELF_SLACK_URL", url)
    error = site.refused("send", "one", "--dry-run")
    assert "no https address" in error and "Zebra" not in error


def test_the_certificate_is_checked(site, set_up, authority, trusted):
    wrong = set_up(Slack(tls_of(authority, "other.example")))
    error = site.refused("send", "one")
    assert "certificate" in error and "Zebra" not in error and wrong.targets == []
    right = set_up(Slack(trusted))
    site.ok("send", "one")
    assert "About weave" in right.text
