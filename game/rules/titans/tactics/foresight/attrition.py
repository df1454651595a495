"""What a whole volley is worth, shot by shot: `hard`'s measure of fire.

A Titan's state is its shield points and the wear on its legs or its body. A table holds the share of its worth that
is left in each state, and each gun is applied to the table from the last to the first. So the result allows for
firing order, overflow and overkill, and for aiming only when the earlier dice have made that pay. What one hit does
comes from trials of the referee's own code.
"""

import math
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from game.dice.expressions import Expression
from game.engine.components import Clock, Footprint, Member, group_of
from game.engine.world import World, derived
from game.geometry.templates import Template
from game.rules.common.hitting import hit_chance
from game.rules.common.scatter import ARTILLERY_DIE, MISFIRE
from game.rules.titans.charts import chart_need
from game.rules.titans.components import Damage, Fault, HasFired, Shields, Titan, Worth
from game.rules.titans.damage.hits import Hit, hit_by
from game.rules.titans.damage.locations import BODY, LEGS, location_points
from game.rules.titans.models import codex, titan_profile
from game.rules.titans.profiles import Effect, Weapon
from game.rules.titans.shooting.salvos import SUSTAINED_DIE
from game.rules.titans.tactics.firepower import per_shot, shield_points, volley_worth
from game.rules.titans.tactics.trials import Trial, from_the_front, outcomes, remembered, shield_damage, stand_ins
from game.slices import Sliced

Table = NDArray[np.float64]
VITALS = LEGS, BODY
BEST_AIM = "?"  # aimed or not, whichever is better when its turn comes

_STEP = 5  # shield points between rows
_WEAR = np.linspace(0, 1, 9)  # the columns
_OVERFLOWS = (0, 4, 14, 25, 45)  # one for each row of the Level Of Damage table that matters
_SAMPLES = 48
_WEAR_WORTH = 0.6  # the share of a Titan that is gone when a vital location hangs by a thread
_SHIELD_WORTH = 0.27  # of a shield point, where a location's points are worth 1 together


class Fire(Struct, frozen=True, order=True, cache_hash=True):
    """Like guns at one target. They sort with the lightest first, which is the usual firing order."""

    punch: float
    weapon_id: str
    from_titan: bool
    count: int
    need: int
    aim: str = BEST_AIM


Fires = tuple[Fire, ...]


class Quarry(NamedTuple):
    titan: str
    place: str  # the vital location that the volley works on


def in_order(fires: Iterable[Fire]) -> Fires:
    return tuple(sorted(fires))


@derived(Damage, Shields, HasFired, Member, Clock)
def harm(world: World, target: str, fires: Fires) -> float:
    """In army points, with the guns firing in this order."""
    if not fires:
        return 0
    if not world.has(target, Titan):
        return volley_worth(world, target, [_trial(world, target, fire) for fire in fires])
    before, after = ([_worth_after(world, Quarry(target, place), each) for place in VITALS] for each in ((), fires))
    lost = min(before) * max(1 - left / whole for whole, left in zip(before, after, strict=True))
    # Rounding keeps the last bits of a matrix product, which vary by machine, from breaking ties.
    return round(world.get(group_of(world, target), Worth).points * lost, 2)


def _trial(world: World, target: str, fire: Fire) -> Trial:
    shot = per_shot(world, fire.weapon_id, fire.from_titan, target, "")
    shots = fire.count * _chance(codex(world).weapons[fire.weapon_id], fire.need)
    return Trial(shot.strip * shots, shot.harm * shots)


def _chance(weapon: Weapon, need: int) -> float:
    return 1 if weapon.flame else hit_chance(max(2, need))


@derived(Damage, Shields, HasFired, Clock)
def _worth_after(world: World, quarry: Quarry, fires: Fires) -> float:
    """The share that is left, starting from the Titan as it is now."""
    titan, place = quarry
    table = _left(world, quarry, fires)
    wear = world.get(titan, Damage).taken(place) / location_points(world, titan)[place]
    return float(_between(shield_points(world, titan) / _STEP, len(table)) @ table @ _columns(wear))


def _between(position: float | Table, size: int) -> Table:
    """Weights that share a position between the two nearest of so many whole numbers."""
    weights: Table = np.maximum(0, 1 - np.abs(np.arange(size) - np.minimum(position, size - 1)))
    return weights


