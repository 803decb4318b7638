"""Makes the files and folders with which a site starts, from the texts beside this file."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from site_builder.runtime import files
from site_builder.store import yamlio
from site_builder.store.history import feed_entries, feed_id
from site_builder.store.settings import config, theme, topics_file
from site_builder.store.site import PAGES, PAPERS


def starter_files(root: Path, ci: str | None, topics: str, suggest_url: str) -> dict[str, str]:
    """Return the text of each file, by its path in the site. The others come from ci_file.py and gitignore.py."""
    settings = theme.starter_text("site.yml").replace("@HOST@", ci or config.Settings().host)
    if suggest_url:
        settings = re.sub(r"(?m)^# suggest_url: .*", f"suggest_url: {suggest_url}", settings)
    rules = theme.starter_text("topics.yml")
    explanation, _, _ = rules.partition("\n\n")
    texts = {
        config.SETTINGS_FILE: settings.replace("@TITLE@", yamlio.scalar(_title(root))),
        topics_file.TOPICS_FILE: f"{explanation}\n" if topics == "none" else rules,
        "content/.gitattributes": theme.starter_text("gitattributes"),
    }
    if not (root / config.SETTINGS_FILE).exists() and not (root / PAPERS).exists():  # An older site has published ids.
        texts[feed_id.FILE] = feed_id.text_for_new_site(_title(root))
        texts[feed_entries.FILE] = feed_entries.HEADER
    if ci:
        texts["inbox/.gitkeep"] = ""
    return texts


def _title(root: Path) -> str:
    """Make a title of the folder's name: `my-digest` gives "My digest"."""
    name = re.sub(r"[-_\s]+", " ", root.resolve().name).strip()
    if not name or not name.isprintable():
        return config.Settings().title
    return name[0].upper() + name[1:]


def create(root: Path, texts: Mapping[str, str]) -> None:
    """Writes these files, and makes the folders that a site lacks."""
    for path in texts:  # All are checked before any is written.
        files.refuse_links(root, path)
    for path, text in texts.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        files.replace_file(root / path, text.encode())
    if (root / "content").is_symlink():
        return
    for folder in (PAPERS, PAGES):
        if not os.path.lexists(root / folder):
            (root / folder).mkdir()
