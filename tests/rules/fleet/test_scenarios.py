"""The shipped fleets and scenarios, and the checks on a player's own."""

import pytest

from game import catalog
from game.content.errors import ContentError
from game.content.paths import maps_dir
from game.engine.answers import Spot
from game.engine.components import Placement
from game.engine.overlays import Area, Tag
from game.rules.fleet.profiles import Mission
from tests.rules.scene import shipped

SCENARIOS = ("fleet-patrol", "fleet-mirror", "fleet-convoy", "fleet-raid")


def test_the_scenarios_field_every_weapon_and_field():
    ships = shipped("fleet-patrol").profiles.ships
    armies = [army for name in SCENARIOS for army in shipped(name).scenario.armies]
    fielded = [ships[unit.profile] for army in armies for unit in army.units]
    carried = {it for ship in fielded for it in (ship.field, *ship.gear, *(weapon.kind for weapon in ship.weapons))}

    assert carried >= {"annihilator", "inferno", "deathburner", "hullgrinder", "blind-field", "bubble", "holofield"}
    assert carried >= {"prow-ram", "boneram", "power-bite", "shock-ram"}
    named = ("annihilator", "dominator", "stalwart", "castellian", "ramsmitter", "doom-ripper")
    assert {ships[name].origin for name in named} == {"original"}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"lunar"', '"luna"', "did you mean 'lunar'"),
        ("at = [6, 20]", "at = [80, 20]", "Steadfast must be on the table"),
        (", at = [6, 20]", "", "Steadfast needs a place"),
        ("at = [6, 20]", "at = [6, 20], leadership = 11", "leadership"),
    ],
)
def test_a_wrong_scenario_is_explained(tmp_path, old, new, words):
    path = tmp_path / "mine.toml"
    path.write_text((maps_dir() / "fleet-patrol.toml").read_text().replace(old, new))

    with pytest.raises(ContentError, match=words):
        catalog.load_setup(path)


@pytest.mark.rule("fleet.deployment")
def test_players_may_deploy_by_turns_inside_their_zones():
    battle, players = catalog.new_battle(catalog.with_options(shipped("fleet-patrol"), {"deploy": True}), 1), []

    assert battle.decision.check(Spot((20, 20), 0)).rule == "fleet.deployment"
    while battle.decision.rule == "fleet.deployment":
        players.append(battle.decision.player)
        battle.answer(battle.decision.aim((24, 10 + len(players)), None, 45, {}))

    assert players == [0, 1, 0, 1, 0, 1, 0]
    assert battle.world.get("blue.001", Placement) == Placement((12, 11), 45)


def test_the_board_shows_the_bubble_with_its_points_and_the_blind_field(table):
    table.scenario("fleet-convoy")
    marks = table.ruleset.marks(table.world)

    assert [mark.text for mark in marks if isinstance(mark, Tag) and mark.ink == "shield"] == ["bubble 5/5"]
    # The bubble, a ring for the Castellian and for each transport, and the Stalwart's field.
    assert sorted(mark.ink for mark in marks if not isinstance(mark, Tag)) == ["reach", *["shield"] * 5, "veil"]


@pytest.mark.rule("fleet.victory")
def test_a_convoys_edge_is_marked_and_a_cargo_that_crosses_it_is_no_loss(table):
    table.agree(mission=Mission(convoy_edge="right", convoy_points=100))
    cargo, _, _ = table.blue("transport", (70, 24)), table.blue("lunar", (10, 24)), table.orange("murder", (30, 5))
    (strip,) = (mark.geometry for mark in table.ruleset.marks(table.world) if isinstance(mark, Area))
    assert strip.bounds[0] > 70 and strip.bounds[1:] == (0, 72, 48)

    table.move(cargo, (75, 24))

    entry = table.ruleset.roster(table.world, 0)[0]
    assert (entry.status, entry.strength) == ("Delivered", 1)
