"""The shape of assets/titans/*.toml: data sheets, cards, weapons and tables."""

from typing import Annotated, Literal

from msgspec import Meta, field

from game.dice.expressions import Expression, parse
from game.engine.events import Shot
from game.engine.setup import (
    LENGTH,
    Art,
    Dice,
    Facing,
    FewDice,
    Height,
    Label,
    Length,
    Origin,
    Prose,
    Record,
    RuleId,
    Word,
    names,
)
from game.geometry.templates import Template
from game.limits import MOST_WEAPONS

Race = Literal["imperial", "ork", "eldar"]
Fate = Literal["", "killed", "wrecked", "falls", "flips", "explodes", "vaporised"]
Stat = Annotated[int, Meta(ge=0, le=15)]
Count = Annotated[int, Meta(ge=0, le=100)]
Points = Annotated[int, Meta(ge=0, le=100_000)]
Modifier = Annotated[int, Meta(ge=-20, le=20)]
Size = Annotated[float, Meta(ge=0.1, le=30), LENGTH]
Speed = Annotated[float, Meta(ge=0.1, le=200), LENGTH]
Distance = Annotated[float, Meta(ge=0, le=100), LENGTH]
Offset = Annotated[float, Meta(ge=-30, le=30), LENGTH]
Share = Annotated[float, Meta(ge=-5, le=5)]
WeaponId = Annotated[str, names("weapons")]
EffectId = Annotated[str, names("effects")]
SixEntries = Annotated[tuple[EffectId, ...], Meta(min_length=6, max_length=6)]
_NAMED_IN_CODE = (
    "body-destroyed",
    "legs-destroyed",
    "weapon-destroyed",
    "immobilised",
    "vehicle-destroyed",
    "vehicle-vaporised",
)


class Weapon(Record, frozen=True, kw_only=True):
    name: Label
    origin: Origin = "original"
    weapon_class: Annotated[int, Meta(ge=1, le=5)] = field(name="class", default=1)
    points: Points = 0
    ranges: tuple[Height, Height] = (0, 0)  # short and long
    to_hit: tuple[Modifier, Modifier] = (0, 0)  # at short and at long range
    strength: Stat = 0  # in close combat, the user's if that is higher
    damage: Dice = "1"
    save: Annotated[int, Meta(ge=-20, le=0)] | None = None  # the modifier. None: from the Strength
    sustained: Annotated[int, Meta(ge=0, le=6)] = 0
    linked: Annotated[int, Meta(ge=1, le=4)] = 1
    blast: Annotated[float, Meta(ge=0, le=24), LENGTH] = 0  # radius
    flame: tuple[Length, Length] | None = None  # length and width
    heavy: bool = False  # infantry cannot both move and fire it
    bolt: bool = False
    recharges: bool = False
    melee: bool = False
    parries: bool = False
    paired: bool = False  # two weapons, worth an extra attack die
    ammo: tuple[WeaponId, ...] = ()  # a launcher's missiles, the standard one first
    races: tuple[Race, ...] = ()  # of the Titans that may carry it; empty for all
    art: Art = "weapon-cannon"
    animation: Shot = "shell"

    def __post_init__(self) -> None:
        if self.dice.constant + len(self.dice.dice) < 0:
            raise ValueError(f"a damage of '{self.damage}' could come to less than nothing")
        if self.flame and not 0 < self.flame[1] < self.flame[0]:
            raise ValueError("a flame template must be longer than it is wide")

    @property
    def dice(self) -> Expression:
        return parse(self.damage)

    @property
    def template(self) -> Template | None:
        if self.flame:
            return Template(f'{self.flame[0]:g}" flame', self.flame[1] / 2, self.flame[0])
        return Template(f'{self.blast:g}" blast', self.blast) if self.blast else None


class Mount(Record, frozen=True, kw_only=True):
    """A place for a weapon. On a Titan, `at` is its pivot in base radii and `roll` is its row on the location table."""

    id: Word
    weapon: WeaponId = ""
    location: Word = ""  # the hit location that it shares; by default it is one of its own
    roll: Annotated[int, Meta(ge=0, le=6)] = 0
    at: tuple[Share, Share] = (0, 0)
    height: Annotated[float, Meta(ge=0, le=2)] = 0.7  # as a share of the model's
    arc: Annotated[float, Meta(gt=0, le=360)] = 90
    facing: Facing = 0
    fixed: bool = False  # part of the hull: free, and not to be exchanged
    extra: bool = False  # only on classes that carry extra weapons
    art_size: Annotated[float, Meta(gt=0, le=5)] = 0.8
    on_top: bool = False


