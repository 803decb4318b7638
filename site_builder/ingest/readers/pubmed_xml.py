"""PubMed's XML, from efetch or the yearly baseline: articles, books and their chapters."""

from typing import Any
from xml.etree.ElementTree import Element

from site_builder.ingest.readers import _reference, _xml
from site_builder.ingest.readers._columns import known
from site_builder.ingest.readers._xml import text_at, text_of, texts_at
from site_builder.ingest.readers._xml_markup import marked_text
from site_builder.ingest.readers.base import RawDump, Reader, service_error

_RECORDS = ("PubmedArticle", "PubmedBookArticle", "MedlineCitation", "DeleteCitation")
_ROOTS = (*_RECORDS, "PubmedArticleSet", "PubmedBookArticleSet", "MedlineCitationSet", "eFetchResult")
_NOT_KEPT = {
    "affiliations": "*/AuthorList/Author/AffiliationInfo",
    "conflicts of interest": "CoiStatement",
    "grants": "*/GrantList",
    "investigators": "InvestigatorList",
    "original titles": "*/VernacularTitle",
    "substances": "ChemicalList",
}


def recognises(text: str) -> bool:
    return _xml.root_name(text) in _ROOTS


def read(text: str, raw: RawDump) -> None:
    records = _xml.Records(text, raw, _RECORDS)
    for line, record in records:
        if record.tag == "DeleteCitation":
            cause = "PubMed's list of deleted records was passed over"
            raw.warn(line, cause, "Remove those papers yourself, if you have them.")
        else:
            raw.add(line, known(_fields(record)))
            raw.retracts += texts_at(record, ".//CommentsCorrections[@RefType='RetractionOf']/PMID")
    if not raw.records and (error := records.around.get("ERROR")):
        raise service_error(raw.name, error)


def _fields(record: Element) -> dict[str, Any]:
    """Paths are exact, since the references of a record have identifiers too."""
    citation = _child(record, "BookDocument") if record.tag == "PubmedBookArticle" else record.find("MedlineCitation")
    citation = record if citation is None else citation
    work = citation if citation.tag == "BookDocument" else _child(citation, "Article")
    publication_types = texts_at(work, ".//PublicationType")
    retraction = citation.find("CommentsCorrectionsList/CommentsCorrections[@RefType='RetractionIn']")
    title = _reference.pubmed_title(marked_text(work.find("ArticleTitle")), marked_text(work.find("VernacularTitle")))
    first_and_last = filter(None, (text_at(work, "Pagination/StartPage"), text_at(work, "Pagination/EndPage")))
    fields = {
        "title": title,
        "authors": _people(work, "authors"),
        "abstract": _abstract(work.find("Abstract")) or _abstract(citation.find("OtherAbstract")),
        "pmid": text_at(citation, "PMID"),
        "doi": text_at(record, "*/ArticleIdList/ArticleId[@IdType='doi']") or _located_doi(work),
        "pages": text_at(work, "Pagination/MedlinePgn") or "-".join(first_and_last),
        "article_number": _reference.pubmed_article_number(texts_at(work, "ELocationID[@EIdType='pii']")),
        "not_kept": [name for name, path in _NOT_KEPT.items() if citation.find(path) is not None],
        "keywords": texts_at(citation, "MeshHeadingList/*/DescriptorName") + texts_at(citation, "KeywordList/Keyword"),
        "retracted": "Retracted Publication" in publication_types or retraction is not None,
    }
    if (book := work.find("Book")) is not None:
        return fields | _book_fields(book, work, title)
    issue = _child(work, "Journal/JournalIssue")
    return fields | {
        "kind": _reference.pubmed_kind(publication_types),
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
    """An empty one where there is none."""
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
    """Its month is a number or a name, and a MedlineDate is free text such as "1998 Dec-1999 Jan"."""
    year, month, day = (text_at(date, part) for part in ("Year", "Month", "Day"))
    between = "-" if month.isdecimal() else " "
    return text_at(date, "MedlineDate") or between.join(filter(None, (year, month, day)))


READER = Reader("pubmed-xml", recognises, read, order=16, may_be_empty=True)
