"""The action phase: the sides take turns to pick a formation, give it an order and test for it."""

from collections.abc import Sequence

from msgspec.structs import replace

from game.engine.answers import Pick, Picks
from game.engine.components import Clock, name_of, side_of
from game.engine.decisions import Choose, Option, Select, Steps
from game.engine.events import Note
from game.engine.overlays import Outline, Overlay
from game.engine.setup import SIDE_NAMES
from game.engine.turns import Procedure, System
from game.engine.views import Line, Preview
from game.engine.world import BATTLE, World, traced
from game.geometry.plane import TOLERANCE
from game.geometry.shapes import Shape
from game.rules.epic.components import Action, Declared, Morale, Order, Overwatch, Retaining
from game.rules.epic.morale import add_markers, initiative_test
from game.rules.epic.orders import (
    CHOSEN,
    FOLLOWING,
    HOLDS,
    ORDERS,
    RULE,
    TURN,
    action_modifiers,
    action_need,
    aim_modifiers,
    is_immobile,
    label_of,
    order_options,
    steps_of,
)
from game.rules.epic.units import (
    apart,
    bodies,
    carried_by,
    centre_of,
    faults_of,
    flies,
    formations,
    having,
    is_limb,
    morale_of,
    on_ground,
    order_of,
    profile_of,
    section_name,
    sections_of,
    standing,
    title,
    whole,
)

HAND_OVER = "hand-over"
_COMMAND_RANGE, _MOST_JOINING = 5, 2


@traced
def can_act(world: World, formation: str) -> bool:
    """Passengers have no action of their own, and sections that have joined an Engage act with their Chassis."""
    if order_of(world, formation) or morale_of(world, formation).broken:
        return False
    if carried_by(world, formation):
        return bool(having(world, formation, "spotter"))
    chassis = whole(world, formation)
    declared = world.find(chassis, Declared)
    waits = declared and formation in declared.joined and not order_of(world, chassis)
    return not waits or morale_of(world, chassis).broken


def yet_to_act(world: World, side: int) -> list[str]:
    return [formation for formation in formations(world, side) if can_act(world, formation)]


def _readiness(world: World, formation: str) -> str:
    if declared := world.find(formation, Declared):
        return f"Declared: {ORDERS[declared.order].label}"
    if carried_by(world, formation):
        return "On its pad"
    if world.has(formation, Overwatch):
        return "On overwatch"
    return "Off the table" if flies(world, formation) else ""


@traced
def _option(world: World, formation: str) -> Option:
    return Option(formation, title(world, formation), _readiness(world, formation), bodies(world, formation))


class ChooseFormation(Choose):
    """Its options' ids are formations."""

    def __init__(self, world: World, side: int, retaining: bool) -> None:
        self.retaining = retaining
        options = [_option(world, each) for each in yet_to_act(world, side)]
        prompt = "retain the initiative, or hand over" if retaining else "choose a formation to act"
        hint = "A retained action is tested at -1." if retaining else ""
        exits = [Option(HAND_OVER, "Hand over")] * retaining
        super().__init__(side, prompt, options, rule=TURN, hint=hint, exits=exits)


class ChooseOrder(Choose):
    """Its options' ids are orders. `tested` is false after a failed test, when only the way of holding is left."""

    def __init__(self, world: World, formation: str, prompt: str, retaining: bool = False, tested: bool = True) -> None:
        self.world, self.formation, self.retaining, self.tested = world, formation, retaining, tested
        options = order_options(world, formation, CHOSEN if tested else HOLDS)
        super().__init__(side_of(world, formation), prompt, options, rule=RULE, subject=whole(world, formation))

    def foresee(self, answer: Pick) -> Preview:
        world, formation, order = self.world, self.formation, answer.option
        lines, total, marks = [], None, list[Overlay]()
        if self.tested and order != "stand-down":
            modifiers = action_modifiers(world, (formation,), order, self.retaining)
            need = action_need(world, (formation,), order, self.retaining)
            lines += [Line(each.label, f"{each.value:+}", each.rule) for each in modifiers]
            total = Line("Action test", f"{need}+ ({max(0, 7 - need) / 6:.0%})", TURN)
            if "control" in faults_of(world, formation):
                total = Line("Action test", "fails its first try", "epic.critical.control")
        lines[:0] = [Line(f"To hit: {m.label}", f"{m.value:+}", m.rule) for m in aim_modifiers(world, formation, order)]
        if sections_of(world, formation)[:1] == (formation,):
            lines += _left_to_sections(order)
        steps, units = steps_of(world, formation, order), standing(world, formation)
        if units and not is_immobile(world, formation) and (moves := steps.count("move") + steps.count("charge")):
            reach = moves * min(profile_of(world, unit).speed for unit in units)
            marks.append(Outline("reach", Shape(centre_of(world, formation), reach)))
        heading = f"{title(world, formation)}: {label_of(world, formation, order)}"
        return Preview(title=heading, lines=tuple(lines), total=total, overlays=tuple(marks))


