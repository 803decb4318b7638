"""Papers that share authors, venues and tags in several spellings."""

PAPERS = [
    {
        "title": "Kelp",
        "authors": ["Ada Example", "Bo Sample"],
        "venue": "ICLR 2023",
        "tags": ["Sea life"],
        "date": "2023",
    },
    {
        "title": "Tides",
        "authors": ["Ada Exämple", "<b>Cy</b> Test"],
        "venue": "ICLR",
        "tags": ["sea-life"],
        "date": "2021",
    },
    {"title": "Wells", "authors": ["A. Example", "Bo Sample"], "venue": "ICLR Workshop", "date": "2022"},
]


def build_with_names(site):
    site.ingest(PAPERS)
    site.write("content/papers/algae.md", '---\ntitle: Algae\ndate: 2020\nauthors: ["Example, Ada"]\n---\n')
    site.build()
    return site
