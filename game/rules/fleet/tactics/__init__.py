"""How the bots play this rule set. Worth is counted in fleet points throughout."""

from game.engine.ruleset import Bot
from game.rules.fleet.tactics.baseline import baseline
from game.rules.fleet.tactics.normal import normal

TACTICS: dict[str, Bot] = {"baseline": baseline, "normal": normal}
