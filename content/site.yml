# The version of the files in content/. Papershelf changes it; you need not.
format: 3

title: Efficient ML
description: An example digest of papers on making machine learning cheaper, with model-written summaries.

# The address of the published site. Feeds and the sitemap need it; CI sets it by itself.
# base_url: https://example.org/digest/

# Whose limits `papershelf check` applies: github, gitlab, readthedocs or cloudflare.
host: github

# What `papershelf fetch` reads.
# sources:
#   arxiv_categories: [cs.DC, cs.PF]
#   arxiv_queries:
#     - 'abs:"speculative decoding"'
#   hf_daily: true
#   hf_searches: [GPU kernels]
#   feeds:
#     - https://rss.arxiv.org/rss/cs.AR
