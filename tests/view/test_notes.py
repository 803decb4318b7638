"""What the owner writes: links, images, footnotes, tasks and pages."""

import email
import email.policy
import re

import feedparser
import pytest
from bs4 import BeautifulSoup

from tests.support import BASE, CORAL, PREFILL, tree
from tests.support.notes import attachments, links, paper, picture
from tests.support.preview import eventually, fetched, serving, status


def warnings(site):
    return [line for line in site.ok("build", "--base-url", BASE).err.split("\n") if "Broken link" in line]


def test_an_editions_footnotes_are_numbered_through(written):
    written.build()
    edition = written.page("editions/spring")
    assert [(item["id"], item.text.split()[1]) for item in edition.select(".footnotes li")] == [
        ("fn--1", "first."),
        ("fn--2", "second,"),
    ]
    assert links(edition.select_one(".entry > .voice > p")) == [("that", "../../papers/loom/"), ("2", "#fn--2")]


def test_feeds_mails_and_readmes_have_whole_addresses(written):
    written.build()
    options = ("--edition", "spring", "--base-url", BASE)
    mail = email.message_from_string(written.ok("export", "--format", "email", *options).out, policy=email.policy.SMTP)
    texts = [mail.get_body(["html"]).get_content()]
    for feed in ("feed.xml", "editions/feed.xml"):
        entries = feedparser.parse(str(written.public / feed), resolve_relative_uris=False).entries
        texts += [
            entry.content[0].value for entry in entries if "loom/#" in entry.get("content", [{}])[0].get("value", "")
        ]
    assert len(texts) == 3
    for text in texts:
        html = BeautifulSoup(text, "html.parser")
        addresses = {node.get("href") or node["src"] for node in html.select("a, img")}
        assert {f"{BASE}about/", f"{BASE}files/papers/figures/a%20plot.svg"} < addresses
        assert all(address.startswith("https://") for address in addresses) and not html.select("input, math")
    plain = " ".join(mail.get_body(["plain"]).get_content().split())
    assert f"The Weave <{BASE}papers/weave/>.[1]" in plain and "[1] The first." in plain and "☐ Discuss" in plain
    readme = written.ok("export", "--format", "markdown", *options).out
    assert f"[The Loom]({BASE}papers/loom/)" in readme and f"![Cover]({BASE}files/editions/cover.svg)" in readme


def test_a_paper_shows_what_links_to_it(written):
    written.write("content/editions/later.md", "---\ndraft: true\n---\n[[loom]] ![x](../papers/unused.svg)\n")
    written.build()
    assert links(written.page("papers/loom").select_one("[data-mentions]")) == [
        ("Spring", "../../editions/spring/"),
        ("The Weave", "../../papers/weave/"),
    ]
    assert "files/papers/unused.svg" not in attachments(written)
    paper(written, "weave", "<!-- [[loom]] --> `[[loom]]` [[weave]]")
    written.build()
    assert [text for text, _ in links(written.page("papers/loom").select_one("[data-mentions]"))] == ["Spring"]
    assert "The Weave" not in written.page("papers/weave").select_one("[data-mentions]").text
    assert attachments(written) == ["files/editions/cover.svg"]


def test_a_much_mentioned_paper_has_a_small_page(site):
    paper(site, "loom")
    for number in range(120):
        site.write(f"content/papers/n{number}.md", f"---\ntitle: {number} {'Long & ' * 90}\n---\nA.\n\n[[loom]]\n")
    site.build()
    *shown, rest = site.page("papers/loom").select("[data-mentions] li")
    assert rest.text == f"and {120 - len(shown)} more"
    assert (site.public / "papers/loom/index.html").stat().st_size < 30_000


