"""The owner's Markdown as HTML."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from markupsafe import Markup, escape

from site_builder.biblio.tex.plain import plain_formula, readable
from site_builder.model.links import THEMES_ANCHORS, wiki_target
from site_builder.store.writing.own_links import is_elsewhere
from site_builder.text import markdown
from site_builder.text.markdown.signed import notes_in
from site_builder.text.slugs import slugify
from site_builder.view.notes.place import Place
from site_builder.view.text_html import label_html, mathml, mathml_in_label, with_links

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_LOWEST_HEADING = 6
_IMAGE_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif")
_QUOTED_NOTE = Markup('<div class="signed" data-signed>\n{}{}</div>\n')
_NAME = Markup("<b data-by>{}</b>\n")


class ShortNote(NamedTuple):
    """A card or a paper's entry in a feed shows the first paragraph of each note."""

    by: str  # It is empty for an unsigned note.
    html: Markup


@dataclass
class Writer:
    """Renders the texts of one page in their order, so that anchors are unique and footnotes are numbered through."""

    place: Place
    is_abstract: bool = False  # An abstract shares its page with the notes, and its powers may lack dollars.
    _anchors: dict[str, int] = field(default_factory=lambda: dict.fromkeys(THEMES_ANCHORS, 0))
    _footnotes_before: int = 0
    _link_ends: list[str] = field(default_factory=list)  # The closing tag of each link that is open.

    def html(self, text: str, top_heading: int = 2) -> Markup:
        """The text's highest heading gets the level `top_heading`."""
        tokens = _parser().parse(text)
        self._fit_headings(tokens, top_heading)
        _fit_tables(tokens)
        for token in tokens:
            if "is_done" in token.meta:
                self._add_check_box(token)
        html = self._rendered(tokens)
        self._count_footnotes(tokens)
        return html

    def notes(self, text: str, top_heading: int) -> Markup:
        """Render a paper's notes, each signed one under its name."""
        parts = []
        for note in notes_in(text):
            html = self.html(note.text, top_heading)
            parts.append(_QUOTED_NOTE.format(note.by and _NAME.format(note.by), html) if note.is_quoted else html)
        return Markup().join(parts)

    def short_notes(self, text: str) -> list[ShortNote]:
        notes = (ShortNote(note.by, self._first_paragraph(note.text)) for note in notes_in(text))
        return [note for note in notes if note.html]

    def first_paragraph(self, text: str) -> Markup:
        """Render the text's first paragraph, without the tags around it."""
        return self._first_paragraph(markdown.without_comments(text)) if text else Markup()

    def _first_paragraph(self, text: str) -> Markup:
        tokens = _parser().parse(text)
        paragraph = markdown.first_paragraph_in(tokens)
        if paragraph and self.place.is_simple:  # The footnotes stay on the page.
            paragraph.children = [token for token in paragraph.children or () if token.type != "footnote_ref"]
        html = Markup(check_mark(paragraph)) + self._rendered([paragraph]) if paragraph else Markup()
        self._count_footnotes(tokens)
        return html

    def _count_footnotes(self, tokens: Sequence["Token"]) -> None:
        self._footnotes_before += sum(token.type == "footnote_open" for token in tokens)

    def _rendered(self, tokens: Sequence["Token"]) -> Markup:
        return Markup(_parser().renderer.render(tokens, _parser().options, {"writer": self}))

    def _fit_headings(self, tokens: Sequence["Token"], top_heading: int) -> None:
        """Move them below the page's own headings, skip no level, and give each an id to link to."""
        above: list[str] = []
        for at, opening in enumerate(tokens):
            if opening.type == "heading_open":
                words, closing = tokens[at + 1 : at + 3]
                above = [*(tag for tag in above if tag < opening.tag), opening.tag]
                opening.tag = closing.tag = f"h{min(top_heading + len(above) - 1, _LOWEST_HEADING)}"
                opening.attrSet("id", self.new_anchor(slugify(words.content, "section")))

    def new_anchor(self, wanted: str) -> str:
        """As on GitHub, a second `results` is `results-1`."""
        anchor = wanted
        while anchor in self._anchors:
            self._anchors[wanted] += 1
            anchor = f"{wanted}-{self._anchors[wanted]}"
        self._anchors[anchor] = 0
        return anchor

    def _add_check_box(self, task: "Token") -> None:
        from markdown_it.token import Token

        box = f'<label><input type="checkbox" disabled{" checked" if task.meta["is_done"] else ""}>'
        start, end = (check_mark(task), "") if self.place.is_simple else (box, "</label>")
        around = [Token("html_inline", "", 0, content=html) for html in (start, end)]
        task.children = [around[0], *(task.children or ()), around[1]]

    # Each of the rest renders the kind of token that it is named after.

    def text(self, token: "Token") -> str:
        if self._link_ends:
            return str(escape(token.content))
        return with_links(token.content, raises_powers=self.is_abstract)

    def maths(self, token: "Token") -> str:
        if self.place.is_simple:
            return str(escape(plain_formula(token.content)))
        return mathml_in_label(token.content) if self._link_ends else mathml(token.content)

    def link_open(self, token: "Token") -> str:
        """A link that leads nowhere is only its text."""
        address = self.place.address(token)
        self._link_ends.append("" if address is None else "</a>")
        return "" if address is None else f'<a href="{escape(address)}"{_title(token)}>'

    def link_close(self, _token: "Token") -> str:
        return self._link_ends.pop()

    def image(self, token: "Token") -> str:
        """Nothing loads from another origin: such an image becomes a link to it."""
        address, written = self.place.address(token), str(token.attrGet("src"))
        alt = readable(markdown.words_of([token]))
        if address is None:
            return str(escape(alt))
        if is_elsewhere(written) and not written.lower().startswith("data:image/"):
            return self._link(address, escape(alt or address))
        return f'<img src="{escape(address)}" alt="{escape(alt)}"{_title(token)} loading="lazy">'

    def wiki_link(self, token: "Token") -> str:
        address = self.place.address(token)
        words = wiki_words(token, self.place)
        label = escape(readable(words)) if self.place.is_simple else label_html(words)
        return str(label) if address is None else self._link(address, label)

    def wiki_image(self, token: "Token") -> str:
        address = self.place.address(token)
        if address is None or not address.lower().endswith(_IMAGE_ENDINGS):
            return self.wiki_link(token)
        width = f' width="{token.meta["width"]}"' if token.meta["width"] else ""
        return f'<img src="{escape(address)}" alt="{escape(token.content)}"{width} loading="lazy">'

    def footnote_ref(self, token: "Token") -> str:
        if self.place.is_simple:  # The footnote follows just below, and on the page it may have another number.
            return f"<sup>{self._number(token)}</sup>"
        anchor = f' id="{self._mark_anchor(token)}"' if self.place.is_own_page else ""
        link = self._link(self.place.anchor(self._note_anchor(token)), str(self._number(token)))
        return f'<sup class="footnote-mark"{anchor}>{link}</sup>'

    def footnote_block_open(self, _token: "Token") -> str:
        return f'<ol class="footnotes" start="{self._footnotes_before + 1}">\n'

    def footnote_block_close(self, _token: "Token") -> str:
        return "</ol>\n"

    def footnote_open(self, token: "Token") -> str:
        return f'<li id="{self._note_anchor(token)}">' if self.place.is_own_page else "<li>"

    def footnote_anchor(self, token: "Token") -> str:
        back = f' <a class="footnote-back" href="#{self._mark_anchor(token)}">↩\ufe0e</a>'
        return back if self.place.is_own_page else ""

    def _link(self, address: str, label: str) -> str:
        return str(label) if self._link_ends else f'<a href="{escape(address)}">{label}</a>'

    def _number(self, footnote: "Token") -> int:
        return self._footnotes_before + int(footnote.meta["id"]) + 1

    def _note_anchor(self, footnote: "Token") -> str:
        """No heading's anchor has two hyphens in a row."""
        return f"{'abstract-' if self.is_abstract else ''}fn--{self._number(footnote)}"

    def _mark_anchor(self, footnote: "Token") -> str:
        return f"{self._note_anchor(footnote)}-mark-{footnote.meta['subId'] + 1}"


