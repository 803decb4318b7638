"""Cutting the text of a line into pieces: as a whole reference, or else where its style changes."""

import re
from collections.abc import Sequence

from site_builder.biblio import identifiers
from site_builder.biblio.references import read_reference
from site_builder.biblio.references.abbreviations import ABBREVIATIONS
from site_builder.biblio.references.numbering import numbering, runs_in
from site_builder.ingest.shapes.documents.phrases import GAP, PEOPLE, Piece, opens_with_name, phrases_of, trimmed
from site_builder.ingest.shapes.documents.tree import Mark
from site_builder.ingest.shapes.labels import field_of
from site_builder.ingest.shapes.looks import (
    Look,
    has_shape_of_name,
    is_paper_url,
    is_person,
    look_of,
    people_in,
    word_count,
)
from site_builder.ingest.shapes.venues import opens_with_journal, possible_venue

SET_APART = ("heading", "bold", "link", "quoted")

_LINK_WORD = """pdf paper code links? html? web website arxiv abs abstract project page homepage home github gitlab
    slides? video demo blog post bib(?:tex)? doi openreview poster talk data(?:set)?s? models? docs? repo official
    pytorch tensorflow author supp\\w* hugging\\s?face hf here url preprint version jstor pubmed pmc ssrn full text
    view download read more online available at cite tweet publisher back to top journal open access 论文 代码
    链接""".split()
LINK_TEXT = re.compile(rf"(?:(?:{'|'.join(_LINK_WORD)})\b|10\.\d{{4,9}}/\S+|[\W_]|[\d.v/]+)++", re.I)
_IDENTIFIER = re.compile(
    r"\b(?:doi:? ?)?10\.\d{4,9}/[^\s\0]+|\bPMID:? ?\d+|(?:arXiv preprint )?arXiv: ?[\w./-]+\d", re.I
)
_CLASS_WORD = re.compile(r"title|authors?(?![a-z])|venue|journal|periodical|conference|abstract|bibtex", re.I)
_RUNS_FROM = re.compile(r"(?<!\bin)(?<!\bIn)(?<!\bby)(?<=[^\W\d]) ?$")
_RUNS_ON = re.compile(r"\w|[-:]\w|,? (?!by\b|in\b|with [A-Z]|arXiv|doi|https?:)[a-z]")
_AMONG_NAMES = re.compile(r"[*†‡#\d\0 ]*(?:[,;]|and |& |et al|\()")
_EMPTY_BRACKETS = re.compile(
    rf"[\[(][{GAP}\s\[\](),|/]*+(?<=[\])\s{GAP}])|{GAP}+"
)  # They are what is left of "[[pdf](…)]".
_LABEL_OF_LINK = re.compile(
    rf"(?<=[,;.] )(?:{'|'.join(_LINK_WORD)}): ?(?={GAP})|(?<=, )\((?:{'|'.join(_LINK_WORD)})\)", re.I
)
_OPENING_TAGS = re.compile(r"^(?:\s*\[[^\[\]]{1,40}\])+")
_END_OF_NAMES = re.compile(r"^and |^In Proc|\(eds?\.\)|^(?:\S+ )?[A-Z]\.$| [·|] ")
_EDITORS = re.compile(r"(?<=[.,] )In:? ((?:[^.()]|(?<=\b[A-Z])\.){5,200}) \([Ee]ds?\.?\)")
_SURNAMES = re.compile(r"[A-Z][^\W\d]+(?:(?:, |,? & |,? and )[A-Z][^\W\d]+)+")
_STYLES = ("tag", "link", "bold", "italic", "span")  # Of several that a text has, the first counts.
_FIELD_OF_LOOK = {Look.VENUE: "venue", Look.NAMES: "authors", Look.DATE: "date", Look.INSTITUTION: "organization"}
_WORDS_IN_SENTENCE = 12
_LONGEST_OPENING = 200


def blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: GAP * len(found[0]), text)


def label_in_classes(classes: str) -> str:
    words = _CLASS_WORD.findall(classes)
    return words[-1].lower().replace("periodical", "venue") if words and "subtitle" not in classes else ""


