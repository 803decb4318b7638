"""The phrases of one role, joined into a piece: a title, a list of names, a venue, a date."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from site_builder.biblio.dates import MODERN_YEAR
from site_builder.biblio.references.authors import byline_of
from site_builder.biblio.references.numbering import numbering
from site_builder.ingest.shapes.documents.fits import Role
from site_builder.ingest.shapes.documents.phrases import GAP, SET_APART, STATUS, Phrase
from site_builder.ingest.shapes.documents.roles import Reading
from site_builder.ingest.shapes.looks import DATE, Look, look_of, word_count
from site_builder.ingest.shapes.venues import NAMES_A_SOURCE, possible_venue

PEOPLE = (Look.NAMES, Look.NAME)

_DAYS_OF_MEETING = re.compile(rf"(?<=[a-z.]) \d\d? ?[-–] ?(?:\w+\.? )?\d\d?,?(?= {MODERN_YEAR})")  # "June 3-5, 2020"
_WORDS_IN_SENTENCE = 12


class Piece(NamedTuple):
    text: str
    look: Look
    style: str = "text"
    label: str = ""
    url: str = ""
    value: object = None
    field: str = ""
    role: Role = Role.ASIDE


def pieces_of(reading: Reading, is_usual: bool) -> list[Piece]:
    """In a line that `is_usual` among its like, the roles hold even for words that look like something else."""
    runs = list(_runs(reading))
    roles = {role for role, _ in runs if role < Role.ASIDE}
    pieces: list[Piece] = []
    names: int | None = None  # The index of the list of names, while only asides have followed it.
    for role, phrases in runs:
        words, style = _words(reading.text, phrases, role), _style(phrases, role)
        if role is Role.NUMBERS and pieces and _is_short_year(words, pieces[-1], reading.text):
            pieces.append(Piece(f"20{words}", Look.DATE, style, role=role))
        elif role is Role.NUMBERS:
            pieces += _numbers(words, style, has_venue=Role.VENUE in roles)
        elif names is not None and role is Role.NAMES:
            pieces[names] = Piece(f"{pieces[names].text}; {words}", Look.NAMES, pieces[names].style, role=role)
        elif names is not None and role is Role.ASIDE and _is_affiliation(phrases[0], style):
            pieces.append(Piece(words, Look.INSTITUTION))
        else:
            is_sure = is_usual or (len(roles) > 2 and (not pieces or role is not Role.NAMES or " " in words))
            stop = reading.text[phrases[-1].end :][:1]
            look = _look(words, stop, role, roles - {role}, is_sure)
            if role is Role.NAMES:
                names = len(pieces)
                pieces.append(Piece(words, look, style, value=_people(words), role=role))
            else:
                url = next((phrase.url for phrase in phrases if phrase.url), "")
                pieces.append(Piece(words, look, style, url=url, role=role))
        names = names if role in (Role.NAMES, Role.ASIDE) else None
    return pieces


def _runs(reading: Reading) -> Iterator[tuple[Role, Sequence[Phrase]]]:
    """Yield the phrases of each piece. Asides are pieces of their own, unless they are the parts of one address."""
    phrases, roles, start = reading.phrases, reading.roles, 0
    for at in range(1, len(phrases)):
        before, phrase, role = phrases[at - 1], phrases[at], roles[at]
        is_parted = phrase.joint in ("bar", "bracket", "style") or phrase.bracket != before.bracket
        is_other_link = role >= Role.ASIDE and phrase.url != before.url
        if role is not roles[start] or (role is Role.ASIDE and is_parted) or is_other_link:
            yield roles[start], phrases[start:at]
            start = at
    yield roles[start], phrases[start:]


def _is_affiliation(phrase: Phrase, style: str) -> bool:
    return phrase.fits[Role.ASIDE] > 1 and style not in ("badge", "tag") and not phrase.text.islower()


def _style(phrases: Sequence[Phrase], role: Role) -> str:
    first, longest = phrases[0], max(phrases, key=lambda phrase: len(phrase.text))
    is_whole = all(phrase.style == longest.style for phrase in phrases if not phrase.bracket)
    style = longest.style if is_whole or (role is Role.TITLE and first.style in SET_APART) else "text"
    if role is Role.TITLE or not (first.bracket and phrases[-1].bracket):
        return style
    if role is not Role.ASIDE:
        return "brackets"
    return "tag" if first.bracket == "[" else "badge" if STATUS.fullmatch(first.text) else style


def _words(text: str, phrases: Sequence[Phrase], role: Role) -> str:
    """Return the text of a piece, with the brackets, quotes and stops that belong to it."""
    start, end = phrases[0].start, phrases[-1].end
    for opening, closing in ("()", "[]", "<>", "“”", '""', "（）"):
        within = text[start:end]
        surplus = within.count(opening) % 2 if opening == closing else within.count(opening) - within.count(closing)
        if surplus > 0 and closing in text[end : end + 3]:
            end = text.index(closing, end) + 1
        elif surplus and text[max(0, start - 1)] == opening:
            start -= 1
    last_word = text[start:end].rpartition(" ")[2]
    is_initial = role is Role.NAMES and (last_word == "al" or (last_word[-1].isupper() and len(last_word) != 2))
    is_shortened = role is Role.VENUE and ". " in text[start:end] and last_word.istitle() and len(last_word) < 8
    stops = ".。?!" if is_initial or is_shortened or role is Role.REMARK else "?!"
    end += text.startswith(tuple(stops), end)
    return " ".join(text[start:end].replace(GAP, " ").split())


def _look(words: str, stop: str, role: Role, others: set[Role], is_sure: bool) -> Look:
    """A role on weak evidence is left to the mapper, which sees the same place in all items."""
    if role is Role.NAMES and (is_sure or words.count(",") > 1):
        return Look.NAMES
    look, length = look_of(words), word_count(words)
    if role is Role.NAMES:
        return Look.NAMES if look is not Look.NAME and re.search("[,;&]| and ", words) else look
    if role is Role.VENUE and words.count(",") > 2 and not NAMES_A_SOURCE.search(words):  # These are keywords.
        return look
    if role is Role.VENUE:
        is_dated = (Role.NUMBERS in others and look is not Look.NAME) or re.search(r"\d\d", words)
        return Look.VENUE if is_sure or (is_dated and (others or (length < 4 and possible_venue(words)))) else look
    is_sentence = (
        others.isdisjoint((Role.NAMES, Role.VENUE)) and stop in (".", ":") and look_of(words + stop) is Look.PROSE
    )
    if is_sentence or (role is Role.REMARK and length > _WORDS_IN_SENTENCE):
        return Look.PROSE
    if role is Role.TITLE and Role.NAMES in others and look in (*PEOPLE, Look.VENUE, Look.INSTITUTION):
        return Look.TITLE if length > 2 else Look.WORDS
    return Look.WORDS if role is not Role.TITLE and others and look in (*PEOPLE, Look.VENUE) else look


def _people(words: str) -> object:
    """Only the styles of reference can tell which initials go with which name."""
    byline = byline_of(words) if re.search(r"\b[A-Z]{1,3}\b", words) else None
    return byline.names if byline and not byline.rest and byline.has_initials and byline.role == "authors" else None


def _is_short_year(words: str, before: Piece, line: str) -> bool:
    """In a line without another year, the number of "ICML, 22" is no volume."""
    is_after_acronym = before.role is Role.VENUE and re.fullmatch(r"\S*[A-Z]{2}\S*", before.text)
    return bool(is_after_acronym and re.fullmatch(r"[012]\d", words)) and not re.search(rf"\b{MODERN_YEAR}\b", line)


def _numbers(words: str, style: str, has_venue: bool) -> list[Piece]:
    if DATE.fullmatch(words) or not re.search(r"\d", words):
        return [Piece(words, look_of(words), style, role=Role.NUMBERS)]
    numbers = numbering(_DAYS_OF_MEETING.sub("", words))
    date = numbers.pop("date", "") or ((found := DATE.search(words)) and found[0])
    pieces = [Piece(date, Look.DATE, style, role=Role.NUMBERS)] if date else []
    for name, value in numbers.items() if has_venue else ():
        pieces.append(Piece(value, Look.NUMBER, label=name, field=name, role=Role.NUMBERS))
    return pieces or [Piece(words, Look.NUMBER, style)]
