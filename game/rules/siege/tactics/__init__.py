"""How the bots play this rule set. Worth is counted in army points throughout."""

from game.engine.ruleset import Bot
from game.rules.siege.tactics.hard import hard
from game.rules.siege.tactics.rote import baseline, easy, normal

TACTICS: dict[str, Bot] = {"baseline": baseline, "easy": easy, "normal": normal, "hard": hard}
