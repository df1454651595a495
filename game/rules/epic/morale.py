"""Blast markers, breaking, regrouping and rallying."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from game.dice.expressions import parse
from game.dice.rolls import Check, Faces, Handful, Modifier, Roll
from game.engine.answers import Pick
from game.engine.components import Clock, name_of, side_of
from game.engine.decisions import Choose, Option, Steps
from game.engine.events import Note
from game.engine.turns import Procedure
from game.engine.world import World
from game.geometry.plane import TOLERANCE
from game.geometry.shapes import Shape
from game.rules.common.wording import counted
from game.rules.epic.components import Aboard, Health, Morale, Overwatch, Rallied, Withdrawing
from game.rules.epic.damage.casualties import suffer, targets_in
from game.rules.epic.damage.hits import ABILITIES, CARAPACE, ENGINES, Tally, Toll
from game.rules.epic.orders import end_unsteady_watch
from game.rules.epic.units import (
    base,
    bases,
    body_of,
    enemy_units,
    first_unit,
    flies,
    force_of,
    formations,
    has_used,
    having,
    is_limb,
    living,
    morale_of,
    nearest,
    order_of,
    parts_of,
    profile_of,
    riders,
    section_name,
    sections_of,
    size,
    standing,
    title,
    use,
    whole,
)

RULE, LEADER = "epic.base.morale", "epic.commander.leader"
SAFEST, YES, NO = "safest", "yes", "no"
NEAR_ENEMY = 30


class Question(Choose):
    """A small choice that comes up often. The first option is the usual answer."""

    def __init__(self, world: World, formation: str, prompt: str, options: Sequence[Option], rule: str, kind: str):
        self.formation = formation
        super().__init__(side_of(world, formation), prompt, options, kind, rule=rule, subject=whole(world, formation))


class Regroup(Question):
    """Its options' ids are the shields to raise. The rest of the `pips` remove blast markers."""

    def __init__(self, world: World, formation: str, pips: int, options: Sequence[Option], rule: str) -> None:
        self.pips = pips
        super().__init__(world, formation, f"spend {pips} on regrouping", options, rule, "")


class HigherOfTwoD3(Roll[int], frozen=True):
    def sides(self) -> Faces:
        return parse("2D3").dice

    def read(self, faces: Faces) -> int:
        return max(faces)


def per_unit(world: World, formation: str) -> int:
    """How many blast markers count as one."""
    return 2 if force_of(world, formation).steadfast else 1


def breaking_point(world: World, formation: str) -> int:
    return size(world, formation) * per_unit(world, formation)


def markers_of(world: World, formation: str) -> int:
    """A broken formation counts as having as many as would break it."""
    morale = morale_of(world, formation)
    return breaking_point(world, formation) if morale.broken else morale.markers


def take_toll(
    world: World, toll: Toll, under_fire: Mapping[str, int] | None = None, source: Sequence[Shape] = ()
) -> Procedure:
    """Apply an attack's toll and all its blast markers. An Emperor's owner places those that are `under_fire`."""
    markers = Counter(dict((yield from suffer(world, toll)).markers))
    for formation, count in (under_fire or {}).items():
        if not sections_of(world, formation):
            markers[formation] += count
            continue
        for _ in range(count if living(world, formation) else 0):
            markers[(yield from _place_marker(world, formation, markers))] += 1
    for formation, count in sorted(markers.items()):
        yield from add_markers(world, formation, count, source)


def safest_section(world: World, titan: str, pending: Mapping[str, int]) -> str:
    """A broken section loses nothing by another marker. Failing that, the one with most to spare."""

    def spare(section: str) -> float:
        morale = morale_of(world, section)
        return 99 if morale.broken else breaking_point(world, section) - morale.markers - pending.get(section, 0)

    return max(parts_of(world, titan), key=spare)


def _place_marker(world: World, titan: str, pending: Mapping[str, int]) -> Steps[str]:
    sections, safest = parts_of(world, titan), safest_section(world, titan, pending)
    options = [Option(SAFEST, "Where it hurts least", section_name(world, safest))] * (len(sections) > 1)
    for section in sections:
        held = f"{markers_of(world, section) + pending.get(section, 0)} of {breaking_point(world, section)}"
        options.append(
            Option(section, section_name(world, section), "Broken" if morale_of(world, section).broken else held)
        )
    answer = yield from Question(
        world, titan, "place a marker for coming under fire", options, "epic.markers", "epic.markers"
    )
    return safest if answer.option == SAFEST else answer.option


