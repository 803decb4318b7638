"""Joins two git branches' versions of an edition paper by paper, so that no comment lands under another paper."""

from site_builder.errors import ShelfError
from site_builder.store.writing import edition_edits as edits
from site_builder.store.writing.edition_drafts import recipe_in, with_record


class _ClashError(Exception):
    """Both branches changed one thing, and only the owner can say which change stands."""


def joined(base: str, ours: str, theirs: str, file: str) -> str | None:
    """Make one branch's changes again on the other, or return None if that would lose any of them."""
    for onto, changed in ((ours, theirs), (theirs, ours)):
        try:
            if _lines(_replayed(base, changed, base, file)) == _lines(changed):
                return _with_both_records(_replayed(base, changed, onto, file), base, changed, file)
        except (_ClashError, ShelfError):
            continue
    return None


def _replayed(base: str, changed: str, text: str, file: str) -> str:
    """Give `text` the title, introduction, papers and comments in which `changed` differs from `base`."""
    old, new, own = outlines = [edits.outline(version, file) for version in (base, changed, text)]
    old_comments, new_comments, own_comments = (
        {part.slug: part.comment for part in outline.parts if part.slug} for outline in outlines
    )
    if new.title not in (old.title, own.title):
        if own.title != old.title:
            raise _ClashError
        text = edits.with_title(text, new.title)
    text = edits.with_introduction(text, _both(old.introduction, own.introduction, new.introduction))
    heading = ""
    for slug, title, comment in new.parts:
        if not slug:
            heading = title
        elif comment != old_comments.get(slug):
            if slug not in old_comments and slug not in own_comments:
                text = edits.with_links(text, [edits.link_in(changed, slug)], heading)
            text = edits.with_comment(
                text, slug, _both(old_comments.get(slug, ""), own_comments.get(slug, ""), comment)
            )
    cut = [slug for slug in own_comments if slug in old_comments and slug not in new_comments]
    if any(own_comments[slug] != old_comments[slug] for slug in cut):
        raise _ClashError
    return edits.without(text, *cut) if cut else text


def _both(old: str, one: str, other: str) -> str:
    """Where both have only added paragraphs, all of them stay."""
    if other in (old, one):
        return one
    if one == old:
        return other
    if old and not all(text.startswith(f"{old}\n") for text in (one, other)):
        raise _ClashError
    return "\n\n".join((one, other.removeprefix(old).lstrip("\n")))


def _with_both_records(text: str, base: str, changed: str, file: str) -> str:
    old, one, other = (set(recipe_in(version, file).picks_seen) for version in (base, text, changed))
    day = recipe_in(text, file).day
    seen = (one | other) - (old - (one & other)) - {day}
    return with_record(text, day, seen)


def _lines(text: str) -> list[str]:
    return [line for line in with_record(text, "", ()).split("\n") if line.strip()]
