"""A draft from `edition new` through `refresh` to `publish`."""

import pytest

from site_builder.commands.editions import suggested_name
from site_builder.store.content import Content
from site_builder.store.settings.language import Language
from site_builder.store.writing.editions import read_all
from tests.support import tree
from tests.support.stand_ins import NOON

NAMES = ("kelp", "reef", "tide", "dune")
DAY = 86400


@pytest.fixture
def site(site, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON))
    for name in NAMES:
        tag = "land" if name == "dune" else "sea"
        site.write(f"content/papers/{name}.md", f"---\ntitle: On {name}\ntags: [{tag}]\n---\n")
    return site


def line(name):
    return f"### [On {name}](../papers/{name}.md)\n"


def text(site, name="one"):
    return (site.content / f"editions/{name}.md").read_text()


def replace(site, old, new):
    assert old in text(site)
    site.write("content/editions/one.md", text(site).replace(old, new))


def editions(site):
    return read_all(Content(site.root), Language())


def comments(site, name="one"):
    edition = next(one for one in editions(site) if one.name == name)
    return {block.slug: block.text for block in edition.blocks if block.slug}


def refreshed(site):
    site.ok("edition", "refresh", "one")
    return list(comments(site))


def test_a_draft_remembers_its_query(site):
    site.ok("edition", "new", "one", "--where", "tag:sea", "--limit", 1)
    (first,) = comments(site)
    site.ok("pick", *NAMES)
    assert refreshed(site)[0] == first and sorted(comments(site)) == ["kelp", "reef", "tide"]
    assert "Unknown topic" in site.refused("edition", "new", "two", "--where", "topic:none")
    replace(site, "tag:sea", "topic:none")
    assert "editions/one.md:5" in site.refused("edition", "refresh", "one")


def test_a_draft_of_picks_follows_the_verdicts_and_keeps_the_order(site):
    site.ok("edition", "new", "one", "--picks")
    assert "no paper" in site.refused("edition", "publish", "one")
    site.ok("pick", "kelp")
    assert refreshed(site) == ["kelp"]
    replace(site, "## Picks\n", f"## First\n\n{line('dune')}\n## Picks\n")
    site.ok("pick", "reef")
    assert refreshed(site) == ["dune", "kelp", "reef"]
    site.ok("unmark", "kelp")
    assert "- kelp (no longer a pick)" in site.ok("edition", "refresh", "one").out
    before = text(site)
    assert "up to date" in site.ok("edition", "refresh", "one").out and text(site) == before
    assert list(comments(site)) == ["dune", "reef"]


def test_a_comment_waits_for_its_paper_unseen(site):
    site.ok("edition", "new", "one")
    comment = "Okapi <!-- hush --> a --> b %% hush %%\n\n```\n<!--\n```"
    replace(site, line("reef"), f"{line('reef')}\n{comment}\n")
    site.ok("skip", "reef")
    assert "Your comment on reef stays" in site.ok("edition", "refresh", "one").out
    assert "reef" not in comments(site) and "Okapi" in text(site)
    draft = text(site)
    site.ok("edition", "publish", "one")
    site.build("--strict")
    assert not any(b"okapi" in data.lower() for path, data in tree(site.public).items() if not path.startswith("."))

    site.write("content/editions/one.md", draft)
    site.ok("pick", "reef")
    assert "Your comment on reef is back" in site.ok("edition", "refresh", "one").out
    assert f"{line('reef')}\n{comment}\n" in text(site) and text(site).count("Okapi") == 1


def test_what_was_cut_stays_out_until_it_is_picked_anew_or_the_next_edition(site):
    site.ok("pick", "kelp", "reef")
    site.ok("edition", "new", "one")
    for name in ("kelp", "tide"):
        replace(site, line(name), "")
    assert "next edition: 1 pick" in site.ok("edition", "refresh", "one").out
    assert refreshed(site) == ["reef", "dune"]
    site.ok("pick", "tide")
    assert refreshed(site) == ["reef", "tide", "dune"]
    site.ok("edition", "new", "two")
    assert list(comments(site, "two")) == ["kelp"]
    assert suggested_name(editions(site)) == "2026-w22"
    site.ok("edition", "new", "2026-W22")
    assert suggested_name(editions(site)) == "2026-w22-2"


def test_a_refresh_keeps_the_owners_bullets_and_line_ends(site):
    own = "---\r\ndraft: yes\r\n---\r\n* [K](../papers/kelp.md) - good\r\n* [T](../papers/tide.md)\r\n"
    file = site.content / "editions/one.md"
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(own.encode())
    site.ok("pick", "reef")
    site.ok("edition", "refresh", "one")
    assert file.read_bytes().decode().endswith(own.partition("yes\r\n")[2] + "* [On reef](../papers/reef.md)\r\n")


@pytest.mark.parametrize(("own_date", "date"), [("", "2026-05-31"), ("2026-07-01", "2026-07-01")])
def test_publishing_dates_an_edition_unless_the_owner_has(site, monkeypatch, own_date, date):
    site.ok("edition", "new", "one")
    replace(site, "date: 2026-05-29", f"date: {own_date or '2026-05-29'}")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON + 2 * DAY))
    assert date in site.ok("edition", "publish", "one").out
    assert [(one.date, one.is_draft) for one in editions(site)] == [(date, False)]
    assert "already" in site.ok("edition", "publish", "one").out
    assert "is published" in site.refused("edition", "refresh", "one")


def test_an_edition_with_a_lost_paper_is_not_published(site):
    site.ok("edition", "new", "one")
    site.ok("drop", "kelp")
    assert "undo kelp" in site.refused("edition", "publish", "one")
    assert "`one`" in site.refused("edition", "publish", "onne")


KELP, REEF = "[On kelp](../papers/kelp.md)", "[On reef](../papers/reef.md)"


@pytest.mark.parametrize("is_drafted", [True, False])
@pytest.mark.parametrize(
    "comment",
    [
        f"Compare\n\n- {REEF} — slower\n\nSo read it.",
        f"- {REEF}\n- and others",
        f"Good.\n- {REEF} is slower.",
        f"See also:\n\n- {REEF}",
    ],
)
def test_a_bullet_in_a_comment_stays_there(site, is_drafted, comment):
    site.ok("pick", "kelp")
    site.ok("edition", "new", "one", "--picks")
    site.write("content/editions/one.md", f"{text(site) if is_drafted else line('kelp')}\n{comment}\n\n{line('tide')}")
    assert comments(site) == {"kelp": comment, "tide": ""}


def test_an_earlier_edition_may_mix_its_layouts(site):
    parts = (f"- {KELP} leads.", line("kelp"), "Good.", f"- {REEF} — short.", line("tide"), "[D](../papers/dune.md)")
    site.write("content/editions/one.md", "\n\n".join((*parts, "Dry.")))
    assert comments(site) == {"kelp": "Good.", "reef": "short.", "tide": "", "dune": "Dry."}
