"""The keys that work on every screen. They see each event before the topmost layer does."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import pygame

from game.ui.input.bindings import action_of

if TYPE_CHECKING:
    from game.ui.app import App

MOUSE = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)


class Shortcuts:
    def __init__(self, app: "App") -> None:
        self.app = app
        self._space_taken = False

    def take(self, event: pygame.Event) -> bool:
        """Whether it was for the window itself, the focus ring or the keys' pointer."""
        app = self.app
        app.key_pointer.held.notice(event)
        if event.type in MOUSE and not hasattr(event, "by_keys"):
            app.focus.clear()
            app.key_pointer.leave()
            app.by_keys &= event.type != pygame.MOUSEBUTTONDOWN
        if event.type == pygame.TEXTINPUT:
            return self._space_taken and event.text == " "  # it pressed a control, and is not to be typed as well
        if event.type != pygame.KEYDOWN or app.top.takes_every_key:
            return False
        app.toast("")
        app.modifiers, self._space_taken = event.mod, False
        app.by_keys |= not app.screen.scope
        commands: dict[str, Callable[[], None]] = {
            "keys": self._flip_keys,
            "focus": self._flip_focus,
            "pointer": app.key_pointer.flip,
            "settings": app.open_settings,
            "full-screen": lambda: app.change_settings(full_screen=not app.settings.full_screen),
        }
        if command := commands.get(action_of(event, "battle")):
            if app.top.floats:
                app.top.leave()
            command()
        elif not (app.key_pointer.key(event) or app.focus.key(event)):
            return False
        app.ui.inputs += 1
        self._space_taken = event.key == pygame.K_SPACE
        return True

    def _flip_keys(self) -> None:
        from game.ui.menus.keys import KeyList

        if isinstance(self.app.top, KeyList):
            self.app.close(self.app.top)
        else:
            self.app.open(KeyList(self.app))

    def _flip_focus(self) -> None:
        self.app.key_pointer.leave()
        self.app.focus.flip()
