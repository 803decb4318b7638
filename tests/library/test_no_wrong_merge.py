"""Records that look alike but are different papers, and the other way round. All are made up."""

import itertools

import pytest

ADA, BO = {"authors": ["Ada Example"]}, {"authors": ["Bo Sample"]}
TEAM = {"authors": ["Ada Example", "Bo Sample", "Cy Test"]}
TITLE = "Sorting Wet Pebbles by Weight on Northern Shores"
ABSTRACT = {
    "abstract": "Pebbles on a shore differ in weight, and shells lie between them. We sorted ten thousand by hand over "
    "three winters, and show that the heavy ones gather where the tide turns, whatever the wind does."
}
BLURB = {
    "abstract": "This book walks along the shore and shows how pebbles, shells and sand are found, weighed, sorted and "
    "stored, with advice for beginners and for those who have collected for many years."
}
STANDARD_TEXT = {
    "abstract": "Our society has served its members since 1921. All material is checked by two referees, and the views "
    "in it are those of its writers alone, who keep every right that the law gives them."
}
OPENING = "Walking a long northern shore at dawn with a bucket, a scale and a patient"
PAPER = {"title": TITLE} | ADA
PEBBLES, SHELLS = {"title": "Sorting Pebbles by Weight"}, {"title": "Counting Shells at Low Tide"}
COLUMN = {"title": "Thoughts from the Shore"} | ADA
JOURNAL = {"venue": "Pebble Letters", "date": "2020"}
VOLUME = JOURNAL | {"volume": "7"}
BOOK = {"venue": "The Pebble Book", "date": "2020"}
DOI = {"doi": "10.5555/b1"}
BARE_DOI = DOI | {"title": "doi:10.5555/b1"}
PAGES = {"pages": "54-59"}
SUPPLEMENT = VOLUME | DOI | {"issue": "Suppl 1", "pages": "S12"}


def each(shared, *own):
    return [shared | record for record in own]


def titled(*titles):
    return [{"title": title} for title in titles]


def varied(field, *values):
    return [{field: value} for value in values]


