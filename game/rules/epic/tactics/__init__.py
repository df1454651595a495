"""The bots."""

from game.engine.ruleset import Bot

TACTICS: dict[str, Bot] = {}
