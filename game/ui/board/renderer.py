"""Draws a scene."""

import pygame

from game.engine.ruleset import RuleSet
from game.engine.setup import Setup
from game.engine.views import PieceView
from game.ui import theme
from game.ui.board.camera import Camera
from game.ui.board.scene import Scene, piece_at, scene_of, terrain_at
from game.ui.board.sprites import art

__all__ = ["BoardRenderer", "Scene", "art", "piece_at", "portrait", "scene_of", "terrain_at", "thumbnail"]


class BoardRenderer:
    """After a zoom or a pan the ground sharpens over a few frames: keep drawing while `refining` is true."""

    def __init__(self, setup: Setup, length_unit: str) -> None:
        self.refining = False

    def draw(self, surface: pygame.Surface, camera: Camera, scene: Scene, ui_scale: float = 1) -> None:
        """Paints all of the camera's viewport, and nothing outside it."""
        clip = surface.get_clip()
        surface.set_clip(camera.viewport)
        surface.fill(theme.BACKDROP)
        surface.fill((74, 68, 51), camera.table_rect)
        for terrain in scene.terrain:
            pygame.draw.polygon(surface, theme.EDGE, [camera.to_screen(corner) for corner in terrain.shape.corners])
        for piece in scene.pieces:
            radius = piece.footprint.width / 2 * camera.scale
            pygame.draw.circle(surface, theme.SIDES[piece.side], camera.to_screen(piece.at), radius)
        surface.set_clip(clip)


def portrait(piece: PieceView, size_px: int) -> pygame.Surface:
    """The piece facing up, for data sheets."""
    return pygame.transform.rotate(art(piece.sprites[-1].art, size_px, piece.side), 90)


def thumbnail(ruleset: RuleSet, setup: Setup, size: tuple[int, int]) -> pygame.Surface:
    """A scenario's table as it starts."""
    surface = pygame.Surface(size)
    camera = Camera(setup.scenario.table.size, surface.get_rect())
    BoardRenderer(setup, ruleset.length_unit).draw(surface, camera, scene_of(ruleset, ruleset.opening(setup)))
    return surface
