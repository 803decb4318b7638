"""One line of a document as its pieces: a title, names, a venue, labelled values, and links."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from site_builder.biblio import identifiers, links
from site_builder.biblio.dates import MODERN_YEAR
from site_builder.biblio.references import LONGEST_REFERENCE, read_reference
from site_builder.ingest.shapes.documents.fits import Role
from site_builder.ingest.shapes.documents.phrases import GAP, SET_APART, label_in_classes, phrases_of
from site_builder.ingest.shapes.documents.pieces import PEOPLE, Piece, pieces_of
from site_builder.ingest.shapes.documents.roles import Habits, Reading, choose_roles
from site_builder.ingest.shapes.documents.table_headers import MOST_WORDS_IN_LABEL, Headers, cell_around
from site_builder.ingest.shapes.documents.tree import Block, Line, Mark
from site_builder.ingest.shapes.labels import REFERENCE, field_of, label_of
from site_builder.ingest.shapes.looks import DATE, EMOJI, Look, is_paper_url, is_person, look_of, people_in, word_count
from site_builder.ingest.shapes.venues import LEAD_IN

_LINK_WORD = """pdf paper code links? html? web website arxiv abs abstract project page homepage home github gitlab
    slides? video demo blog post bib(?:tex)? doi openreview poster talk data(?:set)?s? models? docs? repo official
    pytorch tensorflow author supp\\w* hugging\\s?face hf here url preprint version jstor pubmed pmc ssrn full text
    source view download read more online available at on cite tweet publisher back to top journal open access 论文 代码
    链接""".split()
LINK_TEXT = re.compile(rf"(?:(?:{'|'.join(_LINK_WORD)})\b|10\.\d{{4,9}}/\S+|[\W_]|[\d.v/]+)++", re.I)
_LABEL_OF_LINK = re.compile(
    rf"(?<=[,;.] )(?:{'|'.join(_LINK_WORD)}): ?(?={GAP})|(?<=, )\((?:{'|'.join(_LINK_WORD)})\)", re.I
)
_IDENTIFIER = re.compile(
    r"\b(?:doi:? ?)?10\.\d{4,9}/[^\s\0]+|\bPMID:? ?\d+|(?:arXiv preprint )?arXiv: ?[\w./-]+\d", re.I
)
_EDITORS = re.compile(r"(?<=[.,] )In:? ((?:[^.()]|(?<=\b[A-Z])\.){5,200}) \((?:[Ee]ds?|Hrsg|Hg|dir)\.?\)")
_EMPTY_BRACKETS = re.compile(rf"[\[(][{GAP}\s\[\](),|/]*+(?<=[\])\s{GAP}])|{GAP}+")  # What is left of "[[pdf](…)]".
_NUMBERING = re.compile(
    r"[\0 ]*(?:\[[ xX]\] |\[?Paper (?:ID )?#?\d{1,4}[\]:.]"
    rf"|\[(?!{MODERN_YEAR})[A-Z]{{0,2}}\d{{1,4}}\]"
    r"|\(\d{1,3}\)|#?\d{1,3}[.):、](?!\d)|#\d+|[-•*+] )"
)
_LABEL = re.compile(r"[\0 ]*(?P<label>[^\W\d](?:[\w ;/&()'-]{0,28}[\w)])?) ?(?::(?!//|\d{4}\.\d)|：)")
_CALLED_PAPER = re.compile(r"pdf|paper\b|arxiv|doi|论文", re.I)
_CITATION = re.compile(rf"([A-Z][^\W\dA-Z]+),? ({MODERN_YEAR})[a-z]?")
_NO_PAPER = re.compile(r"@\w+ ?\{|©|Copyright (?:©|\(c\)|\d)")
_POINTS_AT = re.compile(
    r"http|www\.|\W*(?i:(?:click |see )?here|click|view (?:on|the)|read (?:the|more)|download)\b(?:\W+\w+){0,5}\W*$"
)
_KIND_OF_WORK = re.compile(r"(?<=\S)\[[JCDMR]\](?://)?")  # As Chinese references give it.
_NUMBER_OF_NAMESAKE = re.compile(r" 00\d\d(?<=[a-z] ....)(?=,| and |$)")  # dblp's "Ada Example 0001"
_TEMPLATE = re.compile(
    r"\{%[^{}]*\}?|\{\{(?:-? [^{}]*|[a-z]\w*[. |][^{}]*|[a-z_]{3,})\}\}|\{: ?[^{}]*\}"
)  # Jekyll's tags and attributes.
_LABELS_OF_NEXT_LINE = ("abstract", "summary", "authors", "keywords")
_TRANSLATED = re.compile(r"\(\w+\)|translat|chinese|中文", re.I)
_FOLD = 7  # The level of a <summary>, which counts as the lowest heading.


class _Running(NamedTuple):
    """A stretch of a line that its label does not explain."""

    source: str
    marks: Sequence[Mark]
    label: str
    named: list[Piece]  # What was plain at sight, and has been taken out.
    reading: Reading


@dataclass
class Cut:
    line: Line
    pieces: list[Piece] = field(default_factory=list)
    urls: list[str] = field(default_factory=list)
    names_paper: bool = False  # It has a link that is called "paper" or "PDF".
    is_cited: bool = False  # It is a whole reference.
    label: str = ""

    @property
    def calls_it_title(self) -> bool:
        """Whether a header or a label says so. A class "title" and a column "Name" say too little."""
        return field_of(self.label) == "title" and self.label not in ("title", "name", "Name")


def cuts_of(lines: Sequence[Line]) -> list[Cut]:
    texts = [_without_ornaments(line.text) for line in lines]
    plain = [text for line, text in zip(lines, texts, strict=True) if not line.level]
    openings = Counter(found["label"] for text in plain if (found := _LABEL.match(text)))
    usual_labels = {label for label, count in openings.items() if count > max(2, len(lines) / 200)}
    headers = Headers(lines)
    cuts = [Cut(line) for line in lines]
    parts: list[Sequence[Piece | _Running]] = [()] * len(lines)
    waiting = ""
    for at, (cut, line, text) in enumerate(zip(cuts, lines, texts, strict=True)):
        column, class_word = headers.above(line), _class_word(line.block)
        if column is None or class_word == "bibtex" or _NO_PAPER.match(line.text):
            continue
        if label := _label_alone(line, text):
            waiting = cut.label = label
        elif not (line.level == _FOLD and cell_around(line) and word_count(text) < 3):  # "Show" only unfolds a cell.
            cut.label, waiting = waiting or column or class_word * (class_word in ("title", "abstract")), ""
            parts[at] = list(_parts(cut, text, class_word, usual_labels))
    habits = _first_reading(cuts, parts)
    for at, cut in enumerate(cuts):
        for part in parts[at]:
            cut.pieces += [part] if isinstance(part, Piece) else _second_reading(cut, part, habits[cut.line.block.path])
        _mark_translation(cuts[max(0, at - 1) : at + 1])
    return cuts


def _first_reading(cuts: Sequence[Cut], parts: Sequence[Sequence[Piece | _Running]]) -> dict[str, Habits]:
    """Read each line by itself, and return the habits of those that stand alike."""
    habits: dict[str, Habits] = defaultdict(Habits)
    above, titled = None, None  # The last is the paragraph that has had a title, but no names yet.
    for cut, own in zip(cuts, parts, strict=True):
        for reading in (part.reading for part in own if isinstance(part, _Running)):
            reading.above, reading.has_title_above = above, titled is cut.line.block
            choose_roles(reading)
            habits[cut.line.block.path].learn(reading)
            titled = cut.line.block if Role.TITLE in reading.roles and Role.NAMES not in reading.roles else None
            above = next((role for role in reversed(reading.roles) if role is not Role.ASIDE), above)
    return habits


def _second_reading(cut: Cut, part: _Running, habits: Habits) -> list[Piece]:
    reading = part.reading
    if not (is_usual := habits.are_kept_by(reading)):
        choose_roles(reading, habits)
        is_usual = habits.are_kept_by(reading)
    pieces = [piece for piece in pieces_of(reading, is_usual) if not _is_filler(piece)]
    whole = " ".join(reading.text.replace(GAP, " ").split())
    if (
        len(pieces) > 1
        and pieces[0].look is not Look.NAMES
        and not any(map(_is_telling, pieces[:3]))
        and look_of(whole) is Look.PROSE
    ):
        return [Piece(whole, Look.PROSE), *part.named]
    order = list(dict.fromkeys(piece.role for piece in pieces if piece.role < Role.ASIDE))
    is_whole = order[:1] == [Role.NAMES] and Role.TITLE in order and len(order) > 2
    if is_whole and any(piece.look is Look.NAMES for piece in pieces) and field_of(part.label) != "authors":
        cut.is_cited = True
        pieces = _as_reference(pieces, part)
    return _with_label(pieces, part.label, whole) + part.named


def _is_telling(piece: Piece) -> bool:
    """Whether a piece shows a long line to be more than prose."""
    if piece.style in SET_APART or piece.look is Look.DATE or (piece.style, piece.role) == ("italic", Role.VENUE):
        return piece.look is not Look.PROSE
    return piece.look in (Look.NAMES, Look.VENUE) and (look_of(piece.text) is piece.look or piece.value is not None)


def _is_filler(piece: Piece) -> bool:
    if (
        piece.look in (Look.DATE, Look.NUMBER)
        or re.search(r"\d\d$|\d{4}", piece.text)
        or piece.style in SET_APART
        or piece.role is Role.NAMES
    ):
        return False
    return piece.text.lower() in ("in", "by", "and", "with") or bool(LINK_TEXT.fullmatch(piece.text[:200]))


def _as_reference(pieces: list[Piece], part: _Running) -> list[Piece]:
    """If a style of reference finds the same title, it also tells editors, publishers and the kind of work."""
    title = next(piece for piece in pieces if piece.role is Role.TITLE)
    italics = [part.source[mark.start : mark.end].strip(f"{GAP} ") for mark in part.marks if mark.style == "italic"]
    words = _EMPTY_BRACKETS.sub(" ", part.source).strip(" ,|")
    fields = read_reference(words, list(filter(None, italics)), [title.text] * (title.style in SET_APART)) or {}
    cited = title._replace(look=Look.TITLE, style="reference")
    if fields.pop("title", "").strip(" .,") != title.text or DATE.fullmatch(f"{fields.get('venue')} 2000"):
        return [cited if piece is title else piece for piece in pieces]
    venue = next((LEAD_IN.sub("", piece.text) for piece in pieces if piece.look is Look.VENUE), "")
    if str(fields.get("venue")).startswith((f"{venue}, ", f"{venue}. ")) and "volume" not in fields:
        fields["venue"] = venue
    found = [cited]
    for name, value in fields.items():
        written = value if isinstance(value, str) else "; ".join(map(_as_written, value))
        look = Look.NAMES if name in ("authors", "editors") else Look.WORDS
        found.append(Piece(written, look, label=name, value=value, field=name))
    return found


def _as_written(person: str | dict[str, str]) -> str:
    return person if isinstance(person, str) else " ".join(filter(None, person.values()))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: GAP * len(found[0]), text)


def _mark_translation(cuts: Sequence[Cut]) -> None:
    """Right under a heading, "Title (ZH)" is that heading in another language."""
    cut = cuts[-1]
    if len(cuts) > 1 and cuts[-2].line.level and field_of(cut.label) == "title" and _TRANSLATED.search(cut.label):
        text = " ".join(piece.text for piece in cut.pieces)
        cut.label, cut.pieces = "translation", [Piece(text, Look.WORDS, label="translation")]


def _without_ornaments(text: str) -> str:
    text = _blanked(_KIND_OF_WORK, _blanked(_TEMPLATE, _blanked(EMOJI, text)))
    text = _NUMBER_OF_NAMESAKE.sub(lambda found: " " * len(found[0]), text)
    number = _NUMBERING.match(text)
    return GAP * number.end() + text[number.end() :] if number else text


def _class_word(block: Block) -> str:
    """Return the label that the class of a paragraph, or of the small block around it, gives it."""
    around = block.parent if block.parent and block.parent.last - block.parent.first < 3 else block
    return label_in_classes(block.classes) or label_in_classes(around.classes)


def _label_alone(line: Line, text: str) -> str:
    """Return the line's text if it only says what the next line holds, as the heading "Abstract" does."""
    label = text.strip(f"{GAP} :：")
    if (
        len(label) > 30
        or ":" in label
        or any(mark.url for mark in line.marks)
        or not (found := label_of(label))
        or found.is_loose
    ):
        return ""
    around = line.block.parent
    is_term = around and (around.tag == "dt" or (around.tag in ("td", "th") and around.place == 0))
    return label if is_term or found.field in _LABELS_OF_NEXT_LINE else ""


