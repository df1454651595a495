"""How the bots play this rule set. Worth is counted in army points throughout."""

from game.engine.ruleset import Bot
from game.rules.siege.tactics.commander import baseline, easy, normal
from game.rules.siege.tactics.general import hard

TACTICS: dict[str, Bot] = {"baseline": baseline, "easy": easy, "normal": normal, "hard": hard}
