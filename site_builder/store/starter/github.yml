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
    outputs:
      unsaved: ${{ steps.commit.outputs.unsaved }}
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.ref }}
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Papershelf
        run: |
          python -m pip install @SOURCE@
      - name: Ingest the inbox
        # If one file is refused, the others are ingested one by one.
        run: |
          mkdir -p inbox
          papershelf ingest inbox || find inbox -type f ! -path '*/.*' ! -name cite.bib -exec papershelf ingest {} \;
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
        id: commit
        run: |
          push_content() {
            # Somebody may have pushed in the meantime.
            for _ in 1 2 3; do
              git push && return
              git pull --no-rebase --no-commit || git rev-parse --quiet --verify MERGE_HEAD || return
              papershelf reconcile || return
              git add --all content
              git commit --quiet --allow-empty --message "Merge what was pushed in the meantime" || return
            done
            git push
          }
          git add --all content
          if ! git diff --cached --quiet; then
            git config user.name "github-actions[bot]"
            git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
            git commit --quiet --message "Update the digest"
            if ! push_content; then
              echo "::warning::The content could not be pushed. The site is built from the branch as it is."
              echo "unsaved=true" >> "${GITHUB_OUTPUT:-/dev/null}"
            fi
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
          python -m pip install @SOURCE@
      - name: Try the inbox of a pull request
        if: github.event_name == 'pull_request'
        run: |
          mkdir -p inbox
          papershelf ingest inbox
      - name: Keep the vectors and their model between runs
        # Set the repository variable EMBEDDINGS to any value, for better related papers and recommendations.
        if: vars.EMBEDDINGS
        uses: actions/cache@v5
        with:
          path: |
            .papershelf-vectors
            ~/.cache/huggingface
          key: vectors-${{ github.run_id }}
          restore-keys: vectors-
      - name: Embed the new papers
        if: vars.EMBEDDINGS
        run: |
          python -m pip install @EMBEDDINGS@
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

  # A push that was refused fails the run, and does not keep the site from being published.
  saved:
    needs: update
    if: needs.update.outputs.unsaved
    runs-on: ubuntu-latest
    steps:
      - name: Report the refused push
        env:
          UNSAVED: ${{ needs.update.outputs.unsaved }}
        run: |
          if [ -n "${UNSAVED:-}" ]; then
            echo "::error::The content was not pushed. Check that the workflow may push to this branch."
            exit 1
          fi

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
          python -m pip install @SOURCE@
      - name: Check the sources
        run: |
          papershelf sources
