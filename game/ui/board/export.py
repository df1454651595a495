"""The board as a picture file. It needs no display."""

import io
from pathlib import Path
from typing import Literal

import pygame
from msgspec.structs import replace

from game.content.errors import disk_error
from game.engine.battle import Battle
from game.engine.components import Clock
from game.engine.overlays import Overlay
from game.ui.board.camera import Camera
from game.ui.board.coverage import arc_overlays, army_overlays
from game.ui.board.renderer import BoardRenderer, Scene, scene_of

OverlayName = Literal["arcs", "threat", "coverage"]


def render_png(battle: Battle, path: Path, size: tuple[int, int], overlay: OverlayName | None = None) -> None:
    """Overlays are for the side whose turn it is: its largest armed piece's arcs, its coverage, or the threat to it."""
    scene = scene_of(battle.ruleset, battle.world)
    if overlay:
        scene = replace(scene, overlays=_overlays(battle, scene, overlay))
    surface = pygame.Surface(size, depth=32)
    camera = Camera(battle.setup.scenario.table.size, surface.get_rect())
    ui_scale = max(0.75, min(size[0] / 1600, size[1] / 900))
    BoardRenderer(battle.setup, battle.ruleset.length_unit).draw(surface, camera, scene, ui_scale)
    encoded = io.BytesIO()
    pygame.image.save(surface, encoded, "board.png")
    try:
        Path(path).write_bytes(encoded.getvalue())
    except OSError as error:
        raise disk_error("written", Path(path), error) from error


def _overlays(battle: Battle, scene: Scene, name: OverlayName) -> tuple[Overlay, ...]:
    ruleset, world = battle.ruleset, battle.world
    side = world.the(Clock).side
    if name == "coverage":
        return army_overlays(ruleset, world, side)
    if name == "threat":
        return army_overlays(ruleset, world, 1 - side, ink="threat")
    own = [piece for piece in scene.pieces if piece.side == side and not piece.wreck]
    own.sort(key=lambda piece: -piece.footprint.height)
    return next((arcs for piece in own if (arcs := arc_overlays(ruleset, world, piece.id))), ())
