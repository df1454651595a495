"""Bots in general. Each rule set brings its own tactics."""
