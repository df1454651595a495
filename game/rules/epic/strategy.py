"""Before any formation acts: missiles and power fields, the strategy roll, and each Chassis's declaration."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from game.dice.expressions import parse
from game.dice.rolls import Total
from game.engine.answers import Picks, Shares
from game.engine.components import Clock, groups_of, name_of, side_of
from game.engine.decisions import Allocate, Choose, Option, Select, Steps
from game.engine.events import Note
from game.engine.setup import SIDE_NAMES, SIDES
from game.engine.turns import EachOnce, Procedure
from game.engine.world import BATTLE, World
from game.rules.common.wording import counted
from game.rules.epic.activation import ChooseOrder, fail, take_test
from game.rules.epic.components import Declared, Health, Magazine, Overwatch, PowerFields, Section, Sheet, Strategy
from game.rules.epic.orders import ORDERS, TURN, end_unsteady_watch
from game.rules.epic.sheets import weapon_summary
from game.rules.epic.units import (
    codex,
    faults_of,
    force_of,
    formation_of,
    formations,
    is_limb,
    morale_of,
    parts_of,
    profile_of,
    section_name,
    whole,
)

DECLARED, DOOMSTRIKE = "epic.chassis.declared", "epic.warmonger.doomstrike"
FIRST, SECOND = "first", "second"


class ChooseMissiles(Allocate):
    def ideas(self) -> Sequence[Shares]:
        """An even mixture comes first, as the default."""
        kinds = list(self.caps)
        return [Shares(dict(Counter(kinds[number % len(kinds)] for number in range(self.total)))), *super().ideas()]


class Arming(EachOnce):
    name = "arming"

    def due(self, world: World) -> Iterable[str]:
        units = ((unit, profile_of(world, unit)) for unit in world.having(Sheet))
        return [
            unit
            for unit, profile in units
            if (profile.power_fields and not world.has(unit, PowerFields))
            or (profile.launcher and not world.has(unit, Magazine))
        ]

    def run(self, world: World, entity: str) -> Procedure:
        profile, titan, side = (
            profile_of(world, entity),
            whole(world, formation_of(world, entity)),
            side_of(world, entity),
        )
        if profile.power_fields:
            label = f"{name_of(world, titan)}: power fields"
            count = yield from Total(label, "epic.base.war-engines", parse(profile.power_fields))
            world.set(entity, Health(shields=count), PowerFields(count))
        if launcher := profile.launcher:
            weapons = codex(world).weapons
            options = [
                Option(each, weapons[each].name, weapon_summary(weapons[each]).partition(", ")[2])
                for each in launcher.missiles
            ]
            prompt = f"load {name_of(world, titan)}'s {launcher.load} missiles"
            answer = yield from ChooseMissiles(side, prompt, options, launcher.load, {}, rule=DOOMSTRIKE, subject=titan)
            assert isinstance(answer, Shares)
            world.set(
                entity, Magazine(tuple(each for each in launcher.missiles for _ in range(answer.amounts.get(each, 0))))
            )
            load = ", ".join(counted(count, weapons[each].name) for each, count in answer.amounts.items() if count)
            yield Note(DOOMSTRIKE, f"{name_of(world, titan)} loads {load}", side=side)


class ChooseFirst(Choose):
    pass


class StrategyRoll(EachOnce):
    name = "strategy"

    def run(self, world: World, entity: str) -> Procedure:
        last, winner = world.find(BATTLE, Strategy), None
        while winner is None:
            scores = []
            for side in SIDES:
                # An army's rating is that of the force which heads its list.
                rating = force_of(world, groups_of(world, side)[0]).strategy
                scores.append((yield from Total(f"{SIDE_NAMES[side]}'s strategy", TURN, parse(f"D6+{rating}"))))
            if scores[0] != scores[1]:
                winner = int(scores[1] > scores[0])
            else:
                winner = last.loser if last else None
                yield Note(TURN, "A tie goes to last turn's loser" if last else "A tie: roll again")
        options = [Option(FIRST, "Act first"), Option(SECOND, "Act second")]
        answer = yield from ChooseFirst(winner, "you won the strategy roll", options, "epic.first", rule=TURN)
        first = winner if answer.option == FIRST else 1 - winner
        world.set(BATTLE, Strategy(1 - winner), replace(world.the(Clock), side=first, first=first))
        yield Note(TURN, f"{SIDE_NAMES[first]} acts first", side=first)


class StayOut(Select):
    """The sections that will not Engage with their Chassis."""


def _joining(world: World, chassis: str) -> Steps[tuple[str, ...]]:
    limbs = [each for each in parts_of(world, chassis)[1:] if not morale_of(world, each).broken]
    options = [Option(each, section_name(world, each), _hindrance(world, each)) for each in limbs]
    answer = yield from StayOut(
        side_of(world, chassis),
        "which sections stay out of the assault?",
        options,
        0,
        len(limbs),
        rule="epic.assault.joint",
        hint="Those that you select act on their own, on Advance or Marshal. The rest Engage with the Chassis.",
        subject=chassis,
    )
    assert isinstance(answer, Picks)
    return tuple(each for each in limbs if each not in answer.options)


def _hindrance(world: World, section: str) -> str:
    faults = faults_of(world, section)
    if "control" in faults:
        return "It would fail the test for all"
    if morale_of(world, section).markers:
        return "Its markers would give the test -1"
    return "It would add no dice" if "network" in faults else ""


class Declarations(EachOnce):
    name = "declarations"

    def due(self, world: World) -> Iterable[str]:
        first = world.the(Clock).first
        titans = (each for side in (first, 1 - first) for each in formations(world, side) if world.has(each, Section))
        return [each for each in titans if not is_limb(world, each) and not morale_of(world, each).broken]

    def run(self, world: World, entity: str) -> Procedure:
        name, side, clock = name_of(world, entity), side_of(world, entity), world.the(Clock)
        world.set(BATTLE, replace(clock, side=side))
        decision = ChooseOrder(world, entity, f"declare the order of {name}'s Chassis")
        decision.rule, decision.hint = DECLARED, "It limits what the other sections may do this turn."
        order, joined = (yield from decision).option, tuple[str, ...]()
        if order == "engage":
            joined = yield from _joining(world, entity)
        world.drop(entity, Overwatch)
        yield Note(DECLARED, f"{name} declares {ORDERS[order].label}", "action")
        if not (
            yield from take_test(world, (entity, *joined), order, False, "epic.assault.joint" if joined else DECLARED)
        ):
            order, joined = (yield from fail(world, entity)), ()
        if order != "spent":
            world.set(entity, Declared(order, joined))
            yield from end_unsteady_watch(world, entity)
        world.set(BATTLE, clock)
