"""The command line is the only code that prints."""

import gc
import io
import os
import sys
from pathlib import Path

import click

from site_builder import __version__
from site_builder.cli import add, choose, ci, curate, digest, editions, fetch, ingest, publish, send, topics
from site_builder.cli.console import Console, problems_as_json
from site_builder.errors import Problem, ShelfError, explain

_INTERRUPTED = Problem("Interrupted", "No file was left half changed.")


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_InOrder,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    commands=[
        publish.init,
        ingest.ingest,
        add.add,
        publish.serve,
        digest.list_papers,
        digest.queue,
        choose.pick,
        choose.skip,
        choose.unmark,
        choose.note,
        choose.whoami,
        editions.edition,
        send.send,
        publish.build,
        publish.check,
        fetch.fetch,
        fetch.enrich,
        fetch.sources,
        digest.embed,
        topics.topics,
        curate.review,
        curate.merge,
        curate.split,
        curate.drop,
        curate.undo,
        ingest.forget,
        curate.reconcile,
        publish.export,
        publish.messages,
        ci.ci,
    ],
)
@click.option(
    "-C", "root", type=Path, default=".", metavar="SITE", help="The site's folder.  [default: the current one]"
)
@click.version_option(__version__, prog_name="papershelf")
@click.pass_obj
def papershelf(console: Console, root: Path) -> None:
    """Turn dumps of research papers into a clean, searchable static site."""
    console.root = root


def run(arguments: list[str]) -> int:
    console = Console()
    try:
        return int(papershelf.main(arguments, "papershelf", standalone_mode=False, obj=console) or 0)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except Exception as error:
        if os.environ.get("PAPERSHELF_DEBUG") and not isinstance(error, (ShelfError, OSError, click.Abort)):
            raise
        problems = (_INTERRUPTED,) if isinstance(error, click.Abort) else explain(error)
        console.problems("error", problems)
        if console.wants_json:
            console.json({"errors": problems_as_json(problems)})
        return 1
    finally:
        console.end_progress()


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # The cores are shared out between processes; threads within each would only compete.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[variable] = "1"
    gc.set_threshold(2_000_000)  # There are millions of small objects, and hardly a cycle among them.
    sys.setswitchinterval(0.0005)  # A thread that comes back from numpy or a pipe should not wait for its turn.
    status = run(sys.argv[1:])
    gc.freeze()  # This spares the interpreter a last walk over all objects.
    sys.exit(status)
