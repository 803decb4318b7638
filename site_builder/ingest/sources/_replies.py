"""What the body of a reply says: a page of papers, or why there is none."""

import html
import json
import re
from collections.abc import Callable
from contextlib import suppress

from site_builder.ingest.dumps.read import NewDump, ReadOptions, read_dump
from site_builder.ingest.readers.base import NotADumpError
from site_builder.ingest.sources._errors import BadReplyError

CheckPage = Callable[[NewDump], None]
"""Raises BadReplyError for a page that can be read, and yet is wrong."""

_REASON_IN_XML = re.compile(r"<(?:summary|ERROR)\b[^>]*>([^<]*)")  # arXiv's, and PubMed's.
_LONGEST_REASON = 200


def as_page(format: str, check: CheckPage | None, body: bytes, name: str) -> NewDump:
    try:
        page = read_dump(body, name, ReadOptions(format))
    except NotADumpError as error:
        raise BadReplyError(f"The reply cannot be read ({error.problems[0].cause})") from None
    if page.is_cut:
        raise BadReplyError("The reply was cut off")
    if check:
        check(page)
    return page


def reason_in(body: bytes) -> str:
    """The service's own words for why it rejects a request, or ""."""
    text = body.decode(errors="replace").strip()
    if found := _REASON_IN_XML.search(text):
        text = html.unescape(found[1])
    with suppress(ValueError, RecursionError):
        text = _message_in(json.loads(text))
    words = " ".join(text.split())
    # A longer text is a page for people. Cutting it could also leave half a key, which would not be found and hidden.
    return words if len(words) <= _LONGEST_REASON and not words.startswith("<") else ""


def _message_in(value: object) -> str:
    if isinstance(value, dict):
        return _message_in(value.get("error") or value.get("message"))
    if isinstance(value, list):
        return "; ".join(map(_message_in, value))
    return value if isinstance(value, str) else ""
