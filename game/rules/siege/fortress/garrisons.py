"""Units inside a section or on top of it, and who stands at each keyhole."""

from collections.abc import Sequence

from game.engine.components import Footprint, Placement, group_of, name_of, side_of
from game.engine.decisions import Refusal
from game.engine.world import World, derived
from game.geometry.plane import Point, distance, offset
from game.geometry.shapes import Shape
from game.rules.siege.components import ATTACKER, Figure, Level, Post, Section
from game.rules.siege.fortress.layout import Keyhole, is_within, keyholes, standing
from game.rules.siege.models import CONTACT, Body, bodies, codex, lead_model, living, model_of, units

KEYHOLE_PLACES = 6  # shared by three models, two bulky ones or a walker
_BESIDE_KEYHOLE = 1.75


def posted(world: World, section: str, level: Level | None = None) -> list[Body]:
    here = bodies(world)
    posts = [group for group, post in world.each(Post) if post.section == section and level in (None, post.level)]
    return [here[group] for group in posts if group in here]


def _places(world: World, piece: str) -> int:
    model = model_of(world, piece)
    return 6 if model.kind == "walker" else 3 if model.places > 1 else 2


def _punch(world: World, piece: str) -> int:
    weapons = [codex(world).weapons[weapon] for weapon in world.get(piece, Figure).weapons]
    return max((weapon.strength for weapon in weapons if weapon.type != "melee"), default=0)


@derived(Placement, Post, Section)
def crew(world: World, section: str) -> dict[str, Keyhole]:
    """The models inside that have a keyhole. They spread over those that look straight out, strongest guns first."""
    pieces = [piece for body in posted(world, section, "inside") for piece in body.bases]
    room, found = dict.fromkeys(keyholes(world, section), KEYHOLE_PLACES), {}
    ahead = world.get(section, Section).facing
    for piece in sorted(pieces, key=lambda piece: -_punch(world, piece)):
        free = [hole for hole, left in room.items() if left >= _places(world, piece)]
        if free:
            found[piece] = hole = min(free, key=lambda hole: (hole.facing != ahead, -room[hole]))
            room[hole] -= _places(world, piece)
    return found


@derived(Placement, Post, Section)
def flank_keyholes(world: World, section: str) -> dict[str, list[Keyhole]]:
    """The other keyholes that each model in a tower could cross to: one a face, with room and no enemy at it."""
    found: dict[str, list[Keyhole]] = {}
    manned, ahead = crew(world, section), world.get(section, Section).facing
    pieces = [piece for body in posted(world, section, "inside") for piece in body.bases]
    for hole in keyholes(world, section):
        if hole.facing == ahead or hole in besiegers(world).values():
            continue
        room = KEYHOLE_PLACES - sum(_places(world, piece) for piece, at in manned.items() if at == hole)
        for piece in sorted(pieces, key=lambda piece: -_punch(world, piece)):
            faces = [it.facing for it in (manned.get(piece), *found.get(piece, ())) if it]
            if hole.facing not in faces and _places(world, piece) <= room:
                found.setdefault(piece, []).append(hole)
                room -= _places(world, piece)
    return found


@derived(Placement, Post, Section)
def besiegers(world: World) -> dict[str, Keyhole]:
    """The attackers outside who touch a section at one of its ground-floor keyholes."""
    found: dict[str, Keyhole] = {}
    afoot = [it for it in units(world, ATTACKER) if it.kind in ("infantry", "walker") and not world.has(it.group, Post)]
    for key, section in standing(world).items():
        touching = {piece: body.bases[piece] for body in afoot for piece in body.within(section.shape, CONTACT)}
        for hole in (hole for hole in keyholes(world, key) if not hole.height) if touching else ():
            room = KEYHOLE_PLACES
            for piece in sorted(touching, key=lambda piece: -_punch(world, piece)):
                base, needs = touching[piece], _places(world, piece)
                beside = base.distance_to(hole.mouth) <= _BESIDE_KEYHOLE and not is_within(world, base.at)
                if beside and needs <= room and piece not in found:
                    found[piece], room = hole, room - needs
    return found


