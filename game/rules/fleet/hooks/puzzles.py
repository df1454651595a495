"""Ten set positions. Their ships are in assets/puzzles/, and each verdict reads the answer, never the dice."""

from collections.abc import Callable, Sequence

from game.engine.answers import Pick, Route, Spot
from game.engine.components import Clock, Footprint, Name, Placement, Side, name_of
from game.engine.hooks.puzzles import Puzzle, Step, Verdict
from game.engine.world import BATTLE, Component, World
from game.geometry.plane import TOLERANCE, bearing, distance, step, turn
from game.geometry.shapes import Shape
from game.rules.common.activation import END, ChooseUnit
from game.rules.common.components import Acted
from game.rules.fleet import torpedoes
from game.rules.fleet.components import EmptyTubes, Hull, Order, Torpedoes
from game.rules.fleet.fields import projected, shelters
from game.rules.fleet.movement.courses import Course
from game.rules.fleet.movement.phase import STEADY, Steer
from game.rules.fleet.movement.sailing import incidents
from game.rules.fleet.orders import BRACE, MOVEMENT_ORDERS
from game.rules.fleet.ships import HEIGHT, afloat, aspect_of, profile_of, salvoes
from game.rules.fleet.shooting.guns import CLOSE_RANGE, guns_of
from game.rules.fleet.shooting.phase import DONE, Fire

_BLUE, _ORANGE = 0, 1


def _named(world: World, name: str) -> str:
    return next(ship for ship in afloat(world) if name_of(world, ship) == name)


def _position(
    phase: str, last_turn: bool = False, salvo_at: float | None = None, **states: Component
) -> Callable[[World], None]:
    """Blue's turn, the second of its round. `states` are by ship's name; a salvo runs left along the middle."""

    def arrange(world: World) -> None:
        scenario = world.setup.scenario
        world.set(BATTLE, Clock(scenario.rounds if last_turn else 2, phase, _BLUE, _ORANGE))
        for name, state in states.items():
            world.set(_named(world, name), state)
        if salvo_at is not None:
            launcher = afloat(world, _ORANGE)[0]
            tubes = next(gun for gun in guns_of(world, launcher) if gun.weapon.kind == "torpedoes")
            world.set(launcher, EmptyTubes((tubes.id,)))
            salvo, place = "salvo.0001", Placement((salvo_at, scenario.table.depth / 2), 180)
            world.set(salvo, Name(f"Torpedoes from {name_of(world, launcher)}"), Side(_ORANGE), place)
            world.set(salvo, Torpedoes(tubes.strength, tubes.weapon.range), Footprint(torpedoes.WIDTH, HEIGHT))

    return arrange


def _gives_up(last: Step) -> bool:
    return last.answer == Pick(END if isinstance(last.decision, ChooseUnit) else DONE)


def _by_move(is_good: Callable[[World, str, Course], bool], order: Order = "") -> Verdict:
    """With an `order`, that one must have been tried, whether or not the test was passed."""

    def verdict(steps: Sequence[Step]) -> bool | None:
        last, decision = steps[-1], steps[-1].decision
        if not isinstance(decision, Steer):
            return False if _gives_up(last) else None
        if isinstance(last.answer, Pick) and last.answer.option != STEADY:
            return False if order and last.answer.option in set(MOVEMENT_ORDERS) - {order} else None
        course = decision.course(last.answer) if isinstance(last.answer, Route) else decision.least
        assert isinstance(course, Course)
        tried = not order or any(each.answer == Pick(order) for each in steps)
        return tried and is_good(last.before, decision.subject, course)

    return verdict


def _by_order(order: Order) -> Verdict:
    def verdict(steps: Sequence[Step]) -> bool | None:
        last = steps[-1]
        return last.answer == Pick(order) if isinstance(last.decision, Steer) or _gives_up(last) else None

    return verdict


def _by_first_shot(is_good: Callable[[World, str, Spot], bool]) -> Verdict:
    def verdict(steps: Sequence[Step]) -> bool | None:
        last = steps[-1]
        if isinstance(last.decision, Fire) and isinstance(last.answer, Spot):
            return is_good(last.before, last.decision.subject, last.answer)
        return False if _gives_up(last) else None

    return verdict


def _aimed_at(name: str) -> Verdict:
    return _by_first_shot(lambda world, ship, spot: spot.piece == _named(world, name))


def _rakes(world: World, ship: str, course: Course) -> bool:
    target, at = world.get(afloat(world, _ORANGE)[0], Placement), course.path[-1]
    abeam = abs(abs(turn(course.facing, bearing(at, target.at))) - 90) <= 45 + TOLERANCE
    close = distance(at, target.at) <= CLOSE_RANGE + TOLERANCE
    return abeam and close and aspect_of(target.at, target.facing, at) == "closing"


