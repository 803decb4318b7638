"""Templates and static files come from the site's own folders, or else from the built-in theme."""

from pathlib import Path

from site_builder.errors import refusal
from site_builder.runtime import files

PACKAGE = Path(__file__).resolve().parents[2]
BUILT_IN = PACKAGE / "_theme" if (PACKAGE / "_theme").is_dir() else PACKAGE.parent


def template_folders(root: Path) -> tuple[Path, ...]:
    return (root / "templates", BUILT_IN / "templates")


def static_files(root: Path) -> dict[str, Path]:
    """Return each static file, by its path in the built site."""
    found = {}
    for folder in (BUILT_IN / "static", root / "static"):
        for relative in files.walk(folder):
            if relative.startswith((".well-known/", ".nojekyll", ".htaccess")) or not files.is_hidden(relative):
                found[relative] = folder / relative
    for relative, path in found.items():
        if path.is_symlink() and not path.resolve().is_relative_to(root.resolve()) and root in path.parents:
            raise refusal(
                "This link would publish a file from outside the site", "Copy the file in.", f"static/{relative}"
            )
    return found


def starter_text(name: str) -> str:
    """Return one of the files from which `init` makes a site."""
    return (PACKAGE / "store/starter" / name).read_text("utf-8")