def _parts(cut: Cut, text: str, class_word: str, usual_labels: set[str]) -> Iterator[Piece | _Running]:
    if len(text) > LONGEST_REFERENCE:
        yield Piece(cut.line.text, look_of(cut.line.text), label=cut.label)
        return
    if cut.label and not field_of(cut.label) and cut.line.text and not text.strip(f"{GAP} "):  # A rating in stars.
        yield Piece(cut.line.text, Look.WORDS, label=cut.label)
    text, marks = _take_links(cut, text)
    marks += [Mark(0, len(text), "span", classes=class_word)] * bool(class_word)
    for label, start, end in _labelled_parts(text, marks, cut.label, usual_labels):
        part = GAP * start + text[start:end]
        field = field_of(label)
        cut.label = cut.label or label
        if not re.search(r"\w", part):
            continue
        if label and field not in ("title", "authors", "links", REFERENCE):
            written = cut.line.text[start:end] if field in ("abstract", "summary") else part.replace(GAP, " ")
            value = " ".join(written.split()).strip(" |·")
            yield Piece(value, look_of(value), _style_at(marks, start, end), label)
            continue
        within = [mark for mark in marks if start < mark.end and mark.start < end]
        within += [Mark(start, end, "bold")] * (field == "title" and not any(one.style in SET_APART for one in within))
        named = [Piece(one, Look.IDENTIFIER) for one in _IDENTIFIER.findall(part) if _is_identifier(one)]
        if editors := _EDITORS.search(part):
            named.append(Piece(editors[1], Look.WORDS, label="editors", value=people_in(editors[1]), field="editors"))
        rest = _blanked(_LABEL_OF_LINK, _blanked(_EDITORS, _blanked(_IDENTIFIER, part) if named else part))
        if phrases := phrases_of(rest, within, "heading" if cut.line.level else "text"):
            yield _Running(part, within, label, named, Reading(rest, phrases))
        else:
            yield from named
    for badge in filter(None, cut.line.badges):
        told = re.fullmatch(r"(?i)(?:venue|conference|journal|publication|published|accepted)[ :]+(.+)", badge)
        yield Piece(told[1], Look.VENUE, "badge") if told else Piece(badge, look_of(badge), "badge")


