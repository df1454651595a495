"""How each ink of an overlay looks, and the drawing of areas, outlines and trails."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import pygame
import shapely
from msgspec import Struct
from pygame import Surface

from game.engine.overlays import Area, Ink, Outline, Overlay, Trail
from game.geometry.plane import Point
from game.geometry.shapes import Shape
from game.ui import theme
from game.ui.board.camera import Camera, Pixels
from game.ui.board.colours import WHITE
from game.ui.board.sketch import polygons_of
from game.ui.board.strokes import circle, stroke
from game.ui.board.wash import Coat, Rings, wash
from game.ui.theme import Colour, mix

Mark = Area | Outline | Trail

_CASING: Colour = (18, 20, 24)
_EDGES_OVER_HEAT = ("arc", "reach")
_THINNEST = 1.4  # of a line that has no fill beside it


class Style(Struct, frozen=True):
    line: Colour
    width: float = 1  # 0 for none
    dash: Point | None = None
    fill: Colour = WHITE
    alpha: int = 0
    deepens: int = 0  # the alpha that each further area adds where they overlap
    hatched: bool = False
    raised: bool = False  # its areas lie over the pieces
    fills_outlines: bool = False
    clearance: float = 0  # pixels between a round base and its ring, which would be lost on the rim

    def dashes(self, ui_scale: float) -> Point | None:
        return (self.dash[0] * ui_scale, self.dash[1] * ui_scale) if self.dash else None


# In drawing order. Those that change with the pointer come late, so that what is under them can be kept.
STYLES: dict[Ink, Style] = {
    "shield": Style(theme.SHIELD, 1.3, fill=theme.SHIELD, alpha=30, deepens=10),
    "veil": Style((196, 152, 255), 1.2, (3, 3), fill=(150, 104, 235), alpha=66),
    "track": Style((255, 150, 110), 1, (4, 5), fill=(255, 120, 70), alpha=30, deepens=12),
    "reach": Style((166, 218, 190), 1.2, fill=(110, 220, 170), alpha=40),
    "threat": Style((242, 104, 108), 1.2, fill=(235, 60, 60), alpha=46, deepens=12),
    "dead": Style((190, 196, 208), 0, fill=(8, 10, 16), alpha=150, hatched=True),
    "arc": Style((250, 208, 122), 1.2, fill=(255, 204, 96), alpha=44, deepens=12),
    "band": Style((240, 220, 170), dash=(7, 7)),
    "route": Style((176, 214, 255), 2, (9, 6)),
    "scatter": Style((244, 240, 230), 1.3, (5, 4), alpha=22, raised=True, fills_outlines=True),
    "template": Style((255, 246, 220), 2, fill=(255, 206, 140), alpha=70, raised=True, fills_outlines=True),
    "sight": Style((255, 246, 220), 1.7, (8, 6)),
    "partial": Style((255, 216, 110), 1.7, (4, 3), fill=(255, 216, 110), alpha=36, raised=True, clearance=3),
    "hit": Style((255, 72, 84), 2.4, fill=(255, 70, 60), alpha=48, raised=True, clearance=3),
    "fault": Style((255, 104, 94), 2.4, fill=theme.DANGER, alpha=170, hatched=True, raised=True, fills_outlines=True),
}


def sheets(overlays: Iterable[Overlay]) -> tuple[list[list[Mark]], list[list[Mark]]]:
    """The marks under the pieces and those over them, in drawing order, in groups that are tinted together.

    Arcs share a sheet with dead ground and cover it, so ground looks hidden only if no weapon shown can fire on it.
    """
    found: dict[tuple[bool, Ink], list[Mark]] = {}
    for mark in overlays:
        if isinstance(mark, Mark):
            raised = STYLES[mark.ink].raised or not isinstance(mark, Area)
            found.setdefault((raised, "arc" if mark.ink == "dead" else mark.ink), []).append(mark)
    low, high = ([found[raised, ink] for ink in STYLES if (raised, ink) in found] for raised in (False, True))
    return low, high


def draw_sheet(
    surface: Surface, camera: Camera, marks: Sequence[Mark], ui_scale: float, over_heat: bool = False
) -> None:
    """Clipped to the table. Over a heat map, a tint would falsify the bands, so bold edges stand in for it."""
    clip = surface.get_clip()
    surface.set_clip(clip.clip(camera.table_rect))
    coats, edges = [], []
    for ink, style in STYLES.items():
        if not (own := [mark for mark in marks if mark.ink == ink]):
            continue
        areas = _polygons([mark for mark in own if isinstance(mark, Area)], camera)
        outlines = [_ring(mark.shape, camera, style.clearance * ui_scale) for mark in own if isinstance(mark, Outline)]
        if style.alpha:
            filled = [*areas, *([ring] for ring in outlines if style.fills_outlines)]
            tinted = not (over_heat and ink in _EDGES_OVER_HEAT)  # a clear coat still covers dead ground
            coats.append(Coat(filled, (*style.fill, style.alpha * tinted), style.deepens * tinted))
        edges.append(([ring for rings in areas for ring in rings], style, style.width))
        if ink == "template":
            discs = (mark.shape for mark in own if isinstance(mark, Outline) and not mark.shape.corners)
            outlines += [bar for disc in discs for bar in _cross(disc, camera, ui_scale)]
        edges.append((outlines, style, max(style.width, _THINNEST)))
    wash(surface, coats, hatch=round(9 * ui_scale) if any(STYLES[mark.ink].hatched for mark in marks) else 0)
    for lines, style, width in edges:
        if over_heat and width and not style.raised:
            bold_stroke(surface, lines, style, ui_scale)
        else:
            stroke(surface, lines, style.line, width * ui_scale, style.dashes(ui_scale))
    trails: dict[Ink, list[Pixels]] = {}
    for mark in marks:
        if isinstance(mark, Trail) and mark.points:
            trails.setdefault(mark.ink, []).append(camera.all_to_screen(mark.points))
    for ink, lines in trails.items():
        style = STYLES[ink]
        _draw_trails(surface, lines, style.line, max(style.width, _THINNEST) * ui_scale, style.dashes(ui_scale))
    surface.set_clip(clip)


def bold_stroke(surface: Surface, lines: Sequence[Pixels], style: Style, ui_scale: float) -> None:
    """A pale line in a dark casing, which shows on any colour."""
    width = 1.2 if style.dash else 1.8
    stroke(surface, lines, _CASING, (width + 2.4) * ui_scale, style.dashes(ui_scale))
    stroke(surface, lines, mix(style.line, WHITE, 0.5), width * ui_scale, style.dashes(ui_scale))


def _draw_trails(surface: Surface, lines: Sequence[Pixels], colour: Colour, width: float, dash: Point | None) -> None:
    """All at once, since most of a stroke's cost does not depend on its length."""
    stroke(surface, [points + 1 for points in lines], _CASING, width, dash)
    stroke(surface, lines, colour, width, dash)
    for end in (points[place].tolist() for points in lines for place in (0, -1)):
        pygame.draw.aacircle(surface, _CASING, end, 1.5 * width + 1.5)
        pygame.draw.aacircle(surface, colour, end, 1.5 * width + 0.5)


