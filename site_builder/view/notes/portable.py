"""The owner's Markdown for a file elsewhere, such as a README, where only whole addresses work."""

import re
from functools import partial

from site_builder.model.links import wiki_target
from site_builder.store.writing.own_links import as_target
from site_builder.text import markdown
from site_builder.text.markdown.code import replaced_outside_code
from site_builder.text.markdown.syntax import FOOTNOTE_MARK, WIKI_LINK, text_and_width
from site_builder.view.notes.place import Place

_LINK = re.compile(
    rf"""
    {WIKI_LINK.pattern}
    | (?P<before> (?<!\\)\]\( | ^[ ]{{0,3}}\[(?!\^)[^\]\n]+\]:[ ]* )   # `[text](` or `[label]: `
      (?P<target> <[^<>\n]+> | [^()\s]+ )
    """,
    re.MULTILINE | re.VERBOSE,
)


def with_whole_links(text: str, place: Place) -> str:
    return replaced_outside_code(_LINK, partial(_whole, place), text, markdown.parser)


def portable_first_paragraph(text: str, place: Place) -> str:
    """Return the first paragraph without the marks of its footnotes, which stay on the page."""
    paragraph = markdown.first_paragraph(text)
    return with_whole_links(FOOTNOTE_MARK.sub(lambda mark: "" if f"{mark[0]}:" in text else mark[0], paragraph), place)


def _whole(place: Place, found: re.Match[str]) -> str:
    if found["target"]:
        address = place.address_of(as_target(found["target"].strip("<>")))
        return found[0] if address is None else found["before"] + address
    target = wiki_target(found["name"].strip())
    words = markdown.escape_all(text_and_width(found)[0] or place.title_of(target) or found["name"])
    address = place.address_of(target)
    return words if address is None else f"{found['is_image']}[{words}]({address})"
