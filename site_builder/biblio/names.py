"""Split a name into its parts. Papers list names as they are read aloud: "Ada van Example"."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from site_builder.text.patterns import any_of

# A particle belongs to the family name that follows it. The readers, the matcher and the exports all use this list.
PARTICLES = frozenset(
    "al bin da das de del della den der di do dos du el ibn im la le op te ten ter van vom von zu zur".split()
)
SMALL_WORD = any_of(*sorted(PARTICLES), "y")  # Spanish joins two family names with "y".
CAPITAL = "[A-ZÀ-ÖØ-ÞĀ-ŽȘȚΑ-ΩА-Я]"

# In other languages it also stands within names and titles, so more must follow it: not "Ortega y Gasset".
AND = any_of(
    "and|&",
    rf"(?:et|und|och|og|и)(?= {CAPITAL}[^ ]*,? (?:{SMALL_WORD} )*{CAPITAL}| {CAPITAL}$)",
    rf"(?:y|e|en|i)(?= {CAPITAL}[^ ,]* (?:{SMALL_WORD} )*{CAPITAL})|(?<=\. )[ye](?= {CAPITAL})",
)
ET_AL = (
    r"(?:[ea]t[. ]{1,2}al|at[ ]el|and[ ]others)\b\.?"  # This is for running text, and AND_OTHERS for a list of names.
)
AND_OTHERS = re.compile(
    rf"""[,;]?[ ]?
        (?: \b{ET_AL}
          | (?:^|(?<=,[ ]))others[.,]?$                      # BibTeX
          | \(\d+[ ]additional[ ]authors?[ ]not[ ]shown\)    # arXiv
        )""",
    re.VERBOSE | re.IGNORECASE,
)

LEGAL_FORM = any_of("Inc", "Ltd", "LLC", "GmbH", "Corp")
# A list names an institution as its authors' employer, but a body as an author.
INSTITUTION = any_of(r"Universit\w+", "Institut(?:es?|o|ion)?", "College", "Labs?", r"Laborator\w+", LEGAL_FORM)
BODY = any_of(
    r"Organi[sz]ation|Association|Society|Committee|Commission|Council|Consortium|Collaborat(?:ion|ors)|Group|Team",
    "Investigators|Institutes?|Ministry|Department|Agency|Bureau|Office|Foundation|Academy|Nations|Cent(?:er|re)s?",
)
_OTHER_WORD_OF_AN_ORGANISATION = r"Network|Initiative|Research|Corporation|Collaborat\w+|of|for|the|on|and"
_ORGANISATION = re.compile(rf"\b{any_of(BODY, INSTITUTION, _OTHER_WORD_OF_AN_ORGANISATION)}\b")

_RARER_SUFFIXES = ("jr", "sr", "junior", "júnior", "filho", "neto", "v")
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
_FOUR_INITIALS_LAST = re.compile(r"(?P<family>[^.]{1,60}?[^\W\dA-Z_]) (?P<initials>[A-Z]{4})(?P<suffix>)")
_CAPITALS_AND_INITIALS = re.compile(  # "EXAMPLE AB", which only a database's own tag tells from "SHORE LAB".
    rf"(?P<family>[^.]{{1,60}}?) (?P<initials>[A-Z]{{1,4}})(?: (?P<suffix>{SUFFIX.pattern}))?"
)
_RUN_OF_INITIALS = re.compile(r"(?<!\S)(?:(?!I[IV]+\b)[A-Z]{2,3}\.?|(?:[A-Z]\.){2,4})(?!\S)")  # "AB", "A.B."
_COMPANY = re.compile(r".* (?:AI|AG|SA|BV|LLP|PLC|UK|USA?)")

_SIGNS = "*∗†‡§¶#✉♠♣♦♢⁰¹²³⁴⁵⁶⁷⁸⁹"
_MARKS = re.compile(
    rf"""(?: [{_SIGNS}]                      # Ada Example*
           | (?<=[^\W\d_]{{2}})\d[\d,]{{0,9}}  # Ada Example1,2
           | [ ]\d{{4}}                      # DBLP's "Ada Example 0001"
           | [ ]?\$\^[^$]{{1,20}}\$          # Ada Example$^{{1}}$
           | [ ]?\^(?:\[[^][]{{1,200}}\]|[\d,*]{{1,9}}\^)  # Pandoc's "Ada Example^[equal contribution]"
           | [ ]?<[^<>@]{{1,64}}@[^<>]{{1,99}}>
         ){{1,9}} (?=,|$)""",
    re.VERBOSE,
)
_TITLE = re.compile(r"^(?:(?:Dr|Prof)\.? )+(?=\w+.* \w)")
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
        """The name is written as in RIS: "Example, Ada, Jr.".

        A name without parts ends in the comma, unless it is one word.
        """
        if not self.given:
            return f"{self.family}," if " " in self.family or "," in self.family else self.family
        return ", ".join(filter(None, self))


def is_east_asian(text: str) -> bool:
    return text[:1] >= _FIRST_EAST_ASIAN_CHARACTER


def is_organisation(text: str) -> bool:
    return bool(_ORGANISATION.search(text))


def may_be_suffix(text: str) -> bool:
    """Whether it is a suffix if it stands in the place for one. Elsewhere "Neto" and "V" are a name and an initial."""
    return bool(SUFFIX.fullmatch(text)) or text.lower().rstrip(".") in _RARER_SUFFIXES


def from_parts(family: str, given: str, suffix: str = "") -> Name:
    """Many formats have no place for "Jr." but after the given name."""
    first_names, _, last_word = given.rpartition(" ")
    if first_names and not suffix and SUFFIX.fullmatch(last_word):
        return Name(family, first_names.rstrip(","), last_word)
    return Name(family, given, suffix)


def of_person(text: str) -> Name:
    """Parse a name that is known to be a person's and to start with the family name: "Example, Ada" or "EXAMPLE AB"."""
    family, comma, given = text.partition(",")
    if not comma and (found := INITIALS_LAST.fullmatch(text) or _CAPITALS_AND_INITIALS.fullmatch(text)):
        return _with_initials_last(found)
    return from_parts(family.strip(), " ".join(given.replace(",", " ").split()))