def add_markers(world: World, formation: str, count: int, source: Sequence[Shape] = ()) -> Procedure:
    """Then check for breaking, which casualties alone can bring about."""
    if not living(world, formation):
        return
    morale, name, side = morale_of(world, formation), title(world, formation), side_of(world, formation)
    rule = "epic.markers" if sections_of(world, formation) else RULE
    if morale.broken:
        yield from _panic(world, formation, count // per_unit(world, formation), source)
        return
    if count:
        world.set(formation, Morale(morale.markers + count))
        yield Note(rule, f"{name} takes {counted(count, 'blast marker')}: {morale.markers + count} in all", side=side)
    if morale.markers + count >= breaking_point(world, formation) and not flies(world, formation):
        yield from break_formation(world, formation, rule)


def _panic(world: World, formation: str, hits: int, source: Sequence[Shape]) -> Procedure:
    if hits and len(having(world, formation, "fearless")) < len(living(world, formation)):
        tally = Tally()
        yield Note(RULE, f"{title(world, formation)} is broken, so its blast markers become {counted(hits, 'hit')}")
        yield from tally.hack_down(targets_in(world, [formation], source), hits, RULE)
        for other, count in (yield from suffer(world, tally.toll())).markers:
            if other != formation:
                yield from add_markers(world, other, count)


def break_formation(world: World, formation: str, rule: str) -> Procedure:
    world.set(formation, Morale(broken=True))
    world.drop(formation, Overwatch)
    yield Note(rule, f"{title(world, formation)} breaks", "action", side=side_of(world, formation))
    if not is_limb(world, formation):
        yield from end_unsteady_watch(world, formation)
    yield from _must_withdraw(world, formation)


def _must_withdraw(world: World, formation: str) -> Procedure:
    if is_limb(world, formation):
        yield Note("epic.withdrawal", f"{title(world, formation)} cannot withdraw without its Chassis")
    elif standing(world, formation):
        world.set(formation, Withdrawing())


def initiative_test(
    world: World, formation: str, label: str, rule: str, modifiers: tuple[Modifier, ...], doomed: str = ""
) -> Steps[bool]:
    """An action or rally test, with a supreme commander's re-roll. A `doomed` section fails the first try."""
    need = force_of(world, formation).initiative - sum(modifier.value for modifier in modifiers)
    test = Check(label, rule, need, 1, modifiers)
    if doomed:
        yield Note("epic.critical.control", f"{title(world, doomed)} fails the test: its controls are damaged")
    elif (yield from test):
        return True
    commander = _commander_for(world, formation)
    if commander is None or need > 6:
        return False
    rule = "epic.commander.reroll" if sections_of(world, commander) else ABILITIES
    options = [Option(YES, "Re-roll", f"Needs {max(1, need)}+; once a turn"), Option(NO, "Keep the re-roll")]
    prompt = f"re-roll {title(world, formation)}'s failed test?"
    if (yield from Question(world, formation, prompt, options, rule, "epic.reroll")) == Pick(NO):
        return False
    use(world, commander, "reroll")
    return bool((yield from replace(test, label="Supreme commander's re-roll", rule=rule)))


def _commander_for(world: World, formation: str) -> str | None:
    """An Emperor's Princeps helps its own sections only."""
    army = (each for each in formations(world, side_of(world, formation)) if not sections_of(world, each))
    own = [whole(world, formation)] if sections_of(world, formation) else []
    able = (each for each in (*own, *army) if having(world, each, "supreme-commander"))
    return next((each for each in able if not has_used(world, each, "reroll")), None)


def _princeps_leads(world: World, section: str) -> Steps[bool]:
    """He leads one section a turn, both when it regroups and when it rallies."""
    parts = parts_of(world, section)
    if any(has_used(world, each, "leader") for each in sections_of(world, section)):
        return has_used(world, section, "leader")
    options = [Option(YES, "Remove one more marker", "For one section a turn"), Option(NO, "Keep it for another")]
    # Sections rally in order, so by the end phase only later ones can still want it.
    ending = world.the(Clock).phase == "end"
    wanted = any(markers_of(world, each) for each in parts[parts.index(section) + 1 :]) if ending else len(parts) > 1
    prompt = f"use the Princeps' leadership on the {section_name(world, section)}?"
    if (yield from Question(world, section, prompt, options[: 1 + wanted], LEADER, LEADER)) == Pick(NO):
        return False
    use(world, section, "leader")
    return True


def _shed_markers(world: World, formation: str, count: int, rule: str) -> Procedure:
    left = max(0, morale_of(world, formation).markers - count)
    modifiers: tuple[Modifier, ...] = ()
    if left and sections_of(world, formation):
        if (yield from _princeps_leads(world, formation)):
            modifiers = (Modifier("Princeps", 1, LEADER),)
    elif left and (leaders := having(world, formation, "leader", "supreme-commander")):
        modifiers = (Modifier("Leader", len(leaders) * per_unit(world, formation), ABILITIES),)
    left = max(0, left - sum(modifier.value for modifier in modifiers))
    if left != morale_of(world, formation).markers:
        world.set(formation, Morale(left))
        text = f"{title(world, formation)} has {counted(left, 'blast marker') if left else 'no blast markers'} left"
        yield Note(rule, text, "repair", modifiers=modifiers, side=side_of(world, formation))


def most_shields(world: World, unit: str, formation: str) -> int:
    """The void shields that can be raised on a unit's model."""
    sections = sections_of(world, formation)
    generator = first_unit(world, sections[CARAPACE]) if sections else unit
    return 0 if world.get(generator, Health).fate else profile_of(world, generator).void_shields


def shields_down(world: World, formation: str) -> dict[str, int]:
    down = {
        body: most_shields(world, unit, formation) - world.get(body, Health).shields
        for unit in living(world, formation)
        for body in [body_of(world, unit)]
    }
    return {body: count for body, count in down.items() if count > 0}


def raise_shields(world: World, formation: str, body: str, count: int) -> Procedure:
    health = world.get(body, Health)
    world.set(body, replace(health, shields=health.shields + count))
    rule = "epic.damage.shields" if sections_of(world, formation) else ENGINES
    name = name_of(world, whole(world, formation))
    text = f"{name} raises {counted(count, 'void shield')}: {health.shields + count} up"
    yield Note(rule, text, "repair", side=side_of(world, formation))


def regroup(world: World, formation: str) -> Procedure:
    rule, label = "epic.regroup" if sections_of(world, formation) else RULE, f"{title(world, formation)} regroups"
    if is_limb(world, formation):
        pips = yield from HigherOfTwoD3(f"{label}, higher of 2D3", rule)
    else:
        pips = (yield from Handful(f"{label}, higher of 2D6", rule, 2))[0]
    down, markers = shields_down(world, formation), morale_of(world, formation).markers
    most = min(pips, sum(down.values()))
    options = [
        Option(
            str(count),
            f"Raise {counted(count, 'shield')}",
            f"Remove {counted(min(markers, pips - count), 'blast marker')}",
        )
        for count in range(max(0, min(most, pips - markers)), most + 1)
    ]
    shields = int((yield from Regroup(world, formation, pips, options, rule)).option)
    pips -= shields
    for body, count in down.items():
        if raised := min(count, shields):
            shields -= raised
            yield from raise_shields(world, formation, body, raised)
    yield from _shed_markers(world, formation, pips, rule)
    for rider in riders(world, formation):
        if morale_of(world, rider).markers and not order_of(world, rider):
            yield Note("epic.passengers.orders", f"{name_of(world, rider)} shares its section's order")
            yield from regroup(world, rider)


def rally_modifiers(world: World, formation: str) -> tuple[Modifier, ...]:
    carriers = (world.find(unit, Aboard) for unit in living(world, formation))
    ours = bases(world, formation) or [base(world, aboard.carrier) for aboard in carriers if aboard]
    foes = enemy_units(world, formation).values()
    count = size(world, formation) if force_of(world, formation).mob else 0
    modifiers = (
        Modifier("Broken", -2 * morale_of(world, formation).broken, RULE),
        Modifier("Enemy within 30cm", -any(nearest(at, foes) <= NEAR_ENEMY + TOLERANCE for at in ours), RULE),
        Modifier("Mob rule", (count > 5) + (count > 10), ABILITIES),
    )
    return tuple(modifier for modifier in modifiers if modifier.value)


def rally(world: World, formation: str) -> Procedure:
    broken, name = morale_of(world, formation).broken, title(world, formation)
    if not (
        yield from initiative_test(world, formation, f"{name} rallies on", RULE, rally_modifiers(world, formation))
    ):
        if broken:
            yield from _must_withdraw(world, formation)
        return
    markers = markers_of(world, formation)
    if broken:
        world.set(formation, Morale(markers), Rallied())
        yield Note(RULE, f"{name} is no longer broken", "repair", side=side_of(world, formation))
    yield from _shed_markers(world, formation, -(-markers // 2), RULE)
