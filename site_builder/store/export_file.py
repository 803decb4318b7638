"""Writing an export into a file of the user's."""

from pathlib import Path

from site_builder.model import limits
from site_builder.model.errors import refusal
from site_builder.runtime import files
from site_builder.store.site import PAGES
from site_builder.text import own_list


def write(root: Path, out: Path, text: str, *, between_markers: bool) -> None:
    """Wholly or not at all. Outside the markers, every byte stays."""
    target = out.resolve()
    content, pages = (root / "content").resolve(), (root / PAGES).resolve()
    if target.is_relative_to(content) and not target.is_relative_to(pages):
        raise refusal("An export cannot go among the site's papers and records", "Give --out another place.", out)
    if target.exists() and not target.is_file():
        raise refusal("This is no ordinary file", "Give --out a file, or leave it out.", out)
    before = files.read_bytes(target, limits.DUMP_BYTES, out) if target.exists() else None
    after = (_within(before, text, out) if before and between_markers else text).encode()
    if after != before:
        files.replace_file(target, after, keep_mode=True)


def _within(before: bytes, new_list: str, name: Path) -> str:
    """A file without markers gets the list at its end."""
    try:
        text = before.decode()
    except UnicodeDecodeError as error:
        line = before.count(b"\n", 0, error.start) + 1
        raise refusal("The file is not in UTF-8", "Save it as UTF-8.", name, line) from None
    line_end = "\r\n" if "\r\n" in text else "\n"
    new_list = new_list.removesuffix("\n").replace("\n", line_end)
    if span := own_list.span_in(text, name):
        start, end = span
        return text[:start] + new_list + text[end:]
    gap = line_end if text.endswith("\n") else 2 * line_end
    return text + gap + new_list + line_end
