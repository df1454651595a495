import math

import pytest

from game.dice.streams import SeededDice
from game.engine.answers import Pick, Spot
from game.engine.components import Clock
from game.engine.overlays import Area
from game.rules.fleet.components import Hull, Torpedoes
from game.rules.fleet.orders import CARRY_ON, AskBrace
from tests.rules.scene import ORANGE

pytestmark = pytest.mark.rule("fleet.base.torpedoes")


@pytest.fixture
def lunar(table):
    return table.blue("lunar", (10, 24))


def test_a_salvo_flies_12_inches_in_both_players_ordnance_phases_and_off_the_table(table, lunar):
    salvo = table.launch(lunar, (20, 24))

    table.reach("ordnance")
    assert table.at(salvo) == pytest.approx((22, 24))
    tracks = [mark.geometry.bounds for mark in table.ruleset.marks(table.world) if isinstance(mark, Area)]
    assert tracks == [pytest.approx((22, 23.5, 34, 24.5)), pytest.approx((22, 23.5, 46, 24.5))]
    table.reach("ordnance", ORANGE)
    assert table.at(salvo) == pytest.approx((34, 24))
    for _ in range(2):
        table.reach("ordnance", ORANGE)
    assert table.salvoes == ()


def test_launching_is_within_the_arc_and_again_only_after_reload_ordnance(table, lunar):
    table.orange("murder", (10, 14))
    assert "loaded" in table.refusal(table.order, lunar, "reload").text
    assert "within their arc" in table.refusal(table.launch, lunar, (15, 30)).text
    table.launch(lunar, (15, 29))

    table.reach("shooting")
    assert "Reload" in table.refusal(table.launch, lunar, (20, 24)).text
    table.dice(leadership=[1, 1])
    table.order(lunar, "reload")
    table.move(lunar, (14, 24))

    assert table.get(table.launch(lunar, (20, 24)), Torpedoes).strength == 6


@pytest.mark.parametrize(("order", "strength"), [("brace", 3), ("all-ahead-full", 6), ("burn-retros", 6)])
def test_of_the_orders_only_bracing_halves_a_salvo(table, lunar, order, strength):
    table.adjust(lunar, order=order)
    assert table.get(table.launch(lunar, (20, 24)), Torpedoes).strength == strength


def test_turrets_fire_first_hits_pass_shields_and_the_rest_fly_on_at_friends_too(table, lunar):
    enemy, friend = table.orange("murder", (15, 24)), table.blue("lunar", (19, 25.1), facing=90)
    table.dice(turrets=[4, 3, 1, 1], to_hit=[5, 6, 4, 1, 1, 5, 1, 1])

    salvo = table.launch(lunar, (20, 24))
    table.reach("ordnance")

    assert (table.hits(enemy), table.hits(friend), table.markers) == (6, 7, ())
    assert (table.thrown(), table.get(salvo, Torpedoes).strength) == ([5, 3], 2)


def test_a_salvo_is_an_inch_wide_and_meets_the_armour_that_it_strikes(table, lunar):
    table.orange("murder", (14, 25.2))
    table.orange("lunar", (18, 24))
    table.dice(turrets=[1, 1], to_hit=[5] * 6)

    table.launch(lunar, (20, 24))
    table.reach("ordnance")

    assert [event.text for event in table.rolls("to hit")] == ["Torpedoes: to hit 6"]


def test_a_salvo_that_stops_on_a_base_does_not_attack_it_twice(table, lunar):
    table.orange("murder", (22, 24))
    table.dice(turrets=[1, 1], to_hit=[1] * 6)

    table.launch(lunar, (20, 24))
    table.reach("end", ORANGE)

    assert table.thrown() == [6]


def test_a_ship_that_sails_into_a_salvo_is_attacked(table, lunar):
    enemy = table.orange("murder", (22, 19), facing=90)
    table.launch(lunar, (20, 24))
    table.dice(turrets=[1, 1], to_hit=[5, 1, 1, 1, 1, 1])

    table.move(enemy, (22, 28))

    assert (table.hits(enemy), table.at(enemy)) == (7, (22, 28))


@pytest.mark.parametrize(("facing", "goal", "attacks"), [(180, (17.7, 24), 1), (90, (22.7, 29), 0)])
def test_a_ship_just_ahead_of_a_salvo_is_attacked_only_if_it_sails_on_into_it(table, lunar, facing, goal, attacks):
    enemy = table.orange("murder", (22.7, 24), facing=facing)
    table.launch(lunar, (20, 24))
    table.other_dice(1)

    table.move(enemy, goal)

    assert table.thrown() == [6] * attacks


