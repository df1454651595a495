"""The shape of assets/epic/*.toml, and this rule set's keys in a scenario file."""

from typing import Annotated, Literal

from msgspec import Meta, field

from game.dice.expressions import parse
from game.engine.events import Shot
from game.engine.setup import (
    LENGTH,
    Art,
    FewDice,
    Label,
    Length,
    Namesake,
    Origin,
    Record,
    RuleId,
    Unit,
    names,
)
from game.limits import MOST_MODELS_IN_UNIT, MOST_WEAPONS

Need = Annotated[int, Meta(ge=0, le=10)]  # 0: it has no such value
Count = Annotated[int, Meta(ge=0, le=100)]
Share = Annotated[float, Meta(ge=-5, le=5)]
WeaponId = Annotated[str, names("weapons")]
UnitId = Annotated[str, names("units")]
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
    name: Label
    range: Length
    shots: FewDice = "1"
    ap: Need = 0
    at: Need = 0
    aa: Need = 0
    mw: Need = 0
    barrage: FewDice = ""  # its barrage points
    killer: FewDice = ""  # a Titan killer's damage
    traits: tuple[Trait, ...] = ()
    rule: RuleId = ""  # if it has one of its own
    animation: Shot = "shell"

    def __post_init__(self) -> None:
        for text in filter(None, (self.shots, self.barrage, self.killer)):
            if parse(text).constant + len(parse(text).dice) < 1:
                raise ValueError(f"'{text}' must come to 1 or more")

    @property
    def macro(self) -> bool:
        return bool(self.mw or self.killer) or "macro" in self.traits


class Mount(Record, frozen=True, kw_only=True):
    weapon: WeaponId
    count: Annotated[int, Meta(ge=1, le=20)] = 1
    arc: Arc = "all"


class Fitting(Record, frozen=True, kw_only=True):
    """A weapon's picture on a Titan. `at` is in base radii."""

    art: Art
    at: tuple[Share, Share]
    on_top: bool = False


class Launcher(Record, frozen=True, kw_only=True):
    missiles: Annotated[tuple[WeaponId, ...], Meta(min_length=1)]
    load: Annotated[int, Meta(ge=1, le=20)]
    arc: Arc


class Profile(Record, frozen=True, kw_only=True):
    """A unit's data sheet, or that of one section of an Emperor Titan."""

    name: Label
    origin: Origin = "original"
    kind: Kind
    speed: Annotated[float, Meta(ge=0, le=200), LENGTH] = 0
    armour: Need = 0
    cc: Need = 0
    ff: Need = 0
    capacity: Annotated[int, Meta(ge=1, le=50)] = 1
    void_shields: Count = 0
    power_fields: FewDice = ""
    weapons: Annotated[tuple[Mount, ...], Meta(max_length=MOST_WEAPONS)] = ()
    launcher: Launcher | None = None
    abilities: tuple[Ability, ...] = ()
    critical: Critical = ""
    blast: tuple[Annotated[float, Meta(ge=0, le=100), LENGTH], Need] = (
        0,
        0,
    )  # when it explodes: how far, and the roll to hit
    transport: Count = 0
    firing_ports: Count = 0
    ports_fight_close: bool = False
    width: Annotated[float, Meta(ge=0.1, le=60), LENGTH] = 3
    height: Annotated[float, Meta(ge=0.1, le=100), LENGTH] = 1
    art: Art = ""
    fittings: tuple[Fitting, ...] = ()

    def __post_init__(self) -> None:
        parse(self.power_fields or "0")
        if self.transport and self.kind == "infantry":
            raise ValueError("infantry cannot `transport` others")

    @property
    def engine(self) -> bool:
        return self.kind == "war-engine"

    @property
    def is_titan(self) -> bool:
        return self.engine and "walker" in self.abilities


class Force(Record, frozen=True, kw_only=True):
    name: Label
    strategy: Count
    initiative: Need
    mob: bool = False  # eager to close, and braver in numbers
    steadfast: bool = False  # two blast markers count as one
    legion: bool = False


class FormationProfile(Record, frozen=True, kw_only=True):
    """`units` by count, or an Emperor's `sections` in the order of SECTIONS."""

    name: Label
    force: Annotated[str, names("forces")]
    points: Annotated[int, Meta(ge=0, le=100_000)]
    units: dict[UnitId, Annotated[int, Meta(ge=1, le=40)]] = field(default_factory=dict)
    sections: tuple[UnitId, UnitId, UnitId, UnitId] | None = None
    rule: RuleId = ""

    def __post_init__(self) -> None:
        if sum(self.units.values()) > MOST_MODELS_IN_UNIT:
            raise ValueError(f"a formation may have {MOST_MODELS_IN_UNIT} units at most")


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

    profile: Annotated[str, names("formations")]
    aboard: Namesake = ""  # the name of the Emperor Titan that carries it
    hold: Literal["chassis", "carapace"] = "chassis"
    mounted: bool = False  # its infantry start in its own transports
    missiles: tuple[WeaponId, ...] = ()  # left out, the player chooses before the battle


class Mission(Record, frozen=True, kw_only=True):
    points: Annotated[int, Meta(ge=1)] | None = None  # the most that an army may cost
