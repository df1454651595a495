"""How the bots play this rule set. Worth is counted in fleet points throughout."""

from game.engine.ruleset import Bot
from game.rules.fleet.tactics.baseline import baseline
from game.rules.fleet.tactics.easy import easy
from game.rules.fleet.tactics.hard import hard
from game.rules.fleet.tactics.normal import normal

TACTICS: dict[str, Bot] = {"baseline": baseline, "easy": easy, "normal": normal, "hard": hard}
