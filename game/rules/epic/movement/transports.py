"""Riding in a formation's own transports, or in the holds of an Emperor Titan."""

from collections.abc import Mapping, Sequence

from game.engine.components import Placement, name_of, side_of
from game.engine.decisions import Dial, Option, Refusal
from game.engine.events import Cue, Note
from game.engine.turns import Procedure
from game.engine.world import World
from game.geometry.plane import Point, bearing, distance, path_length, step
from game.geometry.shapes import Shape
from game.rules.epic.components import Aboard, Order, Overwatch
from game.rules.epic.movement.room import UNLOADING, in_the_way, landing_spots, radius_of, room_near
from game.rules.epic.movement.walks import RULE, Column, Walks, facing_at
from game.rules.epic.units import (
    base,
    body_of,
    first_unit,
    formation_of,
    formations,
    gap,
    has_used,
    living,
    morale_of,
    order_of,
    parts_of,
    passengers,
    profile_of,
    riders,
    sections_of,
    standing,
    title,
)

TROOPS, KEEP, MOUNT, DISMOUNT, LIFT = "troops", "keep", "mount", "dismount", "lift"
BOARD = "board "


def room_in(world: World, carrier: str) -> int:
    held = sum(profile_of(world, unit).kind == "infantry" for unit in passengers(world, carrier))
    return profile_of(world, carrier).transport - held


def on_foot(world: World, formation: str) -> list[str]:
    return [unit for unit in standing(world, formation) if profile_of(world, unit).kind == "infantry"]


def free_riders(world: World, formation: str) -> list[str]:
    """The formations in its holds that may get out: not those that got in, or fired with their section, this turn."""
    aboard = (each for part in parts_of(world, formation) for each in riders(world, part))
    return [each for each in aboard if not order_of(world, each) and not has_used(world, each, "fire")]


def troops_dial(world: World, formation: str, moves: int) -> list[Dial]:
    options = []
    if aboard := free_riders(world, formation):
        options += [Option(DISMOUNT, "All disembark", "At the end of the move")] * (len(aboard) > 1)
        options += [Option(each, f"{name_of(world, each)} disembark", "At the end of the move") for each in aboard]
    elif not sections_of(world, formation):
        if on_foot(world, formation) and any(room_in(world, unit) for unit in standing(world, formation)):
            options.append(Option(MOUNT, "Mount", "Transports collect them first"))
            options += [Option(LIFT, "Mount, then dismount", "Takes two moves or more")] * (moves > 1)
        if any(passengers(world, unit) for unit in standing(world, formation)):
            options.append(Option(DISMOUNT, "Dismount", "At the end of the move"))
    return [Dial(TROOPS, "Troops", (Option(KEEP, "As they are"), *options))] if options else []


def collect(column: Column, formation: str) -> tuple[Walks, dict[str, str]]:
    """Each transport's drive to touch its passengers, and who rides in which."""
    world, seats = column.world, {}
    room = {unit: room_in(world, unit) for unit in standing(world, formation) if room_in(world, unit)}
    drives: Walks = {carrier: (base(world, carrier).at,) for carrier in room}
    for unit in on_foot(world, formation):
        at = base(world, unit).at
        for carrier in sorted((each for each in room if room[each]), key=lambda each: distance(drives[each][-1], at)):
            here = drives[carrier][-1]
            way = max(0.0, gap(Shape(here, radius_of(world, carrier)), base(world, unit)))
            drive = (*drives[carrier], step(here, bearing(here, at), way))
            if path_length(drive) <= profile_of(world, carrier).speed and column.ground(carrier, drive[0]).is_clear(
                drive
            ):
                drives[carrier], seats[unit], room[carrier] = drive, carrier, room[carrier] - 1
                break
    return drives, seats


def leaving(world: World, formation: str, choice: str, seats: Mapping[str, str]) -> dict[str, str]:
    """The units that get out at the end of a move, each with the piece that it leaves."""
    if choice in ("", KEEP, MOUNT):
        return {}
    if sections_of(world, formation):
        out = free_riders(world, formation) if choice == DISMOUNT else [choice]
        return {unit: first_unit(world, formation) for each in out for unit in living(world, each)}
    own = {unit: carrier for carrier in standing(world, formation) for unit in passengers(world, carrier)}
    return own | dict(seats)


