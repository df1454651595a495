"""The gunnery table: which column, how many dice, and what each die needs."""

from functools import cache

from msgspec import Struct

from game.dice.odds import work_out
from game.dice.rolls import Check, Modifier, Rolls
from game.geometry.plane import TOLERANCE
from game.rules.common.wording import counted
from game.rules.fleet.damage.scenes import Condition
from game.rules.fleet.profiles import Register
from game.rules.fleet.ships import Aspect, armour_towards, working_field
from game.rules.fleet.shooting.guns import CLOSE_RANGE, LONG_RANGE
from game.rules.fleet.shooting.sightings import Sighting

RULE = "fleet.base.batteries"
COLUMNS = "ABCDE"
LANCE_NEED = 4
ASPECT_WORDS: dict[Aspect, str] = {"closing": "closing", "away": "moving away", "abeam": "abeam"}
_CAPITAL_COLUMNS: dict[Aspect, int] = {"closing": 1, "away": 2, "abeam": 3}


class Solution(Struct, frozen=True):
    """For firepower, each of the `shifts` counts columns to the left; for lances, it modifies the die."""

    dice: int
    need: int
    shifts: tuple[Modifier, ...]
    target: str = ""  # what the table takes the target for
    first_column: int | None = None
    column: int | None = None


def table_dice(tables: Register, firepower: int, column: int) -> int:
    twenties, rest = divmod(firepower, len(tables.gunnery))
    return twenties * tables.gunnery[-1][column] + (tables.gunnery[rest - 1][column] if rest else 0)


def first_column(escort: bool, aspect: Aspect, adrift: bool) -> int:
    return 0 if adrift else _CAPITAL_COLUMNS[aspect] + escort


def range_shift(length: float) -> int:
    return 1 if length <= CLOSE_RANGE + TOLERANCE else -1 if length > LONG_RANGE + TOLERANCE else 0


def shifted(column: int, left: int) -> int:
    return max(0, min(len(COLUMNS) - 1, column - left))


def lance_need(modifier: int) -> int:
    """A 6 always hits."""
    return min(6, LANCE_NEED - modifier)


def field_penalties(seen: Sighting, now: Condition) -> list[Modifier]:
    penalties, veil = [], seen.veil
    if veil.obscures:
        label = "Inside a blind field" if veil.inside else f"{veil.share:.0%} behind a blind field"
        penalties.append(Modifier(label, -1, "fleet.blind-field.obscured"))
    if working_field(seen.victim.profile, now.hull) == "holofield":
        fast = now.order == "all-ahead-full"
        penalties.append(Modifier("Holofield on All Ahead Full" if fast else "Holofield", -1 - fast, "fleet.holofield"))
    return penalties


def solve_firepower(seen: Sighting, now: Condition, firepower: int, by_range: bool = True) -> Solution:
    victim, shifts = seen.victim, []
    if victim.is_ordnance:
        first, target = len(COLUMNS) - 1, "Ordnance"
    else:
        first = first_column(victim.profile.is_escort, seen.aspect, seen.adrift)
        kind = "Escort" if victim.profile.is_escort else "Capital ship"
        target = "Barely moving" if seen.adrift else f"{kind} {ASPECT_WORDS[seen.aspect]}"
    if by_range and (shift := range_shift(seen.range)):
        shifts.append(Modifier(f'Within {CLOSE_RANGE}"' if shift > 0 else f'Beyond {LONG_RANGE}"', shift, RULE))
    if seen.through_markers:
        shifts.append(Modifier("Blast markers", -1, RULE))
    shifts += field_penalties(seen, now)
    column = shifted(first, sum(shift.value for shift in shifts))
    dice, need = table_dice(victim.tables, firepower, column), armour_towards(victim.profile, seen.aspect)
    return Solution(dice, need, tuple(shifts), target, first, column)


def solve_lances(seen: Sighting, now: Condition, strength: int) -> Solution:
    if seen.victim.is_ordnance:
        return Solution(strength, 6, ())
    penalties = field_penalties(seen, now)
    return Solution(strength, lance_need(sum(penalty.value for penalty in penalties)), tuple(penalties))


def shift_words(shift: Modifier) -> str:
    return f"{counted(abs(shift.value), 'column')} {'left' if shift.value > 0 else 'right'}"


def roll_hits(
    rule: str, dice: int, need: int, modifiers: tuple[Modifier, ...] = (), again: Modifier | None = None
) -> Rolls[int]:
    """`again` is the reason, if there is one, to re-roll misses."""
    hits = yield from Check("To hit", rule, need, dice, modifiers)
    if again and hits < dice:
        hits += yield from Check("Re-roll", rule, need, dice - hits, (again,))
    return hits


@cache
def hits_beyond(dice: int, need: int, locked_on: bool = False, stopped: int = 0) -> float:
    """The mean number of hits, not counting the first `stopped`."""
    again = Modifier("", 0, "") if locked_on else None
    odds = work_out(0, [lambda _: roll_hits("", dice, need, again=again)])
    return odds.mean(lambda hits: max(0, hits - stopped))
