"""From a scenario file to a checked `Setup`."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from game.content.errors import ContentError, unknown
from game.content.formats.documents import Document
from game.content.formats.schemas import Blame, convert
from game.content.formats.text import write_atomically
from game.content.formats.writing import as_toml
from game.content.names import word
from game.content.pictures import picture_fault
from game.content.profiles import load_profiles, respelt_own, with_own
from game.content.spelling import respelt
from game.engine.components import Footprint
from game.engine.ruleset import RuleSet
from game.engine.setup import SCENARIO_VERSION, Problem, Scenario, Setup
from game.geometry.shapes import Shape, rectangle
from game.limits import MOST_MODELS, MOST_MODELS_IN_UNIT

SCENARIO_FORMAT = "titanfield-scenario"
_MOST_PROBLEMS = 10
T = TypeVar("T")


def read_scenario(path: Path, rulesets: Mapping[str, RuleSet]) -> Setup:
    return setup_from(Document(path), rulesets)


def setup_from(document: Document, rulesets: Mapping[str, RuleSet], profiles: Any = None) -> Setup:
    """The profiles default to those in force."""
    setup = draft_from(document, rulesets, profiles)
    check_setup(rulesets[setup.scenario.ruleset], setup, document.blame)
    return setup


def draft_from(document: Document, rulesets: Mapping[str, RuleSet], profiles: Any = None) -> Setup:
    """Checks its keys and values, but not the rules, so that an unfinished scenario can be reopened."""
    document.expect(SCENARIO_FORMAT, SCENARIO_VERSION)
    ruleset = ruleset_of(document, rulesets)
    scenario = record_from(document.data, scenario_schema(ruleset), ruleset, document.blame)
    profiles = load_profiles(ruleset) if profiles is None else profiles
    return Setup(scenario, with_own(ruleset, profiles, scenario.profiles, document.blame))


def record_from(data: dict[str, Any], schema: type[T], ruleset: RuleSet, blame: Blame) -> T:
    """A scenario or an army, from what a person typed."""
    data = respelt(data, schema, ruleset.length_unit, blame)
    if isinstance(data.get("profiles"), dict):
        data["profiles"] = respelt_own(ruleset, data["profiles"], blame)
    return convert(data, schema, blame)


def write_scenario(path: Path, scenario: Scenario[Any, Any], rulesets: Mapping[str, RuleSet]) -> None:
    """It may be a draft. Raises ContentError, and writes nothing, if the file would not open again."""
    text = as_toml(path, scenario)
    draft_from(Document(path, text), rulesets)
    write_atomically(path, text.encode())


def ruleset_of(document: Document, rulesets: Mapping[str, RuleSet]) -> RuleSet:
    name = document.data.get("ruleset")
    if name is None:
        raise document.blame((), f"missing key `ruleset`; choose from {', '.join(rulesets)}")
    if not isinstance(name, str) or word(name) not in rulesets:
        raise document.blame(("ruleset",), unknown("rule set", name, rulesets))
    return rulesets[word(name)]


def scenario_schema(ruleset: RuleSet) -> type[Scenario[Any, Any]]:
    return Scenario[ruleset.unit_schema, ruleset.mission_schema]  # type: ignore[name-defined]


def check_setup(ruleset: RuleSet, setup: Setup, blame: Blame) -> None:
    refuse(problems_of(ruleset, setup), blame)


def problems_of(ruleset: RuleSet, setup: Setup) -> list[Problem]:
    """Why it cannot be played; empty if it can."""
    return (
        list(_general_problems(ruleset, setup.scenario)) or _crowding(ruleset, setup) or _broken_rules(ruleset, setup)
    )


def _crowding(ruleset: RuleSet, setup: Setup) -> list[Problem]:
    """It comes before the rules, whose check of positions would be slow for such a crowd."""
    if sum(len(army.units) for army in setup.scenario.armies) * MOST_MODELS_IN_UNIT <= MOST_MODELS:
        return []
    try:
        models = len(ruleset.opening(setup).having(Footprint))
    except (LookupError, ValueError):
        return []  # an unknown id, which the rules will name
    cause = f"there are {models:,} models, and a battle may have {MOST_MODELS:,}"
    return [Problem(("armies",), cause)] if models > MOST_MODELS else []


def _broken_rules(ruleset: RuleSet, setup: Setup) -> list[Problem]:
    try:
        return list(ruleset.problems(setup))
    except Exception as error:  # one strange file must not take down a whole list of them
        return [Problem((), f"the battle cannot be set up ({type(error).__name__}: {error})")]


def refuse(problems: Sequence[Problem], blame: Blame) -> None:
    """Raises one ContentError with a line for each problem, if there are any."""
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
    if scenario.table.picture and (fault := picture_fault(scenario.table.picture.data)):
        yield Problem(("table", "picture", "data"), fault)
    for index, feature in enumerate(scenario.terrain):
        if feature.kind not in ruleset.terrain_heights:
            yield Problem(("terrain", index, "kind"), unknown("terrain", feature.kind, ruleset.terrain_heights))
        if not feature.shape().overlaps(rectangle((width / 2, depth / 2), width, depth)):
            yield Problem(("terrain", index), f"this terrain is wholly off {table}")
    for index, goal in enumerate(scenario.objectives):
        if not Shape(goal.at, 0).inside(size):
            yield Problem(("objectives", index, "at"), f"this objective is off {table}")
    for side, army in enumerate(scenario.armies):
        if not army.units:
            yield Problem(("armies", side, "units"), "an army needs at least one unit")
        left, top, right, bottom = army.zone
        if not (0 <= left < right <= width and 0 <= top < bottom <= depth):
            yield Problem(("armies", side, "zone"), f"a zone is [left, top, right, bottom], and must lie on {table}")
