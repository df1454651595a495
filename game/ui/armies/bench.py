"""An army that is being built: its edits, their undo, and what the rules say of it. Every edit is saved at once."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from game import catalog
from game.content import forces
from game.content.armies import ArmyList, army_profiles, unknown_ids
from game.content.errors import ContentError, disk_error
from game.content.folders import slug, unused_file
from game.content.formats.writing import keep_if_commented
from game.engine.hooks.recruiting import Entry, Units, carrier_of, free_name, with_units
from game.engine.setup import SIDES, Problem, Setup
from game.limits import MOST_UNITS
from game.slices import Sliced

POINTS_STEP = 250


class Terms(Struct, frozen=True):
    """The army is judged for a side of one of the bench's scenarios, or else for any game: `capped` or open."""

    side: int = 0
    scenario: int | None = None
    capped: bool = False


class Breach(Struct, frozen=True):
    unit: int | None  # None if it is the whole army's
    cause: str
    rule: str


def stored(army: ArmyList[Any], path: Path, old_name: str) -> Path:
    """A file that was named after the army follows its new name."""
    if slug(army.name) == slug(old_name) or not path.stem.startswith(slug(old_name)):
        return catalog.store_army(army, path)
    new = catalog.store_army(army, unused_file(path.parent, army.name))
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise disk_error("removed", path, error) from error
    return new


