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
          [ -n "$(find inbox -type f ! -path '*/.*' 2>/dev/null)" ] || exit 0
          papershelf ingest inbox || find inbox -type f ! -path '*/.*' ! -name cite.bib -exec papershelf ingest {} \;
      - name: Fetch new papers, and complete them
        env:
          NCBI_API_KEY: ${{ secrets.NCBI_API_KEY }}
        run: |
          papershelf fetch --remember-failures || echo "::warning::A source failed. The next run catches up on it."
          timeout 10m papershelf enrich || echo "::warning::Not all papers were looked up. The next run goes on."
      - name: Make the scheduled edition
        # Set the repository variable EDITION_DAY to daily, a weekday such as Fri, or a day of the month such as 1.
        # The edition is left as a draft, unless the variable EDITION_UNREAD is true.
        if: github.event_name == 'schedule'
        env:
          EDITION_DAY: ${{ vars.EDITION_DAY }}
          EDITION_UNREAD: ${{ vars.EDITION_UNREAD }}
        run: papershelf ci edition || echo "::warning::No edition was made."
      - name: Commit the content
        id: commit
        run: papershelf ci save content || echo "unsaved=true" >> "$GITHUB_OUTPUT"
      - name: Write the list into the README
        # It does so only if `readme` is set in content/site.yml.
        if: steps.commit.outputs.unsaved != 'true'
        run: papershelf ci readme || echo "::warning::The README was not updated."

  build:
    needs: update
    if: ${{ !cancelled() && needs.update.result != 'failure' }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    outputs:
      commit: ${{ steps.checkout.outputs.commit }}
      base_url: ${{ steps.pages.outputs.base_url }}
    steps:
      - id: checkout
        uses: actions/checkout@v5
        with:
          # The branch as it is now, with the commit of the job above.
          ref: ${{ github.ref }}
          persist-credentials: false
          fetch-depth: 2
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Papershelf
        run: |
          python -m pip install @SOURCE@
      - name: Check the papers that a pull request adds
        if: github.event_name == 'pull_request'
        run: papershelf ci check --since HEAD^
      - name: Try the inbox of a pull request
        if: github.event_name == 'pull_request'
        run: |
          [ -n "$(find inbox -type f ! -path '*/.*' 2>/dev/null)" ] || exit 0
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

  # Editions go out once their pages are up. Each channel is set up by its repository secrets.
  send:
    needs: [build, deploy]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ needs.build.outputs.commit }}
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Papershelf
        run: |
          python -m pip install @SOURCE@
      - name: Send the new editions, and commit the record
        env:
          BASE_URL: ${{ needs.build.outputs.base_url }}
          BEFORE: ${{ github.event.before || github.sha }}
          PAPERSHELF_SMTP_URL: ${{ secrets.PAPERSHELF_SMTP_URL }}
          PAPERSHELF_MAIL_TO: ${{ secrets.PAPERSHELF_MAIL_TO }}
          PAPERSHELF_MAIL_FROM: ${{ secrets.PAPERSHELF_MAIL_FROM }}
          PAPERSHELF_SLACK_URL: ${{ secrets.PAPERSHELF_SLACK_URL }}
          PAPERSHELF_DISCORD_URL: ${{ secrets.PAPERSHELF_DISCORD_URL }}
        run: papershelf ci send --since "$BEFORE" --base-url "$BASE_URL"
      - name: Check the sources
        # One that has failed for three days fails the run, and holds up neither the site nor its editions.
        if: ${{ !cancelled() }}
        run: papershelf sources

  # A push that was refused fails the run, and does not keep the site from being published.
  saved:
    needs: update
    if: needs.update.outputs.unsaved
    runs-on: ubuntu-latest
    steps:
      - name: Report the refused push
        run: |
          echo "::error::The content was not pushed. Check that the workflow may push to this branch."
          exit 1
