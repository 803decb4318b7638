"""Read PubMed's XML, from efetch or the yearly baseline: articles, books and their chapters."""

from typing import Any
from xml.etree.ElementTree import Element

from site_builder.biblio.placeholders import known
from site_builder.ingest.formats._shared import xml
from site_builder.ingest.formats._shared.xml import marked_text, text_at, text_of, texts_at
from site_builder.ingest.formats.base import RawDump, Reader, service_error
from site_builder.ingest.formats.pubmed.medline import article_number, kind_of, title_of
from site_builder.model.fields import Facts

_ENTRIES = ("PubmedArticle", "PubmedBookArticle", "MedlineCitation", "DeleteCitation")
_ROOTS = (*_ENTRIES, "PubmedArticleSet", "PubmedBookArticleSet", "MedlineCitationSet", "eFetchResult")
_OWN_KEYS = {
    "affiliations": "*/AuthorList/Author/AffiliationInfo/Affiliation",
    "conflicts of interest": "CoiStatement",
    "original titles": "*/VernacularTitle",
    "substances": "ChemicalList/Chemical/NameOfSubstance",
}
_OWN_KEYS_IN_PARTS = {  # They are written as in PubMed's text format.
    "grants": ("*/GrantList/Grant", ("GrantID", "Acronym", "Agency", "Country"), "/"),
    "investigators": ("InvestigatorList/Investigator", ("LastName", "ForeName"), ", "),
}


def recognises(text: str) -> bool:
    return xml.root_name(text) in _ROOTS


def read(text: str, raw: RawDump) -> None:
    entries = xml.Entries(text, raw, _ENTRIES)
    for line, entry in entries:
        if entry.tag == "DeleteCitation":
            cause = "PubMed's list of deleted entries was passed over"
            raw.warn(line, cause, "Remove those papers yourself, if you have them.")
        else:
            raw.add(line, known(_fields(entry)))
            retracted = texts_at(entry, ".//CommentsCorrections[@RefType='RetractionOf']/PMID")
            raw.notices += (Facts(pmid=pmid, retracted=True) for pmid in retracted)
    if not raw.entries and (error := entries.around.get("ERROR")):
        raise service_error(raw.name, error)


def _own_keys(citation: Element) -> dict[str, list[str]]:
    found = {name: texts_at(citation, path) for name, path in _OWN_KEYS.items()}
    for name, (path, parts, between) in _OWN_KEYS_IN_PARTS.items():
        found[name] = [
            between.join(filter(None, (text_at(one, part) for part in parts))) for one in citation.findall(path)
        ]
    return {name: texts for name, texts in found.items() if texts}


def _fields(entry: Element) -> dict[str, Any]:
    """Paths are exact, since the references of an entry have identifiers too."""
    citation = _child(entry, "BookDocument") if entry.tag == "PubmedBookArticle" else entry.find("MedlineCitation")
    citation = entry if citation is None else citation
    work = citation if citation.tag == "BookDocument" else _child(citation, "Article")
    publication_types = texts_at(work, ".//PublicationType")
    retraction = citation.find("CommentsCorrectionsList/CommentsCorrections[@RefType='RetractionIn']")
    title = title_of(marked_text(work.find("ArticleTitle")), marked_text(work.find("VernacularTitle")))
    first_and_last = filter(None, (text_at(work, "Pagination/StartPage"), text_at(work, "Pagination/EndPage")))
    fields = {
        "title": title,
        "authors": _people(work, "authors"),
        "abstract": _abstract(work.find("Abstract")) or _abstract(citation.find("OtherAbstract")),
        "pmid": text_at(citation, "PMID"),
        "doi": text_at(entry, "*/ArticleIdList/ArticleId[@IdType='doi']") or _located_doi(work),
        "pages": text_at(work, "Pagination/MedlinePgn") or "-".join(first_and_last),
        "article_number": article_number(texts_at(work, "ELocationID[@EIdType='pii']")),
        "extra": _own_keys(citation),
        "keywords": texts_at(citation, "MeshHeadingList/*/DescriptorName") + texts_at(citation, "KeywordList/Keyword"),
        "retracted": "Retracted Publication" in publication_types or retraction is not None,
    }
    if (book := work.find("Book")) is not None:
        return fields | _book_fields(book, work, title)
    issue = _child(work, "Journal/JournalIssue")
    return fields | {
        "kind": kind_of(publication_types),
        "venue": text_at(citation, "*/Journal/Title", "*/Journal/ISOAbbreviation", "MedlineJournalInfo/MedlineTA"),
        "volume": text_at(issue, "Volume"),
        "issue": text_at(issue, "Issue"),
        "date": _date(_child(issue, "PubDate")) or _date(_child(work, "ArticleDate")),
    }


def _book_fields(book: Element, document: Element, chapter_title: str) -> dict[str, Any]:
    book_title = marked_text(book.find("BookTitle"))
    return {
        "title": chapter_title or book_title,
        "venue": book_title if chapter_title else "",
        "kind": "chapter" if chapter_title else "book",
        "authors": _people(document, "authors") or _people(book, "authors"),
        "editors": _people(book, "editors") or _people(document, "editors"),
        "date": _date(_child(book, "PubDate")),
        "publisher": text_at(book, "Publisher/PublisherName"),
        "address": text_at(book, "Publisher/PublisherLocation"),
        "series": text_at(book, "CollectionTitle"),
        "volume": text_at(book, "Volume"),
        "edition": text_at(book, "Edition"),
        "isbn": text_at(book, "Isbn"),
    }


def _child(element: Element, path: str) -> Element:
    return next(element.iterfind(path), Element(""))


def _is_valid(element: Element) -> bool:
    """PubMed keeps a misspelt name or DOI beside its correction."""
    return element.get("ValidYN") != "N"


def _located_doi(work: Element) -> str:
    return next(map(text_of, filter(_is_valid, work.iterfind("ELocationID[@EIdType='doi']"))), "")


def _people(work: Element, role: str) -> list[dict[str, str]]:
    lists = [people for people in work.iterfind("AuthorList") if people.get("Type", "authors") == role]
    return [_name(author) for people in lists for author in people if _is_valid(author)]


def _name(author: Element) -> dict[str, str]:
    if group := text_at(author, "CollectiveName"):
        return {"literal": group}
    given = text_at(author, "ForeName", "FirstName", "Initials")
    return {"family": text_at(author, "LastName"), "given": given, "suffix": text_at(author, "Suffix")}


def _abstract(abstract: Element | None) -> list[str]:
    paragraphs = []
    for part in [] if abstract is None else abstract.iterfind("AbstractText"):
        label = part.get("Label", "").strip(" :")
        if text := marked_text(part):
            paragraphs.append(text if label.upper() in ("", "UNLABELLED") else f"{label}: {text}")
    return paragraphs


def _date(date: Element) -> str:
    """PubMed's month is a number or a name, and a MedlineDate is free text such as "1998 Dec-1999 Jan"."""
    year, month, day = (text_at(date, part) for part in ("Year", "Month", "Day"))
    between = "-" if month.isdecimal() else " "
    return text_at(date, "MedlineDate") or between.join(filter(None, (year, month, day)))


READER = Reader("pubmed-xml", recognises, read, order=16, may_be_empty=True)
