"""Everyone whom an attack may reach, as one small value that the attack's dice turn into another."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from game.dice.expressions import Expression
from game.dice.rolls import Check, Rolls, Total
from game.engine.events import Note
from game.engine.world import World
from game.geometry.plane import Point
from game.geometry.shapes import Shape
from game.rules.common.wording import counted
from game.rules.titans.damage.cards import CardVictim
from game.rules.titans.damage.datafax import VehicleVictim
from game.rules.titans.damage.hits import Health, Hit
from game.rules.titans.damage.sifting import sift
from game.rules.titans.damage.titan import TitanVictim
from game.rules.titans.damage.troopers import KILLED, TrooperVictim, losses
from game.rules.titans.damage.victims import TEMPLATES, Victim, surely_under
from game.rules.titans.models import bases, profile_of
from game.rules.titans.profiles import CardProfile, Profile, SquadProfile, TitanProfile, VehicleProfile

ONCE = Expression(1)
_VICTIMS: dict[type[Profile], type[Victim]] = {
    TitanProfile: TitanVictim,
    SquadProfile: TrooperVictim,
    VehicleProfile: VehicleVictim,
    CardProfile: CardVictim,
}


def victim_of(world: World, piece: str) -> Victim:
    return _VICTIMS[type(profile_of(world, piece))](world, piece)


def victims_near(world: World, area: Shape, margin: float = 0) -> tuple[Victim, ...]:
    """Friends and foes alike."""
    near = (piece for side in (0, 1) for piece, base in bases(world, side).items() if area.within(base, margin))
    return tuple(victim_of(world, piece) for piece in near)


class Mishap(Struct, frozen=True):
    """A weapon that must sit out some Shooting phases, or that has burst."""

    piece: str
    mount: str
    wait: int = 0
    lost: bool = False


class Scene(Struct, frozen=True):
    """What has changed so far. Anyone not listed is as they started."""

    changed: tuple[tuple[str, Health], ...] = ()
    mishaps: tuple[Mishap, ...] = ()

    def health(self, victim: Victim) -> Health:
        for piece, health in self.changed:
            if piece == victim.id:
                return health
        return victim.start

    def after(self, victim: Victim, health: Health) -> "Scene":
        if health == self.health(victim):
            return self
        return Scene(tuple(sorted((dict(self.changed) | {victim.id: health}).items())), self.mishaps)

    def with_mishap(self, mishap: Mishap) -> "Scene":
        return replace(self, mishaps=(*self.mishaps, mishap))

    def living(self, victims: Iterable[Victim]) -> list[Victim]:
        return [victim for victim in victims if not self.health(victim).dead]


def strike(scene: Scene, victim: Victim, hit: Hit, times: int = 1) -> Rolls[Scene]:
    """Separate hits on one model, until it dies."""
    for _ in range(times):
        if not scene.health(victim).dead:
            scene = scene.after(victim, (yield from victim.struck(scene.health(victim), hit)))
    return scene


def strike_squad(scene: Scene, models: Sequence[Victim], hit: Hit, count: int) -> Rolls[Scene]:
    """Hits on a squad as a whole, rolled together. The first in the list die first."""
    living = scene.living(models)
    if not living or not count:
        return scene
    assert isinstance(living[0], TrooperVictim)
    kills = yield from living[0].unsaved(hit, range(count), alike=True)
    return (yield from _fell(scene, living[: len(kills)]))


def strike_each(scene: Scene, models: Sequence[Victim], hit: Hit) -> Rolls[Scene]:
    """One hit on each of these models of a squad. The dice are thrown together, and each has its own model."""
    living = scene.living(models)
    if not living:
        return scene
    assert isinstance(living[0], TrooperVictim)
    return (yield from _fell(scene, (yield from living[0].unsaved(hit, living, alike=False))))


def _fell(scene: Scene, fallen: Sequence[Victim]) -> Rolls[Scene]:
    if fallen:
        yield losses(fallen)
    for model in fallen:
        scene = scene.after(model, KILLED)
    return scene


def strike_all(scene: Scene, victims: Sequence[Victim], hit: Hit, times: Expression = ONCE) -> Rolls[Scene]:
    """Hits on every one of them. Single hits on a squad are rolled together."""
    for _, together in groupby(scene.living(victims), key=_unit):
        models = list(together)
        if times == ONCE and isinstance(models[0], TrooperVictim):
            scene = yield from strike_each(scene, models, hit)
            continue
        for model in models:
            scene = yield from strike(scene, model, hit, (yield from Total(f"Hits on {model.name}", hit.rule, times)))
    return scene


def strike_under(
    scene: Scene, victims: Sequence[Victim], marker: Shape, hit: Hit, hole: Point | None, aimed_at: str = ""
) -> Rolls[Scene]:
    """Everyone under a template. The hit's location counts only on the piece that it was `aimed_at`."""
    caught = scene.living(victim for victim in victims if marker.touches(victim.base))
    if not caught:
        yield Note(TEMPLATES, "There is nobody under the template")
    anywhere = replace(hit, location="")
    for _, together in groupby(caught, key=_unit):
        models = list(together)
        first = models[0]
        if not isinstance(first, TrooperVictim):
            own = hit if first.id == aimed_at else anywhere
            scene = scene.after(first, (yield from first.caught(scene.health(first), marker, own, hole)))
            continue
        partly = [model for model in models if not surely_under(marker, model.base, hole)]
        _, clear = yield from sift(Check("Partly covered", TEMPLATES, 4, len(partly)), partly)
        struck = [model for model in models if model not in clear]
        yield Note(TEMPLATES, f"The template hits {counted(len(struck), 'model')} of {first.name}")
        scene = yield from strike_each(scene, struck, anywhere)
    return scene


def _unit(victim: Victim) -> str:
    return victim.squad if isinstance(victim, TrooperVictim) else victim.id
