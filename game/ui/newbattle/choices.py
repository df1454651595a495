"""What every screen that starts a battle offers and says: the players, the rule sets, and a scenario's size."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from game import catalog
from game.bots.players import HUMAN, levels, usual_bot
from game.engine.ruleset import RuleSet
from game.engine.setup import Setup
from game.ui import lengths
from game.ui.kit.dialogs import Message
from game.ui.kit.forms import Item

if TYPE_CHECKING:
    from game.ui.app import App

_MOST_PROBLEMS = 6


def player_items(ruleset: RuleSet) -> list[Item[str]]:
    """A human, and then the bots from the weakest."""
    return [Item(player, player.capitalize()) for player in (HUMAN, *levels(ruleset))]


def seated(player: str, ruleset: RuleSet) -> str:
    """Who keeps a seat when the rule set changes: its usual bot, if it lacks this one."""
    return player if player in (HUMAN, *levels(ruleset)) else usual_bot(ruleset)


def ruleset_items() -> list[Item[str]]:
    return [Item(name, ruleset.title) for name, ruleset in catalog.rulesets().items()]


def unit_count(setup: Setup) -> int:
    return sum(len(army.units) for army in setup.scenario.armies)


def table_size(setup: Setup) -> str:
    return lengths.by(setup.scenario.table.size, catalog.rulesets()[setup.scenario.ruleset].length_unit)


def refuse_start(app: "App", problems: Sequence[str]) -> None:
    more = len(problems) - _MOST_PROBLEMS
    lines = [*problems[:_MOST_PROBLEMS], *[f"And {more} more."] * (more > 0)]
    app.open(Message(app, "The battle cannot start yet", "\n".join(lines)))
