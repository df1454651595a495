"""Voidships: fleet actions in inches, with the special weapons and the three fields."""

from game.rules.fleet.ruleset import Fleet

RULESET = Fleet()
