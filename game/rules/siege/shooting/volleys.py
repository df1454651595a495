"""A unit's whole fire at one target: planning it, and playing it out."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from game.dice.rolls import Modifier
from game.engine.components import name_of
from game.engine.decisions import Refusal
from game.engine.events import Cue, Effect, Note
from game.engine.turns import Procedure
from game.engine.world import World
from game.geometry.plane import TOLERANCE, Point, bearing, step
from game.rules.common.components import Acted
from game.rules.siege.components import LeftFlyer, Post, Wary
from game.rules.siege.damage.armour import armour_of, can_harm, has_two_dice
from game.rules.siege.damage.harm import apply
from game.rules.siege.damage.toll import SHOOTING, Toll, hit_by, victim_of
from game.rules.siege.damage.wounds import best_save, need_to_wound
from game.rules.siege.fortress.layout import in_fortress
from game.rules.siege.models import Body, afflict, bodies, is_locked, model_of, statuses, units
from game.rules.siege.morale import is_fearless
from game.rules.siege.profiles import Weapon
from game.rules.siege.shooting.barrels import Barrel, barrels, must_hold_fire, stand_of, steady_guns
from game.rules.siege.shooting.cover import DUEL, covered
from game.rules.siege.shooting.salvos import Salvo
from game.rules.siege.shooting.targets import Sighting, Survey, cannot_target, is_indirect

BARRAGE = "siege.artillery.barrage"
BARRAGE_GUNS = 3
Manner = Literal["aimed", "overwatch", "barrage"]


class Volley(Struct, frozen=True):
    """`target` is empty for a spot on the ground. With `dives`, the target goes to ground first."""

    group: str
    target: str
    salvos: tuple[Salvo, ...]
    guns: tuple[Barrel, ...]
    left_out: tuple[Refusal, ...] = ()
    dives: bool = False


def plan_volley(
    world: World, group: str, guns: Sequence[Barrel], target: str, at: Point | None = None, manner: Manner = "aimed"
) -> Volley | Refusal:
    stand, body = stand_of(world, group), bodies(world).get(target)
    assert stand is not None
    if body and manner != "overwatch" and (refusal := cannot_target(world, stand, body)):
        return refusal
    survey = Survey(world, stand, body, at)
    firing, left_out = _bearing(world, group, survey, guns, manner)
    if not firing:
        return left_out[0] if left_out else Refusal(SHOOTING, f"{name_of(world, group)} has nothing to fire.")
    salvos = _salvos(world, group, survey, firing, manner, grounded=False)
    dives = False
    if body and manner != "overwatch" and _may_dive(world, body):
        prone = _salvos(world, group, survey, firing, manner, grounded=True)
        if dives := _saves(prone) < _saves(salvos):
            salvos = prone
    fired = [gun for gun, _ in firing]
    if manner == "barrage":
        partners = [gun for it in battery(world, group) if it.group != group for gun in barrels(world, it.group)]
        for partner in partners:
            if isinstance(sighting := Survey(world, bodies(world)[partner.piece], body, at).sight(partner), Refusal):
                return Refusal(BARRAGE, f"{name_of(world, partner.piece)} cannot join in: {sighting.text}")
        salvos, fired = [_as_barrage(salvos[0], partners)], fired + partners
    return Volley(group, target, tuple(salvos), tuple(fired), tuple(left_out), dives)


def battery(world: World, group: str) -> list[Body]:
    """The like artillery pieces that could fire a barrage with this one, itself included."""
    own = bodies(world)[group]
    return [
        it
        for it in units(world, own.side)
        if it.model == own.model
        and not (world.has(it.group, Acted) or must_hold_fire(world, it.group))
        and any(not gun.snap for gun in barrels(world, it.group))
    ]


def _as_barrage(salvo: Salvo, partners: Sequence[Barrel]) -> Salvo:
    gun = salvo.weapon
    weapon = replace(gun, strength=gun.strength - 1, centre_strength=gun.centre_strength - 1, ap=gun.barrage_ap)
    muzzles = (*salvo.muzzles, *(partner.zone.pivot for partner in partners))
    hit = hit_by(weapon, salvo.hit.source)
    return replace(salvo, weapon=weapon, hit=hit, shots=BARRAGE_GUNS, muzzles=muzzles, rule=BARRAGE, adjoining=True)


def _may_dive(world: World, body: Body) -> bool:
    if not world.has(body.group, Wary) or "grounded" in statuses(world, body.group):
        return False
    return not is_fearless(world, body) and not is_locked(world, body.group)


def _saves(salvos: Sequence[Salvo]) -> int:
    return sum(best_save(salvo.victims[0], salvo.hit).need for salvo in salvos if salvo.victims)


def _bearing(
    world: World, group: str, survey: Survey, guns: Sequence[Barrel], manner: Manner
) -> tuple[list[tuple[Barrel, Sighting]], list[Refusal]]:
    """The guns that fire, and why others do not. Troops fire one weapon each, and so does anything at a keyhole."""
    firing: list[tuple[Barrel, Sighting]] = []
    faults: dict[str, Refusal] = {}
    done: set[tuple[str, int] | str] = set()
    steady = steady_guns(world, group, survey.stand.model) if survey.stand.group == group else len(guns)
    for gun in sorted(guns, key=lambda gun: _preference(world, survey, gun)):
        if gun.piece in done or (gun.piece, gun.index) in done:
            continue
        model = model_of(world, gun.piece)
        ordnance = model.kind != "titan" and any(it.weapon.type == "ordnance" for it, _ in firing)
        hurried = (
            "Moved" if len(firing) >= steady else "Fired ordnance" if ordnance and model.kind != "infantry" else ""
        )
        snap = "Overwatch" if manner == "overwatch" else gun.snap or hurried or _against_aircraft(survey, gun.weapon)
        sighting = survey.sight(gun)
        if isinstance(sighting, Sighting) and snap and not _can_snap(gun.weapon, manner):
            sighting = Refusal(SHOOTING, f"{snap}: only snap shots, which the {gun.weapon.name} cannot fire.")
        if isinstance(sighting, Sighting):
            sighting = _futile(world, survey, gun, sighting) or sighting
        if isinstance(sighting, Refusal):
            faults.setdefault(gun.key, sighting)
            continue
        firing.append((replace(gun, snap=snap), sighting))
        done.add(gun.piece if model.kind == "infantry" or "keyholes" in gun.via else (gun.piece, gun.index))
    used = {gun.key for gun, _ in firing}
    return firing, [fault for key, fault in faults.items() if key not in used]


def _preference(world: World, survey: Survey, gun: Barrel) -> float:
    """Lowest first. Ordnance leads a vehicle's fire, and a walker at a keyhole takes its best gun for the target."""
    weapon, kind = gun.weapon, model_of(world, gun.piece).kind
    if kind != "walker" or "keyholes" not in gun.via or survey.target is None:
        return -1 if weapon.type == "ordnance" and kind not in ("infantry", "titan") else 0
    victim, hit = victim_of(world, survey.target.first), hit_by(weapon, gun.zone.pivot, half_range=True)
    if victim.model.kind == "infantry":
        faces = (7 - need_to_wound(weapon.strength, victim.model.toughness)) * (best_save(victim, hit).need - 1) / 6
    else:
        faces = weapon.strength + (10 if has_two_dice(victim, hit) else 7) - armour_of(victim, hit, Toll())
    return -max(0.01, faces) * weapon.shots * (1 + weapon.is_area)


