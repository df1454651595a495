"""An army made larger or smaller with its own units, in any rule set."""

from collections.abc import Iterator, Sequence
from itertools import count
from random import Random
from typing import Any

from msgspec import NODEFAULT
from msgspec.structs import fields, replace

from game.dice.streams import side_stream
from game.engine.components import Footprint, Placement, base_of
from game.engine.hooks.recruiting import carrier_of, with_units
from game.engine.ruleset import RuleSet
from game.engine.setup import Setup, Unit
from game.engine.world import World
from game.geometry.plane import Point, distance
from game.geometry.shapes import Shape

Party = Sequence[Unit]  # a unit with all that it carries, the carrier first

ALLOWANCES = "points", "titan_points"  # the keys of a mission that cap an army's cost
_UNLIMITED = 10**9
_SPOTS = 400  # looked at for each repeat
_HEARINGS = 12  # of those with room, put to the rule set
_MOST_UNITS = 200


def army_points(ruleset: RuleSet, setup: Setup, side: int) -> int:
    return sum(entry.points for entry in ruleset.roster(ruleset.opening(setup), side))


def resized(ruleset: RuleSet, setup: Setup, side: int, points: int, seed: int) -> Setup:
    """The side's units are shuffled and dealt while they fit in `points`, so none is repeated until all have been.

    An army is never empty, so it may exceed a small allowance; and it falls short if the rules allow no more of
    anything. The mission's points limits are lifted, and every other limit stands.
    """
    setup, stream = _unlimited(setup), side_stream("resize", seed, side)
    units = setup.scenario.armies[side].units
    deck = [(party, _cost(ruleset, setup, side, party)) for party in _parties(units)]
    stream.shuffle(deck)
    if sum(cost for _, cost in deck) > points:
        kept = _dealt(deck, points) or min(deck, key=lambda card: card[1])[0]
        return with_units(setup, side, [unit for unit in units if any(unit is each for each in kept)])
    left = points - sum(cost for _, cost in deck)
    deck = [card for card in deck if card[1]]
    while deck:
        all_fitted = True
        stream.shuffle(deck)
        for party, cost in list(deck):
            if cost > left:
                all_fitted = False
            elif larger := _reinforced(ruleset, setup, side, party, stream):
                setup, left = larger, left - cost
            else:
                deck.remove((party, cost))
        if not all_fitted:
            break
    return setup


def _dealt(deck: Sequence[tuple[Party, int]], points: int) -> list[Unit]:
    kept: list[Unit] = []
    for party, cost in deck:
        if cost <= points:
            kept += party
            points -= cost
    return kept


def _unlimited(setup: Setup) -> Setup:
    if (mission := setup.scenario.mission) is None:
        return setup
    caps = (field for field in fields(mission) if field.name in ALLOWANCES)
    lifted = {field.name: _UNLIMITED if field.default is NODEFAULT else field.default for field in caps}
    return replace(setup, scenario=replace(setup.scenario, mission=replace(mission, **lifted)))


def _parties(units: Sequence[Unit]) -> list[Party]:
    parties = [[unit] for unit in units if not carrier_of(unit)]
    for party in parties:
        for member in party:
            party += [unit for unit in units if carrier_of(unit) == member.name]
    return list(parties)


def _alone(ruleset: RuleSet, setup: Setup, side: int, party: Party) -> World:
    world = World(setup)
    ruleset.muster(world, side, party)
    return world


def _cost(ruleset: RuleSet, setup: Setup, side: int, party: Party) -> int:
    return army_points(ruleset, with_units(with_units(setup, 1 - side, ()), side, party), side)


def _reinforced(ruleset: RuleSet, setup: Setup, side: int, party: Party, stream: Random) -> Setup | None:
    """With a second of the party, as near to the first as is legal. None if the rules or the room forbid it."""
    units = setup.scenario.armies[side].units
    if len(units) + len(party) > _MOST_UNITS:
        return None
    taken = {unit.name for unit in units}
    number = next(n for n in count(2) if not any(f"{unit.name} {n}" in taken for unit in party))
    lead, *riders = (_numbered(unit, number) for unit in party)
    riders = [rider.spare() for rider in riders]

    def leads() -> Iterator[Unit]:
        if lead.at is None:
            yield lead
        if lead.at is not None or lead.spare() != lead:
            spots = _spots(ruleset, setup, side, [lead.spare(), *riders], stream)
            yield from (replace(lead.spare(), at=at) for at, _ in zip(spots, range(_HEARINGS), strict=False))

    larger = (with_units(setup, side, (*units, each, *riders)) for each in leads())
    return next((each for each in larger if not list(ruleset.problems(each))), None)


def _numbered(unit: Unit, number: int) -> Unit:
    carried: dict[str, Any] = {"aboard": f"{carrier_of(unit)} {number}"} if carrier_of(unit) else {}
    return replace(unit, name=f"{unit.name} {number}", **carried)


def _bases(world: World) -> list[Shape]:
    return [base_of(world, piece) for piece in world.having(Placement, Footprint)]


def _spots(ruleset: RuleSet, setup: Setup, side: int, party: Party, stream: Random) -> Iterator[Point]:
    """Free ground in the side's zone, nearest first. If the party stands outside it, the ground between counts."""
    left, top, right, bottom = setup.scenario.armies[side].zone
    home = party[0].at or (stream.uniform(left, right), stream.uniform(top, bottom))
    trial = _alone(ruleset, setup, side, [replace(party[0], at=home), *party[1:]])
    pieces = [(trial.get(it, Footprint), trial.get(it, Placement)) for it in trial.having(Placement, Footprint)]
    edges = [base.polygon.bounds for base in _bases(trial)] or [(*home, *home)]
    west, north = (min(edge[axis] for edge in edges) - home[axis] for axis in (0, 1))
    east, south = (max(edge[axis + 2] for edge in edges) - home[axis] for axis in (0, 1))
    across, down = [left - west, right - east], [top - north, bottom - south]
    if party[0].at:
        across, down = [*across, home[0]], [*down, home[1]]
    spots = [
        (round(stream.uniform(min(across), max(across)), 1), round(stream.uniform(min(down), max(down)), 1))
        for _ in range(_SPOTS)
    ]
    others, reach = _bases(ruleset.opening(setup)), distance((west, north), (east, south))
    refused: list[Point] = []
    for x, y in sorted(spots, key=lambda at: distance(at, home)):
        near = [other for other in others if distance(other.at, (x, y)) < other.radius + reach]
        moved = (size.placed((it.at[0] + x - home[0], it.at[1] + y - home[1]), it.facing) for size, it in pieces)
        # A spot beside one that was refused is likely to be on the same obstacle.
        if all(distance(at, (x, y)) > reach / 2 for at in refused) and not any(
            base.overlaps(other) for base in moved for other in near
        ):
            yield x, y
            refused.append((x, y))
