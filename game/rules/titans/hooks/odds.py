"""The `odds titans` command: one weapon against one target, standing still in the open."""

from collections.abc import Callable, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from game.content.errors import unknown
from game.dice.odds import SAMPLES, Odds, sampled, work_out
from game.dice.rolls import Modifier, Rolls
from game.engine.components import Placement, base_of
from game.engine.hooks.odds import OddsQuery, OddsReport
from game.engine.setup import Army, Scenario, Setup, Table
from game.engine.world import World
from game.geometry.arcs import FireZone
from game.geometry.shapes import Shape
from game.rules.common.queries import check_keys, converted
from game.rules.titans.army.entries import Entry
from game.rules.titans.army.muster import muster
from game.rules.titans.components import Armed, Damage, Shields, Titan, Trooper
from game.rules.titans.damage.cards import CardVictim
from game.rules.titans.damage.hits import Hit, hit_by, with_points
from game.rules.titans.damage.locations import BODY
from game.rules.titans.damage.scenes import Scene, strike, victim_of
from game.rules.titans.damage.titan import TitanVictim
from game.rules.titans.damage.victims import Shielded, Victim
from game.rules.titans.hooks.chains import Chain, summed
from game.rules.titans.models import standing
from game.rules.titans.profiles import Codex, Mount, Weapon
from game.rules.titans.shooting.barrels import Barrel
from game.rules.titans.shooting.modifiers import need_to_hit, range_modifiers, target_modifiers
from game.rules.titans.shooting.salvos import Salvo

_NUMBERS = {"bs": (1, 10), "shots": (1, 100), "range": (0, 200), "void_shields": (0, 50), "shields": (0, 50)}
_WEAPON_KEYS = ("id", "bs", "shots", "range", "strength", "damage", "save", "sustained", "blast", "linked", "class")
_TARGET_KEYS = ("id", "void_shields", "shields")
_CENTRE = (250.0, 250.0)


class _Tally(TitanVictim):
    """Counts the damage that reaches a Titan, up to all the points that it has, without placing it."""

    def suffer(self, damage: Damage, hit: Hit, points: int) -> Rolls[Damage]:
        yield from ()
        left = sum(place.points for place in self.places) - damage.taken(BODY)
        return replace(with_points(damage, BODY, min(points, left)), fate="wrecked" if points >= left else "")


def odds(codex: Codex, query: OddsQuery) -> OddsReport:
    check_keys("weapon", query.weapon, _WEAPON_KEYS)
    check_keys("target", query.target, _TARGET_KEYS)
    world, group = _stand_target(codex, query.target)
    victims = [_Tally(world, p) if world.has(p, Titan) else victim_of(world, p) for p in standing(world, group)]
    result = _volley(_salvo(world, query, victims), _number(query.weapon, "shots", 1))
    distributions = {name: result.of(measure) for name, measure in _measures(world, victims).items()}
    return OddsReport.of(result.exact, distributions)


def _volley(salvo: Salvo, shots: int) -> Odds[Scene]:
    """Each shot is from a gun of its own, so a jam or a burst does not stop the next."""
    target = salvo.targets[0]

    def simplify(scene: Scene) -> Scene:
        kept = (change for change in scene.changed if change[0] != salvo.firer.id)
        return Scene(tuple((piece, replace(health, damage=_bare(health.damage))) for piece, health in kept))

    def shot(scene: Scene) -> Rolls[Scene]:
        return simplify((yield from salvo.fire(scene))) if scene.living(salvo.nearby) else scene

    def hit(scene: Scene) -> Rolls[Scene]:
        return strike(scene, target, salvo.hit) if isinstance(target, Shielded) else salvo.land_hits(scene, 1)

    # A template's hits, and sustained fire's within a squad, depend on one another, so they go shot by shot.
    if salvo.marker or (salvo.sustained and len(salvo.targets) > 1):
        exact = Chain(Scene(), shot, simplify).after({shots: 1})
    else:
        # Linked guns share only a location, which matters to a datafax alone.
        barrels = salvo.gun.weapon.linked if isinstance(target, Shielded) else 1
        hits = work_out((0, 0), [lambda _: salvo.count_hits()]).of(lambda rolled: rolled[0] * barrels)
        exact = Chain(Scene(), hit, simplify).after(summed(hits, shots))
    return Odds((exact,), exact=True) if exact else sampled(Scene(), [shot] * shots, SAMPLES)


def _bare(damage: Damage) -> Damage:
    """Without the effects, none of which makes a later hit more or less deadly."""
    return Damage(damage.points, fate=damage.fate, crew_lost=damage.crew_lost)


def _number(given: Mapping[str, str], key: str, default: int) -> int:
    least, most = _NUMBERS[key]
    text = given.get(key, str(default))
    if not (text.isdecimal() and least <= int(text) <= most):
        raise ValueError(f"`{key}` must be a whole number from {least} to {most}, not '{text}'")
    return int(text)


