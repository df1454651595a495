"""Armies: their entries, their limits and their pieces."""
