"""The dice of an assault: the exchange, supporting fire and the result. The odds sample the same code."""

from collections.abc import Iterator

from msgspec import Struct

from game.dice.odds import sample
from game.dice.rolls import Check, Handful, Modifier, Rolls
from game.dice.streams import side_stream
from game.engine.events import Cue, Note
from game.engine.views import Bar, Chart, Line
from game.rules.common.wording import counted
from game.rules.epic.assault.melee import ATTACKER, DEFENDER, RULE, Camp, Dice, Melee
from game.rules.epic.damage.hits import ABILITIES, Hit, Tally, Volleyed

SAMPLES = 1000
_MOST_ROUNDS = 10


class Result(Struct, frozen=True):
    winner: int | None  # None: a tie
    margin: int = 0


def _throw(dice: Dice, enemy: Camp, tally: Tally, suffix: str = "") -> Rolls[list[Volleyed]]:
    hits: list[Volleyed] = []
    for attack, rollers in dice.items():
        if count := sum(not tally.health(part).fate for part in rollers):
            label = f"{attack.label}: {'close combat' if attack.close else 'firefight'}{suffix}"
            targets = [each for each in enemy.engaged if not attack.reach or each.body.id in attack.reach]
            hits.append(
                (Hit(touches=attack.touches), (yield from Check(label, attack.rule, attack.need, count)), targets)
            )
    return hits


def exchange(melee: Melee, tally: Tally) -> Rolls[None]:
    """Both sides roll before either takes its hits."""
    attacker, defender = melee.camps
    for name in (*attacker.silenced, *defender.silenced):
        yield Note("epic.critical.network", f"{name} adds no dice: its command network is down")
    struck = (yield from _throw(attacker.dice, defender, tally)), (yield from _throw(defender.dice, attacker, tally))
    ours, theirs = (sum(count for _, count, _ in hits) for hits in struck)
    cues = tuple(Cue("strike", (each.base.at,), 2) for camp in melee.camps for each in camp.engaged[:4])
    yield Note(RULE, f"The attackers score {counted(ours, 'hit')} and the defenders {theirs}", cues=cues)
    for hits in struck:
        yield from tally.land(hits)


def walkover(melee: Melee, tally: Tally, supported: bool) -> Rolls[Result | None]:
    """An attack stalls if its engaged units die before support is called. A side with nobody left always loses."""
    attacker, defender = melee.camps
    gone = [all(tally.health(part).fate for part in camp.parts) for camp in melee.camps]
    if gone[ATTACKER] or not (supported or any(map(tally.alive, attacker.engaged))):
        yield Note(RULE, f"No attacker is left in the fight: {defender.does('win')}", "action")
        return Result(DEFENDER)
    if gone[DEFENDER]:
        yield Note(RULE, f"No defender is left: {attacker.does('win')}", "action")
        return Result(ATTACKER)
    return None


def support(melee: Melee, tally: Tally) -> Rolls[None]:
    for camp, enemy in (melee.camps, melee.camps[::-1]):
        yield from tally.land((yield from _throw(camp.support, enemy, tally, " in support")))


def score(melee: Melee, tally: Tally) -> Rolls[Result]:
    """`tally` holds the losses of every round so far."""
    camps, scores = melee.camps, []
    for camp, enemy in (camps, camps[::-1]):
        modifiers = _modifiers(camp, enemy, tally)
        dice = yield from Handful(f"{camp.name}: result, higher of 2D6", RULE, 2, modifiers)
        scores.append(dice[0] + sum(modifier.value for modifier in modifiers))
    margin = scores[ATTACKER] - scores[DEFENDER]
    outcome = camps[margin < 0].does("win") if margin else "a tie, so they fight again"
    yield Note(RULE, f"{scores[ATTACKER]} against {scores[DEFENDER]}: {outcome}", "action")
    return Result(int(margin < 0) if margin else None, abs(margin))


def losses(camp: Camp, tally: Tally) -> int:
    return sum(tally.losses[formation] for formation in camp.exposed)


def _modifiers(camp: Camp, enemy: Camp, tally: Tally) -> tuple[Modifier, ...]:
    ours, theirs = (sum(p.profile.capacity for p in each.parts if not tally.health(p).fate) for each in (camp, enemy))
    inspiring = sum(not tally.health(part).fate for part in camp.parts if part.id in camp.inspiring)
    modifiers = (
        Modifier("Kills", losses(enemy, tally), RULE),
        Modifier("Outnumbers", (ours > theirs) + (ours > 2 * theirs), RULE),
        Modifier("No blast markers", int(camp.unmarked), RULE),
        Modifier("Fewer blast markers", int(camp.markers < enemy.markers), RULE),
        Modifier("Inspiring", inspiring, ABILITIES),
    )
    return tuple(modifier for modifier in modifiers if modifier.value)


def _round(melee: Melee, tally: Tally) -> Rolls[Result]:
    yield from exchange(melee, tally)
    if result := (yield from walkover(melee, tally, supported=False)):
        return result
    yield from support(melee, tally)
    return (yield from walkover(melee, tally, supported=True)) or (yield from score(melee, tally))


def fights(melee: Melee, samples: int) -> Iterator[tuple[Result, Tally]]:
    """Sampled assaults, with ties fought again where the units stand."""
    stream = side_stream("assault")
    for _ in range(samples):
        tally, result = Tally(), Result(None)
        for _ in range(_MOST_ROUNDS):
            if result.winner is None:
                result = sample(_round(melee, tally), stream)
        yield result, tally


def outcomes(melee: Melee, samples: int) -> Iterator[tuple[int | None, int, int]]:
    """The winner of each sampled assault, and each side's losses."""
    for result, tally in fights(melee, samples):
        yield result.winner, losses(melee.camps[ATTACKER], tally), losses(melee.camps[DEFENDER], tally)


def chart_of(melee: Melee) -> Iterator[Chart | None]:
    wins = ours = theirs = 0
    for taken, (winner, lost, killed) in enumerate(outcomes(melee, SAMPLES), 1):
        wins, ours, theirs = wins + (winner == ATTACKER), ours + lost, theirs + killed
        if taken in (100, 400, SAMPLES):
            bars = Bar("You win", wins / taken, "shield"), Bar("You lose", 1 - wins / taken)
            footer = (
                Line("Your losses, on average", f"{ours / taken:.1f}", RULE),
                Line("Theirs", f"{theirs / taken:.1f}", RULE),
            )
            yield Chart(bars, False, taken == SAMPLES, footer)
        elif taken % 5 == 0:
            yield None
