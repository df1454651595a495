"""What the coverage table asks of a rule set. The answers come from the referee's own functions.

`game.coverage` turns them into arcs, maps, odds and the free table. A rule set must write `guns`, `obstacles`,
`attack`, `reach` and `stock`; the rest have defaults that suit plain rules. No answer may depend on the phase or on
who has acted, and only the methods that say so change the world. Lengths are in the rule set's own unit.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from game.dice.rolls import Rolls
from game.engine.components import Member, Placement, base_of, group_of, pieces_of, side_of
from game.engine.decisions import Option, Refusal
from game.engine.setup import Unit
from game.engine.views import Line, Mood
from game.engine.world import Component, World, derived
from game.geometry.arcs import FireZone
from game.geometry.grids import Floats
from game.geometry.plane import Point
from game.geometry.reach import Gait, Mover
from game.geometry.shapes import Shape
from game.geometry.sight import Obstacle
from game.geometry.templates import Template, Under, under


class Gun(Struct, frozen=True):
    """A weapon where its piece stands now. Its `id` is unique on that piece. A keyhole is just a narrow zone."""

    piece: str
    id: str
    name: str
    zone: FireZone
    template: Template | None = None
    bands: tuple[float, ...] = ()  # ranges at which its odds change, besides the zone's `short`
    indirect: bool = False  # it needs no line of sight
    idle: str = ""  # why it must sit out its next chance to fire; maps leave it out, and odds do not
    mount: str = ""  # of a piece's guns that name the same mount, only one fires at a time
    group: str = ""  # the group that fires it, on a piece that has several
    barred: tuple[Obstacle, ...] = ()  # where a rule forbids it to fire, sight or no sight: see geometry/havens.py


class Aim(Struct, frozen=True):
    """The enemy `piece` that is fired at, perhaps one `part` of it, and where the template goes if that is free."""

    piece: str
    part: str = ""
    at: Point | None = None
    heading: float = 0


class Harm(Struct, frozen=True):
    """What an attack has done to one piece. A model with one wound takes 1 damage as it dies."""

    damage: float = 0
    killed: bool = False
    shields: int = 0  # knocked down
    soaked: float = 0  # damage that shields took
    loss: float = 0  # all that as points cost, or any one measure that compares unlike pieces


class Shot(Struct, frozen=True):
    """One step of a volley: the referee's own generator, from the state before it to the state after it."""

    label: str
    fire: Callable[[Any], Rolls[Any]]
    lines: tuple[Line, ...] = ()  # the roll needed, and why


class Attack(Struct, frozen=True, kw_only=True):
    """A volley over a small hashable state. Its shots may go in any order: guns that must fire together are one shot.

    `outcome` says which of `outcomes` a state is. Attacks with the same `key` do a lone target the same harm, so a
    damage map works it out once.
    """

    start: Hashable
    shots: tuple[Shot, ...]
    harm: Callable[[Any], Mapping[str, Harm]]  # by piece, friends too; the unharmed may be left out
    outcomes: Sequence[tuple[str, Mood]]
    outcome: Callable[[Any], int]
    unit: str = "damage"  # what `Harm.damage` counts, for this target
    left_out: tuple[Refusal, ...] = ()  # why some guns do not fire
    key: Hashable = None


class Landing(Struct, frozen=True):
    """Where a shot's templates end up. `event` names an ending worth a line of its own: "On target", "Dud"."""

    shapes: tuple[Shape, ...]
    event: str = ""
    spares: str = ""  # a piece that they touch but never hit, as a flame does its bearer


class Part(Struct, frozen=True):
    """A hit location under a template."""

    name: str
    shape: Shape
    chance: float


class Caught(Struct, frozen=True):
    """A piece under a template, with its chance to be hit."""

    under: Under
    chance: float
    parts: tuple[Part, ...] = ()


class Move(Struct, frozen=True):
    """One way to move, such as a speed band. The area shown is where the piece's centre can end up.

    With a `touch` it is instead all that comes within that of the centre on the way: a charge's or a stomp's reach.
    """

    name: str
    rule: str
    mover: Mover
    gait: Gait
    touch: float = 0
    fires: bool = True  # it may shoot afterwards


class Stance(Struct, frozen=True):
    """A piece after a move, with any components that the move changes besides its place: a twist, a speed."""

    placement: Placement
    components: tuple[Component, ...] = ()
    barred: tuple[str, ...] = ()  # the guns that the move stops from firing


class Stock(Struct, frozen=True):
    """Something to put on the free table. `unit` is an army entry for `RuleSet.muster`, which is given its place."""

    id: str
    category: str
    unit: Unit


class Knob(Struct, frozen=True):
    """A piece's state that the free table may set: speed, shields, the weapon on a mount."""

    id: str
    label: str
    options: tuple[Option, ...]
    value: str


