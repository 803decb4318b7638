# The version of the files in content/. Papershelf changes it; you need not.
format: 3

title: @TITLE@
description: A digest of research papers.

# The language of the theme: en, de, zh, or one that you add with `papershelf messages`.
# language: de

# The address of the published site. Feeds and the sitemap need it; CI sets it by itself.
# base_url: https://example.org/digest/

# Whose limits `papershelf check` applies: github, gitlab, readthedocs or cloudflare.
host: @HOST@

# Which new papers `ingest` and `fetch` take, as a query for `papershelf list`. Without it they take all.
# keep: topic:kv-cache OR "speculative decoding"

# Of those, only the 15 that are most like your picks, or like the papers of another query.
# keep_top: 15
# keep_like: tag:favourites

# A reference manager's notes, and its own tags and collections, stay out of content/ unless you take them.
# Tags are shown on the site, and notes can be read by anyone who can see the repository.
# take: [notes, tags]

# Your name, which heads your notes, and the site's look. The images are files in static/.
# author: Ada Example
# accent: "#a03c14"
# logo: logo.svg
# preview_image: preview.png
# menu:
#   Our lab: https://example.org/

# Where "Suggest a paper" leads: a form, or a mail address.
# suggest_url: mailto:ada@example.org

# For a catalogue: the table of contents as the home page, and the file into which CI writes the list.
# home: contents
# readme: README.md

# What `papershelf fetch` reads.
# sources:
#   arxiv_categories: [cs.DC, cs.PF]
#   arxiv_queries:
#     - 'abs:"speculative decoding"'
#   hf_daily: true
#   hf_searches: [GPU kernels]
#   pubmed_queries:
#     - 'sepsis[Title] AND biomarkers'
#   biorxiv_categories: [cell_biology]
#   journals: [1234-5679]
#   contact_email: ada@example.org
#   feeds:
#     - https://rss.arxiv.org/rss/cs.AR
