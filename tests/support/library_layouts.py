"""Papers as libraries, databases and personal sites write them. layouts.py lists these among its own."""

import io
import json
from xml.sax.saxutils import escape

RDF_START = (
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"'
    ' xmlns:z="http://www.zotero.org/namespaces/export#">\n'
)


def _names(paper):
    return [name.split(" ", 1) for name in paper["authors"]]


def zotero_api(papers):
    items = []
    for paper in papers:
        creators = [{"creatorType": "author", "firstName": given, "lastName": last} for given, last in _names(paper)]
        key = paper["arxiv"][-4:]
        data = {"key": key, "itemType": "preprint", "title": paper["title"], "creators": creators}
        data |= {"abstractNote": paper["abstract"], "date": paper["date"], "archiveID": f"arXiv:{paper['arxiv']}"}
        items += [{"data": {"itemType": "attachment", "title": "PDF", "parentItem": key}}, {"key": key, "data": data}]
    return json.dumps(items, indent=1, ensure_ascii=False)


def rdf_people(role, names):
    parts = "<foaf:surname>{1}</foaf:surname><foaf:givenName>{0}</foaf:givenName>"
    person = f"<rdf:li><foaf:Person>{parts}</foaf:Person></rdf:li>"
    return f"<bib:{role}><rdf:Seq>{''.join(person.format(*name) for name in names)}</rdf:Seq></bib:{role}>"


def zotero_rdf(papers):
    items = (
        f"""<rdf:Description rdf:about="#{paper["arxiv"]}"><z:itemType>preprint</z:itemType>
{rdf_people("authors", _names(paper))}<dc:title>{escape(paper["title"])}</dc:title><dc:date>{paper["date"]}</dc:date>
<dcterms:abstract>{escape(paper["abstract"])}</dcterms:abstract><prism:number>arXiv:{paper["arxiv"]}</prism:number>
</rdf:Description>\n<z:Attachment><z:itemType>attachment</z:itemType><dc:title>PDF</dc:title></z:Attachment>\n"""
        for paper in papers
    )
    return f"{RDF_START}{''.join(items)}</rdf:RDF>\n"


def yaml_list(papers):
    items = (
        f"""  - title: "{paper["title"]}"\n    authors: [{", ".join(paper["authors"])}]\n    date: {paper["date"]}
    arxiv: {paper["arxiv"]}\n    abstract: {json.dumps(paper["abstract"])}\n"""
        for paper in papers
    )
    return f"# Our reading\npapers:\n{''.join(items)}"


def hugo_page(paper):
    return f"""---\ntitle: "{paper["title"]}"\nauthors: [{", ".join(paper["authors"])}]\ndate: {paper["date"]}
publishDate: 2030-01-01\npublication_types: ["3"]\nurl_pdf: https://arxiv.org/pdf/{paper["arxiv"]}
abstract: {json.dumps(paper["abstract"])}\n---\n"""


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def workbook(**sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def excel(papers):
    rows = [[one["title"], "; ".join(one["authors"]), one["date"], one["arxiv"], one["abstract"]] for one in papers]
    return saved(workbook(Papers=[["Our reading group"], [], ["Title", "Authors", "Date", "arXiv", "Abstract"], *rows]))


def bib(*entries):
    fields = (", ".join(f"{name} = {{{value}}}" for name, value in entry.items() if name != "key") for entry in entries)
    return "".join(f"@article{{{entry['key']}, {text}}}\n" for entry, text in zip(entries, fields, strict=True))
