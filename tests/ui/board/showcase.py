"""A table with every kind of terrain, piece and overlay, made without a rule set. The frame benchmark uses it too."""

from random import Random

import shapely

from game.engine.components import Footprint, Objective, Terrain
from game.engine.overlays import Area, Ghost, Outline, Tag, Trail
from game.engine.setup import Army, Scenario, Setup, Table
from game.engine.views import PieceView, Sprite
from game.geometry.arcs import FireZone
from game.geometry.plane import between, distance, offset
from game.geometry.shapes import Shape, polygon, rectangle, regular
from game.geometry.sight import Obstacle
from game.ui.board.renderer import Scene

SIZE = (96, 60)


def bare_setup(theme="ash", size=SIZE):
    army = Army(name="Army", zone=(0, 0, 1, 1), units=())
    table = Table(width=size[0], depth=size[1], theme=theme)
    names = {"id": "showcase", "ruleset": "none", "title": "Showcase"}
    return Setup(
        Scenario(format="titanfield-scenario", version=1, rounds=1, table=table, armies=(army, army), **names), None
    )


def feature(kind, shape, height=0):
    return Terrain(kind, kind, shape, height)


def strip(points, width):
    band = shapely.LineString(points).buffer(width / 2, cap_style="square", join_style="mitre")
    return polygon(band.intersection(shapely.box(0, 0, *SIZE)).exterior.coords[:-1])


TERRAIN = (
    feature("river", strip([(62, 0), (58, 14), (63, 30), (60, 46), (65, 60)], 4)),
    feature("road", strip([(0, 38), (28, 36), (96, 45)], 3.5)),
    feature("woods", polygon([(5, 5), (15, 3), (21, 8), (17, 15), (7, 14)]), 5),
    feature("woods", regular((74, 53), 5.5, 12), 5),
    feature("hill", polygon([(72, 5), (84, 2), (93, 7), (92, 17), (80, 20), (71, 14)]), 3),
    feature("building", rectangle((40, 17), 9, 7, 12), 10),
    feature("building", rectangle((48, 31), 6, 4.5, -8), 4),
    feature("building", polygon([(27, 3), (37, 3), (37, 7), (31, 7), (31, 12), (27, 12)]), 6),
    feature("bunker", rectangle((83, 10), 5, 4, 20), 2.5),
    feature("ruin", rectangle((36, 51), 9, 7, -10), 5),
    feature("rubble", rectangle((49, 7), 7, 5, 5), 0.5),
    feature("marsh", regular((52, 52), 6, 12)),
    feature("broken-ground", polygon([(4, 48), (13, 46), (18, 52), (14, 58), (5, 57)])),
    feature("crater", regular((31, 25), 3, 12)),
    feature("crater", regular((89, 53), 4, 12)),
    feature("wall", rectangle((23, 47), 10, 0.7, 80), 1),
    feature("wall", rectangle((88, 32), 14, 1, 95), 4),
)
OBJECTIVES = (Objective("Crossing", Shape((61, 40), 5)), Objective("Relay", Shape((8, 24), 5), 0))


def titan(name, side, at, facing=0, chassis="reaver", radius=3, **state):
    sprites = (
        Sprite(f"{chassis}-legs", radius),
        Sprite("weapon-gatling", 0.8 * radius, (0.05 * radius, -0.68 * radius), True),
        Sprite("weapon-melta", 0.8 * radius, (0.05 * radius, 0.68 * radius), True),
        Sprite(f"{chassis}-torso", radius, twists=True),
    )
    state = {"label": name, "sprites": sprites, "footprint": Footprint(2 * radius, 4 * radius)} | state
    return PieceView(id=name, group=name, side=side, at=at, facing=facing, **state)


def model(name, side, at, facing=0, art="marine", **state):
    state = {"group": name, "footprint": Footprint(1, 1.2), "sprites": (Sprite(art, 0.71),)} | state
    return PieceView(id=name, side=side, label="", at=at, facing=facing, **state)


def squad(name, side, at, art, **state):
    chance = Random(name)
    places = [offset(at, 180 * side, (1.5 * (n % 2), 1.5 * (n // 2 - 2))) for n in range(10)]
    return [
        model(f"{name}.{n}", side, place, 180 * side + chance.uniform(-60, 60), art, group=name, **state)
        for n, place in enumerate(places)
    ]


def tank(name, side, at, facing, art):
    return model(name, side, at, facing, footprint=Footprint(3, 2, 4.5), sprites=(Sprite(art, 2.5),))


def scene(extra_squads=0):
    pieces = [
        titan("Old Wreck", 1, (53, 20), wreck=True, burning=True, sprites=(Sprite("wreck-titan", 3),), label=""),
        *squad("First", 0, (28, 43), "marine", badges=("Overwatch",)),
        *squad("Mob", 1, (78, 33), "ork"),
        tank("Raider", 0, (12, 42), -15, "land-raider"),
        tank("Wagon", 1, (83, 43), 190, "battlewagon"),
        titan("Iron Psalm", 0, (18, 30), -10, twist=15, shields=(1, 1, 1, 0.5)),
        titan("Pale Dancer", 0, (23, 19), 20, "phantom", shimmer=True),
        titan("Red Tithe", 1, (72, 26), 170, "warlord", 3.6, shields=(0.6, 0, 0, 0, 0, 0), scorch=0.6, burning=True),
    ]
    for n in range(extra_squads):
        pieces += squad(f"Squad {n}", n % 2, (4 + 11 * (n % 9), 6 + 15 * (n // 9)), ("guardsman", "ork")[n % 2])
    return Scene(terrain=TERRAIN, objectives=OBJECTIVES, pieces=tuple(pieces))


def arc(at, facing, width=90, reach=66):
    """One weapon's field of fire and its dead ground."""
    zone = FireZone(Shape(at, 3), at, 9, facing, width, reach)
    obstacles = [Obstacle("", each.name, each.shape, each.height) for each in TERRAIN if each.height > 1]
    seen = zone.visible(1, obstacles)
    return Area("arc", seen), Area("dead", zone.area().difference(seen.buffer(1e-6)))


def aim(start, at, pieces=()):
    """What follows the pointer while a blast marker is placed."""
    marker = Shape(at, 3)
    under = [Shape(piece.at, piece.footprint.width / 2) for piece in pieces if distance(piece.at, at) < 3.5]
    return (
        Outline("scatter", Shape(at, 10)),
        Outline("template", marker),
        *(Outline("hit" if marker.covers(base) else "partial", base) for base in under),
        Trail("sight", (start, at)),
        Tag("sight", between(start, at, 0.5), f'{distance(start, at):.1f}" clear'),
    )


def drag(piece, to, facing):
    """What follows the pointer while a Titan with four weapons is moved."""
    mounts = ((-45, 180, 48), (45, 180, 60), (0, 90, 96), (0, 360, 24))
    return (
        *(area for turn, width, reach in mounts for area in arc(to, facing + turn, width, reach)),
        Trail("route", (piece.at, to)),
        Ghost(piece.id, to, facing),
        Tag("route", offset(to, 90, (5, 0)), f'{distance(piece.at, to):.1f}", 1 turn left'),
    )
