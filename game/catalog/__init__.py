"""What can be played, and starting a battle of it. The window and the commands use the names listed here."""

from pathlib import Path
from secrets import randbelow

from game.bots.players import HUMAN, levels
from game.catalog.built_in import house_rules, shipped
from game.catalog.installed import rulesets
from game.catalog.own import army_file, load_army, load_draft, own_armies, own_scenarios, store_army, store_scenario
from game.catalog.sources import load, load_setup, open_table
from game.catalog.variants import army_problems, with_armies, with_army, with_options
from game.content.errors import ContentError
from game.content.house import HouseRules
from game.engine.battle import Battle
from game.engine.ruleset import RuleSet
from game.engine.setup import Setup
from game.saves import Game

__all__ = [
    "Game",
    "HouseRules",
    "army_file",
    "army_problems",
    "begun",
    "check_players",
    "house_rules",
    "load",
    "load_army",
    "load_draft",
    "load_setup",
    "new_battle",
    "new_seed",
    "open_battle",
    "open_table",
    "own_armies",
    "own_scenarios",
    "rulesets",
    "shipped",
    "store_army",
    "store_scenario",
    "with_armies",
    "with_army",
    "with_options",
]


def new_seed() -> int:
    return randbelow(10**9)


def new_battle(setup: Setup, seed: int | None = None) -> Battle:
    return Battle(rulesets()[setup.scenario.ruleset], setup, new_seed() if seed is None else seed)


def open_battle(source: str | Path, seed: int | None = None) -> Game:
    """A scenario starts with this seed, or a fresh one. A save always resumes with its own."""
    return begun(load(source), seed, source)


def begun(loaded: Setup | Game, seed: int | None, source: str | Path) -> Game:
    if isinstance(loaded, Game):
        return loaded
    try:
        return Game(new_battle(loaded, seed))
    except Exception as error:
        raise ContentError(f"the battle cannot start ({type(error).__name__}: {error})", source) from error


def check_players(ruleset: RuleSet, players: tuple[str, ...], humans: bool = True) -> None:
    known = (HUMAN, *levels(ruleset)) if humans else levels(ruleset)
    for player in players:
        if player not in known:
            kind = "player" if humans else "bot"
            raise ContentError(f"'{player}' is not a {kind} for {ruleset.id}; choose from {', '.join(known)}")
