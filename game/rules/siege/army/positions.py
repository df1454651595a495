"""Whether a scenario's fortress is whole, and its units start where the rules allow."""

from collections.abc import Iterator
from itertools import combinations

import shapely

from game.engine.components import Objective, name_of, solid_bases
from game.engine.setup import SIDES, Problem
from game.engine.world import World
from game.rules.siege.army.entries import Entry
from game.rules.siege.army.muster import section_named
from game.rules.siege.components import Aboard, Company, Post, Reserve, Section
from game.rules.siege.deployment import DEPLOYMENT, misplaced
from game.rules.siege.fortress.garrisons import cannot_hold
from game.rules.siege.fortress.layout import area
from game.rules.siege.installations import cannot_site, installations, shape_of
from game.rules.siege.models import all_have, bodies, lead_model
from game.rules.siege.movement.placing import table_of
from game.rules.siege.movement.reserves import can_tunnel
from game.rules.siege.movement.room import fixtures
from game.rules.siege.movement.transports import cannot_carry


def position_problems(world: World) -> Iterator[Problem]:
    yield from _fortress(world)
    for key in installations(world):
        if refusal := cannot_site(world, key, shape_of(world, key).at):
            place = ("objectives",) if world.has(key, Objective) else ("mission", "generator")
            yield Problem(place, refusal.text, refusal.rule)
    for side in SIDES:
        groups = [group for group in world.having(Company) if group.startswith(f"{side}.")]
        for index, (group, entry) in enumerate(zip(groups, world.setup.scenario.armies[side].units, strict=True)):
            if fault := fault_of(world, group, entry):
                yield Problem(("armies", side, "units", index), *fault)


def _fortress(world: World) -> Iterator[Problem]:
    sections, place = world.each(Section), ("mission", "fortress")
    for (a, first), (b, second) in combinations(sections, 2):
        if first.shape.overlaps(second.shape):
            yield Problem(place, f"{name_of(world, a)} overlaps {name_of(world, b)}", "siege.table")
    rim = area(world).polygon.exterior.difference(table_of(world).boundary.buffer(0.01))
    gaps = rim.difference(shapely.union_all([section.shape.grown(0.01) for _, section in sections]))
    if gaps.length > 0.1:
        x, y = gaps.representative_point().coords[0]
        cause = f"the sections must line the edge of the defender's zone, and there is a gap at {x:.0f}, {y:.0f}"
        yield Problem(place, cause, "siege.table")


def fault_of(world: World, group: str, entry: Entry) -> tuple[str, str] | None:
    """The cause, and its rule."""
    model, reserve = lead_model(world, group), world.find(group, Reserve)
    if entry.section and not world.has(group, Post):
        refusal = cannot_hold(world, group, section_named(world, entry.section), entry.level)
        return (refusal.text, refusal.rule) if refusal else None
    if aboard := world.find(group, Aboard):
        refusal = cannot_carry(world, aboard.transport, group)
        return (refusal.text, refusal.rule) if refusal else None
    if reserve and reserve.drill and not can_tunnel(world, group):
        return "only infantry that are not bulky can follow a drill", "siege.tunneller.follow-up"
    if reserve and reserve.drill and sum(it.drill == reserve.drill for _, it in world.each(Reserve)) > 1:
        return "only one squad can follow each drill", "siege.tunneller.follow-up"
    if reserve:
        stranded = model.is_fixed and not all_have(world, group, "deep-strike")
        return ("it cannot move, so it needs `at` or `section`", DEPLOYMENT) if stranded else None
    if model.kind == "tunneller":
        return "a tunnelling drill always starts in reserve, so it takes no `at`", "siege.tunneller.arrival"
    if refusal := misplaced(world, group):
        return refusal.text, refusal.rule
    return (clash, DEPLOYMENT) if (clash := overlap(world, group)) else None


def overlap(world: World, group: str) -> str:
    body = bodies(world)[group]
    others = [(name_of(world, piece), base) for piece, base in solid_bases(world).items() if piece not in body.bases]
    others += [] if world.has(group, Post) else [(it.name, it.shape) for it in fixtures(world)]
    if not all(base.inside(world.setup.scenario.table.size) for base in body.bases.values()):
        return "it is partly off the table"
    near = [(name, shape) for name, shape in others if body.near(shape.at, shape.radius)]
    return next((f"it overlaps {name}" for name, shape in near if any(map(shape.overlaps, body.bases.values()))), "")
