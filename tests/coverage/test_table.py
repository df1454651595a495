"""The free table, its files and its printouts."""

import json
import re
from xml.etree import ElementTree

import pytest

from game import catalog
from game.bots.players import decide
from game.cli.checking import describe
from game.content.errors import ContentError
from game.coverage import FreeTable, TableError, arcs_svg, read_table, templates_svg, write_table
from game.engine.components import Clock, Name, Placement, Score, Terrain, name_of, side_of
from game.geometry.templates import Template
from game.rules.titans.components import Aboard, Damage, Shields
from game.saves.document import sealed
from tests import toy
from tests.coverage.scenes import TITANS, bare, block, duel, gun_on


def models(table):
    return TITANS.coverage.models(table.world)


def test_a_drag_is_one_step_of_undo_and_redo():
    table = bare()
    reaver = table.place("reaver", 0, (20, 20))
    placed = table.world.snapshot()
    table.move(reaver, (20, 20))
    for x in (21, 22, 23):
        table.move(reaver, (x, 20), merge=True)
    table.twist(reaver, 30)
    twisted = table.world.snapshot()
    table.undo()
    table.undo()
    assert table.world.snapshot() == placed
    table.redo()
    table.redo()
    assert (table.world.snapshot(), table.can_redo) == (twisted, False)
    for _ in range(3):
        table.undo()
    assert (models(table), table.can_undo) == ((), False)
    with pytest.raises(TableError, match="nothing to undo"):
        table.undo()


def test_a_squad_moves_and_turns_as_one_unless_a_model_goes_alone():
    table = bare()
    leader = table.place("marines", 0, (20, 20))
    table.move(leader, (40, 40))
    table.turn(leader, 90)
    # The leader is on the left of the front rank, with 1.6" between files.
    assert table.world.get(models(table)[1], Placement).at == pytest.approx((38.4, 40))
    table.move(leader, (500, 5), alone=True)
    assert [table.shape(model).at for model in models(table)[:2]] == [(96, 5), pytest.approx((38.4, 40))]
    table.remove(leader, alone=True)
    assert len(models(table)) == 9


def test_removing_and_changing_sides_never_confuses_two_pieces():
    table = bare()
    first, second = table.place("reaver", 0, (20, 20)), table.place("reaver", 0, (20, 40))
    table.remove(first)
    table.set_side(second, 1)
    third = table.place("warhound", 1, (60, 40))
    assert (name_of(table.world, second), side_of(table.world, second)) == ("Reaver 4a 2", 1)
    assert name_of(table.world, third).startswith("Warhound")
    assert len(models(table)) == 2


def test_passengers_go_with_their_transport():
    table = catalog.open_table("titans-eldar")
    squad, aboard = table.world.each(Aboard)[0]
    other = 1 - side_of(table.world, squad)
    table.set_side(aboard.transport, other)
    assert {side_of(table.world, it) for it in (squad, *aboard.pieces)} == {other}
    table.remove(aboard.transport)
    assert not any(table.world.has(it, Name) for it in (squad, *aboard.pieces))


def test_terrain_is_turned_stretched_and_raised():
    table = bare()
    wall = table.place_terrain("wall", (30, 30))
    table.turn(wall, 90)
    table.resize(wall, (20, 2))
    table.set_height(wall, 7)
    assert table.shape(wall).bounds() == pytest.approx((29, 20, 31, 40))
    assert (table.world.get(wall, Terrain).height, table.at((30, 39)), table.at((35, 30))) == (7, wall, None)


def test_knobs_set_shields_speed_and_weapons():
    table = bare()
    reaver = table.place("reaver", 0, (20, 20))
    table.adjust(reaver, "shields", "1")
    table.adjust(reaver, "mount:left-arm", "melta-cannon")
    assert table.world.get(reaver, Shields).points == (0, 0, 0, 15)
    assert gun_on(table, reaver, "left-arm").zone.long == 44
    assert [option.label for option in table.knobs(reaver)[0].options][-1] == 'Fast, 16"'


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda table, it: table.place("reever", 0, (5, 5)), "did you mean 'reaver'"),
        (lambda table, it: table.place_terrain("wood", (5, 5)), "did you mean 'woods'"),
        (lambda table, it: table.adjust(it, "mount:left-arm", "class-5-laser"), "unknown"),
        (lambda table, it: table.move(it, (float("nan"), 3)), "ordinary numbers"),
        (lambda table, it: table.move("nobody", (3, 3)), "no 'nobody'"),
        (lambda table, it: table.resize(it, (3, 3)), "Only terrain"),
    ],
)
def test_a_bad_edit_says_why_and_changes_nothing(edit, words):
    table = bare()
    reaver = table.place("reaver", 0, (20, 20))
    before = table.world.snapshot()
    with pytest.raises(TableError, match=words):
        edit(table, reaver)
    assert table.world.snapshot() == before


