"""The only code that forks, packs or caches, and the calls through which every file is written."""
