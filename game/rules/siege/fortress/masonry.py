"""Drawing a fortress: a line is cut into sections, and a section can be changed without opening a gap."""

import math
from collections.abc import Iterator, Sequence
from itertools import count, product
from random import Random
from typing import Any

from msgspec.structs import replace

from game.engine.hooks.drafting import DraftError, Fortress, Plan, Stretch, Term, Zone, with_zones
from game.engine.setup import Setup
from game.geometry.plane import Point, middle
from game.geometry.shapes import rectangle
from game.rules.siege.army.entries import Work, mission_of
from game.rules.siege.army.limits import DEEPEST_FORTRESS, RELAY_REACH
from game.rules.siege.components import DEFENDER, SectionKind
from game.rules.siege.deployment import SIEGE_LINE

SHORTEST, LONGEST, NARROWEST_GATE = 6, 18, 9
SHALLOWEST_FORTRESS = 12
MOST_SECTIONS = 40
_TOWER_EVERY = 26
_HAIR = 1e-6
_EPITHETS = (
    "Chapel", "Barrack", "Stable", "Well", "Armoury", "Granary", "Forge", "Raven", "Mill", "Bell", "Furnace",
    "Pilgrim", "Signal", "Cistern", "Old",
)  # fmt: skip
_KIND = Term(
    "kind", "Kind", "choice", "siege.fortress.armour", (("wall", "Wall"), ("tower", "Tower"), ("gate", "Gate"))
)
_LENGTH = Term("length", "Length", "number", "siege.table", span=(SHORTEST, LONGEST), step=0.5)
_KEYHOLES = Term("keyholes", "Keyholes a floor", "number", "siege.keyholes.fire", span=(1, 3))
_ROOFED = Term("roofed", "Roofed, with no battlement", "switch", "siege.battlements")
_OPEN = Term("open", "Starts open", "switch", "siege.deployment")
_SHIELD = Term("void_shield", "Void shield", "switch", "siege.void-shields")
_SETTINGS = {
    "wall": (_KIND, _LENGTH, _KEYHOLES, _ROOFED, _SHIELD),
    "tower": (_KIND, _ROOFED, _SHIELD),
    "gate": (_KIND, replace(_LENGTH, span=(NARROWEST_GATE, LONGEST)), _OPEN, _SHIELD),
}

Cut = tuple[SectionKind, float]  # a kind and a length


class Masonry(Fortress):
    key = "fortress"
    side = DEFENDER
    rule = "siege.table"

    def sections(self, setup: Setup) -> Sequence[Stretch]:
        found = []
        for work in setup.scenario.mission.fortress if setup.scenario.mission else ():
            sized = replace(work, length=_length(setup, work))
            shape = rectangle(work.at, _thickness(setup, work), _length(setup, work), work.facing)
            values = tuple((setting, getattr(sized, setting.key)) for setting in _SETTINGS[work.kind])
            found.append(Stretch(work.name, shape, work.kind == "gate", values))
        return found

    def along(self, setup: Setup, line: Sequence[Point], chance: Random | None = None) -> Plan:
        """The front is where the line is farthest from its short edge. An end in the open turns back to that edge."""
        width, depth = setup.scenario.table.size
        east, (xs, ys) = middle(line)[0] >= width / 2, zip(*line, strict=True)
        tower, gate = _usual(setup, "tower"), _usual(setup, "gate")
        shortest = gate + 2 * SHORTEST
        room = width - SIEGE_LINE - tower / 2 - SHORTEST
        if depth < shortest or room < SHALLOWEST_FORTRESS:
            least = width - room + SHALLOWEST_FORTRESS
            raise DraftError(f'A siege needs a table of at least {least:g}" by {shortest:g}".')
        deep = max(SHALLOWEST_FORTRESS, min(round(width - min(xs) if east else max(xs)), DEEPEST_FORTRESS, room))
        top, bottom = _ends(round(min(ys)), round(max(ys)), depth, shortest + 2 * tower, tower)
        free = width - deep - tower / 2 - SIEGE_LINE
        fort: Zone = (width - deep, top, width, bottom) if east else (0, top, deep, bottom)
        camp: Zone = (0, 0, free, depth) if east else (width - free, 0, width, depth)
        setup = replace(setup, scenario=_enclosing(with_zones(setup.scenario, camp, fort)))
        corner: list[Cut] = [("tower", tower)]
        before, after = corner * (top > 0), corner * (bottom < depth)
        front = _front(setup, bottom - top - tower * len(before + after), bool(before or after), chance)
        flank = _walls(deep - tower / 2, _usual(setup, "wall"))
        start = fort[0] + tower / 2 if east else 0
        runs = [(180 if east else 0, top, before + front + after)]
        runs += [(facing, start, flank) for facing, turns in ((270, before), (90, after)) if turns]
        works: list[Work] = []
        for facing, begins, cuts in runs:
            run: list[Work] = []
            for kind, length in cuts:
                run.append(_fresh(kind, length, facing, [*works, *run]))
            works += _laid(setup, run, begins)
        return _rebuilt(setup, works)

    def changed(self, setup: Setup, index: int, key: str, value: Any) -> Plan:
        works = list(mission_of(setup).fortress)
        old = works[index]
        if key == "length":
            return _recut(setup, index, [replace(old, length=value)])
        if key == "kind":
            return setup.scenario if value == old.kind else _recut(setup, index, [_turned_into(setup, old, value)])
        if key == "name" and any(work.name == value for work in works if work is not old):
            raise DraftError(f"Another section is called '{value}'.")
        works[index] = replace(old, **{key: value})
        return _rebuilt(setup, works, {old.name: works[index].name})

    def split(self, setup: Setup, index: int) -> Plan:
        works = mission_of(setup).fortress
        old, half = works[index], _length(setup, works[index]) / 2
        if old.kind != "wall" or half < SHORTEST:
            raise DraftError(f'Only a wall of {2 * SHORTEST}" or more can be split.')
        return _recut(setup, index, [replace(old, length=half), _fresh("wall", half, old.facing, works)])

    def without(self, setup: Setup, index: int) -> Plan:
        return _recut(setup, index, [])


