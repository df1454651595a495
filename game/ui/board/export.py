"""The board as a picture file, with its legend and scale bar. It needs no display."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import pygame
from pygame import FRect

from game.content.text import write_atomically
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


def render_png(
    ruleset: RuleSet, world: World, path: Path, size: tuple[int, int], overlay: OverlayName | None = None
) -> None:
    """Overlays are for the side whose turn it is: its largest armed piece's arcs, its coverage, or the threat to it."""
    toolbox = Toolbox(ruleset, world)
    toolbox.study.look(side=world.the(Clock).side)
    toolbox.take(_OVERLAYS[overlay] if overlay else None)
    toolbox.finish()
    write_png(path, toolbox.over(scene_of(ruleset, world)), toolbox.study, toolbox.legends, size)


def write_png(path: Path, scene: Scene, study: Study, legends: Sequence[Legend], size: tuple[int, int]) -> None:
    surface = pygame.Surface(size, depth=32)
    surface.fill(BACKDROP)
    ui, setup = Painter(surface), study.world.setup
    boxes = laid_out(ui, legends, ui.area.width - 2 * _MARGIN)
    board = FRect(0, 0, ui.area.width, ui.area.height - (boxes[-1].bottom + _MARGIN if boxes else 0))
    camera = Camera(setup.scenario.table.size, ui.pixels(board))
    BoardRenderer(setup, study.ruleset.length_unit).draw(surface, camera, scene, max(0.75, ui.scale))
    left = board.centerx - max((box.right for box in boxes), default=0) / 2
    for legend, box in zip(legends, boxes, strict=True):
        draw_legend(ui, box.move(left, board.bottom), legend)
    encoded = io.BytesIO()
    pygame.image.save(surface, encoded, "board.png")
    write_atomically(Path(path), encoded.getvalue())
