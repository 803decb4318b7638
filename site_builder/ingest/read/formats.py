"""Chooses the reader for a dump, among the built-in formats and the plugins that docs/formats.md describes."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager, redirect_stdout
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from site_builder.errors import Problem, ShelfError
from site_builder.ingest.formats import built_in_named, built_in_readers
from site_builder.ingest.formats._shared import json_papers, left_over
from site_builder.ingest.formats.base import RawDump, Reader, not_a_dump

_GROUP = "papershelf.readers"
_ALL = ""  # This stands for all formats, when none was named.


class PluginError(ShelfError):
    """A plugin cannot be loaded, or has failed."""


class Plugins(NamedTuple):
    readers: list[Reader]
    problems: list[Problem]  # One for each plugin that cannot be used.


def format_names() -> list[str]:
    return [reader.name for reader in (*built_in_readers(), *load_plugins(_ALL).readers)]


def reader_named(format: str) -> Reader | None:
    """Return None if there is no such format, and raise PluginError if its plugin cannot be loaded."""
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
    for reader in (*load_plugins(_ALL).readers, *built_in_readers()):
        try:
            if not reader.takes_bytes and reader.recognises(text):
                return reader
        except PluginError as error:
            plugin_warnings += [problem._replace(file=name) for problem in error.problems]
    advice = [f"Name its format with --format ({', '.join(format_names())})"]
    advice += [reader.hint for reader in built_in_readers() if reader.hint]
    cause = "This is not a dump of papers in any format that Papershelf recognises"
    raise not_a_dump(name, cause, "; ".join(advice) + ".")


if TYPE_CHECKING:
    from importlib.metadata import EntryPoint


@cache
def load_plugins(format: str) -> Plugins:
    """Return the plugins for that format, or for _ALL, in the order of their names. No other is imported."""
    from importlib.metadata import entry_points

    try:
        installed = [_Plugin(entry_point) for entry_point in entry_points(group=_GROUP)]
    except (TypeError, ValueError) as error:
        cause = f"No plugin can be found, since an installed package has a damaged entry_points.txt ({error})"
        return Plugins([], [Problem(cause, "Reinstall that package.")])
    readers: dict[str, Reader] = {}
    problems: list[Problem] = []
    for plugin in sorted(installed, key=lambda plugin: (plugin.name, plugin.package)):
        if format not in (_ALL, plugin.name):
            continue
        if built_in_named(plugin.name):
            problems.append(plugin.problem("is not used, since a built-in format has that name"))
        elif plugin.name in readers:
            problems.append(plugin.problem("is not used, since another plugin has that name"))
        else:
            try:
                readers[plugin.name] = plugin.load()
            except PluginError as error:
                problems += error.problems
    return Plugins(list(readers.values()), problems)


class _Plugin:
    def __init__(self, entry_point: "EntryPoint") -> None:
        self.entry_point = entry_point
        self.name = entry_point.name
        self.package = (entry_point.dist and entry_point.dist.name) or entry_point.value
        self.label = f"plugin `{self.name}` of the package {self.package}"
        self.loaded: Any = None

    def problem(self, what: str, file: str = "") -> Problem:
        remedy = f"Update or uninstall {self.package}, or tell its author."
        return Problem(f"The {self.label} {what}", remedy, file)

    @contextmanager
    def running(self, failure: str, file: str = "") -> Iterator[None]:
        """Guard the plugin's own code, which must neither end the command nor print into the output of --json."""
        try:
            with redirect_stdout(sys.stderr):
                yield
        except (Exception, SystemExit) as error:
            raise PluginError(self.problem(f"{failure} ({_described(error)})", file)) from None

    def load(self) -> Reader:
        with self.running("cannot be imported"):
            self.loaded = self.entry_point.load()
            missing = [name for name in ("recognises", "read") if not callable(getattr(self.loaded, name, None))]
        if missing:
            raise PluginError(self.problem("has no " + " and no ".join(f"`{name}(text)`" for name in missing)))
        return Reader(self.name, self.recognises, self.read, order=0)

    def recognises(self, text: str, file: str = "") -> bool:
        with self.running("failed in `recognises`", file):
            return bool(self.loaded.recognises(text))

    def read(self, text: str, raw: RawDump) -> None:
        self.recognises(text, raw.name)  # --format overrules its answer, but a plugin that fails there is refused.
        with self.running("failed in `read`", raw.name):
            for item in self.loaded.read(text):
                self._add(item, raw)

    def _add(self, item: object, raw: RawDump) -> None:
        """An item passes through JSON, so that its keys mean what they do in an export and no object of the
        plugin's is kept.
        """
        if not isinstance(item, Mapping):
            raw.skip(None, f"the {self.label} gave it as {type(item).__name__}, not as a dict")
            return
        try:
            paper = json_papers.decode(json.dumps(item, default=_as_json, skipkeys=True), raw.name, line=1)
        except (ValueError, RecursionError, ShelfError):
            raw.skip(None, f"the {self.label} gave it a value that cannot be read")
        else:
            fields = json_papers.fields_of(paper)
            unknown = {name: paper[name] for name in fields.get("not_kept", ()) if name in paper}
            raw.add(None, fields | left_over.as_fields(unknown) if unknown else fields)


def _as_json(value: object) -> object:
    """Convert a value of a type that JSON lacks."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if isinstance(value, Set):
        return sorted(value, key=str)
    if isinstance(value, Iterable):
        return list(value)
    return str(value)  # It may be a date, say.


def _described(error: BaseException) -> str:
    message = str(error)[:200]
    return f"{type(error).__name__}: {message}" if message else type(error).__name__