def _columns(wear: float | Table) -> Table:
    """The least scratch counts as a whole column, since it makes the next hit there a level worse."""
    return _between(np.maximum(wear * (len(_WEAR) - 1), wear > 0), len(_WEAR))


@derived(Damage, Shields, HasFired, Clock)
def _left(world: World, quarry: Quarry, fires: Fires) -> Table:
    titan, place = quarry
    if not fires:
        return _standing_worth(world, titan)
    fire, table = fires[0], _left(world, quarry, fires[1:])
    weapon = codex(world).weapons[fire.weapon_id]
    if not _can_hurt(world, titan, weapon):
        return table
    # Aiming a light gun gains too little to be worth working out.
    aims = [fire.aim] if fire.aim != BEST_AIM else ["", place] if fire.from_titan else [""]
    for _ in range(fire.count):
        anywhere = _on_target(world, quarry, fire.weapon_id, "", table)
        missed = table + _stray_chance(world, titan, weapon) * (anywhere - table)
        choices = []
        for aim in aims:
            struck = _on_target(world, quarry, fire.weapon_id, aim, table) if aim else anywhere
            choices.append(missed + _chance(weapon, fire.need + bool(aim)) * (struck - missed))
        table = np.minimum(choices[0], choices[-1])
    return table


def _standing_worth(world: World, titan: str) -> Table:
    rows = math.ceil(shield_points(world, titan) / _STEP) + 1
    if world.the(Clock).round == world.setup.scenario.rounds:
        # Only victory points are left to play for: all for a kill, and half for a cripple.
        return np.tile(1 - 0.45 * (_WEAR >= 0.5) - 0.05 * _WEAR, (rows, 1))
    shields = world.get(titan, Shields)
    whole = len(shields.points) * codex(world).fields[shields.kind].points
    down = np.maximum(0, whole - _STEP * np.arange(rows)) / world.get(titan, Titan).location_points
    return np.outer(1 / (1 + _SHIELD_WORTH * down), 1 - _WEAR_WORTH * _WEAR)


def _can_hurt(world: World, titan: str, weapon: Weapon) -> bool:
    field = codex(world).fields[world.get(titan, Shields).kind]
    toughness = titan_profile(world, titan).toughness
    return chart_need(weapon.strength, min(toughness, field.toughness) if field.points else toughness) is not None


def _stray_chance(world: World, titan: str, weapon: Weapon) -> float:
    """That a marker which misses still comes down on the Titan, with a discount for only clipping it."""
    reach = world.get(titan, Footprint).width / 2 + weapon.blast / 2
    return 0.6 * sum(way != MISFIRE and way <= reach for way in ARTILLERY_DIE) / 6 if weapon.blast else 0


@cache
def _hit_counts(dice: int) -> Table:
    chances = np.ones(1)
    for _ in range(dice):
        chances = np.convolve(chances, np.bincount(SUSTAINED_DIE) / len(SUSTAINED_DIE))
    return chances if dice else np.array([0.0, 1.0])


def _on_target(world: World, quarry: Quarry, weapon_id: str, aim: str, table: Table) -> Table:
    weapon = codex(world).weapons[weapon_id]
    held, spilt, overflow, bare, flicker = _one_hit(world, quarry, weapon_id, aim)
    counts = _hit_counts(weapon.sustained)
    total: Table = counts[0] * table
    for chance in counts[1:]:
        for _ in range(weapon.linked):
            unshielded = table @ bare
            table = held @ table + spilt @ (overflow @ table[0])
            if flicker:
                table += flicker * (unshielded - table)
            table[0] = unshielded[0]
        total += chance * table
    return total


@derived(Damage, Shields, HasFired)
def _one_hit(world: World, quarry: Quarry, weapon_id: str, aim: str) -> tuple[Table, Table, Table, Table, float]:
    """Where the shields go if they hold, how much spills if not, what that does, a bare hit, and the flicker."""
    weapon, (titan, place) = codex(world).weapons[weapon_id], quarry
    hit = _aimed(weapon, aim)
    bare = _wear(world, quarry, hit, weapon.template)
    rows = math.ceil(shield_points(world, titan) / _STEP) + 1
    held, spilt = remembered(world, titan, ("shields", weapon_id, rows), lambda: _drain(world, titan, hit, rows))
    overflow = remembered(
        world,
        titan,
        ("overflow", aim, place),
        lambda: np.array([_wear(world, quarry, it, None) for it in _spills(aim)]),
    )
    flickers_on = codex(world).fields[world.get(titan, Shields).kind].flicker
    return held, spilt, overflow, bare.T, max(0, 7 - flickers_on) / 6 * world.has(titan, HasFired)


