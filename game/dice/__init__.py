"""Dice expressions, rolls, the seeded stream and odds. Knows no rule."""
