from xml.etree import ElementTree

import pygame
import pytest

from game import catalog
from game.engine.components import Placement
from game.ui.coverage.toolbox import KINDS


def test_the_maps_read_out_the_weapons_that_bear(table):
    table.click("Threat")
    table.hover((34, 18))
    assert table.sees("1 Orange weapon")
    table.hover((46, 18))  # behind Mangle
    assert table.sees("0 Orange weapons")

    table.click("After a move")
    table.hover((46, 18))
    assert table.sees("1 Orange weapon")
    table.click("Damage")
    assert table.sees("Orange's expected damage to Anvil, after its next move")


def test_a_pinned_map_follows_the_pieces(table):
    table.press(pygame.K_t)
    table.drag((40, 18), (20, 18))
    table.hover((34, 18))
    assert table.sees("0 Orange weapons") and table.sees("Arcs of Mangle")

    table.click("Remove pin 1")
    assert not table.sees("Orange weapons")


def test_the_probe_names_what_blocks_a_shot_until_the_target_is_tall_enough(table):
    table.drag((8, 18), (17, 9))
    table.click("Probe")
    table.click((29, 9))
    assert table.sees("hidden by Café Anvil")

    table.choose("As tall as", "The ground")
    assert table.sees('for a target 0" high')
    for _ in range(40):
        table.click("Target height: more", wait=False)
    table.wait()
    assert table.sees('1 of 1 bear, at 10" Anvil')


def test_a_pin_keeps_its_piece_and_outlives_it(table):
    table.click("Pin")
    table.click((40, 18))
    assert [lens.fields.battery.firing[0][0].pivot for lens in table.toolbox.shown] == [(8, 18), (40, 18)]

    table.click((8, 18))
    table.click("Remove")
    assert table.sees("its piece has left the table")
    table.undo()
    assert table.sees("Arcs of Anvil")


def test_the_ruler_measures_from_base_to_base_in_either_unit_and_stays_with_its_pieces(table):
    gap = 32 - table.app.screen.table.size(table.piece("Anvil"))[0]
    table.click("Ruler")
    table.drag((8, 18), (40, 18))
    assert table.sees(f'{gap:g}"') and table.place("Anvil").at == (8, 18)
    table.click("Centimetres")
    assert table.sees(f"{gap * 2.54:.1f} cm")

    table.click("Inches")
    table.press(pygame.K_p)
    table.click("Arcs")
    table.drag((40, 18), (30, 18))
    assert table.sees(f'Ruler: {gap - 10:g}"')


def test_the_protractor_measures_from_a_facing_or_between_two_arms(table):
    table.click("Angle")
    table.drag((8, 18), (18, 28))
    assert table.sees("45° right")

    table.drag((20, 20), (30, 20))
    table.click((20, 14))
    assert table.sees("90° left")


def test_odds_take_a_target_from_a_click_and_say_why_there_is_no_shot(table):
    table.click("Odds")
    table.drag((40, 18), (45, 18))
    assert table.sees("The target is too far")
    table.drag((45, 18), (18, 18))
    assert table.sees("1. Cannon") and table.sees("Shields hit")
    assert table.toolbox.active.title == "Anvil at Mangle"


def test_a_titans_volley_scatter_and_template(arranger):
    table = arranger("titans-duel")
    lens = table.toolbox.active
    own, enemy = (table.world.get(piece, Placement) for piece in (lens.piece, lens.target))
    at = tuple(pygame.Vector2(own.at) + pygame.Vector2(16, 0).rotate(own.facing))
    table.drag(enemy.at, at)
    table.click(own.at)
    table.click("Template")
    table.hover(at)
    assert table.sees("0 fully under, 1 partly Orange")  # its base is wider than the blast

    table.click("Odds")
    first, second = (next(words[3:] for words in table.words() if words.startswith(f"{n}. ")) for n in (1, 2))
    table.click("Fire shot 2 earlier", wait=False)
    table.until(f"1. {second}")
    assert table.sees(f"2. {first}")
    table.click("Two weapons", wait=False)
    table.until("Weapon B")
    table.until("Kill")

    table.click("Scatter")
    assert table.sees("On target") and table.sees("Misfire")
    table.click("Best aim", wait=False)
    table.until("BEST AIMS")
    assert table.layout_faults() == []


def test_exports_are_written_where_the_dialog_says(table, home, monkeypatch):
    monkeypatch.setattr("game.ui.coverage.exports.PICTURE", (900, 600))
    table.press(pygame.K_c)
    table.click("Export")
    table.click("Picture with legend (PNG)")
    table.name_it("Plan")
    assert pygame.image.load(home / "exports" / "Plan.png").size == (900, 600)

    table.click("Export")
    table.click("Anvil: whole arcs (SVG)")
    table.name_it("Arcs")
    assert ElementTree.parse(home / "exports" / "Arcs.svg").getroot().get("width").endswith("mm")


def test_in_a_battle_a_tool_gives_no_orders_and_its_pin_stays_during_play(moving):
    answers = moving.battle.answers
    moving.click("All tools")
    moving.click("Reach")
    moving.click("robot.0.0")
    moving.click("Pin")
    assert moving.battle.answers == answers and moving.sees("Walk")

    moving.press(pygame.K_ESCAPE)
    moving.press(pygame.K_t)
    moving.click("robot.0.0")
    assert moving.battle.answers == answers + 1
    assert moving.sees("Reach of Anvil") and moving.sees("Orange's weapons that bear")
    assert moving.layout_faults() == []


def test_a_kept_panel_looks_as_a_fresh_one_does(table):
    """Each step changes what some panel shows with no click or key."""

    def assert_fresh():
        table.wait()
        table.app.frame(0)
        kept = pygame.image.tobytes(table.app.ui.surface, "RGB")
        table.send(pygame.WINDOWEXPOSED)
        table.wait()
        assert pygame.image.tobytes(table.app.ui.surface, "RGB") == kept

    for tool in ("Threat", "Probe", "Odds"):
        table.click(tool)
        for spot in ((30, 18), (31, 18), (44, 30)):
            table.hover(spot)
        assert_fresh()
    for spot in ((30, 18), (31, 18), "Ruler", "Pin", "Export", (30, 18)):  # tooltips lie over the panels
        table.hover(spot)
    assert_fresh()
    table.move(table.pixel_of((40, 18)))
    table.button(pygame.MOUSEBUTTONDOWN, table.pixel_of((40, 18)))
    for x in (38, 36, 34, 18):
        table.hover((x, 18))
    assert_fresh()


@pytest.mark.parametrize("ruleset", catalog.rulesets())
def test_every_tool_opens_under_every_rule_set(arranger, ruleset):
    setups = [setup for setup in catalog.shipped() if setup.scenario.ruleset == ruleset]
    smallest = min(setups, key=lambda setup: sum(len(army.units) for army in setup.scenario.armies))
    table = arranger(smallest.scenario.id)
    table.click(table.world.get(table.toolbox.active.piece, Placement).at)
    for kind in KINDS[1:]:
        table.click(kind.name, wait=False)
        table.move(table.camera.viewport.center)
        for _ in range(4):
            table.app.frame(0.1)
        assert type(table.toolbox.active) is kind
        assert table.layout_faults() == []
