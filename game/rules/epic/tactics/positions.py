"""Where a formation would like to stand: near its objective, with a target, in cover and out of harm's way."""

from collections.abc import Iterable, Iterator

from game.engine.components import Clock, Objective, round_of, side_of, table_size
from game.engine.world import World, derived, traced
from game.geometry.plane import TOLERANCE, Point, bearing, distance, middle, step
from game.geometry.shapes import Shape
from game.rules.epic.movement.moves import Plan
from game.rules.epic.movement.walks import hazard
from game.rules.epic.shooting.volleys import CROSSFIRE_RANGE
from game.rules.epic.tactics.worth import STATE, Sizing, battery, best_fire, fire_at, rivals, sizing
from game.rules.epic.terrain import features, shelter_at
from game.rules.epic.units import morale_of, on_ground, order_of, parts_of, passengers, profile_of, sections_of
from game.rules.epic.victory import FIRST_DECISIVE, FIRST_LAST, objectives_in

_URGENCY = (0, 45, 70, 130, 170)  # for each move nearer to its objective, by turn
_HOLDING = 160  # for being on it when that can win
_CAUTION = 0.12
_COVER = 0.08
_ARTILLERY = 100  # a formation with this range serves best where it is
_DIRECTIONS = 10
_FLANKING = 7  # how far beyond a target a crossfire is set up


@traced
def is_artillery(world: World, formation: str) -> bool:
    guns = (weapon for part in parts_of(world, formation) for weapon, _, _ in battery(world, part))
    return any("indirect" in weapon.traits and weapon.range >= _ARTILLERY for weapon in guns)


@traced
def _wanted(world: World, side: int) -> list[tuple[Objective, float]]:
    return [
        (objective, weight if number else edge_weight)
        for half, edge_weight, weight in ((side, 0.55, 0.8), (1 - side, 0.8, 1.0))
        for number, objective in enumerate(objectives_in(world, half))
    ]


@traced
def _bids(world: World, formation: str) -> list[tuple[float, str, int]]:
    """How well it suits each of its side's objectives, by their numbers."""
    if morale_of(world, formation).broken:
        return []
    own, turns_left, bids = sizing(world, formation), max(1, FIRST_LAST + 1 - round_of(world)), []
    pace = 1 if is_artillery(world, formation) else 2.5 * max(1, own.speed)
    for number, (objective, weight) in enumerate(_wanted(world, side_of(world, formation))):
        turns = max(0, objective.area.distance_to(own.at)) / pace
        in_time = turns <= turns_left - bool(order_of(world, formation))
        bids.append((weight / (2 + turns) * (1 if in_time else 0.2), formation, number))
    return bids


@traced
def errands(world: World, side: int) -> dict[str, Objective]:
    """An objective for each formation: the best pairings first, and the spare formations wherever is nearest."""
    pairs = [bid for formation in on_ground(world, side) for bid in _bids(world, formation)]
    pairs.sort(key=lambda pair: -pair[0])
    given: dict[str, int] = {}
    for shared in (False, True):
        for worth, formation, number in pairs:
            if formation not in given and (shared or (number not in given.values() and worth > 0.11)):
                given[formation] = number
    return {formation: _wanted(world, side)[number][0] for formation, number in given.items()}


def progress(world: World, own: Sizing, at: Point, turn: int) -> float:
    objective = errands(world, side_of(world, own.id)).get(own.id)
    if objective is None and is_artillery(world, own.id):
        return 0
    if objective is None:
        nearest = min((distance(at, sizing(world, foe).at) for foe in rivals(world, own.id)), default=0)
        return -_URGENCY[1] * max(0, nearest - 30) / max(1, own.speed)
    away = objective.area.distance_to(at)
    pull = -_URGENCY[min(turn, len(_URGENCY) - 1)] * max(0, away + 3) / max(15, own.speed)
    return pull + _HOLDING * (turn >= FIRST_DECISIVE and away <= own.radius - 1)


def danger(world: World, own: Sizing, at: Point) -> float:
    """What the enemy could do to it there, less what cover would spare it."""
    foes = [sizing(world, foe) for foe in rivals(world, own.id) if not morale_of(world, foe).broken]
    risk = 0.0
    for foe in foes:
        away = distance(at, foe.at) - own.radius - foe.radius - foe.speed
        risk += sum(worth for reach, worth in _threat(world, foe.id, own.id) if away <= reach)
    covered = shelter_at(world, own.sample.body.profile, at)[0]
    return _CAUTION * min(risk, 2 * own.worth) - _COVER * own.worth * covered


@traced
def _threat(world: World, foe: str, formation: str) -> tuple[tuple[float, float], ...]:
    """How far each part of an enemy shoots, and what it does from close by."""
    own = sizing(world, formation)
    parts = (part for part in parts_of(world, foe) if battery(world, part))
    beside = step(own.at, 0, 0.1)
    return tuple(
        (max(weapon.range for weapon, _, _ in battery(world, part)), fire_at(world, part, beside, own, 0))
        for part in parts
    )


