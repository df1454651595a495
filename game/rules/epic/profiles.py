"""The shape of assets/epic/*.toml, and this rule set's keys in a scenario file."""

from typing import Annotated, Literal

from msgspec import Meta, field

from game.dice.expressions import parse
from game.engine.events import Effect
from game.engine.setup import Length, Origin, Record, Unit
from game.geometry.plane import Point

Need = Annotated[int, Meta(ge=0, le=10)]  # 0: it has no such value
Count = Annotated[int, Meta(ge=0, le=100)]
Kind = Literal["infantry", "light-vehicle", "vehicle", "war-engine", "aircraft"]
Arc = Literal["all", "forward", "rear", "left", "right", "fixed-forward"]
Trait = Literal["macro", "disrupt", "ignore-cover", "slow", "indirect", "warp"]
Ability = Literal[
    "reinforced", "thick-rear", "fearless", "leader", "commander", "supreme-commander", "inspiring", "skimmer", "scout",
    "infiltrator", "walker", "immovable", "sensorium", "launch-pad", "spotter",
]  # fmt: skip
Critical = Literal["", "breach", "stagger", "fire", "magazine", "emperor"]

ARCS: dict[Arc, tuple[float, float]] = {  # the bearing from straight ahead, and the width
    "all": (0, 360),
    "forward": (0, 180),
    "rear": (180, 180),
    "left": (-90, 180),
    "right": (90, 180),
    "fixed-forward": (0, 90),
}
SECTIONS = ("Chassis", "Carapace", "Left Arm", "Right Arm")


class Weapon(Record, frozen=True, kw_only=True):
    name: str
    range: Length
    shots: str = "1"
    ap: Need = 0
    at: Need = 0
    aa: Need = 0
    mw: Need = 0
    barrage: str = ""  # its barrage points
    killer: str = ""  # a Titan killer's damage
    traits: tuple[Trait, ...] = ()
    rule: str = ""  # if it has one of its own
    animation: Effect = "shell"

    def __post_init__(self) -> None:
        for text in filter(None, (self.shots, self.barrage, self.killer)):
            if parse(text).constant + len(parse(text).dice) < 1:
                raise ValueError(f"'{text}' must come to 1 or more")

    @property
    def macro(self) -> bool:
        return bool(self.mw or self.killer) or "macro" in self.traits


class Mount(Record, frozen=True, kw_only=True):
    weapon: str
    count: Annotated[int, Meta(ge=1, le=20)] = 1
    arc: Arc = "all"


class Fitting(Record, frozen=True, kw_only=True):
    """A weapon's picture on a Titan. `at` is in base radii."""

    art: str
    at: Point
    on_top: bool = False


class Launcher(Record, frozen=True, kw_only=True):
    missiles: Annotated[tuple[str, ...], Meta(min_length=1)]
    load: Annotated[int, Meta(ge=1, le=20)]
    arc: Arc


class Profile(Record, frozen=True, kw_only=True):
    """A unit's data sheet, or that of one section of an Emperor Titan."""

    name: str
    origin: Origin = "original"
    kind: Kind
    speed: Annotated[float, Meta(ge=0, le=200)] = 0
    armour: Need = 0
    cc: Need = 0
    ff: Need = 0
    capacity: Annotated[int, Meta(ge=1, le=50)] = 1
    void_shields: Count = 0
    power_fields: str = ""
    weapons: tuple[Mount, ...] = ()
    launcher: Launcher | None = None
    abilities: tuple[Ability, ...] = ()
    critical: Critical = ""
    blast: tuple[float, int] = (0, 0)  # when it explodes: how far, and the roll to hit
    transport: Count = 0
    firing_ports: Count = 0
    ports_fight_close: bool = False
    width: Length = 3
    height: Length = 1
    art: str = ""
    fittings: tuple[Fitting, ...] = ()

    def __post_init__(self) -> None:
        parse(self.power_fields or "0")

    @property
    def engine(self) -> bool:
        return self.kind == "war-engine"


class Force(Record, frozen=True, kw_only=True):
    name: str
    strategy: Count
    initiative: Need
    mob: bool = False  # eager to close, and braver in numbers
    steadfast: bool = False  # two blast markers count as one
    legion: bool = False


class FormationProfile(Record, frozen=True, kw_only=True):
    """`units` by count, or an Emperor's `sections` in the order of SECTIONS."""

    name: str
    force: str
    points: Annotated[int, Meta(ge=0)]
    units: dict[str, Annotated[int, Meta(ge=1, le=40)]] = field(default_factory=dict)
    sections: tuple[str, str, str, str] | None = None
    rule: str = ""


class BarrageRow(Record, frozen=True, kw_only=True):
    points: int  # the most that the row covers
    templates: Annotated[int, Meta(ge=0, le=2)]  # besides the first
    markers: Count
    ap: Need
    at: Need


class Codex(Record, frozen=True, kw_only=True):
    forces: dict[str, Force]
    weapons: dict[str, Weapon]
    units: dict[str, Profile]
    formations: dict[str, FormationProfile]
    barrage: Annotated[tuple[BarrageRow, ...], Meta(min_length=1)]

    def __post_init__(self) -> None:
        for name, unit in self.units.items():
            for weapon in (
                *(mount.weapon for mount in unit.weapons),
                *(unit.launcher.missiles if unit.launcher else ()),
            ):
                if weapon not in self.weapons:
                    raise ValueError(f"the unit '{name}' has the unknown weapon '{weapon}'")
        for name, formation in self.formations.items():
            if formation.force not in self.forces:
                raise ValueError(f"the formation '{name}' has the unknown force '{formation.force}'")
            if bool(formation.units) == bool(formation.sections):
                raise ValueError(f"the formation '{name}' needs either `units` or `sections`")
            for member in formation.sections or formation.units:
                if member not in self.units:
                    raise ValueError(f"the formation '{name}' has the unknown unit '{member}'")


class Entry(Unit, frozen=True, kw_only=True):
    """One formation of an army."""

    aboard: str = ""  # the name of the Emperor Titan that carries it
    hold: Literal["chassis", "carapace"] = "chassis"
    mounted: bool = False  # its infantry start in its own transports
    missiles: tuple[str, ...] = ()  # left out, the player chooses before the battle


class Mission(Record, frozen=True, kw_only=True):
    points: Annotated[int, Meta(ge=1)] | None = None  # the most that an army may cost
