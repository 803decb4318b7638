"""What git has done to content/. This is the only code that runs git."""
