"""Changing papers' files as the owner would in an editor. No entry is read, so it is instant on a site of any size."""

from collections.abc import Callable, Mapping, Sequence

from site_builder import limits
from site_builder.errors import refusal
from site_builder.model.paper import Paper
from site_builder.store.content import Content
from site_builder.store.papers import paper_file, record
from site_builder.store.papers.identity import parse_paper
from site_builder.store.site import DROPPED, Site, no_such_paper, paper_files
from site_builder.store.transaction import Change
from site_builder.text.slugs import is_slug, slug_in


def edit_papers(site: Site, names: Sequence[str], edit: Callable[[Paper], Paper]) -> list[Change]:
    """Change all of the papers or none, and return what changed."""
    content = Content(site.root)
    paths = paper_files(content)
    for path in dict.fromkeys(_file_of(slug_in(name), content, paths) for name in names):
        text = content.text(path)
        paper = parse_paper(text, path)._replace(file=path)
        edited = paper_file.render(edit(paper), (paper, text))
        parse_paper(edited, path)  # What could not be read again is refused before it is written.
        content.write_text(path, edited)
        if len(content.unsaved(path) or b"") > limits.CONTENT_FILE_BYTES:
            cause = f"This file would be over the size limit of {limits.CONTENT_FILE_BYTES // limits.MB} MB"
            raise refusal(cause, "Shorten its notes.", path)
    return content.save(site.runner.progress)


def _file_of(slug: str, content: Content, paths: Mapping[str, str]) -> str:
    """A paper is also found by the slugs that it had before it was merged or renamed."""
    if slug in paths:
        return paths[slug]
    is_dropped = slug in paper_files(content, DROPPED)
    for path in paths.values() if is_slug(slug) and not is_dropped else ():
        if slug in (text := content.text(path)) and slug in (record.id_in(text), *parse_paper(text, path).aliases):
            return path
    raise no_such_paper(slug, paths, is_dropped=is_dropped)
