"""The elements of a CSL style, where citeproc-py does not do what the specification asks."""

# mypy: allow-subclassing-any

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NoReturn

from anyascii import anyascii
from citeproc import model
from citeproc.source import VariableError
from citeproc.string import String, join
from lxml import etree

NAMESPACE = "http://purl.org/net/xbiblio/csl"
MOST_MACROS = 20_000
_NUMBERS = re.compile(r"[a-z]*\d+[a-z]*(?: ?[-–,&] ?[a-z]*\d+[a-z]*)*", re.IGNORECASE)


@dataclass
class Cited:
    """This is one work of a bibliography, with what rendering it has met so far."""

    id: str
    reference: Any
    number: int
    has_more_authors: bool
    suffix_behind_year: str = ""
    asked_for: int = 0  # How many variables were wanted, whether or not they were there.
    macros: int = 0
    shown: list[str] = field(default_factory=list)
    used_up: set[str] = field(default_factory=set)  # These variables stood in for the authors.
    has_locator = False

    @property
    def locator(self) -> NoReturn:
        raise VariableError

    def __contains__(self, _name: str) -> bool:
        return False  # It has nothing that belongs to one place in a text, such as a locator.

    def get_field(self, name: str) -> object:
        return self.reference.get(name)

    def start(self) -> "Cited":
        self.shown, self.used_up, self.macros = [], set(), 0
        return self

    def variable(self, name: str, render: Any) -> Any:
        self.asked_for += name != "year-suffix"
        text = None if name in self.used_up else render()
        self.shown += [name] * bool(text)
        return text


def sort_key(text: object) -> str:
    return " ".join(re.findall(r"[a-z0-9]+|,", anyascii(str(text)).lower().replace("'", ""))).replace(" ,", "  ")


@lru_cache(maxsize=4096)
def _found(element: Any, expression: str) -> Any:
    return element.xpath(expression, namespaces=element.nsmap)


class _Quick:
    """The library searches the style anew for each macro of each reference."""

    def xpath_search(self, expression: str) -> Any:
        return _found(self, expression)


class _Layout(model.Layout):
    def render_reference(self, item: Cited) -> Any:
        self.repressed: dict[str, object] = {}
        parts = [_rendered(child, item.start() if at == 0 else item) for at, child in enumerate(self)]
        if self.getparent().get("second-field-align") and parts[0]:
            parts.insert(1, " ")
        return self.wrap(join(filter(None, parts)))


def _rendered(element: Any, item: Cited, **options: object) -> Any:
    try:
        return element.render(item, **options)
    except VariableError:
        return None


class _Key(model.Key):
    def sort_keys(self, items: list[Cited], context: Any) -> list[str | None]:
        keys = (super(_Key, self).sort_keys([item.start()], context)[0] for item in items)
        return [(sort_key(key) or None) if key else None for key in keys]


class _Pages(model.FormatNumber):
    def _format_last_page(self, first: str, last: str) -> str:
        """Only numbers of one length share digits: 1-10 is not 1-0."""
        return str(super()._format_last_page(first, last)) if len(first) == len(last) and first != last else last


class _Cased(model.TextCased):
    def case(self, text: Any, language: str | None = None) -> Any:
        """A word that has a capital, such as "arXiv", is written as it should be."""
        words = str(text or "").split()
        if not words or (self.get("text-case") == "capitalize-first" and not words[0].islower()):
            return text
        return super().case(String(text), language or "en")


class _Text(_Cased, _Pages, model.Text):
    def process(self, item: Cited, context: Any = None, **options: Any) -> tuple[Any, str]:
        if name := self.get("macro"):
            item.macros += 1
            if item.macros > MOST_MACROS:
                raise RecursionError
            context = self if context is None else context
            text = self.get_macro(name).render(item, context, options.get("sort_options"))
            return text and String(text), self.get_root().get("default-locale", "en")[:2]
        text, language = super().process(item, context, **options)
        return text and String(text), language

    def _variable(self, item: Cited, context: Any) -> Any:
        return item.variable(self.get("variable"), lambda: super(_Text, self)._variable(item, context))


class _Number(_Cased, _Pages, model.Number):
    def process(self, item: Cited, **_options: object) -> Any:
        name = self.get("variable")

        def render() -> Any:
            value = item.number if name == "citation-number" else item.reference[name.replace("-", "_")]
            return String(self._process(value, name) if _NUMBERS.fullmatch(str(value)) else value)

        return item.variable(name, render)


