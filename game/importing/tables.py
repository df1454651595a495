"""A map as a scenario that can be played at once: a table round it, zones, objectives and two small forces."""

import math
from collections.abc import Sequence

import shapely
from msgspec.structs import replace
from shapely.geometry.base import BaseGeometry

from game.content.errors import ContentError
from game.content.forces import factions, pick_force
from game.content.scenarios import problems_of
from game.dice.streams import side_stream
from game.drafts.edits import with_value
from game.drafts.shelf import bare
from game.engine.hooks.drafting import DOOR, PARTITION, Plan, with_zones
from game.engine.ruleset import RuleSet
from game.engine.setup import SIDE_NAMES, SIDES, Feature, Goal, Picture, Setup
from game.geometry.plane import Point
from game.importing.vtt import Map
from game.slices import Sliced

# In inches.
_ZONE, _LONGEST = 8, 300
_SMALLEST = 36, 24
_SIEGE_LINES, _FORTRESS, _SMALLEST_SIEGE = 16, 34, (72, 48)
_DOORS = "A closed door blocks movement and sight, and opens when a model stands within {} of it."


def check_size(plan: Map, cell: float, ruleset: RuleSet) -> None:
    width, depth = (side * cell / ruleset.inch for side in plan.cells)
    if max(width, depth) > _LONGEST or min(width, depth) < 1:
        cause = f'the map would be {width:g}" by {depth:g}", and its sides may be from 1" to {_LONGEST}"'
        raise ContentError(f"{cause}: choose another cell size")


def scenario_of(
    ruleset: RuleSet, title: str, plan: Map, cell: float, terrain: Sequence[Feature]
) -> Sliced[tuple[Setup, list[str]]]:
    """The armies start on the map itself if it has room for them, and otherwise on open ground beside it."""
    inch, (width, depth) = ruleset.inch, (side * cell for side in plan.cells)
    walled = ruleset.drafting.fortress is not None
    least = [side * inch for side in (_SMALLEST_SIEGE if walled else _SMALLEST)]
    roomy = not walled and width >= least[0]
    beside = (_SIEGE_LINES, _FORTRESS) if walled else (_ZONE + 2, _ZONE + 2)
    cause = ""
    for left, right in [(0, 0)] * roomy + [beside]:
        wide = width + (left + right) * inch
        size = (wide, max(depth, least[1])) if not left else _whole(wide, depth + 4 * inch, least, walled)
        corner = left * inch + (size[0] - wide) / 2, (size[1] - depth) / 2
        setup = _laid_out(ruleset, title, plan, (width, depth), size, corner, terrain)
        yield
        try:
            setup = yield from _with_forces(ruleset, setup)
        except ContentError as error:
            cause = error.cause
            continue
        if problems := problems_of(ruleset, setup):
            cause = problems[0].cause
        elif left or _can_meet(ruleset, setup.scenario):
            unit = '"' if ruleset.length_unit == "in" else " cm"
            grown = (
                f"The map is {width:.4g}{unit} by {depth:.4g}{unit}, and lies on a table of {size[0]:g}{unit} by "
                f"{size[1]:g}{unit}, so that the armies have room."
            )
            return setup, [grown] * (size != (width, depth))
    raise ContentError(f"no battle can be set up on this map: {cause}")


def _whole(width: float, depth: float, least: Sequence[float], walled: bool) -> Point:
    """A fortress is built in lengths of six."""
    stride = 6 if walled else 1
    wide, deep = (math.ceil(max(pair) / stride) * stride for pair in zip((width, depth), least, strict=True))
    return wide, deep


def _laid_out(
    ruleset: RuleSet, title: str, plan: Map, extent: Point, size: Point, corner: Point, terrain: Sequence[Feature]
) -> Setup:
    def moved(x: float, y: float) -> Point:
        return round(x + corner[0], 3), round(y + corner[1], 3)

    drafting, inch = ruleset.drafting, ruleset.inch
    setup, box = bare(ruleset, drafting.skirmish), (*moved(0, 0), *moved(*extent))
    picture = Picture(box=box, data=plan.picture) if plan.picture else None
    doors = _DOORS.format('1"' if inch == 1 else "2.5 cm") * any(door.closed for door in plan.doors)
    scenario = replace(
        setup.scenario,
        title=title,
        blurb=f"An imported map. {doors}".strip(),
        table=replace(setup.scenario.table, width=size[0], depth=size[1], theme="ash", picture=picture),
        terrain=tuple(replace(it, outline=tuple(moved(*point) for point in it.outline)) for it in terrain),
    )
    scenario = drafting.ground_plan(replace(setup, scenario=scenario), side_stream("map"))
    if drafting.fortress is None:
        deep = round(_ZONE * inch)
        scenario = with_zones(scenario, (0, 0, deep, size[1]), (size[0] - deep, 0, *size))
        scenario = _with_objectives(ruleset, scenario, box)
    return replace(setup, scenario=scenario)


def _ground(ruleset: RuleSet, scenario: Plan, solid: Sequence[str]) -> list[BaseGeometry]:
    """The stretches of ground within which a model on foot can walk."""
    walls = [feature.shape().polygon for feature in scenario.terrain if feature.kind in solid]
    blocked = shapely.union_all(shapely.buffer(walls, 0.4 * ruleset.drafting.doorway, quad_segs=2))
    return list(shapely.get_parts(shapely.box(0, 0, *scenario.table.size).difference(blocked)))


def _can_meet(ruleset: RuleSet, scenario: Plan) -> bool:
    """Whether every unit can reach every other with no door in the way."""
    spots = [shapely.Point(unit.at) for army in scenario.armies for unit in army.units if unit.at]
    return any(all(part.dwithin(spot, 0.5) for spot in spots) for part in _ground(ruleset, scenario, (PARTITION, DOOR)))


def _with_objectives(ruleset: RuleSet, scenario: Plan, box: tuple[float, float, float, float]) -> Plan:
    """Down the middle of the map, each moved to the nearest spot that can be walked to."""
    left, top, right, bottom = box
    ground = max(_ground(ruleset, scenario, (PARTITION,)), key=lambda part: part.length + part.area, default=None)
    radius = min(ruleset.drafting.objective_radius, max(3 * ruleset.inch, (bottom - top) / 6))
    shares = {"North": 0.17, "Centre": 0.5, "South": 0.83} if bottom - top >= 6 * radius else {"Centre": 0.5}
    goals = []
    for name, share in shares.items():
        wish = shapely.Point((left + right) / 2, top + share * (bottom - top))
        x, y = shapely.shortest_line(ground or wish, wish).coords[0]
        goals.append(Goal(name=name, at=(round(x, 2), round(y, 2)), radius=round(radius, 1)))
    return replace(scenario, objectives=tuple(goals))


def _with_forces(ruleset: RuleSet, setup: Setup) -> Sliced[Setup]:
    rivals = (factions(ruleset, setup) or [""]) * 2
    for side in reversed(SIDES):  # a defender deploys first
        setup = (yield from pick_force(ruleset, setup, side, ruleset.drafting.skirmish, 0, rivals[side])).setup
        named = with_value(setup.scenario, ("armies", side, "name"), rivals[side] or SIDE_NAMES[side])
        setup = replace(setup, scenario=named)
    return setup
