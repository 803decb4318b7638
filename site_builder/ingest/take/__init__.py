"""Taking read dumps in: choosing the entries that are wanted, adding or syncing them, and reporting on it."""
