"""Painters of what people have built, and of what is left of it."""

import shapely
from shapely.geometry.base import BaseGeometry

from game.geometry.plane import Point, offset, step
from game.ui.board.colours import BLACK, WHITE, shade
from game.ui.board.site import Site
from game.ui.board.sketch import Sketch, box, polygons_of, shadowward
from game.ui.theme import Colour, mix

_ROOFS: tuple[Colour, ...] = ((84, 94, 106), (112, 86, 74), (82, 102, 98), (98, 96, 96))
_RUST: Colour = (124, 76, 50)
_HAZARD: Colour = (206, 170, 70)
_TIER_HEIGHT = 4.5
_LOW_WALL = 2.0  # up to this height a wall is loose blocks; above it, a rampart


def building(sketch: Sketch, site: Site) -> None:
    """The taller it is, the more tiers it has and the longer its shadow."""
    chance, masonry = site.chance, site.land.masonry
    roof = mix(chance.choice(_ROOFS), masonry, 0.2)
    sketch.soft(site.inset(-0.35), BLACK, 0.25, 0.2)
    sketch.shadow(site.plan, site.height)
    tiers = min(1 + int(site.height / _TIER_HEIGHT), 4)
    setback = max(0.42 * site.width / tiers, 0.8)
    plans = [plan for tier in range(tiers) if (plan := site.inset(setback * tier)).area > 1.5 or not tier]
    for tier, plan in enumerate(plans):
        if tier:
            sketch.shadow(plan, 2.6, within=plans[tier - 1])
        deck = _roof(sketch, site, plan, shade(masonry, 0.07 * tier), shade(roof, 0.09 * tier))
        if tier + 1 < len(plans):
            deck = deck.difference(plans[tier + 1])
        for at in site.spots(1.5, deck.buffer(-0.55))[: 2 + round(deck.area / 7)]:
            _fitting(sketch, site, at)
    if site.width > 3:
        for at, heading in site.along(site.inset(0.16), 2.0):
            _block(sketch, box(at, 0.42, 0.42, heading), shade(masonry, 0.12), 0.1)


def bunker(sketch: Sketch, site: Site) -> None:
    concrete = mix(site.land.masonry, (98, 106, 88), 0.45)
    slope = min(0.2 * site.width, 0.9)
    sketch.soft(site.inset(-0.4), shade(site.land.soil[0], -0.2), 0.6, 0.25)
    sketch.shadow(site.plan, site.height)
    sketch.fill(site.plan, concrete)
    sketch.bevel(site.plan, slope, concrete, 0.32)
    sketch.outline(site.plan, BLACK, 0.06, 0.6)
    sketch.outline(site.inset(slope), WHITE, 0.05, 0.25)
    for at, heading in site.along(site.inset(slope / 2), 1.9):
        slit = box(at, 0.85, 0.28 * slope, heading)
        if site.plan.contains(shapely.Polygon(slit).buffer(0.3 * slope)):
            sketch.patch(slit, (14, 16, 18))
    marking = site.inset(slope + 0.22)
    sketch.outline(marking, (34, 34, 34), 0.14, 0.8)
    sketch.outline(marking, _HAZARD, 0.14, 0.85, dash=(0.3, 0.3))
    radius = min(0.15 * site.width, 0.9)
    sketch.disc(shadowward(site.heart, 0.3 * radius), radius, BLACK, 0.4)
    sketch.disc(site.heart, radius, shade(concrete, -0.4))
    sketch.disc(shadowward(site.heart, -0.06 * radius), 0.82 * radius, shade(concrete, 0.14))
    for spoke in (0, 90):
        ends = [step(site.heart, site.grain + spoke, reach * radius) for reach in (-0.5, 0.5)]
        sketch.line(ends, shade(concrete, -0.5), 0.14 * radius)