def _clears_the_track(world: World, ship: str, course: Course) -> bool:
    base = Shape(course.path[-1], profile_of(world, ship).radius)
    in_track = any(torpedoes.overlap(world.get(salvo, Placement), base) for salvo in salvoes(world))
    return not (in_track or incidents(world, ship, course))


def _is_sheltered(world: World, ship: str, course: Course) -> bool:
    base = Shape(course.path[-1], profile_of(world, ship).radius)
    return any(shelters(bubble, base) for bubble in projected(world, "bubble").values())


def _strikes_a_side(world: World, ship: str, spot: Spot) -> bool:
    decision = Fire(world, ship)
    tubes = decision.tubes(spot.settings)
    assert tubes is not None
    heading = decision.heading(tubes, spot)
    assert isinstance(heading, float | int)
    at, salvo = decision.place.at, torpedoes.salvo_from(world, tubes)
    return any(
        torpedoes.armour_met(world, Placement(step(at, heading, met.after), heading), met.piece)
        < profile_of(world, met.piece).front_armour
        for met in torpedoes.fresh(salvo, torpedoes.meetings(world, Placement(at, heading), salvo))
    )


PUZZLES = (
    Puzzle(
        id="fleet-bow",
        solution="Lock On, and run straight on to within 6\" of Turncoat's bow. A closing ship at close range is shot "
        "at in column A, so the broadside rolls 9 dice; and a ship that need not turn may as well re-roll its misses.",
        arrange=_position("movement", last_turn=True),
        verdict=_by_move(_rakes, "lock-on"),
    ),
    Puzzle(
        id="fleet-order",
        solution="Fire Last Ember's battery first. Hits on shields leave blast markers, which would shift it a column "
        "and cut its 8 dice to 6. Lances ignore the gunnery table, so they lose nothing by waiting.",
        arrange=_position("shooting"),
        verdict=_by_first_shot(lambda world, ship, spot: ship == _named(world, "Last Ember")),
    ),
    Puzzle(
        id="fleet-finish",
        solution="Take the Leadership test and fire at Ruin: one hit destroys it. The broadside is unlikely even to "
        "cripple Bitter Oath, and a failed test still leaves you that shot.",
        arrange=_position("shooting", last_turn=True, Ruin=Hull(1, ("shields",)), Steadfast=EmptyTubes(("5",))),
        verdict=_aimed_at("Ruin"),
    ),
    Puzzle(
        id="fleet-torpedoes",
        solution="Strike a side: Malice shows one, and a salvo that just grazes Spite finds another. Both lie within "
        "the first flight, so neither can dodge. A prow needs 6s and a side 5+, which is twice the damage.",
        arrange=_position("shooting"),
        verdict=_by_first_shot(_strikes_a_side),
    ),
    Puzzle(
        id="fleet-track",
        solution='Turn as soon as the 4" run-up allows, and keep going until the base is clear of the track. The salvo '
        "flies in both players' turns, so it covers 24\" before Steadfast moves again, and shields do not stop it.",
        arrange=_position("movement", salvo_at=23),
        verdict=_by_move(_clears_the_track),
    ),
    Puzzle(
        id="fleet-brace",
        solution="Brace. It saves each hit on 4+, and its price is half the fire of a next turn that will never come.",
        arrange=_position("ordnance", last_turn=True, salvo_at=20, Steadfast=Hull(5)),
        verdict=lambda steps: steps[0].answer == Pick(BRACE),
    ),
    Puzzle(
        id="fleet-bubble",
        solution="Turn to starboard, and end with three quarters of the base inside the bubble. It takes the first 5 "
        "hits of the turn from outside, where the transport's own shield takes 1.",
        arrange=_position("movement", Aegis=Acted()),
        verdict=_by_move(_is_sheltered),
    ),
    Puzzle(
        id="fleet-cannon",
        solution="Take the Leadership test and aim at Scavenger, in the middle. The template covers all three raiders, "
        "whose armour is 4, and a short scatter may still catch one. Spite has a 6+ prow and two shields.",
        arrange=_position("shooting"),
        verdict=_aimed_at("Scavenger"),
    ),
    Puzzle(
        id="fleet-retros",
        solution='Burn Retros. Any other move runs 4" before it can turn, which is off the table. On retros a ship may '
        "stop short, and turn with no run-up.",
        arrange=_position("movement"),
        verdict=_by_order("burn-retros"),
    ),
    Puzzle(
        id="fleet-ram",
        solution="Go on All Ahead Full, and ram. Even the least roll carries it there. Its 4 dice need one 5+ against "
        "the cruiser's side, shields do not count, and the boneram spares it the first 2 damage of the recoil.",
        arrange=_position("movement", last_turn=True, Steadfast=Hull(1)),
        verdict=_by_order("all-ahead-full"),
    ),
)
