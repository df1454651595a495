"""The referee's screen: the free table's board and handles, over a battle that waits."""

from functools import partial
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.coverage import TableError
from game.coverage.ruling import Ruling
from game.engine.components import Group, Placement, pieces_of
from game.engine.events import REFEREE_RULE
from game.engine.hooks.refereeing import Setting
from game.engine.world import BATTLE
from game.ui.battle.session import Session
from game.ui.input.bindings import action_of, key_of, keys_of
from game.ui.kit.desk import Desk, hint_bar, panel, top_bar
from game.ui.kit.forms import Form
from game.ui.kit.painter import Painter
from game.ui.kit.type import HEADING, QUIET
from game.ui.kit.widgets import Link, Scroll
from game.ui.layer import Layer
from game.ui.referee.panels import BATTLE_TITLE, draw_forces, draw_settings
from game.ui.table.screen import TableScreen
from game.ui.theme import GOLD
from game.ui.viewing.pointing import Pointer
from game.ui.viewing.sheets import draw_card
from game.ui.viewing.viewer import Viewer

if TYPE_CHECKING:
    from game.ui.app import App

_LEFT, _RIGHT, _HINTS, _FRAME = 244, 350, 84, 3  # as in a battle, so that the board does not jump
_NOT_HERE = ("save", "open", "export")


