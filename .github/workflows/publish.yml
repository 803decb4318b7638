# Written by `papershelf init --ci github`. In the repository's settings, set Pages > Source to "GitHub Actions".
name: Publish the digest

on:
  push:
    branches: [main, master]
  pull_request:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: publish-${{ github.ref }}
  cancel-in-progress: false

jobs:
  update:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.ref }}
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Papershelf
        run: |
          python -m pip install .
      - name: Ingest the inbox
        # If one file is refused, the others are ingested one by one.
        run: |
          mkdir -p inbox
          papershelf ingest inbox || find inbox -type f ! -name '.*' -exec papershelf ingest {} \;
      - name: Fetch new papers
        env:
          NCBI_API_KEY: ${{ secrets.NCBI_API_KEY }}
        run: |
          papershelf fetch --remember-failures || echo "::warning::A source failed. The next run catches up on it."
      - name: Make the week's edition
        # Set the repository variable EDITION_DAY to a day such as Fri.
        if: github.event_name == 'schedule'
        env:
          EDITION_DAY: ${{ vars.EDITION_DAY }}
        run: |
          if [ "$(LC_ALL=C date -u +%a)" = "${EDITION_DAY:-never}" ]; then
            papershelf edition new "$(date -u +%G-w%V)" --publish || echo "::warning::No edition was made."
          fi
      - name: Commit the content
        run: |
          git add --all content
          if ! git diff --cached --quiet; then
            git config user.name "github-actions[bot]"
            git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
            git commit --quiet --message "Update the digest"
            # Somebody may have pushed in the meantime.
            for _ in 1 2 3; do
              git push && exit 0
              git pull --no-rebase --no-commit || git rev-parse --quiet --verify MERGE_HEAD
              papershelf reconcile
              git add --all content
              git commit --quiet --allow-empty --message "Merge what was pushed in the meantime"
            done
            git push
          fi

  build:
    needs: update
    if: ${{ !cancelled() && needs.update.result != 'failure' }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v5
        with:
          # The branch as it is now, with the commit of the job above.
          ref: ${{ github.ref }}
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Papershelf
        run: |
          python -m pip install .
      - name: Try the inbox of a pull request
        if: github.event_name == 'pull_request'
        run: |
          mkdir -p inbox
          papershelf ingest inbox
      - name: Keep the vectors and their model between runs
        # Set the repository variable EMBEDDINGS to any value, for better related papers and recommendations.
        if: vars.EMBEDDINGS
        uses: actions/cache@v4
        with:
          path: |
            .papershelf-vectors
            ~/.cache/huggingface
          key: vectors-${{ github.run_id }}
          restore-keys: vectors-
      - name: Embed the new papers
        if: vars.EMBEDDINGS
        run: |
          python -m pip install '.[embeddings]'
          papershelf embed || echo "::warning::Some papers have no vector. The site is built from their words."
      - id: pages
        if: github.event_name != 'pull_request'
        uses: actions/configure-pages@v6
      - name: Build and check
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
        run: |
          papershelf build --base-url "${BASE_URL:-https://example.org/preview/}"
          papershelf check
      - if: github.event_name != 'pull_request'
        uses: actions/upload-pages-artifact@v5
        with:
          path: public

  deploy:
    if: github.event_name != 'pull_request'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

  # Once the site is published, a source that has failed for three days fails the run.
  sources:
    needs: deploy
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.ref }}
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Papershelf
        run: |
          python -m pip install .
      - name: Check the sources
        run: |
          papershelf sources