def borne_out(label: str, text: str) -> str:
    """A class is often there only for its looks, so it is no label for what is plainly something else."""
    if label in ("", "title"):
        return label
    return label if _FIELD_OF_LOOK.get(look_of(text), field_of(label)) == field_of(label) else ""


def as_reference(text: str, marks: Sequence[Mark]) -> list[Piece]:
    if not re.search(r"\d{4}|n\.d|press|forthcoming", text):
        return []
    words = _OPENING_TAGS.sub("", _EMPTY_BRACKETS.sub(" ", text)).strip(" ,|")
    styled = [(mark.style, text[mark.start : mark.end].strip(f"{GAP} ")) for mark in marks]
    titles = [part for style, part in styled if style in SET_APART and look_of(part) is Look.TITLE]
    fields = read_reference(words, [part for style, part in styled if style == "italic" and part], titles) or {}
    title = trimmed(fields.pop("title", ""))
    venue = str(fields.get("venue"))
    if opens_with_journal(words) or not _is_believable(title, venue, titles):
        return []
    parts = [part for _, part in styled if part]
    opens_with_link = any(is_paper_url(mark.url) and not mark.start and words.find(title) > mark.end for mark in marks)
    if opens_with_link or _opens_with_short_name(words, parts) or _is_cut_wrongly(title, venue, parts):
        return []
    pieces = [Piece(title, Look.TITLE, "reference")]
    for name, value in fields.items():
        written = value if isinstance(value, str) else "; ".join(map(_as_written, value))
        look = Look.NAMES if name in ("authors", "editors") else Look.WORDS
        pieces.append(Piece(written, look, label=name, value=value, field=name))
    return pieces


def _is_believable(title: str, venue: str, set_apart: Sequence[str]) -> bool:
    """A style of reference may explain a line by chance, and take the last of its names for the title."""
    if not title or look_of(title.rstrip(".")) in (Look.NAMES, Look.VENUE, Look.DATE, Look.NUMBER):
        return False
    if venue.startswith(('"', "“")) or _END_OF_NAMES.search(title) or ("," in title[:40] and opens_with_name(title)):
        return False
    is_confirmed = any(title.rstrip(".") == one.strip('.,"“”') or title in one[1:-2] for one in set_apart)
    return is_confirmed or all(one.rstrip(".,") in venue for one in set_apart)


def _opens_with_short_name(text: str, styled: Sequence[str]) -> bool:
    """The "Wet Stones" of "Wet Stones: A Survey" has the shape of a lone author."""
    name, colon, _ = text.partition(":")
    if not colon or re.search(r"[.,;(]| and ", name):
        return False
    return not is_person(name) or any(part.startswith(name) for part in styled)


def _is_cut_wrongly(title: str, venue: str, styled: Sequence[str]) -> bool:
    """Whether a supposed title is the last of some styled names, the start of a journal's name, or runs into one."""
    if word_count(title) < 4 and any(part.rstrip(".").endswith(f", {title.rstrip('.')}") for part in styled):
        return True
    if word_count(title) < 3 and look_of(f"{title}. {venue}") is Look.VENUE:
        return title.split()[0].rstrip(".") in ("J", *ABBREVIATIONS)
    return any(look_of(part) is Look.VENUE and (f", {part}" in title or f". {part}" in title) for part in styled)


def _as_written(person: str | dict[str, str]) -> str:
    return person if isinstance(person, str) else " ".join(filter(None, person.values()))


def in_styles(text: str, marks: Sequence[Mark], base: str, is_title: bool) -> list[Piece]:
    """Cut at each style that stands apart from the text around it, and then within each."""
    whole = " ".join(text.replace(GAP, " ").split())
    is_prose = look_of(whole) is Look.PROSE if whole else False
    if is_prose and not marks and not _opens_with_facts(phrases_of(whole[:400], base, is_set_apart=False)):
        return [Piece(whole, Look.PROSE, base)]
    named = [Piece(one, Look.IDENTIFIER) for one in _IDENTIFIER.findall(text) if _is_identifier(one)]
    if editors := _EDITORS.search(text):
        named.append(Piece(editors[1], Look.WORDS, label="editors", value=people_in(editors[1]), field="editors"))
    text = blanked(_LABEL_OF_LINK, blanked(_EDITORS, text))
    text, numbers = _take_numbers(blanked(_IDENTIFIER, text) if named else text)
    pieces: list[Piece] = []
    position = 0
    for index, mark in enumerate(marks):
        if mark.start >= position and _stands_apart(mark, text, position):
            pieces += phrases_of(text[position : mark.start], base, base == "heading")
            pieces += _in_mark(text, marks[index : index + len(_STYLES)], base)
            position = mark.end
    pieces += phrases_of(text[position:], base, base == "heading" or (is_title and not pieces))
    pieces = _with_byline(_with_names_joined([piece for piece in pieces if not _is_filler(piece)]))
    if numbers:
        return _with_source(pieces) + numbers + named
    return (_with_prose_joined(pieces, whole) if is_prose else _with_surnames(pieces)) + named


