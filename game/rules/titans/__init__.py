"""Titans, Dreadnoughts, vehicles and infantry, on the second edition's base rules."""

from game.rules.titans.ruleset import Titans

RULESET = Titans()
