"""Ships, fields, tracks and rosters as the window draws them."""

from collections.abc import Iterator, Sequence

import shapely

from game.engine.components import Clock, Footprint, Placement, active_side, groups_of, name_of, side_of
from game.engine.overlays import Area, Outline, Overlay, Tag
from game.engine.views import PieceView, RosterEntry, Sprite, pips
from game.engine.world import World
from game.geometry.plane import step
from game.geometry.shapes import Shape
from game.rules.common.components import Acted, Undeployed
from game.rules.common.wording import counted
from game.rules.fleet import markers
from game.rules.fleet.components import BlastMarker, Boarding, Fired, Holding, Hulk, Hull, Lost, Ship, Torpedoes
from game.rules.fleet.damage.hits import bubble_left
from game.rules.fleet.damage.scenes import Scene, victim_of
from game.rules.fleet.fields import bubble_points, projected, shelters
from game.rules.fleet.orders import TERMS
from game.rules.fleet.ships import (
    afloat,
    crippled,
    disc_of,
    grappled,
    mission_of,
    order_of,
    profile_of,
    salvoes,
    working_field,
)
from game.rules.fleet.shooting.phase import usable_guns
from game.rules.fleet.torpedoes import track

# A model overhangs its base, as on the tabletop. This is half its length, in base radii.
_OVERHANG = {"escort": 1.2, "cruiser": 1.9, "battleship": 1.5}
_HULL_ART = 0.9
_LONGEST_STATUS = 34  # characters: beyond it, the class gives way to what the ship is doing
_HAVEN_DEPTH = 1.2
_MARKER = Footprint(2 * markers.RADIUS, 0)


def pieces(world: World) -> Sequence[PieceView]:
    clouds = [
        PieceView(
            id=piece,
            group="",
            side=0,
            label="",
            at=marker.at,
            facing=int(piece[-2:]) % 4 * 90,
            footprint=_MARKER,
            sprites=(Sprite("blast-marker", 1.25 * markers.RADIUS),),
            wreck=True,
            stand="none",
        )
        for piece, marker in world.each(BlastMarker)
    ]
    ships = sorted(
        (_ship(world, ship) for ship in world.having(Ship, Placement)),
        key=lambda view: (not view.wreck, -view.sprites[0].size),
    )
    return [*clouds, *ships, *(_salvo(world, salvo) for salvo in salvoes(world))]


def _ship(world: World, ship: str) -> PieceView:
    profile, hull, place = profile_of(world, ship), world.get(ship, Hull), world.get(ship, Placement)
    hulk, victim = world.find(ship, Hulk), victim_of(world, ship)
    up, size = victim.shields_up(victim.start), profile.radius * _OVERHANG[profile.ship_class] / _HULL_ART
    wreck = world.has(ship, Lost)
    return PieceView(
        id=ship,
        group="" if wreck else ship,
        side=side_of(world, ship),
        label="" if wreck or profile.is_escort or profile.cargo else name_of(world, ship),
        at=place.at,
        facing=place.facing,
        footprint=world.get(ship, Footprint),
        sprites=(Sprite("ship-hulk" if wreck else profile.art, size),),
        shields=() if wreck else pips(up, profile.shields),
        shimmer=working_field(profile, hull) == "holofield",
        scorch=0 if wreck else 1 - hull.hits / profile.hits,
        burning=hulk.blazing if hulk else "fire" in hull.faults,
        wreck=wreck,
        stand="ring",
        badges=() if wreck else tuple(states(world, ship)),
    )


def _salvo(world: World, salvo: str) -> PieceView:
    place, footprint = world.get(salvo, Placement), world.get(salvo, Footprint)
    return PieceView(
        id=salvo,
        group="",
        side=side_of(world, salvo),
        label="",
        at=place.at,
        facing=place.facing,
        footprint=footprint,
        sprites=(Sprite("torpedoes", 0.6 * footprint.width),),
        stand="ring",
        badges=(counted(world.get(salvo, Torpedoes).strength, "torpedo", "torpedoes"),),
    )


def states(world: World, ship: str) -> Iterator[str]:
    if order := order_of(world, ship):
        yield TERMS[order].short
    if crippled(world, ship):
        yield "Crippled"
    if ship in grappled(world):
        yield "Grappled"
    elif world.has(ship, Boarding):
        yield "Boarding"
    if world.has(ship, Holding):
        yield "Biting"


def _haven(world: World) -> Iterator[Overlay]:
    """The edge by which a convoy must leave."""
    mission, (width, depth) = mission_of(world), world.setup.scenario.table.size
    if mission.convoy_edge:
        strip = shapely.box(
            width - _HAVEN_DEPTH if mission.convoy_edge == "right" else 0,
            depth - _HAVEN_DEPTH if mission.convoy_edge == "bottom" else 0,
            _HAVEN_DEPTH if mission.convoy_edge == "left" else width,
            _HAVEN_DEPTH if mission.convoy_edge == "top" else depth,
        )
        yield Area("reach", strip)
        left, top, _, _ = strip.bounds  # in a corner, the words hide no ship
        yield Tag("reach", (left + _HAVEN_DEPTH, top + _HAVEN_DEPTH), f"convoy exit: {mission.convoy_points} points")


def marks(world: World) -> Iterator[Overlay]:
    yield from _haven(world)
    for field in projected(world, "blind-field").values():
        yield Area("veil", field.polygon)
    for host, bubble in projected(world, "bubble").items():
        carrier = victim_of(world, host)
        whole = bubble_points(carrier.profile, carrier.start.hull)
        yield Area("shield", bubble.polygon)
        yield Tag(
            "shield", step(bubble.at, -90, bubble.radius + 0.3), f"bubble {bubble_left(Scene(), carrier)}/{whole}"
        )
        inside = (base for ship in afloat(world) if shelters(bubble, base := disc_of(world, ship)))
        yield from (Outline("shield", Shape(base.at, base.radius + 0.3)) for base in inside)
    for salvo, state in salvoes(world).items():
        # Its next flight lies under the one after, and so shows deeper.
        yield from (Area("track", track(world.get(salvo, Placement), count * state.speed).polygon) for count in (1, 2))
    yield from (Outline("hit", disc_of(world, kraken)) for kraken in world.having(Holding, Placement))


def roster(world: World, side: int) -> Sequence[RosterEntry]:
    ships = groups_of(world, side)
    return [
        RosterEntry(
            ship, name_of(world, ship), _status(world, ship), _strength(world, ship), profile_of(world, ship).points
        )
        for ship in ships
    ]


def _strength(world: World, ship: str) -> float:
    """A cargo that has got through is no loss."""
    if (lost := world.find(ship, Lost)) and lost.how != "delivered":
        return 0
    return world.get(ship, Hull).hits / profile_of(world, ship).hits


def _status(world: World, ship: str) -> str:
    if lost := world.find(ship, Lost):
        return "Hulk" if world.has(ship, Hulk) else lost.how.capitalize()
    words = [state.lower() for state in states(world, ship)]
    phase = world.the(Clock).phase if side_of(world, ship) == active_side(world) else ""
    if world.has(ship, Undeployed):
        words.append("to deploy")
    elif phase == "movement":
        words.append("moved" if world.has(ship, Acted) else "to move")
    elif phase == "shooting" and usable_guns(world, ship):
        words.append("to fire")
    elif phase == "shooting" and world.has(ship, Fired):
        words.append("has fired")
    whole = ", ".join([profile_of(world, ship).name, *words])
    return whole if len(whole) <= _LONGEST_STATUS or not words else ", ".join(words).capitalize()
