"""Tell a person's notes from the remarks that databases and reference managers put into the same field."""

import re

_MACHINE_REMARK = re.compile(
    r"""(?: arxiv (?:[ ]preprint|[ ]?id)? | \\?_eprint | doi | pmid | pmcid | is[bs]n | oclc | (?:ads[ ])?bibcode
          | publisher(?:[ ]copyright)? | conference[ ]name | event-[a-z]+ | container-title | journal[ ]abbreviation
          | (?:series|book)[ ]title | page[ ]version[ ]id | num[ ]pages | version[ ]number | citation[ ]key | tex\.\w+
          | mr | zbl | library[ ]catalog
          | zscc | mag[ ]id | google-books-id | export[ ]date | funding[ ]information | times[ ]cited | query[ ]date
          | accession[ ]number | (?:last[ ])?accessed(?:[ ]on)? | available[ ]at
        ) [ ]? :
      | (?:place|number|issue|version|section|type|page) : (?:[ ]\S+){1,3} $  # A person may start a sentence so.
      | cited[ ]by (?:[ ]\(since[ ]\d+\))? [: ]+ \d                 # Scopus
      | \d+[ ]cites?: | \d+[ ]citations[ ]\(                        # Zotero's add-ons
      | (?:copyright|last[ ]updated|document[ ]feature|SubjectsTermNotLitGenreText)[ ]-[ ]  # ProQuest
      | arxiv[ ]preprint[ ]\d | pmid[ ]\d | (?:https?://|doi[ ]10\.)\S+$""",
    re.VERBOSE | re.IGNORECASE,
)


def sorted_out(lines: list[str]) -> dict[str, object]:
    """Split one note into fields. Its remarks are not kept, but may still name the paper's identifiers."""
    remarks: list[str] = []
    words: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        (remarks if _MACHINE_REMARK.match(line) else words).append(line)
    doi = next((remark for remark in remarks if remark.lower().startswith("doi")), "")
    return {"own_remarks": remarks, "source_notes": [" ".join(words)] if words else [], "doi": doi}