def _futile(world: World, survey: Survey, gun: Barrel, sighting: Sighting) -> Refusal | None:
    """A weapon that could do nothing holds its fire. A blast may always hope to catch something else."""
    if survey.target is None or survey.target.kind == "infantry" or gun.weapon.blast:
        return None
    victim = victim_of(world, sighting.piece)
    if can_harm(victim, hit_by(gun.weapon, gun.zone.pivot, sighting.range <= gun.zone.short + TOLERANCE)):
        return None
    rule = "siege.fortress.armour" if victim.table else "siege.base.vehicles"
    return Refusal(rule, f"The {gun.weapon.name} is too weak to harm {survey.name}.")


def _can_snap(weapon: Weapon, manner: Manner) -> bool:
    return (weapon.template and manner == "overwatch") or not (weapon.is_area or weapon.type == "ordnance")


def _against_aircraft(survey: Survey, weapon: Weapon) -> str:
    firer, target = survey.stand, survey.target
    if survey.flying:
        return "" if "skyfire" in weapon.rules or firer.kind == "flyer" else "Zooming target"
    airborne = target is not None and (target.kind == "flyer" or "skimmer" in target.model.rules)
    return "Skyfire" if "skyfire" in weapon.rules and not airborne and "emplacement" not in firer.model.rules else ""


def _skill(world: World, survey: Survey, gun: Barrel, manner: Manner) -> tuple[int, tuple[Modifier, ...]]:
    if not gun.snap:
        place = (Modifier(_PLACES[gun.via], 0, gun.via),) if gun.via in _PLACES else ()
        sky = (Modifier("Skyfire", 0, "siege.base.flyers"),) * survey.flying
        return max(1, gun.skill + sum(it.value for it in gun.modifiers)), gun.modifiers + place + sky
    rule = "siege.base.flyers" if survey.flying else "siege.base.assault" if manner == "overwatch" else SHOOTING
    snap = Modifier(f"Snap shots ({gun.snap.lower()})", 1 - gun.skill, rule)
    ordinary = gun.weapon.type in ("pistol", "assault") and not {"specialist", "melta"} & set(gun.weapon.rules)
    from_flyer = survey.target is not None and world.has(survey.target.group, LeftFlyer)
    if manner == "overwatch" and ordinary and from_flyer and survey.stand.side and in_fortress(world, survey.stand):
        return 2, (snap, Modifier("Ready for the landing", 1, "siege.flyers.overwatch"))
    return 1, (snap,)


