"""Two papers, written in every format that Papershelf reads."""

import html
import json
import quopri
from xml.sax.saxutils import escape

from tests.support import CORAL, PREFILL, ROUNDING
from tests.support.library_layouts import yaml_list, zotero_api, zotero_rdf

PAPERS = [
    PREFILL | {"authors": ["Ada Example", "Bo Müller"], "arxiv": "2503.10000", "date": "2025-03-14"},
    ROUNDING | {"authors": ["Cy Sample", "Di van Test"], "arxiv": "2504.00021", "date": "2025-04-02"},
]
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()


def _each(template, papers, between=""):
    def values(paper, wrap):
        year, month, day = paper["date"].split("-")
        people = [name.split(" ", 1) for name in paper["authors"]]
        found = paper | {
            "names": ", ".join(paper["authors"]),
            "inverted": [f"{family}, {given}" for given, family in people],
            "month": _MONTHS[int(month) - 1],
            "day": int(day),
            "year": year,
        }
        return {key: wrap(value) if isinstance(value, str) else value for key, value in found.items()}

    wrap = escape if template.lstrip().startswith("<") else str
    return between.join(template.format(**values(paper, wrap)) for paper in papers)


def _hf_items(papers):
    return [
        {
            "publishedAt": "2030-01-01T00:00:00.000Z",
            "title": paper["title"],
            "paper": {
                "id": paper["arxiv"],
                "title": paper["title"],
                "summary": paper["abstract"],
                "publishedAt": f"{paper['date']}T12:00:00.000Z",
                "authors": [{"name": name} for name in paper["authors"]],
            },
        }
        for paper in papers
    ]


def hf_api(papers):
    return json.dumps(_hf_items(papers), indent=1, ensure_ascii=False)


def hf_page(papers):
    props = html.escape(json.dumps({"dailyPapers": _hf_items(papers)}))
    return f'<!doctype html><html><body><div data-props="{props}" data-target="DailyPapers"></div></body></html>'


def hf_text(papers):
    entry = (
        "\n[-] 34\n{title}\nhttps://huggingface.co/papers/{arxiv}\n{abstract}\n2 authors\n·\n{month} {day}, {year}\n3\n"
    )
    menu = "Hugging Face\nModels\nDatasets\nSomething New\nDaily Papers\nbyAK and the research community\nDaily\nWeekly\nDec 10\n"
    return menu + _each(entry, papers) + "\nPrevious\nCompany\nTOS\n"


def arxiv_api(papers, total=None):
    entry = """<entry><id>http://arxiv.org/abs/{arxiv}v1</id><published>{date}T10:00:00Z</published>
<title>{title}</title><summary>  {abstract}
</summary><author><name>{authors[0]}</name></author><author><name>{authors[1]}</name></author>
<category term="cs.LG"/></entry>\n"""
    count = f'<os:totalResults xmlns:os="urn:os">{len(papers) if total is None else total}</os:totalResults>'
    return f'<?xml version="1.0"?>\n<feed xmlns="http://www.w3.org/2005/Atom"><title>Query</title>{count}\n{_each(entry, papers)}</feed>'


def arxiv_rss(papers):
    item = """<item><title>{title}</title><link>https://arxiv.org/abs/{arxiv}</link>
<description>arXiv:{arxiv}v1 Announce Type: new\nAbstract: {abstract}</description>
<pubDate>Mon, {day} {month} {year} 00:00:00 -0400</pubDate><dc:creator>{names}</dc:creator></item>\n"""
    return f'<rss xmlns:dc="urn:dc"><channel><title>cs.LG</title>\n{_each(item, papers)}</channel></rss>'


def arxiv_atom(papers):
    entry = """<entry><id>oai:arXiv.org:{arxiv}v1</id><title>{title}</title><published>{date}T00:00:00-04:00</published>
<summary>arXiv:{arxiv}v1 Announce Type: new\nAbstract: {abstract}</summary><dc:creator>{names}</dc:creator></entry>\n"""
    return f'<feed xmlns="http://www.w3.org/2005/Atom" xmlns:dc="urn:dc">\n{_each(entry, papers)}</feed>'


