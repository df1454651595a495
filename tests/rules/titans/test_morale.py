"""Break tests, flight, rallying, fear and terror."""

import pytest

from game.engine.components import Score, base_of
from game.geometry.plane import distance, step
from game.rules.titans.components import Afraid, Losses, Morale, Overwatch
from game.rules.titans.contact import is_engaged
from game.rules.titans.movement.marching import March
from tests.rules.titans.sheets import pin_sheets
from tests.rules.titans.table import ORANGE

HOME = (30, 30)
PASS, FAIL = [3, 4], [4, 4]  # for the Guard's Leadership 7


@pytest.fixture
def table(table):
    return pin_sheets(table)


def shoot_down(table, squad, count):
    """Exactly so many of a squad die to one volley."""
    table.define("lasgun", strength=10, save=-6)
    table.define("firers", like="guard", models=count)
    firers = table.orange("firers", (45, 30))
    table.dice(hit=[6] * count, wound=[6] * count)
    table.fire(firers, at=squad)
    table.end_phase()


@pytest.mark.rule("titans.base.morale")
class TestBreaking:
    def test_less_than_a_quarter_lost_needs_no_test(self, table):
        squad = table.blue("guard", HOME)
        shoot_down(table, squad, 2)
        assert len(table.models(squad)) == 8
        assert not table.rolls("Break test")

    def test_a_squad_tests_once_a_turn(self, table):
        squad = table.blue("guard", HOME)
        table.dice(break_test=PASS)
        shoot_down(table, squad, 3)
        table.reach("rally", ORANGE)
        assert [roll.text for roll in table.rolls("Break test")] == ["Break test 7 or less"]

    def test_a_broken_squad_flees_two_dice_and_takes_no_orders(self, table):
        squad = table.blue("guard", HOME)
        table.blue("guardsman", (5, 5))
        starts = {model: table.at(model) for model in table.models(squad)}
        table.dice(break_test=FAIL, flee=[2, 3])
        shoot_down(table, squad, 3)

        assert all(distance(starts[model], table.at(model)) <= 5.001 for model in table.models(squad))
        assert table.at(squad)[0] < 26
        table.dice(flee=[1, 1])  # still in the open in its own turn
        assert "broken" in table.refusal(table.select, squad).text

    def test_it_runs_for_cover_that_is_away_from_the_enemy(self, table):
        squad = table.blue("guard", HOME)
        table.terrain("woods", (22, 24), radius=5)
        table.terrain("woods", (37, 38), radius=3)
        table.dice(break_test=FAIL, flee=[6, 6])
        shoot_down(table, squad, 3)
        assert distance(table.at(squad), (22, 24)) < 5

    def test_marines_are_shaken_first_and_will_not_advance(self, table):
        squad = table.blue("marines", HOME)
        table.dice(break_test=[4, 5])
        shoot_down(table, squad, 3)

        assert table.get(squad, Morale) == Morale(shaken=True)
        assert table.refusal(table.drag, squad, (40, 30)).rule == "titans.base.morale"
        table.drag(squad, (20, 30))

    @pytest.mark.parametrize(("x", "need"), [(17, 9), (14, 7)])
    def test_a_commander_within_twelve_inches_lends_his_leadership(self, table, x, need):
        table.define("guard-command", leadership=9, models=1)
        squad = table.blue("guard", HOME)
        table.blue("guard-command", (x, 30))
        table.dice(break_test=[1, 1])
        shoot_down(table, squad, 3)
        assert table.rolls(f"Break test {need} or less")

    def test_broken_at_a_quarter_strength_it_is_removed(self, table):
        squad = table.blue("guard", HOME)
        table.dice(break_test=FAIL, flee=[1, 1])
        shoot_down(table, squad, 8)
        assert not table.models(squad)
        assert table.world.the(Score).points == (0, 1)