DIFFERENT = {
    "a team's papers that open with one sentence": each(
        TEAM,
        PEBBLES | {"abstract": f"{OPENING} friend, we sort its pebbles."},
        SHELLS | {"abstract": f"{OPENING} dog, we count all its shells."},
    ),
    "an identifier pasted into the wrong record": each(
        {"arxiv": "2501.10000"}, PEBBLES | ADA | ABSTRACT, SHELLS | BO | STANDARD_TEXT
    ),
    "the same, in a list without abstracts": each({"arxiv": "2501.10000"}, PEBBLES | ADA, SHELLS | BO),
    "words with other prefixes": each(ADA | JOURNAL, *titled("Absorption in Wet Sand", "Adsorption in Wet Sand")),
    "words for other compounds": each(ADA | JOURNAL, *titled("Nitrates in Wet Sand", "Nitrites in Wet Sand")),
    "a textbook and its companion": each(
        ADA | {"kind": "book", "date": "2020"},
        PEBBLES | {"isbn": "978-0-00-000000-2"},
        {"title": f"{PEBBLES['title']}: Worked Answers", "isbn": "978-0-00-000001-9"},
    ),
    "chapters with the book's DOI": each(ADA | BOOK | DOI, *titled("Preface", "Introduction"), PEBBLES),
    "chapters that differ in a word": each(
        ADA | BOOK | DOI, *titled("Sorting the Shore's Pebbles by Weight", "Sorting the Shore's Pebbles by Hue")
    ),
    "chapters with the book's blurb": each(ADA | BOOK | BLURB, PEBBLES, SHELLS),
    "chapters by their pages": each(ADA | BOOK | ABSTRACT, PEBBLES | {"pages": "1-8"}, SHELLS | {"pages": "9-16"}),
    "chapters by their numbers": each(ADA | ABSTRACT, PEBBLES | {"chapter": "1"}, SHELLS | {"chapter": "2"}),
    "chapters by their ISBN": each(ADA | ABSTRACT | {"isbn": "978-0-00-000000-2"}, PEBBLES, SHELLS),
    "chapters by different people": each(BOOK | DOI | ABSTRACT, PEBBLES | ADA, SHELLS | BO),
    "a book and its chapter": each(
        ADA | DOI, PEBBLES | {"kind": "book"}, {"title": f"{PEBBLES['title']} Today", "kind": "chapter"}
    ),
    "a column in each issue": each(COLUMN | VOLUME | {"pages": "5-8"}, *varied("issue", "1", "2-3", "No. 4")),
    "a column in each season": each(COLUMN | JOURNAL, *varied("issue", "Spring", "Fall")),
    "a column in each volume": each(COLUMN | JOURNAL | {"pages": "5-8"}, *varied("volume", "7", "8")),
    "a column in each year": each(COLUMN | JOURNAL | {"pages": "5-8"}, *varied("date", "2020", "2021")),
    "a column with its DOIs": each(COLUMN | VOLUME | {"pages": "5-8"}, *varied("doi", "10.5555/1", "10.5555/2")),
    "the same pages of another issue": each(ADA | VOLUME | PAGES, PEBBLES | {"issue": "1"}, SHELLS | {"issue": "2"}),
    "the same pages of an unknown issue": each(ADA | VOLUME | PAGES, PEBBLES | {"issue": "1"}, SHELLS),
    "parts": each(ADA | JOURNAL | ABSTRACT, *titled(f"{TITLE}, Part I", f"{TITLE}, Part II")),
    "parts with subtitles": each(ADA | ABSTRACT, *titled(f"{TITLE}. I. Ways and Means", f"{TITLE}. II. What We Found")),
    "a sequel": each(ADA | ABSTRACT, *titled(TITLE, f"{TITLE}: Part Two")),
    "letters for numbers": each(ADA | JOURNAL, *titled("Vitamin A in Shore Crabs", "Vitamin D in Shore Crabs")),
    "a numeral glued to a word": each(ADA, *titled("Shore Crabs and FactorV", "Shore Crabs and FactorX")),
    "a comment and its reply": each(
        SUPPLEMENT, PAPER | BO | {"title": f"Comment on “{TITLE}”"}, PAPER | {"title": f"Reply to Comment on “{TITLE}”"}
    ),
    "letters on one page": each(SUPPLEMENT | {"title": TITLE}, ADA, BO),
    "a team's abstracts on one page": each(TEAM | SUPPLEMENT, PEBBLES, SHELLS),
    "two reviews of a book": each(VOLUME | {"title": f"Book Review: {TITLE}"}, ADA, BO),
    "annual reports": each(ADA | ABSTRACT | {"title": "Annual Report on Pebbles"}, *varied("date", "2020", "2021")),
    "reports with their years": each(ADA | ABSTRACT, *titled("Pebble Statistics, 2020", "Pebble Statistics, 2021")),
    "an updated review": each(PAPER | ABSTRACT | JOURNAL, *varied("date", "2016", "2020")),
    "editions": each(PAPER | BLURB | {"kind": "book"}, *varied("edition", "Second", "3rd ed.")),
    "editions by their years": each(PAPER | BLURB | {"kind": "book"}, *varied("date", "2019", "2020")),
    "namesakes": each({"title": TITLE}, ADA, {"authors": ["Bo Example"]}),
    "a thesis and its article": each(PAPER | ABSTRACT, {"kind": "thesis", "school": "Shore University"}, VOLUME),
    "a publisher's standard text": each(STANDARD_TEXT, PEBBLES, SHELLS),
}
CHAPTER = COLUMN | {"kind": "chapter", "date": "2020"}
DIFFERENT |= {
    "letters": each(ADA | {"title": "Letter to Bo Sample"}, *varied("date", "11 January 1844", "23 February 1844")),
    "letters of two years": each(ADA | {"title": "Letter to Bo Sample"}, *varied("date", "1844", "1845")),
    "manuscripts": each(PAPER | {"kind": "manuscript"}, *varied("date", "1844-01-11", "1844-02-23")),
    "a newspaper's column": each(PAPER | JOURNAL | {"kind": "NEWS"}, *varied("date", "1941-03-02", "1941-12-08")),
    "a column by its days": each(COLUMN | JOURNAL, *varied("date", "1941-03-02", "1941-03-09")),
    "a column by its months": each(COLUMN | VOLUME | {"pages": "3"}, *varied("date", "2020-03", "2020-09")),
    "a column with a long title": each(PAPER | VOLUME | {"pages": "3"}, *varied("date", "2020-03-01", "2020-09-01")),
    "a book's Roman volumes": each(PAPER | BLURB | {"kind": "book"}, *varied("volume", "II", "Bd. III")),
    "a journal's Roman volumes": each(PAPER | JOURNAL, *varied("volume", "XII", "xiii")),
    "Roman issues": each(COLUMN | VOLUME, *varied("issue", "I", "IV")),
    "high Roman parts": each(ADA | ABSTRACT, *titled(f"{TITLE} XXIII", f"{TITLE} XXIV")),
    "chapters of two books": each(CHAPTER, *varied("venue", "The Pebble Book", "A Dictionary of Sand")),
    "a longer last word": each(ADA | JOURNAL, *titled(f"{TITLE} with a Graph", f"{TITLE} with Graphene")),
}
COUNTRIES = ("Niger", "Nigeria"), ("Iceland", "Ireland"), ("Sudan", "South Sudan"), ("Niger", "Nigeria: A Survey")
DIFFERENT |= {
    " and ".join(pair): each(TEAM | JOURNAL | ABSTRACT, *titled(*(f"{TITLE} in {country}" for country in pair)))
    for pair in COUNTRIES
}
NOTICES = (
    "Erratum: {}", "Correction to: {}", "{} (vol 7, pg 54, 2020)", "{} (Pebble Letters (2020) 7 (54-59))",
    "Retraction Note: {}", "Expression of Concern: {}", "Re: {}", "Response to “{}”", "{} - Reply",
    "{}: A Rejoinder", "{}: Discussion", "Review of “{}”",
)  # fmt: skip
DIFFERENT |= {form: each(ADA | ABSTRACT, *titled(TITLE, form.format(TITLE))) for form in NOTICES}