def arxiv_rdf(papers):
    item = """<item><title>{title}. (arXiv:{arxiv}v1 [cs.LG] UPDATED)</title><link>http://arxiv.org/abs/{arxiv}</link>
<description>&lt;p&gt;{abstract}&lt;/p&gt;</description>
<dc:creator>&lt;a href="x"&gt;{authors[0]}&lt;/a&gt;, &lt;a href="x"&gt;{authors[1]}&lt;/a&gt;</dc:creator></item>\n"""
    return f'<rdf:RDF xmlns:rdf="urn:r" xmlns:dc="urn:dc"><channel><title>cs</title></channel>\n{_each(item, papers)}</rdf:RDF>'


def mail(papers):
    entry = """{rule}\n\\\\\narXiv:{arxiv}\nDate: Fri, {day} {month} {year} 10:00:00 GMT   (99kb)\n
Title: {title}\nAuthors: {authors[0]} and\n  {authors[1]}\nCategories: cs.LG cs.DC\n\\\\\n  {abstract}
\\\\ ( https://arxiv.org/abs/{arxiv} ,  99kb)\n"""
    return _each(entry.replace("{rule}", "-" * 78), papers)


def mbox(papers):
    head = "From no-reply@arxiv.example Fri Mar 14 10:00:00 2025\nSubject: cs daily\nContent-Type: text/plain; charset=utf-8\n"
    bodies = (quopri.encodestring(mail([paper]).encode()).decode() for paper in papers)
    return "".join(f"{head}Content-Transfer-Encoding: quoted-printable\n\n{body}\n" for body in bodies)


def arxiv_list(papers):
    entry = """<dt><a href="/abs/{arxiv}">arXiv:{arxiv}</a></dt>\n<dd><div class="list-title"><span class="descriptor">Title:</span> {title}</div>
<div class="list-authors"><a>{authors[0]}</a>, <a>{authors[1]}</a></div><p class="mathjax">{abstract}</p></dd>\n"""
    return f"<html><body><dl>\n{_each(entry, papers)}</dl></body></html>"


def arxiv_search(papers):
    entry = """<li class="arxiv-result"><p class="list-title"><a href="https://arxiv.org/abs/{arxiv}">x</a></p>
<p class="title">{title}</p><p class="authors"><a>{authors[0]}</a>, <a>{authors[1]}</a></p>
<span class="abstract-full">{abstract} <a onclick="less()">Less</a></span>
<p class="is-size-7">Submitted 1 May, 2026; v1 submitted {day} {month}, {year};</p></li>\n"""
    return f"<html><body><ol>\n{_each(entry, papers)}</ol></body></html>"


def bibtex(papers):
    entry = """@article{{same-key,\n  title = {{{title}}},\n  author = "{inverted[0]} and {inverted[1]}",
  journal = pre # " arXiv:{arxiv}",\n  date = {{{date}}},\n  abstract = {{{abstract}}}\n}}\n"""
    return '@string{pre = "arXiv preprint"}\n' + _each(entry, papers).replace("ü", '{\\"u}')


def ris(papers):
    entry = "TY  - JOUR\nTI  - {title}\nAU  - {inverted[0]}\nAU  - {inverted[1]}\nDA  - {date}\nUR  - https://arxiv.org/abs/{arxiv}\nAB  - {abstract}\nER  - \n\n"
    return _each(entry, papers)


def csl(papers):
    def item(paper):
        people = [dict(zip(("given", "family"), name.split(" ", 1), strict=True)) for name in paper["authors"]]
        issued = {"date-parts": [paper["date"].split("-")]}
        return {
            "id": "key",
            "title": paper["title"],
            "abstract": paper["abstract"],
            "author": people,
            "issued": issued,
            "DOI": f"10.48550/arXiv.{paper['arxiv']}",
        }

    return json.dumps(list(map(item, papers)), indent=1, ensure_ascii=False)


