"""Who fights in a round of an assault, and with what, worked out beforehand so that its dice need no world."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec import Struct

from game.engine.components import name_of, side_of
from game.engine.world import World
from game.geometry.plane import TOLERANCE
from game.rules.common.hitting import hit_chance
from game.rules.epic.components import Health
from game.rules.epic.damage.casualties import part_of, targets_in
from game.rules.epic.damage.hits import Part, Target
from game.rules.epic.morale import markers_of, per_unit
from game.rules.epic.movement.contact import ASSAULT_RANGE, bulk
from game.rules.epic.orders import has_marched
from game.rules.epic.terrain import NO_SAVE, sight
from game.rules.epic.units import (
    CONTACT,
    base,
    bodies,
    body_of,
    faults_of,
    flies,
    formation_of,
    formations,
    formations_near,
    gap,
    having,
    living,
    morale_of,
    nearest,
    passengers,
    profile_of,
    sections_of,
    standing,
    title,
    whole,
)

RULE = "epic.base.assault"
ATTACKER, DEFENDER = 0, 1


class Attack(Struct, frozen=True):
    """Its hits fall on `reach` alone, if it has one, and pass the shields of those that it `touches`."""

    label: str
    rule: str
    need: int
    close: bool
    reach: tuple[str, ...] = ()
    touches: tuple[str, ...] = ()


Dice = dict[Attack, list[Part]]  # for each die, the unit that must be alive to roll it


class Camp(Struct, frozen=True):
    """One side. `engaged` are its models within 15cm of the enemy, nearest first; `parts` are all its units."""

    name: str
    allied: bool  # it goes by several names
    formations: tuple[str, ...]
    exposed: tuple[str, ...]  # those, and the sections of its Emperors that stay out but can still be hit
    parts: tuple[Part, ...]
    engaged: tuple[Target, ...]
    dice: Dice
    support: Dice
    supporters: tuple[str, ...]
    markers: int
    unmarked: bool
    inspiring: tuple[str, ...]
    silenced: tuple[str, ...] = ()  # sections whose command network is down

    def does(self, verb: str) -> str:
        """Its name with a verb that agrees."""
        return f"{self.name} {verb}{'s' * (not self.allied)}"

    @property
    def dice_text(self) -> str:
        counts = Counter[str]()
        for attack, dice in self.dice.items():
            counts["CC" if attack.close else "FF"] += len(dice)
        counts["support"] = sum(map(len, self.support.values()))
        return ", ".join(f"{counts[kind]} {kind}" for kind in ("CC", "FF", "support") if counts[kind]) or "none"


class Melee(Struct, frozen=True):
    camps: tuple[Camp, Camp]


class Split(Struct, frozen=True):
    """A war engine that has enemies both in contact and at a distance, and how many dice it had `best` keep for CC."""

    body: str
    dice: int
    touching: tuple[str, ...]
    others: tuple[str, ...]
    best: int


def melee_of(
    world: World,
    attackers: Sequence[str],
    defenders: Sequence[str],
    close_dice: Mapping[str, int] | None = None,
    aloof: Collection[str] | None = None,
) -> Melee:
    """`close_dice` are the war engines' chosen splits. `aloof` are the models out of the fight, once that is fixed."""
    aloof = out_of_range(world, attackers, defenders) if aloof is None else aloof
    sides = (attackers, defenders), (defenders, attackers)
    close = {split.body: split.best for own, other in sides for split in splits_of(world, own, other)}
    close |= close_dice or {}
    first, second = (_camp(world, own, other, own is attackers, close, aloof) for own, other in sides)
    return Melee((first, second))


def models_of(world: World, side: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(body for each in side for body in bodies(world, each)))


def out_of_range(world: World, attackers: Sequence[str], defenders: Sequence[str]) -> set[str]:
    return {
        body
        for own, other in ((attackers, defenders), (defenders, attackers))
        for theirs in [[base(world, foe) for foe in models_of(world, other)]]
        for body in models_of(world, own)
        if nearest(base(world, body), theirs) > ASSAULT_RANGE + TOLERANCE
    }


