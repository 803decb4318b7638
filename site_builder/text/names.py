"""A name and its parts. Papers list names as they are read aloud: "Ada van Example"."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

SUFFIX = re.compile(r"(?:Jr|Sr|Jnr|II|III|IV|2nd|3rd|4th)\.?")
DEGREE = re.compile(r"Ph\.? ?D\.?|[BM]\.?Sc\.?|MPH|MBBS|PharmD|FRCP[A-Z]?|(?:(?:Senior|Student) )?Member|Fellow|IEEE")
INITIALS = re.compile(
    r"(?:[A-ZÀ-ÞĆČŁŚŠŻŽА-Я]\.[ -]{0,2})+[A-Z]?"  # "A. B.", "J.-P."
    r"|[A-Z](?:-?[A-Z]){0,2}\.?"  # "AB", "J-P"
)
INITIALS_LAST = re.compile(  # "Example AB", "Example AB Jr"
    rf"(?P<family>[^.]{{1,60}}?[^\W\dA-Z_]) (?!I[IV]+$)(?P<initials>{INITIALS.pattern})"
    rf"(?: (?P<suffix>{SUFFIX.pattern}))?"
)
AND_OTHERS = re.compile(
    r"""[,;]?[ ]?
        (?: \bet[. ]{1,2}al\b\.?
          | \band[ ]others$ | ^others$                       # BibTeX
          | \(\d+[ ]additional[ ]authors?[ ]not[ ]shown\)    # arXiv
        )""",
    re.VERBOSE | re.IGNORECASE,
)
PARTICLES = frozenset("van von vom zu zur de der den del della di da das do dos du la le el ten ter bin ibn al".split())

_SIGNS = "*∗†‡§¶#✉♠♣♦♢⁰¹²³⁴⁵⁶⁷⁸⁹"
_MARKS = re.compile(
    rf"""(?: [{_SIGNS}]                      # Ada Example*
           | (?<=[^\W\d_]{{2}})\d[\d,]{{0,9}}  # Ada Example1,2
           | [ ]\d{{4}}                      # DBLP's "Ada Example 0001"
           | [ ]?\$\^[^$]{{1,20}}\$          # Ada Example$^{{1}}$
           | [ ]?<[^<>@]{{1,64}}@[^<>]{{1,99}}>
         ){{1,9}} (?=,|$)""",
    re.VERBOSE,
)
_TITLE = re.compile(r"^(?:(?:Dr|Prof)\.? )+(?=\w+.* \w)")
_ORGANISATION = re.compile(
    r"""\b(?: Organi[sz]ation | Association | Society | Committee | Commission | Council | Consortium | Collaborat\w+
            | Group | Team | Network | Initiative | Investigators | Institut\w* | Universit\w+ | College
            | Ministry | Department | Agency | Bureau | Foundation | Academy | Laborator\w+ | Research | Nations
            | Cent(?:er|re)s? | Corporation | Inc | Ltd | LLC | GmbH | of | for | the | on | and )\b""",
    re.VERBOSE,
)
_FIRST_EAST_ASIAN_CHARACTER = "\u2e80"


class Name(NamedTuple):
    """An organisation, and anyone else whose name has no parts, has only `family`."""

    family: str
    given: str = ""
    suffix: str = ""

    @property
    def spoken(self) -> str:
        if is_east_asian(self.family) and is_east_asian(self.given):
            return self.family + self.given
        return " ".join(filter(None, (self.given, self.family, self.suffix)))

    @property
    def family_first(self) -> str:
        """As in RIS: "Example, Ada, Jr.". A name without parts ends in the comma, unless it is one word."""
        if not self.given:
            return f"{self.family}," if " " in self.family or "," in self.family else self.family
        return ", ".join(filter(None, self))


def is_east_asian(text: str) -> bool:
    return text[:1] >= _FIRST_EAST_ASIAN_CHARACTER


@lru_cache(maxsize=4096)
def parse(text: str) -> Name:
    """Commas tell the parts. Without them the family name is taken to be the last word, with its particles."""
    if text.endswith(","):
        return Name(text.removesuffix(","))
    return _at_commas(text) if "," in text else _guessed(text)


def _at_commas(text: str) -> Name:
    family, *rest = [part for part in map(str.strip, text.split(",")) if part] or [text]
    rest = [part for part in rest if not DEGREE.fullmatch(part)]
    suffixes = [part for part in rest if SUFFIX.fullmatch(part)] if len(rest) > 1 or " " in family else []
    given = [part for part in rest if part not in suffixes]
    if len(given) == 2 and INITIALS.fullmatch(family):  # Scopus: "A., Example, Ada"
        family = given.pop(0)
    is_a_person = " " not in family and len(given) == 1 and not _ORGANISATION.search(given[0])  # "Center, Ada"
    if len(given) > 1 or (_ORGANISATION.search(text) and not is_a_person):
        return Name(text)
    if not given:  # "Ada Example, Jr."
        return _guessed(" ".join((family, *suffixes)))
    first_names, _, last_word = given[0].rpartition(" ")
    if first_names and last_word in ("Jr", "Jr.", "Sr", "Sr.", "2nd", "3rd", "III"):  # "Example, Ada Jr"
        return Name(family, first_names, last_word)
    return Name(family, given[0], " ".join(suffixes))


def _guessed(text: str) -> Name:
    words = text.split()
    suffix = words.pop() if len(words) > 2 and SUFFIX.fullmatch(words[-1]) else ""
    if len(words) < 2 or INITIALS.fullmatch(words[-1]) or _ORGANISATION.search(text) or is_east_asian(text):
        return Name(text)
    family_start = len(words) - 1
    while family_start > 1 and words[family_start - 1].lower() in PARTICLES:
        family_start -= 1
    return Name(" ".join(words[family_start:]), " ".join(words[:family_start]), suffix)


def tidy(people: Iterable[str | Name]) -> list[Name]:
    """Without footnote marks, titles or "et al.". A name whose parts are known keeps them."""
    bare = (_without_marks(one) if isinstance(one, str) else _parts_without_marks(one) for one in people)
    kept = [one for one in bare if any(map(str.isalpha, "".join(one)))]
    # One "Malcolm X" is just a name. Where most end in capitals, those are initials.
    texts = [one for one in kept if isinstance(one, str)]
    initials_last = {text: found for text in texts if "," not in text and (found := INITIALS_LAST.fullmatch(text))}
    if len(initials_last) <= len([text for text in set(texts) if not _ORGANISATION.search(text)]) / 2:
        initials_last = {}
    names = {text: Name(one["family"], one["initials"], one["suffix"] or "") for text, one in initials_last.items()}
    return [names.get(one) or parse(one) if isinstance(one, str) else one for one in kept]


def _without_marks(text: str) -> str:
    if text.replace(" ", "").isalpha() and text.isascii() and text.istitle() and not text.startswith(("Dr ", "Prof ")):
        return text  # As most are.
    is_whole = text.endswith(",") and " " in text
    text = _TITLE.sub("", AND_OTHERS.sub("", text).strip(" ,;").lstrip(f"{_SIGNS} "))
    if " " in text and not _ORGANISATION.search(text):
        text = _MARKS.sub("", text)
    text = text.rstrip(f"{_SIGNS} ")
    return f"{text}," if is_whole and text else text


def _parts_without_marks(name: Name) -> Name:
    family, given = (_MARKS.sub("", part).strip() if name.given else part for part in (name.family, name.given))
    return Name(family, given, name.suffix) if family else Name(given)


def unusual(names: Iterable[Name]) -> tuple[str, ...]:
    """With the family name first, those whose parts cannot be guessed from how they are spoken."""
    return tuple(dict.fromkeys(name.family_first for name in names if parse(name.spoken) != name))


def with_parts(spoken: Iterable[str], cited_as: Sequence[str]) -> list[Name]:
    """`cited_as` is what `unusual` gave."""
    known = {name.spoken: name for name in map(parse, cited_as)}
    return [known.get(text) or parse(text) for text in spoken]
