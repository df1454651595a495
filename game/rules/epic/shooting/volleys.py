"""Working out a formation's fire: who can shoot, who is suppressed, what each needs, and who can be hit."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations

from msgspec import Struct
from msgspec.structs import replace

from game.dice.expressions import Expression, parse
from game.dice.rolls import Modifier
from game.engine.components import Clock, name_of, side_of
from game.engine.decisions import Refusal
from game.engine.events import Cue, Note
from game.engine.overlays import Outline, Trail
from game.engine.turns import Procedure
from game.engine.world import World, traced
from game.geometry.plane import TOLERANCE, Point, bearing, crossing, distance, distance_to_segment, step
from game.geometry.shapes import Shape
from game.rules.common.wording import counted
from game.rules.epic.components import Aboard, Magazine, Marking, Reloading
from game.rules.epic.damage.casualties import target_of, targets_in
from game.rules.epic.damage.hits import CARAPACE, Hit, Tally, Target, hit_by
from game.rules.epic.damage.hits import SHOOTING as RULE
from game.rules.epic.morale import per_unit, take_toll
from game.rules.epic.orders import has_marched, to_hit
from game.rules.epic.profiles import Weapon
from game.rules.epic.shooting import barrages
from game.rules.epic.shooting.guns import Gun, aim, armament, fire_zone, lobs, missiles_of
from game.rules.epic.shooting.salvos import COVER, LYSANDER, SENSORIUM, Barrage, Fire, Salvo
from game.rules.epic.terrain import sight
from game.rules.epic.units import (
    base,
    bases,
    bodies,
    cm,
    codex,
    faults_of,
    flies,
    force_of,
    formation_of,
    formations,
    formations_near,
    gap,
    having,
    morale_of,
    nearest,
    profile_of,
    sections_of,
    standing,
    title,
    units_near,
    use,
    whole,
)

CROSSFIRE_RANGE = 45


class Aim(Struct, frozen=True):
    """The firer's choices. Left as None, `engines`, `soft` and `open_only` follow whichever suits the target."""

    target: str
    at: Point
    engines: bool = False  # of a mixed formation: its war engines, rather than the rest
    soft: bool | None = None  # weapons with both values fire AP, rather than AT
    open_only: bool | None = None  # forgo the units in cover
    missiles: tuple[str, ...] = ()
    slow: bool = True  # fire the weapons that must then sit out a turn
    bonus: bool = True  # use the Sensorium or a Lysander's mark


class Volley(Struct, frozen=True):
    formation: str
    fire: Fire
    guns: tuple[Gun, ...]
    lines: tuple[tuple[Point, Point], ...]  # of fire, one for each gun
    suppressed: tuple[str, ...]
    modifiers: tuple[Modifier, ...]
    spotter: str = ""


def can_harm(weapon: Weapon, target: Target) -> bool:
    kind = target.body.profile.kind
    soft, hard = kind in ("infantry", "light-vehicle"), kind != "infantry"
    return bool(weapon.mw or weapon.barrage or (weapon.ap and soft) or (weapon.at and hard))


def silenced(world: World, formation: str) -> Refusal | None:
    if formation != whole(world, formation) and "link" in faults_of(world, formation):
        return Refusal("epic.critical.link", f"{title(world, formation)} cannot fire: its coupling is damaged.")
    return None


def plan_volley(
    world: World, party: Sequence[str], order: str, choice: Aim, guns: Sequence[Gun] = ()
) -> Volley | Refusal:
    """With all that the party has, unless particular `guns` are given."""
    formation = party[0]
    # Markers are taken to suppress the rest of a formation when only some of its units are asked about.
    partial = bool(guns) and not {gun.unit for gun in guns}.issuperset(standing(world, formation))
    guns = guns or [gun for each in party for gun in armament(world, each, choice.missiles)]
    guns = [gun for gun in guns if choice.slow or "slow" not in gun.weapon.traits]
    source = [shape for each in party for shape in bases(world, each)]
    everyone = targets_in(world, [choice.target], source)
    targets = [each for each in everyone if each.body.profile.engine == choice.engines] or everyone
    reach = {
        index: found
        for index, gun in enumerate(guns)
        if (found := [t for t in targets if can_harm(gun.weapon, t) and not aim(world, gun, t.body.id, order).fault])
    }
    if not reach:
        return _why_not(world, formation, guns, targets, order)
    suppressed, idle = suppress(world, [guns[index] for index in reach if not partial], bases(world, choice.target))
    firing = [(guns[index], found) for index, found in reach.items() if guns[index].unit not in (*suppressed, *idle)]
    if not firing:
        return Refusal(RULE, "Blast markers suppress every unit that could fire.")
    modifiers, spotter = _modifiers(world, formation, order, choice)
    crossfire = in_crossfire(world, formation, [gun.body for gun, _ in firing], choice.target)
    direct = [(gun, found) for gun, found in firing if not gun.weapon.barrage]
    lobbed = [(gun, found) for gun, found in firing if gun.weapon.barrage]
    salvos = _salvos(world, party, direct, targets, modifiers, choice, crossfire)
    barrage = _barrage(world, lobbed, everyone, modifiers, choice, crossfire) if lobbed else None
    lines = [
        (base(world, gun.body).at, barrage.centres[0] if barrage and gun.weapon.barrage else found[0].base.at)
        for gun, found in firing
    ]
    fire = Fire(choice.target, salvos, barrage, crossfire)
    return Volley(formation, fire, tuple(gun for gun, _ in firing), tuple(lines), suppressed, modifiers, spotter)


