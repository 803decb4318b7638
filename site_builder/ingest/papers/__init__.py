"""The papers on file, and the steps that change them: placing entries, the owner's decisions, and forgetting."""
