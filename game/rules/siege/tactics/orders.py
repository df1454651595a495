"""Where each unit wants to go this turn. A unit with no order stays put."""

from typing import Literal

from msgspec import Struct

from game.engine.components import name_of
from game.engine.world import World
from game.geometry.plane import Point, bearing, distance, step, turn
from game.rules.siege.components import ATTACKER, DEFENDER, Aboard, Company, Generator, Grinding, Moved, Post, Section
from game.rules.siege.fortress.garrisons import cannot_hold, posted
from game.rules.siege.fortress.gates import pushing
from game.rules.siege.fortress.layout import face, gates, is_within, standing
from game.rules.siege.models import CONTACT, Body, bodies, damage_of, on_the_ground, passengers, units, wounds_left
from game.rules.siege.movement.manning import LEVELS
from game.rules.siege.movement.marching import leaps
from game.rules.siege.shooting.barrels import guns_of
from game.rules.siege.tactics.firepower import melee_worth
from game.rules.siege.tactics.plans import (
    focus,
    has_foot_in,
    has_way_in,
    intruders,
    is_breached,
    is_through,
    relay,
    threshold,
    turns_left,
    way_in,
)
from game.rules.siege.tactics.race import shortfall

Pace = Literal["steady", "brisk", "hurry", "ram"]
LAST_DASH = 2  # turns left
_STOUT = 13  # front armour that has little to fear from a ram


class Order(Struct, frozen=True):
    """Go by these points, unless the decision offers the `button`. A steady vehicle keeps slow enough to shoot."""

    why: str
    points: tuple[Point, ...]
    pace: Pace = "brisk"
    button: str = ""


def order_of(world: World, group: str, shrewd: bool) -> Order | None:
    if aboard := world.find(group, Aboard):
        carrier = bodies(world).get(aboard.transport)
        if carrier is None or not _should_unload(world, carrier, shrewd):
            return None
        entry = world.get(way_in(world, carrier), Section)
        shut_out = carrier.side == ATTACKER and not (is_within(world, carrier.at) or entry.open or entry.fallen)
        if shut_out:
            return Order("Gets out to go on afoot: its transport can get no further", (face(entry, True, 1),))
        return Order("Gets out to fight for the relay", (relay(world),))
    body = bodies(world)[group]
    if body.kind == "flyer":
        return _fly(world, body)
    return _attack(world, body, shrewd) if body.side == ATTACKER else _defend(world, body, shrewd)


def dash_of(world: World, group: str) -> Order | None:
    """In the last turns a stout tank with nobody aboard gives up its firing place, to contest the relay."""
    body = bodies(world).get(group)
    if body is None or body.side != ATTACKER or turns_left(world) > LAST_DASH or is_through(world, body):
        return None
    rules = body.model.rules
    if "tank" not in rules or "breaching-drill" in rules or body.model.armour[0] < _STOUT or passengers(world, group):
        return None
    entry = world.get(way_in(world, body), Section)
    way = face(entry, True, 3), face(entry, False, 3), relay(world)
    return Order("Drives in to contest the relay", way) if entry.open or entry.fallen else None


def _should_unload(world: World, carrier: Body, shrewd: bool) -> bool:
    if carrier.kind == "building":
        return False
    if carrier.model.is_fixed or damage_of(world, carrier.group).immobile or carrier.side == DEFENDER:
        return carrier.kind != "flyer" or distance(carrier.at, relay(world)) < 18
    if is_within(world, carrier.at) or turns_left(world) <= 1:
        return True
    if carrier.kind == "flyer":
        return False
    key = way_in(world, carrier)
    section = world.get(key, Section)
    if not carrier.within(section.shape, 5):
        return False
    if shrewd and not (section.fallen or section.open or has_foot_in(world, section)):
        return False
    # At a closed gate the tank pushes alone, unless it needs more hands.
    outnumbered = section.kind == "gate" and pushing(world, key, DEFENDER) >= 6
    if outnumbered and not carrier.within(section.shape, CONTACT) and not world.has(carrier.group, Moved):
        return False
    return section.fallen or section.open or outnumbered


