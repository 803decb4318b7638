"""What the labels of well-known tools mean, where that is unusual, and how their values are mended."""

import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from site_builder.biblio import name_lists, names
from site_builder.biblio.references.pubmed import pubmed_source
from site_builder.ingest.formats._shared import zotero
from site_builder.ingest.shapes.labels import NONE
from site_builder.ingest.shapes.venues import stated_venue

ANY_OTHER = "*"  # It stands for all labels that name no field.
Row = Mapping[str, str]  # An item's texts by their labels, in lower case and without punctuation. A missing one is "".
Changes = dict[str, Any] | None  # New values by their labels, or None for an item that is no paper.

_IEEE_KIND = re.compile(r"(?:early access articles|ebook chapters|\w+)$", re.IGNORECASE)
_PUBMED_PERSON = re.compile(r"[^,]{1,60} [A-Z]{1,4}(?: \w{2,3})?")  # "Example AB Jr"
# The lines of Zotero's Extra are run together in CSV, so only a value of one word has a sure end.
_ONE_WORD_IN_EXTRA = re.compile(r"\b(?:Citation Key|PMID|PMCID|DOI|ISBN|arXiv|_eprint): *\S+(?: \[[\w.-]+\])?")
_LINE_IN_EXTRA = re.compile(r" (?=(?:Publisher|Place|Number|ISSN|Conference Name|Library Catalog): )")
_GAP_BETWEEN_NOTES = re.compile(r"(?<=>); (?=<)")
_ANTHOLOGY_ID = re.compile(r"[A-Z]\d\d-\d{4}|\d{4}\.[a-z\d]+-[a-z\d]+\.\d+")
_SCHOLAR_BYLINE = re.compile(
    r"(?P<authors>.{3,300}?)\s[-–]\s(?:(?P<venue>.{1,200}?), )?(?P<year>(?:19|20)\d\d)(?:\s[-–]\s\S+)?"
)


class Dialect(NamedTuple):
    known_by: str  # The labels that its files have, with spaces between them and commas between alternatives.
    fields: Mapping[str, str] = {}
    mend: Callable[[Row], Changes] | None = None
    marks: tuple[str, ...] = ()  # Which of the changes are no slots.
    no_paper: str = ""  # What the items are that `mend` leaves out, if the owner could miss one.


def _rows(**labels_by_field: str) -> dict[str, str]:
    return {label: field for field, labels in labels_by_field.items() for label in labels.split()}


def _springer(row: Row) -> Changes:
    kind = "chapter" if row["contenttype"] == "Protocol" else row["contenttype"]
    return {"contenttype": kind, "authors": name_lists.split_glued(row["authors"])}


def _ieee(row: Row) -> Changes:
    """IEEE's identifier is a publisher and a kind: "IEEE Conferences", "MIT Press eBook Chapters"."""
    kind = _IEEE_KIND.search(row["documentidentifier"][-100:])
    return {"documentidentifier": kind[0] if kind else ""}


def _pubmed(row: Row) -> Changes:
    changes = {"authors": _pubmed_authors(row["authors"])}
    source = pubmed_source(row["citation"])
    if not source or row["citation"].startswith("In:"):
        return changes
    return changes | source | {"venue": row["journalbook"] or source["venue"], "kind": "article"}


def _pubmed_authors(text: str) -> list[object]:
    """Commas part people, and semicolons groups: "Example AB, Sample C; Shell Study and Research Team."."""
    people: list[object] = []
    for part in filter(None, text.removesuffix(".").split("; ")):
        members = part.split(", ")
        if _PUBMED_PERSON.fullmatch(members[0]) and not names.is_organisation(members[0]):
            people += ({"person": member} for member in members)
        else:
            people.append({"literal": part})
    return people


def _zotero(row: Row) -> Changes:
    if row["itemtype"] in zotero.NO_PAPERS:
        return None
    lines = _LINE_IN_EXTRA.sub("\n", _ONE_WORD_IN_EXTRA.sub(r"\n\g<0>\n", row["extra"]))
    notes = [zotero.note_text(note) for note in _GAP_BETWEEN_NOTES.split(row["notes"])]
    changes: dict[str, Any] = {
        "notes": notes,
        "manualtags": row["manualtags"].split("; "),
        "extra": "",
        "archive": row["archive"] or row["callnumber"] or row["archivelocation"],
    }
    for role in ("author", "editor"):
        people = (name.partition(", ") for name in row[role].split("; ") if name)
        changes[role] = [zotero.person(family, given) for family, _, given in people]
    return changes | zotero.fields_in_extra(lines)


def _publish_or_perish(row: Row) -> Changes:
    """From Google Scholar it has excerpts, a site in the place of the publisher, and venues that are cut short."""
    is_scholars = (
        "scholar.google" in row["citesurl"] + row["citationurl"] or "…" in row["abstract"] or "..." in row["abstract"]
    )
    return {
        "is_snippet": bool(row["abstract"]) and is_scholars,
        "source": "" if "…" in row["source"] else row["source"],
        "publisher": "" if re.fullmatch(r"[\w.-]+\.[a-z]{2,}", row["publisher"]) else row["publisher"],
    } | {label: "" for label in ("year", "volume", "issue", "startpage", "endpage") if row[label] == "0"}


def _hugging_face(row: Row) -> Changes:
    return {"listed_on": row["submittedondailyat"][:10], "summary_by_machine": bool(row["aisummary"]) or None}