class _Date(model.Date):
    def process(self, item: Cited, variable: str | None = None, *more: Any, **options: Any) -> Any:
        if variable:  # This is the locale's pattern for a date of the style.
            return super().process(item, variable, *more, **options)
        name = self.get("variable")
        if options.get("sort_options") and (date := item.reference.get(name.replace("-", "_"))):
            parts = self.get("date-parts", "month day" * bool(self.get("form"))) + str(
                [one.get("name") for one in self]
            )
            digits = (f"{date.get(part, 0) * (part in parts):02}" for part in ("month", "day"))
            return item.variable(name, lambda: f"{date.year:04}{''.join(digits)}")
        text = item.variable(name, lambda: super(_Date, self).process(item, variable, *more, **options))
        if text and name == "issued" and item.suffix_behind_year:
            year = str(item.reference.issued.year)
            text, item.suffix_behind_year = str(text).replace(year, year + item.suffix_behind_year, 1), ""
        return text

    def render_single_date(self, date: Any, show_parts: Any = None, context: Any = None) -> Any:
        """A locale's pattern has its own delimiter."""
        return self.join(self.parts(date, show_parts, None if context is self else context)) or None


class _Names(model.Names):
    def process(self, item: Cited, *more: Any, **options: Any) -> Any:
        item.asked_for += 1
        return super().process(item, *more, **options)


class _Name(model.Name):
    def process(self, item: Cited, variable: str, context: Any = None, sort_options: Any = None, **_: object) -> Any:
        if variable in item.used_up:
            raise VariableError
        people = item.reference[variable]
        if variable == "author" and item.has_more_authors:
            limit, first = (self.get_option(name, context, sort_options) for name in ("et-al-min", "et-al-use-first"))
            named = min(first, len(people)) if 0 < limit <= len(people) + 1 else len(people)
            sort_options = {**(sort_options or {}), "et-al-min": 1, "et-al-use-first": named, "et-al-use-last": "false"}
            item.reference[variable] = [*people, people[-1]]  # The library cuts short no list of one.
        try:
            return item.variable(variable, lambda: super(_Name, self).process(item, variable, context, sort_options))
        finally:
            item.reference[variable] = people

    def initialize(self, given: str, mark: str, context: Any) -> str:
        if self.get("initialize", self.get_root().get("initialize")) == "false":
            return re.sub(r"\b(\w)\b(?![-'’])\.? ?", rf"\1{mark}", given).strip()
        hyphen = "-" if self.get_root().get("initialize-with-hyphen") != "false" else ""
        text = ""
        for word in filter(None, re.split(r"[ .]+(?!-)", given)):
            if word[0].islower():  # A particle is never cut short.
                text += f" {word} "
            elif letters := re.findall(r"(?:^|-)\W*(\w)", word):
                text += (mark.strip() + hyphen).join(map(str.upper, letters)) + mark
        return " ".join(text.split())


class _Substitute(model.Substitute):
    def render(self, item: Cited, context: Any = None, **options: Any) -> Any:
        for child in self:
            before = len(item.shown)
            inherited = {"names_context": self.getparent()} if isinstance(child, _Names) and not len(child) else {}
            if text := _rendered(child, item, context=context, **options, **inherited):
                item.used_up.update(item.shown[before:])
                return text
        return None


class _Group(model.Group):
    def process(self, item: Cited, context: Any = None, **options: Any) -> Any:
        """A group is left out if it asks for variables and all are empty. One within it counts as a variable."""
        asked_for, shown = item.asked_for, len(item.shown)
        text = self.render_children(item, delimiter=self.get("delimiter", ""), context=context, **options)
        if not text or (item.asked_for > asked_for and len(item.shown) == shown):
            raise VariableError
        item.shown.append("")
        return text


class _If(model.If):
    re_numeric = re.compile(rf"(?:{_NUMBERS.pattern})$", re.IGNORECASE)


def new_parser() -> Any:
    """Make a parser that reads nothing but the text that it is given."""
    lookup = etree.ElementNamespaceClassLookup()
    classes = lookup.get_namespace(NAMESPACE)
    classes[None] = model.CitationStylesElement
    ours = (_Layout, _Key, _Text, _Number, _Date, _Names, _Name, _Substitute, _Group, _If)
    for one in (*model.CitationStylesElement.__subclasses__(), *ours):
        classes[one.__name__.strip("_").replace("_", "-").lower()] = one
    for name, base in (("label", model.Label), ("name-part", model.Name_Part), ("date-part", model.Date_Part)):
        classes[name] = type(base.__name__, (_Cased, base), {})
    classes["else-if"] = _If
    classes["style"] = type("Style", (_Quick, model.Style), {})
    parser = etree.XMLParser(remove_comments=True, remove_pis=True, resolve_entities=False, no_network=True)
    parser.set_element_class_lookup(lookup)
    return parser
