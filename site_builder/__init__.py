"""Papershelf. The public surface is the command line; every module in this package is internal."""

__version__ = "1.0.0"