def _openreview(row: Row) -> Changes:
    """Its dates are in milliseconds. A note that answers another is a review, a comment or a decision."""
    if row["replyto"] or (row["forum"] and row["id"] and row["id"] != row["forum"]):
        return None
    moment = next(
        (row[key] for key in ("pdate", "odate", "cdate", "tcdate") if re.fullmatch(r"\d{12,13}", row[key])), ""
    )
    forum = row["forum"] or row["id"]
    return {
        "date": datetime.fromtimestamp(int(moment) // 1000, UTC).date().isoformat() if moment else row["date"],
        "forum": forum if "/" in forum or not forum else f"https://openreview.net/forum?id={forum}",
        "venue": stated_venue(row["venue"]).name,
    }


def _anthology(row: Row) -> Changes:
    changes = {"list.booktitle": re.sub(r", Volume \d+, (?:Number|Issue).*", "", row["listbooktitle"])}
    return changes | ({"url": f"https://aclanthology.org/{row['url']}/"} if _ANTHOLOGY_ID.fullmatch(row["url"]) else {})


def _dblp(row: Row) -> Changes:
    return None if row["key"].startswith("homepages/") else {}


def _scholar_byline(row: Row) -> Changes:
    """Scripts that scrape Google Scholar often keep its whole line: "A Example, B Sample - Pebble Letters, 2025"."""
    found = _SCHOLAR_BYLINE.fullmatch(row["authors"])
    if not found:
        return {}
    gaps = {"venue": "" if "…" in (found["venue"] or "…") else found["venue"], "year": found["year"]}
    return {"authors": found["authors"]} | {name: value for name, value in gaps.items() if not row[name]}


_OF_ANY_TOOL = _rows(
    title="itemtitle",
    doi="itemdoi",
    volume="journalvolume listjournalvolume",
    issue="journalissue issuenumber listjournalissue",
    pages="pagination",
    authors="coauthors",
    venue="sourcetitleanthologytitle anthologytitle proceedings proctitle proceedingstitle conferencetitle"
    " workshop workshopproceedings",
    editors="bookeditors",
    keywords="meshterms keywordsplus ieeeterms",
    address="publishercity",
    links="sourcelinkout sourceurls externalurl",
    key="publicationid lensid",
    source_notes="n1",
    none="bibtex authorids authorsid authorid",
)
_OPENREVIEW = _rows(
    links="forum",
    none="""invitation invitations cdate mdate odate pdate tcdate tmdate ddate number original readers
    nonreaders writers signatures domain replyto paperhash venueid pdf supplementarymaterial authoremails notes""",
)
_DIALECTS = (
    Dialect("itemtitle itemdoi", _rows(kind="contenttype"), _springer),
    Dialect("documenttitle documentidentifier", _rows(kind="documentidentifier"), _ieee),
    Dialect("pmid citation journalbook", _rows(none="citation firstauthor"), _pubmed),
    Dialect(
        "itemtype manualtags",
        _rows(work_type="type", none="code callnumber"),
        _zotero,
        ("archive",),
        "note or attachment",
    ),
    Dialect(
        "sourcetitle documenttype eid", _rows(kind="documenttype", none="references correspondenceaddress")
    ),  # Scopus
    Dialect(
        "articletitle sourcetitle documenttype", _rows(kind="documenttype", none="publicationtype citedreferences")
    ),
    Dialect("pt ti", {"da": NONE, ANY_OTHER: NONE}),  # Web of Science, in which DA is the day of the export.
    Dialect(
        "cites gsrank, cites ecc",
        _rows(venue="source", links="articleurl fulltexturl") | {ANY_OTHER: NONE},
        _publish_or_perish,
        marks=("is_snippet",),
    ),
    Dialect(
        "submittedondailyat, discussionid upvotes, aisummary upvotes",
        {"aisummary": "summary", ANY_OTHER: NONE},
        _hugging_face,
        ("listed_on", "summary_by_machine"),
    ),
    Dialect("forum invitation, forum invitations, forum replyto, forum id", _OPENREVIEW, _openreview),
    Dialect("bibkey", _rows(cite_key="bibkey", none="id listvenue attachment revision erratum video"), _anthology),
    Dialect("key mdate", _rows(none="url mdate crossref cite cdrom stream publtype"), _dblp, no_paper="home page"),
    Dialect("abstractinvertedindex", {ANY_OTHER: NONE}),  # OpenAlex
    Dialect(  # RefWorks
        "rt t1",
        _rows(
            kind="rt",
            year="yr",
            date="fd",
            volume="vo",
            last_page="op",
            keywords="k1",
            publisher="pb",
            address="pp",
            isbn="sn",
            links="lk ul",
            editors="a2",
            edition="ed",
            series="t3",
            organization="ad",
            source_notes="no u1 u2 u3 u4 u5",
        )
        | {"id": NONE, ANY_OTHER: NONE},
    ),
    Dialect(  # CNKI
        "srcdatabase",
        _rows(
            venue="source",
            date="pubtime",
            issue="period",
            volume="roll",
            organization="organ",
            none="datatype srcdatabase",
        ),
    ),
    Dialect(  # Word's sources
        "sourcetype tag",
        _rows(kind="sourcetype", cite_key="tag", isbn="standardnumber", address="city", none="guid lcid reforder"),
    ),
    Dialect("referencetype", _rows(kind="referencetype", organization="authoraddress")),  # NoteExpress and EndNote
)


def dialect_of(texts: Mapping[str, list[str]]) -> Dialect:
    """Choose by a file's labels, each with some of its texts."""
    has_bylines = any(map(_SCHOLAR_BYLINE.fullmatch, texts.get("authors", ())))
    plain = Dialect("", mend=_scholar_byline if has_bylines else None)
    known = (one for one in _DIALECTS for labels in one.known_by.split(",") if texts.keys() >= set(labels.split()))
    dialect = next(known, plain)
    return dialect._replace(fields={**_OF_ANY_TOOL, **dialect.fields})


def usual_field(label: str) -> str:
    return _OF_ANY_TOOL.get(label, "")