def test_links_follow_a_merged_and_a_renamed_paper(site):
    keep, other = (one["slug"] for one in site.read([PREFILL, CORAL]))
    paper(site, "weave", f"[a]({other}.md) [b](../{other}/) [[{other}|c]] [d]({keep}.md)")
    site.build()
    site.ok("merge", keep, other)
    site.file(keep).rename(site.file("prefill"))
    site.build("--strict")
    for path, root in (("papers/weave", "../../"), ("papers", "../")):
        note = site.page(path).select_one("[data-notes], .voice")
        assert links(note) == [(text, f"{root}papers/prefill/") for text in "abcd"]
    site.ok("drop", "prefill")
    paper(site, "weave", "[[prefill]]")
    assert "papershelf undo prefill" in warnings(site)[0]


def test_a_broken_link_is_reported_at_its_line(site):
    paper(site, "loom")
    paper(
        site, "weave", "<!-- a\nb -->\n\n`x\ny` [a](lom.md)\n![b](gone.png) [c][c]\n\n[c]: loom.md#gone\n\n- [[none]]"
    )
    site.write("content/pages/about.md", "---\ntitle: About\n---\n# About\n\n| a |\n|---|\n| [a](/gone/) |\n")
    site.write("content/editions/one.md", "Hello.\n\n[Loom](../papers/loom.md)\n\nSee [that](two.md).\n")
    site.write("content/editions/two.md", "---\ndraft: true\n---\n")
    places = ["editions/one.md:5", "pages/about.md:8", *(f"papers/weave.md:{line}" for line in (11, 12, 14, 16))]
    assert site.run("build", "--base-url", BASE, "--strict").status == 1 and not site.public.exists()
    found = warnings(site)
    assert [re.search(r"content/(\S+):", line)[1] for line in found] == places
    assert "draft" in found[0] and "Did you mean `loom`?" in found[2]
    checked = site.run("check", "--json")
    assert len(checked.json["errors"]) == len(places) and all(place in checked.err for place in places)


def test_nothing_private_or_outside_is_published(site):
    site.ingest([PREFILL])
    outside = site.root.parent / "outside.txt"
    outside.write_text("secret")
    for name in (".env", "README.md", "content/papers/.notes.txt", "inbox/dump.txt"):
        site.write(name, "secret")
    for name, target in (("out.png", outside), ("in.png", site.content / "site.yml"), ("up", site.root.parent)):
        (site.content / "papers" / name).symlink_to(target)
    targets = [
        *("out.png", "in.png", "up/outside.txt", "../../../outside.txt", "%2e%2e/site.yml", "../feed-id.txt"),
        *("../../.env", "../../README.md", ".notes.txt", "../../inbox/dump.txt", str(outside), "a%00b", "x" * 5000),
        *(f"../{path.relative_to(site.content)}" for path in site.content.glob("[di]*/*.json*")),
    ]
    paper(site, "weave", "\n".join(f"![x]({target})" for target in targets))
    assert len(warnings(site)) == len(targets) and attachments(site) == []


def test_a_file_beside_content_is_published_and_kept_up_to_date(site):
    paper(site, "weave", "![a](../../images/a.svg) ![b](../../static/b.svg) ![c](/b.svg) [blog](../../../blog/)")
    site.write("static/b.svg", picture(1))
    assert len(warnings(site)) == 1
    for width in (10, 200):
        site.write("images/a.svg", picture(width))
        site.build("--strict")
        assert (site.public / "files/site/images/a.svg").read_text() == picture(width)
    sources = [image["src"] for image in site.page("papers/weave").select("[data-notes] img")]
    assert sources == ["../../files/site/images/a.svg", "../../b.svg", "../../b.svg"]


@pytest.mark.parametrize(
    ("text", "title", "headings"),
    [
        ("### Our *own* `way` ###\n\n# Next\n\n# Next", "Our own way", ["next", "next-1"]),
        ("<!-- Hm -->\nUnderlined\n---\n\nText.", "Underlined", []),
        ("Welcome.\n\n## Main", "Main", ["main-1"]),
        ("```\n# code\n```", "Some page", []),
        ("---\ntitle: Given\n---\n## Other", "Given", ["other"]),
    ],
)
def test_a_pages_title_is_its_first_heading(site, text, title, headings):
    site.write("content/pages/some-page.md", text)
    site.build()
    page = site.page("some-page")
    assert (page.h1.text, [heading["id"] for heading in page.select(".prose h2")]) == (title, headings)