def ends_in_initials(text: str) -> bool:
    """Whether a name is like "Example AB", and not like "Malcolm X" or "Shore AI"."""
    found = INITIALS_LAST.fullmatch(text)
    if not found or "," in text or is_organisation(text) or _COMPANY.fullmatch(text):
        return False
    return len(found["initials"]) > 1


def _with_initials_last(found: re.Match[str]) -> Name:
    return Name(found["family"], found["initials"], found["suffix"] or "")


def with_initials_apart(name: Name) -> Name:
    """Write "AB" as "A. B.", since a citation style takes "AB" for one name and prints only its A."""
    if name.given.istitle() and "." not in name.given:  # As most are.
        return name
    if name.family.isupper() and re.fullmatch("(?=.*[AEIOU])[A-Z]{3}", name.given):  # "EXAMPLE, ADA"
        return name
    given = _RUN_OF_INITIALS.sub(lambda run: " ".join(f"{letter}." for letter in run[0].replace(".", "")), name.given)
    return name if given == name.given else name._replace(given=given)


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
    return from_parts(family, given[0], " ".join(suffixes))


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
    """Return the names without footnote marks, titles or "et al.". A name whose parts are known keeps them."""
    bare = (_without_marks(one) if isinstance(one, str) else _parts_without_marks(one) for one in people)
    kept = [one for one in bare if any(map(str.isalpha, "".join(one)))]
    # One "Malcolm X" is just a name. Where most of those without a comma end in capitals, those are initials.
    texts = {one for one in kept if isinstance(one, str) and "," not in one and not is_organisation(one)}
    names = {text: _with_initials_last(found) for text in texts if (found := INITIALS_LAST.fullmatch(text))}
    if names:  # Four capitals may be an acronym, so they count only beside such a name.
        names |= {text: _with_initials_last(found) for text in texts if (found := _FOUR_INITIALS_LAST.fullmatch(text))}
    if len(names) <= len(texts) / 2:
        names = {}
    return [names.get(one) or parse(one) if isinstance(one, str) else one for one in kept]


def _without_marks(text: str) -> str:
    if text.replace(" ", "").isalpha() and text.isascii() and text.istitle() and not text.startswith(("Dr ", "Prof ")):
        return text  # As most are.
    is_whole = text.endswith(",") and " " in text
    text = _TITLE.sub("", AND_OTHERS.sub("", text).strip(" ,;_").lstrip(f"{_SIGNS} "))
    if " " in text and not _ORGANISATION.search(text):
        text = _MARKS.sub("", text)
    text = text.rstrip(f"{_SIGNS} ")
    return f"{text}," if is_whole and text else text


def _parts_without_marks(name: Name) -> Name:
    family, given = (_MARKS.sub("", part).strip() if name.given else part for part in (name.family, name.given))
    if len(family) > 2 and family[0] == family[-1] == '"':  # In CSL, quotes keep a particle with the family name.
        family = family[1:-1]
    return Name(family, given, name.suffix) if family else Name(given)


def unusual(names: Iterable[Name]) -> tuple[str, ...]:
    """Return the names whose parts cannot be guessed from how they are spoken, each with its family name first."""
    return tuple(dict.fromkeys(name.family_first for name in names if parse(name.spoken) != name))


def with_parts(spoken: Iterable[str], cited_as: Sequence[str]) -> list[Name]:
    """Split names into their parts, with the help of what `unusual` gave for them."""
    known = {name.spoken: name for name in map(parse, cited_as)}
    return [known.get(text) or parse(text) for text in spoken]
