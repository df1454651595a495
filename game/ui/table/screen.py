"""The free table's screen: it lays out the panels round the board, and gives each key its meaning."""

from functools import partial
from typing import TYPE_CHECKING

import pygame
from msgspec.structs import replace
from pygame import FRect

from game import coverage
from game.coverage import FreeTable, TableError
from game.engine.components import Placement
from game.engine.overlays import Outline, Overlay
from game.engine.views import PieceView
from game.ui.board.renderer import Scene, scene_of, terrain_at
from game.ui.coverage.exports import export_menu
from game.ui.coverage.fire import Arcs
from game.ui.coverage.maps import Army, Threat
from game.ui.coverage.measures import Ruler
from game.ui.coverage.toolbox import Toolbox, turn_of
from game.ui.faults import last_chance
from game.ui.input.bindings import action_of, key_of, shifted, with_keys
from game.ui.kit.desk import Desk, hint_bar, panel, top_bar
from game.ui.kit.painter import Action, Painter
from game.ui.kit.panels import Kept
from game.ui.kit.widgets import Link, Scroll
from game.ui.layer import Layer
from game.ui.menus.keys import TABLE_KEYS, KeyList
from game.ui.menus.rulebook import Rulebook
from game.ui.newbattle.choices import refuse_start
from game.ui.table.bars import draw_grips, moment_bar
from game.ui.table.dialogs import NewTable, OpenTable, SaveTable, StartBattle
from game.ui.table.gestures import Gestures
from game.ui.table.hand import Hand
from game.ui.table.moments import Moments
from game.ui.table.palette import Palette
from game.ui.table.selection import draw_selection
from game.ui.theme import EDGE
from game.ui.viewing.pointing import Pointer
from game.ui.viewing.terrain_label import draw_terrain_label
from game.ui.viewing.viewer import Viewer

if TYPE_CHECKING:
    from game.ui.app import App

LAST_TABLE = "Last table.json"
_LEFT, _RIGHT, _HINTS, _MOMENTS, _LEGENDS = 272, 350, 76, 44, 92
_PALETTE_SHARE = 0.42  # of the left panel, while something is selected
_SLICE, _SLICE_UNDER_THE_HAND = 0.012, 0.006  # seconds of each frame for slow tools