def _is_identifier(text: str) -> bool:
    return bool(identifiers.arxiv_in(text)[0] or identifiers.doi_in(text) or identifiers.pmid_in(text))


def _style_at(marks: Sequence[Mark], start: int, end: int) -> str:
    covering = (mark.style for mark in marks if mark.start <= start + 2 and end - 2 <= mark.end)
    return next((style for style in covering if style in SET_APART), "text")


def _with_label(pieces: list[Piece], label: str, text: str) -> list[Piece]:
    """Give the label to the piece that it means. A cell under "Title" may hold the authors too."""
    if field_of(label) != "authors" or not pieces:
        return pieces
    is_more = any(piece.look in (Look.DATE, Look.VENUE, Look.INSTITUTION) for piece in pieces[1:2])
    if pieces[0].look in PEOPLE and (is_more or len(pieces) == 1):
        return [pieces[0]._replace(label=label), *pieces[1:]]
    return [Piece(text, look_of(text), label=label)]


def _take_links(cut: Cut, text: str) -> tuple[str, list[Mark]]:
    """Move the addresses to the cut, and blank the links that say no more than "PDF" or "code"."""
    marks = []
    for mark in cut.line.marks:
        words = text[mark.start : mark.end].strip()
        if mark.style != "link":
            if words and (mark.style != "span" or mark.classes or look_of(words) in (*PEOPLE, Look.VENUE)):
                marks.append(mark)
            continue
        is_web = links.is_web_url(mark.url) and "shields.io" not in mark.url
        is_its_host = "." in words and f"//{words}/" in f"{mark.url}/".replace("//www.", "//")
        if is_its_host or _is_mere_link(words, text[max(0, mark.start - 1) : mark.end + 1]):
            if identifiers.starts_with_doi(words) and not identifiers.is_doi_link(mark.url):
                cut.urls.append(f"https://doi.org/{identifiers.doi_in(words)}")
            cut.names_paper |= bool(_CALLED_PAPER.search(words)) and not mark.url.startswith("#")
            text = text[: mark.start] + GAP * len(text[mark.start : mark.end]) + text[mark.end :]
        elif (
            (cited := _CITATION.fullmatch(words)) and look_of(words) is not Look.VENUE and is_person(f"Ada {cited[1]}")
        ):
            cut.pieces += [Piece(cited[1], Look.NAMES, value=[cited[1]]), Piece(cited[2], Look.DATE)]
            text = text[: mark.start] + GAP * len(text[mark.start : mark.end]) + text[mark.end :]
        else:
            cut.names_paper |= mark.url.lower().endswith(".pdf")  # The address may be relative.
            is_home_page = is_person(words.strip(",")) and field_of(cut.label) not in ("code", "links")
            is_web &= is_paper_url(mark.url) or not is_home_page
            marks.append(mark)
        cut.urls += [mark.url] * is_web
    for found in links.url_matches(text.replace(GAP, " ")):
        url = links.trim(found[0])
        cut.urls.append(links.with_scheme(url))
        text = text[: found.start()] + GAP * len(url) + text[found.start() + len(url) :]
    return text, marks


