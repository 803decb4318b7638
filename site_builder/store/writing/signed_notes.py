"""Adding a note to a paper's notes, so that it changes how no other is read. Its text may be a stranger's."""

import re

from site_builder import limits
from site_builder.errors import refusal
from site_builder.store.writing.stray_front_matter import strays_in
from site_builder.text.clean import clean, clean_lines
from site_builder.text.markdown import signed

# Comments, fences, definitions of footnotes and links, signatures, and git's markers.
_ACTS_ON_OTHERS = re.compile(r"<!--|-->|%%|```|~~~|\]:|\[\^|\[!|<{7}|={7}|>{7}")


def with_note(notes: str, text: str, by: str) -> str:
    """Return the notes with one more at their end, which is signed if `by` is a name. No note is added twice."""
    text, by = clean_lines(text).strip(), clean(by)
    if len(text) > limits.FIELD_CHARS:
        raise refusal(f"The note is over the limit of {limits.FIELD_CHARS:,} characters", "Shorten it.")
    if len(by) > limits.NAME_CHARS:
        raise refusal(f"The name is over the limit of {limits.NAME_CHARS} characters", "Sign with a shorter one.")
    if not text:
        return notes
    if by or _ACTS_ON_OTHERS.search(text) or _looks_like_front_matter(text):
        text = signed.quotation(by, text)
    if f"\n\n{text}\n\n" in f"\n\n{notes}\n\n":
        return notes
    return "\n\n".join(filter(None, (notes, *signed.missing_ends(notes), text)))


def _looks_like_front_matter(text: str) -> bool:
    below_a_rule = f"---\n\n{text}\n\n---"  # As other notes may end and start.
    return bool(strays_in(text, text) or strays_in(below_a_rule, below_a_rule))