def _fly(world: World, body: Body) -> Order | None:
    if passengers(world, body.group):
        return Order("Flies its passengers towards the relay", (relay(world),), "hurry")
    enemies = units(world, 1 - body.side)
    if not enemies or ("hover" in body.model.rules and is_within(world, body.at)):
        return None
    quarry = min(enemies, key=lambda it: abs(distance(it.at, body.at) - 30))
    return Order(f"Lines up a run on {name_of(world, quarry.group)}", (quarry.at,))


def _is_gun_team(world: World, body: Body) -> bool:
    heavy = [any(weapon.type == "heavy" for _, _, weapon in guns_of(world, piece)) for piece in body.bases]
    return body.kind == "infantry" and 2 * sum(heavy) > len(heavy)


def _holds_relay(world: World, body: Body) -> bool:
    return distance(body.at, relay(world)) <= 2.5


def _attack(world: World, body: Body, shrewd: bool) -> Order | None:
    if "breaching-drill" in body.model.rules:
        return _drill(world, body)
    if world.has(body.group, Post) or is_through(world, body):
        return _storm(world, body, shrewd)
    if leaps(world, body.group):
        return _storm(world, body, shrewd) if not shrewd or _may_leap(world) else None
    if _is_gun_team(world, body):
        reach = max(weapon.range for piece in body.bases for _, _, weapon in guns_of(world, piece))
        if any(it.near(body.at, reach - 3) for it in bodies(world).values() if it.side == DEFENDER):
            return None
    if shrewd and (sortie := _sortie_near(world, body)):
        return Order(f"Closes with {name_of(world, sortie.group)}, which it should beat in combat", (sortie.at,))
    key = way_in(world, body)
    section, loaded = world.get(key, Section), bool(passengers(world, body.group))
    door, is_open = threshold(section, body), section.fallen or section.open
    outside = step(door, section.facing, section.thickness / 2 + max(1.5, body.model.width / 2 + 0.3))
    if body.kind == "vehicle" and not loaded:
        return _support(world, body, section, shrewd)
    close = any(
        it.near(body.at, body.radius + 13) and _is_exposed(world, it, is_open) for it in on_the_ground(world, DEFENDER)
    )
    armed = body.kind == "titan" or (body.kind == "walker" and section.shape.distance_to(body.at) < 14)
    pace: Pace = "brisk" if close or armed else "hurry"
    if is_open:
        inside = step(door, section.facing + 180, section.thickness / 2 + body.radius / 2 + 1)
        aligned = abs(turn(section.facing + 180, bearing(body.at, inside))) < 35 or is_within(world, body.at)
        return Order(
            f"Makes for the way in at {name_of(world, key)}", (*[outside] * (not aligned), inside, relay(world)), pace
        )
    # A gate is worth forcing only if it can be kept open, and a hull that touches it suffers when it falls.
    if body.kind == "vehicle" and (section.kind != "gate" or (shrewd and not has_foot_in(world, section))):
        why = f"Brings its troops up to {name_of(world, key)}, ready for its fall"
        spot = step(outside, section.facing, 4)
        return Order(why, (spot,), pace) if not body.within(section.shape, 5) else None
    touching = len(body.within(section.shape, CONTACT))
    if touching and (len(body.bases) == 1 or touching >= 5):
        return None
    rams = "tank" in body.model.rules and body.model.armour[0] >= _STOUT and body.within(section.shape, 11)
    why = f"Makes for {name_of(world, key)}, to {'force it' if section.kind == 'gate' else 'break in there'}"
    return Order(why, (door,), "ram" if rams else pace, f"close {key}")


def _sortie_near(world: World, body: Body) -> Body | None:
    """An enemy Titan outside the walls that this one could close with and beat."""
    titans = [it for it in on_the_ground(world, DEFENDER) if it.kind == body.kind == "titan"]
    outside = [it for it in titans if not is_within(world, it.at) and it.near(body.at, 42)]
    return next((it for it in outside if melee_worth(world, body, it) > melee_worth(world, it, body)), None)


def _is_exposed(world: World, enemy: Body, breached: bool) -> bool:
    return breached or not is_within(world, enemy.at)