class Speeds(Record, frozen=True, kw_only=True):
    slow: Speed | None = None
    combat: Speed
    fast: Speed | None = None


class Profile(Record, frozen=True, kw_only=True):
    """A model has `speeds` if it moves as a vehicle, and a `move` if it moves as infantry."""

    name: Label
    origin: Origin = "original"
    race: Race
    art: Art
    points: Points = 0
    width: Size
    length: Annotated[float, Meta(ge=0, le=30), LENGTH] = 0
    height: Annotated[float, Meta(ge=0.1, le=100), LENGTH]
    speeds: Speeds | None = None
    move: Distance = 0
    ws: Stat = 0  # 0: it does not fight back
    bs: Stat
    strength: Stat = 0
    initiative: Stat = 0
    attacks: Stat = 1
    mounts: Annotated[tuple[Mount, ...], Meta(max_length=MOST_WEAPONS)] = ()

    def __post_init__(self) -> None:
        if (self.speeds is None) == (self.move == 0):
            raise ValueError("give exactly one of `speeds` and `move`")


class TitanClass(Record, frozen=True, kw_only=True):
    points: Points
    damage: Annotated[int, Meta(ge=1, le=1000)]
    shields: Count = 0
    extra_weapons: bool = False


class TitanProfile(Profile, frozen=True, kw_only=True):
    toughness: Stat
    classes: Annotated[dict[Literal["2", "3", "4a", "4b", "5a", "5b", "5c"], TitanClass], Meta(min_length=1)]
    field_kind: Annotated[str, names("fields")] = field(name="field")
    knee: Distance
    waist: bool = True
    gargant: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.ws:
            raise ValueError("a Titan can always kick, so it needs a `ws` of 1 or more")


class SquadProfile(Profile, frozen=True, kw_only=True):
    toughness: Stat
    leadership: Stat
    save: Stat  # 7 for none
    terminator: bool = False  # saves on 2D6, and moves and fires heavy weapons
    marine: bool = False  # shaken before it breaks, and fires bolt weapons twice when still
    commander: bool = False
    models: Annotated[int, Meta(ge=1, le=30)]
    weapon: WeaponId
    melee_weapon: WeaponId = ""
    leader_weapon: WeaponId = ""
    specials: tuple[WeaponId, ...] = ()  # up to two models may carry one of these instead


class Armour(Record, frozen=True, kw_only=True):
    """One location of a datafax."""

    id: Word
    rolls: tuple[int, ...]
    front: Count
    rear: Count
    table: Word
    at: tuple[Offset, Offset] = (0, 0)  # in inches, for blast markers
    core: bool = False  # the hull or body


class VehicleProfile(Profile, frozen=True, kw_only=True):
    size: Literal["light", "normal", "super-heavy"] = "normal"
    skimmer: bool = False
    crew: Annotated[int, Meta(ge=1, le=20)]
    capacity: Count = 0
    armour: tuple[Armour, ...]

    def __post_init__(self) -> None:
        super().__post_init__()
        if sorted(roll for part in self.armour for roll in part.rolls) != [1, 2, 3, 4, 5, 6]:
            raise ValueError("the `rolls` of the armour locations must cover 1 to 6, each once")
        parts = {part.id for part in self.armour}
        if not any(part.core for part in self.armour):
            raise ValueError("one of the armour locations must be the `core`")
        if stray := [mount.id for mount in self.mounts if (mount.location or mount.id) not in parts]:
            raise ValueError(f"the mount '{stray[0]}' must have one of the armour locations as its `location`")


class CardProfile(Profile, frozen=True, kw_only=True):
    """A Dreadnought's or walker's data card."""

    toughness: tuple[Stat, Stat]  # front and sides, then rear
    damage: Literal[10, 15]
    save_modifier: Modifier
    targeter: bool = False
    allowed: tuple[WeaponId, ...]
    four_arm_art: Art = ""


class Field(Record, frozen=True, kw_only=True, rename={"points": "damage", "price": "points"}):
    """A kind of shield. A holofield has no points. In a file `points` is the cost, as it is in every other table."""

    name: Label
    rule: RuleId
    toughness: Stat = 0
    points: Count = 0
    flicker: Annotated[int, Meta(ge=2, le=7)] = 7
    repairable: bool = False
    price: Points | None = None  # on a Dreadnought; None if it cannot be bought
    races: tuple[Race, ...] = ()


class Explosion(Record, frozen=True, kw_only=True):
    radius: FewDice
    hits: FewDice = "1"
    strength: Stat
    damage: Dice = "1"
    save: Modifier

    def __post_init__(self) -> None:
        for dice in (self.radius, self.hits, self.damage):
            parse(dice)