PUBLISHED = PAPER | VOLUME | DOI | {"issue": "2", "pages": "54-59"}
SAME = {
    "renamed": each(ABSTRACT, PEBBLES, {"title": "Where the Heavy Ones Go"}),
    "renamed by its authors": each(ADA | ABSTRACT, PEBBLES, PUBLISHED | {"title": "A New Name"}),
    "a renamed preprint": each(ADA | {"doi": "10.1101/2020.01.02.123456"}, PEBBLES, SHELLS),
    "translated": each(PUBLISHED, {}, {"title": "Nasse Kiesel nach Gewicht ordnen"}),
    "stamped as retracted": each(PUBLISHED, {}, {"title": f"RETRACTED: {TITLE}"}),
    "a part in two spellings": each(ADA, *titled(f"{TITLE}, Part I", f"{TITLE}, Part 1")),
    "an erratum in two spellings": each(ADA | VOLUME, *titled(f"Erratum: {TITLE}", f"{TITLE} (vol 7, pg 54, 2020)")),
    "a double issue": each(PAPER | VOLUME, *varied("issue", "3-4", "4")),
    "a slip in the issue": each(PUBLISHED, {}, {"issue": "3"}),
    "a team's title on one page of its volume": each(
        PAPER | TEAM | VOLUME, {"issue": "2", "pages": "54-59"}, {"issue": "4", "pages": "311"}
    ),
    "hardback and e-book": each(
        PAPER | {"kind": "book", "date": "2020"}, *varied("isbn", "9780000000002", "9780000000019")
    ),
    "EndNote's Epub date": each(PAPER | VOLUME, *varied("edition", "2020/01/02", "2020/03/04")),
    "a bare DOI": [BARE_DOI, PUBLISHED, PUBLISHED | {"doi": ""}],
    "a bare PMID": [{"title": "PMID:12345678", "pmid": "12345678"}, PUBLISHED | {"pmid": "12345678"}],
    "a preprint in PubMed": [
        PAPER | {"venue": "medRxiv", "pages": "2019.01.02.123456", "date": "2019", "pmid": "11111111"},
        PUBLISHED | {"pmid": "22222222"},
    ],
}
ONLINE, IN_PRINT = {"date": "2020-01-15"}, {"date": "2020-09"}
SAME |= {
    "online and in print": each(COLUMN | JOURNAL, ONLINE, VOLUME | PAGES | IN_PRINT),
    "online and in print, both with pages": each(COLUMN | VOLUME | PAGES, ONLINE, IN_PRINT),
    "two days for one DOI": each(COLUMN | JOURNAL | DOI, ONLINE, {"date": "2020-09-03"}),
    "two days for a long title": each(PAPER | JOURNAL, ONLINE, {"date": "2020-09-03"}),
    "a letter's day and its year": each(ADA | {"title": "Letter to Bo Sample"}, *varied("date", "1844-01-11", "1844")),
    "a volume in two spellings": each(PAPER | JOURNAL, *varied("volume", "XII", "12")),
    "a slip in the volume": each(PAPER | ABSTRACT | JOURNAL | PAGES, *varied("volume", "58", "1")),
    "a chapter under its series": each(CHAPTER, BOOK | {"series": "Shore Notes"}, {"venue": "Shore Notes"}),
    "a title that was cut": each(ADA | JOURNAL, *titled(TITLE[:-10], TITLE)),
}
PREPRINT_DOIS = "10.48550/arXiv.1801.10000 10.1101/123456 10.64898/2026.01.02.1 10.2139/ssrn.1 10.21203/rs.3.rs-1/v1"
SAME |= {doi: [PAPER | {"doi": doi, "date": "2018"}, PUBLISHED] for doi in PREPRINT_DOIS.split()}


