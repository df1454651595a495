"""Moves, charges and transports."""