def _why_not(world: World, formation: str, guns: Sequence[Gun], targets: Sequence[Target], order: str) -> Refusal:
    name, foe = title(world, formation), name_of(world, targets[0].body.formation)
    rule = "epic.firing" if sections_of(world, formation) else RULE
    tries = [(aim(world, gun, t.body.id, order), gun) for gun in guns for t in targets if can_harm(gun.weapon, t)]
    if not tries:
        return Refusal(RULE, f"{name} has no ready weapon that can harm {foe}.")
    verdict, gun = min(tries, key=lambda pair: (pair[0].fault == "too far", pair[0].range - pair[1].weapon.range))
    line = Trail("fault", (base(world, gun.body).at, verdict.seen))
    if verdict.blocker:
        return Refusal(
            rule, f"{foe} is hidden by {verdict.blocker.name}.", (line, Outline("fault", verdict.blocker.shape))
        )
    if verdict.fault == "out of arc":
        return Refusal(rule, f"{foe} is outside the {gun.weapon.name}'s {gun.arc.replace('-', ' ')} arc.", (line,))
    reach = f"the {gun.weapon.name} reaches {cm(fire_zone(world, gun, lobs(gun, order)).long)}"
    return Refusal(rule, f"{foe} is out of range: it is {cm(verdict.range)} away, and {reach}.", (line,))


def suppress(world: World, guns: Sequence[Gun], target: Sequence[Shape]) -> tuple[tuple[str, ...], list[str]]:
    """The units that blast markers silence, farthest first; and the passengers for whom there is no firing port."""
    suppressed, idle = [], []
    shooters = {gun.unit: gun.body for gun in guns}
    left = {
        each: 0 if flies(world, each) else morale_of(world, each).markers // per_unit(world, each)
        for each in {formation_of(world, unit) for unit in shooters}
    }
    for unit in sorted(shooters, key=lambda unit: -nearest(base(world, shooters[unit]), target)):
        formation, capacity = formation_of(world, unit), profile_of(world, unit).capacity
        if left[formation] >= capacity:
            suppressed.append(unit)
        left[formation] -= capacity
    crew = [unit for unit in shooters if world.has(unit, Aboard) and unit not in suppressed]
    if crew:
        crew.sort(key=lambda unit: -sum(gun.count * parse(gun.weapon.shots).mean for gun in guns if gun.unit == unit))
        idle = crew[profile_of(world, world.get(crew[0], Aboard).carrier).firing_ports :]
    return tuple(suppressed), idle


def has_sensorium(world: World, formation: str) -> bool:
    carapace = sections_of(world, formation)[CARAPACE:][:1]
    return any(having(world, each, "sensorium") and "sensorium" not in faults_of(world, each) for each in carapace)


def spotter_for(world: World, formation: str, target: str) -> str:
    """The Lysander whose mark on this target the formation may use."""
    for each, mark in _spotted(world, side_of(world, formation)) if force_of(world, formation).legion else ():
        if each != formation and mark.target == target and mark.user in ("", whole(world, formation)):
            return each
    return ""


@traced
def _spotted(world: World, side: int) -> list[tuple[str, Marking]]:
    marks = ((each, world.find(each, Marking)) for each in formations(world, side))
    return [(each, mark) for each, mark in marks if mark and having(world, each, "spotter")]


