import re

import pytest

from game import api

pytestmark = pytest.mark.usefixtures("with_toy")


def test_the_manuals_example_runs(pytestconfig, tmp_path, monkeypatch):
    manual = (pytestconfig.rootpath / "docs" / "api.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(example, names)
    assert names["battle"].decision is None
    assert api.load("duel.json").log() == names["battle"].log()
    assert [name for name in api.__all__ if f"`{name}" not in manual] == []


def test_the_manual_lists_all_that_a_battle_and_a_decision_offer(pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "api.md").read_text(encoding="utf-8")
    battle = api.load("toy-scrap")
    public = [name for thing in (battle, battle.decision) for name in dir(thing) if not name.startswith("_")]
    assert [name for name in public if not re.search(rf"`{name}[`(]", manual)] == []


def test_a_script_meets_all_five_kinds_of_decision():
    assert "toy-scrap" in api.scenarios()
    battle, kinds = api.load("toy-scrap", seed=1), set()
    assert (battle.ruleset, battle.round, battle.winner) == ("toy", 0, None)
    while decision := battle.decision:
        kinds.add(decision.kind)
        assert decision.check(decision.candidates()[0]) is None
        battle.answer(battle.bot_answer())
    assert kinds == {"choose", "select", "allocate", "place", "path"}
    assert battle.log()[-1][0] == "toy.victory"
    with pytest.raises(api.RefusedError):
        battle.bot_answer()


@pytest.mark.parametrize(("answer", "why"), [(api.Spot((30, 5)), "wholly in its zone"), (api.Spot("x"), "well-formed")])
def test_check_and_answer_refuse_alike(answer, why):
    battle = api.load("toy-scrap")
    assert why in battle.decision.check(answer)
    with pytest.raises(api.RefusedError, match=why):
        battle.answer(answer)


def test_bad_names_raise_content_error():
    with pytest.raises(api.ContentError, match="unknown scenario"):
        api.load("nowhere")
    with pytest.raises(api.ContentError, match="not a bot"):
        api.load("toy-scrap").bot_answer("genius")


def test_a_script_sees_the_position():
    battle = api.load("toy-scrap", seed=1)
    anvil, sprocket, mangle, _ = battle.units()
    assert (anvil.side, anvil.name, anvil.points, anvil.strength) == (0, "Anvil", 100, 1)
    assert (mangle.pieces, sprocket.pieces) == ((api.Piece(mangle.id, (40, 18), 180),), ())
    assert (battle.table, battle.score, battle.decision.subject) == ((48, 36), (0, 0), sprocket.id)
    crate = battle.areas()[0]
    assert (crate.kind, crate.name, crate.at, crate.holder) == ("objective", "Crate", (24, 18), None)
    assert "bunker" in [area.kind for area in battle.areas()]


@pytest.mark.parametrize("source", ["titans-duel", "epic-mirror", "siege-outpost", "fleet-patrol"])
def test_pointing_at_an_enemy_gives_routes_and_shots_with_odds(source):
    battle, routes, odds = api.load(source, seed=1), 0, []
    while not (routes and odds):
        decision, units = battle.decision, battle.units()
        assert decision.subject in (None, *(unit.id for unit in units))
        enemies = [unit.pieces[0] for unit in units if unit.side != decision.player and unit.pieces]
        for answer in filter(None, map(decision.toward, enemies[:3])):
            routes += isinstance(answer, api.Route)
            odds = odds or decision.odds(answer, quick=True)
        battle.answer(battle.bot_answer("baseline"))
    assert sum(outcome.chance for outcome in odds) == pytest.approx(1)
    assert {outcome.harm for outcome in odds} <= {"none", "shield", "damage", "kill"}


def test_odds_of_an_illegal_answer_are_refused():
    decision = api.load("toy-scrap").decision
    assert decision.toward((5, 5), {"no such": "setting"}) is None
    with pytest.raises(api.RefusedError):
        decision.odds(api.Spot((30, 5)))


def test_a_plugged_in_bot_answers_for_its_own_side_only():
    asked = set()

    def copycat(battle):
        asked.add(battle.decision.player)
        return battle.bot_answer("normal")

    results = api.simulate("toy-scrap", ("random", copycat), games=3, seed=4)
    assert results == api.simulate("toy-scrap", ("random", "normal"), games=3, seed=4)
    assert ([result.seed for result in results], asked) == ([4, 5, 6], {1})
    for players in ("normal", ("normal",), ("normal", "human"), ("normal", None)):
        with pytest.raises(api.ContentError):
            api.simulate("toy-scrap", players)
