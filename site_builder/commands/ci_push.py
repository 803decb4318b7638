"""`papershelf ci save`, `ci send` and `ci readme` push what a run has done, since CI keeps nothing else."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from site_builder.commands import export, send
from site_builder.commands.reconcile import reconcile
from site_builder.errors import Problem, ShelfError
from site_builder.runtime import files
from site_builder.store import transaction
from site_builder.store.git.remote import Remote
from site_builder.store.git.run import fetch_commit, file_at
from site_builder.store.history import sent
from site_builder.store.history.sent import Key, Sending
from site_builder.store.site import Site, open_site

_NOT_SENT = Problem(
    "Nothing was sent, since its record could not be pushed",
    "Once CI may push, run this again, or use `papershelf send NAME`.",
)
_NOT_RECORDED = Problem(
    "The outcome could not be pushed. All that was due counts as sent, so that nobody gets it twice",
    f"If a channel failed above, change `sent` to `due` in its line of {sent.FILE}.",
)


def save(remote: Remote, paths: Sequence[str], say: Callable[[str], None]) -> bool:
    """Return whether there was anything to push."""

    def settle() -> None:
        with open_site(remote.root, say) as site:
            reconcile(site)

    with open_site(remote.root, say):  # This undoes what a step that ran out of time left half done.
        is_changed = remote.commit("Update the digest", *paths)
    if is_changed:
        remote.push_merging(settle)
    return is_changed


class SentRecord:
    """Keeps sent.tsv in step with the branch's tip, which may know of more mail than the deployed checkout does."""

    def __init__(self, remote: Remote) -> None:
        self._remote = remote
        self._pushed = file_at(remote.root, remote.tip(), sent.FILE) or b""
        if self._pushed or self._read():
            self._write(self._pushed)

    def due(self, site: Site, since: str) -> dict[Key, Sending]:
        if since:
            fetch_commit(self._remote.root, since)
        job = send.prepare(site, send.Options("", since=since), lambda _: None)
        return {Key(edition.name, channel): so_far for edition, channel, so_far in job.sendings}

    @contextmanager
    def sending(self, due: Mapping[Key, Sending]) -> Iterator[None]:
        """Push that all is sent before anything is, and the truth afterwards.

        So a run that cannot push sends nothing, and one that loses its outcome is not repeated.
        """
        if due:
            claims = {key: row._replace(state="sent") for key, row in due.items()}
            names = ", ".join(sorted({key.edition for key in due}))
            self._push(f"Send {names}", claims, _NOT_SENT)
        try:
            yield
        finally:
            if self._read() != self._pushed:
                self._push("Record what was sent", {}, *[_NOT_RECORDED] * bool(due))

    def _push(self, message: str, claims: Mapping[Key, Sending], *consequences: Problem) -> None:
        claimed = self._pushed

        def with_ours(theirs: bytes) -> bytes:
            nonlocal claimed
            known = {*self._pushed.splitlines(), *self._read().splitlines()}
            ours = self._read() + b"".join(line + b"\n" for line in theirs.splitlines() if line not in known)
            self._write(ours)  # What somebody has sent meanwhile is not due any more.
            sent.update(self._remote.root, claims)
            claimed = self._read()
            self._write(ours)
            return claimed

        try:
            self._remote.push_file(sent.FILE, message, with_ours)
        except ShelfError as error:
            raise ShelfError(*error.problems, *consequences) from None
        self._pushed = claimed

    def _read(self) -> bytes:
        return transaction.current(self._remote.root, sent.FILE) or b""

    def _write(self, data: bytes) -> None:
        files.refuse_links(self._remote.root, sent.FILE)
        files.replace_file(self._remote.root / sent.FILE, data)


def push_readme(site: Site, remote: Remote, warn: Callable[[Problem], None]) -> None:
    """The list goes into the file as it is at the branch's tip, so what the owner has written meanwhile stays."""
    path = site.root / site.settings.readme
    text = "".join(export.export(site, export.Options("markdown", out=path), warn))
    remote.push_file(site.settings.readme, "Update the list", lambda old: export.with_list(old, text, path).encode())
