"""Where a lesson's marks fall on the screen, and how they are drawn. They keep still, so the window can rest."""

from collections.abc import Sequence

import pygame
from pygame import FRect, Vector2

from game.ui.board.camera import Camera
from game.ui.coach.prompts import Mark, Ring
from game.ui.kit.painter import Painter
from game.ui.theme import BACKDROP, Colour

POINTER: Colour = (110, 240, 190)  # no side, overlay or button has this colour
_LEAST_RING, _RING_GAP, _FRAME_GAP, _LINE, _TOP_BAR = 10, 6, 4, 3, 20
_ARROW = ((0, 0), (16, -12), (16, -5), (34, -5), (34, 5), (16, 5), (16, 12))  # from its tip


def locate(ui: Painter, camera: Camera, mark: Mark) -> FRect | None:
    """None if it cannot be clicked: it is out of view, or something lies over it."""
    if isinstance(mark, Ring):
        pixel = camera.to_screen(mark.at)
        at = ui.units(pixel)
        if not camera.viewport.collidepoint(pixel) or any(spot.box.collidepoint(at) for spot in ui.hotspots):
            return None
        side = 2 * (max(_LEAST_RING, mark.radius * camera.scale / ui.scale) + _RING_GAP)
        return FRect(0, 0, side, side).move_to(center=at)
    spots = [
        spot
        for spot in ui.hotspots
        if spot.name in mark.names and mark.in_tray == camera.viewport.contains(ui.pixels(spot.box))
    ]
    best = min(spots, key=lambda spot: (mark.names.index(spot.name), -spot.box.height), default=None)
    return best.box if best else None


def draw_pointers(ui: Painter, camera: Camera, found: Sequence[tuple[Mark, FRect]]) -> None:
    """Only the first has an arrow."""
    board = FRect(ui.units(camera.viewport.topleft), ui.units(camera.viewport.size))
    for index, (mark, box) in enumerate(found):
        if isinstance(mark, Ring):
            with ui.clipped(board):
                _ring(ui, box)
                if not index:
                    away = Vector2(box.center) - found[-1][1].center
                    high = box.top - 40 < board.top
                    way = away.normalize() if away else Vector2(1, 0) if high else Vector2(1, -1).normalize()
                    _arrow(ui, box.center + way * (box.width / 2 + 3), way)
        else:
            draw_frame(ui, box)
            _arrow_to_widget(ui, box, board)


def draw_frame(ui: Painter, box: FRect) -> None:
    rect = ui.pixels(box.inflate(4 * _FRAME_GAP, 2 * _FRAME_GAP).clip(ui.area))
    pygame.draw.rect(ui.surface, POINTER, rect, ui.px(_LINE), ui.px(10))


def _arrow_to_widget(ui: Painter, box: FRect, board: FRect) -> None:
    """It lies on the board where it can, and so hides no words. There is no room for one by the card or the top bar."""
    if box.right <= board.left:
        _arrow(ui, Vector2(box.right + 10, box.centery), Vector2(1, 0))
    elif box.left >= board.right and box.top > _TOP_BAR:
        _arrow(ui, Vector2(box.left - 10, box.centery), Vector2(-1, 0))
    elif box.top > board.top:
        _arrow(ui, Vector2(box.centerx, box.top - 6), Vector2(0, -1))


def _ring(ui: Painter, box: FRect) -> None:
    centre, radius = Vector2(box.center) * ui.scale, box.width / 2 * ui.scale
    pygame.draw.aacircle(ui.surface, BACKDROP, centre, radius + ui.px(1), ui.px(_LINE) + 2 * ui.px(1))
    pygame.draw.aacircle(ui.surface, POINTER, centre, radius, ui.px(_LINE))


def _arrow(ui: Painter, tip: Vector2, way: Vector2) -> None:
    """It comes from `way`."""
    angle = Vector2(1, 0).angle_to(way)
    outline = [(tip + Vector2(point).rotate(angle)) * ui.scale for point in _ARROW]
    pygame.draw.polygon(ui.surface, POINTER, outline)
    pygame.draw.aalines(ui.surface, BACKDROP, True, outline)
