"""A venue as lists write it: "NeurIPS2024 Oral", "ACL'24", "2021 Nature Methods", "Phys. Rev. Lett. 12"."""

import re
from functools import lru_cache
from typing import NamedTuple

from site_builder.biblio.dates import MODERN_YEAR, MONTH
from site_builder.biblio.references.abbreviations import ABBREVIATIONS
from site_builder.biblio.references.numbering import numbering
from site_builder.model.kinds import kind_named

INSTITUTION = re.compile(
    r"\b(?:Universi\w+|Univ|Institut[eo]?|College|School of|Labs?|Laborator(?:y|ies)|Inc|Department|Academy of"
    r"|Google|DeepMind|OpenAI|Microsoft|Meta AI|Facebook|NVIDIA|IBM|Anthropic|MIT|CMU|UCLA|UC|ETH|EPFL)\b|大学"
)

# Without a year, nothing else tells these from the short name of a method, as in "[CVPR]" and "[BERT]".
_WELL_KNOWN = "|".join(
    """NeurIPS NIPS ICML ICLR AAAI IJCAI AISTATS UAI COLT COLM JMLR TMLR MLSys T-?PAMI TNNLS TKDE IJCV AAMAS CVPR ICCV
    ECCV WACV BMVC MICCAI SIGGRAPH ICASSP INTERSPEECH Interspeech ICRA IROS CoRL RSS ACL EMNLP NAACL EACL COLING TACL
    KDD WWW SIGIR WSDM CIKM ICDM RecSys SIGMOD VLDB ICDE CHI UIST OSDI SOSP NSDI EuroSys ASPLOS ISCA MICRO HPCA DAC SC
    SIGCOMM INFOCOM MobiCom CCS NDSS S&P USENIX ICSE FSE ASE ISSTA PLDI POPL OOPSLA STOC FOCS SODA PNAS JAMA NEJM BMJ
    JACS PRL MNRAS""".split()
)
_WELL_KNOWN_NAME = re.compile(
    rf"(?:{_WELL_KNOWN})(?:[ -](?:Findings|Workshops?|Security|ATC|Asia|Spring|Summer|Fall|Winter))?"
)
_JOURNAL = re.compile(
    rf"""\b(?:Journal|Letters|Transactions|Proceedings|Conference|Symposium|Workshop|Annals|Bulletin|Quarterly)\b
       | \ Press$ | (?:論文[集誌]|研究報告|研究会|シンポジウム|ワークショップ|大会|学报)(?!\w)
       | ^(?:Nature|Science|Cell|(?:The\ )?Lancet)(?:\ \w+){{0,2}}$
       | ^(?:PLo?O?S|eLife|IEEE|ACM|SIAM|BMC|ACS|Frontiers\ in)\b
       | ^(?:Advances\ in\ Neural|Findings\ of\ (?:the|\w*ACL|EMNLP)|[bm]\w\w[Rr]xiv)\b
       | ^(?:\w+\ ){{1,2}}(?<!\bA\ )Reviews?(?:\ [A-Z]|\ of\ .*)?$ | ^Reviews?\ of\ \w+\ \w+$
       | (?:Annual|National|General)\ (?:Meeting|Congress|Assembly)
       | \b(?:{"|".join(ABBREVIATIONS)}|^J)\.,?\ [A-Z] | \.\ (?:{"|".join(ABBREVIATIONS)})\b""",
    re.VERBOSE,
)
NAMES_A_SOURCE = re.compile(
    r"\b(?i:journal|proceedings|conference|symposium|workshop|transactions on|revista|revue|zeitschrift)\b|学报$"
)
_ABBREVIATED = re.compile(rf"(?:[A-Z]\. )+(?:{'|'.join(ABBREVIATIONS)})\.")
_ACRONYM = re.compile(r"\b(?:[a-z]*[A-Z]){3}")  # ICLR, CoRL
_UNPUBLISHED = re.compile(
    r"^(?:arxiv|corr\b|pre-?print|tech\w*\.? rep|working paper|manuscript|researchgate|github)"
    r"|^(?:accepted|blog|review|prep\.?)$|\b(?:submi\w+|(?:under|in) (?:review|preparation)|reject\w*|withdrawn)\b",
    re.I,
)
_SOMETHING_ELSE = re.compile(  # These also stand beside a year.
    r"^(?:updated?|added|last|version|since|from|released?|year|date)\b|\b(?:award|winner|challenge|thesis|et al)\b"
    rf"|^(?:PDF|new|code|paper|survey|book|{MONTH})$",
    re.I,
)
LEAD_IN = re.compile(
    r"^(?:(?:this \w+ (?:was|is|has been) )?"
    r"(?:accept(?:ed)?|published|presented|appeared|to appear|forthcoming),? (?:in|at|by|to|on)"
    r"|(?:to appear )?in:?|at)(?: the)? ",
    re.I,
)
_DISTINCTION = re.compile(
    r"\b(?:oral|spotlight|poster|highlight)\b(?: presentation)?(?! [A-Z][a-z])"
    r"|\b(?:best|outstanding|long|short)(?: paper\b|(?=\)))|\bmain\b(?: conference| track|(?! \w))",
    re.I,
)
_FULL_YEAR = re.compile(
    rf"(?:\b{MONTH}\.? )?['’]?(?<![\d.])(?P<year>{MODERN_YEAR})(?P<day>(?:[./-]\d\d?){{0,2}})(?:\.\d{{6,}})?(?!\d|\.\d)"
)
_SHORT_YEAR = re.compile(rf"(?:(?<=[A-Za-z]) ?['’‘] ?|\b(?P<name>{_WELL_KNOWN})[ -]?)(?P<year>\d\d)\b")
_VOLUME = re.compile(r" (?:vol\.? ?|e)?\d[\d.:;–-]*$", re.I)
_NUMBERING = re.compile(
    rf"(?<=[^\W\d]|[.)])(?:[,.]? \(?(?i:vol\b|volume \d|pp\b|pages \d)"
    rf"|,? (?!{MODERN_YEAR})\d+(?: ?\(\d|[,:] ?[A-Ze]?\d))"
)
_SMALL_WORDS = set("of on in and for the at de für & track workshop findings industry demo preprint".split())
_FIRST_SHORT_YEAR = 60  # '59 is 2059.
_LONGEST = 200