def firepower(world: World, formation: str, at: Point, bonus: int | None, everyone: bool = False) -> tuple[float, str]:
    """Of the formation, and of an Emperor's other sections that have yet to fire; with the best target."""
    parts = [
        part
        for part in parts_of(world, formation)
        if not morale_of(world, part).broken and (everyone or part == formation or not order_of(world, part))
    ]
    shots = [best_fire(world, part, at, bonus) for part in parts] if bonus is not None else []
    return sum(worth for worth, _ in shots), max(shots, default=(0, ""))[1]


@derived(*STATE)
def standing_worth(world: World, formation: str, at: Point, bonus: int | None) -> float:
    own = sizing(world, formation)
    # A place with a target is also a good one to start the next turn in.
    later = 0.25 * firepower(world, formation, at, 0, everyone=True)[0]
    ground = progress(world, own, at, world.the(Clock).round) - danger(world, own, at)
    return firepower(world, formation, at, bonus)[0] + later + ground


def terrain_risk(world: World, formation: str, plan: Plan) -> float:
    risks = (unit for leg in plan.legs for unit, walk in leg.items() if hazard(world, unit, walk))
    return sizing(world, formation).point * sum(
        (1 + 0.5 * len(passengers(world, unit))) / (36 if "walker" in profile_of(world, unit).abilities else 6)
        for unit in risks
    )


def places(world: World, formation: str, reach: float) -> Iterator[Point]:
    """Spots worth a look within reach, leaving out those where it plainly could not stand."""
    own = sizing(world, formation)
    objective = errands(world, side_of(world, formation)).get(formation)
    foes = [sizing(world, foe) for foe in rivals(world, formation)]
    goal = objective.area.at if objective else foes[0].at if foes else own.at
    ahead = bearing(own.at, goal)
    spots = [step(own.at, ahead, min(reach, distance(own.at, goal))), step(own.at, ahead, reach / 2)]
    spots += [step(own.at, ahead + 360 * part / _DIRECTIONS, reach) for part in range(_DIRECTIONS)]
    spots += [step(own.at, ahead + side, reach * 0.6) for side in (-50, 50)]
    return (spot for spot in spots if is_open(world, own, spot))


def prospects(
    world: World, formation: str, reach: float, bonus: int | None, count: int, beyond: float = 0
) -> list[Point]:
    """Places worth playing out: the best few at a glance, the safest, and any that a goal or a crossfire calls for."""
    own = sizing(world, formation)

    def best_of(spots: Iterable[Point]) -> list[Point]:
        near = (spot for spot in spots if beyond <= distance(own.at, spot) <= reach + TOLERANCE)
        usable = (spot for spot in near if spot == own.at or is_open(world, own, spot))
        return sorted(usable, key=lambda spot: -standing_worth(world, formation, spot, bonus))

    spots = best_of((own.at, *places(world, formation, reach)))
    chosen = [*spots[:count], *sorted(spots, key=lambda spot: danger(world, own, spot))[: count // 3]]
    for _, objective in world.each(Objective) if world.the(Clock).round >= FIRST_DECISIVE else ():
        area = objective.area
        ways = ((0, 0.5), (0, 1), (50, 1), (-50, 1))
        rim = area.radius + own.radius / 2 - 1
        chosen += best_of(step(area.at, bearing(area.at, own.at) + turn, rim * depth) for turn, depth in ways)[:1]
    if bonus is not None and not sections_of(world, formation):
        friends = [sizing(world, each) for each in on_ground(world, side_of(world, formation)) if each != formation]
        chosen += best_of(
            step(foe.at, bearing(friend.at, foe.at), foe.radius + own.radius + _FLANKING)
            for foe in (sizing(world, each) for each in rivals(world, formation))
            for friend in friends
            if distance(friend.at, foe.at) + foe.radius + _FLANKING < CROSSFIRE_RANGE
        )[: count // 3]
    return list(dict.fromkeys(chosen))


def is_open(world: World, own: Sizing, spot: Point) -> bool:
    """On the table, on safe going and clear of the enemy."""
    foes, kind = (sizing(world, foe) for foe in rivals(world, own.id)), own.sample.body.profile.kind
    bad = (each.shape for passage in ("impassable", "dangerous") for each in features(world, kind, passage).values())
    return (
        Shape(spot, own.radius).inside(table_size(world))
        and not any(distance(spot, foe.at) < own.radius + foe.radius + 6 for foe in foes)
        and not any(each.contains(spot) for each in bad)
    )


def centre_after(plan: Plan) -> Point:
    return middle([walk[-1] for walk in plan.legs[-1].values()])
