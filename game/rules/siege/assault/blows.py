"""What a model strikes with in close combat."""

from msgspec import Struct

from game.dice.rolls import Modifier
from game.engine.components import group_of, side_of
from game.engine.world import World
from game.rules.siege.components import ATTACKER, Charged, Figure, LeftFlyer
from game.rules.siege.damage.armour import FRONT, REAR, armour_of, has_two_dice
from game.rules.siege.damage.toll import Hit, Toll, Victim
from game.rules.siege.damage.wounds import best_save, need_to_wound
from game.rules.siege.models import codex, damage_of, model_of
from game.rules.siege.profiles import Weapon

ASSAULT, FURY = "siege.base.assault", "siege.flyers.fury"
_BARE_HANDS = Weapon(name="Close combat", type="melee")


class Blow(Struct, frozen=True):
    hit: Hit
    attacks: int
    initiative: int
    skill: int
    modifiers: tuple[Modifier, ...] = ()


def need_to_strike(skill: int, victim: Victim, enemy_skill: int) -> int:
    """1 is an automatic hit: on buildings, sections, and vehicles that cannot move."""
    if victim.model.kind not in ("infantry", "walker", "titan"):
        return 1 if victim.model.is_fixed or victim.damage.immobile else 3
    return 3 if skill > enemy_skill else 5 if enemy_skill > 2 * skill else 4


def best_blow(world: World, piece: str, victim: Victim, ranged: bool = False) -> Blow:
    """With the weapon that should do this victim most harm. Against a tank shock, a `ranged` weapon may be used."""
    usable = [it for it in _carried(world, piece) if it.type == "melee" or ranged]
    usable = [it for it in usable if "grenade" not in it.rules or victim.model.kind != "infantry"]
    blows = [_blow(world, piece, weapon, victim) for weapon in (*usable, _BARE_HANDS)]
    return max(blows, key=lambda blow: _promise(blow.hit, victim) * (1 if ranged else blow.attacks))


def _carried(world: World, piece: str) -> list[Weapon]:
    lost, weapons = damage_of(world, piece).guns_lost, codex(world).weapons
    return [weapons[key] for index, key in enumerate(world.get(piece, Figure).weapons) if index not in lost]


def _has_two_weapons(world: World, piece: str) -> bool:
    handy = [it for it in _carried(world, piece) if not {"grenade", "unwieldy"} & set(it.rules)]
    return "two-weapons" in model_of(world, piece).rules or sum(it.type in ("melee", "pistol") for it in handy) > 1


def _blow(world: World, piece: str, weapon: Weapon, victim: Victim) -> Blow:
    model, group = model_of(world, piece), group_of(world, piece)
    charge = world.find(group, Charged)
    furious, raging, modifiers = "furious-charge" in model.rules, "rage" in model.rules, []
    if charge and world.has(group, LeftFlyer) and side_of(world, group) == ATTACKER:
        modifiers.append(Modifier("From a flyer: " + ("rage" if furious else "furious charge"), 0, FURY))
        furious, raging = True, raging or furious
    strength = weapon.strength or min(10, model.strength * weapon.multiplier + bool(charge and furious))
    attacks = model.attacks + ("unwieldy" not in weapon.rules and _has_two_weapons(world, piece))
    attacks += (2 if raging else 1) * bool(charge)
    slow = ("unwieldy" in weapon.rules and model.kind == "infantry" and "monstrous" not in model.rules) or (
        charge is not None and charge.slowed
    )
    face = FRONT if victim.model.kind in ("walker", "titan") and not victim.damage.immobile else REAR
    rules = (*weapon.rules, "melee", "half-range")
    hit = Hit(weapon.name, strength, weapon.ap, (0, 0), rules, face=face, rule=ASSAULT)
    return Blow(
        hit, 1 if "grenade" in weapon.rules else attacks, 1 if slow else model.initiative, model.ws, tuple(modifiers)
    )


def _promise(hit: Hit, victim: Victim) -> float:
    if "destroyer" in hit.rules:
        return 10
    if victim.model.kind == "infantry":
        return (7 - need_to_wound(hit.strength, victim.model.toughness)) * (best_save(victim, hit).need - 1) / 36
    reach = hit.strength + (10 if has_two_dice(victim, hit) else 7) - armour_of(victim, hit, Toll())
    return max(reach, reach / 1000)
