"""What templates translate with: Jinja's `_`, `ngettext` and `{% trans %}`, and filters for dates and numbers."""

from collections.abc import Iterator
from functools import cache, partial

import jinja2
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream
from markupsafe import Markup

from site_builder.store.settings.language import Language
from site_builder.text.translations import COUNT, as_html
from site_builder.view.wording import why_here


def add_translation(environment: jinja2.Environment, language: Language) -> None:
    html = cache(as_html)

    def gettext(message: str, /, **values: object) -> Markup:
        return html(language.translation(message), message) % values

    def ngettext(singular: str, plural: str, count: int, /, **values: object) -> Markup:
        form = language.plural_form(singular, plural, count)
        return html(form, plural if form == plural else singular) % {**values, COUNT: language.number(count)}

    def count_of(count: int, noun: str, plural: str = "") -> str:
        forms = (f"%(num)s {word.replace('%', '%%')}" for word in (noun, plural or f"{noun}s"))
        return language.ngettext(next(forms), next(forms), count)

    environment.extend(newstyle_gettext=True)  # `{% trans %}` then hands its values to these functions.
    environment.add_extension("jinja2.ext.i18n")
    environment.add_extension(_TranslatedOnce)
    environment.policies["ext.i18n.trimmed"] = True
    back, on = "→←" if language.is_right_to_left else "←→"
    environment.globals |= {"gettext": gettext, "ngettext": ngettext, "arrows": {"back": back, "on": on}}
    environment.filters |= {
        "date": language.date,
        "short_date": cache(language.short_date),  # Each row of the longest lists asks for it.
        "number": language.number,
        "count_of": count_of,
        "why_here": partial(why_here, language),
        "translated": gettext,
    }


class _TranslatedOnce(Extension):
    """Reads `_("Search")` as `"Search"|translated`, since Jinja applies a filter to a constant when it compiles.

    So a message without placeholders costs a page nothing. Any other `_(` is read as `gettext(`, which an owner's
    `{% set _ = … %}` does not hide.
    """

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        for token in stream:
            if not (token.test("name:_") and stream.current.test("lparen")):
                yield token
                continue
            opening = next(stream)
            if stream.current.test("string") and stream.look().test("rparen"):
                yield from (opening, next(stream))
                yield from (Token(token.lineno, "pipe", "|"), Token(token.lineno, "name", "translated"))
            else:
                yield from (Token(token.lineno, "name", "gettext"), opening)
