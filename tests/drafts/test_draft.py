from contextlib import suppress
from random import Random

import pytest
from msgspec.structs import replace

from game import catalog
from game.content.errors import ContentError
from game.content.rulebook import rulebook
from game.drafts import edits, shelf
from game.drafts.draft import Draft
from game.drafts.layout import kind_of
from game.engine.hooks.drafting import DraftError
from game.engine.setup import Feature

RULESETS = ["titans", "epic", "siege", "fleet"]
WORDS = ['Wall of "Sighs"', "Škoda's Föhn \\ 城", "[x] = 1 # no", "  padded ", "tab\there", "", "x" * 81]


def draft_of(name):
    return Draft(catalog.load_setup(name))


def value_for(term, random, spot):
    low, high = term.span
    return {
        "switch": lambda: random.random() < 0.5,
        "choice": lambda: random.choice(term.choices)[0],
        "number": lambda: None if term.unset and random.random() < 0.3 else random.randint(low, high),
        "spot": lambda: random.choice((spot, None)),
    }[term.kind]()


def edit_at_random(draft, random):
    ruleset, walls, (width, depth) = draft.ruleset, draft.drafting.fortress, draft.scenario.table.size
    kinds, side, thing = list(ruleset.terrain_heights), random.randrange(2), random.choice(list(draft.layout.shapes))

    def spot():
        return random.uniform(-5, width + 5), random.uniform(-5, depth + 5)

    term, switch = random.choice(draft.drafting.settings), random.choice(ruleset.switches)
    choices = [
        lambda: draft.set(random.choice((("title",), ("blurb",), ("armies", side, "name"))), random.choice(WORDS)),
        lambda: draft.set(("rounds",), random.randint(0, 51)),
        lambda: draft.set(("options", switch.id), random.random() < 0.5),
        lambda: draft.set_setting(term, value_for(term, random, edits.tidy(spot()))),
        lambda: draft.resize_table((random.uniform(60, 130), random.uniform(30, 90))),
        lambda: draft.set_zone(side, (*spot(), *spot())),
        lambda: draft.generate(random.randrange(1000)),
        lambda: draft.layout.shapes[thing] and draft.move(thing, spot()),
        lambda: draft.layout.shapes[thing] and draft.copy(thing, random.random() < 0.5),
        lambda: draft.turn(thing, random.uniform(-400, 400)),
        lambda: draft.remove(thing),
        lambda: draft.set_army(side, random.choice(shelf.armies_on_offer(ruleset)[-2:])[1]),
        draft.undo,
    ]
    if kinds:
        choices += [
            lambda: draft.add_terrain(edits.usual_feature(random.choice(kinds), spot(), 1)),
            lambda: draft.add_terrain(edits.outlined(random.choice(kinds), [spot() for _ in range(4)])),
            lambda: draft.add_objective(spot()),
        ]
    if kind_of(thing) == "terrain":
        feature = edits.value_at(draft.scenario, thing)
        choices += [lambda: draft.set(thing, edits.resized(feature, spot()))] * 3
        choices += [lambda: draft.set((*thing, "name"), random.choice(WORDS))] * 2
    if walls:
        index = random.randrange(len(draft.layout.sections))
        part = random.choice(walls.sections(draft.setup)[index].settings)[0]
        choices += [lambda: draft.draw_fortress([spot(), spot()])]
        choices += [lambda: draft.apply(walls.changed(draft.setup, index, "name", random.choice(WORDS)))]
        choices += [lambda: draft.apply(walls.changed(draft.setup, index, part.key, value_for(part, random, None)))] * 3
    with suppress(DraftError):
        random.choice(choices)()


@pytest.mark.parametrize("name", RULESETS)
def test_whatever_the_editor_writes_reads_back_the_same_and_undo_leads_home(name):
    work, random = shelf.new_work(catalog.rulesets()[name]), Random(name)
    draft, start = work.draft, work.draft.scenario
    for number in range(30):
        edit_at_random(draft, random)
        if number % 15 == 0:
            draft.settle()
        path = work.save()
        assert catalog.load_draft(path).scenario == replace(draft.scenario, id=path.stem)
    assert bool(draft.layout.faults) == (path not in catalog.own_scenarios().good)
    while draft.can_undo:
        draft.undo()
    assert draft.scenario == start


def test_an_edit_leaves_every_other_key_as_it_was():
    draft = draft_of("titans-river")
    before = draft.scenario
    draft.move(("terrain", 4), (30, 40))
    assert draft.scenario.terrain[4] == Feature(kind="building", at=(30, 40), size=(6, 8), height=12, name="the mill")
    assert replace(draft.scenario, terrain=before.terrain) == before


