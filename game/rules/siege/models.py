"""Everyday questions about units and their models."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import Struct

from game.engine.components import Clock, Footprint, Group, Placement, active_side, group_of, player_turn, side_of
from game.engine.world import World, derived
from game.geometry.plane import Point, distance, middle
from game.geometry.shapes import Shape
from game.rules.siege.components import Aboard, Company, Damage, Destroyed, Figure, Locked, Post, Statuses, Zooming
from game.rules.siege.profiles import Codex, Kind, Model

CONTACT = 0.15  # bases this close are touching
UNHARMED = Damage()
_SECTION_WORTH = 100


class Body(Struct, frozen=True):
    """A unit or a section as it stands on the table, within `radius` of `at`. `model` is its first model's profile."""

    group: str
    side: int
    model: Model
    bases: dict[str, Shape]
    at: Point
    radius: float

    @property
    def kind(self) -> Kind:
        return self.model.kind

    @property
    def first(self) -> str:
        return next(iter(self.bases))

    def nearest(self, point: Point) -> str:
        return min(self.bases, key=lambda piece: distance(self.bases[piece].at, point))

    def near(self, point: Point, reach: float) -> bool:
        """A quick test that errs towards yes."""
        return distance(self.at, point) <= self.radius + reach + CONTACT

    def within(self, shape: Shape, reach: float) -> list[str]:
        if not self.near(shape.at, shape.radius + reach):
            return []
        return [piece for piece, base in self.bases.items() if base.within(shape, reach)]

    def gap(self, other: "Body") -> float:
        pairs = ((a, b) for a in self.bases.values() for b in other.bases.values())
        ours, theirs = min(pairs, key=lambda pair: distance(pair[0].at, pair[1].at))
        return ours.gap(theirs)


def codex(world: World) -> Codex:
    profiles: Codex = world.setup.profiles
    return profiles


@derived(Figure)
def model_of(world: World, piece: str) -> Model:
    return codex(world).models[world.get(piece, Figure).model]


def damage_of(world: World, piece: str) -> Damage:
    return world.find(piece, Damage) or UNHARMED


def wounds_left(world: World, piece: str) -> int:
    return max(0, model_of(world, piece).wounds - damage_of(world, piece).lost)


def living(world: World, group: str) -> list[str]:
    """Its models that are alive, on the table or off it."""
    if world.has(group, Destroyed):
        return []
    return [piece for piece in world.get(group, Group).pieces if wounds_left(world, piece)]


def lead_model(world: World, group: str) -> Model:
    return model_of(world, world.get(group, Group).pieces[0])


def all_have(world: World, group: str, rule: str) -> bool:
    return all(rule in model_of(world, piece).rules for piece in living(world, group))


def strength(world: World, group: str) -> float:
    whole = sum(model_of(world, piece).wounds for piece in world.get(group, Group).pieces)
    return sum(wounds_left(world, piece) for piece in living(world, group)) / whole


@derived(Group, Footprint, Figure)
def _rolls(world: World) -> list[tuple[str, int, Model, tuple[tuple[str, Footprint], ...]]]:
    return [
        (group, side_of(world, group), lead_model(world, group), tuple((p, world.get(p, Footprint)) for p in it.pieces))
        for group, it in world.each(Group)
    ]


@lru_cache(maxsize=1024)
def _laid_out(places: tuple[tuple[str, Footprint, Placement], ...]) -> tuple[dict[str, Shape], Point, float]:
    bases = {piece: footprint.placed(place.at, place.facing) for piece, footprint, place in places}
    at = middle([base.at for base in bases.values()])
    return bases, at, max(distance(at, base.at) + base.radius for base in bases.values())


@derived(Placement, Group, Footprint, Figure)
def bodies(world: World) -> dict[str, Body]:
    """All that is on the table and can be attacked, by group."""
    found, find = {}, world.find
    for group, side, model, pieces in _rolls(world):
        if places := tuple([(piece, size, place) for piece, size in pieces if (place := find(piece, Placement))]):
            found[group] = Body(group, side, model, *_laid_out(places))
    return found


@derived(Placement, Group, Footprint, Figure)
def units(world: World, side: int) -> list[Body]:
    return [body for body in bodies(world).values() if body.side == side and body.kind != "section"]


def everyone(world: World) -> list[Body]:
    return units(world, 0) + units(world, 1)


def passengers(world: World, transport: str) -> list[str]:
    return [group for group, aboard in world.each(Aboard) if aboard.transport == transport]


def foes(world: World, group: str) -> list[str]:
    """The units that it is fighting in close combat."""
    locked = world.find(group, Locked)
    return [foe for foe in locked.foes if foe in bodies(world)] if locked else []


def is_locked(world: World, group: str) -> bool:
    """Only troops and walkers hold each other in combat."""
    fighters = ("infantry", "walker", "titan")
    found = foes(world, group)
    return (
        bool(found)
        and lead_model(world, group).kind in fighters
        and any(lead_model(world, foe).kind in fighters for foe in found)
    )


def unlock(world: World, group: str) -> None:
    for other, locked in world.each(Locked):
        left = () if other == group else tuple(foe for foe in locked.foes if foe != group)
        if left:
            world.set(other, Locked(left))
        else:
            world.drop(other, Locked)


def round_now(world: World) -> int:
    return world.the(Clock).round


def statuses(world: World, group: str) -> Sequence[str]:
    """Any of "snap", "stunned", "silent", "grounded", and "spent N" for a weapon that has intercepted."""
    held = world.find(group, Statuses)
    return [name for name, last in held.until if last >= player_turn(world)] if held else ()


def afflict(world: World, group: str, *names: str) -> None:
    """Until the end of the unit's next turn."""
    now, held = player_turn(world), world.find(group, Statuses) or Statuses(())
    last = now + (2 if side_of(world, group) == active_side(world) else 1)
    kept = {name: until for name, until in held.until if until >= now} | dict.fromkeys(names, last)
    world.set(group, Statuses(tuple(sorted(kept.items()))))


def majority(values: Iterable[int]) -> int:
    """The commonest, or the highest of those that tie."""
    every = list(values)
    return max(set(every), key=lambda value: (every.count(value), value))


def wound_worth(world: World, piece: str) -> float:
    """The points that one of a model's wounds or hull points stands for."""
    group = group_of(world, piece)
    company = world.find(group, Company)
    whole = sum(model_of(world, each).wounds for each in world.get(group, Group).pieces)
    return (company.points if company else _SECTION_WORTH) / whole


def on_the_ground(world: World, side: int) -> list[Body]:
    return [it for it in units(world, side) if not (world.has(it.group, Post) or world.has(it.group, Zooming))]