def _in_mark(text: str, marks: Sequence[Mark], base: str) -> list[Piece]:
    """Cut the text of the first mark. Those after it may lie within it."""
    start, end = marks[0].start, marks[0].end
    alike = [one for one in marks if one.start <= start + 2 and end - 2 <= one.end]
    style = min((one.style for one in alike), key=_STYLES.index)
    label = next(filter(None, (label_in_classes(one.classes) for one in alike)), "")
    style = "bold" if label == "title" else base if style == "span" else style
    url = next((one.url for one in marks if one.url and one.start < end), "")
    pieces = phrases_of(text[start:end], style, style in SET_APART)
    label = borne_out(label, pieces[0].text) if label != "title" and len(pieces) == 1 else ""
    return [piece._replace(url=url, label=label) for piece in pieces]


def _stands_apart(mark: Mark, text: str, position: int) -> bool:
    """A species in italics is part of its title, and a name in bold is part of its list."""
    words = text[mark.start : mark.end].strip(f"{GAP} ")
    before, after = text[max(position, mark.start - 40) : mark.start], text[mark.end : mark.end + 40]
    length = word_count(words)
    is_within_word = after[:1].isalnum() and text[mark.end - 1].isalnum()
    is_within_tag = (before[-1:], after[:1]) == ("[", "]") or words.startswith("[") != words.endswith("]")
    if not words or (is_within_word and length < 3) or (is_within_tag and length < 5):
        return False
    if is_person(words.strip(",;")) and not is_paper_url(mark.url):
        if _AMONG_NAMES.match(after) or words.endswith(",") or re.search(r"(?:[,;&] ?|and )$", before):
            return False
        if mark.style == "span":
            return True
    if mark.style == "bold" and _is_stressed(words, text[position : mark.start]):
        return False
    if length > 3 or (mark.style == "tag" and not before.strip(f"{GAP} ")):
        return True
    if before.endswith("(") and after.startswith(")"):
        return bool(possible_venue(words)) or look_of(words) is not Look.WORDS
    if after.lstrip().startswith(":") or words.endswith(":"):
        return look_of(words.rstrip(":")) not in (Look.WORDS, Look.NAME)
    return not _RUNS_FROM.search(before) and not (_RUNS_ON.match(after) and words[-1].isalnum() and not mark.url)


def _is_stressed(words: str, before: str) -> bool:
    """Whether words in bold only go on with the title that the line opens with."""
    is_open = len(before) < _LONGEST_OPENING and re.fullmatch(r"[^.,;|()\[\]\0]+ [^\W\d][\w-]*(?<!\d) ", before)
    return bool(is_open) and {look_of(before.strip()), look_of(words)} <= {Look.TITLE, Look.WORDS}


def _opens_with_facts(pieces: Sequence[Piece]) -> bool:
    return any(piece.look in (Look.NAMES, Look.VENUE) for piece in pieces[:3])


def _with_prose_joined(pieces: list[Piece], whole: str) -> list[Piece]:
    """From the first sentence that is not the title, a long line is prose, whatever names and venues it mentions."""
    is_listing = _opens_with_facts(pieces) or any(piece.style in SET_APART for piece in pieces[:2])
    has_title = not is_listing
    for index, piece in enumerate(pieces):
        is_sentence = piece.look is Look.PROSE or (
            piece.look is Look.TITLE and word_count(piece.text) > _WORDS_IN_SENTENCE
        )
        if is_sentence and has_title and piece.style == "text" and not possible_venue(piece.text):
            return [*pieces[:index], Piece(whole[max(0, whole.find(piece.text[:30])) :], Look.PROSE)]
        has_title |= piece.look is Look.TITLE or (piece.look is Look.WORDS and piece.style in SET_APART)
    return pieces


