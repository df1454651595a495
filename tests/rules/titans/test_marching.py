"""Squads and Dreadnoughts on foot, transports and overwatch."""

import pytest

from game.engine.answers import Spot
from game.engine.components import base_of
from game.engine.overlays import Ghost
from game.geometry.formations import clumps
from game.geometry.plane import distance
from game.rules.titans.components import Aboard, Held, Overwatch, Prone
from game.rules.titans.contact import foes, is_engaged
from game.rules.titans.shooting.overwatch import OverwatchShot
from tests.rules.titans.sheets import pin_sheets
from tests.rules.titans.table import ORANGE

HOME = (20, 30)
MOVEMENT = "titans.base.infantry-movement"


@pytest.fixture
def table(table):
    return pin_sheets(table)


def bases(table, squad):
    return [base_of(table.world, model) for model in table.models(squad)]


def in_good_order(table, squad):
    models = bases(table, squad)
    return len(clumps(models, 2)) == 1 and not any(a.overlaps(b) for a in models for b in models if a is not b)


@pytest.mark.rule(MOVEMENT)
@pytest.mark.parametrize(("mode", "length"), [("walk", 4), ("run", 8)])
def test_a_squad_keeps_its_shape_in_the_open(table, mode, length):
    squad = table.blue("guard", HOME)
    before = bases(table, squad)

    lead = table.at(table.select(squad).lead)
    table.drag(squad, (60, lead[1]), mode=mode)

    for old, new in zip(before, bases(table, squad), strict=True):
        assert new.at == pytest.approx((old.at[0] + length, old.at[1]))


@pytest.mark.rule(MOVEMENT, "titans.base.infantry-shooting")
def test_a_runner_cannot_shoot_and_nobody_runs_near_the_enemy(table):
    runner, near = table.blue("guardsman", HOME), table.blue("guardsman", (40, 39))
    foe = table.orange("guardsman", (40, 30))
    table.blue("guardsman", (30, 32))

    assert table.refusal(table.move, near, (40, 45), mode="run").rule == MOVEMENT
    table.move(runner, (28, 30), mode="run")
    assert "ran this turn" in table.refusal(table.fire, runner, at=foe).text


@pytest.mark.rule("titans.base.terrain")
@pytest.mark.parametrize(("kind", "length"), [("hill", 4), ("woods", 2), ("ruin", 2), ("marsh", 1), ("river", 1)])
def test_difficult_ground_halves_the_pace_and_very_difficult_quarters_it(table, kind, length):
    trooper = table.blue("guardsman", HOME)
    table.terrain(kind, HOME, radius=8)

    assert table.refusal(table.move, trooper, (20.1 + length, 30)).rule == MOVEMENT
    table.move(trooper, (20 + length, 30))


@pytest.mark.rule("titans.base.terrain")
def test_a_low_wall_takes_half_a_move_and_a_high_one_cannot_be_climbed(table):
    trooper = table.blue("guardsman", HOME)
    table.terrain("wall", (21, 30), size=(0.4, 6))
    table.terrain("wall", (19, 30), size=(0.4, 6), height=2)

    assert 'it is 2" high' in table.refusal(table.move, trooper, (18, 30)).text
    table.drag(trooper, (30, 30))
    assert table.at(trooper) == pytest.approx((22, 30))


@pytest.mark.rule(MOVEMENT, "titans.base.infantry-shooting")
def test_a_nudged_model_must_stay_within_two_inches_of_its_squad(table):
    squad = table.blue("guard", HOME)
    last = max(table.models(squad), key=lambda model: table.at(model)[1])
    x, y = table.at(last)

    assert 'within 2"' in table.refusal(table.move, squad, nudges={last: (x, y + 3.5)}).text
    assert "cannot get there" in table.refusal(table.move, squad, nudges={last: (x + 5, y)}).text
    table.move(squad, nudges={last: (x, y + 1)})
    assert table.at(last) == pytest.approx((x, y + 1))


@pytest.mark.rule(MOVEMENT)
def test_a_squad_files_through_a_gap(table):
    squad = table.blue("guard", HOME)
    table.terrain("wall", (23, 19.2), size=(0.6, 20), height=4)
    table.terrain("wall", (23, 40.8), size=(0.6, 20), height=4)

    for _ in range(2):
        before = bases(table, squad)
        table.drag(squad, (32, 30), mode="run")
        assert in_good_order(table, squad)
        assert all(distance(old.at, new.at) <= 8.001 for old, new in zip(before, bases(table, squad), strict=True))
        table.next_turn()
    assert all(base.at[0] > 23 for base in bases(table, squad))


@pytest.mark.rule(MOVEMENT)
@pytest.mark.parametrize("cursor", [(0, 0), (9, -3), (-5, 6)])
def test_a_squad_dragged_to_the_edge_stays_on_the_table(table, cursor):
    squad = table.blue("guard", (4, 5))
    table.drag(squad, cursor)
    assert in_good_order(table, squad)
    assert all(base.inside((96, 72)) for base in bases(table, squad))


