"""Harm as pure generators, and the referee who applies it to the table."""
