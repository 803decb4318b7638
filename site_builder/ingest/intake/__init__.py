"""Taking read dumps in: choosing the entries that are wanted, absorbing or syncing them, and reporting on it."""
