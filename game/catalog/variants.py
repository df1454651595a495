"""A setup with other switches or other armies, checked against its rules."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from game.catalog.built_in import shipped_files
from game.catalog.installed import rulesets
from game.catalog.own import load_draft
from game.content.armies import ArmyList, blamer, enlisted, unknown_ids
from game.content.errors import ContentError, KeyPath
from game.content.forces import settle
from game.content.formats.schemas import Blame
from game.content.scenarios import (
    check_setup,
    problems_of,
    refuse,
)
from game.engine.setup import SIDES, Problem, Setup
from game.slices import finished


def with_options(setup: Setup, options: Mapping[str, bool]) -> Setup:
    """The setup with these switches changed. Raises ContentError if that makes it illegal."""
    scenario = replace(setup.scenario, options={**setup.scenario.options, **options})
    changed = replace(setup, scenario=scenario)
    check_setup(rulesets()[scenario.ruleset], changed, lambda place, cause: ContentError(cause, scenario.id, place))
    return changed


def with_army(setup: Setup, side: int, army: ArmyList[Any], check: bool = True, blame: Blame | None = None) -> Setup:
    """The army takes a side's place, and is deployed. Without `check`, only unknown ids raise ContentError."""
    return with_armies(setup, {side: (army, blame or blamer(army))}, check)


def with_armies(
    setup: Setup, armies: Mapping[int, tuple[ArmyList[Any], Blame]], check: bool = True, agreed: bool = False
) -> Setup:
    """The rules are checked once all are in, as one need not suit the army that another replaces.

    If `agreed`, the scenario's points and the other limits that players may agree give way to the armies.
    """
    ruleset, problems = rulesets()[setup.scenario.ruleset], list[Problem]()
    for side, (army, blame) in sorted(armies.items(), reverse=True):  # a besieger deploys round the defender
        if army.ruleset != ruleset.id:
            raise blame(("ruleset",), f"this army is for {army.ruleset}, and the scenario is for {ruleset.id}")
        refuse(list(unknown_ids(ruleset, army, setup.profiles)), blame)
        setup = enlisted(ruleset, setup, side, army)
        fielded = finished(settle(ruleset, ruleset.recruiting.agree(setup, side, None) if agreed else setup, side))
        setup = fielded.setup
        problems += [it for it in fielded.problems if it.place[:2] == ("armies", side)]

    def traced(place: KeyPath, cause: str) -> ContentError:
        own = next((blame for side, (_, blame) in armies.items() if place[:2] == ("armies", side)), None)
        return own(place[2:], cause) if own else ContentError(cause, setup.scenario.id, place)

    if check:
        refuse(problems, traced)  # a unit that found no room would otherwise be blamed for having no place
        check_setup(ruleset, setup, traced)
    return setup


def army_problems(army: ArmyList[Any]) -> list[Problem]:
    """What is wrong with its units in any scenario. Limits that a scenario sets, such as points, are not counted."""
    ruleset = rulesets()[army.ruleset]
    if not army.units:
        return [Problem(("units",), "an army needs at least one unit")]
    if problems := list(unknown_ids(ruleset, army)):
        return problems
    drafts = (load_draft(path) for name, path in shipped_files().items() if name.startswith(f"{ruleset.id}-"))
    roomiest = max(drafts, key=lambda setup: setup.scenario.table.width * setup.scenario.table.depth)
    options = {switch.id: True for switch in ruleset.switches}
    host = replace(roomiest, scenario=replace(roomiest.scenario, options=options))
    verdicts = []
    for side in SIDES:
        found = problems_of(ruleset, with_army(host, side, army, check=False))
        own = [it for it in found if it.place[:3] == ("armies", side, "units") and it.place[3:]]
        verdicts.append([replace(it, place=it.place[2:]) for it in own if it.place[-1] != "at"])
        if not verdicts[-1]:
            break
    return min(verdicts, key=len)
