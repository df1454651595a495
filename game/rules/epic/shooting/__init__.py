"""Direct fire, barrages and overwatch."""
