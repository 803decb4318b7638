"""One file for each export format, named as `--format` names it. Each has `write(request)`, which yields the text.

Ingesting an export gives the same papers.
"""

import importlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from site_builder.runtime.modules import names_in

if TYPE_CHECKING:
    from site_builder.export._request import Request


def format_names() -> list[str]:
    return [name.replace("_", "-") for name in names_in(__name__)]


def write(format: str, request: "Request") -> Iterator[str]:
    module = importlib.import_module(f"{__name__}.{format.replace('-', '_')}")
    yield from module.write(request)
