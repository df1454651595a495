"""A round of an assault, worked out beforehand from the table so that its dice need no world."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from game.dice.odds import sample
from game.dice.rolls import Check, Handful, Modifier, Rolls
from game.dice.streams import side_stream
from game.engine.components import name_of, side_of
from game.engine.events import Cue, Note
from game.engine.views import Bar, Chart, Line
from game.engine.world import World
from game.geometry.plane import TOLERANCE, Point
from game.rules.epic.damage.casualties import part_of, targets_in
from game.rules.epic.damage.hits import ABILITIES, Hit, Part, Tally, Target, Volleyed
from game.rules.epic.morale import markers_of, per_unit
from game.rules.epic.movement.contact import ASSAULT_RANGE
from game.rules.epic.orders import has_marched
from game.rules.epic.terrain import sight
from game.rules.epic.units import (
    CONTACT,
    base,
    bases,
    body_of,
    faults_of,
    flies,
    formation_of,
    formations,
    gap,
    having,
    living,
    morale_of,
    nearest,
    passengers,
    profile_of,
    sections_of,
    standing,
    title,
    whole,
)

RULE = "epic.base.assault"
ATTACKER, DEFENDER = 0, 1
SAMPLES = 2000
_MOST_ROUNDS = 10


class Dice(Struct, frozen=True):
    """Some attacks that hit on the same roll. Those that are `close` pass shields, and fall on `reach` alone."""

    label: str
    rule: str
    need: int
    count: int
    close: bool
    reach: tuple[str, ...]
    source: Point


class Camp(Struct, frozen=True):
    """One side. `engaged` are its models within 15cm of the enemy, nearest first; `parts` are all its units."""

    name: str
    formations: tuple[str, ...]
    parts: tuple[Part, ...]
    engaged: tuple[Target, ...]
    dice: tuple[Dice, ...]
    support: tuple[Dice, ...]
    supporters: tuple[str, ...]
    markers: int
    inspiring: tuple[str, ...]
    silenced: tuple[str, ...] = ()  # sections whose command network is down

    @property
    def dice_text(self) -> str:
        close = sum(dice.count for dice in self.dice if dice.close)
        counts = (close, sum(dice.count for dice in self.dice) - close, sum(dice.count for dice in self.support))
        return ", ".join(f"{n} {kind}" for n, kind in zip(counts, ("CC", "FF", "support"), strict=True) if n) or "none"


class Melee(Struct, frozen=True):
    camps: tuple[Camp, Camp]


class Result(Struct, frozen=True):
    winner: int | None  # None: a tie
    margin: int = 0


def melee_of(world: World, attackers: Sequence[str], defenders: Sequence[str]) -> Melee:
    return Melee((_camp(world, attackers, defenders, ATTACKER), _camp(world, defenders, attackers, DEFENDER)))


def _camp(world: World, own: Sequence[str], other: Sequence[str], role: int) -> Camp:
    theirs = [shape for each in other for shape in bases(world, each)]
    foes = list(dict.fromkeys(body_of(world, unit) for each in other for unit in standing(world, each)))
    engaged = [
        each for each in targets_in(world, own, theirs) if nearest(each.base, theirs) <= ASSAULT_RANGE + TOLERANCE
    ]
    if role == ATTACKER:
        engaged = [Target(each.parts, each.base) for each in engaged]  # attackers have no cover saves
    fighting = {whole(world, each) for each in own}
    helpers = [
        each
        for each in formations(world, side_of(world, own[0]))
        if whole(world, each) not in fighting
        and not (morale_of(world, each).broken or has_marched(world, each) or flies(world, each))
    ]
    support = {each: _attacks(world, each, foes, supporting=True) for each in helpers}
    return Camp(
        name=" and ".join(dict.fromkeys(name_of(world, whole(world, each)) for each in own)),
        formations=tuple(own),
        parts=tuple(part_of(world, unit) for each in own for unit in living(world, each)),
        engaged=tuple(engaged),
        dice=tuple(dice for each in own for dice in _attacks(world, each, foes, supporting=False)),
        support=tuple(dice for each in support.values() for dice in each),
        supporters=tuple(each for each in support if support[each]),
        markers=sum(markers_of(world, each) // per_unit(world, each) for each in own),
        inspiring=tuple(unit for each in own for unit in having(world, each, "inspiring")),
        silenced=tuple(title(world, each) for each in own if "network" in faults_of(world, each)),
    )


def _attacks(world: World, formation: str, foes: Sequence[str], supporting: bool) -> list[Dice]:
    counts: Counter[tuple[str, str, int, bool, tuple[str, ...]]] = Counter()
    name, source = title(world, formation), (0.0, 0.0)
    for unit in standing(world, formation):
        here, profile, body = base(world, unit), profile_of(world, unit), body_of(world, unit)
        near = [foe for foe in foes if gap(here, base(world, foe)) <= ASSAULT_RANGE + TOLERANCE]
        touching = tuple(
            foe for foe in near if gap(here, base(world, foe)) <= CONTACT and not _fends_off(world, unit, foe)
        )
        if not touching and not any(sight(world, body, foe).fault is None for foe in near):
            continue
        source, close = here.at, bool(touching) and not supporting
        if close and profile.engine and (profile.ff or 7) < (profile.cc or 7):
            # A war engine may turn its dice on enemies that it is not touching.
            close = not any(sight(world, body, foe).fault is None for foe in near if foe not in touching)
        reach = touching if close and profile.engine else ()
        if (need := profile.cc if close else profile.ff) and "network" not in faults_of(world, formation):
            counts[name, RULE, need, close, reach] += profile.capacity
        close = bool(touching) and not supporting and profile.ports_fight_close
        crew = [each for each in passengers(world, unit) if profile_of(world, each).kind == "infantry"]
        crew = [each for each in crew if not morale_of(world, formation_of(world, each)).broken]
        needs = (profile_of(world, each).cc if close else profile_of(world, each).ff for each in crew)
        for need in sorted(filter(None, needs))[: profile.firing_ports]:
            counts[f"Passengers of {name}", "epic.passengers.fire", need, close, touching * close] += 1
    return [
        Dice(label, rule, need, count, close, reach, source)
        for (label, rule, need, close, reach), count in counts.items()
    ]


def _fends_off(world: World, one: str, other: str) -> bool:
    """A skimmer in contact forces a firefight, unless its enemy would gain by that."""
    for skimmer, foe in (
        (profile_of(world, one), profile_of(world, other)),
        (profile_of(world, other), profile_of(world, one)),
    ):
        if "skimmer" in skimmer.abilities and (foe.ff or 7) - (foe.cc or 7) >= (skimmer.ff or 7) - (skimmer.cc or 7):
            return True
    return False


def _throw(all_dice: Sequence[Dice], enemy: Camp, suffix: str = "") -> Rolls[list[Volleyed]]:
    hits: list[Volleyed] = []
    for dice in all_dice:
        label = f"{dice.label}: {'close combat' if dice.close else 'firefight'}{suffix}"
        count = yield from Check(label, dice.rule, dice.need, dice.count)
        targets = [each for each in enemy.engaged if not dice.reach or each.body.id in dice.reach]
        hits.append((Hit(ignores_shields=dice.close), count, targets))
    return hits


def fight(melee: Melee, tally: Tally, kills: tuple[int, int] = (0, 0)) -> Rolls[Result]:
    """One round. `kills` are those that each side made in earlier rounds, and that `tally` does not hold."""
    attacker, defender = camps = melee.camps
    for name in (*attacker.silenced, *defender.silenced):
        yield Note("epic.critical.network", f"{name} adds no dice: its command network is down")
    struck = (yield from _throw(attacker.dice, defender)), (yield from _throw(defender.dice, attacker))
    cues = tuple(Cue("strike", (dice.source,), 2) for camp in camps for dice in camp.dice)
    yield Note(RULE, " against ".join(f"{sum(count for _, count, _ in hits)} hits" for hits in struck), cues=cues)
    for hits in struck:
        yield from tally.land(hits)
    for supported in (False, True):
        if not any(map(tally.alive, attacker.engaged)):
            yield Note(RULE, f"No attacker is left in the fight: {defender.name} wins", "action")
            return Result(DEFENDER)
        if all(tally.health(part).fate for part in defender.parts):
            yield Note(RULE, f"No defender is left: {attacker.name} wins", "action")
            return Result(ATTACKER)
        for camp, enemy in () if supported else (camps, camps[::-1]):
            yield from tally.land((yield from _throw(camp.support, enemy, " in support")))
    scores = []
    for role, (camp, enemy) in enumerate((camps, camps[::-1])):
        modifiers = _modifiers(camp, enemy, tally, kills[role])
        dice = yield from Handful(f"{camp.name}: result, higher of 2D6", RULE, 2, modifiers)
        scores.append(dice[0] + sum(modifier.value for modifier in modifiers))
    margin = scores[ATTACKER] - scores[DEFENDER]
    outcome = f"{camps[margin < 0].name} wins" if margin else "a tie"
    yield Note(RULE, f"{scores[ATTACKER]} against {scores[DEFENDER]}: {outcome}", "action")
    return Result(int(margin < 0) if margin else None, abs(margin))


def losses(camp: Camp, tally: Tally) -> int:
    return sum(tally.losses[formation] for formation in camp.formations)


def _modifiers(camp: Camp, enemy: Camp, tally: Tally, earlier: int) -> tuple[Modifier, ...]:
    ours, theirs = (sum(p.profile.capacity for p in each.parts if not tally.health(p).fate) for each in (camp, enemy))
    inspiring = sum(not tally.health(part).fate for part in camp.parts if part.id in camp.inspiring)
    modifiers = (
        Modifier("Kills", earlier + losses(enemy, tally), RULE),
        Modifier("Outnumbers", (ours > theirs) + (ours > 2 * theirs), RULE),
        Modifier("No blast markers", int(not camp.markers), RULE),
        Modifier("Fewer blast markers", int(camp.markers < enemy.markers), RULE),
        Modifier("Inspiring", inspiring, ABILITIES),
    )
    return tuple(modifier for modifier in modifiers if modifier.value)


def outcomes(melee: Melee, samples: int) -> Iterator[tuple[int | None, int, int]]:
    """Sampled assaults, with ties fought again where the units stand: the winner, and each side's losses."""
    stream = side_stream("assault")
    for _ in range(samples):
        tally, result = Tally(), Result(None)
        for _ in range(_MOST_ROUNDS):
            if result.winner is None:
                result = sample(fight(melee, tally), stream)
        yield result.winner, losses(melee.camps[ATTACKER], tally), losses(melee.camps[DEFENDER], tally)


def chart_of(melee: Melee) -> Iterator[Chart | None]:
    wins = ours = theirs = 0
    for taken, (winner, lost, killed) in enumerate(outcomes(melee, SAMPLES), 1):
        wins, ours, theirs = wins + (winner == ATTACKER), ours + lost, theirs + killed
        if taken in (100, 500, SAMPLES):
            bars = Bar("You win", wins / taken, "shield"), Bar("You lose", 1 - wins / taken)
            footer = Line("Average losses, yours and theirs", f"{ours / taken:.1f} and {theirs / taken:.1f}", RULE)
            yield Chart(bars, False, taken == SAMPLES, (footer,))
        elif taken % 5 == 0:
            yield None


def has_emperor(world: World, camp: Camp) -> bool:
    return any(sections_of(world, each) for each in camp.formations)
