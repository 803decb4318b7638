"""Made-up lists in the layouts of real ones: their sections, venues, authors and dates, and what they leave out."""

from collections import Counter

import pytest

from tests.support import shared
from tests.support.internals import read

TITLE, URL = "Sorting Pebbles by Weight", "https://arxiv.org/abs/2503.10000"
SECOND, SECOND_URL = "Counting Shells at Low Tide", "https://arxiv.org/abs/2503.10001"
PDF, DOI = "https://example.org/a.pdf", "https://doi.org/10.1234/shell.5"
NAMES, BOTH = "Ada Example, Bo Sample", ("Ada Example", "Bo Sample")
BULLET, OTHER_BULLET = f"- [{TITLE}]({URL})\n", f"- [{SECOND}]({SECOND_URL})\n"
LINK = f"[[paper]]({PDF})"


def badge(text):
    return f"![](https://img.shields.io/badge/{text}-orange)"


def table(header, *rows):
    return "\n".join((f"|{header}|", "|---" * (header.count("|") + 1) + "|", *(f"|{row}|" for row in rows))) + "\n"


@pytest.mark.parametrize(
    ("text", "authors", "venue", "date"),
    [
        # Badges and tags.
        (
            f"- **{TITLE}**  \n  *{NAMES}.* {LINK}, 2023.11. {badge('PEB2024--findings')}",
            BOTH,
            "PEB Findings",
            "2023-11",
        ),
        (f"- **{TITLE}** {LINK} {badge('Stone--7B')} {badge('PEBCON_2024_Oral')}", (), "PEBCON", "2024"),
        (f"- **{TITLE}** {LINK} {badge('Journal-Shell%20Biology')}", (), "Shell Biology", ""),
        (f"- **{TITLE}** {LINK} {badge('ICLR2025_submission')} {badge('Arxiv')} {badge('BERT')}", (), "", ""),
        (f"- {TITLE} {LINK} <img src='https://img.shields.io/badge/CVPR23-blue.svg'>", (), "CVPR", "2023"),
        (f"- [{TITLE}]({PDF}) {badge('arXiv-2024.03')}", (), "", "2024-03"),
        (f"- `PEBCON'98` {TITLE} {LINK}", (), "PEBCON", "1998"),
        # Brackets.
        (f"- **[SPW]** {TITLE} (_PEBCON_) {LINK}", (), "PEBCON", ""),
        (f"- [SPW] {TITLE} (2020) {LINK}", (), "", "2020"),
        (f"- **[CVPR]** {TITLE} {LINK}", (), "CVPR", ""),
        (f"- **[ACL'24]** {TITLE} {LINK}", (), "ACL", "2024"),
        (f"1. [2021 Shell Biology] **{TITLE}** {LINK}", (), "Shell Biology", "2021"),
        (f"- [{TITLE}]({PDF}) (Example et al., Nature Shells, 2016)", ("Example",), "Nature Shells", "2016"),
        (f"- [{TITLE}]({PDF}) (Google, 2016)", (), "", "2016"),
        (f"- [{TITLE}]({PDF}) - Winner of PEBCON 2012", (), "", ""),
        (f"- {TITLE} (Shell Letters, 2016) {LINK}", (), "Shell Letters", "2016"),
        # Lines and bullets under the title.
        (f"- **{TITLE} (STONE@KDD 2020)**\n  - {NAMES}\n  - {LINK}", BOTH, "STONE@KDD", "2020"),
        (f"- **{TITLE} (KDD 2020)**\n  - Ada Example\n  - {LINK}", BOTH[:1], "KDD", "2020"),
        (f"- **{TITLE} (KDD 2020)**\n  - Stone Classification\n  - {LINK}", (), "KDD", "2020"),
        (f"- **{TITLE}**\n  - {NAMES}\n  - [PEBCON 2020 Workshop]({PDF})", BOTH, "PEBCON Workshop", "2020"),
        (f"1. **{TITLE}.** IEEE SPM 2017. {LINK}\n\n    *Example, Ada and Sample, Bo.*", BOTH, "IEEE SPM", "2017"),
        (f"1. **{TITLE}.** Wet Stones 2011. {LINK}\n\n    *{NAMES}.*", BOTH, "Wet Stones", "2011"),
        (
            f"- [{TITLE}]({PDF})\n  - Author: Ada Example\n  - Venue: Shores\n  - Year: 2019\n  - Note: 2001-02",
            BOTH[:1],
            "Shores",
            "2019",
        ),
        (
            f"**{TITLE}.**  \n{NAMES}.  \n*Front. Mol. Shells, August 2022.*  \n[[10.1234/shell.5]({DOI})]",
            BOTH,
            "Front. Mol. Shells",
            "2022-08",
        ),
        (f"**{TITLE}.**  \nAda Example.  \n*Preprint, May 2021.*  \n{LINK}", BOTH[:1], "", "2021-05"),
        (f"# List\n### {TITLE} (PEBCON 2021)\n* {LINK}\n* {NAMES}", BOTH, "PEBCON", "2021"),
        (f"# List\n<details>\n<summary><b>1. {TITLE}</b></summary>\n\n{NAMES} {LINK}\n\n</details>", BOTH, "", ""),
        # References.
        (f"- {NAMES}. {TITLE}. Phys. Rev. Shells 12, 2001-2010 (2019). {DOI}", BOTH, "Phys. Rev. Shells", "2019"),
        (f"- {TITLE}, *Shell Letters*, 2019. {LINK}", (), "Shell Letters", "2019"),
        (f"- [{TITLE}]({PDF}), {NAMES}, Shell Letters, 2020", BOTH, "Shell Letters", "2020"),
        (f"- [{TITLE}]({PDF}), {NAMES}, 2020", BOTH, "", "2020"),
        (f"- [{TITLE}]({PDF}), {NAMES}, Mar 5, 2020", BOTH, "", "2020-03-05"),
        (
            f"- Example A, Sample BC. {TITLE}. *Biometrika*. 2018;12(3):45-67. {DOI}",
            ("A Example", "BC Sample"),
            "Biometrika",
            "2018",
        ),
        (
            f"# List\nExample, A., & Sample, B. (2018). {TITLE}. *Shores*, 12(3), 45-67. {DOI}",
            ("A. Example", "B. Sample"),
            "Shores",
            "2018",
        ),
        (f"- [Example, A. et al. {TITLE}. Nature 9, 75 (2017)]({DOI})", ("A. Example",), "Nature", "2017"),
        (f"- [{TITLE}]({PDF}) {NAMES} ICLR 2020", BOTH, "ICLR", "2020"),
        (f"- [{TITLE}]({PDF})\n  {NAMES}\n  *Must Read*", BOTH, "", ""),
        # Columns.
        (table("Title|Venue", f"[{TITLE}]({PDF})|Laboratory Shells 🏆"), (), "Laboratory Shells", ""),
        (table("Title|Conf./Journal|Link", f"{TITLE}|PEBCON 2021 (Oral)|{LINK}"), (), "PEBCON", "2021"),
        (table("Year|Venue|Title", f"2020|PEBCON'21|[{TITLE}]({PDF})"), (), "PEBCON", "2020"),
        (table("Title|Published|Link", f"{TITLE}|PEBCON 2021|{LINK}"), (), "PEBCON", "2021"),
        (table("Time|Title|Venue", f"2021.03|[{TITLE}]({PDF})|Preprint"), (), "", "2021-03"),
        (table("Title|Paper", f"{TITLE}|[PEBCON 2021]({PDF})"), (), "PEBCON", "2021"),
        (
            table("Title & Authors|Links", f"{badge('Conference-PEB_2024')}<br>[{TITLE}]({PDF})<br>{NAMES}|{LINK}"),
            BOTH,
            "PEB",
            "2024",
        ),
        (table("Date|Title|Paper", f"2023.08|🔥[**Wet Stones**] {TITLE}(@Shore Institute)|{LINK}"), (), "", "2023-08"),
        (table("Date|Title|Paper", f"2023.08|[**Stones.int8() 2x Sand?**]{TITLE}(@Shore)|{LINK}"), (), "", "2023-08"),
        # Headings.
        (f"# List\n## PEBCON Workshop 2021\n- [{TITLE}]({PDF})", (), "PEBCON Workshop", "2021"),
        (f"# List\n## 2021\n### ICML\n- [{TITLE}]({PDF})", (), "ICML", "2021"),
        (f"# List\n- **CCS 2020**\n  - [{TITLE}]({PDF})", (), "CCS", "2020"),
    ],
)
def test_an_item_keeps_its_authors_venue_and_date(text, authors, venue, date):
    (facts,) = read(text)
    assert (facts.title, facts.authors, facts.venue, facts.date, facts.tags) == (TITLE, authors, venue, date, ())


