"""Names the terrain that the cursor is over, in a corner of the board."""

from collections.abc import Callable

from pygame import FRect

from game.content.names import capitalised
from game.engine.components import Terrain
from game.ui.kit.painter import Painter
from game.ui.kit.type import SMALL
from game.ui.theme import EDGE, PANEL, TEXT


def draw_terrain_label(ui: Painter, board: FRect, terrain: Terrain, length: Callable[[float], str]) -> None:
    kind = terrain.kind.replace("-", " ")
    parts = [capitalised(terrain.name), *([kind] if kind not in terrain.name.lower() else [])]
    words = ", ".join([*parts, f"{length(terrain.height)} high" if terrain.height else "flat"])
    box = FRect(board.left + 10, board.top + 8, ui.measure(words, SMALL) + 20, 26)
    ui.fill(box, PANEL, 8, EDGE)
    ui.text(words, box, SMALL.tinted(TEXT), "centre")
