"""Making a move: blast markers, torpedoes and a ram on the way, and the table's edge."""

from itertools import pairwise
from typing import Literal

from msgspec import Struct

from game.dice.rolls import Check, Modifier
from game.engine.components import Placement, name_of
from game.engine.events import Cue, Note
from game.engine.turns import Procedure
from game.engine.world import World
from game.geometry.plane import TOLERANCE, Point, bearing, distance, path_length, shortened
from game.rules.common.components import Acted
from game.rules.common.wording import inches
from game.rules.fleet import markers, torpedoes
from game.rules.fleet.components import Holding, Hull, Lost, Ramming, Torpedoes, Way
from game.rules.fleet.damage.casualties import resolve, retire
from game.rules.fleet.damage.hits import pierce
from game.rules.fleet.damage.scenes import Scene, victim_of
from game.rules.fleet.fields import bubble_points
from game.rules.fleet.movement.contact import on_contact
from game.rules.fleet.movement.courses import MARKER_SLOWING, RULE, Course
from game.rules.fleet.movement.krakens import HOLD_RULE, drag_along
from game.rules.fleet.movement.ramming import Ram, contact_after
from game.rules.fleet.profiles import Edge
from game.rules.fleet.ships import is_afloat, mission_of, on_table, profile_of, salvoes, shield_rating

EDGE_RULE = "fleet.disengaging"


class Incident(Struct, frozen=True):
    after: float
    kind: Literal["markers", "torpedoes", "ram", "edge"]
    piece: str = ""


def is_unshielded(world: World, ship: str) -> bool:
    profile, hull = profile_of(world, ship), world.get(ship, Hull)
    return not (shield_rating(profile, hull) or bubble_points(profile, hull))


def exit_of(world: World, path: tuple[Point, ...]) -> tuple[float, Edge] | None:
    """How far along the path its centre leaves the table, and by which edge."""
    size, walked = world.setup.scenario.table.size, 0.0
    edges: tuple[tuple[Edge, Edge], ...] = (("left", "right"), ("top", "bottom"))
    for start, end in pairwise(path):
        if not on_table(world, end):
            share, edge = min(
                ((size[axis] * (end[axis] > 0) - start[axis]) / (end[axis] - start[axis]), edges[axis][end[axis] > 0])
                for axis in (0, 1)
                if not -TOLERANCE <= end[axis] <= size[axis] + TOLERANCE
            )
            return walked + max(0, share) * distance(start, end), edge
        walked += distance(start, end)
    return None


def is_delivery(world: World, ship: str, edge: str) -> bool:
    return profile_of(world, ship).cargo and edge == mission_of(world).convoy_edge


def incidents(world: World, ship: str, course: Course) -> list[Incident]:
    found = []
    if course.markers_after is not None and is_unshielded(world, ship):
        found.append(Incident(course.markers_after, "markers"))
    for salvo, state in salvoes(world).items():
        front = torpedoes.front(world.get(salvo, Placement))
        after = markers.first_touch(course.path, front, profile_of(world, ship).radius)
        if after is not None and (after or ship not in state.passing):
            found.append(Incident(after, "torpedoes", salvo))
    ramming = world.find(ship, Ramming)
    if ramming and is_afloat(world, ramming.target):
        after = contact_after(world, ship, ramming.target, course.path)
        found += [Incident(after, "ram", ramming.target)] if after is not None else []
    if leaving := exit_of(world, course.path):
        found.append(Incident(leaving[0], "edge", leaving[1]))
    return sorted(found, key=lambda incident: incident.after)


def sail(world: World, ship: str, course: Course) -> Procedure:
    name, walked, rammed = name_of(world, ship), 0.0, False
    if hold := world.find(ship, Holding):
        world.drop(ship, Holding)
        yield Note(HOLD_RULE, f"{name} lets go of {name_of(world, hold.victim)}")
    world.set(ship, Acted(), Way(course.length))
    slowed = (Modifier(f"Blast markers cost {inches(MARKER_SLOWING)}", 0, RULE),) * (course.markers_after is not None)
    text = f"{name} moves {inches(course.length)}" if course.length else f"{name} holds station"
    yield Note(RULE, text, "action", modifiers=slowed)
    for incident in incidents(world, ship, course):
        yield from _glide(world, ship, course, walked, incident.after)
        walked = incident.after
        rammed |= incident.kind == "ram"
        yield from _meet(world, ship, incident)
        if not is_afloat(world, ship):
            return
    yield from _glide(world, ship, course, walked, None)
    yield from on_contact(world, ship, rammed)


def _glide(world: World, ship: str, course: Course, start: float, end: float | None) -> Procedure:
    before = world.get(ship, Placement)
    path = course.path if end is None else shortened(course.path, end)
    heading = bearing(*path[-2:]) if len(path) > 1 and distance(*path[-2:]) > TOLERANCE else before.facing
    after = course.end if end is None else Placement(path[-1], heading % 360)
    if after != before:
        world.set(ship, after)
        corners = (path[index] for index in range(1, len(path) - 1) if path_length(path[: index + 1]) > start)
        points = before.at, *corners, after.at
        dragged = drag_along(world, ship, before, course.length)
        yield Note(RULE, "", cues=(Cue("glide", points, piece=ship), *dragged))


def _meet(world: World, ship: str, incident: Incident) -> Procedure:
    victim = victim_of(world, ship)
    if incident.kind == "markers":
        if (yield from Check(f"With no shields, {victim.name} is harmed by blast markers on", RULE, 6)):
            yield from resolve(world, ship, pierce(Scene(), victim, 1))
    elif incident.kind == "torpedoes" and world.has(incident.piece, Torpedoes):
        yield from torpedoes.attack(world, incident.piece, ship)
    elif incident.kind == "ram" and is_afloat(world, incident.piece):
        ram = Ram(victim, victim_of(world, incident.piece), victim.base.at)
        yield from resolve(world, ship, ram.strike(Scene()))
    elif incident.kind == "edge":
        delivered = is_delivery(world, ship, incident.piece)
        world.drop(ship, Placement)
        yield Note(EDGE_RULE, f"{victim.name} {'reaches safety' if delivered else 'leaves the battle'}")
        yield from retire(world, ship, Lost("delivered" if delivered else "disengaged"))
