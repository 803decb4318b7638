"""The search's modules are put end to end in one file, without their comments.

Loaded one by one they would cost a first search more rounds of requests and twice the bytes of script. Neither a
worker nor another site's page can be given `modulepreload`.

Only the first word of a line is looked at, and all other code is copied as it is. That is enough for the theme's own
modules, which Biome lays out; a test checks that every string in them comes through.
"""

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

ENTRY_POINTS = ("search/api.js", "search/worker.js", "js/quick-search.js")

_DECLARING_WORDS = ("export", "async", "function", "const", "class")


class Module(NamedTuple):
    path: str
    imports: list[tuple[str, str]]  # Each has the names, with their braces, and the other module's path.
    code: list[str]


def modules_of(entry: str, folder: Path) -> list[Module]:
    """Return the module and all that it needs, each after those that it imports."""
    found: dict[str, Module] = {}

    def add(path: str) -> None:
        if path not in found:
            module = _read(path, folder)
            for _, imported in module.imports:
                add(imported)
            found[path] = module

    add(entry)
    return list(found.values())


def joined(modules: Sequence[Module]) -> str:
    """Each module but the last runs in a function of its own, which returns its exports."""
    *imported, entry = modules
    lines = ["const $modules = {};"]
    for module in imported:
        exports = [_declared_name(line) for line in module.code if line.startswith("export ")]
        lines.append(f'$modules["{module.path}"] = (() => {{')
        lines += _imports_as_constants(module)
        lines += (line.removeprefix("export ") for line in module.code)
        lines += [f"return {{ {', '.join(exports)} }};", "})();"]
    return "\n".join([*lines, *_imports_as_constants(entry), *entry.code])


def _read(path: str, folder: Path) -> Module:
    module = Module(path, [], [])
    lines = _without_comments((folder / path).read_text("utf-8"))
    for line in lines:
        if not line.startswith("import "):
            module.code.append(line)
            continue
        statement = line
        while '";' not in statement:
            statement += next(lines)
        before, relative, _ = statement.split('"', 2)
        names = before.removeprefix("import ").removesuffix(" from ").replace(" as ", ": ")
        module.imports.append((names or "{}", posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))))
    return module


def _without_comments(source: str) -> Iterator[str]:
    """Only a comment that starts its line is left out, since `//` after code may be part of a string."""
    is_in_comment = False
    for line in source.split("\n"):
        text = line.strip()
        if is_in_comment or text.startswith("/**"):
            _, end, code_after = text.partition("*/")
            is_in_comment = not end
            if code_after:
                yield code_after
        elif text and not text.startswith("//"):
            yield line


def _imports_as_constants(module: Module) -> list[str]:
    return [f'const {names} = $modules["{path}"];' for names, path in module.imports]


def _declared_name(line: str) -> str:
    """Return `rank` for `export async function rank(index) {`."""
    return next(word for word in line.replace("(", " ").split() if word not in _DECLARING_WORDS)
