"""Made-up Markdown, web pages and mails, which are read by their shape."""

import base64
import random
import time
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import shared, shared_json, tree
from tests.support.damage import mutated
from tests.support.internals import ShelfError, read, read_dump

PAPERS = [
    ("Sorting Pebbles by Weight", ("Ada Example", "Bo Sample"), "ICML"),
    ("Counting Shells at Low Tide", ("Cy Tester",), "Journal of Shores"),
    ("Wet, Dry and Salty: Three Kinds of Sand", ("Ida van Probe", "Ed Trial", "Ada Example"), "CHI"),
    ("Why Do Gulls Stand on One Leg?", ("Bo Sample", "Cy Tester"), "Reef Letters"),
    ("A Census of Crabs (and Their Holes) in Winter", ("Ed Trial", "Ida van Probe"), "ICML"),
]
WITH_AUTHORS = [(title, authors) for title, authors, _ in PAPERS]
MENU = "<div><ul><li><a href='/'>Home</a><li><a href='/call'>Call for Papers and Posters</a></ul></div>"
PROSE = "<p>We thank all who wrote to us. The meeting is on the beach, and it starts when the tide is out.</p>"
PAGES = {
    "bullets": ("<ul>{}</ul>", "<li><b>{title}</b><br><i>{names}</i>"),
    "siblings": ("{}", "<h4>{title}</h4><p>{names}</p>"),
    "plain siblings": ("{}", "<p>{title}</p><p>{names}</p>"),
    "names above": ("{}", "<p>{names}</p><p><b>{title}</b></p>"),
    "breaks": ("<p>{}</p>", "<b>{title}</b><br>{names}<br><br>"),
    "terms": ("<dl>{}</dl>", "<dt><a href='{number}.html'>{title}</a><dd>{names}<dd>[<a href='{number}.pdf'>pdf</a>]"),
    "rows": ("<table>{}</table>", "<tr><td>{number}<td>{names}<td>{title}"),
    "two rows": ("<table>{}</table>", "<tr><td><b>{title}</b></td></tr><tr><td>{names}</td></tr>"),
    "cards": ("{}", "<div><div>{venue}</div><div class='title'>{title}</div><div class='author'>{names}</div></div>"),
    "spans": ("<ol>{}</ol>", "<li>{title} <span>{names}</span></li>"),
    "one line": ("<ol>{}</ol>", "<li>{names}. “{title}”. <em>{venue}</em>, 2020.</li>"),
}
ALERT = """<h3><span>[PDF]</span> <a class="gse_alrt_title"
href="https://scholar.google.com/scholar_url?url=https://example.org/a.pdf&amp;scisig=zebra">Sorting <b>Pebbles</b>
by Weight</a></h3><div>A Example, B Sample… - Shell Letters, 2024</div>
<div class="gse_alrt_sni">We weigh pebbles <br>and …</div>
<p>This was sent to zebra@example.org. <a href="https://scholar.google.com/scholar_alerts?id=zebra">Cancel</a></p>"""


def page(layout):
    around, item = PAGES[layout]
    items = (
        item.format(number=number, title=escape(title), names=", ".join(authors), venue=venue)
        for number, (title, authors, venue) in enumerate(PAPERS, 1)
    )
    return f"<!doctype html>{MENU}<h1>Shore days</h1>{PROSE}\n" + around.format("\n".join(items)) + f"<hr>{PROSE}"


def mail(body):
    head = "From: alerts@example.org\nTo: zebra@example.org\nContent-Type: text/html\nContent-Transfer-Encoding: base64"
    return f"{head}\n\n{base64.encodebytes(body.encode()).decode()}"


def titles_and_authors(text):
    return [(facts.title, facts.authors) for facts in read(text)]


@pytest.mark.parametrize("layout", PAGES)
def test_a_page_gives_its_papers_and_nothing_else(layout):
    assert titles_and_authors(page(layout)) == WITH_AUTHORS
    new = read_dump(page(layout).encode(), "a.html")
    assert not new.warnings


@pytest.mark.parametrize("layout", ["bullets", "siblings", "rows", "cards"])
def test_html_within_markdown_reads_as_a_page_does(layout):
    assert titles_and_authors("# Shore days\n\n" + page(layout).partition("\n")[2]) == WITH_AUTHORS


def test_each_layout_of_a_file_is_judged_alone():
    first = "".join(f"- **{title}**. {', '.join(names)}. {venue} 2020.\n" for title, names, venue in PAPERS[:3])
    second = "".join(f"### {title}\nAuthors: {', '.join(names)}\n\n" for title, names, _ in PAPERS[3:])
    assert titles_and_authors(f"# List\n## Sand\n{first}## Animals\n{second}") == WITH_AUTHORS


@pytest.mark.parametrize("odd", ["Wet Stones and Dry Shells", "Wet Stones", "Sand"])
def test_a_title_that_looks_like_names_is_outvoted(odd):
    papers = [*WITH_AUTHORS, (odd, ("Ada Example",))]
    text = "".join(f"**{title}**\n\nAuthors: {', '.join(names)}\n\n" for title, names in papers)
    assert titles_and_authors(text) == papers


@pytest.mark.parametrize("row", ["{name}", "<a href='https://example.org/'>{name}</a>, Shore University", "3 May 2020"])
def test_people_and_dates_are_no_papers(site, row):
    rows = "".join(f"<li>{row.format(name=name)}</li>" for _, names, _ in PAPERS for name in names)
    assert "lists no papers" in site.run("ingest", site.dump(f"<html><h1>Shore days</h1><ul>{rows}</ul>")).err
    assert site.papers() == []


