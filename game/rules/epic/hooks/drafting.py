"""This rule set in the scenario editor and the table generator."""

from collections.abc import Iterable, Sequence
from random import Random

from msgspec.structs import replace

from game.engine.components import groups_of
from game.engine.hooks.drafting import Drafting, Plan, Term, with_zones
from game.engine.setup import Goal, Problem, Setup
from game.engine.world import World
from game.geometry.plane import Point
from game.rules.epic.deployment import APART, CONTROL
from game.rules.epic.muster import position_problems
from game.rules.epic.profiles import Mission
from game.rules.epic.units import is_limb

ZONE_DEPTH = 15


class EpicDrafting(Drafting):
    totals = (2000, 3000, 4000, 5000)
    settings = (Term("points", "Points a side", "number", span=(250, 100_000), step=250, unset="No limit"),)
    objective_radius = CONTROL
    scale = 1.75
    lane = 15.0
    doorway = 4.2
    skirmish = 800
    harmless = frozenset({"road", "hill", "crater", "scrub"})

    def table_for(self, points: int) -> Point:
        return (180, 120) if points <= 5000 else (240, 120)

    def mission_for(self, points: int) -> Mission:
        return Mission(points=points)

    def ground_plan(self, setup: Setup, chance: Random) -> Plan:
        """Each side has an objective on its edge and two in its half, as far apart as the players must put them."""
        width, depth = size = setup.scenario.table.size
        deep = min(ZONE_DEPTH, depth / 4)
        zoned = with_zones(setup.scenario, (0, depth - deep, width, depth), (0, 0, width, deep))
        nearest, farthest = min(APART, depth / 4), max(depth / 4, (depth - APART) / 2)
        line = round(width * chance.uniform(0.35, 0.65)), 0
        west, east = (
            (round(width * (0.5 + way * chance.uniform(0.12, 0.34))), round(chance.uniform(nearest, farthest)))
            for way in (-1, 1)
        )
        spots = {
            "Blue line": self.twin(line, size),
            "South well": self.twin(east, size),
            "South shrine": self.twin(west, size),
            "Orange line": line,
            "North well": east,
            "North shrine": west,
        }
        return replace(zoned, objectives=tuple(Goal(name=name, at=at, radius=CONTROL) for name, at in spots.items()))

    def groups(self, world: World, side: int) -> Sequence[str]:
        return [group for group in groups_of(world, side) if not is_limb(world, group)]

    def position_problems(self, world: World) -> Iterable[Problem]:
        return position_problems(world)
