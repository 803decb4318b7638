"""Writes a new draft, what it remembers of the verdicts, and its front matter once it is published."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import quote

from site_builder.biblio import dates
from site_builder.model import drafts
from site_builder.model.paper import Paper
from site_builder.model.query import Query
from site_builder.store.settings.language import Language
from site_builder.store.writing.edition_edits import with_fields
from site_builder.store.writing.edition_pieces import HINT
from site_builder.store.writing.editions import RECORD, day_drafted, title_of
from site_builder.store.writing.front_matter import REMOVE, split_page
from site_builder.text import markdown
from site_builder.text.slugs import short_hash


class Recipe(NamedTuple):
    """A draft remembers in its front matter how it was made."""

    where: Query
    only_picks: bool
    day: str
    picks_seen: Sequence[str] = ()  # Their hashes. If such a pick is not in the draft, the owner left it out.

    def has_seen(self, paper: Paper) -> bool:
        return any(short_hash(name) in self.picks_seen for name in (paper.id, *paper.slugs))


def recipe_in(text: str, file: str) -> Recipe:
    fields, _ = split_page(text, file)
    return Recipe(fields.query("where"), fields.flag("only_picks"), day_drafted(fields), fields.text(RECORD).split())


def with_picks_seen(text: str, day: str, picks: Iterable[Paper]) -> str:
    return with_record(text, day, {short_hash(paper.id) for paper in picks})


def with_record(text: str, day: str, picks_seen: Iterable[str]) -> str:
    return with_fields(text, {RECORD: " ".join([day, *sorted(picks_seen)]).strip() or REMOVE})


def link_to(paper: Paper) -> str:
    return f"[{markdown.escape_all(paper.facts.title)}](../{quote(paper.file.removeprefix('content/'))})"


def new_draft(path: str, sections: Mapping[str, Sequence[Paper]], recipe: Recipe, language: Language) -> str:
    parts = [HINT]
    for heading, papers in sections.items():
        parts += [f"## {markdown.escape_all(heading)}", *(f"### {link_to(paper)}" for paper in papers)]
    title = title_of(PurePosixPath(path).stem, language)
    fields = {"title": title, "date": recipe.day, "draft": True, "where": recipe.where.text}
    fields["only_picks"] = recipe.only_picks
    return with_fields("\n" + "\n\n".join(parts) + "\n", {key: value for key, value in fields.items() if value})


def published(text: str, file: str) -> str:
    """A date that is still the day of drafting was not the owner's choice, and becomes today."""
    fields, _ = split_page(text, file)
    values: dict[str, object] = dict.fromkeys(drafts.marks_in(fields), REMOVE)
    if fields.text("date") in ("", day_drafted(fields)):
        values["date"] = dates.today()
    return with_fields(text, values)
