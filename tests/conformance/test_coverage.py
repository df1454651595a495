"""The coverage table must show what the referee does, and work whole, under any rules."""

import random
from typing import NamedTuple

import pytest
import shapely

from game.bots.players import decide
from game.coverage import (
    FreeTable,
    damage_map,
    finish,
    reach,
    read_table,
    scatter,
    volley_odds,
    weapons_map,
    write_table,
)
from game.coverage.fire import OVERLAY_TOLERANCE, blocking
from game.dice.streams import SeededDice
from game.engine.answers import Pick, Spot
from game.engine.battle import Battle
from game.engine.components import Footprint, Placement, Terrain, base_of, group_of, pieces_of, side_of
from game.engine.decisions import Place
from game.engine.history import Answered, Rolled
from game.engine.hooks.coverage import Aim, Attack
from game.engine.world import World
from game.geometry.plane import bearing, step
from game.geometry.shapes import Shape
from game.saves import read_save, write_save
from game.ui.board.fields import Battery
from tests.conformance.games import RULES, RULESETS, SETUPS, games, positions, some

TABLES, POINTS = 3, 12  # for each shooting decision
SPECK = 0.001  # the width of a target that stands for a point


class Trial(NamedTuple):
    point: tuple
    named: bool  # a dial says which guns fire
    allowed: bool  # by the real shooting decision
    shown: set  # the guns whose overlay holds the point
    able: set  # the guns for which the referee would plan a shot


class SameDice:
    """Throws what was thrown on the way to the decision, so that the same tests pass."""

    def __init__(self, tape):
        self.faces = [entry.faces for entry in tape if isinstance(entry, Rolled)]

    def throw(self, roll, number, rewinds):
        fits = number < len(self.faces) and len(self.faces[number]) == len(roll.sides())
        return self.faces[number] if fits else SeededDice(0).throw(roll, number, rewinds)


class Gallery:
    """A real shooting decision, to be met again on other tables: its checkpoint, and the choices made since."""

    def __init__(self, battle, target):
        history, self.battle, self.target = battle.history, battle, target
        self.snapshot = history.state(history.marks[-1].events)
        self.tape = history.tape[history.marks[-1].tape :]
        self.picks = [entry.answer for entry in self.tape if isinstance(entry, Answered)]

    def random_table(self, stream):
        """Only the firer and the target, with the firer anywhere among any terrain, and the target of any height."""
        ruleset, subject = self.battle.ruleset, self.battle.decision.subject
        table = FreeTable(ruleset, self.battle.setup, self.snapshot)
        world, unit, (width, depth) = table.world, ruleset.inch, table.setup.scenario.table.size
        firers = pieces_of(world, subject)
        for entity in (*world.having(Placement), *world.having(Terrain)):
            if entity not in (*firers, self.target):
                world.drop(entity, Placement, Terrain)
        at = width * stream.uniform(0.3, 0.7), depth * stream.uniform(0.3, 0.7)
        table.move(firers[0], at)
        table.turn(firers[0], stream.uniform(0, 360))
        ruleset.coverage.twist(world, firers[0], stream.uniform(-90, 90))
        # Suppression depends on how many others can fire, which no one gun's overlay shows.
        for knob in (knob for knob in table.knobs(firers[0]) if knob.id.startswith("markers")):
            table.adjust(firers[0], knob.id, "0")
        for _ in range(10 if table.terrain_kinds() else 0):
            spot = step(at, stream.uniform(0, 360), unit * stream.uniform(4, 24))
            size = unit * stream.uniform(1, 8), unit * stream.uniform(1, 8)
            kind = stream.choice(table.terrain_kinds())
            kind = "partition" if kind == "door" else kind  # it would open for a target beside it
            terrain = table.place_terrain(kind, spot, size, stream.uniform(0, 360))
            table.set_height(terrain, unit * stream.choice((0.5, 2, 6, 15)))
        world.drop(self.target, Placement)
        world.set(self.target, Footprint(SPECK, unit * stream.choice((0.8, 3, 9, 18))))
        return world

    def decision_on(self, world):
        """None if the referee does not let it come to that, as when there is nothing to shoot at."""
        wanted = self.battle.decision
        battle = Battle(self.battle.ruleset, self.battle.setup, 0, world=world, dice=SameDice(self.tape))
        clock = self.battle.world.snapshot()["battle", "clock"]
        for pick in self.picks:
            if battle.decision and battle.decision.check(pick) is None:
                battle.answer(pick)
        found = battle.decision
        same = type(found) is type(wanted) and found.subject == wanted.subject
        return found if same and battle.world.snapshot()["battle", "clock"] == clock else None


def galleries(scenario):
    for _, _, battle in positions(scenario):
        decision = battle.decision
        if isinstance(decision, Place) and decision.mode == "target":
            spots = (answer for answer in decision.candidates() if isinstance(answer, Spot) and answer.piece)
            # One on a wall would carry the wall's height with it to every point.
            grounded = {view.id for view in battle.ruleset.pieces(battle.world) if view.storey == "ground"}
            # Nor can a wall be carried to a random point.
            grounded -= {piece for piece in grounded if battle.ruleset.coverage.is_structure(battle.world, piece)}
            target = next((it.piece for it in spots if it.piece in grounded and decision.preview(it).forecast), None)
            gallery = Gallery(battle, target)
            on_table = pieces_of(battle.world, decision.subject)  # a passenger cannot be put anywhere by itself
            if target and on_table and all(isinstance(answer, Pick) for answer in gallery.picks):
                yield gallery


