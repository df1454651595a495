"""Choosing an army: its loadouts, points and limits, and setting it on the table."""
