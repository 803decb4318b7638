"""A template that writes Markdown escapes each value for Markdown, as one for a page does for HTML."""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

import jinja2
from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.filters import make_attrgetter
from markupsafe import Markup

from site_builder.biblio import links
from site_builder.text.markdown import escape_all

# How a value's pipes and line breaks are written depends on the line that it ends up in, so marks stand in for them.
_PIPE, _BREAK, _START = "\x01", "\x02", "\x03"
_BARE_PIPE = re.compile(r"(?<!\\)\|")
_SPACE = re.compile(r"[\x00-\x20\x85\u2028\u2029]+")
_BLOCK_SIGN = re.compile(r"^(?:\d{1,9}(?=[.)](?: |$))|(?=[#+=-]))|(?<= )(?=#+$)")  # Up to that of a list or a heading.
_CONTAINERS = re.compile(r"(?:[ >]|[-*+] |\d+[.)] )*")
_ADDRESS = re.compile(r"(?<![^\s(])(https?://[^\s<>()\\]*[\w/])")
_ENTITIES = {ord(sign): f"&#{ord(sign)};" for sign in "\\`*_[]|~\n"}


def as_markdown(text: str) -> Markup:
    """Let Markdown pass. Its lines stay within the quote, the list item or the cell in which it stands."""
    return Markup(_START * ("\n" in text) + _BARE_PIPE.sub(_PIPE, text).replace("\n", _BREAK))


def as_text(value: object) -> Markup:
    if isinstance(value, Markup):
        return value
    if isinstance(value, list | tuple):
        return _join(None, value, ", ")
    text = "" if value is None else _SPACE.sub(" ", str(value))
    if links.is_web_url(text) and " " not in text:
        return Markup(quote(text, safe="/:?#@!$&+,;=%~"))
    return as_markdown(_BLOCK_SIGN.sub(r"\g<0>\\", escape_all(text)))


def _with_links(text: str) -> Markup:
    """Escape a text, and make a link of each address in it."""
    pieces = enumerate(map(as_text, _ADDRESS.split(text)))
    return Markup("".join(f"<{piece}>" if at % 2 else piece for at, piece in pieces))


@jinja2.pass_environment
def _join(environment: Any, values: Iterable[object], d: str = "", attribute: str | None = None) -> Markup:
    """The separator is the template's own Markdown, such as `<br>`."""
    values = map(make_attrgetter(environment, attribute), values) if attribute else values
    return Markup(str(d).join(map(as_text, values)))


class _Generator(CodeGenerator):
    def visit_Concat(self, node: nodes.Concat, frame: Frame) -> None:
        """Beside a macro's result, Jinja's own `~` would escape a text for HTML."""
        self.write("environment.concatenated((")
        for part in node.nodes:
            self.visit(part, frame)
            self.write(", ")
        self.write("))")


def _concatenated(parts: tuple[object, ...]) -> str:
    return _join(None, parts) if any(isinstance(part, Markup) for part in parts) else "".join(map(str, parts))


def for_markdown(for_pages: jinja2.Environment) -> jinja2.Environment:
    def attribute(owner: object, name: str) -> object:
        value = for_pages.getattr(owner, name)
        return (
            Markup(str(value).translate(_ENTITIES)) if name.endswith("_html") and isinstance(value, Markup) else value
        )

    environment = for_pages.overlay(finalize=as_text, optimized=False)
    environment.code_generator_class = _Generator
    environment.filters = for_pages.filters | {"join": _join, "urlize": _with_links}
    vars(environment).update(getattr=attribute, concatenated=_concatenated)
    return environment


def finished(rendered: str) -> str:
    """Replace the marks in what a template has written. A line with a pipe of the template's own is a table's row."""
    return "\n".join(map(_finished_line, rendered.split("\n")))


def _finished_line(line: str) -> str:
    around = _CONTAINERS.match(line)
    line = line.replace(_START, "")
    if _BARE_PIPE.search(line):
        return line.replace(_PIPE, "\\|").replace(_BREAK, "<br>")
    first, *others = line.replace(_PIPE, "|").split(_BREAK)
    indent = re.sub("[^>]", " ", around[0]) if around else ""
    return "\n".join([first, *((indent + other).rstrip() for other in others)])
