"""The field table has one row for each fact that a paper can have.

Reading, combining, storing and exporting all loop over FIELDS, so a plain field needs nothing but its row.
"""

from collections.abc import Callable
from enum import Enum, auto
from itertools import compress
from operator import ne
from typing import Annotated, Any, NamedTuple

from site_builder.biblio import identifiers
from site_builder.biblio.venues import year_named


class Holds(Enum):
    """The type of a field says how it is cleaned, typed into a file and exported."""

    TEXT = auto()  # Words, in which damaged TeX is repaired.
    MARK = auto()  # A short text that is taken as it is, such as a volume.
    NUMBER = auto()
    FLAG = auto()
    DATE = auto()
    IDENTIFIER = auto()
    LIST = auto()
    URLS = auto()


class Rule(Enum):
    """A rule decides what a paper says where its entries differ."""

    NEWEST = auto()  # The value of the newest entry that has one.
    PUBLISHED = auto()  # The same, but the entry that says most about its publication goes first.
    ALL = auto()  # The items of all entries.
    HIGHEST = auto()
    OWN = auto()  # library/combine.py works it out, because the answer depends on other fields.


class Identifier(NamedTuple):
    label: str
    find: Callable[[str], str]  # The identifier in a text, or "".
    example: str
    url_start: str
    is_proof: bool = True  # Each paper has just one, so it decides whether two entries are one paper.


class Field(NamedTuple):
    """This is a row of the field table.

    An export in which it has no name keeps it under its own, where that format has room for such things.
    """

    holds: Holds
    rule: Rule
    also_called: str = ""  # Its names in dumps, the most telling first, in lower case and without punctuation.
    bibtex: str = ""
    ris: str = ""
    csl: str = ""
    identifier: Identifier | None = None

    @property
    def is_list(self) -> bool:
        return self.holds in (Holds.LIST, Holds.URLS)


_ARXIV = Identifier("arXiv", lambda text: identifiers.arxiv_in(text)[0], "2501.10000", "https://arxiv.org/abs/")
_DOI = Identifier("DOI", identifiers.doi_in, "10.1234/example", "https://doi.org/", is_proof=False)
_PMID = Identifier("PubMed", identifiers.pmid_in, "12345678", "https://pubmed.ncbi.nlm.nih.gov/")
Texts = tuple[str, ...]
OwnValue = str | bool | int | float
OwnKeys = tuple[tuple[str, OwnValue], ...]
EXTRA = "extra"


