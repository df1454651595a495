"""The siege of a fortress, on the seventh edition's base rules."""

from game.rules.siege.ruleset import Siege

RULESET = Siege()
