"""Finds the files of a folder in which each file is one of a kind: a format, a source, a kind of page."""

import importlib
import pkgutil
from types import ModuleType


def names_in(package: str) -> list[str]:
    """List a package's modules in order, without importing them.

    A name that starts with `_` is a helper of the others.
    """
    found = pkgutil.iter_modules(importlib.import_module(package).__path__)
    return sorted(module.name for module in found if not module.name.startswith("_"))


def modules_in(package: str) -> list[ModuleType]:
    return [importlib.import_module(f"{package}.{name}") for name in names_in(package)]
