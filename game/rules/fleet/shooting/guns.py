"""A ship's weapons as they stand: arcs, strength after orders and damage, and reloading."""

from msgspec import Struct

from game.dice.rolls import Modifier
from game.engine.components import Clock, Placement, name_of, player_turn, side_of
from game.engine.decisions import Refusal
from game.engine.events import Note
from game.engine.turns import Procedure
from game.engine.world import World, derived
from game.geometry.arcs import FireZone
from game.geometry.shapes import Shape
from game.rules.common.wording import inches
from game.rules.fleet.components import Boarding, EmptyTubes, Fired, Hull, Order, Orders, Reloading, Ship
from game.rules.fleet.orders import RULE as ORDERS_RULE
from game.rules.fleet.orders import TERMS
from game.rules.fleet.profiles import Arc, Kind, Weapon
from game.rules.fleet.ships import HEIGHT, crippled, grappled, halved, order_of, profile_of

SPECIAL_RULE = "fleet.special-weapons"
RELOAD_RULE = "fleet.annihilator.reload"
RULES: dict[Kind, str] = {
    "battery": "fleet.base.batteries",
    "lance": "fleet.base.lances",
    "torpedoes": "fleet.base.torpedoes",
    "annihilator": "fleet.annihilator.fire",
    "inferno": "fleet.inferno",
    "deathburner": "fleet.deathburner",
    "hullgrinder": "fleet.hullgrinder",
}
ARCS: dict[Arc, tuple[float, float]] = {  # the middle, from the bow, and the width
    "front": (0, 90),
    "left": (-90, 90),
    "right": (90, 90),
    "left-front-right": (0, 270),
    "front-half": (0, 180),
}
CLOSE_RANGE, LONG_RANGE = 6, 12
# In player turns. Three covers the whole of the ship's next turn, whoever's turn it fired in.
_RELOAD, _JAM = 3, 5


class Gun(Struct, frozen=True):
    """One weapon, or one barrel of a cannon. `halvings` are the reasons that it is below full strength."""

    ship: str
    id: str
    name: str
    weapon: Weapon
    halvings: tuple[Modifier, ...] = ()
    locked_on: bool = False

    @property
    def rule(self) -> str:
        return RULES[self.weapon.kind]

    @property
    def is_special(self) -> bool:
        return self.weapon.kind not in ("battery", "torpedoes")

    @property
    def strength(self) -> int:
        return self.weakened(self.weapon.strength)

    def weakened(self, strength: int) -> int:
        for _ in self.halvings:
            strength = halved(strength)
        return strength

    def zone(self, place: Placement) -> FireZone:
        middle, width = ARCS[self.weapon.arc]
        return FireZone(
            Shape(place.at, 0), place.at, HEIGHT, place.facing + middle, width, self.weapon.range, to_centre=True
        )


@derived(Ship, Hull, Orders)
def guns_of(world: World, ship: str, order: Order | None = None, emergency: bool = False) -> tuple[Gun, ...]:
    """All of them, working or not; with `order`, as they would be under it."""
    order = order_of(world, ship) if order is None else order
    guns = []
    for number, weapon in enumerate(profile_of(world, ship).weapons, 1):
        torpedoes, special = weapon.kind == "torpedoes", weapon.kind not in ("battery", "torpedoes")
        halvings = []
        if order == "brace" or (TERMS[order].halves_fire and not torpedoes):
            halvings.append(Modifier(f"Halved: {TERMS[order].name}", 0, SPECIAL_RULE if special else ORDERS_RULE))
        if crippled(world, ship):
            halvings.append(Modifier("Halved: crippled", 0, SPECIAL_RULE if special else "fleet.base.damage"))
        if emergency:
            halvings.append(Modifier("Halved: emergency fire", 0, "fleet.power-bite.strike"))
        for barrel in range(1, weapon.barrels + 1):
            gun, name = (
                (f"{number}.{barrel}", f"{weapon.name} {barrel}") if weapon.barrels > 1 else (f"{number}", weapon.name)
            )
            guns.append(Gun(ship, gun, name, weapon, tuple(halvings), order == "lock-on" and not torpedoes))
    return tuple(guns)


def reach_words(gun: Gun) -> str:
    return f"{'flying' if gun.weapon.kind == 'torpedoes' else 'at'} {inches(gun.weapon.range)}"


def disabled(world: World, gun: Gun) -> Refusal | None:
    if gun.weapon.mount not in world.get(gun.ship, Hull).faults:
        return None
    rule = SPECIAL_RULE if gun.is_special else "fleet.base.damage"
    return Refusal(rule, f"Its {gun.weapon.mount} weapons are disabled.")


def unloaded(world: World, gun: Gun, wait: int = 0) -> Refusal | None:
    """Why it cannot fire `wait` player turns from now."""
    if gun.weapon.kind == "torpedoes":
        empty = gun.id in (world.find(gun.ship, EmptyTubes) or EmptyTubes(())).empty
        return Refusal(gun.rule, "Empty until a Reload order.") if empty else None
    for barrel, ready, jammed in (
        (world.find(gun.ship, Reloading) or Reloading(())).barrels if gun.weapon.is_cannon else ()
    ):
        if barrel == gun.id and ready > player_turn(world) + wait:
            rule = "fleet.annihilator.jam" if jammed else RELOAD_RULE if gun.weapon.kind == "annihilator" else gun.rule
            return Refusal(
                rule, f"{'Jammed' if jammed else 'Reloading'}: ready in turn {_round_of(world, gun.ship, ready)}."
            )
    return None


def turns_to_wait(world: World, ship: str) -> int:
    """Player turns until the ship's own: none if it is now."""
    return int(world.the(Clock).side != side_of(world, ship))


def unready(world: World, gun: Gun) -> Refusal | None:
    if gun.id in (world.find(gun.ship, Fired) or Fired(())).guns:
        return unloaded(world, gun) or Refusal(gun.rule, "It has fired this turn.")
    return disabled(world, gun) or unloaded(world, gun)


def silenced(world: World, ship: str) -> Refusal | None:
    if ship in grappled(world):
        return Refusal("fleet.base.boarding", f"{name_of(world, ship)} is grappled, and cannot fire.")
    if world.has(ship, Boarding):
        return Refusal("fleet.base.boarding", f"{name_of(world, ship)} is boarding, and cannot fire.")
    return None


def spend_barrel(world: World, ship: str, barrel: str, jammed: bool) -> Procedure:
    gun = next(gun for gun in guns_of(world, ship) if gun.id == barrel)
    ready = player_turn(world) + (_JAM if jammed else _RELOAD)
    others = (each for each in (world.find(ship, Reloading) or Reloading(())).barrels if each[0] != barrel)
    world.set(ship, Reloading(tuple(sorted((*others, (barrel, ready, jammed))))))
    rule = RELOAD_RULE if gun.weapon.kind == "annihilator" else gun.rule
    yield Note(rule, f"{gun.name} will be ready in turn {_round_of(world, ship, ready)}")


def ready_again(world: World, ship: str) -> int:
    """The round in which a barrel that fires now, and does not jam, can next fire."""
    return _round_of(world, ship, player_turn(world) + _RELOAD)


def _round_of(world: World, ship: str, turn: int) -> int:
    """The round of the ship's first own turn from that player turn on."""
    goes_second = side_of(world, ship) != world.the(Clock).first
    return (turn + 1 - goes_second) // 2
