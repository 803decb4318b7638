"""A Slack webhook, or one of Mattermost. Slack shows `blocks` and Mattermost `text`, so each holds all of a message."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from site_builder.deliver._chat import Chat
from site_builder.deliver._markup import (
    MARKDOWN,
    Markup,
    escape_markdown,
    is_code,
    length,
    margin_of,
    with_addresses,
    without_mentions,
)
from site_builder.deliver._webhook import Webhook
from site_builder.view.notes.plain import QUOTE, Line

_LONGEST_TEXT, _LONGEST_SECTION, _MOST_BLOCKS = 3900, 3000, 50
_WITHOUT_ESCAPE = re.compile(r"[*~`]|(?<![^\W_])_|_(?![^\W_])|\]\(")  # In snake_case, _ does nothing.
_LINK = "<{url}|{text}>"

_entities = partial(html.escape, quote=False)
_SLACK = Markup(_entities, {"bold": "*", "italic": "_", "struck": "~"}, _LINK, _entities)
_MATTERMOST = Markup(
    lambda text: escape_markdown(_entities(text)),
    MARKDOWN.styles,
    _LINK,
    lambda code: code if code == _entities(code) else None,  # In code, it would show an entity as it is written.
)


def _payload(lines: Sequence[Line]) -> object:
    return {"text": _MATTERMOST.text(lines), "blocks": _blocks(lines), "unfurl_links": False, "unfurl_media": False}


def _blocks(lines: Sequence[Line]) -> list[dict[str, Any]]:
    blocks = []
    for kind, rows in groupby((row for line in lines for row in _rows(line)), key=lambda row: row[0]):
        text = "\n".join(text for _, text in rows).strip("\n")
        if text.strip("> \n"):
            literal = {"verbatim": True} if kind == "mrkdwn" else {"emoji": False}
            blocks.append({"type": "section", "text": {"type": kind, "text": text, **literal}})
    return blocks


def _rows(line: Line) -> Iterator[tuple[str, str]]:
    """Slack cannot escape its signs. A line that has one is plain text, and its links follow below it."""
    spans = [part for span in line.spans if not is_code(span) for part in with_addresses(span.text)]
    if not any(_WITHOUT_ESCAPE.search(span.text) for span in spans):
        yield "mrkdwn", _SLACK.line(line)
        return
    words = "".join(f"~~{span.text}~~" if span.style == "struck" else span.text for span in line.spans)
    yield "plain_text", _entities(without_mentions(margin_of(line).removeprefix(QUOTE) + words))
    for url in dict.fromkeys(span.url for span in (*line.spans, *spans) if span.url):
        yield "mrkdwn", _SLACK.address(url)


def _fits(lines: Sequence[Line]) -> bool:
    if length(_MATTERMOST.text(lines)) > _LONGEST_TEXT:
        return False
    blocks = _blocks(lines)
    return len(blocks) <= _MOST_BLOCKS and all(length(block["text"]["text"]) <= _LONGEST_SECTION for block in blocks)


CHANNEL = Chat(Webhook("PAPERSHELF_SLACK_URL", gap=1.0), _payload, _fits)
