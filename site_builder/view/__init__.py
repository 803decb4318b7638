"""Papers and editions as readers see them, shared by the site and the exports."""
