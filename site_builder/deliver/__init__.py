"""One file for each channel that `send` delivers to. Each has a `CHANNEL`, and the record knows it by its file."""

import os

from site_builder.deliver._channel import Channel
from site_builder.runtime.modules import modules_in


def channels() -> dict[str, Channel]:
    return {module.__name__.rpartition(".")[2]: module.CHANNEL for module in modules_in(__name__)}


def set_up() -> dict[str, Channel]:
    """An empty variable counts as none, since that is what CI makes of a secret that nobody has given."""
    return {
        name: channel
        for name, channel in channels().items()
        if any(os.environ.get(variable, "").strip() for variable in channel.variables)
    }
