"""How the bots play this rule set."""

from game.engine.ruleset import Bot

TACTICS: dict[str, Bot] = {}
