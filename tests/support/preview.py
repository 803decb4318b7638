"""Running `papershelf serve`, and asking it for files."""

import http.client
import re
import socket
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

from tests.support import PREFILL

PAPER = "content/papers/chunked-prefill-for-smooth-serving.md"


@contextmanager
def serving(site):
    """Gives the preview's address. It is started on a port that is busy."""
    with socket.create_server(("127.0.0.1", 0)) as busy, site.start("serve", "--port", busy.getsockname()[1]) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.kill()


def serving_one_paper(site):
    """Gives the address of a preview under a sub-path, whose one paper is in PAPER."""
    site.ingest([PREFILL])
    site.append("content/site.yml", "base_url: https://example.org/digest/\n")
    return serving(site)


def _get(url, path, headers):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
    connection.request("GET", path, headers=headers)
    return connection.getresponse()


def status(url, path, **headers):
    """The path is sent as it is, from the server's root."""
    return _get(url, path, headers).status


def fetched(url, path):
    """A file of the site, without the script that reloads a page."""
    content = _get(url, urlsplit(url).path + path, {}).read()
    return re.sub(rb'<script type="module" src="/_papershelf/[^>]*></script>', b"", content)


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
