"""Changing papers' files as the owner would in an editor. No entry is read, so it is instant on a site of any size."""

from collections.abc import Callable, Sequence

from site_builder.model.paper import Paper
from site_builder.store.content import Content
from site_builder.store.papers import paper_file
from site_builder.store.papers.identity import parse_paper
from site_builder.store.site import DROPPED, Site, no_such_paper, paper_files
from site_builder.store.transaction import Change
from site_builder.text.slugs import slug_in


def edit_papers(site: Site, names: Sequence[str], edit: Callable[[Paper], Paper]) -> list[Change]:
    """Change all of the papers or none, and return what changed."""
    content = Content(site.root)
    paths = paper_files(content)
    for slug in dict.fromkeys(map(slug_in, names)):
        if slug not in paths:
            raise no_such_paper(slug, paths, is_dropped=slug in paper_files(content, DROPPED))
        text = content.text(paths[slug])
        paper = parse_paper(text, paths[slug])
        edited = paper_file.render(edit(paper), (paper, text))
        parse_paper(edited, paths[slug])  # What could not be read again is refused before it is written.
        content.write_text(paths[slug], edited)
    return content.save(site.runner.progress)
