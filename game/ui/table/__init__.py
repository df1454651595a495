"""The free table: no turns, and anything may be moved."""
