"""Runs Papershelf and its peers, and serves what they built to a browser."""

import compileall
import gzip
import json
import mimetypes
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import psutil
from playwright.sync_api import Browser, sync_playwright

_CHECKOUT = Path(__file__).resolve().parent.parent
SHARED = _CHECKOUT.parent / "shared"
BASE_URL = ("--base-url", "https://example.org/")


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def measure(*command: object, sample_memory: bool = False) -> Cost:
    """Return wall time and, if asked for, the peak of the resident memory summed over the command and its children."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(list(map(str, command)), stdout=out, stderr=errors)
        while sample_memory and process.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                peak = max(peak, sum(one.memory_info().rss for one in (parent, *parent.children(recursive=True))))
            time.sleep(0.05)
        status, seconds = process.wait(), time.perf_counter() - start
        out.seek(0)
        errors.seek(0)
        if status:
            sys.exit(f"{command} failed:\n{errors.read()}")
        return Cost(seconds, peak / 1e6, out.read())


def papershelf(site: Path, *arguments: object, sample_memory: bool = False) -> Cost:
    return measure(sys.executable, "-m", "site_builder", "-C", site, *arguments, sample_memory=sample_memory)


@contextmanager
def serving(site: Path) -> Iterator[str]:
    """Run `papershelf serve`, and give its address."""
    command = [sys.executable, "-m", "site_builder", "-C", str(site), "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            yield re.findall(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


def site_with(site: Path, dump: Path) -> dict[int, str]:
    """Makes a site from one dump. Returns the slug that each entry became, by position."""
    papershelf(site, "init")
    papershelf(site, "ingest", dump)
    papers = map(json.loads, papershelf(site, "export", "--format", "jsonl").output.split("\n")[:-1])
    return {source["entry"]: paper["slug"] for paper in papers for source in paper["sources"]}


def json_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def write_json_lines(path: Path, rows: list[dict[str, Any]]) -> Path:
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), "utf-8")
    return path


@contextmanager
def workspace() -> Iterator[Path]:
    if not SHARED.is_dir():
        sys.exit("The benchmarks read their data and their peer from ../shared, which is missing.")
    # As pip does when it installs. With PYTHONDONTWRITEBYTECODE, each run from a checkout would compile it again.
    compileall.compile_dir(_CHECKOUT / "site_builder", quiet=1)
    with tempfile.TemporaryDirectory(prefix="papershelf-bench-") as folder:
        yield Path(folder)


class Host(ThreadingHTTPServer):
    """This static host gzips what it sends and counts the bytes. It keeps what it has sent, as a CDN does."""

    request_queue_size = 128

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.url = folder, f"http://127.0.0.1:{self.server_address[1]}/"
        self.sent: list[int] = []
        self.bodies = {"blank.html": gzip.compress(b'<!doctype html><link rel="icon" href="data:,">')}
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: Host
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not logged."""

    def do_GET(self) -> None:
        name = unquote(self.path.partition("?")[0])[1:]
        if not name or name.endswith("/"):
            name += "index.html"
        if name not in self.server.bodies:
            if ".." in name or not (self.server.folder / name).is_file():
                self.send_error(404)
                return
            self.server.bodies[name] = gzip.compress((self.server.folder / name).read_bytes(), 6)
        body = self.server.bodies[name]
        self.server.sent.append(len(body))
        self.send_response(200)
        self.send_header("Content-Type", mimetypes.guess_type(name)[0] or "application/octet-stream")
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("google-chrome"))
