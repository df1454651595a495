"""Painters of natural terrain. Each shows its true edge, because the rules turn on it."""

from random import Random

import shapely

from game.geometry.plane import Point, offset, step
from game.ui.board.colours import BLACK, WHITE, shade
from game.ui.board.ground import tuft
from game.ui.board.site import Site
from game.ui.board.sketch import Sketch, polygons_of, shadow_length, shadowward, shifted
from game.ui.theme import Colour, mix

_SUNLIGHT = (255, 240, 200)
_EARTH = (104, 84, 66)
_LUSH = (22, 112, 72)
_FROND = (136, 190, 76)
_STRAW = (176, 166, 96)


def woods(sketch: Sketch, site: Site) -> None:
    chance, floor = site.chance, mix(shade(site.land.leaves[0], -0.5), site.land.soil[0], 0.25)
    plan = site.natural()
    sketch.soft(plan, floor, 0.85, 0.2)
    for at, _ in site.along(plan.buffer(-0.25), 0.9):
        sketch.blob(at, chance.uniform(0.2, 0.45), shade(chance.choice(site.land.leaves), -0.2), chance, lobes=6)
    spacing = site.roomy(min(1.75, site.width / 2))
    spots = site.spots(spacing, site.inset(0.35 * spacing)) or [site.heart]
    trees = sorted((spacing * chance.uniform(0.48, 0.8), at) for at in spots)
    for radius, at in trees:
        sketch.disc(shadowward(at, shadow_length(site.height) * 0.6 * radius / spacing), radius, BLACK, 0.26)
    for radius, at in trees:
        leaf = shade(chance.choice(site.land.leaves), chance.uniform(-0.12, 0.04))
        sketch.disc(shadowward(at, 0.22 * radius), radius, BLACK, 0.25)
        sketch.blob(at, radius, shade(leaf, -0.4), chance, lobes=10)
        sketch.blob(shadowward(at, -0.12 * radius), 0.82 * radius, shade(leaf, -0.1), chance, lobes=9)
        crown = shadowward(at, -0.24 * radius)
        for clump in range(3):
            place = step(crown, 120 * clump + chance.uniform(0, 90), 0.27 * radius)
            colour = mix(leaf, (210, 228, 130), 0.06 + 0.08 * clump)
            sketch.blob(place, (0.42 - 0.07 * clump) * radius, colour, chance, lobes=6)


def jungle(sketch: Sketch, site: Site) -> None:
    """Darker and denser than woods, with palms standing out of the canopy."""
    chance, leaves = site.chance, [mix(leaf, _LUSH, 0.55) for leaf in site.land.leaves]
    plan = site.natural()
    sketch.soft(shifted(plan, 0.4 * shadow_length(site.height)), BLACK, 0.4, 0.25)
    sketch.soft(plan, shade(leaves[0], -0.62), 0.96, 0.15)
    for at, _ in site.along(plan.buffer(-0.3), 0.8):
        tuft(sketch, at, chance.uniform(0.4, 0.65), shade(chance.choice(leaves), chance.uniform(-0.25, 0.05)), chance)
    spacing = site.roomy(min(1.4, site.width / 2))
    for at in site.spots(spacing, site.inset(0.45 * spacing)):
        _bush(sketch, at, spacing * chance.uniform(0.55, 0.8), shade(chance.choice(leaves), -0.22), chance)
    for at in site.spots(1.65 * spacing, site.inset(0.6 * spacing)) or [site.heart]:
        colour = mix(chance.choice(leaves), _FROND, chance.uniform(0.1, 0.55))
        _palm(sketch, at, spacing * chance.uniform(0.75, 1.05), colour, chance)


def scrub(sketch: Sketch, site: Site) -> None:
    chance, land, plan = site.chance, site.land, site.natural(0.2)
    sketch.soft(plan, shade(mix(land.scrub, _STRAW, 0.55), -0.12), 0.8, 0.15)
    for at in [at for at, _ in site.along(plan.buffer(-0.15), 0.6)] + site.spots(0.8):
        tuft(sketch, at, chance.uniform(0.18, 0.38), mix(land.scrub, _STRAW, chance.random()), chance)
    for clump in site.spots(1.9, site.inset(0.6)):
        for _ in range(chance.randint(1, 3)):
            colour = mix(chance.choice(land.leaves), _STRAW, chance.uniform(0, 0.3))
            _bush(sketch, step(clump, chance.uniform(0, 360), 0.35), chance.uniform(0.3, 0.6), colour, chance)