def _usual(setup: Setup, kind: SectionKind) -> float:
    length: float = setup.profiles.models[kind].width
    return length


def _length(setup: Setup, work: Work) -> float:
    return work.length or _usual(setup, work.kind)


def _thickness(setup: Setup, work: Work) -> float:
    return _length(setup, work) if work.kind == "tower" else float(setup.profiles.models[work.kind].length)


def _enclosing(scenario: Plan) -> Plan:
    """With the relay moved to the middle of the courtyard, if the new walls would leave it out or stand on it."""
    left, top, right, bottom = scenario.armies[DEFENDER].zone
    centre, margin = ((left + right) / 2, (top + bottom) / 2), RELAY_REACH + 0.5

    def is_inside(at: Point) -> bool:
        return left + margin <= at[0] <= right - margin and top + margin <= at[1] <= bottom - margin

    goals = (goal if is_inside(goal.at) else replace(goal, at=centre) for goal in scenario.objectives)
    return replace(scenario, objectives=tuple(goals))


def _ends(top: float, bottom: float, depth: float, shortest: float, margin: float) -> tuple[float, float]:
    """Long enough for a gate between corner towers. An end that leaves no room outside it goes to the table's edge."""
    length = min(depth, max(bottom - top, shortest))
    top = max(0, min(round((top + bottom - length) / 2), depth - length))
    bottom = top + length
    return 0 if top < margin else top, depth if bottom > depth - margin else bottom


def _walls(length: float, usual: float) -> list[Cut]:
    parts = max(1, round(length / usual))
    return [("wall", each) for each in _shares(length, parts)]


def _shares(length: float, parts: int) -> list[float]:
    """Nearly equal, and in half inches but for the last."""
    cuts = [0, *(math.floor(2 * length * part / parts) / 2 for part in range(1, parts)), length]
    return [cuts[part + 1] - cuts[part] for part in range(parts)]


def _front(setup: Setup, length: float, cornered: bool, chance: Random | None) -> list[Cut]:
    """Alike on both sides of its middle. The handsomest, or with `chance` any of the handsome."""
    usual = {kind: _usual(setup, kind) for kind in ("wall", "tower", "gate")}
    designs: list[tuple[float, list[Cut]]] = []
    for centre, flank in _patterns(length / 2):
        walls = flank.count("wall")
        left = (length - usual[centre]) / 2 - sum(usual[kind] for kind in flank if kind != "wall")
        if SHORTEST * walls <= left <= LONGEST * walls:
            shares = iter(_shares(left, walls))
            cuts = [(kind, next(shares) if kind == "wall" else usual[kind]) for kind in flank]
            towers = 2 * (flank.count("tower") + cornered) + (centre == "tower")
            flaw = abs(left / walls - usual["wall"]) + 2 * abs(towers - length / _TOWER_EVERY - cornered)
            flaw += 4 * (not towers) + 3 * (centre != "gate")
            flaw += 4 * (cornered and flank[-1] == "tower")
            designs.append((flaw, [*reversed(cuts), (centre, usual[centre]), *cuts]))
    if not designs:
        raise DraftError(f'No {MOST_SECTIONS} sections make a wall of {length:g}".')
    designs.sort(key=lambda design: design[0])
    return chance.choice([cuts for flaw, cuts in designs if flaw <= designs[0][0] + 4]) if chance else designs[0][1]


