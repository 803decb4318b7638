"""A formula is shown right or as its source, never wrong: as MathML on a page, and as plain text elsewhere."""
