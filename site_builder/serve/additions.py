"""The preview adds to a site the script that reloads its pages, the warnings, and the page of an error.

They are made from static/ and templates/ beside this file. Those are no part of the theme, so `build` leaves them out.
"""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from site_builder.errors import Problem
from site_builder.runtime import files
from site_builder.text.plural import count_of

_PREFIX = "/_papershelf/"
_HERE = Path(__file__).parent
_TEMPLATES = Environment(loader=FileSystemLoader(_HERE / "templates"), autoescape=True, undefined=StrictUndefined)
_MOST_WARNINGS = 100

EVENTS = f"{_PREFIX}events"
STATIC_FILES = {_PREFIX + name: _HERE / "static" / name for name in files.walk(_HERE / "static")}


def error_page(problems: Sequence[Problem]) -> bytes:
    return _render("error.html", problems=problems)


def added_to(page: bytes, state: str, warnings: Sequence[Problem]) -> bytes:
    """Return the page with the warnings, and with a script that reloads it once the server has left this state."""
    added = f'<script type="module" src="{_PREFIX}reload.js?{state}"></script>'.encode()
    if warnings:
        added += _render("warnings.html", count=count_of(len(warnings), "warning"), warnings=warnings[:_MOST_WARNINGS])
    before, end, after = page.rpartition(b"</body>") if b"</body>" in page else (page, b"", b"")
    return before + added + end + after


def _render(template: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(template).render(values, prefix=_PREFIX).encode(errors="replace")