def counts(new_site, records):
    """How many papers there are after one ingest, and after one for each record in every order."""
    found = {new_site().ingest(records)["papers"]}
    for ordered in itertools.permutations(records):
        site = new_site()
        reports = [site.ingest([record]) for record in ordered]
        found.add(reports[-1]["papers"])
    return found


@pytest.mark.parametrize("case", DIFFERENT)
def test_different_papers_stay_apart(new_site, case):
    assert counts(new_site, DIFFERENT[case]) == {len(DIFFERENT[case])}


@pytest.mark.parametrize("case", SAME)
def test_one_paper_stays_one(new_site, case):
    assert counts(new_site, SAME[case]) == {1}


def test_review_leaves_out_the_volumes_of_one_work_and_names_each_number(site):
    site.ingest(each(COLUMN | {"kind": "book"}, *varied("volume", "1", "2", "3")))
    assert site.ok("review", "--json").json == []
    site.ingest(each(PAPER, VOLUME, {"venue": "Shore Meeting", "date": "2018"}))
    rows = {line.split()[0]: line for line in site.ok("review").out.splitlines() if line.strip()}
    assert "7" in rows["volume"] and "7" not in rows["venue"]


def test_a_bare_doi_joins_no_chapters(new_site):
    records = [BARE_DOI, *each(ADA | BOOK | DOI, PEBBLES, SHELLS)]
    assert new_site().ingest(records)["papers"] == 3
    for ordered in itertools.permutations(records):
        site = new_site()
        for record in ordered:
            site.ingest([record])
        assert {paper["title"] for paper in site.papers()} >= {PEBBLES["title"], SHELLS["title"]}


@pytest.mark.parametrize(
    "text",
    [
        "[No abstract available]",
        "N/A",
        "Abstract not available.",
        "This article does not have an abstract.",
        "No abstract is available for this item. Please ask the publisher about pebbles, shells and other matters.",
    ],
)
def test_a_placeholder_is_no_abstract(site, text):
    papers = site.read(each({"abstract": text}, PEBBLES, SHELLS))
    assert [bool(paper["abstract"]) for paper in papers] == [False, False]


@pytest.mark.parametrize(
    "text",
    ["No abstract theory explains why pebbles gather.", "No abstract given; weighs pebbles.", "None of them float."],
)
def test_an_abstract_may_start_like_a_placeholder(site, text):
    assert site.read([PEBBLES | {"abstract": text}])[0]["abstract"] == text