def _patterns(half: float) -> Iterator[tuple[SectionKind, list[SectionKind]]]:
    """What stands in the middle, and what runs from there to one end."""
    middles: tuple[tuple[SectionKind, list[SectionKind]], ...] = (
        ("gate", []),
        ("gate", ["tower"]),
        ("tower", ["wall", "gate"]),
        ("tower", ["gate"]),
    )
    for (centre, beside), walls, spacing in product(middles, range(1, int(half // SHORTEST) + 1), (1, 2, 3)):
        flank = list(beside)
        for number in range(walls):
            flank += ["tower", "wall"] if number and not number % spacing else ["wall"]
        if 2 * len(flank) < MOST_SECTIONS - 8 and (spacing == 1 or walls >= spacing):
            yield centre, flank


def _name(kind: SectionKind, others: Sequence[Work]) -> str:
    taken, word = {work.name for work in others}, kind.capitalize()
    epithets = ("Great", "Postern") if kind == "gate" else _EPITHETS[::-1][1:] if kind == "tower" else _EPITHETS
    named = [name for epithet in epithets if (name := f"{epithet} {word}") not in taken]
    return named[0] if named else next(name for number in count(1) if (name := f"{word} {number}") not in taken)


def _fresh(kind: SectionKind, length: float, facing: Any, others: Sequence[Work]) -> Work:
    return Work(kind=kind, name=_name(kind, others), at=(0, 0), facing=facing, length=length)


def _turned_into(setup: Setup, old: Work, kind: SectionKind) -> Work:
    length = _length(setup, old)
    if kind == "tower" or (kind == "gate" and length < NARROWEST_GATE):
        length = _usual(setup, kind)
    return replace(_fresh(kind, length, old.facing, mission_of(setup).fortress), void_shield=old.void_shield)


def _laid(setup: Setup, run: Sequence[Work], start: float) -> list[Work]:
    """End to end along the zone's edge: walls and gates just inside it, and towers astride it."""
    left, top, right, bottom = setup.scenario.armies[DEFENDER].zone
    laid = []
    for work in run:
        edge, inward = {180: (left, 1), 0: (right, -1), 270: (top, 1), 90: (bottom, -1)}[work.facing]
        length = round(_length(setup, work), 4)
        across = round(edge + (0 if work.kind == "tower" else inward * _thickness(setup, work) / 2), 4)
        along = round(start + length / 2, 4)
        at = (along, across) if work.facing % 180 else (across, along)
        laid.append(replace(work, at=at, length=None if length == _usual(setup, work.kind) else length))
        start += length
    return laid


def _recut(setup: Setup, index: int, parts: list[Work]) -> Plan:
    """Put these in a section's place. The nearest walls of its side give or take the difference in length."""
    works = mission_of(setup).fortress
    old, axis = works[index], 0 if works[index].facing % 180 else 1
    run = sorted((work for work in works if work.facing == old.facing), key=lambda work: work.at[axis])
    start, place = run[0].at[axis] - _length(setup, run[0]) / 2, run.index(old)
    span = run[-1].at[axis] + _length(setup, run[-1]) / 2 - start
    run[place : place + 1] = parts
    spare = span - sum(_length(setup, work) for work in run)
    walls = [number for number, work in enumerate(run) if work.kind == "wall" and work not in parts]
    room = sum(LONGEST - _length(setup, run[number]) for number in walls)
    if parts and spare > room + _HAIR and SHORTEST <= spare <= LONGEST:
        run.insert(place + len(parts), _fresh("wall", spare, old.facing, [*works, *parts]))
        spare, walls = 0, []
    for number in sorted(walls, key=lambda number: abs(number - place + 0.5 * (not parts))):
        length = _length(setup, run[number])
        wanted = max(SHORTEST, min(LONGEST, length + spare))
        run[number], spare = replace(run[number], length=wanted), spare - (wanted - length)
    if abs(spare) > _HAIR:
        way = "stretch" if spare > 0 else "shrink"
        raise DraftError(f'The walls beside it cannot {way} so far: each is from {SHORTEST}" to {LONGEST}" long.')
    laid = {work.name: work for work in _laid(setup, run, start)}
    listed = [*works[:index], *parts, *works[index + 1 :]]
    kept = [laid.pop(work.name, work) for work in listed]
    return _rebuilt(setup, [*kept, *laid.values()], {old.name: parts[0].name} if parts else {})


def _rebuilt(setup: Setup, works: Sequence[Work], renamed: dict[str, str] | None = None) -> Plan:
    """A garrison follows its section's new name. One whose section is gone is left in reserve."""
    if len(works) > MOST_SECTIONS:
        raise DraftError(f"A fortress has at most {MOST_SECTIONS} sections.")
    names = {work.name: work.name for work in works} | (renamed or {})
    scenario = setup.scenario
    attacker, defender = scenario.armies
    units = tuple(replace(unit, section=names.get(unit.section, "")) for unit in defender.units)
    mission = replace(mission_of(setup), fortress=tuple(works))
    return replace(scenario, mission=mission, armies=(attacker, replace(defender, units=units)))
