"""How the bots play this rule set. Worth is counted in army points throughout."""

from game.engine.ruleset import Bot
from game.rules.epic.tactics.baseline import baseline
from game.rules.epic.tactics.normal import normal

TACTICS: dict[str, Bot] = {"baseline": baseline, "normal": normal}