_PLACES = {
    "siege.keyholes.fire": "From keyholes",
    "siege.keyholes.attackers": "In through keyholes",
    "siege.battlements": "From the battlements",
}


def _salvos(
    world: World, group: str, survey: Survey, firing: Sequence[tuple[Barrel, Sighting]], manner: Manner, grounded: bool
) -> list[Salvo]:
    alike: dict[object, list[tuple[Barrel, Sighting]]] = {}
    for number, (gun, sighting) in enumerate(firing):
        melts = "melta" in gun.weapon.rules and sighting.range <= gun.zone.short + TOLERANCE
        key = (gun.key, gun.skill, gun.snap, gun.via, melts, number if gun.weapon.is_area else 0)
        alike.setdefault(key, []).append((gun, sighting))
    salvos = []
    # Markers go first, while the target is still whole.
    for together in sorted(alike.values(), key=lambda together: not together[0][0].weapon.is_area):
        gun, sighting = min(together, key=lambda pair: pair[1].range)
        weapon, source, target = gun.weapon, gun.zone.pivot, survey.target
        skill, modifiers = _skill(world, survey, gun, manner)
        doubled = sum(weapon.type == "rapid-fire" and it.range <= gun.zone.short + TOLERANCE for _, it in together)
        above = gun.zone.height > 3 + (target.model.height if target else 0) or is_indirect(weapon)
        pieces = survey.reachable([each for each, _ in together]) if target else []
        aim = _thickest(survey, pieces, weapon) if weapon.blast and len(pieces) > 1 else sighting.at
        fixed, origin = DUEL if gun.rivals else None, aim if is_indirect(weapon) else source
        victims = (
            covered(world, target, pieces, origin, survey.stand.group, from_above=above, grounded=grounded, fixed=fixed)
            if target
            else []
        )
        if weapon.template:
            source = step(source, bearing(source, aim), gun.zone.base.radius if not gun.zone.base.corners else 0)
        salvos.append(
            Salvo(
                world=world,
                firer=survey.stand.group,
                weapon=weapon,
                hit=hit_by(weapon, source, sighting.range <= gun.zone.short + TOLERANCE),
                shots=weapon.shots * (len(together) + doubled),
                skill=skill,
                aim=aim,
                muzzles=(source,) if weapon.is_area else tuple(each.zone.pivot for each, _ in together),
                victims=tuple(victims),
                modifiers=modifiers,
                rule=weapon.rule or (gun.via if gun.rivals else SHOOTING),
                deck=world.find(target.group, Post) if target else None,
                from_above=above,
                unseen="barrage" in weapon.rules and survey.is_unseen(gun),
                point_blank=bool(gun.rivals) or manner == "overwatch",
            )
        )
    return salvos


def _thickest(survey: Survey, pieces: Sequence[str], weapon: Weapon) -> Point:
    """The model over which the marker covers the most of its unit, unless the player has picked one."""
    bases = [survey.marks[piece][0] for piece in pieces]
    if survey.at and (picked := next((base for base in bases if base.contains(survey.at)), None)):
        return picked.at
    return max(bases, key=lambda base: sum(other.distance_to(base.at) <= weapon.blast / 2 for other in bases)).at


def _cues(salvo: Salvo) -> list[Cue]:
    if salvo.weapon.template and not salvo.point_blank:
        return [Cue("flame", salvo.flame().corners)]
    weapon = salvo.weapon
    usual: Effect = (
        "melta" if "melta" in weapon.rules else "shell" if weapon.blast else "beam" if weapon.ap <= 2 else "bullets"
    )
    return [Cue(weapon.animation or usual, (muzzle, salvo.aim)) for muzzle in salvo.muzzles[:5]]


def fire_volley(world: World, volley: Volley, rule: str = "", verb: str = "fires") -> Procedure:
    """All of a unit's weapons fire at once, so the fallen leave the table only at the end."""
    first = volley.salvos[0]
    target = name_of(world, volley.target) if volley.target else "the ground"
    cues = tuple(cue for salvo in volley.salvos for cue in _cues(salvo))
    places = tuple({it.rule: it for salvo in volley.salvos if salvo.weapon.is_area for it in salvo.modifiers}.values())
    yield Note(
        rule or first.rule,
        f"{name_of(world, volley.group)} {verb} at {target}",
        "action",
        cues,
        places,
        by=(volley.group,),
    )
    if volley.dives:
        afflict(world, volley.target, "grounded")
        yield Note(SHOOTING, f"{target} goes to ground")
    toll = Toll()
    for salvo in volley.salvos:
        toll = yield from salvo.fire(toll)
    yield from apply(world, toll, SHOOTING)
