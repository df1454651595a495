"""Whether to charge, whom and how: a few dozen sampled assaults for each idea."""

from collections.abc import Generator, Sequence

from game.engine.answers import Route
from game.engine.world import World
from game.rules.epic.assault.fight import outcomes
from game.rules.epic.assault.melee import ATTACKER
from game.rules.epic.movement.charges import STYLE, Charge
from game.rules.epic.movement.closing import CLOSE, FIREFIGHT
from game.rules.epic.movement.moves import Plan
from game.rules.epic.movement.transports import DISMOUNT, KEEP, LIFT, MOUNT, TROOPS
from game.rules.epic.tactics.positions import terrain_risk
from game.rules.epic.tactics.worth import sizing
from game.rules.epic.units import apart, enemies, having, whole

_SAMPLES = 16
_TARGETS = 2
_ROUT = 0.55  # of a formation's worth: the margin's hits, breaking, and its lost action
_FEARLESS_ROUT = 0.35
Choice = tuple[float, Route]


def _rout(world: World, formation: str) -> float:
    sized = sizing(world, formation)
    fearless = bool(having(world, formation, "fearless"))
    return sized.worth * ((0.1 if fearless else 0.8) if sized.broken else _FEARLESS_ROUT if fearless else _ROUT)


def best_charge(world: World, decision: Charge, thorough: bool) -> Generator[None, None, Choice | None]:
    """If `thorough`, each way of closing is tried as well as each target."""
    formation, best = decision.subject, None
    troops = [option.id for dial in decision.dials if dial.id == TROOPS for option in dial.options]
    out = next((each for each in (DISMOUNT, *troops) if each in troops and each not in (KEEP, MOUNT, LIFT)), None)
    variants: list[dict[str, str]] = [{TROOPS: out}, {}] if out else [{}]
    if thorough:
        variants = [each | style for each in variants for style in ({}, {STYLE: CLOSE}, {STYLE: FIREFIGHT})]
    routes = sorted(
        decision.charges(), key=lambda route: apart(world, formation, decision.pointed_at(route.points) or "")
    )
    for route in routes[: _TARGETS + thorough]:
        for settings in variants:
            answer = Route(route.points, settings=settings)
            plan, melee = decision.plan(answer), decision.melee(answer)
            yield
            if melee is None or not isinstance(plan, Plan) or decision.lost(plan):
                continue
            foe = whole(world, melee.camps[1].formations[0])
            own, theirs, worth = sizing(world, formation), sizing(world, foe), -terrain_risk(world, formation, plan)
            for winner, lost, killed in outcomes(melee, _SAMPLES):
                result = _rout(world, foe) if winner == ATTACKER else -_rout(world, formation)
                worth += (result + 0.7 * (killed * theirs.point - lost * own.point)) / _SAMPLES
                yield
            if best is None or worth > best[0]:
                best = worth, answer
    return best


def engage_worth(world: World, party: Sequence[str]) -> Generator[None, None, float | None]:
    """None if no enemy is within reach."""
    own = sizing(world, party[0])
    reach = own.speed * (1 + bool(having(world, party[0], "infiltrator"))) + 14
    if not any(apart(world, party[0], foe) <= reach for foe in enemies(world, party[0])):
        return None
    choice = yield from best_charge(world, Charge(world, party[0], party), thorough=False)
    return choice[0] if choice else None