def test_a_drag_is_one_step_and_can_be_given_up():
    draft = draft_of("titans-river")
    before = draft.scenario
    for end in (draft.drop, draft.release):
        assert (draft.scenario, draft.can_undo) == (before, False)
        draft.grab()
        for x in (40, 41, 42):
            draft.move(("objectives", 0), (x, 20))
        end()
    draft.undo()
    assert (draft.scenario, draft.can_undo) == (before, False)
    draft.redo()
    assert draft.scenario.objectives[0].at == (42, 20)


def test_problems_of_every_kind_are_listed_together_with_their_rules():
    draft = draft_of("titans-river")
    draft.set(("rounds",), 2)
    draft.move(("armies", 0, "units", 0), (34, 36))
    draft.set(("terrain", 6, "at"), (300, 9))
    found = {(fault.rule, fault.thing) for fault in draft.layout.faults}
    assert found == {("titans.length", None), ("titans.deployment", ("armies", 0, "units", 0)), ("", ("terrain", 6))}


def test_a_loose_army_steps_out_of_new_terrain_and_a_dragged_one_stays():
    draft = shelf.new_work(catalog.rulesets()["titans"]).draft
    blue, orange = (("armies", side, "units", 0) for side in (0, 1))
    draft.move(orange, (80, 60))
    for unit in (blue, orange):
        draft.add_terrain(Feature(kind="bunker", at=draft.place(unit), size=(4, 4)))
        draft.settle()
    assert [fault.thing for fault in draft.layout.faults] == [orange]
    draft.set_loose(1, True)
    draft.settle()
    assert draft.layout.faults == []


def test_a_transport_takes_its_passengers_with_it():
    draft = draft_of("titans-river")
    draft.remove(("armies", 0, "units", 1))
    assert [unit.name for unit in draft.scenario.armies[0].units[:2]] == ["Winter's Due", "Third Squad"]


@pytest.mark.parametrize("name", RULESETS)
def test_every_mission_setting_can_be_set_and_cites_a_rule_that_exists(name):
    draft = shelf.new_work(catalog.rulesets()[name]).draft
    assert draft.layout.faults == []
    for term in draft.drafting.settings:
        value = {"switch": True, "number": term.span[1], "spot": (90, 30)}.get(term.kind) or term.choices[-1][0]
        draft.set_setting(term, value)
        assert draft.setting(term) == value
        assert term.rule in ("", *rulebook())


def test_unsaved_work_is_kept_apart_from_the_file_until_it_is_saved(home):
    work = shelf.copy_of(catalog.load_setup("fleet-patrol"))
    work.draft.set(("title",), "Ambush")
    path = work.save()
    work.draft.set(("rounds",), 3)
    work.keep()
    assert [setup.scenario.rounds for setup in catalog.own_scenarios().good.values()] == [8]
    later = shelf.open_work(*shelf.backups().good)
    assert (later.is_changed, later.save()) == (True, home / "scenarios" / "ambush.toml")
    assert (list(path.parent.iterdir()), catalog.load_setup(path).scenario.rounds) == ([path], 3)
    assert later.save(as_copy=True).name == "ambush-2.toml"


def mistyped(name, right, wrong):
    path = shelf.copy_of(catalog.load_setup(name)).save()
    path.write_text(path.read_text().replace(right, wrong, 1))
    return path


@pytest.mark.parametrize(("right", "wrong"), [("reaver", "raever"), ("building", "biulding")])
def test_a_file_that_cannot_be_laid_out_is_refused_with_the_nearest_id(right, wrong):
    with pytest.raises((DraftError, ContentError), match=f"did you mean '{right}'"):
        shelf.open_work(mistyped("titans-river", f'"{right}"', f'"{wrong}"'))


def test_a_file_with_a_garrison_in_no_section_opens_so_that_it_can_be_mended():
    draft = shelf.open_work(mistyped("siege-outpost", 'section = "North Wall"', 'section = "Nowhere"')).draft
    assert [fault.thing for fault in draft.layout.faults] == [("armies", 1, "units", 0)]
    draft.set_loose(1, True)
    draft.settle()
    assert draft.layout.faults == []


def test_a_file_keeps_its_own_id():
    work = shelf.open_work(mistyped("fleet-patrol", 'id = "', 'id = "my-'))
    work.draft.set(("rounds",), 3)
    assert catalog.load_setup(work.save()).scenario.id == "my-picket-at-carrow-s-star"
