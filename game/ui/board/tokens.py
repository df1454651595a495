"""Pieces as pictures: base, sprites, shields, damage and shadow.

A token is composed and turned at a scale that is a power of two, so a zoom only has to shrink it.
"""

import math
from collections.abc import Hashable
from functools import partial
from random import Random
from typing import Literal

import pygame
import shapely
from msgspec import Struct
from msgspec.structs import replace
from pygame import Rect, Surface

from game.engine.components import Footprint
from game.engine.views import PieceView, Sprite, Stand, Storey
from game.geometry.plane import Point, offset, step
from game.geometry.shapes import rectangle
from game.geometry.templates import Template
from game.ui import theme
from game.ui.board.cache import Pictures
from game.ui.board.colours import BLACK, WHITE, shade
from game.ui.board.sketch import Sketch, paint, shadow_length, shadowward
from game.ui.board.sprites import art
from game.ui.theme import mix

Highlight = Literal["ready", "hovered", "selected"]

_CENTRE: Point = (0, 0)
_SMALL = 1.7  # bases up to this wide are the rank and file
_LEGIBLE_PIXELS = 14
_MOST_ENLARGED = 1.45
_LEGIBLE_HULL = 40  # pixels from the middle to the bow, of a hull that is worth enlarging no more
_MOST_ENLARGED_HULL = 1.7
_LARGEST_PIXELS = 1100
_READY = (150, 240, 170)  # gold would pass for the second side's rim
_SHIELD_RING = 1.14  # of the base's radius

_pictures: Pictures[Hashable] = Pictures(megapixels=24)


class Look(Struct, frozen=True, cache_hash=True):
    """All that shows of a piece, wherever it stands and whichever way it faces."""

    side: int
    footprint: Footprint
    sprites: tuple[Sprite, ...]
    twist: int
    shields: tuple[float, ...]
    shimmer: bool
    scorch: int  # fifths
    burning: bool
    wreck: bool
    stand: Stand
    storey: Storey

    @classmethod
    def of(cls, piece: PieceView, growth: float = 1) -> "Look":
        return cls(
            piece.side,
            piece.footprint,
            piece.sprites if growth == 1 else tuple(replace(it, size=it.size * growth) for it in piece.sprites),
            round(piece.twist),
            piece.shields,
            piece.shimmer,
            math.ceil(piece.scorch * 5),
            piece.burning,
            piece.wreck,
            piece.stand,
            piece.storey,
        )

    @property
    def radius(self) -> float:
        return max(self.footprint.width, self.footprint.length) / 2

    @property
    def reach(self) -> float:
        """From the centre to the furthest thing drawn, shadow apart."""
        base = 1.32 * math.hypot(self.footprint.width, self.footprint.length) / 2
        return max([base, *(math.hypot(*sprite.at) + 1.12 * sprite.size for sprite in self.sprites)])


def shown_scale(footprint: Footprint, scale: float) -> float:
    """Models too small to make out are drawn a little larger than life."""
    return scale * min(max(_LEGIBLE_PIXELS / (max(footprint.width, footprint.length) * scale), 1), _MOST_ENLARGED)


def shown_radius(piece: PieceView, scale: float) -> float:
    """In pixels, shields included."""
    footprint = piece.footprint
    ring = _SHIELD_RING + 0.05 if piece.shields or piece.shimmer else 1
    radius = max(footprint.width, footprint.length) / 2 * ring
    if piece.stand == "ring" and piece.sprites:
        radius = max(radius, 0.75 * piece.sprites[0].size * _hull_growth(piece, scale))
    return radius * shown_scale(footprint, scale)


