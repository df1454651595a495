"""Quick figures for what one ship's guns would do to another, from the referee's own table and dice."""

import math

from msgspec import Struct

from game.engine.components import Placement
from game.engine.world import World, traced
from game.geometry.plane import Point, step
from game.rules.common.scatter import ARTILLERY_DIE, MISFIRE, SCATTER_DIE
from game.rules.fleet import markers
from game.rules.fleet.components import Holding, Hull, Order, Way
from game.rules.fleet.profiles import Register, ShipProfile
from game.rules.fleet.ships import (
    armour_towards,
    aspect_of,
    order_of,
    profile_of,
    shield_rating,
    speed_of,
    working_field,
)
from game.rules.fleet.shooting.gunnery import first_column, hits_beyond, lance_need, range_shift, shifted, table_dice
from game.rules.fleet.shooting.guns import ARCS, disabled, guns_of, turns_to_wait, unloaded
from game.rules.fleet.shooting.sightings import UNDER_WAY

_STRAYS = tuple(face for face in ARTILLERY_DIE if face != MISFIRE)
_SHOWS_HIT = sum(SCATTER_DIE) / len(SCATTER_DIE)
_SHIELD_DISCOUNT = 0.3  # of a hit's worth, for each shield in its way
_USUAL_PACE = 0.7  # of full speed


class Battery(Struct, frozen=True):
    """`share` is how much of its fire arrives: a cannon's shell often strays."""

    middle: float
    half_width: float
    range: float
    strength: int
    lances: bool
    by_range: bool
    locked_on: bool
    share: float


class Sketch(Struct, frozen=True):
    """A ship, reduced to what the estimates need. `ahead` is where it is likely to be after its next move."""

    id: str
    profile: ShipProfile
    at: Point
    facing: float
    ahead: Point
    speed: float
    hits: int
    shields: int
    hit_worth: float
    blur: int  # columns to the right
    adrift: bool
    batteries: tuple[Battery, ...]


def chance_under(blast: float, radius: float, apart: float) -> float:
    """That a cannon's template touches a base which is this far from the point of aim."""
    reach, chance = blast + radius, 0.0
    for strays in _STRAYS:
        cosine = (strays**2 + apart**2 - reach**2) / (2 * strays * apart) if apart else (1 if strays > reach else -1)
        chance += _SHOWS_HIT * (apart <= reach) + (1 - _SHOWS_HIT) * math.acos(max(-1, min(1, cosine))) / math.pi
    return chance / len(ARTILLERY_DIE)


def hit_worth(profile: ShipProfile, convoy_points: int = 0) -> float:
    return (profile.points + convoy_points * profile.cargo) / profile.hits


def sketch(world: World, ship: str, order: Order | None = None, convoy_points: int = 0) -> Sketch:
    """With `order`, as it would be under it."""
    return _sketch(world, ship, order, convoy_points)


@traced
def _sketch(world: World, ship: str, order: Order | None, convoy_points: int) -> Sketch:
    profile, hull, place = profile_of(world, ship), world.get(ship, Hull), world.get(ship, Placement)
    order = order_of(world, ship) if order is None else order
    wait = turns_to_wait(world, ship)
    # By the time that an enemy fires, all but its bracing will have lapsed.
    guns = guns_of(world, ship, "" if wait and order != "brace" else order)
    batteries = []
    for gun in guns:
        weapon = gun.weapon
        if weapon.kind != "torpedoes" and not (disabled(world, gun) or unloaded(world, gun, wait)):
            middle, width = ARCS[weapon.arc]
            share = chance_under(weapon.blast, profile.radius, 0) if weapon.is_cannon else 1
            lances, by_range = weapon.kind == "lance", not weapon.is_cannon
            batteries.append(
                Battery(middle, width / 2, weapon.range, gun.strength, lances, by_range, gun.locked_on, share)
            )
    field, speed = working_field(profile, hull), 0 if world.has(ship, Holding) else speed_of(world, ship)
    blur = (field == "blind-field") + (field == "holofield") * (1 + (order == "all-ahead-full"))
    shields = max(0, shield_rating(profile, hull) - markers.touching(world, ship))
    worth = hit_worth(profile, convoy_points) / (1 + _SHIELD_DISCOUNT * shields)
    ahead, adrift = step(place.at, place.facing, _USUAL_PACE * speed), world.get(ship, Way).length < UNDER_WAY
    return Sketch(
        ship, profile, place.at, place.facing, ahead, speed, hull.hits, shields, worth, blur, adrift, tuple(batteries)
    )


def fire_worth(
    tables: Register, battery: Battery, eye: Point, length: float, target: Sketch, pose: Placement, adrift: bool
) -> float:
    """What a battery at `eye` would do to the target, if that stood so."""
    if battery.lances:
        dice, need = battery.strength, lance_need(-target.blur)
    else:
        aspect = aspect_of(pose.at, pose.facing, eye)
        left = range_shift(length) * battery.by_range - target.blur
        column = shifted(first_column(target.profile.is_escort, aspect, adrift), left)
        dice, need = table_dice(tables, battery.strength, column), armour_towards(target.profile, aspect)
    useful = hits_beyond(dice, need, battery.locked_on) - hits_beyond(
        dice, need, battery.locked_on, target.hits + target.shields
    )
    return useful * battery.share * target.hit_worth
