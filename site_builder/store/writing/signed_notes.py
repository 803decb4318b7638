"""A paper's notes may be by several editors. A signed one is a quotation that starts with `> [!by] Name`."""

from site_builder.text import markdown
from site_builder.text.clean import clean


def with_note(notes: str, text: str, by: str) -> str:
    """Return the notes with one more at their end, which is signed if `by` is a name."""
    text = text.strip()
    if by:
        lines = (f"[!by] {markdown.escape_all(clean(by))}", *text.splitlines())
        text = "\n".join(f"> {line}".rstrip() for line in lines)
    return f"{notes}\n\n{text}".strip("\n")
