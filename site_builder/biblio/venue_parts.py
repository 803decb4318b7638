"""Take a venue's name apart into its acronym, its subject and its hosts, without its ordinal, city or year."""

import re
from functools import lru_cache
from typing import NamedTuple

from site_builder.biblio.dates import MODERN_YEAR, MONTH_NAMES
from site_builder.text.patterns import any_of
from site_builder.text.words import words

_LONGEST_NAME = 400
_ORDINAL = any_of(
    r"\d+(?:st|nd|rd|th)",
    r"(?:(?:twen|thir|for|fif|six|seven)ty[- ]?)?(?:first|second|third|(?:four|fif|six|seven|eigh|nin)th)",
    r"(?:ten|eleven|twelf|[a-z]{3,5}teen|[a-z]{3,5}tie)th",
)
_FORMS = "conference|conf|symposium|symp|workshop|meeting|congress|colloquium"
_FORM = re.compile(rf"\b(?:{_FORMS})\b", re.IGNORECASE)
_OPENING = r"^(?:in )?(?:proc(?:eedings?|\.)?|conference record)(?: of|,| -)? (?:the )?|^the "
_COUNTING = re.compile(rf"{_OPENING}|\b(?:{_ORDINAL}|{MODERN_YEAR})\b ?", re.IGNORECASE)
_YEAR = re.compile(rf"[ -]?(?:(?<!\d){MODERN_YEAR}|['’] ?\d\d|(?<=[A-Z]{{3}})-?\d\d)(?!\w)")
_FILLER = frozenset("a an and annual at for in of on oral poster proc proceeding proceedings spotlight the to".split())
_INTERNATIONAL = ("international", "int", "intl")
_PUBLISHERS = frozenset("acm ieee cvf siam usenix ifip ifac iet spie asme aip springer lncs lnai lipics pmlr".split())
_INTEREST_GROUP = re.compile(r"\bSIG(?!N)[A-Z]+")  # The ACM has many, such as SIGPLAN.
_NO_ACRONYM = re.compile(r"[IVX]+|USA?|UK")
_ACRONYM = re.compile(r"(?=.*[A-Z].*[A-Z])[A-Za-z][A-Za-z\d&+-]{1,13}")
_TWO_CAPITALS_OR_A_NUMBER = re.compile(r"[A-Z]\S*[A-Z]|\d")
_BREAK = re.compile(r"[,:;()\[\]]|\s[-–—]\s|(?<=\d)\.\s")
_HOST_FOLLOWS = re.compile(r"\b(?:held (?:as|in|at|with)|co-?located|in conjunction|affiliated with)\b", re.IGNORECASE)
_DAYS = re.compile(rf"\b{any_of(*MONTH_NAMES, *(month[:3] for month in MONTH_NAMES))}\b")
_WORKSHOP = re.compile(r"\bworkshop\b", re.IGNORECASE)
_BESIDE_THE_MEETING = re.compile(
    r"\b(?:workshops|companion|findings|adjunct|extended abstracts|demo(?:nstration)?s|tutorials?|doctoral|student)\b",
    re.IGNORECASE,
)


class VenueParts(NamedTuple):
    """These are the parts of "Proceedings of the 3rd ACM Symposium on Wet Sand, SWS 2023, Kiel, June 5-7, 2023"."""

    acronym: str  # "SWS"
    subject: tuple[str, ...]  # ("wet", "sand")
    forms: frozenset[str]  # {"symp"}. What is no meeting has none.
    hosts: frozenset[str]  # {"acm"}. Two meetings on one subject may differ only in these.


@lru_cache(maxsize=4096)
def parts_of(venue: str) -> VenueParts:
    if not _TWO_CAPITALS_OR_A_NUMBER.search(venue[:_LONGEST_NAME]) and not _FORM.search(venue):
        return VenueParts("", (), frozenset(), frozenset())  # Most journals take this short cut.
    own = _HOST_FOLLOWS.split(venue[:_LONGEST_NAME])[0]
    pieces = _without_place_and_days([piece for piece in map(str.strip, _BREAK.split(own)) if piece])
    for at, piece in enumerate(pieces):
        if not (acronym := _acronym_in(piece, own)):
            continue
        name = ", ".join(pieces[:at])
        if not _telling(name):  # The name follows, unless that is the city: "SWS 2023, Kiel".
            after = pieces[at + 1 :]
            is_city = not _FORM.search(" ".join(after)) and f"{piece}," in own
            name = "" if is_city else ", ".join(after)
        if _is_own(acronym, piece, name, own):
            return _described(acronym, name)
    name = ", ".join(pieces)
    first, _, rest = without_counting(name).partition(" ")
    leads = _is_acronym(first) and _FORM.search(rest) and not _WORKSHOP.search(rest)  # "SWS Symposium on Wet Sand"
    if leads and _spells(first, rest) and _is_own(first, first, rest, own):
        return _described(first, rest)
    return _described("", name)


