"""Edits of a scenario. Each gives a new one in which every key that it does not name is as it was."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

import msgspec
from msgspec.structs import replace

from game.content.errors import KeyPath
from game.content.names import capitalised
from game.engine.hooks.drafting import DraftError, Drafting, Plan, Zone, with_zones
from game.engine.hooks.recruiting import carrier_of
from game.engine.setup import Feature, Goal, Setup
from game.geometry.plane import Point, offset, turn

_THINNEST, _LARGEST, _NARROWEST_ZONE = 0.2, 1000, 2
_ROUND = ("woods", "jungle", "hill", "crater", "marsh", "rubble", "scrub", "broken-ground")
_SIZES = {"wall": (10, 0.8), "road": (24, 4), "river": (24, 4), "bunker": (4, 4), "cliff": (10, 3.5)}
_SIZES |= {"partition": (6, 0.25), "door": (2, 0.3), "doorway": (2, 0.3)}


def value_at(record: Any, place: KeyPath) -> Any:
    for key in place:
        if isinstance(record, dict):
            record = record.get(key)
        else:
            record = record[key] if isinstance(key, int) else getattr(record, key)
    return record


def with_value(record: Any, place: KeyPath, value: Any) -> Any:
    """None takes a key out of a table."""
    if not place:
        return value
    key, inner = place[0], with_value(value_at(record, place[:1]), place[1:], value)
    if isinstance(record, dict):
        return {name: each for name, each in (record | {key: inner}).items() if each is not None}
    if isinstance(key, int):
        return (*record[:key], inner, *record[key + 1 :])
    try:
        return replace(record, **{key: inner})
    except ValueError as error:
        raise DraftError(sentence(str(error))) from None


def appended(scenario: Plan, key: str, item: Any) -> Plan:
    return replace(scenario, **{key: (*getattr(scenario, key), item)})


def without(scenario: Plan, place: KeyPath) -> Plan:
    """Takes an item out of its list. A unit takes its passengers with it."""
    items, gone = value_at(scenario, place[:-1]), value_at(scenario, place)
    kept = (it for number, it in enumerate(items) if number != place[-1] and not _rides(it, gone))
    changed: Plan = with_value(scenario, place[:-1], tuple(kept))
    return changed


def _rides(item: Any, carrier: Any) -> bool:
    return bool(carrier.name) and carrier_of(item) == carrier.name


def sentence(cause: str) -> str:
    words = cause.replace("`", "").removesuffix(".")
    return capitalised(words) + "." * (not words.endswith("?"))


def tidy(point: Point) -> Point:
    return round(point[0], 2) + 0.0, round(point[1], 2) + 0.0


def on_table(scenario: Plan, point: Point) -> Point:
    width, depth = scenario.table.size
    return tidy((max(0, min(width, point[0])), max(0, min(depth, point[1]))))


def usual_feature(kind: str, at: Point, scale: float) -> Feature:
    if kind in _ROUND:
        return Feature(kind=kind, at=tidy(at), radius=round((5 if kind == "crater" else 8) * scale) / 2)
    length, width = (max(round(side * scale * 2) / 2, 0.5) for side in _SIZES.get(kind, (8, 6)))
    return Feature(kind=kind, at=tidy(at), size=(length, width))


def outlined(kind: str, corners: Sequence[Point]) -> Feature:
    try:
        return Feature(kind=kind, outline=tuple(map(tidy, corners)))
    except ValueError as error:
        raise DraftError(sentence(str(error))) from None


def centre_of(feature: Feature) -> Point:
    left, top, right, bottom = feature.shape().bounds()
    return feature.at or ((left + right) / 2, (top + bottom) / 2)


def size_of(feature: Feature) -> Point:
    """Along and across its facing. An outline has none, and is measured along the table's sides."""
    left, top, right, bottom = feature.shape().bounds()
    return feature.size or ((2 * feature.radius,) * 2 if feature.radius else (right - left, bottom - top))


def mapped(feature: Feature, carry: Callable[[Point], Point]) -> Feature:
    """With each corner of its outline, or else its centre, carried elsewhere."""
    if feature.at:
        return replace(feature, at=tidy(carry(feature.at)))
    return replace(feature, outline=outlined(feature.kind, list(map(carry, feature.outline))).outline)


def moved(feature: Feature, to: Point) -> Feature:
    x, y = centre_of(feature)
    dx, dy = tidy((to[0] - x, to[1] - y))
    return mapped(feature, lambda at: (at[0] + dx, at[1] + dy))