def cliff(sketch: Sketch, site: Site) -> None:
    """Bare rock that rises in jagged ledges, with scree at its foot."""
    chance, rock = site.chance, mix(site.land.rock, _EARTH, 0.2)
    run = min(site.width / 8, 1.15)
    sketch.shadow(site.plan, site.height)
    for at, heading in site.along(site.plan, 0.55):
        at = step(at, heading - 90, chance.uniform(0, 0.4))
        sketch.stone(at, chance.uniform(0.08, 0.26), shade(rock, chance.uniform(-0.3, 0)), chance)
    sketch.fill(site.plan, shade(rock, -0.55))
    for ledge in range(3):
        colour = shade(rock, 0.1 * ledge - 0.24)
        for area in polygons_of(site.inset(run * (ledge + 0.3))):
            edge = site.along(area, 0.6 + run)
            corners = [step(at, heading + 90, run * chance.uniform(-0.55, 0.55)) for at, heading in edge]
            crag = shapely.make_valid(shapely.Polygon(corners)).buffer(0)
            sketch.fill(shifted(crag, 0.3 * run), BLACK, 0.35)
            sketch.fill(crag, colour)
            sketch.bevel(crag, 0.6 * run, colour, 0.36)
            sketch.outline(crag, BLACK, 0.04, 0.45)
    summit = site.inset(3 * run + 0.7)
    for at in site.spots(2.2, summit):
        sketch.glow(at, chance.uniform(1.0, 1.9), chance.choice((shade(rock, -0.5), site.land.scrub)), 0.4)
    for at in site.spots(2.0, summit):
        if chance.random() < 0.4:
            _crack(sketch, at, 0.35, chance)
        else:
            sketch.stone(at, chance.uniform(0.15, 0.9), shade(rock, chance.uniform(-0.15, 0.05)), chance)


def hill(sketch: Sketch, site: Site) -> None:
    """One terrace for every inch or two of height."""
    terraces = min(max(round(site.height / 1.5) + 1, 2), 4)
    foot = site.natural()
    run = shapely.maximum_inscribed_circle(site.plan, 0.2).length / (terraces + 0.7)
    for terrace in range(terraces):
        level = site.wavering(foot.buffer(-run * terrace, 3).simplify(0.15), 0.16) if terrace else foot
        sketch.soft(shifted(level, 0.35), BLACK, 0.26, 0.25)
        top = mix(site.land.soil[1], site.land.soil[3], (terrace + 1) / terraces)
        sketch.fill(level, shade(top, 0.03 * terrace - 0.06), 0.72)
        sketch.slope(level, min(0.55 * run, 1.0), _SUNLIGHT, 0.45)
        sketch.outline(level, shade(top, -0.55), 0.05, 0.5)
        for at, heading in site.along(level, 0.7):
            sketch.line([at, step(at, heading + 90, site.chance.uniform(0.1, min(0.6, run / 2)))], BLACK, 0.05, 0.16)
    _stones(sketch, site, 3.2, 0.1, 0.3)


def crater(sketch: Sketch, site: Site) -> None:
    chance, soil = site.chance, [mix(colour, _EARTH, 0.55) for colour in site.land.soil]
    rim = site.natural(0.06)
    depth = shapely.maximum_inscribed_circle(site.plan, 0.1).length
    sketch.soft(rim.buffer(0.12 * depth), BLACK, 0.2, 0.2 * depth)
    for at, heading in site.along(rim, 0.6):
        tip = step(at, heading - 90 + chance.uniform(-10, 10), depth * chance.uniform(0.1, 0.55))
        sketch.patch([step(at, heading, 0.22), tip, step(at, heading, -0.22)], BLACK, 0.14)
    sketch.fill(rim, soil[2], 0.85)
    sketch.slope(rim, 0.2 * depth, _SUNLIGHT, 0.5)
    bowl = site.wavering(rim.buffer(-0.22 * depth), 0.05)
    sketch.fill(bowl, shade(soil[0], -0.15))
    sketch.slope(bowl, 0.45 * depth, _SUNLIGHT, 0.62, sunken=True)
    sketch.soft(rim.buffer(-0.68 * depth), BLACK, 0.35, 0.14 * depth)
    for at, _ in site.along(rim, 1.3):
        sketch.stone(step(at, chance.uniform(0, 360), 0.3), chance.uniform(0.06, 0.18), site.land.rock, chance)


def broken_ground(sketch: Sketch, site: Site) -> None:
    chance, plan = site.chance, site.natural(0.2)
    sketch.soft(plan, shade(mix(site.land.soil[0], site.land.rock, 0.2), -0.2), 0.62, 0.15)
    for at in site.spots(2.0, site.inset(0.9)):
        _crack(sketch, at, 0.4, chance)
    _stones(sketch, site, 0.95, 0.07, 0.22)
    _stones(sketch, site, 2.1, 0.3, 0.7)