def _is_mere_link(words: str, with_neighbours: str) -> bool:
    if not words or _POINTS_AT.match(words) or LINK_TEXT.fullmatch(words[:200]):
        return True
    is_in_brackets = "[" in with_neighbours[:2] and "]" in with_neighbours[-2:]
    return (
        is_in_brackets
        and not re.search(rf" {MODERN_YEAR}$", words)
        and look_of(words.strip("[]")) in (Look.WORDS, Look.NAME)
    )


def _labelled_parts(text: str, marks: Sequence[Mark], label: str, usual: set[str]) -> Iterator[tuple[str, int, int]]:
    """Yield each label with the start and end of its value. What comes before the first has the line's own."""
    start = 0
    bold = (mark.start for mark in marks if mark.style == "bold")
    places = {0, *bold, *(bar.end() for bar in re.finditer(r"\| ", text))}
    for place in sorted(places) if field_of(label) not in ("abstract", "summary") else [0]:
        found = _LABEL.match(text, place) if place >= start else None
        if not found or word_count(found["label"]) > MOST_WORDS_IN_LABEL:
            continue
        if _is_label(found, marks, usual) and (place or not label or field_of(found["label"])):
            yield label, start, place
            label, start = found["label"], found.end()
            if field_of(label) in ("abstract", "summary"):
                break
    yield label, start, len(text)


def _is_label(found: re.Match[str], marks: Sequence[Mark], usual: set[str]) -> bool:
    """Many titles have a colon too, but then a link or the bold type goes on after it."""
    known = label_of(found["label"]) if len(found["label"]) > 2 or not found["label"].isascii() else None  # Not "A1".
    if known and known.field in ("title", "authors") and not known.is_loose:
        return True
    if any(mark.style in SET_APART and mark.start < found.end() < mark.end - 10 for mark in marks):
        return False
    if is_person(found["label"]) and any(mark.style != "bold" and mark.start == found.end() + 1 for mark in marks):
        return bool(known) or found["label"] in usual  # Otherwise it is the author of the title that follows.
    names_link = LINK_TEXT.fullmatch(found["label"]) and not re.search(r"\w", found.string[found.end() :][:300])
    is_bold = any(mark.style == "bold" and mark.end == found.end() and not mark.start for mark in marks)
    is_phrase = is_bold and " " in found["label"]  # One bold word before a colon is more often a method's name.
    return bool((known and not known.is_loose) or found["label"] in usual or names_link or is_phrase)
