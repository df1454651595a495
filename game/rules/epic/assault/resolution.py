"""An assault from the counter-charge to the loser's flight."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from game.engine.components import name_of
from game.engine.decisions import Steps
from game.engine.events import Note
from game.engine.turns import Procedure
from game.engine.world import World
from game.geometry.plane import TOLERANCE
from game.geometry.shapes import Shape
from game.rules.common.wording import counted
from game.rules.epic.assault.choices import counter_charges, split_dice
from game.rules.epic.assault.fight import Result, exchange, score, support, walkover
from game.rules.epic.assault.melee import ATTACKER, DEFENDER, RULE, Camp, Melee, melee_of, out_of_range
from game.rules.epic.components import Withdrawing
from game.rules.epic.damage.casualties import suffer, targets_in
from game.rules.epic.damage.hits import Tally, Target, Toll
from game.rules.epic.morale import add_markers, break_formation, per_unit, take_toll
from game.rules.epic.movement.contact import ASSAULT_RANGE
from game.rules.epic.movement.moving import withdraw
from game.rules.epic.units import (
    apart,
    bases,
    bodies,
    is_limb,
    living,
    morale_of,
    parts_of,
    sections_of,
    size,
    title,
    whole,
)

_EMPEROR = "epic.assault.result"


def assault(world: World, party: Sequence[str], targets: Sequence[str]) -> Steps[tuple[str, ...]]:
    """Returns the winning formations that may consolidate."""
    attackers = [each for each in party if bodies(world, each) and not morale_of(world, each).broken]
    defenders = [part for each in targets for part in parts_of(world, each) if bodies(world, part)]
    if not any(apart(world, ours, theirs) <= ASSAULT_RANGE + TOLERANCE for ours in attackers for theirs in defenders):
        why = "No charging unit is within 15cm of the enemy" if attackers else "The charge has been stopped"
        yield Note(RULE, f"{why}, so there is no assault")
        return ()
    ours, theirs = melee_of(world, attackers, defenders).camps
    yield Note(RULE, f"{ours.does('assault')} {theirs.name}", "action", by=(*attackers, *defenders))
    for each in targets:
        if sections_of(world, each):
            yield Note("epic.assault.intermingled", f"Every section of {name_of(world, each)} fights")
    sides, lost = (attackers, defenders), Counter[str]()
    was_broken = [each for each in defenders if morale_of(world, each).broken]
    result, moving = Result(None), [DEFENDER]
    while result.winner is None:
        for role in moving:
            yield from counter_charges(world, sides[role], sides[1 - role])
        melee, result = yield from _round(world, attackers, defenders, lost)
        moving = [ATTACKER, DEFENDER]
    winners, losers = melee.camps[result.winner], melee.camps[1 - result.winner]
    yield from _lose(world, losers, winners, result.margin, was_broken)
    for each in winners.formations:
        if lost[each] and living(world, each) and not morale_of(world, each).broken:
            if sections_of(world, each):
                yield Note(_EMPEROR, f"{title(world, each)} suffered {lost[each]} damage in the assault")
            yield from add_markers(world, each, lost[each])
    # The loser runs before a winner that its own losses have broken.
    for each in (each for each in losers.exposed if world.has(each, Withdrawing)):
        yield from withdraw(world, each)
    return tuple(each for each in winners.formations if not is_limb(world, each))


def _round(
    world: World, attackers: Sequence[str], defenders: Sequence[str], lost: Counter[str]
) -> Steps[tuple[Melee, Result]]:
    """Casualties come off after each stage, so that explosions and the passengers of wrecks count in the result."""
    aloof, fighters = (
        out_of_range(world, attackers, defenders),
        {whole(world, each) for each in (*attackers, *defenders)},
    )
    opening = melee = melee_of(world, attackers, defenders, (yield from split_dice(world, attackers, defenders)), aloof)
    for stage in (exchange, support):
        tally = Tally()
        yield from stage(melee, tally)
        toll = yield from suffer(world, tally.toll())
        lost.update(dict(toll.losses))
        for other, count in toll.markers:
            if whole(world, other) not in fighters:
                yield from add_markers(world, other, count)
        melee = melee_of(world, attackers, defenders, aloof=aloof)
        if result := (yield from walkover(melee, Tally(), supported=stage is support)):
            return opening, result
    return opening, (yield from score(melee, Tally(Toll(losses=tuple(lost.items())))))


def _mortals(world: World, formations: Sequence[str], source: Sequence[Shape]) -> list[Target]:
    return [each for each in targets_in(world, formations, source) if "fearless" not in each.body.profile.abilities]


def _cut_down(world: World, losers: Camp, victims: Sequence[Target], hits: int) -> Procedure:
    tally = Tally()
    yield from tally.hack_down(victims, hits, RULE)
    toll = yield from suffer(world, tally.toll())
    bystanders = tuple((each, count) for each, count in toll.markers if each not in losers.exposed)
    yield from take_toll(world, replace(toll, health=(), markers=bystanders))


def _lose(world: World, losers: Camp, winners: Camp, margin: int, was_broken: Sequence[str]) -> Procedure:
    source = [shape for each in winners.formations for shape in bases(world, each)]
    for each in (each for each in was_broken if each in losers.formations and _mortals(world, [each], source)):
        yield Note(RULE, f"{title(world, each)} was already broken, and is wiped out")
        # Passengers who scramble out of its wrecks go the same way.
        while victims := _mortals(world, [each], source):
            yield from _cut_down(world, losers, victims, size(world, each))
    hits = margin // min(per_unit(world, each) for each in losers.formations)
    if hits and (victims := _mortals(world, losers.formations, source)):
        yield Note(RULE, f"{losers.does('take')} {counted(hits, 'more hit')} for losing, with no saves")
        yield from _cut_down(world, losers, victims, hits)
    for each in dict.fromkeys(part for formation in losers.formations for part in parts_of(world, formation)):
        yield from break_formation(world, each, _EMPEROR if sections_of(world, each) else RULE)
    for each in (each for each in losers.supporters if living(world, each)):
        yield Note(RULE, f"{title(world, each)} was supporting the losers")
        yield from add_markers(world, each, 1, source)
