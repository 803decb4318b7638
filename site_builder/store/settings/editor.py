"""The name that signs an editor's notes is kept on their own machine, since content/ is shared with others."""

from pathlib import Path

import click

from site_builder.runtime import files
from site_builder.text.clean import clean


def _name_file() -> Path:
    return Path(click.get_app_dir("papershelf")) / "name.txt"


def signature(by: str | None = None) -> str:
    """Return the name that was given, or else the editor's own, or else ""."""
    if by is None and _name_file().is_file():
        by = files.read_text(_name_file(), _name_file())
    return clean(by or "")


def set_name(name: str) -> None:
    _name_file().parent.mkdir(parents=True, exist_ok=True)
    _name_file().write_text(f"{clean(name)}\n", "utf-8")
