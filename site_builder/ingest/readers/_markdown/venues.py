"""A venue as lists write it: "NeurIPS2024 Oral", "ACL'24", "2021 Nature Methods", "Phys. Rev. Lett. 12"."""

import re
from typing import NamedTuple

from site_builder.ingest.readers._bibliography.numbering import MONTH
from site_builder.ingest.readers._markdown.people import INSTITUTION
from site_builder.ingest.readers._markdown.spans import EMOJI
from site_builder.ingest.readers.base import any_of

MODERN_YEAR = r"(?:19|20)\d\d"  # An earlier one needs the form of a reference to be told from any other number.
VENUE_TAG = any_of(
    rf"[A-Z][A-Za-z/&-]*[A-Z][A-Za-z]*[ '’-]*(?:{MODERN_YEAR}|\d\d)[\w ,/-]{{0,20}}",  # NeurIPS 2020 Oral, ACL'24
    r"arXiv[\w .'’]{0,12}",  # arXiv 2024.03
)
MOST_WORDS_IN_MARK = 4  # Of a link or cell that names a venue. More may be a title.
JOURNAL_ABBREVIATIONS = (
    "Acad Adv Am Annu Appl Biol Chem Clin Commun Comput Conf Econ Engl Environ Front Genet Geophys Int Intell Lett "
    "Mach Mater Math Med Mol Nat Natl Phys Proc Psychol Res Rev Sci Soc Stat Symp Syst Trans"
).split()

# Without a year, nothing else tells these from the short name of a method, as in "[CVPR]" and "[BERT]".
WELL_KNOWN = any_of(
    "NeurIPS|NIPS|ICML|ICLR|AAAI|IJCAI|AISTATS|UAI|COLT|COLM|JMLR|TMLR|MLSys|T-?PAMI|TNNLS|TKDE|IJCV|AAMAS",
    "CVPR|ICCV|ECCV|WACV|BMVC|MICCAI|SIGGRAPH|ICASSP|INTERSPEECH|Interspeech|ICRA|IROS|CoRL|RSS",
    "ACL|EMNLP|NAACL|EACL|COLING|TACL|KDD|WWW|SIGIR|WSDM|CIKM|ICDM|RecSys|SIGMOD|VLDB|ICDE|CHI|UIST",
    "OSDI|SOSP|NSDI|EuroSys|ASPLOS|ISCA|MICRO|HPCA|DAC|SC|SIGCOMM|INFOCOM|MobiCom|CCS|NDSS|S&P|USENIX",
    "ICSE|FSE|ASE|ISSTA|PLDI|POPL|OOPSLA|STOC|FOCS|SODA|PNAS|JAMA|NEJM|BMJ|JACS|PRL|MNRAS",
)
_WELL_KNOWN_NAME = re.compile(rf"{WELL_KNOWN}(?:[ -](?:Findings|Workshops?|Security|ATC|Asia))?")
_JOURNAL_WORD = re.compile(
    any_of(
        r"\b(?:Journal|Letters|Transactions|Proceedings|Conference|Symposium|Workshop|Annals|Bulletin|Quarterly)\b",
        r"^(?:Nature|Science|Cell|(?:The )?Lancet|PLo?O?S|eLife|IEEE|ACM|SIAM|BMC|ACS|Frontiers in|[bm]\w\wRxiv)\b",
        r"\w Reviews?\b(?! Paper)|^Reviews? of ",
        rf"\b{any_of(*JOURNAL_ABBREVIATIONS)}\. [A-Z]",
    )
)
_ACRONYM = re.compile(r"\b(?:[a-z]*[A-Z]){3}")  # ICLR, CoRL
_UNPUBLISHED = re.compile(
    any_of(
        r"^(?:arxiv|corr\b|preprint|tech\w*\.? rep|researchgate|github|blog)",
        r"\b(?:submi\w+|(?:under|in) review|reject\w*|withdrawn)\b",
    ),
    re.I,
)
_SOMETHING_ELSE = re.compile(  # That also stands beside a year.
    any_of(
        INSTITUTION,
        r"^(?:updated?|added|last|version|since|from|released?|year|date)\b",
        r"\b(?:award|winner|challenge|thesis|blog|department|et al)\b",
        r"\b(?:google|deepmind|openai|microsoft|meta|facebook|nvidia|ibm|anthropic)\b",
        rf"^(?:MIT|CMU|UCLA|ETH|EPFL|PDF|new|code|paper|survey|book|{MONTH})$",
    ),
    re.I,
)
_LEAD_IN = re.compile(
    r"^(?:(?:accepted|published|presented|appeared|to appear) (?:in|at|by|to|on)|in:?|at)(?: the)? ", re.I
)
_DISTINCTION = re.compile(
    any_of(
        r"\b(?:oral|spotlight|poster|highlight)\b",
        r"\b(?:best|outstanding|long|short)(?: paper\b|(?=\)))",
        r"\bmain\b(?: conference| track|(?! \w))",
    ),
    re.I,
)
_FULL_YEAR = re.compile(rf"(?:\b{MONTH}\.? )?['’]?(?<![\d.])(?P<year>{MODERN_YEAR})(?:[./]\d\d?)?(?!\d|\.\d)")
_SHORT_YEAR = re.compile(rf"(?:(?<=[A-Za-z]) ?['’]|\b(?P<name>{WELL_KNOWN})[ -]?)(?P<year>\d\d)\b")
_VOLUME = re.compile(r" (?:vol\.? ?)?\d[\d.:;–-]*$", re.I)
_SMALL_WORDS = set("of on in and for the at de für & track workshop findings industry demo".split())
_FIRST_SHORT_YEAR = 60  # '59 is 2059.
_LONGEST = 150


