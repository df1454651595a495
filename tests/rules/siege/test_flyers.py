import pytest

from game.engine.answers import Spot
from game.engine.components import Placement
from game.rules.siege.components import Reserve, Zooming
from tests.rules.scene import BLUE, ORANGE, PhaseOver

HIT = 6  # on the scatter die
flyers = pytest.mark.rule("siege.base.flyers")


def zooming(table, profile, at, **keys):
    flyer = table.blue(profile, at, **keys)
    table.set(flyer, Zooming())
    return flyer


@flyers
def test_a_flyer_zooms_straight_for_18_to_36_inches_after_a_quarter_turn(table):
    flyer = zooming(table, "thunderbolt", (30, 30))
    for points, reason in [
        ([(47.9, 30)], 'from 18" to 36"'),
        ([(66.1, 30)], 'from 18" to 36"'),
        ([(29, 50)], "90 degrees"),
        ([(40, 30), (50, 40)], "one straight line"),
    ]:
        assert reason in table.refusal(table.move, flyer, *points).text
    table.move(flyer, (30, 66))
    assert (table.at(flyer), table.facing(flyer)) == ((30, 66), 90)
    assert "siege.base.flyers" in table.cited


@flyers
@pytest.mark.parametrize(("profile", "x", "still_zooming"), [("thunderbolt", 48, True), ("stormraven", 30, False)])
def test_a_flyer_without_orders_hovers_or_flies_on(table, profile, x, still_zooming):
    flyer = zooming(table, profile, (30, 30))
    table.end_phase()
    assert table.at(flyer) == pytest.approx((x, 30))
    assert bool(table.get(flyer, Zooming)) == still_zooming


@flyers
def test_a_flyer_that_leaves_returns_next_turn_without_a_roll(table):
    flyer = zooming(table, "thunderbolt", (30, 30))
    table.order(flyer, "fly-off")
    assert table.get(flyer, Reserve)
    table.start("start", turn=2)
    assert 'to 36"' in table.refusal(table.answer, Spot((37, 30))).text
    assert "face away" in table.refusal(table.answer, Spot((30, 30), 180)).text
    table.answer(Spot((30, 30)))
    assert table.get(flyer, Zooming)


@flyers
def test_troops_leave_only_a_flyer_that_hovers(table):
    raven = zooming(table, "stormraven", (30, 30))
    riders = table.blue("combat-squad", aboard=raven)
    assert "must hover" in table.refusal(table.pick, riders).text
    table.order(raven, "stay")
    assert table.activate(riders, "movement").subject == riders


@flyers
def test_a_flyer_that_has_landed_troops_cannot_zoom_in_that_turn(table):
    raven = table.blue("stormraven", (30, 30))
    table.activate(table.blue("marine", aboard=raven), "movement")
    table.answer(Spot((30, 35)))
    assert "hovers for this turn" in table.refusal(table.move, raven, (50, 30), mode="zoom").text
    assert "hovers for this turn" in table.refusal(table.pick, "fly-off").text


@flyers
@pytest.mark.parametrize(
    ("firer", "weapon", "need"), [("marine", "lascannon", "6"), ("emplacement-quad-gun", "quad-gun", "4+")]
)
def test_only_skyfire_hits_a_zooming_flyer_at_full_skill(table, firer, weapon, need):
    flyer, gun = zooming(table, "thunderbolt", (30, 30)), table.orange(firer, (62, 30), weapons=[weapon])
    table.other_dice(1)
    table.shoot(gun, flyer)
    assert table.rolls("to hit")[0].text.endswith(f"to hit {need}")


@flyers
def test_a_blast_cannot_be_fired_at_a_zooming_flyer(table):
    flyer = zooming(table, "thunderbolt", (30, 30))
    tank = table.orange("leman-russ", (62, 30), weapons=["battle-cannon"])
    assert "zooming" in table.refusal(table.shoot, tank, flyer).text.lower()


@flyers
def test_an_immobilised_flyer_crashes_on_a_two_with_its_passengers(table):
    raven, gunner = zooming(table, "stormraven", (30, 30)), table.orange("marine", (62, 30), weapons=["lascannon"])
    riders = table.blue("marine", count=2, aboard=raven)
    table.dice(hit=6, against_armour=4, damage=5, stays_in_the_air=2, scatter=HIT, crash_to_wound=[2, 2])
    table.shoot(gunner, raven)
    assert (table.living(raven), table.living(riders)) == ([], [])


@flyers
def test_one_that_stays_up_is_stunned_and_zooms_straight_on(table):
    raven, gunner = zooming(table, "stormraven", (30, 30)), table.orange("marine", (62, 30), weapons=["lascannon"])
    table.dice(hit=6, against_armour=4, damage=5, stays_in_the_air=3)
    table.shoot(gunner, raven)
    table.start("movement", BLUE, turn=2)
    assert isinstance(table.decision, PhaseOver)
    assert table.at(raven) == pytest.approx((48, 30))


@flyers
def test_an_interceptor_fires_at_an_arrival_and_loses_its_next_shot(table):
    flyer, gun = table.blue("thunderbolt"), table.orange("emplacement-quad-gun", (62, 30))
    table.dice(arrives=4)
    table.other_dice(1)
    table.start("start", turn=3)
    table.answer(Spot((30, 30)))
    assert table.play_to("movement", BLUE).player == ORANGE
    table.pick(flyer)
    assert len(table.rolls("to hit")) == 1
    table.start("shooting", ORANGE)
    table.refusal(table.shoot, gun, flyer)
    table.start("shooting", ORANGE, turn=4)
    table.shoot(gun, flyer)
    assert len(table.rolls("to hit")) == 2


