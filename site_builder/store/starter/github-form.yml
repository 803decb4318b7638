# Written by `papershelf init --ci github`. You may reword all but the ids.
# If you change the first label, change it in ../workflows/suggestion.yml too.
name: Suggest a paper
description: Propose a paper for the digest.
title: A paper for the digest
body:
  - type: input
    id: link
    attributes:
      label: Link to the paper
      description: One paper's address, DOI or arXiv identifier.
    validations:
      required: true
  - type: input
    id: topic
    attributes:
      label: Section
      description: If you know it, the topic or section in which it belongs.
  - type: textarea
    id: why
    attributes:
      label: Why is it worth reading?
      description: A few sentences of plain text. If the editors take the paper, this is published with it.
  - type: input
    id: name
    attributes:
      label: Your name
      description: It signs your note, together with your GitHub account.