class Effect(Record, frozen=True, kw_only=True):
    """A result on a damage table. `to_hit` and `weapons` apply at a weapon's location, and elsewhere to all weapons."""

    name: Label
    text: Prose
    repairable: bool = False
    to_hit: Modifier = 0
    weapons: Literal["", "erratic", "fixed", "no-melee", "silent", "lost"] = ""
    ws: Modifier = 0
    top_speed: Literal["halted", "slow", "combat", "fast"] = "fast"
    turns_lost: Stat = 0
    waist_locked: bool = False
    field_weakened: bool = False
    field_off: bool = False
    erratic: bool = False  # moves and fights only on 4+
    halved: bool = False
    out_of_control: bool = False  # for one move; it then has the effect `then`, if any
    then: EffectId = ""
    explodes_on: Stat = 0  # or less, in each of its Rally phases
    kills_driver: bool = False
    occupants_die: Stat = 0  # on this or more
    flashback: Dice = ""  # damage passed to the body
    also_roll: Word = ""  # another location of the datafax
    fate: Fate = ""
    explosion: Explosion | None = None

    def __post_init__(self) -> None:
        if self.flashback:
            parse(self.flashback)
        if self.explodes_on and not self.then:
            raise ValueError("an effect with `explodes_on` must name the explosion in `then`")


class LevelRow(Record, frozen=True, kw_only=True):
    """For this much damage or more, the modified rolls from which a hit is Minor, Critical and Catastrophic."""

    damage: int
    rolls: tuple[int, int, int]


class Tables(Record, frozen=True, kw_only=True):
    levels: Annotated[tuple[LevelRow, ...], Meta(min_length=1)]
    size_modifiers: tuple[Modifier, Modifier, Modifier, Modifier]  # classes 2 to 5
    titan_effects: dict[str, tuple[EffectId, EffectId, EffectId, EffectId]]  # by part, then level
    datafax: dict[str, SixEntries]
    critical_locations: Annotated[tuple[Word, ...], Meta(min_length=6, max_length=6)]
    criticals: dict[str, SixEntries]
    bs_prices: dict[str, Points]
    ws_prices: dict[str, Points]


class Codex(Record, frozen=True, kw_only=True):
    weapons: dict[str, Weapon]
    titans: dict[str, TitanProfile]
    squads: dict[str, SquadProfile]
    vehicles: dict[str, VehicleProfile]
    cards: dict[str, CardProfile]
    fields: dict[str, Field]
    effects: dict[str, Effect]
    tables: Tables

    def __post_init__(self) -> None:
        for owner, wanted, known in self._references():
            if missing := [name for name in wanted if name and name not in known]:
                raise ValueError(f"`{owner}` names '{missing[0]}', which is not defined")

    @property
    def models(self) -> dict[str, Profile]:
        return {**self.titans, **self.squads, **self.vehicles, **self.cards}

    def model(self, name: str) -> Profile:
        return self.titans.get(name) or self.squads.get(name) or self.vehicles.get(name) or self.cards[name]

    def _flashbacks(self, vehicle: VehicleProfile) -> list[str]:
        """The locations that its damage tables may send a second roll to."""
        results = (name for part in vehicle.armour for name in self.tables.datafax.get(part.table, ()))
        return [self.effects[name].also_roll for name in results if name in self.effects]

    def _references(self) -> list[tuple[str, list[str], set[str]]]:
        weapons, effects, tables = set(self.weapons), set(self.effects), self.tables
        charts = (tables.titan_effects, tables.datafax, tables.criticals)
        return [
            *((name, [mount.weapon for mount in model.mounts], weapons) for name, model in self.models.items()),
            *((name, list(weapon.ammo), weapons) for name, weapon in self.weapons.items()),
            *((n, [s.weapon, s.melee_weapon, s.leader_weapon, *s.specials], weapons) for n, s in self.squads.items()),
            *((name, list(card.allowed), weapons) for name, card in self.cards.items()),
            *((name, [titan.field_kind], set(self.fields)) for name, titan in self.titans.items()),
            *((name, [part.table for part in v.armour], set(tables.datafax)) for name, v in self.vehicles.items()),
            *((name, list(row), effects) for chart in charts for name, row in chart.items()),
            *((name, [effect.then], effects) for name, effect in self.effects.items()),
            *((name, self._flashbacks(v), {part.id for part in v.armour}) for name, v in self.vehicles.items()),
            ("effects", list(_NAMED_IN_CODE), effects),
            ("critical_locations", list(tables.critical_locations), set(tables.criticals)),
            ("titan_effects", ["legs", "weapon", "generator", "control", "reactor", "crew"], set(tables.titan_effects)),
        ]
