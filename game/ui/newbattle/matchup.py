"""A scenario with the player's own armies in it, for the scenario screen."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from game.content import forces
from game.content.armies import ArmyList, enlisted, unknown_ids
from game.content.scenarios import problems_of
from game.engine.hooks.recruiting import with_units
from game.engine.ruleset import RuleSet
from game.engine.setup import SIDE_NAMES, SIDES, Problem, Setup
from game.slices import Sliced
from game.ui.armies.bench import sentence, unit_at_fault


class Matchup(Struct, frozen=True):
    """`setup` can always be drawn, and can be played if there are no `refusals`: sentences, each with its rule."""

    setup: Setup
    refusals: tuple[tuple[str, str], ...] = ()
    notes: tuple[str, ...] = ()
    negotiable: bool = False  # only limits that the players may agree stand in the way
    lifted: bool = False


def matched(
    ruleset: RuleSet, setup: Setup, armies: Mapping[int, ArmyList[Any]], lifted: bool | None
) -> Sliced[Matchup]:
    """With `lifted`, the scenario's points and other agreed limits give way to the armies. None: if they must."""
    recruiting, bare = ruleset.recruiting, setup
    for side in armies:
        bare = with_units(bare, side, ())
    for side, army in armies.items():
        if unknown := [
            (sentence(f"{army.name}: {it.cause}"), it.rule) for it in unknown_ids(ruleset, army, setup.profiles)
        ]:
            return Matchup(bare, tuple(unknown))
        setup = enlisted(ruleset, setup, side, army)
        yield
    lists = {side: setup.scenario.armies[side].units for side in armies}
    agreed = recruiting.agree(setup, 0, None)
    if broken := [
        it for side in SIDES for it in forces.broken_limits(ruleset, agreed, side, agreed.scenario.armies[side].units)
    ]:
        return Matchup(bare, _refusals(setup, broken))
    if lifted is None:
        lifted = _breaks_limits(ruleset, setup)
    setup, problems, notes = agreed if lifted else setup, list[Problem](), list[str]()
    for side in armies:
        setup = with_units(setup, side, ())
    for side in sorted(armies, reverse=True):  # Orange goes first, as a defender does
        fielded = yield from forces.field(ruleset, setup, side, lists[side])
        setup, problems, notes = fielded.setup, [*problems, *fielded.problems], [*notes, *fielded.notes]
    yield
    refusals = _refusals(setup, problems or problems_of(ruleset, setup))
    return Matchup(setup, refusals, tuple(notes), _breaks_limits(ruleset, setup), lifted)


def _breaks_limits(ruleset: RuleSet, setup: Setup) -> bool:
    return any(forces.broken_limits(ruleset, setup, side, setup.scenario.armies[side].units) for side in SIDES)


def _refusals(setup: Setup, problems: list[Problem]) -> tuple[tuple[str, str], ...]:
    def whose(problem: Problem) -> str:
        if problem.place[:1] != ("armies",) or len(problem.place) < 2:
            return ""
        side, number = int(problem.place[1]), unit_at_fault(problem)
        name = "" if number is None else setup.scenario.armies[side].units[number].name
        return f"{SIDE_NAMES[side]}: " if name in problem.cause else f"{SIDE_NAMES[side]}, {name}: "

    return tuple(dict.fromkeys((sentence(whose(problem) + problem.cause), problem.rule) for problem in problems))
