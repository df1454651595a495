"""Draws a scene: the table, then what lies on the ground, the pieces, what lies over them, and words."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import numpy as np
import pygame
from msgspec.structs import replace
from pygame import Surface

from game.engine.components import Objective
from game.engine.overlays import Ghost, Tag
from game.engine.ruleset import RuleSet
from game.engine.setup import Setup
from game.engine.views import PieceView
from game.engine.world import World
from game.geometry.plane import Point
from game.geometry.shapes import Shape
from game.ui import lengths, theme
from game.ui.board import labels, tokens
from game.ui.board.camera import Camera
from game.ui.board.effects import draw_effects
from game.ui.board.fields import draw_fields
from game.ui.board.heat import Heat, draw_heat
from game.ui.board.inks import Mark, draw_sheet, sheets
from game.ui.board.layers import Layer, Layers
from game.ui.board.scene import Scene, piece_at, scene_of, terrain_at
from game.ui.board.sprites import art
from game.ui.board.strokes import circle, stroke
from game.ui.board.table import TablePainter
from game.ui.board.tokens import Highlight, portrait
from game.ui.board.wash import Coat, wash

__all__ = ["BoardRenderer", "Scene", "art", "piece_at", "portrait", "scene_of", "terrain_at", "thumbnail"]

Blits = Sequence[tuple[Surface, Point | pygame.Rect]]

_SECONDS_FOR_TOKENS = 0.006


class BoardRenderer:
    """After a zoom or a pan the ground sharpens over a few frames: keep drawing while `refining` is true."""

    def __init__(self, setup: Setup, length_unit: str, *, lettering: bool = True) -> None:
        # Freeing one large block makes glibc keep memory for numpy's short-lived arrays: a quarter off a busy frame.
        np.empty(24 << 20, np.uint8)
        self._length_unit = length_unit
        self._lettering = lettering
        self._table = TablePainter(setup.scenario.table)
        self._layers = Layers()
        self._rough_frames = 0
        self._rough_tokens = False
        self._drawn: tuple[float, ...] = ()  # the camera of the last frame; the first is always sharp
        self._stamps: dict[str, tuple[object, Blits]] = {}
        self._names: tuple[object, labels.Placed] = None, []
        self._bodies: list[pygame.Rect] = []

    @property
    def refining(self) -> bool:
        return not self._table.sharp or self._rough_tokens

    def draw(self, surface: Surface, camera: Camera, scene: Scene, ui_scale: float = 1) -> None:
        """Paints all of the camera's viewport, and nothing outside it."""
        if not camera.viewport:
            return
        if surface.get_bitsize() != 32:  # lines are blended in whole words
            deep = Surface(surface.size, depth=32)
            self.draw(deep, camera, scene, ui_scale)
            surface.blit(deep, camera.viewport, camera.viewport)
            return
        self._rough_tokens = False
        clip = surface.get_clip()
        surface.set_clip(camera.viewport)
        try:
            self._layers.draw(surface, camera.viewport, list(self._layers_of(surface, camera, scene, ui_scale)))
        finally:
            surface.set_clip(clip)
        # A rough frame must not be kept, so the next one gets another key.
        self._rough_frames += self.refining
        if self._rough_tokens:
            self._stamps.clear()
        self._drawn = camera.state

    def _layers_of(self, surface: Surface, camera: Camera, scene: Scene, ui_scale: float) -> Iterator[Layer]:
        low, high = sheets((*scene.lasting, *scene.overlays))
        over_heat = any(heat.whole for heat in scene.heats)

        def inked(marks: list[Mark]) -> Layer:
            return marks, partial(draw_sheet, surface, camera, marks, ui_scale, over_heat)

        def stamped(name: str, key: object, make: Callable[[], Blits]) -> Layer:
            def paint() -> None:
                if name not in self._stamps or self._stamps[name][0] != (key, camera.state):
                    self._stamps[name] = (key, camera.state), make()
                surface.fblits(self._stamps[name][1])

            return (name, key), paint

        view = camera.state, ui_scale, self._rough_frames
        yield (view, scene.terrain), partial(self._table.draw, surface, camera, scene.terrain)
        yield scene.objectives, partial(self._draw_objectives, surface, camera, scene.objectives, ui_scale)
        for zone in scene.zones:
            yield zone, partial(_draw_zone, surface, camera, *zone, ui_scale)
        if scene.lifted:
            yield scene.lifted, partial(self._table.draw_lifted, surface, camera, scene.lifted)
        for place, heat in enumerate(scene.heats):
            yield heat, partial(self._draw_heat, surface, camera, heat, place > 0)
        for fields in scene.fields:
            yield fields, partial(draw_fields, surface, camera, fields, ui_scale, over_heat)
        yield from map(inked, low)

        moved = scene.animation.moved if scene.animation else tuple(it for it in scene.pieces if it.id in scene.held)
        moving = {piece.id for piece in (*moved, *(scene.animation.falling if scene.animation else ()))}
        still = tuple(piece for piece in scene.pieces if piece.id not in moving) if moving else scene.pieces
        ready, chosen = scene.ready - scene.selected, (scene.selected, scene.hovered - scene.selected)
        yield stamped("ready", (still, ready), lambda: _halos(camera, still, ready, "ready"))
        yield stamped("still", still, lambda: self._tokens(camera, still))
        yield stamped("moved", moved, lambda: self._tokens(camera, moved))
        pieces = still + moved
        yield stamped(
            "chosen",
            (pieces, chosen),
            lambda: [*_halos(camera, pieces, chosen[0], "selected"), *_halos(camera, pieces, chosen[1], "hovered")],
        )
        yield from map(inked, high)
        ghosts = [mark for mark in scene.overlays if isinstance(mark, Ghost)]
        yield stamped("ghosts", ghosts and (ghosts, pieces), lambda: _ghosts(camera, pieces, ghosts))
        if scene.animation:
            yield scene.animation, partial(draw_effects, surface, camera, scene.animation)
        if self._lettering:
            tags = [mark for mark in (*scene.lasting, *scene.overlays) if isinstance(mark, Tag)]
            lone = next(_posed(pieces, ghosts), None) if len(ghosts) == 1 else None
            words = partial(self._draw_words, surface, camera, (still, moved), scene.objectives, tags, lone, ui_scale)
            yield tags, words

    def _draw_heat(self, surface: Surface, camera: Camera, heat: Heat, over_another: bool) -> None:
        draw_heat(surface, camera, heat, over_another, rough=not self._table.sharp)

    def _tokens(self, camera: Camera, pieces: Sequence[PieceView]) -> Blits:
        """Composing a large token is slow, so one from another zoom stands in until the camera rests."""
        blits, deadline, sharpened = [], time.perf_counter() + _SECONDS_FOR_TOKENS, False
        for piece in _in_view(camera, pieces):
            rough = tokens.stand_in(piece, camera.scale) if self._drawn else None
            if rough and self._drawn == camera.state and (not sharpened or time.perf_counter() < deadline):
                rough, sharpened = None, True
            self._rough_tokens |= rough is not None
            blits.append(_centred(camera, rough or tokens.token(piece, camera.scale), piece.at))
        return blits

    def _draw_objectives(
        self, surface: Surface, camera: Camera, objectives: Sequence[Objective], ui_scale: float
    ) -> None:
        surface.set_clip(camera.viewport.clip(camera.table_rect))
        for objective in objectives:
            holder, at = objective.holder, camera.to_screen(objective.area.at)
            colour = (226, 222, 206) if holder is None else theme.SIDE_TEXT[holder]
            ring = circle(at, objective.area.radius * camera.scale)
            if holder is None:
                wash(surface, [Coat([[ring]], (*colour, 14))])
                stroke(surface, [ring], colour, 1.2 * ui_scale, (3 * ui_scale, 6 * ui_scale))
            else:
                wash(surface, [Coat([[ring]], (*theme.SIDES[holder], 36))])
                stroke(surface, [ring], colour, 1.7 * ui_scale, (16 * ui_scale, 5 * ui_scale) if holder else None)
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
        ghost: PieceView | None,
        ui_scale: float,
    ) -> None:
        still, moved = pieces
        key = camera.state, ui_scale, still, objectives, lengths.wanted()
        if self._names[0] != key:
            self._bodies = labels.bodies_of(camera, still)
            bar = labels.scale_bar(camera, self._length_unit, ui_scale, self._bodies)
            self._names = key, labels.place_names(camera, still, objectives, ui_scale, bar, self._bodies)
        placed = labels.place_names(camera, moved, (), ui_scale, self._names[1])
        surface.fblits(labels.place_tags(camera, tags, ui_scale, placed, ghost, self._bodies))