class Facts(NamedTuple):
    """This is what is known of a paper. An empty value means unknown."""

    # fmt: off
    title: Annotated[str, Field(
        Holds.TEXT, Rule.OWN, bibtex="title", ris="TI", csl="title",
        also_called="title papertitle articletitle documenttitle primarytitle ti t1 papername titles paper article"
        " name titel titre titulo título 标题 论文标题 题目 论文")] = ""
    short_title: Annotated[str, Field(  # The name that it goes by, such as that of its method.
        Holds.TEXT, Rule.NEWEST, bibtex="shorttitle", ris="ST", csl="title-short",
        also_called="shorttitle titleshort")] = ""
    former_titles: Annotated[Texts, Field(Holds.LIST, Rule.OWN)] = ()
    authors: Annotated[Texts, Field(
        Holds.LIST, Rule.OWN, bibtex="author", ris="AU", csl="author",
        also_called="authorsparsed authorfullnames authorships authors author authornames authorlist af au a1"
        " creators creator firstauthor autor autoren verfasser auteur auteurs autores 作者")] = ()
    author_count: Annotated[int | None, Field(Holds.NUMBER, Rule.OWN, also_called="authorcount numauthors")] = None
    more_authors: Annotated[bool, Field(Holds.FLAG, Rule.OWN)] = False  # The list ended in "et al.".
    editors: Annotated[Texts, Field(
        Holds.LIST, Rule.PUBLISHED, bibtex="editor", ris="ED", csl="editor",
        also_called="editors editor herausgeber hrsg")] = ()
    cited_as: Annotated[Texts, Field(Holds.LIST, Rule.OWN)] = ()  # See `names.unusual`.
    organization: Annotated[str, Field(
        Holds.TEXT, Rule.NEWEST, bibtex="institution",
        also_called="organization organisation org institution affiliation")] = ""
    date: Annotated[str, Field(
        Holds.DATE, Rule.OWN, ris="DA", csl="issued",
        also_called="date publicationdate datepublished published publishedat publisheddate publishdate pubdate"
        " issued submitted submitteddate submissiondate releasedate coverdate da y1 pd created datum fecha 日期")] = ""
    date_inferred: Annotated[bool, Field(Holds.FLAG, Rule.OWN)] = False
    cited_date: Annotated[str, Field(Holds.DATE, Rule.OWN)] = ""  # Of the publication, where `date` is another.
    arxiv: Annotated[str, Field(
        Holds.IDENTIFIER, Rule.NEWEST, identifier=_ARXIV, bibtex="eprint", ris="UR",
        also_called="arxiv arxivid arxividentifier arxivnumber arxivno eprint")] = ""
    doi: Annotated[str, Field(
        Holds.IDENTIFIER, Rule.OWN, identifier=_DOI, bibtex="doi", ris="DO", csl="DOI",
        also_called="doi do di doilink doiurl")] = ""
    preprint_doi: Annotated[str, Field(Holds.MARK, Rule.OWN)] = ""  # Where `doi` is that of the published version.
    pmid: Annotated[str, Field(
        Holds.IDENTIFIER, Rule.NEWEST, identifier=_PMID, bibtex="pmid", csl="PMID",
        also_called="pmid pubmedid pubmed")] = ""
    isbn: Annotated[str, Field(
        Holds.MARK, Rule.PUBLISHED, bibtex="isbn", ris="SN", csl="ISBN", also_called="isbn isbns")] = ""
    venue: Annotated[str, Field(
        Holds.TEXT, Rule.PUBLISHED, bibtex="journal", ris="T2", csl="container-title",
        also_called="venue journal journaltitle journalname booktitle publicationtitle sourcetitle containertitle"
        " conference conferencename journalbook publishedin publication t2 jf jo bt so ja j2 journalref"
        " zeitschrift revue revista")] = ""
    kind: Annotated[str, Field(
        Holds.MARK, Rule.PUBLISHED, ris="TY", csl="type",
        also_called="kind itemtype documenttype publicationtype ty type")] = ""
    volume: Annotated[str, Field(
        Holds.MARK, Rule.PUBLISHED, bibtex="volume", ris="VL", csl="volume",
        also_called="volume vol vl band bd jahrgang tome volumen tomo")] = ""
    issue: Annotated[str, Field(
        Holds.MARK, Rule.PUBLISHED, bibtex="number", ris="IS", csl="issue",
        also_called="issue number is heft fascicule")] = ""
    pages: Annotated[str, Field(
        Holds.MARK, Rule.PUBLISHED, bibtex="pages", ris="SP", csl="page",
        also_called="pages page pp seiten páginas paginas")] = ""
    chapter: Annotated[str, Field(Holds.MARK, Rule.PUBLISHED, bibtex="chapter", csl="chapter-number")] = ""
    edition: Annotated[str, Field(
        Holds.MARK, Rule.PUBLISHED, bibtex="edition", ris="ET", csl="edition",
        also_called="edition auflage édition edición")] = ""
    series: Annotated[str, Field(
        Holds.TEXT, Rule.PUBLISHED, bibtex="series", ris="T3", csl="collection-title",
        also_called="series seriestitle bookseriestitle reihe")] = ""
    publisher: Annotated[str, Field(
        Holds.TEXT, Rule.PUBLISHED, bibtex="publisher", ris="PB", csl="publisher",
        also_called="publisher verlag éditeur editeur editorial")] = ""
    address: Annotated[str, Field(
        Holds.TEXT, Rule.PUBLISHED, bibtex="address", ris="CY", csl="publisher-place",
        also_called="address place placepublished ort verlagsort erscheinungsort lieu lugar")] = ""
    school: Annotated[str, Field(Holds.TEXT, Rule.PUBLISHED, bibtex="school", also_called="school university")] = ""
    degree: Annotated[str, Field(  # As it is cited: "PhD thesis".
        Holds.TEXT, Rule.PUBLISHED, also_called="degree thesistype")] = ""
    work_type: Annotated[str, Field(Holds.TEXT, Rule.PUBLISHED)] = ""  # A report has one: "Working paper".
    categories: Annotated[Texts, Field(
        Holds.LIST, Rule.ALL, also_called="categories category primarycategory subjects")] = ()
    keywords: Annotated[Texts, Field(
        Holds.LIST, Rule.ALL, ris="KW", csl="keyword",
        also_called="keywords keyword authorkeywords indexkeywords automatictags aikeywords kw de"
        " schlagwörter schlagworte motsclés palabrasclave")] = ()
    tags: Annotated[Texts, Field(
        Holds.LIST, Rule.ALL, also_called="tags tag manualtags mendeleytags groups collections topics topic")] = ()
    code: Annotated[Texts, Field(
        Holds.URLS, Rule.OWN,
        also_called="code codeurl codelink github githuburl githubrepo repo repourl repository implementation")] = ()
    links: Annotated[Texts, Field(
        Holds.URLS, Rule.ALL, ris="UR",
        also_called="url urls link links ur paperurl paperlink absurl arxivurl arxivlink pdf pdfurl pdflink"
        " projectpage project projecturl homepage website ee 链接")] = ()
    upvotes: Annotated[int | None, Field(Holds.NUMBER, Rule.HIGHEST, also_called="upvotes votes likes")] = None
    retracted: Annotated[bool, Field(Holds.FLAG, Rule.HIGHEST, also_called="retracted isretracted")] = False
    withdrawn: Annotated[bool, Field(  # Its authors or its publisher took it back.
        Holds.FLAG, Rule.HIGHEST, also_called="withdrawn iswithdrawn")] = False
    cite_key: Annotated[str, Field(
        Holds.MARK, Rule.NEWEST, csl="citation-key", also_called="citekey citationkey bibtexkey")] = ""
    source_notes: Annotated[Texts, Field(
        Holds.LIST, Rule.ALL, also_called="sourcenotes notes note annote annotation researchnotes"
        " notizen anmerkungen notas")] = ()
    summary: Annotated[str, Field(  # A sentence or two. In a dump, "summary" is as often the abstract.
        Holds.TEXT, Rule.OWN, also_called="tldr")] = ""
    summary_by_machine: Annotated[bool, Field(Holds.FLAG, Rule.OWN)] = False
    is_snippet: Annotated[bool, Field(Holds.FLAG, Rule.OWN)] = False  # The abstract is a search engine's excerpt.
    abstract: Annotated[str, Field(
        Holds.TEXT, Rule.OWN, ris="AB", csl="abstract",
        also_called="abstract abstractnote abstracttext paperabstract ab n2 summary abstracts description abs"
        " zusammenfassung resumen résumé 摘要")] = ""
    # fmt: on

    extra: OwnKeys = ()  # What a dump has beyond the table. A paper has these in its `extra`, and none here.

    def known(self) -> dict[str, Any]:
        """Return the fields that are not empty, by name."""
        return dict(compress(zip(self._fields, self, strict=True), map(ne, self, NO_FACTS)))

    def identifiers(self) -> dict[str, str]:
        """Return the identifiers that it has, by the name of their field."""
        return {name: value for name in IDENTIFIERS if (value := getattr(self, name))}

    @property
    def dois(self) -> set[str]:
        return {self.doi, self.preprint_doi} - {""}

    @property
    def other_name(self) -> str:
        """It is the short title, unless the title has those very words."""
        if not self.short_title:
            return ""
        before, found, after = self.title.partition(self.short_title)
        return "" if found and not before[-1:].isalnum() and not after[:1].isalnum() else self.short_title

    @property
    def year(self) -> str:
        return self.date[:4].lstrip("0")

    def as_cited(self) -> "Facts":
        """Return the facts with the date that a citation names, or these very facts if they have it."""
        date = self.cited_date or self._other_year_of_venue()
        return self._replace(date=date, date_inferred=False, cited_date="") if date else self

    def _other_year_of_venue(self) -> str:
        """A publisher's own date stands, since proceedings may appear in the year before or after their meeting."""
        has_preprint = self.arxiv or self.preprint_doi
        if not self.venue or (not has_preprint and (not self.date or self.kind or self.doi or self.volume)):
            return ""
        year = year_named(self.venue, near=self.date)
        return year if year != self.year and (has_preprint or year > self.year) else ""

    @property
    def standing(self) -> str:
        """It says why the paper no longer stands: "retracted", "withdrawn", or "" if it does."""
        return "retracted" if self.retracted else "withdrawn" if self.withdrawn else ""

    @property
    def head_count(self) -> int | None:
        """It says how many authors there are: `author_count` is only set where the names fall short."""
        return self.author_count or (None if self.more_authors else len(self.authors) or None)

    def has_authors_beyond(self, named: int) -> bool:
        return self.more_authors or (self.head_count or 0) > named

    @property
    def caveats(self) -> list[str]:
        """A citation must say these things, so that no one takes it for complete."""
        caveats = {
            self.standing: bool(self.standing),
            "year guessed": self.date_inferred,
            "authors not known": not self.authors + self.editors,
        }
        return [text for text, holds in caveats.items() if holds]

    @property
    def waiting(self) -> bool:
        """Whether it is known by its identifier or link alone, until `enrich` looks it up."""
        return (not self.title or self.title.startswith(_WAITING_STARTS)) and self.title in self._waiting_titles()

    def _waiting_titles(self) -> list[str]:
        titles = [f"{_WAITING_AS[name]}{value}" for name, value in self.identifiers().items() if name in _WAITING_AS]
        titles += [WAITING_LINK + link for link in self.links or self.code]
        return [*titles, ""] if titles else []

    @property
    def waiting_title(self) -> str:
        """This stands in for the title of a paper that is waiting."""
        return next(iter(self._waiting_titles()), "")


FIELDS: dict[str, Field] = {name: row.__metadata__[0] for name, row in Facts.__annotations__.items() if name != EXTRA}
IDENTIFIERS = {name: field.identifier for name, field in FIELDS.items() if field.identifier}
LIST_FIELDS = tuple(name for name, field in FIELDS.items() if field.is_list)
NO_FACTS = Facts()
_WAITING_AS = {"arxiv": "arXiv:", "doi": "doi:", "pmid": "PMID:"}
WAITING_LINK = "link:"
_WAITING_STARTS = (*_WAITING_AS.values(), WAITING_LINK)


def with_texts_changed(facts: Facts, change: Callable[[str], str]) -> Facts:
    """Change every text among the facts. Items of a list that become equal stand once."""
    values: dict[str, Any] = {}
    for name, value in facts.known().items():
        if isinstance(value, str) and (text := change(value)) != value:
            values[name] = text
        elif name in LIST_FIELDS and (items := tuple(map(change, value))) != value:
            values[name] = tuple(dict.fromkeys(items))
    if facts.extra:
        values[EXTRA] = tuple((key, change(value) if isinstance(value, str) else value) for key, value in facts.extra)
    return facts._replace(**values) if values else facts
