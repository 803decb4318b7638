"""A Discord webhook."""

from collections.abc import Sequence

from site_builder import __version__
from site_builder.deliver._chat import Chat
from site_builder.deliver._markup import MARKDOWN, length
from site_builder.deliver._webhook import Webhook
from site_builder.view.notes.plain import Line

_LONGEST = 2000
_NO_EMBEDS = 4
_IN_A_FORUM = 220001

_WEBHOOK = Webhook(
    "PAPERSHELF_DISCORD_URL",
    gap=0.5,
    parameter="wait=true",  # Without it, a message that is lost is answered like one that arrived.
    agent=f"DiscordBot (papershelf, {__version__})",
    remedies={_IN_A_FORUM: "It leads to a forum. Add `?thread_id=` and the id of a post to its address."},
)


def _payload(lines: Sequence[Line]) -> object:
    return {"content": MARKDOWN.text(lines), "allowed_mentions": {"parse": []}, "flags": _NO_EMBEDS}


CHANNEL = Chat(_WEBHOOK, _payload, lambda lines: length(MARKDOWN.text(lines)) <= _LONGEST)
