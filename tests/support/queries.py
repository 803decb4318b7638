"""Which papers match a query: one table, for `list` and for the browser."""

import pytest

from tests.support import made_up
from tests.support.internals import scale_down

DBLP = "Shore Workshop, SHORE 2021, Kiel, Germany, June 5-7, 2021"
# The first word of each title is the paper's name in the table.
PAPERS = [
    {
        "title": "Alder: A Universal Cache",
        "abstract": "We study generation at the memory wall. Viruses spread through branches of E. coli colonies.",
        "authors": ["Yang Liu", "Zoë Müller"],
        "date": "2020-03-04",
        "venue": "ICLR 2020",
        "tags": ["to read"],
        "arxiv": "2408.06219",
        "categories": ["cs.LG"],
    },
    {
        "title": "Birch: Universities in General",
        "abstract": "They lack memory. Wall paint is dry. A virus was news to the data set.",
        "authors": ["Yang Chen", "Wei Liu", "Xiao-Ming Li"],
        "date": "2022",
        "venue": "ICLR'22 (Oral)",
        "tags": ["read"],
        "doi": "10.1234/birch(22)7",
        "pmid": "31234567",
        "categories": ["q-bio.PE"],
    },
    {
        "title": "Cedar: Chunked Prefill",
        "abstract": "LLM inference keeps its throughput and latency with continuous batching, on a new dataset.",
        "authors": ["Chen Chen", "A. M. Example", "L. Yang"],
        "date": "2023-07",
        "venue": "ICLR Workshop",
        "doi": "10.1101/2023.07.01.123456",
        "code": ["https://example.org/cedar"],
    },
    {
        "title": "Dogwood: Serving Tea at a University",
        "authors": ["Liu, Y.", "Bo Sample"],
        "date": "2025",
        "venue": "NIPS",
        "tags": ["toread"],
        "arxiv": "hep-th/9901001",
    },
    {"title": "Elder: Optimised Walls", "authors": ["Bo Sample"], "date": "2024", "venue": "NeurIPS 2024"},
    {
        "title": "Fir: Tides",
        "abstract": "KV caches of a dynamic gas. Economic metrics.",
        "venue": DBLP,
        "date": "2021",
        "doi": "10.1038/s41586-021-0001-2",
    },
    {"title": "Gorse: Dunes", "venue": "Proceedings of the 3rd Shore Workshop"},
    {
        "title": "Juniper: KVCache Economics",
        "abstract": "One metric of dynamics.",
        "authors": ["Newman, MEJ", "Sean O'Specimen", "Jan van der Model", "Yu An"],
        "venue": "Journal of Sand E",
        "date": "2009",
        "pmid": "15545101",
    },
    {"title": "Hazel: Cliffs", "venue": "Shore Workshop", "authors": ["Anna Former", "X. Y. Liu"]},
]
NAMES = """
authors:
  Anna Latter: [Anna Former]
  Bo Sample (walls): {names: [Bo Sample], papers: [elder-optimised-walls]}
venues:
  NeurIPS: [NIPS]
  Shore Workshop (geology): {names: [Shore Workshop], papers: [hazel-cliffs]}
tags:
  to read: [toread]
"""


def plant_grove(site):
    site.ingest([*PAPERS, *(paper | {"date": "1999"} for paper in made_up(30))])
    library = "TY  - JOUR\nTI  - Ivy: Roots\nPY  - 1999\nN1  - A private limpet.\nER  - \n"
    site.ingest(library, "--take", "notes", name="library.ris")
    site.write("content/names.yml", NAMES)
    site.append("content/papers/gorse-dunes.md", "\nWorth a kelp. <!-- urchin -->\n")
    site.edit("fir-tides", "---\n", "---\npreprint_doi: 10.1101/555555\n")
    with pytest.MonkeyPatch.context() as patch:  # As many files as a large site has.
        scale_down(patch, shard_bytes=400, names_a_file=1)
        site.build()
    return site


