"""Watching a battle again. It shows the changes that were recorded, and runs no rule."""
