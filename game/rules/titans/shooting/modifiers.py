"""The roll needed to hit. The preview, the odds, the bot and the referee all ask here."""

from collections.abc import Iterator

from game.dice.rolls import Modifier
from game.engine.world import World
from game.geometry.plane import TOLERANCE
from game.rules.common.hitting import modified
from game.rules.common.wording import inches
from game.rules.titans.components import Band, Damage, Motion, Shields, Titan, Twisted
from game.rules.titans.damage.hits import Health
from game.rules.titans.damage.shields import holofield_modifier, is_off, is_weakened
from game.rules.titans.impairments import damage_rule, effects_at, halved
from game.rules.titans.models import codex, profile_of, words
from game.rules.titans.profiles import CardProfile, TitanProfile, VehicleProfile
from game.rules.titans.shooting.barrels import Barrel
from game.rules.titans.sight import HARD, cover_from
from game.rules.titans.switches import HOLOFIELD_NET

_BASE = "titans.base.infantry-shooting"
FAST_FIRER = Modifier("Firer at Fast speed", -1, "titans.hit.fast")
TWISTED = Modifier("Waist twisted", -1, "titans.waist.twist")


def ballistic_skill(world: World, barrel: Barrel) -> int:
    return halved(world, barrel.piece, barrel.armed.bs)


def need_to_hit(skill: int, modifiers: tuple[Modifier, ...]) -> int:
    return modified(7 - skill, modifiers)


def shot_modifiers(world: World, barrel: Barrel, target: str, gap: float, aimed: str = "") -> tuple[Modifier, ...]:
    found = [*firer_modifiers(world, barrel), *range_modifiers(barrel, gap), *target_modifiers(world, target)]
    if world.get(barrel.piece, Motion).band == Band.FAST:
        found.append(FAST_FIRER)
    if world.has(barrel.piece, Twisted):
        found.append(TWISTED)
    if cover := cover_from(world, target, barrel.zone.pivot, barrel.zone.height):
        found.append(Modifier("Hard cover" if cover == HARD else "Soft cover", -cover, "titans.base.cover"))
    if aimed:
        found.append(Modifier(f"Aimed at the {words(aimed)}", -1, "titans.hit.aimed"))
    return tuple(found)


def firer_modifiers(world: World, barrel: Barrel) -> Iterator[Modifier]:
    """Those that do not depend on how it moves."""
    profile = profile_of(world, barrel.piece)
    if isinstance(profile, CardProfile) and profile.targeter:
        yield Modifier("Targeter", 1, "dreadnoughts.card")
    for effect in effects_at(world, barrel.piece, barrel.armed.location):
        if effect.to_hit:
            yield Modifier(effect.name, effect.to_hit, damage_rule(world, barrel.piece))


def range_modifiers(barrel: Barrel, gap: float) -> Iterator[Modifier]:
    is_short = gap <= barrel.zone.short + TOLERANCE
    if value := barrel.weapon.to_hit[0 if is_short else 1]:
        yield Modifier("Short range" if is_short else "Long range", value, _BASE)


def target_modifiers(world: World, target: str, moved: float | None = None) -> Iterator[Modifier]:
    """Its size, and its speed: that of its latest move, unless another distance is supposed."""
    profile = profile_of(world, target)
    if isinstance(profile, TitanProfile) and profile.gargant:
        yield Modifier("Very large target", 2, "titans.hit.very-large")
    elif world.has(target, Titan) or (isinstance(profile, VehicleProfile) and profile.size != "light"):
        yield Modifier("Large target", 1, "titans.hit.large")
    moved = world.get(target, Motion).distance if moved is None else moved
    blur = _holofield(world, target, moved)
    if blur:
        yield blur
    # At exactly 20" the holofield's table takes the higher band, and the speed modifier goes with it.
    very_fast = moved >= 20 - TOLERANCE if blur else moved > 20 + TOLERANCE
    if moved >= 10 - TOLERANCE and not (blur and HOLOFIELD_NET.on(world.setup)):
        yield Modifier(f"Target moved {inches(moved)}", -2 if very_fast else -1, "titans.hit.target-speed")


def _holofield(world: World, target: str, moved: float) -> Modifier | None:
    shields = world.find(target, Shields)
    if shields is None or (field := codex(world).fields[shields.kind]).points:
        return None
    health = Health(world.get(target, Damage), shields)
    value = 0 if is_off(codex(world), health) else min(0, holofield_modifier(moved) + is_weakened(codex(world), health))
    return Modifier(field.name, value, field.rule) if value else None
