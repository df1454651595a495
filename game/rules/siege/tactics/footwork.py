"""Turning an order into an answer."""

from collections.abc import Iterator

import shapely
from msgspec.structs import replace

from game.bots.search import first_legal
from game.engine.answers import Answer, Pick, Route, Spot
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.plane import Point, bearing, distance, middle, path_length, shortened, step
from game.geometry.shapes import Shape
from game.rules.siege.fortress.layout import is_within, walls
from game.rules.siege.models import everyone, lead_model, passengers, units
from game.rules.siege.movement.courses import STAY, Course, Move, is_difficult
from game.rules.siege.movement.placing import SetDown, Way
from game.rules.siege.shooting.barrels import COMBAT_SPEED
from game.rules.siege.tactics.orders import Order
from game.rules.siege.tactics.plans import relay, turns_left

_SWERVES = (20, -20, 40, -40, 70, -70)
_BOGGING = 0.5  # what a move that may immobilise a tank is worth
_BACKING_OUT = (100, -100, 135, -135)
_GOOD_ENOUGH = 0.6  # of a full move
_SPOTS_TRIED = 40
_SMALL_ARMS = 24


def _mode(decision: Move, order: Order) -> str:
    offered = [option.id for option in decision.dials[0].options if option.refusal is None]
    wanted = {"hurry": ("run", "flat-out"), "ram": ("ram",)}.get(order.pace, ())
    return next((mode for mode in wanted if mode in offered), "move")


def to_go(at: Point, points: tuple[Point, ...]) -> float:
    """The length of an order from here, skipping its first point once that is behind."""
    passed = len(points) > 1 and distance(at, points[1]) <= distance(points[0], points[1]) + 0.5
    return to_go(at, points[1:]) if passed else path_length((at, *points))


def move(world: World, decision: Move, order: Order | None) -> Thinking:
    """For a flyer or a unit on the ground, by the first route that gains most of a move."""
    answer = yield from (_follow(world, decision, order) if order else first_legal(decision, [Pick(STAY)]))
    if answer == Pick(STAY):
        yield "Stands still: its way is blocked" if order else "Stands still: it is where it wants to be"
    elif order:
        yield order.why
    return answer


def _follow(world: World, decision: Move, order: Order) -> Thinking:
    if order.button and decision.check(Pick(order.button)) is None:
        return Pick(order.button)
    if decision.body.kind == "flyer":
        return (yield from first_legal(decision, _flights(world, decision, order)))
    mode, start = _mode(decision, order), decision.start.at
    budget = COMBAT_SPEED if order.pace == "steady" else decision.budget(mode)
    before, heading = to_go(start, order.points), bearing(start, order.points[0])
    best: tuple[float, Answer] = (0.05, Pick(STAY))
    direct = shortened((start, *order.points), budget + (0 if order.pace == "steady" else 6))[1:]
    tries = [(direct, mode), *(((step(start, heading + swerve, min(budget, before)),), mode) for swerve in _SWERVES)]
    for points, manner in [tries[0], (direct, "move")] if mode == "ram" else tries:
        route = decision.plot(points, None, {"mode": manner})
        yield None
        if isinstance(course := decision.course(route), Course):
            gain = before - to_go(middle([walk[-1] for walk in course.walks.values()]), order.points)
            if course.strikes or (
                order.button and distance(course.walks[decision.lead][-1], points[-1]) < decision.body.radius + 2
            ):
                return route
            if decision.body.kind == "vehicle" and not decision.flies(mode) and is_difficult(world, course.walks):
                gain *= _BOGGING
            best = max(best, (gain, route), key=lambda pair: pair[0])
            if gain >= _GOOD_ENOUGH * min(budget, before - 3):
                break
    if isinstance(best[1], Pick) and decision.body.kind == "titan" and before > budget:
        # It is wedged, and may find a way round from somewhere else.
        sidesteps = (Route((step(start, heading + swerve, budget / 2),)) for swerve in _BACKING_OUT)
        return (yield from first_legal(decision, [*sidesteps, best[1]]))
    return best[1]