class Venue(NamedTuple):
    name: str  # A preprint or a submission has none.
    date: str = ""

    @property
    def is_well_known(self) -> bool:
        return bool(_WELL_KNOWN_NAME.fullmatch(self.name))

    @property
    def is_journal(self) -> bool:
        """Whether it calls itself a journal or a conference."""
        return bool(_JOURNAL.search(self.name))

    @property
    def is_evident(self) -> bool:
        """Whether it is a venue wherever it stands."""
        is_dated_acronym = (
            self.date and _ACRONYM.search(self.name) and self.name.count(" ") < 3 and " of " not in self.name
        )
        return not self.name or self.is_well_known or self.is_journal or bool(is_dated_acronym)


def opens_with_journal(text: str) -> bool:
    """The "J. Am" of "J. Am. Chem. Soc." has the shape of a name."""
    return bool(_ABBREVIATED.match(text))


@lru_cache(maxsize=4096)
def stated_venue(text: str) -> Venue:
    """Part the name from the date in a text that is said to be a venue."""
    name, date = _without_date(LEAD_IN.sub("", " ".join(text[: 5 * _LONGEST].split())))
    name = re.sub(r"\(\W*\)|\[\W*\]", "", _DISTINCTION.sub("", name))
    name = re.sub(r",\W*,", ",", name)
    name = re.sub(r" +\.$| +(?=[),])", "", name)
    name = re.sub(r"[ -]+findings\b", " Findings", name, flags=re.I)
    name = re.sub(r"[ ,]+-(?=\w)| +", " ", name).strip(" ,;:-–—/@")
    if ". " not in name:  # Otherwise the full stop is that of an abbreviation.
        name = name.rstrip(". ")
    return Venue("" if _UNPUBLISHED.search(name) or not re.search(r"[^\W\d]", name) else name, date)


def parted_source(text: str) -> dict[str, str]:
    """Read "Reef Letters, vol. 12, pp. 3-9, 2020" as a venue, its numbers and its date."""
    found = _NUMBERING.search(text[:_LONGEST])
    numbers = numbering(text[found.start() : 2 * _LONGEST].lstrip(",. ")) if found else {}
    name, date = stated_venue(text[: found.start()] if found else text)
    return numbers | {"venue": name, "date": date or stated_venue(text).date * ("date" in numbers)}


@lru_cache(maxsize=4096)
def possible_venue(text: str) -> Venue | None:
    """Return the venue if the whole text has the shape of one: capitalised words, perhaps with a year or a volume."""
    if len(text) > _LONGEST or (" " in text and kind_named(text)):  # "Journal Article" is no journal.
        return None
    name, date = stated_venue(text)
    if not name:
        is_short = text.count(" ") < 4 or re.match(r"(?i)submitted (?:to|for)|under review|in prep", text)
        return Venue("", date) if is_short and _UNPUBLISHED.match(text) else None
    venue = Venue(_VOLUME.sub("", name).rstrip(","), date)
    has_capitals = all(word in _SMALL_WORDS or not word.islower() or word[0].isdigit() for word in name.split())
    is_list = name.count(",") > 2 and not venue.is_journal
    if (
        is_list
        or not has_capitals
        or (name == name.lower() and (name.isascii() or not venue.is_journal))
        or (":" in name and not _JOURNAL.search(name.partition(":")[0]))
    ):
        return None
    return None if (_SOMETHING_ELSE.search(name) or INSTITUTION.search(name)) and not venue.is_journal else venue


def _without_date(text: str) -> tuple[str, str]:
    if found := _FULL_YEAR.search(text):
        return f"{text[: found.start()]} {text[found.end() :]}", found["year"] + re.sub("[./]", "-", found["day"])
    if found := _SHORT_YEAR.search(text):
        century = "19" if int(found["year"]) >= _FIRST_SHORT_YEAR else "20"
        return f"{text[: found.start()]}{found['name'] or ''} {text[found.end() :]}", century + found["year"]
    return text, ""