def _may_leap(world: World) -> bool:
    """Jump troops that go over the wall alone die alone, so they hang back until the rest have a way in."""
    others = [it for it in on_the_ground(world, ATTACKER) if not (it.model.is_fixed or leaps(world, it.group))]
    return has_way_in(world) or not others or bool(intruders(world)) or turns_left(world) <= 3


def _support(world: World, body: Body, entry: Section, shrewd: bool) -> Order | None:
    """A tank with no passengers brings its guns into range, and keeps out of the troops' way."""
    target = standing(world).get(focus(world), entry)
    guns = [weapon for _, _, weapon in guns_of(world, body.group)]
    best = max(guns, key=lambda weapon: weapon.strength, default=None)
    if "skimmer" in body.model.rules and (intruders(world) or turns_left(world) <= 1):
        return Order("Skims the wall to contest the relay", (relay(world),))
    shut = entry.kind == "gate" and not (entry.open or entry.fallen)
    if shut and "tank" in body.model.rules and (not shrewd or has_foot_in(world, entry)):
        # A hull counts as six models in a push.
        if body.within(entry.shape, CONTACT):
            return None
        if body.within(entry.shape, 11):
            return Order(
                "Puts its weight against the gate",
                (threshold(entry, body),),
                "ram" if body.model.armour[0] >= _STOUT else "brisk",
            )
    if entry.open or entry.fallen:
        if body.within(entry.shape, 2):
            return Order("Drives on through, to clear the gap", (face(entry, False, 5), relay(world)))
        if best and best.strength >= 8 and not body.within(entry.shape, 14):
            return Order("Moves up to fire through the gap", (face(entry, True, 12),), "steady")
    if best is None or best.strength < 8:
        return None
    gap = target.shape.distance_to(body.at)
    if gap <= min(best.range, 36) - 2:
        return None
    pace: Pace = "steady" if gap <= best.range + 7 else "brisk"
    if shrewd and gap > best.range + 4:
        pace = "hurry"  # it will not fire this turn in any case
    return Order("Brings its guns into range of the walls", (face(target, True, 8),), pace)


def _drill(world: World, body: Body) -> Order | None:
    if world.has(body.group, Grinding) or not standing(world):
        return None
    taken = {grinding.target for _, grinding in world.each(Grinding)}

    def effort(key: str) -> float:
        shape = standing(world)[key].shape
        return (
            shape.distance_to(body.at)
            + distance(shape.at, relay(world)) / 4
            + 2 * wounds_left(world, key)
            + 6 * (key in taken)
        )

    # Troops need the gateway, so a drill keeps out of it.
    key = min(standing(world), key=lambda key: effort(key) + 15 * (key in gates(world)))
    section = standing(world)[key]
    return Order(
        f"Makes for {name_of(world, key)}, to drill through it",
        (threshold(section, body),),
        "ram" if body.within(section.shape, 11.7) else "brisk",
    )


def _storm(world: World, body: Body, shrewd: bool) -> Order | None:
    for _, generator in world.each(Generator) if shrewd and turns_left(world) >= 2 else ():
        nearest = min(intruders(world), key=lambda it: distance(it.at, generator.shape.at), default=None)
        handy = distance(body.at, generator.shape.at) < distance(body.at, relay(world))
        if not generator.cut and nearest is body and handy:
            return (
                None
                if body.within(generator.shape, CONTACT)
                else Order("Goes to sabotage the generator", (generator.shape.at,), button="close generator")
            )
    if _holds_relay(world, body):
        return None
    enemies = [it for it in on_the_ground(world, DEFENDER) if it.near(body.at, body.radius + 15)]
    last_dash = not turns_left(world) and distance(body.at, relay(world)) > 9
    return Order(
        "Makes for the relay",
        (relay(world),),
        "brisk" if (enemies and not last_dash) or body.kind == "titan" else "hurry",
    )


def _keepers(world: World, wanted: int) -> list[str]:
    """The defender's troops that are to hold the relay."""
    troops = [it for it in units(world, DEFENDER) if world.get(it.group, Company).troops]
    troops.sort(key=lambda it: distance(it.at, relay(world)) + 6 * world.has(it.group, Post))
    return [it.group for it in troops[:wanted]]


