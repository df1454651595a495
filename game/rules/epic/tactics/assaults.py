"""Whether to charge, whom and how: a few sampled assaults for each idea."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct

from game.engine.answers import Route
from game.engine.components import side_of
from game.engine.world import World
from game.geometry.plane import Point
from game.rules.epic.assault.fight import fights
from game.rules.epic.assault.melee import ATTACKER
from game.rules.epic.movement.charges import MINGLED, STYLE, TOGETHER, Charge
from game.rules.epic.movement.closing import CLOSE, FIREFIGHT
from game.rules.epic.movement.moves import Plan
from game.rules.epic.movement.transports import DISMOUNT, KEEP, LIFT, MOUNT, TROOPS
from game.rules.epic.tactics.positions import centre_after, terrain_risk
from game.rules.epic.tactics.worth import point_worth, rivals, sizing
from game.rules.epic.units import apart, having, morale_of, parts_of
from game.slices import Sliced

_SAMPLES = 14
_TARGETS, _SHORT_LIST = 2, 3
_ROUT = 0.55  # of a formation's worth: the margin's hits, breaking, and its lost action
_FEARLESS_ROUT = 0.35


class Ending(Struct, frozen=True):
    """The average of the sampled assaults that went one way."""

    won: bool
    chance: float
    margin: float
    losses: dict[str, float]  # by formation


class Fight(Struct, frozen=True):
    answer: Route
    party: tuple[str, ...]
    foes: tuple[str, ...]
    at: Point
    endings: tuple[Ending, ...]
    worth: float

    @property
    def chance(self) -> float:
        return sum(ending.chance for ending in self.endings if ending.won)


def rout_worth(world: World, formation: str) -> float:
    sized = sizing(world, formation)
    fearless = bool(having(world, formation, "fearless"))
    return sized.worth * ((0.1 if fearless else 0.8) if sized.broken else _FEARLESS_ROUT if fearless else _ROUT)


def fight_after(world: World, decision: Charge, answer: Route, samples: int = _SAMPLES) -> Sliced[Fight | None]:
    """None if the charge is refused, or brings on no assault."""
    plan = decision.plan(answer)
    yield
    melee = decision.melee(answer)
    if melee is None or not isinstance(plan, Plan):
        return None
    foes, endings = decision.assaulted(answer, plan.ends), []
    margins: dict[bool, list[int]] = {}
    losses: dict[bool, Counter[str]] = {}
    for result, tally in fights(melee, samples):
        margins.setdefault(result.winner == ATTACKER, []).append(result.margin)
        losses.setdefault(result.winner == ATTACKER, Counter()).update(tally.losses)
        yield
    worth = -terrain_risk(world, decision.subject, plan)
    for won, each in margins.items():
        mean = {formation: lost / len(each) for formation, lost in losses[won].items()}
        endings.append(Ending(won, len(each) / samples, sum(each) / len(each), mean))
        rout = sum(rout_worth(world, foe) for foe in foes) if won else -rout_worth(world, decision.subject)
        toll = sum(
            lost * point_worth(world, formation) * (-1 if side_of(world, formation) == decision.player else 1)
            for formation, lost in mean.items()
        )
        worth += (rout + 0.7 * toll) * len(each) / samples
    return Fight(answer, decision.party, foes, centre_after(plan), tuple(endings), worth)


def _ways_in(world: World, decision: Charge, thorough: bool) -> Iterator[Route]:
    """If `thorough`, each way of closing as well as each target."""
    dials = {dial.id: [option.id for option in dial.options] for dial in decision.dials}
    troops = dials.get(TROOPS, [])
    out = next((each for each in (DISMOUNT, *troops) if each in troops and each not in (KEEP, MOUNT, LIFT)), None)
    unloading = {TROOPS: out} if out else {}
    variants = [unloading]
    if thorough:
        variants += [unloading | {STYLE: style} for style in (CLOSE, FIREFIGHT)] + [{}] * bool(out)
        variants += [unloading | {MINGLED: TOGETHER}] * (MINGLED in dials)
    routes = sorted(
        decision.charges(), key=lambda route: apart(world, decision.subject, decision.pointed_at(route.points) or "")
    )
    for route in routes[:_TARGETS]:
        plans = []
        for settings in variants:
            answer = Route(route.points, settings=settings)
            plan = decision.plan(answer)
            if isinstance(plan, Plan) and not decision.lost(plan):
                if plan not in plans or MINGLED in settings:
                    plans.append(plan)
                    yield answer
            elif out and {} not in variants:
                # There may be no room for the troops to get out.
                yield from [Route(route.points)] * isinstance(decision.plan(Route(route.points)), Plan)


def charges(world: World, decision: Charge, thorough: bool, samples: int = _SAMPLES) -> Sliced[list[Fight]]:
    found = []
    for answer in _ways_in(world, decision, thorough):
        if fight := (yield from fight_after(world, decision, answer, samples)):
            found.append(fight)
    return found


def fights_for(world: World, formation: str, thorough: bool = False, samples: int = _SAMPLES) -> Sliced[list[Fight]]:
    """What an Engage order could bring on. An Emperor goes in whole, or with its Chassis alone."""
    reach = sizing(world, formation).speed * (1 + bool(having(world, formation, "infiltrator"))) + 14
    if not any(apart(world, formation, foe) <= reach for foe in rivals(world, formation)):
        return []
    parts = tuple(part for part in parts_of(world, formation) if part == formation or not morale_of(world, part).broken)
    decision, found = Charge(world, formation, parts), []
    for party in dict.fromkeys((parts, parts[:1])):
        found += yield from charges(world, decision.joined_by(party), thorough, samples)
    return found


def likeliest(found: Iterable[Fight]) -> list[Fight]:
    """The few that are worth a closer look."""
    return sorted(found, key=lambda fight: -fight.worth)[:_SHORT_LIST]