def _left_to_sections(order: str) -> list[Line]:
    allowed, rule = FOLLOWING[order]
    names = [*["Engage"] * (order == "engage"), *(ORDERS[each].label for each in allowed), "Marshal"]
    return [Line("Other sections", ", ".join(names), rule)]


class Activations(System):
    name = "activations"

    def process(self, world: World) -> Procedure | None:  # type: ignore[override]
        side = world.the(Clock).side
        if yet_to_act(world, side):
            return _activate(world, side)
        return hand_over(world) if yet_to_act(world, 1 - side) else None


def hand_over(world: World) -> Procedure:
    clock = world.the(Clock)
    world.drop(BATTLE, Retaining)
    world.set(BATTLE, replace(clock, side=1 - clock.side))
    yield from ()


def _activate(world: World, side: int) -> Procedure:
    retaining = world.has(BATTLE, Retaining) and bool(yet_to_act(world, 1 - side))
    formation = (yield from ChooseFormation(world, side, retaining)).option
    if formation == HAND_OVER:
        yield from hand_over(world)
        return
    party: tuple[str, ...] = (formation,)
    if declared := world.find(formation, Declared):
        order, passed = declared.order, declared.order not in HOLDS
        party += tuple(
            each
            for each in declared.joined
            if standing(world, each) and not morale_of(world, each).broken and not order_of(world, each)
        )
        yield from _announce(world, party, order, retaining, "epic.chassis.declared")
    else:
        order = (yield from ChooseOrder(world, formation, f"give {title(world, formation)} an order", retaining)).option
        if order == "engage":
            party += yield from _joiners(world, formation)
        yield from _announce(world, party, order, retaining, "epic.sections" if is_limb(world, formation) else RULE)
        passed = order != "stand-down" and (yield from take_test(world, party, order, retaining))
        if flies(world, formation):
            world.set(formation, Morale())
            order = order if passed else "stand-down"
        elif not passed and order != "stand-down":
            party, order = party[:1], (yield from fail(world, formation))
    for each in party:
        world.set(each, Order(order))
        world.drop(each, Overwatch)
    world.drop(BATTLE, Retaining)
    steps = steps_of(world, formation, order)
    if steps == ("charge",):
        steps = (*(f"charge {each}" for each in party if not is_limb(world, each)), "assault")
    world.set(BATTLE, Action(party, steps, may_retain=passed and not retaining))


def _announce(world: World, party: Sequence[str], order: str, retaining: bool, rule: str) -> Procedure:
    if retaining:
        yield Note(TURN, f"{SIDE_NAMES[side_of(world, party[0])]} retains the initiative")
    name = section_name if sections_of(world, party[0]) else name_of
    company = ", with " + ", ".join(name(world, each) for each in party[1:]) if party[1:] else ""
    yield Note(rule, f"{title(world, party[0])}: {label_of(world, party[0], order)}{company}", "action")


def take_test(world: World, party: tuple[str, ...], order: str, retaining: bool, rule: str = TURN) -> Steps[bool]:
    doomed = next((each for each in party if "control" in faults_of(world, each)), "")
    modifiers = action_modifiers(world, party, order, retaining)
    return (yield from initiative_test(world, party[0], "Action test", rule, modifiers, doomed))


def fail(world: World, formation: str) -> Steps[str]:
    """A failed test brings a blast marker and a Hold. Returns how the formation holds."""
    yield from add_markers(world, formation, 1)
    if morale_of(world, formation).broken:
        return "spent"
    prompt = f"{title(world, formation)} failed its test, and holds"
    order: str = (yield from ChooseOrder(world, formation, prompt, tested=False)).option
    rule = "epic.section.hold" if is_limb(world, formation) else RULE
    yield Note(rule, f"{title(world, formation)} must {ORDERS[order].label}", "action")
    return order


class Joiners(Select):
    """The formations that a commander takes along."""


def _joiners(world: World, formation: str) -> Steps[tuple[str, ...]]:
    near = [
        Option(each, name_of(world, each), pieces=bodies(world, each))
        for each in on_ground(world, side_of(world, formation))
        if having(world, formation, "commander", "supreme-commander")
        and each != formation
        and can_act(world, each)
        and not sections_of(world, each)
        and apart(world, formation, each) <= _COMMAND_RANGE + TOLERANCE
    ]
    prompt, most = f"who joins {name_of(world, formation)}'s assault?", min(_MOST_JOINING, len(near))
    answer = yield from Joiners(
        side_of(world, formation), prompt, near, 0, most, rule="epic.base.abilities", subject=formation
    )
    return answer.options if isinstance(answer, Picks) else ()
