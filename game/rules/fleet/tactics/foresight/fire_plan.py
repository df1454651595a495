"""How `hard` shares out the whole fleet's guns, and in what order they fire."""

import math
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from game.engine.components import side_of
from game.engine.world import World
from game.geometry.plane import distance
from game.rules.fleet.components import Discipline, Torpedoes
from game.rules.fleet.damage.scenes import Scene
from game.rules.fleet.orders import chance_of
from game.rules.fleet.ships import afloat
from game.rules.fleet.shooting.gunnery import hits_beyond
from game.rules.fleet.shooting.guns import Gun
from game.rules.fleet.shooting.phase import target_test, usable_guns
from game.rules.fleet.shooting.shots import Shot, protection
from game.rules.fleet.shooting.sightings import nearer_enemy, salvoes_for, targets_of
from game.rules.fleet.shooting.volleys import Volley, plan_volley
from game.rules.fleet.tactics.estimates import chance_under
from game.rules.fleet.tactics.foresight.launching import salvo_stake
from game.rules.fleet.tactics.foresight.stakes import Stake, stake_of, turns_left
from game.slices import Sliced

_MOST_TARGETS = 5  # for one gun, nearest first
_MOST_STARTS = 6
_A_SHELL = 1.0  # points: the barrel will be empty next turn
_ANY_HIT = 0.01  # points: a shot that can only strip shields still beats none


class Blow(Struct, frozen=True):
    """Mean hits on one victim: while it is `clear` of blast markers, and once it is `marked`.

    A `chance` below 1 is all or nothing, as a cannon's shell is.
    """

    ship: str
    victim: str
    clear: float
    marked: float
    chance: float = 1


class Aim(Struct, frozen=True):
    """One gun at one target, or at none."""

    target: str = ""
    blows: tuple[Blow, ...] = ()
    cost: float = 0


Key = tuple[str, str]  # a ship, and one of its guns
Allotment = dict[Key, Aim]


