import gc
from collections import Counter
from random import Random

import esper
import pytest

from game.engine.components import Name, Placement, Side
from game.engine.world import Component, World, component_types, derived, tag_of, traced
from tests import toy
from tests.toy.robots import Charged


@pytest.fixture
def world():
    return World(toy.setup())


def test_worlds_share_nothing(world):
    world.set("a", Name("One"))
    other = world.copy()
    other.set("a", Name("Two"))
    other.set("b", Name("Three"))
    assert world.each(Name) == [("a", Name("One"))]
    assert other.each(Name) == [("a", Name("Two")), ("b", Name("Three"))]


def test_queries_are_in_id_order_and_follow_changes_at_once(world):
    for entity in "cab":
        world.set(entity, Name(entity), Side(0))
    assert world.having(Name) == ("a", "b", "c")
    world.delete("a")
    world.drop("c", Side)
    assert (world.having(Name), world.having(Name, Side)) == (("b", "c"), ("b",))
    world.set("a", Side(1))
    assert world.components("a") == (Side(1),)


def test_a_missing_component_is_named(world):
    assert world.find("nobody", Name) is None
    with pytest.raises(KeyError, match="nobody has no Name"):
        world.get("nobody", Name)


def test_changes_rebuild_the_world_and_leave_out_what_did_not_change(world):
    world.set("a", Name("One"), Side(0))
    world.set("a", Name("One"))
    world.drop("a", Side, Placement)
    changes = world.take_changes()
    assert [change.to for change in changes] == [Name("One"), Side(0), "side"]
    follower = World(world.setup)
    follower.apply(changes)
    assert follower.snapshot() == world.snapshot() == {("a", "name"): Name("One")}


def test_a_narrow_reader_forgets_only_what_concerns_it(world):
    calls = []

    @derived(own=(Side,))
    def side(world, entity, /):
        calls.append(entity)
        return world.get(entity, Side).index

    @derived(present=(Side,))
    def sided(world):
        calls.append("all")
        return world.having(Side)

    world.set("a", Side(0))
    world.set("b", Side(0))
    assert (side(world, "a"), side(world, "b"), sided(world)) == (0, 0, ("a", "b"))
    world.set("a", Side(1))
    assert (side(world, "a"), side(world, "b"), sided(world)) == (1, 0, ("a", "b"))
    assert calls == ["a", "b", "all", "a"]
    world.drop("a", Side)
    assert sided(world) == ("b",)
    world.set("c", Side(1))
    assert sided(world) == ("b", "c")


def test_a_derived_query_is_worked_out_again_only_when_what_it_reads_changes(world):
    calls = []

    @derived(Side)
    def members(world, side):
        calls.append(side)
        return [entity for entity, it in world.each(Side) if it.index == side]

    world.set("a", Side(0))
    assert members(world, 0) == ["a"]
    world.set("a", Name("Unread"))
    assert (members(world, 0), calls) == (["a"], [0])
    world.set("a", Side(1))
    assert (members(world, side=0), members(world, side=1)) == ([], ["a"])


def test_a_traced_answer_outlives_changes_to_other_entities_and_those_that_come_to_nothing(world):
    calls = []

    @traced
    def initial(world, entity):
        return world.get(entity, Name).text[0]

    @traced
    def badge(world, entity):
        calls.append(entity)
        return initial(world, entity).upper()

    world.set("a", Name("one"))
    world.set("b", Name("two"))
    assert (badge(world, "a"), badge(world, "b")) == ("O", "T")
    world.set("a", Name("other"), Side(0))
    world.set("b", Name("six"))
    assert (badge(world, "a"), badge(world, "b"), calls) == ("O", "S", ["a", "b", "b"])


def test_traced_answers_are_those_of_a_fresh_world_whatever_changes(world):
    @derived(own=(Side,))
    def side(world, entity, /):
        return world.get(entity, Side).index

    @derived(Name)
    def letters(world):
        return sum(len(name.text) for _, name in world.each(Name))

    @traced
    def is_blue(world, entity):
        return side(world, entity) == 0  # raises for one that has left, so it must not be asked again

    @traced
    def blues(world):
        return [entity for entity in world.having(Side) if is_blue(world, entity)]

    @traced
    def summary(world):
        return len(blues(world)), letters(world) if blues(world) else None

    stream = Random(1)
    for _ in range(600):
        entity, new = stream.choice("abc"), stream.choice([Side(0), Side(1), Name("x"), Name("yy")])
        if stream.random() < 0.3:
            world.drop(entity, type(new))
        else:
            world.set(entity, new)
        for query in stream.sample([letters, blues, summary], stream.randrange(3)):
            assert query(world) == query(world.copy())


def test_a_supposition_leaves_no_trace_even_if_it_fails(world):
    named = traced(lambda world: world.each(Name))
    world.set("a", Name("One"), Side(0))
    before = world.snapshot(), world.version, named(world)

    def suppose():
        with world.supposing():
            world.set("a", Name("Two"))
            world.drop("a", Side)
            with world.supposing():
                world.set("a", Name("Three"))
            world.set("b", Name("Four"))
            assert named(world) == [("a", Name("Two")), ("b", Name("Four"))]
            world.get("a", Side)

    with pytest.raises(KeyError):
        suppose()
    assert (world.snapshot(), world.version, named(world)) == before
    assert [change.to for change in world.take_changes()] == [Name("One"), Side(0)]


def test_forgotten_worlds_are_freed(world):
    gc.collect()
    world.copy()
    before = len(esper.list_worlds())
    for _ in range(20):
        world.copy()
    assert len(esper.list_worlds()) <= before


def test_no_two_components_share_a_tag():
    tags = Counter(map(tag_of, {*Component.__subclasses__(), *component_types().values()}))
    assert [tag for tag, count in tags.items() if count > 1] == []


def test_a_component_goes_when_its_span_ends():
    battle = toy.play(toy.battle(), 3)
    assert battle.world.having(Charged)
    while battle.decision.player == 0:
        toy.play(battle, 1)
    assert not battle.world.having(Charged)
