"""What `hard` thinks of torpedoes: where to launch its own, and which of the enemy's to stop."""

from collections.abc import Iterator

from game.engine.components import Placement, active_side, side_of
from game.engine.world import World
from game.geometry.plane import bearing, distance, step, turn
from game.rules.fleet import torpedoes
from game.rules.fleet.components import Torpedoes
from game.rules.fleet.ships import afloat, at_of, disc_of, enemies_of, salvoes, turrets_of
from game.rules.fleet.shooting.gunnery import hits_beyond
from game.rules.fleet.shooting.guns import Gun
from game.rules.fleet.tactics.foresight.lookahead import TORPEDO_RESERVE
from game.rules.fleet.tactics.foresight.stakes import Stake, stake_of, turns_left
from game.rules.fleet.tactics.gunner import later

_SURVIVES = 5 / 6  # blast markers, or a blind field
_HOLDS_COURSE = 0.25  # the chance that an enemy stays in a track that it can see


def _hits(world: World, place: Placement, ship: str, strength: float) -> tuple[float, float]:
    """The mean hits on a ship, and the strength that flies on."""
    left = max(0.1 * strength, strength - turrets_of(world, ship) / 2)
    hits = left * hits_beyond(1, torpedoes.armour_met(world, place, ship))
    return hits, left - hits


def track_worth(world: World, side: int, place: Placement, salvo: Torpedoes, own: str = "") -> tuple[float, str]:
    """What a salvo will do for its side before the idle player has moved, and the first enemy that it will strike.

    The active player's ships have moved, so they will still be there for its second flight.
    """
    total, struck, arrives, strength = 0.0, "", 1.0, float(salvo.strength)
    flights = 1 + bool(turns_left(world))
    for meeting in torpedoes.fresh(salvo, torpedoes.meetings(world, place, salvo, own, flights)):
        if meeting.kind == "salvo":
            return total, struck
        if meeting.kind != "ship":
            arrives *= _SURVIVES
        elif meeting.after <= salvo.speed or side_of(world, meeting.piece) == active_side(world):
            contact = Placement(step(place.at, place.facing, meeting.after), place.facing)
            hits, strength = _hits(world, contact, meeting.piece, strength)
            foe = side_of(world, meeting.piece) != side
            total += arrives * stake_of(world, meeting.piece).harm(hits) * (1 if foe else -1)
            struck = struck or meeting.piece * foe
    for enemy in afloat(world, 1 - side) if flights > 1 and side == active_side(world) else ():
        span = torpedoes.overlap(place, later(world, enemy))
        if span and salvo.speed <= span[1] <= 2 * salvo.speed:
            total += arrives * _HOLDS_COURSE * stake_of(world, enemy).harm(_hits(world, place, enemy, strength)[0])
    return total, struck


def salvo_stake(world: World, salvo: str) -> Stake:
    """What its side would lose if it were shot down."""
    state = world.get(salvo, Torpedoes)
    worth, _ = track_worth(world, side_of(world, salvo), world.get(salvo, Placement), state, salvo)
    return Stake((0, round(max(0, worth) + 0.1 * state.strength, 1)), 0)


def launch_worth(world: World, gun: Gun, heading: float) -> tuple[float, str]:
    """Against keeping the tubes loaded; and the first enemy ship or salvo that it will strike."""
    side, place = side_of(world, gun.ship), Placement(at_of(world, gun.ship), heading)
    salvo = torpedoes.salvo_from(world, gun)
    worth, struck = track_worth(world, side, place, salvo)
    # The side's earlier salvoes will have flown on, but the enemy's wait for this one.
    for meeting in torpedoes.meetings(world, place, salvo):
        if meeting.kind == "salvo" and side_of(world, meeting.piece) != side:
            worth, struck = worth + salvo_stake(world, meeting.piece).whole, struck or meeting.piece
            break
    return worth - TORPEDO_RESERVE * gun.strength * (turns_left(world) > 1), struck


def headings(world: World, gun: Gun) -> Iterator[float]:
    """At each enemy and past each side of it, at where it is going, and at the enemy's salvoes."""
    place, side = world.get(gun.ship, Placement), side_of(world, gun.ship)
    zone, goals = gun.zone(place), [at_of(world, it) for it in salvoes(world) if side_of(world, it) != side]
    for enemy in enemies_of(world, gun.ship):
        base, goals = disc_of(world, enemy), [*goals, later(world, enemy).at]
        if distance(place.at, base.at) <= gun.weapon.range + base.radius:
            across, graze = bearing(place.at, base.at) + 90, base.radius + 0.4 * torpedoes.WIDTH
            goals += [step(base.at, across, aside) for aside in (0, graze, -graze)]
    for goal in goals:
        off = turn(zone.facing, bearing(place.at, goal))
        if distance(place.at, goal) <= 2 * gun.weapon.range and abs(off) <= zone.width / 2 + 15:
            yield zone.facing + max(-zone.width / 2, min(zone.width / 2, off))
