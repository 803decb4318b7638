"""Turn any XML into the nested objects that trees.py reads.

It is as forgiving as a browser. No DTD is loaded and no declared entity expanded; HTML's named characters are known.
"""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from site_builder import limits
from site_builder.ingest.formats._shared import xml
from site_builder.ingest.formats.base import LineCounter, RawDump, too_deep
from site_builder.ingest.shapes.labels import field_of
from site_builder.store.yamlio import Fields

IS_CUT = " is cut"  # A key of each element within which the file ends. No real name has a space.
_LINE = " line"
_TOKEN = re.compile(
    r"""<!\[CDATA\[ (?P<literal>.*?) (?:\]\]>|\Z)
      | <!-- .*? (?:-->|\Z) | <[?!] [^<>]*+ >?
      | < (?P<closes>/)? (?:[^\W\d][\w.-]*+:)?+ (?P<tag>[^\W\d][\w.-]*+)
          (?P<attributes> (?: [^<>"'] | "[^<"]*+" | '[^<']*+' )*+ ) >
      | (?P<text> [^<]++ | < )""",
    re.VERBOSE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""(?<!\S)([\w.:-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')""")
_CHARACTER = re.compile(r"&(?:\w{1,32}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
_INLINE = {*"i b u em strong tt sc sup sub span p br italic bold style math tex-math fixed-case inline-formula".split()}
# An attribute says what these are: <field name="title">, <article-id pub-id-type="doi">.
_GENERIC = re.compile("field|str|arr|int|meta|property|column|dcvalue|idno|(?:[a-z]+-?)?id(?:entifier)?", re.I)
_NAMING = re.compile("name|element|.*type", re.I)
_FACTS_IN_ATTRIBUTES = ("doi", "volume", "issue", "pages", "year")
_VALUE_OF_EMPTY = ("href", "url", "resource", "value", "content", "term", "name")  # The attributes that may hold it.
_KINDS = ("inproceedings", "incollection", "phdthesis", "mastersthesis", "proceedings", "book")


def objects_in(text: str, raw: RawDump) -> Any:
    return _value(_tree(text, raw), raw.name)


def _tree(text: str, raw: RawDump) -> Element:
    lines = LineCounter(text)
    path = [Element("", {_LINE: "1"})]
    open_tags: Counter[str] = Counter()
    texts: list[str] = []
    for token in _TOKEN.finditer(text):
        if not (tag := token["tag"]):
            texts.append(token["literal"] or unescaped(token["text"] or ""))
            continue
        _add_text(path[-1], texts)
        line = lines.at(token.start())
        if not token["closes"]:
            element = SubElement(path[-1], tag, dict(_attributes(token["attributes"])) | {_LINE: str(line)})
            if not token["attributes"].endswith("/") and tag != "br":
                path.append(element)
                open_tags[tag] += 1
            if len(path) > limits.NESTING:
                raise too_deep(raw.name, line)
        elif open_tags[tag]:
            while (element := path.pop()).tag != tag:
                open_tags[element.tag] -= 1
                _close_early(element, path[-1], raw)
            open_tags[tag] -= 1
    for element in path[1:]:
        element.set(IS_CUT, "yes")
    if len(path) > 1:
        raw.cut_off(lines.at(len(text)))
    return path[0]


def unescaped(text: str) -> str:
    return _CHARACTER.sub(lambda found: html.unescape(found[0]), text) if "&" in text else text


def _attributes(text: str) -> Iterator[tuple[str, str]]:
    for name, double, single in _ATTRIBUTE.findall(text):
        if not name.startswith(("xml", "xsi:")):
            yield name.rpartition(":")[2], unescaped(double or single)


def _add_text(element: Element, texts: list[str]) -> None:
    if len(element):
        element[-1].tail = "".join(texts)
    else:
        element.text = "".join(texts)
    texts.clear()


def _close_early(element: Element, parent: Element, raw: RawDump) -> None:
    """An element without its end tag has swallowed what follows it, which goes back to its parent."""
    if element.tag not in _INLINE:
        raw.warn(int(element.attrib[_LINE]), f"Broken XML (<{element.tag[:40]}> is not closed)", "Check the file.")
    has_text = bool((element.text or "").strip())
    follows = (at for at, one in enumerate(element) if one.tag == element.tag or (has_text and one.tag not in _INLINE))
    start = next(follows, len(element))
    parent.extend(element[start:])
    del element[start:]


def _value(element: Element, file: str) -> Any:
    attributes = {name: value for name, value in element.items() if name != _LINE}
    has_text = any((text or "").strip() for text in (element.text, *(child.tail for child in element)))
    is_record = any(field_of(child.tag) == "title" for child in element) and not _is_abstract(element)
    is_text = has_text or (len(element) and (_is_abstract(element) or all(child.tag in _INLINE for child in element)))
    if element.tag and is_text and not is_record and IS_CUT not in attributes:
        facts = {name: value for name, value in attributes.items() if field_of(name) in _FACTS_IN_ATTRIBUTES}
        return {"#text": xml.marked_text(element)} | facts if facts else xml.marked_text(element)
    if not len(element) and not any(field_of(name) == "title" for name in attributes if name != "name"):
        return next((attributes[name] for name in _VALUE_OF_EMPTY if name in attributes), "")
    children = defaultdict(list)
    for child in element:
        children[_name(child)].append(_value(child, file))
    node = Fields(file, int(element.attrib[_LINE]))
    node.update(attributes | {name: values if len(values) > 1 else values[0] for name, values in children.items()})
    if element.tag in _KINDS or (element.tag == "article" and "journal" in node):
        node.setdefault("kind", element.tag)
    return node


def _is_abstract(element: Element) -> bool:
    """Its sections may have titles. One that has authors is a conference's record of a talk."""
    return element.tag.lower() == "abstract" and not any(field_of(child.tag) == "authors" for child in element)


def _name(element: Element) -> str:
    if not _GENERIC.fullmatch(element.tag):
        return element.tag
    return next((value for name, value in element.items() if value and _NAMING.fullmatch(name)), element.tag)
