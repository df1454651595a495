"""Putting any army into any scenario, and picking a force for a points total."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random

from msgspec.structs import replace

from game.content.errors import ContentError, unknown
from game.engine.components import Clock, Member, Placement, Score
from game.engine.hooks.recruiting import Entry, Fielded, Offer, OneOf, Units, carrier_of, free_name, with_units
from game.engine.ruleset import RuleSet
from game.engine.setup import Problem, Setup
from game.engine.world import BATTLE, World
from game.limits import MOST_UNITS
from game.slices import Sliced

_OVERSPEND = 1.5  # how far past its share a role may go while others still have a use for the points
_VARIETY = 0.5  # the chance that a setting is not left as the profile has it
_FEWEST_KINDS = 4  # a faction with fewer, such as one unit from a house rule, is a last resort
_COMMANDER = 0.08  # the share that is kept back until one is appointed


def cost(ruleset: RuleSet, setup: Setup, units: Iterable[Entry]) -> int:
    return sum(ruleset.recruiting.cost(setup.profiles, unit) for unit in units)


def factions(ruleset: RuleSet, setup: Setup) -> list[str]:
    return list(
        dict.fromkeys(name for it in ruleset.recruiting.offers(setup.profiles) if it.role for name in it.factions)
    )


def faction_of(ruleset: RuleSet, setup: Setup, units: Iterable[Entry]) -> str:
    """The one that most of them serve, if any."""
    serves = {offer.unit.profile: offer.factions for offer in ruleset.recruiting.offers(setup.profiles)}
    counts = Counter(name for unit in units for name in serves.get(unit.profile, ()))
    return max(counts, key=counts.__getitem__, default="")


def broken_limits(ruleset: RuleSet, setup: Setup, side: int, units: Iterable[Entry]) -> list[Problem]:
    unplaced = map(ruleset.recruiting.unplaced, units)
    return list(ruleset.recruiting.limits(with_units(setup, side, unplaced), side))


def field(ruleset: RuleSet, setup: Setup, side: int, units: Sequence[Entry]) -> Sliced[Fielded]:
    """The setup with these units as one side's army, deployed afresh. Only that side's problems are reported."""
    setup = with_units(setup, side, map(ruleset.recruiting.unplaced, units))
    if not 0 < len(units) <= MOST_UNITS:
        return Fielded(setup, (Problem(("armies", side), f"an army has from 1 to {MOST_UNITS} units"),))
    return (yield from ruleset.deploying(setup, side))


def settle(ruleset: RuleSet, setup: Setup, side: int) -> Sliced[Fielded]:
    """Deploy a side. Places that its list already gives are kept, if all of them suit this scenario."""
    army = setup.scenario.armies[side]
    left, top, right, bottom = army.zone
    spots = [unit.at for unit in army.units if unit.at]
    if all(left <= x <= right and top <= y <= bottom for x, y in spots):
        kept = yield from ruleset.deploying(setup, side)
        is_bare = all(unit == ruleset.recruiting.unplaced(unit) for unit in army.units)
        if is_bare or not (
            kept.problems or any(it.place[:2] == ("armies", side) for it in ruleset.problems(kept.setup))
        ):
            return kept
    return (yield from field(ruleset, setup, side, army.units))


def pose(ruleset: RuleSet, setup: Setup, unit: Entry, side: int = 0) -> World:
    """A world with this unit alone in it, at the origin, for its picture, card and arcs."""
    world, alone = World(setup), replace(unit, aboard="") if carrier_of(unit) else unit
    ruleset.muster(world, side, [replace(ruleset.recruiting.unplaced(alone), at=(0, 0))])
    world.set(BATTLE, Clock(0, ruleset.turns.opening[0].id, 0, 0), Score((0, 0)))
    if not world.having(Placement):  # aircraft are never mustered on the table
        world.set(world.having(Member)[0], Placement((0, 0), 0))
    return world


def pick_force(
    ruleset: RuleSet, setup: Setup, side: int, points: int, seed: int, faction: str = "", keep: Sequence[Entry] = ()
) -> Sliced[Fielded]:
    """One side's army replaced by a force of one faction, deployed, within `points` and the scenario's own limits.

    It is built up from the units to `keep`. Raises ContentError if the points buy nothing.
    """
    random, known = Random(f"{seed} {side}"), factions(ruleset, setup)
    if faction and faction not in known:
        raise ContentError(unknown("faction", faction, known))
    roles = ruleset.recruiting.mix(side)
    faction = faction or faction_of(ruleset, setup, keep)
    listed = Counter(name for offer in ruleset.recruiting.offers(setup.profiles) for name in offer.factions)
    shuffled = sorted(random.sample(known, len(known)), key=lambda name: listed[name] < _FEWEST_KINDS)
    for name in [faction] if faction else shuffled:
        offers = [
            it
            for it in ruleset.recruiting.offers(setup.profiles)
            if it.role in roles and name in (it.factions or [name])
        ]
        while units := (yield from _Picking(ruleset, setup, side, points, random, offers, keep).run()):
            fielded = yield from field(ruleset, setup, side, units)
            numbers = (
                it.place[3] for it in fielded.problems if it.place[:3] == ("armies", side, "units") and it.place[3:]
            )
            unfit = {units[int(number)].profile for number in numbers if int(number) >= len(keep)}
            if not any(offer.unit.profile in unfit for offer in offers):
                return fielded
            offers = [offer for offer in offers if offer.unit.profile not in unfit]  # this table has no room for them
    raise ContentError(f"{points:,} points buy nothing that this scenario allows")


class _Picking:
    def __init__(
        self,
        ruleset: RuleSet,
        setup: Setup,
        side: int,
        points: int,
        random: Random,
        offers: Sequence[Offer],
        keep: Sequence[Entry],
    ) -> None:
        self.ruleset, self.setup, self.side, self.points, self.random = ruleset, setup, side, points, random
        self.offers, self.units = offers, tuple(keep)
        self.roles = {offer.unit.profile: offer.role for offer in offers}
        self.budgets = {
            role: points * share * random.uniform(0.7, 1.3) for role, share in ruleset.recruiting.mix(side).items()
        }
        self.excused = len(broken_limits(ruleset, setup, side, keep))

    def run(self) -> Sliced[Units]:
        yield from self._spend(self.points * (1 - _COMMANDER), _OVERSPEND)
        led = self.ruleset.recruiting.lead(
            self.setup.profiles, self.units, self.points - self._cost(self.units), self.random
        )
        if not self._take(led, self.points):  # the scenario allows fewer points than were asked for
            self._take(self.ruleset.recruiting.lead(self.setup.profiles, self.units, 0, self.random), self.points)
        yield from self._spend(self.points, float("inf"))
        return self.ruleset.recruiting.lead(self.setup.profiles, self.units, 0, self.random)

    def _cost(self, units: Iterable[Entry]) -> int:
        return cost(self.ruleset, self.setup, units)

    def _spent(self, role: str) -> int:
        return self._cost(unit for unit in self.units if self.roles.get(unit.profile) == role)

    def _spend(self, total: float, overspend: float) -> Sliced[None]:
        """Buy for the role that is furthest short of its share, until nothing more can be had."""
        left = list(self.offers)
        while left:
            yield
            role = max(sorted({offer.role for offer in left}), key=lambda it: self.budgets[it] - self._spent(it))
            offer = self._draw([offer for offer in left if offer.role == role])
            room = min(total, self._cost(self.units) + self.budgets[role] * overspend - self._spent(role))
            if self._cost([*self.units, offer.unit]) > room or not (
                self._buy(offer, room, True) or self._buy(offer, room, False)
            ):
                left.remove(offer)

    def _draw(self, offers: Sequence[Offer]) -> Offer:
        """Dearer units keep a large force from being a swarm, and each copy makes the next less likely."""
        copies = Counter(unit.profile for unit in self.units)
        weights = [(1 + self._cost([it.unit])) ** 0.8 / (1 + 2 * copies[it.unit.profile]) ** 2 for it in offers]
        return self.random.choices(offers, weights)[0]

    def _buy(self, offer: Offer, room: float, varied: bool) -> bool:
        unit = self._raised(offer, self.units, varied)
        if not offer.needs_riders:
            return self._take((*self.units, unit), room)
        for number, rider in enumerate(self.units):
            rides = (variant.unit for setting in self._choices(rider, (unit,)) for variant in setting.variants)
            seated = next((each for each in rides if carrier_of(each) == unit.name), None)
            if (
                seated
                and not rider.aboard
                and self._take((*self.units[:number], seated, *self.units[number + 1 :], unit), room)
            ):
                return True
        return False

    def _choices(self, unit: Entry, army: Units) -> Iterable[OneOf]:
        return (it for it in self.ruleset.recruiting.settings(self.setup, unit, army) if isinstance(it, OneOf))

    def _raised(self, offer: Offer, army: Units, varied: bool) -> Entry:
        unit, settled = replace(offer.unit, name=free_name(offer.unit.name, army)), set[tuple[str, str]]()
        # One choice can change the others, as a Titan's class does its mounts, so they are asked for afresh.
        while varied and (
            setting := next(
                (it for it in self._choices(unit, ()) if (it.heading, it.label) not in settled and _usual(it)), None
            )
        ):
            settled.add((setting.heading, setting.label))
            if len(_usual(setting)) == 1 or self.random.random() < _VARIETY:
                unit = self.random.choice(_usual(setting))
        return unit

    def _take(self, units: Units, room: float) -> bool:
        if len(units) > MOST_UNITS or self._cost(units) > room:
            return False
        if len(broken_limits(self.ruleset, self.setup, self.side, units)) > self.excused:
            return False
        self.units = units
        return True


def _usual(setting: OneOf) -> list[Entry]:
    return [variant.unit for variant in setting.variants if variant.usual]
