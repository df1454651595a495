import csv
import math
from random import Random

import pytest
from msgspec.structs import replace

from game import catalog
from game.engine.components import Placement
from game.engine.events import Note
from game.lab.experiment import Experiment, Findings
from game.lab.findings import spreadsheets
from game.lab.findings.fitting import fit
from game.lab.findings.statistics import Rate
from game.lab.findings.trends import trend_of
from game.lab.simulation import Result, play_seed
from game.lab.sweeps import Setting, Sweep
from game.lab.worth import Service, services
from tests import toy
from tests.toy.robots import Health, profile_of
from tests.toy.scripts import battle_of

BOTS = ("normal", "normal")
ORANGE = Setting("orange", "Orange's points", "force", side=1)
BLUE_ARMY = Service(0, "Colossus", 600, 0, 0, True), Service(0, "Escort", 200, 0, 0, True)


def swept(wins_of_40):
    """Orange's wins at each number of points."""
    findings = Findings(Experiment(toy.setup(), BOTS, 40, 0, Sweep(ORANGE, tuple(wins_of_40))))
    for seed in range(findings.experiment.total):
        points = findings.experiment.step(seed).value
        winner = int(seed // len(wins_of_40) < wins_of_40[points])
        findings.add(Result(seed=seed, finished=True, winner=winner, points=(800, points), units=BLUE_ARMY))
    return findings


def test_a_fit_through_two_values_has_their_log_odds_with_half_a_game_added():
    curve = fit({10: Rate(2, 10), 30: Rate(10, 10)})
    assert [curve.chance(x)[0] for x in (10, 30)] == pytest.approx([2.5 / 11, 10.5 / 11])
    assert fit({10: Rate(2, 10), 30: Rate(0, 0)}) is None


def test_the_break_even_interval_holds_the_truth_19_times_in_20():
    def rate(x):
        return Rate(sum(stream.random() < 1 / (1 + math.exp((44 - x) / 15)) for _ in range(20)), 20)

    stream = Random(1)
    crossings = [fit({x: rate(x) for x in range(20, 81, 10)}).crossing() for _ in range(300)]
    assert 0.92 <= sum(low <= 44 <= high for _, low, high in crossings) / 300 <= 0.985


def test_a_bracketed_point_prices_the_unit_that_is_most_of_the_other_army():
    trend = trend_of(swept({800: 8, 1000: 20, 1200: 32}))
    at, low, high = trend.even
    assert (at, at - low) == pytest.approx((1000, high - at))
    assert trend.curve.chance(low)[2] == pytest.approx(0.5)
    assert "125%" in trend.verdict[1] and "Colossus is worth 800" in trend.verdict[2]


@pytest.mark.parametrize(
    ("wins", "words"),
    [
        ({800: 1, 1000: 6, 1200: 14}, "under half of the decided games all the way from 800 to 1,200. Try higher"),
        ({800: 26, 1000: 34, 1200: 39}, "Try lower"),
        ({800: 19, 1000: 22, 1200: 21}, "does not clearly change"),
        ({800: 0, 1200: 0}, "Orange wins under half"),
        ({800: 20}, "two values or more"),
    ],
)
def test_no_point_is_claimed_that_the_games_do_not_show(wins, words):
    trend = trend_of(swept(wins))
    assert trend.even is None and words in trend.verdict[0]


def test_harm_is_credited_to_the_enemies_that_the_attack_names():
    def wreck(world, robot, share):
        hull = profile_of(world, robot).hull
        world.set(robot, replace(world.get(robot, Health), hull=world.get(robot, Health).hull - hull * share))
        yield Note("toy.fire", "It is hurt", "damage")

    def shot(world):
        yield Note("toy.fire", "Anvil fires", "action", by=("robot.0.0",))
        yield from wreck(world, "robot.1.0", 0.5)

    def melee(world):
        yield Note("toy.fire", "All fight", "action", by=("robot.0.0", "robot.0.1", "robot.1.1"))
        yield from wreck(world, "robot.1.1", 1)
        yield from wreck(world, "robot.0.1", 0.25)

    def stumble(world):
        yield Note("toy.move", "Mangle walks", "action")
        world.set("robot.1.0", Placement((30, 18)))
        yield from wreck(world, "robot.1.0", 0.25)

    assert services(battle_of(shot, melee, stumble)) == (
        Service(0, "Anvil", 100, 100, 0, True),
        Service(0, "Sprocket", 100, 50, 25, True),
        Service(1, "Mangle", 100, 0, 75, True),
        Service(1, "Rivet", 100, 25, 100, False),
    )


@pytest.mark.parametrize("source", ["titans-duel", "epic-mirror", "siege-outpost", "fleet-patrol"])
def test_every_rule_set_names_its_attackers(source):
    result = play_seed(catalog.load_setup(source), BOTS, 1, with_units=True)
    dealt, taken = (sum(getattr(unit, key) for unit in result.units) for key in ("dealt", "taken"))
    assert result.finished and min(result.points) > 0
    assert taken / 2 < dealt <= taken + len(result.units)  # each figure is rounded


def test_findings_do_not_depend_on_the_order_and_keep_namesakes_apart():
    def gathered(results):
        findings = Findings(Experiment(toy.setup(), BOTS, 3))
        for result in results:
            findings.add(result)
        return [it.seed for it in findings.results], [(it.dealt, it.survival) for it in findings.units]

    results = [
        Result(seed=0, finished=True, units=(Service(0, "Mob", 50, 10, 0, True), Service(0, "Mob", 50, 0, 0, True))),
        Result(seed=1, finished=True, units=(Service(0, "Mob", 50, 30, 0, False), Service(0, "Mob", 50, 0, 0, True))),
        Result(seed=2, units=(Service(0, "Mob", 50, 999, 0, False),)),
    ]
    assert gathered(results) == gathered(results[::-1]) == ([0, 1, 2], [(20, Rate(1, 2)), (0, Rate(2, 2))])


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("\t@SUM(A1)", "'@SUM(A1)"),
        ("-2", "'-2"),
        ("a;+b", "a;'+b"),
        ("a\r\n=b", "a =b"),
        ('Zoë, "the Red"', 'Zoë, "the Red"'),
    ],
)
def test_a_name_in_a_csv_file_is_only_text(tmp_path, name, cell):
    findings = Findings(Experiment(toy.setup(), BOTS, 1))
    findings.add(Result(seed=-4, finished=True, units=(Service(1, name, 50, 25, 10, True),)))
    spreadsheets.write_units(tmp_path / "units.csv", findings)
    spreadsheets.write_games(tmp_path / "games.csv", findings)
    with (tmp_path / "units.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[1:] == [["Orange", cell, "50", "1", "25.0", "10.0", "0.5", "1.0"]]
    assert (tmp_path / "games.csv").read_text().splitlines()[1].startswith("toy-scrap,-4,")
