"""Driving Papershelf as a user does, and papers to drive it with."""

import contextlib
import io
import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import jinja2
import pytest

from site_builder import cli

REPOSITORY = Path(__file__).resolve().parents[2]
SHARED = REPOSITORY.parent / "shared"
NODE_MODULES = REPOSITORY / ".ci/node_modules"
BASE = "https://example.org/digest/"
MB = 1024 * 1024

PREFILL = {
    "title": "Chunked Prefill for Smooth Serving",
    "abstract": "Long prompts hold up other requests. We present a serving system that cuts each prompt into pieces "
    "and mixes them with decoding, so that LLM inference keeps a steady pace. Throughput doubles on three model sizes.",
}
ROUNDING = {
    "title": "Careful Rounding for Weight Quantization",
    "abstract": "Large models are costly to store. We propose a rule that rounds each weight with its neighbours in "
    "mind, and keeps accuracy at three bits. Code is at https://github.com/example/rounding.",
}
CORAL = {
    "title": "Coral Spawning under Moonlight",
    "abstract": "Reefs release their eggs on one night of the year. We show that a few hours of darkness after "
    "sunset set the date, and that harbour lights shift it by two days in the shallow colonies that we followed.",
}
SERVING = "chunked-prefill-for-smooth-serving"  # The slugs of those three.
WEIGHTS = "careful-rounding-for-weight-quantization"
REEF = "coral-spawning-under-moonlight"
# Three versions of one preprint, which share only their identifier.
V1 = PREFILL | {"url": "arxiv.org/abs/2503.10000v1", "venue": "Workshop", "keywords": ["a", "b"]}
V2 = V1 | CORAL | {"url": "arxiv.org/abs/2503.10000v2", "keywords": ["a", "b", "c"], "venue": "A Conference"}
V3 = V2 | ROUNDING | {"url": "arxiv.org/abs/2503.10000v3"}
SUBJECTS = {
    "reef": "coral reef bleaching algae polyp lagoon spawning symbiont",
    "gene": "gene expression promoter transcript enhancer chromatin methylation exon",
    "bird": "songbird migration plumage nest fledgling flock wing roost",
}


def need(condition, what):
    """Skips a test for want of something, except in CI."""
    if not condition:
        (pytest.fail if os.environ.get("PAPERSHELF_NO_SKIPS") else pytest.skip)(f"needs {what}")


def shared(relative):
    need(SHARED.is_dir(), "../shared, which holds other people's text and is not in this repository")
    return SHARED / relative


def shared_json(relative):
    return json.loads(shared(relative).read_text("utf-8"))


def made_up(count, seed=0):
    """Distinct papers on three subjects of biology."""
    rng, papers = random.Random(seed), []
    for number in range(count):
        subject = list(SUBJECTS)[number % 3]
        words = SUBJECTS[subject].split()
        name = "".join(rng.choice("bdgklmnprstv") + rng.choice("aeiou") for _ in range(5))
        sentences = (" ".join([*rng.sample(words, 4), f"{name}{rng.randrange(99)}"]).capitalize() for _ in range(6))
        title = f"{name.title()}: {' '.join(rng.sample(words, 3))}"
        papers.append(
            {"title": title, "abstract": ". ".join(sentences) + ".", "date": str(2015 + number % 10), "venue": subject}
        )
    return papers


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run(*arguments):
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", newline=""), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = cli.run(list(map(str, arguments)))
    out.flush()
    return Result(status, out.buffer.getvalue().decode(), err.getvalue())


_compile, _compiled = jinja2.Environment.compile, {}


def _compile_once(environment, source, *place, **options):
    """Compiling the theme is nine tenths of a small build, so sites share the result.

    Only those in English may, since a template is translated when it is compiled.
    """
    key = (source, *place, *options.items())
    if key not in _compiled:
        _compiled[key] = _compile(environment, source, *place, **options)
    return _compiled[key]


def with_packages(folder):
    """The environment for a process in which what is in that folder counts as installed."""
    return os.environ | {"PYTHONPATH": os.pathsep.join([str(folder), str(REPOSITORY)])}


