"""This folder alone knows what a citation is made of: names, identifiers, dates, pages, venues, references and TeX."""
