"""Asking a bot for its answer, and search in slices. Each rule set brings its own tactics."""
