"""Guns, their targets and their volleys."""
