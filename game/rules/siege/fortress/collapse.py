"""The fall of a section."""

from msgspec.structs import replace

from game.dice.rolls import Check
from game.engine.components import Placement, Terrain, name_of
from game.engine.decisions import Choose, Option
from game.engine.events import Cue, Note
from game.engine.turns import Procedure
from game.engine.world import World
from game.geometry.shapes import Shape, rectangle
from game.rules.siege.components import ATTACKER, DEFENDER, Post, Section, Zooming
from game.rules.siege.damage.armour import penetrated
from game.rules.siege.damage.harm import OUTRIGHT, apply, deduct, inflict
from game.rules.siege.damage.toll import Hit, Toll, victim_of
from game.rules.siege.fortress.garrisons import height_of, posted
from game.rules.siege.fortress.layout import FLOOR_HEIGHT, area, face
from game.rules.siege.models import CONTACT, Body, afflict, everyone, lead_model, living, unlock
from game.rules.siege.movement.placing import table_of
from game.rules.siege.movement.room import Places, lift, put, squeeze_in
from game.rules.siege.scoring import SECONDARY, award
from game.rules.siege.terrain import HEIGHTS

COLLAPSE = "siege.collapse"
NEARBY = 3


def collapse(world: World, key: str) -> Procedure:
    section, name = world.get(key, Section), name_of(world, key)
    garrison = posted(world, key)
    heights = {piece: height_of(world, piece) for body in garrison for piece in body.bases}
    beside = [it for it in everyone(world) if not (world.has(it.group, Post) or world.has(it.group, Zooming))]
    bring_down(world, key)
    cue = Cue("collapse", (section.shape.at,), section.length / 2, key)
    yield Note(COLLAPSE, f"{name} collapses", "kill", (cue,), side=DEFENDER)
    yield Note("siege.rubble", "Its rubble is a way in, dangerous to cross, and gives 4+ cover")
    yield from award(world, ATTACKER, 1, SECONDARY, f"the fall of {name}")
    for body in garrison:
        yield from _fall(world, body, heights)
    for body in beside:
        yield from _bury(world, body, section.shape)
    for body in garrison:
        yield from _crawl_out(world, body.group, section)


def bring_down(world: World, key: str) -> None:
    section, name = world.get(key, Section), f"the rubble of {name_of(world, key)}"
    world.set(key, replace(section, fallen=True))
    world.drop(key, Placement)
    world.set(f"rubble.{key}", Terrain("rubble", name, _heap(section), HEIGHTS["rubble"]))


def _heap(section: Section) -> Shape:
    return rectangle(section.shape.at, section.thickness + 1, section.length, section.facing)


def _places_by(world: World, group: str, section: Section, outside: bool) -> Places:
    """Against the rubble on one side if there is room, or else as near as may be, or else in it."""
    heap, radius, courtyard = _heap(section), lead_model(world, group).width / 2, area(world).polygon
    side = table_of(world).difference(courtyard) if outside else courtyard
    bands = [heap.grown(radius + depth).difference(heap.grown(radius)).intersection(side) for depth in (0.7, 2, 6)]
    for ground in (*bands, heap.grown(6).intersection(table_of(world))):
        start = face(section, outside, 0.55 + radius)
        places = {} if ground.is_empty else squeeze_in(world, group, ground, start, section.facing)
        if len(places) == len(living(world, group)):
            break
    return places


def _crush(height: float) -> Hit:
    return Hit("Collapse", 5, max(1, 5 - int(height // FLOOR_HEIGHT)), rule=COLLAPSE)


def _fall(world: World, body: Body, heights: dict[str, float]) -> Procedure:
    if body.kind == "gun":
        yield from deduct(world, body.bases, OUTRIGHT, COLLAPSE, by_building=True)
    elif body.kind == "walker":
        yield from deduct(world, body.bases, 1, COLLAPSE, by_building=True)
        if world.get(body.group, Post).level == "top" and living(world, body.group):
            afflict(world, body.group, "stunned", "silent")
            if (yield from Check(f"Penetrating hit on {name_of(world, body.group)}", COLLAPSE, 3)):
                toll = yield from penetrated(Toll(), victim_of(world, body.first), Hit("Collapse", 0), body.at)
                yield from apply(world, toll, COLLAPSE, by_building=True)
    else:
        for height in sorted({heights[piece] for piece in body.bases}):
            floor = [piece for piece in body.bases if heights[piece] == height]
            yield from inflict(world, floor, _crush(height), len(floor), by_building=True)


def _bury(world: World, body: Body, shape: Shape) -> Procedure:
    touching = body.within(shape, CONTACT)
    if body.kind != "infantry":
        yield from deduct(world, touching, 1, COLLAPSE, by_building=True)
        return
    yield from inflict(world, touching, _crush(0), len(touching), by_building=True)
    if near := [piece for piece in body.within(shape, NEARBY) if piece not in touching]:
        hits = yield from Check(f"Stones fall on {name_of(world, body.group)}", COLLAPSE, 4, len(near))
        yield from inflict(world, near, Hit("Collapse", 4, rule=COLLAPSE), hits, by_building=True)


def _crawl_out(world: World, group: str, section: Section) -> Procedure:
    if not living(world, group):
        return
    options = [Option("inside", "Inside the fortress"), Option("outside", "Outside it")]
    prompt = f"where do the survivors of {name_of(world, group)} come out of the rubble?"
    outside = (yield from Choose(DEFENDER, prompt, options, "survivors", rule=COLLAPSE)).option == "outside"
    lift(world, group)
    unlock(world, group)
    places = _places_by(world, group, section, outside)
    put(world, places)
    yield Note(COLLAPSE, f"{name_of(world, group)} crawls out of the rubble")
    yield from deduct(world, [piece for piece in living(world, group) if piece not in places], OUTRIGHT, COLLAPSE, True)
