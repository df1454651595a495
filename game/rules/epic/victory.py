"""Objectives, the five goals, and the end of the battle."""

from msgspec.structs import replace

from game.dice.expressions import parse
from game.dice.rolls import Total
from game.engine.components import Clock, Objective, Outcome, Score, groups_of
from game.engine.events import Note
from game.engine.setup import SIDE_NAMES, SIDES
from game.engine.turns import EachOnce, Procedure, System
from game.engine.world import BATTLE, World
from game.geometry.plane import Point
from game.rules.epic.components import Health, Rallied
from game.rules.epic.units import (
    all_units,
    bases,
    flies,
    formations,
    from_home,
    is_limb,
    listing_of,
    living,
    morale_of,
    on_ground,
    profile_of,
)

RULE = "epic.base.victory"
FIRST_DECISIVE, FIRST_LAST = 3, 4


def half_of(world: World, point: Point) -> int:
    return int(from_home(world, 1, point) < from_home(world, 0, point))


def objectives_in(world: World, side: int) -> list[Objective]:
    """Those in a side's half, the one on its edge first."""
    found = (each for _, each in world.each(Objective) if half_of(world, each.area.at) == side)
    return sorted(found, key=lambda each: from_home(world, side, each.area.at))


def steady(world: World, side: int) -> list[str]:
    """The formations that can hold or contest an objective."""
    return [
        each for each in on_ground(world, side) if not morale_of(world, each).broken and not world.has(each, Rallied)
    ]


def holder(world: World, objective: Objective) -> int | None:
    near = [
        side
        for side in SIDES
        if any(objective.area.touches(at) for each in steady(world, side) for at in bases(world, each))
    ]
    return near[0] if len(near) == 1 else None


def costliest(world: World, side: int) -> list[str]:
    army = [each for each in groups_of(world, side) if not is_limb(world, each)]
    most = max(listing_of(world, each).points for each in army)
    return [each for each in army if listing_of(world, each).points == most]


def goals(world: World, side: int) -> list[str]:
    own, theirs = ([holder(world, each) == side for each in objectives_in(world, half)] for half in (side, 1 - side))
    unbroken = (each for each in on_ground(world, 1 - side) if not morale_of(world, each).broken)
    met = {
        "Blitzkrieg": any(theirs[:1]),
        "Break Their Spirit": any(not living(world, each) for each in costliest(world, 1 - side)),
        "Defend the Flag": bool(own) and all(own),
        "Take and Hold": sum(theirs) >= 2,
        "They Shall Not Pass": not any(half_of(world, at.at) == side for each in unbroken for at in bases(world, each)),
    }
    return [goal for goal in met if met[goal]]


def strength(world: World, formation: str) -> float:
    """The share of its damage capacity that is left: for a Chassis, of the whole Titan's."""
    units = all_units(world, formation)
    whole = sum(profile_of(world, unit).capacity for unit in units)
    return 1 - sum(world.get(unit, Health).damage for unit in units) / whole


def points_scored(world: World, side: int) -> int:
    total = 0.0
    for each in (each for each in groups_of(world, 1 - side) if not is_limb(world, each)):
        halves = morale_of(world, each).broken + (strength(world, each) <= 0.5) if living(world, each) else 2
        total += listing_of(world, each).points * halves / 2
    return round(total)


def _finish(world: World, winner: int | None, reason: str) -> Procedure:
    world.set(BATTLE, Outcome(winner, reason))
    yield Note(RULE, f"{'Neither side' if winner is None else SIDE_NAMES[winner]} wins: {reason}", "phase", side=winner)


class Annihilation(System):
    name = "annihilation"

    def process(self, world: World) -> Procedure | None:  # type: ignore[override]
        left = [
            side
            for side in SIDES
            if on_ground(world, side) or any(flies(world, each) for each in formations(world, side))
        ]
        if len(left) == 2 or not world.the(Clock).round:
            return None
        return (
            _finish(world, left[0], "the enemy is wiped out")
            if left
            else _finish(world, None, "both armies are wiped out")
        )


class Victory(EachOnce):
    name = "victory"

    def run(self, world: World, entity: str) -> Procedure:
        for name, objective in world.each(Objective):
            world.set(name, replace(objective, holder=holder(world, objective)))
        met, turn, last = [goals(world, side) for side in SIDES], world.the(Clock).round, world.setup.scenario.rounds
        world.set(BATTLE, Score((len(met[0]), len(met[1]))))
        for side in SIDES:
            yield Note(RULE, f"{SIDE_NAMES[side]}'s goals: {', '.join(met[side]) or 'none'}", side=side)
        leader = int(len(met[1]) > len(met[0]))
        if turn >= min(FIRST_DECISIVE, last) and len(met[leader]) >= max(2, len(met[1 - leader]) + 1):
            yield from _finish(world, leader, f"{len(met[leader])} goals to {len(met[1 - leader])}")
            return
        if turn < last:
            dice = []
            for side in SIDES if turn >= FIRST_LAST else ():
                dice.append((yield from Total(f"{SIDE_NAMES[side]} rolls for another turn", RULE, parse("D6"))))
            if dice:
                yield Note(
                    RULE, "The dice match: play goes on" if dice[0] == dice[1] else "The dice differ: points decide"
                )
            if len(set(dice)) < 2:
                return
        points = [points_scored(world, side) for side in SIDES]
        winner = None if points[0] == points[1] else int(points[1] > points[0])
        yield from _finish(world, winner, f"{max(points):,} victory points to {min(points):,}")