@pytest.mark.rule(MOVEMENT)
def test_a_charge_is_a_double_move_into_contact(table):
    near, far = table.blue("guardsman", (21.1, 30)), table.blue("guardsman", (39.5, 30))
    foe = table.orange("guardsman", (30, 30))

    assert 'it is 8.5" away' in table.refusal(table.charge, far, foe).text
    table.charge(near, foe)
    assert is_engaged(table.world, near)


@pytest.mark.rule(MOVEMENT)
def test_a_charging_squad_spreads_over_its_enemy(table):
    squad, foe = table.blue("guard", HOME), table.orange("orks", (26, 30))
    table.charge(squad, foe)
    assert sum(bool(foes(table.world, model)) for model in table.models(foe)) >= 5  # all the front rank
    assert in_good_order(table, squad)


@pytest.mark.rule(MOVEMENT)
def test_walking_stops_short_of_contact_and_the_engaged_cannot_walk_away(table):
    walker, fighter = table.blue("guardsman", HOME), table.blue("guardsman", (40, 30))
    table.orange("guardsman", (24, 30))
    table.orange("guardsman", (41.05, 30))

    assert "break off" in table.refusal(table.move, fighter, (38, 30)).text
    assert "only a charge" in table.refusal(table.move, walker, (22.95, 30)).text
    table.drag(walker, (24, 30))
    assert not is_engaged(table.world, walker)


@pytest.mark.rule("dreadnoughts.move")
@pytest.mark.parametrize(("mode", "length"), [("walk", 6), ("run", 12)])
def test_a_dreadnought_moves_double_if_it_does_not_fire(table, mode, length):
    dreadnought, foe = table.blue("marine-dreadnought", HOME), table.orange("rhino", (45, 30))
    table.blue("guardsman", (30, 35))

    assert table.refusal(table.move, dreadnought, (20.1 + length, 30), mode=mode).rule == "dreadnoughts.move"
    table.move(dreadnought, (20 + length, 30), mode=mode)
    assert "dreadnoughts.move" in table.cited
    if mode == "run":
        assert table.refusal(table.fire, dreadnought, at=foe).rule == "dreadnoughts.move"
    else:
        table.other_dice(1)
        table.fire(dreadnought, at=foe)


@pytest.mark.rule("dreadnoughts.move")
def test_a_dreadnought_pivots_free_at_each_end_and_pays_an_inch_for_more(table):
    first, second = table.blue("marine-dreadnought", HOME), table.blue("marine-dreadnought", (20, 50))

    table.move(first, (20, 36), facing=180)
    assert "pivots" in table.refusal(table.move, second, (14, 50)).text
    table.move(second, (15, 50))


@pytest.mark.rule("dreadnoughts.move")
def test_a_dreadnought_cannot_enter_or_jump_a_building(table):
    dreadnought = table.blue("marine-dreadnought", HOME)
    table.terrain("building", (23, 30), size=(1, 8))

    assert "cannot enter the building" in table.refusal(table.move, dreadnought, (26, 30)).text
    assert [option.id for option in table.decision.dials[0].options] == ["walk", "run", "charge"]


@pytest.mark.rule("dreadnoughts.stand-up")
def test_a_tripped_dreadnought_gets_up_on_a_four(table):
    table.scenario("titans-dreadnoughts")
    dreadnought = table.unit("marine-dreadnought")
    table.set(dreadnought, Prone())
    table.dice(stands_up=[3, 4])

    assert table.refusal(table.select, dreadnought).text.endswith("is on its back.")
    table.next_turn()
    table.drag(dreadnought, (6, 12))
    assert not table.get(dreadnought, Prone)
    assert "dreadnoughts.stand-up" in table.cited


def test_a_walker_whose_captor_is_gone_is_free_to_move(table):
    sentinel, captor = table.blue("sentinel", HOME, speed="fast"), table.orange("marine-dreadnought", (60, 60))
    table.set(sentinel, Held(captor))
    table.move(sentinel, (24, 30))
    assert not table.get(sentinel, Held)


