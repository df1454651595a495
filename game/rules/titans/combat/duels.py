"""The base game's close combat: two models roll, and the winner lands hits equal to the margin."""

from msgspec import Struct

from game.dice.rolls import Faces, Handful, Modifier
from game.engine.components import Placement, base_of, name_of, side_of
from game.engine.decisions import Choose, Option, Steps
from game.engine.events import Cue, Note
from game.engine.turns import Procedure
from game.engine.world import World
from game.geometry.plane import between
from game.rules.common.wording import counted
from game.rules.titans.combat.blows import (
    RULE,
    attack_dice,
    can_parry,
    can_strike,
    choose_blow,
    is_behind,
    placed,
    skill_against,
)
from game.rules.titans.components import Fought, Titan, Trooper
from game.rules.titans.damage.casualties import is_alive, record
from game.rules.titans.damage.scenes import Scene, strike, strike_squad, victim_of
from game.rules.titans.impairments import initiative
from game.rules.titans.models import has_charged, squad_profile
from game.rules.titans.shooting.barrels import barrels
from game.rules.titans.terrain import WALLS, of_kind

PARRY, ACCEPT = "parry", "accept"
_PARRY = "titans.melee.parry"
_WORTH_PARRYING = 4  # a lower die would more likely rise than fall


class Stance(Struct, frozen=True):
    """How one model enters a duel."""

    piece: str
    dice: int
    skill: int
    modifiers: tuple[Modifier, ...]
    special: bool  # it makes one special attack, which lands once whatever the margin


def stance(world: World, piece: str, foe: str, special: bool = False) -> Stance:
    """Each opponent that the foe has already faced in this phase is worth a die and a point."""
    found, here, there = [], base_of(world, piece).at, base_of(world, foe).at
    if ganging := (world.find(foe, Fought) or Fought()).times:
        found.append(Modifier(f"Attacker number {ganging + 1}", ganging, RULE))
    if has_charged(world, piece):
        found.append(Modifier("Charging", 1, "titans.melee.charge-bonus" if world.has(piece, Titan) else RULE))
        walls = of_kind(world, *WALLS, "building", "bunker", "ruin")
        if world.has(piece, Trooper) and any(
            t.shape.obstructs(here, there, 0) and not t.shape.contains(here) for t in walls
        ):
            found.append(Modifier("Charging an obstacle", -1, RULE))
    if any(hill.shape.contains(here) and not hill.shape.contains(there) for hill in of_kind(world, "hill")):
        found.append(Modifier("Higher ground", 1, RULE))
    if world.has(piece, Trooper) and not squad_profile(world, piece).terminator:
        found += [Modifier("Encumbered", -1, RULE)] * any(gun.weapon.heavy for gun in barrels(world, piece))
    if is_behind(world, piece, foe):
        found.append(Modifier("Attacked from the rear: WS 1", 0, "titans.melee.rear"))
    dice = (1 if special else attack_dice(world, piece)) + ganging
    return Stance(piece, dice, skill_against(world, piece, foe), tuple(found), special)


def contest(world: World, first: Stance, second: Stance) -> Steps[tuple[str, str, int]]:
    """The winner, the loser and the hits landed; none if it is a stand-off."""
    rolled: list[Faces] = []
    for side in (first, second):
        reasons = (Modifier("WS", side.skill, RULE), *side.modifiers)
        rolled.append((yield from Handful(f"Attacks of {name_of(world, side.piece)}", RULE, side.dice, reasons)))
    pairs = ((first.piece, second.piece), (second.piece, first.piece))
    parries = [can_parry(world, foe, piece) for piece, foe in pairs]
    if all(parries):
        yield Note(_PARRY, "The two parries cancel out")
    elif any(parries):
        index = parries.index(True)
        rolled[index] = yield from _parry(world, *pairs[index], rolled[index])
    scores = [
        own[0] + side.skill + sum(each.value for each in side.modifiers) + max(0, own.count(6) - 1) + other.count(1)
        for side, own, other in ((first, rolled[0], rolled[1]), (second, rolled[1], rolled[0]))
    ]
    margin = scores[0] - scores[1]
    lead = margin or initiative(world, first.piece) - initiative(world, second.piece)
    winner, loser = (first.piece, second.piece) if lead > 0 else (second.piece, first.piece)
    for piece in (winner, loser):
        fought = world.find(piece, Fought) or Fought()
        world.set(piece, Fought(fought.times + 1, fought.won))
    most = 1 if (first if lead > 0 else second).special else abs(margin)
    hits = max(1, most) if lead and can_strike(world, winner, loser) else 0
    score = f"{max(scores)} to {min(scores)}"
    cue = Cue("strike", (between(base_of(world, winner).at, base_of(world, loser).at, 0.5),), 0.6)
    result = f": {counted(hits, 'hit')}" if hits else ", but cannot strike back"
    text = f"{name_of(world, winner)} wins {score}{'' if margin else ' on Initiative'}{result}"
    yield Note(RULE, text if lead else f"A stand-off, {score}", cues=(cue,), side=side_of(world, winner))
    return winner, loser, hits


def _parry(world: World, piece: str, foe: str, faces: Faces) -> Steps[Faces]:
    """A model's dice, highest first, once its foe has had the chance to make it roll the best one again."""
    best, name = faces[0], name_of(world, foe)
    parries = best == 6
    # A 6 can only fall and a 1 can only rise, so only the faces between are worth a question.
    if 1 < best < 6:
        options = [Option(PARRY, "Parry", f"The {best} is rolled again"), Option(ACCEPT, "Let it stand")]
        options = options if best >= _WORTH_PARRYING else options[::-1]
        prompt = f"{name} may parry {name_of(world, piece)}'s best die, a {best}"
        choice = Choose(side_of(world, foe), prompt, options, f"titans.parry.{best}", rule=_PARRY, subject=foe)
        parries = (yield from choice).option == PARRY
    if not parries:
        return faces
    again = yield from Handful(f"Parried by {name}", _PARRY, 1)
    return tuple(sorted((*faces[1:], *again), reverse=True))


def land_blows(world: World, piece: str, foe: str, count: int) -> Procedure:
    if not count:
        return
    victim = victim_of(world, foe)
    hit = yield from placed(world, piece, "blow", victim, (yield from choose_blow(world, piece)))
    if world.has(foe, Trooper):
        record(world, (yield from strike_squad(Scene(), [victim], hit, count)))
    else:
        record(world, (yield from strike(Scene(), victim, hit, count)))
    note_victory(world, piece, foe)


def note_victory(world: World, piece: str, foe: str) -> None:
    if not is_alive(world, foe) and world.has(piece, Placement):
        world.set(piece, Fought((world.find(piece, Fought) or Fought()).times, won=True))
