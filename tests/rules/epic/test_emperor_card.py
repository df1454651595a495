"""What the window is given to show of an Emperor."""

from game import catalog
from game.engine.answers import Pick
from tests.rules.epic.table import RULESET


def test_the_card_has_four_sections_over_the_shared_shields(table):
    titan = table.blue("imperator", at=(40, 60), shields=9)
    _, carapace, left, right = table.sections(titan)
    table.declare(titan, "sustained")
    table.order(left, "overwatch")
    table.adjust(carapace, damage=2, markers=3, faults=["link", "targeting", "targeting"])
    table.adjust(right, damage=3, fate="killed")
    card = RULESET.card(table.world, carapace)
    assert [(gauge.label, gauge.value) for gauge in card.gauges] == [
        ("Void shields, shared", "9 of 12"),
        ("Chassis 7/7, 0 BM", "Sustained Fire, declared"),
        ("Carapace 3/5, 3 BM", "To act"),
        ("Left Arm 3/3, 0 BM", "Overwatch"),
        ("Right Arm 0/3", "Destroyed"),
    ]
    notes = [(note.label, note.value) for note in card.gauges[2].notes]
    assert notes == [("Primary coupling damaged", "cannot fire"), ("Targeting damaged", "-1 to hit, x2")]
    assert [line.label for line in card.weapons[-2:]] == ["LEFT ARM", "Plasma annihilator"]


def test_a_chassis_order_shows_what_it_leaves_to_the_sections(table):
    table.declare(table.blue("imperator", at=(40, 60), markers=1), None)
    preview = table.decision.preview(Pick("marshal-shoot"))
    assert ("Other sections", "Sustained Fire, Overwatch, Marshal") in [(x.label, x.value) for x in preview.lines]
    assert preview.total.value == "2+ (83%)"


def test_a_mixed_formations_card_says_whose_each_weapon_is():
    world = catalog.open_battle("epic-assault", 1).battle.world
    rifles = next(entry.group for entry in RULESET.roster(world, 0) if entry.name == "Second Rifles")
    labels = [line.label for line in RULESET.card(world, rifles).weapons]
    assert labels == ["2 x Autocannon (Support squad)", "Autocannon (Command squad)"]
