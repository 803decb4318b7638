"""The branch that CI works on, to which other people may push at any moment."""

import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from site_builder.biblio import credentials
from site_builder.errors import ShelfError, refusal
from site_builder.store.git.run import file_at, git

_TRIES = 4


class Remote(NamedTuple):
    root: Path
    branch: str

    def _git(self, *arguments: str, given: bytes = b"", **variables: str) -> str:
        """Run git and return its output, or refuse with its words."""
        command = ["git", "-C", str(self.root), *_identity(), *arguments]
        done = subprocess.run(command, input=given, capture_output=True, env=os.environ | variables, check=False)
        if done.returncode:
            words = credentials.out_of_text(" ".join(done.stderr.decode(errors="replace").split()))
            raise refusal(f"`git {arguments[0]}` failed: {words}", "Check that CI may push to the repository.")
        return done.stdout.decode(errors="replace").strip()

    def tip(self) -> str:
        self._git("fetch", "--quiet", "origin", f"refs/heads/{self.branch}")
        return self._git("rev-parse", "FETCH_HEAD")

    def branches(self, prefix: str) -> list[str]:
        rows = self._git("ls-remote", "origin", f"refs/heads/{prefix}*").splitlines()
        return [row.partition("refs/heads/")[2] for row in rows]

    def commit(self, message: str, *paths: str) -> bool:
        """Return whether there was anything to commit."""
        self._git("add", "--all", "--", *paths)
        return bool(self._git("diff", "--cached", "--name-only") and self._git("commit", "--message", message))

    def push(self, commit: str = "HEAD") -> None:
        self._git("push", "--quiet", "origin", f"{commit}:refs/heads/{self.branch}")

    def push_merging(self, settle: Callable[[], object]) -> None:
        """Push, after merging what came in the meantime. If `settle` cannot mend the merge, our commit is dropped."""
        for _ in range(_TRIES - 1):
            try:
                return self.push()
            except ShelfError:
                tip = self.tip()
                if self._git("merge-base", "HEAD", tip) == tip:  # Nothing came, so the push itself is refused.
                    raise
            try:
                git(self.root, *_identity(), "merge", "--no-commit", tip)
                settle()
                self._git("add", "--all", "content")
                self._git("commit", "--allow-empty", "--message", "Merge what was pushed in the meantime")
            except ShelfError:
                self._git("reset", "--hard", tip)
                raise
        return self.push()

    def push_file(self, path: str, message: str, change: Callable[[bytes], bytes]) -> None:
        """Change one file at the branch's tip. This needs no merge, and leaves the checkout as it is."""
        commit, refusals = "", list[ShelfError]()
        while (tip := self.tip()) != commit:  # A push may have arrived although its answer did not.
            if len(refusals) == _TRIES:
                raise refusals[-1]
            old = file_at(self.root, tip, path) or b""
            if (new := change(old)) == old:
                return
            commit = self._commit_on(tip, path, new, message)
            try:
                self.push(commit)
            except ShelfError as error:
                refusals.append(error)
            else:
                return

    def _commit_on(self, parent: str, path: str, data: bytes, message: str) -> str:
        blob = self._git("hash-object", "-w", "--stdin", given=data)
        with tempfile.TemporaryDirectory() as folder:
            index = f"{folder}/index"
            self._git("read-tree", parent, GIT_INDEX_FILE=index)
            entry = f"100644,{blob},{self._git('rev-parse', '--show-prefix')}{path}"
            self._git("update-index", "--add", "--cacheinfo", entry, GIT_INDEX_FILE=index)
            return self._git("commit-tree", self._git("write-tree", GIT_INDEX_FILE=index), "-p", parent, "-m", message)


def _identity() -> list[str]:
    name, email = "Papershelf", f"papershelf@{os.environ.get('CI_SERVER_HOST', 'localhost')}"
    if os.environ.get("GITHUB_ACTIONS"):
        name, email = "github-actions[bot]", "41898282+github-actions[bot]@users.noreply.github.com"
    return ["-c", f"user.name={name}", "-c", f"user.email={email}"]
