"""What all targets have in common. A victim is the part of a target that an attack cannot change."""

from collections.abc import Sequence

from msgspec.structs import replace

from game.dice.rolls import Check, Rolls
from game.engine.components import base_of, name_of
from game.engine.events import Cue
from game.engine.world import World
from game.geometry.plane import Point, within_arc
from game.geometry.shapes import Shape
from game.rules.titans.components import Damage, HasFired, Shields
from game.rules.titans.damage.hits import Health, Hit, roll_damage, roll_wound
from game.rules.titans.damage.shields import meets_shields, strike_shields
from game.rules.titans.models import body_facing, codex

TEMPLATES = "titans.base.templates"


def surely_under(marker: Shape, base: Shape, hole: Point | None) -> bool:
    """Whether a template that touches a base hits it without a roll."""
    return (hole is not None and base.contains(hole)) or marker.covers(base)


class Victim:
    def __init__(self, world: World, piece: str) -> None:
        self.id = piece
        self.name = name_of(world, piece)
        self.codex = codex(world)
        self.base = base_of(world, piece)
        self.facing = body_facing(world, piece)
        self.has_fired = world.has(piece, HasFired)
        self.start = Health(world.find(piece, Damage) or Damage(), world.find(piece, Shields))

    def struck(self, health: Health, *hits: Hit) -> Rolls[Health]:
        """Several hits are the parts of one blast, of which shields feel only the first."""
        raise NotImplementedError

    def located(self, hit: Hit) -> Rolls[Hit]:
        """The hit with its location settled, so that linked weapons share it."""
        yield from ()
        return hit

    def caught(self, health: Health, marker: Shape, hit: Hit, hole: Point | None) -> Rolls[Health]:
        """What a template that touches it does. A flame has no hole."""
        if (yield from self.is_under(marker, hole)):
            return (yield from self.struck(health, hit))
        return health

    def is_under(self, marker: Shape, hole: Point | None) -> Rolls[bool]:
        if surely_under(marker, self.base, hole):
            return True
        return bool((yield from Check(f"{self.name} partly covered", TEMPLATES, 4)))

    def faces(self, point: Point, width: float, turned: float = 0) -> bool:
        return within_arc(self.base.at, self.facing + turned, width, point)

    def sparks(self) -> tuple[Cue, ...]:
        return (Cue("hit", (self.base.at,), self.base.radius / 2),)


class Shielded(Victim):
    """A victim with Toughness and damage points, and perhaps shields."""

    def struck(self, health: Health, *hits: Hit) -> Rolls[Health]:
        shielded = yield from self.on_shields(health, hits[0])
        return shielded or (yield from self.unshielded(health, hits))

    def on_shields(self, health: Health, hit: Hit) -> Rolls[Health | None]:
        """What a hit does to the shields and through them; None if it does not meet them."""
        if not (health.shields and (yield from meets_shields(self.codex, health, hit, self.has_fired))):
            return None
        field = self.codex.fields[health.shields.kind]
        shields, excess = yield from strike_shields(field, health.shields, hit, self.base)
        if excess and (yield from self.overflows(hit, excess)):
            return Health((yield from self.suffer(health.damage, hit, excess)), shields)
        return replace(health, shields=shields)

    def unshielded(self, health: Health, hits: Sequence[Hit]) -> Rolls[Health]:
        for hit in hits:
            if not health.dead and (yield from self.wounded(hit)) and (points := (yield from roll_damage(hit))):
                health = replace(health, damage=(yield from self.suffer(health.damage, hit, points)))
        return health

    def wounded(self, hit: Hit) -> Rolls[bool]:
        return (yield from roll_wound(hit, self.toughness(hit)))

    def toughness(self, hit: Hit) -> int:
        raise NotImplementedError

    def overflows(self, hit: Hit, excess: int) -> Rolls[bool]:
        """Whether damage left over from the shields reaches the model."""
        raise NotImplementedError

    def suffer(self, damage: Damage, hit: Hit, points: int) -> Rolls[Damage]:
        raise NotImplementedError
