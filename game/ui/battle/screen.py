"""The battle screen: it lays out the panels round the board, and gives each key its meaning."""

from functools import partial
from typing import TYPE_CHECKING

import pygame
from msgspec.structs import replace
from pygame import FRect

from game.engine.battle import Battle
from game.ui.battle.bars import clock_bar, prompt_bar
from game.ui.battle.board_marks import draw_banner, draw_handle, draw_message
from game.ui.battle.board_tools import GhostTool
from game.ui.battle.control import Control
from game.ui.battle.gestures import Gestures
from game.ui.battle.guide import Guide
from game.ui.battle.menus import fault_dialog, pause_menu, save_dialog
from game.ui.battle.option_tools import ChooseTool
from game.ui.battle.pilot import Pilot
from game.ui.battle.real_dice import DiceTray
from game.ui.battle.result import Result
from game.ui.battle.sidebars import Forces, Inspector
from game.ui.battle.studies import Studies
from game.ui.battle.tray import Tray
from game.ui.board.renderer import Scene, terrain_at
from game.ui.input.bindings import Scope, action_of, key_of, shifted
from game.ui.kit.desk import Desk
from game.ui.kit.painter import Action, Painter
from game.ui.kit.panels import Kept
from game.ui.layer import Layer
from game.ui.menus.keys import KeyList
from game.ui.menus.rulebook import Rulebook
from game.ui.referee.screen import RefereeScreen
from game.ui.settings import SPEEDS
from game.ui.sound.soundtrack import Soundtrack
from game.ui.viewing.terrain_label import draw_terrain_label
from game.ui.viewing.viewer import Viewer

if TYPE_CHECKING:
    from game.ui.app import App

_LEFT, _RIGHT, _PROMPT = 244, 350, 84


