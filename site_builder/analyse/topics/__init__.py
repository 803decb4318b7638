"""Papers are sorted into topics by rule, and topics are found in the papers themselves."""
