"""Set positions with a plainly right play, for `normal` and `baseline`."""

import pytest

from game import catalog
from game.bots.players import decide
from game.bots.search import CROWD
from game.engine.components import Objective, Placement
from game.geometry.plane import bearing, distance, turn
from game.rules.common.activation import ChooseUnit
from game.rules.titans.components import Aboard, Motion, Overwatch, Waist
from game.rules.titans.models import body_facing, how_moved
from game.rules.titans.tactics import trials
from tests.rules.titans.table import PhaseOver


def play_phase(table, phase, level="normal"):
    """The bot plays Blue's phase to its end. Returns its answers, other than its choices of unit."""
    table.other_dice()
    table.reach(phase)
    answers = []
    while table.decision and not isinstance(table.decision, PhaseOver):
        answer = decide(table.battle, level)
        answers += [] if isinstance(table.decision, ChooseUnit) else [answer]
        table.answer(answer)
    return answers


def test_normal_brings_a_target_on_its_flank_into_its_arcs(table):
    reaver = table.blue("reaver", at=(30, 20))
    enemy = table.orange("reaver", at=(32, 60))

    play_phase(table, "movement")

    towards = bearing(table.at(reaver), table.at(enemy))
    assert abs(turn(body_facing(table.world, reaver), towards)) <= 45


def test_normal_never_twists_so_far_that_it_falls(table):
    reaver = table.blue("reaver", at=(40, 36), speed="fast")
    table.orange("warhound", at=(20, 40))

    play_phase(table, "movement")

    assert abs(table.get(reaver, Waist).twist) <= 45


def test_normal_strips_shields_before_it_fires_the_big_gun(table):
    table.blue("warlord", at=(10, 36), weapons={"left-arm": "gatling-blaster", "right-carapace": "mega-bolter"})
    table.orange("warlord", at=(50, 36))

    order = [answer.settings["weapon"] for answer in play_phase(table, "shooting") if hasattr(answer, "settings")]

    assert order.index("left-arm") < order.index("right-arm")


def test_normal_aims_at_a_vital_location_once_the_shields_are_down(table):
    table.blue("reaver", at=(10, 36))
    table.orange("reaver", at=(40, 36), shields=0, taken={"legs": 50})

    assert play_phase(table, "shooting")[0].settings["aim"] == "legs"


def test_normal_keeps_its_blast_markers_off_its_own_troops(table):
    table.blue("leman-russ", at=(10, 36))
    table.blue("guard", at=(36.5, 36), facing=180)
    table.orange("orks", at=(40, 36))

    play_phase(table, "shooting")

    assert "battlecannon" not in table.text


@pytest.mark.parametrize(("mover", "answer"), [("reaver", "wait"), ("orks", "fire")])
def test_normal_keeps_its_overwatch_for_what_it_can_hurt(table, mover, answer):
    table.set(table.orange("guard", at=(40, 36)), Overwatch())
    unit = table.blue(mover, at=(20, 36))

    table.drag(unit, (23, 36))

    assert decide(table.battle, "normal").option == answer


def test_normal_stomps_infantry_in_its_way(table):
    table.blue("warhound", at=(20, 36), speed="combat")
    table.orange("terminators", at=(27, 36))
    table.objective((45, 36))

    play_phase(table, "movement")

    assert "titans.stomp.move" in table.cited


def test_normal_charges_a_gunner_with_a_better_fighter(table):
    slasher = table.blue("slasher", at=(20, 36), weapons={"right-arm": "mega-klaw"})
    table.orange("reaver", at=(36, 36))

    play_phase(table, "movement")

    assert how_moved(table.world, slasher) == "charge"


def test_normal_keeps_a_holofield_moving(table):
    revenant = table.blue("revenant", at=(20, 20), speed="combat")
    table.orange("warlord", at=(70, 36))

    play_phase(table, "movement")

    assert table.get(revenant, Motion).distance >= 20


def test_normal_walks_round_a_building_to_find_its_enemy(table):
    reaver = table.blue("reaver", at=(30, 36), speed="halted")
    table.terrain("building", at=(42, 36), size=(10, 20), height=25)
    table.orange("reaver", at=(56, 36), speed="halted")

    for _ in range(4):
        play_phase(table, "movement")
        table.next_turn()

    assert abs(table.at(reaver)[1] - 36) > 10


@pytest.mark.parametrize("level", ["normal", "baseline"])
def test_infantry_make_for_an_objective(table, level):
    guard = table.blue("guard", at=(20, 36))
    table.orange("guard", at=(90, 8))
    area = table.get(table.objective((20, 60)), Objective).area

    play_phase(table, "movement", level)

    assert distance(table.at(guard), area.at) <= 24 - 3.5


def test_normal_unloads_its_troops_at_the_objective(table):
    rhino = table.blue("rhino", at=(30, 36))
    marines = table.blue("marines", aboard=rhino)
    table.orange("guard", at=(90, 8))
    table.objective((38, 36))

    play_phase(table, "movement")

    assert not table.world.has(marines, Aboard)


def test_baseline_heads_for_the_nearest_enemy_and_fires_everything(table):
    reaver = table.blue("reaver", at=(10, 36))
    near = table.orange("reaver", at=(50, 36))
    table.orange("warhound", at=(90, 66))

    play_phase(table, "movement", "baseline")
    (shot,) = play_phase(table, "shooting", "baseline")

    assert table.get(reaver, Placement).at == pytest.approx((20, 36))
    assert (shot.piece, shot.settings) == (near, {})


def test_a_game_does_not_depend_on_what_earlier_games_have_cached():
    def digest(scenario):
        battle = catalog.new_battle(catalog.load_setup(scenario), 3)
        while battle.decision:
            battle.answer(decide(battle, "normal"))
        return battle.digest()

    digest("titans-gargants")
    warm = digest("titans-duel")
    trials._trials.clear()

    assert digest("titans-duel") == warm


def test_normal_finds_the_one_target_in_sight_behind_a_crowd_of_nearer_enemies(table):
    table.blue("leman-russ", at=(10, 36))
    table.terrain("building", (16, 21), size=(2, 26), height=12)
    for number in range(CROWD + 1):
        table.orange("rhino", at=(22 + 6 * (number % 4), 2 + 4.5 * (number // 4)))
    exposed = table.orange("rhino", at=(70, 36))

    assert play_phase(table, "shooting")[0].piece == exposed