def turned(feature: Feature, angle: float) -> Feature:
    if feature.at:
        return replace(feature, facing=round(turn(0, feature.facing + angle), 1)) if feature.size else feature
    x, y = centre_of(feature)
    return mapped(feature, lambda at: offset((x, y), angle, (at[0] - x, at[1] - y)))


def resized(feature: Feature, size: Point) -> Feature:
    length, width = tidy((max(_THINNEST, min(_LARGEST, size[0])), max(_THINNEST, min(_LARGEST, size[1]))))
    if feature.at:
        return replace(feature, size=(length, width)) if feature.size else replace(feature, radius=length / 2)
    (x, y), (was_long, was_wide) = centre_of(feature), size_of(feature)
    return mapped(feature, lambda at: (x + (at[0] - x) * length / was_long, y + (at[1] - y) * width / was_wide))


def twin_of(feature: Feature, drafting: Drafting, size: Point) -> Feature:
    """Its like at the matching spot of a fair table."""
    twin = mapped(feature, lambda at: drafting.twin(at, size))
    mirrored = drafting.twin((0, 0), size)[0] == 0
    return replace(twin, facing=-feature.facing + 0.0) if mirrored and feature.size else twin


def new_goal(scenario: Plan, at: Point, radius: float) -> Goal:
    taken = {goal.name for goal in scenario.objectives}
    name = next(name for number in count(1) if (name := f"Objective {number}") not in taken)
    return Goal(name=name, at=on_table(scenario, at), radius=radius)


def rezoned(drafting: Drafting, setup: Setup, side: int, zone: Zone) -> Plan:
    """The zone is kept on the table. A fortress is built afresh round its own."""
    scenario, (width, depth) = setup.scenario, setup.scenario.table.size
    (left, top), (right, bottom) = on_table(scenario, zone[:2]), on_table(scenario, zone[2:])
    if drafting.fortress and side == drafting.fortress.side:
        return drafting.fortress.along(setup, ((left, top), (right, bottom)))
    left, top = min(left, right, width - _NARROWEST_ZONE), min(top, bottom, depth - _NARROWEST_ZONE)
    zone = left, top, max(right, left + _NARROWEST_ZONE), max(bottom, top + _NARROWEST_ZONE)
    changed: Plan = with_value(scenario, ("armies", side, "zone"), zone)
    return changed


def on_another_table(drafting: Drafting, setup: Setup, size: Point) -> Plan:
    """Everything keeps its share of the way across, and its size. What runs to the edge, as a road does, still does."""
    old = setup.scenario

    def carry(at: Point) -> Point:
        return tidy((at[0] * size[0] / old.table.width, at[1] * size[1] / old.table.depth))

    def carry_unless_on_map(at: Point) -> Point:
        if old.table.picture:
            left, top, right, bottom = old.table.picture.box
            if left <= at[0] <= min(right, size[0]) and top <= at[1] <= min(bottom, size[1]):
                return at
        return carry(at)

    def carried(feature: Feature) -> Feature:
        left, top, right, bottom = feature.shape().bounds()
        reaches_edge = min(left, top, old.table.width - right, old.table.depth - bottom) <= 0
        return mapped(feature, carry) if reaches_edge else moved(feature, carry(centre_of(feature)))

    scenario = replace(
        old,
        table=replace(old.table, width=size[0], depth=size[1]),
        terrain=old.terrain if old.table.picture else tuple(map(carried, old.terrain)),  # walls stay on their map
        objectives=tuple(replace(goal, at=carry_unless_on_map(goal.at)) for goal in old.objectives),
        armies=tuple(
            replace(army, units=tuple(replace(unit, at=unit.at and carry(unit.at)) for unit in army.units))
            for army in old.armies
        ),
    )
    for setting in drafting.settings if old.mission else ():
        if setting.kind == "spot" and (at := value_at(old.mission, (setting.key,))):
            scenario = with_value(scenario, ("mission", setting.key), carry(at))
    zones = [(*on_table(scenario, carry(it.zone[:2])), *on_table(scenario, carry(it.zone[2:]))) for it in old.armies]
    scenario = with_zones(scenario, *zones)
    if walls := drafting.fortress:
        return rezoned(drafting, replace(setup, scenario=scenario), walls.side, zones[walls.side])
    return scenario


def with_mission(scenario: Plan, schema: type[msgspec.Struct]) -> Plan:
    """With the usual mission written out, if it had none, so that a setting can be changed."""
    return scenario if scenario.mission is not None else replace(scenario, mission=schema())
