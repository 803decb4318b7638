"""`papershelf pick`, `skip`, `unmark` and `note`, and what else the desk writes into a paper's file."""

from collections.abc import Sequence

from site_builder.library.edit_papers import edit_papers
from site_builder.model.paper import Paper
from site_builder.store.site import Site
from site_builder.store.transaction import Change
from site_builder.store.writing.signed_notes import with_note


def judge(site: Site, names: Sequence[str], verdict: bool | None, note: str = "", by: str = "") -> list[Change]:
    """The verdict is true for a pick, false for a skip, and None for neither."""

    def judged(paper: Paper) -> Paper:
        return paper._replace(verdict=verdict, notes=with_note(paper.notes, note, by) if note.strip() else paper.notes)

    return edit_papers(site, names, judged)


def add_note(site: Site, name: str, text: str, by: str) -> list[Change]:
    return edit_papers(site, [name], lambda paper: paper._replace(notes=with_note(paper.notes, text, by)))
