import numpy
import pytest

from game.dice.rolls import Check
from game.dice.streams import SeededDice
from game.engine.answers import Pick, Route, Shares, Spot
from game.engine.battle import Battle, RefusedError
from game.engine.components import Clock, Placement
from game.engine.turns import System
from tests import toy
from tests.toy.scripts import ask, battle_of, record, roll, scripted, tally


def answered(battle, options):
    for option in options:
        battle.answer(Pick(option))
    return battle


def cited(battle):
    return [event.rule for event in battle.history.events if event.rule.startswith("game.")]


def fragile(world):
    yield from ask(0)(world)
    yield from roll(world)
    if tally(world)[-2] == "a":
        raise ZeroDivisionError


@pytest.mark.rule("game.answers")
@pytest.mark.parametrize("answer", [Pick("z"), Route(), Pick(3), None, "a", Spot(at=object()), Shares({"a": 0.5})])
def test_a_refused_answer_changes_nothing(answer):
    battle = battle_of(ask(0))
    before = battle.history.copy(), battle.decision, battle.digest()
    with pytest.raises(RefusedError) as refused:
        battle.answer(answer)
    assert refused.value.refusal.rule == "game.answers"
    assert (battle.history, battle.decision, battle.digest()) == before


def test_a_finished_battle_takes_no_answer():
    battle = answered(battle_of(ask(0)), "a")
    assert battle.outcome.reason == "Done"
    with pytest.raises(RefusedError, match="not waiting"):
        battle.answer(Pick("a"))


@pytest.mark.rule("game.answers")
def test_a_decision_with_one_legal_answer_answers_itself():
    battle = battle_of(ask(0, "x"), ask(1))
    assert (tally(battle.world), battle.answers, battle.decision.player) == (("x",), 0, 1)


def test_an_answer_is_recorded_as_a_save_would_give_it_back():
    battle, at = toy.battle(), [numpy.float64(6), numpy.int64(6)]
    battle.answer(Spot(at, 0))
    at[0] = 99
    assert repr(battle.history.tape[0].answer) == repr(Spot((6.0, 6.0), 0.0))


@pytest.mark.rule("game.undo")
def test_undo_goes_back_answer_by_answer_until_the_last_roll():
    battle = answered(battle_of(ask(0), roll, ask(0), ask(0), ask(0)), "a")
    after_roll = battle.digest()
    answered(battle, "bc")
    battle.undo(0)
    assert tally(battle.world)[2:] == ("b",)
    battle.undo(0)
    assert (battle.digest(), battle.answers, battle.can_undo(0)) == (after_roll, 1, False)
    with pytest.raises(RefusedError, match=r"game\.undo"):
        battle.undo(0)


@pytest.mark.rule("game.undo")
def test_undo_stops_at_the_opponents_answer():
    battle = answered(battle_of(ask(0), ask(1), ask(0)), "ab")
    assert (battle.can_undo(0), battle.can_undo(1)) == (False, True)


def test_undo_inside_a_procedure_keeps_its_earlier_dice():
    def volley(world):
        for step in (roll, ask(0), ask(0), ask(0)):
            yield from step(world)

    battle = answered(battle_of(volley), "a")
    before = tally(battle.world), battle.history.copy()
    answered(battle, "b").undo(0)
    assert (tally(battle.world), battle.history) == before
    assert len(battle.selections) == 1


@pytest.mark.rule("game.rewind")
@pytest.mark.parametrize("new_dice", [True, False])
def test_rewinding_past_a_roll_is_logged_and_takes_new_dice_unless_asked_not_to(new_dice):
    battle = answered(battle_of(roll, ask(0), roll, ask(1)), "a")
    early, _, late = tally(battle.world)
    battle.rewind(battle.last_moment(0), new_dice)
    assert tally(battle.world) == (early,)
    assert cited(battle) == ["game.rewind"]
    assert (tally(answered(battle, "a").world)[-1] != late) == new_dice


@pytest.mark.rule("game.rewind")
def test_the_dice_that_are_kept_are_those_that_were_thrown_there_whatever_rewinds_came_later():
    battle = answered(battle_of(ask(0), roll, ask(0), roll, ask(0)), "aa")
    first = tally(battle.world)[1]
    battle.rewind(battle.last_moment(0))
    answered(battle, "a").rewind(0, new_dice=False)
    assert tally(answered(battle, "a").world)[1] == first
    battle.rewind(battle.last_moment(0))
    second = tally(answered(battle, "a").world)[1]
    battle.rewind(battle.last_moment(0), new_dice=False)
    assert tally(answered(battle, "a").world)[1] == second != first


def test_rewinding_past_no_roll_leaves_no_trace():
    battle = answered(battle_of(ask(0), ask(1), ask(0), roll), "ab")
    battle.rewind(0)
    assert answered(battle, "ccc").history == answered(battle_of(ask(0), ask(1), ask(0), roll), "ccc").history