class BattleScreen(Layer):
    scope: Scope = "battle"
    takes_tab = True
    tray_room = 150  # kept free below a fitted table

    def __init__(self, app: "App", battle: Battle, players: tuple[str, str], guide: Guide | None = None) -> None:
        super().__init__(app)
        self.control = control = Control(app, battle, players, guide)
        self.viewer = Viewer(battle.ruleset, battle.setup, self.tray_room)
        self.soundtrack = Soundtrack(app.speaker, control.playback, self.viewer.camera)
        self.studies = Studies(control)
        self.toolbox = self.studies.toolbox
        self.gestures = Gestures(control, self.viewer, self.toolbox)
        self.forces = Forces(control, self.viewer)
        self.inspector = Inspector(control, self.viewer, self.studies)
        self.pilot = Pilot(control, self.viewer)
        self.tray = Tray(control)
        self.dice = DiceTray(app, control)
        self._panels = {name: Kept() for name in ("forces", "inspector", "prompt", "top")}
        self._result_shown = False
        self._followed: object = None

    @property
    def busy(self) -> bool:
        steering = bool(self.pilot.held.ways)
        return (
            self.control.busy
            or self.viewer.busy
            or self.toolbox.busy
            or steering
            or self._result_due
            or self._referee_due
        )

    @property
    def _referee_due(self) -> bool:
        return self.control.session.referee_due and self.app.top is self

    @property
    def _result_due(self) -> bool:
        control = self.control
        return not (self._result_shown or control.guide or control.playback.backlog or control.battle.outcome is None)

    def update(self, dt: float) -> None:
        control = self.control
        self.viewer.update(dt)
        self.gestures.follow_tool()
        self.pilot.update(dt)
        control.update(dt)
        self.soundtrack.follow(dt, control.complaint)
        self.studies.update(self.viewer.camera)
        playing = control.playback.playing
        if playing is not self._followed and playing and playing.cues and playing.cues[0].points:
            self._followed = playing
            if not self.gestures.dragging:
                self.viewer.camera.reveal(playing.cues[0].points[-1])
        self._result_shown &= control.battle.outcome is not None
        if self._result_due:
            self.soundtrack.finish(control.session.humans)
            self.show_result()
        elif self._referee_due:
            self._open_referee()

    def _open_referee(self) -> None:
        control = self.control
        control.session.referee_called, control.message = False, ""
        control.playback.skip()
        self.gestures.cancel()
        self.app.show(RefereeScreen(self.app, control.session, self, self.viewer))

    def show_result(self) -> None:
        self._result_shown = True
        self.app.open(Result(self.app, self.control.battle, self.control.session.players))

    def failed(self, error: Exception) -> bool:
        self.gestures.cancel()
        self.gestures.over = None
        self.control.drop_tool()
        self.toolbox.put_away()
        self.app.open(fault_dialog(self.control, error))
        return True

    def notice(self, event: pygame.Event) -> None:
        self.viewer.notice(event)
        self.pilot.notice(event)

    def mouse(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self.control.hints.close()
        self.gestures.handle(event)

    def key(self, event: pygame.Event) -> None:
        app, control, action = self.app, self.control, action_of(event, self.scope)
        if not self.toolbox.active and self.dice.key(event):
            return
        commands: dict[str, Action] = {
            "back": self._back,
            "confirm": self._go_on,
            "undo": control.undo,
            "rewind": control.rewind,
            "save": lambda: app.open(save_dialog(control)),
            "rulebook": lambda: app.open(Rulebook(app)),
            "rule": self._explain,
            "hint": control.ask_hint,
            "referee": control.call_referee,
            "speed": self._next_speed,
            "next-sheet": partial(self.pilot.read_next, -1 if shifted(event) else 1),
            "sheet-up": partial(self.inspector.turn_page, -1),
            "sheet-down": partial(self.inspector.turn_page, 1),
        }
        if action in commands:
            commands[action]()
        elif not (self.studies.key(action, event) or (not self.toolbox.active and self.pilot.key(action, event))):
            self.viewer.key(action, event)

    def _back(self) -> None:
        control = self.control
        self.gestures.cancel()
        if self.toolbox.active:
            self.toolbox.take(None)
        elif control.playback.backlog and control.session.humans:
            control.skip_animation()
        elif self.pilot.back():
            control.complaint = None
        elif not control.back():
            self.pause()

    def _explain(self) -> None:
        control = self.control
        if about := control.refusal or (control.tool and control.tool.decision):
            self.app.show_rule(about.rule)

    def pause(self) -> None:
        self.app.open(pause_menu(self.control, self.studies.open_table))

    def _go_on(self) -> None:
        tool = self.control.tool
        if tool is None:
            if self._result_shown:
                self.show_result()
            return  # if these keys skipped animation too, one press too many would end the next phase
        if self.control.hints.open:
            self.control.play_hint()
            return
        tool.refresh()
        if self.pilot.confirm() or (self.app.hasty and not (isinstance(tool, GhostTool) and tool.draft)):
            return
        if tool.commit_label and tool.draft is not None:
            tool.commit()
        elif tool.decision.exits:
            tool.take(tool.decision.exits[0])

    def _next_speed(self) -> None:
        names = list(SPEEDS)
        self.app.change_settings(speed=names[(names.index(self.app.settings.speed) + 1) % len(names)])

    def draw(self, ui: Painter) -> None:
        app, control = self.app, self.control
        if app.top is not self:
            self.viewer.held.ways.clear()  # the dialog will get the key's release
            self.pilot.held.ways.clear()
        elif control.tool:
            control.tool.refresh()
        desk = Desk(ui.area, _LEFT, _RIGHT, _PROMPT)
        top, left, right, prompt, board = desk.top, desk.left, desk.right, desk.hints, desk.board
        self.studies.follow()
        self.pilot.follow_tool()
        playback, tool, panels = control.playback, control.tool, self._panels
        shown = playback.world, playback.world.version, playback.logged, control.battle.answers, tool, control.viewer
        panels["forces"].draw(ui, left, (shown, control.inspected), partial(self.forces.draw, ui, left))
        over = self.gestures.over
        hovered = self.pilot.looked_at or self.forces.hovered or control.group_of(over.piece if over else None)
        self._draw_board(ui, control.guide.draw(ui, board, control) if control.guide else board, hovered)
        if self.toolbox.active:
            panels["inspector"].draw(ui, right, self.toolbox.state, partial(self.studies.draw, ui, right))
        else:
            right = control.hints.draw(ui, right, control.play_hint)
            self.inspector.draw(ui, right, "" if self.gestures.dragging else hovered, shown)
        self.draw_prompt(ui, prompt, shown)
        links = (
            *([("Hint", key_of("hint"), control.ask_hint if tool else None)] if control.session.humans else []),
            (f"Speed: {app.settings.speed}", "", self._next_speed),
            ("Keys", key_of("keys"), lambda: app.open(KeyList(app))),
            ("Rules", key_of("rulebook"), lambda: app.open(Rulebook(app))),
            ("Menu", "", self.pause),
        )
        panels["top"].draw(ui, top, shown, partial(clock_bar, ui, top, control, links))
        self.pilot.draw_lit(ui)

    def draw_prompt(self, ui: Painter, prompt: FRect, shown: object) -> None:
        control, tool = self.control, self.control.tool
        asked = shown, bool(control.playback.backlog), control.refusal, tool and (tool.draft is None, tool.instructions)
        hint = self.studies.hint
        if tool and not hint and self.app.by_keys:
            hint = f"{self.pilot.instructions}. {tool.decision.hint}".strip()
        bar = partial(prompt_bar, ui, prompt, control, hint, self.show_result)
        self._panels["prompt"].draw(ui, prompt, (asked, tool and not isinstance(tool, GhostTool) and tool.draft), bar)

    def _draw_board(self, ui: Painter, board: FRect, hovered: str) -> None:
        control, viewer, over = self.control, self.viewer, self.gestures.over
        scene = self._scene(hovered)
        viewer.draw(ui, board, self.toolbox.over(scene))
        with ui.clipped(board):
            if isinstance(tool := control.tool, GhostTool) and not self.toolbox.active:
                tool.slack = self.gestures.slack
                draw_handle(ui, viewer.camera, tool.handle())
            if over and not self.gestures.dragging and (terrain := terrain_at(scene, viewer.camera, self.app.pixel)):
                draw_terrain_label(ui, board, terrain, viewer.length)
            self.pilot.draw_cursor(ui)
            draw_banner(ui, board, control.playback.playing)
            corner = board.left + 8, (board.bottom if self.toolbox.active else self.tray.draw(ui, board)) - 6
            self.toolbox.draw_legends(ui, corner, board.width - 16, over.at if over else None)
            if not self.toolbox.active:
                self.dice.draw(ui, board)
            if control.message:
                draw_message(ui, board, control.message, lambda: setattr(control, "message", ""))

    def _scene(self, hovered: str) -> Scene:
        control, viewer, tool = self.control, self.viewer, self.control.tool
        playback = control.playback
        if self.studies.hides_orders:
            return replace(playback.scene, hovered=frozenset(control.pieces_of(hovered)), animation=playback.moment)
        marks = (*tool.overlays(), *(control.complaint.overlays if control.complaint else ())) if tool else ()
        over = self.gestures.over
        free_to_look = not playback.backlog and not marks and (tool is None or isinstance(tool, ChooseTool))
        looked_at = over.piece if free_to_look and over and over.piece in control.pieces_of(hovered) else None
        return replace(
            playback.scene,
            pieces=playback.scene.pieces + (tool.arrivals(viewer.ruleset) if isinstance(tool, GhostTool) else ()),
            overlays=viewer.visible(marks),
            fields=viewer.arcs(playback.world, looked_at) if looked_at else (),
            selected=(tool.chosen() if tool else frozenset()) or frozenset(control.pieces_of(control.subject)),
            hovered=frozenset(control.pieces_of(hovered)),
            ready=control.selectable() | tool.ready() if tool else frozenset(),
            animation=playback.moment,
        )