@pytest.mark.rule("titans.base.transports")
class TestTransports:
    def test_a_squad_boards_and_rides(self, table):
        squad, rhino = table.blue("marines", HOME), table.blue("rhino", (23.7, 30), facing=90)

        table.order(squad, f"board:{rhino}")
        table.move(rhino, (23.7, 48))

        assert not table.models(squad)
        assert table.get(squad, Aboard).transport == rhino

    def test_every_model_must_be_within_its_move(self, table):
        squad, rhino = table.blue("marines", HOME), table.blue("rhino", (20, 38))
        assert 'within 4"' in table.refusal(table.order, squad, f"board:{rhino}").text

    def test_a_terminator_takes_two_seats(self, table):
        rhino = table.blue("rhino", (23.7, 30), facing=90)
        table.blue("guardsman", aboard=rhino)
        squad = table.blue("terminators", HOME)
        assert table.refusal(table.order, squad, f"board:{rhino}").text == "Rhino has room for 9 more."

    def test_nobody_gets_out_after_more_than_a_slow_move(self, table):
        rhino = table.blue("rhino", HOME)
        squad = table.blue("marines", aboard=rhino)
        table.blue("guardsman", (5, 5))
        table.move(rhino, (28.1, 30))
        assert "faster than Slow" in table.refusal(table.select, squad).text

    @pytest.mark.parametrize("cursor", [(28, 30), (28, 29.5), (10, 30), (28, 60), (35, 25)])
    def test_a_squad_gets_out_together_beside_the_hull(self, table, cursor):
        rhino = table.blue("rhino", HOME)
        squad = table.blue("marines", aboard=rhino)
        table.move(rhino, (28, 30))
        spot = table.select(squad).aim(cursor, None, None, {})

        assert sum(isinstance(mark, Ghost) for mark in table.decision.preview(spot).overlays) == 10
        table.answer(spot)
        assert in_good_order(table, squad)
        assert all(0 <= base_of(table.world, rhino).gap(base) <= 4 for base in bases(table, squad))

    def test_nobody_gets_out_through_a_high_wall(self, table):
        rhino = table.blue("rhino", HOME)
        squad = table.blue("marines", aboard=rhino)
        table.terrain("wall", (20, 31.9), size=(30, 0.4), height=4)
        table.select(squad)
        assert table.refusal(table.answer, Spot((20, 33.5))).rule == "titans.base.transports"


@pytest.mark.rule("titans.base.overwatch")
class TestOverwatch:
    @pytest.fixture
    def watcher(self, table):
        """BS 3, with a lasgun: +1 within 12"."""
        watcher = table.blue("guardsman", HOME)
        table.blue("guardsman", (5, 70), facing=180)
        return watcher

    def test_it_gives_up_its_turn_to_fire_once_in_the_enemys(self, table, watcher):
        first, second = table.orange("guardsman", (42, 30)), table.orange("guardsman", (42, 33))
        table.blue("guardsman", (30, 40))
        table.order(watcher, "overwatch")
        assert table.refusal(table.fire, watcher, at=first).rule == "titans.base.overwatch"

        table.move(first, (41, 30))
        table.pick("wait")
        table.move(second, (38, 33))
        table.dice(hit=3)
        table.pick("fire")

        assert table.rolls("Hit 4+")
        assert not table.get(watcher, Overwatch)

    def test_it_lapses_at_its_own_next_turn(self, table, watcher):
        table.order(watcher, "overwatch")
        table.next_turn()
        assert not table.get(watcher, Overwatch)

    def test_a_target_that_ducks_out_of_sight_is_shot_on_the_way_at_minus_one(self, table, watcher):
        mover = table.orange("guardsman", (40, 30))
        table.terrain("building", (37, 34), size=(2, 4))
        table.order(watcher, "overwatch")
        table.move(mover, (40, 34))
        table.dice(hit=4)
        table.pick("fire")
        assert table.rolls("Hit 5+")

    def test_a_target_that_leaves_cover_is_at_minus_one(self, table, watcher):
        mover = table.orange("guardsman", (40, 30))
        table.terrain("crater", (40, 30), radius=1)
        table.order(watcher, "overwatch")
        table.move(mover, (38, 30))
        table.dice(hit=4)
        table.pick("fire")
        assert table.rolls("Hit 5+")

    def test_a_charger_is_at_short_range_and_minus_one(self, table, watcher):
        charger = table.orange("guardsman", (28, 30))
        table.order(watcher, "overwatch")
        table.charge(charger, watcher)
        table.dice(hit=3)
        table.pick("fire")
        assert table.rolls("Hit 4+")

    def test_one_that_charges_a_friend_is_shot_on_the_way(self, table, watcher):
        friend, charger = table.blue("guardsman", (34, 32)), table.orange("guardsman", (41, 30))
        table.order(watcher, "overwatch")
        table.charge(charger, friend)
        assert isinstance(table.decision, OverwatchShot)

    @pytest.mark.parametrize(("dice", "keeps"), [([3, 4], True), ([4, 4], False)])
    def test_being_shot_at_takes_a_leadership_test(self, table, watcher, dice, keeps):
        foe = table.orange("guardsman", (40, 30))
        table.order(watcher, "overwatch")
        table.dice(hit=1, keep_overwatch=dice)
        table.fire(foe, at=watcher)
        assert bool(table.get(watcher, Overwatch)) == keeps

    def test_a_titan_too_fast_to_stop_cannot_watch(self, table):
        reaver = table.orange("reaver", (60, 30), speed="combat")
        table.start(side=ORANGE)
        assert "keep moving" in table.refusal(table.order, reaver, "overwatch").text
