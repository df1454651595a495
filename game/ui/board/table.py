"""The table and its terrain, painted in tiles at exactly the camera's scale.

Panning reuses the tiles. After a zoom an older picture is stretched to stand in, and a few tiles a frame replace it.
"""

import math
import time

import pygame
from msgspec.structs import replace
from pygame import Rect, Surface

from game.engine.components import Terrain
from game.engine.setup import Picture, Table
from game.geometry.shapes import Shape
from game.ui import theme
from game.ui.board.cache import Pictures
from game.ui.board.camera import Camera
from game.ui.board.colours import shade
from game.ui.board.ground import LANDS, bare_ground, litter, weather
from game.ui.board.sketch import Bounds, Sketch, overlap, paint, window_of
from game.ui.board.terrain import layer_of, sketch_of

Tile = tuple[float, int, int]  # scale, column, row

_TILE = 192
_LIFTED = 3000  # pixels: the most that is painted of a feature in the hand
_SECONDS_A_FRAME = 0.006
_RAIL = (58, 52, 48)


class TablePainter:
    def __init__(self, table: Table) -> None:
        self.sharp = True
        self._size = table.size
        self._picture = table.picture
        self._land = LANDS[table.theme]
        self._litter = litter(self._land, table.size)
        self._terrain: tuple[Terrain, ...] = ()
        self._features: dict[Terrain, tuple[Bounds, Sketch]] = {}
        self._tiles: Pictures[Tile] = Pictures(megapixels=24)
        self._overview: tuple[float, Rect, Surface] | None = None
        self._last_sharp: tuple[float, Rect] | None = None
        self._close_up: tuple[float, Rect, Surface] | None = None
        self._last_scale = 0.0
        self._canvas = Surface((0, 0), depth=32)
        self._lifted: tuple[object, Rect, Surface] | None = None

    def draw(self, surface: Surface, camera: Camera, terrain: tuple[Terrain, ...]) -> None:
        zooming, self._last_scale = camera.scale != self._last_scale, camera.scale
        deadline = time.perf_counter() + (0 if zooming else _SECONDS_A_FRAME)
        if terrain != self._terrain:
            self._change(terrain)
        if self._overview is None:
            self._overview = self._survey(camera.fitted_scale)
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
            missing = [self._pixels(tile) for tile in tiles if tile not in self._tiles]
            for gap in missing if 2 * len(missing) < len(tiles) else [seen]:
                self._stand_in(surface, camera, gap)
        x, y = camera.origin
        surface.fblits([(picture, (x + column * _TILE, y + row * _TILE)) for (_, column, row), picture in ready])

    def draw_lifted(self, surface: Surface, camera: Camera, terrain: Terrain) -> None:
        """A feature that is being dragged. It is painted once, as if in the middle of the table, and then slid."""
        shape, (x, y) = terrain.shape, (side / 2 for side in self._size)
        dx, dy = shape.at[0] - x, shape.at[1] - y
        corners = tuple((round(across - dx, 3), round(down - dy, 3)) for across, down in shape.corners)
        centred = replace(terrain, shape=Shape((x, y), round(shape.radius, 3), corners))
        if self._lifted is None or self._lifted[0] != (centred, camera.scale):
            sketch = sketch_of(centred, self._land, self._size)
            left, top, right, bottom = (edge * camera.scale for edge in sketch.bounds())
            pixels = Rect(left, top, right - left + 2, bottom - top + 2)
            pixels = pixels.clip(Rect(x * camera.scale, y * camera.scale, 0, 0).inflate(_LIFTED, _LIFTED))
            self._lifted = (centred, camera.scale), pixels, paint([sketch], camera.scale, pixels)
        _, pixels, picture = self._lifted
        surface.blit(picture, pixels.move(camera.to_screen((dx, dy))))

    def _change(self, terrain: tuple[Terrain, ...]) -> None:
        sketches = {feature: sketch_of(feature, self._land, self._size) for feature in sorted(terrain, key=layer_of)}
        old = self._features
        self._features = {feature: (sketch.bounds(), sketch) for feature, sketch in sketches.items()}
        changed = [(old | self._features)[feature][0] for feature in old.keys() ^ self._features.keys()]
        self._tiles.forget_if(
            lambda tile: any(overlap(window_of(tile[0], self._pixels(tile)), bounds) for bounds in changed)
        )
        self._terrain = terrain
        self._overview = self._last_sharp = self._close_up = None

    def _survey(self, scale: float) -> tuple[float, Rect, Surface]:
        """The whole table. Tiles are painted four at a time, which is quicker."""
        whole = self._extent(scale)
        for tile in _tiles_in(scale, whole):
            if tile not in self._tiles:
                pixels = Rect(self._pixels(tile).topleft, (2 * _TILE, 2 * _TILE)).clip(whole)
                block = self._painted(scale, pixels)
                for part in _tiles_in(scale, pixels):
                    self._tiles.get(part, block.subsurface(self._pixels(part).move(-pixels.x, -pixels.y)).copy)
        return scale, whole, self._assembled(scale, whole)

    def _stand_in(self, surface: Surface, camera: Camera, gap: Rect) -> None:
        assert self._overview is not None
        if self._close_up is None and self._last_sharp:
            self._close_up = *self._last_sharp, self._assembled(*self._last_sharp)
        older = [self._overview]
        if self._close_up and self._close_up[0] > self._overview[0]:
            scale, held, _ = self._close_up
            covers = held.contains([side * scale / camera.scale for side in gap])
            older = [self._close_up] if covers else [self._overview, self._close_up]
        clip = surface.get_clip()
        surface.set_clip(clip.clip(gap.move(camera.origin)))
        for scale, held, picture in older:
            ratio = camera.scale / scale
            if wanted := Rect([side / ratio for side in gap]).inflate(4, 4).clip(held):
                size = math.ceil(wanted.width * ratio), math.ceil(wanted.height * ratio)
                # A new surface of this size would cost more than the stretching does.
                if not self._canvas.get_rect().contains((0, 0), size):
                    self._canvas = Surface(
                        [max(side, view) + 64 for side, view in zip(size, camera.viewport.size, strict=True)], depth=32
                    )
                stretched = self._canvas.subsurface((0, 0), size)
                stretch = pygame.transform.scale if ratio < 2.5 else pygame.transform.smoothscale
                stretch(picture.subsurface(wanted.move(-held.x, -held.y)), size, stretched)
                x, y = camera.origin
                surface.blit(stretched, (x + round(wanted.x * ratio), y + round(wanted.y * ratio)))
        surface.set_clip(clip)

    def _assembled(self, scale: float, pixels: Rect) -> Surface:
        picture = Surface(pixels.size, depth=32)
        for tile in _tiles_in(scale, pixels):
            picture.blit(self._tile(tile), self._pixels(tile).move(-pixels.x, -pixels.y))
        return picture

    def _tile(self, tile: Tile) -> Surface:
        return self._tiles.get(tile, lambda: self._painted(tile[0], self._pixels(tile)))

    def _painted(self, scale: float, pixels: Rect) -> Surface:
        window = window_of(scale, pixels)
        sketches = [sketch for bounds, sketch in self._features.values() if overlap(bounds, window)]
        if self._picture:
            return self._mapped(self._picture, scale, pixels, sketches)
        picture = bare_ground(self._land, scale, pixels)
        picture.blit(paint([self._litter, *sketches], scale, pixels), (0, 0))
        weather(picture, scale, pixels)
        return picture

    def _mapped(self, picture: Picture, scale: float, pixels: Rect, sketches: list[Sketch]) -> Surface:
        from game.ui.board.picture import draw_picture, pixels_of

        if pixels_of(picture, scale).contains(pixels):
            tile = Surface(pixels.size, depth=32)
        else:
            tile = bare_ground(self._land, scale, pixels)
            tile.blit(paint([self._litter], scale, pixels), (0, 0))
            weather(tile, scale, pixels)
        draw_picture(tile, picture, scale, pixels)
        if sketches:
            tile.blit(paint(sketches, scale, pixels), (0, 0))
        return tile

    def _extent(self, scale: float) -> Rect:
        return Rect(0, 0, round(self._size[0] * scale), round(self._size[1] * scale))

    def _pixels(self, tile: Tile) -> Rect:
        scale, column, row = tile
        return Rect(column * _TILE, row * _TILE, _TILE, _TILE).clip(self._extent(scale))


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
