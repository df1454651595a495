"""How the bots play this rule set. Worth is counted in army points throughout."""

from game.engine.ruleset import Bot
from game.rules.siege.tactics.commander import baseline, normal

TACTICS: dict[str, Bot] = {"baseline": baseline, "normal": normal}
