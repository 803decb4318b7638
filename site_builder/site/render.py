"""From a page to its file."""

from collections.abc import Mapping

from markupsafe import Markup

from site_builder.model.page import File, Page
from site_builder.model.paper import Paper
from site_builder.view.paper import PaperView
from site_builder.view.templates import Templates

# A card is rendered once for pages at any depth, so this mark stands in it for the way to the site's root.
_ROOT_MARK = "\x01"


def render_card(templates: Templates, paper: Paper) -> str:
    return templates.render("card.html", {"paper": PaperView(paper, templates.language), "root": _ROOT_MARK})


def render(templates: Templates, page: Page, cards: Mapping[int, str]) -> File:
    """`cards` has at least those that the page shows, by the paper's number."""
    root = page.root

    def card(number: int) -> Markup:
        return Markup(cards[number].replace(_ROOT_MARK, root))

    variables = {"page": page, "root": root, "shared": templates.shared, "card": card, **page.context}
    return File(page.file, templates.render(page.template, variables).encode())
