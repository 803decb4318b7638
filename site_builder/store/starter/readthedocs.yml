# Written by `papershelf init --ci readthedocs`. Read the Docs cannot commit, so what a build
# ingests or fetches lasts for that build only: run those commands yourself and push content/ to keep it.
version: 2

build:
  os: ubuntu-24.04
  tools:
    python: "3.12"
  commands:
    - |
      python -m pip install @SOURCE@
    - mkdir -p inbox
    - python -m site_builder ingest inbox || find inbox -type f ! -path "*/.*" ! -name cite.bib -exec python -m site_builder ingest {} \;
    - python -m site_builder fetch || echo "A source failed."
    - python -m site_builder build --out "$READTHEDOCS_OUTPUT/html" --base-url "$READTHEDOCS_CANONICAL_URL"
    - python -m site_builder check --out "$READTHEDOCS_OUTPUT/html"