def _hull_growth(piece: PieceView, scale: float) -> float:
    """A small ship's hull is drawn larger, while its ring, which the rules measure from, stays true.

    Large hulls gain less than small ones and still stay larger. Steps are coarse, since each makes a new picture.
    """
    if piece.stand != "ring" or not piece.sprites:
        return 1
    growth = math.sqrt(_LEGIBLE_HULL / (piece.sprites[0].size * shown_scale(piece.footprint, scale)))
    return min(max(round(5 * growth) / 5, 1), _MOST_ENLARGED_HULL)


def token(piece: PieceView, scale: float, *, bare: bool = False) -> Surface:
    """Centred on the piece. A `bare` one has no base."""
    look, facing = _pose(piece, scale)
    if bare:
        look = replace(look, stand="none", wreck=False)

    def shrunk() -> Surface:
        shown = shown_scale(look.footprint, scale)
        level = _level(look, shown)
        return _resized(_pictures.get((look, facing, level, "lit"), lambda: _lit(look, facing, level)), shown / level)

    return _pictures.get((look, facing, scale), shrunk)


def stand_in(piece: PieceView, scale: float) -> Surface | None:
    """A token stretched from another level, if there is one and the true token would have to be composed."""
    look, facing = _pose(piece, scale)
    if (look, facing, scale) in _pictures:
        return None
    shown = shown_scale(look.footprint, scale)
    level = _level(look, shown)
    if (look, facing, level, "lit") in _pictures:
        return None
    for other in (level * 2, level / 2, level * 4, level / 4, level / 8):
        if lit := _pictures.find((look, facing, other, "lit")):
            return _pictures.get((look, facing, scale, "rough"), partial(_resized, lit, shown / other))
    return None