def pick_weapons(coverage, world, decision, stream):
    """A setting of the weapon dial, and the guns that it names. With no such dial, no setting and all the guns."""
    guns = [gun for piece in pieces_of(world, decision.subject) for gun in coverage.guns(world, piece)]
    for dial in decision.dials:
        if named := [it.id for it in dial.options if not it.refusal and any(gun.id == it.id for gun in guns)]:
            chosen = stream.choice(named)
            return {dial.id: chosen}, [gun for gun in guns if gun.id == chosen]
    return {}, guns


def overlay_of(ruleset, world, gun, height):
    return Battery.of(ruleset, world, gun.piece, height, gun.id).outline()


def mounts(guns):
    return {(gun.piece, gun.mount or gun.id) for gun in guns}


def trials(gallery, stream):
    """For each random point on one random table: whether the decision allows the shot, and which guns show it."""
    ruleset, target, world = gallery.battle.ruleset, gallery.target, gallery.random_table(stream)
    settings, guns = pick_weapons(ruleset.coverage, world, gallery.battle.decision, stream)
    overlays = {gun: overlay_of(ruleset, world, gun, world.get(target, Footprint).height) for gun in guns}
    edges = [overlay.boundary for overlay in overlays.values() if not overlay.is_empty]
    firers = [base_of(world, piece) for piece in pieces_of(world, gallery.battle.decision.subject)]
    blocks = ruleset.coverage.obstacles(world, guns[0].piece)
    walls = [it.shape for it in blocks if ruleset.coverage.is_structure(world, it.id)]
    for zone in [stream.choice(guns).zone for _ in range(POINTS)]:
        way = zone.facing + zone.width * stream.uniform(-0.65, 0.65)
        point = step(zone.pivot, way, zone.span(zone.long) * 1.15 * stream.random() ** 1.5)
        on_edge = shapely.dwithin(edges, shapely.Point(point), OVERLAY_TOLERANCE).any()
        off_table = not Shape(point, ruleset.inch).inside(world.setup.scenario.table.size)
        in_a_wall = any(wall.contains(point) for wall in walls)
        if on_edge or off_table or in_a_wall or any(base.distance_to(point) < ruleset.inch for base in firers):
            continue
        # It faces away, so that no gun is refused for being too weak for its front armour.
        world.set(target, Placement(point, way))
        decision = gallery.decision_on(world)
        allowed = decision is not None and decision.check(Spot(piece=target, settings=settings)) is None
        shown = {gun for gun in guns if shapely.contains_xy(overlays[gun], *point)}
        able = {gun for gun in guns if isinstance(ruleset.coverage.attack(world, [gun], Aim(target)), Attack)}
        yield Trial(point, bool(settings), allowed, shown, able)


def test_a_point_is_inside_a_weapons_overlay_exactly_when_the_referee_lets_it_be_shot(scenario):
    """Points within OVERLAY_TOLERANCE of an overlay's edge are not judged, nor any where no model could stand."""
    stream, verdicts, shots, hopeless = random.Random(scenario), set(), 0, 0
    for gallery in some(list(galleries(scenario)), 2):
        for _ in range(TABLES):
            found = list(trials(gallery, stream))
            # Where no dial names the guns, the decision fires a fixed set of them: one section's, or none indirectly.
            silent = {gun for it in found if not (it.named or it.allowed) for gun in it.able}
            assert all(gun.group or gun.indirect or gun.idle for gun in silent)
            suited = {gun for it in found for gun in it.able}
            for it in found:
                assert mounts(it.able) <= mounts(it.shown), it
                assert it.allowed == bool(it.able - silent), it
                verdicts.add(it.allowed)
                # In arc and in sight, a gun may still be useless against the target, or need an impossible roll.
                shots, hopeless = shots + len(it.able), hopeless + len(it.shown & suited - it.able)
    assert verdicts == {True, False}
    assert hopeless <= shots / 20


def test_the_weapons_map_counts_what_each_guns_zone_allows(scenario):
    ruleset, stream = RULESETS[SETUPS[scenario].scenario.ruleset], random.Random(scenario)
    world, coverage = games(scenario)[0].battle.world, ruleset.coverage
    pieces, cell = some(coverage.models(world), 4), 2 * ruleset.inch
    heat = finish(weapons_map(ruleset, world, 0, cell=cell, pieces=pieces))
    guns = [
        (gun, blocking(ruleset, world, gun)) for piece in pieces for gun in coverage.guns(world, piece) if not gun.idle
    ]
    for _ in range(150):
        spot = Shape(
            ((stream.randrange(heat.grid.columns) + 0.5) * cell, (stream.randrange(heat.grid.rows) + 0.5) * cell), 0
        )
        bearing_on = [gun for gun, obstacles in guns if not gun.zone.judge(spot, coverage.man_height, obstacles).fault]
        assert heat.at(spot.at) == len(mounts(bearing_on)), spot.at


