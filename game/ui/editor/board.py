"""The draft on the real board, with its zones, its faults, and whatever is in hand."""

from collections.abc import Sequence

from msgspec.structs import replace
from pygame import FRect

from game.drafts.layout import Fault, Layout, kind_of, zone_thing
from game.engine.components import Terrain
from game.engine.overlays import Outline, Overlay, Trail
from game.engine.setup import SIDE_NAMES, SIDES
from game.geometry.shapes import Shape
from game.ui.board.camera import Camera
from game.ui.board.renderer import Scene, scene_of, terrain_at
from game.ui.editor.hand import Hand
from game.ui.kit.painter import Painter
from game.ui.kit.type import Style
from game.ui.table.bars import draw_grips
from game.ui.theme import BACKDROP, GOLD, SIDE_TEXT, TEXT
from game.ui.viewing.pointing import Pointer
from game.ui.viewing.terrain_label import draw_terrain_label
from game.ui.viewing.viewer import Viewer

_ZONE_NAME = Style(12, bold=True)


class Board:
    def __init__(self, hand: Hand) -> None:
        self.hand, self._table = hand, hand.draft.scenario.table
        self.viewer = Viewer(hand.draft.ruleset, hand.draft.setup, spare=0)
        self._scene: tuple[Layout, Scene] | None = None

    @property
    def scene(self) -> Scene:
        layout = self.hand.draft.layout
        if self._scene is None or self._scene[0] is not layout:
            self._scene = layout, scene_of(layout.ruleset, layout.world)
        return self._scene[1]

    def draw(self, ui: Painter, box: FRect, over: Pointer | None, slack: float, faults: Sequence[Fault]) -> None:
        hand, draft, scene = self.hand, self.hand.draft, self.scene
        if draft.scenario.table != self._table:
            self._table, self.viewer = draft.scenario.table, Viewer(draft.ruleset, draft.setup, spare=0)
        layout, camera, resting = draft.layout, self.viewer.camera, over is not None and not draft.is_held
        walls, pieces = draft.drafting.fortress, frozenset(layout.pieces(hand.selected))
        hovered = layout.at(over.at, over.slack) if over and resting and not hand.tool else None
        lifted = None
        if hand.selected and hand.kind == "terrain" and draft.is_held:
            lifted = scene.terrain[int(hand.selected[1])]
        elif over and (ghost := hand.ghost(over.at)):
            lifted = Terrain(ghost.kind, ghost.kind, ghost.shape(), draft.ruleset.terrain_heights[ghost.kind])
        zones = tuple(
            (layout.shapes[zone_thing(side)][0], side, lit)
            for side in SIDES
            # Walls show their zone well enough.
            if (lit := zone_thing(side) in (hand.selected, hovered)) or not (walls and walls.side == side)
        )
        scene = replace(
            scene,
            overlays=self._marks(over, faults),
            pieces=tuple(replace(view, label="") if view.id in pieces else view for view in scene.pieces),
            selected=pieces,
            hovered=frozenset(layout.pieces(hovered)),
            held=pieces if draft.is_held else frozenset(),
            terrain=tuple(each for each in scene.terrain if each is not lifted),
            lifted=lifted,
            zones=zones,
        )
        self.viewer.draw(ui, box, scene)
        with ui.clipped(box):
            for zone, side, _ in zones:
                _name_zone(ui, camera, zone, side)
            self._draw_grips(ui, slack)
            under = terrain_at(scene, camera, camera.to_screen(over.at)) if over and hovered else None
            if under and hovered and kind_of(hovered) == "terrain":
                draw_terrain_label(ui, box, under, self.viewer.length)

    def _marks(self, over: Pointer | None, faults: Sequence[Fault]) -> tuple[Overlay, ...]:
        hand, shapes = self.hand, self.hand.draft.layout.shapes
        blamed = dict.fromkeys(fault.thing for fault in faults if fault.thing)
        marks: list[Overlay] = [Outline("fault", shape) for thing in blamed for shape in shapes.get(thing, ())]
        if hand.selected and hand.kind not in ("unit", "zone"):
            marks += [Outline("sight", shape) for shape in shapes[hand.selected]]
        if len(path := [*hand.corners, *([over.at] if over else ())]) > 1:
            marks.append(Trail("sight", tuple(path + path[:1] * (hand.style == "outline" and len(path) > 2))))
        if over and hand.tool and hand.tool.kind == "objective":
            marks.append(Outline("sight", Shape(hand.snap(over.at), hand.draft.drafting.objective_radius)))
        return tuple(marks)

    def _draw_grips(self, ui: Painter, slack: float) -> None:
        hand, camera = self.hand, self.viewer.camera
        grips = hand.grips(slack)
        drawn = hand.corners if len(hand.corners) < 30 else hand.corners[:1]
        for corner in (*(at for grip, at in grips.items() if isinstance(grip, int)), *drawn):
            ui.disc(ui.units(camera.to_screen(corner)), 6, BACKDROP)
            ui.disc(ui.units(camera.to_screen(corner)), 4.5, GOLD if hand.corners else TEXT)
        if hand.selected and grips:
            draw_grips(
                ui, camera, hand.draft.place(hand.selected), {k: v for k, v in grips.items() if isinstance(k, str)}
            )


def _name_zone(ui: Painter, camera: Camera, zone: Shape, side: int) -> None:
    left, top, right, bottom = zone.bounds()
    words, (x, y) = f"{SIDE_NAMES[side]} zone", ui.units(camera.to_screen((left, top)))
    tab = FRect(x + 8, y + 8, ui.measure(words, _ZONE_NAME) + 14, 20)
    if min((right - left) * camera.scale / ui.scale - tab.width, (bottom - top) * camera.scale / ui.scale - 20) > 16:
        written = len(ui.written)
        ui.fill(tab, BACKDROP, 6)
        ui.text(words, tab, _ZONE_NAME.tinted(SIDE_TEXT[side]), "centre")
        del ui.written[written:]  # it is part of the board, and may lie anywhere