def _camp(
    world: World,
    own: Sequence[str],
    other: Sequence[str],
    attacking: bool,
    close: dict[str, int],
    aloof: Collection[str],
) -> Camp:
    foes = [foe for foe in models_of(world, other) if foe not in aloof]
    engaged = [each for each in targets_in(world, own, [base(world, foe) for foe in foes]) if each.body.id not in aloof]
    if attacking:
        engaged = [Target(each.parts, each.base) for each in engaged]  # attackers have no cover saves
    fighting = {whole(world, each) for each in own}
    side = side_of(world, own[0])
    near = {each for foe in foes for each in formations_near(world, side, base(world, foe), ASSAULT_RANGE)}
    supporters = [
        each
        for each in formations(world, side)
        if whole(world, each) in near
        and whole(world, each) not in fighting
        and not (morale_of(world, each).broken or has_marched(world, each) or flies(world, each))
    ]
    support = {each: list(_attacks(world, each, foes, None)) for each in supporters}
    return Camp(
        name=" and ".join(dict.fromkeys(name_of(world, whole(world, each)) for each in own)),
        allied=len(fighting) > 1,
        formations=tuple(own),
        exposed=tuple(dict.fromkeys(part for each in own for part in sections_of(world, each) or (each,))),
        parts=tuple(part_of(world, unit) for each in own for unit in living(world, each)),
        engaged=tuple(engaged),
        dice=_pooled([die for each in own for die in _attacks(world, each, foes, close)]),
        support=_pooled([die for each in support.values() for die in each]),
        supporters=tuple(each for each in support if support[each]),
        markers=sum(markers_of(world, each) // per_unit(world, each) for each in own if living(world, each)),
        unmarked=not any(markers_of(world, each) for each in own if living(world, each)),
        inspiring=tuple(unit for each in own for unit in having(world, each, "inspiring")),
        silenced=tuple(title(world, each) for each in own if "network" in faults_of(world, each)),
    )


def _pooled(dice: Sequence[tuple[Attack, Part]]) -> Dice:
    """Close combat comes first, so that its hits find the units in contact."""
    pools: Dice = {}
    for attack, part in sorted(dice, key=lambda die: not die[0].close):
        pools.setdefault(attack, []).append(part)
    return pools


def _facing(world: World, body: str, foes: Sequence[str]) -> tuple[tuple[str, ...], list[str]]:
    """The enemies that it fights hand to hand, and the others within 15cm."""
    gaps = {foe: gap(base(world, body), base(world, foe)) for foe in foes}
    touching = tuple(foe for foe in foes if gaps[foe] <= CONTACT and not _fends_off(world, body, foe))
    return touching, [foe for foe in foes if gaps[foe] <= ASSAULT_RANGE + TOLERANCE and foe not in touching]


def _sees(world: World, body: str, foes: Sequence[str]) -> bool:
    return any(sight(world, body, foe).fault is None for foe in foes)


def _attacks(
    world: World, formation: str, foes: Sequence[str], close_left: dict[str, int] | None
) -> Iterator[tuple[Attack, Part]]:
    """Die by die. An Emperor's sections draw in turn on the CC dice in `close_left`, which supporters do not have."""
    name = title(world, formation)
    for unit in standing(world, formation):
        profile, body = profile_of(world, unit), body_of(world, unit)
        touching, others = _facing(world, body, foes)
        if not touching and not _sees(world, body, others):
            continue
        part, touching = part_of(world, unit), touching * (close_left is not None)
        shielded = tuple(foe for foe in touching if world.get(foe, Health).shields)
        dice = 0 if "network" in faults_of(world, formation) else profile.capacity
        close = dice * bool(touching)
        if close_left is not None and body in close_left:
            close = min(close, close_left[body])
            close_left[body] -= close
        apart = profile.engine and bool(touching)
        if profile.cc:
            yield from [(Attack(name, RULE, profile.cc, True, touching * apart, shielded), part)] * close
        if profile.ff:
            yield from [(Attack(name, RULE, profile.ff, False, tuple(others) * apart), part)] * (dice - close)
        hand_to_hand = bool(touching) and profile.ports_fight_close
        crew = [each for each in passengers(world, unit) if profile_of(world, each).kind == "infantry"]
        crew = [each for each in crew if not morale_of(world, formation_of(world, each)).broken]
        needs = (profile_of(world, each).cc if hand_to_hand else profile_of(world, each).ff for each in crew)
        for need in sorted(filter(None, needs))[: profile.firing_ports]:
            reach = touching * hand_to_hand
            yield Attack(f"Passengers of {name}", "epic.passengers.fire", need, hand_to_hand, reach, reach), part


def splits_of(world: World, own: Sequence[str], other: Sequence[str]) -> list[Split]:
    dice, splits = Counter[str](), []
    for formation in (each for each in own if "network" not in faults_of(world, each)):
        for unit in standing(world, formation):
            dice[body_of(world, unit)] += profile_of(world, unit).capacity * profile_of(world, unit).engine
    for body, count in (+dice).items():
        touching, others = _facing(world, body, models_of(world, other))
        if touching and _sees(world, body, others):
            splits.append(Split(body, count, touching, tuple(others), _best_split(world, body, count, touching)))
    return splits


def _best_split(world: World, body: str, dice: int, touching: Sequence[str]) -> int:
    """As many CC dice as should kill those in contact; none if FF is the better value and no shield is at stake."""
    profile = profile_of(world, body)
    if not profile.cc or not profile.ff:
        return dice * bool(profile.cc)
    if profile.ff < profile.cc and not any(world.get(foe, Health).shields for foe in touching):
        return 0
    hits = 0.0
    for foe in touching:
        theirs = profile_of(world, foe)
        unsaved = (max(2, min(theirs.armour or NO_SAVE, NO_SAVE)) - 1) / 6
        hits += bulk(world, foe) / unsaved ** (1 + ("reinforced" in theirs.abilities))
    return min(dice, math.ceil(hits / hit_chance(profile.cc)))


def _fends_off(world: World, one: str, other: str) -> bool:
    """A skimmer in contact forces a firefight, unless its enemy would gain by that."""
    for skimmer, foe in (
        (profile_of(world, one), profile_of(world, other)),
        (profile_of(world, other), profile_of(world, one)),
    ):
        if "skimmer" in skimmer.abilities and (foe.ff or 7) - (foe.cc or 7) >= (skimmer.ff or 7) - (skimmer.cc or 7):
            return True
    return False
