"""A Dreadnought's special attacks: Pound, Tear, Trip and Crush. One of them replaces all its attacks in a round."""

from msgspec.structs import replace

from game.dice.expressions import parse
from game.dice.rolls import Check
from game.engine.components import name_of, side_of
from game.engine.decisions import Choose, Option, Refusal, Steps
from game.engine.events import Note
from game.engine.turns import EachOnce, Procedure
from game.engine.world import World
from game.rules.common.wording import counted
from game.rules.titans.combat.blows import (
    against_armour,
    attack_dice,
    best_blow,
    blades,
    can_strike,
    choose_blow,
    choose_location,
    placed,
)
from game.rules.titans.combat.duels import note_victory
from game.rules.titans.components import Arms, Fighter, Fought, Held, Overwatch, Prone, Titan, Trooper
from game.rules.titans.contact import foes
from game.rules.titans.damage.casualties import is_alive, record
from game.rules.titans.damage.hits import Hit
from game.rules.titans.damage.scenes import Scene, strike, victim_of
from game.rules.titans.impairments import out_of_action
from game.rules.titans.models import profile_of, words
from game.rules.titans.profiles import CardProfile, VehicleProfile

NORMAL, POUND, TEAR, TRIP, CRUSH = "normal", "pound", "tear", "trip", "crush"
ESCAPE_ON = 5


class ChooseAttack(Choose):
    foe = ""


def choose_attack(world: World, piece: str, foe: str) -> Steps[str]:
    """Only a Dreadnought with a data card and a working combat arm has the choice."""
    arms = len(blades(world, piece)) if isinstance(profile_of(world, piece), CardProfile) else 0
    if not arms or not can_strike(world, piece, foe):
        return NORMAL
    name, unwieldy = name_of(world, foe), world.has(foe, Titan) or not world.has(foe, Fighter)
    cannot_tear = f"{name} has no part that can be torn off." * (world.has(foe, Titan) or world.has(foe, Trooper))
    cannot_trip = f"{name} is too big to trip." * unwieldy or f"{name} is already down." * world.has(foe, Prone)
    cannot_crush = f"{name} is too big to hug." * unwieldy or "It takes two combat arms." * (arms < 2)
    options = [
        Option(NORMAL, "Ordinary attacks", counted(attack_dice(world, piece), "attack")),
        _special(POUND, "One attack, 2D6 damage", ""),
        _special(TEAR, "One attack at +1: rips a part off", cannot_tear),
        _special(TRIP, "One attack, 3+D6 damage and a fall", cannot_trip),
        _special(CRUSH, "One attack, then D6 damage a turn", cannot_crush),
    ]
    prompt = f"choose how {name_of(world, piece)} attacks {name}"
    decision = ChooseAttack(
        side_of(world, piece), prompt, options, "titans.special", rule="dreadnoughts.specials", subject=piece
    )
    decision.foe = foe
    return (yield from decision).option


def _special(attack: str, detail: str, barred: str) -> Option:
    return Option(attack, attack.title(), detail, refusal=Refusal(f"dreadnoughts.{attack}", barred) if barred else None)


def land_special(world: World, piece: str, foe: str, attack: str) -> Procedure:
    rule, victim = f"dreadnoughts.{attack}", victim_of(world, foe)
    verb = "crushes" if attack == CRUSH else "tears at" if attack == TEAR else f"{attack}s"
    yield Note(
        rule, f"{name_of(world, piece)} {verb} {victim.name}", "action", side=side_of(world, piece), by=(piece, foe)
    )
    if attack == CRUSH:
        world.set(foe, Held(piece))
        yield from _squeeze(world, piece, foe)
        return
    if attack == TRIP:
        world.set(foe, Prone())
        world.drop(foe, Overwatch)
        hit = _irresistible(world, piece, foe, "3+D6", rule)
    elif attack == POUND:
        hit = replace((yield from choose_blow(world, piece)), rule=rule)
        hit = yield from placed(world, piece, "blow", victim, replace(hit, damage=parse("2D6")))
    else:
        hit = replace((yield from choose_blow(world, piece)), rule=rule, tears=True)
        hit = yield from _nominate(world, piece, foe, hit)
    record(world, (yield from strike(Scene(), victim, hit)))
    note_victory(world, piece, foe)


def _nominate(world: World, piece: str, foe: str, hit: Hit) -> Steps[Hit]:
    """An outside feature: a weapon, a track or a leg, but not the hull."""
    profile, victim = profile_of(world, foe), victim_of(world, foe)
    working = [armed.location for armed in world.get(foe, Arms).mounts if not out_of_action(world, foe, armed)]
    if isinstance(profile, VehicleProfile):
        hit = against_armour(world, hit, foe)
        names = sorted((part.id for part in profile.armour if not part.core), key=lambda name: name not in working)
    else:
        names = [*dict.fromkeys(name for name in working if name != "body"), "legs"]
    options = [Option(name, words(name).capitalize()) for name in names]
    return replace(hit, location=(yield from choose_location(world, piece, "claw", victim, options)))


def _irresistible(world: World, piece: str, foe: str, damage: str, rule: str) -> Hit:
    """It needs no roll to wound. A datafax has no such roll, so there it must pierce the armour like any blow."""
    return against_armour(world, replace(best_blow(world, piece), damage=parse(damage), sure=True, rule=rule), foe)


def _squeeze(world: World, piece: str, foe: str) -> Procedure:
    rule, victim = "dreadnoughts.crush", victim_of(world, foe)
    record(world, (yield from strike(Scene(), victim, _irresistible(world, piece, foe, "D6", rule))))
    note_victory(world, piece, foe)
    if is_alive(world, foe) and (yield from Check("Escape", rule, ESCAPE_ON)):
        world.drop(foe, Held)
        yield Note(rule, f"{victim.name} breaks free", side=side_of(world, foe))


def _can_hold(world: World, piece: str, foe: str) -> bool:
    able = is_alive(world, piece) and foe in foes(world, piece) and can_strike(world, piece, foe)
    return able and len(blades(world, piece)) >= 2 and not world.has(piece, Prone)


class Crushing(EachOnce):
    """A hold goes on in each combat phase, and takes the place of both models' fighting."""

    name = "crushing"

    def run(self, world: World, entity: str) -> Procedure:
        for foe, held in world.each(Held):
            piece = held.by
            if not _can_hold(world, piece, foe):
                world.drop(foe, Held)
                yield Note("dreadnoughts.crush", f"{name_of(world, piece)} loses its hold on {name_of(world, foe)}")
            elif is_alive(world, foe):
                world.set(piece, Fought(1))
                world.set(foe, Fought(1))
                text = f"{name_of(world, piece)} tightens its hold on {name_of(world, foe)}"
                yield Note("dreadnoughts.crush", text, "action", side=side_of(world, piece), by=(piece,))
                yield from _squeeze(world, piece, foe)