class Site:
    def __init__(self, root, *options):
        self.root, self.content, self.public = root, root / "content", root / "public"
        self.inbox = root.with_name(f"{root.name}-dumps")
        self.inbox.mkdir(parents=True, exist_ok=True)
        assert run("init", root, *options).status == 0

    def run(self, *arguments):
        with patch.object(jinja2.Environment, "compile", _compile_once if self._is_in_english() else _compile):
            return run("-C", self.root, *arguments)

    def _is_in_english(self):
        settings = self.content / "site.yml"
        has_catalogue = (self.root / "templates/languages").exists()
        return (
            settings.is_file() and not has_catalogue and not re.search(rb"(?m)^[^#\n]*language", settings.read_bytes())
        )

    def ok(self, *arguments):
        result = self.run(*arguments)
        assert result.status == 0, result.err
        return result

    def refused(self, *arguments):
        """Runs a command that must fail and leave content/ as it was. Returns its message."""
        before, result = tree(self.content), self.run(*arguments)
        assert (result.status, tree(self.content)) == (1, before), result
        return result.err

    def start(self, *arguments, **options):
        command = [sys.executable, "-m", "site_builder", "-C", self.root, *map(str, arguments)]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)

    @contextlib.contextmanager
    def locked(self):
        """Holds the site as a running command does."""
        import fcntl

        folder = os.open(self.root, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            yield
        finally:
            os.close(folder)

    def dump(self, content, name=None):
        """Saves text, bytes, or entries as JSON Lines."""
        if isinstance(content, list):
            content = "".join(f"{json.dumps(entry)}\n" for entry in content)
        path = self.inbox / (name or f"dump-{len(list(self.inbox.iterdir()))}.txt")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def ingest(self, content, *options, name=None):
        return self.ok("ingest", self.dump(content, name), "--json", *options).json

    def sync(self, content, *options):
        return self.ingest(content, "--sync", *options, name="library")

    def papers(self):
        """In the order in which they were first read."""
        papers = [json.loads(line) for line in self.ok("export", "--format", "jsonl").out.split("\n")[:-1]]
        return sorted(papers, key=lambda paper: [(source["dump"], source["entry"]) for source in paper["sources"]])

    def paper(self):
        (only,) = self.papers()
        return only

    def read(self, content, *options):
        self.ingest(content, *options)
        return self.papers()

    def file(self, slug):
        return self.content / "papers" / f"{slug}.md"

    def write(self, relative, text):
        (self.root / relative).parent.mkdir(parents=True, exist_ok=True)
        (self.root / relative).write_text(text, "utf-8")

    def append(self, relative, text):
        self.write(relative, (self.root / relative).read_text("utf-8") + text)

    def edit(self, slug, old, new):
        text = self.file(slug).read_text("utf-8")
        assert old in text
        self.file(slug).write_text(text.replace(old, new, 1), "utf-8")

    def build(self, *options):
        return self.ok("build", "--base-url", BASE, "--json", *options).json

    def page(self, path):
        from bs4 import BeautifulSoup

        return BeautifulSoup((self.public / path / "index.html").read_text("utf-8"), "html.parser")


def all_facts(site):
    return sorted(map(facts, site.papers()), key=lambda paper: paper["title"])


def facts(paper, *leave_out):
    return {key: value for key, value in paper.items() if key not in ("slug", "sources", *leave_out)}


def git(site, *arguments, check=True):
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "core.editor=true", *arguments]
    return subprocess.run(command, cwd=site.root, check=check, capture_output=True, text=True)


def commit(site):
    if not (site.root / ".git").exists():
        git(site, "init", "-b", "main")
    git(site, "add", "--all")
    git(site, "commit", "--allow-empty", "-m", "Work")


def on_two_branches(site, ours, theirs, join="merge"):
    """Does each on a branch of its own, and has git join them. Returns whether git could by itself."""
    commit(site)
    git(site, "checkout", "-B", "other")
    theirs()
    commit(site)
    git(site, "checkout", "main")
    ours()
    commit(site)
    return git(site, join, "other", check=False).returncode == 0


def settle(site):
    """Has `reconcile` finish what git began, and checks that nothing is left to do."""
    site.ok("reconcile")
    assert git(site, "ls-files", "--unmerged").stdout == ""
    site.build()
    site.ok("check", "--strict")
    before = tree(site.content)
    assert "nothing" in site.ok("reconcile").out and tree(site.content) == before