def _defend(world: World, body: Body, shrewd: bool) -> Order | None:
    inside, group = intruders(world), body.group
    gaps = [section.shape for _, section in world.each(Section) if section.fallen or section.open]
    pressed = bool(inside) or any(it.within(gap, 10) for gap in gaps for it in on_the_ground(world, ATTACKER))
    if body.kind == "infantry" and not world.has(group, Post):
        for _, generator in world.each(Generator):
            if (
                generator.cut
                and shrewd
                and distance(body.at, generator.shape.at) < 12
                and group not in _keepers(world, 1)
            ):
                return (
                    None
                    if body.within(generator.shape, CONTACT)
                    else Order("Goes to mend the generator", (generator.shape.at,), button="close generator")
                )
    if shrewd and world.has(group, Post) and _may_stay_up(world, body):
        return None
    closing = shrewd and turns_left(world) <= 1 and world.get(group, Company).troops
    if closing and distance(body.at, relay(world)) > 3:
        far = shortfall(world, body, body.at) > 5 * (1 + turns_left(world))
        goal = _by_the_gate(world, body) or relay(world)
        return Order("Falls back to hold the relay", (goal,), "hurry" if far else "brisk")
    if group in _keepers(world, 1 + pressed * (len(inside) + 1 if shrewd else 1)):
        far = distance(body.at, relay(world)) > 14 and not any(it.near(body.at, 18) for it in inside)
        # A crowd on the relay itself leaves the enemy no room to contest it.
        first, second = (1, 4) if shrewd and pressed else (2.5, 6)
        if distance(body.at, relay(world)) <= (first if group in _keepers(world, 1) else second):
            return None
        return Order(
            "Falls back to hold the relay", (_by_the_gate(world, body) or relay(world),), "hurry" if far else "brisk"
        )
    if world.has(group, Post) or not is_within(world, body.at) or body.kind == "titan":
        return None
    if body.kind == "vehicle":
        return _bar_gate(world, body) if shrewd else None
    if pressed:
        prey = [it for it in inside if melee_worth(world, body, it) > melee_worth(world, it, body)]
        if quarry := min(prey, key=lambda it: distance(it.at, body.at), default=None):
            return Order(f"Closes with {name_of(world, quarry.group)}, which it should beat in combat", (quarry.at,))
        far = distance(body.at, relay(world)) > 9 and not _is_gun_team(world, body)
        return Order("Moves to guard the relay", (relay(world),)) if far else None
    return _man_a_wall(world, body) if not is_breached(world) else None


def _may_stay_up(world: World, body: Body) -> bool:
    """A garrison is safer on a sound wall than in the yard, for as long as it could still reach the relay in time."""
    sound = wounds_left(world, world.get(body.group, Post).section) > 2
    return sound and len(_keepers(world, 2)) > 1 and distance(body.at, relay(world)) < 6 * turns_left(world) + 1


def _by_the_gate(world: World, body: Body) -> Point | None:
    return None if is_within(world, body.at) else next((gate.shape.at for gate in gates(world).values()), None)


def _bar_gate(world: World, body: Body) -> Order | None:
    """A tank parked against a gate counts as six models holding it."""
    for key, gate in gates(world).items():
        unheld = not gate.open and not pushing(world, key, DEFENDER)
        if unheld and body.within(gate.shape, 12) and "skimmer" not in body.model.rules:
            return Order(f"Parks against {name_of(world, key)}, to hold it shut", (gate.shape.at,), "steady")
    return None


def _man_a_wall(world: World, body: Body) -> Order | None:
    if (
        not any(weapon.range >= 24 for piece in body.bases for _, _, weapon in guns_of(world, piece))
        or body.model.places > 1
    ):
        return None
    near = [key for key, section in standing(world).items() if body.near(section.shape.at, 14)]
    posts = [Post(key, level) for key in near for level in LEVELS if not posted(world, key, level)]
    posts.sort(key=lambda post: distance(standing(world)[post.section].shape.at, body.at))
    post = next((it for it in posts if not cannot_hold(world, body.group, it.section, it.level)), None)
    if post is None:
        return None
    foot, why = face(standing(world)[post.section], False, 2), f"Goes to man {name_of(world, post.section)}"
    return Order(why, (foot,), button=f"man {post.section} {post.level}")