def test_a_ship_that_pulls_ahead_of_a_salvo_that_missed_it_is_attacked_again(table, lunar):
    enemy = table.orange("murder", (22, 24), facing=0)
    table.launch(lunar, (20, 24))
    table.other_dice(1)

    table.move(enemy, (28, 24))
    assert table.thrown() == [6]
    table.reach("ordnance", ORANGE)

    assert table.thrown() == [6, 6]


def test_salvoes_that_meet_are_both_lost(table, lunar):
    enemy = table.orange("lunar", (30, 24))
    table.launch(lunar, (20, 24))
    table.launch(enemy, (20, 24))

    table.reach("ordnance", ORANGE)

    assert (table.salvoes, table.hits(enemy), table.hits(lunar)) == ((), 8, 8)


@pytest.mark.parametrize(("face", "left"), [(5, 1), (6, 0)])
def test_blast_markers_set_a_salvo_off_on_one_roll_of_6(table, lunar, face, left):
    table.marker((14, 24), (17, 24))
    table.dice(set_torpedoes_off=face)

    table.launch(lunar, (20, 24))
    table.reach("ordnance")

    assert len(table.salvoes) == left


@pytest.mark.parametrize(("faces", "left"), [([5, 5], 1), ([1, 6], 0)])
def test_guns_fire_at_a_salvo_in_column_e_and_one_6_destroys_it(table, lunar, faces, left):
    enemy = table.orange("murder", (22, 14))
    salvo = table.launch(lunar, (20, 24))
    table.dice(to_hit=faces)

    table.fire(enemy, salvo)

    assert len(table.salvoes) == left


def test_a_launch_through_a_friend_warns_first(table, lunar):
    table.blue("sword", (16, 24))
    preview = table.select(lunar, "shooting").preview(Spot((20, 24), settings=table.settings(lunar, "Torpedoes")))
    assert "your own Sword" in preview.warning


def launch_preview(table, ship, towards):
    return table.select(ship, "shooting").preview(Spot(towards, settings=table.settings(ship, "Torpedoes")))


@pytest.mark.parametrize(("facing", "need"), [(180, 6), (90, 4)])
def test_a_launch_shows_the_armour_that_it_will_meet_and_its_odds(table, facing, need):
    cobra = table.blue("cobra", (10, 24))
    table.orange("gorehound", (18, 24), facing=facing)

    preview = launch_preview(table, cobra, (18, 24))

    assert f"need {need}" in next(line.value for line in preview.lines if "shields" in line.label)
    miss = (need - 1) / 6  # its one turret stops one of the two torpedoes half the time
    assert preview.lines[-1].value == f"{1 - (miss + miss**2) / 2:.0%}"
    assert float(preview.total.value) == pytest.approx(1.5 * (1 - miss), abs=0.051)


def test_a_launch_foresees_meeting_a_friendly_salvo_that_flies_before_it(table, lunar):
    cobra = table.blue("cobra", (22, 14), facing=90)
    table.launch(lunar, (22, 24))

    assert any("both are lost" in line.label for line in launch_preview(table, cobra, (22, 24)).lines)

    table.launch(cobra, (22, 24))
    table.reach("ordnance")
    assert not table.salvoes


@pytest.mark.rule("fleet.base.torpedoes")
@pytest.mark.parametrize(("facing", "need"), [(90, 5), (180, 6)])
def test_a_launchs_forecast_agrees_with_the_rules_and_with_sampled_play(table, facing, need):
    ship, target = table.blue("lunar", (10, 24)), table.orange("retribution", (20, 24), facing=facing)
    launch = Spot((20, 24), settings=table.settings(ship, "Torpedoes"))
    preview = table.select(ship, "shooting").preview(launch)
    promised = next(line.value for line in preview.lines if line.label.endswith("At least one hit"))
    # Four turrets each stop one of the six on 4+, and the rest roll against the armour.
    hits = (7 - need) / 6
    chance = 1 - sum(math.comb(4, stopped) / 16 * (1 - hits) ** (6 - stopped) for stopped in range(5))
    assert (preview.target, promised, preview.total.value) == (target, f"{chance:.0%}", f"{4 * hits:.1f}")

    trials, scored = 300, []
    for trial in range(trials):
        fork = table.battle.fork(SeededDice(f"trial {trial}"))
        fork.answer(launch)
        while fork.world.the(Clock).phase != "end":
            fork.answer(Pick(CARRY_ON) if isinstance(fork.decision, AskBrace) else fork.decision.candidates()[-1])
        (roll,) = (event for event in fork.history.events if event.text.startswith("Torpedoes: to hit"))
        scored.append(sum(die.face >= need for die in roll.dice))
        assert (fork.world.get(target, Hull).hits < 12) == bool(scored[-1])

    # Three standard errors.
    assert sum(map(bool, scored)) / trials == pytest.approx(chance, abs=0.09)
    assert sum(scored) / trials == pytest.approx(4 * hits, abs=0.18)
