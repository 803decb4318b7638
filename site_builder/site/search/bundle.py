"""Joining the search's own modules into few files, since a first search waits on each level of imports in turn."""

import re
from pathlib import Path

ENTRY_POINTS = ("search/api.js", "search/worker.js")
_IMPORT = re.compile(r'import (\{[^}]*\}) from "\./([\w-]+)\.js";')
_EXPORT = re.compile(r"(?m)^export (?=(?:async function|function|const|class) (\w+))")
_COMMENT = re.compile(r"/\*\*.*?\*/|^ *//[^\n]*|(?<=[;,]) // [^\n]*", re.S | re.M)


def bundle(entry: Path) -> bytes:
    """The module with all that it imports, each in a scope of its own. It knows the syntax of our modules, no more."""
    scopes: dict[str, str] = {}

    def code(path: Path) -> str:
        return _IMPORT.sub(imported, _COMMENT.sub("", path.read_text("utf-8")))

    def imported(found: re.Match[str]) -> str:
        name = f"${found[2].replace('-', '_')}"
        if name not in scopes:
            body = code(entry.with_name(f"{found[2]}.js"))
            scopes[name] = (
                f"const {name} = (() => {{{_EXPORT.sub('', body)}\nreturn {{{', '.join(_EXPORT.findall(body))}}};}})();"
            )
        return f"const {found[1]} = {name};"

    own = code(entry)
    return re.sub(r"\s*\n\s*", "\n", "\n".join([*scopes.values(), own])).encode()
