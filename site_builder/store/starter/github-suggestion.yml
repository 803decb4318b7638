# Written by `papershelf init --ci github`. In the repository's settings, under Actions > General,
# switch on "Allow GitHub Actions to create and approve pull requests".
# Anybody can start this workflow, so give it no secret, and never put the issue's text into a `run:`.
name: Take a suggestion

on:
  issues:
    types: [opened, edited]

permissions: {}

jobs:
  suggestion:
    if: >-
      github.event.issue.state == 'open' && contains(github.event.issue.body, '### Link to the paper')
      && (github.event.action == 'opened' || github.event.changes.body)
    runs-on: ubuntu-latest
    timeout-minutes: 10
    concurrency: suggestion-${{ github.event.issue.number }}
    permissions:
      contents: write
      issues: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Papershelf
        run: |
          python -m pip install @SOURCE@
      - name: Add the paper and open a pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: papershelf ci suggestion
      - name: Own up to a failure
        if: failure()
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          ISSUE: ${{ github.event.issue.number }}
        run: gh issue comment "$ISSUE" --body "Thank you. Something failed on our side, so this is left to the editors."
