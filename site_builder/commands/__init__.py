"""Each command has a short function here that returns a report. None prints."""
