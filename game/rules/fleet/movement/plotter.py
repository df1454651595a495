"""A ship's limits in words and marks, under its present order or one that it is considering."""

from game.engine.components import Placement
from game.engine.overlays import Area, Outline, Overlay, Tag, Trail
from game.engine.views import Line, Preview
from game.engine.world import World
from game.geometry.plane import step
from game.geometry.reach import Mover, reachable_now
from game.geometry.routes import Ground
from game.geometry.shapes import rectangle
from game.rules.common.wording import counted, inches
from game.rules.fleet.components import Hull
from game.rules.fleet.movement.courses import Helm
from game.rules.fleet.orders import RULE, TERMS, chance_of, command_test
from game.rules.fleet.ships import profile_of, working_field


def mover_of(world: World, ship: str) -> Mover:
    place = world.get(ship, Placement)
    return Mover(Ground(world.setup.scenario.table.size, (), 0), place.at, place.facing)


def length_words(helm: Helm) -> str:
    gait = helm.gait
    return inches(gait.most) if gait.least == gait.most else f"{inches(gait.least)} to {inches(gait.most)}"


def turn_words(helm: Helm) -> str:
    if not helm.turns:
        return "no turns"
    run_up = f" after {inches(helm.gait.run_up)} straight" if helm.gait.run_up else ""
    return f"{counted(helm.turns, 'turn')} of up to {helm.gait.angle:g}°{run_up}"


def reach_marks(world: World, helm: Helm) -> list[Overlay]:
    gait, place = helm.gait, helm.start
    marks: list[Overlay] = [Trail("band", (place.at, step(place.at, place.facing, gait.most)))]
    if helm.turns and gait.most > gait.run_up:
        marks.append(Area("reach", reachable_now(mover_of(world, helm.ship), helm.gait)))
    return marks


def helm_marks(world: World, helm: Helm) -> tuple[Overlay, ...]:
    gait, place, marks = helm.gait, helm.start, reach_marks(world, helm)
    notches = {gait.least: "exactly" if gait.least == gait.most else "minimum"} if gait.least else {}
    if helm.turns and 0 < gait.run_up <= gait.most:
        notches[gait.run_up] = "minimum and run-up" if gait.run_up in notches else "run-up"
    # The words lie abaft their notch, where no course can end.
    for (length, words), side in zip(notches.items(), (-130, 130), strict=False):
        at = step(place.at, place.facing, length)
        marks.append(Outline("reach", rectangle(at, 0.05, 0.9, place.facing)))
        marks.append(Tag("reach", step(at, place.facing + side, 2.6), f"{words} {inches(length)}"))
    return tuple(marks)


def preview_order(world: World, helm: Helm) -> Preview:
    """What the order that `helm` supposes would give and cost, and the test that it needs."""
    ship, order, gait = helm.ship, helm.order, helm.gait
    terms, test, fast = TERMS[order], command_test(world, ship, order), order == "all-ahead-full"
    fire = "half strength" if terms.halves_fire else "re-roll misses" if order == "lock-on" else "full strength"
    lines = [
        Line("Move", f"speed + 4D6cm, about {inches(gait.most)}" if fast else length_words(helm), RULE),
        Line("Turns", f"{helm.turns} of up to {gait.angle:g}°" if helm.turns else "none", RULE),
        *[Line("Run-up", inches(gait.run_up) if gait.run_up else "none", RULE)] * bool(helm.turns),
        Line("Guns", fire, RULE),
        *[Line("Torpedoes", "reloaded", RULE)] * (order == "reload"),
        *[Line("Ramming", "allowed", "fleet.base.ramming")] * fast,
    ]
    if fast and working_field(profile_of(world, ship), world.get(ship, Hull)) == "holofield":
        lines.append(Line("Holofield", "two columns right, or -2", "fleet.holofield"))
    lines.append(Line("If it fails", "no more orders this turn", RULE))
    lines += [Line(each.label, f"{each.value:+}", each.rule) for each in test.modifiers]
    total = Line(f"Leadership {test.need} on 2D6", f"{chance_of(test):.0%}", RULE)
    return Preview(title=terms.name, lines=tuple(lines), total=total, overlays=tuple(reach_marks(world, helm)))