def _flights(world: World, decision: Move, order: Order) -> Iterator[Answer]:
    start, goal = decision.start.at, order.points[0]
    heading = bearing(start, goal)
    if passengers(world, decision.subject):
        mode, reach = ("move", COMBAT_SPEED) if is_within(world, start) else ("rush", 18)
        spots = [
            step(start, heading + swerve, share * reach) for share in (1, 0.85, 0.7) for swerve in range(-60, 61, 10)
        ]
        yield from (Route((at,), settings={"mode": mode}) for at in sorted(spots, key=lambda at: distance(at, goal)))
    # Stop short, so that the target is still ahead of the guns, or the wall within a rush.
    short = max(1.0, distance(start, goal) - 18)
    for swerve in (0, *_SWERVES):
        yield decision.plot(
            [step(start, heading + swerve, short)],
            None,
            {"mode": "zoom" if short > 12 or "hover" not in decision.body.model.rules else "move"},
        )
    yield from (Pick(exit.id) for exit in decision.exits)


def set_down(world: World, decision: SetDown, goal: Point) -> Thinking:
    """As near to the goal as it can, by whichever way gets it nearest."""
    tunnels = [way for way in decision.ways.values() if way.rule == "siege.tunneller.follow-up"]
    way = min(tunnels or decision.ways.values(), key=lambda way: way.area.distance(shapely.Point(goal)))
    spots = _landing_zones(world, decision, way, goal) if way.strays else decision.spots(way, goal)
    answer = yield from first_legal(decision, spots[:_SPOTS_TRIED] + spots[_SPOTS_TRIED::4])
    if isinstance(answer, Spot) and answer.at and _should_run_on(world, decision, answer.at, goal):
        return replace(answer, settings=answer.settings | {"then": "run"})
    return answer


def _should_run_on(world: World, decision: SetDown, at: Point, goal: Point) -> bool:
    """With nothing near enough to shoot, or on the last turn with the relay just out of reach."""
    if not any(dial.id == "then" for dial in decision.dials) or distance(at, goal) < 4:
        return False
    if not turns_left(world) and distance(at, relay(world)) < 10:
        return True
    return not any(it.near(at, _SMALL_ARMS) for it in units(world, 1 - decision.player))


def _landing_zones(world: World, decision: SetDown, way: Way, goal: Point) -> list[Spot]:
    """Near the goal, but with room to scatter."""
    width, depth = world.setup.scenario.table.size
    hazards = [wall.shape for wall in walls(world)]
    if lead_model(world, decision.subject).kind != "tunneller":
        hazards += [Shape(it.at, it.radius + 1) for it in everyone(world)]

    def cost(spot: Spot) -> float:
        assert spot.at is not None
        x, y = spot.at
        clearance = min(x, y, width - x, depth - y, *(shape.distance_to((x, y)) for shape in hazards))
        outside = 30 / (1 + turns_left(world) / 3) * (not is_within(world, spot.at))
        return distance(spot.at, goal) + outside + 4 * max(0, 8 - clearance) + 100 * (clearance < 3)

    settings = {"way": way.id} if len(decision.ways) > 1 else {}
    grid = [(goal[0] + 3 * across, goal[1] + 3 * down) for across in range(-9, 10) for down in range(-7, 8)]
    return sorted((Spot(at, settings=settings) for at in grid if 0 < at[0] < width and 0 < at[1] < depth), key=cost)


def misplace(world: World, decision: SetDown) -> Thinking:
    """An enemy that has gone astray is put as far from the relay as it can be."""
    (way,) = decision.ways.values()
    yield "Puts it as far from the relay as it can go"
    return (yield from first_legal(decision, reversed(decision.spots(way, relay(world)))))
