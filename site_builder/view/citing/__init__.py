"""What citations are made of, for a paper's page and for the exports alike."""
