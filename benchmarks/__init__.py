"""Figures for docs/benchmarks.md. Each module runs as `python -m benchmarks.NAME` and reads ../shared."""
