"""The fight and its result. Charges and counter-charges are in test_charges.py."""

import pytest

from game.engine.answers import Shares
from game.rules.epic.actions import Consolidation
from game.rules.epic.assault.choices import SplitDice
from game.rules.epic.movement.moves import Withdrawal
from tests.rules.epic.staging import everyone_misses, file_of

pytestmark = pytest.mark.rule("epic.base.assault")


@pytest.fixture(autouse=True)
def _nobody_counter_charges(table):
    table.always["epic.counter"] = "no"


def engage(table, attackers):
    """From where they stand."""
    table.order(attackers, "engage")
    table.pick("stay")


def thrown(table):
    """Each handful of attack dice: its words, and how many."""
    return [(e.text, len(e.dice)) for e in table.events if e.dice and ("firefight" in e.text or "combat" in e.text)]


def bonuses(table):
    return [{each.label: each.value for each in event.modifiers} for event in table.rolls("result")]


def lines(table, attackers=3, defenders=3, **keys):
    """Marines' profiles in a Guard army, 10cm apart."""
    ours = table.blue({"tactical": attackers}, spots=file_of(attackers, 50), name="Ours")
    return ours, table.orange({"tactical": defenders}, spots=file_of(defenders, 63), name="Theirs", **keys)


def test_one_die_each_cc_in_contact_ff_within_15cm_and_nothing_beyond(table):
    boyz = table.blue({"boyz": 3}, spots=[(57, 60), (42, 60), (41, 64)], markers=2)
    table.orange({"devastator": 1}, (60, 60))
    everyone_misses(table)
    engage(table, boyz)
    assert thrown(table)[:3] == [
        ("Boyz: close combat 4+", 1),
        ("Boyz: firefight 6", 1),
        ("Devastator: close combat 5+", 1),
    ]


def test_a_firefight_needs_a_line_of_fire(table):
    table.terrain("building", (56, 60), size=(2, 20))
    ours, _ = lines(table, 2, 1)
    everyone_misses(table)
    engage(table, ours)
    assert thrown(table) == []


def test_there_is_no_assault_from_beyond_15cm(table):
    ours = table.blue({"tactical": 1}, (41.5, 60))
    table.orange({"tactical": 1}, (60, 60))
    engage(table, ours)
    assert "there is no assault" in table.text


def test_the_dead_strike_back_and_only_the_defenders_have_cover(table):
    table.terrain("bunker", (56, 60), size=(20, 9), height=0)
    ours, theirs = lines(table, 1, 1)
    table.orange({"rhino": 1}, (170, 10))
    table.blue({"rhino": 1}, (10, 10))
    table.dice(firefight=[4, 4], saves=[2, 3])
    engage(table, ours)
    assert [event.text[-2:] for event in table.rolls("saves")] == ["3+", "4+"]
    assert not table.living(ours) and not table.living(theirs)
    assert "Theirs wins" in table.text


def test_an_attack_stalls_when_its_engaged_units_die_and_spare_hits_go_no_further(table):
    ours = table.blue({"guard-infantry": 3}, spots=[(43, 60), (38, 60), (34, 60)])
    table.orange({"tactical": 2}, spots=file_of(2, 60))
    table.dice(guardsmen_firefight=1, tactical_firefight=[6, 6])
    engage(table, ours)
    assert len(table.living(ours)) == 2
    assert table.broken(ours) and not table.rolls("result")


def test_killing_every_defender_wins_with_no_roll(table):
    ours, _ = lines(table, 2, 1)
    table.orange({"rhino": 1}, (170, 10))
    table.dice(ours_firefight=[4, 1], theirs_firefight=1, saves=1)
    engage(table, ours)
    assert isinstance(table.decision, Consolidation)
    assert "can move 5cm" in table.refusal(table.move, (56, table.at(table.units(ours)[0])[1])).text


def test_the_result_its_extra_hits_and_the_winners_markers(table):
    ours, theirs = lines(table, 6, 6, markers=1)
    table.dice(ours_firefight=[4, 4, 1, 1, 1, 1], theirs_firefight=[4, 1, 1, 1, 1, 1], saves=[1, 1, 1])
    table.dice(ours_result=[1, 2], theirs_result=[4, 3])
    engage(table, ours)
    assert bonuses(table) == [
        {"Kills": 2, "Outnumbers": 1, "No blast markers": 1, "Fewer blast markers": 1},
        {"Kills": 1},
    ]
    assert "7 against 5" in table.text
    assert (len(table.living(theirs)), table.broken(theirs), table.markers(ours)) == (2, True, 1)
    assert isinstance(table.decision, Withdrawal)
    table.drag((100, 60))
    assert isinstance(table.decision, Consolidation)


