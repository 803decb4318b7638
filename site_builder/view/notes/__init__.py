"""What the owner writes in Markdown: notes, pages and editions. Raw HTML is always text."""