def _drain(world: World, titan: str, hit: Hit, rows: int) -> tuple[Table, Table]:
    hit = replace(hit, location="", low=False)
    chances = remembered(world, titan, ("drain", hit), lambda: shield_damage(world, titan, hit, _SAMPLES))
    profile, weights = titan_profile(world, titan), np.array(list(chances.values()))
    wounds = hit_chance(chart_need(hit.strength, profile.toughness) or 10) if profile.gargant else 1
    rest = _STEP * np.arange(rows)[:, None] - np.array(list(chances))
    spill = np.interp(-rest, _OVERFLOWS, np.arange(len(_OVERFLOWS)))
    through = weights * (rest < 0) * wounds
    held = np.einsum("sd,sdt->st", weights - through, _between(np.maximum(0, rest)[..., None] / _STEP, rows))
    return held, np.einsum("sd,sde->se", through, _between(spill[..., None], len(_OVERFLOWS)))


def _aimed(weapon: Weapon, aim: str) -> Hit:
    return replace(from_the_front(hit_by(weapon, (0, 0))), location=aim, low=aim == LEGS)


def _spills(aim: str) -> list[Hit]:
    return [Hit(strength=1, damage=Expression(n), save=0, source=(0, 0), location=aim, sure=True) for n in _OVERFLOWS]


def rehearsed(world: World, target: str, fire: Fire) -> Sliced[None]:
    """Run, a slice each, the trials that `harm` would run all at once when this gun first meets this make of Titan."""
    weapon = codex(world).weapons[fire.weapon_id]
    if not (world.has(target, Titan) and _can_hurt(world, target, weapon)):
        return
    done: set[str] = remembered(world, target, ("rehearsed", fire.weapon_id), set)
    for place in VITALS:
        for aim in dict.fromkeys(("", fire.aim if fire.aim != BEST_AIM else place * fire.from_titan)):
            if (step := f"{place} {aim}") not in done:
                for hit, template in ((_aimed(weapon, aim), weapon.template), *((it, None) for it in _spills(aim))):
                    _wear(world, Quarry(target, place), hit, template)
                    yield
                done.add(step)


def _wear(world: World, quarry: Quarry, hit: Hit, template: Template | None) -> Table:
    question = "wear", hit, template, quarry.place
    return remembered(world, quarry.titan, question, lambda: _tried_wear(world, quarry, hit, template))


def _tried_wear(world: World, quarry: Quarry, hit: Hit, template: Template | None) -> Table:
    """From each degree of wear to each other. What a row lacks of 1 is the worth lost to death and lasting faults."""
    titan, place = quarry
    points, book = location_points(world, titan), codex(world)
    moves, scar = np.zeros((len(_WEAR), len(_WEAR))), Fault(place, book.tables.titan_effects[LEGS][0])
    # A worn location is taken to be unrepaired, which makes the next hit on it a level worse.
    for rows, start in ((slice(0, 1), Damage()), (slice(1, None), Damage(faults=(scar,)))):
        (victim,) = stand_ins(world, titan, 1, start)
        for scene, chance in outcomes([victim], hit, template, _SAMPLES).stages[-1].items():
            damage = scene.health(victim).damage
            if damage.fate:
                continue
            kept = math.prod(1 - _loss(book.effects[fault.effect], fault.location) for fault in damage.faults)
            for other, taken in damage.points:
                kept *= 1 - (0 if other == place else 0.4 if other in (BODY, LEGS) else 0.1) * taken / points[other]
            worn = _WEAR[rows, None] + damage.taken(place) / points[place]
            stands = (worn < 1) | (not damage.taken(place))
            moves[rows] += chance * kept * stands * _columns(worn)
    return moves


def _loss(effect: Effect, location: str) -> float:
    """The share of a Titan's worth that a fault takes."""
    guns = 0.3 if location in (BODY, LEGS) else 0.13
    loss = guns * (effect.weapons in ("lost", "silent")) - 0.25 * guns * effect.to_hit
    loss += 0.12 * effect.field_off + 0.03 * effect.field_weakened + 0.25 * bool(effect.explodes_on)
    loss += {"slow": 0.08, "combat": 0.02}.get(effect.top_speed, 0) + 0.02 * effect.waist_locked
    return min(0.9, loss * (1 if effect.repairable else 1.6))
