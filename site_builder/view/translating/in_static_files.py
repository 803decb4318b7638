"""Scripts and style sheets are published with their messages translated, so a page loads no catalogue."""

import json
import re
from collections.abc import Iterator

from site_builder.store.settings.language import Language

_STRING = r'"(?:[^"\\\n]|\\["\\])*"'
_CALL = re.compile(rf"\bgettext\(\s*(?P<message>{_STRING})")  # gettext("Star"
_PLURAL_CALL = re.compile(rf"\bngettext\(\s*(?P<message>{_STRING}),\s*(?P<plural>{_STRING})")
_CONTENT = re.compile(r'(?<![\w-])content: *"(?P<message>[A-Za-z][^"\\\n%]*)"')  # content: "More"
_LOCALE_OF_SCRIPTS = 'const LOCALE = "en";'
_IMPORT = '/language.js";'  # Another library's `gettext` is not ours.


def messages_in(path: str, text: str) -> Iterator[str | tuple[str, str]]:
    if path.endswith(".css"):
        yield from _CONTENT.findall(text)
    elif path.endswith(".js") and _IMPORT in text:
        yield from map(json.loads, _CALL.findall(text))
        yield from ((json.loads(one), json.loads(many)) for one, many in _PLURAL_CALL.findall(text))


def translated(path: str, content: bytes, language: Language) -> bytes:
    if not language.catalogues or not path.endswith((".css", ".js")):
        return content
    text = content.decode("utf-8", "surrogateescape")
    text = _style_sheet(text, language) if path.endswith(".css") else _script(text, language)
    return text.encode("utf-8", "surrogateescape")


def _style_sheet(text: str, language: Language) -> str:
    def content(found: re.Match[str]) -> str:
        return f"content: {_literal(language.gettext(found['message']))}"

    return _CONTENT.sub(content, text)


def _script(text: str, language: Language) -> str:
    """static/js/language.js takes the forms of a plural in place of the English plural."""

    def call(found: re.Match[str]) -> str:
        return f"gettext({_literal(language.translation(json.loads(found['message'])))}"

    def plural_call(found: re.Match[str]) -> str:
        forms = language.forms(json.loads(found["message"]))
        return f'ngettext("", {_literal(forms)}' if forms else found[0]

    if _IMPORT not in text and _LOCALE_OF_SCRIPTS not in text:  # A bundle has the module itself.
        return text
    text = text.replace(_LOCALE_OF_SCRIPTS, f"const LOCALE = {_literal(language.locale.replace('_', '-'))};")
    return _PLURAL_CALL.sub(plural_call, _CALL.sub(call, text))


def _literal(value: object) -> str:
    """A translation has no control character, so its JSON is a string of CSS too."""
    return json.dumps(value, ensure_ascii=False)