def _in_view(camera: Camera, pieces: Iterable[PieceView]) -> Iterator[PieceView]:
    (left, top), (right, bottom) = (
        camera.to_table(camera.viewport.topleft),
        camera.to_table(camera.viewport.bottomright),
    )
    for piece in pieces:
        (x, y), reach = piece.at, piece.footprint.width + piece.footprint.length
        if left - reach < x < right + reach and top - reach < y < bottom + reach:
            yield piece


def _centred(camera: Camera, picture: Surface, at: Point) -> tuple[Surface, Point]:
    x, y = camera.to_screen(at)
    return picture, (round(x - picture.width / 2), round(y - picture.height / 2))


def _draw_zone(surface: Surface, camera: Camera, zone: Shape, side: int, lit: bool, ui_scale: float) -> None:
    inset = 2 * ui_scale * np.array([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)])
    ring = camera.all_to_screen([*zone.corners, zone.corners[0]]) + inset
    dash = None if lit else (10 * ui_scale, 6 * ui_scale)
    stroke(surface, [ring], theme.SIDE_TEXT[side], (2.6 if lit else 1.8) * ui_scale, dash)


def _halos(camera: Camera, pieces: Sequence[PieceView], ids: frozenset[str], kind: Highlight) -> Blits:
    seen = _in_view(camera, [piece for piece in pieces if piece.id in ids])
    return [_centred(camera, tokens.highlight(piece, camera.scale, kind), piece.at) for piece in seen]


def _ghosts(camera: Camera, pieces: Sequence[PieceView], ghosts: Sequence[Ghost]) -> Blits:
    return [_centred(camera, tokens.ghost(posed, camera.scale), posed.at) for posed in _posed(pieces, ghosts)]


def _posed(pieces: Sequence[PieceView], ghosts: Sequence[Ghost]) -> Iterator[PieceView]:
    """A piece that is not on the table has no view, so its ghost cannot show."""
    wanted = {ghost.piece for ghost in ghosts}
    views = {piece.id: piece for piece in pieces if piece.id in wanted}
    for ghost in ghosts:
        if piece := views.get(ghost.piece):
            twist = piece.twist if ghost.twist is None else ghost.twist
            yield replace(piece, at=ghost.at, facing=ghost.facing, twist=twist)


def thumbnail(ruleset: RuleSet, setup: Setup, size: tuple[int, int], world: World | None = None) -> Surface:
    """A position without names: by default, the scenario's table as it starts."""
    surface = Surface(size, depth=32)
    camera = Camera(setup.scenario.table.size, surface.get_rect())
    renderer = BoardRenderer(setup, ruleset.length_unit, lettering=False)
    renderer.draw(surface, camera, scene_of(ruleset, world or ruleset.opening(setup)), 0.75)
    return surface
