"""Draws a scene: the table, then what lies on the ground, the pieces, what lies over them, and words."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import pygame
from msgspec.structs import replace
from pygame import Surface

from game.engine.components import Objective
from game.engine.overlays import Area, Ghost, Ink, Outline, Tag, Trail
from game.engine.ruleset import RuleSet
from game.engine.setup import Setup
from game.engine.views import PieceView
from game.geometry.plane import Point
from game.ui import theme
from game.ui.board import labels, tokens
from game.ui.board.camera import Camera
from game.ui.board.effects import draw_effects
from game.ui.board.inks import STYLES, draw_marks
from game.ui.board.layers import Layer, Layers
from game.ui.board.scene import Scene, piece_at, scene_of, terrain_at
from game.ui.board.sprites import art
from game.ui.board.strokes import Wash, circle, stroke
from game.ui.board.table import TablePainter
from game.ui.board.tokens import Highlight, portrait

__all__ = ["BoardRenderer", "Scene", "art", "piece_at", "portrait", "scene_of", "terrain_at", "thumbnail"]

Blits = Sequence[tuple[Surface, Point | pygame.Rect]]


class BoardRenderer:
    """After a zoom or a pan the ground sharpens over a few frames: keep drawing while `refining` is true."""

    def __init__(self, setup: Setup, length_unit: str, *, lettering: bool = True) -> None:
        self._length_unit = length_unit
        self._lettering = lettering
        self._table = TablePainter(setup.scenario.table)
        self._layers = Layers()
        self._wash = Wash()
        self._rough_frames = 0
        self._tokens: dict[str, tuple[object, Blits]] = {}
        self._names: tuple[object, labels.Placed] = None, []

    @property
    def refining(self) -> bool:
        return not self._table.sharp

    def draw(self, surface: Surface, camera: Camera, scene: Scene, ui_scale: float = 1) -> None:
        """Paints all of the camera's viewport, and nothing outside it."""
        if not camera.viewport:
            return
        clip = surface.get_clip()
        surface.set_clip(camera.viewport)
        try:
            self._layers.draw(surface, camera.viewport, list(self._layers_of(surface, camera, scene, ui_scale)))
        finally:
            surface.set_clip(clip)
        # A frame with rough ground must not be kept, so the next one gets another key.
        self._rough_frames += self.refining

    def _layers_of(self, surface: Surface, camera: Camera, scene: Scene, ui_scale: float) -> Iterator[Layer]:
        low: dict[Ink, list[Area | Outline | Trail]] = {}
        high: dict[Ink, list[Area | Outline | Trail]] = {}
        for mark in scene.overlays:
            if not isinstance(mark, Tag | Ghost):
                (low if isinstance(mark, Area) and not STYLES[mark.ink].raised else high).setdefault(
                    mark.ink, []
                ).append(mark)

        def inked(marks: dict[Ink, list[Area | Outline | Trail]]) -> Iterator[Layer]:
            for ink in filter(marks.__contains__, STYLES):
                yield marks[ink], partial(draw_marks, surface, camera, self._wash, ink, marks[ink], ui_scale)

        def stamped(name: str, key: object, make: Callable[[], Blits]) -> Layer:
            def paint() -> None:
                if name not in self._tokens or self._tokens[name][0] != (key, camera.state):
                    self._tokens[name] = (key, camera.state), make()
                surface.fblits(self._tokens[name][1])

            return (name, key), paint

        view = camera.state, ui_scale, self._rough_frames
        yield (view, scene.terrain), partial(self._table.draw, surface, camera, scene.terrain)
        yield scene.objectives, partial(self._draw_objectives, surface, camera, scene.objectives, ui_scale)
        yield from inked(low)

        moved = scene.animation.moved if scene.animation else ()
        moving = {piece.id for piece in moved}
        still = tuple(piece for piece in scene.pieces if piece.id not in moving) if moved else scene.pieces
        ready, chosen = scene.ready - scene.selected, (scene.selected, scene.hovered - scene.selected)
        yield stamped("ready", (still, ready), lambda: _halos(camera, still, ready, "ready"))
        yield stamped("still", still, lambda: _tokens(camera, still))
        yield stamped("moved", moved, lambda: _tokens(camera, moved))
        pieces = still + moved
        yield stamped(
            "chosen",
            (pieces, chosen),
            lambda: [*_halos(camera, pieces, chosen[0], "selected"), *_halos(camera, pieces, chosen[1], "hovered")],
        )
        yield from inked(high)
        ghosts = [mark for mark in scene.overlays if isinstance(mark, Ghost)]
        yield stamped("ghosts", ghosts and (ghosts, pieces), lambda: _ghosts(camera, pieces, ghosts))
        if scene.animation:
            yield scene.animation, partial(draw_effects, surface, camera, scene.animation)
        if self._lettering:
            tags = [mark for mark in scene.overlays if isinstance(mark, Tag)]
            yield tags, partial(self._draw_words, surface, camera, (still, moved), scene.objectives, tags, ui_scale)

    def _draw_objectives(
        self, surface: Surface, camera: Camera, objectives: Sequence[Objective], ui_scale: float
    ) -> None:
        surface.set_clip(camera.viewport.clip(camera.table_rect))
        for objective in objectives:
            holder, at = objective.holder, camera.to_screen(objective.area.at)
            colour = (226, 222, 206) if holder is None else theme.SIDE_TEXT[holder]
            ring = circle(at, objective.area.radius * camera.scale)
            if holder is None:
                self._wash.fill(surface, [[ring]], colour, 14)
                stroke(surface, ring, colour, 1.2 * ui_scale, (3 * ui_scale, 6 * ui_scale))
            else:
                self._wash.fill(surface, [[ring]], theme.SIDES[holder], 36)
                stroke(surface, ring, colour, 1.7 * ui_scale, (16 * ui_scale, 5 * ui_scale) if holder else None)
            side = 2 * labels.marker_radius(camera.scale)
            marker = pygame.transform.smoothscale(art("objective", 1 << side.bit_length(), holder), (side, side))
            surface.blit(marker, marker.get_rect(center=at))
        surface.set_clip(camera.viewport)

    def _draw_words(
        self,
        surface: Surface,
        camera: Camera,
        pieces: tuple[tuple[PieceView, ...], tuple[PieceView, ...]],
        objectives: Sequence[Objective],
        tags: Sequence[Tag],
        ui_scale: float,
    ) -> None:
        still, moved = pieces
        key = camera.state, ui_scale, still, objectives
        if self._names[0] != key:
            bar = labels.scale_bar(camera, self._length_unit, ui_scale)
            self._names = key, labels.place_names(camera, still, objectives, ui_scale, bar)
        placed = labels.place_names(camera, moved, (), ui_scale, self._names[1])
        surface.fblits(labels.place_tags(camera, tags, ui_scale, placed))


