"""Each module measures figures for docs/benchmarks.md. It runs as `python -m benchmarks.NAME` and reads ../shared."""
