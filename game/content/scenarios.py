"""From a scenario file to a checked `Setup`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from game.content.documents import Document
from game.content.errors import ContentError, unknown
from game.content.profiles import load_profiles
from game.content.schemas import Blame, convert
from game.engine.ruleset import RuleSet
from game.engine.setup import SCENARIO_VERSION, Problem, Scenario, Setup
from game.geometry.shapes import Shape, rectangle

SCENARIO_FORMAT = "titanfield-scenario"
_MOST_PROBLEMS = 10


def read_scenario(path: Path, rulesets: Mapping[str, RuleSet]) -> Setup:
    return setup_from(Document(path), rulesets)


def setup_from(document: Document, rulesets: Mapping[str, RuleSet], profiles: Any = None) -> Setup:
    """The profiles default to the rule set's shipped ones."""
    document.expect(SCENARIO_FORMAT, SCENARIO_VERSION)
    name = document.data.get("ruleset")
    if name is None:
        raise document.blame((), "missing key `ruleset`")
    if not isinstance(name, str) or name not in rulesets:
        raise document.blame(("ruleset",), unknown("rule set", name, rulesets))
    ruleset = rulesets[name]
    scenario = convert(document.data, scenario_schema(ruleset), document.blame)
    setup = Setup(scenario, load_profiles(ruleset) if profiles is None else profiles)
    check_setup(ruleset, setup, document.blame)
    return setup


def scenario_schema(ruleset: RuleSet) -> type[Scenario[Any, Any]]:
    return Scenario[ruleset.unit_schema, ruleset.mission_schema]  # type: ignore[name-defined]


def check_setup(ruleset: RuleSet, setup: Setup, blame: Blame) -> None:
    """Raises one ContentError with a line for each problem."""
    problems = list(_general_problems(ruleset, setup.scenario)) or list(ruleset.problems(setup))
    errors = [
        blame(problem.place, f"{problem.cause} [{problem.rule}]" if problem.rule else problem.cause)
        for problem in problems[:_MOST_PROBLEMS]
    ]
    if errors:
        first, *others = errors
        unshown = [f"and {len(problems) - len(errors)} more"] if len(problems) > len(errors) else []
        raise ContentError("\n".join([first.cause, *map(str, others), *unshown]), first.file, first.place, first.line)


def _general_problems(ruleset: RuleSet, scenario: Scenario[Any, Any]) -> Iterator[Problem]:
    width, depth = size = scenario.table.size
    table = f"the {width:g} by {depth:g} table"
    switches = [switch.id for switch in ruleset.switches]
    for option in scenario.options:
        if option not in switches:
            yield Problem(("options", option), unknown("option", option, switches))
    for index, feature in enumerate(scenario.terrain):
        if feature.kind not in ruleset.terrain_heights:
            yield Problem(("terrain", index, "kind"), unknown("terrain", feature.kind, ruleset.terrain_heights))
        if not feature.shape().overlaps(rectangle((width / 2, depth / 2), width, depth)):
            yield Problem(("terrain", index), f"this terrain is wholly off {table}")
    for index, goal in enumerate(scenario.objectives):
        if not Shape(goal.at, 0).inside(size):
            yield Problem(("objectives", index, "at"), f"this objective is off {table}")
    for side, army in enumerate(scenario.armies):
        left, top, right, bottom = army.zone
        if not (0 <= left < right <= width and 0 <= top < bottom <= depth):
            yield Problem(("armies", side, "zone"), f"a zone is [left, top, right, bottom], and must lie on {table}")
