"""A paper's file, and which parts of it are the owner's."""
