"""`papershelf init` makes a new site, or adds what an existing one lacks."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from site_builder.errors import Problem
from site_builder.ingest import sources
from site_builder.store.settings.config import SETTINGS_FILE
from site_builder.store.site import open_site
from site_builder.store.starter import ci_file, gitignore, new_site


class Report(NamedTuple):
    created: list[str]
    replaced: list[str]
    kept: list[str]
    warnings: list[Problem]
    suggest_url: str  # The suggestion form's address, if the owner has yet to set it.


def init(root: Path, ci: str | None, install_from: str | None, topics: str, say: Callable[[str], None]) -> Report:
    form = ci_file.form_address(root) if ci == "github" else ""
    if (root / "content").is_dir():
        with open_site(root, say) as site:  # Like any command, it first undoes what a killed one left.
            sources.check_settings(site.settings.sources)
            form = "" if site.settings.suggest_url else form

    known_form = "" if ci_file.UNKNOWN_REPOSITORY in form else form
    texts = new_site.starter_files(root, ci, topics, known_form)
    of_ci = ci_file.FILES.get(ci or "", {})
    wanted = [*texts, gitignore.FILE, *of_ci]
    kept = [path for path in wanted if os.path.lexists(root / path)]
    created = [path for path in wanted if path not in kept]

    rules, warnings = gitignore.plan(root)
    replaced = [gitignore.FILE] if rules and gitignore.FILE in kept else []  # It is as an earlier release wrote it.
    texts[gitignore.FILE] = rules or ""
    if ci and (missing := [path for path in of_ci if path in created]):
        ci_texts, about_ci = ci_file.texts_and_warnings(root, ci, missing, install_from)
        texts |= ci_texts
        warnings += about_ci
    new_site.create(root, {path: texts[path] for path in (*created, *replaced)})
    if install_from and Path(install_from).exists():
        warnings += gitignore.unless_admitted(root, Path(install_from))
    warnings += ci_file.unless_it_sends(root, ci) if ci else []
    to_set = "" if known_form and SETTINGS_FILE in created else form
    return Report(created, replaced, [path for path in kept if path not in replaced], warnings, to_set)
