"""What a model fights with, and where its blows can land."""

from collections.abc import Sequence

from msgspec.structs import replace

from game.dice.expressions import Expression, parse
from game.engine.components import Footprint, base_of, group_of, name_of, side_of
from game.engine.decisions import Choose, Option, Refusal, Steps
from game.engine.world import World
from game.geometry.plane import distance, within_arc
from game.rules.titans.charts import save_modifier
from game.rules.titans.components import Afraid, Armed, Arms, Fighter, Held, Motion, Stalled, Titan, Trooper
from game.rules.titans.damage.datafax import VehicleVictim
from game.rules.titans.damage.hits import D6, Hit
from game.rules.titans.damage.locations import BODY, LEGS, Location
from game.rules.titans.damage.titan import TitanVictim
from game.rules.titans.damage.victims import Victim
from game.rules.titans.impairments import effects_at, halved, out_of_action, weapon_skill
from game.rules.titans.models import body_facing, codex, rank_of, titan_profile, words
from game.rules.titans.profiles import Weapon

RULE = "titans.base.infantry-melee"
FRONT = 180
_REACH = 1.25  # a model strikes this many times its own height
_PARRY_GAP = 2


def blades(world: World, piece: str) -> list[Weapon]:
    """Its close combat weapons that still work."""
    return [
        weapon
        for armed in world.get(piece, Arms).mounts
        if (weapon := codex(world).weapons[armed.weapons[0]]).melee and not _cannot_fight(world, piece, armed)
    ]


def is_behind(world: World, piece: str, foe: str) -> bool:
    """Whether the foe is outside a Titan's front 180 degrees. Smaller models turn to face their enemies."""
    if not world.has(piece, Titan):
        return False
    return not within_arc(base_of(world, piece).at, body_facing(world, piece), FRONT, base_of(world, foe).at)


def can_strike(world: World, piece: str, foe: str) -> bool:
    able = world.has(piece, Fighter) and not (world.has(piece, Held) or world.has(piece, Stalled))
    return able and not is_behind(world, piece, foe)


def skill_against(world: World, piece: str, foe: str) -> int:
    if is_behind(world, piece, foe):
        return 1
    skill = weapon_skill(world, piece)
    return (skill + 1) // 2 if world.has(group_of(world, piece), Afraid) else skill


def attack_dice(world: World, piece: str) -> int:
    working, attacks = blades(world, piece), world.get(piece, Fighter).attacks
    if world.has(piece, Titan):
        return 1 + 2 * len(working)
    if world.has(piece, Trooper):
        return attacks + any(weapon.paired for weapon in working)
    disabled = sum(_cannot_fight(world, piece, armed) for armed in world.get(piece, Arms).mounts)
    return max(1, halved(world, piece, attacks - disabled))


def _cannot_fight(world: World, piece: str, armed: Armed) -> bool:
    """An arm that has seized, or a combat arm that is out of action."""
    if any(effect.weapons == "no-melee" for effect in effects_at(world, piece, armed.location)):
        return True
    return codex(world).weapons[armed.weapons[0]].melee and bool(out_of_action(world, piece, armed))


def can_parry(world: World, piece: str, foe: str) -> bool:
    """Never a Titan two or more classes larger. A Dreadnought is class 1, and infantry parry no Titan at all."""
    if not can_strike(world, piece, foe) or not any(weapon.parries for weapon in blades(world, piece)):
        return False
    if world.has(piece, Trooper):
        return not world.has(foe, Titan)
    return rank_of(world, foe) - max(1, rank_of(world, piece)) < _PARRY_GAP


