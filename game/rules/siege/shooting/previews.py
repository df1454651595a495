"""What the player sees before a shot: arcs, dead ground, modifiers and odds."""

from collections.abc import Callable, Iterator, Sequence

import shapely
from msgspec.structs import replace

from game.dice.odds import estimate
from game.engine.components import group_of, name_of, side_of
from game.engine.overlays import Area, Outline, Overlay, Trail
from game.engine.views import Bar, Chart, Forecast, Line, Mood, Preview
from game.engine.world import World
from game.geometry.shapes import Shape
from game.rules.common.wording import counted
from game.rules.siege.damage.armour import SHIELD_ARMOUR, SIDE, armour_of, has_two_dice, is_shielded, table_modifiers
from game.rules.siege.damage.harm import victims_of
from game.rules.siege.damage.toll import SHOOTING, Toll, Victim
from game.rules.siege.damage.wounds import best_save, need_to_wound
from game.rules.siege.models import bodies, majority
from game.rules.siege.profiles import NONE
from game.rules.siege.shooting.barrels import Barrel
from game.rules.siege.shooting.salvos import Salvo
from game.rules.siege.shooting.targets import barred_ground, is_indirect, obstacles
from game.rules.siege.shooting.volleys import Volley

_MAN_HEIGHT = 1.3
_MOST_BARS = 6
_SAMPLES = 2_500
Outcomes = tuple[list[tuple[str, Mood]], Callable[[Toll], int]]


def arc_marks(world: World, guns: Sequence[Barrel]) -> tuple[Overlay, ...]:
    """Where the longest gun at each keyhole, and in each arc, reaches; and the dead ground of the longest of all."""
    if not guns:
        return ()
    longest: dict[object, list[Barrel]] = {}
    for gun in guns:
        longest.setdefault((gun.zone.facing, gun.zone.width, "keyholes" in gun.via and gun.zone.pivot), []).append(gun)
    table = shapely.box(0, 0, *world.setup.scenario.table.size)
    areas = [shapely.union_all([gun.zone.area() for gun in alike]).intersection(table) for alike in longest.values()]
    marks: list[Overlay] = [Area("arc", area) for area in areas]
    best = max(guns, key=lambda gun: gun.zone.long)
    solid = () if is_indirect(best.weapon) else obstacles(world)
    if blocks := [*solid, *barred_ground(world, group_of(world, best.piece), best)]:
        shadows = [shadow for _, shadow in best.zone.shadows(_MAN_HEIGHT, blocks)]
        marks.append(Area("dead", shapely.union_all(shadows).intersection(table)))
    return tuple(marks)