def test_a_battle_will_not_start_from_an_impossible_table():
    table = bare()
    table.place("reaver", 0, (20, 20))
    table.place("warlord", 0, (22, 20))
    table.place("rhino", 0, (0, 50))
    block(table, (27, 20), (4, 4), 9)
    with pytest.raises(TableError) as raised:
        table.start_battle(1)
    for words in ("Orange has no pieces", "Reaver 4a overlaps Warlord 5a", "Rhino is partly off", "cannot stand in"):
        assert words in str(raised.value)


def test_a_moment_of_a_battle_keeps_its_damage_and_starts_afresh():
    battle = catalog.new_battle(catalog.with_options(duel(), {"deploy": True}), 2)
    while not any(damage.points for _, damage in battle.world.each(Damage)):
        battle.answer(decide(battle, "baseline"))
    digest, table = battle.digest(), FreeTable.from_battle(battle)
    table.place("rhino", 0, (4, 4))
    again = table.start_battle(1)
    assert again.world.each(Damage)[:4] == battle.world.each(Damage)
    assert again.world.each(Placement)[:4] == battle.world.each(Placement)
    assert (again.world.the(Clock).round, again.world.the(Score).points, battle.digest()) == (1, (0, 0), digest)


@pytest.fixture
def saved(tmp_path):
    table = FreeTable.from_setup(TITANS, duel())
    write_table(tmp_path / "duel.json", table)
    return tmp_path / "duel.json"


def test_the_commands_know_a_table_file(saved):
    assert describe(str(saved)) == "a good titans coverage table, with 4 models"
    assert catalog.open_table(saved).world.snapshot() == catalog.open_table("titans-duel").world.snapshot()
    with pytest.raises(ContentError, match="open it with `titanfield table`"):
        catalog.open_battle(saved)


def resealed(change):
    def spoil(text):
        record = json.loads(text)
        del record["checksum"]
        change(record)
        return sealed(record).decode()

    return spoil


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text[:5000], "cut off"),
        (lambda text: text.replace("Iron Psalm", "Iron Palm"), "checksum"),
        (lambda text: "title = 3", "not a saved coverage table"),
        (resealed(lambda it: it.update(version=9)), "version: made by a newer Titanfield"),
        (resealed(lambda it: it.update(ruleset="titan")), "did you mean 'titans'"),
        (resealed(lambda it: it["entities"]["blue.001"].append({"is": "wings"})), "unknown component 'wings'"),
        (resealed(lambda it: it["entities"]["blue.001"].insert(0, {"is": "side", "index": "x"})), r"001\[0\].index"),
        (resealed(lambda it: it["entities"]["blue.001"].pop(0)), "cannot be laid out"),
    ],
)
def test_a_spoilt_file_is_refused_with_its_name_and_the_cause(saved, spoil, words):
    saved.write_text(spoil(saved.read_text()))
    with pytest.raises(ContentError, match=f"duel.json.*{words}"):
        read_table(saved, catalog.rulesets())


def test_a_table_of_the_first_format_still_opens_and_plays():
    table = read_table(toy.FOLDER.parent / "coverage" / "versions" / "toy-table-1.json", toy.RULESETS)
    assert toy.play(table.start_battle(1)).outcome


def spans(svg, role):
    """The width and height on paper, in millimetres, of each outline."""
    root = ElementTree.fromstring(svg)
    assert [f"{size}mm" for size in root.get("viewBox").split()[2:]] == [root.get("width"), root.get("height")]
    outlines = (
        [float(it) for it in re.findall(r"[\d.]+", path.get("d"))] for path in root if path.get("class") == role
    )
    return [(max(it[::2]) - min(it[::2]), max(it[1::2]) - min(it[1::2])) for it in outlines]


@pytest.mark.parametrize(("unit", "mm", "ruler"), [("in", 25.4, '4"'), ("cm", 10, "10 cm")])
def test_templates_print_at_true_size_with_a_ruler(monkeypatch, unit, mm, ruler):
    monkeypatch.setattr(TITANS, "length_unit", unit)
    svg = templates_svg(TITANS, [Template("blast", 1.5), Template("flame", 1.25, 8)])
    assert spans(svg, "cut") == [pytest.approx(size, rel=0.005) for size in ((3 * mm, 3 * mm), (2.5 * mm, 8 * mm))]
    assert f"must measure {ruler}." in svg
    assert f"h {round(100 / mm) * mm:.3f}" in svg


def test_arcs_print_facing_up_and_names_stay_plain_text():
    table = bare()
    reaver, name = table.place("reaver", 0, (20, 20), 33), '<script>&"Old" \x07Bess'
    table.world.set(reaver, Name(name))
    svg = arcs_svg(TITANS, table.world, reaver, "carapace", out_to=2)
    assert spans(svg, "guide") == [pytest.approx((7 * 25.4, 7 * 25.4), abs=0.1)]
    # From a pivot 0.15 of the base's radius behind its centre, to 2" beyond its edge.
    assert spans(svg, "cut")[0][1] == pytest.approx((0.525 + 3.5 + 2) * 25.4, abs=0.1)
    assert ElementTree.fromstring(svg)[0].text == '<script>&"Old" Bess: arcs of fire'
