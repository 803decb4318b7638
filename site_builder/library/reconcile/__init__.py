"""Settling what two git branches did to content/: the owner's edits are joined, and all else is derived again."""
