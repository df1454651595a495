"""The schema of assets/siege: weapons, models, units and the fortress damage table. Special rules are named flags."""

from typing import Annotated, Literal

from msgspec import Meta

from game.dice.expressions import parse
from game.engine.events import Shot
from game.engine.setup import LENGTH, Art, FewDice, Height, Label, Origin, Record, RuleId, names
from game.limits import MOST_MODELS_IN_UNIT, MOST_WEAPONS

NONE = 7  # as an AP or a save
Stat = Annotated[int, Meta(ge=0, le=10)]
Save = Annotated[int, Meta(ge=1, le=NONE)]
Size = Annotated[float, Meta(ge=0.1, le=30), LENGTH]
Armour = Annotated[int, Meta(ge=0, le=16)]
Points = Annotated[int, Meta(ge=0, le=100_000)]
ModelId = Annotated[str, names("models")]
Weapons = Annotated[tuple[Annotated[str, names("weapons")], ...], Meta(max_length=MOST_WEAPONS)]

WeaponRule = Literal[
    "armourbane", "barrage", "bombard", "destroyer", "free-aim", "gauss", "grenade", "ignores-cover", "interceptor",
    "lance", "melta", "siege-drill", "skyfire", "specialist", "twin-linked", "unwieldy",
]  # fmt: skip
ModelRule = Literal[
    "artillery", "assault-vehicle", "breaching-drill", "bulky", "ceramite", "character", "deep-strike", "emplacement",
    "fast", "fearless", "furious-charge", "guided", "heavy", "hover", "immobile", "infiltrate", "jetbike", "jump",
    "monstrous", "open-topped", "rage", "relentless", "skimmer", "tank", "two-weapons", "very-bulky",
]  # fmt: skip
Kind = Literal["infantry", "vehicle", "walker", "titan", "flyer", "gun", "building", "tunneller", "section"]


class Weapon(Record, frozen=True, kw_only=True):
    """`blast` is a marker's diameter. A melee weapon with no `strength` uses its wielder's, times `multiplier`."""

    name: Label
    origin: Origin = "original"
    type: Literal["assault", "pistol", "rapid-fire", "heavy", "ordnance", "melee"]
    range: Height = 0
    minimum: Height = 0
    strength: Stat = 0
    multiplier: Annotated[int, Meta(ge=1, le=2)] = 1
    ap: Save = NONE
    shots: Annotated[int, Meta(ge=1, le=100)] = 1
    blast: Annotated[float, Meta(ge=0, le=15), LENGTH] = 0
    template: bool = False
    scatter: FewDice = ""  # in place of 2D6 less Ballistic Skill
    centre_strength: Stat = 0
    barrage_ap: Save = NONE
    building_modifier: Annotated[int, Meta(ge=-6, le=6)] = 0
    dead_ground: Annotated[float, Meta(ge=0, le=100), LENGTH] = 0  # it cannot fire at units this close behind a wall
    arc: Annotated[float, Meta(gt=0, le=360)] = 360
    art: Art = ""
    animation: Shot | Literal[""] = ""  # by default, as its figures suggest
    rule: RuleId = ""  # the rulebook entry that its fire cites, if it has one of its own
    rules: tuple[WeaponRule, ...] = ()

    def __post_init__(self) -> None:
        if self.scatter:
            parse(self.scatter)

    @property
    def is_area(self) -> bool:
        return bool(self.blast or self.template)


class Model(Record, frozen=True, kw_only=True):
    """`wounds` are hull points for all but infantry. A `length` makes a hull; `armour` is front, side and rear."""

    name: Label
    origin: Origin = "original"
    kind: Kind = "infantry"
    factions: tuple[Label, ...] = ()  # the armies that field it, for the builder's shelves and picked forces
    art: Art
    points: Points = 0
    width: Size = 1
    length: Annotated[float, Meta(ge=0, le=30), LENGTH] = 0
    height: Size = 1.3
    ws: Stat = 0
    bs: Stat = 0
    strength: Stat = 0
    toughness: Stat = 0
    wounds: Annotated[int, Meta(ge=1, le=50)] = 1
    initiative: Stat = 0
    attacks: Stat = 0
    leadership: Stat = 10
    save: Save = NONE
    invulnerable: Save = NONE
    armour: tuple[Armour, Armour, Armour] = (0, 0, 0)
    void_shields: Stat = 0
    capacity: Annotated[int, Meta(ge=0, le=100)] = 0
    fire_points: Annotated[int, Meta(ge=0, le=100)] = 0
    weapons: Weapons = ()
    rules: tuple[ModelRule, ...] = ()

    @property
    def places(self) -> int:
        """The room that it takes in a transport."""
        return 3 if "very-bulky" in self.rules else 2 if "bulky" in self.rules else 1

    @property
    def is_fixed(self) -> bool:
        return self.kind in ("gun", "building", "section") or "immobile" in self.rules


class Members(Record, frozen=True, kw_only=True):
    """Some like models of a unit. `weapons` and `art` replace the model's own."""

    model: ModelId
    count: Annotated[int, Meta(ge=1, le=50)] = 1
    weapons: Weapons | None = None
    art: Art = ""


def check_size(members: tuple[Members, ...]) -> None:
    if sum(each.count for each in members) > MOST_MODELS_IN_UNIT:
        raise ValueError(f"a unit may have {MOST_MODELS_IN_UNIT} models at most")


class Squad(Record, frozen=True, kw_only=True):
    name: Label
    origin: Origin = "original"
    points: Points
    troops: bool = False
    members: Annotated[tuple[Members, ...], Meta(min_length=1)]

    def __post_init__(self) -> None:
        check_size(self.members)


class Hits(Record, frozen=True, kw_only=True):
    dice: FewDice
    strength: Stat
    ap: Save = NONE

    def __post_init__(self) -> None:
        parse(self.dice)


class SectionResult(Record, frozen=True, kw_only=True):
    """A row of the fortress damage table, and what it does to those `inside` the section and on `top` of it."""

    name: Label
    rule: RuleId
    hull_points: FewDice = "0"
    inside: Hits | None = None
    top: Hits | None = None
    troops: Literal["", "snap", "grounded"] = ""
    walkers: Literal["", "snap", "silent"] = ""

    def __post_init__(self) -> None:
        parse(self.hull_points)


class Codex(Record, frozen=True, kw_only=True):
    weapons: dict[str, Weapon]
    models: dict[str, Model]
    squads: dict[str, Squad]
    section_damage: Annotated[tuple[SectionResult, ...], Meta(min_length=7, max_length=7)]

    def __post_init__(self) -> None:
        members = [each for squad in self.squads.values() for each in squad.members]
        carried = [model.weapons for model in self.models.values()] + [each.weapons or () for each in members]
        for weapon in (weapon for weapons in carried for weapon in weapons if weapon not in self.weapons):
            raise ValueError(f"a model carries '{weapon}', and there is no such weapon")
        for each in (each for each in members if each.model not in self.models):
            raise ValueError(f"a squad has the model '{each.model}', and there is no such model")

    def squad(self, profile: str) -> Squad:
        """A model's id stands for a unit of that one model."""
        if profile in self.squads:
            return self.squads[profile]
        model = self.models[profile]
        return Squad(name=model.name, origin=model.origin, points=model.points, members=(Members(model=profile),))
