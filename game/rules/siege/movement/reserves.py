"""Reserves: the roll, the table's edge, deep strike, tunnels, and the attackers who return."""

from collections.abc import Iterable

import shapely
from msgspec.structs import replace
from shapely.geometry.base import BaseGeometry

from game.dice.rolls import Check
from game.engine.answers import Spot
from game.engine.components import Footprint, Placement, active_side, name_of, side_of
from game.engine.decisions import Refusal, Steps
from game.engine.events import Note
from game.engine.turns import EachOnce, Procedure
from game.engine.world import World
from game.geometry.formations import huddle
from game.geometry.plane import Point, between, distance, step
from game.geometry.shapes import Shape, rectangle
from game.rules.siege.components import ATTACKER, Aboard, Arrived, Moved, NoCharge, Reserve, Tunnel, Zooming
from game.rules.siege.damage.wounds import TWO_D6
from game.rules.siege.models import all_have, bodies, lead_model, living, model_of, passengers, round_now
from game.rules.siege.movement.courses import brave_ground
from game.rules.siege.movement.driving import CRUISE, FASTEST_ZOOM, SLOWEST_ZOOM, ZOOM_TURN, cruising_speed
from game.rules.siege.movement.marching import PACE, STRIDE, leaps, run_dials, run_on
from game.rules.siege.movement.mishaps import DEEP_STRIKE, mishap, misplace
from game.rules.siege.movement.placing import SetDown, Way, forward, table_of
from game.rules.siege.movement.room import Places, fits, going, put
from game.rules.siege.movement.transports import DISEMBARK, cannot_carry, ground_around
from game.rules.siege.movement.tunnels import ARRIVAL, FOLLOW_UP, MARKER, surface
from game.rules.siege.shooting.salvos import scatter

RESERVES, ONGOING = "siege.reserves", "siege.forces.ongoing"
FIRST_ROUND = 3
_GUIDANCE_STEP = 0.1


def _strip(world: World, side: int, near: float, far: float) -> BaseGeometry:
    """The ground between two distances from a side's own table edge."""
    (width, depth), heading = world.setup.scenario.table.size, forward(world, side)
    length = width if heading % 180 == 0 else depth
    centre = step((width / 2, depth / 2), heading, (near + far - length) / 2)
    return rectangle(centre, far - near, width + depth, heading).polygon.intersection(table_of(world))


def can_tunnel(world: World, group: str) -> bool:
    models = [model_of(world, piece) for piece in living(world, group)]
    return all(
        it.kind == "infantry" and it.places == 1 and not {"jump", "jetbike", "monstrous"} & set(it.rules)
        for it in models
    )


def ways_in(world: World, group: str) -> list[Way]:
    reserve, model, side = world.get(group, Reserve), lead_model(world, group), side_of(world, group)
    if model.kind == "tunneller":
        return [Way("surface", "Surface", ARRIVAL, table_of(world), "Aim at the table.", strays=True)]
    ways = []
    if not reserve.returning and all_have(world, group, "deep-strike"):
        ways.append(Way("deep-strike", "Deep strike", DEEP_STRIKE, table_of(world), "Aim at the table.", strays=True))
    for key, tunnel in world.each(Tunnel) if side == ATTACKER and not reserve.returning else ():
        if tunnel.used < round_now(world) and can_tunnel(world, group) and reserve.drill in ("", key):
            ground = ground_around(world, Shape(tunnel.at, MARKER), DISEMBARK - 0.5)
            limit = f'Every model must end within {DISEMBARK}" of the hole.'
            ways.append(Way(key, f"Tunnel of {name_of(world, key)}", FOLLOW_UP, ground, limit))
    if reserve.drill or model.is_fixed:
        return ways
    if model.kind == "flyer":
        limit = f'A flyer zooms on {SLOWEST_ZOOM}" to {FASTEST_ZOOM}" from its own table edge.'
        ground = _strip(world, side, SLOWEST_ZOOM, FASTEST_ZOOM)
        ways.append(Way("zoom", "Zoom on", RESERVES, ground, limit, turn=ZOOM_TURN))
    if model.kind != "flyer" or "hover" in model.rules:
        reach = (
            STRIDE if leaps(world, group) else PACE if model.kind in ("infantry", "walker") else cruising_speed(model)
        )
        half, limit = max(model.width, model.length) / 2, f'It moves on up to {reach}" from its own table edge.'
        # A hull that is longer than its move still comes wholly onto the table.
        ways.append(
            Way("edge", "Table edge", RESERVES, _strip(world, side, half, max(reach - half, half + 0.5)), limit)
        )
    return ways