class RefereeScreen(TableScreen):
    def __init__(self, app: "App", session: Session, battle: Layer, viewer: Viewer) -> None:
        self.ruling = Ruling(session.battle)
        super().__init__(app, self.ruling)
        self.session, self.viewer, self._battle_screen = session, viewer, battle
        self.toolbox.take(None)
        self._listed = BATTLE  # whose settings are shown while no piece is selected
        self._scrolled = BATTLE
        self._closed = False
        self._scrolls = Scroll(), Scroll()

    @property
    def subject(self) -> str:
        return self.ruling.referee.subject_of(self.hand.selected) if self.hand.selected else self._listed

    def thing_at(self, pointer: Pointer) -> str | None:
        """Terrain stays where it is."""
        piece = super().thing_at(pointer)
        return piece if piece and self.ruling.world.has(piece, Placement) else None

    def update(self, dt: float) -> None:
        super().update(dt)
        self._put_down()

    def mouse(self, event: pygame.Event) -> None:
        super().mouse(event)
        self._put_down()

    def key(self, event: pygame.Event) -> None:
        action = action_of(event, "table")
        if action == "referee" or (action == "back" and not (self.hand.selected or self.toolbox.active)):
            self._close(keep=True)
        elif action == "back" and self.hand.holding:
            self._drop_drag()
        elif action == "back" and self.toolbox.active:
            self.toolbox.take(None)
        elif action == "remove":
            self._destroy()
        elif action not in _NOT_HERE:
            if action in ("undo", "redo"):
                self._drop_drag()
            super().key(event)
            self._put_down()

    def leave(self) -> None:
        """Closing the window keeps the changes, in the autosave."""
        self._drop_drag()
        if not self._closed:
            self._closed = True
            self.session.accept(self.ruling)

    def failed(self, error: Exception) -> bool:
        self._drop_drag()
        if not isinstance(error, TableError):
            self._listed = BATTLE
        return super().failed(error)

    def _close(self, keep: bool) -> None:
        self._closed = True
        self.app.show(self._battle_screen)
        if keep:
            self.session.accept(self.ruling)

    def _drop_drag(self) -> None:
        self.gestures.cancel()
        self.ruling.put_back()

    def _put_down(self) -> None:
        if not self.hand.holding:
            self.ruling.put_down()

    def _pick(self, subject: str) -> None:
        world = self.ruling.world
        pieces = pieces_of(world, subject) if world.has(subject, Group) else ()
        self._listed = subject
        self.hand.select(pieces[0] if pieces else None)
        if pieces:
            self.viewer.camera.reveal(world.get(pieces[0], Placement).at)

    def _change(self, setting: Setting, value: int) -> None:
        """A unit's settings stay in view when its selected model leaves the table."""
        subject = self.subject
        self.ruling.set(subject, setting, value)
        self._listed = subject if self.ruling.world.has(subject, Group) else BATTLE

    def _destroy(self) -> None:
        piece = "" if self.hand.holding else self.hand.selected
        lives = (setting for setting in self.ruling.settings(self.subject) if piece and setting.piece == piece)
        if (life := next(lives, None)) and life.value:
            self._change(life, 0)

    def draw(self, ui: Painter) -> None:
        ruling, panels = self.ruling, self._panels
        if self.app.top is not self:
            self.viewer.held.ways.clear()  # the dialog will get the key's release
        desk = Desk(ui.area, _LEFT, _RIGHT, _HINTS)
        top, left, right, hints, board = desk.top, desk.left, desk.right, desk.hints, desk.board
        self._draw_board(ui, board)
        pygame.draw.rect(ui.surface, GOLD, ui.pixels(board), ui.px(_FRAME))
        shown = len(ruling.steps), self.subject, self.hand.selected
        panels["palette"].draw(ui, left, shown, partial(self._draw_forces, ui, left))
        panels["selection"].draw(ui, right, shown, partial(self._draw_settings, ui, right))
        buttons: list[Link] = [
            ("Done", f"Log the changes and play on ({key_of('referee')})", partial(self._close, True)),
            ("Discard", "Play on with none of these changes", partial(self._close, False)),
        ]
        panels["hints"].draw(ui, hints, shown, partial(hint_bar, ui, hints, self._hints(), buttons))
        links: list[Link] = [
            ("Undo", key_of("undo"), ruling.undo if ruling.can_undo else None),
            ("Redo", key_of("redo"), ruling.redo if ruling.can_redo else None),
            ("Rules", "What a referee may do", partial(self.app.show_rule, REFEREE_RULE)),
        ]
        title = f"{ruling.setup.scenario.title} waits until you are done"
        panels["top"].draw(ui, top, shown, partial(top_bar, ui, top, title, links, "Referee mode"))

    def _hints(self) -> tuple[str, str]:
        if not self.hand.selected:
            return "Drag any piece to move it, or click it to set its damage.", "The list has those off the table too."
        words = f"The gold handle turns it ({keys_of('turn-left', 'turn-right')})"
        if self.hand.twist is not None:
            words += f", and the blue one twists it ({keys_of('twist-left', 'twist-right')})"
        models = sum(self.ruling.world.has(piece, Placement) for piece in self.hand.pieces)
        alone = "Shift-drag moves one model alone. " * (models > 1)
        return f"{words}.", f"{alone}{key_of('remove')} destroys it."

    def _draw_forces(self, ui: Painter, box: FRect) -> None:
        panel(ui, box, "panel", "right")
        draw_forces(ui, box, self._scrolls, self.ruling, self.subject, self._pick)

    def _draw_settings(self, ui: Painter, box: FRect) -> None:
        ruling, subject = self.ruling, self.subject
        if subject != self._scrolled:
            self._scrolled, self._scroll.offset = subject, 0
        panel(ui, box, "panel", "left")
        title = BATTLE_TITLE if subject == BATTLE else ruling.referee.name(subject)
        ui.text(title, FRect(box.left + 18, box.top + 8, box.width - 36, 34), HEADING)
        with self._scroll.pane(ui, FRect(box.left, box.top + 46, box.width, box.height - 48), 18) as column:
            draw_settings(Form(self.app), column, ruling.settings(subject), self.hand.selected, self._change)
            column.divider(8)
            if ruling.world.has(subject, Group):
                column.caption("Data sheet")
                card = ruling.ruleset.card(ruling.world, subject)
                draw_card(column, card, self.view_of(self.hand.selected), self.app.show_rule)
            elif subject == BATTLE:
                column.paragraph("Click a piece, or a unit in the list, to set its damage here.", QUIET)
            column.gap(8)