@pytest.mark.parametrize(
    "title", ["Whiskers of the Mouse (*Mus musculus*)", "Genes of *Escherichia* in Sand", "Sand, *in situ* and Wet"]
)
def test_italics_in_a_title_are_no_venue(title):
    (facts,) = read(f"- {title} {LINK}")
    assert (facts.title, facts.venue) == (title.replace("*", ""), "")


@pytest.mark.parametrize(
    ("above", "tags"),
    [
        ("# Stones\n## Papers\n### Sorting, Sieving\n#### 2021", ("Sorting, Sieving",)),
        ("# Stones\n## 1. Methods\n### 1.2 📖 3D Sieves (12 papers) ([©️back👆🏻](#top))", ("Methods", "3D Sieves")),
        ("# Stones\n## Sand\n## [Gravel](#content)", ("Gravel",)),
        ("# Stones\n## Awesome Stone Papers with Codes\n### More papers from 2016\n#### Others", ()),
        ("# Stones\n## Content Moderation\n### Fake News", ("Content Moderation", "Fake News")),
        ("# Stones\n## Table of Contents\n### Sand", ("Sand",)),
        ("## Papers on stones\n### Sand", ("Sand",)),
        ("# Stones\n<h2 id='sand'>Sand</h2>", ("Sand",)),
        ("<div align='center'>\n<h2>All about Stones</h2>\n</div>\n", ()),
        ("# Stones\n## Sand\n<details><summary>Wet</summary>\n", ("Sand", "Wet")),
        ("# Stones\n## Sand\n<details><summary>Click to expand</summary>\n", ("Sand",)),
        ("# Stones\n<details><summary>Wet</summary>\n\nNone yet.\n\n</details>\n", ()),
        ("# Stones\n## Sand\n**Wet:**\n", ("Sand", "Wet")),
        ("# Stones\n## 潮汐", ("潮汐",)),
    ],
)
def test_sections_become_tags(above, tags):
    assert [facts.tags for facts in read(f"{above}\n{BULLET}")] == [tags]


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        (f"# Sand\n{BULLET}# Gravel\n{OTHER_BULLET}", [("Sand",), ("Gravel",)]),
        (f"# Stones\n{BULLET}{OTHER_BULLET}# License\n", [(), ()]),
        (f"# Stones\n- Sand\n  - Wet\n    {BULLET}{OTHER_BULLET}", [("Sand", "Wet"), ()]),
        (f"# Stones\n## Sand\n### [{TITLE}]({URL})\n### [{SECOND}]({SECOND_URL})", [("Sand",), ("Sand",)]),
        ("# Stones\n## Sand\n" + table("Title|Topic", f"[{TITLE}]({URL})|Wet; Dry"), [("Sand", "Wet", "Dry")]),
    ],
)
def test_each_paper_has_the_sections_that_it_stands_in(text, tags):
    assert [facts.tags for facts in read(text)] == tags


