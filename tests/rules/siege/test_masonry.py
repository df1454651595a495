from contextlib import suppress
from random import Random

import pytest

from game import catalog
from game.drafts.draft import Draft
from game.engine.hooks.drafting import DraftError

pytestmark = pytest.mark.rule("siege.table")


@pytest.fixture
def draft():
    """Karn Hold's table, with no armies."""
    draft = Draft(catalog.load_setup("siege-fortress"))
    for side in (0, 1):
        draft.set(("armies", side, "units"), ())
    draft.set(("mission", "generator"), None)
    return draft


def cuts(draft):
    return [(work.kind, work.length or {"tower": 6}.get(work.kind, 12)) for work in draft.scenario.mission.fortress]


def change(draft, index, key, value):
    draft.apply(draft.drafting.fortress.changed(draft.setup, index, key, value))


def faults(draft):
    return [fault.text for fault in draft.layout.faults if fault.rule in ("siege.table", "siege.score.relay")]


def test_a_line_right_across_is_one_wall_with_a_gate_in_its_middle(draft):
    draft.draw_fortress([(72, 1), (72.3, 70)])
    assert [army.zone for army in draft.scenario.armies] == [(0, 0, 33, 72), (72, 0, 96, 72)]
    assert cuts(draft) == cuts(draft)[::-1]
    assert (sum(length for _, length in cuts(draft)), cuts(draft)[len(cuts(draft)) // 2]) == (72, ("gate", 12))


def test_ends_in_the_open_turn_back_at_towers_and_the_depth_is_held_to_thirty(draft):
    draft.draw_fortress([(40, 12), (40, 60)])
    works = draft.scenario.mission.fortress
    assert [army.zone for army in draft.scenario.armies] == [(69, 0, 96, 72), (0, 12, 30, 60)]
    assert {work.facing for work in works} == {0, 90, 270}
    assert {(30, 15), (30, 57)} <= {work.at for work in works if work.kind == "tower"}
    assert draft.scenario.objectives[0].at == (15, 36)


def test_the_nearest_walls_give_and_take(draft):
    change(draft, 2, "kind", "tower")
    assert cuts(draft)[:5] == [("wall", 18), ("tower", 6), ("tower", 6), ("gate", 12), ("wall", 12)]
    with pytest.raises(DraftError, match='from 6" to 18"'):
        for _ in range(4):
            draft.remove(("mission", "fortress", 0))
    assert faults(draft) == []


def test_a_garrison_follows_its_sections_new_name():
    draft = Draft(catalog.load_setup("siege-outpost"))
    change(draft, 0, "name", "Widow's Walk")
    assert (draft.scenario.armies[1].units[0].section, draft.layout.faults) == ("Widow's Walk", [])
    with pytest.raises(DraftError, match="Another section"):
        change(draft, 1, "name", "Widow's Walk")


def test_a_defender_dropped_on_a_section_is_posted_there():
    draft, squad = Draft(catalog.load_setup("siege-outpost")), ("armies", 1, "units", 6)
    for spot, post in (((58.5, 6), ("North Wall", "inside")), ((56.5, 42), ("South Wall", "top"))):
        draft.move(squad, spot)
        unit = draft.scenario.armies[1].units[6]
        assert (unit.at, unit.section, unit.level) == (None, *post)


def test_no_line_and_no_change_leaves_a_gap_or_an_overlap(draft):
    random, walls = Random(1), draft.drafting.fortress
    draft.set(("mission", "small"), True)
    for _ in range(15):
        draft.resize_table((random.uniform(60, 120), random.uniform(24, 100)))
        width, depth = draft.scenario.table.size
        draft.draw_fortress([(random.uniform(0, width), random.uniform(0, depth)) for _ in range(2)])
        assert faults(draft) == []
        for _ in range(4):
            index, setup = random.randrange(len(cuts(draft))), draft.setup
            with suppress(DraftError):
                match random.randrange(4):
                    case 0:
                        change(draft, index, "kind", random.choice(("wall", "tower", "gate")))
                    case 1 if cuts(draft)[index][0] == "wall":
                        change(draft, index, "length", random.uniform(6, 18))
                    case 2:
                        draft.apply(walls.split(setup, index))
                    case 3:
                        draft.apply(walls.without(setup, index))
            assert faults(draft) == []
