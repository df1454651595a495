"""Practising: a hint, an attempt at a puzzle, and a pupil's way through a guided battle."""
