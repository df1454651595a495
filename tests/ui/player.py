"""Someone at the window, who has only a mouse, a keyboard and eyes."""

from itertools import combinations

import pygame

from game.engine.answers import Pick, Picks, Route, Shares
from game.engine.components import Placement
from game.ui.app import App

TICK = 0.1


class Player:
    def __init__(self, game=None, players=None, size=(1280, 720)):
        pygame.display.init()
        pygame.display.set_mode(size)
        self.app = App(game, players)
        self.wait()

    @property
    def control(self):
        return self.app.screen.control

    @property
    def battle(self):
        return self.control.battle

    @property
    def camera(self):
        return self.app.screen.viewer.camera

    def send(self, kind, **details):
        self.app.handle(pygame.Event(kind, details))

    def wait(self):
        """Until nothing moves, and then long enough to read the screen."""
        for _ in range(3000):
            if self.app.idle:
                self.app.frame(1)
                return
            self.app.frame(TICK)
        raise AssertionError("the window never comes to rest")

    def skip(self):
        """As `wait`, but with no patience for animation."""
        while not self.app.dialogs and (self.control.playback.backlog or self.control.session.awaits_machine):
            if self.control.playback.backlog:
                self.send(pygame.KEYDOWN, key=pygame.K_ESCAPE, mod=0, unicode="")
            self.app.frame(TICK)
        self.wait()

    def move(self, pixel):
        self.send(pygame.MOUSEMOTION, pos=tuple(map(round, pixel)), rel=(0, 0), buttons=(0, 0, 0))

    def button(self, kind, pixel, button=pygame.BUTTON_LEFT):
        self.send(kind, pos=tuple(map(round, pixel)), button=button)

    def tap(self, pixel, button=pygame.BUTTON_LEFT):
        """A click, with no wait after it."""
        self.move(pixel)
        self.button(pygame.MOUSEBUTTONDOWN, pixel, button)
        self.button(pygame.MOUSEBUTTONUP, pixel, button)

    def wheel(self, pixel, notches, across=0):
        self.move(pixel)
        self.send(pygame.MOUSEWHEEL, precise_x=across, precise_y=notches, x=int(across), y=int(notches))
        self.wait()

    def spots(self, name):
        """Buttons that play a move come before any other widget of the same name."""
        named = [spot for spot in self.app.ui.hotspots if spot.name == name]
        return [spot for spot in named if spot.answers] or named

    def pixel_of(self, target, nth=0):
        """A widget's name, a piece's id, or a point on the table."""
        if isinstance(target, tuple):
            return self.camera.to_screen(target)
        if spots := self.spots(target):
            return self.app.ui.pixels(spots[nth].box).center
        assert hasattr(self.app.screen, "control"), f"no '{target}' among {self.words()}"
        assert self.battle.world.has(target, Placement), f"no '{target}' among {self.words()}"
        return self.camera.to_screen(self.battle.world.get(target, Placement).at)

    def hover(self, target):
        self.move(self.pixel_of(target))
        self.wait()

    def click(self, target, nth=0, button=pygame.BUTTON_LEFT, wait=True):
        self.tap(self.pixel_of(target, nth), button)
        if wait:
            self.wait()

    def shift_click(self, target):
        self.send(pygame.KEYDOWN, key=pygame.K_LSHIFT, mod=pygame.KMOD_LSHIFT, unicode="")
        self.click(target)
        self.send(pygame.KEYUP, key=pygame.K_LSHIFT, mod=0)

    def drag(self, start, end, button=pygame.BUTTON_LEFT):
        first, last = pygame.Vector2(self.pixel_of(start)), pygame.Vector2(self.pixel_of(end))
        self.move(first)
        self.button(pygame.MOUSEBUTTONDOWN, first, button)
        for share in (0.5, 1):
            self.move(first.lerp(last, share))
        self.button(pygame.MOUSEBUTTONUP, last, button)
        self.wait()

    def press(self, key, mod=0, wait=True):
        self.send(pygame.KEYDOWN, key=key, mod=mod, unicode="")
        self.send(pygame.KEYUP, key=key, mod=0)
        if wait:
            self.wait()

    def type(self, words):
        for letter in words:
            self.send(pygame.TEXTINPUT, text=letter)
        self.wait()

    def words(self):
        return [words for words, _ in self.app.ui.written]

    def sees(self, phrase):
        return phrase in " ".join(self.words())

    def layout_faults(self):
        """Text that lies on other text, or runs out of the window."""
        written = [(words, box.inflate(-1, -1)) for words, box in self.app.ui.written]
        faults = [(a, b) for (a, first), (b, second) in combinations(written, 2) if first.colliderect(second)]
        area = self.app.ui.area
        return faults + [words for words, box in written if box.right > area.right - 2 or box.left < 2]

    def enact(self, answer):
        """Give an answer, or the nearest that a mouse can, and skip what follows."""
        decision, answers = self.battle.decision, self.battle.answers
        for dial in decision.dials:
            if chosen := getattr(answer, "settings", {}).get(dial.id):
                self._click_chip(next(option.label for option in dial.options if option.id == chosen))
        if isinstance(answer, Pick):
            options = (*decision.exits, *getattr(decision, "options", ()))
            option = next(each for each in options if each.id == answer.option)
            self.click(option.label if self.spots(option.label) else option.pieces[0], nth=-1, wait=False)
        elif isinstance(answer, Picks | Shares):
            self.press(pygame.K_RETURN, wait=False)
        elif isinstance(answer, Route):
            self._plot(answer)
            self.press(pygame.K_RETURN, wait=False)
        elif decision.mode == "position":
            self.click(tuple(answer.at))
            self.press(pygame.K_RETURN, wait=False)
        else:
            self.click(answer.piece or tuple(answer.at or self._ahead(answer.facing)), wait=False)
        if self.app.dialogs:
            self.wait()
            self.click("Do it anyway", wait=False)
        assert self.battle.answers > answers, self.words()
        self.skip()

    def _click_chip(self, label):
        boxes = (self.app.ui.pixels(spot.box) for spot in self.app.ui.hotspots if spot.name == label)
        self.tap(next(box for box in boxes if self.camera.viewport.contains(box)).center)
        self.wait()

    def _plot(self, wanted):
        """The route is found afresh from its goal; if that is refused, try elsewhere, as a person would."""
        tool = self.control.tool
        others = [each for each in tool.decision.candidates() if isinstance(each, Route)]
        for goal in (route.points[-1] for route in (wanted, *others) if route.points):
            self.shift_click(tuple(goal))
            if tool.draft and not tool.refusal:
                return
            if tool.draft:
                self.press(pygame.K_ESCAPE)

    def _ahead(self, facing):
        at = self.battle.world.get(self.control.pieces_of(self.control.subject)[0], Placement).at
        return pygame.Vector2(at) + pygame.Vector2(2, 0).rotate(facing)
