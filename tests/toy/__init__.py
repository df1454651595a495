"""A tiny rule set that uses every part of the engine. The `with_toy` fixture puts it in the catalog."""

from pathlib import Path

from game.bots.players import decide
from game.content.formats.documents import Document
from game.content.profiles import read_profiles
from game.content.scenarios import setup_from
from game.engine.battle import Battle
from tests.toy.ruleset import Toy

FOLDER = Path(__file__).parent
SCENARIO = FOLDER / "maps" / "toy-scrap.toml"
TOY = Toy()
RULESETS = {TOY.id: TOY}


def setup():
    return setup_from(Document(SCENARIO), RULESETS, read_profiles(FOLDER / "assets" / "toy", TOY))


def battle(seed=1):
    return Battle(TOY, setup(), seed)


def play(battle, answers=None, level="normal"):
    """Let a bot give this many answers, or finish the battle."""
    stop = None if answers is None else battle.answers + answers
    while battle.decision and battle.answers != stop:
        battle.answer(decide(battle, level))
    return battle
