"""The race for the relay: each unit's chance of being there at the end, and what that is worth to its side."""

import math
from collections.abc import Mapping, Sequence

from game.engine.components import Clock, Placement, side_of
from game.engine.world import World, derived
from game.geometry.plane import Point, distance
from game.rules.common.components import Acted
from game.rules.siege.army.entries import mission_of
from game.rules.siege.components import (
    ATTACKER,
    Aboard,
    Company,
    Damage,
    Fleeing,
    Locked,
    Moved,
    Post,
    Section,
    Statuses,
    Zooming,
)
from game.rules.siege.fortress.layout import is_within
from game.rules.siege.models import Body, damage_of, everyone, is_locked, passengers, statuses, strength
from game.rules.siege.movement.marching import leaps
from game.rules.siege.scoring import relay_of, relay_worth
from game.rules.siege.tactics.plans import VICTORY_POINT, relay, threshold, turns_left, ways_in

_ON_FOOT, _LEAPING, _DRIVING, _LUMBERING, _FLYING = 7.5, 13, 10, 6, 20  # inches a turn, with runs and hold-ups
# A unit of so many points has two chances in three of lasting a turn. The attacker has the open ground to cross.
_FRAIL, _FRAIL_HULL = (110, 25), 15
_STOUT = 13  # side armour that few guns can hurt
_HELD_IN_COMBAT = 0.5
_SURE = 0.97


def moves_left(world: World, side: int) -> int:
    """The side's Movement phases after the turn in progress."""
    clock = world.the(Clock)
    likely_extra = not mission_of(world.setup).small and clock.round < world.setup.scenario.rounds
    return turns_left(world) + likely_extra + (side != clock.side and clock.side == clock.first)


def shortfall(world: World, body: Body, at: Point) -> float:
    """How far the unit would be from holding the relay, were its middle here."""
    area, dx, dy = relay_of(world).area, at[0] - body.at[0], at[1] - body.at[1]
    if len(body.bases) == 1:
        return body.bases[body.first].distance_to((area.at[0] - dx, area.at[1] - dy)) - area.radius
    return (
        min(distance((it.at[0] + dx, it.at[1] + dy), area.at) - it.radius for it in body.bases.values()) - area.radius
    )


def _speed(world: World, body: Body) -> float:
    if body.model.is_fixed or damage_of(world, body.first).immobile:
        return 0
    if body.kind == "flyer":
        return _FLYING * ("hover" in body.model.rules)
    if body.kind == "vehicle":
        return _LUMBERING if "heavy" in body.model.rules else _DRIVING
    return _LEAPING if body.kind == "titan" or leaps(world, body.group) else _ON_FOOT


def _detour(world: World, body: Body, at: Point) -> float:
    """What the walls add to its way."""
    if is_within(world, at) or body.kind == "flyer" or "skimmer" in body.model.rules or leaps(world, body.group):
        return 0
    ways = []
    for key, delay in ways_in(world).items():
        door = threshold(world.get(key, Section), body)
        march = distance(at, door)
        ways.append(march + distance(door, relay(world)) + max(delay / 2, delay - march / 4) * (body.side == ATTACKER))
    return min(ways, default=math.inf) - distance(at, relay(world))


def chance_there(world: World, group: str, body: Body, at: Point, short: float, moves: int) -> float:
    """That a unit `short` of the relay will be at it in the end. `body` is the unit's own, or its transport."""
    points = world.get(group, Company).points * strength(world, group)
    if body.group != group:
        points += world.get(body.group, Company).points / 2
    frail = _FRAIL[body.side] if body.model.armour[1] < _STOUT or body.kind == "walker" else _FRAIL_HULL
    lasts = (1 - frail / (points + 2 * frail)) ** min(4, moves_left(world, 1 - body.side))
    lasts *= _SURE if moves_left(world, 0) + moves_left(world, 1) else 1
    speed = _speed(world, body)
    if body.group != group:
        # Passengers drive for all but their last move, and need that to get out.
        reach = max(_ON_FOOT * moves, speed * (moves - 1) + _ON_FOOT) + 1 if moves else -math.inf
    else:
        reach = speed * moves
    if reach <= 0:
        return lasts * (short <= 1e-3 and reach == 0)
    slack = reach - max(0, short) - _detour(world, body, at)
    return lasts / (1 + math.exp(min(50, -slack / (0.3 + 1.8 * moves))))


@derived(Placement, Damage, Section, Clock, Acted, Moved, Post, Aboard, Fleeing, Locked, Zooming, Statuses)
def chances_there(world: World) -> dict[str, float]:
    clock, chances = world.the(Clock), {}
    for body in everyone(world):
        short = shortfall(world, body, body.at)
        if world.has(body.group, Post) or world.has(body.group, Zooming):
            short = max(short, 1)
        for group in (body.group, *(passengers(world, body.group) if body.model.capacity else ())):
            fresh = not (world.has(group, Acted) or world.has(group, Moved))
            moves = moves_left(world, body.side) + (fresh and clock.side == body.side and clock.phase == "movement")
            moves -= bool(moves and {"grounded", "stunned"} & set(statuses(world, group)))
            chance = chance_there(world, group, body, body.at, short, moves)
            stuck = world.has(group, Fleeing) or (short > 0 and is_locked(world, group))
            chances[group] = chance * (_HELD_IN_COMBAT * bool(moves) if stuck else 1)
    return chances


def relay_value(world: World, side: int, changes: Mapping[str, float]) -> float:
    """The points that a side can expect to gain or lose by the relay, with some units' chances changed."""
    nobody, no_troops = [1.0, 1.0], [1.0, 1.0]
    for group, chance in (chances_there(world) | dict(changes)).items():
        owner, troops = _colours(world)[group]
        nobody[owner] *= 1 - chance
        no_troops[owner] *= 1 - chance * troops
    holds: Sequence[float] = [(1 - no_troops[each]) * nobody[1 - each] for each in (side, 1 - side)]
    return relay_worth(world) * VICTORY_POINT * (holds[0] - holds[1])


@derived(Company)
def _colours(world: World) -> dict[str, tuple[int, bool]]:
    return {group: (side_of(world, group), company.troops) for group, company in world.each(Company)}
