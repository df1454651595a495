"""The coverage tools inside a battle. One in hand has the board and the right panel; pins stay during play."""

from functools import partial

import pygame
from pygame import FRect

from game.ui.battle.control import Control
from game.ui.board.camera import Camera
from game.ui.coverage.exports import export_menu
from game.ui.coverage.fire import Arcs
from game.ui.coverage.lens import Lens
from game.ui.coverage.maps import Army, Threat
from game.ui.coverage.measures import Protractor, Ruler
from game.ui.coverage.toolbox import Toolbox
from game.ui.input.bindings import key_of, with_keys
from game.ui.kit.painter import Action, Painter
from game.ui.kit.widgets import button
from game.ui.table.moments import Moments
from game.ui.table.screen import TableScreen
from game.ui.theme import EDGE, PANEL

Toggles = dict[str, tuple[str, bool, Action]]  # by action: label, whether it is on, and what flips it

_SLICE, _SLICE_WHILE_ANIMATING = 0.01, 0.003  # seconds of each frame
_FOOT = 52


class Studies:
    def __init__(self, control: Control) -> None:
        self.control = control
        self.toolbox = Toolbox(control.battle.ruleset, control.playback.world)
        self._viewer: int | None = None
        self._last: type[Lens] = Arcs

    @property
    def hint(self) -> str:
        lens = self.toolbox.active
        return f"{lens.name}: {with_keys(lens.hint)} {key_of('back')} goes back to orders." if lens else ""

    @property
    def hides_orders(self) -> bool:
        """A planned move or shot is worth measuring, but its marks would muddle any other tool's."""
        return self.toolbox.active is not None and not isinstance(self.toolbox.active, Ruler | Protractor)

    def toggles(self) -> Toggles:
        toolbox = self.toolbox
        return {
            "ruler": ("Ruler", False, partial(toolbox.flip, Ruler)),
            "threat": ("Threat", toolbox.is_on(Threat), partial(toolbox.flip_map, Threat)),
            "coverage": ("Coverage", toolbox.is_on(Army), partial(toolbox.flip_map, Army)),
            "tools": ("All tools", any(not lens.single for lens in toolbox.pins), self._flip_tools),
        }

    def key(self, action: str, event: pygame.Event) -> bool:
        if switch := self.toggles().get(action):
            switch[2]()
            return True
        return self.toolbox.active is not None and self.toolbox.key(event)

    def follow(self) -> None:
        """The tools look at what has been shown so far, from the side of whoever is to decide."""
        control, study = self.control, self.toolbox.study
        study.world = control.playback.world
        if self._viewer != control.viewer:
            self._viewer = control.viewer
            study.look(side=control.viewer)
        if (lens := self.toolbox.active) and not isinstance(lens, Ruler):
            self._last = type(lens)

    def update(self, camera: Camera) -> None:
        self.toolbox.study.watch(camera, self.control.app.ui.scale)
        self.follow()
        self.toolbox.work(_SLICE_WHILE_ANIMATING if self.control.playback.backlog else _SLICE)

    def open_table(self) -> None:
        control, app = self.control, self.control.app
        moments = Moments(control.battle, control.playback.shown)
        screen = TableScreen(app, moments.table(), moments, battle=app.screen)
        screen.toolbox.study.focus = self.toolbox.study.focus
        app.show(screen)

    def draw(self, ui: Painter, box: FRect) -> None:
        app = self.control.app
        self.toolbox.draw_panel(app, FRect(box.topleft, (box.width, box.height - _FOOT)))
        foot = FRect(box.left, box.bottom - _FOOT, box.width + 1, _FOOT + 1)
        ui.fill(foot, PANEL, edge=EDGE)
        ui.hot(foot, "tools")
        x, y, tip = foot.left + 16, foot.top + 9, "Try things out on a copy of this moment, or of any earlier one"
        button(ui, FRect(x, y, 122, 34), "On the table", self.open_table, tip=tip)
        button(ui, FRect(x + 128, y, 82, 34), "Export", lambda: app.open(export_menu(app, self.toolbox)))
        button(
            ui,
            FRect(x + 216, y, box.width - 248, 34),
            "Done",
            partial(self.toolbox.take, None),
            "primary",
            key_of("back"),
        )

    def _flip_tools(self) -> None:
        if self.toolbox.active:
            self.toolbox.take(None)
            return
        if pieces := self.control.pieces_of(self.control.subject or self.control.inspected):
            self.toolbox.study.look(piece=pieces[0])
        self.toolbox.take(self._last)