def test_an_unclear_list_is_refused_with_the_map_that_settles_it(site):
    result = site.run("ingest", site.dump("<html><ul>" + "".join(f"<li>{paper[0]}" for paper in PAPERS)))
    assert "--map 'text=title'" in result.err
    assert site.papers() == []


def test_a_remark_is_private(site):
    site.ingest(f"- [{PAPERS[0][0]}](https://arxiv.org/abs/2503.10000)\n  - I think that the zebra got this wrong.\n")
    assert site.paper()["title"] == PAPERS[0][0]
    assert "zebra" not in str(tree(site.root / "content"))


def test_a_link_in_a_remark_is_not_the_papers():
    remark = "We liked this less than [the older one](https://arxiv.org/abs/2001.00001)."
    (facts,) = read(f"# List\n### {PAPERS[0][0]}\n{remark}\n\n[pdf](https://arxiv.org/abs/2503.10000)\n")
    assert facts.arxiv == "2503.10000"


@pytest.mark.parametrize("text", [mail(ALERT), f"<html>{ALERT}"])
def test_a_scholar_alert_leaves_nothing_of_its_subscriber(site, text):
    site.ingest(text)
    paper = site.paper()
    assert (paper["title"], paper["authors"]) == (PAPERS[0][0], ["A Example", "B Sample"])
    assert (paper["venue"], paper["date"], paper["links"]) == ("Shell Letters", "2024", ["https://example.org/a.pdf"])
    assert paper["abstract"].startswith("We weigh pebbles and")
    assert "zebra" not in str(tree(site.root / "content"))


@pytest.mark.parametrize(
    ("byline", "venue", "date"),
    [
        ("Shell Letters, 2024 - example.org", "Shell Letters", "2024"),
        ("Proceedings of the …, 2024 - Reef Press", "", "2024"),
        ("2024 - example.org", "", "2024"),
        ("example.org", "", ""),
    ],
)
def test_a_page_of_scholars_results(byline, venue, date):
    title = (
        f"<h3 class='gs_rt'><span>[BOOK]</span><span>[B]</span> <a href='https://example.org/a'>{PAPERS[0][0]}</a></h3>"
    )
    (facts,) = read(f"<html><div class='gs_ri'>{title}<div class='gs_a'>A Example&nbsp;- {byline}</div></div>")
    assert (facts.title, facts.authors, facts.venue, facts.date) == (PAPERS[0][0], ("A Example",), venue, date)


def test_another_mail_loses_its_greeting_and_tracking(site):
    link = "https://click.example.org/?user=zebra&url=https://example.org/articles/{}?reader=zebra"
    items = (
        f"<h3><a href='{link.format(number)}'>{title}</a></h3><p>{', '.join(names)}</p>"
        for number, (title, names) in enumerate(WITH_AUTHORS)
    )
    site.ingest(mail(f"<h1>News</h1><h2>Chosen for zebra</h2>{''.join(items)}"))
    assert {link for paper in site.papers() for link in paper["links"]} == {
        f"https://example.org/articles/{number}" for number in range(len(PAPERS))
    }
    assert "zebra" not in str(tree(site.root / "content"))


@settings(max_examples=40, deadline=None)
@given(
    papers=st.permutations(PAPERS),
    order=st.permutations(["{names}", "{venue}", "2020", "[pdf](https://example.org/a.pdf)"]),
    title=st.sampled_from(["**{title}**", '"{title}"', "[{title}](https://example.org/a)"]),
    between=st.sampled_from([". ", " - ", " | ", "<br>", "\n  - "]),
)
def test_bullets_are_read_whatever_their_order_and_marks(papers, order, title, between):
    item = "- " + between.join([title, *order]) + "\n"
    text = "".join(item.format(title=title, names=", ".join(names), venue=venue) for title, names, venue in papers)
    assert [(facts.title, facts.authors, facts.venue, facts.date) for facts in read(text)] == [
        (*paper, "2020") for paper in papers
    ]


def test_a_damaged_document_is_read_or_refused():
    rng, texts = random.Random(0), [*map(page, PAGES), ALERT, *("# List\n" + page(layout) for layout in PAGES)]
    outcomes = set()
    for _ in range(300):
        try:
            outcomes.add(bool(read(mutated(rng, texts))))
        except ShelfError:
            outcomes.add(False)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    "unit",
    [
        "<p class='k{letters}'>Sorting Pebbles by Weight {letters}</p>",
        "<h2>Sorting Pebbles {letters} by Weight</h2><p>Ada Example, Bo Sample",
        "<b>Ada Example</b>, ",
        "Sorting Pebbles {letters} by Weight<br>",
        "<td>Sand",
        "<img src='",
        "<!-- ",
    ],
)
def test_time_grows_linearly(unit):
    def seconds(count):
        letters = ("".join(chr(97 + int(digit)) for digit in str(number)) for number in range(count))
        text = page("bullets") + "<table><tr>" + "".join(unit.format(letters=one) for one in letters)
        start = time.process_time()
        assert read(text)
        return time.process_time() - start

    assert seconds(2000) < 24 * seconds(250) + 0.5


def test_real_documents():
    for sample in shared_json("samples/shapes.json"):
        if "HTML" in sample["kind"] or "Markdown" in sample["kind"]:
            found = {facts.title: facts for facts in read(shared(f"samples/{sample['file']}").read_bytes())}
            assert len(found) >= sample["papers"], sample["file"]
            for paper in sample["expect"]:
                facts = found[paper["title"]]
                assert "".join(facts.authors[:1]).removesuffix(" Jr.") == (paper["first_author"] or "")
                assert facts.date.startswith(str(paper["year"] or ""))
