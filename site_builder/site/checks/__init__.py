"""What `check` asks of a built site."""
