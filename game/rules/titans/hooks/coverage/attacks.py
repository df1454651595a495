"""Volleys and templates as the coverage table wants them, made of the referee's own salvos."""

import math
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from game.dice.rolls import Check, Rolls
from game.engine.components import Group, group_of
from game.engine.decisions import Refusal
from game.engine.hooks.coverage import Aim, Attack, Caught, Gun, Harm, Landing, Part, Shot
from game.engine.views import Line
from game.engine.world import World
from game.geometry.plane import offset
from game.geometry.shapes import Shape
from game.rules.common.hitting import need_text
from game.rules.titans.components import Damage, Shields, Titan, Trooper, Worth
from game.rules.titans.damage.cards import REAR_ARC, CardVictim
from game.rules.titans.damage.datafax import FRONT_ARC, VehicleVictim
from game.rules.titans.damage.hits import D6, Health, Hit
from game.rules.titans.damage.locations import LEGS
from game.rules.titans.damage.scenes import Scene, victim_of
from game.rules.titans.damage.titan import TitanVictim
from game.rules.titans.damage.victims import Victim
from game.rules.titans.models import profile_of, words
from game.rules.titans.profiles import VehicleProfile
from game.rules.titans.shooting.barrels import Barrel, barrels
from game.rules.titans.shooting.previews import outcomes
from game.rules.titans.shooting.salvos import Salvo, scatter, scatter_reach
from game.rules.titans.shooting.volleys import Orders, Volley, plan_volley

RANGE_STEP = 24  # each costs a point of penetration
_RULE = "titans.base.infantry-shooting"
_ANY_HIT = Hit(strength=1, damage=D6, save=0, source=(0, 0))
_VEHICLE_FAULTS = 4  # how many damage results are reckoned to be as bad as a vehicle's loss
_MOST_WITHOUT_KILL = 0.75
_PART_MARK = 0.3


def barrel_of(world: World, gun: Gun) -> Barrel:
    return next(barrel for barrel in barrels(world, gun.piece) if barrel.battery == gun.id)


def _plan(world: World, guns: Sequence[Gun], aim: Aim) -> Volley | Refusal:
    return plan_volley(world, [barrel_of(world, gun) for gun in guns], aim.piece, Orders(aimed=aim.part))


def attack(world: World, guns: Sequence[Gun], aim: Aim) -> Attack | Refusal:
    volley = _plan(world, guns, aim)
    if isinstance(volley, Refusal):
        return volley
    victims = {victim.id: victim for salvo in volley.salvos for victim in (salvo.firer, *salvo.targets, *salvo.nearby)}
    worth = {piece: _worth(world, piece) for piece in victims}

    @lru_cache(maxsize=2048)
    def harm_to(piece: str, health: Health) -> Harm:
        return _harm(victims[piece], health, worth[piece])

    names, classify = outcomes(world, aim.piece)
    is_vehicle = isinstance(victim_of(world, aim.piece), VehicleVictim)
    return Attack(
        start=Scene(),
        shots=tuple(
            Shot(salvo.gun.label if len(salvo.guns) == 1 else salvo.label, step, _working(salvo))
            for salvo, step in zip(volley.salvos, volley.steps(), strict=True)
        ),
        harm=lambda scene: {piece: harm_to(piece, health) for piece, health in scene.changed},
        outcomes=names,
        outcome=classify,
        unit="casualties" if world.has(aim.piece, Trooper) else "damage results" if is_vehicle else "damage points",
        left_out=volley.left_out,
        key=tuple(map(_key, volley.salvos)),
    )


def _working(salvo: Salvo) -> tuple[Line, ...]:
    if salvo.gun.weapon.flame:
        return (Line("Hits on", "no roll", _RULE),)
    return Line("Hits on", need_text(salvo.need), _RULE), *(
        Line(m.label, f"{m.value:+}", m.rule) for m in salvo.modifiers
    )


def _key(salvo: Salvo) -> Hashable:
    target, hit = salvo.targets[0], salvo.hit
    armour: Hashable = None
    if isinstance(target, VehicleVictim | CardVictim):
        armour = target.faces(hit.source, FRONT_ARC), target.faces(hit.source, REAR_ARC, 180), hit.range // RANGE_STEP
    marker = salvo.marker
    strays = marker and (marker.covers(target.base), round(scatter_reach(hit.range)))
    dice = salvo.gun.weapon_id, salvo.shots, salvo.need, salvo.sustained, salvo.erratic
    return dice, replace(hit, source=(0, 0), range=0), armour, strays, target.id, target.start


