"""What a value looks like, to judge by its text alone: names, a date, a venue, a title, prose."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import lru_cache

from site_builder.biblio import identifiers, links, name_lists, names
from site_builder.biblio.dates import MODERN_YEAR, MONTH
from site_builder.ingest.shapes.venues import INSTITUTION, opens_with_journal, possible_venue
from site_builder.text.patterns import any_of


class Look(Enum):
    LINK = "links"
    IDENTIFIER = "identifiers"
    EMAIL = "e-mail addresses"
    DATE = "dates"
    NUMBER = "numbers"
    NAMES = "names"
    NAME = "one name each"  # Or a short title or a journal, which only the other items can tell.
    VENUE = "venues"
    INSTITUTION = "institutions"
    PROSE = "prose"
    TITLE = "titles"
    WORDS = "a few words"


EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,5}\.[A-Za-z]{2,20}\b")
EMOJI = re.compile(
    r"[\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\ufe0f\u200d©®\U0001f000-\U0001faff]|(?<!\w):[a-z_+]{3,30}:"
)
DATE = re.compile(
    rf"""(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day,?\ )?
        (?: (?:(?:\d\d?(?:st|nd|rd|th)?\ )? {MONTH}\.? (?:\ \d\d?(?:st|nd|rd|th)?)? ,?\ | \d\d?[./](?:\d\d?[./])? )?
             {MODERN_YEAR} [a-z]?
           | {MODERN_YEAR} (?: [./-](?:1[0-2]|0?[1-9]) (?:[./-]\d\d?(?:[T\ ]\d\d:[\d:.+Z-]+)?)?
                             | ,?[\ -]{MONTH}\.?(?:\ \d\d?)? | 年(?:\d\d?月(?:\d\d?日)?)? ) )""",
    re.VERBOSE | re.IGNORECASE,
)
_NUMBERS = re.compile(r"(?:[\W\d_]|\b(?:pp?|vol|volume|no|issue|pages?|e(?=\d)))++", re.I)
_IDENTIFIER = re.compile(r"(?:doi:? ?)?10\.\d{4,9}/\S+|PMID:? ?\d+", re.I)
_EAST_ASIAN = re.compile("[\u2e80-\ud7ff]")
HAN_NAME = r"[\u4e00-\u9fff々]{2,5}"  # A Chinese name has up to three characters, and a Japanese one up to five.
_EAST_ASIAN_NAMES = re.compile(rf"(?:{HAN_NAME}(?:[,;，、；] ?| |$))+")
# "Image Classification" and "Best Paper" have the shape of a name.
_COMMON_WORDS = """Paper Page Workshop Schedule Feature Database Award Code Data Dataset Model Net Network System Report
    Survey Soon Track Graph Machine Language Image Video Method Theory Study Search Review Design Control Transformer
    Agent Large Visual Social Human Robust Efficient Quantum Learning Computer Algorithm Process Problem Approach Effect
    Energy Health Memory Time Web Open Online Journal Press Project Book Chapter Home About Contact Adversarial Deep
    The Of For With On Is Are From And What How Why Toward Using Via New State""".split()
_COMMON_WORD = re.compile(
    any_of(
        r"\w{3}(?:tion|sion|ment|ics|ity|ogy|ical|ysis|ness|ism|ized|tive|ural|ional|ible|able|ware)s?\b",
        r"\w{4}(?:ing|ence|ance)s?$|\w{4}(?:ies|ous)\b",
        rf"\b{any_of(*_COMMON_WORDS)}s?\b(?![.-])",
    )
)
_NAME_WORD = re.compile(r"(?:[a-z]{1,2}['’-])?[^\W\d_][^\W\d_]*+(?:[.'’‐-]{1,2}[^\W\d_]++)*+\.{0,2}")
_PARTICLES = re.compile(rf"^(?:{names.SMALL_WORD} )+", re.I)
_INITIAL = re.compile(r"\b[^\W\da-z]\.")
NAME_MARKS = re.compile(r"[*∗†‡§¶#✉^+⁰¹²³⁴⁵⁶⁷⁸⁹]|(?<=[^\W\d]{2})\d(?:,\d)*\b")
COAUTHORS = re.compile(r"^(?:[Jj]oint(?:ly)? (?:work )?)?[Ww]ith ")
ELLIPSIS = re.compile(r", ?(?:…|\. ?\. ?\.) ?(?=\S)")  # APA leaves out the names before the last.
AND_OTHERS = re.compile(rf",? ?(?:\b{names.ET_AL}|…|\.\.\.|等)$")
_SENTENCE_END = re.compile(r"[a-z)]{2}[.!] [A-Z]|[。；]")
_PROSE_END = re.compile(r"(?:。|\b(?:available|found) (?:at|on|in|from|here))$|^(?:You can find|Click|Feel free) ")
SPEAKS = re.compile(r"(?:We|I|My|Our|This|These|It|In this|Here|Please|If you|You|For more|See|Note|Click|本文)\b")
_PUBLISHER = re.compile(
    any_of(
        r"/papers?/|papers\.(?:n\w+ips|nips|miccai)|proceedings|/doi/|/articles?/|/fulltext/|journals\.|(?:arxiv|doi|acm|jstor)\.org",
        r"openreview|aclanthology|aclweb|ieee|springer|nature\.com|science(?:direct|mag|\.org)|rxiv\.(?:org|com)|pubmed|ncbi",
        r"thecvf|usenix|aaai|ijcai|jmlr|semanticscholar|citeseer|iacr|researchgate\.net/publication|mlr\.press",
        r"ssrn\.com|academic\.oup|mdpi\.com|pubs\.(?:acs|rsc)|adsabs|inspirehep|repec\.org|//hal\.",
    ),
    re.IGNORECASE,
)
COUNTRY = re.compile(  # Those that are also usual names of people are left out.
    r"(?:[Tt]he )?(?:U\.?S\.?A\.?|UK|United (?:States(?: of America)?|Kingdom|Arab Emirates)|(?:P\.? ?R\.? )?China"
    r"|(?:South |Republic of )?Korea|New Zealand|Hong Kong|South Africa|Saudi Arabia|Czech Republic|Germany|France"
    r"|Italy|Spain|Portugal|Japan|India|Canada|Australia|Austria|Brazil|Mexico|Netherlands|Belgium|Switzerland"
    r"|Sweden|Norway|Denmark|Finland|Poland|Greece|Turkey|Russia|Singapore|Taiwan|Hungary|Ireland|Scotland"
    r"|England|Romania|Croatia|Slovenia|Cyprus|Malta|Iceland|Thailand|Vietnam|Malaysia|Indonesia|Chile|Argentina|Egypt)\.?"
)
_LONGEST_TITLE = 300
_MOST_WORDS_IN_NAME = 5
_NAMES_TO_JUDGE_BY = 600  # In characters.


@lru_cache(maxsize=4096)
def look_of(text: str) -> Look:
    if len(text) > _LONGEST_TITLE:
        return Look.NAMES if _names_look(text[:_NAMES_TO_JUDGE_BY].rpartition(",")[0]) else Look.PROSE
    if links.URL.fullmatch(text):
        return Look.LINK
    if _IDENTIFIER.fullmatch(text) or (text.count(" ") < 3 and identifiers.arxiv_in(text)[0]):
        return Look.IDENTIFIER
    if "@" in text and not EMAIL.sub("", text).strip(" ,;<>"):
        return Look.EMAIL
    if DATE.fullmatch(text.rstrip(".")):
        return Look.DATE
    if _NUMBERS.fullmatch(text):
        return Look.NUMBER
    people = _names_look(text)
    is_list = people is Look.NAMES and not re.search(r"Review|Journal|Letters|Phys\.", text)
    if not is_list and (venue := possible_venue(text)) and venue.is_evident:
        return Look.VENUE
    return people or _words_look(text)


def _words_look(text: str) -> Look:
    length = word_count(text)
    if INSTITUTION.search(text) and ":" not in text and length <= 6 * len(INSTITUTION.findall(text)) + text.count(","):
        return Look.INSTITUTION
    is_sentence = text.endswith((".", "!", ":", "：")) and (SPEAKS.match(text) or length > 28)
    if is_sentence or (length > 16 and _SENTENCE_END.search(text)) or _PROSE_END.search(text):
        return Look.PROSE
    return Look.TITLE if length > 2 else Look.WORDS


def word_count(text: str) -> int:
    """Two characters of Chinese or Japanese count as a word."""
    return len(text.split()) + (0 if text.isascii() else len(_EAST_ASIAN.findall(text)) // 2)


def _names_look(text: str) -> Look | None:
    if not text.isascii() and _EAST_ASIAN_NAMES.fullmatch(text):
        return Look.NAMES if len(text) > 4 and re.search("[,;，、；]", text) else None
    listed = AND_OTHERS.sub("", text)
    if len(surnames := _bare_surnames(listed)) > (3 if " and " in listed else 2):
        return None if any(map(_COMMON_WORD.search, surnames)) else Look.NAMES
    people = people_in(listed)
    count = sum(map(is_person, people))
    if 2 * count > len(people):  # Some family names are common words.
        count = sum(has_shape_of_name(name if name[0].isupper() else name.title()) for name in people)
    if listed != text and len(people) == 1 and (count or (listed.istitle() and " " not in listed)):
        return Look.NAMES
    # Among several, one may be typed in lower case or be a single word.
    if not count or count < 0.7 * len(people) or any(name.count(" ") > _MOST_WORDS_IN_NAME for name in people):
        return None
    return Look.NAMES if count > 1 or _INITIAL.search(text) else Look.NAME


def people_in(text: str) -> list[str]:
    """Split a list of names that may mix "Ada Example" with "Sample, B.", and have marks and affiliations."""
    text = re.sub(rf"{COAUTHORS.pattern}|^[Bb]y ", "", NAME_MARKS.sub("", text))
    text = ELLIPSIS.sub(", ", text)
    if surnames := _bare_surnames(text):
        return surnames
    people: list[str] = []
    for name in _names_apart(text):
        is_family = (
            "," in text and people and "," not in people[-1] and (" " not in people[-1] or people[-1][0].islower())
        )
        is_given = re.fullmatch(r"\S+(?: \w\.?)*", name)
        if is_family and is_given and "." not in people[-1] and not names.is_east_asian(name):
            people[-1] += f", {name}"
        else:
            people.append(name)
    return [name for name in people if not INSTITUTION.search(name)] if len(people) > 2 else people


def _bare_surnames(text: str) -> list[str]:
    """Three or more single words are a person each, unless "and" parts them into pairs."""
    is_paired = re.fullmatch(r"(?:\S+, \S+ (?:and|&) )+\S+, \S+", text)
    words = re.split(r",? (?:and|&) |, ", text)
    return words if len(words) > 2 and all(map(is_surname, words)) and not is_paired else []


def are_surnames(texts: Sequence[str]) -> bool:
    """Whether a list names people by surname alone, so that "Example, Sample" are two. Odd numbers of words tell."""
    odd = sum(len(_bare_surnames(text)) % 2 for text in texts)
    return 6 * odd >= len(texts) and not any(re.search(r";|\b(?:[A-Z]|[JS]r)\b", text) for text in texts)


def _names_apart(text: str) -> Iterator[str]:
    """Between two semicolons, "Ada Example, Bo Sample" are two people of one institution."""
    for name in name_lists.split_authors(text):
        parts = name.strip(" ,").split(", ")
        are_whole = all(has_shape_of_name(part) and not part.endswith(".") and part[0].isupper() for part in parts[:2])
        yield from filter(None, parts if are_whole else [", ".join(parts)])


def is_surname(text: str) -> bool:
    word = _PARTICLES.sub("", text)
    return bool(_NAME_WORD.fullmatch(word)) and word[0].isupper() and word[-1].islower()


@lru_cache(maxsize=4096)
def is_person(text: str) -> bool:
    return has_shape_of_name(text) and (bool(_INITIAL.search(text)) or not _COMMON_WORD.search(text))


@lru_cache(maxsize=4096)
def has_shape_of_name(text: str) -> bool:
    words = NAME_MARKS.sub("", text).replace(",", " ").split()
    if not 1 < len(words) <= _MOST_WORDS_IN_NAME or not all(map(_NAME_WORD.fullmatch, words)):
        return False
    if any(word.islower() and word not in names.PARTICLES for word in words) or words[-1].islower():
        return False
    if (
        any(word.lower() == word.upper() for word in words)
        or re.search(r"[a-z]{4}\. ", text)
        or opens_with_journal(text)
    ):
        return False
    has_initials = any(map(names.INITIALS.fullmatch, words[1:])) or "." in words[0]
    is_cased = not text.isupper() or "." in text
    is_short = has_initials or sum(word[0].isupper() for word in words) < _MOST_WORDS_IN_NAME
    return is_cased and is_short and not INSTITUTION.search(text) and not COUNTRY.fullmatch(text)


def is_publishers_url(url: str) -> bool:
    """Whether an address is that of a paper at a publisher or a preprint server."""
    return "/" in url[8:-1] and bool(_PUBLISHER.search(url)) and not links.is_code(url)


def is_paper_url(url: str) -> bool:
    return bool(url) and (".pdf" in url.lower() or is_publishers_url(url))
