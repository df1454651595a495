"""A ship's live data sheet."""

from collections import Counter
from collections.abc import Iterator

from game.engine.components import Placement, name_of, side_of
from game.engine.views import Card, Gauge, Line, pips
from game.engine.world import World
from game.rules.common.wording import counted, inches
from game.rules.fleet import markers
from game.rules.fleet.components import Drained, Holding, Hull, Leadership, Ship
from game.rules.fleet.damage.hits import BUBBLE_RULE, RULE
from game.rules.fleet.fields import BUBBLE_POINTS, bubble_points, projected, shelters
from game.rules.fleet.orders import BRACE_RULE, TERMS
from game.rules.fleet.orders import RULE as ORDERS_RULE
from game.rules.fleet.profiles import RUN_UPS, Arc, Field, Gear
from game.rules.fleet.ships import (
    crippled,
    disc_of,
    is_afloat,
    leadership_of,
    needing,
    order_of,
    profile_of,
    register,
    shield_rating,
    speed_of,
    turrets_of,
    working_field,
)
from game.rules.fleet.shooting.guns import Gun, disabled, guns_of, reach_words, turns_to_wait, unloaded

_MOVEMENT = "fleet.base.movement"
_ARCS: dict[Arc, str] = {
    "front": "front",
    "left": "left",
    "right": "right",
    "left-front-right": "left/front/right",
    "front-half": "front 180°",
}
_GEAR: dict[Gear, Line] = {
    "prow-ram": Line("Prow ram", "+1 ram damage", "fleet.prow-ram"),
    "boneram": Line("Boneram", "2 less recoil, +2 boarding", "fleet.boneram"),
    "power-bite": Line("Power bite", "D3 in contact, holds on 3+", "fleet.power-bite.strike"),
    "shock-ram": Line("Shock ram", "D6 in contact", "fleet.shock-ram"),
}
_FIELDS: dict[Field, Line] = {
    "blind-field": Line("Blind field", '1" radius', "fleet.blind-field.obscured"),
    "bubble": Line("Castellian shield", '3" radius', BUBBLE_RULE),
    "holofield": Line("Holofield", "one column right, or -1", "fleet.holofield"),
}


def card(world: World, ship: str) -> Card:
    profile = profile_of(world, ship)
    armour = needing(profile.armour) + (f", prow {needing(profile.prow_armour)}" if profile.prow_armour else "")
    stats = (
        Line("Ld", str(leadership_of(world, ship)) if world.has(ship, Leadership) else "?", ORDERS_RULE),
        Line("Speed", inches(speed_of(world, ship)), _MOVEMENT),
        Line("Turn", f"{profile.turn:g}°", _MOVEMENT),
        Line("Run-up", inches(run_up) if (run_up := RUN_UPS[profile.ship_class]) else "none", _MOVEMENT),
        Line("Armour", armour, "fleet.base.batteries"),
        Line("Turrets", str(turrets_of(world, ship)), "fleet.base.torpedoes"),
    )
    return Card(
        title=name_of(world, ship),
        subtitle=f"{profile.name}, {profile.points} points",
        side=side_of(world, ship),
        original=profile.origin == "original",
        stats=stats,
        gauges=tuple(_gauges(world, ship)),
        weapons=(*(_weapon(world, gun) for gun in guns_of(world, ship)), *(_GEAR[gear] for gear in profile.gear)),
        notes=tuple(_notes(world, ship)),
    )


def _gauges(world: World, ship: str) -> Iterator[Gauge]:
    profile, hull, notes = profile_of(world, ship), world.get(ship, Hull), []
    if hull.hits and crippled(world, ship):
        notes.append(Line("Crippled", "half weapons, shields and turrets", RULE))
    for fault, count in Counter(hull.faults).items():
        result = register(world).critical(fault)
        notes.append(Line(result.name + f" ({count})" * (count > 1), result.effect.lower(), RULE))
    yield Gauge("Hull", pips(hull.hits, profile.hits), f"{hull.hits} of {profile.hits}", tuple(notes))
    if profile.shields:
        touching = markers.touching(world, ship) if world.has(ship, Placement) else 0
        up = max(0, shield_rating(profile, hull) - touching) if hull.hits else 0
        why = (Line(f"Touching {counted(touching, 'blast marker')}", "", "fleet.base.shields"),) * bool(touching)
        yield Gauge("Shields", pips(up, profile.shields), f"{up} of {profile.shields}", why, "shield")
    if profile.field == "bubble":
        left = max(0, bubble_points(profile, hull) - (world.find(ship, Drained) or Drained(0)).points)
        yield Gauge("Bubble", pips(left, BUBBLE_POINTS), f"{left} left this turn", mood="shield")


def _weapon(world: World, gun: Gun) -> Line:
    if refusal := disabled(world, gun) or unloaded(world, gun, turns_to_wait(world, gun.ship)):
        return Line(gun.name, "disabled" if disabled(world, gun) else refusal.text.rstrip(".").lower(), refusal.rule)
    weapon = gun.weapon
    ready = ", loaded" * (weapon.is_cannon or weapon.kind == "torpedoes")
    return Line(gun.name, f"{gun.strength} {reach_words(gun)}, {_ARCS[weapon.arc]}{ready}", gun.rule)


def _notes(world: World, ship: str) -> Iterator[Line]:
    profile = profile_of(world, ship)
    if order := order_of(world, ship):
        yield Line(TERMS[order].name, TERMS[order].summary, BRACE_RULE if order == "brace" else ORDERS_RULE)
    if field := working_field(profile, world.get(ship, Hull)):
        yield _FIELDS[field]
    for host, bubble in projected(world, "bubble").items() if is_afloat(world, ship) else ():
        if host != ship and shelters(bubble, disc_of(world, ship)):
            yield Line(f"Inside the bubble of {name_of(world, host)}", "", BUBBLE_RULE)
    for kraken, hold in world.each(Holding):
        if ship in (kraken, hold.victim):
            yield Line(f"{name_of(world, kraken)} holds {name_of(world, hold.victim)}", "", "fleet.power-bite.hold")
    if bonus := profile.boarding + 2 * world.get(ship, Ship).marines:
        yield Line("Boarding", f"{bonus:+}", "fleet.base.boarding")
    if profile.cargo:
        yield Line("Cargo", "scores in a convoy mission", "fleet.victory")
