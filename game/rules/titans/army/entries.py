"""This rule set's keys in a scenario file."""

from typing import Annotated, Literal

from msgspec import Meta, field

from game.engine.setup import (
    Namesake,
    Record,
    Setup,
    Unit,
    Word,
    names,
)
from game.rules.titans.profiles import WeaponId

ClassNumber = Literal["2", "3", "4", "5"]
Skill = Annotated[int, Meta(ge=1, le=7)]


class Entry(Unit, frozen=True, kw_only=True):
    """Whatever is left out is as on the data sheet."""

    profile: Annotated[str, names("titans", "squads", "vehicles", "cards")]
    titan_class: Word = field(name="class", default="")
    weapons: dict[str, WeaponId] = field(default_factory=dict)  # by mount
    bs: Skill | None = None
    ws: Skill | None = None
    specials: Annotated[tuple[WeaponId, ...], Meta(max_length=2)] = ()  # a squad's special and heavy weapons
    ammo: tuple[WeaponId, ...] = ()  # a Dreadnought's missiles, besides frag
    field_kind: Annotated[str, names("fields")] = field(name="field", default="")  # a Dreadnought's
    aboard: Namesake = ""  # the name of a squad's transport


class Mission(Record, frozen=True, kw_only=True):
    """What the players agree before choosing armies. It binds both sides alike; a limit left out is not checked."""

    points: Annotated[int, Meta(ge=1)] | None = None
    titan_points: Annotated[int, Meta(ge=0)] | None = None
    top_class: Annotated[int, Meta(ge=1, le=5)] = 5
    per_class: dict[ClassNumber, Annotated[int, Meta(ge=0)]] = field(default_factory=dict)  # the most Titans of each
    objective_points: Annotated[int, Meta(ge=0, le=100)] = 2


def mission_of(setup: Setup) -> Mission:
    return setup.scenario.mission or Mission()