def _modifiers(world: World, formation: str, order: str, choice: Aim) -> tuple[tuple[Modifier, ...], str]:
    by_order = to_hit(world, formation, order)
    assert by_order is not None
    modifiers = [by_order] if by_order.value or by_order.rule.startswith("epic.section") else []
    mark = world.find(whole(world, formation), Marking) if has_sensorium(world, formation) else Marking("")
    marked = mark is not None and mark.target == choice.target
    spotter = spotter_for(world, formation, choice.target) if choice.bonus and not marked else ""
    if spotter:
        modifiers.append(Modifier("Lysander", 1, LYSANDER))
    elif marked or (mark is None and choice.bonus):
        modifiers.append(Modifier("Sensorium", 1, SENSORIUM))
    if damaged := faults_of(world, formation).count("targeting"):
        modifiers.append(Modifier("Targeting damaged", -damaged, "epic.critical.targeting"))
    return tuple(modifiers), spotter


def _salvos(
    world: World,
    party: Sequence[str],
    firing: Sequence[tuple[Gun, list[Target]]],
    targets: Sequence[Target],
    modifiers: tuple[Modifier, ...],
    choice: Aim,
    crossfire: bool,
) -> tuple[Salvo, ...]:
    kinds: dict[tuple[str, bool, str], list[tuple[Gun, list[Target]]]] = {}
    for gun, found in firing:
        value = _value(gun.weapon, found, choice.soft)
        kinds.setdefault((gun.id, formation_of(world, gun.unit) not in party, value), []).append((gun, found))
    salvos = []
    for (_, riding, value), guns in kinds.items():
        weapon = guns[0][0].weapon
        seen = {each.body.id for _, found in guns for each in found}
        barred = {"MW": (), "AP": ("vehicle", "war-engine"), "AT": ("infantry",)}[value]
        open_to = [each for each in targets if each.body.id in seen and each.body.profile.kind not in barred]
        exposed = [each for each in open_to if not each.covered or "ignore-cover" in weapon.traits]
        forgo = 2 * len(exposed) >= len(open_to) if choice.open_only is None else choice.open_only
        open_to = exposed if forgo and exposed else open_to
        need = {"MW": weapon.mw, "AP": weapon.ap, "AT": weapon.at}[value]
        salvos.append(
            Salvo(
                label=f"Passengers' {weapon.name.lower()}" if riding else weapon.name,
                rule="epic.passengers.fire" if riding else weapon.rule or RULE,
                value=f"{value}{need}+",
                need=need,
                shots=_total([weapon.shots] * sum(gun.count for gun, _ in guns)),
                modifiers=modifiers + (COVER,) * (len(open_to) > len(exposed)),
                hit=hit_by(weapon, crossfire),
                targets=tuple(open_to),
            )
        )
    return tuple(salvos)


def _value(weapon: Weapon, found: Sequence[Target], soft: bool | None) -> str:
    """Left to itself, it takes the value that can harm more of them, and of two that are equal the likelier to hit."""
    kinds = [each.body.profile.kind for each in found]
    by_ap = sum(kind in ("infantry", "light-vehicle") for kind in kinds) * bool(weapon.ap)
    by_at = sum(kind != "infantry" for kind in kinds) * bool(weapon.at)
    if soft is None or not (by_ap and by_at):
        soft = (by_ap, -weapon.ap) > (by_at, -weapon.at)
    return "MW" if weapon.mw else "AP" if soft else "AT"


def _total(expressions: Sequence[str]) -> Expression:
    return reduce(Expression.__add__, map(parse, expressions))


def _barrage(
    world: World,
    firing: Sequence[tuple[Gun, list[Target]]],
    targets: Sequence[Target],
    modifiers: tuple[Modifier, ...],
    choice: Aim,
    crossfire: bool,
) -> Barrage:
    weapons = [gun.weapon for gun, _ in firing]
    points = _total([gun.weapon.barrage for gun, _ in firing for _ in range(gun.count)])
    hits = [hit_by(weapon) for weapon in weapons]
    shared = Hit(
        macro=all(hit.macro for hit in hits),
        killer=hits[0].killer if all(hit.killer for hit in hits) else "",
        ignores_cover=all(hit.ignores_cover for hit in hits),
        disrupts=all(hit.disrupts for hit in hits),
        crossfire=crossfire,
    )
    seen = list(dict.fromkeys(each.base for _, found in firing for each in found))
    side, source = side_of(world, firing[0][0].unit), [base(world, firing[0][0].body)]
    around = Shape(seen[0].at, max(distance(seen[0].at, shape.at) + shape.radius for shape in seen))
    friends = [at for at in units_near(world, side, around, 25).values() if nearest(at, seen) < 25]
    extras = barrages.row_for(codex(world), points.highest).templates
    centres = barrages.lay({each.base: each.capacity for each in targets}, seen, friends, choice.at, extras)
    spread = max(distance(centres[0], centre) for centre in centres) + barrages.TEMPLATE.radius
    under = [
        unit
        for each in (0, 1)
        for unit, at in units_near(world, each, Shape(centres[0], spread), 0).items()
        if any(barrages.is_under(centre, at) for centre in centres)
    ]
    nearby = tuple(
        target_of(world, unit) for unit in sorted(under, key=lambda unit: nearest(base(world, unit), source))
    )
    label = weapons[0].name if len({weapon.name for weapon in weapons}) == 1 else "Barrage"
    rule = weapons[0].rule or barrages.RULE
    return Barrage(label, rule, points, codex(world).barrage, modifiers, shared, centres, nearby, choice.target)


