"""What a hit meets, in order: a bubble, shields, bracing, the hull and the critical table."""

from collections.abc import Sequence

from msgspec.structs import replace

from game.dice.expressions import parse
from game.dice.rolls import Check, Rolls, Total
from game.engine.events import Cue, Note
from game.geometry.plane import Point
from game.rules.common.wording import counted
from game.rules.fleet.components import Hull
from game.rules.fleet.damage.scenes import Condition, Harmed, Scene, Threat, Victim
from game.rules.fleet.fields import RADII, bubble_points
from game.rules.fleet.orders import BRACE_RULE
from game.rules.fleet.profiles import Critical
from game.rules.fleet.ships import TWO_D6, is_crippled

RULE = "fleet.base.damage"
SHIELD_RULE = "fleet.base.shields"
BUBBLE_RULE = "fleet.castellian.absorb"
BRACE_SAVE = 4


def change(scene: Scene, victim: Victim, after: Condition, source: Point | None = None) -> Rolls[Scene]:
    yield Harmed(victim, scene.of(victim), after, source or victim.base.at)
    return scene.having(victim, after)


def warn(scene: Scene, victim: Victim, danger: float) -> Rolls[Scene]:
    """Give the victim its chance to brace."""
    if not victim.is_ordnance and (yield from Threat(victim.id, danger)):
        return scene.having(victim, replace(scene.of(victim), order="brace"))
    return scene


def bubble_left(scene: Scene, host: Victim) -> int:
    now = scene.of(host)
    return max(0, bubble_points(host.profile, now.hull) - now.drained)


def strike(scene: Scene, victim: Victim, hits: int, source: Point, bubbles: Sequence[Victim] = ()) -> Rolls[Scene]:
    """Hits that shields can stop. `bubbles` are the ships whose bubbles lie between the source and the victim."""
    for host in bubbles:
        if taken := min(hits, bubble_left(scene, host)):
            hits -= taken
            scene = yield from change(scene, host, replace(scene.of(host), drained=scene.of(host).drained + taken))
            text = f"The bubble of {host.name} takes {counted(taken, 'hit')}: {bubble_left(scene, host)} left"
            yield Note(BUBBLE_RULE, text, "shield", (Cue("shield", (host.base.at,), RADII["bubble"]),))
    now = scene.of(victim)
    if taken := min(hits, victim.shields_up(now)):
        hits -= taken
        scene = yield from change(scene, victim, replace(now, markers=now.markers + taken), source)
        text = f"The shields of {victim.name} take {counted(taken, 'hit')}: {victim.shields_up(scene.of(victim))} left"
        cue = Cue(
            "shield" if victim.shields_up(scene.of(victim)) else "shield-fall",
            (victim.base.at,),
            1.2 * victim.base.radius,
        )
        yield Note(SHIELD_RULE, text, "shield", (cue,))
    return (yield from pierce(scene, victim, hits))


def pierce(scene: Scene, victim: Victim, hits: int) -> Rolls[Scene]:
    """Hits on the hull."""
    if hits and scene.of(victim).order == "brace":
        hits -= yield from Check("Brace saves", BRACE_RULE, BRACE_SAVE, hits)
    scene = yield from lose(scene, victim, hits)
    if hits and scene.of(victim).hull.hits:
        for _ in range((yield from Check("Criticals on", RULE, 6, hits))):
            scene = yield from critical(scene, victim)
    return scene


def lose(scene: Scene, victim: Victim, points: int, rule: str = RULE) -> Rolls[Scene]:
    """Damage that no save stops, and that causes no criticals."""
    before = scene.of(victim)
    if not (points and before.hull.hits):
        return scene
    hull = replace(before.hull, hits=max(0, before.hull.hits - points))
    scene = yield from change(scene, victim, replace(before, hull=hull))
    at, radius = (victim.base.at,), victim.base.radius
    if victim.is_ordnance:
        yield Note("fleet.base.torpedoes", f"{victim.name} are shot down", "kill", (Cue("blast", at, radius),))
    elif not hull.hits:
        text = f"{victim.name} takes {before.hull.hits} damage, and is destroyed"
        yield Note(rule, text, "kill", (Cue("blast", at, radius),))
    else:
        crippling = is_crippled(victim.profile, hull) and not is_crippled(victim.profile, before.hull)
        text = f"{victim.name} takes {points} damage: {counted(hull.hits, 'hit')} left" + ", crippled" * crippling
        yield Note(rule, text, "damage", (Cue("hit", at, radius),))
    return scene


def critical(scene: Scene, victim: Victim) -> Rolls[Scene]:
    now = scene.of(victim)
    if not now.hull.hits:
        return scene
    if victim.profile.is_escort:
        yield Note(RULE, f"A critical hit is the end of an escort such as {victim.name}")
        return (yield from lose(scene, victim, now.hull.hits))
    roll = yield from Total("Critical", RULE, TWO_D6)
    result = next(each for each in victim.tables.criticals[roll - 2 :] if _applies(each, victim, now.hull))
    if result.fault:
        hull = replace(now.hull, faults=(*now.hull.faults, result.fault))
        scene = yield from change(scene, victim, replace(now, hull=hull))
    yield Note(RULE, f"{victim.name}: {result.name}" + f". {result.effect}" * bool(result.effect), "damage")
    dice = parse(result.damage)
    extra = (yield from Total("Extra damage", RULE, dice)) if dice.dice else dice.constant
    return (yield from lose(scene, victim, extra))


def _applies(result: Critical, victim: Victim, hull: Hull) -> bool:
    profile = victim.profile
    if result.permanent and result.fault in hull.faults:
        return False
    if result.fault in ("dorsal", "starboard", "port", "prow"):
        return any(weapon.mount == result.fault for weapon in profile.weapons)
    return result.fault != "shields" or bool(profile.shields or profile.field)
