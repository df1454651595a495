"""Playing a puzzle: by a person in the window, or by a bot."""

from game.bots.players import USUAL_BOT, decide
from game.content.formats.documents import Document
from game.content.paths import assets_dir
from game.content.profiles import read_profiles
from game.content.scenarios import setup_from
from game.engine.answers import Answer
from game.engine.battle import Battle
from game.engine.components import Clock
from game.engine.hooks.puzzles import Puzzle, Step
from game.engine.ruleset import RuleSet
from game.engine.setup import Setup

SOLVER = 0


def puzzle_setup(ruleset: RuleSet, puzzle: Puzzle) -> Setup:
    """With the shipped profiles, since a house rule could change the best play."""
    document = Document(assets_dir() / "puzzles" / f"{puzzle.id}.toml")
    return setup_from(document, {ruleset.id: ruleset}, read_profiles(assets_dir() / ruleset.id, ruleset))


class Attempt:
    """`solved` is None until the puzzle has its verdict."""

    def __init__(self, ruleset: RuleSet, puzzle: Puzzle, seed: int = 0) -> None:
        setup = puzzle_setup(ruleset, puzzle)
        world = ruleset.opening(setup)
        puzzle.arrange(world)
        self.puzzle = puzzle
        self.battle = Battle(ruleset, setup, seed, world=world)
        self.solved: bool | None = None
        self._round = world.the(Clock).round
        self._steps: list[tuple[int, Step]] = []  # each with the number of its answer, so that undo can drop it

    def answer(self, answer: Answer, reason: str = "") -> None:
        """For either side."""
        battle = self.battle
        decision, number, before = battle.decision, battle.answers, battle.world.copy()
        battle.answer(answer, reason)
        if decision is None or self.solved is not None:
            return
        self._steps = [(earlier, step) for earlier, step in self._steps if earlier < number]
        if decision.player == SOLVER:
            self._steps.append((number, Step(before, decision, answer, battle.world.copy())))
            self.solved = self.puzzle.verdict([step for _, step in self._steps])
        if self.solved is None and (battle.decision is None or battle.world.the(Clock).round != self._round):
            self.solved = False


def solves(ruleset: RuleSet, puzzle: Puzzle, level: str, seed: int = 0) -> bool:
    attempt = Attempt(ruleset, puzzle, seed)
    while attempt.solved is None and (decision := attempt.battle.decision):
        attempt.answer(decide(attempt.battle, level if decision.player == SOLVER else USUAL_BOT))
    return bool(attempt.solved)