def landings(
    column: Column, out: Mapping[str, str], ends: Mapping[str, Point], moving: Sequence[str]
) -> dict[str, Point]:
    """Where they stand: towards the enemy, and outside its zones of control. Any that find no room are left out."""
    world, spots = column.world, dict[str, Point]()
    for carrier in dict.fromkeys(out.values()):
        units = [unit for unit in out if out[unit] == carrier]
        taken = [Shape(at, radius_of(world, unit)) for unit, at in {**ends, **spots}.items()]
        ahead = step(ends[carrier], facing_at(world, carrier, ends[carrier], None), 1)
        shape = Shape(ends[carrier], radius_of(world, carrier))
        spots |= landing_spots(world, units, shape, ahead, [*taken, *column.zones.values()], moving)
    return spots


def mount(world: World, seats: Mapping[str, str]) -> None:
    for unit, carrier in seats.items():
        world.drop(unit, Placement)
        world.set(unit, Aboard(carrier))


def dismount(world: World, formation: str, spots: Mapping[str, Point]) -> Procedure:
    """Another formation that gets out has no action of its own, but joins this one's."""
    spots = {unit: at for unit, at in spots.items() if world.has(unit, Aboard)}
    for unit, planned in spots.items():
        # Survivors of a transport wrecked on the way may have taken the spot.
        taken = in_the_way(world, unit, Shape(planned, radius_of(world, unit)))
        if at := room_near(world, unit, planned, 2 * UNLOADING) if taken else planned:
            world.drop(unit, Aboard)
            world.set(unit, Placement(at, facing_at(world, unit, at, None)))
    for each in dict.fromkeys(formation_of(world, unit) for unit in spots):
        if each == formation:
            yield Note(RULE, f"{name_of(world, each)} dismounts")
        else:
            world.set(each, Order("spent"))
            yield Note("epic.base.war-engines", f"{name_of(world, each)} disembarks from {name_of(world, formation)}")


def boarding_options(column: Column, formation: str, budget: float) -> list[Option]:
    """An exit for each hold of a friendly Emperor that is near."""
    world, units, options = column.world, living(column.world, formation), []
    if morale_of(world, formation).broken or len(on_foot(world, formation)) < len(units):
        return []
    for section in formations(world, side_of(world, formation)):
        hold = first_unit(world, section)
        if not (sections_of(world, section) and profile_of(world, hold).transport):
            continue
        gaps = [gap(base(world, unit), base(world, hold)) for unit in units]
        if min(gaps) <= budget:
            why = f"It has room for {room_in(world, hold)}." if room_in(world, hold) < len(units) else ""
            why = why or ("" if boarding_walks(column, formation, hold, budget) else "Not every unit can reach it.")
            detail = "" if order_of(world, section) else "That section loses its action"
            refusal = Refusal("epic.base.war-engines", why) if why else None
            options.append(Option(BOARD + section, f"Board {title(world, section)}", detail, refusal=refusal))
    return options


def boarding_walks(column: Column, formation: str, hold: str, budget: float) -> Walks | None:
    world, walks = column.world, {}
    titan = base(world, hold)
    for unit in standing(world, formation):
        start = base(world, unit)
        door = step(titan.at, bearing(titan.at, start.at), titan.radius + start.radius)
        if (walk := column.ground(unit, start.at).route(start.at, door, budget)) is None:
            return None
        walks[unit] = walk
    return walks


def board(world: World, formation: str, section: str, walks: Walks) -> Procedure:
    hold = first_unit(world, section)
    mount(world, dict.fromkeys(walks, hold))
    cues = tuple(Cue("glide", walk, piece=unit) for unit, walk in walks.items())
    yield Note("epic.base.war-engines", f"{name_of(world, formation)} boards {title(world, section)}", "action", cues)
    if not order_of(world, section):
        world.set(section, Order("spent"))
        world.drop(section, Overwatch)
        yield Note("epic.base.war-engines", f"{title(world, section)} takes no action after loading")


def launch(world: World, formation: str) -> Procedure:
    """A Lysander takes off from its pad to the edge of the Titan's base."""
    unit = first_unit(world, formation)
    titan = body_of(world, world.get(unit, Aboard).carrier)
    shape = base(world, titan)
    for at in landing_spots(world, [unit], shape, step(shape.at, world.get(titan, Placement).facing, 1)).values():
        world.drop(unit, Aboard)
        world.set(unit, Placement(at, world.get(titan, Placement).facing))
        yield Note("epic.warmonger.lysander", f"{name_of(world, formation)} launches", "action")
        return
    yield Note("epic.warmonger.lysander", f"{name_of(world, formation)} has no room to launch")
