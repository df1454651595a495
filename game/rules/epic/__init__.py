"""Emperor Titans, on the base rules of Epic: Armageddon."""

from game.rules.epic.ruleset import Epic

RULESET = Epic()
