"""Turns "these guns at that model" into salvos, or into the reason why not."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from msgspec import Struct
from msgspec.structs import replace

from game.dice.rolls import Modifier, Rolls
from game.engine.components import base_of, group_of, name_of, side_of
from game.engine.decisions import Refusal
from game.engine.events import Note
from game.engine.turns import Procedure
from game.engine.world import World
from game.geometry.arcs import Verdict
from game.geometry.plane import distance
from game.geometry.shapes import Shape
from game.rules.common.hitting import IMPOSSIBLE
from game.rules.common.wording import counted
from game.rules.titans.components import HasFired, Motion, Overwatch, SpentMounts, Titan, Trooper
from game.rules.titans.damage.casualties import record
from game.rules.titans.damage.hits import hit_by
from game.rules.titans.damage.locations import LEGS
from game.rules.titans.damage.scenes import Scene, victim_of
from game.rules.titans.damage.titan import TitanVictim
from game.rules.titans.damage.victims import Victim
from game.rules.titans.impairments import effects_at
from game.rules.titans.models import bases, squad_profile, standing, words
from game.rules.titans.morale import holds_nerve
from game.rules.titans.shooting.barrels import Barrel
from game.rules.titans.shooting.modifiers import ballistic_skill, need_to_hit, shot_modifiers
from game.rules.titans.shooting.salvos import Salvo, scatter_reach
from game.rules.titans.shooting.targets import RULE, explain, in_melee, judge, nearer_claim, sighting
from game.rules.titans.sight import cover_from

_OUT_OF_RANGE = "out of range"


class Orders(Struct, frozen=True, kw_only=True):
    aimed: str = ""  # a Titan's location
    most_dice: int = 6  # of sustained fire
    overwatch: bool = False
    fleeting: bool = False  # the target is entering or leaving cover
    charged: bool = False  # the target is charging the firer


class LeftOut(Refusal, frozen=True, kw_only=True):
    """Why a gun does not fire, also in two or three words."""

    weapon: str
    brief: str


def _left_out(gun: Barrel, brief: str, refusal: Refusal) -> LeftOut:
    return LeftOut(refusal.rule, refusal.text, refusal.overlays, weapon=gun.weapon.name, brief=brief)


class Volley(Struct, frozen=True):
    target: str
    salvos: tuple[Salvo, ...]
    left_out: tuple[LeftOut, ...]

    def steps(self) -> list[Callable[[Scene], Rolls[Scene]]]:
        return [partial(_unless_pointless, salvo) for salvo in self.salvos]


def _unless_pointless(salvo: Salvo, scene: Scene) -> Rolls[Scene]:
    left = salvo.remaining(scene)
    return (yield from left.fire(scene)) if left else scene


def plan_volley(world: World, guns: Sequence[Barrel], target: str, orders: Orders) -> Volley | Refusal:
    """The guns fire in the order given. Those that cannot are left out; if none can, one reason is returned."""
    firer, enemy = group_of(world, guns[0].piece), group_of(world, target)
    if side_of(world, enemy) == side_of(world, firer):
        return Refusal(RULE, f"{name_of(world, target)} is on your own side.")
    if in_melee(world, enemy, firer):
        return Refusal(RULE, f"{name_of(world, target)} is in close combat with your own models.")
    victim = cache(partial(victim_of, world))
    if orders.aimed and (refusal := _cannot_aim(victim(target), orders.aimed)):
        return refusal
    salvos: list[Salvo] = []
    left_out: list[LeftOut] = []
    batteries = dict.fromkeys(gun.battery for gun in guns)
    for battery in batteries:
        sighted = [(gun, *sighting(world, gun, enemy, target)) for gun in guns if gun.battery == battery]
        able = [shot for shot in sighted if shot[2].fault is None]
        if not able:
            gun, piece, verdict = sighted[0]
            brief = _OUT_OF_RANGE if verdict.fault == "too far" else str(verdict.fault)
            left_out.append(_left_out(gun, brief, explain(world, gun, piece, verdict)))
        elif not orders.overwatch and (refusal := nearer_claim(world, [shot[0] for shot in able], able[0][1])):
            left_out.append(_left_out(able[0][0], "has a nearer target", refusal))
        elif made := _salvos(world, able, orders, victim):
            salvos += made
        else:
            text = f"{able[0][0].weapon.name} would need 10 or more to hit, which is impossible."
            left_out.append(_left_out(able[0][0], "cannot hit", Refusal("titans.base.infantry-shooting", text)))
    for salvo in [salvo for salvo in salvos if len(batteries) > 1 and _burns_friends(world, salvo)]:
        salvos.remove(salvo)
        text = f"{salvo.label} would burn your own models, so it fires only when chosen alone."
        left_out.insert(0, _left_out(salvo.gun, "would burn friends", Refusal("titans.base.templates", text)))
    if not salvos and len(batteries) > 1 and left_out[0].brief == _OUT_OF_RANGE:
        # A short gun's range would overstate how far away a shot is.
        longest = max(guns, key=lambda gun: gun.zone.long)
        return left_out[list(batteries).index(longest.battery)]
    return Volley(target, tuple(salvos), tuple(left_out)) if salvos else left_out[0]


def _burns_friends(world: World, salvo: Salvo) -> bool:
    flame = salvo.marker if salvo.gun.weapon.flame else None
    friends = bases(world, side_of(world, salvo.firer.id)).items()
    return flame is not None and any(flame.touches(base) for piece, base in friends if piece != salvo.firer.id)


def firing_order(world: World, guns: Sequence[Barrel], target: str) -> list[Barrel]:
    """For "fire everything": one kind of missile from each launcher, and the big guns last, after the shields."""
    infantry = world.has(target, Trooper)
    best: dict[tuple[str, str], Barrel] = {}
    for gun in sorted(guns, key=lambda gun: (infantry and gun.weapon.blast, gun.weapon.strength)):
        best[gun.piece, gun.armed.mount.id] = gun
    return sorted(best.values(), key=lambda gun: (infantry and not gun.weapon.template, gun.weapon.dice.mean))


def _cannot_aim(victim: Victim, location: str) -> Refusal | None:
    rule = "titans.hit.aimed"
    if not isinstance(victim, TitanVictim):
        return Refusal(rule, f"Only a Titan's locations can be aimed at, and {victim.name} is not a Titan.")
    place = next((place for place in victim.places if place.id == location), None)
    if place is None or victim.is_destroyed(victim.start.damage, place):
        return Refusal(rule, f"{victim.name} has no {words(location)} to aim at.")
    return None


def _salvos(
    world: World, shots: Sequence[tuple[Barrel, str, Verdict]], orders: Orders, victim: Callable[[str], Victim]
) -> list[Salvo]:
    together: dict[object, list[tuple[Barrel, str, Verdict]]] = {}
    reasons: dict[object, tuple[Modifier, ...]] = {}
    for gun, piece, verdict in shots:
        gap = 0 if orders.charged else verdict.range
        modifiers = shot_modifiers(world, gun, piece, gap, "" if gun.weapon.flame else orders.aimed)
        if orders.fleeting or orders.charged:
            modifiers += (Modifier("Charging" if orders.charged else "Fleeting target", -1, "titans.base.overwatch"),)
        # Guns that may scatter, jam or need recharging roll alone; the rest roll in one handful.
        alone = gun.weapon.template or gun.weapon.sustained or gun.weapon.recharges
        key = gun.piece if alone else (modifiers, _fires_twice(world, gun, orders))
        together.setdefault(key, []).append((gun, piece, verdict))
        reasons[key] = modifiers
    salvos = (_salvo(world, alike, reasons[key], orders, victim) for key, alike in together.items())
    return [salvo for salvo in salvos if salvo.need < IMPOSSIBLE or salvo.gun.weapon.flame]


def _salvo(
    world: World,
    shots: Sequence[tuple[Barrel, str, Verdict]],
    modifiers: tuple[Modifier, ...],
    orders: Orders,
    victim: Callable[[str], Victim],
) -> Salvo:
    guns = tuple(shot[0] for shot in shots)
    gun, piece, verdict = shots[0]
    weapon, skill = gun.weapon, ballistic_skill(world, gun)
    hit = replace(
        hit_by(weapon, gun.zone.pivot),
        location="" if weapon.flame else orders.aimed,
        low=orders.aimed == LEGS,
        range=verdict.range,
        from_titan_gun=world.has(gun.piece, Titan),
    )
    aim, target = base_of(world, piece).at, victim(piece)
    if hit.location and isinstance(target, TitanVictim):
        aim = target.place(hit.location).shape.at
    nearby: list[str] = []
    if weapon.template:
        reach = Shape(aim, weapon.flame[0] if weapon.flame else weapon.blast + scatter_reach(verdict.range))
        muzzle = Shape(gun.zone.pivot, weapon.blast)
        everyone = (bases(world, 0) | bases(world, 1)).items()
        nearby = [other for other, base in everyone if reach.touches(base) or muzzle.touches(base)]
    return Salvo(
        guns=guns,
        firer=victim(gun.piece),
        shots=sum(2 if _fires_twice(world, each, orders) else 1 for each in guns),
        skill=skill,
        need=need_to_hit(skill, modifiers),
        modifiers=modifiers,
        hit=hit,
        aim=aim,
        targets=tuple(map(victim, _exposed(world, guns, piece))),
        nearby=tuple(map(victim, nearby)),
        sustained=min(weapon.sustained, orders.most_dice),
        erratic=any(effect.weapons == "erratic" for effect in effects_at(world, gun.piece, gun.armed.location)),
    )


def _fires_twice(world: World, gun: Barrel, orders: Orders) -> bool:
    if not gun.weapon.bolt or orders.overwatch or not world.has(gun.piece, Trooper):
        return False
    return squad_profile(world, gun.piece).marine and not world.get(gun.piece, Motion).distance


def _exposed(world: World, guns: Sequence[Barrel], first: str) -> list[str]:
    """The models that may fall, nearest first: those in sight and in no better cover than the one aimed at."""
    zone, shapes = guns[0].zone, bases(world, side_of(world, first))
    squad = standing(world, group_of(world, first))
    if len(squad) == 1:
        return [first]
    if guns[0].weapon.template:
        # A squad's shots are declared together, so its template falls even if the model that it was laid on has.
        return [first, *(piece for piece in squad if piece != first and world.has(guns[0].piece, Trooper))]
    cover = cover_from(world, first, zone.pivot, zone.height)
    return [
        piece
        for piece in sorted(squad, key=lambda piece: distance(shapes[piece].at, zone.pivot))
        if cover_from(world, piece, zone.pivot, zone.height) <= cover
        and any(judge(world, gun, piece).fault is None for gun in guns)
    ]


def fire_volley(world: World, volley: Volley) -> Procedure:
    """A squad's shots are declared together; a machine's guns keep their fire once the target is dead."""
    scene, enemy, idle = Scene(), group_of(world, volley.target), list[Barrel]()
    for planned in volley.salvos:
        salvo, on_foot = planned.remaining(scene), world.has(planned.firer.id, Trooper)
        for gun in planned.guns if salvo or on_foot else ():
            spent = world.find(gun.piece, SpentMounts) or SpentMounts(())
            world.set(gun.piece, SpentMounts((*spent.mounts, gun.armed.mount.id)))
        if salvo is None:
            if not scene.living(planned.targets):
                idle += planned.guns
            continue
        if not on_foot:
            world.set(salvo.firer.id, HasFired())
        after = yield from salvo.fire(scene)
        news = tuple(change for change in after.changed if change not in scene.changed)
        record(world, Scene(news, after.mishaps[len(scene.mishaps) :]))
        scene = after
    if idle:
        piece, weapons = idle[0].piece, counted(len(idle), "weapon")
        fate = f"the fire of {weapons} is wasted" if world.has(piece, Trooper) else f"it holds back {weapons}"
        yield Note(RULE, f"{name_of(world, piece)} has no target left, so {fate}")
    watching = world.has(enemy, Overwatch) and any(world.has(piece, Trooper) for piece in standing(world, enemy))
    if watching and not (yield from holds_nerve(world, enemy, "Keep overwatch", "titans.base.overwatch")):
        world.drop(enemy, Overwatch)