class Coverage(ABC):
    man_height = 1.0  # the target height that overlays start with
    partly_under = 0.5  # the chance that a template hits a base that it only partly covers

    @abstractmethod
    def guns(self, world: World, piece: str) -> Sequence[Gun]:
        """A living piece's working weapons, those of all its groups."""

    @abstractmethod
    def obstacles(self, world: World, piece: str) -> Sequence[Obstacle]:
        """All that can block this piece's sight."""

    @abstractmethod
    def attack(self, world: World, guns: Sequence[Gun], aim: Aim) -> Attack | Refusal:
        """These guns' volley in the order given, as if none had fired yet; or why none of them may fire at that."""

    @abstractmethod
    def reach(self, world: World, piece: str) -> Sequence[Move]:
        """The ways that it could make its next move. Standing still, if it may, is a move of no length."""

    @abstractmethod
    def stock(self, world: World) -> Sequence[Stock]: ...

    def models(self, world: World) -> Sequence[str]:
        """The pieces on the table that can shoot or be shot: no wrecks."""
        return _placed_members(world)

    def volley(self, world: World, piece: str, target: str) -> Sequence[Gun]:
        """All that the piece's unit would fire at this target, in the usual order: of a mount, the first that may."""
        mounts: dict[tuple[str, str], list[Gun]] = {}
        for model in pieces_of(world, group_of(world, piece)):
            for gun in self.guns(world, model):
                mounts.setdefault((model, gun.mount or gun.id), []).append(gun)

        def bears(gun: Gun) -> bool:
            return isinstance(self.attack(world, [gun], Aim(target)), Attack)

        return [next(filter(bears, guns), guns[0]) if len(guns) > 1 else guns[0] for guns in mounts.values()]

    def aims(self, world: World, gun: Gun) -> Iterable[Aim]:
        """What Best aim chooses from. It drops those that `attack` refuses."""
        return [Aim(piece) for piece in self.models(world) if side_of(world, piece) != side_of(world, gun.piece)]

    def templates(self, world: World) -> Sequence[Template]:
        """Every shape and cluster in the rules."""
        return ()

    def landing(self, world: World, gun: Gun, aim: Aim) -> Callable[[], Rolls[Landing]] | Refusal:
        """The dice that settle where a gun's template ends up, its roll to hit included. By default it never strays."""
        assert gun.template is not None
        shapes = gun.template.cluster(aim.at or base_of(world, aim.piece).at, aim.heading)

        def on_target() -> Rolls[Landing]:
            yield from ()
            return Landing(shapes, "On target")

        return on_target

    def caught(self, world: World, piece: str, shapes: Sequence[Shape], aim: Aim | None) -> Caught:
        """How a piece fares under these templates, of which at least one touches its base. A shot has an aim."""
        whole = any(under(shape, base_of(world, piece)) == "full" for shape in shapes)
        return Caught("full", 1) if whole else Caught("partial", self.partly_under)

    def situations(self, world: World, gun: Gun, target: str, xs: Floats, ys: Floats) -> Iterable[Any]:
        """Arrays of small whole numbers or truths that tell apart the spots where a target's odds differ.

        A damage map asks `attack` about one spot of each kind. It already tells apart range bands, the terrain stood
        in, what hides the target's lower half, and which of its four sides is struck. The target stands on the origin.
        """
        return ()

    def stances(self, world: World, piece: str, move: Move, end: Placement) -> Iterable[Stance]:
        """How it could stand to fire after making this move to there, with each twist worth trying."""
        return (Stance(end),)

    def knobs(self, world: World, piece: str) -> Sequence[Knob]:
        return ()

    def adjust(self, world: World, piece: str, knob: str, option: str) -> None:
        """Change the world: set one of the piece's `knobs` to one of its options."""
        raise NotImplementedError

    def twist(self, world: World, piece: str, angle: float) -> bool:
        """Change the world: turn the piece's body this far from its facing. False if it has no waist."""
        return False

    def is_structure(self, world: World, piece: str) -> bool:
        """Whether it is as much terrain as target, and so stays when a map clears the table of models."""
        return False

    def settle(self, world: World) -> None:  # noqa: B027
        """Change the world, a free table's after an edit, to agree with where its pieces now stand."""

    def objection(self, world: World, piece: str) -> str:
        """Why a battle cannot start with the piece where it is, other pieces and the table's edge aside."""
        return ""

    def make_ready(self, world: World) -> None:  # noqa: B027
        """Change the world, a free table's that is to start a battle, so that the opening leaves its pieces be."""


@derived(present=(Member, Placement))
def _placed_members(world: World) -> tuple[str, ...]:
    return world.having(Member, Placement)
