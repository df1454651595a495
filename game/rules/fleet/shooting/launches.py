"""A salvo of torpedoes before it is launched: its track, what lies in it, and its odds."""

from functools import cache

from game.dice.odds import work_out
from game.dice.rolls import Rolls
from game.engine.components import Placement, name_of, side_of
from game.engine.overlays import Area, Outline, Overlay, Tag
from game.engine.views import Line, Preview
from game.engine.world import World
from game.geometry.plane import Point, step
from game.rules.common.wording import counted, inches
from game.rules.fleet.ships import disc_of, needing, on_table, salvoes, turrets_of
from game.rules.fleet.shooting.guns import Gun
from game.rules.fleet.torpedoes import (
    FIELD_RULE,
    RULE,
    TURRET_NEED,
    armour_met,
    fresh,
    meetings,
    salvo_from,
    through_turrets,
    track,
)


def preview_launch(real: World, gun: Gun, at: Point, heading: float) -> Preview:
    side = side_of(real, gun.ship)
    world, place, salvo = _after_earlier_salvoes(real, side), Placement(at, heading), salvo_from(real, gun)
    lines = [Line(gun.name, f"strength {gun.strength}", RULE)]
    lines += [Line(f"· {each.label}", "", each.rule) for each in gun.halvings]
    marks: list[Overlay] = [Area("track", track(place, flights * salvo.speed).polygon) for flights in (1, 2)]
    rests = {"this turn": step(at, heading, salvo.speed), "enemy's turn": step(at, heading, 2 * salvo.speed)}
    marks += [Tag("track", rest, words) for words, rest in rests.items() if on_table(world, rest)]
    target, warning, total = "", "", None
    for meeting in fresh(salvo, meetings(world, place, salvo)):
        after = f"after {inches(meeting.after)}"
        if meeting.kind == "ship":
            ship, name = meeting.piece, name_of(world, meeting.piece)
            armour = armour_met(world, Placement(step(at, heading, meeting.after), heading), ship)
            turrets = turrets_of(world, ship)
            lines.append(Line(f"Attacks {name}", after, RULE))
            lines += [Line(f"· {counted(turrets, 'turret')}", f"each stops one on {TURRET_NEED}+", RULE)] * bool(
                turrets
            )
            lines.append(Line("· Past any shields", f"need {needing(armour)}", RULE))
            marks.append(Outline("hit", disc_of(world, ship)))
            if not target:
                chance, mean = _hit_chances(salvo.strength, turrets, armour)
                lines.append(Line("· At least one hit", f"{chance:.0%}", RULE))
                target, total = ship, Line("Mean hits if it gets there", f"{mean:.1f}", RULE)
            warning = warning or f"The torpedoes will attack your own {name}." * (side_of(world, ship) == side)
        elif meeting.kind == "salvo":
            lines.append(Line("Meets a salvo: both are lost", after, RULE))
            marks.append(Outline("hit", disc_of(world, meeting.piece)))
            break
        else:
            field = meeting.kind == "field"
            label = "A blind field" if field else "Blast markers"
            lines.append(Line(f"{label}: lost on a 6", after, FIELD_RULE if field else RULE))
    title = f"{name_of(world, gun.ship)} launches torpedoes"
    return Preview(title=title, lines=tuple(lines), total=total, overlays=tuple(marks), target=target, warning=warning)


def _after_earlier_salvoes(real: World, side: int) -> World:
    """A side's salvoes fly in the order of their launch, so a new one finds the others a flight further on."""
    world = real.copy()
    for salvo, state in salvoes(real).items():
        if side_of(real, salvo) == side:
            place = real.get(salvo, Placement)
            world.set(salvo, Placement(step(place.at, place.facing, state.speed), place.facing))
    return world


@cache
def _hit_chances(strength: int, turrets: int, armour: int) -> tuple[float, float]:
    """The chance of any hit, and the mean number. A `Forecast` would promise them of the launch itself."""

    def hits(_: int) -> Rolls[int]:
        return (yield from through_turrets(strength, turrets, armour))[1]

    odds = work_out(0, [hits])
    return odds.mean(lambda count: count > 0), odds.mean(lambda count: count)
