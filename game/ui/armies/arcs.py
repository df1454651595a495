"""The designer's pictures: the model facing up among its arcs, close to and at full range. Both are to scale."""

import math
from collections.abc import Sequence

import pygame
import shapely
from pygame import FRect, Surface

from game.engine.hooks.coverage import Gun
from game.geometry.plane import Point
from game.ui.armies.poses import Pose
from game.ui.board.renderer import portrait
from game.ui.board.tokens import Look
from game.ui.kit.painter import Painter
from game.ui.kit.type import CAPTION, SMALL, Style
from game.ui.kit.widgets import FADED, Column
from game.ui.theme import BACKDROP, EDGE, GOLD, PANEL, SHIELD, TEXT, Colour, mix

_INKS: tuple[Colour, ...] = (GOLD, SHIELD, (150, 214, 130), (232, 130, 170), (178, 156, 246), (240, 140, 90), TEXT)
_GROUND = mix(BACKDROP, PANEL, 0.5)
_FINE = 2  # it is drawn this much larger, and shrunk, for smooth edges
_FARTHEST = 150  # a gun that reaches any distance runs off the picture
_KEY_ROW, _MOST_KEYED = 20, 8


def ink_of(guns: Sequence[Gun], mount: str) -> Colour | None:
    return next((_INKS[n % len(_INKS)] for n, gun in enumerate(guns) if mount and gun.id.startswith(mount)), None)


class ArcPictures:
    def __init__(self, unit: str) -> None:
        self._unit = '"' if unit == "in" else unit
        self._kept: dict[bool, tuple[object, Surface]] = {}
        self._lit: int | None = None

    def draw(self, ui: Painter, box: FRect, pose: Pose) -> None:
        guns, column = pose.guns, Column(ui, box)
        keyed = guns if len(guns) <= _MOST_KEYED else guns[: _MOST_KEYED - 1]
        height = (box.height - _KEY_ROW * min(len(guns), _MOST_KEYED) - 16) / 2
        key = FRect(box.left, box.top + 2 * height + 16, box.width, _KEY_ROW * len(keyed))
        self._lit = int((ui.pointer[1] - key.top) // _KEY_ROW) if key.collidepoint(ui.pointer) else None
        self._panel(ui, column.take(height), pose, close=True)
        column.gap(8)
        self._panel(ui, column.take(height), pose, close=False)
        column.gap(8)
        for number, gun in enumerate(keyed):
            row, zone = column.take(_KEY_ROW), gun.zone
            ui.disc((row.left + 8, row.centery), 4.5, _INKS[number % len(_INKS)])
            reach = f"{zone.long:g}{self._unit}" if zone.long < 999 else "any range"
            used = ui.text(f"{reach}, {zone.width:g}°", row, SMALL, "right") + 30
            ui.text(gun.name, FRect(row.left + 20, row.top, row.width - used, row.height), SMALL.tinted(TEXT))
        if len(keyed) < len(guns):
            ui.text(f"and {len(guns) - len(keyed)} more, on its card", column.take(_KEY_ROW).move(20, 0), SMALL)

    def _panel(self, ui: Painter, box: FRect, pose: Pose, close: bool) -> None:
        ui.fill(box, _GROUND, 10, EDGE)
        inner = box.inflate(-8, -8)
        size, (left, top, right, bottom) = ui.pixels(inner).size, _view(pose, close)
        scale = min(size[0] / (right - left), size[1] / (bottom - top))
        origin = size[0] / 2 - scale * (left + right) / 2, size[1] / 2 - scale * (top + bottom) / 2
        rings = () if close or not pose.guns else _rings(max(-top, right, -left), 12 if self._unit == '"' else 15)
        key = pose, size, self._lit
        if close not in self._kept or self._kept[close][0] != key:
            self._kept[close] = key, _painted(pose, size, origin, scale, rings, self._lit)
        ui.image(self._kept[close][1], inner)
        for ring in rings:
            at = FRect(0, 0, 48, 14)
            at.midtop = inner.left + origin[0] / ui.scale, inner.top + (origin[1] - ring * scale) / ui.scale + 1
            if inner.contains(at):
                ui.text(f"{ring:g}{self._unit}", at, Style(11, TEXT), "centre")
        caption = "CLOSE UP" if close else "FULL RANGE" if pose.guns else "NO GUNS"
        ui.text(caption, FRect(box.left + 12, box.bottom - 26, 90, 20), CAPTION)


def _upward(point: Sequence[float]) -> Point:
    return point[1], -point[0]


def _view(pose: Pose, close: bool) -> tuple[float, float, float, float]:
    reach = max(math.hypot(*piece.at) + Look.of(piece).reach for piece in pose.pieces)
    if close or not pose.guns:
        return -1.3 * reach, -1.5 * reach, 1.3 * reach, 1.1 * reach
    areas = [gun.zone.area(min(gun.zone.long, max(_FARTHEST, 2 * gun.zone.minimum))) for gun in pose.guns]
    back, left, front, right = shapely.total_bounds([*areas, shapely.box(-reach, -reach, reach, reach)]).tolist()
    margin = 0.06 * (front - back)
    return left - margin, -front - margin, right + margin, -back + margin


def _rings(reach: float, usual: float) -> tuple[float, ...]:
    step = next(usual * times for times in (0.25, 0.5, 1, 2, 4, 8, 100) if reach / (usual * times) < 5.5)
    return tuple(step * count for count in range(1, int(reach / step) + 1))


def _painted(
    pose: Pose, size: tuple[int, int], origin: Point, scale: float, rings: Sequence[float], lit: int | None
) -> Surface:
    sheet = Surface((size[0] * _FINE, size[1] * _FINE))
    sheet.fill(_GROUND)
    film, line = Surface(sheet.size, pygame.SRCALPHA), max(2, round(size[1] / 100))

    def pixel(point: Sequence[float]) -> Point:
        x, y = _upward(point)
        return (origin[0] + x * scale) * _FINE, (origin[1] + y * scale) * _FINE

    for ring in rings:
        # Range is measured from the edge of the base.
        radius = ring + pose.guns[0].zone.base.radius
        pygame.draw.circle(sheet, mix(_GROUND, FADED, 0.45), pixel((0, 0)), radius * scale * _FINE, 2)
    beyond = 2 * max(size) / scale
    for number, gun in sorted(enumerate(pose.guns), key=lambda each: each[0] == lit):
        ink, strength = _INKS[number % len(_INKS)], 1 if lit is None else 2 if number == lit else 0.3
        film.fill((*ink, 0))
        # A close-up that every all-round gun tinted would show nothing.
        tint = 0 if not rings and gun.zone.width >= 360 else round(strength * 90 / (2 + len(pose.guns)) + 6)
        for part in shapely.get_parts(gun.zone.area(min(gun.zone.long, beyond))):
            for place, rim in enumerate(shapely.get_rings(part)):
                points = [pixel(point) for point in rim.coords]
                pygame.draw.polygon(film, (*ink, 0 if place else tint), points)
                pygame.draw.lines(film, (*ink, round(min(255, 220 * strength))), True, points, line)
        sheet.blit(film)
    picture = pygame.transform.smoothscale(sheet, size)
    for piece in pose.pieces:
        figure = portrait(piece, max(4, round(2 * Look.of(piece).reach * scale)))
        x, y = pixel(piece.at)
        picture.blit(figure, figure.get_rect(center=(x / _FINE, y / _FINE)))
    return picture
