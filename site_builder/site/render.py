"""From a page to its file."""

from collections.abc import Mapping
from typing import NamedTuple

from markupsafe import Markup

from site_builder.model.page import File, Page
from site_builder.model.paper import Paper
from site_builder.view.paper import PaperView
from site_builder.view.templates import Templates

# A card is rendered once for pages at any depth, so this mark stands in it for the way to the site's root.
_ROOT_MARK = "\x01"


class Card(NamedTuple):
    whole: str
    brief: str

    def on(self, page: Page) -> str:
        return self.brief if page.is_further else self.whole


def render_card(templates: Templates, paper: Paper) -> Card:
    variables = {"paper": PaperView(paper, templates.language), "root": _ROOT_MARK}
    whole = templates.render("card.html", variables)
    # What the owner has added to a paper stays on every page, also for readers without scripts.
    if not templates.has_brief_cards or paper.pick or paper.notes or paper.facts.summary or paper.filled:
        return Card(whole, whole)
    return Card(whole, templates.render("brief_card.html", variables))


def render(templates: Templates, page: Page, cards: Mapping[int, str]) -> File:
    """`cards` has at least those that the page shows, by the paper's number."""
    root = page.root

    def card(number: int) -> Markup:
        return Markup(cards[number].replace(_ROOT_MARK, root))

    variables = {"page": page, "root": root, "shared": templates.shared, "card": card, **page.context}
    return File(page.file, templates.render(page.template, variables).encode())