def without_counting(name: str) -> str:
    """Leave out "Proceedings of the Twelfth" and the like."""
    return _COUNTING.sub("", name).strip(" ,") or name


def _without_place_and_days(pieces: list[str]) -> list[str]:
    """Only the days show that a place is named, since a subject may have commas too."""
    days_at = next((at for at, piece in enumerate(pieces) if at and _DAYS.search(piece)), 0)
    if not days_at:
        return pieces
    pieces = pieces[:days_at]
    named = [at for at, one in enumerate(pieces) if _FORM.search(one) or _YEAR.search(one) or " and " in f" {one}"]
    end = max(named, default=0) + 1
    is_acronym_next = end < len(pieces) and _is_acronym(pieces[end])
    return pieces[: end + is_acronym_next]


def _is_acronym(word: str) -> bool:
    is_publisher = _PUBLISHERS.issuperset(words(word))
    return bool(_ACRONYM.fullmatch(word)) and not is_publisher and not _NO_ACRONYM.fullmatch(word)


def _acronym_in(piece: str, venue: str) -> str:
    """Return the one word that a piece holds beside its year and such words as "Proceedings of"."""
    undated = _YEAR.sub("", without_counting(piece.partition("@")[0]))  # A workshop may be "SWS@HOST".
    left = [word for word in undated.split() if _telling(word) and not _PUBLISHERS.issuperset(words(word))]
    if len(left) != 1:
        return ""
    word, is_dated = left[0], bool(_YEAR.search(piece))
    if word.istitle() and word.isalpha():  # "Interspeech 2023", or "Symposium on Haskell, Haskell 2023"
        return word if is_dated and word == undated and (piece == venue or venue.count(word) > 1) else ""
    if word != undated and piece.isupper() and (_FORM.search(piece) or not is_dated):  # "IEEE MICRO" is a magazine.
        return ""
    return word if _is_acronym(word) and not re.search(rf"\b(?:on|for) {re.escape(word)}", piece) else ""


def _is_own(acronym: str, piece: str, name: str, venue: str) -> bool:
    """Whether it is this venue's acronym, and not that of its host, its society or its town."""
    if "@" in piece:
        return True
    if _BESIDE_THE_MEETING.search(venue):
        return bool(re.search("W$|-", acronym))  # They may have one of their own: SWSW, SWS-C.
    if _WORKSHOP.search(venue):
        return _forms(f"{name} {piece}") == _forms("workshop") and _spells(acronym, name)
    forms = _forms(venue)
    is_set_off = bool(_YEAR.search(piece)) or (bool(forms) and (f"({piece})" in venue or venue.startswith(piece)))
    return is_set_off or not _telling(name) or _spells(acronym, name)


def _spells(acronym: str, name: str) -> bool:
    """Whether it is made of the starts of the name's words, beginning with the subject's first word at the latest."""
    letters, found = "".join(words(acronym)), words(name)
    subject = _described("", name).subject
    done = {0}  # So many of the letters can be made of the words so far.
    for word in found:
        done |= {at + size for at in done for size in range(1, len(word) + 1) if letters.startswith(word[:size], at)}
        if subject and word == subject[0]:
            done.discard(0)
    return len(letters) in done


def _forms(text: str) -> frozenset[str]:
    return frozenset(form[:4].lower() for form in _FORM.findall(text))


def _telling(text: str) -> list[str]:
    found = words(_FORM.sub(" ", without_counting(f"{text} ")))
    return [word for word in found if word not in _FILLER and word not in _INTERNATIONAL and not word.isdigit()]


def _described(acronym: str, name: str) -> VenueParts:
    name = _YEAR.sub("", without_counting(name))
    form = _FORM.search(name)
    before = name[: form.start()] if form else ""
    hosts = set(words(" ".join(_INTEREST_GROUP.findall(before)))) | _PUBLISHERS.intersection(words(before))
    if not set(words(before)).isdisjoint(_INTERNATIONAL):
        hosts.add(_INTERNATIONAL[0])
    subject = tuple(word for word in _telling(name) if word not in hosts and word not in _PUBLISHERS)
    return VenueParts(acronym, subject, _forms(name), frozenset(hosts))
