"""The board as a picture file, with its legend and scale bar. It needs no display."""

import struct
import zlib
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
import pygame
from pygame import FRect

from game.content.formats.text import write_atomically
from game.engine.components import Clock
from game.engine.ruleset import RuleSet
from game.engine.world import World
from game.ui.board.camera import Camera
from game.ui.board.renderer import BoardRenderer, Scene, scene_of
from game.ui.coverage.fire import Arcs
from game.ui.coverage.legend import Legend, draw_legend, laid_out
from game.ui.coverage.lens import Lens, Study
from game.ui.coverage.maps import Army, Threat
from game.ui.coverage.toolbox import Toolbox
from game.ui.kit.painter import Painter
from game.ui.theme import BACKDROP

OverlayName = Literal["arcs", "threat", "coverage"]
_OVERLAYS: dict[OverlayName, type[Lens]] = {"arcs": Arcs, "threat": Threat, "coverage": Army}
_MARGIN = 12
_FIRST_FRAME = (0, 0, 240, 160)
_ROWS_A_SLICE = 16
_LESS_THE_ROW_ABOVE = 2  # the number of that filter in PNG


def render_png(
    ruleset: RuleSet, world: World, path: Path, size: tuple[int, int], overlay: OverlayName | None = None
) -> None:
    """Overlays are for the side whose turn it is: its largest armed piece's arcs, its coverage, or the threat to it."""
    toolbox = Toolbox(ruleset, world)
    toolbox.study.look(side=world.the(Clock).side)
    toolbox.take(_OVERLAYS[overlay] if overlay else None)
    toolbox.finish()
    for _ in writing_png(
        path, toolbox.over(scene_of(ruleset, world)), toolbox.study, toolbox.legends, size, in_slices=False
    ):
        pass


def writing_png(
    path: Path, scene: Scene, study: Study, legends: Sequence[Legend], size: tuple[int, int], in_slices: bool = True
) -> Iterator[None]:
    """Yields often, so that a window can go on drawing."""
    surface = pygame.Surface(size, depth=32)
    surface.fill(BACKDROP)
    ui, setup = Painter(surface), study.world.setup
    boxes = laid_out(ui, legends, ui.area.width - 2 * _MARGIN)
    board = FRect(0, 0, ui.area.width, ui.area.height - (boxes[-1].bottom + _MARGIN if boxes else 0))
    renderer, table = BoardRenderer(setup, study.ruleset.length_unit), setup.scenario.table.size
    if in_slices:  # a renderer paints its first frame in one go, and later ones a few tiles at a time
        renderer.draw(surface, Camera(table, ui.pixels(board).clip(_FIRST_FRAME)), Scene(terrain=scene.terrain))
    camera = Camera(table, ui.pixels(board))
    for drawn in (Scene(terrain=scene.terrain), scene) if in_slices else (scene,):
        refining = True
        while refining:
            yield
            renderer.draw(surface, camera, drawn, max(0.75, ui.scale))
            refining = renderer.refining
    left = board.centerx - max((box.right for box in boxes), default=0) / 2
    for legend, box in zip(legends, boxes, strict=True):
        draw_legend(ui, box.move(left, board.bottom), legend)
    write_atomically(Path(path), (yield from _packed(surface)))


def _packed(surface: pygame.Surface) -> Generator[None, None, bytes]:
    """As a PNG. pygame's own writer takes over a second for a large picture, and holds every thread meanwhile."""
    rows = np.frombuffer(pygame.image.tobytes(surface, "RGB"), np.uint8).reshape(surface.height, -1)
    filtered = np.insert(np.diff(rows, axis=0, prepend=np.uint8(0)), 0, _LESS_THE_ROW_ABOVE, axis=1)
    packer, parts = zlib.compressobj(), []
    for start in range(0, surface.height, _ROWS_A_SLICE):
        parts.append(packer.compress(filtered[start : start + _ROWS_A_SLICE].tobytes()))
        yield
    header = struct.pack(">IIBBBBB", *surface.size, 8, 2, 0, 0, 0)  # 8 bits each of red, green and blue
    chunks = b"IHDR" + header, b"".join((b"IDAT", *parts, packer.flush())), b"IEND"
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"".join((b"\x89PNG\r\n\x1a\n", *framed))