def _cross(disc: Shape, camera: Camera, ui_scale: float) -> list[Pixels]:
    arm = min(6 * ui_scale, disc.radius * camera.scale)
    return list(arm * np.array([[(-1, 0), (1, 0)], [(0, -1), (0, 1)]]) + camera.to_screen(disc.at))


def _ring(shape: Shape, camera: Camera, clearance: float) -> Pixels:
    if shape.corners:
        return camera.all_to_screen([*shape.corners, shape.corners[0]])
    return circle(camera.to_screen(shape.at), max(shape.radius * camera.scale + clearance, 2))


def _polygons(areas: Sequence[Area], camera: Camera) -> list[Rings]:
    """Without the slivers that unions and differences leave, whose outlines would show as stray lines."""
    polygons = [polygon for area in areas for polygon in polygons_of(area.geometry)]
    if not polygons:
        return []
    rings, owners = shapely.get_rings(polygons, return_index=True)
    thick = shapely.area(shapely.polygons(rings)) * camera.scale > 0.02 * shapely.length(rings)
    points = camera.all_to_screen(shapely.get_coordinates(rings[thick]))
    ends = shapely.get_num_coordinates(rings[thick]).cumsum().tolist()
    found: dict[int, list[Pixels]] = {}
    for owner, (start, end) in zip(owners[thick].tolist(), pairwise([0, *ends]), strict=True):
        found.setdefault(owner, []).append(points[start:end])
    return list(found.values())
