"""Several editors' notes in one text. A signed one is a quotation that starts with `> [!by] Name`.

Each is read by itself, so that no footnote, link or code in one can act on another.
"""

import re
from typing import NamedTuple

from site_builder.text import markdown
from site_builder.text.markdown import comments
from site_builder.text.markdown.code import Code, code_at

_MARK = r"\[![bB][yY]\]"
_SIGNATURE = rf"[ ]{{0,3}}>[ \t]*{_MARK}"
_SIGNED = re.compile(
    rf"""
    ^{_SIGNATURE} (?P<name>.*)
    (?P<lines> (?: \n (?!{_SIGNATURE})
        (?: [ ]{{0,3}}> | (?=[^\W\d]) ) .*    # A line that starts with a letter goes on with the quotation.
    )++ )
    """,
    re.MULTILINE | re.VERBOSE,
)
_LIKE_A_SIGNATURE = re.compile(rf"(?m)^[ \t]*(?={_MARK})")
_QUOTE_SIGN = re.compile(r"(?m)^ {0,3}> ?")
_EDGE = "\ufdd3"  # A noncharacter.
_STAND_IN = re.compile(rf"{_EDGE}(\d+){_EDGE}")


class Note(NamedTuple):
    by: str  # It is empty for an unsigned note.
    text: str
    lines_before: int = 0

    @property
    def is_quoted(self) -> bool:
        """An unsigned note is quoted too, without a name, if it could else act on others."""
        return self.lines_before > 0


def notes_in(text: str, *, keep_lines: bool = False) -> list[Note]:
    """Return the notes without their comments. All that stands outside the signed ones is one note."""
    outline, signed = _outline(text)
    parts = _STAND_IN.split(markdown.without_comments(outline, keep_lines=keep_lines))
    notes = [_shown(signed[int(number)], keep_lines) for number in parts[1::2]]
    unsigned = parts[::2]
    notes.insert(next((at for at, part in enumerate(unsigned) if part.strip()), 0), Note("", "".join(unsigned)))
    return [note for note in notes if note.text.strip()]


def is_signed(paragraph: str) -> bool:
    return bool(_SIGNED.fullmatch(paragraph))


def quotation(by: str, text: str) -> str:
    """Write a note, in which no line can pass for another's signature and no comment stays open."""
    if opening := markdown.open_comment(text):
        text += f" {comments.CLOSING_OF[opening]}"
    lines = (f"[!by] {markdown.escape(by)}".rstrip(), *_LIKE_A_SIGNATURE.sub(r"\g<0>\\", text).split("\n"))
    return "\n".join(f"> {line}" if line.strip() else ">" for line in lines)


def missing_ends(text: str) -> list[str]:
    """Return the paragraphs that end the comment and the code that a text leaves open."""
    outline, _ = _outline(text)
    ends = []
    if fence := markdown.open_fence(outline):
        ends.append(fence)
    if opening := markdown.open_comment("\n\n".join((outline, *ends))):
        ends.append(comments.CLOSING_OF[opening])
    return ends


def _outline(text: str) -> tuple[str, list[Note]]:
    """Return the text with a numbered stand-in for each signed note, and those notes. Lines keep their numbers."""
    text = text.replace(_EDGE, "\ufffd")
    found = list(_SIGNED.finditer(text)) if "[!" in text else []
    code = code_at(text, [one.start("name") for one in found], markdown.parser)
    parts, signed, end, line = [], list[Note](), 0, 0
    for one in found:
        if code.get(one.start("name")) is not Code.FENCED:
            line += text.count("\n", end, one.start())
            note, length = Note(one["name"], _QUOTE_SIGN.sub("", one["lines"][1:]), line + 1), one[0].count("\n")
            # A comment that was left open by hand hides the rest, here as anywhere.
            parts += [
                text[end : one.start()],
                f"{_EDGE}{len(signed)}{_EDGE} {markdown.open_comment(_whole(note))}",
                "\n" * length,
            ]
            signed.append(note)
            end, line = one.end(), line + length
    return "".join(parts) + text[end:], signed


def _whole(note: Note) -> str:
    return f"{note.by.strip()}\n\n{note.text}"


def _shown(note: Note, keep_lines: bool) -> Note:
    name, _, text = markdown.without_comments(_whole(note), keep_lines=keep_lines).partition("\n")
    return note._replace(by=markdown.unescape(name.strip()), text=text.removeprefix("\n"))
