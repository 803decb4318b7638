"""Publishers' feeds, whose descriptions mix a citation with the abstract."""

import pytest

BOTH = ["Ada Example", "Ben Sample"]
WEIGH = "We weigh pebbles."


def description(text, element="description"):
    return f"<{element}><![CDATA[{text}]]></{element}>"


ITEMS = {
    "ScienceDirect": (
        description(
            "<p>Publication date: Available online 2 March 2024</p><p><b>Source:</b> Salt, Sand and Sea, Volume 7, "
            "Issue 2, Part A</p><p>Author(s): Ada Example, Ben Sample</p>"
        ),
        {"authors": BOTH, "date": "2024-03-02", "venue": "Salt, Sand and Sea", "issue": "2", "abstract": ""},
    ),
    "ScienceDirect without tags": (
        description("Publication date: March 2024Source: Pebbles, Volume 7Author(s): Ada Example, Ben Sample"),
        {"authors": BOTH, "date": "2024-03", "venue": "Pebbles", "volume": "7", "abstract": ""},
    ),
    "relayed": (
        description("Ada Example, Ben Sample<br/>Pebbles, vol. 7, pp. 107<br/>DOI: 10.5555/peb.1"),
        {"authors": BOTH, "venue": "Pebbles", "pages": "107", "doi": "10.5555/peb.1", "abstract": ""},
    ),
    "Nature": (
        description(
            f'<p>Pebbles, Published online: 02 March 2024; <a href="x">doi:10.5555/peb.1</a></p>{WEIGH}',
            "content:encoded",
        ),
        {"venue": "Pebbles", "date": "2024-03-02", "doi": "10.5555/peb.1", "abstract": WEIGH},
    ),
    "Wiley": (
        description("Pebbles, Volume 7, Issue 2, Page 10-19, March 2024. ")
        + description(f"<img src='x'/><p>A picture.</p><h2>Abstract</h2><p>{WEIGH}</p>", "content:encoded")
        + "<dc:creator>Ada Example, \nBen Sample\n</dc:creator><prism:doi>10.5555/peb.1</prism:doi>",
        {"authors": BOTH, "venue": "Pebbles", "pages": "10-19", "doi": "10.5555/peb.1", "abstract": WEIGH},
    ),
    "SAGE": (
        description(f"Pebbles, Ahead of Print. <br/>{WEIGH}")
        + "<link>https://example.org/doi/abs/10.5555/peb.1?af=R</link>",
        {"venue": "Pebbles", "doi": "10.5555/peb.1", "abstract": WEIGH},
    ),
    "Springer": (
        description(f"<h3 class='a'>Abstract</h3> <p>{WEIGH}</p>")
        + "<link>https://link.springer.com/article/10.5555/peb.1</link><pubDate>2024-03-02</pubDate>",
        {"doi": "10.5555/peb.1", "date": "2024-03-02", "abstract": WEIGH},
    ),
    "ACL Anthology": (
        description("Ada Example and Ben Sample in Advances in Pebbles")
        + "<link>https://aclanthology.org/2023.peb-1.2/</link><pubDate>Tue, 03 Jun 2025 00:00:00 +0000</pubDate>",
        {"authors": BOTH, "venue": "Advances in Pebbles", "date": "2023", "abstract": ""},
    ),
    "bioRxiv": (
        description(WEIGH) + "<link>https://www.biorxiv.org/content/10.1101/2024.03.01.123456v2?rss=1</link>"
        "<dc:creator>Example, A., Sample, B. C.</dc:creator><dc:date>2024-03-02</dc:date>",
        {"authors": ["A. Example", "B. C. Sample"], "venue": "bioRxiv", "doi": "10.1101/2024.03.01.123456"},
    ),
    "PubMed": (
        description("CONCLUSION: They sink...")
        + description(
            f"<div><p>Pebble Lett. 2024 Mar 2;7(2):10-19. doi: 10.5555/peb.1.</p><p><b>ABSTRACT</b></p><p>{WEIGH}</p>"
            "<p>Copyright © 2024 Us.</p><p>PMID:<a href='x'>31000001</a> | DOI:<a>10.5555/peb.1</a></p></div>",
            "content:encoded",
        )
        + "<dc:source>Pebble letters</dc:source><dc:identifier>pmid:31000001</dc:identifier>"
        "<dc:identifier>doi:10.5555/peb.1</dc:identifier>",
        {"venue": "Pebble letters", "volume": "7", "pmid": "31000001", "doi": "10.5555/peb.1", "abstract": WEIGH},
    ),
    "PRISM": (
        "<dc:creator><rdf:Seq><rdf:li>Example, Ada</rdf:li><rdf:li>Sample, Ben</rdf:li></rdf:Seq></dc:creator>"
        "<prism:publicationName>Pebbles</prism:publicationName><prism:number>2</prism:number>"
        "<prism:startingPage>10</prism:startingPage><prism:endingPage>19</prism:endingPage>"
        "<prism:coverDate>2024-03</prism:coverDate><dc:subject>shingle</dc:subject>",
        {"authors": BOTH, "issue": "2", "pages": "10-19", "date": "2024-03", "keywords": ["shingle"]},
    ),
    "no boilerplate": (
        description("Pebbles in Volume 7 obey $a<b$ and $c>d$.") + "<author>ada@example.org (Ada Example)</author>",
        {"authors": ["Ada Example"], "venue": None, "abstract": "Pebbles in Volume 7 obey $a<b$ and $c>d$."},
    ),
}


@pytest.mark.parametrize("publisher", ITEMS)
def test_an_item(site, publisher):
    elements, expected = ITEMS[publisher]
    (paper,) = site.read(f"<rss><channel><item><title>Sorting Pebbles</title>{elements}</item></channel></rss>")
    assert {key: paper[key] for key in expected} == expected


@pytest.mark.parametrize("options", [(), ("--format", "feed")])
def test_xml_that_is_no_feed_is_refused(site, options):
    text = "<rdf:RDF><foaf:Person><foaf:name>Ada</foaf:name></foaf:Person></rdf:RDF>"
    assert "people.rdf" in site.refused("ingest", site.dump(text, "people.rdf"), *options)