class FirePlan:
    """Call `survey` first."""

    def __init__(self, world: World, side: int) -> None:
        self.world, self.side = world, side
        self.aims: dict[Key, list[Aim]] = {}
        self.victims: dict[str, tuple[Stake, int, int]] = {}  # each with its cover, and 1 for a foe or -1 for a friend
        self.best: Allotment = {}

    def survey(self) -> Sliced[None]:
        world = self.world
        for ship in afloat(world, self.side):
            for gun in (gun for gun in usable_guns(world, ship) if gun.weapon.kind != "torpedoes"):
                targets = *targets_of(world, gun)[:_MOST_TARGETS], *salvoes_for(world, gun)
                self.aims[ship, gun.id] = [Aim(), *filter(None, (self.aim(gun, target) for target in targets))]
                yield
        # Shields make fire worth more the more of it there is, so each start throws everything at one ship.
        starts = []
        for target in dict.fromkeys(aim.target for aims in self.aims.values() for aim in aims):
            start = {key: next((it for it in aims if it.target == target), Aim()) for key, aims in self.aims.items()}
            starts.append((self.worth(start), start))
        best = -math.inf
        for _, start in sorted(starts, key=lambda pair: -pair[0])[:_MOST_STARTS]:
            allotment = yield from self._improved(start, list(start))
            if (worth := self.worth(allotment)) > best:
                best, self.best = worth, allotment
        self.best = yield from self._improved(self.best, list(self.best))

    def aim(self, gun: Gun, target: str) -> Aim | None:
        """None if a failed test forbids it. A test that is yet to be taken may send the fire to the nearest enemy."""
        world, nearer = self.world, nearer_enemy(self.world, gun, target)
        tested, blows = world.find(gun.ship, Discipline), self._blows(gun, target)
        if nearer and tested and not tested.passed:
            return None
        if nearer and not tested:
            passes = chance_of(target_test(world, gun.ship))
            blows = [*_thinned(blows, passes), *_thinned(self._blows(gun, nearer), 1 - passes)]
        return Aim(target, tuple(blows), _A_SHELL * (gun.weapon.is_cannon and turns_left(world) > 1))

    def _blows(self, gun: Gun, target: str) -> list[Blow]:
        volley = plan_volley(self.world, [gun], target)
        assert isinstance(volley, Volley)
        return self.blows_of(volley.shots[0])

    def blows_of(self, shot: Shot) -> list[Blow]:
        world, gun, blows = self.world, shot.gun, list[Blow]()
        for seen in shot.nearby if gun.weapon.is_cannon else (shot.target, *shot.nearby):
            victim, chance = seen.victim, 1.0
            if gun.weapon.is_cannon:
                apart = distance(shot.target.victim.base.at, victim.base.at)
                chance = chance_under(gun.weapon.blast, victim.base.radius, apart)
            elif seen is not shot.target:  # a Deathburner splashes only if it hits
                chance = min(0.99, 1 - math.exp(-blows[0].clear))
            if chance < 0.015:
                continue
            if victim.id not in self.victims:
                foe = 1 if side_of(world, victim.id) != self.side else -1
                if world.has(victim.id, Torpedoes):
                    self.victims[victim.id] = salvo_stake(world, victim.id), 0, foe
                else:
                    self.victims[victim.id] = stake_of(world, victim.id), protection(Scene(), seen), foe
            clear = marked = shot.solution(Scene(), seen)
            if victim.shields_up(victim.start) and not seen.through_markers:
                clouded = replace(seen, through_markers=True)
                marked = (replace(shot, target=clouded) if seen is shot.target else shot).solution(Scene(), clouded)
            first, then = (hits_beyond(each.dice, each.need, gun.locked_on) for each in (clear, marked))
            blows.append(Blow(gun.ship, victim.id, first, then, chance))
        return blows

    def worth(self, allotment: Allotment, first: Sequence[Key] = ()) -> float:
        """Of all these shots, with the guns in `first` firing together before the rest."""
        return sum(self.harms(allotment, first).values()) - sum(aim.cost for aim in allotment.values())

    def harms(self, allotment: Allotment, first: Sequence[Key] = ()) -> dict[str, float]:
        struck: dict[str, list[tuple[bool, Blow]]] = {}
        for key, aim in allotment.items():
            for blow in aim.blows:
                struck.setdefault(blow.victim, []).append((key in first, blow))
        return {victim: self._harm(victim, blows) for victim, blows in struck.items()}

    def _harm(self, victim: str, blows: list[tuple[bool, Blow]]) -> float:
        """Each volley's hits on the shields leave blast markers, which cost every later battery a column."""
        (stake, cover, foe), volleys, gambles = self.victims[victim], dict[str, tuple[float, float]](), []
        for leads, blow in blows:
            if blow.chance < 1:
                gambles.append(blow)
            else:
                clear, marked = volleys.get("" if leads else blow.ship, (0, 0))
                volleys["" if leads else blow.ship] = clear + blow.clear, marked + blow.marked
        hits = 0.0
        for _, (clear, marked) in sorted(volleys.items(), key=lambda it: (bool(it[0]), it[1][1] - it[1][0])):
            hits += marked + (clear - marked) * math.exp(-hits)
        harm = sure = stake.harm(hits, cover)
        for blow in gambles:
            more = blow.marked + (blow.clear - blow.marked) * math.exp(-hits)
            harm += blow.chance * (stake.harm(hits + more, cover) - sure) * (1 - (harm - sure) / max(1, stake.whole))
        return foe * (harm + _ANY_HIT * hits)

    def _improved(self, start: Allotment, free: Iterable[Key], first: Sequence[Key] = ()) -> Sliced[Allotment]:
        """Each free gun in turn takes the target at which it adds most."""
        allotment = dict(start)
        for key in free:
            others: dict[str, list[tuple[bool, Blow]]] = {}
            for other, aim in allotment.items():
                for blow in aim.blows if other != key else ():
                    others.setdefault(blow.victim, []).append((other in first, blow))
            without, gains = dict[str, float](), []
            for aim in self.aims[key]:
                gain = -aim.cost
                for blow in aim.blows:
                    rest = others.get(blow.victim, [])
                    if blow.victim not in without:
                        without[blow.victim] = self._harm(blow.victim, rest) if rest else 0
                    gain += self._harm(blow.victim, [*rest, (False, blow)]) - without[blow.victim]
                gains.append(gain)
            allotment[key] = self.aims[key][gains.index(max(gains))]
            yield
        return allotment

    def after(self, opening: Allotment) -> Sliced[Allotment]:
        """The best plan that opens with these guns."""
        free = [key for key in self.best if key not in opening]
        if all(self.best.get(key) == aim for key, aim in opening.items()):
            return self.best
        return (yield from self._improved(self.best | opening, free, list(opening)))

    def opening(self, volley: Volley) -> Allotment:
        aims = {(shot.gun.ship, shot.gun.id): self.aim(shot.gun, volley.target.victim.id) for shot in volley.shots}
        return {key: aim for key, aim in aims.items() if aim}


def _thinned(blows: Iterable[Blow], share: float) -> list[Blow]:
    return [
        replace(it, chance=it.chance * share)
        if it.chance < 1
        else replace(it, clear=it.clear * share, marked=it.marked * share)
        for it in blows
    ]
