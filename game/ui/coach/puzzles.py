"""Puzzles in the window."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import FRect

from game import catalog
from game.bots.players import HUMAN, USUAL_BOT
from game.engine.answers import Answer
from game.engine.battle import Battle
from game.engine.hooks.puzzles import Puzzle
from game.engine.ruleset import RuleSet
from game.practice.puzzles import Attempt, puzzle_setup
from game.ui.battle.cards import advice_card
from game.ui.battle.control import Control
from game.ui.battle.guide import Guide
from game.ui.battle.screen import BattleScreen
from game.ui.coach.exercises import Exercise, Exercises, complete
from game.ui.kit.dialogs import Choice, Message
from game.ui.kit.painter import Painter
from game.ui.kit.type import BODY
from game.ui.theme import GOLD

if TYPE_CHECKING:
    from game.ui.app import App


def open_puzzles(app: "App", chosen: str = "") -> None:
    shelves = {
        ruleset.title: [_exercise(app, ruleset, puzzle) for puzzle in ruleset.puzzles]
        for ruleset in catalog.rulesets().values()
        if ruleset.puzzles
    }
    app.show(Exercises(app, "Puzzles", dict(shelves), chosen))


def start_puzzle(app: "App", ruleset: RuleSet, puzzle: Puzzle) -> None:
    guide = PuzzleGuide(app, Attempt(ruleset, puzzle, catalog.new_seed()))
    app.show(BattleScreen(app, guide.battle, (HUMAN, USUAL_BOT), guide))


def _exercise(app: "App", ruleset: RuleSet, puzzle: Puzzle) -> Exercise:
    def opening() -> Battle:
        return Attempt(ruleset, puzzle).battle

    scenario = puzzle_setup(ruleset, puzzle).scenario
    task = " ".join(scenario.blurb.split())
    return Exercise(puzzle.id, scenario.title, task, opening, partial(start_puzzle, app, ruleset, puzzle))


class PuzzleGuide(Guide):
    def __init__(self, app: "App", attempt: Attempt) -> None:
        super().__init__(attempt.battle)
        self.app = app
        self.attempt = attempt
        self._told = False

    @property
    def busy(self) -> bool:
        return self.attempt.solved is not None and not self._told

    @property
    def halted(self) -> bool:
        return self.busy

    def answer(self, answer: Answer, reason: str) -> None:
        self.attempt.answer(answer, reason)

    def update(self, control: Control) -> None:
        if self.busy and not control.playback.backlog:
            self._told = True
            self._tell(hinted=control.hints.given > 0)

    def draw(self, ui: Painter, board: FRect, control: Control) -> FRect:
        task = " ".join(self.battle.setup.scenario.blurb.split())
        buttons = ("Start again", "", self._again), ("All puzzles", "", self._leave)
        return advice_card(ui, board, "Puzzle", GOLD, [(task, BODY)], buttons)

    def _tell(self, hinted: bool) -> None:
        app, puzzle = self.app, self.attempt.puzzle
        others = Choice("All puzzles", self._leave), Choice("Play on")
        if not self.attempt.solved:
            again = Choice("Try again", self._again)
            solution = Choice(
                "Show the solution", lambda: app.open(Message(app, "The solution", puzzle.solution, (again, *others)))
            )
            words = "There was a better play. The dice make no difference to that: only your choices are judged."
            app.open(Message(app, "Not the best play", words, (again, solution, *others)))
            return
        app.speaker.play("victory")
        if not hinted:
            complete(app, puzzle.id)
        puzzles = list(self.battle.ruleset.puzzles)
        following = puzzles[puzzles.index(puzzle) + 1 :][:1]
        onward = [Choice("Next puzzle", partial(start_puzzle, app, self.battle.ruleset, it)) for it in following]
        app.open(Message(app, "Solved, with a hint" if hinted else "Solved", puzzle.solution, (*onward, *others)))

    def _again(self) -> None:
        start_puzzle(self.app, self.battle.ruleset, self.attempt.puzzle)

    def _leave(self) -> None:
        open_puzzles(self.app, self.attempt.puzzle.id)
