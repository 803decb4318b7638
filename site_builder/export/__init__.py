"""Writing papers in other tools' formats, so that ingesting the result gives the same papers."""
