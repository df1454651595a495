"""What one hit is worth against one kind of target, found by trying the referee's own code on a stand-in.

A trial depends on its key alone, never on the battle, so a game is the same whatever has been cached before it.
"""

from collections.abc import Hashable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from game.dice.odds import sampled
from game.dice.rolls import Rolls
from game.engine.components import Footprint, Member, Name, Placement, Side
from game.engine.world import World
from game.geometry.formations import ranks
from game.geometry.templates import Template
from game.rules.titans.components import Arms, Damage, Model, Shields, Titan, Trooper
from game.rules.titans.damage.cards import WHOLE, CardVictim
from game.rules.titans.damage.hits import Hit
from game.rules.titans.damage.locations import BODY, LEGS
from game.rules.titans.damage.scenes import Scene, strike, strike_under, victim_of
from game.rules.titans.damage.shields import strike_shields
from game.rules.titans.damage.titan import TitanVictim
from game.rules.titans.damage.victims import Victim
from game.rules.titans.models import codex

_SAMPLES = 40
_SOURCE = (12.0, 0.0)  # in front of the stand-in
_SQUAD = 8
_KEPT_CODEXES = 4
_trials: dict[int, tuple[Any, dict[Hashable, "Trial"]]] = {}


class Trial(Struct, frozen=True):
    strip: float  # shield points taken down, were there no end of them
    harm: float  # with no shields: models killed, or the share of a machine's worth destroyed


def trial(world: World, target: str, hit: Hit, template: Template | None = None) -> Trial:
    book = codex(world)
    if id(book) not in _trials:
        if len(_trials) >= _KEPT_CODEXES:
            _trials.clear()
        _trials[id(book)] = book, {}  # holding the codex keeps its id from being reused
    known, shields = _trials[id(book)][1], world.find(target, Shields)
    mounts = tuple(armed.mount.id for armed in world.get(target, Arms).mounts) if world.has(target, Titan) else ()
    hit = replace(hit, source=_SOURCE, range=0)
    key = world.get(target, Model), world.find(target, Titan), mounts, shields and shields.kind, hit, template
    if key not in known:
        known[key] = _run(world, target, hit, template)
    return known[key]


def _run(world: World, target: str, hit: Hit, template: Template | None) -> Trial:
    stage, footprint = World(world.setup), world.get(target, Footprint)
    count = _SQUAD if template and world.has(target, Trooper) else 1
    kept = [found for kind in (Model, Titan, Trooper, Arms, Name, Side) if (found := world.find(target, kind))]
    for number, spot in enumerate(ranks((0, 0), 0, count, footprint.width + 0.6, width=4)):
        stage.set(str(number), *kept, footprint, Placement(spot), Member("squad"), Damage())
    victims = [victim_of(stage, str(number)) for number in range(count)]
    first = victims[min(1, count - 1)]

    def attack(scene: Scene) -> Rolls[Scene]:
        if template is None:
            return strike(scene, first, hit)
        if template.length:
            return strike_under(scene, victims, template.laid((template.length * 0.7, 0), 180), hit, None)
        return strike_under(scene, victims, template.laid(first.base.at), hit, first.base.at, first.id)

    harm = sampled(Scene(), [attack], _SAMPLES).mean(lambda scene: sum(_harm(each, scene) for each in victims))
    return Trial(_strip(world, target, hit, first), harm)


def _strip(world: World, target: str, hit: Hit, victim: Victim) -> float:
    shields = world.find(target, Shields)
    if shields is None or not shields.points or hit.close:
        return 0
    field, endless = codex(world).fields[shields.kind], Shields(shields.kind, (10_000,))

    def attack(before: Shields) -> Rolls[Shields]:
        return (yield from strike_shields(field, before, hit, victim.base))[0]

    return sampled(endless, [attack], _SAMPLES).mean(lambda after: endless.points[0] - after.points[0])


def _harm(victim: Victim, scene: Scene) -> float:
    damage = scene.health(victim).damage
    if damage.fate:
        return 1
    if isinstance(victim, CardVictim):
        return 0.8 * damage.taken(WHOLE) / victim.profile.damage
    if not isinstance(victim, TitanVictim):
        return min(0.6, 0.35 * len(damage.faults))
    share = sum(damage.taken(p.id) / p.points * (0.7 if p.id in (BODY, LEGS) else 0.12) for p in victim.places)
    return min(0.9, share + sum(0.02 + 0.03 * fault.level for fault in damage.faults))
