"""The names that sources give to the same field: CSV headers, JSON keys, RIS tags and BibTeX fields."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

# Within a field the earlier name wins, except in GATHERED fields, where all count.
_NAMES = {
    "title": "title papertitle articletitle documenttitle primarytitle ti t1 papername titles paper article name "
    "titel titre titulo título 标题 论文标题 题目 论文",
    "subtitle": "subtitle",
    "former_titles": "formertitles",
    "abstract": "abstract abstractnote abstracttext paperabstract ab n2 summary abstracts description abs "
    "zusammenfassung resumen résumé 摘要",
    "authors": "authorsparsed authorfullnames authorships authors author authornames authorlist af au a1 "
    "creators creator firstauthor autor autoren auteurs autores 作者",
    "author_count": "authorcount numauthors",
    "organization": "organization organisation org institution affiliation",
    "date": "date publicationdate datepublished published publishedat publisheddate publishdate pubdate issued "
    "submitted submitteddate submissiondate releasedate coverdate da y1 pd created datum fecha 日期",
    "year": "year publicationyear pubyear yearpublished py jahr année año 年份",
    "month": "month",
    "day": "day",
    "date_inferred": "dateinferred",
    "updated": "updated updatedate updatedat lastupdated",
    "arxiv": "arxiv arxivid arxividentifier arxivnumber arxivno eprint",
    "id": "id paperid entryid identifier",
    "doi": "doi do di doilink doiurl",
    "venue": "venue journal journaltitle journalname booktitle publicationtitle sourcetitle containertitle "
    "conference conferencename journalbook publishedin publication t2 jf jo bt so ja j2 journalref",
    "kind": "kind itemtype documenttype publicationtype ty type",
    "volume": "volume vol vl",
    "issue": "issue number is",
    "pages": "pages page",
    "first_page": "pagestart startpage firstpage sp bp",
    "last_page": "pageend endpage lastpage ep",
    "categories": "categories category primarycategory subjects",
    "keywords": "keywords keyword authorkeywords indexkeywords manualtags automatictags aikeywords kw de",
    "tags": "tags tag topics topic",
    "code": "code codeurl codelink github githuburl githubrepo repo repourl repository implementation",
    "urls": "url urls link links ur paperurl paperlink absurl arxivurl arxivlink pdf pdfurl pdflink projectpage "
    "project projecturl homepage website ee 链接",
    "remarks": "comment comments note notes extra n1 howpublished archiveid archivelocation",
    "upvotes": "upvotes votes likes",
    "slug": "slug",
}
FIELDS = tuple(_NAMES)
GATHERED = frozenset(("categories", "keywords", "tags", "code", "urls", "remarks"))
_MEANING = {name: (field, rank) for field, names in _NAMES.items() for rank, name in enumerate(names.split())}
_BLANKS = frozenset(
    (
        "",
        "-",
        "–",
        "—",
        "n/a",
        "na",
        "#n/a",
        "null",
        "none",
        "nan",
        "[no abstract available]",
        "[no author name available]",
    )
)


@lru_cache(maxsize=4096)
def meaning(name: str) -> tuple[str, int] | None:
    """The field that a name stands for, and its rank among that field's names."""
    key = re.sub(r"[\W_]+", "", name[:100].lower())
    return _MEANING.get(key) or _MEANING.get(re.sub(r"[\W_]+", "", re.sub(r"\(.*|\[.*", "", name[:100].lower())))


def names_papers(names: Iterable[str]) -> bool:
    """Whether a header, or an object's keys, is that of a list of papers and not of people or products."""
    fields = {found[0]: name for name in names if (found := meaning(name))}
    if "title" in fields and fields["title"].strip().lower() != "name":
        return True
    return "arxiv" in fields or ("title" in fields and bool(fields.keys() & {"authors", "doi", "venue"}))


def is_blank(value: object) -> bool:
    if isinstance(value, str):
        return len(value) < 40 and value.strip().lower() in _BLANKS
    return value is None or value == [] or value == {}


def by_field(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A source's values under the names of FIELDS."""
    fields: dict[str, Any] = {}
    ranks: dict[str, int] = {}
    for name, value in pairs:
        if not (found := meaning(name)) or is_blank(value):
            continue
        field, rank = found
        if isinstance(value, str) and field in ("abstract", "title") and re.fullmatch(r"https?://\S+", value):
            field = "urls"  # `abs` and `paper` are links as often as they are texts.
        if field in GATHERED:
            fields.setdefault(field, []).extend(value if isinstance(value, list) else [Joined(value)])
        elif rank < ranks.get(field, 1000):
            fields[field], ranks[field] = value, rank
    return fields


class Joined:
    """One value that may hold a whole list, such as "a; b"."""

    def __init__(self, value: object) -> None:
        self.value = value