def sheet(papers):
    row = '"{title}";"{inverted[0]}; {inverted[1]}";{day} {month} {year};{arxiv};"{abstract}"\n;;;;\n'
    return "Our reading group;;;;\n\nTITLE;Author;Date;arXiv ID;Abstract Note\n" + _each(row, papers)


def tsv(papers):
    return "Paper title\tAuthors\tPublished\tLink\tSummary\n" + _each(
        "{title}\t{names}\t{date}\tarxiv.org/abs/{arxiv}\t{abstract}\n", papers
    )


def json_lines(papers):
    return "".join(f"{json.dumps(paper, ensure_ascii=False)}\n" for paper in papers)


def medline(papers):
    entry = """PMID- 9{day}\nDP  - {year} {month} {day}\nTI  - {title}.\nLID - 10.48550/arXiv.{arxiv} [doi]\nAB  - {abstract}
FAU - {inverted[0]}\nAU  - Short A\nFAU - {inverted[1]}\nAU  - Short B\nSO  - ArXiv. {year}.\n"""
    return _each(entry, papers, "\n").replace(". We ", ".\n      We ")


def pubmed_xml(papers):
    def authors(paper):
        person = "<Author><LastName>{1}</LastName><ForeName>{0}</ForeName></Author>"
        return "".join(person.format(*name.split(" ", 1)) for name in paper["authors"])

    entry = """<PubmedArticle><MedlineCitation><PMID>9{day}</PMID><Article><Journal><JournalIssue><PubDate><Year>{year}</Year>
<Month>{month}</Month><Day>{day}</Day></PubDate></JournalIssue></Journal><ArticleTitle>{title}.</ArticleTitle>
<ELocationID EIdType="doi">10.48550/arXiv.{arxiv}</ELocationID><Abstract><AbstractText>{abstract}</AbstractText></Abstract>
<AuthorList>{people[0]}</AuthorList></Article></MedlineCitation></PubmedArticle>\n"""
    head = '<?xml version="1.0"?>\n<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">\n'
    articles = _each(entry, [paper | {"people": [authors(paper)]} for paper in papers])
    return f"{head}<PubmedArticleSet>\n{articles}</PubmedArticleSet>\n"


def wos_text(papers):
    entry = "PT J\nAF {inverted[0]}\n   {inverted[1]}\nTI {title}\nAB {abstract}\nPD {month} {day}\nPY {year}\nDI 10.48550/arXiv.{arxiv}\nER\n\n"
    return f"FN Clarivate Analytics Web of Science\nVR 1.0\n{_each(entry, papers)}EF"


def wos_table(papers):
    row = "J\t{inverted[0]}; {inverted[1]}\t{title}\t{abstract}\t{month} {day}\t{year}\t10.48550/arXiv.{arxiv}\tWOS:{day}\t\n"
    return "PT\tAF\tTI\tAB\tPD\tPY\tDI\tUT\n" + _each(row, papers)


def endnote_xml(papers):
    entry = """<record><ref-type name="Journal Article">17</ref-type><contributors><authors><author>{inverted[0]}</author>
<author>{inverted[1]}</author></authors></contributors><titles><title><style face="normal">{title}</style></title></titles>
<dates><year>{year}</year><pub-dates><date>{month} {day}</date></pub-dates></dates><abstract>{abstract}</abstract>
<urls><related-urls><url>https://arxiv.org/abs/{arxiv}</url></related-urls></urls></record>"""
    return f'<?xml version="1.0" encoding="UTF-8" ?><xml><records>{_each(entry, papers)}</records></xml>'


def enw(papers):
    entry = "%0 Journal Article\n%T {title}\n%A {inverted[0]}\n%A {authors[1]}\n%D {year}\n%8 {month} {day}\n%X {abstract}\n%U https://arxiv.org/abs/{arxiv}\n"
    return _each(entry, papers, "\n")


