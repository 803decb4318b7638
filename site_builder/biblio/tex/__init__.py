"""All that Papershelf knows of TeX. `symbols` and `scripts` serve the others.

Reading dumps: `prose`, `bibtex_values` and `from_mathml`.
Showing a formula: `standard_form`, then `to_mathml`, then `plain`. It is shown right or as its source, never wrong.
Writing BibTeX: `writing` and `safe_formulas`.
"""
