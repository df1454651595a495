"""What close combat is worth: charges, stomps and a Dreadnought's choice of attack."""

import math
from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from game.dice.expressions import parse
from game.engine.answers import Pick
from game.engine.components import base_of, group_of, name_of
from game.engine.decisions import Path
from game.engine.world import World
from game.rules.common.hitting import IMPOSSIBLE, hit_chance
from game.rules.titans.charts import chart_need
from game.rules.titans.combat.blows import against_armour, attack_dice, best_blow, blades, blow, kick
from game.rules.titans.combat.specials import CRUSH, NORMAL, POUND, TEAR, TRIP, ChooseAttack
from game.rules.titans.components import Fighter, Titan, Trooper
from game.rules.titans.damage.hits import Hit
from game.rules.titans.damage.locations import LEGS
from game.rules.titans.impairments import weapon_skill
from game.rules.titans.models import has_charged, profile_of, standing
from game.rules.titans.movement.courses import CHARGE
from game.rules.titans.movement.stomps import escape_roll
from game.rules.titans.profiles import VehicleProfile
from game.rules.titans.tactics.firepower import worth_of
from game.rules.titans.tactics.positions import Foe, Survey, reach_of
from game.rules.titans.tactics.reasons import Idea, points
from game.rules.titans.tactics.trials import trial

_PINNING = 0.5  # the share of a foe's shooting that holding it in combat is taken to save
_LIMB = 0.1  # the share of a machine that goes with a part torn off
# Each one's damage, and a multiplier for what follows: a tripped foe lies helpless, and a hold goes on squeezing.
_SPECIALS = {POUND: ("2D6", 1), TRIP: ("3+D6", 1.4), CRUSH: ("D6", 2.2)}
ATTACKS = {
    NORMAL: "Makes ordinary attacks, for the most dice",
    POUND: "Pounds, for one blow of 2D6 damage",
    TEAR: "Tears, to rip a part off",
    TRIP: "Trips, which needs no roll to wound and leaves the foe on its back",
    CRUSH: "Crushes, to hold the foe helpless and squeeze it each round",
}


def _harm(world: World, hit: Hit, foe: str) -> float:
    if isinstance(profile_of(world, foe), VehicleProfile):
        hit = against_armour(world, hit, foe)
    return trial(world, foe, replace(hit, location=LEGS) if world.has(foe, Titan) else hit).harm


def _lead(world: World, piece: str, foe: str, dice: float) -> float:
    """By how much it may expect to outscore the foe."""
    return weapon_skill(world, piece) - weapon_skill(world, foe) + 0.6 * (dice - attack_dice(world, foe))


def round_worth(world: World, piece: str, foe: str, charging: bool) -> float:
    """One round of the piece's unit against the foe's."""
    if not world.has(piece, Fighter):
        return 0
    if world.has(piece, Titan) and world.has(foe, Titan):
        need = chart_need(weapon_skill(world, piece), weapon_skill(world, foe)) or IMPOSSIBLE + 1
        slower = max(0, world.get(foe, Fighter).initiative - world.get(piece, Fighter).initiative - 1)
        weapons = (*blades(world, piece), None)
        harm = sum(_harm(world, blow(world, piece, weapon), foe) * (2 if weapon else 1) for weapon in weapons)
        return worth_of(world, foe, harm * hit_chance(max(2, need - charging + slower)))
    hits: float = attack_dice(world, piece)
    if world.has(foe, Fighter):
        lead = _lead(world, piece, foe, hits) + charging
        hits = (math.hypot(lead, 2) + lead) / 2
    ours, theirs = (len(standing(world, group_of(world, each))) for each in (piece, foe))
    harm = hits * _harm(world, best_blow(world, piece), foe)
    return worth_of(world, foe, min(ours, 2 * theirs) * (min(1, harm) if world.has(foe, Trooper) else harm))


def charge_worth(survey: Survey, foe: Foe) -> float:
    world = survey.world
    exchange = round_worth(world, survey.piece, foe.piece, True) - round_worth(world, foe.piece, survey.piece, False)
    return 1.5 * exchange + (_PINNING * survey.danger(survey.here, 0) if exchange > 0 else 0)


def tempting_charges(survey: Survey) -> list[tuple[float, Foe]]:
    """Those in reach that promise more than standing and shooting, best first."""
    world, group = survey.world, survey.group
    if not world.has(survey.piece, Fighter):
        return []
    base, reach = base_of(world, survey.piece), reach_of(world, group) + 2 * survey.infantry
    near = [(charge_worth(survey, foe), foe) for foe in survey.foes if base.within(foe.base, reach)]
    shooting = survey.shots(survey.here, None) if near else 0
    return sorted((pair for pair in near if pair[0] > shooting), key=lambda pair: -pair[0])


def charges(survey: Survey, decision: Path) -> list[Idea]:
    """The tempting ones, legal or not."""
    return [
        (
            decision.plot([foe.base.at], None, {"mode": CHARGE}),
            f"Charges {name_of(survey.world, foe.group)}: the fight is worth {points(worth)}, more than its guns",
        )
        for worth, foe in tempting_charges(survey)
    ]


def stomps_worth(world: World, titan: str, victims: Sequence[str]) -> float:
    hit = kick(world, titan, "titans.stomp.move")
    caught = ((victim, 1 - hit_chance(escape_roll(world, victim)[0])) for victim in victims)
    return sum(worth_of(world, victim, chance * trial(world, victim, hit).harm) for victim, chance in caught)


def special_attack(world: World, decision: ChooseAttack, stream: Random) -> list[Idea]:
    """Ordinary attacks do for infantry. Against machines the specials are close in worth, so it mixes them."""
    if world.has(decision.foe, Trooper):
        return [(Pick(NORMAL), "Makes ordinary attacks: against troops, the more hits the better")]
    weak_arms = best_blow(world, decision.subject).damage.mean < 2
    weights = {TRIP: 3, POUND: 2, TEAR: 1.5, CRUSH: 2, NORMAL: 0.5 if weak_arms else 3}
    keyed = {attack: stream.random() ** (1 / weight) for attack, weight in weights.items()}
    return [(Pick(attack), ATTACKS[attack]) for attack in sorted(keyed, key=lambda attack: -keyed[attack])]


def attack_worth(world: World, decision: ChooseAttack, attack: str) -> float:
    """What a Dreadnought's attack may do, less what comes back if it loses the round."""
    piece, foe = decision.subject, decision.foe
    charging = has_charged(world, piece) - has_charged(world, foe)
    dice = attack_dice(world, piece) if attack == NORMAL else 1
    lead = _lead(world, piece, foe, dice) + charging if world.has(foe, Fighter) else None
    wins, own = 1 if lead is None else 1 / (1 + math.exp(-0.7 * lead)), best_blow(world, piece)
    if attack == NORMAL:
        harm = _harm(world, own, foe) * (dice if lead is None else (math.hypot(lead, 2) + lead) / 2)
    elif attack == TEAR:
        harm = wins * (_harm(world, replace(own, tears=True), foe) + _LIMB * bool(_harm(world, own, foe)))
    else:
        damage, times = _SPECIALS[attack]
        harm = wins * times * _harm(world, replace(own, damage=parse(damage), sure=attack != POUND), foe)
    back = 0 if lead is None else (math.hypot(lead, 2) - lead) / 2 * _harm(world, best_blow(world, foe), piece)
    return worth_of(world, foe, harm) - worth_of(world, piece, back)