def crossref(papers):
    works = [item | {"title": [item["title"]], "type": "posted-content"} for item in json.loads(csl(papers))]
    return json.dumps({"status": "ok", "message-type": "work-list", "message": {"items": works}}, ensure_ascii=False)


def biorxiv(papers):
    rows = [
        paper | {"doi": f"10.48550/arXiv.{paper['arxiv']}", "authors": "; ".join(paper["authors"]), "published": "NA"}
        for paper in papers
    ]
    return json.dumps({"messages": [{"status": "ok", "total": str(len(rows))}], "collection": rows}, ensure_ascii=False)


def journal_feed(papers):
    item = """<item><title>{title}</title><link>https://doi.org/10.48550/arXiv.{arxiv}</link><description><![CDATA[
<p>Publication date: {day} {month} {year}</p><p>Author(s): {names}</p><h2>Abstract</h2><p>{abstract}</p>]]></description></item>\n"""
    return f"<rss><channel><title>New papers</title>\n{_each(item, papers)}</channel></rss>"


def markdown_bullets(papers):
    bullet = "- 🔥 [ACL 2025] **{title}** (@Example Lab)  \n  *{names}.* [[pdf](https://arxiv.org/pdf/{arxiv})], {date}. ![](https://img.example/badge)\n"
    others = "## Courses\n- [A Course on Serving Models](https://example.org/course.pdf)\n"
    return f"# List\n## Contents\n- [Papers](#papers)\n## Papers\n{_each(bullet, papers)}{others}"


def markdown_table(papers):
    row = "| {date} | ⭐ [{title}](https://arxiv.org/abs/{arxiv}) `NEW` | {names} | <details><summary>Show</summary>{abstract}</details> |\n"
    return (
        "| Mark | Meaning |\n|---|---|\n| ⭐ | Must read |\n\n| Date | Paper | Authors | Abstract |\n|---|---|---|---|\n"
        + _each(row, papers)
    )


def references(papers):
    entry = "{inverted[0]}, and {authors[1]}. {year}. “{title}.” Shell Letters 2 ({month} {day}, {year}): 1–9. arXiv:{arxiv}.\n"
    return _each(entry, papers)


def pubmed_abstracts(papers):
    entry = "1. ArXiv. {year} {month} {day}. doi: 10.48550/arXiv.{arxiv}.\n\n{title}.\n\n{names}\n\n{abstract}\n\nPMID: 9{day}\n\n\n"
    return _each(entry, papers)


# Each layout, with the facts that it does not carry.
LAYOUTS = {
    hf_api: (),
    hf_page: (),
    hf_text: ("authors",),
    arxiv_api: (),
    arxiv_rss: (),
    arxiv_atom: (),
    arxiv_rdf: ("date",),
    mail: (),
    mbox: (),
    arxiv_list: ("date",),
    arxiv_search: (),
    bibtex: (),
    ris: (),
    csl: (),
    zotero_api: (),
    zotero_rdf: (),
    yaml_list: (),
    sheet: (),
    tsv: (),
    json_lines: (),
    medline: (),
    pubmed_xml: (),
    wos_text: (),
    wos_table: (),
    endnote_xml: (),
    enw: (),
    crossref: (),
    biorxiv: (),
    journal_feed: (),
    markdown_bullets: ("abstract",),
    markdown_table: (),
    references: ("abstract",),
    pubmed_abstracts: (),
}


def daily(*entries):
    return "Daily Papers\n\nbyAK and the research community\n\nDec 10\n\n" + "\n\n".join(entries) + "\n"


def entry(paper, credit="  • 4 authors\n·\nMar 3, 2024 7"):
    return "\n\n".join(filter(None, (paper["title"], paper["abstract"], credit)))


YEARLESS = daily(entry(PREFILL, "• 2 authors\n·\nMar 14"), entry(CORAL, "• 1 authors\n·\nJul 18 6"))
