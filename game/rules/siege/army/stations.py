"""Setting a whole army down by itself: the garrison on its walls and in its courtyard, or the siege line outside."""

from collections.abc import Callable, Iterator
from itertools import product

import shapely
from msgspec.structs import replace
from shapely.geometry.base import BaseGeometry

from game.engine.components import Objective, name_of
from game.engine.hooks.recruiting import Fielded, with_units
from game.engine.setup import Problem, Setup
from game.engine.world import World
from game.geometry.plane import distance
from game.geometry.shapes import rectangle
from game.rules.common.lines import ORIGIN, Line, at_origin
from game.rules.siege.army.entries import Entry
from game.rules.siege.army.positions import overlap, position_problems
from game.rules.siege.components import ATTACKER, DEFENDER, Company, Level, Post, Section
from game.rules.siege.deployment import DEPLOYMENT, limits
from game.rules.siege.fortress.garrisons import cannot_hold, take_post
from game.rules.siege.fortress.layout import area, gates
from game.rules.siege.movement.room import fixtures, lift
from game.rules.siege.profiles import Codex, Model
from game.slices import Sliced

_GAP = 1
_GATE_LANE = 24  # the length, through the gate, in which nothing is built


def lead_of(book: Codex, entry: Entry) -> Model:
    return book.models[entry.models(book)[0].model]


def deploy(setup: Setup, side: int, opening: Callable[[Setup], World]) -> Sliced[Fielded]:
    fielded = yield from _deploy(setup, side, opening)
    if side == ATTACKER or fielded.problems:
        return fielded
    # The attacker keeps its distance from the defenders, wherever they now stand.
    crowded = {it.place[3] for it in position_problems(opening(fielded.setup)) if it.place[:2] == ("armies", ATTACKER)}
    if not crowded:
        return fielded
    lifted = (replace(unit, at=None) for unit in setup.scenario.armies[ATTACKER].units)
    again = yield from _deploy(with_units(fielded.setup, ATTACKER, lifted), ATTACKER, opening)
    note = "The attacker has deployed afresh, to keep its distance."
    return Fielded(again.setup, again.problems, (*fielded.notes, note, *again.notes))


def _deploy(setup: Setup, side: int, opening: Callable[[Setup], World]) -> Sliced[Fielded]:
    book: Codex = setup.profiles

    def on_table(entry: Entry) -> bool:
        model = lead_of(book, entry)
        return not (
            entry.aboard or entry.section or model.kind in ("flyer", "tunneller") or (model.is_fixed and _drops(model))
        )

    posed = at_origin(setup, side, on_table)
    world = opening(with_units(posed, ATTACKER, ()) if side == DEFENDER else posed)
    groups = [group for group in world.having(Company) if group.startswith(f"{side}.")]
    units: dict[str, Entry] = dict(zip(groups, posed.scenario.armies[side].units, strict=True))
    line = Line(world, side, (group for group in groups if units[group].at == ORIGIN), _GAP)
    guard = _relay_guard(book, units) if side == DEFENDER else ""
    for group in groups if side == DEFENDER else ():
        yield
        if units[group].at == ORIGIN and group != guard and (post := _man_a_section(world, group, units[group])):
            units[group] = replace(
                units[group], at=None, facing=0, section=name_of(world, post.section), level=post.level
            )
    waiting = {group: lead_of(book, unit) for group, unit in units.items() if unit.at == ORIGIN}
    wishes = line.wishes({group: _depth(model) for group, model in waiting.items()})
    for _, relay in world.each(Objective) if guard else ():
        wishes[guard] = relay.area.at
    held, problems = [], []
    for group in sorted(waiting, key=lambda it: (it != guard, "artillery" not in waiting[it].rules, -line.size(it))):
        yield
        model, name = waiting[group], units[group].name
        spots = (
            line.place(group, wishes[group], ground, lambda it: not overlap(world, it))
            for ground in _grounds(world, line, group, model)
        )
        units[group] = replace(units[group], at=next(filter(None, spots), None))
        if units[group].at is None and model.is_fixed:
            limit = limits(world, group)[0]
            cause = f"there is no room for {name}, which cannot wait in reserve. {limit.text}"
            problems.append(Problem(("armies", side, "units", groups.index(group)), cause, limit.rule or DEPLOYMENT))
        elif units[group].at is None:
            held.append(name)
    notes = (f"There is no room on the table for these, so they wait in reserve: {', '.join(held)}.",) * bool(held)
    return Fielded(with_units(setup, side, units.values()), tuple(problems), notes)


