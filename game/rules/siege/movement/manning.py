"""Orders about the walls: manning a section, leaving it, and closing up to its face."""

from collections.abc import Iterator, Sequence

from shapely.geometry.base import BaseGeometry

from game.dice.rolls import Handful
from game.engine.answers import Spot
from game.engine.components import base_of, name_of
from game.engine.decisions import Dial, Option, Refusal
from game.engine.events import Cue, Note
from game.engine.turns import Procedure
from game.engine.world import World
from game.geometry.shapes import Shape
from game.rules.common.wording import inches
from game.rules.siege.components import Level, Moved, Post, Section
from game.rules.siege.fortress.garrisons import cannot_hold, describe, take_post
from game.rules.siege.fortress.layout import area, in_fortress, standing
from game.rules.siege.models import CONTACT, Body, all_have, bodies
from game.rules.siege.movement.courses import MOVEMENT, brave_ground, is_difficult
from game.rules.siege.movement.marching import PACE, STRIDE, leaps
from game.rules.siege.movement.placing import SetDown, Way, table_of
from game.rules.siege.movement.room import going, put, walk_to
from game.rules.siege.movement.transports import BOARDING
from game.rules.siege.movement.walks import close_with

LEVELS: tuple[Level, ...] = ("top", "inside")
_OFFERED = 2  # sections, nearest first


def post_options(
    world: World, group: str, sections: Sequence[str], levels: Sequence[Level] = LEVELS
) -> Iterator[Option]:
    for key in sections:
        for level in levels:
            if world.find(group, Post) != Post(key, level) and not cannot_hold(world, group, key, level):
                label = f"{'Battlement' if level == 'top' else 'Keyholes'}: {name_of(world, key)}"
                yield Option(f"man {key} {level}", label, pieces=(key,))


def wall_options(world: World, body: Body) -> list[Option]:
    """A unit can man a section that all its models could get within 2" of, or one that adjoins its own."""
    if body.kind not in ("infantry", "walker"):
        return []
    post, jumps, inside = world.find(body.group, Post), all_have(world, body.group, "jump"), in_fortress(world, body)
    reach = (STRIDE if jumps else PACE) + BOARDING
    near = [(key, it) for key, it in standing(world).items() if body.near(it.shape.at, it.shape.radius + reach)]
    near.sort(key=lambda pair: pair[1].shape.distance_to(body.at))
    if post:
        own = world.get(post.section, Section).shape
        return list(post_options(world, body.group, [key for key, it in near if it.shape.within(own, CONTACT)]))
    able = [key for key, it in near if it.kind != "gate" and len(body.within(it.shape, reach)) == len(body.bases)]
    offers = [list(post_options(world, body.group, [key], LEVELS if inside else LEVELS[:jumps])) for key in able]
    options = [option for offer in list(filter(None, offers))[:_OFFERED] for option in offer]
    for key, section in near[:_OFFERED]:
        if (not inside or section.kind == "gate") and not section.open and body.within(section.shape, PACE):
            options.append(Option(f"close {key}", f"Close up to {name_of(world, key)}", pieces=(key,)))
    return options


def man(world: World, group: str, section: str, level: Level) -> Procedure:
    body = bodies(world)[group]
    from_outside = not in_fortress(world, body)
    take_post(world, group, section, level)
    cues = tuple(Cue("glide", (it.at, base_of(world, piece).at), piece=piece) for piece, it in body.bases.items())
    world.set(group, Moved(PACE))
    rule = "siege.overflight" if from_outside else "siege.battlements" if level == "top" else "siege.keyholes.fire"
    yield Note(rule, f"{name_of(world, group)} takes post {describe(world, Post(section, level))}", "action", cues)


def close_up(world: World, group: str, key: str) -> Procedure:
    body, shape = bodies(world)[group], world.get(key, Section).shape
    room = going(world, group, body.at, body.radius + PACE)
    walks = close_with(room, body.bases, [shape], PACE)
    if is_difficult(world, walks):
        walks = close_with(
            room, body.bases, [shape], (yield from Handful("Difficult ground, best of two", MOVEMENT, 2))[0]
        )
    world.set(group, Moved(PACE))
    yield Note(MOVEMENT, f"{name_of(world, group)} closes up to {name_of(world, key)}", "action", walk_to(world, walks))
    yield from brave_ground(world, body, walks)


def courtyard_by(world: World, shape: Shape, reach: float) -> BaseGeometry:
    return shape.grown(reach).intersection(area(world).polygon)


def descending(world: World, group: str, exits: Sequence[Option], *dials: Dial) -> SetDown:
    key = world.get(group, Post).section
    shape, name = world.get(key, Section).shape, name_of(world, key)
    if leaps(world, group):
        ground, limit = shape.grown(STRIDE - 0.5).intersection(table_of(world)), f"within {inches(STRIDE)} of {name}"
    else:
        ground, limit = courtyard_by(world, shape, PACE - 0.5), f"in the courtyard, within {inches(PACE)} of {name}"
    way = Way("descend", "Leave the wall", "siege.battlements", ground, f"Every model must end {limit}.")
    return SetDown(world, group, "move", [way], exits, *dials)


def descend(world: World, decision: SetDown, answer: Spot) -> Procedure:
    group, places = decision.subject, decision.plan(answer)
    assert not isinstance(places, Refusal)
    section = world.get(group, Post).section
    world.drop(group, Post)
    world.set(group, Moved(PACE))
    cues = walk_to(world, {piece: (bodies(world)[group].bases[piece].at, place.at) for piece, place in places.items()})
    put(world, places)
    yield Note(MOVEMENT, f"{decision.name} comes down from {name_of(world, section)}", "action", cues)
    yield from brave_ground(world, bodies(world)[group], {piece: (it.at, it.at) for piece, it in places.items()})
