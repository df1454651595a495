import math
from random import Random

import pytest
import shapely

from game import catalog
from game.content.errors import ContentError
from game.engine.components import Placement, Side, Solid, Terrain, base_of
from game.geometry.routes import Barrier, Ground
from game.geometry.sight import Obstacle, first_blocker
from game.rules.common.doors import Doors
from game.saves import write_save
from game.slices import finished
from tests.importing.files import hall, picture

RULESETS = ("titans", "epic", "siege")


def at(result, x, y):
    """A point of the map, in cells, on the table."""
    left, top, right, bottom = result.setup.scenario.table.picture.box
    return left + x * (right - left) / 12, top + y * (bottom - top) / 8


def solid(result):
    return [feature for feature in result.setup.scenario.terrain if feature.kind != "doorway"]


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_only_what_is_on_the_map_is_counted(bring, kind):
    summary = bring(hall(image=picture(kind))).summary()
    assert summary | {"warnings": 0} == {"kind": "map", "cells": [12, 8], "walls": 2, "doors": 2, "warnings": 0}
    assert "1 of its walls and 1 of its doors" in summary["warnings"][0]


@pytest.mark.parametrize(
    ("ruleset", "cell", "width"), [("titans", '2"', 24), ("titans", "5.08cm", 24), ("epic", "5cm", 60)]
)
def test_the_cell_size_sets_the_scale(bring, ruleset, cell, width):
    left, _, right, _ = bring(hall(), ruleset, cell).setup.scenario.table.picture.box
    assert right - left == pytest.approx(width, abs=0.01)


@pytest.mark.parametrize(
    ("options", "cause"),
    [(("fleet", "1in"), "titans, epic, siege"), (("", "wide"), "not a length"), (("", "0"), "another cell size")],
)
def test_a_wrong_option_is_explained(bring, options, cause):
    with pytest.raises(ContentError, match=cause):
        bring(hall(), *options)


def test_a_room_has_no_chink_but_its_open_door(bring):
    result = bring(hall())
    walls, eye = [Obstacle("", "", it.shape(), 4) for it in solid(result)], at(result, 6, 4)
    for degrees in range(360):
        far = eye[0] + 9 * math.cos(math.radians(degrees)), eye[1] + 9 * math.sin(math.radians(degrees))
        if not 8 <= min(degrees, 360 - degrees) <= 11:  # the doorposts
            assert (first_blocker(walls, eye, 1, far, 1) is None) == (min(degrees, 360 - degrees) < 8)


def test_a_model_on_foot_goes_round_to_the_open_door(bring):
    result = bring(hall())
    barriers = [Barrier("", "", it.shape()) for it in solid(result)]
    size, start, goal = result.setup.scenario.table.size, at(result, 0, 4), at(result, 3, 4)
    assert max(x for x, _ in Ground(size, barriers, 0.5).route(start, goal)) > at(result, 10, 4)[0]
    assert Ground(size, barriers, 1).route(start, goal) is None


def test_more_walls_than_a_table_has_pieces_are_joined(bring):
    coil = [
        {"x": 11 + turn / 260 * math.cos(turn / 2), "y": 7 + turn / 260 * math.sin(turn / 2)} for turn in range(900)
    ]
    result = bring(hall(line_of_sight=[], objects_line_of_sight=[coil], portals=[]), "", "4in")
    walls = shapely.union_all([it.shape().polygon for it in solid(result)]).buffer(0.01)
    assert all(shapely.contains_xy(walls, *at(result, point["x"] - 5, point["y"] - 3)) for point in coil)


@pytest.mark.rule("game.doors")
@pytest.mark.parametrize(("ruleset", "reach"), [("titans", 1), ("epic", 2.5), ("siege", 1)])
def test_a_door_opens_for_a_model_that_stands_beside_it(bring, ruleset, reach):
    battle = catalog.new_battle(bring(hall(), ruleset).setup, 0)
    while not any(event.text.startswith("Turn 1") for event in battle.history.events):
        battle.answer(battle.decision.candidates()[0])
    world = battle.world
    (doors,) = (system for system in battle.ruleset.turns.interrupts if isinstance(system, Doors))
    key, door = next((key, it) for key, it in world.each(Terrain) if it.kind == "door")
    piece = next(it for it in world.having(Solid, Placement, Side) if not base_of(world, it).corners)
    x, y = door.shape.bounds()[0] - base_of(world, piece).radius - reach, door.shape.at[1]
    world.set(piece, Placement((x - 0.05, y), 0))
    assert doors.process(world) is None
    world.set(piece, Placement((x, y), 0))
    assert [note.rule for note in doors.process(world)] == ["game.doors"]
    assert (world.get(key, Terrain).kind, world.get(key, Terrain).height) == ("doorway", 0)


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_whole_battle_is_fought_on_a_map_and_its_save_has_the_picture(bring, tmp_path, ruleset):
    result = bring(hall(), ruleset)
    result.store(tmp_path / "hall.toml")
    battle, stream = catalog.open_battle(tmp_path / "hall.toml", 1).battle, Random(0)
    while decision := battle.decision:
        battle.answer(finished(battle.ruleset.tactics["baseline"](battle.world, decision, stream)))
    assert battle.outcome
    walls = shapely.union_all([it.shape().polygon for it in solid(result) if it.kind == "partition"])
    grounded = (event for event in battle.history.events if "Speeder" not in event.text)
    walks = [cue.points for event in grounded for cue in event.cues if cue.effect == "glide" and cue.points[1:]]
    assert walks and not any(walls.intersects(shapely.LineString(walk)) for walk in walks)
    write_save(tmp_path / "save.json", battle, ("normal", "normal"))
    (tmp_path / "hall.toml").unlink()
    assert catalog.load_setup(tmp_path / "save.json").scenario.table.picture == result.setup.scenario.table.picture


def test_a_bot_opens_a_door_to_reach_an_objective(bring):
    plan = hall()
    plan["portals"][1]["closed"] = True
    battle, stream = catalog.new_battle(bring(plan, "titans", "2in").setup, 1), Random(0)
    while battle.decision and not any(event.rule == "game.doors" for event in battle.history.events):
        battle.answer(finished(battle.ruleset.tactics["normal"](battle.world, battle.decision, stream)))
    assert any(terrain.kind == "doorway" for _, terrain in battle.world.each(Terrain))