def test_a_battle_can_go_back_to_every_moment():
    battle, digests = toy.battle(), []
    while battle.decision:
        digests.append(battle.digest())
        toy.play(battle, 1)
    for moment in reversed(battle.history.moments()):
        battle.rewind(moment)
        assert battle.digest() == digests.pop()
    assert not digests


def test_after_a_fault_retry_offers_the_last_decision_with_the_same_dice():
    battle = battle_of(fragile, ask(1))
    with pytest.raises(ZeroDivisionError):
        battle.answer(Pick("a"))
    assert (battle.decision, battle.outcome) == (None, None)
    thrown = tally(battle.world)[1]
    battle.retry()
    battle.retry()
    assert tally(answered(battle, "b").world) == ("b", thrown)


def test_retry_keeps_a_decision_that_is_still_waiting():
    battle = answered(battle_of(ask(0), ask(1)), "a")
    battle.retry()
    assert (battle.answers, battle.decision.player) == (1, 1)


@pytest.mark.rule("game.skip")
def test_after_a_fault_skip_drops_the_action_and_plays_on():
    battle = battle_of(fragile, ask(1), ask(1))
    with pytest.raises(ZeroDivisionError):
        battle.answer(Pick("a"))
    battle.skip()
    answered(battle, "b").undo(1)
    assert (tally(battle.world), battle.decision.player, cited(battle)) == ((), 1, ["game.skip"])


def test_a_battle_saved_after_a_fault_resumes_before_it():
    battle = battle_of(fragile)
    with pytest.raises(ZeroDivisionError):
        battle.answer(Pick("a"))
    resumed = battle_of(fragile, history=battle.history)
    assert (resumed.answers, resumed.decision.player) == (0, 0)
    assert "ZeroDivisionError" in resumed.notice


@pytest.mark.parametrize("requests", [(), (Check("Again", "toy.turns", 4),)])
def test_a_system_that_never_finishes_is_named_and_can_be_skipped(requests, monkeypatch):
    class Endless(System):
        name = "endless"

        def process(self, world):
            return (request for request in requests)

    monkeypatch.setattr("game.engine.battle._STALL", 500)
    battle = Battle(scripted(ask(0), then=[Endless()]), toy.setup(), 1)
    with pytest.raises(RuntimeError, match="'endless' never finishes"):
        battle.answer(Pick("a"))
    battle.skip()
    assert battle.outcome.reason == "Done"


def test_a_fork_keeps_the_past_but_not_the_dice_to_come():
    battle = battle_of(roll, ask(0), roll)
    before = battle.digest(), battle.history.copy()
    fork = answered(battle.fork(SeededDice("other")), "a")
    assert (battle.digest(), battle.history) == before
    real, imagined = tally(answered(battle, "a").world), tally(fork.world)
    assert real[:2] == imagined[:2]
    assert real[2] != imagined[2]


def in_one_procedure(*steps):
    def procedure(world):
        for step in steps:
            yield from step(world)

    return procedure


@pytest.mark.parametrize(
    ("fixed", "why"),
    [
        ((ask(0), ask(0, "ac"), ask(0)), "no longer allowed"),
        ((ask(0), ask(1), ask(0)), "the decision 'Pick' is new"),
        ((ask(0), roll, ask(0), ask(0)), "the roll 'Roll' is new"),
        ((ask(0),), "ends there"),
    ],
)
def test_when_fixed_rules_reject_a_stored_answer_the_battle_resumes_before_it(fixed, why):
    saved = answered(battle_of(in_one_procedure(ask(0), ask(0), ask(0))), "ab")
    resumed = battle_of(in_one_procedure(*fixed), history=saved.history)
    assert why in resumed.notice
    assert (resumed.answers, tally(resumed.world)[0]) == (1, "a")


def test_a_fix_to_the_rules_does_not_change_what_has_already_happened():
    def changed(world):
        record(world, "changed")
        yield from ()

    saved = answered(battle_of(ask(0), ask(1)), "a")
    resumed = battle_of(changed, ask(1), history=saved.history)
    assert (tally(resumed.world), resumed.notice) == (("a",), "")


def test_a_digest_follows_the_state_but_not_the_spelling_of_its_numbers():
    def digest(placement):
        battle = toy.battle()
        battle.world.set("marker", placement)
        return battle.digest()

    assert digest(Placement((1, 0))) == digest(Placement((1.0, -0.0), 0.0)) != digest(Placement((1, 0), 1))


def test_each_side_takes_its_whole_turn_and_the_round_closes_after_both():
    changes = (change.to for event in toy.play(toy.battle(), 30).history.events for change in event.changes)
    clocks = [(to.round, to.side, to.phase) for to in changes if isinstance(to, Clock)]
    turn = ["move", "fire", "mend"]
    first_round = [(1, side, phase) for side in (0, 1) for phase in turn]
    assert clocks[:9] == [(0, 0, "deploy"), *first_round, (1, 1, "score"), (2, 0, "move")]
