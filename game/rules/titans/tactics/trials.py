"""What one hit is worth against one kind of target, found by trying the referee's own code on a stand-in.

A trial depends on its key alone, never on the battle, so a game is the same whatever has been cached before it.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from game.dice.odds import Odds, sampled
from game.dice.rolls import Rolls
from game.engine.components import Footprint, Member, Name, Placement, Side
from game.engine.world import World, derived
from game.geometry.formations import ranks
from game.geometry.shapes import Shape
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

T = TypeVar("T")
_SAMPLES = 40
_SOURCE = (12.0, 0.0)  # in front of the stand-in
_SQUAD = 8
_KEPT_CODEXES = 4
_trials: dict[int, tuple[Any, dict[Hashable, Any]]] = {}


class Trial(Struct, frozen=True):
    strip: float  # shield points taken down, were there no end of them
    harm: float  # with no shields: models killed, or the share of a machine's worth destroyed


def remembered(world: World, target: str, question: Hashable, work: Callable[[], T]) -> T:
    """The answer to a question about all targets of this make, whatever their damage."""
    book = codex(world)
    if id(book) not in _trials:
        if len(_trials) >= _KEPT_CODEXES:
            _trials.clear()
        _trials[id(book)] = book, {}  # holding the codex keeps its id from being reused
    known, key = _trials[id(book)][1], (_make(world, target), question)
    if key not in known:
        known[key] = work()
    answer: T = known[key]
    return answer


@derived(Model, Titan, Arms, Shields)
def _make(world: World, target: str) -> Hashable:
    shields = world.find(target, Shields)
    mounts = tuple(armed.mount.id for armed in world.get(target, Arms).mounts) if world.has(target, Titan) else ()
    return world.get(target, Model), world.find(target, Titan), mounts, shields and shields.kind


def from_the_front(hit: Hit) -> Hit:
    return replace(hit, source=_SOURCE, range=0)


def trial(world: World, target: str, hit: Hit, template: Template | None = None) -> Trial:
    hit = from_the_front(hit)
    return remembered(world, target, (hit, template), lambda: _run(world, target, hit, template))


def stand_ins(world: World, target: str, count: int, damage: Damage) -> list[Victim]:
    """Copies of a model, without its shields, on a table of their own."""
    stage, footprint = World(world.setup), world.get(target, Footprint)
    kept = [found for kind in (Model, Titan, Trooper, Arms, Name, Side) if (found := world.find(target, kind))]
    for number, spot in enumerate(ranks((0, 0), 0, count, footprint.width + 0.6, width=4)):
        stage.set(str(number), *kept, footprint, Placement(spot), Member("squad"), damage)
    return [victim_of(stage, str(number)) for number in range(count)]


def outcomes(victims: Sequence[Victim], hit: Hit, template: Template | None, samples: int) -> Odds[Scene]:
    """Of one shot that is on target."""
    first = victims[min(1, len(victims) - 1)]

    def attack(scene: Scene) -> Rolls[Scene]:
        if template is None:
            return strike(scene, first, hit)
        if template.length:
            return strike_under(scene, victims, template.laid((template.length * 0.7, 0), 180), hit, None)
        return strike_under(scene, victims, template.laid(first.base.at), hit, first.base.at, first.id)

    return sampled(Scene(), [attack], samples)


def _run(world: World, target: str, hit: Hit, template: Template | None) -> Trial:
    victims = stand_ins(world, target, _SQUAD if template and world.has(target, Trooper) else 1, Damage())
    harm = outcomes(victims, hit, template, _SAMPLES).mean(lambda scene: sum(_harm(each, scene) for each in victims))
    return Trial(sum(points * chance for points, chance in shield_damage(world, target, hit, _SAMPLES).items()), harm)


def shield_damage(world: World, target: str, hit: Hit, samples: int) -> dict[int, float]:
    """The chance of each number of points that a hit takes off shields that have no end."""
    shields = world.find(target, Shields)
    if shields is None or not shields.points or hit.close:
        return {0: 1}
    field, endless = codex(world).fields[shields.kind], Shields(shields.kind, (10_000,))

    def attack(before: Shields) -> Rolls[Shields]:
        return (yield from strike_shields(field, before, hit, Shape((0, 0), 1)))[0]

    return sampled(endless, [attack], samples).of(lambda after: endless.points[0] - after.points[0])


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
