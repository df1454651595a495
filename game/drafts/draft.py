"""A scenario that is being edited, with its undo. It may break the rules, but it can always be written and read."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from game import catalog
from game.content.armies import ArmyList, enlisted, unknown_ids
from game.content.errors import ContentError, KeyPath
from game.content.formats.fields import plain
from game.content.formats.schemas import convert
from game.content.scenarios import record_from, scenario_schema
from game.drafts import edits
from game.drafts.landscape import generated
from game.drafts.layout import Layout, Thing, kind_of
from game.engine.hooks.drafting import DraftError, Plan, Term, Zone
from game.engine.hooks.recruiting import with_units
from game.engine.ruleset import RuleSet
from game.engine.setup import SIDES, Feature, Setup
from game.geometry.plane import Point, turn
from game.slices import Sliced, finished

_MOST_UNDO = 500


class _Step(Struct, frozen=True):
    setup: Setup
    loose: frozenset[int]
    waiting: frozenset[int]


class Draft:
    """The armies of the `loose` sides deploy themselves when the table changes under them, until a unit is moved.
    That takes a while, so they are `waiting` until `settling` has run.

    An edit is one step of undo, and so are all those between `grab` and `release`: a drag.
    """

    def __init__(self, setup: Setup, loose: bool = False) -> None:
        self.ruleset = catalog.rulesets()[setup.scenario.ruleset]
        self.drafting = self.ruleset.drafting
        self.layout = Layout(self.ruleset, setup)
        self.loose = frozenset(SIDES if loose else ())
        self.waiting: frozenset[int] = frozenset()
        self.layout.world  # noqa: B018  it raises now if it cannot be laid out
        self._undo: list[_Step] = []
        self._redo: list[_Step] = []
        self._grabbed: _Step | None = None

    @property
    def setup(self) -> Setup:
        return self.layout.setup

    @property
    def scenario(self) -> Plan:
        return self.layout.scenario

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    @property
    def is_held(self) -> bool:
        return self._grabbed is not None

    def undo(self) -> None:
        self._travel(self._undo, self._redo, "undo")

    def redo(self) -> None:
        self._travel(self._redo, self._undo, "redo")

    def grab(self) -> None:
        self._grabbed = self._grabbed or self._step

    def release(self) -> None:
        """A loose army is to deploy again if its zone has moved, or if a unit can no longer stand where it is."""
        before, self._grabbed = self._grabbed, None
        if before is None or before == self._step:
            return
        self._undo, self._redo = [*self._undo[1 - _MOST_UNDO :], before], []
        zones = zip(SIDES, before.setup.scenario.armies, self.scenario.armies, strict=True)
        self.waiting = self.loose & (self.waiting | {side for side, old, new in zones if old.zone != new.zone})
        if self.waiting != self.loose:
            self.waiting |= self.loose & self.layout.misplaced

    def settling(self) -> Sliced[None]:
        """Deploys the waiting armies, as part of the latest step. An edit in the meantime makes it do nothing."""
        layout = self.layout
        if self.waiting:
            setup = yield from deployed(self.ruleset, self.setup, self.waiting)
            if layout is self.layout and not self.is_held:
                self.layout, self.waiting = Layout(self.ruleset, setup), frozenset()

    def settle(self) -> None:
        finished(self.settling())

    def drop(self) -> None:
        """Give up a drag, and put everything back."""
        if self._grabbed:
            self._restore(self._grabbed)
            self._grabbed = None

    def apply(self, changed: Plan | Setup, deploying: Iterable[int] = (), pinning: Iterable[int] = ()) -> None:
        """Raises DraftError if the result could not be saved or laid out."""
        setup = changed if isinstance(changed, Setup) else replace(self.setup, scenario=changed)
        try:
            # Words are tidied as a file's are. A drag changes only numbers, and is spared the time that takes.
            data, schema = plain(setup.scenario), scenario_schema(self.ruleset)
            scenario = (
                convert(data, schema, _blame) if self.is_held else record_from(data, schema, self.ruleset, _blame)
            )
        except ContentError as error:
            raise DraftError(edits.sentence(error.cause)) from None
        layout = self.layout if scenario == self.scenario else Layout(self.ruleset, replace(setup, scenario=scenario))
        layout.world  # noqa: B018
        alone = not self.is_held
        self.grab()
        self.layout, self.loose = layout, self.loose.union(deploying).difference(pinning)
        self.waiting = self.loose & self.waiting.union(deploying)
        if alone:
            self.release()

    def set(self, place: KeyPath, value: Any) -> None:
        self.apply(edits.with_value(self.scenario, place, value))

    def setting(self, setting: Term) -> Any:
        return edits.value_at(self._missioned.mission, tuple(setting.key.split(".")))

    def set_setting(self, setting: Term, value: Any) -> None:
        self.apply(edits.with_value(self._missioned, ("mission", *setting.key.split(".")), value))

    def resize_table(self, size: Point) -> None:
        self.apply(edits.on_another_table(self.drafting, self.setup, size), self._besieged)

    def generate(self, seed: int) -> None:
        """A fair table of the same size, on which both armies deploy afresh."""
        self.apply(generated(self.ruleset, self.setup, seed), SIDES)

    def add_terrain(self, feature: Feature) -> Thing:
        self.apply(edits.appended(self.scenario, "terrain", feature))
        return "terrain", len(self.scenario.terrain) - 1

    def add_objective(self, at: Point) -> Thing:
        """A fortress has only the one that it guards, so that one is moved."""
        if self.drafting.fortress and self.scenario.objectives:
            self.move(("objectives", 0), at)
            return "objectives", 0
        goal = edits.new_goal(self.scenario, at, self.drafting.objective_radius)
        self.apply(edits.appended(self.scenario, "objectives", goal))
        return "objectives", len(self.scenario.objectives) - 1

    def set_zone(self, side: int, zone: Zone) -> None:
        walled = self.drafting.fortress and side == self.drafting.fortress.side
        self.apply(edits.rezoned(self.drafting, self.setup, side, zone), self._besieged if walled else ())

    def draw_fortress(self, line: Iterable[Point]) -> None:
        assert self.drafting.fortress is not None
        self.apply(self.drafting.fortress.along(self.setup, list(line)), self._besieged)

    def set_army(self, side: int, army: ArmyList[Any]) -> None:
        if problem := next(unknown_ids(self.ruleset, army, self.setup.profiles), None):
            raise DraftError(edits.sentence(f"{army.name}: {problem.cause}"))
        army = replace(army, units=tuple(map(self.ruleset.recruiting.unplaced, army.units)))
        self.apply(enlisted(self.ruleset, self.setup, side, army), [side])

    def set_loose(self, side: int, loose: bool) -> None:
        self.apply(self.setup, deploying=[side] * loose, pinning=[side] * (not loose))

    def place(self, thing: Thing) -> Point:
        """Where a drag takes hold of it."""
        shapes, kind = self.layout.shapes[thing], kind_of(thing)
        if kind == "terrain":
            return edits.centre_of(edits.value_at(self.scenario, thing))
        return (edits.value_at(self.scenario, thing).at if kind == "unit" else None) or shapes[0].at

    def move(self, thing: Thing, to: Point | None) -> None:
        """A unit that is moved to nowhere is held in reserve."""
        scenario, kind = self.scenario, kind_of(thing)
        old, at = edits.value_at(scenario, thing), to and edits.on_table(scenario, to)
        if kind == "unit":
            unit = self.drafting.put(self.layout.world, int(thing[1]), old, at)
            self.apply(edits.with_value(scenario, thing, unit), pinning=[int(thing[1])])
            return
        assert at is not None
        if kind == "zone":
            (width, depth), wide, deep = scenario.table.size, old[2] - old[0], old[3] - old[1]
            left, top = max(0, min(width - wide, at[0] - wide / 2)), max(0, min(depth - deep, at[1] - deep / 2))
            self.set_zone(int(thing[1]), (left, top, left + wide, top + deep))
        elif kind == "section":
            raise DraftError("A section stays in its wall. Change its length, or draw the fortress again.")
        elif kind == "terrain":
            self.set(thing, edits.moved(old, at))
        else:
            self.set((*thing, "at") if kind == "objective" else thing, at)

    def turn(self, thing: Thing, angle: float) -> None:
        old = edits.value_at(self.scenario, thing)
        if kind_of(thing) == "terrain":
            self.set(thing, edits.turned(old, angle))
        elif kind_of(thing) == "unit" and old.at:
            facing = round(turn(0, old.facing + angle), 1)
            self.apply(edits.with_value(self.scenario, (*thing, "facing"), facing), pinning=[int(thing[1])])

    def copy(self, thing: Thing, opposite: bool = False) -> Thing:
        """Beside it, or at the matching spot of a fair table."""
        (x, y), size, nudge = self.place(thing), self.scenario.table.size, 3 * self.drafting.scale
        to = self.drafting.twin((x, y), size) if opposite else edits.on_table(self.scenario, (x + nudge, y + nudge))
        old = edits.value_at(self.scenario, thing)
        if kind_of(thing) == "terrain":
            return self.add_terrain(edits.twin_of(old, self.drafting, size) if opposite else edits.moved(old, to))
        if kind_of(thing) != "objective":
            raise DraftError("Only terrain and objectives can be copied.")
        self.apply(edits.appended(self.scenario, "objectives", edits.new_goal(self.scenario, to, old.radius)))
        return "objectives", len(self.scenario.objectives) - 1

    def remove(self, thing: Thing) -> None:
        kind, walls = kind_of(thing), self.drafting.fortress
        if kind == "zone":
            raise DraftError("Each side needs a zone.")
        if kind == "marker":
            self.set(thing, None)
        elif kind == "section" and walls:
            self.apply(walls.without(self.setup, int(thing[2])))
        else:
            self.apply(edits.without(self.scenario, thing))

    @property
    def _missioned(self) -> Plan:
        return edits.with_mission(self.scenario, self.ruleset.mission_schema)

    @property
    def _step(self) -> _Step:
        return _Step(self.setup, self.loose, self.waiting)

    @property
    def _besieged(self) -> tuple[int, ...]:
        """A new fortress moves the ground that both armies stood on."""
        return SIDES if self.drafting.fortress else ()

    def _restore(self, step: _Step) -> None:
        self.layout, self.loose, self.waiting = Layout(self.ruleset, step.setup), step.loose, step.waiting

    def _travel(self, source: list[_Step], sink: list[_Step], verb: str) -> None:
        self.drop()
        if not source:
            raise DraftError(f"There is nothing to {verb}.")
        sink.append(self._step)
        self._restore(source.pop())


def deployed(ruleset: RuleSet, setup: Setup, sides: Iterable[int]) -> Sliced[Setup]:
    """With new places for these armies. Orange goes first, as a defender does."""
    sides = sorted((side for side in sides if setup.scenario.armies[side].units), reverse=True)
    for side in sides:
        setup = with_units(setup, side, map(ruleset.recruiting.unplaced, setup.scenario.armies[side].units))
    for side in sides:
        setup = (yield from ruleset.deploying(setup, side)).setup
    return setup


def _blame(place: KeyPath, cause: str) -> ContentError:
    key = next((key for key in reversed(place) if isinstance(key, str)), "")
    return ContentError(f"{key}: {cause}" if key else cause)
