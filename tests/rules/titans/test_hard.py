"""`hard` and `easy`: their measure of fire, their reasons, and the appraisal of a player's answers."""

from random import Random

import pytest
from msgspec.structs import replace

from game import catalog
from game.bots.players import decide, think
from game.engine.answers import Pick, Route, Spot
from game.practice.puzzles import Attempt, solves
from game.rules.common.activation import END, ChooseUnit
from game.rules.titans.components import Waist
from game.rules.titans.hooks.puzzles import PUZZLES
from game.rules.titans.tactics import trials
from game.rules.titans.tactics.foresight.attrition import Fire, harm
from game.slices import finished
from tests.rules.titans.test_bots import play_phase

LASER, BOLTER = Fire(47, "class-5-laser", True, 1, 2, ""), Fire(11, "mega-bolter", True, 1, 2, "")


def appraised(table, answer):
    return finished(table.ruleset.appraise(table.world, table.decision, answer))


def test_a_volley_is_worth_more_with_the_light_gun_first(table):
    gargant = table.orange("gargant", at=(50, 36), shields=1)

    assert harm(table.world, gargant, (BOLTER, LASER)) > harm(table.world, gargant, (LASER, BOLTER))


def test_a_volley_is_worth_its_chance_to_hit(table):
    reaver = table.orange("reaver", at=(50, 36), shields=0)

    on_twos, on_sixes = (harm(table.world, reaver, (replace(LASER, need=need),)) for need in (2, 6))

    assert on_twos == pytest.approx(5 * on_sixes, rel=0.001)


def test_a_gun_too_weak_to_wound_is_worth_nothing(table):
    reaver = table.orange("reaver", at=(50, 36), shields=0)

    assert harm(table.world, reaver, (Fire(2, "heavy-bolter", False, 5, 2),)) == 0


def test_no_volley_is_worth_more_than_its_target(table):
    warhound = table.orange("warhound", at=(50, 36))

    assert 1100 < harm(table.world, warhound, (replace(LASER, count=20),)) <= 760 + 210 + 190


def test_hard_sends_two_titans_fire_at_one_target(table):
    table.blue("warhound", at=(20, 20))
    table.blue("warhound", at=(20, 50))
    table.orange("reaver", at=(50, 20))
    battered = table.orange("reaver", at=(50, 50), shields=1, taken={"legs": 30})
    table.reach("shooting")

    targets = []
    for hound in table.decision.options:
        table.select(hound.id, "shooting")
        targets.append(decide(table.battle, "hard").piece)

    assert targets == [battered, battered]


def test_hard_does_not_fire_markers_at_its_own_troops(table):
    table.blue("leman-russ", at=(10, 36))
    table.blue("guard", at=(36.5, 36), facing=180)
    table.orange("orks", at=(40, 36))

    play_phase(table, "shooting", "hard")

    assert "lascannon" in table.text
    assert "battlecannon" not in table.text


def test_hard_never_twists_so_far_that_it_falls(table):
    reaver = table.blue("reaver", at=(40, 36), speed="fast")
    table.orange("warhound", at=(20, 40))

    play_phase(table, "movement", "hard")

    assert abs(table.get(reaver, Waist).twist) <= 45


def test_hard_keeps_out_of_the_range_that_the_enemy_will_have_after_its_move(table):
    hound = table.blue("warhound", at=(30, 36), weapons={"left-arm": "class-3-laser"})
    table.orange("warhound", at=(88, 36), speed="halted", weapons={"right-arm": "mega-bolter"})

    play_phase(table, "movement", "hard")

    # Its lasers reach 60", and the mega-bolters 40" after a move of 6".
    assert 46 < 88 - table.at(hound)[0] - 5 <= 60


def test_easy_fires_everything_at_the_nearest_enemy(table):
    reaver = table.blue("reaver", at=(10, 36))
    near = table.orange("reaver", at=(40, 28))
    table.orange("reaver", at=(55, 46), shields=0)
    table.select(reaver, "shooting")

    assert decide(table.battle, "easy") == Spot(piece=near)


def test_appraisal_ranks_shots_and_holding_fire(table):
    reaver = table.blue("reaver", at=(10, 36))
    shielded, bare = table.orange("reaver", at=(40, 28)), table.orange("reaver", at=(45, 46), shields=0)
    table.select(reaver, "shooting")

    best, poor, none = (appraised(table, each) for each in (Spot(piece=bare), Spot(piece=shielded), Pick("hold")))

    assert best > poor > none == 0


def test_appraisal_counts_the_shots_left_when_the_phase_is_ended(table):
    reaver = table.blue("reaver", at=(10, 36))
    table.orange("reaver", at=(45, 36), shields=0)
    table.reach("shooting")

    assert appraised(table, Pick(reaver)) - appraised(table, Pick(END)) > 300


def test_appraisal_prefers_ten_inches_to_more_or_less(table):
    reaver = table.blue("reaver", at=(10, 36), speed="combat")
    table.orange("reaver", at=(55, 36))
    table.select(reaver)

    short, exact, fast = (appraised(table, Route(((10 + length, 36),))) for length in (9, 10, 11))

    assert exact > max(short, fast)


def test_appraisal_takes_a_fatal_twist_for_the_loss_of_the_titan(table):
    reaver = table.blue("reaver", at=(10, 20), speed="combat")
    table.orange("reaver", at=(30, 60))
    table.move(reaver, (20, 20))
    table.select(reaver)

    assert appraised(table, Spot(facing=45)) - appraised(table, Spot(facing=70)) > 2000


@pytest.mark.parametrize("scenario", ["titans-dreadnoughts", "titans-eldar"])
def test_every_level_answers_and_explains_wherever_random_play_leads(scenario):
    setup = catalog.load_setup(scenario)
    battle = catalog.new_battle(replace(setup, scenario=replace(setup.scenario, options={"deploy": True})), 1)
    stream, asked = Random(1), set()
    while decision := battle.decision:
        answer, kind = decide(battle, "random"), (type(decision), getattr(decision, "activity", ""))
        if kind not in asked or stream.random() < 0.03:
            asked.add(kind)
            for level in ("easy", "normal", "hard"):
                thought = finished(think(battle, level))
                assert decision.check(thought.answer) is None
                assert thought.reason or (isinstance(decision, ChooseUnit) and level != "hard")
            worth = finished(battle.ruleset.appraise(battle.world, decision, answer))
            assert worth is None or abs(worth) < 20_000
        battle.answer(answer)


def test_a_hard_game_does_not_depend_on_what_earlier_games_have_cached():
    def reasons(seed):
        battle, found = catalog.new_battle(catalog.load_setup("titans-duel"), seed), []
        for _ in range(6):
            found.append(finished(think(battle, "hard")))
            battle.answer(found[-1].answer)
        return found

    reasons(2)
    warm = reasons(1)
    trials._trials.clear()

    assert reasons(1) == warm


def test_most_puzzles_defeat_baseline():
    ruleset = catalog.rulesets()["titans"]

    assert sum(solves(ruleset, puzzle, "baseline") for puzzle in PUZZLES) <= 3


@pytest.mark.parametrize(("length", "solved"), [(9, False), (10, True), (11, False)])
def test_the_stride_puzzle_takes_ten_inches_exactly(length, solved):
    attempt = Attempt(catalog.rulesets()["titans"], next(each for each in PUZZLES if each.id == "titans-stride"))

    attempt.answer(Route(((12 + length, 24),)))
    attempt.answer(Pick(END))

    assert attempt.solved is solved