def test_a_table_is_read_whole():
    first, second = f"2023.11|{TITLE}|[[pdf]]({URL})", f"|2023.12|{SECOND}|[[docs]](https://example.org/a)|\n"
    counts = table("Date|Papers|Link", "2025-01-02|26|[View](https://example.org/b)")
    broken = f"{table('Date|Title|Paper', first)}\n<!-- new -->\n{second}"
    text = f"# List\n### Wet Stones\n<div id='a'></div>\n{broken}\n{counts}"
    assert [(facts.title, facts.tags) for facts in read(text)] == [(TITLE, ("Wet Stones",)), (SECOND, ("Wet Stones",))]


@pytest.mark.parametrize(
    "text",
    [
        f"- [{SECOND}](https://example.org/shells)",
        f"- {SECOND}",
        f"## Blogs\n{OTHER_BULLET}",
    ],
)
def test_what_looks_like_a_paper_is_reported(site, text):
    text = f"# List\n{BULLET}{text}".rstrip()
    result = site.ok("ingest", site.dump(text, "list.md"))
    assert site.paper()["title"] == TITLE
    assert f"list.md:{len(text.splitlines())}" in result.err
    assert f"“{SECOND}" in result.err


@pytest.mark.parametrize(
    "text",
    [
        f"|{SECOND}|[pdf]({SECOND_URL})|",
        f"<table><tr><td><a href='{SECOND_URL}'>{SECOND}</a></td></tr></table>",
        table("What|Link", f"{SECOND}|[pdf]({SECOND_URL})"),
    ],
)
def test_a_row_needs_no_header_that_names_its_title(text):
    assert [facts.title for facts in read(f"# List\n{BULLET}\n{text}")] == [TITLE, SECOND]


def test_contents_and_courses_are_left_out_quietly(site):
    contents = "- [Sorting and Sieving of Stones](#sorting)\n- [AAAI](https://www.aaai.org/)\n"
    courses = "## Courses\n- [A Course on Wet Stones](https://example.org/course)\n"
    assert "warning" not in site.ok("ingest", site.dump(f"# List\n{contents}{BULLET}{courses}")).err
    assert site.paper()["title"] == TITLE


@pytest.mark.slow
def test_a_real_list_keeps_its_sections_and_venues():
    found = read(shared("samples/markdown/speculative-decoding-bullets.md").read_text())
    assert len({tag for facts in found for tag in facts.tags}) == 13
    assert Counter(facts.venue for facts in found)["ICML"] == 28
