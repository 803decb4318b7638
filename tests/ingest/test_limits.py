"""Huge input is refused, and input under the limits takes bounded time and memory."""

import gzip

import pytest

from tests.support import MB

pytestmark = pytest.mark.slow


def _capped():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (1500 * MB,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


HUGE = {
    "zipped": (lambda: gzip.compress(b" " * MB) * 3000, "400 MB"),
    "title": (lambda: [{"title": "x" * 5000}], "2,000"),
    "abstract": (lambda: [{"title": "x", "abstract": "y " * 200_000}], "100,000"),
    "json": (lambda: '{"title": "x", "a": ' + "[" * 100_000, "100 levels"),
    "xml": (lambda: "<feed>" + "<a>" * 100_000, "100 levels"),
    "html": (lambda: "<html>" + "<div>" * 100_000, "1000 levels"),
    "bibtex": (lambda: "@misc{a, title = " + "{" * 100_000, "100 levels"),
    "macros": (
        lambda: (
            '@string{a0 = "ha"}\n'
            + "".join(f"@string{{a{n + 1} = a{n} # a{n}}}\n" for n in range(60))
            + "@misc{x, title = a60}"
        ),
        "limit",
    ),
    "entities": (lambda: '<!DOCTYPE feed [<!ENTITY a "aa">]><feed>&a;</feed>', "entities"),
}


@pytest.mark.parametrize("name", HUGE)
def test_past_a_limit_comes_a_refusal(site, name):
    make, limit = HUGE[name]
    _, message = (process := site.start("ingest", site.dump(make(), "huge.txt"), preexec_fn=_capped)).communicate()
    assert process.returncode == 1 and "huge.txt" in message and limit in message


def test_no_text_under_the_limits_makes_a_pattern_run_away(site):
    units = [
        "$",
        "$a ",
        "{",
        "\\",
        "\\textbf{",
        "`",
        "(",
        "[",
        "a.",
        "http://",
        "github.com/",
        "&#",
        "~",
        "A, ",
        "<i>",
        "1",
        "\\(",
        "*a",
    ]
    records = [
        {
            "title": f"T{n} {unit * (1900 // len(unit))}",
            **dict.fromkeys(("abstract", "venue", "comment"), unit * (90_000 // len(unit))),
        }
        for n, unit in enumerate(units)
    ]
    for command in (("ingest", site.dump(records)), ("build",)):
        assert site.start(*command, preexec_fn=_capped).wait() == 0