class Reserves(EachOnce):
    name = "reserves"

    def due(self, world: World) -> Iterable[str]:
        now, ours = round_now(world), active_side(world)
        waiting = [(group, it) for group, it in world.each(Reserve) if side_of(world, group) == ours]
        ready = [(group, it) for group, it in waiting if now >= (it.due or FIRST_ROUND) and (it.due or not it.drill)]
        # A drill's own squad has first call on its tunnel, and transports return before their passengers.
        return [
            group
            for group, it in sorted(ready, key=lambda pair: (not pair[1].drill, not _needs_riders(world, pair[0])))
        ]

    def run(self, world: World, entity: str) -> Procedure:
        reserve, name = world.get(entity, Reserve), name_of(world, entity)
        if not reserve.due:
            rule, need = (ONGOING, 5) if reserve.returning else (RESERVES, 4)
            if not (yield from Check(f"{name} {'returns' if reserve.returning else 'arrives'}", rule, need)):
                return
            world.set(entity, replace(reserve, due=round_now(world)))
            if _needs_riders(world, entity):
                yield Note(ONGOING, f"{name} waits for a unit to carry")
        if not _needs_riders(world, entity):
            yield from arrive(world, (yield from _catch_ride(world, entity)))


def _needs_riders(world: World, group: str) -> bool:
    returning = world.get(group, Reserve).returning
    return returning and lead_model(world, group).capacity > 0 and not passengers(world, group)


def _catch_ride(world: World, group: str) -> Steps[str]:
    """A returning unit boards a transport that is waiting for one. Returns whichever comes on."""
    for transport, reserve in world.each(Reserve) if world.get(group, Reserve).returning else ():
        if reserve.due and _needs_riders(world, transport) and not cannot_carry(world, transport, group):
            world.drop(group, Reserve)
            world.set(group, Aboard(transport))
            yield Note(ONGOING, f"{name_of(world, group)} boards {name_of(world, transport)}")
            return transport
    return group


def arrive(world: World, group: str) -> Procedure:
    ways = ways_in(world, group)
    if not ways:
        return
    decision = SetDown(world, group, "bring on", ways, (), *run_dials(world, group))
    if decision.first_room() is None:
        yield Note(ways[0].rule, f"There is no room for {decision.name} to come on")
        if world.get(group, Reserve).drill:
            yield from mishap(world, group, FOLLOW_UP, may_misplace=False)
        return
    answer: Spot = yield decision
    way, places = decision.way(answer.settings), decision.plan(answer)
    assert answer.at is not None
    assert not isinstance(places, Refusal)
    if way.id == "surface":
        yield from surface(world, group, answer.at)
        return
    if way.id == "deep-strike":
        places = yield from _deep_strike(world, group, answer.at, decision.facing(answer))
    if places:
        yield from _enter(world, group, way, places)
        if decision.setting(answer.settings, "then") == "run":
            yield from run_on(world, group)


def _deep_strike(world: World, group: str, aim: Point, facing: float) -> Steps[Places]:
    yield Note(DEEP_STRIKE, f"{name_of(world, group)} deep strikes", "action")
    at = yield from scatter(aim, TWO_D6, DEEP_STRIKE)
    pieces, room = living(world, group), going(world, group, at, 8 + distance(at, aim))
    size = max((world.get(piece, Footprint) for piece in pieces), key=lambda footprint: footprint.width)
    if all_have(world, group, "guided") and size.placed(at, facing).inside(room.ground.size):
        steps = max(1, round(distance(at, aim) / _GUIDANCE_STEP))
        path = (between(at, aim, part / steps) for part in range(steps + 1))
        safe = next((spot for spot in path if fits(room, size.placed(spot, facing))), at)
        if distance(safe, at) > _GUIDANCE_STEP / 2:
            yield Note(DEEP_STRIKE, f"{name_of(world, group)} steers clear, and stops short")
        at = safe
    spots = huddle(at, len(pieces), size.width + 0.02, lambda _: True)
    if all(fits(room, size.placed(spot, facing)) for spot in spots):
        return {piece: Placement(spot, facing) for piece, spot in zip(pieces, spots, strict=True)}
    if (yield from mishap(world, group, DEEP_STRIKE)):
        return (yield from misplace(world, group))
    return {}


def _moved_on(world: World, group: str) -> float:
    """How far a unit has come from its own table edge, measured to its front."""
    body, model = bodies(world)[group], lead_model(world, group)
    edge = _strip(world, body.side, 0, 0.001)
    return round(edge.distance(shapely.Point(body.at)) + max(model.width, model.length) / 2, 2)


def _enter(world: World, group: str, way: Way, places: Places) -> Procedure:
    returning = world.get(group, Reserve).returning
    world.drop(group, Reserve)
    put(world, places)
    far = _moved_on(world, group) if way.id == "edge" else FASTEST_ZOOM if way.id == "zoom" else CRUISE
    world.set(group, Arrived(way.id), Moved(far), NoCharge(RESERVES, "it has just arrived"))
    if way.id == "zoom":
        world.set(group, Zooming())
    if tunnel := world.find(way.id, Tunnel):
        world.set(way.id, replace(tunnel, used=round_now(world)))
    how = "climbs out of the tunnel" if tunnel else "lands" if way.strays else "returns" if returning else "arrives"
    yield Note(ONGOING if returning else way.rule, f"{name_of(world, group)} {how}", "action")
    if way.id != "zoom":
        still = {piece: (place.at, place.at) for piece, place in places.items()}
        yield from brave_ground(world, bodies(world)[group], still, landing=way.strays)