@pytest.mark.slow
def test_a_saved_note_is_linked_before_the_site_is_read_again(written):
    def shown(selector):
        return " ".join(
            node.text for node in BeautifulSoup(fetched(url, "papers/weave/"), "html.parser").select(selector)
        )

    with serving(written) as url:
        assert "The Loom" not in shown("[data-mentions]")
        with written.locked():  # Reading all has to wait for this lock.
            paper(written, "loom", "## Early results\n\n[[weave]] ![x](unused.svg) [[none]]")
            eventually(lambda: "The Loom" in shown("[data-mentions]"))
            assert status(url, "/files/papers/unused.svg") == 200
        eventually(lambda: re.findall(r"\S+\.md:\d+", shown("[aria-label=Warnings] p")) == ["content/papers/loom.md:9"])


def test_images_by_name_size_and_escaped_name(site):
    for name in ("plot.svg", "a#b.svg", "50%.svg"):
        site.write(f"content/papers/fig/{name}", picture(600))
    paper(
        site,
        "weave",
        "![[fig/plot.svg|300]] ![[fig/plot.svg|Plot|20x10]] ![h](fig/a%23b.svg) ![p](fig/50%.svg) ![[obs.png]]",
    )
    (warning,) = warnings(site)
    assert "obs.png" in warning and "no such file in content/papers/" in warning
    images = site.page("papers/weave").select("main img")
    assert [(one["alt"], one.get("width")) for one in images] == [
        ("fig/plot.svg", "300"),
        ("Plot", "20"),
        ("h", None),
        ("p", None),
    ]
    assert images[2]["src"].endswith("/a%23b.svg") and list(site.public.rglob("a#b.svg"))


def test_the_owners_heading_wins_over_the_themes_anchor(site):
    paper(site, "weave", "[a](#related) [b](#main)\n\n# Related\n\n# Main")
    site.write("content/pages/about.md", "# About\n\n[c](../papers/weave.md#related) [d](#main)")
    assert warnings(site) == []
    page = site.page("papers/weave")
    assert [page.select_one(page.find("a", string=text)["href"]).text for text in "ab"] == ["Related", "Main"]
    assert links(site.page("about").main) == [("c", "../papers/weave/#related-1"), ("d", "#main")]


def test_a_draft_page_is_not_published(site):
    site.write("content/pages/plans.md", "---\ndraft: true\n---\n# Zebra\n\n![](plot.svg)")
    site.write("content/pages/plot.svg", picture(40))
    paper(site, "weave", "[soon](../pages/plans.md)")
    (warning,) = warnings(site)
    assert "that page is a draft" in warning and not list(site.public.rglob("plot.svg"))
    assert not any(b"Zebra" in content for content in tree(site.public).values())


def test_a_page_that_replaces_a_built_in_one_is_told(site):
    site.write("content/pages/new.md", "# Our news")
    assert "replaces the built-in new/" in site.ok("build", "--base-url", BASE, "--strict").err
    assert site.page("new").h1.text == "Our news"


def test_a_folders_index_is_the_folder(site):
    site.write("content/pages/group/index.md", "# Group\n\n[People](people.md) [Topics](../../topics/)\n")
    site.write("content/pages/group/people.md", "[Up](./) [Again](index.md#group)\n")
    for name in ("topics/index", "lab/index", "lab"):
        site.write(f"content/pages/{name}.md", "Text.\n")
    site.build("--strict")
    assert links(site.page("group").main) == [("People", "../group/people/"), ("Topics", "../topics/")]
    assert links(site.page("group/people").main) == [("Up", "../../group/"), ("Again", "../../group/#group")]
    assert "Text." in site.page("topics/index").text and "Text." in site.page("lab/index").text
