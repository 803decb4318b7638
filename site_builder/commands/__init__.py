"""One file for each command. Each has a short function that returns a report, and none prints."""
