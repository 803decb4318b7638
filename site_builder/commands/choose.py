"""`papershelf pick`, `skip`, `unmark` and `note`, and what else the desk writes into a paper's file."""

from collections.abc import Container, Sequence

from site_builder.errors import excerpt, refusal
from site_builder.library.edit_papers import edit_papers
from site_builder.model.own_fields import TIMES_MOVED
from site_builder.model.paper import Paper
from site_builder.store.papers import own_values
from site_builder.store.papers.edits import is_summary_by_machine
from site_builder.store.papers.paper_file import VERDICT
from site_builder.store.settings import topics_file
from site_builder.store.settings.config import SETTINGS_FILE
from site_builder.store.site import Site
from site_builder.store.transaction import Change
from site_builder.store.writing.signed_notes import with_note
from site_builder.text.clean import clean
from site_builder.text.slugs import slugify


def judge(
    site: Site,
    names: Sequence[str],
    verdict: bool | None,
    note: str = "",
    by: str = "",
    *,
    only_from: Container[bool | None] = (True, False, None),
) -> list[Change]:
    """The verdict is true for a pick, false for a skip, and None for neither. It replaces only those in `only_from`."""

    def judged(paper: Paper) -> Paper:
        if paper.verdict not in only_from:
            raise refusal("The verdict in this file was changed meanwhile", "Reload, and choose again.", paper.file)
        extra = {key: value for key, value in paper.extra.items() if key != VERDICT}  # Such as `pick: maybe`.
        return paper._replace(verdict=verdict, extra=extra, notes=with_note(paper.notes, note, by))

    return edit_papers(site, names, judged)


def add_note(site: Site, name: str, text: str, by: str) -> list[Change]:
    return edit_papers(site, [name], lambda paper: paper._replace(notes=with_note(paper.notes, text, by)))


def set_summary(site: Site, name: str, text: str, was: str) -> list[Change]:
    """`was` is the summary that the editor saw. An empty text removes the summary."""
    summary = clean(text)

    def summarised(paper: Paper) -> Paper:
        now = paper.facts.summary
        if now == summary:
            return paper
        if now != clean(was):
            cause = (
                f"The summary has meanwhile become {excerpt(now, 200)}" if now else "The summary was removed meanwhile"
            )
            raise refusal(cause, "Reload the paper, and write yours again.", paper.file)
        paper = paper._replace(
            facts=paper.facts._replace(summary=summary),
            extra={key: value for key, value in paper.extra.items() if key != "summary"},
        )
        if is_summary_by_machine(paper):
            return paper._replace(facts=paper.facts._replace(summary_by_machine=False))
        return paper

    return edit_papers(site, [name], summarised)


def set_field(site: Site, name: str, field_name: str, text: str, was: str) -> list[Change]:
    """`was` is the value that the editor saw in this field of the owner's own. An empty text removes the key."""
    field = next((field for field in site.settings.fields if field.name == field_name), None)
    if not field:
        raise refusal(f"Unknown field {excerpt(field_name)}", "Declare it under `fields:`.", SETTINGS_FILE)
    values, seen = own_values.read(field, text), own_values.read(field, was)

    def filled(paper: Paper) -> Paper:
        now = own_values.read(field, paper.extra.get(field.name))
        if now == values:
            return paper
        if now != seen:
            state = f"has meanwhile become {excerpt('; '.join(now), 200)}" if now else "was removed meanwhile"
            raise refusal(f"`{field.name}` {state}", "Reload the paper, and write yours again.", paper.file)
        extra = dict(paper.extra)
        if values:
            extra[field.name] = own_values.as_stored(field, values)
        else:
            del extra[field.name]
        if field.schedule and now:
            extra[TIMES_MOVED.name] = own_values.times_moved(paper) + 1
        return paper._replace(extra=extra)

    return edit_papers(site, [name], filled)


def set_topic(site: Site, name: str, topic_slug: str, belongs: bool) -> list[Change]:
    """Put a paper into a topic or keep it out, whatever the topic's rules say."""
    topic = next((topic for topic in topics_file.load_topics(site.root) if topic.slug == topic_slug), None)
    if not topic:
        raise refusal(f"Unknown topic {excerpt(topic_slug)}", "Define it there first.", topics_file.TOPICS_FILE)
    spellings = {topic.slug, slugify(topic.name)}

    def listed(names: tuple[str, ...], is_wanted: bool) -> tuple[str, ...]:
        others = tuple(one for one in names if spellings.isdisjoint((one, slugify(one))))
        if not is_wanted:
            return others
        return names if others != names else (*names, topic_slug)

    def sorted_anew(paper: Paper) -> Paper:
        return paper._replace(topics=listed(paper.topics, belongs), not_topics=listed(paper.not_topics, not belongs))

    return edit_papers(site, [name], sorted_anew)