class TableScreen(Layer):
    """`moments` are those of the battle that it was opened from, and `battle` is the screen to go back to."""

    scope = "table"
    keys = TABLE_KEYS

    def __init__(
        self, app: "App", table: FreeTable, moments: Moments | None = None, battle: Layer | None = None
    ) -> None:
        super().__init__(app)
        self.moments, self.battle = moments, battle
        self.viewer = Viewer(table.ruleset, table.setup, spare=_LEGENDS)
        self.toolbox = Toolbox(table.ruleset, table.world)
        self.toolbox.take(Arcs)
        self.palette = Palette(table)
        self.gestures = Gestures(self)
        self._scroll = Scroll()
        self._panels = {name: Kept() for name in ("top", "moments", "palette", "selection", "tools", "hints")}
        self._lay(table)

    def _lay(self, table: FreeTable) -> None:
        self.table, self.hand = table, Hand(table, self.view_of)
        self.toolbox.study.world = table.world
        self._scene: tuple[tuple[int, bool], Scene] | None = None
        self._faults: tuple[int, tuple[Overlay, ...]] = -1, ()
        self._kept_version = table.world.version

    @property
    def scene(self) -> Scene:
        world = self.table.world
        state = world.version, self.hand.sliding
        if self._scene is None or self._scene[0] != state:
            slid = self._scene is not None and self._scene[0][1] and self.hand.sliding
            self._scene = (
                state,
                self._slid(self._scene[1]) if self._scene and slid else scene_of(self.table.ruleset, world),
            )
        return self._scene[1]

    def _slid(self, scene: Scene) -> Scene:
        """Asking the rules how every piece looks would cost a drag a fifth of its frame."""
        world, held = self.table.world, self.hand.pieces

        def moved(view: PieceView) -> PieceView:
            place = world.get(view.id, Placement)
            return replace(view, at=place.at, facing=place.facing)

        pieces = tuple(moved(view) if view.id in held else view for view in scene.pieces)
        return replace(scene, pieces=pieces, lasting=tuple(self.table.ruleset.marks(world)))

    def view_of(self, piece: str) -> PieceView | None:
        return next((view for view in self.scene.pieces if view.id == piece), None)

    def thing_at(self, pointer: Pointer) -> str | None:
        return pointer.piece if pointer.piece and self.hand.finds(pointer.piece) else self.table.at(pointer.at)

    @property
    def busy(self) -> bool:
        return self.viewer.busy or self.toolbox.busy

    def update(self, dt: float) -> None:
        self.viewer.update(dt)
        self.gestures.follow()
        self.toolbox.study.watch(self.viewer.camera, self.app.ui.scale)
        self.toolbox.study.hurried = self.hand.holding and not self.hand.item
        self.toolbox.work(_SLICE_UNDER_THE_HAND if self.hand.holding else _SLICE)

    def leave(self) -> None:
        """An arranged table is never lost by walking away from it. If it cannot be kept, a second try leaves anyway."""
        self.gestures.cancel()
        if self._kept_version != self.table.world.version and self.table.can_undo:
            self._kept_version = self.table.world.version
            with last_chance("table"):
                coverage.write_table(coverage.tables_dir() / LAST_TABLE, self.table)

    def failed(self, error: Exception) -> bool:
        self.gestures.cancel()
        if isinstance(error, TableError):
            self.app.toast(str(error))
            return True
        self.toolbox.put_away()
        self.hand.select(None)
        return False

    def notice(self, event: pygame.Event) -> None:
        self.viewer.notice(event)

    def mouse(self, event: pygame.Event) -> None:
        self.gestures.handle(event)

    def back(self) -> None:
        """Put away the item in hand, or else pick up the tool's marker, or else select nothing."""
        lens = self.toolbox.active
        if self.hand.item:
            self.gestures.cancel()
        elif not (self.hand.holding or (lens and lens.release())):
            self.hand.select(None)

    def key(self, event: pygame.Event) -> None:
        app, hand, toolbox, action = self.app, self.hand, self.toolbox, action_of(event, "table")
        self.gestures.stir()
        interruptions: dict[str, Action] = {
            "undo": self.table.redo if shifted(event) else self.table.undo,
            "redo": self.table.redo,
            "save": lambda: app.open(SaveTable(app, self.table)),
            "open": lambda: app.open(OpenTable(app)),
            "export": lambda: app.open(export_menu(app, toolbox)),
            "rulebook": lambda: app.open(Rulebook(app)),
        }
        if action in interruptions:
            self.gestures.cancel()
            interruptions[action]()
        elif action == "back":
            self.back()
        elif action == "remove":
            hand.remove(alone=shifted(event))
        elif action in ("earlier", "later") and self.moments:
            self._go(self.moments.index + (1 if action == "later" else -1))
        elif action in ("threat", "coverage"):
            toolbox.flip_map(Threat if action == "threat" else Army)
        elif action in ("arcs", "ruler"):
            toolbox.flip(Arcs if action == "arcs" else Ruler)
        elif turn_of(event) and (hand.holding or not toolbox.key(event)):
            hand.turn_by(turn_of(event))
        elif angle := turn_of(event, "twist"):
            hand.twist_by(angle)
        elif not (turn_of(event) or toolbox.key(event)):
            self.viewer.key(action, event)

    def _go(self, index: int) -> None:
        assert self.moments is not None
        if 0 <= index < len(self.moments.all):
            self.leave()
            self.moments.index = index
            self._lay(self.moments.table())

    def _start(self) -> None:
        problems = self.table.problems()
        if not problems:
            self.app.open(StartBattle(self.app, self.table))
            return
        pieces = dict.fromkeys(piece for _, at_fault in problems for piece in at_fault)
        self._faults = self.table.world.version, tuple(Outline("fault", self.table.shape(piece)) for piece in pieces)
        refuse_start(self.app, [text for text, _ in problems])

    def draw(self, ui: Painter) -> None:
        app, hand, table, panels = self.app, self.hand, self.table, self._panels
        if app.top is not self:
            self.viewer.held.ways.clear()  # the dialog will get the key's release
        desk = Desk(ui.area, _LEFT, _RIGHT, _HINTS)
        top, left, right, hints, board = desk.top, desk.left, desk.right, desk.hints, desk.board
        moments = FRect(board.topleft, (board.width, _MOMENTS if self.moments else 0))
        self._draw_board(ui, FRect(moments.bottomleft, (board.width, board.height - moments.height)))
        if self.moments:
            panels["moments"].draw(ui, moments, None, partial(moment_bar, app, moments, self.moments, self._go))
        tall = round(left.height * _PALETTE_SHARE) if hand.selected and not hand.item else left.height - _HINTS
        palette = FRect(left.topleft, (left.width, tall))
        below = FRect(palette.bottomleft, (left.width, left.bottom - palette.bottom))
        panels["palette"].draw(ui, palette, hand.item, partial(self._draw_palette, ui, palette))
        # Where a thing stands is not among its settings, so a plain drag leaves them as they are.
        pose = hand.selected and (hand.selected, round(table.facing(hand.selected)), hand.twist)
        size = hand.terrain and [round(side, 2) for side in table.size(hand.selected)]
        panels["selection"].draw(ui, below, (pose, size), partial(self._draw_selection, ui, below))
        panels["tools"].draw(ui, right, self.toolbox.state, partial(self.toolbox.draw_panel, app, right))
        buttons: list[Link] = [("Start battle", "Play from this position", self._start)]
        if self.battle:
            buttons.insert(0, ("Back to battle", "Nothing done here changes it", partial(app.show, self.battle)))
        words = self._hints()
        panels["hints"].draw(ui, hints, words, partial(hint_bar, ui, hints, words, buttons))
        panels["top"].draw(ui, top, (table.can_undo, table.can_redo), partial(self._draw_top, ui, top))

    def _hints(self) -> tuple[str, str]:
        hand, lens = self.hand, self.toolbox.active
        if hand.item:
            return hand.item.label + with_keys(
                ": click the table to put it down. {turn-left} and {turn-right} turn it, and {back} puts it back."
            ), ""
        editing = "Drag anything to move it, or drag something new from the left."
        if hand.terrain:
            editing = "The gold handle turns it, and the white one resizes it."
        elif hand.twist is not None:
            editing = with_keys(
                "The gold handle turns it ({turn-left turn-right}),"
                " and the blue one twists its body ({twist-left twist-right})."
            )
        elif len(hand.pieces) > 1:
            editing = with_keys("The gold handle turns it ({turn-left turn-right}). Shift-drag moves one model alone.")
        return (with_keys(lens.hint), editing) if lens else (editing, "")

    def _draw_top(self, ui: Painter, box: FRect) -> None:
        app, table = self.app, self.table
        links: list[Link] = [
            ("Undo", key_of("undo"), table.undo if table.can_undo else None),
            ("Redo", key_of("redo"), table.redo if table.can_redo else None),
            (
                "New",
                "Another rule set, a scenario or an empty table",
                lambda: app.open(NewTable(app, table.ruleset.id)),
            ),
            ("Open", with_keys("A saved table or battle ({open})"), lambda: app.open(OpenTable(app))),
            ("Save", key_of("save"), lambda: app.open(SaveTable(app, table))),
            (
                "Export",
                with_keys("A picture, or templates to print ({export})"),
                lambda: app.open(export_menu(app, self.toolbox)),
            ),
            ("Keys", key_of("keys"), lambda: app.open(KeyList(app))),
            ("Rules", key_of("rulebook"), lambda: app.open(Rulebook(app))),
            ("Main menu", "", app.to_menu),
        ]
        top_bar(ui, box, f"{table.setup.scenario.title} · {table.ruleset.title}", links, "Coverage table")

    def _draw_palette(self, ui: Painter, box: FRect) -> None:
        panel(ui, box, "palette", "right")
        self.palette.draw(self.app, box.inflate(0, -1), self.hand)

    def _draw_selection(self, ui: Painter, box: FRect) -> None:
        panel(ui, box, "selection", "right")
        ui.rule(box.left, box.top, box.width, 0, EDGE)
        draw_selection(self.app, box, self._scroll, self.hand, self.toolbox.study, self.view_of(self.hand.selected))

    def _draw_board(self, ui: Painter, board: FRect) -> None:
        hand, viewer, scene, terrain = self.hand, self.viewer, self.scene, self.hand.terrain
        over = None if self.gestures.dragging or hand.item else self.gestures.over
        marks = self._faults[1] if self._faults[0] == self.table.world.version else ()
        selected, pieces, lifted = hand.selected, hand.pieces, terrain if hand.holding else None
        if hand.selected and not pieces:
            marks += (Outline("sight", self.table.shape(hand.selected)),)
        scene = replace(
            scene,
            overlays=marks,
            # The handles would lie on its name, which its settings show anyway.
            pieces=tuple(replace(view, label="") if view.id == selected else view for view in scene.pieces),
            selected=pieces,
            hovered=frozenset([over.piece] if over and over.piece else ()),
            held=pieces if hand.holding else frozenset(),
            terrain=tuple(each for each in scene.terrain if each is not lifted),
            lifted=lifted,
        )
        viewer.draw(ui, board, self.toolbox.over(scene))
        with ui.clipped(board):
            if hand.selected:
                draw_grips(ui, viewer.camera, self.table.shape(hand.selected).at, hand.grips(self.gestures.slack))
            if over and (under := terrain_at(scene, viewer.camera, self.app.pixel)):
                draw_terrain_label(ui, board, under, viewer.length)
            corner = board.left + 10, board.bottom - 10
            self.toolbox.draw_legends(ui, corner, board.width - 20, over.at if over else None)
