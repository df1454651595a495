"""Stomps during a move, and what else a Titan's passing does: infantry make way, and Gargants flatten buildings."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from msgspec.structs import replace

from game.dice.expressions import Expression
from game.dice.rolls import Check, Modifier
from game.engine.components import Terrain, base_of, group_of, name_of, side_of
from game.engine.events import Cue, Note
from game.engine.turns import Procedure
from game.engine.world import World
from game.geometry.formations import Walk
from game.geometry.shapes import Shape
from game.rules.common.hitting import modified
from game.rules.common.wording import counted
from game.rules.titans.charts import save_modifier
from game.rules.titans.combat.blows import kick
from game.rules.titans.components import Band, Titan, Trooper
from game.rules.titans.damage.casualties import record
from game.rules.titans.damage.hits import Hit
from game.rules.titans.damage.scenes import Scene, strike_all, victim_of, victims_near
from game.rules.titans.damage.sifting import sift
from game.rules.titans.impairments import top_speed
from game.rules.titans.models import profile_of
from game.rules.titans.profiles import SquadProfile, VehicleProfile
from game.rules.titans.room import KEEP_OFF, solids_near, step_aside, too_near
from game.rules.titans.terrain import called, terrain_for

_HEAVY_BELOW = 20  # a vehicle whose Fast speed is under this is heavy
_MASONRY = 5  # the Strength of a falling building


def escape_roll(world: World, piece: str) -> tuple[int, tuple[Modifier, ...]]:
    profile = profile_of(world, piece)
    if isinstance(profile, SquadProfile):
        return 3 if profile.terminator else 2, ()
    if not isinstance(profile, VehicleProfile):
        return 3, ()
    skims = (Modifier("Skimmer", 1, "titans.stomp.escape"),) * profile.skimmer
    if profile.size != "normal" or profile.speeds is None:
        return modified(6 if profile.size == "super-heavy" else 3, skims), skims
    return modified(5 if (profile.speeds.fast or 0) < _HEAVY_BELOW else 4, skims), skims


def stomp(world: World, titan: str, path: Walk, victims: Sequence[str]) -> Procedure:
    radius = base_of(world, titan).radius + KEEP_OFF

    def in_path(base: Shape) -> bool:
        return any(base.obstructs(start, end, radius) for start, end in pairwise(path))

    for group, together in groupby(sorted(victims), key=lambda piece: group_of(world, piece)):
        models = list(together)
        infantry = world.has(models[0], Trooper)
        what = f"{counted(len(models), 'model')} of " * infantry + name_of(world, group)
        cues = tuple(Cue("stomp", (base_of(world, model).at,), 1) for model in models)
        yield Note("titans.stomp.move", f"{name_of(world, titan)} stomps on {what}", "action", cues, by=(titan,))
        escaped, caught = list[str](), models
        if top_speed(world, models[0]) > Band.HALTED:
            need, reasons = escape_roll(world, models[0])
            escaped, caught = yield from sift(
                Check("Escape", "titans.stomp.escape", need, len(models), reasons), models
            )
        else:
            yield Note("titans.stomp.escape", "It cannot move, so it cannot escape")
        if escaped:
            cues = tuple(cue for model in escaped for cue in step_aside(world, model, in_path))
            yield Note("titans.stomp.escape", f"{len(escaped) if infantry else 'It'} got clear", cues=cues)
        hit = kick(world, titan, "titans.stomp.infantry" if infantry else "titans.stomp.vehicle")
        record(world, (yield from strike_all(Scene(), [victim_of(world, model) for model in caught], hit)))


def make_way(world: World, titan: str, charged: Sequence[str]) -> Procedure:
    """Whatever is left under the Titan's base is moved out, and so are enemies touching it, unless it charged."""
    base, side, cues = base_of(world, titan), side_of(world, titan), list[Cue]()
    for piece, shape in solids_near(world, base.at, base.radius + 2 * KEEP_OFF).items():
        if world.has(piece, Titan):
            continue
        keeps_off = side_of(world, piece) != side and not charged
        if base.overlaps(shape) or (keeps_off and base.within(shape, KEEP_OFF)):
            cues += step_aside(world, piece, too_near([base]))
    if cues:
        yield Note("titans.stomp.move", f"{name_of(world, titan)} shoulders its way through", cues=tuple(cues))


def buildings_in(world: World, piece: str, path: Walk) -> list[str]:
    radius, legs = base_of(world, piece).radius, list(pairwise(path))
    flimsy = terrain_for(world, piece, "flatten")
    return [each.id for each in flimsy if any(each.shape.obstructs(start, end, radius) for start, end in legs)]


def flatten(world: World, gargant: str, path: Walk) -> Procedure:
    rule = "titans.terrain.gargant-buildings"
    for building in buildings_in(world, gargant, path):
        old = world.get(building, Terrain)
        world.set(building, replace(old, kind="broken-ground", name=f"the wreck of {called(old)}", height=0))
        cue = Cue("collapse", (old.shape.at,), old.shape.radius)
        yield Note(rule, f"{name_of(world, gargant)} pushes down {called(old)}", "damage", (cue,))
        inside = [
            v for v in victims_near(world, old.shape) if world.has(v.id, Trooper) and old.shape.contains(v.base.at)
        ]
        hit = Hit(strength=_MASONRY, damage=Expression(1), save=save_modifier(_MASONRY), source=old.shape.at, rule=rule)
        record(world, (yield from strike_all(Scene(), inside, hit)))
