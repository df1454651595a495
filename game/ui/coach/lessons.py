"""Guided battles in the window: choosing one, playing it, and going on to a real battle."""

from functools import partial
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game import catalog
from game.bots.players import HUMAN, USUAL_BOT, levels
from game.content.formats.documents import Document
from game.content.paths import assets_dir
from game.content.profiles import read_profiles
from game.content.scenarios import setup_from
from game.engine.battle import Battle
from game.engine.hooks.lessons import Lesson
from game.engine.ruleset import RuleSet
from game.engine.setup import Setup
from game.practice.walkthrough import Walkthrough
from game.ui.battle.screen import BattleScreen
from game.ui.coach.exercises import Exercise, Exercises, complete
from game.ui.coach.pointers import draw_frame, draw_pointers, locate
from game.ui.coach.prompts import Mark, Ring
from game.ui.coach.tutor import ScriptedHints, Tutor
from game.ui.input.bindings import action_of
from game.ui.kit.dialogs import Choice, Message
from game.ui.kit.painter import Painter
from game.ui.menus.house_rules import house_note

if TYPE_CHECKING:
    from game.ui.app import App

_FIRST_OPPONENT = "easy"


def open_lessons(app: "App", chosen: str = "") -> None:
    shelf = [_exercise(app, ruleset, ruleset.lesson) for ruleset in catalog.rulesets().values() if ruleset.lesson]
    app.show(Exercises(app, "Learn to play", {"Lessons": shelf}, chosen))


def start_lesson(app: "App", ruleset: RuleSet, lesson: Lesson) -> None:
    app.show(LessonScreen(app, walkthrough(ruleset, lesson, _setup(ruleset, lesson))))


def walkthrough(ruleset: RuleSet, lesson: Lesson, setup: Setup) -> Walkthrough:
    world = ruleset.opening(setup)
    lesson.arrange(world)
    return Walkthrough(lesson, lambda dice: Battle(ruleset, setup, catalog.new_seed(), world=world, dice=dice))


def _setup(ruleset: RuleSet, lesson: Lesson) -> Setup:
    """With the shipped profiles, since a house rule could break the script."""
    document = Document(assets_dir() / "tutorials" / f"{lesson.id}.toml")
    return setup_from(document, {ruleset.id: ruleset}, read_profiles(assets_dir() / ruleset.id, ruleset))


def _exercise(app: "App", ruleset: RuleSet, lesson: Lesson) -> Exercise:
    setup = _setup(ruleset, lesson)
    task = f"{setup.scenario.title}. {setup.scenario.blurb} It takes about five minutes, and its dice are scripted."
    start = partial(start_lesson, app, ruleset, lesson)
    return Exercise(lesson.id, ruleset.title, task, lambda: walkthrough(ruleset, lesson, setup).battle, start)


class LessonScreen(BattleScreen):
    def __init__(self, app: "App", walk: Walkthrough) -> None:
        self.tutor = tutor = Tutor(walk, partial(open_lessons, app, walk.lesson.id))
        super().__init__(app, walk.battle, (HUMAN, USUAL_BOT), tutor)
        tutor.screen = self
        self.control.hints = ScriptedHints(tutor)
        self.pointed: list[FRect] = []  # where the prompt's marks are
        self._marks: tuple[Mark, ...] = ()
        self._ended = False

    def update(self, dt: float) -> None:
        super().update(dt)
        if self.control.battle.outcome and not (self._ended or self.control.playback.backlog):
            self.show_result()

    def show_result(self) -> None:
        app, lesson, battle = self.app, self.tutor.walk.lesson, self.control.battle
        self._ended = True
        self.soundtrack.finish(self.control.session.humans)
        complete(app, lesson.id)
        setup = catalog.load_setup(lesson.sequel)
        level = _FIRST_OPPONENT if _FIRST_OPPONENT in levels(battle.ruleset) else USUAL_BOT
        words = (
            f"{lesson.ending}\n\nYou are ready for a real battle, with honest dice and a free hand:"
            f" {setup.scenario.title}, against the {level} opponent. Hints and the rulebook are always there."
            f" {house_note(setup, catalog.house_rules((lesson.sequel,)))}"
        ).strip()
        choices = (
            Choice("Play a real battle", lambda: app.play(catalog.Game(catalog.new_battle(setup)), (HUMAN, level))),
            Choice("More lessons", partial(open_lessons, app)),
            Choice("Main menu", app.to_menu),
        )
        app.open(_Victory(app, "Victory", words, choices))

    def key(self, event: pygame.Event) -> None:
        if self.tutor.reading and action_of(event, self.scope) == "confirm":
            self.tutor.show()
        else:
            super().key(event)

    def draw(self, ui: Painter) -> None:
        tutor, camera = self.tutor, self.viewer.camera
        tutor.notice_dialog()
        super().draw(ui)
        prompt = tutor.prompt
        found = [(mark, box) for mark in prompt.marks if (box := locate(ui, camera, mark))]
        hidden = any(isinstance(mark, Ring) for mark in prompt.marks) and len(found) < len(prompt.marks)
        if hidden and prompt.marks != self._marks and not self.gestures.dragging:
            self.viewer.fit()
        ui.unsettled |= hidden != tutor.out_of_view
        tutor.out_of_view, self._marks = hidden, prompt.marks
        self.pointed = [box for _, box in found]
        if found and self.app.top is self:
            ui.overdrawn = True
            if prompt.aside and (panel := locate(ui, camera, prompt.aside)):
                draw_frame(ui, panel.inflate(-20, -12))
            draw_pointers(ui, camera, found)


class _Victory(Message):
    def dismiss(self) -> None:
        """Esc looks at the table, and must not start a battle."""
        self.app.close(self)
