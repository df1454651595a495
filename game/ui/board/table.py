"""The table and its terrain, painted in tiles at exactly the camera's scale.

Panning reuses the tiles. After a zoom an older picture is stretched to stand in, and a few tiles a frame replace it.
"""

import math
import time
from functools import partial

import pygame
from pygame import Rect, Surface

from game.engine.components import Terrain
from game.engine.setup import Table
from game.ui import theme
from game.ui.board.cache import Pictures
from game.ui.board.camera import Camera
from game.ui.board.colours import shade
from game.ui.board.ground import LANDS, bare_ground, litter, weather
from game.ui.board.sketch import Bounds, Sketch, overlap, paint
from game.ui.board.terrain import layer_of, sketch_of

Tile = tuple[float, int, int]  # scale, column, row

_TILE = 192
_SECONDS_A_FRAME = 0.006
_RAIL = (58, 52, 48)


class TablePainter:
    def __init__(self, table: Table) -> None:
        self.sharp = True
        self._size = table.size
        self._land = LANDS[table.theme]
        self._litter = litter(self._land, table.size)
        self._terrain: tuple[Terrain, ...] = ()
        self._features: dict[Terrain, tuple[Bounds, Sketch]] = {}
        self._tiles: Pictures[Tile] = Pictures(megapixels=24)
        self._overview: tuple[float, Rect, Surface] | None = None
        self._last_sharp: tuple[float, Rect] | None = None
        self._close_up: tuple[float, Rect, Surface] | None = None
        self._last_scale = 0.0

    def draw(self, surface: Surface, camera: Camera, terrain: tuple[Terrain, ...]) -> None:
        zooming, self._last_scale = camera.scale != self._last_scale, camera.scale
        deadline = time.perf_counter() + (0 if zooming else _SECONDS_A_FRAME)
        if terrain != self._terrain:
            self._change(terrain)
        if self._overview is None:
            whole = self._extent(camera.fitted_scale)
            self._overview = camera.fitted_scale, whole, self._assembled(camera.fitted_scale, whole)
            deadline = math.inf
        _draw_rail(surface, camera)
        seen = camera.table_rect.clip(camera.viewport).move(-camera.origin[0], -camera.origin[1])
        tiles = _tiles_in(camera.scale, seen)
        tiles.sort(key=lambda tile: math.dist(self._pixels(tile).center, seen.center))
        ready = [(tile, self._tile(tile)) for tile in tiles if tile in self._tiles or time.perf_counter() < deadline]
        self.sharp = len(ready) == len(tiles)
        if self.sharp:
            self._last_sharp, self._close_up = (camera.scale, seen), None
        else:
            self._stand_in(surface, camera, seen)
        x, y = camera.origin
        surface.fblits([(picture, (x + column * _TILE, y + row * _TILE)) for (_, column, row), picture in ready])

    def _change(self, terrain: tuple[Terrain, ...]) -> None:
        sketches = {feature: sketch_of(feature, self._land, self._size) for feature in sorted(terrain, key=layer_of)}
        old = self._features
        self._features = {feature: (sketch.bounds(), sketch) for feature, sketch in sketches.items()}
        changed = [(old | self._features)[feature][0] for feature in old.keys() ^ self._features.keys()]
        self._tiles.forget_if(lambda tile: any(overlap(self._window(tile), bounds) for bounds in changed))
        self._terrain = terrain
        self._overview = self._last_sharp = self._close_up = None

    def _stand_in(self, surface: Surface, camera: Camera, seen: Rect) -> None:
        if self._close_up is None and self._last_sharp:
            self._close_up = *self._last_sharp, self._assembled(*self._last_sharp)
        clip = surface.get_clip()
        surface.set_clip(clip.clip(camera.table_rect))
        for scale, held, picture in filter(None, (self._overview, self._close_up)):
            ratio = camera.scale / scale
            wanted = Rect([side / ratio for side in seen]).inflate(4, 4).clip(held)
            if wanted:
                size = math.ceil(wanted.width * ratio), math.ceil(wanted.height * ratio)
                crop = picture.subsurface(wanted.move(-held.x, -held.y))
                corner = camera.origin[0] + round(wanted.x * ratio), camera.origin[1] + round(wanted.y * ratio)
                stretch = pygame.transform.scale if 0.5 < ratio < 2.5 else pygame.transform.smoothscale
                surface.blit(stretch(crop, size), corner)
        surface.set_clip(clip)

    def _assembled(self, scale: float, pixels: Rect) -> Surface:
        picture = Surface(pixels.size, depth=32)
        for tile in _tiles_in(scale, pixels):
            picture.blit(self._tile(tile), self._pixels(tile).move(-pixels.x, -pixels.y))
        return picture

    def _tile(self, tile: Tile) -> Surface:
        return self._tiles.get(tile, partial(self._painted, tile))

    def _painted(self, tile: Tile) -> Surface:
        scale, pixels, window = tile[0], self._pixels(tile), self._window(tile)
        picture = bare_ground(self._land, scale, pixels)
        sketches = [sketch for bounds, sketch in self._features.values() if overlap(bounds, window)]
        picture.blit(paint([self._litter, *sketches], scale, pixels), (0, 0))
        weather(picture, scale, pixels)
        return picture

    def _extent(self, scale: float) -> Rect:
        return Rect(0, 0, round(self._size[0] * scale), round(self._size[1] * scale))

    def _pixels(self, tile: Tile) -> Rect:
        scale, column, row = tile
        return Rect(column * _TILE, row * _TILE, _TILE, _TILE).clip(self._extent(scale))

    def _window(self, tile: Tile) -> Bounds:
        scale, pixels = tile[0], self._pixels(tile)
        return pixels.left / scale, pixels.top / scale, pixels.right / scale, pixels.bottom / scale


def _tiles_in(scale: float, pixels: Rect) -> list[Tile]:
    if not pixels:
        return []
    rows = range(pixels.top // _TILE, (pixels.bottom - 1) // _TILE + 1)
    return [
        (scale, column, row) for row in rows for column in range(pixels.left // _TILE, (pixels.right - 1) // _TILE + 1)
    ]


def _draw_rail(surface: Surface, camera: Camera) -> None:
    """The backdrop, and the table's raised edge with a stud every twelve units."""
    table = camera.table_rect
    if table.contains(camera.viewport):
        return
    surface.fill(theme.BACKDROP, camera.viewport)
    width = max(2, round(0.011 * min(camera.viewport.size) * math.sqrt(camera.scale / camera.fitted_scale)))
    for margin, colour in (
        (width + 3, shade(theme.BACKDROP, -0.45)),
        (width, shade(_RAIL, 0.16)),
        (width - 1, _RAIL),
        (1, shade(_RAIL, -0.7)),
    ):
        outer = table.inflate(2 * margin, 2 * margin)
        for side in (
            (outer.left, outer.top, outer.width, margin),
            (outer.left, table.bottom, outer.width, margin),
            (outer.left, table.top, margin, table.height),
            (table.right, table.top, margin, table.height),
        ):
            surface.fill(colour, camera.viewport.clip(side))
    if width < 6:
        return
    xs, ys = (range(0, int(length) + 1, 12) for length in camera.table_size)
    studs = [(camera.to_screen((x, 0))[0], y) for x in xs for y in (table.top - width / 2, table.bottom + width / 2)]
    studs += [(x, camera.to_screen((0, y))[1]) for y in ys for x in (table.left - width / 2, table.right + width / 2)]
    for stud in studs:
        pygame.draw.aacircle(surface, shade(theme.GOLD, -0.3), stud, width / 5)
