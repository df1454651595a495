"""This rule set in the scenario editor and the table generator."""

from collections.abc import Iterable, Sequence
from random import Random
from types import MappingProxyType

from msgspec.structs import replace

from game.engine.components import name_of
from game.engine.hooks.drafting import Drafting, Plan, Term
from game.engine.setup import Goal, Problem, Setup, Unit
from game.engine.world import World
from game.geometry.plane import Point, distance
from game.rules.siege.army.entries import Entry, Mission, mission_of
from game.rules.siege.army.limits import RELAY_REACH, TABLE, TURNS
from game.rules.siege.army.muster import GENERATOR_RADIUS
from game.rules.siege.army.positions import position_problems
from game.rules.siege.components import DEFENDER, Company, Level, Section
from game.rules.siege.fortress.layout import face, section_at
from game.rules.siege.fortress.masonry import Masonry
from game.rules.siege.models import codex

_FORCES = (("reduced", "Smaller garrison"), ("ongoing", "Attackers return"))
_NIGHTS = (("never", "Never"), ("roll", "On a roll"), ("first-turn", "First turn"), ("always", "Always"))
_MASONRY = Masonry()
_NARROWEST_COURT = 48  # of a generated fortress, so that heavy artillery has room


class SiegeDrafting(Drafting):
    rounds = TURNS
    totals = (1000, 1500, 2000, 3000)
    settings = (
        Term("points", "Attacker's points", "number", "siege.forces.reduced", step=50),
        Term("forces", "Forces", "choice", "siege.forces.ongoing", _FORCES),
        Term("night", "Night", "choice", "siege.night", _NIGHTS),
        Term("generator", "A generator", "spot", "siege.generator", step=GENERATOR_RADIUS),
        Term("small", "A small game, on any table", "switch", "siege.table"),
    )
    fortress = _MASONRY
    objective_radius = RELAY_REACH
    has_reserves = True
    scale = 0.85
    harmless = frozenset({"road", "crater"})
    most = MappingProxyType({"ruin": 4})

    def table_for(self, points: int) -> Point:
        return TABLE

    def mission_for(self, points: int) -> Mission:
        return Mission(points=points, fortress=())

    def ground_plan(self, setup: Setup, chance: Random) -> Plan:
        """A fortress at the right, across the table or in a U, with the relay behind the middle of its front."""
        width, depth = setup.scenario.table.size
        inset = chance.choice([0, *range(0, max(1, int(depth - _NARROWEST_COURT) // 2 + 1), 6)])
        front = width - chance.choice((24, 24, 27, 30))
        scenario = _MASONRY.along(setup, ((max(front, width / 2), inset), (width, depth - inset)), chance)
        left, top, right, bottom = scenario.armies[DEFENDER].zone
        relay = Goal(name="Relay", at=(round(left + 0.6 * (right - left)), depth / 2), radius=RELAY_REACH)
        mission = mission_of(replace(setup, scenario=scenario))
        generator = mission.generator and (right - 4, round(top + chance.choice((0.25, 0.75)) * (bottom - top)))
        mission = replace(mission, generator=generator, small=mission.small or scenario.table.size != TABLE)
        return replace(scenario, objectives=(relay,), mission=mission)

    def twin(self, point: Point, size: Point) -> Point:
        """The sides are unlike, so it is the two flanks that match."""
        return point[0], size[1] - point[1]

    def groups(self, world: World, side: int) -> Sequence[str]:
        return [group for group in world.having(Company) if group.startswith(f"{side}.")]

    def position_problems(self, world: World) -> Iterable[Problem]:
        return position_problems(world)

    def put(self, world: World, side: int, unit: Unit, at: Point | None) -> Unit:
        """A defender dropped on a section is posted there: on top from its outer half, and inside from its inner."""
        assert isinstance(unit, Entry)
        key = section_at(world, at) if at and side == DEFENDER else ""
        if not (at and key):
            return replace(unit, at=at, section="", level="top")
        section, book = world.get(key, Section), codex(world)
        outer = distance(at, face(section, True, 0)) < distance(at, face(section, False, 0))
        level: Level = "top" if outer or book.models[unit.models(book)[0].model].kind == "gun" else "inside"
        return replace(unit, at=None, section=name_of(world, key), level=level)