def ruin(sketch: Sketch, site: Site) -> None:
    chance, masonry = site.chance, site.land.masonry
    sketch.soft(site.inset(-0.3), shade(masonry, -0.5), 0.45, 0.3)
    sketch.fill(site.plan, shade(mix(masonry, site.land.soil[0], 0.4), -0.3))
    _seams(sketch, site, site.plan, 0.9, (0, 90), 0.2)
    for at in site.spots(3.0, site.inset(1.0)):
        sketch.glow(at, chance.uniform(1.0, 1.8), BLACK, 0.5)
    _debris(sketch, site, 1.05)
    thickness = min(0.42, site.width / 5)
    shell = site.plan.difference(site.inset(thickness))
    sketch.fill(shell, shade(masonry, -0.3))
    breaches = [
        shapely.Polygon(box(at, chance.uniform(0.9, 2.4), 4 * thickness, heading + chance.uniform(-30, 30)))
        for at, heading in site.along(site.plan, 3.4)
        if chance.random() < 0.7
    ]
    standing = shell.difference(shapely.union_all(breaches))
    # What is left of an upper floor clings to one corner.
    corner = shapely.Point(chance.choice(list(site.plan.exterior.coords)))
    floor = site.wavering(corner.buffer(0.55 * site.width, 2), 0.25).intersection(site.plan)
    sketch.shadow(floor.simplify(0.1), site.height / 2)
    sketch.fill(floor, shade(masonry, -0.18))
    _seams(sketch, site, floor, 0.45, (0,), 0.22)
    sketch.outline(floor, BLACK, 0.05, 0.5)
    sketch.shadow(standing, site.height * 0.8)
    sketch.fill(standing, shade(masonry, 0.08))
    sketch.bevel(standing, thickness / 4, masonry, 0.35)
    sketch.outline(standing, BLACK, 0.04, 0.55)


def rubble(sketch: Sketch, site: Site) -> None:
    heap, dust = site.natural(0.18), shade(mix(site.land.masonry, site.land.soil[0], 0.5), -0.25)
    sketch.soft(heap, dust, 0.88, 0.25)
    for at in site.spots(2.6, site.inset(0.9)):
        sketch.glow(at, site.chance.uniform(0.9, 1.6), BLACK, 0.4)
    _debris(sketch, site, 0.62)


def wall(sketch: Sketch, site: Site) -> None:
    chance, masonry = site.chance, site.land.masonry
    sketch.shadow(site.plan, site.height)
    if site.height <= _LOW_WALL:
        stone = mix(masonry, site.land.soil[3], 0.55)
        sketch.fill(site.plan, shade(stone, -0.55))
        for at, heading in site.along(site.inset(site.width / 4), 0.62):
            block = box(at, 0.54, 0.46 * site.width, heading + chance.uniform(-7, 7))
            sketch.patch(block, shade(stone, chance.uniform(-0.18, 0.2)))
        return
    sketch.fill(site.plan, shade(masonry, -0.35))
    sketch.bevel(site.plan, 0.28 * site.width, shade(masonry, 0.05))
    sketch.outline(site.plan, BLACK, 0.06, 0.65)
    sketch.outline(site.inset(0.14 * site.width), shade(masonry, 0.4), 0.24 * site.width, dash=(0.42, 0.32))
    for at, heading in site.spine(3.6):
        pier = box(at, 1.1 * site.width, 1.3 * site.width, heading)
        _block(sketch, pier, masonry, 0.16)
        sketch.bevel(shapely.Polygon(pier), 0.45 * site.width, shade(masonry, 0.05))


def road(sketch: Sketch, site: Site) -> None:
    chance, plan, tarmac = site.chance, site.running_on(), site.land.road
    sketch.soft(plan.buffer(0.2), shade(site.land.soil[2], -0.05), 0.6, 0.22)
    sketch.fill(site.wavering(plan, 0.035), tarmac, 0.93)
    sketch.outline(plan.buffer(-0.27 * site.width), BLACK, 0.13 * site.width, 0.12)
    sketch.outline(plan.buffer(-0.22), (214, 208, 190), 0.06, 0.3, dash=(5.3, 0.5))
    for at, heading in site.spine(2.4):
        sketch.patch(box(at, 1.2, 0.12, heading), (222, 204, 146), chance.uniform(0.3, 0.65))
    for at in site.spots(3.4, site.inset(0.5)):
        crack = [at]
        for _ in range(4):
            crack.append(step(crack[-1], chance.uniform(0, 160), 0.25))
        sketch.line(crack, BLACK, 0.04, 0.4)
    for at, _ in site.along(plan, 2.3):
        sketch.glow(at, chance.uniform(0.4, 1.1), site.land.soil[1], chance.uniform(0.2, 0.6))