def in_crossfire(world: World, formation: str, shooters: Sequence[str], target: str) -> bool:
    """A line of 45cm or less, from a shooter to a unit of another friendly formation, crosses the target."""
    shapes, units = bases(world, target), bodies(world, target)
    near = [unit for unit in dict.fromkeys(shooters) if nearest(base(world, unit), shapes) < CROSSFIRE_RANGE]
    if not near or flies(world, formation):
        return False
    first = base(world, near[0])
    spread = max(distance(first.at, shape.at) + shape.radius for shape in (base(world, unit) for unit in near))
    for other in formations_near(world, side_of(world, formation), Shape(first.at, spread), CROSSFIRE_RANGE):
        if other == whole(world, formation) or morale_of(world, other).broken or has_marched(world, other):
            continue
        for friend in bodies(world, other):
            far = base(world, friend)
            ends = [base(world, unit).at for unit in near if gap(base(world, unit), far) <= CROSSFIRE_RANGE + TOLERANCE]
            crosses = any(
                any(distance_to_segment(shape.at, end, far.at) <= shape.radius for shape in shapes)
                or any(crossing(end, far.at, one.at, two.at) is not None for one, two in combinations(shapes, 2))
                for end in ends
            )
            if crosses and any(sight(world, friend, unit).fault is None for unit in units):
                return True
    return False


def fire(world: World, volley: Volley) -> Procedure:
    formation, target = volley.formation, volley.fire.target
    cues = [
        Cue(gun.weapon.animation, (step(start, bearing(start, end), base(world, gun.body).radius / 2), end))
        for gun, (start, end) in zip(volley.guns, volley.lines, strict=True)
    ]
    rule = "epic.firing" if sections_of(world, formation) else RULE
    text = f"{title(world, formation)} fires at {name_of(world, target)}" + ", in a crossfire" * volley.fire.crossfire
    yield Note(rule, text, "action", tuple(dict.fromkeys(cues)), side=side_of(world, formation), by=(formation,))
    if volley.suppressed:
        yield Note(RULE, f"Blast markers suppress {counted(len(volley.suppressed), 'unit')}")
    yield from _spend(world, volley)
    source = bases(world, formation)
    outcome = yield from volley.fire.resolve(Tally())
    yield from take_toll(world, outcome.toll, dict(outcome.under_fire), source)


def _spend(world: World, volley: Volley) -> Procedure:
    formation, target = volley.formation, volley.fire.target
    for gun in volley.guns:
        if "slow" in gun.weapon.traits:
            world.set(gun.unit, Reloading(world.the(Clock).round))
        if gun.id in (missiles := list(missiles_of(world, gun.unit))):
            missiles.remove(gun.id)
            world.set(gun.unit, Magazine(tuple(missiles)))
            yield Note("epic.warmonger.doomstrike", f"{gun.weapon.name} away: {len(missiles)} left")
    for each in dict.fromkeys(formation_of(world, gun.unit) for gun in volley.guns if world.has(gun.unit, Aboard)):
        use(world, each, "fire")
    if volley.spotter:
        world.set(volley.spotter, replace(world.get(volley.spotter, Marking), user=whole(world, formation)))
    elif any(modifier.rule == SENSORIUM for modifier in volley.modifiers):
        world.set(whole(world, formation), Marking(target))
    if having(world, formation, "spotter") and not world.has(formation, Marking):
        world.set(formation, Marking(target))
        yield Note(LYSANDER, f"{name_of(world, formation)} marks {name_of(world, target)}")