class Bench:
    def __init__(self, path: Path, army: ArmyList[Any], scenarios: Iterable[Setup]) -> None:
        self.path, self.army = path, army
        self.ruleset = catalog.rulesets()[army.ruleset]
        self.recruiting = self.ruleset.recruiting
        self.scenarios = [setup for setup in scenarios if setup.scenario.ruleset == army.ruleset]
        self.profiles = army_profiles(self.ruleset, army)
        self.offers = self.recruiting.offers(self.profiles)
        self.chosen: int | None = 0 if army.units else None
        self.unsaved = ""  # why the last edit could not be stored
        self.notice = ""  # about the file, until the player is told
        self.undos: list[tuple[ArmyList[Any], int | None]] = []
        self.redos: list[tuple[ArmyList[Any], int | None]] = []
        self._saved_name = army.name
        roomiest = max(self.scenarios, key=lambda it: math.prod(it.scenario.table.size))
        self.yard = self._emptied(roomiest)
        self.terms, self.target = Terms(), self.recruiting.usual_points
        self._price()
        self.target = max(self.target, math.ceil(self.points / POINTS_STEP) * POINTS_STEP)
        self.judge(min((Terms(side) for side in SIDES), key=lambda terms: len(self._breaches(terms))))

    @property
    def units(self) -> Units:
        return self.army.units

    @property
    def points(self) -> int:
        return sum(filter(None, self.costs))

    @property
    def sound(self) -> Units:
        """Those whose profiles exist. A house rule that made one may since have been removed."""
        return tuple(unit for unit, cost in zip(self.units, self.costs, strict=True) if cost is not None)

    def cost(self, unit: Entry) -> int:
        return self.recruiting.cost(self.profiles, unit)

    def judge(self, terms: Terms, target: int | None = None) -> None:
        self.terms, self.target = terms, target or self.target
        self.breaches = self._breaches(terms)

    def add(self, unit: Entry) -> None:
        if len(self.units) >= MOST_UNITS:
            raise ContentError(f"An army has {MOST_UNITS} units at most.")
        self.recruit((*self.units, replace(unit, name=free_name(unit.name, self.units))), len(self.units))

    def copy(self, number: int) -> None:
        unit = self.recruiting.unplaced(self.units[number])
        self.add(replace(unit, aboard="") if carrier_of(unit) else unit)

    def change(self, number: int, unit: Entry) -> None:
        """Its passengers follow a change of name."""
        old, others = self.units[number], (*self.units[:number], *self.units[number + 1 :])
        if unit.name != old.name:
            unit = replace(unit, name=free_name(unit.name or old.name, others))
        units = _reseated(others, old.name, unit.name)
        self.recruit((*units[:number], unit, *units[number:]), number)

    def remove(self, number: int) -> None:
        units = _reseated((*self.units[:number], *self.units[number + 1 :]), self.units[number].name, "")
        self.recruit(units, min(number, len(units) - 1) if units else None)

    def move(self, number: int, way: int) -> None:
        units, place = list(self.units), max(0, min(len(self.units) - 1, number + way))
        units.insert(place, units.pop(number))
        self.recruit(tuple(units), place)

    def rename(self, name: str) -> None:
        self._edit(replace(self.army, name=name or self.army.name), self.chosen)

    def recruit(self, units: Units, chosen: int | None) -> None:
        self._edit(replace(self.army, units=units), chosen)

    def filled(self, faction: str, seed: int) -> Sliced[Units]:
        """The army with units added up to the target."""
        if len(self.sound) < len(self.units):
            raise ContentError("Remove the units whose profiles are unknown first.")
        side, setup = self.terms.side, self._setup(self.terms)
        if self.terms.scenario is None and not self.terms.capped:  # a siege always has an allowance
            setup = self.recruiting.agree(setup, side, self.target) if self.recruiting.roles else setup
        picked = yield from forces.pick_force(self.ruleset, setup, side, self.target, seed, faction, self.units)
        return tuple(map(self.recruiting.unplaced, picked.setup.scenario.armies[side].units))

    def undo(self) -> None:
        if self.undos:
            self.redos.append((self.army, self.chosen))
            self._become(*self.undos.pop())

    def redo(self) -> None:
        if self.redos:
            self.undos.append((self.army, self.chosen))
            self._become(*self.redos.pop())

    def save(self) -> None:
        try:
            self.notice = keep_if_commented(self.path) or self.notice
            self.path, self._saved_name, self.unsaved = (
                stored(self.army, self.path, self._saved_name),
                self.army.name,
                "",
            )
        except ContentError as error:
            self.unsaved = str(error)

    def _edit(self, army: ArmyList[Any], chosen: int | None) -> None:
        if army != self.army:
            self.undos.append((self.army, self.chosen))
            self.redos.clear()
            self._become(army, chosen)

    def _become(self, army: ArmyList[Any], chosen: int | None) -> None:
        self.army, self.chosen = army, chosen
        self.save()
        self._price()
        self.judge(self.terms)

    def _price(self) -> None:
        unknown = {problem.place[1] for problem in unknown_ids(self.ruleset, self.army)}
        self.costs = [None if number in unknown else self._cost_if_any(unit) for number, unit in enumerate(self.units)]

    def _cost_if_any(self, unit: Entry) -> int | None:
        try:
            return self.cost(unit)
        except (LookupError, StopIteration):  # its breach says which name is wrong
            return None

    def _emptied(self, setup: Setup) -> Setup:
        return replace(with_units(with_units(setup, 0, ()), 1, ()), profiles=self.profiles)

    def _setup(self, terms: Terms) -> Setup:
        if terms.scenario is not None:
            return self._emptied(self.scenarios[terms.scenario])
        manned = with_units(self.yard, terms.side, self.sound)
        return self.recruiting.agree(manned, terms.side, self.target if terms.capped else None)

    def _breaches(self, terms: Terms) -> list[Breach]:
        problems = forces.broken_limits(self.ruleset, self._setup(terms), terms.side, self.units)
        breaches = [Breach(unit_at_fault(problem), problem.cause, problem.rule) for problem in problems]
        if terms.capped and self.points > self.target and not self.recruiting.caps_points:
            breaches.append(Breach(None, f"the army costs {self.points:,} points, over your {self.target:,}", ""))
        return breaches


def unit_at_fault(problem: Problem) -> int | None:
    return int(problem.place[3]) if problem.place[2:3] == ("units",) and problem.place[3:] else None


def sentence(cause: str) -> str:
    return cause[:1].upper() + cause[1:].replace("`", "") + "." * (not cause.endswith((".", "?")))


def _reseated(units: Sequence[Entry], old: str, new: str) -> Units:
    return tuple(replace(unit, aboard=new) if carrier_of(unit) == old else unit for unit in units)
