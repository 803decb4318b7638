"""`papershelf init` makes a new site, or adds what an existing one lacks."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from site_builder.errors import Problem
from site_builder.ingest import sources
from site_builder.store.site import open_site
from site_builder.store.starter import ci_file, gitignore, new_site


class Report(NamedTuple):
    created: list[str]
    replaced: list[str]
    kept: list[str]
    warnings: list[Problem]


def init(root: Path, ci: str | None, install_from: str | None, topics: str, say: Callable[[str], None]) -> Report:
    if (root / "content").is_dir():
        with open_site(root, say) as site:  # Like any command, it first undoes what a killed one left.
            sources.check_settings(site.settings.sources)

    texts = new_site.starter_files(root, ci, topics)
    wanted = [*texts, gitignore.FILE, *([ci_file.PATHS[ci]] if ci else [])]
    kept = [path for path in wanted if os.path.lexists(root / path)]
    created = [path for path in wanted if path not in kept]

    rules, warnings = gitignore.plan(root)
    replaced = [gitignore.FILE] if rules and gitignore.FILE in kept else []  # It is as an earlier release wrote it.
    texts[gitignore.FILE] = rules or ""
    if ci and ci_file.PATHS[ci] in created:
        texts[ci_file.PATHS[ci]], about_ci = ci_file.text_and_warnings(root, ci, install_from)
        warnings += about_ci
    new_site.create(root, {path: texts[path] for path in (*created, *replaced)})
    if install_from and Path(install_from).exists():
        warnings += gitignore.unless_admitted(root, Path(install_from))
    return Report(created, replaced, [path for path in kept if path not in replaced], warnings)