def marsh(sketch: Sketch, site: Site) -> None:
    chance, land, plan = site.chance, site.land, site.natural(0.2)
    sketch.soft(plan, shade(mix(land.scrub, land.soil[0], 0.45), -0.3), 0.88, 0.2)
    puddles = [shapely.Point(at).buffer(chance.uniform(0.35, 1.15), 3) for at in site.spots(1.9)]
    flooded = shapely.union_all(puddles).buffer(0.2, 2).intersection(plan.buffer(-0.4)).buffer(-0.35, 2).buffer(0.2, 3)
    pools = site.wavering(flooded, 0.08)
    water = mix(land.water, land.scrub, 0.28)
    for pool in polygons_of(pools):
        sketch.outline(pool, shade(land.scrub, -0.55), 0.22, 0.6)
        sketch.fill(pool, shade(water, -0.12))
        sketch.fill(shifted(pool.buffer(-0.22, 2), 0.1), shade(water, 0.1), 0.8)
    for at in site.spots(1.2, pools.buffer(-0.3)):
        sketch.line([at, step(at, 0, chance.uniform(0.15, 0.4))], WHITE, 0.04, 0.3)
    for at in site.spots(0.85, plan.difference(pools)):
        tuft(sketch, at, chance.uniform(0.2, 0.42), mix(land.scrub, (190, 190, 110), chance.uniform(0, 0.4)), chance)


def river(sketch: Sketch, site: Site) -> None:
    chance, land, plan = site.chance, site.land, site.natural(0.09)
    sketch.soft(plan.buffer(0.3), shade(land.soil[0], -0.25), 0.7, 0.25)
    sketch.fill(plan, mix(shade(land.water, 0.12), land.soil[2], 0.3))
    for depth in range(1, 6):
        sketch.fill(
            plan.buffer(-0.065 * depth * site.width, 3).simplify(0.03), shade(land.water, 0.08 - 0.075 * depth), 0.6
        )
    sketch.fill(plan.difference(shifted(plan, 0.25)), BLACK, 0.3)
    sketch.outline(plan.buffer(-0.1, 3), WHITE, 0.05, 0.22, dash=(1.3, 0.6))
    for at, heading in site.spine(0.9):
        across, length = chance.uniform(-0.34, 0.34) * site.width, chance.uniform(0.2, 0.7)
        ripple = [offset(at, heading, (length * (n / 2 - 1), across + 0.04 * (-1) ** n)) for n in range(5)]
        sketch.line(ripple, (215, 238, 250), 0.05, chance.uniform(0.12, 0.38))
    for at, heading in site.along(plan, 1.5):
        at = offset(at, heading, (chance.uniform(-0.6, 0.6), -0.15))
        if chance.random() < 0.5:
            sketch.stone(at, chance.uniform(0.08, 0.24), land.rock, chance)
        else:
            tuft(sketch, at, chance.uniform(0.2, 0.4), land.scrub, chance)


def _stones(sketch: Sketch, site: Site, spacing: float, smallest: float, largest: float) -> None:
    chance = site.chance
    for at in site.spots(spacing, site.inset(largest)):
        sketch.stone(at, chance.uniform(smallest, largest), shade(site.land.rock, chance.uniform(-0.25, 0.08)), chance)


def _crack(sketch: Sketch, at: Point, stride: float, chance: Random) -> None:
    heading, crack = chance.uniform(0, 360), [at]
    for _ in range(4):
        crack.append(step(crack[-1], heading + chance.uniform(-60, 60), stride))
    sketch.line(crack, BLACK, stride / 5, 0.4)


def _bush(sketch: Sketch, at: Point, radius: float, colour: Colour, chance: Random) -> None:
    sketch.disc(shadowward(at, 0.3 * radius), radius, BLACK, 0.3)
    sketch.blob(at, radius, shade(colour, -0.25), chance)
    sketch.blob(shadowward(at, -0.2 * radius), 0.66 * radius, shade(colour, 0.06), chance, lobes=6)


def _palm(sketch: Sketch, at: Point, radius: float, colour: Colour, chance: Random) -> None:
    start = chance.uniform(0, 360)
    fronds = [(start + 45 * n + chance.uniform(-10, 10), radius * chance.uniform(0.8, 1.1)) for n in range(8)]
    for centre, paint, alpha, sides in (
        (shadowward(at, 0.25 * radius), BLACK, 0.4, (-1, 1)),
        (at, shade(colour, -0.28), 1, (-1, 1)),
        (at, colour, 1, (-1, 0)),
    ):
        blade = ((0, 0), (0.6, 0.16 * sides[0]), (1, 0), (0.6, 0.16 * sides[1]))
        corners = [offset(centre, heading, (x * reach, y * reach)) for heading, reach in fronds for x, y in blade]
        sketch.patch(corners, paint, alpha)
    sketch.disc(at, 0.09 * radius, _EARTH)