def _in_view(camera: Camera, piece: PieceView) -> bool:
    reach = 3 * max(piece.footprint.width, piece.footprint.length) * camera.scale
    return camera.viewport.inflate(reach, reach).collidepoint(camera.to_screen(piece.at))


def _centred(camera: Camera, picture: Surface, at: Point) -> tuple[Surface, Point]:
    x, y = camera.to_screen(at)
    return picture, (round(x - picture.width / 2), round(y - picture.height / 2))


def _tokens(camera: Camera, pieces: Sequence[PieceView]) -> Blits:
    seen = (piece for piece in pieces if _in_view(camera, piece))
    return [_centred(camera, tokens.token(piece, camera.scale), piece.at) for piece in seen]


def _halos(camera: Camera, pieces: Sequence[PieceView], ids: frozenset[str], kind: Highlight) -> Blits:
    seen = (piece for piece in pieces if piece.id in ids and _in_view(camera, piece)) if ids else ()
    return [_centred(camera, tokens.highlight(piece, camera.scale, kind), piece.at) for piece in seen]


def _ghosts(camera: Camera, pieces: Sequence[PieceView], ghosts: Sequence[Ghost]) -> Blits:
    """A piece that is not on the table has no view, so its ghost cannot show."""
    views = {piece.id: piece for piece in pieces} if ghosts else {}
    blits = []
    for ghost in ghosts:
        if piece := views.get(ghost.piece):
            posed = replace(piece, facing=ghost.facing, twist=piece.twist if ghost.twist is None else ghost.twist)
            blits.append(_centred(camera, tokens.ghost(posed, camera.scale), ghost.at))
    return blits


def thumbnail(ruleset: RuleSet, setup: Setup, size: tuple[int, int]) -> Surface:
    """A scenario's table as it starts, without names."""
    surface = Surface(size, depth=32)
    camera = Camera(setup.scenario.table.size, surface.get_rect())
    renderer = BoardRenderer(setup, ruleset.length_unit, lettering=False)
    renderer.draw(surface, camera, scene_of(ruleset, ruleset.opening(setup)), 0.75)
    return surface
