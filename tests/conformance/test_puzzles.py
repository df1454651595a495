import pytest

from game import catalog
from game.engine.answers import Route
from game.practice.puzzles import SOLVER, Attempt, solves

PUZZLES = [
    pytest.param(ruleset, puzzle, id=puzzle.id) for ruleset in catalog.rulesets().values() for puzzle in ruleset.puzzles
]


@pytest.mark.parametrize("ruleset", catalog.rulesets().values(), ids=catalog.rulesets())
def test_each_rule_set_has_ten_puzzles(ruleset):
    assert len({puzzle.id for puzzle in ruleset.puzzles}) == 10


@pytest.mark.parametrize(("ruleset", "puzzle"), PUZZLES)
def test_a_puzzle_opens_on_the_solvers_decision_with_its_task(ruleset, puzzle):
    battle = Attempt(ruleset, puzzle).battle
    assert battle.decision.player == SOLVER
    assert battle.setup.scenario.id == puzzle.id
    assert battle.setup.scenario.blurb


@pytest.mark.parametrize(("ruleset", "puzzle"), PUZZLES)
def test_hard_solves_it_however_the_dice_fall(ruleset, puzzle):
    assert [seed for seed in range(2) if not solves(ruleset, puzzle, "hard", seed)] == []


@pytest.mark.parametrize(("ruleset", "puzzle"), PUZZLES)
def test_it_can_be_missed(ruleset, puzzle):
    assert not all(solves(ruleset, puzzle, "random", seed) for seed in range(8))


@pytest.mark.parametrize(("facing", "solved"), [(180, True), (0, False)])
def test_a_crossfire_counts_only_with_the_target_in_the_arcs(facing, solved):
    epic = catalog.rulesets()["epic"]
    attempt = Attempt(epic, next(it for it in epic.puzzles if it.id == "epic-crossfire"))
    attempt.answer(Route(((90, 41),), facing))
    assert attempt.solved is solved