def _worth(world: World, piece: str) -> float:
    group = group_of(world, piece)
    return world.get(group, Worth).points / len(world.get(group, Group).pieces)


def _harm(victim: Victim, health: Health, worth: float) -> Harm:
    before, after = victim.start.damage, health.damage
    had, has = ((each.shields or Shields("")).points for each in (victim.start, health))
    soaked = sum(had) - sum(has)
    if isinstance(victim, TitanVictim | CardVictim):
        damage = sum(points for _, points in after.points) - sum(points for _, points in before.points)
        whole = (
            sum(place.points for place in victim.places) if isinstance(victim, TitanVictim) else victim.profile.damage
        )
    elif isinstance(victim, VehicleVictim):
        damage, whole = len(after.faults) - len(before.faults), _VEHICLE_FAULTS
    else:
        damage, whole = int(health.dead), 1
    # Shields come back, so damage to them counts for half.
    share = 1 if health.dead else min(_MOST_WITHOUT_KILL, (damage + soaked / 2) / whole)
    return Harm(damage, health.dead, has.count(0) - had.count(0), soaked, worth * share)


def landing(world: World, gun: Gun, aim: Aim) -> Callable[[], Rolls[Landing]] | Refusal:
    volley = _plan(world, [gun], aim)
    if isinstance(volley, Refusal):
        return volley
    salvo = volley.salvos[0]
    marker = salvo.marker
    assert marker is not None

    def land() -> Rolls[Landing]:
        if salvo.erratic and not (yield from Check("Damaged weapon works", "titans.base.vehicles", 4)):
            return Landing((), "Fails to fire")
        if marker.corners:
            return Landing((marker,), "On target", spares=gun.piece)
        if (yield from salvo.roll_to_hit()):
            return Landing((marker,), "On target")
        spot = yield from scatter(marker, salvo.hit.range)
        if isinstance(spot, tuple):
            return Landing((Shape(spot, marker.radius),), "Scatters")
        return Landing((), "Dud") if spot == "dud" else Landing((Shape(gun.zone.pivot, marker.radius),), "Misfire")

    return land


class _Noting(Victim):
    """A victim that notes the hits which it is dealt, and comes to no harm."""

    hits: Sequence[Hit] = ()

    def struck(self, health: Health, *hits: Hit) -> Rolls[Health]:
        return self.unshielded(health, hits)

    def unshielded(self, health: Health, hits: Sequence[Hit]) -> Rolls[Health]:
        self.hits = hits
        yield from ()
        return health

    def dealt(self, marker: Shape, hit: Hit, passing: bool) -> tuple[Sequence[Hit], list[float]]:
        """Its hits when every roll for a partial hit passes, or fails, and each roll's chance of passing."""
        self.hits, chances = (), []
        rule = self.caught(Health(Damage()), marker, hit, None if marker.corners else marker.at)
        with suppress(StopIteration):
            request = next(rule)
            while True:
                if isinstance(request, Check):
                    chances.append(request.outcomes()[1])
                request = rule.send(int(passing) if isinstance(request, Check) else None)
        return self.hits, chances


class _NotingTitan(_Noting, TitanVictim):
    pass


class _NotingVehicle(_Noting, VehicleVictim):
    pass


def caught(world: World, piece: str, marker: Shape, aim: Aim | None) -> Caught:
    profile = profile_of(world, piece)
    kind = (
        _NotingTitan if world.has(piece, Titan) else _NotingVehicle if isinstance(profile, VehicleProfile) else _Noting
    )
    victim, hit = kind(world, piece), replace(_ANY_HIT, low=aim is not None and aim.part == LEGS)
    sure, chances = victim.dealt(marker, hit, passing=False)
    possible = victim.dealt(marker, hit, passing=True)[0] if chances else sure
    parts = tuple(
        Part(words(hit.location), _shape_of(victim, hit.location), chance)
        for hit, chance in zip(possible, [1.0] * len(sure) + chances, strict=True)
        if hit.location
    )
    chance = 1 if sure else 1 - math.prod(1 - chance for chance in chances)
    return Caught("full" if marker.covers(victim.base) else "partial", chance, parts)


def _shape_of(victim: Victim, location: str) -> Shape:
    if isinstance(victim, TitanVictim):
        return next(place.shape for place in victim.places if place.id == location)
    assert isinstance(victim, VehicleVictim)
    return Shape(offset(victim.base.at, victim.facing, victim.parts[location].at), _PART_MARK)


def parts_to_aim_at(world: World, target: str) -> list[str]:
    victim = victim_of(world, target) if world.has(target, Titan) else None
    return [place.id for place in victim.places] if isinstance(victim, TitanVictim) else []
