"""How `hard` answers in the Shooting phase. An answer is worth all the fire that the fleet can still make after it."""

from collections.abc import Iterator

from game.engine.answers import Answer, Pick, Spot
from game.engine.components import name_of
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.plane import step
from game.rules.common.activation import END, ChooseUnit
from game.rules.common.wording import counted
from game.rules.fleet.components import Torpedoes
from game.rules.fleet.shooting.guns import Gun
from game.rules.fleet.shooting.phase import ALL, DONE, Fire, usable_guns
from game.rules.fleet.shooting.volleys import Volley
from game.rules.fleet.tactics.foresight.fire_plan import Aim, FirePlan
from game.rules.fleet.tactics.foresight.launching import headings, launch_worth
from game.rules.fleet.tactics.reasons import NO_SHOT, firing_at, points
from game.slices import Sliced


def _best_launch(world: World, gun: Gun) -> tuple[float, str, float]:
    """Its worth, what it will strike, and its heading."""
    launches = ((*launch_worth(world, gun, heading), heading) for heading in headings(world, gun))
    return max([(0.0, "", 0.0), *launches], key=lambda launch: launch[0])


def _tubes(world: World, ship: str) -> list[Gun]:
    return [gun for gun in usable_guns(world, ship) if gun.weapon.kind == "torpedoes"]


def _launches_worth(world: World, ship: str) -> float:
    return sum(_best_launch(world, gun)[0] for gun in _tubes(world, ship))


def _planned(plan: FirePlan, decision: Fire) -> Iterator[Spot]:
    """The ways to begin its part of the plan. Guns fire together where they can, to get ahead of their own markers."""
    aims = {gun: aim.target for (ship, gun), aim in plan.best.items() if ship == decision.subject and aim.target}
    yield from (Spot(piece=target, settings={"weapon": ALL}) for target in dict.fromkeys(aims.values()))
    yield from (Spot(piece=target, settings={"weapon": gun}) for gun, target in aims.items())


def _worth_of(plan: FirePlan, volley: Volley) -> Sliced[float]:
    opening = plan.opening(volley)
    return plan.worth((yield from plan.after(opening)), list(opening))


def fire(world: World, decision: Fire) -> Thinking:
    plan, best = FirePlan(world, decision.player), None
    if any(gun.weapon.kind != "torpedoes" for gun in decision.usable):
        yield from plan.survey()
    for spot in _planned(plan, decision):
        if decision.check(spot) is None and isinstance(volley := decision.volley(spot), Volley):
            worth = yield from _worth_of(plan, volley)
            if best is None or worth > best[0] + 1e-6:
                best = worth, spot, volley
    if best:
        yield (yield from _advice(plan, decision, best[1], best[2]))
        return best[1]
    # Torpedoes fly only when all guns have fired, so they wait to see what the guns leave.
    for gun in _tubes(world, decision.subject):
        worth, struck, heading = _best_launch(world, gun)
        if worth > 0:
            yield f"Launches torpedoes {_track_words(world, struck)}: {points(worth)} better than keeping them"
            return Spot(step(decision.place.at, heading, 4), settings={"weapon": gun.id})
    only_tubes = all(gun.weapon.kind == "torpedoes" for gun in decision.usable)
    yield "Keeps its torpedoes: no track is worth emptying the tubes" if only_tubes else NO_SHOT
    return Pick(DONE)


def _track_words(world: World, struck: str) -> str:
    if not struck:
        return "across the enemy's course"
    if world.has(struck, Torpedoes):
        return "into the enemy's salvo, so that both are lost"
    return f"at {name_of(world, struck)}, which they reach before it can move"


def _advice(plan: FirePlan, decision: Fire, spot: Spot, volley: Volley) -> Sliced[str]:
    opening, target = plan.opening(volley), volley.target.victim
    allotment = yield from plan.after(opening)
    harm, cover = plan.harms(allotment, list(opening)).get(target.id, 0), plan.victims.get(target.id, (0, 0))[1]
    joining = len({ship for (ship, _), aim in allotment.items() if aim.target == target.id} - {decision.subject})
    if target.is_ordnance:
        return f"{firing_at(decision, spot)}: a 6 stops them, which saves {points(harm)}"
    facts = ["it is worth the Leadership test"] * bool(volley.test)
    facts += ["no shield protects it"] * (not cover)
    facts += [f"{counted(joining, 'other ship')} can join in"] * bool(joining)
    return f"{firing_at(decision, spot)}: {', '.join([*facts, f'{points(harm)} of harm'])}" + " in all" * bool(joining)


def appraise_shot(world: World, decision: Fire, answer: Answer) -> Sliced[float]:
    ship, plan = decision.subject, FirePlan(world, decision.player)
    yield from plan.survey()
    if answer == Pick(DONE):
        return plan.worth((yield from plan.after({key: Aim() for key in plan.best if key[0] == ship})))
    guns, launches = plan.worth(plan.best), _launches_worth(world, ship)
    if isinstance(answer, Spot) and (tubes := decision.tubes(answer.settings)):
        heading = decision.heading(tubes, answer)
        assert isinstance(heading, float | int)
        launches += launch_worth(world, tubes, heading)[0] - _best_launch(world, tubes)[0]
    elif isinstance(answer, Spot):
        volley = decision.volley(answer)
        assert isinstance(volley, Volley)
        guns = yield from _worth_of(plan, volley)
    return guns + launches


def _leading(plan: FirePlan, ship: str) -> float:
    """The plan's worth if this ship fires next."""
    return plan.worth(plan.best, [key for key in plan.best if key[0] == ship])


def choose_firer(world: World, decision: ChooseUnit) -> Thinking:
    ships, plan = [it.id for it in decision.options if not it.refusal], FirePlan(world, decision.player)
    if not ships:
        yield "Ends the phase: every ship has fired"
        return Pick(END)
    yield from plan.survey()
    gunners = [ship for ship in ships if any(key[0] == ship and aim.target for key, aim in plan.best.items())]
    if gunners:
        worths = {ship: round(_leading(plan, ship), 6) for ship in gunners}
        ship = max(worths, key=worths.__getitem__)
        gain = worths[ship] - min(worths.values())
        why = f"before blast markers cost its batteries a column, which gains {points(gain)}"
        if gain < 0.5:
            why = "though the order matters little" if len(gunners) > 1 else "as no other ship has a shot worth taking"
        yield f"Fires {name_of(world, ship)} next, {why}"
        return Pick(ship)
    for ship in ships:
        if _launches_worth(world, ship) > 0:
            yield f"Takes {name_of(world, ship)} next, for its torpedoes"
            return Pick(ship)
    yield "Ends the phase: nothing that is left is worth firing"
    return Pick(END)


def appraise_firer(world: World, decision: ChooseUnit, answer: Pick) -> Sliced[float]:
    if answer.option == END:
        return 0
    plan = FirePlan(world, decision.player)
    yield from plan.survey()
    launches = sum(_launches_worth(world, it.id) for it in decision.options if not it.refusal)
    return _leading(plan, answer.option) + launches
