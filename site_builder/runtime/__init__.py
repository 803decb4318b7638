"""No other code forks, packs or caches, and every file is written through these calls."""
