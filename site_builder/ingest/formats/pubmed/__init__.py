"""Read PubMed's three formats. Its CSV is read as a table, and its summaries as references."""

from site_builder.ingest.formats.pubmed.abstracts import READER as ABSTRACTS_READER
from site_builder.ingest.formats.pubmed.medline import READER as MEDLINE_READER
from site_builder.ingest.formats.pubmed.xml_articles import READER as XML_READER

__all__ = ["ABSTRACTS_READER", "MEDLINE_READER", "XML_READER"]
