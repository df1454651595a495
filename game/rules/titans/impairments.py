"""What a model's unrepaired damage stops it from doing."""

from game.engine.world import World, derived
from game.rules.titans.components import Armed, Arms, Band, Damage, Fighter, Prone, Stalled
from game.rules.titans.models import codex, profile_of
from game.rules.titans.profiles import CardProfile, Effect, TitanProfile, VehicleProfile

# Damage here affects every weapon; anywhere else, only the weapons at that location.
CORE_LOCATIONS = ("body", "hull", "legs", "pilot")


def damage_rule(world: World, piece: str) -> str:
    """The rule whose tables this model's damage comes from."""
    profile = profile_of(world, piece)
    if isinstance(profile, TitanProfile):
        return "titans.damage.effects"
    return "dreadnoughts.critical-chart" if isinstance(profile, CardProfile) else "titans.base.vehicles"


@derived(Damage)
def effects(world: World, piece: str) -> tuple[Effect, ...]:
    damage = world.find(piece, Damage)
    return tuple(codex(world).effects[fault.effect] for fault in damage.faults) if damage else ()


@derived(Damage)
def effects_at(world: World, piece: str, location: str) -> tuple[Effect, ...]:
    """Those that bear on a weapon at this location. One effect taken twice counts once."""
    damage = world.find(piece, Damage)
    names = (
        fault.effect for fault in (damage.faults if damage else ()) if fault.location in (location, *CORE_LOCATIONS)
    )
    return tuple(codex(world).effects[name] for name in dict.fromkeys(names))


def out_of_action(world: World, piece: str, armed: Armed) -> str:
    """Why a mount cannot be used at all; empty if it can."""
    if armed.lost:
        return "destroyed"
    for effect in effects_at(world, piece, armed.location):
        if effect.weapons in ("lost", "silent"):
            return effect.name.lower()
    profile, damage = profile_of(world, piece), world.find(piece, Damage)
    if isinstance(profile, VehicleProfile) and damage and damage.crew_lost:
        # One drives, and the rest serve the first weapons on the datafax. Spare hands are the first to be missed.
        mounts = [each.mount.id for each in world.get(piece, Arms).mounts]
        spare = max(0, profile.crew - 1 - len(mounts))
        if damage.crew_lost == profile.crew or mounts.index(armed.mount.id) >= len(mounts) + spare - damage.crew_lost:
            return "no gunner"
    return ""


def top_speed(world: World, piece: str) -> Band:
    if world.has(piece, Prone) or world.has(piece, Stalled):
        return Band.HALTED
    return min((Band[effect.top_speed.upper()] for effect in effects(world, piece)), default=Band.FAST)


def slowest_effect(world: World, piece: str) -> str:
    """The name of what holds a piece to its `top_speed`."""
    if world.has(piece, Prone):
        return "Lying on its back"
    if world.has(piece, Stalled):
        return "Controls not answering"
    return min(effects(world, piece), key=lambda effect: Band[effect.top_speed.upper()]).name


def halved(world: World, piece: str, stat: int) -> int:
    return (stat + 1) // 2 if any(effect.halved for effect in effects(world, piece)) else stat


def initiative(world: World, piece: str) -> int:
    return halved(world, piece, world.get(piece, Fighter).initiative)


def weapon_skill(world: World, piece: str) -> int:
    if world.has(piece, Prone):
        return 1
    penalties = {effect.name: effect.ws for effect in effects(world, piece)}
    return max(1, halved(world, piece, world.get(piece, Fighter).ws + sum(penalties.values())))
