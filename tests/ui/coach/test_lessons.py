"""The guided battles, played by someone who does only what the card says, where its pointers are."""

from random import Random

import pygame
import pytest

from game import catalog
from game.bots.players import HUMAN
from game.engine.hooks.lessons import Do, Probe, Use
from game.ui.coach.lessons import LessonScreen, start_lesson
from game.ui.input import bindings
from game.ui.menus.rulebook import RuleCard
from tests.ui.player import Player

RULESETS = ("titans", "epic", "siege", "fleet")


class Pupil(Player):
    def __init__(self, ruleset=None, size=(1280, 720)):
        super().__init__(size=size)
        if ruleset:
            rules = catalog.rulesets()[ruleset]
            start_lesson(self.app, rules, rules.lesson)
            self.app.frame(0)
            self.wait()

    @property
    def tutor(self):
        return self.app.screen.tutor

    @property
    def won(self):
        return self.app.dialogs and self.app.top.title == "Victory"

    def wait(self):
        """With no patience for animation, nor for a heat map."""
        if isinstance(self.app.screen, LessonScreen):
            self.control.skip_animation()
        for _ in range(2):
            self.app.frame(1)

    def obey(self):
        if self.app.dialogs:
            return self.click("Close")
        places = [self.app.ui.pixels(box).center for box in self.app.screen.pointed]
        order = next(words for words in self.words() if words.startswith(("Click", "Point", "Drag", "Right", "Press")))
        verb = order.split()[0]
        if verb == "Press":
            return self.press(pygame.key.key_code(order.split()[1].lower()))
        assert places, f"'{order}' points at nothing"
        self.move(places[0])
        if verb == "Drag":
            self.button(pygame.MOUSEBUTTONDOWN, places[0])
            self.move(places[1])
            self.button(pygame.MOUSEBUTTONUP, places[1])
        elif verb != "Point":
            self.tap(places[0], pygame.BUTTON_LEFT if verb == "Click" else pygame.BUTTON_RIGHT)
        return self.wait()

    def obey_until(self, reached, most=90):
        for _ in range(most):
            if reached():
                return
            self.obey()
        raise AssertionError(f"stuck at {self.tutor.prompt}")

    def reach(self, is_it):
        self.obey_until(lambda: is_it(self.tutor.walk.beat) and not self.app.dialogs)

    def fumble(self, dice):
        """Anything but leaving the lesson."""
        width, height = self.app.ui.surface.size
        anywhere = dice.randrange(width), dice.randrange(height)
        board = self.camera.viewport
        on_board = [(dice.uniform(board.left, board.right), dice.uniform(board.top, board.bottom)) for _ in range(2)]
        spots = [spot for spot in self.app.ui.hotspots if spot.action and spot.name not in ("Leave", "Show me")]
        pieces = [self.camera.to_screen(piece.at) for piece in self.control.playback.scene.pieces]
        match dice.randrange(7):
            case 0 | 1:
                self.tap(self.app.ui.pixels(dice.choice(spots).box).center)
            case 2:
                self.tap(dice.choice([*pieces, *on_board]), dice.choice((1, 1, 3)))
            case 3:
                self.move(on_board[0])
                self.button(pygame.MOUSEBUTTONDOWN, on_board[0])
                self.move(on_board[1])
                self.button(pygame.MOUSEBUTTONUP, on_board[1])
            case 4:
                self.wheel(anywhere, dice.choice((-3, 4)))
            case 5:
                self.press(pygame.K_z, pygame.KMOD_LCTRL)
            case _:
                self.press(pygame.key.key_code(dice.choice([*"qehrtlnux123", "return", "escape", "tab", "left"])))
        self.wait()
        while self.app.dialogs and not self.won:
            self.press(pygame.K_ESCAPE)