def check_mark(words: "Token") -> str:
    """Return the sign that stands for a task's box in plain text."""
    return "" if "is_done" not in words.meta else "☑ " if words.meta["is_done"] else "☐ "


def wiki_words(link: "Token", place: Place) -> str:
    """Return a wiki link's own text, or else the title of what it leads to."""
    return link.content if link.meta["has_text"] else place.title_of(wiki_target(link.meta["name"])) or link.content


def _title(token: "Token") -> str:
    return f' title="{escape(title)}"' if (title := token.attrGet("title")) else ""


def _fit_tables(tokens: Sequence["Token"]) -> None:
    for token in tokens:
        if token.type == "table_open":
            token.attrSet("tabindex", "0")  # It may scroll.
        elif alignment := token.attrs.pop("style", None):  # A strict Content-Security-Policy forbids `style`.
            token.attrSet("class", str(alignment).replace("text-align:", "align-"))


@cache
def _parser() -> "MarkdownIt":
    parser = markdown.owners_parser()
    kinds = "text maths link_open link_close image wiki_link wiki_image footnote_ref footnote_open footnote_anchor"
    for kind in (*kinds.split(), "footnote_block_open", "footnote_block_close"):
        parser.add_render_rule(kind, _by_writer)
    return parser


def _by_writer(_renderer: Any, tokens: Sequence["Token"], at: int, _options: Any, env: dict[str, Writer]) -> str:
    return str(getattr(env["writer"], tokens[at].type)(tokens[at]))
