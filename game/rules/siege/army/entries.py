"""What a siege scenario adds to the common format. Its first army attacks; its second's zone is the fortress."""

from typing import Annotated, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from game.engine.setup import (
    LENGTH,
    Label,
    Namesake,
    Position,
    Record,
    Setup,
    Unit,
    names,
)
from game.rules.siege.components import Level, SectionKind
from game.rules.siege.profiles import Codex, Members, ModelId, Points, check_size

VOID_SHIELD_POINTS = 25


class Entry(Unit, frozen=True, kw_only=True):
    """A unit starts `at` a spot, posted in a `section`, `aboard` a transport or behind a drill, or else in reserve."""

    profile: Annotated[str, names("squads", "models")]
    members: tuple[Members, ...] = ()  # in place of the profile's
    points: Points | None = None
    leader: ModelId = ""  # the model of a character who joins it
    warlord: bool = False
    section: Namesake = ""
    level: Level = "top"
    aboard: Namesake = ""
    void_shield: bool = False

    def __post_init__(self) -> None:
        check_size(self.members)

    def models(self, codex: Codex) -> tuple[Members, ...]:
        leader = (Members(model=self.leader),) if self.leader else ()
        return *(self.members or codex.squad(self.profile).members), *leader

    def spare(self) -> Self:
        return replace(self, warlord=False, section="")

    def cost(self, codex: Codex) -> int:
        if self.points is not None:
            return self.points
        leader = codex.models[self.leader].points if self.leader else 0
        return codex.squad(self.profile).points + leader + VOID_SHIELD_POINTS * self.void_shield


class Work(Record, frozen=True, kw_only=True):
    """A fortress section. `facing` points out of the fortress, and `keyholes` counts those on each floor of a wall."""

    kind: SectionKind
    name: Label
    at: Position
    facing: Literal[0, 90, 180, 270] = 180
    length: Annotated[float, Meta(ge=6, le=18), LENGTH] | None = None
    keyholes: Annotated[int, Meta(ge=1, le=3)] = 2
    roofed: bool = False
    open: bool = False
    void_shield: bool = False


class Mission(Record, frozen=True, kw_only=True):
    """`points` is the attacker's allowance. A `small` game may use any table and fewer turns, with no extra ones."""

    points: Points
    fortress: Annotated[tuple[Work, ...], Meta(min_length=1, max_length=40)]
    forces: Literal["reduced", "ongoing"] = "reduced"
    night: Literal["never", "roll", "first-turn", "always"] = "roll"
    generator: Position | None = None
    small: bool = False


def mission_of(setup: Setup) -> Mission:
    mission: Mission | None = setup.scenario.mission
    assert mission is not None
    return mission
