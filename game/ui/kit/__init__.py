"""A small immediate-mode widget kit: each frame draws its widgets and records where they can be clicked."""
