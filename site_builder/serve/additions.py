"""What the preview adds to a site's pages: the script that reloads them, the warnings, and the page of an error."""

import html
from collections.abc import Sequence

from site_builder.model.errors import Problem
from site_builder.text.plural import count_of

EVENTS, _SCRIPT, _STYLE = "/_papershelf/events", "/_papershelf/reload.js", "/_papershelf/warnings.css"
# A hidden tab hangs up, because a browser keeps only six connections to one server.
_RELOAD = f"""\
const shown = new URL(import.meta.url).search.slice(1);
let events;
function listen() {{
  events?.close();
  if (document.hidden) return;
  events = new EventSource("{EVENTS}");
  events.onmessage = ({{ data }}) => {{
    if (data !== shown) location.reload();
  }};
}}
document.addEventListener("visibilitychange", listen);
listen();
"""
_WARNINGS_CSS = """\
.preview-warnings { position: sticky; z-index: 9; bottom: 0; padding: 0.4rem 1rem; background: #fbe9a7; color: #1e1d1a; }
.preview-warnings summary { padding-block: 0.2rem; font: 600 0.9rem system-ui, sans-serif; cursor: pointer; }
.preview-warnings div { max-height: 25vh; overflow: auto; }
.preview-warnings p { margin: 0.3rem 0; font-size: 0.85rem; overflow-wrap: anywhere; }
@media print { .preview-warnings { display: none; } }
"""  # noqa: E501
FILES = {_SCRIPT: _RELOAD, _STYLE: _WARNINGS_CSS}

_ERROR_PAGE = """\
<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><title>Build error</title></head>
<body><main><h1>The build failed</h1>{}<p>This page reloads when the error is mended.</p></main></body></html>
"""
_WARNINGS = """\
<link rel="stylesheet" href="{style}"><aside class="preview-warnings" lang="en" aria-label="Warnings">
<details open><summary>{count}</summary><div tabindex="0">{lines}</div></details></aside>"""
_MOST_WARNINGS = 100


def error_page(problems: Sequence[Problem]) -> bytes:
    return _ERROR_PAGE.format(_lines(problems)).encode(errors="replace")


def added_to(page: bytes, state: str, warnings: Sequence[Problem]) -> bytes:
    """The page reloads when the server's state is no longer this one."""
    added = f'<script type="module" src="{_SCRIPT}?{state}"></script>'
    if warnings:
        count = count_of(len(warnings), "warning")
        added += _WARNINGS.format(style=_STYLE, count=count, lines=_lines(warnings[:_MOST_WARNINGS]))
    before, end, after = page.rpartition(b"</body>") if b"</body>" in page else (page, b"", b"")
    return before + added.encode(errors="replace") + end + after


def _lines(problems: Sequence[Problem]) -> str:
    return "".join(f"<p><samp>{html.escape(str(problem))}</samp></p>" for problem in problems)