def kick(world: World, titan: str, rule: str) -> Hit:
    """The Titan's Strength, and half its points per location as damage. A stomp is the same."""
    strength, points = titan_profile(world, titan).toughness, world.get(titan, Titan).location_points
    damage, source = Expression((points + 1) // 2), base_of(world, titan).at
    save = save_modifier(strength)
    return Hit(strength=strength, damage=damage, save=save, source=source, close=True, stomp=True, rule=rule)


def blow(world: World, piece: str, weapon: Weapon | None) -> Hit:
    """With a weapon, the better of its Strength and the user's."""
    if weapon is None and world.has(piece, Titan):
        return kick(world, piece, "titans.melee.kick")
    fighter = world.get(piece, Fighter)
    strength = max(halved(world, piece, fighter.strength), weapon.strength if weapon else 0)
    by_strength = save_modifier(strength if world.has(piece, Titan) else min(strength, 9))
    saves = (weapon.save if weapon and weapon.strength == strength else None, fighter.save_modifier, by_strength)
    save = next(save for save in saves if save is not None)
    damage = weapon.dice if weapon else Expression(1)
    return Hit(strength=strength, damage=damage, save=save, source=base_of(world, piece).at, close=True, rule=RULE)


def _best_first(world: World, piece: str) -> list[Weapon]:
    return sorted(dict.fromkeys(blades(world, piece)), key=lambda weapon: (-weapon.dice.mean, -weapon.strength))


def best_blow(world: World, piece: str) -> Hit:
    return blow(world, piece, next(iter(_best_first(world, piece)), None))


def choose_blow(world: World, piece: str) -> Steps[Hit]:
    """A model with different weapons lands all its hits with the one that its player picks."""
    hits = {weapon.name: blow(world, piece, weapon) for weapon in _best_first(world, piece)}
    if len(hits) < 2:
        return best_blow(world, piece)
    options = [Option(name, name, f"S{hit.strength}, {hit.damage}, save {hit.save}") for name, hit in hits.items()]
    prompt, question = f"choose what {name_of(world, piece)} strikes with", f"titans.blade.{'.'.join(hits)}"
    return hits[(yield from Choose(side_of(world, piece), prompt, options, question, rule=RULE, subject=piece)).option]


def against_armour(world: World, hit: Hit, vehicle: str) -> Hit:
    """A blow, but not a stomp, adds a die by its Strength, and another against a vehicle that is standing still."""
    if hit.stomp:
        return hit
    bonus = parse("D20" if hit.strength >= 8 else "D12" if hit.strength >= 6 else "D6" if hit.strength >= 4 else "0")
    still = not world.has(vehicle, Fighter) and not world.get(vehicle, Motion).distance
    return replace(hit, penetration=bonus + D6 if still else bonus)


def reachable(world: World, piece: str, victim: TitanVictim, is_kick: bool) -> list[str]:
    """The locations that a model can strike, the nearest to killing the Titan first."""
    here, height = base_of(world, piece).at, _REACH * world.get(piece, Footprint).height
    span = distance(here, victim.base.at) + 0.35 * victim.base.radius
    damage = victim.start.damage
    places = [
        place
        for place in victim.places
        if place.height <= height and distance(here, place.shape.at) <= span and not victim.is_destroyed(damage, place)
    ]
    if is_kick:
        places = [place for place in places if place.id == LEGS or (place.id == BODY and victim.profile.race == "ork")]
    places.sort(key=lambda place: (place.id not in (BODY, LEGS), place.points - damage.taken(place.id)))
    return [place.id for place in places]


def choose_location(world: World, piece: str, what: str, victim: Victim, places: Sequence[Option]) -> Steps[str]:
    rule = "titans.melee.location" if isinstance(victim, TitanVictim) else "titans.base.vehicles"
    prompt = f"choose where {name_of(world, piece)}'s {what} strikes {victim.name}"
    question = f"titans.strike.{'.'.join(sorted(place.id for place in places if not place.refusal))}"
    return (yield from Choose(side_of(world, piece), prompt, places, question, rule=rule, subject=victim.id)).option


def _barred(victim: TitanVictim, place: Location, is_kick: bool) -> Option:
    if victim.is_destroyed(victim.start.damage, place):
        refusal = Refusal("titans.location.destroyed", "It is already destroyed.")
    elif is_kick:
        refusal = Refusal("titans.melee.kick", "A kick hits only the legs, or an Ork Titan's feet or body.")
    else:
        refusal = Refusal("titans.melee.location", "It is too high, or on the far side.")
    return Option(place.id, words(place.id).capitalize(), refusal=refusal)


def placed(world: World, piece: str, what: str, victim: Victim, hit: Hit) -> Steps[Hit]:
    """The hit with its location chosen by the attacker, where the victim has locations to choose from."""
    if isinstance(victim, TitanVictim):
        left = {place.id: place.points - victim.start.damage.taken(place.id) for place in victim.places}
        names = reachable(world, piece, victim, hit.stomp) or [LEGS]
        options = [Option(name, words(name).capitalize(), f"{left[name]} points left") for name in names]
        options += [_barred(victim, place, hit.stomp) for place in victim.places if place.id not in names]
    elif isinstance(victim, VehicleVictim) and not hit.stomp:
        hit = against_armour(world, hit, victim.id)
        parts = sorted(victim.profile.armour, key=lambda part: (not part.core, victim.armour(part, hit)))
        options = [Option(p.id, words(p.id).capitalize(), f"Armour {victim.armour(p, hit)}") for p in parts]
    else:
        return hit
    return replace(hit, location=(yield from choose_location(world, piece, what, victim, options)))
