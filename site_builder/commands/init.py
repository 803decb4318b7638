"""`papershelf init`: a new site, or what an existing one lacks."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from site_builder.ingest import sources
from site_builder.model.errors import Problem
from site_builder.store import ci_file, new_site
from site_builder.store.site import open_site


class Report(NamedTuple):
    created: list[str]
    kept: list[str]
    warnings: list[Problem]


def init(root: Path, ci: str | None, install_from: str | None, topics: str, say: Callable[[str], None]) -> Report:
    if (root / "content").is_dir():
        with open_site(root, say) as site:  # Like any command, it first undoes what a killed one left.
            sources.check_settings(site.settings.sources)

    texts = new_site.starter_files(root, ci, topics)
    wanted = [*texts, ci_file.PATHS[ci]] if ci else list(texts)
    kept = [path for path in wanted if os.path.lexists(root / path)]
    created = [path for path in wanted if path not in kept]

    warnings: list[Problem] = []
    if ci and ci_file.PATHS[ci] in created:
        texts[ci_file.PATHS[ci]], warnings = ci_file.text_and_warnings(root, ci, install_from)
    new_site.create(root, {path: texts[path] for path in created})
    return Report(created, kept, warnings)