class Venue(NamedTuple):
    name: str
    year: str = ""

    @property
    def is_well_known(self) -> bool:
        return bool(_WELL_KNOWN_NAME.fullmatch(self.name))

    @property
    def is_journal(self) -> bool:
        """Or a conference with its name in full."""
        return bool(_JOURNAL_WORD.search(self.name))

    @property
    def is_evident(self) -> bool:
        """Whether it is a venue wherever it stands."""
        return self.is_well_known or bool(self.year and (self.is_journal or _ACRONYM.search(self.name)))

    def fields(self) -> dict[str, str]:
        return {key: value for key, value in (("venue", self.name), ("date", self.year)) if value}


def stated_venue(text: str) -> Venue:
    """Of a text that is said to be a venue. A preprint or a submission has a year but no name."""
    name, year = _without_year(_LEAD_IN.sub("", " ".join(re.sub(EMOJI, " ", text).split())))
    name = re.sub(r"\(\W*\)|\[\W*\]", "", _DISTINCTION.sub("", name))
    name = re.sub(r" +\.$| +(?=\))", "", name)
    name = re.sub(r"[ -]+findings\b", " Findings", name, flags=re.I)
    name = re.sub(r"[ ,]+-(?=\w)| +", " ", name).strip(" ,;:-–—/")
    if ". " not in name:  # Else the full stop is that of an abbreviation.
        name = name.rstrip(". ")
    return Venue("" if _UNPUBLISHED.search(name) or not re.search(r"[^\W\d]", name) else name, year)


def possible_venue(text: str) -> Venue | None:
    """If the whole text has the shape of a venue: capitalised words, perhaps with a year or a volume."""
    if len(text) > _LONGEST:
        return None
    name, year = stated_venue(text)
    name = _VOLUME.sub("", name).rstrip(",")
    words = name.split()
    if (
        not words
        or ":" in name
        or not all(word in _SMALL_WORDS or not word.islower() or word[0].isdigit() for word in words)
    ):
        return None
    venue = Venue(name, year)
    return None if name == name.lower() or (_SOMETHING_ELSE.search(name) and not venue.is_journal) else venue


def _without_year(text: str) -> tuple[str, str]:
    if found := _FULL_YEAR.search(text):
        return f"{text[: found.start()]} {text[found.end() :]}", found["year"]
    if found := _SHORT_YEAR.search(text):
        century = "19" if int(found["year"]) >= _FIRST_SHORT_YEAR else "20"
        return f"{text[: found.start()]}{found['name'] or ''} {text[found.end() :]}", century + found["year"]
    return text, ""
