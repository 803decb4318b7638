"""The preview adds to a site the script that reloads its pages, the warnings, and the page of an error.

These and the desk are made from static/ and templates/ beside this file, which `build` knows nothing of.
"""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from site_builder.errors import Problem
from site_builder.runtime import files
from site_builder.store.settings import theme
from site_builder.store.settings.language import Language
from site_builder.text.plural import count_of
from site_builder.view.translating.in_static_files import translated
from site_builder.view.translating.in_templates import add_translation

_HERE = Path(__file__).parent
_MOST_WARNINGS = 100

HTML = "text/html; charset=utf-8"
PREFIX = "/_papershelf/"
EVENTS = f"{PREFIX}events"
# The desk builds on the built-in styles and scripts, whatever the site has put in their place.
STATIC_FILES = {
    PREFIX + name: folder / name
    for folder in (theme.BUILT_IN / "static", _HERE / "static")
    for name in files.walk(folder)
}


def static_file(path: str, language: Language) -> bytes:
    return translated(path, STATIC_FILES[path].read_bytes(), language)


def error_page(problems: Sequence[Problem]) -> bytes:
    return render("error.html", problems=problems).encode(errors="replace")


def added_to(page: bytes, state: str, warnings: Sequence[Problem]) -> bytes:
    """Return the page with the warnings, and with a script that reloads it once the server has left this state."""
    added = f'<script type="module" src="{PREFIX}reload.js?{state}"></script>'
    if warnings:
        added += render("warnings.html", count=count_of(len(warnings), "warning"), warnings=warnings[:_MOST_WARNINGS])
    before, end, after = page.rpartition(b"</body>") if b"</body>" in page else (page, b"", b"")
    return before + added.encode(errors="replace") + end + after


def render(template: str, language: Language = Language(), **values: object) -> str:  # noqa: B008 (it is a tuple)
    return _environment(language).get_template(template).render(values, prefix=PREFIX, language=language)


@lru_cache(maxsize=2)
def _environment(language: Language) -> Environment:
    loader = FileSystemLoader(_HERE / "templates")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    add_translation(environment, language)
    return environment
