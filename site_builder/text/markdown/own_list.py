"""The signs of the Markdown list that Papershelf writes, and the marker comments around it in a README."""

import re

from site_builder.errors import refusal
from site_builder.text.markdown.code import outside_fences
from site_builder.text.markdown.syntax import basic_parser

START, END = "<!-- papershelf:start -->", "<!-- papershelf:end -->"
CONTENTS, OTHERS = "Contents", "Other papers"
PICK, BETWEEN, GUESSED = "★ ", " · ", " (year guessed)"
STANDINGS = {"retracted": "**Retracted**", "withdrawn": "**Withdrawn**"}
DATE_OPENING, DATE_CLOSING = "<!-- date: ", " -->"  # The paper's `date`, where the list shows its publication's.
SLUG_OPENING, SLUG_CLOSING = " <!-- slug: ", " -->"
_MARKER = re.compile(r"(?m)^\ufeff?[ \t]*(<!-- *papershelf: ?(?P<which>start|end) *-->)[ \t\r]*$")


def span_in(text: str, file: object) -> tuple[int, int] | None:
    """Return the offsets from the start of the first marker to the end of the second, or None if there is neither."""
    if "papershelf:" not in text:
        return None
    markers = outside_fences(_MARKER, text, basic_parser)
    if not markers:
        return None
    if [marker["which"] for marker in markers] != ["start", "end"]:
        remedy = f"Have one line `{START}`, and further down one line `{END}`."
        raise refusal(
            "The markers of the list are not one pair", remedy, file, text.count("\n", 0, markers[-1].start()) + 1
        )
    return markers[0].start(1), markers[1].end(1)