def _with_byline(pieces: list[Piece]) -> list[Piece]:
    """Before a title in a style of its own, names are names even if one of them is a common word."""
    if len(pieces) < 2 or pieces[0].style != "text" or pieces[1].style == "text":
        return pieces
    if pieces[0].look is pieces[1].look is Look.TITLE:
        people = people_in(pieces[0].text)
        if len(people) > 1 and all(map(has_shape_of_name, people)) and any(map(is_person, people)):
            pieces[0] = pieces[0]._replace(look=Look.NAMES)
    return pieces


def _with_surnames(pieces: list[Piece]) -> list[Piece]:
    """After a title and before its year, "Example, Sample" are two people."""
    if len(pieces) < 3 or any(piece.look in PEOPLE for piece in pieces):
        return pieces
    names, year = pieces[1:3]
    if (year.look, year.style) == (Look.DATE, "brackets") and "," in names.text and _SURNAMES.fullmatch(names.text):
        pieces[1] = names._replace(look=Look.NAMES, value=re.split(r",? & |,? and |, ", names.text))
    return pieces


def _is_filler(piece: Piece) -> bool:
    if piece.look is Look.DATE or piece.style in SET_APART:
        return False
    return piece.text.lower() in ("in", "by", "and", "with") or bool(LINK_TEXT.fullmatch(piece.text[:200]))


def _is_identifier(text: str) -> bool:
    return bool(identifiers.arxiv_in(text)[0] or identifiers.doi_in(text) or identifiers.pmid_in(text))


def _take_numbers(text: str) -> tuple[str, list[Piece]]:
    """Blank the "12(3), 45-67 (2019)" that follows a journal's name."""
    for run in runs_in(text.rstrip(f"{GAP} ")) if re.search(r"\d(?:[-–]+| ?\(|, |: ?)\w?\d", text) else []:
        numbers = numbering(run[0])
        if ("volume" in numbers and numbers.keys() & {"issue", "pages"}) or "pp" in run[0]:
            pieces = [Piece(value, Look.NUMBER, label=name, field=name) for name, value in numbers.items()]
            return _source_apart(text[: run.start()]) + GAP * len(run[0]) + text[run.end() :], pieces
    return text, []


def _source_apart(text: str) -> str:
    """Right before a volume, "Soft Stones" is a journal and not the last of the authors."""
    before, comma, last = text.rpartition(", ")
    is_journal = comma and has_shape_of_name(last) and "." not in last and is_person(before.rpartition(", ")[2])
    return f"{before}{GAP} {last}" if is_journal else text


def _with_source(pieces: list[Piece]) -> list[Piece]:
    """In a line with a volume and pages, the last words are the journal's name."""
    words = [index for index, piece in enumerate(pieces) if piece.look not in (Look.DATE, Look.NUMBER, Look.NAMES)]
    if not words or any(piece.look is Look.VENUE for piece in pieces):
        return pieces
    last = pieces[words[-1]]
    if possible_venue(last.text) and (len(words) > 1 or last.style not in ("heading", "quoted")):
        pieces[words[-1]] = last._replace(look=Look.VENUE)
    return pieces


def _are_one_list(first: Piece, second: Piece) -> bool:
    is_plain = first.look is Look.NAMES or "," in first.text
    may_be_title = (first.look, second.look) == (Look.NAME, Look.NAMES) and "," not in first.text
    return (first.style == second.style != "text" and not may_be_title) or (
        is_plain and second.look is Look.NAMES and first.style == "text"
    )


def _with_names_joined(pieces: list[Piece]) -> list[Piece]:
    """Some pages set each author apart, with nothing between them."""
    joined: list[Piece] = []
    for piece in pieces:
        last = joined[-1] if joined else None
        if last and last.look in PEOPLE and piece.look in PEOPLE and _are_one_list(last, piece):
            people = [*people_in(last.text), *people_in(piece.text)]
            joined[-1] = piece._replace(text="; ".join(people), look=Look.NAMES, value=None)
        else:
            joined.append(piece)
    return joined
