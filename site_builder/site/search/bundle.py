"""Joining the search's own modules into few files, since a first search waits on each level of imports in turn.

An imported module becomes a constant, made by a function that runs its code and returns its exports. This knows the
syntax that our modules use, and no more.
"""

import re
from pathlib import Path

ENTRY_POINTS = ("search/api.js", "search/worker.js", "js/quick-search.js")

# import { Index } from "./index.js";
_IMPORT = re.compile(r'import (?P<names>\{[^}]*\}) from "(?P<path>[./\w-]+\.js)";')
# The first word of `export class Index`. Its group is the name.
_EXPORT = re.compile(r"^export (?=(?:async function|function|const|class) (\w+))", re.MULTILINE)
_COMMENT = re.compile(
    r"""/\*\*.*?\*/             # /** A block */
      | ^[ ]*//[^\n]*           # // A line of its own
      | (?<=[;,])[ ]//[ ][^\n]* # code; // The end of a line
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_SPACE_AROUND_LINES = re.compile(r"\s*\n\s*")


def bundle(entry: Path) -> bytes:
    """The module with all that it imports, each in a scope of its own."""
    definitions: dict[str, str] = {}  # By the constant's name; a module comes after those that it imports.

    def code_of(path: Path) -> str:
        code = _COMMENT.sub("", path.read_text("utf-8"))
        return _IMPORT.sub(lambda found: replace_import(found, path.parent), code)

    def replace_import(found: re.Match[str], folder: Path) -> str:
        module = (folder / found["path"]).resolve()
        constant = f"${module.parent.name}_{module.stem}".replace("-", "_")
        if constant not in definitions:
            definitions[constant] = _as_constant(constant, code_of(module))
        return f"const {found['names']} = {constant};"

    own_code = code_of(entry)
    return _SPACE_AROUND_LINES.sub("\n", "\n".join([*definitions.values(), own_code])).encode()


def with_index(code: bytes, contents: bytes) -> bytes:
    """With index.json written into it, which saves a first search one round of requests."""
    return code.replace(b"const BUILT_IN_META = null;", b"const BUILT_IN_META = " + contents + b";")


def _as_constant(constant: str, code: str) -> str:
    exports = ", ".join(_EXPORT.findall(code))
    body = _EXPORT.sub("", code) + "\nreturn {" + exports + "};"
    return f"const {constant} = (() => {{{body}}})();"