def rivals(world: World, piece: str, hole: Keyhole) -> list[str]:
    """The enemy models at the other end of this model's keyhole."""
    users = {**crew(world, hole.section), **besiegers(world)}
    return [other for other, at in users.items() if at == hole and side_of(world, other) != side_of(world, piece)]


def height_of(world: World, piece: str) -> float:
    """Of the floor that the model stands on."""
    post = world.find(group_of(world, piece), Post)
    if post is None:
        return 0
    if post.level == "top":
        return world.get(post.section, Section).height
    hole = crew(world, post.section).get(piece)
    return hole.height if hole else 0


def cannot_hold(world: World, group: str, key: str, level: Level) -> Refusal | None:
    """Why the section cannot take this unit, wherever the unit is now."""
    section, model, name = world.get(key, Section), lead_model(world, group), name_of(world, key)
    rule = "siege.battlements" if level == "top" else "siege.keyholes.fire"
    if model.kind == "flyer" or {"skimmer", "jetbike"} & set(model.rules):
        return Refusal("siege.overflight", "Flyers, skimmers and jetbikes never stop on the fortress.")
    if "emplacement" in model.rules:
        if section.kind != "tower" or level != "top" or any(it.group != group for it in posted(world, key, "top")):
            return Refusal("siege.emplacement.limit", "An emplacement needs the top of a tower to itself.")
        return None if berths(world, group, key, level) else Refusal(rule, f"{name} is too crowded for a gun.")
    if model.kind not in ("infantry", "walker") or "monstrous" in model.rules:
        return Refusal(rule, "Only infantry and walkers fit in a section or on it.")
    if section.kind == "gate":
        return Refusal(rule, "A gate has no keyholes and no battlement.")
    if level == "top" and (not section.battlement or any(it.kind == "gun" for it in posted(world, key, "top"))):
        return Refusal(rule, f"{name} has no battlement.")
    if any(body.side != side_of(world, group) for body in posted(world, key, level)):
        return Refusal(rule, f"The enemy holds that part of {name}.")
    return None if berths(world, group, key, level) else Refusal(rule, f"{name} has no room for the whole unit.")


def berths(world: World, group: str, key: str, level: Level) -> dict[str, Point]:
    """Where each model is shown: those on top line the parapet, and those inside the back. Empty if they do not fit."""
    section, pieces = world.get(key, Section), living(world, group)
    taken = [base for body in posted(world, key) if body.group != group for base in body.bases.values()]
    if (model := lead_model(world, group)).kind == "gun":
        mount = Shape(offset(section.shape.at, section.facing, (section.thickness / 6, 0)), model.width / 2)
        return {} if any(map(mount.overlaps, taken)) else {pieces[0]: mount.at}
    spots = {}
    for piece in pieces:
        radius = world.get(piece, Footprint).width / 2
        free = (
            at
            for at in _grid(section, radius, level)
            if all(distance(at, other.at) >= radius + other.radius - 1e-6 for other in taken)
        )
        if (spot := next(free, None)) is None:
            return {}
        spots[piece] = spot
        taken.append(Shape(spot, radius))
    return spots


def _grid(section: Section, radius: float, level: Level) -> Sequence[Point]:
    rows, files = int(section.thickness // (2 * radius)), int((section.length - 0.5) // (2 * radius))
    places = sorted(((file - (files - 1) / 2) * (section.length - 0.5) / files for file in range(files)), key=abs)
    depths = [(section.thickness / 2 - radius * (1 + 2 * row)) * (1 if level == "top" else -1) for row in range(rows)]
    return [offset(section.shape.at, section.facing, (depth, place)) for depth in depths for place in places]


def take_post(world: World, group: str, key: str, level: Level) -> None:
    facing = world.get(key, Section).facing
    for piece, at in berths(world, group, key, level).items():
        world.set(piece, Placement(at, facing))
    world.set(group, Post(key, level))


def describe(world: World, post: Post) -> str:
    return f"{'on' if post.level == 'top' else 'inside'} {name_of(world, post.section)}"