@pytest.mark.parametrize(("attackers", "bonus"), [(2, None), (4, 1), (5, 2)])
def test_outnumbering(table, attackers, bonus):
    ours, _ = lines(table, attackers, 2)
    table.dice(result=[6, 6, 1, 1])
    everyone_misses(table)
    table.orange({"rhino": 1}, (170, 10))
    engage(table, ours)
    assert bonuses(table)[0].get("Outnumbers") == bonus


def test_a_tie_is_fought_again_and_the_kills_add_up(table):
    ours, _ = lines(table, 4, 5)
    table.dice(ours_firefight=[4, 1, 1, 1, 4, 1, 1, 1], result=[2, 2, 3, 3, 2, 2, 3, 3])
    everyone_misses(table)
    engage(table, ours)
    assert [each.get("Kills") for each in bonuses(table)] == [1, None, 2, None]
    assert "Ours wins" in table.text


def test_after_a_tie_the_attacker_counter_charges_first(table):
    del table.always["epic.counter"]
    ours, _ = lines(table)
    table.dice(result=[3] * 4)
    everyone_misses(table)
    engage(table, ours)
    asked = []
    for _ in range(3):
        asked.append(table.decision.player)
        table.pick("no")
    assert asked == [1, 0, 1]


def test_friends_within_15cm_support_unless_broken_or_marched_and_share_a_defeat(table):
    ours, _ = lines(table, 3, 4)
    near = table.orange({"devastator": 2}, spots=[(50, 79), (50, 86)], name="Near")
    broken = table.orange({"devastator": 1}, (50, 41), name="Broken", broken=True)
    marched = table.orange({"devastator": 1}, (34, 60), name="Marched")
    table.order(marched, "march")
    table.pick("stay")
    table.dice(result=[6, 6, 1, 1])
    everyone_misses(table)
    engage(table, ours)
    assert thrown(table)[2:] == [("Near: firefight in support 3+", 1)]
    assert (table.markers(near), table.markers(marched), len(table.living(broken))) == (1, 0, 1)


def test_support_that_kills_the_engaged_attackers_does_not_stall_the_attack(table):
    ours = table.blue({"guard-infantry": 3}, spots=[(43, 60), (38, 60), (34, 60)])
    table.orange({"tactical": 1}, (60, 60))
    table.orange({"devastator": 1}, (47, 72))
    table.dice(in_support=6, result=[6, 6, 1, 1])
    everyone_misses(table)
    engage(table, ours)
    assert "Guardsmen wins" in table.text


def test_a_broken_loser_is_wiped_out_with_its_passengers(table):
    ours = table.blue({"tactical": 3}, spots=file_of(3, 50))
    theirs = table.orange({"rhino": 2, "tactical": 4}, (62, 60), mounted=True, broken=True)
    table.orange({"rhino": 1}, (170, 10))
    table.dice(result=[6, 6, 1, 1], saves=[6] * 4)
    everyone_misses(table)
    engage(table, ours)
    assert not table.living(theirs)


def test_the_loser_withdraws_before_a_winner_that_its_losses_break(table):
    ours, theirs = lines(table, 2, 3)
    table.dice(theirs_firefight=[4, 1, 1], result=[6, 6, 2, 2])
    everyone_misses(table)
    engage(table, ours)
    assert "Ours wins" in table.text
    assert table.broken(ours) and table.decision.subject == theirs


def test_a_broken_winner_takes_nothing_for_its_losses(table):
    ours, theirs = lines(table, 3, 6, broken=True)
    table.dice(ours_firefight=[4, 1, 1], result=[1, 1, 6, 6])
    everyone_misses(table)
    table.blue({"rhino": 1}, (10, 10))
    engage(table, ours)
    assert "Theirs wins" in table.text
    assert len(table.living(theirs)) == 5


def test_passengers_killed_in_a_wreck_count_as_kills(table):
    ours = table.blue({"tactical": 1}, (50, 60), name="Ours")
    table.orange({"rhino": 2, "tactical": 4}, (62, 60), mounted=True)
    table.dice(ours_firefight=4, result=[6, 6, 1, 1])
    everyone_misses(table)
    engage(table, ours)
    assert bonuses(table)[0]["Kills"] == 3


