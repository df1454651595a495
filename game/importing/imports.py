"""From a file of another program to an army or a scenario of ours. Reading it is done in slices."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from game import catalog
from game.content.armies import ArmyList, army_profiles
from game.content.errors import ContentError, unknown
from game.content.folders import slug
from game.content.formats.lengths import length_from
from game.content.names import capitalised, plain_text, word
from game.content.profiles import load_profiles
from game.engine.hooks.drafting import PARTITION
from game.engine.hooks.rosters import Roster, RosterError
from game.engine.ruleset import RuleSet
from game.engine.setup import Setup
from game.importing import tables
from game.importing.battlescribe import is_roster, roster_from
from game.importing.sources import text_of, tree_of
from game.importing.vtt import Map, is_map, map_from
from game.importing.walls import terrain_of
from game.limits import LONGEST_NAME, LONGEST_PROSE
from game.slices import Sliced

T = TypeVar("T")
USUAL_CELL = "1in"
SUFFIXES = (".ros", ".rosz", ".json", ".dd2vtt", ".uvtt", ".df2vtt")
FORMATS = "a BattleScribe or New Recruit list (.ros, .rosz, .json) or a Universal VTT map (.dd2vtt, .uvtt, .df2vtt)"
_SLICE = 0.004


class ImportedArmy(Struct, frozen=True):
    army: ArmyList[Any]
    game: str
    sizes: tuple[int, ...]  # of each unit, in models
    costs: tuple[int, ...]
    warnings: tuple[str, ...]

    def store(self, path: Path) -> None:
        catalog.store_army(self.army, path)

    def summary(self) -> dict[str, Any]:
        totals = {"points": sum(self.costs), "models": sum(self.sizes)}
        return {"kind": "army", "ruleset": self.army.ruleset, **totals, "warnings": self.warnings}


class ImportedMap(Struct, frozen=True):
    setup: Setup
    plan: Map
    warnings: tuple[str, ...]

    def store(self, path: Path) -> None:
        catalog.store_scenario(replace(self.setup.scenario, id=slug(path.stem)), path)

    def summary(self) -> dict[str, Any]:
        cells = [int(side) if side.is_integer() else side for side in self.plan.cells]
        counts = {"walls": len(self.plan.walls), "doors": len(self.plan.doors)}
        return {"kind": "map", "cells": cells, **counts, "warnings": self.warnings}


def aside(work: Callable[[], T]) -> Sliced[T]:
    """On another thread, for work that cannot be sliced. It must touch no world."""
    pool = ThreadPoolExecutor(1)
    result = pool.submit(work)
    pool.shutdown(wait=False)
    while not wait([result], _SLICE).done:
        yield
    return result.result()


def read(path: Path) -> Roster | Map | None:
    """None if it is neither."""
    tree = tree_of(text_of(path), path)
    return roster_from(tree, path) if is_roster(tree) else map_from(tree, path) if is_map(tree) else None


def imported(path: Path, ruleset: str = "", cell: str = USUAL_CELL) -> Sliced[ImportedArmy | ImportedMap]:
    """Raises ContentError. The rule set and the cell's size are a map's."""
    source = yield from aside(lambda: read(path))
    if source is None:
        raise ContentError(f"this is not {FORMATS}", path)
    if isinstance(source, Roster):
        return (yield from army_of(source, path))
    return (yield from table_of(source, path, ruleset, cell))


def army_of(roster: Roster, path: Path) -> Sliced[ImportedArmy]:
    readers = {ruleset: ruleset.roster_reader for ruleset in catalog.rulesets().values() if ruleset.roster_reader}
    ruleset = next((ruleset for ruleset, reader in readers.items() if reader.reads(roster)), None)
    if ruleset is None:
        games = "; ".join(reader.games for reader in readers.values())
        game = roster.game or "a game that it does not name"
        raise ContentError(f"this list is for {game}. Lists can be imported for {games}", path)
    profiles = load_profiles(ruleset)
    try:
        made = yield from aside(lambda: readers[ruleset].convert(roster, profiles))
    except RosterError as error:
        raise ContentError(str(error), path) from None
    notes = "\n".join((f"Imported from a list for {roster.game or 'an unnamed game'}.", *made.warnings))
    if len(notes) > LONGEST_PROSE:
        raise ContentError(f"too much of the list is not understood: there are {len(made.warnings):,} warnings", path)
    army = ArmyList(ruleset=ruleset.id, name=roster.name, notes=notes, units=made.units, profiles=made.profiles)
    yield
    book = army_profiles(ruleset, army, lambda place, cause: ContentError(cause, path, place))
    costs = tuple(ruleset.recruiting.cost(book, unit) for unit in army.units)
    return ImportedArmy(army, roster.game, made.sizes, costs, made.warnings)


def map_rulesets() -> dict[str, RuleSet]:
    """Those that have walls. The first is the usual one."""
    return {name: ruleset for name, ruleset in catalog.rulesets().items() if PARTITION in ruleset.terrain_heights}


def table_of(plan: Map, path: Path, ruleset_id: str, cell_size: str) -> Sliced[ImportedMap]:
    known = map_rulesets()
    ruleset = known.get(word(ruleset_id) or next(iter(known)))
    if ruleset is None:
        raise ContentError(unknown("rule set for a map", ruleset_id, known))
    inch = ruleset.inch
    try:
        cell = length_from(cell_size, "in") * inch
    except ValueError as error:
        raise ContentError(str(error), "the cell size") from None
    title = " ".join(plain_text(path.name.partition(".")[0]).replace("_", " ").split())[:LONGEST_NAME].strip()
    try:
        tables.check_size(plan, cell, ruleset)
        terrain, of_walls = yield from aside(lambda: terrain_of(plan, cell, inch, ruleset.drafting.doorway))
        title = capitalised(title) or "Imported map"
        setup, of_table = yield from tables.scenario_of(ruleset, title, plan, cell, terrain)
    except ContentError as error:
        raise ContentError(error.cause, path) from None
    return ImportedMap(setup, plan, (*plan.warnings, *of_walls, *of_table))
