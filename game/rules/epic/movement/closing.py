"""Where each unit of a charge ends up: in contact by way of the zones of control, or just outside them."""

from collections.abc import Collection, Mapping, Sequence

from game.engine.components import name_of
from game.engine.decisions import Refusal
from game.engine.overlays import Outline, Trail
from game.geometry.formations import Walk
from game.geometry.plane import TOLERANCE, Point, bearing, distance, middle, step
from game.geometry.shapes import Shape
from game.rules.epic.assault.melee import RULE
from game.rules.epic.movement.barging import barge
from game.rules.epic.movement.contact import (
    ASSAULT_RANGE,
    drawn_to,
    has_room,
    into_contact,
    keep_coherent,
    lapsed,
    likes_contact,
)
from game.rules.epic.movement.room import UNLOADING, radius_of
from game.rules.epic.movement.walks import Column, Walks, ends_of, stragglers
from game.rules.epic.units import CONTACT, base, cm, formation_of, gap, nearest, profile_of

SUITED, CLOSE, FIREFIGHT = "suited", "close", "firefight"
_STAND_OFF, _ROOM_TO_LAND, _WELL_IN_RANGE = 5.5, 10, 12
_SNAP = 1  # a unit put this near an enemy is meant to touch it


class Closing:
    """`outside` respects every zone of control. The units set out from `starts`, each with its own budget."""

    def __init__(
        self,
        outside: Column,
        units: Sequence[str],
        starts: Mapping[str, Point],
        budgets: Mapping[str, float],
        foes: Sequence[str],
    ) -> None:
        self.world, self.outside, self.units = outside.world, outside, units
        self.starts, self.budgets, self.foes = starts, budgets, foes
        self.shapes = [base(self.world, foe) for foe in foes]
        # Another formation's zone that laps round the target does not screen it, unless it is entered first.
        width = 2 * max(radius_of(self.world, unit) for unit in units)
        lapping = [other for other, zone in outside.zones.items() if nearest(zone, self.shapes) < width]
        self.inside = self._column([*foes, *lapping])
        self.order = sorted(starts, key=lambda unit: nearest(self._shape(unit, starts[unit]), self.shapes))

    def _column(self, ignored: Sequence[str]) -> Column:
        return Column(self.world, self.units, max(self.budgets.values()), ignored)

    def _shape(self, unit: str, at: Point) -> Shape:
        return Shape(at, radius_of(self.world, unit))

    def _nearest_foe(self, at: Point) -> str:
        return min(self.foes, key=lambda foe: base(self.world, foe).distance_to(at))

    def _held(self, unit: str, ends: Mapping[str, Point]) -> dict[str, Shape]:
        gone = lapsed(self.world, unit, self.foes, ends)
        return {foe: zone for foe, zone in self.outside.zones.items() if foe not in gone}

    def is_keen(self, unit: str, at: Point, style: str) -> bool:
        return style == CLOSE or (style == SUITED and likes_contact(self.world, unit, self._nearest_foe(at)))

    def snap(self, unit: str, spot: Point) -> str | None:
        """The enemy that a unit put here is meant to touch."""
        foe = self._nearest_foe(spot)
        return foe if gap(self._shape(unit, spot), base(self.world, foe)) <= _SNAP else None

    def approach(self, room_to_land: bool) -> Walks:
        """The formation comes up to the zones of control, and those still out of range press on by themselves."""
        front = self._shape(self.order[0], self.starts[self.order[0]])
        goal, centre = base(self.world, self._nearest_foe(front.at)), middle(list(self.starts.values()))
        stand_off = _ROOM_TO_LAND if room_to_land else _STAND_OFF
        shift = step(
            (0, 0), bearing(front.at, goal.at), max(0, min(*self.budgets.values(), gap(front, goal) - stand_off))
        )
        walks = self.outside.follow(self.starts, shift, self.budgets, (centre[0] + shift[0], centre[1] + shift[1]))
        if len(stragglers(self.world, ends_of(walks))) > len(stragglers(self.world, self.starts)):
            walks = {unit: (at,) for unit, at in self.starts.items()}
        wanted = Walks()
        for unit in self.order:
            start, away = self.starts[unit], nearest(self._shape(unit, walks[unit][-1]), self.shapes)
            if away > ASSAULT_RANGE:
                walk = self._into_range(unit, start, ends_of(walks | wanted))
                if len(walk) > 1 and nearest(self._shape(unit, walk[-1]), self.shapes) < away:
                    wanted[unit] = walk
        return keep_coherent(self.world, walks, wanted)

    def _into_range(self, unit: str, start: Point, ends: Mapping[str, Point]) -> Walk:
        goal, budget = base(self.world, self._nearest_foe(start)), self.budgets[unit]
        ring = goal.radius + radius_of(self.world, unit) + _WELL_IN_RANGE
        for spot in (step(goal.at, bearing(goal.at, start) + angle, ring) for angle in (0, 15, -15, 30, -30)):
            if self.outside.fits(unit, spot, ends) and (walk := self.outside.reach(unit, start, spot, budget)):
                return walk
        return self.outside.towards(unit, start, goal.at, min(budget, distance(start, goal.at) - ring), ends)

    def make_contact(self, walks: Walks, style: str, unloading: Collection[str]) -> Walks:
        """Nearest first, those that want contact go for it. Any that this leaves behind follow up."""
        wanted = Walks()
        for unit in self.order:
            ends, start, budget = ends_of(walks | wanted), self.starts[unit], self.budgets[unit]
            trapped = nearest(self._shape(unit, ends[unit]), self.outside.zones.values()) < -TOLERANCE
            needs_room = unit in unloading and not profile_of(self.world, unit).engine
            if budget and (trapped or (self.is_keen(unit, start, style) and not needs_room)):
                held = self._held(unit, ends)
                if walk := into_contact(self.inside, unit, start, self.foes, budget, ends, held):
                    wanted[unit] = walk
        leaders = list(ends_of(wanted).values())
        for unit in [unit for unit in self.order if unit not in wanted] if leaders else ():
            ends, start = ends_of(walks | wanted), self.starts[unit]
            if not stragglers(self.world, ends):
                break
            column = self._column(lapsed(self.world, unit, self.foes, ends))
            leader = min(leaders, key=lambda at: distance(at, start))
            walk = column.towards(unit, start, leader, self.budgets[unit], ends)
            if len(walk) > 1 and distance(walk[-1], leader) < distance(ends[unit], leader):
                wanted[unit] = walk
        return keep_coherent(self.world, walks, wanted)

    def barge(self, walks: Walks) -> tuple[Walks, Walks]:
        """A lone war engine's walk, and those of the enemies that it pushes aside."""
        ((unit, walk),) = walks.items()
        if len(walk) < 2 or not profile_of(self.world, unit).engine or not self._touched(unit, walk[-1]):
            return walks, {}
        walk, barged = barge(self._column(self.foes), unit, walk, self.foes, self.budgets[unit], ends_of(walks))
        return {unit: walk}, barged

    def _touched(self, unit: str, at: Point) -> list[str]:
        return [foe for foe in self.foes if gap(self._shape(unit, at), base(self.world, foe)) <= CONTACT]

    def nudge(self, walks: Walks, nudges: Mapping[str, Point]) -> Walks | Refusal:
        """The player's own placing. A unit put on an enemy touches it on that side."""
        walks, moved = dict(walks), [unit for unit in nudges if unit in walks]
        for unit in sorted(moved, key=lambda unit: not self.snap(unit, nudges[unit])):
            start, spot, budget, ends = self.starts[unit], nudges[unit], self.budgets[unit], ends_of(walks)
            if foe := self.snap(unit, spot):
                walk = self._touch(unit, start, foe, spot, budget, ends)
            else:
                column = self._column(lapsed(self.world, unit, self.foes, ends))
                way = column.reach(unit, start, spot, budget) if column.fits(unit, spot, ends) else None
                walk = way or self._cannot(unit, start, spot, "that spot is too far, taken, or in a zone of control")
            if isinstance(walk, Refusal):
                return walk
            walks[unit] = walk
        return (self._trespass(walks) if moved else None) or walks

    def _touch(
        self, unit: str, start: Point, foe: str, spot: Point, budget: float, ends: Mapping[str, Point]
    ) -> Walk | Refusal:
        world, held = self.world, self._held(unit, ends)
        side = start if base(world, foe).contains(spot) else spot
        if not has_room(world, foe, unit, ends):
            return self._cannot(unit, start, spot, f"{name_of(world, foe)} already has all the chargers it can take")
        if walk := into_contact(self.inside, unit, start, [foe], budget, ends, held, side):
            return walk
        if walk := into_contact(self.inside, unit, start, [foe], budget, ends, side=side):
            first = name_of(world, drawn_to(walk, radius_of(world, unit), held)[0])
            return self._cannot(
                unit, start, spot, f"it would enter the zone of control of {first}, and must charge that"
            )
        away = gap(self._shape(unit, start), base(world, foe))
        why = f"it is {cm(away - budget)} too far" if away > budget else "there is no room, or no way round"
        return self._cannot(unit, start, spot, why)

    def _cannot(self, unit: str, start: Point, spot: Point, why: str) -> Refusal:
        marks = Trail("fault", (start, spot)), Outline("fault", self._shape(unit, spot))
        return Refusal(RULE, f"{name_of(self.world, unit)} cannot go there: {why}.", marks)

    def _trespass(self, walks: Walks) -> Refusal | None:
        """There must be an order of moving in which each unit finds the zones in its way already tied down."""
        done, left = dict(self.starts), dict(walks)
        while ready := [unit for unit, walk in left.items() if self._is_lawful(unit, walk, done)]:
            done |= {unit: left.pop(unit)[-1] for unit in ready}
        for unit, walk in left.items():
            return self._cannot(unit, walk[0], walk[-1], "nobody is left to tie down the zone of control in its way")
        return None

    def _is_lawful(self, unit: str, walk: Walk, ends: Mapping[str, Point]) -> bool:
        held, touched = self._held(unit, ends), self._touched(unit, walk[-1])
        if not touched:
            held = {foe: zone for foe, zone in held.items() if gap(self._shape(unit, walk[0]), zone) >= -TOLERANCE}
        drawn = drawn_to(walk, radius_of(self.world, unit), held)
        return not drawn or any(foe in drawn for foe in touched)

    def leap(
        self, ends: Mapping[str, Point], out: Mapping[str, str], nudges: Mapping[str, Point], style: str
    ) -> dict[str, Point] | Refusal:
        """Troops that get out may land in contact with an enemy within 5cm of their carrier."""
        placed: Walks = {unit: (at,) for unit, at in ends.items()}
        for formation in dict.fromkeys(formation_of(self.world, unit) for unit in out):
            own, wanted = {u: w for u, w in placed.items() if formation_of(self.world, u) == formation}, Walks()
            for unit in sorted((unit for unit in out if unit in own), key=lambda unit: unit not in nudges):
                door, now = ends[out[unit]], ends_of(placed | wanted)
                budget = radius_of(self.world, out[unit]) + radius_of(self.world, unit) + UNLOADING
                if unit in nudges and (foe := self.snap(unit, nudges[unit])):
                    way = self._touch(unit, door, foe, nudges[unit], budget, now)
                    if isinstance(way, Refusal):
                        return way
                    own[unit] = placed[unit] = way
                elif unit not in nudges and self.is_keen(unit, door, style):
                    held = self._held(unit, now)
                    if walk := into_contact(self.inside, unit, door, self.foes, budget, now, held):
                        wanted[unit] = walk
            placed |= keep_coherent(self.world, own, wanted)
        return {unit: placed[unit][-1] for unit in out}
