"""How each ink of an overlay looks, and the drawing of areas, outlines and trails."""

from collections.abc import Sequence

import numpy as np
import pygame
import shapely
from msgspec import Struct
from pygame import Surface

from game.engine.overlays import Area, Ink, Outline, Trail
from game.geometry.plane import Point
from game.geometry.shapes import Shape
from game.ui import theme
from game.ui.board.camera import Camera, Pixels
from game.ui.board.colours import WHITE
from game.ui.board.sketch import polygons_of
from game.ui.board.strokes import Rings, Wash, circle, stroke
from game.ui.theme import Colour

_CASING: Colour = (18, 20, 24)


class Style(Struct, frozen=True):
    line: Colour
    width: float = 1  # 0 for none
    dash: Point | None = None
    fill: Colour = WHITE
    alpha: int = 0
    hatched: bool = False
    raised: bool = False  # its areas lie over the pieces, and its outlines are filled


# In drawing order. Those that change with the pointer come late, so that what is under them can be kept.
STYLES: dict[Ink, Style] = {
    "reach": Style((150, 226, 190), fill=(110, 220, 170), alpha=40),
    "threat": Style((250, 120, 108), 1.4, fill=(235, 60, 60), alpha=46),
    "dead": Style((190, 196, 208), 0, fill=(8, 10, 16), alpha=150, hatched=True),
    "arc": Style((250, 208, 122), fill=(255, 204, 96), alpha=50),
    "band": Style((240, 220, 170), dash=(7, 7)),
    "route": Style((176, 214, 255), 2, (9, 6)),
    "scatter": Style((244, 240, 230), 1.3, (5, 4), alpha=22, raised=True),
    "template": Style((255, 246, 220), 2, fill=(255, 196, 120), alpha=84, raised=True),
    "sight": Style((255, 246, 220), 1.7, (8, 6)),
    "partial": Style((255, 216, 110), 1.7, (4, 3), fill=(255, 216, 110), alpha=36, raised=True),
    "hit": Style((255, 110, 96), 2, fill=(255, 70, 60), alpha=80, raised=True),
    "fault": Style((255, 104, 94), 2.4, fill=theme.DANGER, alpha=96, hatched=True, raised=True),
}


def draw_marks(
    surface: Surface, camera: Camera, wash: Wash, ink: Ink, marks: Sequence[Area | Outline | Trail], ui_scale: float
) -> None:
    """Marks of one ink, clipped to the table."""
    style = STYLES[ink]
    width = style.width * ui_scale
    dash = (style.dash[0] * ui_scale, style.dash[1] * ui_scale) if style.dash else None
    areas = [rings for mark in marks if isinstance(mark, Area) for rings in _polygons(mark, camera)]
    outlines = [[_ring(mark.shape, camera)] for mark in marks if isinstance(mark, Outline)]
    clip = surface.get_clip()
    surface.set_clip(clip.clip(camera.table_rect))
    if style.alpha:
        hatch = round(9 * ui_scale) if style.hatched else 0
        wash.fill(surface, areas + outlines if style.raised else areas, style.fill, style.alpha, hatch)
    if width:
        for rings in areas:
            for ring in rings:
                stroke(surface, ring, style.line, width, dash)
    for (ring,) in outlines:
        stroke(surface, ring, style.line, max(width, 1.4 * ui_scale), dash)
    for mark in marks:
        if isinstance(mark, Trail) and mark.points:
            _draw_trail(surface, camera.all_to_screen(mark.points), style.line, max(width, 1.4 * ui_scale), dash)
        elif isinstance(mark, Outline) and ink == "template" and not mark.shape.corners:
            centre, arm = np.array(camera.to_screen(mark.shape.at)), min(6 * ui_scale, mark.shape.radius * camera.scale)
            for bar in (((-1, 0), (1, 0)), ((0, -1), (0, 1))):
                stroke(surface, centre + np.multiply(bar, arm), style.line, 1.4 * ui_scale)
    surface.set_clip(clip)


def _draw_trail(surface: Surface, points: Pixels, colour: Colour, width: float, dash: Point | None) -> None:
    stroke(surface, points + 1, _CASING, width, dash)
    stroke(surface, points, colour, width, dash)
    for end in (points[0].tolist(), points[-1].tolist()):
        pygame.draw.aacircle(surface, _CASING, end, 1.5 * width + 1.5)
        pygame.draw.aacircle(surface, colour, end, 1.5 * width + 0.5)


def _ring(shape: Shape, camera: Camera) -> Pixels:
    if shape.corners:
        return camera.all_to_screen([*shape.corners, shape.corners[0]])
    return circle(camera.to_screen(shape.at), max(shape.radius * camera.scale, 2))


def _polygons(area: Area, camera: Camera) -> list[Rings]:
    found: list[Rings] = []
    for polygon in polygons_of(area.geometry):
        if shapely.get_num_interior_rings(polygon):
            rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(polygon)]
        else:
            rings = [shapely.get_coordinates(polygon)]
        found.append([camera.all_to_screen(_thinned(ring, camera)) for ring in rings])
    return found


def _thinned(ring: Pixels, camera: Camera) -> Pixels:
    """Without the corners that are too slight to see: a fill costs as much as it has corners."""
    if len(ring) < 24:
        return ring
    thinned = shapely.get_coordinates(shapely.simplify(shapely.linestrings(ring), 0.25 / camera.scale, False))
    return thinned if len(thinned) > 3 else ring
