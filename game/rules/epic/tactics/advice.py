"""The reasons of `hard`, which are also the player's hints: what its look ahead showed, and by how much."""

from collections import Counter
from collections.abc import Sequence

from game.engine.answers import Answer, Pick, Route, Spot
from game.engine.components import name_of
from game.engine.decisions import Choose
from game.engine.world import World
from game.geometry.plane import distance
from game.geometry.shapes import Shape
from game.rules.common.wording import counted
from game.rules.epic.activation import HAND_OVER, ChooseFormation
from game.rules.epic.morale import NEAR_ENEMY, Regroup
from game.rules.epic.movement.moves import STAY, Move, Plan, Withdrawal
from game.rules.epic.shooting.targeting import BONUS, NONE, Shoot
from game.rules.epic.strategy import FIRST
from game.rules.epic.tactics import reasons
from game.rules.epic.tactics.foresight import plays
from game.rules.epic.tactics.foresight.playout import act, declare_all
from game.rules.epic.tactics.foresight.sketch import Sketch
from game.rules.epic.tactics.normal import bonus_after
from game.rules.epic.tactics.positions import centre_after, danger
from game.rules.epic.tactics.worth import sizing
from game.rules.epic.units import codex, enemy_units, formation_of, nearest, sections_of, title

Ranking = Sequence[tuple[float, Answer]]  # best first


def _effects(before: Sketch, after: Sketch, target: int) -> list[str]:
    figure = before.survey.figures[target]
    lead, shields = figure.actors[0], before.shields[target] - after.shields[target]
    damage, breaks = sum(map(after.lost, figure.actors)), before.steady[lead] - after.steady[lead]
    effects = [f"strip about {shields:.1f} of its {counted(round(before.shields[target]), 'shield')}"] * (
        shields >= 0.1
    )
    effects += [f"do about {damage:.1f} damage" if figure.engine else f"kill about {damage:.1f}"] * (damage >= 0.1)
    if breaks >= 0.5 and not figure.emperor:
        effects.append(f"{'probably ' * (breaks < 0.97)}break it{' before it acts' * before.ready[lead]}")
    return effects


def _listed(effects: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(effects[:-1]), *effects[-1:])))


def on_shot(world: World, decision: Shoot, ranking: Ranking) -> str:
    def target_of(answer: Answer) -> str:
        return formation_of(world, answer.piece) if isinstance(answer, Spot) and answer.piece else ""

    (worth, best), before = ranking[0], Sketch(world)
    other_worth, other = next((pair for pair in ranking if target_of(pair[1]) != target_of(best)), ranking[0])
    rival = f"firing at {name_of(world, target_of(other))}" if target_of(other) else "holding fire"
    lead = reasons.lead_over(worth, other_worth, rival)
    if not isinstance(best, Spot):
        waiting = decision.order == "overwatch"
        return ("Keep watching: a better shot should come" if waiting else reasons.NOTHING_TO_HIT) + lead
    effects = _effects(before, plays.fired(world, decision, best), before.survey.figure_of(target_of(best)))
    how = ", and save the +1 for a heavier gun" * (best.settings.get(BONUS) == NONE)
    if isinstance(missiles := decision.missiles(best.settings), tuple) and missiles:
        loads = (counted(count, codex(world).weapons[kind].name) for kind, count in Counter(missiles).items())
        how = f" with {' and '.join(loads)}{how}"
    gain = f"it should {_listed(effects)}" if effects else "coming under fire gives it a blast marker"
    return f"Fire at {name_of(world, target_of(best))}{how}: {gain}{lead}"


def on_move(world: World, decision: Move, ranking: Ranking) -> str:
    (worth, best), own = ranking[0], sizing(world, decision.subject)
    plan = decision.plan(best) if isinstance(best, Route) else None
    at = centre_after(plan) if isinstance(plan, Plan) else own.at
    staying = next((each for each, answer in ranking if answer == Pick(STAY)), worth)
    lead = reasons.lead_over(worth, staying, "staying as it is")
    if isinstance(decision, Withdrawal):
        deed = f"Withdraw {decision.name} {distance(own.at, at):.0f}cm" if plan else f"Stand with {decision.name}"
        away = nearest(Shape(at, own.radius), enemy_units(world, own.id).values())
        if away > NEAR_ENEMY:
            return f"{deed}: more than {NEAR_ENEMY}cm from the enemy, it rallies more easily{lead}"
        return f"{deed}: it loses least there, and can fight on if it rallies{lead}"
    safer = danger(world, own, at) < danger(world, own, own.at) - 0.02 * own.worth
    shoots, more = bonus_after(world, decision) is not None, ["out of some of the enemy's reach"] * safer
    if shoots and not sections_of(world, own.id) and isinstance(best, Route) and isinstance(plan, Plan):
        volley = plays.volley_after(world, decision, plan, best.facing)
        more += ["in a crossfire"] * bool(volley and volley.fire.crossfire)
    return reasons.for_place(world, own.id, at, shoots, more) + lead


def on_choice(world: World, decision: Choose, ranking: Sequence[tuple[float, Pick]]) -> str:
    labels = {each.id: each.label for each in (*decision.options, *decision.exits)}
    (worth, best), (other_worth, other) = ranking[0], ranking[min(1, len(ranking) - 1)]
    if isinstance(decision, ChooseFormation):
        rival = "handing over" if other.option == HAND_OVER else f"acting with {labels[other.option]}"
        lead = reasons.lead_over(worth, other_worth, rival)
        if best.option == HAND_OVER:
            return f"Hand over, and let the enemy commit first{lead}"
        return reasons.for_acting(world, best.option, decision.retaining, _blow(world, best.option)) + lead
    lead = reasons.lead_over(worth, other_worth, f'"{labels[other.option]}"')
    if isinstance(decision, Regroup):
        return f"{labels[best.option]}: that best keeps {title(world, decision.formation)} in the fight{lead}"
    why = "the first blows thin the reply" if best.option == FIRST else "the enemy must then commit first"
    return f"{labels[best.option]}: {why}{lead}"


def _blow(world: World, formation: str) -> str:
    """What it would do to the enemy by acting now; nothing, if that is not much."""
    before = Sketch(world)
    survey, after = before.survey, before.copy()
    if formation not in survey.numbers:
        return ""
    declare_all(after)
    act(after, survey.numbers[formation])

    def toll(foe: int) -> float:
        return (
            before.shields[foe]
            - after.shields[foe]
            + sum(after.markers[a] - before.markers[a] for a in survey.figures[foe].actors)
        )

    target = max(survey.foes[survey.figures[survey.figure_of(formation)].side], key=toll, default=None)
    effects = [] if target is None else _effects(before, after, target)
    return f"against {before.name(target)} it can {_listed(effects)}" if target is not None and effects else ""