def _drops(model: Model) -> bool:
    return "deep-strike" in model.rules


def _depth(model: Model) -> float:
    if "artillery" in model.rules or model.kind == "building":
        return 1
    return {"infantry": 0.3, "titan": 0.4, "gun": 0.35}.get(model.kind, 0)


def _relay_guard(book: Codex, units: dict[str, Entry]) -> str:
    """The warlord's squad, or else one that can score."""
    squads = [group for group, unit in units.items() if unit.at == ORIGIN and lead_of(book, unit).kind == "infantry"]
    return min(squads, key=lambda it: (not units[it].warlord, not book.squad(units[it].profile).troops), default="")


def _man_a_section(world: World, group: str, entry: Entry) -> Post | None:
    """Guns take the towers, heavy weapons the keyholes and the rest the battlements, nearest to the enemy first."""
    book: Codex = world.setup.profiles
    model, rows = lead_of(book, entry), entry.models(book)
    carried = [
        (
            row.count,
            [book.weapons[key] for key in (book.models[row.model].weapons if row.weapons is None else row.weapons)],
        )
        for row in rows
    ]
    heavies = sum(count for count, weapons in carried if any(weapon.type == "heavy" for weapon in weapons))
    shoots = any(weapon.type not in ("melee", "pistol") for _, weapons in carried for weapon in weapons)
    levels: tuple[Level, ...] = ("inside", "top") if heavies > 1 else ("top", "inside")
    if "emplacement" not in model.rules and not (model.kind == "infantry" and shoots):
        return None
    left, top, right, bottom = world.setup.scenario.armies[ATTACKER].zone
    enemy = (left + right) / 2, (top + bottom) / 2
    sections = sorted(world.each(Section), key=lambda it: (it[1].kind == "tower", distance(it[1].shape.at, enemy)))
    manned = {post for _, post in world.each(Post)}
    has_guns = any("emplacement" in lead_of(book, it).rules for it in world.setup.scenario.armies[DEFENDER].units)
    for level, (key, section) in product(levels, sections):
        kept_for_a_gun = has_guns and model.kind == "infantry" and section.kind == "tower" and level == "top"
        if not (kept_for_a_gun or Post(key, level) in manned or cannot_hold(world, group, key, level)):
            take_post(world, group, key, level)
            if not overlap(world, group):
                return Post(key, level)
            lift(world, group)
    return None


def _grounds(world: World, line: Line, group: str, model: Model) -> Iterator[BaseGeometry]:
    """Where it would best stand, and then anywhere that the rules allow."""
    ground = line.table.difference(shapely.union_all([it.shape.grown(0.1) for it in fixtures(world)]))
    for limit in limits(world, group):
        ground = ground.intersection(limit.ground) if limit.inside else ground.difference(limit.ground)
    if model.is_fixed:
        lanes = [rectangle(it.shape.at, _GATE_LANE, it.length / 2, it.facing).polygon for it in gates(world).values()]
        relays = [relay.area.polygon for _, relay in world.each(Objective)]
        yield ground.intersection(line.zone).difference(shapely.union_all([*lanes, *relays]))
    yield ground.intersection(line.zone)
    # Troops that the courtyard cannot hold are safer in reserve than shut outside.
    if model.is_fixed or model.kind == "titan" or not line.zone.intersects(area(world).polygon.centroid):
        yield ground