@pytest.mark.parametrize("ruleset", RULESETS)
def test_following_the_pointers_wins_and_leads_to_a_real_battle(ruleset):
    pupil = Pupil(ruleset)
    lesson = pupil.tutor.walk.lesson
    viewport, clicks_to_first_shot = pupil.camera.viewport.copy(), []

    def look():
        assert pupil.layout_faults() == []
        assert pupil.camera.viewport == viewport, "the card has grown"
        assert not pupil.tutor.out_of_view
        if not any(event.by for event in pupil.battle.history.events):
            clicks_to_first_shot.append(1)
        return pupil.won

    pupil.obey_until(look)
    assert len(clicks_to_first_shot) <= 10
    assert pupil.battle.outcome.winner == 0
    assert lesson.id in pupil.app.settings.completed
    pupil.click("Play a real battle")
    assert pupil.battle.setup.scenario.id == lesson.sequel
    assert pupil.control.guide is None
    assert pupil.control.session.players == (HUMAN, "easy")


@pytest.mark.parametrize("ruleset", RULESETS)
def test_wrong_and_random_input_at_every_step_leads_to_no_dead_end(ruleset):
    pupil, dice, furthest = Pupil(ruleset), Random(ruleset), -1
    while not pupil.won:
        furthest = max(furthest, pupil.tutor.walk.place)
        for _ in range(2):
            if not (pupil.won or pupil.app.dialogs):
                pupil.fumble(dice)
        pupil.obey_until(lambda past=furthest: pupil.won or (pupil.tutor.walk.place > past and not pupil.app.dialogs))
    assert pupil.battle.outcome.winner == 0


def test_show_me_alone_finishes_a_lesson_with_real_dice_on():
    pupil = Pupil("fleet")
    pupil.app.change_settings(real_dice=True)
    for _ in range(40):
        if not pupil.won:
            pupil.click(next(name for name in ("Close", "Show me", "Next") if pupil.spots(name)))
    assert pupil.won


def test_a_first_run_lights_the_lessons_and_one_can_be_left():
    pupil = Pupil()
    pupil.press(pygame.K_RETURN)
    assert pupil.sees("0 of 4 done")
    pupil.press(pygame.K_RETURN)
    assert pupil.sees("THE DICE ARE SCRIPTED")
    pupil.click("Leave")
    assert pupil.sees("0 of 4 done")
    pupil.app.change_settings(completed=("fleet-lesson",))
    pupil.click("Back")
    assert pupil.app.screen.focus.label == "New battle"


@pytest.mark.rule("game.lessons")
def test_another_legal_answer_is_turned_down_with_its_reason():
    pupil = Pupil("titans")
    pupil.click("End shooting (2 to go)")
    assert pupil.battle.answers == 0
    assert pupil.sees("this lesson goes another way. Click Iron Psalm.")
    pupil.click("refusal")
    assert isinstance(pupil.app.top, RuleCard)
    assert pupil.sees("Guided battles")


def test_prompts_name_the_keys_as_they_are_bound():
    pupil = Pupil("siege")
    pupil.reach(lambda beat: isinstance(beat, Use) and beat.feature == "threat")
    bindings.use({"threat": ("J",)})
    pupil.hover("Threat")
    assert pupil.sees("Click Threat, or press J.")


def test_a_standing_answer_does_not_take_a_question_away():
    pupil = Pupil("fleet")
    pupil.reach(lambda beat: isinstance(beat, Do) and getattr(beat.deed, "label", "") == "Do not brace")
    pupil.click("Always answer this way")
    pupil.obey()
    assert pupil.control.session.standing == {}


@pytest.mark.parametrize("ruleset", RULESETS)
def test_each_lesson_teaches_all_the_controls(ruleset):
    beats = catalog.rulesets()[ruleset].lesson.beats
    assert {beat.feature for beat in beats if isinstance(beat, Use)} == {"undo", "hint", "log", "threat"}
    assert sum(isinstance(beat, Probe) for beat in beats) == 2, "a refusal, and the odds"
    assert any(isinstance(beat, Do) and getattr(beat.deed, "facing", None) is not None for beat in beats)
