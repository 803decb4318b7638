"""All messages of a site's theme, found where they are used: in templates, static files and our own code."""

from collections.abc import Iterator, Sequence
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from site_builder.errors import Problem, excerpt
from site_builder.runtime import files
from site_builder.store.settings import config, theme
from site_builder.store.settings.language import FOLDER, Language, shown
from site_builder.text.slips import nearest
from site_builder.view.translating import in_static_files

_KEYWORDS = {"_": None, "gettext": None, "ngettext": (1, 2)}
_TEMPLATE_OPTIONS = {"newstyle_gettext": "true", "trimmed": "true"}

Message = str | tuple[str, str]
"""A message is its English text, or its singular and its plural."""


class Use(NamedTuple):
    message: Message
    file: str


def uses(root: Path) -> Iterator[Use]:
    yield from _built_in_uses()
    if root != theme.BUILT_IN:
        yield from _uses_in_theme(root)


def english_of(message: str | Sequence[str]) -> str:
    return message if isinstance(message, str) else message[0]


def unused_translations(root: Path, language: Language) -> Iterator[Problem]:
    """Report the site's own translations that belong to no message, as after a slip in copying one."""
    for path in (path for path in language.catalogues if Path(path).parent == root / FOLDER):
        from site_builder.store.settings.catalogues import translations

        known = {english_of(use.message) for use in uses(root)}
        for message, _, line in translations(Path(path), shown(path), language.locale):
            if message not in known:
                meant = nearest(message, known)
                remedy = f"Did you mean “{meant}”?" if meant else "`papershelf messages` lists those that it has."
                yield Problem(f"The theme has no message {excerpt(message)}", remedy, shown(path), line)


def notices(language: Language, setting: str) -> Iterator[Problem]:
    if language.falls_back:
        shipped = ", ".join(sorted(["en", *(path.stem for path in (theme.BUILT_IN / FOLDER).glob("*.po"))]))
        cause = f"There is no catalogue for the language {excerpt(setting)}, so the theme is in English"
        remedy = f"Choose one of {shipped}, or start a catalogue with `papershelf messages --write`."
        yield Problem(cause, remedy, config.SETTINGS_FILE)


@cache
def _built_in_uses() -> list[Use]:
    found = list(_uses_in_theme(theme.BUILT_IN))
    of_the_desk = _uses_in_theme(theme.PACKAGE / "serve")
    found += (Use(message, f"{theme.PACKAGE.name}/serve/{file}") for message, file in of_the_desk)
    for name in sorted(files.walk(theme.PACKAGE)):
        if name.endswith(".py") and not name.startswith("view/translating/"):
            code = (theme.PACKAGE / name).read_text("utf-8")
            found += (Use(message, f"{theme.PACKAGE.name}/{name}") for message in _extracted(code, name))
    return found


def _uses_in_theme(base: Path) -> Iterator[Use]:
    for name in sorted(files.walk(base / "templates")):
        if not files.is_hidden(name):
            text = (base / "templates" / name).read_text("utf-8", "replace")
            yield from (Use(message, f"templates/{name}") for message in _extracted(text, name))
    for name in sorted(files.walk(base / "static")):
        if name.endswith((".js", ".css")) and not files.is_hidden(name):
            text = (base / "static" / name).read_text("utf-8", "replace")
            yield from (Use(message, f"static/{name}") for message in in_static_files.messages_in(name, text))


def _extracted(text: str, name: str) -> Iterator[Message]:
    from babel.messages.extract import extract

    if not name.endswith(".py"):
        method, options = "jinja2.ext:babel_extract", _TEMPLATE_OPTIONS
    elif "gettext(" in text:
        method, options = "python", {}
    else:
        return
    for _, message, _, _ in extract(method, BytesIO(text.encode()), _KEYWORDS, options=options):
        yield message if isinstance(message, str) else (message[0], message[1])
