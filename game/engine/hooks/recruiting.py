"""What an army may be made of, in terms that suit every rule set. The builder and the force picker know no more."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from game.engine.setup import Problem, Setup
from game.engine.world import World
from game.slices import Sliced

Entry = Any  # of the rule set's own `unit_schema`
Units = tuple[Entry, ...]


class Offer(Struct, frozen=True):
    """A unit as its profile has it. With no `factions` it serves any, and with no `role` it is never picked."""

    unit: Entry
    category: str
    factions: tuple[str, ...]
    role: str
    needs_riders: bool = False  # it is worth picking only with a unit aboard


class Variant(Struct, frozen=True):
    """The unit as it would be. A picked force takes only `usual` ones."""

    label: str
    unit: Entry
    detail: str = ""
    heading: str = ""
    usual: bool = False


class Setting(Struct, frozen=True, kw_only=True):
    """Something to decide about a unit. Its `heading` and `label` together are unique there."""

    label: str
    heading: str = ""
    rule: str = ""


class OneOf(Setting, frozen=True, kw_only=True):
    """The variant that equals the unit is the present one. If none does, the `prompt` is shown."""

    variants: tuple[Variant, ...]
    prompt: str = ""
    mount: str = ""  # the place on the model that it arms, as the ids of its coverage guns begin


class Tick(Setting, frozen=True, kw_only=True):
    on: bool
    flipped: Entry


class Amount(Setting, frozen=True, kw_only=True):
    value: int
    low: int
    high: int
    changed: Callable[[int], Entry]
    step: int = 1
    note: str = ""


class Fielded(Struct, frozen=True):
    """A setup with an army set down in it. It is playable only if there are no `problems`."""

    setup: Setup
    problems: tuple[Problem, ...] = ()
    notes: tuple[str, ...] = ()  # whatever could not be placed in the usual way


def with_units(setup: Setup, side: int, units: Iterable[Entry]) -> Setup:
    armies = list(setup.scenario.armies)
    armies[side] = replace(armies[side], units=tuple(units))
    return replace(setup, scenario=replace(setup.scenario, armies=tuple(armies)))


def carrier_of(unit: Entry) -> str:
    """An entry that can ride names its carrier in `aboard`."""
    return getattr(unit, "aboard", "")


def free_name(wanted: str, units: Iterable[Entry]) -> str:
    taken = {unit.name for unit in units}
    stem = wanted.rstrip("0123456789").rstrip()[:74] or wanted[:74]
    return next(name for name in (wanted, *(f"{stem} {n}" for n in range(2, len(taken) + 2))) if name not in taken)


class Recruiting:
    """The units that it is given name only profiles that exist. By default nothing is on offer."""

    roles: tuple[str, ...] = ()  # what each side is called, if the two have different limits
    usual_points = 1000
    caps_points = False  # whether a mission can hold an army to a points total

    def offers(self, profiles: Any) -> Sequence[Offer]:
        return ()

    def settings(self, setup: Setup, unit: Entry, army: Units) -> Iterable[Setting]:
        return ()

    def cost(self, profiles: Any, unit: Entry) -> int:
        return 0

    def limits(self, setup: Setup, side: int) -> Iterable[Problem]:
        """What `RuleSet.problems` would say of that side's army wherever it stood."""
        return ()

    def agree(self, setup: Setup, side: int, points: int | None) -> Setup:
        """With the limits that players may agree lifted to suit both armies, and then this side held to `points`."""
        return setup

    def deploy(self, setup: Setup, side: int, opening: Callable[[Setup], World]) -> Sliced[Fielded]:
        """Give a place to each unit that needs one and has none."""
        yield
        return Fielded(setup)

    def mix(self, side: int) -> Mapping[str, float]:
        """The share of a typical force's points that each `Offer.role` takes."""
        return {}

    def lead(self, profiles: Any, units: Units, spare: int, random: Random) -> Units:
        """A picked force with its commander appointed, for `spare` points at most."""
        return units

    def unplaced(self, unit: Entry) -> Entry:
        return replace(unit, at=None, facing=0)
