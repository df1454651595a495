"""An assault from the counter-charge to the loser's flight."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from game.engine.components import name_of
from game.engine.decisions import Option, Steps
from game.engine.events import Note
from game.engine.turns import Procedure
from game.engine.world import World
from game.rules.epic.assault.fight import ATTACKER, DEFENDER, RULE, Camp, Result, fight, has_emperor, melee_of
from game.rules.epic.damage.casualties import suffer, targets_in
from game.rules.epic.damage.hits import Tally
from game.rules.epic.morale import NO, Question, add_markers, break_formation, per_unit, take_toll
from game.rules.epic.movement.charges import CLOSE, SUITED
from game.rules.epic.movement.contact import ASSAULT_RANGE, counter_charge
from game.rules.epic.movement.walks import walk
from game.rules.epic.units import (
    apart,
    bases,
    bodies,
    counted,
    having,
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
    if not any(apart(world, ours, theirs) <= ASSAULT_RANGE + 0.01 for ours in attackers for theirs in defenders):
        yield Note(RULE, "No charging unit is within 15cm of the enemy, so there is no assault")
        return ()
    for each in targets:
        if sections_of(world, each):
            yield Note("epic.assault.intermingled", f"Every section of {name_of(world, each)} fights")
    sides, lost = (attackers, defenders), Counter[str]()
    was_broken = {each for each in defenders if morale_of(world, each).broken}
    result, moving = Result(None), [DEFENDER]
    while result.winner is None:
        for role in moving:
            yield from _counter_charges(world, sides[role], sides[1 - role])
        melee, tally, moving = melee_of(world, attackers, defenders), Tally(), [ATTACKER, DEFENDER]
        kills = sum(lost[each] for each in defenders), sum(lost[each] for each in attackers)
        result = yield from fight(melee, tally, kills)
        toll = yield from suffer(world, tally.toll())
        lost.update(dict(toll.losses))
        fighters = {whole(world, each) for each in (*attackers, *defenders)}
        for other, count in toll.markers:
            if whole(world, other) not in fighters:
                yield from add_markers(world, other, count)
    winners, losers = melee.camps[result.winner], melee.camps[1 - result.winner]
    yield from _lose(world, losers, winners, result.margin, was_broken)
    for each in dict.fromkeys(part for formation in winners.formations for part in parts_of(world, formation)):
        if lost[each] and not morale_of(world, each).broken:
            if sections_of(world, each):
                yield Note(_EMPEROR, f"{title(world, each)} suffered {lost[each]} damage in the assault")
            yield from add_markers(world, each, lost[each])
    return tuple(each for each in winners.formations if not is_limb(world, each))


def _counter_charges(world: World, own: Sequence[str], other: Sequence[str]) -> Procedure:
    for formation in (each for each in own if not is_limb(world, each)):
        foes = list(dict.fromkeys(unit for each in other for unit in bodies(world, each)))
        plans = {
            SUITED: counter_charge(world, formation, foes, False),
            CLOSE: counter_charge(world, formation, foes, True),
        }
        options = [Option(SUITED, "Those that gain by it", counted(len(plans[SUITED]), "unit"))] * bool(plans[SUITED])
        options.append(Option(NO, "Stand"))
        if plans[CLOSE] and plans[CLOSE] != plans[SUITED]:
            options.append(Option(CLOSE, "All that can", counted(len(plans[CLOSE]), "unit")))
        name = name_of(world, formation)
        answer = yield from Question(world, formation, f"counter-charge with {name}?", options, RULE, "epic.counter")
        if answer.option != NO:
            yield from walk(world, plans[answer.option], None, RULE, f"{name} counter-charges")


def _lose(world: World, losers: Camp, winners: Camp, margin: int, was_broken: set[str]) -> Procedure:
    source = [shape for each in winners.formations for shape in bases(world, each)]
    tally = Tally()
    for each in losers.formations:
        if each in was_broken and len(having(world, each, "fearless")) < len(living(world, each)):
            yield Note(RULE, f"{title(world, each)} was already broken, and is wiped out")
            yield from tally.hack_down(targets_in(world, [each], source), size(world, each), RULE)
    hits = margin // min(per_unit(world, each) for each in losers.formations)
    mortal = [
        each for each in targets_in(world, losers.formations, source) if "fearless" not in each.body.profile.abilities
    ]
    if hits and any(map(tally.alive, mortal)):
        yield Note(RULE, f"{losers.name} takes {counted(hits, 'more hit')} for losing, with no saves")
        yield from tally.hack_down(mortal, hits, RULE)
    toll = yield from suffer(world, tally.toll())
    rule = _EMPEROR if has_emperor(world, losers) else RULE
    beaten = dict.fromkeys(part for each in losers.formations for part in parts_of(world, each))
    for each in beaten:
        yield from break_formation(world, each, rule)
    bystanders = tuple((each, count) for each, count in toll.markers if each not in beaten)
    yield from take_toll(world, replace(toll, health=(), markers=bystanders))
    for each in losers.supporters:
        yield from add_markers(world, each, 1, source)