@pytest.mark.rule("titans.base.morale")
class TestRallying:
    @pytest.fixture
    def squad(self, table):
        squad = table.blue("guard", HOME)
        table.set(squad, Morale(broken=True))
        return squad

    @pytest.mark.parametrize(("dice", "broken"), [(PASS, False), (FAIL, True)])
    def test_in_cover_it_tests_leadership(self, table, squad, dice, broken):
        table.terrain("woods", HOME, radius=6)
        table.dice(rally=dice)
        table.start()
        table.reach("rally")
        assert table.get(squad, Morale).broken == broken

    def test_not_in_the_open(self, table, squad):
        table.start("rally")
        assert "not in cover" in table.text

    def test_not_in_a_turn_when_it_fled(self, table, squad):
        table.terrain("woods", (20, 30), radius=6)
        table.orange("guardsman", (60, 30))
        table.dice(flee=[6, 6])
        table.start()
        table.reach("rally")
        assert "fled this turn" in table.text

    def test_not_while_its_nearest_friends_are_broken(self, table, squad):
        table.terrain("woods", HOME, radius=6)
        table.set(table.blue("guard", (50, 50)), Morale(broken=True))
        table.start("rally")
        assert "nearest friends" in table.text

    def test_a_two_is_a_free_turn(self, table, squad):
        table.terrain("woods", HOME, radius=6)
        table.dice(rally=[1, 1])
        table.start("rally")
        assert isinstance(table.decision, March)

    def test_a_twelve_destroys_it(self, table, squad):
        table.terrain("woods", HOME, radius=6)
        table.dice(rally=[6, 6])
        table.start("rally")
        assert not table.models(squad)


@pytest.mark.rule("titans.psychology.terror")
class TestTerror:
    def test_starting_within_eight_inches_takes_one_test_a_battle(self, table):
        near, far = table.blue("guardsman", (18, 30)), table.blue("guardsman", (42.1, 30))
        table.orange("reaver", HOME)
        table.dice(terror=PASS)
        table.start()
        table.next_turn()
        assert len(table.rolls("Terror")) == 1
        assert (table.get(near, Morale).met_terror, table.get(far, Morale).met_terror) == (True, False)

    def test_a_squad_that_fails_when_charged_breaks_and_flees(self, table):
        table.scenario("titans-gargants")
        gargant, squad = table.unit("gargant"), table.unit("guard")
        table.adjust(squad, at=(90, 8))
        table.adjust(gargant, at=(100, 8))
        table.dice(terror=FAIL, flee=[3, 3])

        table.charge(gargant, squad)

        assert table.get(squad, Morale).broken
        assert not is_engaged(table.world, squad)
        assert "titans.psychology.terror" in table.cited

    def test_charging_a_titan_takes_the_test(self, table):
        table.define("guardsman", move=6)
        trooper, reaver = table.blue("guardsman", (16, 30)), table.orange("reaver", HOME)
        table.dice(terror=FAIL, flee=[1, 2])
        table.charge(trooper, reaver)
        assert table.at(trooper) == pytest.approx((13, 30))

    def test_after_its_one_test_a_titan_still_causes_fear(self, table):
        trooper, reaver = table.blue("guardsman", (22, 30)), table.orange("reaver", HOME)
        table.dice(terror=PASS, fear=PASS)
        table.charge(trooper, reaver)
        assert is_engaged(table.world, trooper)


@pytest.mark.rule("titans.psychology.fear")
class TestFear:
    def test_a_squad_that_dares_not_charge_a_knight_may_still_shoot(self, table):
        table.define("lasgun", strength=9)
        trooper, knight = table.blue("guardsman", (22, 30)), table.orange("knight", HOME)
        table.dice(fear=FAIL, hit=1)

        table.charge(trooper, knight)
        table.fire(trooper, at=knight)

        assert table.at(trooper) == (22, 30)
        assert not table.rolls("Terror")

    def test_charged_by_a_knight_it_loses_overwatch_and_half_its_skill(self, table):
        table.scenario("titans-eldar")
        knight = table.unit("knight")
        squad = table.orange("guard", step(table.at(knight), -90, 8), facing=90)
        table.set(squad, Overwatch())
        table.adjust(knight, at=(15, 44), facing=-45)
        table.adjust(table.unit("bike"), at=(3, 3))
        table.dice(fear=FAIL)

        table.charge(knight, squad)

        assert table.get(squad, Afraid)
        assert not table.get(squad, Overwatch)
        assert not table.get(squad, Morale).broken
        assert "titans.psychology.fear" in table.cited


@pytest.mark.rule("titans.psychology.immune")
@pytest.mark.parametrize("profile", ["knight", "warhound", "marine-dreadnought"])
def test_crews_charge_a_titan_without_a_test(table, profile):
    charger, reaver = table.blue(profile, (20, 30)), table.orange("reaver", HOME)
    table.charge(charger, reaver)
    assert base_of(table.world, charger).within(base_of(table.world, reaver), 0.1)
    assert not any(event.dice for event in table.events)
    assert not table.get(charger, Losses)
