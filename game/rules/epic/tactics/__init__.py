"""How the bots play this rule set. Worth is counted in army points throughout."""

from game.engine.ruleset import Bot
from game.rules.epic.tactics.baseline import baseline
from game.rules.epic.tactics.easy import easy
from game.rules.epic.tactics.hard import hard
from game.rules.epic.tactics.normal import normal

TACTICS: dict[str, Bot] = {"baseline": baseline, "easy": easy, "normal": normal, "hard": hard}
