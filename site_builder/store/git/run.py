"""Runs git, for callers that go on without it if it fails."""

import subprocess
from pathlib import Path


def git(root: Path, *arguments: str, given: bytes = b"") -> bytes | None:
    """Run git and return its output, or None if it fails, as it does where there is no repository or no git."""
    command = ["git", "--literal-pathspecs", "-C", str(root), *arguments]
    try:
        return subprocess.run(command, input=given, capture_output=True, check=True).stdout
    except (FileNotFoundError, subprocess.CalledProcessError):
        return None


def file_at(root: Path, commit: str, path: str) -> bytes | None:
    """Return a file of the site as a commit has it, or None if it has none."""
    return git(root, "cat-file", "blob", f"{commit}:./{path}")


def paths_at(root: Path, commit: str, folder: str) -> set[str] | None:
    """Return the files that a commit has in a folder of the site, or None if git does not know the commit."""
    listing = git(root, "ls-tree", "-rz", "--name-only", "--end-of-options", commit, folder)
    return None if listing is None else set(listing.decode(errors="replace").split("\0"))


def tree_of(root: Path, commit: str) -> str:
    """Return the id of a commit's tree, or "" if git does not know the commit."""
    tree = git(root, "rev-parse", "--quiet", "--verify", "--end-of-options", f"{commit}^{{tree}}")
    return (tree or b"").decode().strip()


def fetch_commit(root: Path, commit: str) -> None:
    """Bring a commit into a shallow clone, if the host still has it."""
    if git(root, "cat-file", "-e", "--end-of-options", f"{commit}^{{commit}}") is None:
        git(root, "fetch", "--depth=1", "--end-of-options", "origin", commit)
