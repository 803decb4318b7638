"""Choosing the reader for a dump, among the built-in formats and those of plugins."""

from site_builder.ingest.dumps.plugins import ALL, PluginError, load_plugins
from site_builder.ingest.readers import built_in_named, built_in_readers
from site_builder.ingest.readers.base import Reader, not_a_dump
from site_builder.model.errors import Problem


def format_names() -> list[str]:
    return [reader.name for reader in (*built_in_readers(), *load_plugins(ALL).readers)]


def reader_named(format: str) -> Reader | None:
    """None if there is no such format. Raises PluginError if it is that of a plugin that cannot be loaded."""
    if reader := built_in_named(format):
        return reader
    plugins = load_plugins(format)
    if plugins.readers:
        return plugins.readers[0]
    if plugins.problems:
        raise PluginError(*plugins.problems)
    return None


def reader_for_bytes(data: bytes) -> Reader | None:
    for reader in built_in_readers():
        if reader.takes_bytes and reader.recognises(data):
            return reader
    return None


def reader_for_text(text: str, name: str, plugin_warnings: list[Problem]) -> Reader:
    """Plugins are asked first, since a loose format such as CSV would often take their text too."""
    for reader in (*load_plugins(ALL).readers, *built_in_readers()):
        try:
            if not reader.takes_bytes and reader.recognises(text):
                return reader
        except PluginError as error:
            plugin_warnings += [problem._replace(file=name) for problem in error.problems]
    advice = [f"Name its format with --format ({', '.join(format_names())})"]
    advice += [reader.hint for reader in built_in_readers() if reader.hint]
    cause = "This is not a dump of papers in any format that Papershelf recognises"
    raise not_a_dump(name, cause, "; ".join(advice) + ".")
