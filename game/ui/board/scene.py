"""All that the board shows in one frame, and what lies under the pointer."""

from typing import Any

from msgspec import Struct

from game.engine.components import Objective, Terrain
from game.engine.overlays import Overlay
from game.engine.ruleset import RuleSet
from game.engine.views import PieceView
from game.engine.world import World
from game.geometry.plane import Point, distance
from game.geometry.shapes import Shape
from game.ui.board.animation import Moment
from game.ui.board.camera import Camera
from game.ui.board.fields import Fields
from game.ui.board.heat import Heat

_FORGIVEN_PIXELS = 3
_SMALLEST_TARGET_PIXELS = 11  # a radius


class Scene(Struct, frozen=True, kw_only=True):
    """Keep a scene and `msgspec.structs.replace` its marks: the renderer repaints only what has changed."""

    terrain: tuple[Terrain, ...] = ()
    objectives: tuple[Objective, ...] = ()
    pieces: tuple[PieceView, ...] = ()
    lasting: tuple[Overlay, ...] = ()  # the rule set's own marks
    overlays: tuple[Overlay, ...] = ()
    selected: frozenset[str] = frozenset()
    hovered: frozenset[str] = frozenset()
    ready: frozenset[str] = frozenset()  # the pieces that can be clicked now
    animation: Moment | None = None
    zones: tuple[tuple[Shape, int, bool], ...] = ()  # each with its side, and whether it is lit
    heats: tuple[Heat, ...] = ()
    fields: tuple[Fields, ...] = ()
    held: frozenset[str] = frozenset()  # the pieces in the player's hand, which change with every frame
    lifted: Terrain | None = None  # likewise, and so not among the `terrain`


def scene_of(ruleset: RuleSet, world: World, **marks: Any) -> Scene:
    """`marks` are the scene's other fields: overlays, selected, hovered, ready and animation."""
    return Scene(
        terrain=tuple(terrain for _, terrain in world.each(Terrain)),
        objectives=tuple(objective for _, objective in world.each(Objective)),
        pieces=tuple(ruleset.pieces(world)),
        lasting=tuple(ruleset.marks(world)),
        **marks,
    )


def piece_at(scene: Scene, camera: Camera, pixel: Point) -> PieceView | None:
    """The topmost piece under the pixel, or else the nearest that it just misses. Wrecks come last."""
    point = camera.to_table(pixel)
    found, most_slack = [], _SMALLEST_TARGET_PIXELS / camera.scale
    for index, piece in enumerate(scene.pieces):
        if abs(piece.at[1] - point[1]) > piece.footprint.width + piece.footprint.length + most_slack:
            continue
        size = max(piece.footprint.width, piece.footprint.length)
        slack = max(_FORGIVEN_PIXELS / camera.scale, _SMALLEST_TARGET_PIXELS / camera.scale - size / 2)
        if distance(piece.at, point) <= size + slack:
            gap = piece.footprint.placed(piece.at, piece.facing).distance_to(point)
            if gap <= slack:
                found.append((piece.wreck, max(gap, 0), -index))
    return scene.pieces[-min(found)[2]] if found else None


def terrain_at(scene: Scene, camera: Camera, pixel: Point) -> Terrain | None:
    """The smallest feature under the pixel: the bunker, not the hill that it stands on."""
    point, slack = camera.to_table(pixel), _FORGIVEN_PIXELS / camera.scale
    near = (terrain for terrain in scene.terrain if distance(terrain.shape.at, point) <= terrain.shape.radius + slack)
    under = (terrain for terrain in near if terrain.shape.distance_to(point) <= slack)
    return min(under, key=lambda terrain: terrain.shape.polygon.area, default=None)
