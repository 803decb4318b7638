"""What the command line itself loads and prints."""

import subprocess
import sys


def test_help_loads_nothing_heavy():
    trace = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "site_builder", "--help"], capture_output=True, text=True
    )
    assert "ingest" in trace.stdout and not any(
        name in trace.stderr for name in ("numpy", "jinja2", "yaml", "markdown_it")
    )


def test_no_text_steers_the_terminal(site):
    result = site.ok("ingest", site.dump("2501.10000\n2501.10001\n\x1b[2Jx\n", "a\x1b[31m.txt"))
    assert "skipped" in result.err and "\x1b" not in result.out + result.err