TABLE = {
    'author:"Yang Liu"': "alder dogwood",
    'author: "Liu, Yang"': "alder dogwood",
    'author:"Y. Liu"': "alder dogwood hazel",
    'author:"Chen Chen"': "cedar",
    "author: muller": "alder",
    "AUTHOR:Zoë": "alder",
    'author:"Xiaoming Li"': "birch",
    'author:"Example AM"': "cedar",
    "author:liu author:chen": "birch",
    "author:liu -author:yang": "dogwood hazel",
    'author:"Anna Latter"': "hazel",
    'author:"Bo Sample (walls)"': "elder",
    "venue:iclr": "alder birch",
    'venue:"ICLR 2022"': "birch",
    'venue:"iclr workshop"': "cedar",
    "venue:workshop": "",
    "venue:neurips": "dogwood elder",
    'venue:"NIPS 2024"': "elder",
    'venue:"shore workshop"': "gorse",
    'venue:"Shore Workshop (geology)"': "hazel",
    'venue:"proceedings of the 3rd shore workshop"': "gorse",
    f'venue:"{DBLP}"': "fir",
    "tag:read": "birch",
    'tag:"To Read"': "alder dogwood",
    "tag:toread": "alder dogwood",
    "category:cs": "alder",
    "category:*.pe,cs.LG": "alder birch",
    "has:code": "cedar",
    "has:pmid": "birch juniper",
    "has:notes": "gorse",
    "has:arxiv added:7d": "alder dogwood",
    "added:<2001": "",
    "topic:llm-serving": "cedar",
    "year:2020": "alder",
    "year:2022-2023": "birch cedar",
    "year:2022-23": "birch cedar",
    "year: 2023 – 2022": "birch cedar",
    "year:2024..": "dogwood elder",
    "year:2024+": "dogwood elder",
    "year:2024-": "dogwood elder",
    "year:2019..2021": "alder fir",
    "year: >= 2024": "dogwood elder",
    "year:>2024": "dogwood",
    "year:<=2020 has:arxiv": "alder",
    "year:2020, 2025": "alder dogwood",
    "year:2020 year:2025": "alder dogwood",
    "year:>2020 year:<2023": "birch fir",
    "year:2020s -year:2021-2024": "alder dogwood",
    "tides OR dunes": "fir gorse",
    "memory paint OR cliffs": "birch hazel",
    "memory (paint OR cliffs)": "birch",
    "venue:iclr OR tag:toread": "alder birch dogwood",
    "year:2020s -(memory OR tea OR walls)": "cedar fir",
    "university": "alder birch dogwood",
    '"university"': "birch dogwood",
    '"universal"': "alder",
    '"virus"': "alder birch",
    '"branch"': "alder",
    '"news"': "birch",
    '"optimized wall"': "elder",
    "memory -general": "alder",
    "year:2020s -serving": "alder birch cedar elder fir",
    '"memory wall"': "alder",
    '"memory. Wall"': "alder birch",
    '"e coli colonies"': "alder",
    '"cache we"': "",
    "memory wall": "alder birch",
    "memory tides": "",
    "dataset": "birch cedar",
    "data set": "birch cedar",
    "univers*": "alder birch dogwood",
    "kelp": "gorse",
    "urchin": "",
    "https://arxiv.org/abs/2408.06219?context=cs": "alder",
    "(arXiv:2408.06219v2).": "alder",
    "https://huggingface.co/papers/2408.06219#community": "alder",
    "https://doi.org/10.48550/arXiv.2408.06219": "alder",
    "[pdf](https://arxiv.org/pdf/hep-th/9901001v1.pdf)": "dogwood",
    "https://journal.example/doi/full/10.1234%2FBIRCH%2822%297?from=mail#top": "birch",
    "Chen, Y. (2022). Other words. doi: 10.1234/birch(22)7.": "birch",
    "<https://www.biorxiv.org/content/10.1101/2023.07.01.123456v2.full.pdf>": "cedar",
    "https://www.nature.com/articles/s41586-021-0001-2": "fir",
    "10.1101/555555": "fir",
    "PMID: 31234567": "birch",
    "31234567": "birch",
    "https://pubmed.ncbi.nlm.nih.gov/31234567/?from=x": "birch",
    "2408.06219 hep-th/9901001": "alder dogwood",
    'Y. Liu, "Its old title" (arXiv 2408.06219)': "alder",
    "2408.99999": "",
    "author: Chen Chen": "cedar",
    "author: chen chen": "cedar",
    "Author:Yang Liu": "alder dogwood",
    "author: Liu, Yang": "alder dogwood",
    "author: Yang Liu tea": "dogwood",
    "author: yang liu year:2020": "alder",
    "author: yang liu -tea": "alder",
    "author:liu tea": "dogwood",
    "author:liu Tea": "dogwood",
    "(author: Chen Chen OR author:Jan van der Model)": "cedar juniper",
    "author:liu -author: Yang Liu": "birch hazel",
    "venue:Journal of Sand E": "juniper",
    "venue:ICLR 2022": "birch",
    "venue:ICLR in general": "alder birch",
    "tag: to read": "alder dogwood",
    "venue:(iclr OR neurips)": "alder birch dogwood elder",
    'has:doi -venue:("ICLR 2022" OR iclr workshop)': "fir",
    "author:(liu AND chen)": "birch",
    "year:(2020 OR 2021)": "alder fir",
    "year:2020 OR 2021": "alder fir",
    "year:2021 OR 2408.06219": "alder fir",
    "year:2008-10": "juniper",
    "year:2008–10": "juniper",
    "year:2023-07": "cedar",
    "year:=>2024": "dogwood elder",
    "year:=>2021 year:=<2022": "birch fir",
    "year:[2020 TO 2022]": "alder birch fir",
    "year:[2024 TO *]": "dogwood elder",
    "year:2020.": "alder",
    "year>2024": "dogwood",
    "year >= 2024": "dogwood elder",
    "kvcache": "fir juniper",
    "kvcaches": "fir juniper",
    "Cedar: Chunked": "cedar",
    "`10.1101/555555`": "fir",
    "**10.1101/555555**": "fir",
    "`hep-th/9901001`": "dogwood",
    "见10.1101/555555。谢谢": "fir",
    "2408.06219,hep-th/9901001": "alder dogwood",
    "10.1101/555555,10.1101/2023.07.01.123456": "cedar fir",
    "PMID: 15545101,31234567": "birch juniper",
    "PMID- 15545101": "juniper",
    "https://www.ncbi.nlm.nih.gov/pubmed?term=15545101": "juniper",
    "Lee A. Good or bad? A review: tides. doi:10.1101/555555": "fir",
    'author:"Newman ME"': "juniper",
    'author:"Newman MX"': "",
    'author:"Li XM"': "birch",
    "author:xiaoming": "birch",
    "author:ospecimen": "juniper",
    "author:yuan": "",
    "author:newm*": "juniper",
    'author:"Newman et al."': "juniper",
    "author:Newman et al.": "juniper",
    '"economics"': "juniper",
    '"metrics"': "fir juniper",
    "dynamic -dynamics": "fir",
}


def named(papers):
    return " ".join(sorted(paper["slug"].split("-")[0] for paper in papers))