def outcomes_for(victims: Sequence[Victim]) -> Outcomes:
    """The bars of a chart, and which of them a toll is."""
    first = victims[0]
    if first.model.kind != "infantry":
        left = Toll().left(first)
        bars: list[tuple[str, Mood]] = [("No harm", "plain"), ("Shields only", "shield")]
        bars = bars[: 1 + bool(first.shields)]
        most, offset = min(left - 1, _MOST_BARS - 3), len(bars) - 1
        bars += [(counted(n, "hull point") + " or more" * (n == most < left - 1), "damage") for n in range(1, most + 1)]
        bars.append(("Collapses" if first.table else "Destroyed", "kill"))

        def armoured(toll: Toll) -> int:
            if not toll.left(first):
                return len(bars) - 1
            if toll.taken(first):
                return offset + min(most, toll.taken(first))
            return int(toll.of(first).shields_down > first.damage.shields_down)

        return bars, armoured
    tough, band = any(victim.model.wounds > 1 for victim in victims), 1 + (len(victims) > 12)
    starts = list(range(1, len(victims) + 1, band))[:_MOST_BARS]
    labels = [f"{n} slain" if band == 1 else f"{n} or {n + 1} slain" for n in starts]
    labels[-1] = f"{starts[-1]} or more slain" if starts[-1] < len(victims) else f"{starts[-1]} slain"
    rows: list[tuple[str, Mood]] = [("No harm", "plain"), ("Wounds only", "damage")]

    def troops(toll: Toll) -> int:
        if slain := len(victims) - len(toll.living(victims)):
            return 1 + tough + min(len(starts) - 1, (slain - 1) // band)
        return int(any(map(toll.taken, victims)))

    return [*rows[: 1 + tough], *((label, "kill") for label in labels)], troops


def _to_hit(salvo: Salvo) -> str:
    if salvo.weapon.template:
        return "D3 hits" if salvo.point_blank else "template"
    return f"scatters {salvo.scatter_dice}" if salvo.weapon.blast and not salvo.point_blank else f"hit {salvo.need}+"


def _to_harm(salvo: Salvo) -> str:
    weapon, victim = salvo.weapon, salvo.victims[0]
    if "destroyer" in weapon.rules:
        return "Destroyer"
    if victim.model.kind == "infantry":
        need = need_to_wound(weapon.strength, majority(it.model.toughness for it in salvo.victims))
        return f"wound {need}+" if need < NONE else "cannot wound"
    hit = replace(salvo.hit, face=SIDE) if is_indirect(weapon) else salvo.hit
    dice = " + 2D6" * has_two_dice(victim, hit)
    return f"S{weapon.centre_strength or weapon.strength}{dice} v {armour_of(victim, hit, Toll())}"


def salvo_lines(salvo: Salvo) -> list[Line]:
    weapon, victim = salvo.weapon, salvo.victims[0] if salvo.victims else None
    summary = f"{_to_hit(salvo)}, {_to_harm(salvo)}" if victim else _to_hit(salvo)
    lines = [Line(f"{salvo.shots} x {weapon.name}", summary, salvo.rule)]
    if any(it and is_shielded(Toll(), it, salvo.hit) for it in (victim, salvo.screen())):
        lines.append(Line("Void shield first", f"armour {SHIELD_ARMOUR}", "siege.void-shields"))
    if victim and victim.table:
        lines += [Line(it.label, f"{it.value:+} damage roll", it.rule) for it in table_modifiers(salvo.hit)]
    lines += [Line(it.label, f"{it.value:+} BS" if it.value else "", it.rule) for it in salvo.modifiers]
    if victim and (save := best_save(victim, salvo.hit)).need < NONE:
        lines += [Line(f"{save.label} save", f"{save.need}+", save.rule)]
        lines += [Line(it.label, f"{it.value:+} cover", it.rule) for it in save.modifiers]
    return lines


def preview_volley(world: World, volley: Volley) -> Preview:
    lines = list(dict.fromkeys(line for salvo in volley.salvos for line in salvo_lines(salvo)))
    lines += [Line("Some do not fire", refusal.text, refusal.rule) for refusal in volley.left_out[:1]]
    marks: list[Overlay] = []
    for salvo in volley.salvos:
        marks += [Trail("sight", (muzzle, salvo.aim)) for muzzle in salvo.muzzles[:3]]
        if salvo.weapon.blast and not salvo.point_blank:
            marker, side = Shape(salvo.aim, salvo.weapon.blast / 2), side_of(world, volley.group)
            friends = [it.group for it, _ in salvo.under(marker, salvo.deck, salvo.aim) if it.side == side]
            lines += [Line("Also under it", name_of(world, it), SHOOTING) for it in friends]
            marks.append(Outline("template", marker))
            marks.append(Outline("scatter", Shape(salvo.aim, salvo.scatter_dice.highest)))
        elif salvo.weapon.template and not salvo.point_blank:
            marks.append(Outline("template", salvo.flame()))
    if not volley.target:
        return Preview(title="At the ground", lines=tuple(lines), overlays=tuple(marks))
    target = bodies(world)[volley.target]
    bars, outcome = outcomes_for(victims_of(world, target.bases))

    def work() -> Iterator[Chart | None]:
        for odds in estimate(Toll(), [salvo.fire for salvo in volley.salvos], _SAMPLES):
            chances = odds.of(outcome) if odds else {}
            rows = tuple(Bar(label, chances.get(row, 0), mood) for row, (label, mood) in enumerate(bars))
            yield Chart(rows, odds.exact, odds.final) if odds else None

    key = (
        id(world),
        world.version,
        volley.group,
        volley.target,
        tuple((it.weapon, it.shots, it.aim) for it in volley.salvos),
    )
    title = f"{name_of(world, volley.group)} at {name_of(world, volley.target)}"
    return Preview(
        title=title, lines=tuple(lines), forecast=Forecast(key, work), target=target.first, overlays=tuple(marks)
    )