@pytest.fixture(params=RULESETS)
def table(request):
    setup = next(setup for setup in SETUPS.values() if setup.scenario.ruleset == request.param)
    return FreeTable.from_setup(RULESETS[request.param], setup, empty=True)


def facing_off(table):
    """The mobile piece with the longest gun, and another like it in that gun's sights."""
    coverage, (width, depth) = table.ruleset.coverage, table.setup.scenario.table.size
    found = []
    for stock in table.stock():
        piece = table.place(stock.id, 0, (width / 3, depth / 2))
        moves = any(move.gait.most for move in coverage.reach(table.world, piece))
        guns = coverage.guns(table.world, piece) if moves else ()
        found += [(bool(gun.template), gun.zone.long, stock.id, gun.id) for gun in guns]
        table.undo()
    *_, stock, gun_id = max(found)
    firer = table.place(stock, 0, (width / 3, depth / 2))
    gun = next(gun for gun in coverage.guns(table.world, firer) if gun.id == gun_id)
    zone = gun.zone
    spot = step(zone.base.at, zone.facing, 2 * zone.base.radius + max(zone.minimum + 1, min(zone.long / 2, depth / 4)))
    return gun, table.place(stock, 1, spot, bearing(spot, zone.base.at))


def test_all_the_stock_can_be_placed_set_and_drawn(table):
    ruleset, world = table.ruleset, table.world
    for stock in table.stock():
        piece = table.place(stock.id, 1, (30, 20), 45)
        assert {view.side for view in ruleset.pieces(world)} == {1}
        for knob in table.knobs(piece):
            assert knob.value in [option.id for option in knob.options]
            table.adjust(piece, knob.id, knob.options[-1].id)
            assert {it.id: it.value for it in table.knobs(piece)}[knob.id] == knob.options[-1].id, (stock.id, knob.id)
        assert ruleset.card(world, group_of(world, piece)).title
        assert {move.rule for move in ruleset.coverage.reach(world, piece)} <= RULES.keys()
        table.remove(piece)
        assert not ruleset.pieces(world)


def test_every_analysis_answers_and_changes_nothing(table):
    gun, target = facing_off(table)
    ruleset, world, spot = table.ruleset, table.world, table.shape(target).at
    before, cell = world.version, 3 * ruleset.inch
    odds = next(filter(None, volley_odds(ruleset, world, gun.piece, Aim(target))))
    assert [sum(bar.chance for bar in stage.chart.bars) for stage in odds.stages] == pytest.approx(
        [1] * len(odds.stages)
    )
    now, later = (finish(weapons_map(ruleset, world, 0, after_move=moves, cell=cell)) for moves in (False, True))
    assert 0 < now.values.sum() < later.values.sum()
    assert finish(damage_map(ruleset, world, 0, target, cell=cell)).at(spot) > 0
    assert finish(reach(ruleset, world, gun.piece)).lines
    if gun.template:
        assert 0 < finish(scatter(ruleset, world, gun, Aim(target))).hits[target] <= 1 + 1e-9
    assert world.version == before


def test_a_table_is_saved_and_starts_a_battle_that_is_saved_and_played(table, tmp_path):
    gun, target = facing_off(table)
    write_table(tmp_path / "table.json", table)
    again = read_table(tmp_path / "table.json", RULESETS)
    assert again.world.snapshot() == table.world.snapshot()
    battle = again.start_battle(3)
    assert World(battle.setup, battle.history.state(1)).get(target, Placement) == table.world.get(target, Placement)
    assert side_of(battle.world, gun.piece) == 0
    while battle.decision and battle.answers < 25:
        battle.answer(decide(battle, "random"))
    write_save(tmp_path / "battle.json", battle, None)
    assert read_save(tmp_path / "battle.json", RULESETS).battle.digest() == battle.digest()


def test_a_table_from_mid_battle_still_plays_after_pieces_go_or_change_sides(scenario):
    game = games(scenario)[0]
    battle, stream = game.at(game.battle.answers // 3), random.Random(scenario)
    table = FreeTable.from_battle(battle)
    coverage, world = table.ruleset.coverage, table.world
    for alone in (True, False):
        if len(coverage.models(world)) > 2:
            table.remove(stream.choice(world.having(Footprint, Placement)), alone=alone)
    table.set_side(stream.choice(coverage.models(world)), 0)
    table.place(table.stock()[0].id, 1, (table.setup.scenario.table.width / 2, 12 * table.ruleset.inch))
    while culprits := [pieces[0] for _, pieces in table.problems() if pieces]:
        table.remove(culprits[0], alone=True)
    for side in (0, 1):
        for entry in table.ruleset.roster(world, side):
            assert table.ruleset.card(world, entry.group).side == side
    if not table.problems():
        again = table.start_battle(1)
        while again.decision and again.answers < 15:
            again.answer(decide(again, "random"))
    while table.can_undo:
        table.undo()
    assert world.snapshot() == battle.world.snapshot()
