import pytest

from game.engine.answers import Pick
from game.engine.battle import Battle
from game.engine.turns import Phase, System, Turns
from game.lab import simulation
from game.lab.findings.statistics import Rate, final_rounds, rules_fired, win_rate
from game.lab.simulation import Result, play, play_seed
from tests import toy
from tests.toy.scripts import Step, ask, battle_of, roll, scripted

RANDOM = ("random", "random")


def test_a_result_counts_decisions_and_the_events_that_cite_each_rule():
    result = play(battle_of(ask(0), roll, roll, ask(1)), RANDOM)
    assert (result.finished, result.winner, result.decisions, result.errors) == (True, None, 2, 0)
    assert result.rules_fired == {"toy.turns": 2}


def test_a_modifiers_rule_counts_as_fired():
    assert play(toy.battle(), ("normal", "normal")).rules_fired["toy.aim"] > 0


def test_a_stopped_game_is_unfinished_but_no_error():
    result = play(toy.battle(), RANDOM, stop_after=5)
    assert (result.finished, result.decisions, result.errors) == (False, 5, 0)


def test_an_exception_is_an_error():
    def broken(world):
        yield from ask(1)(world)
        raise KeyError("leg")

    result = play(battle_of(broken), RANDOM)
    assert (result.finished, result.errors, result.error) == (False, 1, "KeyError: 'leg'")


def test_a_refused_bot_is_an_error():
    def cheat(world, decision, stream):
        yield
        return Pick("z")

    battle = battle_of(ask(0))
    battle.ruleset.tactics = {"cheat": cheat}
    assert play(battle, ("cheat", "cheat")).error.startswith("RefusedError")


def test_a_battle_that_cannot_start_is_an_error(with_toy, monkeypatch):
    monkeypatch.setattr(type(toy.TOY), "muster", None)
    assert play_seed(toy.setup(), RANDOM, 3).errors == 1


def test_a_phase_that_never_ends_is_a_stall(monkeypatch):
    class Nag(System):
        name = "nag"

        def process(self, world):
            return ask(0)(world)

    monkeypatch.setattr(simulation, "MOST_DECISIONS_A_PHASE", 20)
    assert "over 20 decisions" in play(Battle(scripted(then=[Nag()]), toy.setup(), 1), RANDOM).error


def test_a_battle_that_never_ends_is_a_stall():
    ruleset = scripted()
    ruleset.turns = Turns(rule="", opening=(Phase("a", "", ()),), phases=(Phase("b", "", (Step("ask", ask(0)),)),))
    assert "has reached round 55" in play(Battle(ruleset, toy.setup(), 1), RANDOM).error


@pytest.mark.parametrize(
    ("rate", "interval"),
    [(Rate(50, 100), (0.4038, 0.5962)), (Rate(0, 10), (0, 0.2775)), (Rate(10, 10), (0.7225, 1)), (Rate(0, 0), (0, 1))],
)
def test_intervals_are_wilsons(rate, interval):
    assert rate.interval() == pytest.approx(interval, abs=1e-4)


def test_statistics_leave_out_unfinished_games():
    results = [
        Result(seed=0, finished=True, winner=1, rounds=6, rules_fired={"a": 2}),
        Result(seed=1, finished=True, rounds=4, rules_fired={"a": 1, "b": 1}),
        Result(seed=2, errors=1, rounds=2),
    ]
    assert [win_rate(results, winner) for winner in (0, 1, None)] == [Rate(0, 2), Rate(1, 2), Rate(1, 2)]
    assert final_rounds(results) == {4: 1, 6: 1}
    assert rules_fired(results) == {"a": 3, "b": 1}
