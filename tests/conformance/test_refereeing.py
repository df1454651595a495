from random import Random

import pytest

from game import catalog
from game.bots.players import decide
from game.engine.history import Refereed
from game.saves import read_save, write_save
from tests.conformance.rulings import meddle, overlapping, play_until_open


@pytest.mark.rule("game.referee")
@pytest.mark.parametrize("scenario", ["titans-dreadnoughts", "epic-imperator", "siege-outpost", "fleet-patrol"])
def test_after_random_rulings_a_battle_undoes_saves_loads_and_is_played_out(scenario, tmp_path):
    battle, chance, undone = catalog.open_battle(scenario, 5).battle, Random(5), 0
    for _ in range(6):
        if not play_until_open(battle, "random", chance.randint(1, 6)):
            break
        before, overlaps = battle.fork(battle.dice), overlapping(battle.world)
        before.go_to(before.history.marks[-1].tape)
        if meddle(battle, chance, 4) and isinstance(battle.history.tape[-1], Refereed):
            assert overlapping(battle.world) <= overlaps
            copy = battle.fork(battle.dice)
            copy.undo(0)
            assert (copy.digest(), copy.history) == (before.digest(), before.history)
            undone += 1
    assert undone
    write_save(tmp_path / "save.json", battle, None)
    loaded = read_save(tmp_path / "save.json", catalog.rulesets()).battle
    assert (loaded.digest(), loaded.history, loaded.notice) == (battle.digest(), battle.history, "")
    while loaded.decision:
        loaded.answer(decide(loaded, "baseline"))
    assert loaded.outcome
