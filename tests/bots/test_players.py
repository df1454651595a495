from game import catalog
from game.bots.players import Thought, decide, for_the_log
from game.engine.answers import Pick


def test_the_log_gives_a_rule_for_who_goes_next_once_and_names_who_stands_still():
    battle, logged = catalog.open_battle("fleet-patrol", 3).battle, []
    for _ in range(3):
        answer = decide(battle, "baseline")
        ship = next(option.label for option in battle.decision.options if option.id == answer.option)
        logged.append(for_the_log(battle, Thought(answer, f"Takes {ship} next, as the biggest")))
        battle.answer(answer, logged[-1])
        stay = Pick(next(it.id for it in battle.decision.exits if it.label == "Hold course"))
        assert for_the_log(battle, Thought(stay, "Nothing is near")) == f"Nothing is near ({ship})"
        assert for_the_log(battle, Thought(stay, f"{ship} waits")) == f"{ship} waits"
        battle.answer(stay)
    assert [bool(reason) for reason in logged] == [True, False, False]