def _stand_target(codex: Codex, given: Mapping[str, str]) -> tuple[World, str]:
    name = given.get("id", "reaver")
    if name not in codex.models:
        raise ValueError(unknown("target", name, codex.models))
    entry = Entry(profile=name, name=codex.model(name).name, at=_CENTRE, facing=180)
    army = Army(name="Target", zone=(0, 0, 500, 500), units=(entry,))
    scenario: Scenario[Entry, Any] = Scenario(
        format="titanfield-scenario", version=1, id="odds", ruleset="titans", title="Odds", rounds=1,
        table=Table(width=500, depth=500), armies=(army, army),
    )  # fmt: skip
    world = World(Setup(scenario, codex))
    (group,) = muster(world, 1, [entry])
    for key in ("void_shields", "shields"):
        if key in given:
            shields = world.find(group, Shields)
            if shields is None or not (whole := codex.fields[shields.kind].points):
                raise ValueError(f"a {entry.name} has no shields, so it takes no `{key}`")
            world.set(group, replace(shields, points=(whole,) * _number(given, key, 0)))
    return world, group


def _weapon(codex: Codex, given: Mapping[str, str]) -> Weapon:
    fields: dict[str, Any] = {"name": "Weapon", "ranges": (20, 200)}
    if "id" in given:
        if given["id"] not in codex.weapons:
            raise ValueError(unknown("weapon", given["id"], codex.weapons))
        chosen = codex.weapons[given["id"]]
        fields = msgspec.to_builtins(codex.weapons[chosen.ammo[0]] if chosen.ammo else chosen)
    elif "strength" not in given:
        raise ValueError("give a weapon's id, or at least its `strength`")
    fields |= {key: value for key, value in given.items() if key not in ("id", *_NUMBERS)}
    weapon = converted("weapon", fields, Weapon)
    if weapon.template and (weapon.sustained or weapon.linked > 1):
        raise ValueError("a weapon with a template can be neither `sustained` nor `linked`")
    if weapon.melee:
        raise ValueError(f"{weapon.name} is a close combat weapon, and cannot shoot")
    return weapon


def _salvo(world: World, query: OddsQuery, victims: list[Victim]) -> Salvo:
    weapon, skill = _weapon(world.setup.profiles, query.weapon), _number(query.weapon, "bs", 4)
    short, long = (weapon.flame[0] / 2,) * 2 if weapon.flame else weapon.ranges
    gap = _number(query.weapon, "range", round(min(long, short + 1)))
    if gap > (weapon.flame[0] if weapon.flame else long):
        raise ValueError(f"`range` is {gap}, which is beyond the reach of the {weapon.name.lower()}")
    target = victims[min(2, len(victims) - 1)]  # the middle of a squad's front rank
    muzzle = (base_of(world, target.id).bounds()[0] - gap, target.base.at[1])
    zone = FireZone(Shape(muzzle, 0), muzzle, 1, 0, 90, long, short)
    gun = Barrel("firer", Armed(Mount(id="gun"), ("gun",), skill), "gun", weapon, zone, "gun", weapon.name)
    modifiers = (*range_modifiers(gun, gap), *target_modifiers(world, target.id), Modifier("Given", query.modifier, ""))
    # The firer matters only if its shell bursts, so a far-off model stands in for it.
    (firer,) = muster(world, 0, [Entry(profile=next(iter(world.setup.profiles.cards)), name="Firer")])
    world.set(firer, Placement((5, 5)))
    return Salvo(
        guns=(gun,),
        firer=victim_of(world, firer),
        shots=1,
        skill=skill,
        need=need_to_hit(skill, modifiers),
        modifiers=modifiers,
        hit=replace(hit_by(weapon, muzzle), range=gap, from_titan_gun=weapon.weapon_class > 1 or weapon.strength > 10),
        aim=target.base.at,
        targets=(target,) if weapon.template else tuple(victims),
        nearby=tuple(victims),
        sustained=weapon.sustained,
    )


def _measures(world: World, victims: list[Victim]) -> dict[str, Callable[[Scene], int]]:
    first = victims[0]
    if world.has(first.id, Trooper):
        return {"casualties": lambda scene: len(victims) - len(scene.living(victims))}
    measures: dict[str, Callable[[Scene], int]] = {}
    if isinstance(first, TitanVictim):
        measures["shields_down"] = lambda scene: (scene.health(first).shields or Shields("")).points.count(0)
    if isinstance(first, TitanVictim | CardVictim):
        measures["damage"] = lambda scene: scene.health(first).damage.taken(BODY)
    if not isinstance(first, TitanVictim):
        measures["destroyed"] = lambda scene: int(scene.health(first).dead)
    return measures
