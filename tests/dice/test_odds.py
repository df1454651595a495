import pytest
from icepool import Die, d, d6

from game.dice.expressions import parse
from game.dice.odds import estimate, sampled, work_out
from game.dice.rolls import Check, Direction, Total
from game.engine.events import Note

START = (2, 0)  # shields, damage


def shot(state):
    shields, damage = state
    if not (yield from Check("Hit", "", 3)):
        return state
    yield Note("", "Notes are not rolls")
    if shields:
        return shields - (yield from Check("Strip", "", 4)), damage
    return 0, damage + (yield from Total("Damage", "", parse("2D3")))


def scatter(state):
    return (yield from Direction("Scatter", "")) <= 90


def by_icepool(shots):
    def one(shields, damage):
        if shields:
            hit = (d6 >= 4).if_else(Die([(shields - 1, damage)]), Die([(shields, damage)]))
        else:
            hit = (2 @ d(3)).map(lambda total: (0, damage + total))
        return (d6 >= 3).if_else(hit, Die([(shields, damage)]))

    die = Die([START]).map(one, star=True, repeat=shots)
    return {state: float(die.probability(state)) for state in die}


def test_the_enumerator_matches_icepool_after_every_shot():
    odds = work_out(START, [shot] * 5)
    assert odds.exact
    assert list(odds.stages) == [pytest.approx(by_icepool(shots)) for shots in range(1, 6)]


def test_measures_sum_over_states():
    odds = work_out(START, [shot] * 2)
    # Each shot strips a shield one time in three.
    assert odds.of(lambda state: state[0]) == pytest.approx({2: 4 / 9, 1: 4 / 9, 0: 1 / 9})
    assert odds.mean(lambda state: state[0], stage=0) == pytest.approx(5 / 3)


def test_the_sampler_agrees_with_the_enumerator_and_repeats():
    exact, rough = work_out(START, [shot] * 5), sampled(START, [shot] * 5, 10_000)
    assert not rough.exact
    assert rough.stages[-1].keys() <= exact.stages[-1].keys()
    for state, chance in exact.stages[-1].items():
        assert rough.stages[-1].get(state, 0) == pytest.approx(chance, abs=0.015)
    assert sampled(START, [shot] * 5, 100) == sampled(START, [shot] * 5, 100)


def test_past_the_budget_the_odds_are_sampled():
    odds = work_out(START, [shot] * 5, budget=10, samples=500)
    assert not odds.exact
    assert sum(odds.stages[-1].values()) == pytest.approx(1)


def test_an_estimate_starts_rough_and_ends_exact():
    reports = [odds for odds in estimate(START, [shot] * 3) if odds]
    assert [(odds.exact, odds.final) for odds in reports] == [(False, False), (True, True)]
    assert reports[-1].stages[-1] == pytest.approx(by_icepool(3))


@pytest.mark.parametrize("samples", [100, 250, 251, 10_000])
def test_only_the_last_estimate_of_a_scatter_is_final(samples):
    *earlier, last = [odds for odds in estimate(False, [scatter], samples) if odds]
    assert not any(odds.final for odds in earlier)
    assert (last.final, last.exact) == (True, False)
    assert last.of(bool)[True] == pytest.approx(0.25, abs=1.5 / samples**0.5)