def _roof(sketch: Sketch, site: Site, plan: BaseGeometry, parapet: Colour, roof: Colour) -> BaseGeometry:
    """Returns the deck inside the parapet."""
    thickness = min(0.3, site.width / 6)
    deck = plan.buffer(-thickness, join_style="mitre")
    sketch.fill(plan, parapet)
    sketch.bevel(plan, 0.4 * thickness, parapet, 0.4)
    sketch.outline(plan, BLACK, 0.05, 0.6)
    sketch.fill(deck, roof)
    _seams(sketch, site, deck, 0.55, (90,), 0.16)
    for at in site.spots(2.6, deck.buffer(-0.9)):
        sketch.glow(at, site.chance.uniform(0.6, 1.1), site.chance.choice((BLACK, _RUST)), 0.22)
    sketch.slope(deck, 0.3, roof, 0.75, sunken=True)
    return deck


def _seams(
    sketch: Sketch, site: Site, area: BaseGeometry, spacing: float, turns: tuple[float, ...], alpha: float
) -> None:
    spacing, reach = site.roomy(spacing), site.plan.length / 4
    centre, count = (site.plan.centroid.x, site.plan.centroid.y), round(reach / spacing)
    lines = [
        [offset(centre, site.grain + turn, (end, line * spacing)) for end in (-reach, reach)]
        for turn in turns
        for line in range(-count, count + 1)
    ]
    for seam in shapely.get_parts(shapely.intersection(shapely.linestrings(lines), area)):
        if seam.length:
            sketch.line(shapely.get_coordinates(seam).tolist(), BLACK, 0.045, alpha)


def _block(sketch: Sketch, corners: list[Point], colour: Colour, shadow: float) -> None:
    sketch.patch([shadowward(corner, shadow) for corner in corners], BLACK, 0.42)
    sketch.patch([shadowward(corner, -0.035) for corner in corners], shade(colour, 0.3))
    sketch.patch(corners, colour)


def _fitting(sketch: Sketch, site: Site, at: Point) -> None:
    """A fan, a skylight, a tank or a vent."""
    metal, kind = shade(site.land.masonry, site.chance.uniform(-0.15, 0.15)), site.chance.randrange(4)
    if kind == 0:
        _block(sketch, box(at, 0.8, 0.8, site.grain), metal, 0.14)
        sketch.disc(at, 0.3, (26, 28, 32))
        for blade in (20, 80, 140):
            sketch.line([step(at, blade, -0.26), step(at, blade, 0.26)], metal, 0.07)
    elif kind == 1:
        _block(sketch, box(at, 1.05, 0.62, site.grain), shade(metal, -0.35), 0.06)
        for pane in (-0.32, 0, 0.32):
            sketch.patch(box(step(at, site.grain, pane), 0.26, 0.48, site.grain), (116, 158, 172))
    elif kind == 2:
        sketch.disc(shadowward(at, 0.22), 0.44, BLACK, 0.4)
        sketch.disc(at, 0.44, shade(_RUST, -0.2))
        sketch.disc(shadowward(at, -0.05), 0.35, shade(_RUST, 0.14))
        sketch.disc(at, 0.1, shade(_RUST, -0.5))
    else:
        _block(sketch, box(at, 0.9, 0.5, site.grain), metal, 0.12)
        for slat in (-0.27, -0.09, 0.09, 0.27):
            sketch.patch(box(step(at, site.grain, slat), 0.08, 0.36, site.grain), BLACK, 0.55)


def _debris(sketch: Sketch, site: Site, spacing: float) -> None:
    chance = site.chance
    for area in polygons_of(site.inset(0.15)):
        for at in site.spots(spacing, area):
            colour, kind = shade(site.land.masonry, chance.uniform(-0.4, 0.1)), chance.random()
            if kind < 0.09:
                _block(sketch, box(at, chance.uniform(0.7, 1.4), 0.11, chance.uniform(0, 180)), _RUST, 0.1)
            elif kind < 0.36:
                slab = box(at, chance.uniform(0.35, 0.95), chance.uniform(0.25, 0.5), chance.uniform(0, 180))
                _block(sketch, slab, colour, 0.12)
            else:
                sketch.stone(at, chance.uniform(0.08, 0.3), colour, chance)
