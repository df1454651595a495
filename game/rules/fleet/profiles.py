"""The shape of assets/fleet/*.toml, and of a scenario's fleet lists."""

from typing import Annotated, Literal

from msgspec import Meta, field

from game.dice.expressions import parse
from game.engine.setup import (
    LENGTH,
    Art,
    FewDice,
    Label,
    Length,
    Origin,
    Prose,
    Record,
    Unit,
    names,
)

Kind = Literal["battery", "lance", "torpedoes", "annihilator", "inferno", "deathburner", "hullgrinder"]
Mount = Literal["prow", "port", "starboard", "dorsal"]
Arc = Literal["front", "left", "right", "left-front-right", "front-half"]
Gear = Literal["prow-ram", "boneram", "power-bite", "shock-ram"]
Field = Literal["", "blind-field", "bubble", "holofield"]
ShipClass = Literal["escort", "cruiser", "battleship"]
Fault = Literal["", "dorsal", "starboard", "port", "prow", "engines", "fire", "thrusters", "bridge", "shields"]
Edge = Literal["left", "right", "top", "bottom"]
Count = Annotated[int, Meta(ge=0, le=20)]
Armour = Annotated[int, Meta(ge=2, le=6)]
Row = tuple[Count, Count, Count, Count, Count]

CLASSES: tuple[ShipClass, ...] = ("escort", "cruiser", "battleship")
RUN_UPS: dict[ShipClass, float] = {"escort": 0, "cruiser": 4, "battleship": 6}
INCHES_A_PIP = 0.4  # the base game's dice measure centimetres
_SMALL_BASE, _LARGE_BASE = 1.28, 2.4


class Weapon(Record, frozen=True, kw_only=True):
    name: Label
    kind: Kind = "battery"
    mount: Mount
    arc: Arc
    strength: Annotated[int, Meta(ge=1, le=60)]  # firepower, lance dice or torpedoes
    range: Length  # for torpedoes, their speed
    barrels: Annotated[int, Meta(ge=1, le=4)] = 1
    blast: Annotated[float, Meta(ge=0, le=12), LENGTH] = 0  # a cannon's template, or a Deathburner's splash: the radius
    splash: Count = 0  # a Deathburner's firepower there

    def __post_init__(self) -> None:
        if (self.is_cannon or self.kind == "deathburner") != bool(self.blast):
            raise ValueError("a cannon or a deathburner needs a `blast` radius, and no other weapon has one")
        if (self.kind == "deathburner") != bool(self.splash):
            raise ValueError("a deathburner needs a `splash` firepower, and no other weapon has one")
        if self.barrels > 1 and not self.is_cannon:
            raise ValueError("only a cannon has several `barrels`")

    @property
    def is_cannon(self) -> bool:
        return self.kind in ("annihilator", "inferno")


class ShipProfile(Record, frozen=True, kw_only=True):
    name: Label
    fleet: Label
    origin: Origin = "original"
    ship_class: ShipClass = field(name="class")
    points: Annotated[int, Meta(ge=0, le=5000)]
    hits: Annotated[int, Meta(ge=1, le=30)]
    speed: Annotated[float, Meta(ge=0, le=30), LENGTH]
    turn: Annotated[float, Meta(gt=0, le=180)]
    shields: Count = 0
    field: Field = ""
    armour: Armour
    prow_armour: Armour | None = None
    turrets: Count = 0
    boarding: Count = 0  # its crew's bonus
    cargo: bool = False  # it scores by leaving across the mission's convoy edge
    gear: tuple[Gear, ...] = ()
    weapons: Annotated[tuple[Weapon, ...], Meta(max_length=9)] = ()
    art: Art

    def __post_init__(self) -> None:
        if self.field and self.shields:
            raise ValueError("a `field` takes the place of `shields`")

    @property
    def is_escort(self) -> bool:
        return self.ship_class == "escort"

    @property
    def front_armour(self) -> int:
        return self.prow_armour or self.armour

    @property
    def radius(self) -> float:
        return (_LARGE_BASE if self.shields >= 3 or self.hits >= 11 else _SMALL_BASE) / 2


class Critical(Record, frozen=True, kw_only=True):
    name: Label
    effect: Prose = ""
    fault: Fault = ""
    damage: FewDice = "0"
    permanent: bool = False

    def __post_init__(self) -> None:
        parse(self.damage)


class Register(Record, frozen=True, kw_only=True):
    ships: dict[str, ShipProfile]
    gunnery: Annotated[tuple[Row, ...], Meta(min_length=20, max_length=20)]  # firepower 1 to 20, columns A to E
    criticals: Annotated[tuple[Critical, ...], Meta(min_length=11, max_length=11)]  # 2 to 12

    def __post_init__(self) -> None:
        if self.criticals[-1].fault:
            raise ValueError("the last critical must have no `fault`, so that it applies to every ship")

    def critical(self, fault: str) -> Critical:
        return next(each for each in self.criticals if each.fault == fault)


class Entry(Unit, frozen=True, kw_only=True):
    profile: Annotated[str, names("ships")]
    leadership: Annotated[int, Meta(ge=2, le=10)] | None = None  # rolled, unless given
    marines: bool = False


class Mission(Record, frozen=True, kw_only=True):
    convoy_edge: Edge | None = None
    convoy_points: Annotated[int, Meta(ge=0, le=5000)] = 150  # for each cargo ship that crosses it