def ghost(piece: PieceView, scale: float) -> Surface:
    look = Look.of(piece, _hull_growth(piece, scale))

    def faded() -> Surface:
        shown = shown_scale(look.footprint, scale)
        level = _level(look, shown)
        picture = _resized(_upright(look, level), shown / level)
        picture.fill((255, 255, 255, 165), special_flags=pygame.BLEND_RGBA_MULT)
        picture.fill((22, 26, 30, 0), special_flags=pygame.BLEND_RGBA_ADD)
        rim = Sketch()
        rim.outline(_plan(look.footprint), WHITE, 1.4 / shown, 0.9)
        picture.blit(_painted(rim, picture.width // 2, shown), (0, 0))
        return picture

    upright = _pictures.get((look, scale, "ghost"), faded)
    facing = round(piece.facing) % 360
    return _pictures.get((look, scale, facing, "ghost"), lambda: pygame.transform.rotozoom(upright, -facing, 1))


def highlight(piece: PieceView, scale: float, kind: Highlight) -> Surface:
    """A halo: green for a piece that can be clicked, white for the chosen one."""
    footprint, ringed = piece.footprint, bool(piece.shields or piece.shimmer)
    facing = round(piece.facing) % 180 if footprint.length else 0

    def painted() -> Surface:
        shown = shown_scale(footprint, scale)
        weight = (1 if footprint.width * shown > 30 else 0.6) / shown
        gap = 3 * weight + (0.22 * footprint.width / 2 if ringed else 0)
        ring = footprint.placed(_CENTRE, facing).grown(gap).simplify(0.1 / shown)
        colour, width = {"ready": (_READY, 1.6), "hovered": (WHITE, 2.0), "selected": (WHITE, 2.8)}[kind]
        sketch = Sketch()
        for spread in (11, 7.5, 4.5):
            sketch.outline(ring, colour, spread * weight, 0.13 if kind == "selected" else 0.08)
        sketch.outline(ring, colour, width * weight, 0.95)
        return _painted(sketch, math.ceil(max(ring.bounds[2:]) * shown) + 7, shown)

    return _pictures.get((footprint, ringed, facing, scale, kind), painted)


def portrait(piece: PieceView, size_px: int) -> Surface:
    """The piece facing up, for data sheets. The surface is shared: copy it before changing it."""
    look = Look.of(piece)

    def painted() -> Surface:
        picture = _upright(look, size_px / look.reach)
        return pygame.transform.smoothscale(pygame.transform.rotate(picture, 90), (size_px, size_px))

    return _pictures.get((look, size_px, "portrait"), painted)


def _pose(piece: PieceView, scale: float) -> tuple[Look, int]:
    look = Look.of(piece, _hull_growth(piece, scale))
    notch = 5 if look.radius * 2 <= _SMALL else 1
    return look, round(piece.facing / notch) * notch % 360


def _level(look: Look, scale: float) -> float:
    # Turning blurs a picture by about a pixel, which only matters to a small one.
    spare = 1.6 if look.reach * scale < 70 else 0.95
    wanted, most = math.log2(scale * spare), math.log2(_LARGEST_PIXELS / 2 / look.reach)
    return math.ldexp(1, min(math.ceil(wanted), math.floor(most)))


def _resized(picture: Surface, ratio: float) -> Surface:
    return pygame.transform.smoothscale(picture, [2 * max(1, round(side * ratio / 2)) for side in picture.size])


def _painted(sketch: Sketch, half: int, scale: float) -> Surface:
    return paint([sketch], scale, Rect(-half, -half, 2 * half, 2 * half))


def _half(look: Look, level: float) -> int:
    return math.ceil(look.reach * level) + 1


def _plan(footprint: Footprint) -> shapely.Polygon:
    return footprint.placed(_CENTRE, 0).polygon


def _stamp(target: Surface, picture: Surface, at: Point = _CENTRE) -> None:
    """Blit centre on centre, `at` apart."""
    corner = round((target.width - picture.width) / 2 + at[0]), round((target.height - picture.height) / 2 + at[1])
    target.blit(picture, corner)


def _turned(picture: Surface, facing: float) -> Surface:
    if facing % 90:
        return pygame.transform.rotozoom(picture, -facing, 1)
    return pygame.transform.rotate(picture, -facing)


def _lit(look: Look, facing: int, level: float) -> Surface:
    """Turned to its facing, with a shadow that falls the same way as all others."""
    length = 0.06 if look.wreck else min(0.45 * shadow_length(look.footprint.height), 0.42 * look.radius)
    base, figure = _turned(_base(look, level), facing), _turned(_figure(look, level), facing)
    side = max(base.width, figure.width + 2 * math.ceil(length * level)) // 2 * 2 + 2
    picture = Surface((side, side), pygame.SRCALPHA)
    if look.stand != "ring":
        blur = max(2, round(0.1 * look.radius * level))
        shadow = pygame.transform.smoothscale(figure, (figure.width // blur + 1, figure.height // blur + 1))
        shadow.fill((0, 0, 0, 150), special_flags=pygame.BLEND_RGBA_MULT)
        _stamp(picture, pygame.transform.smoothscale(shadow, figure.size), shadowward(_CENTRE, length * level))
    _stamp(picture, base)
    _stamp(picture, figure)
    return _trimmed(picture)


def _trimmed(picture: Surface) -> Surface:
    """The smallest square with the same centre that holds all of a square picture."""
    used, side = picture.get_bounding_rect(4), picture.width
    spare = max(0, min(used.left, used.top, side - used.right, side - used.bottom) - 1) if used else 0
    return picture.subsurface(picture.get_rect().inflate(-2 * spare, -2 * spare)).copy()


def _upright(look: Look, level: float) -> Surface:
    base, figure = _base(look, level), _figure(look, level)
    picture = Surface(max(base.size, figure.size), pygame.SRCALPHA)
    _stamp(picture, base)
    _stamp(picture, figure)
    return picture


def _base(look: Look, level: float) -> Surface:
    def painted() -> Surface:
        sketch = Sketch()
        _sketch_storey(sketch, look)
        if look.stand == "ring":
            _sketch_ring(sketch, look)
        elif look.wreck:
            sketch.glow(_CENTRE, 1.3 * look.radius, BLACK, 0.75)
        elif look.stand == "base":
            _sketch_base(sketch, look)
        if not look.wreck:
            _sketch_fields(sketch, look)
        return _trimmed(_painted(sketch, _half(look, level), level))

    key = look.side, look.footprint, look.shields, look.shimmer, look.wreck, look.stand, look.storey
    return _pictures.get((key, _half(look, level), level), painted)


def _sketch_storey(sketch: Sketch, look: Look) -> None:
    """A model inside a structure is seen down a dark square shaft, and one on top stands on a bright disc."""
    if look.storey == "inside":
        shaft = rectangle(_CENTRE, 2.08 * look.radius, 2.08 * look.radius).polygon
        sketch.fill(shaft, BLACK, 0.92)
    elif look.storey == "top":
        sketch.fill(_plan(look.footprint).buffer(0.2 * min(1, look.radius) + 0.02), WHITE)


def _sketch_base(sketch: Sketch, look: Look) -> None:
    """The first side's rim is plain, and the second's is barred."""
    footprint, colour = look.footprint, theme.SIDES[look.side]
    plan, small = _plan(footprint).simplify(look.radius / 500), 2 * look.radius <= _SMALL
    rim = 0.2 * look.radius if small else 0.07 + 0.03 * look.radius
    sketch.fill(plan.buffer(0.5 * rim, 4), BLACK, 0.55)
    sketch.fill(plan, shade(colour, -0.5) if small else mix((26, 28, 32), colour, 0.1), 1 if small else 0.72)
    edge = plan.buffer(-rim / 2, join_style="mitre")
    sketch.outline(edge, shade(colour, 0.15), rim)
    if look.side:
        period = edge.length / (6 if small else round(edge.length / (7 * rim)))
        sketch.outline(edge, (255, 240, 214), rim, dash=(0.36 * period, 0.64 * period))
    if not small:
        front, size = (footprint.length or footprint.width) / 2, 0.14 + 0.085 * look.radius
        arrow = [(front + 1.1 * size, 0), (front - 0.25 * size, size), (front - 0.25 * size, -size)]
        sketch.outline(shapely.Polygon(arrow), BLACK, 0.5 * rim, 0.6)
        sketch.patch(arrow, shade(colour, 0.35))


def _sketch_ring(sketch: Sketch, look: Look) -> None:
    """A ship's base. The first side's is plain, the second's is broken, and a wreck's is grey."""
    colour, width = theme.MUTED if look.wreck else theme.SIDE_TEXT[look.side], 0.045 * look.radius
    edge = _plan(look.footprint).buffer(-width / 2, join_style="mitre")
    period = edge.length / 16
    sketch.outline(edge, colour, width, 0.75, dash=(0.7 * period, 0.3 * period) if look.side else None)


def _sketch_fields(sketch: Sketch, look: Look) -> None:
    radius, width = _SHIELD_RING * look.radius, 0.055 * look.radius
    if look.shields and look.stand == "none":
        # A structure's shield hugs its outline, since a ring would swallow its neighbours.
        outline = _plan(look.footprint).buffer(0.3, 4)
        for spread, alpha in ((0.5, 0.14), (0.3, 0.2), (0.13, 0.95)) if any(look.shields) else ((0.06, 0.3),):
            sketch.outline(outline, theme.SHIELD, spread, alpha)
        return
    for index, fill in enumerate(look.shields):
        # The ring is open at the front, for the facing mark.
        share = 344 / len(look.shields)
        gap = min(3.5, share / 6)
        start, sweep = 8 + index * share + gap, share - 2 * gap
        sketch.arc(_CENTRE, radius, (start, start + sweep), BLACK, 1.5 * width, 0.3)
        sketch.arc(_CENTRE, radius, (start, start + sweep), theme.SHIELD, 0.45 * width, 0.25)
        if fill > 0:
            for spread, alpha in ((3.4, 0.1), (2.2, 0.16), (1, 1)):
                sketch.arc(_CENTRE, radius, (start, start + sweep * fill), theme.SHIELD, spread * width, alpha)
            sketch.arc(_CENTRE, radius, (start, start + sweep * fill), WHITE, 0.3 * width, 0.7)
    if look.shimmer:
        chance = Random(3)
        for shard in range(42):
            start, hue = shard * 360 / 42, ((150, 240, 255), (220, 160, 255), (170, 255, 210))[shard % 3]
            span = start, start + chance.uniform(8, 26)
            reach = look.radius * chance.uniform(1.05, 1.24)
            sketch.arc(_CENTRE, reach, span, hue, width * chance.uniform(0.4, 1.1), chance.uniform(0.3, 0.8))


def _figure(look: Look, level: float) -> Surface:
    def composed() -> Surface:
        half = _half(look, level)
        picture = Surface((2 * half, 2 * half), pygame.SRCALPHA)
        for sprite in look.sprites:
            twist = look.twist if sprite.twists else 0
            image = _turned(art(sprite.art, 2 * round(sprite.size * level), look.side), twist)
            _stamp(picture, image, offset(_CENTRE, twist, (sprite.at[0] * level, sprite.at[1] * level)))
        if look.shimmer:
            echo = picture.copy()
            echo.fill((170, 235, 255, 70), special_flags=pygame.BLEND_RGBA_MULT)
            solid, picture = picture, Surface(picture.size, pygame.SRCALPHA)
            for heading in (60, 180, 300):
                _stamp(picture, echo, step(_CENTRE, heading, 0.12 * look.radius * level))
            _stamp(picture, solid)
        if look.scorch:
            soot = Surface(picture.size, pygame.SRCALPHA)
            soot.fill(WHITE)
            soot.blit(_painted(_soot(look), half, level), (0, 0))
            picture.blit(soot, (0, 0), special_flags=pygame.BLEND_RGB_MULT)
        if look.storey == "inside":
            picture.fill((140, 140, 150), special_flags=pygame.BLEND_RGB_MULT)
        if look.burning:
            picture.blit(_painted(_fire(look), half, level), (0, 0))
        return _trimmed(picture)

    return _pictures.get((look, level, "figure"), composed)


def _soot(look: Look) -> Sketch:
    sketch, chance = Sketch(), Random(11)
    for _ in range(3 * look.scorch):
        at = step(_CENTRE, chance.uniform(0, 360), look.radius * chance.uniform(0.15, 0.75))
        sketch.glow(at, look.radius * chance.uniform(0.2, 0.38), (24, 18, 14), 0.75)
        sketch.blob(at, look.radius * chance.uniform(0.025, 0.06), BLACK, chance, 0.85, lobes=5)
    return sketch


def _fire(look: Look) -> Sketch:
    sketch, chance = Sketch(), Random(5)
    for heading, size in ((130, 0.26), (250, 0.19), (10, 0.13)):
        at, radius = step(_CENTRE, heading, 0.36 * look.radius), size * look.radius
        for puff in (3, 2, 1):
            sketch.glow(step(at, 200, 0.5 * puff * radius), (0.9 + 0.2 * puff) * radius, (28, 26, 26), 0.55)
        sketch.glow(at, 2 * radius, (255, 110, 20), 0.6)
        for share, colour in ((1, (214, 62, 20)), (0.74, (255, 146, 36)), (0.42, (255, 232, 150))):
            for lick in range(5):
                root = step(at, 72 * lick + chance.uniform(0, 50), 0.35 * share * radius)
                lean, length = 200 + chance.uniform(-35, 35), share * radius * chance.uniform(1.1, 1.9)
                tongue = Template("", 0.45 * share * radius, length).laid(step(root, lean, 0.7 * length), lean + 180)
                sketch.patch(tongue.corners, colour, 0.8)
    return sketch