def night_raid(table, flyer_at=(63, 43)):
    """Night of Knives in turn 4, with Nightwing zooming up to the walls."""
    table.scenario("siege-night")
    raven = table.unit("Nightwing")
    table.world.drop(raven, Reserve)
    table.set(raven, Placement(flyer_at, 0), Zooming())
    table.start("movement", turn=4)
    return raven


def courtyard_raid(table, profile="marine", **keys):
    """A Stormraven rushes the wall and lands one model, 4" from (88, 18)."""
    raven = table.blue("stormraven", (61, 18))
    rider = table.blue(profile, aboard=raven, weapons=[], name="Raider", **keys)
    table.move(raven, (79, 18), mode="rush")
    table.activate(rider, "movement")
    table.answer(Spot((83, 18)))
    return raven, rider


@pytest.mark.rule("siege.flyers.rush")
def test_a_rush_is_18_inches_from_outside_to_inside_and_costs_one_skill(table):
    raven, guard = table.blue("stormraven", (61, 18)), table.orange("guardsman", (90, 18))
    assert "end within the fortress" in table.refusal(table.move, raven, (61, 34), mode="rush").text
    assert 'may move 18"' in table.refusal(table.move, raven, (79.1, 18), mode="rush").text
    table.move(raven, (79, 18), mode="rush")
    table.other_dice(1)
    table.shoot(raven, guard)
    assert {roll.text[-2:] for roll in table.rolls("to hit")} == {"4+"}
    table.start("movement", turn=2)
    assert "rush" not in [option.id for option in table.activate(raven, "movement").dials[0].options]


@pytest.mark.rule("siege.flyers.fury", "siege.flyers.rush")
@pytest.mark.parametrize(("profile", "attacks", "wound"), [("marine", 2, "3+"), ("ork", 5, "4+")])
def test_troops_from_a_flyer_gain_furious_charge_or_else_rage(table, profile, attacks, wound):
    defender = table.orange("marine", (88, 18), weapons=[])
    _, rider = courtyard_raid(table, profile)
    table.dice(charge=[6, 6], raider=[6] * attacks)
    table.other_dice(1)
    table.activate(rider, "assault")
    table.pick(defender)
    assert table.rolls("to wound")[0].text.endswith(wound)


@pytest.mark.rule("siege.flyers.overwatch")
@pytest.mark.parametrize(
    ("weapon", "need"),
    [("bolt-pistol", "5+"), ("storm-bolter", "5+"), ("boltgun", "6"), ("heavy-bolter", "6"), ("meltagun", "6")],
)
def test_ordinary_weapons_fire_overwatch_at_skill_two_against_them(table, weapon, need):
    defender = table.orange("marine", (88, 18), weapons=[weapon])
    _, rider = courtyard_raid(table)
    table.other_dice(1)
    table.activate(rider, "assault")
    table.pick(defender)
    assert table.rolls("to hit")[0].text.endswith(f"to hit {need}")


@pytest.mark.rule("siege.flyers.interceptor")
@pytest.mark.parametrize(("mode", "start"), [("rush", 61), ("move", 68)])
@pytest.mark.parametrize(("roll", "volleys"), [(6, 2), (5, 1)])
def test_an_interceptor_fires_again_on_a_six_at_a_flyer_that_comes_to_hover_inside(table, mode, start, roll, volleys):
    raven, _ = table.blue("stormraven", (start, 18)), table.orange("emplacement-quad-gun", (90, 18))
    table.move(raven, (79, 18), mode=mode)
    table.dice(second_shot=roll)
    table.other_dice(1)
    table.pick(raven)
    assert len(table.rolls("to hit")) == volleys


@pytest.mark.rule("siege.flyers.interceptor")
@pytest.mark.parametrize(("spot", "chances"), [((80, 18), 1), ((55, 18), 0)])
def test_deep_strikers_draw_the_second_shot_only_inside(table, spot, chances):
    unit = table.blue("terminator")
    table.orange("emplacement-quad-gun", (90, 18) if chances else (62, 18))
    table.dice(arrives=4, scatter=HIT)
    table.other_dice(1)
    table.start("start", turn=3)
    table.answer(Spot(spot))
    table.play_to("movement", BLUE)
    table.pick(unit)
    assert (len(table.rolls("to hit")), len(table.rolls("second shot"))) == (1, chances)


@pytest.mark.rule("siege.flyers.rush", "siege.flyers.interceptor", "siege.flyers.overwatch", "siege.flyers.fury")
def test_the_whole_landing_can_happen_in_night_of_knives(table):
    raven = night_raid(table)
    riders, guard = table.unit("Squad Aurel"), table.unit("Colonel's Guard")
    table.dice(second_shot=6, charge=[6, 6])
    table.other_dice(1)
    table.move(raven, (79, 43), mode="rush")
    table.answer(table.activate(riders, "movement").first_room())
    table.end_phase()
    while not isinstance(table.decision, PhaseOver):
        table.answer(table.decision.candidates()[0])
    table.activate(riders, "assault")
    table.pick(guard)
    assert {f"siege.flyers.{it}" for it in ("rush", "interceptor", "overwatch", "fury")} <= table.cited
