"""What the window shows: one screen and its dialogs, which are drawn only when something has changed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pygame

from game import catalog
from game.bots.players import HUMAN, usual_bot
from game.catalog import Game
from game.content.errors import ContentError
from game.coverage import FreeTable
from game.engine.setup import Setup
from game.geometry.plane import Point
from game.ui import lengths
from game.ui.faults import describe
from game.ui.input import bindings
from game.ui.input.focus import Focus
from game.ui.input.key_pointer import KeyPointer
from game.ui.input.router import Router
from game.ui.kit.dialogs import Choice, Message
from game.ui.kit.painter import Painter, roomy
from game.ui.kit.widgets import toast, tooltip
from game.ui.layer import Layer
from game.ui.menus.menu import Menu
from game.ui.settings import SPEEDS, Preferences, Settings
from game.ui.sound.speaker import Speaker
from game.ui.theme import BACKDROP
from game.ui.window import display, new_size, open_window, set_mode

FRAME_RATE = 60
_LONGEST_FRAME = 0.1  # seconds: after a stall, animation slows instead of jumping
_DOUBLE_CLICK_SECONDS = 0.4


class App:
    """It draws on the display's surface. Give it events with `handle`, and time with `frame`."""

    def __init__(self, game: Game | None = None, players: tuple[str, str] | None = None) -> None:
        self.ui = Painter(display())
        self.preferences = Preferences()
        self.speaker = Speaker(self.settings.volume)
        self._apply_settings()
        self.running = True
        self.now = 0.0
        self.pixel: Point = (-1, -1)
        self.modifiers = 0
        self.by_keys = False  # whether prompts should speak of keys, and not of clicks
        self.focus = Focus(self)
        self.key_pointer = KeyPointer(self)
        self._router = Router(self)
        self.dialogs: list[Layer] = []
        self.screen: Layer = Layer(self)
        self._table: Layer | None = None  # the menu leads back to it
        self.editor: Layer | None = None  # likewise
        self.on_trial: Setup | None = None  # the editor's draft, as it was last played
        self._dirty = True
        self._toast = ""
        self._screen_broken = False
        self._changed_at = -1.0
        if game is None:
            self.to_menu()
        else:
            self.play(game, players)
        if fault := self.preferences.fault:
            self.open(Message(self, "Your settings cannot be read", f"{fault}\n\nThe usual ones are used instead."))

    @property
    def settings(self) -> Settings:
        return self.preferences.now

    @property
    def speed(self) -> float:
        """Of animation."""
        return SPEEDS[self.settings.speed]

    def change_settings(self, **changes: object) -> None:
        self._dirty, was_full = True, self.settings.full_screen
        if changes.get("full_screen") and not was_full:
            changes |= new_size(self.settings)
        try:
            self.preferences.change(**changes)
        except ContentError as error:
            self.toast(f"This setting will last only until you quit. {error}")
        self._apply_settings()
        if self.settings.full_screen != was_full:
            set_mode(self.settings)

    def remember_window(self) -> None:
        if not self.settings.full_screen and (change := new_size(self.settings)):
            self.change_settings(**change)

    def _apply_settings(self) -> None:
        bindings.use(self.settings.keys)
        lengths.use(self.settings.units)
        self.ui.percent = self.settings.scale
        self.ui.inputs += 1

    def open_settings(self) -> None:
        from game.ui.menus.settings import SettingsDialog

        if not any(isinstance(dialog, SettingsDialog) for dialog in self.dialogs):
            self.open(SettingsDialog(self))

    @property
    def top(self) -> Layer:
        return self.dialogs[-1] if self.dialogs else self.screen

    @property
    def idle(self) -> bool:
        return not (self._dirty or self.top.busy or self.key_pointer.held.ways)

    @property
    def hasty(self) -> bool:
        """Whether the question changed too lately for the player to have read it."""
        return self.now - self._changed_at < _DOUBLE_CLICK_SECONDS

    @property
    def stray_click(self) -> bool:
        """Whether this click was meant for what was here before: the second of a double click, or a late skip."""
        return self.hasty and self._router.same_spot

    def question_changed(self) -> None:
        self._changed_at = self.now

    def show(self, screen: Layer) -> None:
        self.screen.leave()
        self.screen, self.dialogs = screen, []
        self.focus.clear()
        self.ui.inputs += 1
        self._screen_broken, self._dirty = False, True
        pygame.key.set_repeat()

    def to_menu(self) -> None:
        self.show(Menu(self))

    def ways_back(self, setup: Setup) -> list[Choice]:
        """To the editor, from a battle of its draft."""
        editor = self.editor
        return [Choice("Back to the editor", lambda: self.show(editor))] if editor and setup is self.on_trial else []

    def play(self, game: Game, players: tuple[str, str] | None = None) -> None:
        from game.ui.battle.screen import BattleScreen

        players = players or game.players or (HUMAN, usual_bot(game.battle.ruleset))
        catalog.check_players(game.battle.ruleset, players)
        self.show(BattleScreen(self, game.battle, players))
        if game.battle.notice:
            self.open(Message(self, "This battle resumes early", game.battle.notice))

    def resume(self, path: Path) -> None:
        self.play(catalog.open_battle(path))

    def watch(self, game: Game) -> None:
        from game.ui.replay.screen import ReplayScreen

        self.show(ReplayScreen(self, game))

    def open_table(self, source: FreeTable | Game | None = None) -> None:
        """With no source: the table as it was left, or at first a shipped scenario's."""
        from game.ui.table.dialogs import first_table
        from game.ui.table.moments import Moments
        from game.ui.table.screen import TableScreen

        if isinstance(source, Game):
            moments = Moments(source.battle)
            self._table = TableScreen(self, moments.table(), moments)
        elif source or self._table is None:
            self._table = TableScreen(self, source or first_table())
        self.show(self._table)

    def open(self, dialog: Layer) -> None:
        self.dialogs.append(dialog)

    def close(self, dialog: Layer) -> None:
        if dialog in self.dialogs:
            self.dialogs.remove(dialog)
            self.question_changed()
        pygame.key.set_repeat()  # a text entry turns it on, and a held Enter must not race through a battle
        self._screen_broken &= bool(self.dialogs)

    def show_rule(self, rule: str) -> None:
        from game.ui.menus.rulebook import RuleCard

        self.open(RuleCard(self, rule))

    def toast(self, words: str) -> None:
        """A few words that stay until the next click or key."""
        self._toast = words

    def quit(self) -> None:
        if self.top.floats:
            self.top.leave()
        self.screen.leave()
        self.running = False

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.QUIT:
            self._dirty = True  # a screen may have something to say first
            with self._guarded():
                self.quit()
            return
        if event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEWHEEL) and self._dirty:
            self._draw()  # a click must land on the widgets as they are now
        self._dirty = True
        with self._guarded():
            self._router.route(event)

    def frame(self, dt: float) -> bool:
        """Let time pass. True if the surface has been drawn afresh."""
        self.now += dt
        self.speaker.update(self.settings.volume)
        self.key_pointer.update(min(dt, _LONGEST_FRAME))
        self._dirty |= self.top.busy
        if not self._dirty:
            return False
        with self._guarded():
            self.top.update(min(dt, _LONGEST_FRAME))
        self._draw()
        return True

    def redraw(self) -> None:
        """At once, so that the hotspots are as things now stand."""
        self.ui.inputs += 1
        self._draw()
        self._dirty = True

    def _draw(self) -> None:
        ui = self.ui
        ui.begin(roomy(window := display()))
        pointer = ring.box.center if (ring := self.focus.mark) else ui.units(self.pixel)
        for layer in (self.screen, *self.dialogs):
            ui.new_layer()
            ui.pointer = pointer if layer is self.top else (-1, -1)
            if layer is self.screen and self._screen_broken:
                ui.surface.fill(BACKDROP)
                continue
            try:
                layer.draw(ui)
            except Exception as error:
                # What cannot be drawn is left out until the player has answered the dialog about it.
                self.close(layer)
                self._recover(error)
                self._screen_broken |= layer is self.screen
                self._dirty = True
                return
        self.focus.draw(ui)
        self.key_pointer.draw(ui)
        if self._toast:
            toast(ui, self._toast)
        if tip := ui.tip():
            tooltip(ui, tip)
        if not (self.dialogs or self._toast or tip or ui.overdrawn):
            ui.uncovered = ui.surface
        if ui.surface is not window:
            window.blit(ui.surface)
        self._dirty = ui.unsettled

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._recover(error)

    def _recover(self, error: Exception) -> None:
        self.ui.inputs += 1
        if isinstance(error, ContentError):
            self.open(Message(self, "That cannot be done", str(error)))
        elif not self.screen.failed(error):
            self.open(Message(self, "Something went wrong", describe(error)))


def run(
    game: Game | None = None, players: tuple[str, str] | None = None, opening: Callable[[App], None] | None = None
) -> None:
    """Play until the window is closed. With neither a game nor an `opening` it starts on the menu."""
    try:
        open_window(Preferences().now)
        app, clock = App(game, players), pygame.time.Clock()
        app.speaker.on = True
        if opening:
            opening(app)
        while app.running:
            # An idle frame draws nothing. `pygame.event.wait` would cost more: it polls every millisecond.
            for event in pygame.event.get():
                app.handle(event)
            if app.frame(clock.tick(FRAME_RATE) / 1000):
                pygame.display.flip()
        app.speaker.close()
        app.remember_window()
    finally:
        pygame.quit()