def test_overwatch_may_fire_at_a_withdrawal_and_at_a_consolidation(table):
    ours, _ = lines(table, 4, 6)
    for watcher in table.blue({"devastator": 1}, (70, 90)), table.orange({"devastator": 1}, (40, 25)):
        table.order(watcher, "overwatch")
    table.dice(result=[4, 4, 1, 1])
    everyone_misses(table)
    engage(table, ours)
    table.drag((77, 60))
    assert (table.decision.player, "on overwatch" in table.decision.prompt) == (0, True)
    while not isinstance(table.decision, Consolidation):
        table.pick("hold-fire")
    table.drag((46, 60))
    assert (table.decision.player, "on overwatch" in table.decision.prompt) == (1, True)


def titan_among_boyz(table):
    titan = table.blue("reaver", (50, 60))
    return titan, table.orange({"boyz": 4}, spots=[(55.25, 60), (62, 56), (62, 60), (62, 64)])


@pytest.mark.rule("epic.base.war-engines")
def test_a_war_engine_splits_its_dice_between_those_in_contact_and_the_rest(table):
    titan, boyz = titan_among_boyz(table)
    table.dice(reaver_close_combat=[3] * 4, reaver_firefight=[3, 1], result=[1, 1, 6, 6])
    everyone_misses(table)
    engage(table, titan)
    assert isinstance(table.decision, SplitDice)
    assert "add up to 6" in table.refusal(table.answer, Shares({"cc": 4, "ff": 3})).text
    table.answer(Shares({"cc": 4, "ff": 2}))
    assert bonuses(table)[0]["Kills"] == 2
    assert table.units(boyz)[0] not in table.living(boyz)


@pytest.mark.rule("epic.base.war-engines")
def test_a_war_engines_firefight_hits_spare_those_in_contact(table):
    titan, _ = titan_among_boyz(table)
    table.dice(reaver_firefight=[6] * 6, result=[1, 1, 6, 6])
    everyone_misses(table)
    engage(table, titan)
    table.answer(Shares({"ff": 6}))
    assert bonuses(table)[0]["Kills"] == 3


@pytest.mark.rule("epic.base.war-engines")
def test_close_combat_passes_shields_and_a_firefight_does_not(table):
    titan, boyz = titan_among_boyz(table)
    table.dice(boyz_close_combat=4, boyz_firefight=[6, 6, 1], result=[1, 1, 6, 6])
    everyone_misses(table)
    table.blue({"rhino": 1}, (10, 10))
    table.order(boyz, "engage")
    table.pick("stay")
    table.answer(Shares({"cc": 6}))
    assert (table.damage(titan), table.shields(titan)) == (1, 2)


@pytest.mark.rule("epic.base.war-engines")
def test_close_combat_does_not_pass_the_shields_of_an_engine_that_nobody_touches(table):
    screen, titan = table.orange({"guard-infantry": 1}, (60, 60)), table.orange("warhound", (69, 60))
    boyz = table.blue({"boyz": 2}, spots=file_of(2, 50))
    table.dice(boyz_close_combat=[6, 6], result=[1, 1, 6, 6])
    everyone_misses(table)
    table.order(boyz, "engage")
    table.charge(screen, mingled="together", style="close")
    assert (table.damage(titan), table.shields(titan), table.living(screen)) == (0, 1, ())


@pytest.mark.rule("epic.base.war-engines")
def test_a_withdrawing_war_engine_takes_a_point_for_each_enemy_left_within_15cm(table):
    ours = table.blue({"tactical": 2}, spots=file_of(2, 50))
    tank = table.orange({"shadowsword": 1}, (62, 60))
    table.dice(result=[2, 2, 1, 1, 3, 3, 1, 1])
    everyone_misses(table)
    engage(table, ours)
    assert table.damage(tank) == 1  # a tie, then beaten by one
    table.drag((64, 60))
    assert table.damage(tank) == 3


def test_the_odds_before_the_charge_are_those_of_the_dice(table):
    """One Guardsman each: FF 5+ and no save. A defender's hit wins, as does a lone attacker's; else it is even."""
    ours, theirs = table.blue({"guard-infantry": 1}, (40, 60)), table.orange({"guard-infantry": 1}, (64, 60))
    decision = table.order(ours, "engage")
    preview = decision.preview(decision.plot([table.at(theirs)], None, {"style": "firefight"}))
    assert {line.label: line.value for line in preview.lines}["Your dice"] == "1 FF"
    *_, chart = preview.forecast.work()
    tie = sum((2 * face - 1) ** 2 for face in range(1, 7)) / 36**2
    wins = (2 / 9 + 4 / 9 * (1 - tie) / 2) / (1 - 4 / 9 * tie)
    assert chart.bars[0].chance == pytest.approx(wins, abs=0.035)
