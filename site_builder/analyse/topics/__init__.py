"""Sorting papers into topics by rule, and finding topics in the papers themselves."""
