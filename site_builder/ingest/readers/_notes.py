"""Telling a person's notes from the remarks that databases and reference managers put into the same field."""

import re

_MACHINE_REMARK = re.compile(
    r"""(?: arxiv (?:[ ]preprint|[ ]?id)? | \\?_eprint | doi | pmid | pmcid | is[bs]n | oclc
          | publisher(?:[ ]copyright)? | place | number | version(?:[ ]number)? | conference[ ]name | event-[a-z]+
          | container-title | issue
          | journal[ ]abbreviation | (?:series|book)[ ]title | page[ ]version[ ]id | num[ ]pages | section
          | citation[ ]key | tex\.\w+ | zscc | mag[ ]id | (?:ads[ ])?bibcode | google-books-id | export[ ]date
          | funding[ ]information | times[ ]cited | query[ ]date | (?:last[ ])?accessed(?:[ ]on)? | available[ ]at
        ) [ ]? :
      | cited[ ]by (?:[ ]\(since[ ]\d+\))? [: ]+ \d | \d+[ ]cites?: | \d+[ ]citations[ ]\(  # Scopus and the like
      | arxiv[ ]preprint[ ]\d | pmid[ ]\d
      | (?:copyright|last[ ]updated|document[ ]feature|SubjectsTermNotLitGenreText)[ ]-[ ]    # ProQuest
      | accession[ ]number:                                                                   # EBSCO
      | (?:https?://|doi[ ]10\.)\S+$""",
    re.VERBOSE | re.IGNORECASE,
)


def sorted_out(lines: list[str]) -> list[tuple[str, object]]:
    """One note as fields. Its remarks are not kept, but may still name the paper's identifiers."""
    remarks: list[str] = []
    words: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        (remarks if _MACHINE_REMARK.match(line) else words).append(line)
    fields: list[tuple[str, object]] = [("extra", remarks), ("source notes", [" ".join(words)] if words else [])]
    return fields + [("doi", remark) for remark in remarks if remark.lower().startswith("doi")]
